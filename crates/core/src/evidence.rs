//! The seam for the record of every run and step. All that reaches it is already cleared of secrets.

use crate::action::ActionKind;
use crate::cost::Usage;
use crate::page::Point;
use crate::request::Field;
use crate::surface::Screenshot;
use crate::{Problem, Result};
use async_trait::async_trait;
use indexmap::IndexMap;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::path::PathBuf;

pub type Outputs = IndexMap<String, serde_json::Value>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Queued,
    Running,
    NeedsInput,
    Completed,
    Skipped,
    Rehearsed,
    Failed,
    Blocked,
    Cancelled,
    Unknown,
}

impl Status {
    pub const ACTIVE: [Self; 3] = [Self::Queued, Self::Running, Self::NeedsInput];

    pub fn is_active(self) -> bool {
        Self::ACTIVE.contains(&self)
    }

    pub fn is_success(self) -> bool {
        matches!(self, Self::Completed | Self::Skipped | Self::Rehearsed)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RunStart {
    pub id: String,
    pub tool: String,
    pub tool_id: String,
    pub instructions: String,
    pub batch: Option<String>,
    pub row: Option<usize>,
    pub inputs: IndexMap<String, String>,
    pub started_at: Timestamp,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Ruling {
    Allow,
    /// The gate required confirmation, and it was given.
    Confirmed,
    Deny,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Step {
    /// From 1 within its run.
    pub number: u32,
    pub kind: ActionKind,
    /// The element, address or request, in words.
    pub target: String,
    /// What was typed or read.
    pub value: Option<String>,
    /// A request's visible fields.
    pub fields: Vec<Field>,
    pub reason: String,
    pub verdict: Ruling,
    /// What came of it, in words.
    pub result: String,
    pub error: Option<Problem>,
    pub point: Option<Point>,
    /// The page's address at the time.
    pub url: String,
    #[schemars(with = "String")]
    pub started_at: Timestamp,
    pub duration_ms: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RunEnd {
    pub status: Status,
    pub outputs: Outputs,
    pub error: Option<Problem>,
    #[serde(default, skip_serializing_if = "Usage::is_nothing")]
    pub cost: Usage,
    pub ended_at: Timestamp,
}

/// `begin`, `steps` and `end` only queue their writes, so that evidence is off the critical path.
#[async_trait]
pub trait Evidence: Send + Sync {
    fn begin(&self, run: RunStart);

    /// Steps that share one screenshot.
    fn steps(&self, run: &str, steps: Vec<Step>, screenshot: Option<Screenshot>);

    fn end(&self, run: &str, end: RunEnd);

    /// Settles a run that ended `unknown` or died. `by` is who or what found out.
    fn resolve(&self, run: &str, end: RunEnd, by: &str);

    /// Fails if any write so far has failed. It waits only while the queue is too long.
    async fn check(&self) -> Result<()>;

    /// Waits until all that is queued is stored.
    async fn flush(&self) -> Result<()>;

    /// The folder for a run's downloads. It may not exist yet.
    fn downloads(&self, run: &str) -> PathBuf;
}
