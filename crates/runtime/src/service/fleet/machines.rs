//! Registered machines and pools: who owns one, who may use it, and which work goes to it.

use super::admission::Key;
use super::overview::ShownMachine;
use crate::service::callers::Caller;
use crate::service::people::plain_email;
use crate::service::queue::{BUILT_IN, Stop, Work};
use crate::service::reply::{Outcome, Time, refuse, short_text};
use crate::service::{Service, new_id};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::collections::BTreeSet;
use std::time::Duration;
use steadyhand_core::tool::Tool;
use steadyhand_core::{Code, Problem, Result};
use steadyhand_store::Kept;

const USUAL_QUEUE_SECONDS: u32 = 12 * 60 * 60;
const MOST_PEOPLE: usize = 1000;
/// How many of a pool's workers a batch takes unless it says, and at the most.
const USUAL_SPREAD: u16 = 16;
const WIDEST_SPREAD: u16 = 256;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum MachineKind {
    /// One worker.
    Machine,
    /// Any number, behind one name.
    Pool,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Machine {
    pub id: String,
    pub kind: MachineKind,
    /// What a tool's `machine` calls it.
    pub name: String,
    pub owner: String,
    /// It takes runs.
    pub enabled: bool,
    /// Nobody works at it.
    pub dedicated: bool,
    /// Who else may make a connection to it.
    pub shared_with: BTreeSet<String>,
    /// Whose runs may use it.
    pub connections: BTreeSet<String>,
    /// How long a run may wait for it.
    pub queue_seconds: u32,
    pub created_at: Time,
}

impl Kept for Machine {
    const KIND: &'static str = "machine";

    fn id(&self) -> &str {
        &self.id
    }

    fn alias(&self) -> Option<String> {
        Some(self.name.to_lowercase())
    }
}

impl Machine {
    pub(super) fn new(caller: &Caller, kind: MachineKind, new: NewMachine) -> Outcome<Self> {
        let (name, owner) = (short_text("name", &new.name, 100)?, caller.email().to_owned());
        if name.eq_ignore_ascii_case(BUILT_IN) {
            return refuse(Code::InvalidInput, "`builtin` is the server's own browser. Choose another name.");
        }
        Ok(Self {
            id: new_id(),
            kind,
            name,
            enabled: false,
            dedicated: new.dedicated,
            shared_with: BTreeSet::new(),
            connections: [owner.clone()].into(),
            owner,
            queue_seconds: USUAL_QUEUE_SECONDS,
            created_at: Time::now(),
        })
    }

    pub(super) fn is_seen_by(&self, caller: &Caller) -> bool {
        caller.is_or_administers(&self.owner) || self.shared_with.contains(caller.email())
    }

    pub(in crate::service) fn usual_lanes(&self) -> u16 {
        if self.kind == MachineKind::Pool { USUAL_SPREAD } else { 1 }
    }

    pub(in crate::service) fn admit(&self, account: &str) -> Result<()> {
        if self.connections.contains(account) {
            return Ok(());
        }
        let Self { name, owner, .. } = self;
        let is_shared = owner == account || self.shared_with.contains(account);
        let first =
            if is_shared { String::new() } else { format!(" Ask its owner, {owner}, to share it first.") };
        let message = format!(
            "This tool runs on {name} as {account}, who has no connection to it.{first} To connect, sign in as \
             {account}, open {name} under Machines, and select Connect me."
        );
        Err(Problem::new(Code::Forbidden, message))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewMachine {
    pub name: String,
    #[serde(default)]
    pub dedicated: bool,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MachineChange {
    pub enabled: Option<bool>,
    pub dedicated: Option<bool>,
    /// Whoever is left out loses her connection.
    pub shared_with: Option<Vec<String>>,
    pub queue_seconds: Option<std::num::NonZeroU32>,
}

/// `None` for the built-in browser.
pub(crate) fn machine_named_by(tool: &Tool) -> Option<&str> {
    tool.machine.as_deref().map(str::trim).filter(|name| !name.eq_ignore_ascii_case(BUILT_IN))
}

impl Service {
    pub(in crate::service) async fn machine_of(&self, tool: &Tool) -> Result<Option<Machine>> {
        let Some(name) = machine_named_by(tool) else { return Ok(None) };
        let machine = self.team.by_alias(&name.to_lowercase()).await?;
        machine.map(Some).ok_or_else(|| {
            let message =
                format!("There is no machine called {name}. Register it under Machines, or use `builtin`.");
            Problem::new(Code::NoMachine, message)
        })
    }

    /// Puts the work in its machine's queue.
    pub(in crate::service) async fn assigned(&self, work: Work) -> Result<Work> {
        if work.order.machine == BUILT_IN {
            return Ok(work);
        }
        let tool = self.version_for(&work.order).await?.tool;
        let Some(machine) = self.machine_of(&tool).await? else { return Ok(work) };
        let most = if machine.kind == MachineKind::Pool { WIDEST_SPREAD } else { 1 };
        let allowed = tool.guardrails.parallel_runs.and_then(|runs| runs.try_into().ok()).unwrap_or(most);
        Ok(Work {
            lanes: work.lanes.min(most).min(allowed),
            patience: Some(Duration::from_secs(machine.queue_seconds.into())),
            machine: Some(machine.id),
            ..work
        })
    }

    pub(super) async fn seen_machine(&self, caller: &Caller, id: &str) -> Outcome<Machine> {
        self.found(id, |machine: &Machine| machine.is_seen_by(caller)).await
    }

    pub(super) async fn own_machine(&self, caller: &Caller, id: &str) -> Outcome<Machine> {
        let machine = self.seen_machine(caller, id).await?;
        if !caller.is_or_administers(&machine.owner) {
            return refuse(Code::Forbidden, format!("Only its owner, {}, may change it.", machine.owner));
        }
        Ok(machine)
    }

    pub async fn change_machine(
        &self,
        caller: &Caller,
        id: &str,
        change: MachineChange,
    ) -> Outcome<ShownMachine> {
        let changing = self.team.lock("machines").await?;
        let (mut machine, details) = (self.own_machine(caller, id).await?, json!(change));
        machine.enabled = change.enabled.unwrap_or(machine.enabled);
        machine.dedicated = change.dedicated.unwrap_or(machine.dedicated);
        machine.queue_seconds = change.queue_seconds.map_or(machine.queue_seconds, Into::into);
        if let Some(people) = change.shared_with {
            if people.len() > MOST_PEOPLE {
                return refuse(Code::TooLarge, "A machine is shared with 1,000 people at the most.");
            }
            let people = people.iter().map(|email| short_text("shared_with", &plain_email(email), 254));
            machine.shared_with = people.collect::<Outcome<_>>()?;
            machine
                .connections
                .retain(|email| *email == machine.owner || machine.shared_with.contains(email));
        }
        self.deed().put(&machine).audit(caller.email(), "machine.changed", id, details).commit().await?;
        drop(changing);
        self.check_links().await?;
        self.show_machine(caller, machine).await
    }

    /// Only she can make hers, since her runs will type her passwords there.
    pub async fn connect_to_machine(
        &self,
        caller: &Caller,
        id: &str,
        is_connected: bool,
    ) -> Outcome<ShownMachine> {
        let _changing = self.team.lock("machines").await?;
        let mut machine = self.seen_machine(caller, id).await?;
        machine.connections.retain(|email| email != caller.email());
        machine.connections.extend(is_connected.then(|| caller.email().to_owned()));
        let action = if is_connected { "machine.connected" } else { "machine.disconnected" };
        self.deed().put(&machine).audit(caller.email(), action, id, json!({})).commit().await?;
        self.show_machine(caller, machine).await
    }

    /// Its workers are sent away, and what waits for it ends.
    pub async fn remove_machine(&self, caller: &Caller, id: &str) -> Outcome<Machine> {
        let _changing = self.team.lock("machines").await?;
        let machine = self.own_machine(caller, id).await?;
        let why =
            Problem::new(Code::NoMachine, format!("{} was removed. Choose another machine.", machine.name));
        let queued: Vec<Work> = self.team.list(Work::in_queue(id)).await?;
        let stops: Vec<Stop> =
            queued.into_iter().map(|work| Stop { id: work.id, why: why.clone() }).collect();
        let deed = self.deed().remove::<Machine>(id).remove::<Key>(id).put_all(&stops);
        deed.audit(caller.email(), "machine.removed", id, json!({"name": machine.name})).commit().await?;
        self.check_links().await?;
        Ok(machine)
    }
}
