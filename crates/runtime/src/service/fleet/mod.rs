//! Machines and pools, the workers that are connected to them, and the other replicas.
//!
//! Invariant: a worker is only a surface. The gate, the journal, models and stored secrets stay on the server.

mod admission;
mod events;
mod loans;
mod machines;
mod overview;
mod presence;
mod replicas;

pub(crate) use admission::POOL_TOKEN_START;
pub(super) use admission::version_numbers;
pub use admission::{Admitted, Introduction, MadeMachine};
pub use events::QueueEvent;
pub(super) use loans::Borrower;
pub(crate) use machines::machine_named_by;
pub use machines::{Machine, MachineChange, MachineKind, NewMachine};
pub use overview::{Demand, ShownMachine, Standing};
pub(super) use replicas::Request;

use super::{Event, SECOND, Service};
use parking_lot::Mutex;
use std::collections::HashMap;
use std::sync::Arc;
use steadyhand_core::Result;
use steadyhand_outbound::Replicas;
use steadyhand_remote::{Replays, Tunnel};
use tokio::sync::broadcast;

pub(super) struct Fleet {
    /// The workers that are connected to this replica, by the id of their presence.
    links: Mutex<HashMap<String, Arc<presence::Link>>>,
    /// Those of them that are lent, by an id that is good for that one loan.
    leases: Mutex<HashMap<String, Arc<Tunnel>>>,
    /// The machines that this replica's work has asked for, or has.
    loans: Mutex<HashMap<String, loans::Loan>>,
    others: Mutex<Vec<replicas::Replica>>,
    client: std::sync::OnceLock<Replicas>,
    replays: Mutex<Replays>,
    /// This replica's own events, for the others.
    pub unrelayed: broadcast::Sender<Arc<Event>>,
}

impl Default for Fleet {
    fn default() -> Self {
        let (links, leases, loans, others, client, replays) = Default::default();
        let unrelayed = broadcast::Sender::new(super::EVENTS_BUFFERED);
        Self { links, leases, loans, others, client, replays, unrelayed }
    }
}

impl Service {
    pub(super) async fn start_fleet(self: &Arc<Self>) -> Result<()> {
        self.keep_up(SECOND, async |service: Arc<Self>| service.check_links().await);
        self.keep_up(60 * SECOND, Self::forget_old_queue_events);
        if self.home.store.is_shared() {
            self.join_replicas().await?;
        }
        Ok(())
    }
}
