//! How a machine stands: its workers, its queue, and why work waits.

use super::admission::Key;
use super::machines::{Machine, MachineKind};
use super::presence::Presence;
use crate::service::Service;
use crate::service::callers::Caller;
use crate::service::orders::Order;
use crate::service::queue::{BUILT_IN, Hold, Work};
use crate::service::reply::{Outcome, Page, Paging};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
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
    Offline,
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
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Demand {
    /// How many workers the pool's queue could use.
    pub wanted: u32,
    /// How many are connected, and staying.
    pub present: u32,
}

fn why_not(machine: &Machine, state: MachineState) -> Option<String> {
    let name = &machine.name;
    Some(match state {
        MachineState::Unregistered => {
            format!("No worker has registered as {name}. Start `steadyhand worker` there with its token.")
        }
        MachineState::Offline => {
            format!("No worker of {name} is connected. Start `steadyhand worker` there.")
        }
        MachineState::Disabled => format!("{name} is not enabled for computer use. Its owner can enable it."),
        MachineState::Busy => format!("{name} is busy with earlier work."),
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
        let (works, sight) = (self.in_order(&machine.id).await?, self.sight_of(caller).await?);
        let demand = demand_of(&works);
        let mut queue = Vec::new();
        for (position, work) in works {
            let is_hers = sight.is_none() || work.order.parties().iter().any(|party| party == caller.email());
            let is_batch = self.team.get::<crate::service::Batch>(&work.subject).await?.is_some();
            let (subject, order) = is_hers.then_some((work.subject, work.order)).unzip();
            queue.push(Standing { subject, order, is_batch, ..Standing::at(position) });
        }
        Ok(ShownMachine { why: why_not(&machine, state), machine, state, workers, queue, demand })
    }

    /// Where a queued run or batch stands, if it waits for a machine.
    pub(in crate::service) async fn standing(
        &self,
        subject: &str,
        status: Status,
        order: &Order,
    ) -> Result<Option<Standing>> {
        if status != Status::Queued || order.machine == BUILT_IN {
            return Ok(None);
        }
        let Some(queue) = self.work_for(subject).await?.and_then(|work| work.machine) else {
            return Ok(None);
        };
        let found = self.in_order(&queue).await?.into_iter().find(|(_, work)| work.subject == subject);
        let why = Some(self.why_none_is_free(&queue).await).filter(|why| !why.is_empty());
        Ok(Some(Standing { why, ..Standing::at(found.map_or(MOST_SHOWN, |(position, _)| position)) }))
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
            why_not(&machine, self.state_of(&machine).await.ok()?.0)
        };
        why.await.unwrap_or_default()
    }

    async fn state_of(&self, machine: &Machine) -> Result<(MachineState, Vec<Presence>)> {
        let workers: Vec<Presence> = self.team.list(Query::tagged(&machine.id)).await?;
        let state =
            match workers.iter().filter(|worker| !worker.draining).map(|own| own.busy_with.is_none()).max() {
                None if self.team.get::<Key>(&machine.id).await?.is_none_or(|key| key.is_unused()) => {
                    MachineState::Unregistered
                }
                _ if !machine.enabled => MachineState::Disabled,
                None => MachineState::Offline,
                Some(false) => MachineState::Busy,
                Some(true) => MachineState::Ready,
            };
        Ok((state, workers))
    }

    /// Each with its position.
    async fn in_order(&self, queue: &str) -> Result<Vec<(usize, Work)>> {
        let works: Vec<Work> =
            self.team.list(Query { limit: Some(MOST_SHOWN), ..Work::in_queue(queue) }).await?;
        let holds: Vec<Hold> =
            if works.is_empty() { Vec::new() } else { self.team.list(Query::default()).await? };
        let held: HashSet<String> = holds.into_iter().map(|hold| hold.work).collect();
        let (running, waiting): (Vec<_>, Vec<_>) =
            works.into_iter().partition(|work| held.contains(&work.id));
        Ok(running.into_iter().map(|work| (0, work)).chain((1..).zip(waiting)).collect())
    }
}

fn demand_of(works: &[(usize, Work)]) -> u32 {
    works.iter().map(|(_, work)| u32::from(work.lanes)).sum()
}

impl Standing {
    fn at(position: usize) -> Self {
        let state = match position {
            0 => QueueState::Running,
            1 => QueueState::NextToRun,
            _ => QueueState::Queued,
        };
        Self { state, position, subject: None, order: None, is_batch: false, why: None }
    }
}
