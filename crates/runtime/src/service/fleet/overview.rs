//! How a machine stands: its workers, its queue, and why work waits.

use super::admission::Key;
use super::machines::{Machine, MachineKind};
use super::presence::Presence;
use crate::service::Service;
use crate::service::callers::Caller;
use crate::service::orders::Order;
use crate::service::queue::{BUILT_IN, Hold, Work};
use crate::service::reply::{Outcome, Page, Paging, Time};
use crate::service::sessions::Session;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::{HashMap, HashSet};
use steadyhand_core::evidence::Status;
use steadyhand_core::{Code, Problem, Result};
use steadyhand_store::Query;

/// How much of a queue is looked at.
const MOST_SHOWN: usize = 500;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum MachineState {
    /// No worker has used its token yet.
    Unregistered,
    /// No worker has used its new token yet.
    Revoked,
    Offline,
    /// Its workers take nothing more, and leave after the row in hand.
    Draining,
    Disabled,
    Busy,
    Ready,
}

#[derive(Serialize, JsonSchema)]
pub struct ShownMachine {
    #[serde(flatten)]
    pub machine: Machine,
    pub state: MachineState,
    /// Why it cannot take a run now.
    why: Option<String>,
    workers: Vec<Presence>,
    /// What is running, and then what waits, in order.
    queue: Vec<Standing>,
    /// How many workers its queue could use.
    demand: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum QueueState {
    Running,
    /// It has a worker, and a person must answer its question.
    WaitingForAnswer,
    /// It had started, and has lost its worker.
    WaitingForWorker,
    NextToRun,
    Queued,
}

#[derive(Serialize, JsonSchema)]
pub struct Standing {
    state: QueueState,
    /// From 1 for the next to run, and 0 while it runs.
    position: usize,
    /// The run or batch. It and its order are left out where they are not hers to see.
    subject: Option<String>,
    order: Option<Order>,
    is_batch: bool,
    why: Option<String>,
    queued_at: Option<Time>,
    /// When it ends with `NO_MACHINE`, unless a worker takes it.
    until: Option<Time>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Demand {
    /// How many workers the pool's queue could use.
    pub wanted: u32,
    /// How many are connected, and staying.
    pub present: u32,
}

fn why_not(machine: &Machine, state: MachineState, is_asking: bool) -> Option<String> {
    let name = &machine.name;
    let asking = if is_asking { ", which is waiting for an answer" } else { "" };
    Some(match state {
        MachineState::Unregistered => {
            format!("No worker has registered as {name}. Start `steadyhand worker` there with its token.")
        }
        MachineState::Revoked => {
            format!("{name} was revoked. Start `steadyhand worker` there with its new token.")
        }
        MachineState::Draining => {
            format!(
                "{name} is stopping after the row in hand{asking}. Start its worker again once it has left."
            )
        }
        MachineState::Offline => {
            format!("No worker of {name} is connected. Start `steadyhand worker` there.")
        }
        MachineState::Disabled => format!("{name} is not enabled for computer use. Its owner can enable it."),
        MachineState::Busy => format!("{name} is busy with earlier work{asking}."),
        MachineState::Ready => return None,
    })
}

impl Service {
    pub async fn machines(
        &self,
        caller: &Caller,
        kind: MachineKind,
        paging: &Paging,
    ) -> Outcome<Page<ShownMachine>> {
        let is_shown = |machine: &Machine| machine.kind == kind && machine.is_seen_by(caller);
        let page = self.page_of(Query::default(), paging, is_shown).await?;
        page.then(|machine| self.show_machine(caller, machine)).await
    }

    pub async fn machine(&self, caller: &Caller, id: &str) -> Outcome<ShownMachine> {
        self.show_machine(caller, self.seen_machine(caller, id).await?).await
    }

    pub(super) async fn show_machine(&self, caller: &Caller, machine: Machine) -> Outcome<ShownMachine> {
        let (state, workers) = self.state_of(&machine).await?;
        let (works, asking) = (self.in_order(&machine.id).await?, self.asking_on(&workers).await?);
        let (demand, is_shown) = (demand_of(&works), self.orders_seen_by(caller).await?);
        let mut queue = Vec::new();
        for (mut standing, work) in works {
            if asking.contains(&work.subject) {
                standing.state = QueueState::WaitingForAnswer;
            }
            let is_hers = is_shown(&work.order);
            let is_batch = self.team.get::<crate::service::Batch>(&work.subject).await?.is_some();
            let (subject, order) = is_hers.then_some((work.subject, work.order)).unzip();
            queue.push(Standing { subject, order, is_batch, ..standing });
        }
        Ok(ShownMachine {
            why: why_not(&machine, state, !asking.is_empty()),
            machine,
            state,
            workers,
            queue,
            demand,
        })
    }

    pub(super) async fn orders_seen_by(&self, caller: &Caller) -> Result<impl Fn(&Order) -> bool + use<>> {
        let (sees_all, email) = (self.sight_of(caller).await?.is_none(), caller.email().to_owned());
        Ok(move |order: &Order| sees_all || order.parties().contains(&email))
    }

