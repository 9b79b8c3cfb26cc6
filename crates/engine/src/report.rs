//! What goes into a run, and what comes out.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use steadyhand_core::Problem;
use steadyhand_core::cost::Usage;
use steadyhand_core::evidence::{Outputs, Status};
use steadyhand_core::request::Field;
use steadyhand_core::value::Inputs;

#[derive(Debug, Clone, Default)]
pub struct Row {
    /// Data rows count from 1. A single run has none.
    pub number: Option<usize>,
    pub inputs: Inputs,
    /// File it even though its key is filed.
    pub again: bool,
    /// Writes that a person approved after a rehearsal, each good once.
    pub approved: Vec<HeldWrite>,
}

/// A write that a rehearsal held back.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct HeldWrite {
    pub method: String,
    pub url: String,
    /// Cleared of secrets.
    pub fields: Vec<Field>,
    /// What an approval of it binds.
    #[serde(skip)]
    pub fingerprint: String,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Report {
    /// For a row that was filed or left unknown earlier, the run that did so. `None` if it never started.
    pub run: Option<String>,
    pub row: Option<usize>,
    pub status: Status,
    pub outputs: Outputs,
    pub error: Option<Problem>,
    pub steps: u32,
    pub model_calls: u32,
    #[serde(skip_serializing_if = "Usage::is_nothing")]
    pub cost: Usage,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub would_send: Vec<HeldWrite>,
    #[serde(skip)]
    pub not_offered: Option<NotOffered>,
}

/// A row's value that a list did not offer, perhaps because the site has another word for it.
#[derive(Debug, Clone, PartialEq)]
pub struct NotOffered {
    pub input: String,
    pub value: String,
    pub choices: Vec<String>,
}

impl Report {
    /// For a row that took no steps.
    pub fn idle(row: Option<usize>, status: Status, error: Option<Problem>) -> Self {
        Self {
            run: None,
            row,
            status,
            outputs: Outputs::new(),
            error,
            steps: 0,
            model_calls: 0,
            cost: Usage::default(),
            note: None,
            would_send: Vec::new(),
            not_offered: None,
        }
    }
}
