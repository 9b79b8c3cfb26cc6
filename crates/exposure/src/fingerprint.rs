//! What a reviewer approves of an MCP tool, as one digest.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

/// The SHA-256, in lower-case hex, of the tool's name, description and input schema as RFC 8785 writes them.
pub fn fingerprint(name: &str, description: Option<&str>, input_schema: &Value) -> String {
    let definition = json!({ "description": description, "inputSchema": input_schema, "name": name });
    // Only a number that is not finite has no canonical form, and a `Value` holds none.
    let canonical =
        serde_json_canonicalizer::to_string(&definition).unwrap_or_else(|_| definition.to_string());
    digest(canonical.as_bytes())
}

pub(crate) fn digest(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}
