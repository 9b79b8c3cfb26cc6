//! A surface on another computer, and the executor that serves one. docs/executor.md has the protocol.
//!
//! Invariant: every decision is the server's. An executor sends nothing that the server has not released.

mod client;
mod executor;
mod files;
mod line;
mod protocol;
mod tunnel;

pub use client::{Carrier, Remote};
pub use executor::{Executor, Folder, Limits, Listener, Replays, Spare, Tls};
pub use files::LARGEST_FILE;
pub use protocol::LARGEST_BODY;
pub use tunnel::{LARGEST_FRAME, Tunnel, Wire};
