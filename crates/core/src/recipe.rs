//! What successful runs of one tool have learned, and the seam for keeping it.
//!
//! Invariant: a recipe holds references to inputs, and never a row's values or a secret.

use crate::Result;
use crate::following::Need;
use crate::journal::{Scope, digest};
use crate::page::Role;
use crate::tool::Tool;
use async_trait::async_trait;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Recipe {
    /// From [`version_of`].
    pub version: String,
    /// Plain steps that stand in for instructions that are not plain.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<String>,
    /// Inputs that those steps have no use for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unused: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub detours: Vec<Detour>,
    pub landmarks: Vec<Landmark>,
}

/// What to do when a step misses.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Detour {
    pub spot: String,
    /// The label of the first thing that it acts on, which the page must show.
    pub sign: Option<String>,
    pub steps: Vec<String>,
    /// Its steps do the missed one, and do not only clear its way.
    pub replaces: bool,
}

/// One step's target, described several ways.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Landmark {
    pub spot: String,
    pub need: Need,
    pub role: Role,
    pub label: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub section: String,
    /// The name that its form posts it under.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub field: String,
    /// The path that it leads or posts to.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub leads_to: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<String>,
    /// The path of its page.
    pub page: String,
    /// For a control that commits: how many different ones bore its label.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commits_among: Option<usize>,
    /// The step's own words do not find it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub picked: bool,
    /// It is looked up for each row, so only its label is kept.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub per_row: bool,
}

/// Changes with whatever a recipe rests on: the steps, and the names, types and columns of the values.
pub fn version_of(tool: &Tool) -> String {
    let inputs: Vec<_> = tool.inputs.iter().map(|(name, input)| (name, input.kind, &input.column)).collect();
    let outputs: Vec<_> = tool.outputs.iter().map(|(name, output)| (name, output.kind)).collect();
    digest(&serde_json::json!([tool.instructions, inputs, outputs]).to_string())
}

#[async_trait]
pub trait Recipes: Send + Sync {
    async fn recipe(&self, scope: &Scope) -> Result<Option<Recipe>>;

    /// `None` forgets it.
    async fn keep_recipe(&self, scope: &Scope, recipe: Option<&Recipe>) -> Result<()>;
}
