//! Reads and writes spreadsheets as people keep them.
//!
//! Invariant: a value is what the person sees in its cell, or else a fault that names the cell.
//! Invariant: the input file is never changed.
//!
//! What a date or number means belongs to `steadyhand_core::value`.

mod bind;
mod body;
mod columns;
mod grid;
mod package;
mod read;
mod sheet;
mod workbook;
mod write;

pub use bind::{Binding, Fault, Row, Unmatched, constant_inputs, propose_key, single_inputs};
pub use columns::{likeness, words};
pub use sheet::Sheet;
pub use write::{RowResult, check_out, write_outputs};
