//! Machines that are lent to a job's lanes, one each, for as long as they can be spared.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use steadyhand_core::Result;
use steadyhand_core::surface::Surfaces;
use tokio_util::sync::{CancellationToken, DropGuard};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Place {
    pub machine: String,
    /// The account on that machine.
    pub account: String,
}

pub struct Seat {
    pub surfaces: Arc<dyn Surfaces>,
    pub place: Place,
    /// The machine is lost, or wants to leave after the row in hand.
    pub withdrawn: CancellationToken,
    /// Dropping it gives the machine back.
    pub loan: DropGuard,
}

#[async_trait]
pub trait Seats: Send + Sync {
    /// Waits for a machine. It fails once the job has gone too long with none.
    async fn next(&self) -> Result<Seat>;
}
