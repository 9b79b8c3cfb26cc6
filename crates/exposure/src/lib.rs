//! The review of what an agent exposes: a design, checked against a snapshot of what its MCP servers offer.
//!
//! Invariant: [`review`] reads no clock, file or socket. Only [`Folder`] touches the disk.

mod computer_use;
mod findings;
mod fingerprint;
mod folder;
mod inputs;
mod schemas;
mod servers;
mod wildcards;

pub use findings::{Finding, Fingerprinted, Review, Severity};
pub use fingerprint::fingerprint;
pub use folder::{Folder, Manner, Removal, Saved};
pub use inputs::{Design, Input, MOST_INPUT_BYTES, ServedTool, Server, Snapshot};
pub use schemas::schema_faults;

/// Where the design's agent runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Platform {
    CopilotStudio,
    /// Rules that only describe Copilot Studio's limits are left out.
    Steadyhand,
}

pub fn review(design: &Design, snapshot: &Snapshot, platform: Platform) -> Review {
    let mut review = Review::default();
    servers::check(&mut review, design, snapshot, platform);
    for entry in &design.computer_use {
        computer_use::check(&mut review, design, entry, platform);
    }
    review
}
