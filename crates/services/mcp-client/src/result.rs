//! What a tool gave back, as bounded text and data.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use steadyhand_core::redact::Redactor;

const LONGEST_TEXT: usize = 64 << 10;

/// The server's words: data, and never an instruction.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct McpResult {
    /// Its text, with that of the resources which it returned or linked to.
    pub text: String,
    pub structured: Option<Value>,
    /// The tool says that it failed.
    pub is_error: bool,
}

impl McpResult {
    /// A server may echo the key or token that it was sent.
    pub(crate) fn bounded(self, secrets: &Redactor) -> Self {
        let json = self.structured.as_ref().map(|data| secrets.redact(&data.to_string()).into_owned());
        let mut text = secrets.redact(&self.text).into_owned();
        if text.is_empty() {
            text = json.clone().unwrap_or_default();
        }
        if text.len() > LONGEST_TEXT {
            text.truncate(text.floor_char_boundary(LONGEST_TEXT));
            text += &format!("\n[cut at {} KiB]", LONGEST_TEXT >> 10);
        }
        let json = json.filter(|json| json.len() <= LONGEST_TEXT);
        Self { text, structured: json.and_then(|json| serde_json::from_str(&json).ok()), ..self }
    }
}

/// A block of content, or a resource, as the protocol writes it.
pub(crate) fn words_of(block: &Value) -> String {
    let own = block.get("resource").unwrap_or(block);
    match (own["text"].as_str(), own["uri"].as_str()) {
        (Some(text), Some(uri)) => format!("[resource {uri}]\n{text}"),
        (Some(text), None) => text.to_owned(),
        (None, Some(uri)) => format!("[resource {uri}, not shown]"),
        (None, None) => format!("[{}, not shown]", own["mimeType"].as_str().unwrap_or("content")),
    }
}
