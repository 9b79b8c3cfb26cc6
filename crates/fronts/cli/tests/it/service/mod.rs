//! `steadyhand serve`, through its API.

mod batches;
pub mod client;
mod gate;
mod notices;
mod people;
mod restarts;
mod reviews;
mod runs;
mod settings;
mod tools;
