//! The record of runs: a signed chain of entries, an index of it, and screenshots as files.

pub mod audit;
mod backlog;
pub mod chain;
mod entry;
mod log;
pub mod purge;
pub mod query;
pub mod queue;
mod recovery;
mod replay;
mod screenshots;

pub use chain::Chain;
pub use entry::Entry;
