//! Settles what a server that was killed left behind. The evidence and the journal are believed, not our records.

use super::Service;
use super::batches::{Batch, BatchRow};
use super::bookkeeper::ended_by;
use super::queue::Work;
use super::reviews::{Review, ReviewStatus};
use super::sessions::Session;
use super::unknowns::end_of;
use std::collections::HashMap;
use steadyhand_core::evidence::Status;
use steadyhand_core::{Code, Problem, Result};
use steadyhand_store::Query;

impl Service {
    /// For a home that was restored, whose queue may have run since. Gives how much was in it.
    pub async fn cancel_all(self: &std::sync::Arc<Self>, caller: &super::Caller) -> Result<usize> {
        self.recover().await?;
        let line: Vec<Work> = self.team.list(Query::default()).await?;
        for work in &line {
            self.cancel(caller, &work.subject).await?;
        }
        Ok(line.len())
    }

    pub(super) async fn recover(&self) -> Result<()> {
        let mut line: Vec<Work> = self.team.list(Query::default()).await?;
        let mut by_subject: HashMap<String, Work> =
            line.iter().map(|work| (work.subject.clone(), work.clone())).collect();
        let mut deed = self.deed();
        for review in self.team.list::<Review>(Query::tagged("status:pending")).await? {
            deed = deed.put(&Review { status: ReviewStatus::Expired, ..review });
        }
        for batch in self.team.list::<Batch>(Query::tagged("status:running")).await? {
            deed = deed.put(&Batch { status: Status::Queued, ..batch });
        }
        let mut sessions: Vec<Session> = self.team.list(Query::tagged("status:active")).await?;
        sessions.retain(|session| session.status != Status::Queued);
        for mut session in sessions {
            match self.home.store.find(&session.id).await? {
                // It had claimed nothing and recorded nothing, so it keeps its place.
                None if by_subject.contains_key(&session.id) => session.status = Status::Queued,
                None => session.end(ended_by(Problem::new(
                    Code::Cancelled,
                    "The server stopped before this run had ended.",
                ))),
                Some(run) => {
                    session.step_count = run.steps.len() as u32;
                    session.end(end_of(run));
                    deed = by_subject.remove(&session.id).iter().fold(deed, |deed, work| deed.dequeue(work));
                }
            }
            // The batch may never go on, and its sheet must still show that this row was sent.
            if let (Some(batch), Some(row), Status::Unknown) =
                (session.batch_id.clone(), session.row, session.status)
            {
                let (run, error) = (Some(session.id.clone()), session.error.clone());
                let (id, outputs, would_send) =
                    (BatchRow::id_for(&batch, row), Default::default(), Vec::new());
                deed = deed.put(&BatchRow {
                    id,
                    batch_id: batch,
                    row,
                    label: String::new(),
                    status: Status::Unknown,
                    run,
                    outputs,
                    error,
                    note: None,
                    would_send,
                });
            }
            deed = deed.session(&session);
        }
        deed.commit().await?;
        line.retain(|work| by_subject.contains_key(&work.subject));
        line.into_iter().for_each(|work| self.queue.push(work));
        Ok(())
    }
}
