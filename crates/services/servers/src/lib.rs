//! The servers that a fleet stands on, started on this computer for a trial or a test.
//!
//! Invariant: each listens on 127.0.0.1 only, keeps its data in the folder that it is given, and stops on drop.

mod postgres;
mod program;
mod seaweed;
mod temporal;

pub use postgres::Postgres;
pub use program::{Interrupt, Program, free_port};
pub use seaweed::Seaweed;
pub use temporal::Temporal;

/// What is missing on this computer, each with how to get it.
pub fn missing() -> Vec<std::io::Error> {
    [Postgres::find(), Seaweed::find(), Temporal::find()].into_iter().filter_map(Result::err).collect()
}
