//! The seam for the write journal, which is what makes "never twice" hold across crashes.

use crate::Result;
use crate::evidence::Outputs;
use async_trait::async_trait;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Whose journal it is.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scope {
    pub tool_id: String,
    /// The host, with its port unless that is the default.
    pub site: String,
}

/// Digests of a row's values, by input. The journal never holds the values themselves.
pub type Digests = BTreeMap<String, String>;

/// How a tool identifies rows, and the traces by which it is recognised under another id.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    pub scope: Scope,
    /// Sorted.
    pub key: Vec<String>,
    pub path: String,
    pub instructions_digest: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum State {
    /// Claimed by a run whose process is still alive.
    InFlight,
    /// Its run ended without proof, or its process died.
    Unknown,
    Filed(Outputs),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub state: State,
    pub run: String,
    pub values: Digests,
    pub claimed_at: jiff::Timestamp,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Claim {
    pub scope: Scope,
    /// From [`row_key`].
    pub key: String,
    pub values: Digests,
    pub run: String,
    /// For `--again`: the run whose settled record this claim takes over. If the new run files
    /// nothing, that record comes back.
    pub replaces: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Settlement {
    Filed(Outputs),
    /// Nothing was filed, so the key is free again.
    NotFiled,
    Unknown,
}

/// History that a tool would silently stop seeing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Mismatch {
    /// Rows were filed under this id with another key.
    Key { was: Vec<String>, rows: u64 },
    /// This id has no history, but the same file or the same steps filed rows on this site under another.
    Id { was: String, rows: u64 },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum History {
    /// Carry the filed rows over to the new key or id.
    Keep,
    /// Treat every row as new. The old records stay stored.
    Fresh,
}

#[async_trait]
pub trait Journal: Send + Sync {
    /// Records the identity, unless it is at odds with history and there is no `choice`.
    async fn register(&self, identity: &Identity, choice: Option<History>) -> Result<Option<Mismatch>>;

    async fn lookup(&self, scope: &Scope, key: &str) -> Result<Option<Record>>;

    /// One atomic, durable claim. Gives `None` when it is ours, or else the record in its way.
    async fn claim(&self, claim: &Claim) -> Result<Option<Record>>;

    /// Settles the claim that `run` made, and says whether it still had one that was not filed.
    async fn settle(&self, run: &str, settlement: &Settlement) -> Result<bool>;
}

/// The journal key of a row. `None` if it has no digest for one of the key's inputs.
pub fn row_key(key: &[String], values: &Digests) -> Option<String> {
    let mut names: Vec<&String> = key.iter().collect();
    names.sort();
    let parts: Option<Vec<&str>> =
        names.into_iter().map(|name| values.get(name).map(String::as_str)).collect();
    Some(digest(&parts?.join("\n")))
}

/// 128 bits of SHA-256, in hex.
pub fn digest(text: &str) -> String {
    use sha2::Digest;
    hex::encode(&sha2::Sha256::digest(text)[..16])
}
