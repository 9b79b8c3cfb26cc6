//! `steadyhand serve`, through its API.

mod batches;
#[cfg(feature = "full")]
mod cable;
pub mod client;
pub mod conversations;
#[cfg(all(target_os = "linux", feature = "full"))]
mod desktop;
#[cfg(all(feature = "full", feature = "temporal"))]
mod fleet;
mod gate;
#[cfg(all(unix, feature = "full"))]
mod lost_workers;
mod machines;
mod mcp_oauth;
#[cfg(feature = "full")]
mod mcp_peers;
pub mod mcp_servers;
#[cfg(feature = "full")]
mod moving;
mod notices;
mod people;
#[cfg(feature = "full")]
mod pools;
mod publishing;
mod restarts;
mod reviews;
mod runs;
mod settings;
mod tools;
mod trial;
mod triggers;
mod workers;
