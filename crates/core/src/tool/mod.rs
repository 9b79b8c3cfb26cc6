//! The tool format: one job, as a YAML file or the same shape in JSON.
//!
//! The fields' comments are what an editor shows, by way of the JSON Schema.

mod address;
mod apps;
pub mod edit;
mod fields;
mod finding;
mod outline;
mod password;
mod read;
pub mod reading;
mod schema;
pub mod yaml;

pub use address::{find_addresses, fixed_url};
pub use apps::{AppMention, find_apps};
pub use finding::{Finding, Severity, nearest, render};
pub use outline::{Outline, TextLines};
pub use password::{CONCEALED, Concealer, find_passwords};
pub use read::{from_json, parse};
pub use schema::schema;
pub use yaml::MAX_BYTES;

use crate::action::ActionKind;
use crate::cost::Limit;
use crate::host::HostPattern;
use crate::shape::Shape;
use crate::value::{DateOrder, DecimalMark};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::time::Duration;
use unicode_normalization::UnicodeNormalization;

/// One job for Steadyhand.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct Tool {
    /// What the record of filed rows belongs to. By default, the name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    pub name: String,
    /// What the job does, and where. An agent picks tools by this.
    pub description: String,
    /// PROVIDER/MODEL. With none, or `builtin`, only the built-in reader is used.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// Shows the model a screenshot at every turn, and not only where the page needs eyes.
    #[schemars(default)]
    pub vision: bool,
    /// Once two rows have shown that the first clicks only lead to one address, later rows open it at once.
    #[schemars(default)]
    pub shortcuts: bool,
    /// The steps, in English.
    #[schemars(schema_with = "schema::one_or_many::<String>")]
    pub instructions: String,
    /// What each row gives.
    #[schemars(default, schema_with = "schema::fields::<InputType, Input>")]
    pub inputs: IndexMap<String, Input>,
    /// What is read from the site.
    #[schemars(default, schema_with = "schema::fields::<OutputType, Output>")]
    pub outputs: IndexMap<String, Output>,
    /// The inputs that identify a row, so that it is never filed twice.
    #[schemars(default, schema_with = "schema::one_or_many::<String>")]
    pub key: Vec<String>,
    /// Read-only steps that tell whether a row was filed.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(default, schema_with = "schema::one_or_many::<String>")]
    pub verify: Option<String>,
    #[schemars(default)]
    pub access: Access,
    #[schemars(default)]
    pub guardrails: Guardrails,
    #[schemars(default)]
    pub supervision: Supervision,
    /// The names of the stored sign-ins that it may use. By default, any that matches the site.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(default, schema_with = "schema::one_or_many::<String>")]
    pub credentials: Option<Vec<String>>,
    /// A pool or a registered machine. With none, or `builtin`, the built-in browser.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub machine: Option<String>,
    /// Whose connection to the machine is used.
    #[schemars(default)]
    pub run_as: RunAs,
    /// A label for the kind of job, such as data-entry.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub use_case: Option<String>,
    #[schemars(default = "schema::yes")]
    pub enabled: bool,
}

impl Tool {
    /// What its journal belongs to.
    pub fn id(&self) -> &str {
        self.id.as_deref().unwrap_or(&self.name)
    }
}

impl Default for Tool {
    fn default() -> Self {
        Self {
            id: None,
            name: String::new(),
            description: String::new(),
            model: None,
            vision: false,
            shortcuts: false,
            instructions: String::new(),
            inputs: IndexMap::new(),
            outputs: IndexMap::new(),
            key: Vec::new(),
            verify: None,
            access: Access::default(),
            guardrails: Guardrails::default(),
            supervision: Supervision::default(),
            credentials: None,
            machine: None,
            run_as: RunAs::default(),
            use_case: None,
            enabled: true,
        }
    }
}

