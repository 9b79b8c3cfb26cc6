//! Hands queued work to whoever is free.
//!
//! Invariant: a ticket is only an id and the name of a queue. What it stands for is in the store.
//! Invariant: a ticket stays open, and is offered again, until one of its turns is finished.

mod in_process;
#[cfg(feature = "temporal")]
mod temporal;

use std::time::Duration;

use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use steadyhand_core::Result;
use tokio_util::sync::CancellationToken;

pub use in_process::in_process;
#[cfg(feature = "temporal")]
pub use temporal::temporal;

/// The queue on which tickets that timed out or were cancelled while waiting are handed over, so
/// that someone records it.
pub const LAPSED: &str = "lapsed";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Ticket {
    pub id: String,
    pub queue: String,
    /// How long it may wait for a taker. None is for ever.
    pub patience: Option<Duration>,
}

/// `Due` on a ticket's own queue, and one of the others on [`LAPSED`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fate {
    Due,
    TimedOut,
    Cancelled,
}

#[async_trait]
pub trait Dispatcher: Send + Sync {
    /// Does nothing while a ticket of this id is open. One that has finished may be submitted again.
    async fn submit(&self, ticket: &Ticket) -> Result<()>;

    /// A waiting ticket goes to [`LAPSED`]; a taken one's [`Turn::cancelled`] fires; an unknown one
    /// is no error.
    async fn cancel(&self, id: &str) -> Result<()>;

    /// Waits for the queue's oldest ticket, and rides out outages. Dropping the future loses no ticket.
    async fn take(&self, queue: &str) -> Turn;

    /// Fails while it cannot be reached.
    async fn check(&self) -> Result<()>;
}

/// One taker's hold on a ticket.
///
/// If it is dropped unfinished, or its process falls silent, the ticket is offered again with fresh
/// patience, or on [`LAPSED`] if it has been cancelled. A long outage of Temporal counts as silence,
/// so a taker may be offered a ticket whose earlier taker is still at work.
pub struct Turn {
    pub id: String,
    pub fate: Fate,
    pub cancelled: CancellationToken,
    hold: Box<dyn Hold>,
}

impl Turn {
    /// Closes the ticket.
    pub async fn finish(self) {
        self.hold.finish().await;
    }
}

/// Gives the ticket back when dropped unfinished.
#[async_trait]
trait Hold: Send + Sync {
    async fn finish(self: Box<Self>);
}

#[cfg(not(feature = "temporal"))]
pub async fn temporal(_url: &url::Url, _namespace: &str) -> Result<std::sync::Arc<dyn Dispatcher>> {
    Err(steadyhand_core::Problem::new(
        steadyhand_core::Code::FeatureDisabled,
        "This program was built without Temporal. Use a released package, or build it with the cargo feature `temporal`.",
    ))
}
