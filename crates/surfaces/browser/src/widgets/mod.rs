//! Seeing a page, and setting a value in whatever widget holds it.

pub mod scripts;
mod set;

pub use set::set;
