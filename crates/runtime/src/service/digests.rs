//! Tokens and keys that are shown once. Only a digest is kept, as the alias of the record that it opens.

use super::Service;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use steadyhand_core::Result;
use steadyhand_core::journal::digest;
use steadyhand_store::Kept;

/// Of a secret, which is not kept.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub(super) struct Digest(String);

impl Digest {
    pub fn of(secret: &str) -> Self {
        Self(digest(secret))
    }

    /// A new secret that starts so, and its digest.
    pub fn issue(start: &str) -> Result<(String, Self)> {
        let secret = format!("{start}{}", steadyhand_secrets::random_text()?);
        let digest = Self::of(&secret);
        Ok((secret, digest))
    }

    pub fn alias(&self) -> Option<String> {
        Some(self.0.clone())
    }
}

impl Service {
    /// Whether it has expired is for the caller to check.
    pub(super) async fn opened_by<T: Kept>(&self, digest: &Digest) -> Result<Option<T>> {
        self.team.by_alias(&digest.0).await
    }
}
