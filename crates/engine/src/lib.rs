//! The one loop, and batches of it.
//!
//! Invariant: no action reaches a surface, and no request leaves one, without the gate's verdict.
//! Invariant: no commit leaves before its claim is durable.
//! Invariant: a status is derived from what was sent and seen, never from a decider's word.

mod admission;
mod advice;
mod attempt;
mod batch;
mod controls;
mod entries;
mod inquiry;
mod job;
mod keyring;
mod lane;
mod ledger;
mod pace;
mod pressing;
mod proof;
mod report;
mod rows;
mod run;
mod seat;
mod sight;
mod steps;
mod trace;
mod warden;

pub use admission::{credential_typed_in, types_part_of_a_credential};
pub use batch::run_batch;
pub use controls::{Controls, TakenOver};
pub use job::{Deciders, Job, Parts, Settings, Watcher};
pub use lane::Lane;
pub use pace::Pace;
pub use report::{HeldWrite, NotOffered, Report, Row};
pub use rows::{count_filed, digests};
pub use seat::{Place, Seat, Seats};
