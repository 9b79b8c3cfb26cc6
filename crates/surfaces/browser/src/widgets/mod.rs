//! Seeing a page, and setting a value in whatever widget holds it.
//!
//! Invariant: a widget is known by its roles, shape and behaviour, never by the library that made it.

mod cell;
mod choices;
mod date;
pub mod scripts;
mod set;
mod stepper;
mod typing;

pub use set::set;
