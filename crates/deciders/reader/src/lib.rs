//! Reads plain English steps and grounds them on a page.
//!
//! Invariant: parsing sees no page, and grounding sees no sentence.
//! Invariant: nothing here knows any particular site.

mod check;
mod describe;
mod english;
mod ground;
mod intent;
mod parse;
pub mod plan;
mod rewording;
mod run;
mod scribe;
mod words;

pub use check::{Explained, check, explain};
pub use english::English;
pub use parse::parse;
pub use plan::Plan;
pub use run::Reader;
pub use scribe::{retraces, write_steps};
