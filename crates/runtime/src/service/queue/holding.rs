//! Sees one piece of work through, from its turn to its end.

use super::{State, Stop, Work};
use crate::service::Service;
use crate::service::fleet::Borrower;
use crate::service::live::Screens;
use crate::service::reply::Time;
use serde::{Deserialize, Serialize};
use std::sync::{Arc, OnceLock};
use steadyhand_core::{Code, Problem, Result};
use steadyhand_dispatch::{Fate, Turn};
use steadyhand_store::Kept;
use tokio_util::sync::CancellationToken;

/// One replica's sole right to a piece of work. A ticket can be offered twice, and this decides.
#[derive(Serialize, Deserialize)]
pub(in crate::service) struct Hold {
    pub id: String,
    pub work: String,
    pub replica: String,
    /// Set while the work has lost all of its machines: when it stops waiting for another.
    pub alone_until: Option<Time>,
}

impl Hold {
    pub fn of(work: &str, replica: &str) -> Self {
        Self {
            id: format!("{work}.{replica}"),
            work: work.to_owned(),
            replica: replica.to_owned(),
            alone_until: None,
        }
    }
}

impl Kept for Hold {
    const KIND: &'static str = "hold";

    fn id(&self) -> &str {
        &self.id
    }

    fn alias(&self) -> Option<String> {
        Some(self.work.clone())
    }
}

/// Work that this process has started on.
pub(in crate::service) struct Taken {
    pub work: Work,
    pub stop: CancellationToken,
    /// Unset if the server itself is stopping.
    pub why_stopped: OnceLock<Problem>,
    pub screens: Screens,
    pub machines: Option<Arc<Borrower>>,
}

impl Taken {
    pub fn halt(&self, why: Problem) {
        self.why_stopped.get_or_init(|| why);
        self.stop.cancel();
    }
}

impl Service {
    /// A ticket whose work has ended is closed here.
    pub(in crate::service) async fn with_its_work(&self, turn: Turn) -> Option<(Work, Turn)> {
        let Some(work) = self.persist(|| self.team.get(&turn.id)).await? else {
            turn.finish().await;
            return None;
        };
        Some((work, turn))
    }

    pub(in crate::service) fn start(
        self: &Arc<Self>,
        work: Work,
        turn: Option<Turn>,
        machines: Option<Arc<Borrower>>,
    ) -> Arc<Taken> {
        self.start_in(&mut self.queue.state.lock(), work, turn, machines)
    }

    pub(super) fn start_in(
        self: &Arc<Self>,
        state: &mut State,
        work: Work,
        turn: Option<Turn>,
        machines: Option<Arc<Borrower>>,
    ) -> Arc<Taken> {
        if let Some(taken) = state.taken.iter().find(|taken| taken.work.id == work.id) {
            turn.into_iter().for_each(|turn| drop(self.tasks.spawn(turn.finish())));
            return taken.clone();
        }
        let (stop, why_stopped, screens) = (self.closing.child_token(), OnceLock::new(), Screens::default());
        let taken = Arc::new(Taken { work, stop, why_stopped, screens, machines });
        state.taken.push(taken.clone());
        let (service, own) = (self.clone(), taken.clone());
        self.tasks.spawn(async move {
            service.see_through(&own, turn.as_ref()).await;
            own.machines.iter().for_each(|machines| machines.give_back());
            service.queue.state.lock().taken.retain(|other| !Arc::ptr_eq(other, &own));
            service.queue.changed.notify_one();
            // A ticket that is dropped goes to another replica.
            if let Some(turn) = turn.filter(|_| !service.closing.is_cancelled()) {
                tokio::join!(turn.finish(), service.persist(|| service.start_what_fits()));
            }
        });
        taken
    }

    async fn see_through(self: &Arc<Self>, taken: &Arc<Taken>, turn: Option<&Turn>) {
        let hold = Hold::of(&taken.work.id, self.home.store.owner());
        if self.persist(|| self.take_hold(taken, &hold)).await != Some(true) {
            return;
        }
        let cancelled = || Problem::new(Code::Cancelled, "It was cancelled in the dispatcher.");
        match turn.map(|turn| turn.fate) {
            Some(Fate::TimedOut) => taken.halt(self.timed_out(&taken.work).await),
            Some(Fate::Cancelled) => taken.halt(cancelled()),
            _ => {}
        }
        let heeding = async {
            if let Some(turn) = turn {
                turn.cancelled.cancelled().await;
                let stop = self.team.get::<Stop>(&taken.work.id).await.ok().flatten();
                taken.halt(stop.map_or_else(cancelled, |stop| stop.why));
            }
            std::future::pending().await
        };
        tokio::select! {
            () = self.carry_out(taken) => {}
            () = heeding => {}
        }
        // A batch that was cut short can go on elsewhere at once. Anything less tidy is left to recovery.
        let is_queued =
            |batch: crate::service::Batch| batch.status == steadyhand_core::evidence::Status::Queued;
        if self.closing.is_cancelled()
            && self.team.get(&taken.work.subject).await.is_ok_and(|batch| batch.is_some_and(is_queued))
        {
            let released = self.deed().remove::<Hold>(&hold.id).commit().await;
            released.unwrap_or_else(|problem| tracing::error!(%problem));
        }
    }

    /// False if another replica has the work, or it has ended.
    async fn take_hold(&self, taken: &Taken, hold: &Hold) -> Result<bool> {
        let work = &taken.work;
        let event = if taken.machines.is_some() { work.event("started") } else { Vec::new() };
        match self.deed().put(hold).put_all(&event).commit().await {
            Err(problem) if problem.code == Code::Conflict => return Ok(false),
            taking => taking?,
        }
        if self.team.get::<Work>(&work.id).await?.is_none() {
            return self.deed().remove::<Hold>(&hold.id).remove_all(&event).commit().await.map(|()| false);
        }
        self.team.get::<Stop>(&work.id).await?.into_iter().for_each(|stop| taken.halt(stop.why));
        Ok(true)
    }
}
