//! `steadyhand serve`, through its API.

mod batches;
pub mod client;
mod gate;
mod mcp_oauth;
#[cfg(feature = "full")]
mod mcp_peers;
pub mod mcp_servers;
mod notices;
mod people;
mod restarts;
mod reviews;
mod runs;
mod settings;
mod tools;
