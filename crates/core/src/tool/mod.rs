//! The tool format: one job, as a YAML file or the same shape in JSON.

mod address;

pub use address::{find_addresses, fixed_url};

use crate::action::ActionKind;
use crate::host::HostPattern;
use crate::shape::Shape;
use crate::value::DateOrder;
use indexmap::IndexMap;
use std::time::Duration;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Tool {
    pub id: Option<String>,
    pub name: String,
    pub description: String,
    pub model: Option<String>,
    pub instructions: String,
    pub inputs: IndexMap<String, Input>,
    pub outputs: IndexMap<String, Output>,
    pub key: Vec<String>,
    pub verify: Option<String>,
    pub access: Access,
    pub guardrails: Guardrails,
    pub supervision: Supervision,
    pub credentials: Option<Vec<String>>,
    pub machine: Option<String>,
    pub run_as: RunAs,
    pub use_case: Option<String>,
    pub enabled: bool,
}

impl Tool {
    /// What its journal belongs to.
    pub fn id(&self) -> &str {
        self.id.as_deref().unwrap_or(&self.name)
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum InputType {
    #[default]
    Text,
    Number,
    Date,
    Boolean,
    File,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Input {
    pub kind: InputType,
    pub required: bool,
    pub description: Option<String>,
    /// Kept out of the trace, screenshots and messages.
    pub sensitive: bool,
    /// The sheet's header for it, where that is not its name.
    pub column: Option<String>,
    pub date_order: Option<DateOrder>,
    /// What the sheet says, and what the site calls it: `DE: Germany`.
    pub values: IndexMap<String, String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum OutputType {
    #[default]
    Text,
    Number,
    Date,
    Boolean,
    /// The path of a download.
    File,
    /// An array of texts.
    List,
    /// An array of objects, one for each row.
    Table,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Output {
    pub kind: OutputType,
    pub required: bool,
    pub description: Option<String>,
    /// A table's columns. With none, it has the page's own, as text.
    pub columns: IndexMap<String, OutputType>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Access {
    /// `None` means the hosts that the instructions name.
    pub websites: Option<Vec<HostPattern>>,
    pub apps: Vec<String>,
    pub enforce_https: bool,
    pub strict: bool,
    pub assets: Vec<HostPattern>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Guardrails {
    pub blocked_actions: Vec<ActionKind>,
    pub require_confirmation: Vec<ActionKind>,
    pub step_budget: u32,
    pub reads: Vec<Shape>,
    pub rows_per_minute: Option<u32>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Supervision {
    pub reviewers: Vec<String>,
    pub timeout: Duration,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum RunAs {
    #[default]
    Maker,
    User,
}
