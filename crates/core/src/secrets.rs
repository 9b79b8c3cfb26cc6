//! The seam for stored sign-ins.

use crate::Result;
use crate::host::HostPattern;
use async_trait::async_trait;
use schemars::JsonSchema;
use secrecy::SecretString;
use serde::{Deserialize, Serialize};

/// All that may be shown of a credential.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CredentialInfo {
    pub name: String,
    pub site: Option<HostPattern>,
    pub app: Option<String>,
    pub username: String,
    /// It can make one-time codes.
    pub has_code: bool,
}

impl CredentialInfo {
    /// `names` are an app's product and process names.
    pub fn is_for_app(&self, names: &[String]) -> bool {
        self.app.as_deref().is_some_and(|own| crate::app::is_called(names, own))
    }
}

#[derive(Debug, Clone)]
pub struct SignIn {
    pub username: String,
    pub password: SecretString,
}

#[async_trait]
pub trait Secrets: Send + Sync {
    async fn list(&self) -> Result<Vec<CredentialInfo>>;

    async fn sign_in(&self, name: &str) -> Result<SignIn>;

    /// A one-time code that was not given out before and has a few seconds left, waiting for one if need be.
    async fn code(&self, name: &str) -> Result<SecretString>;

    /// The browser state kept from a sign-in by hand at this site.
    async fn session(&self, site: &str) -> Result<Option<SecretString>>;

    async fn keep_session(&self, site: &str, session: SecretString) -> Result<()>;
}
