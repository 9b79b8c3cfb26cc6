//! The gate and what feeds it, by tables of cases and seeded properties.
#![allow(clippy::unwrap_used)]

mod gate;
mod mcp;
mod outline;