    /// Where a run or batch stands, if it waits for a machine.
    pub(in crate::service) async fn standing(
        &self,
        subject: &str,
        status: Status,
        order: &Order,
    ) -> Result<Option<Standing>> {
        if !status.is_active() || order.machine == BUILT_IN {
            return Ok(None);
        }
        let Some(work) = self.work_for(subject).await?.filter(|work| work.machine.is_some()) else {
            return Ok(None);
        };
        let standing = if status == Status::Queued {
            let found = self.in_order(work.queue()).await?.into_iter().find(|(_, own)| own.id == work.id);
            found.map_or_else(|| Standing::at(MOST_SHOWN, &work), |(standing, _)| standing)
        } else {
            match self.team.by_alias::<Hold>(&work.id).await?.filter(|hold| hold.alone_until.is_some()) {
                Some(hold) => Standing::held(&work, &hold),
                None => return Ok(None),
            }
        };
        let why = Some(self.why_none_is_free(work.queue()).await).filter(|why| !why.is_empty());
        Ok(Some(Standing { why, ..standing }))
    }

    /// For a pool's own supervisor, which has the pool's token.
    pub async fn demand(&self, token: &str) -> Outcome<Demand> {
        let pool = self.pool_of(token).await?;
        let present = self.state_of(&pool).await?.1.iter().filter(|worker| !worker.draining).count() as u32;
        Ok(Demand {
            wanted: if pool.enabled { demand_of(&self.in_order(&pool.id).await?) } else { 0 },
            present,
        })
    }

    pub(in crate::service) async fn timed_out(&self, work: &Work) -> Problem {
        let noted = self.deed().put_all(&work.event("timed out")).commit().await;
        noted.unwrap_or_else(|problem| tracing::error!(%problem));
        let (seconds, why) =
            (work.patience.unwrap_or_default().as_secs(), self.why_none_is_free(work.queue()).await);
        Problem::new(
            Code::NoMachine,
            format!("No machine took it within {seconds} seconds. {why}").trim_end(),
        )
    }

    /// Empty if one is, or if that cannot be told.
    pub(super) async fn why_none_is_free(&self, id: &str) -> String {
        let why = async {
            let machine: Machine = self.team.get(id).await.ok()??;
            let (state, workers) = self.state_of(&machine).await.ok()?;
            why_not(&machine, state, !self.asking_on(&workers).await.ok()?.is_empty())
        };
        why.await.unwrap_or_default()
    }

    async fn state_of(&self, machine: &Machine) -> Result<(MachineState, Vec<Presence>)> {
        let workers: Vec<Presence> = self.team.list(Query::tagged(&machine.id)).await?;
        let key = self.team.get::<Key>(&machine.id).await?;
        let unused = key.as_ref().filter(|key| key.is_unused());
        let state =
            match workers.iter().filter(|worker| !worker.draining).map(|own| own.busy_with.is_none()).max() {
                None if unused.is_some_and(|key| key.is_renewal) => MachineState::Revoked,
                None if unused.is_some() || key.is_none() => MachineState::Unregistered,
                None if !workers.is_empty() => MachineState::Draining,
                _ if !machine.enabled => MachineState::Disabled,
                None => MachineState::Offline,
                Some(false) => MachineState::Busy,
                Some(true) => MachineState::Ready,
            };
        Ok((state, workers))
    }

    /// The runs and batches that hold one of these workers while they wait for a person.
    pub(super) async fn asking_on(&self, workers: &[Presence]) -> Result<HashSet<String>> {
        let busy: HashSet<&String> = workers.iter().filter_map(|worker| worker.busy_with.as_ref()).collect();
        if busy.is_empty() {
            return Ok(HashSet::new());
        }
        let asking: Vec<Session> = self.team.list(Query::tagged("status:needs_input")).await?;
        Ok(asking
            .into_iter()
            .map(|run| run.batch_id.unwrap_or(run.id))
            .filter(|id| busy.contains(id))
            .collect())
    }

    async fn in_order(&self, queue: &str) -> Result<Vec<(Standing, Work)>> {
        let works: Vec<Work> =
            self.team.list(Query { limit: Some(MOST_SHOWN), ..Work::in_queue(queue) }).await?;
        let holds: Vec<Hold> =
            if works.is_empty() { Vec::new() } else { self.team.list(Query::default()).await? };
        let held: HashMap<&String, &Hold> = holds.iter().map(|hold| (&hold.work, hold)).collect();
        let (running, waiting): (Vec<_>, Vec<_>) =
            works.into_iter().partition(|work| held.contains_key(&work.id));
        let running = running.into_iter().map(|work| (Standing::held(&work, held[&work.id]), work));
        Ok(running
            .chain((1..).zip(waiting).map(|(position, work)| (Standing::at(position, &work), work)))
            .collect())
    }
}

fn demand_of(works: &[(Standing, Work)]) -> u32 {
    works.iter().map(|(_, work)| u32::from(work.lanes)).sum()
}

impl Standing {
    fn at(position: usize, work: &Work) -> Self {
        let state = if position == 1 { QueueState::NextToRun } else { QueueState::Queued };
        let (queued_at, patience) = (work.queued_at(), work.patience.unwrap_or_default());
        let until = queued_at.map(|at| at.plus_seconds(patience.as_secs().cast_signed()));
        Self { state, position, subject: None, order: None, is_batch: false, why: None, queued_at, until }
    }

    fn held(work: &Work, hold: &Hold) -> Self {
        let state =
            if hold.alone_until.is_some() { QueueState::WaitingForWorker } else { QueueState::Running };
        Self { state, until: hold.alone_until, ..Self::at(0, work) }
    }
}
