//! Has a language model propose actions: perceive, reason, act, until done or a person is needed.
//!
//! Invariant: what is typed comes from the row, the steps, a person or a page, and never from the model.
//! Invariant: an output is text that a page showed.
//! Invariant: no action results from an answer that does not fit.

mod answer;
mod driver;
mod generalise;
mod meter;
mod pick;
mod prompt;

pub use driver::Driver;
pub use meter::Meter;
