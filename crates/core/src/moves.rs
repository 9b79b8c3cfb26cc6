//! What was done on a site, kept so that it can be written down as plain steps.

use crate::action::{Action, Purpose, Source};
use crate::page::Observation;
use std::sync::Arc;

/// One action that was done, by a model, an MCP client or a person.
#[derive(Debug, Clone, PartialEq)]
pub struct Move {
    /// The page just before. Moves made on one observation share it.
    pub page: Arc<Observation>,
    pub action: Action<Source>,
    pub purpose: Purpose,
    /// Why, in its decider's words, which may hold the row's values.
    pub reason: String,
    /// The inputs whose values led to this target or value. Another row may need another.
    pub depends_on: Vec<String>,
}
