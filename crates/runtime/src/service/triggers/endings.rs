//! What became of the work that a firing started, and telling its owner when that went wrong.

use super::Trigger;
use super::firing::{Firing, Started};
use crate::service::outbox::Delivery;
use crate::service::reply::Time;
use crate::service::{Batch, Conversation, Service, Session};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use steadyhand_core::evidence::Status;
use steadyhand_core::{Problem, Result};
use steadyhand_outbound::Notice;
use steadyhand_store::{Kept, Query};

const SECONDS_BETWEEN_MAILS: i64 = 24 * 60 * 60;
/// The newest may always be still going.
const LOOKED_AT: usize = 5;

#[derive(Serialize, JsonSchema)]
pub struct ShownFiring {
    #[serde(flatten)]
    firing: Firing,
    /// Of what it started, for as long as that is kept.
    status: Option<Status>,
    /// Why that did not go well.
    why: Option<Problem>,
}

impl ShownFiring {
    /// `None` until that is known.
    fn has_failed(&self) -> Option<bool> {
        match self.status {
            None => self.firing.error.as_ref().map(|_| true),
            Some(status) => {
                (!status.is_active()).then(|| !status.is_success() && status != Status::Cancelled)
            }
        }
    }
}

/// When a trigger's owner was last told of a failure. Its id is the trigger's.
#[derive(Serialize, Deserialize)]
pub(super) struct Alarm {
    id: String,
    at: Time,
}

impl Kept for Alarm {
    const KIND: &'static str = "trigger alarm";

    fn id(&self) -> &str {
        &self.id
    }
}

impl Service {
    pub(super) async fn show_firing(&self, firing: Firing) -> Result<ShownFiring> {
        let ending = match &firing.started {
            None => None,
            Some(Started::Run(id)) => self.team.get(id).await?.map(|own: Session| (own.status, own.error)),
            Some(Started::Batch(id)) => self.team.get(id).await?.map(|own: Batch| (own.status, own.error)),
            Some(Started::Conversation(id)) => {
                self.team.get(id).await?.map(|own: Conversation| (own.status, own.error))
            }
        };
        let (status, why) = ending.unzip();
        Ok(ShownFiring { firing, status, why: why.flatten() })
    }

    /// The last firing that has come to an end, if it failed.
    pub(super) async fn last_failure(&self, trigger: &Trigger) -> Result<Option<ShownFiring>> {
        for firing in
            self.team.list(Query { limit: Some(LOOKED_AT), ..Firing::of_trigger(&trigger.id) }).await?
        {
            let shown = self.show_firing(firing).await?;
            if let Some(has_failed) = shown.has_failed() {
                return Ok(has_failed.then_some(shown));
            }
        }
        Ok(None)
    }

    pub(super) async fn report_failing_triggers(self: Arc<Self>) -> Result<()> {
        let _alone = self.team.lock("trigger alarms").await?;
        for trigger in
            self.team.list::<Trigger>(Query::default()).await?.into_iter().filter(Trigger::is_enabled)
        {
            let told_at = self.team.get::<Alarm>(&trigger.id).await?.map(|alarm| alarm.at);
            if told_at.is_some_and(|at| at.plus_seconds(SECONDS_BETWEEN_MAILS) > Time::now()) {
                continue;
            }
            let failure =
                self.last_failure(&trigger).await?.filter(|own| Some(own.firing.created_at) > told_at);
            let Some(ShownFiring { firing, why, .. }) = failure else { continue };
            // The message may quote a row, and mail is kept elsewhere.
            let code = why.or(firing.error).map(|problem| ("Error".to_owned(), problem.code.to_string()));
            let notice = Notice {
                id: crate::service::new_id(),
                title: format!("The trigger {} has failed", trigger.settings.name),
                lines: code.into_iter().collect(),
                link: self.link(&format!("/agents/{}/triggers", trigger.agent_id)).await?,
            };
            let mails = Delivery::mails(std::slice::from_ref(&trigger.owner), &notice, false);
            self.deed().put(&Alarm { id: trigger.id, at: Time::now() }).put_all(&mails).commit().await?;
        }
        Ok(())
    }
}
