//! Ends work early: when it is cancelled, waits too long, or is no longer allowed.

use super::Work;
use crate::service::Service;
use crate::service::callers::Caller;
use crate::service::fleet::Request;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use steadyhand_core::{Code, Problem, Result};
use steadyhand_dispatch::LAPSED;
use steadyhand_store::{Kept, Query};

/// Stored, so that whoever has the work, or gets it later, ends it.
#[derive(Serialize, Deserialize)]
pub(in crate::service) struct Stop {
    /// The work's.
    pub id: String,
    pub why: Problem,
}

impl Kept for Stop {
    const KIND: &'static str = "stop";

    fn id(&self) -> &str {
        &self.id
    }
}

impl Service {
    pub(in crate::service) async fn cancel(self: &Arc<Self>, caller: &Caller, subject: &str) -> Result<()> {
        if let Some(work) = self.work_for(subject).await? {
            let why = Problem::new(Code::Cancelled, format!("It was cancelled by {}.", caller.email()));
            let id = work.id.clone();
            // First, since nothing more may be sent even if the store is slow.
            self.queue.taken(subject).iter().for_each(|taken| taken.halt(why.clone()));
            self.deed().put(&Stop { id: id.clone(), why: why.clone() }).commit().await?;
            self.end_early(work, why.clone());
            let halting = self.ask_any(Request::Halt { subject: subject.to_owned(), why });
            // A replica that does not hear finds the record within a second.
            let _ = tokio::join!(halting, self.queue.withdraw(&id));
        }
        self.note(caller, "run.cancelled", subject).await
    }

    /// Work that has not started is taken only to record its end.
    fn end_early(self: &Arc<Self>, work: Work, why: Problem) {
        self.queue.state.lock().line.retain(|(waiting, _)| waiting.id != work.id);
        self.start(Work { lanes: 0, ..work }, None, None).halt(why);
    }

    pub(super) async fn take_lapsed(self: Arc<Self>) -> Result<()> {
        if let Some(turn) = self.closing.run_until_cancelled(self.queue.dispatcher().take(LAPSED)).await
            && let Some((work, turn)) = self.with_its_work(turn).await
        {
            self.start(Work { lanes: 0, ..work }, Some(turn), None);
        }
        Ok(())
    }

    pub(super) async fn police(self: Arc<Self>) -> Result<()> {
        for Stop { id, why } in self.team.list(Query::default()).await? {
            match self.team.get(&id).await? {
                Some(work) => self.end_early(work, why),
                None => self.deed().remove::<Stop>(&id).commit().await?,
            }
        }
        self.start_what_fits().await?;
        let (settings, running) = (self.settings().await?, self.queue.state.lock().taken.clone());
        for taken in running {
            let order = &taken.work.order;
            let allowed =
                async { self.ensure_allowed(order, &self.version_for(order).await?, &settings).await };
            if let Some(why) = allowed.await.err().filter(|why| why.code != Code::StoreFailed) {
                taken.halt(why);
            }
        }
        Ok(())
    }
}
