//! The design and the snapshot, as their files have them.

use crate::fingerprint::digest;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;
use steadyhand_core::{Code, Problem, Result};

pub const MOST_INPUT_BYTES: usize = 32 << 20;

/// A design or a snapshot, before it is understood.
pub struct Input {
    /// The file's, without its folder.
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Input {
    pub fn read(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        let unreadable = |why: String| {
            Problem::new(
                Code::InvalidInput,
                format!("{} cannot be read: {why}. Check the path.", path.display()),
            )
        };
        std::fs::File::open(path)
            .and_then(|file| file.take(MOST_INPUT_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(|error| unreadable(error.to_string()))?;
        if bytes.len() > MOST_INPUT_BYTES {
            return Err(unreadable(format!("it is over {} MiB", MOST_INPUT_BYTES >> 20)));
        }
        Ok(Self { name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(), bytes })
    }

    pub fn of(name: &str, content: &impl Serialize) -> Self {
        Self { name: name.to_owned(), bytes: format!("{:#}\n", serde_json::json!(content)).into_bytes() }
    }

    pub fn design(&self) -> Result<Design> {
        self.parse("design")
    }

    pub fn snapshot(&self) -> Result<Snapshot> {
        self.parse("snapshot")
    }

    pub(crate) fn digest(&self) -> String {
        digest(&self.bytes)
    }

    fn parse<T: DeserializeOwned>(&self, what: &str) -> Result<T> {
        let wrong = |why: String| {
            let message =
                format!("{} is not a {what}: {why}. docs/exposure-review.md has the format.", self.name);
            Problem::new(Code::InvalidInput, message)
        };
        let json = self.bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.bytes);
        let whole: Value = serde_json::from_slice(json).map_err(|error| wrong(error.to_string()))?;
        if whole["schemaVersion"].as_f64() != Some(1.0) {
            return Err(wrong("`schemaVersion` must be 1".to_owned()));
        }
        // From the text again, so that an error has its line.
        serde_json::from_slice(json).map_err(|error| wrong(error.to_string()))
    }
}

/// It may be absent or of the wrong type, and is then neither true nor false, and equal to nothing.
#[derive(Default, Deserialize)]
#[serde(transparent)]
pub struct Scalar(Option<Value>);

impl Scalar {
    pub fn text(&self) -> &str {
        self.0.as_ref().and_then(Value::as_str).unwrap_or_default()
    }

    pub fn number(&self) -> Option<f64> {
        self.0.as_ref()?.as_f64()
    }

    pub fn flag(&self) -> Option<bool> {
        self.0.as_ref()?.as_bool()
    }

    pub fn is_true(&self) -> bool {
        self.flag() == Some(true)
    }

    /// In any letter case.
    pub fn is(&self, word: &str) -> bool {
        self.text().to_lowercase() == word.to_lowercase()
    }

    pub fn is_among(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.is(word))
    }
}

/// It may be absent. Null and empty entries are dropped.
#[derive(Deserialize)]
#[serde(transparent)]
pub struct Texts(Option<Vec<Option<String>>>);

impl Texts {
    pub fn all(&self) -> Vec<&str> {
        self.0.iter().flatten().flatten().map(String::as_str).filter(|text| !text.is_empty()).collect()
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Design {
    environment: Scalar,
    pub(crate) policy: Policy,
    pub mcp_servers: Vec<Server>,
    pub(crate) computer_use: Vec<ComputerUse>,
}

impl Design {
    pub(crate) fn is_production(&self) -> bool {
        self.environment.is("production")
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Policy {
    pub allowed_server_url_patterns: Texts,
    pub max_credits_per_run: Scalar,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Server {
    pub name: Scalar,
    pub url: Scalar,
    /// For one of our own agents: what the organisation's ordered patterns say of the parsed URL.
    pub(crate) url_allowed: Scalar,
    /// For one of our own agents: why its tools could not be listed.
    pub(crate) why_unlisted: Scalar,
    pub(crate) transport: Scalar,
    pub(crate) auth: Auth,
    pub(crate) allow_all: Scalar,
    pub(crate) enabled_tools: Vec<String>,
    pub(crate) tool_review: Option<Vec<ToolReview>>,
}

#[derive(Deserialize)]
pub(crate) struct Auth {
    #[serde(rename = "type")]
    pub kind: Scalar,
    pub scopes: Texts,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ToolReview {
    pub name: Scalar,
    pub access: Scalar,
    pub approval_gate: Scalar,
    pub approved_sha256: Scalar,
    /// For one of our own agents: in any part, even one that the fingerprint does not cover.
    pub has_changed: Scalar,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ComputerUse {
    pub name: Scalar,
    pub use_case: Scalar,
    pub machine: Machine,
    pub credentials: Scalar,
    pub agent_shared: Scalar,
    pub access_control: AccessControl,
    pub enforce_https: Scalar,
    pub stored_credentials: Option<Vec<StoredCredential>>,
    pub human_supervision: Supervision,
    pub model: Model,
    pub max_steps_per_run: Scalar,
    pub logging: Logging,
}

#[derive(Deserialize)]
pub(crate) struct Machine {
    #[serde(rename = "type")]
    pub kind: Scalar,
    pub dedicated: Scalar,
}

#[derive(Deserialize)]
pub(crate) struct AccessControl {
    pub enabled: Scalar,
    pub websites: Texts,
    pub apps: Texts,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct StoredCredential {
    #[serde(rename = "type")]
    pub kind: Scalar,
    pub login_domain: Scalar,
    pub app_name: Scalar,
    pub store: Scalar,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Supervision {
    pub connection_owner: Scalar,
    pub reviewers: Texts,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Model {
    pub name: Scalar,
    pub credits_per_step: Scalar,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Logging {
    pub store_in_dataverse: Scalar,
    pub purview_audit: Scalar,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Snapshot {
    schema_version: Value,
    /// By the server's name.
    pub servers: BTreeMap<String, Vec<ServedTool>>,
}

impl Default for Snapshot {
    fn default() -> Self {
        Self { schema_version: 1.into(), servers: BTreeMap::new() }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ServedTool {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(default)]
    pub input_schema: Value,
}
