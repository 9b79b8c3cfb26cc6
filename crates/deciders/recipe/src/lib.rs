//! Remembers how a job was done, and passes each step to the cheapest decider that is sure.
//!
//! Invariant: nothing is remembered from a run that did not complete.
//! Invariant: no guess is submitted, and no changed commit is pressed, without a person's yes.

mod book;
mod chain;
mod drift;
mod escalate;
mod landmarks;
mod learn;
mod shortcut;
mod vet;

pub use book::Book;
pub use chain::Chain;
