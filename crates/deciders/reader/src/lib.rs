//! Reads plain English steps and grounds them on a page.
//!
//! Invariant: parsing sees no page, and grounding sees no sentence.
//! Invariant: nothing here knows any particular site.

mod describe;
mod intent;
pub mod plan;
mod words;