/// Held to the same rules as a file.
impl<'de> Deserialize<'de> for Tool {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        from_json(&serde_json::Value::deserialize(deserializer)?).map_err(|findings| {
            serde::de::Error::custom(findings.iter().map(Finding::to_string).collect::<Vec<_>>().join("\n"))
        })
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum InputType {
    #[default]
    Text,
    Number,
    Date,
    Boolean,
    File,
}

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[schemars(default, deny_unknown_fields)]
pub struct Input {
    #[serde(rename = "type")]
    pub kind: InputType,
    pub required: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// Kept out of the trace, screenshots and messages.
    pub sensitive: bool,
    /// The sheet's header for it, where that is not its name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub date_order: Option<DateOrder>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decimal_mark: Option<DecimalMark>,
    /// What the sheet says, and what the site calls it: `DE: Germany`.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub values: IndexMap<String, String>,
}

impl Default for Input {
    fn default() -> Self {
        Self {
            kind: InputType::default(),
            required: true,
            description: None,
            sensitive: false,
            column: None,
            date_order: None,
            decimal_mark: None,
            values: IndexMap::new(),
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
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

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[schemars(default, deny_unknown_fields)]
pub struct Output {
    #[serde(rename = "type")]
    pub kind: OutputType,
    pub required: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// A table's columns. With none, it has the page's own, as text.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    #[schemars(schema_with = "schema::fields::<OutputType, OutputType>")]
    pub columns: IndexMap<String, OutputType>,
}

impl Default for Output {
    fn default() -> Self {
        Self { kind: OutputType::default(), required: true, description: None, columns: IndexMap::new() }
    }
}

/// Where a run may go.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[schemars(default, deny_unknown_fields)]
pub struct Access {
    /// Hosts, or `*.` and a host for its subdomains. By default, those that the steps name.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(schema_with = "schema::one_or_many::<String>")]
    pub websites: Option<Vec<HostPattern>>,
    /// Product or process names, in any case. By default, those that the steps name.
    #[schemars(schema_with = "schema::one_or_many::<String>")]
    pub apps: Vec<String>,
    pub enforce_https: bool,
    /// Pages may load scripts, images and data only from `websites` and `assets`.
    pub strict: bool,
    #[schemars(schema_with = "schema::one_or_many::<String>")]
    pub assets: Vec<HostPattern>,
}

impl Default for Access {
    fn default() -> Self {
        Self { websites: None, apps: Vec::new(), enforce_https: true, strict: false, assets: Vec::new() }
    }
}

/// What a run may do.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[schemars(default, deny_unknown_fields)]
pub struct Guardrails {
    #[schemars(schema_with = "schema::one_or_many::<ActionKind>")]
    pub blocked_actions: Vec<ActionKind>,
    #[schemars(schema_with = "schema::one_or_many::<ActionKind>")]
    pub require_confirmation: Vec<ActionKind>,
    /// The most steps that one run may take.
    #[schemars(range(min = 1))]
    pub step_budget: u32,
    /// Requests that only read although they are posted, such as `POST /lookup`.
    #[schemars(schema_with = "schema::one_or_many::<String>")]
    pub reads: Vec<Shape>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1))]
    pub rows_per_minute: Option<u32>,
    /// The most runs of this tool that may be going at once.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1))]
    pub parallel_runs: Option<u32>,
    /// How long the site may take to show a filed row. Only after this does `verify` call one absent.
    #[serde(serialize_with = "write_duration")]
    #[schemars(with = "String")]
    pub settling_delay: Duration,
    /// What one run may spend on a model.
    pub run_limit: Limit,
    /// What all the runs of one command may spend on it.
    pub batch_limit: Limit,
}

impl Default for Guardrails {
    fn default() -> Self {
        Self {
            blocked_actions: Vec::new(),
            require_confirmation: Vec::new(),
            step_budget: 100,
            reads: Vec::new(),
            rows_per_minute: None,
            parallel_runs: None,
            settling_delay: Duration::from_secs(30),
            run_limit: Limit { model_calls: Some(40), ..Limit::default() },
            batch_limit: Limit::default(),
        }
    }
}

/// Who answers a run's questions.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[schemars(default, deny_unknown_fields)]
pub struct Supervision {
    #[schemars(schema_with = "schema::one_or_many::<String>")]
    pub reviewers: Vec<String>,
    /// How long a question waits, such as 2h, 30m or 90s.
    #[serde(serialize_with = "write_duration")]
    #[schemars(with = "String")]
    pub timeout: Duration,
}

impl Default for Supervision {
    fn default() -> Self {
        Self { reviewers: Vec::new(), timeout: Duration::from_secs(2 * 60 * 60) }
    }
}

fn write_duration<S: Serializer>(duration: &Duration, serializer: S) -> Result<S::Ok, S::Error> {
    let duration = jiff::SignedDuration::try_from(*duration).map_err(serde::ser::Error::custom)?;
    serializer.collect_str(&format_args!("{duration:#}"))
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RunAs {
    #[default]
    Maker,
    User,
}

/// A name's letters and digits in lower case. Two names are the same if these are.
pub fn plain_name(name: &str) -> String {
    name.nfkc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

#[cfg(test)]
mod tests;
