//! What was said and done in a conversation.

use crate::ability::{Ability, Kind};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use steadyhand_core::evidence::Status;
use steadyhand_core::{Code, Problem};

const LONGEST_RESULT: usize = 16_000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[schemars(rename = "TranscriptEntry")]
#[allow(clippy::large_enum_variant, reason = "a transcript is short")]
pub enum Entry {
    User {
        text: String,
        data: Option<Value>,
    },
    /// Why the next entry is what it is.
    Reasoning {
        text: String,
        passed_over: Vec<PassedOver>,
    },
    Call(Call),
    Agent {
        text: String,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct PassedOver {
    pub tool: String,
    pub why: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ToolCall")]
pub struct Call {
    /// As people know it.
    pub tool: String,
    /// A computer-use tool's id, or an MCP tool's prefixed name.
    pub tool_id: String,
    pub tool_kind: Kind,
    pub writes: bool,
    pub inputs: Map<String, Value>,
    /// The entries whose outputs are among its inputs.
    pub fed_by: Vec<usize>,
    pub status: Status,
    /// A run's outputs, or a result's structured part.
    pub outputs: Value,
    /// A result that has no structure.
    pub text: String,
    pub error: Option<Problem>,
    /// The run of a computer-use tool.
    pub session_id: Option<String>,
}

/// What a call or a turn ends as, for this reason.
pub fn status_for(problem: &Problem) -> Status {
    match problem.code {
        Code::OutcomeUnknown => Status::Unknown,
        Code::Cancelled => Status::Cancelled,
        code if code.is_block() => Status::Blocked,
        _ => Status::Failed,
    }
}

impl Call {
    pub(crate) fn of(tool: &Ability, inputs: Map<String, Value>, mut fed_by: Vec<usize>) -> Self {
        fed_by.sort_unstable();
        fed_by.dedup();
        Self {
            tool: tool.title.clone(),
            tool_id: tool.id.clone(),
            tool_kind: tool.kind,
            writes: tool.writes,
            inputs,
            fed_by,
            status: Status::Running,
            outputs: Value::Null,
            text: String::new(),
            error: None,
            session_id: None,
        }
    }

    /// The tool's name, as routing and a model know it.
    pub(crate) fn name(&self) -> &str {
        if self.tool_kind == Kind::Mcp { &self.tool_id } else { &self.tool }
    }

    /// Text that is JSON counts as structured. What is too long is kept as its start.
    pub fn answer(&mut self, text: &str, structured: Option<Value>) {
        let parsed =
            || serde_json::from_str(text).ok().filter(|json: &Value| json.is_object() || json.is_array());
        self.status = Status::Completed;
        self.outputs = structured
            .or_else(parsed)
            .filter(|json| json.to_string().len() <= LONGEST_RESULT)
            .unwrap_or_default();
        if self.outputs.is_null() {
            let cut = text.chars().nth(LONGEST_RESULT).map(|_| '…');
            self.text = text.chars().take(LONGEST_RESULT).chain(cut).collect();
        }
    }

    pub fn fail(&mut self, problem: Problem) {
        (self.status, self.error) = (status_for(&problem), Some(problem));
    }
}

impl Entry {
    pub fn call(&self) -> Option<&Call> {
        if let Self::Call(call) = self { Some(call) } else { None }
    }

    /// With `change` made to all that a person, a page or a server may have written.
    pub fn reworded(self, change: &dyn Fn(&str) -> String) -> Self {
        match self {
            Self::User { text, data } => {
                Self::User { text: change(&text), data: data.map(|data| reworded(data, change)) }
            }
            Self::Reasoning { text, mut passed_over } => {
                passed_over.iter_mut().for_each(|tool| tool.why = change(&tool.why));
                Self::Reasoning { text: change(&text), passed_over }
            }
            Self::Agent { text } => Self::Agent { text: change(&text) },
            Self::Call(call) => Self::Call(Call {
                inputs: call
                    .inputs
                    .into_iter()
                    .map(|(name, value)| (name, reworded(value, change)))
                    .collect(),
                outputs: reworded(call.outputs, change),
                text: change(&call.text),
                error: call.error.map(|error| Problem::new(error.code, change(&error.message))),
                ..call
            }),
        }
    }
}

fn reworded(value: Value, change: &dyn Fn(&str) -> String) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(|item| reworded(item, change)).collect(),
        Value::Object(members) => {
            members.into_iter().map(|(name, value)| (name, reworded(value, change))).collect()
        }
        Value::Null | Value::Bool(_) => value,
        _ => Some(change(&spelt(&value))).filter(|text| *text != spelt(&value)).map_or(value, Value::String),
    }
}

/// A value as a person would write it.
pub(crate) fn spelt(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Bool(yes) => if *yes { "yes" } else { "no" }.to_owned(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}
