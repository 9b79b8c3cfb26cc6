//! An agent's MCP servers, and governed calls of their tools.
//!
//! Invariant: a model is offered only definitions that were pinned, and that the server still gives.
//! Invariant: a key or token goes only to the address that it was given for.

mod calls;
mod grants;
mod links;
mod pins;
mod servers;

pub use calls::{Offer, Offers, TrialCall};
pub use grants::{Departure, MCP_CALLBACK};
pub(super) use links::Links;
pub use links::mcp_tools_at;
pub use pins::{Pin, PinChange, ShownMcpTool};
pub use servers::{McpAuth, McpServer, McpServerChange, ShownMcpServer};
pub use steadyhand_mcp_client::{Credential as McpCredential, Definition, McpResult, Return as McpReturn};

use super::{Service, Settings};
use steadyhand_core::Result;
use steadyhand_core::gate::{Effect, Policy, Verdict};
use steadyhand_core::tool::Tool;

/// The one gate, with the organisation's bounds and no tool's own guardrails.
struct Gate(Policy);

impl Gate {
    /// Whether a person must say yes first.
    fn pass(&self, effect: &Effect) -> Result<bool> {
        match self.0.decide(effect) {
            Verdict::Deny(problem) => Err(problem),
            verdict => Ok(verdict == Verdict::RequireConfirmation),
        }
    }
}

impl Service {
    fn mcp_gate(&self, settings: &Settings) -> Gate {
        Gate(self.bounds(settings).policy_for(&Tool::default()))
    }
}
