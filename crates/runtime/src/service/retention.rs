//! Removes runs, batches, conversations and uploads once they have been kept long enough.
//!
//! Invariant: the journal, the audit log and whatever is `unknown` stay.

use super::Service;
use super::batches::Batch;
use super::callers::Pass;
use super::conversations::Conversation;
use super::orders::Repeat;
use super::queue::Work;
use super::reply::Time;
use super::reviews::Review;
use super::sealed::Sealed;
use super::sessions::Session;
use super::uploads::Upload;
use serde_json::json;
use std::sync::Arc;
use steadyhand_core::Result;
use steadyhand_store::{Kept, Query};

const AT_ONCE: usize = 200;
/// Time to start a batch with it.
const UNUSED_UPLOAD_LASTS: i64 = 24 * 60 * 60;

impl Service {
    pub(super) async fn apply_retention(self: Arc<Self>) -> Result<()> {
        self.home.store.retry_writes().await?;
        self.throttle.forget_old();
        self.mcp.forget_old();
        self.drop_stale_copies().await?;
        let Some(alone) = self.closing.run_until_cancelled(self.team.lock("retention")).await else {
            return Ok(());
        };
        let _alone = alone?;
        let mut passes: Vec<Pass> = self.team.list(Query::default()).await?;
        passes.retain(|pass| pass.expires_at < Time::now());
        self.deed().remove_all(&passes).commit().await?;
        let settings = self.settings().await?;
        let is_over = |time: Time| settings.expiry(time).is_some_and(|expiry| expiry < Time::now());
        let ended = || Query::tagged("expiring");
        let reason = format!("kept for {} minutes", settings.retention_minutes);
        let mut after = None;
        while let Some(mut old) =
            self.next_old::<Session>(ended(), &mut after, |session| is_over(session.created_at)).await?
        {
            old.retain(|session| session.ended_at.is_some_and(is_over));
            self.remove_sessions(&old, &reason).await?;
        }
        let mut after = None;
        while let Some(old) =
            self.next_old::<Batch>(ended(), &mut after, |batch| is_over(batch.created_at)).await?
        {
            for batch in old.iter().filter(|batch| batch.ended_at.is_some_and(is_over)) {
                self.remove_batch(batch).await?;
            }
        }
        let mut after = None;
        while let Some(mut old) =
            self.next_old::<Review>(ended(), &mut after, |review| is_over(review.created_at)).await?
        {
            old.retain(|review| is_over(review.answered_at.unwrap_or(review.created_at)));
            self.deed().remove_all(&old).commit().await?;
        }
        let mut after = None;
        while let Some(old) =
            self.next_old::<Conversation>(ended(), &mut after, |own| is_over(own.created_at)).await?
        {
            for conversation in old.iter().filter(|own| is_over(own.updated_at)) {
                self.remove_conversation(conversation).await?;
            }
        }
        // A queued run may have one as an input.
        if self.team.list::<Work>(Query { limit: Some(1), ..Query::default() }).await?.is_empty() {
            let is_old = |own: &Upload| {
                is_over(own.created_at) && own.created_at.plus_seconds(UNUSED_UPLOAD_LASTS) < Time::now()
            };
            let mut after = None;
            while let Some(old) = self.next_old(Query::default(), &mut after, is_old).await? {
                for upload in old.iter().filter(|upload| is_old(upload)) {
                    self.remove_upload(&upload.id).await?;
                }
            }
        }
        Ok(())
    }

    /// The next of `among`, oldest first, until one was made too lately to be over.
    async fn next_old<T: Kept>(
        &self,
        among: Query,
        after: &mut Option<String>,
        is_old: impl Fn(&T) -> bool,
    ) -> Result<Option<Vec<T>>> {
        let query = |limit| Query { after: after.clone(), limit: Some(limit), ..among.clone() };
        if self.closing.is_cancelled() || !self.team.list(query(1)).await?.iter().any(&is_old) {
            return Ok(None);
        }
        let old: Vec<T> = self.team.list(query(AT_ONCE)).await?;
        *after = old.last().map(|last| last.id().to_owned());
        Ok(Some(old))
    }

    async fn remove_sessions(&self, sessions: &[Session], reason: &str) -> Result<()> {
        if sessions.is_empty() {
            return Ok(());
        }
        let ids: Vec<String> = sessions.iter().map(|session| session.id.clone()).collect();
        self.home.store.purge(&ids, reason).await?;
        let mut deed = self.deed().remove_all(sessions);
        for id in &ids {
            deed = deed.remove::<Repeat>(id).remove_all(&self.team.list::<Review>(Review::of_run(id)).await?);
        }
        deed.audit("", "run.expired", "", json!({"runs": ids, "reason": reason})).commit().await
    }

    async fn remove_batch(&self, batch: &Batch) -> Result<()> {
        let _changing = self.changing().await?;
        let is_resumed = self.team.get::<Batch>(&batch.id).await?.is_none_or(|now| now.status.is_active());
        if is_resumed
            || self.is_used(&batch.id).await?
            || self.row_counts(&batch.id).await?.contains_key("unknown")
        {
            return Ok(());
        }
        let deed = self
            .without_rows(self.deed(), &batch.id, |_| true)
            .await?
            .remove::<Batch>(&batch.id)
            .remove::<Sealed>(&batch.id)
            .remove::<Repeat>(&batch.id);
        deed.audit("", "batch.expired", &batch.id, json!({})).commit().await?;
        self.remove_upload(&batch.upload_id).await
    }

    async fn remove_upload(&self, id: &str) -> Result<()> {
        if self.is_used(id).await? {
            return Ok(());
        }
        self.home.store.remove_upload(id).await?;
        self.deed().remove::<Upload>(id).commit().await
    }

    /// Another replica may have removed an upload that this one has a copy of.
    async fn drop_stale_copies(&self) -> Result<()> {
        for id in self.home.store.copied_uploads()? {
            if self.team.get::<Upload>(&id).await?.is_none() {
                self.home.store.remove_upload(&id).await?;
            }
        }
        Ok(())
    }

    /// A batch needs this upload or rehearsal.
    async fn is_used(&self, id: &str) -> Result<bool> {
        Ok(!self
            .team
            .list::<Batch>(Query { limit: Some(1), ..Query::tagged(format!("uses:{id}")) })
            .await?
            .is_empty())
    }
}
