//! The seam for asking a person.

use crate::Problem;
use crate::request::Field;
use async_trait::async_trait;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The run that a question is about.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Subject {
    pub run: String,
    pub row: Option<usize>,
    pub inputs: Vec<Field>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Question {
    /// May this action be done?
    Action { description: String },
    /// Is this guess or repair right? A yes is remembered once the run has succeeded.
    Guess { description: String },
    /// A model's question, to be answered in words.
    Information { question: String },
    /// May this held request leave? `shape` is set where it may be marked as a read instead.
    Write { method: String, url: String, fields: Vec<Field>, shape: Option<String> },
    /// May this tool of an MCP server, which is marked as a write, be called with these arguments?
    McpCall { url: String, tool: String, fields: Vec<Field> },
    /// In a rehearsal: does this held request only read?
    IsRead { method: String, url: String, fields: Vec<Field>, shape: String },
    /// A step led to a host outside the list. Only an author may add it.
    NewHost { host: String },
    /// The site wants something that only a person can give. Yes means that she has signed in by hand.
    SignInByHand { url: String, why: String },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    Yes,
    No,
    Text(String),
    /// Requests of this shape only read: send this one, and do not ask again.
    ItIsARead,
    /// There is nobody to ask.
    Nobody,
    /// The question could not be put, for this reason.
    Unasked(Problem),
}

#[async_trait]
pub trait Reviews: Send + Sync {
    /// The engine drops the future when the tool's time-out passes.
    async fn ask(&self, subject: &Subject, question: &Question) -> Answer;
}
