//! Takes over the turns of a server that has gone, and removes conversations that have been kept long enough.

use super::record::{Conversation, Revision, WORKING};
use super::terminal::TERMINAL;
use crate::service::Service;
use crate::service::orders::Repeat;
use crate::service::reviews::Review;
use crate::service::sealed::Sealed;
use serde_json::json;
use std::sync::Arc;
use steadyhand_core::{Code, Problem, Result};
use steadyhand_store::Query;

impl Service {
    pub(in crate::service) async fn resume_turns(self: Arc<Self>) -> Result<()> {
        for conversation in self.team.list::<Conversation>(Query::tagged(WORKING)).await? {
            let alias = Revision::alias_for(&conversation.id, conversation.revision);
            let Some(last) = self.team.by_alias::<Revision>(&alias).await? else { continue };
            if self.home.store.is_alive(&last.replica).await? {
                continue;
            }
            let mut held = self.hold(conversation).await?;
            let why = Problem::new(Code::Cancelled, "The command was stopped before the agent had answered.");
            let taken = match held.conversation.channel == TERMINAL {
                // Whoever ends a command does not expect it to go on.
                true => self.halt(&mut held, why, self.deed()).await,
                false => self.save(&mut held).await.map(|()| self.carry_on(held)),
            };
            taken.or_else(|problem| if problem.code == Code::Conflict { Ok(()) } else { Err(problem) })?;
        }
        Ok(())
    }

    /// For a home that was restored, whose turns may have gone on since.
    pub(in crate::service) async fn halt_all_turns(self: &Arc<Self>) -> Result<()> {
        for conversation in self.team.list::<Conversation>(Query::tagged(WORKING)).await? {
            let why = Problem::new(
                Code::Cancelled,
                "The home was restored from a backup. Check what was done since.",
            );
            self.halt(&mut self.hold(conversation).await?, why, self.deed()).await?;
        }
        Ok(())
    }

    pub(in crate::service) async fn remove_conversation(&self, conversation: &Conversation) -> Result<()> {
        let id = &conversation.id;
        let revisions: Vec<Revision> = self.team.list(Query::tagged(format!("conversation:{id}"))).await?;
        let reviews: Vec<Review> = self.team.list(Review::of_run(id)).await?;
        let deed = revisions.iter().fold(self.deed(), |deed, revision| deed.remove::<Repeat>(&revision.id));
        let deed =
            deed.remove_all(&revisions).remove_all(&reviews).remove::<Conversation>(id).remove::<Sealed>(id);
        deed.audit("", "conversation.expired", id, json!({})).commit().await
    }
}
