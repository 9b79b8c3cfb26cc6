//! The seams for language models and for the small model that compares meanings.

use crate::Result;
use crate::cost::Usage;
use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tier {
    #[default]
    Standard,
    Premium,
}

/// US dollars for a million tokens.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Price {
    pub input: f64,
    /// By default, the same as `input`.
    pub cached: Option<f64>,
    pub output: f64,
}

/// What is known of a model.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Card {
    /// PROVIDER/MODEL.
    pub name: String,
    pub tier: Tier,
    /// It takes screenshots.
    pub sees: bool,
    /// It can work a whole job. One that cannot only picks among candidates.
    pub drives: bool,
    pub price: Option<Price>,
    /// What each step that it decides costs.
    pub credits: u32,
}

/// A JPEG with one pixel for each CSS pixel of the viewport.
#[derive(Debug, Clone, PartialEq)]
pub struct Picture {
    pub jpeg: Arc<[u8]>,
    pub width: u32,
    pub height: u32,
}

/// One whole question. No conversation is kept between two, so history is as short as its author makes it.
#[derive(Debug, Clone, PartialEq)]
pub struct Prompt {
    /// The same for every call of its kind in a batch, and so worth caching.
    pub system: String,
    pub text: String,
    pub picture: Option<Picture>,
    /// What the answer is called: a letter, then letters and underscores.
    pub form: &'static str,
    /// An object's JSON Schema, with every property required and no others allowed.
    pub schema: serde_json::Value,
    pub most_tokens: u32,
}

/// Points are in pixels of the prompt's picture, whatever the provider was sent or calls them.
#[derive(Debug, Clone, PartialEq)]
pub enum Said {
    /// The answer to the form. It is JSON, but may not fit the schema.
    Form(serde_json::Value),
    /// Calls of the provider's own computer-use tool, each as the JSON of an [`crate::order::Order`].
    Gestures {
        orders: Vec<serde_json::Value>,
        /// What the provider wants a person to agree to first.
        safety_checks: Vec<String>,
    },
}

#[derive(Debug, Clone, PartialEq)]
pub struct Reply {
    /// `ModelAnswerUnusable` is worth asking again. `ModelRefused` and `ModelFailed` are not.
    pub said: Result<Said>,
    /// Every request that it took, failed ones too. Money and credits are left at zero.
    pub usage: Usage,
}

#[async_trait]
pub trait Model: Send + Sync {
    fn card(&self) -> &Card;

    /// Retries what waiting may cure, in at most `most_calls` requests.
    async fn answer(&self, prompt: &Prompt, most_calls: u32) -> Reply;
}

#[async_trait]
pub trait Meanings: Send + Sync {
    /// How near each label is to `wanted` in meaning, up to 1. `None` if the model is not to be had.
    async fn nearness(&self, wanted: &str, labels: &[String]) -> Option<Vec<f32>>;

    /// How well each job answers the request, up to 1. Unlike nearness, it tells booking from cancelling.
    async fn fitness(&self, request: &str, jobs: &[String]) -> Option<Vec<f32>>;

    /// Whether `nearness` would answer with no question and no download.
    fn is_at_hand(&self) -> bool;
}
