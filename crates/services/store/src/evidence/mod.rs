//! The record of runs: a signed chain of entries, an index of it, and screenshots as files.

pub mod audit;
mod backlog;
pub mod chain;
pub mod entry;
mod log;
pub mod purge;
pub mod query;
pub mod queue;
mod recovery;
mod replay;
pub mod screenshots;

pub use chain::Chain;
pub use entry::Entry;

fn in_utc(at: jiff::Timestamp) -> String {
    at.strftime("%Y-%m-%d %H:%M:%S UTC").to_string()
}
