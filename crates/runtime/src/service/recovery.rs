//! Settles what a server that was killed left behind. The evidence and the journal are believed, not our records.

use super::batches::{Batch, BatchRow};
use super::bookkeeper::ended_by;
use super::queue::{Hold, Work};
use super::reply::Time;
use super::reviews::{Review, ReviewStatus};
use super::sessions::Session;
use super::unknowns::end_of;
use super::{Caller, Service};
use std::collections::HashMap;
use std::sync::Arc;
use steadyhand_core::evidence::Status;
use steadyhand_core::{Code, Problem, Result};
use steadyhand_store::Query;

const REMINDED_AT_ONCE: usize = 100;

impl Service {
    /// For a home that was restored, whose queue may have run since. Gives how much was in it.
    pub async fn cancel_all(self: &Arc<Self>, caller: &Caller) -> Result<usize> {
        self.recover_all().await?;
        self.turn_triggers_off(caller).await?;
        let line: Vec<Work> = self.team.list(Query::default()).await?;
        for work in &line {
            self.cancel(caller, &work.subject).await?;
        }
        self.halt_all_turns().await?;
        Ok(line.len())
    }

    /// For a server that is the only one, so that whatever was going has been cut short.
    pub(super) async fn recover_all(&self) -> Result<()> {
        self.forget_workers(|_| true).await?;
        let (works, holds) =
            (self.team.list(Query::default()).await?, self.team.list(Query::default()).await?);
        self.recover(works, holds, true).await
    }

    /// Takes over from replicas that have died.
    pub(super) async fn recover_others(self: Arc<Self>) -> Result<()> {
        let _alone = self.team.lock("recovery").await?;
        let (mut is_alive, mut holds, mut works) = (HashMap::new(), Vec::new(), Vec::new());
        for hold in self.team.list::<Hold>(Query::default()).await? {
            if !is_alive.contains_key(&hold.replica) {
                is_alive.insert(hold.replica.clone(), self.home.store.is_alive(&hold.replica).await?);
            }
            if !is_alive[&hold.replica] {
                works.extend(self.team.get::<Work>(&hold.work).await?);
                holds.push(hold);
            }
        }
        if !holds.is_empty() {
            self.home.store.settle_dead().await?;
            self.recover(works, holds, false).await?;
        }
        self.remind_dispatcher().await
    }

    /// A ticket is lost if the dispatcher was away when its work was stored. A page of the queue is told each time.
    async fn remind_dispatcher(&self) -> Result<()> {
        let after = self.reminded_up_to.lock().take();
        let works: Vec<Work> =
            self.team.list(Query { after, limit: Some(REMINDED_AT_ONCE), ..Query::default() }).await?;
        for work in &works {
            if self.team.by_alias::<Hold>(&work.id).await?.is_none()
                && !self.queue.submit(&work.ticket()).await
            {
                return Ok(());
            }
        }
        *self.reminded_up_to.lock() = works.get(REMINDED_AT_ONCE - 1).map(|last| last.id.clone());
        Ok(())
    }

    /// With `is_all`, nothing at all is going any longer. Otherwise only these works were cut short.
    async fn recover(&self, works: Vec<Work>, holds: Vec<Hold>, is_all: bool) -> Result<()> {
        let mut by_subject: HashMap<&str, &Work> =
            works.iter().map(|work| (work.subject.as_str(), work)).collect();
        let is_cut_short = |subject: &str| is_all || by_subject.contains_key(subject);
        let mut batches: Vec<Batch> = self.team.list(Query::tagged("status:running")).await?;
        batches.retain(|batch| is_cut_short(&batch.id));
        let mut sessions: Vec<Session> = self.team.list(Query::tagged("status:active")).await?;
        sessions.retain(|own| {
            own.status != Status::Queued && is_cut_short(own.batch_id.as_ref().unwrap_or(&own.id))
        });
        let mut deed = self.deed().put_all(&works).remove_all(&holds);
        for review in self.team.list::<Review>(Query::tagged("status:pending")).await? {
            if is_all
                || review.deadline < Time::now()
                || sessions.iter().any(|own| own.id == review.session_id)
            {
                deed = deed.put(&review.closed(ReviewStatus::Expired));
            }
        }
        for batch in batches {
            deed = deed.put(&Batch { status: Status::Queued, ..batch });
        }
        for mut session in sessions {
            match self.home.store.find(&session.id).await? {
                // It had claimed nothing and recorded nothing, so it keeps its place.
                None if by_subject.contains_key(session.id.as_str()) => session.status = Status::Queued,
                None => session.end(ended_by(Problem::new(
                    Code::Cancelled,
                    "The server stopped before this run had ended.",
                ))),
                Some(run) => {
                    session.step_count = run.steps.len() as u32;
                    session.end(end_of(run));
                    if let Some(work) = by_subject.remove(session.id.as_str()) {
                        deed = deed.dequeue(work, session.status);
                    }
                }
            }
            deed = deed.put_all(unknown_row(&session).as_slice()).session(&session);
        }
        deed.commit().await?;
        for work in works.iter().filter(|work| by_subject.contains_key(work.subject.as_str())) {
            self.queue.submit(&work.ticket()).await;
        }
        Ok(())
    }
}

/// Its batch may never go on, and the sheet must still show that this row was sent.
fn unknown_row(session: &Session) -> Option<BatchRow> {
    let (batch, row) =
        session.batch_id.clone().zip(session.row).filter(|_| session.status == Status::Unknown)?;
    Some(BatchRow {
        id: BatchRow::id_for(&batch, row),
        batch_id: batch,
        row,
        label: String::new(),
        status: Status::Unknown,
        run: Some(session.id.clone()),
        outputs: Default::default(),
        error: session.error.clone(),
        note: None,
        would_send: Vec::new(),
        entered: Vec::new(),
    })
}
