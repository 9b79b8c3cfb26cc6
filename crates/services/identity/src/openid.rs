//! Signing in with OpenID Connect: the code flow, with PKCE.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use schemars::JsonSchema;
use secrecy::SecretString;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use steadyhand_core::{Code, Problem, Result};
use url::Url;

use crate::provider::Provider;
use crate::token::{Claims, Expected};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OpenId {
    /// For Entra ID, `https://login.microsoftonline.com/TENANT-ID/v2.0`.
    pub issuer: Url,
    pub client_id: String,
}

/// What ties the provider's answer to the browser that began the sign-in. It is secret.
#[derive(Serialize, Deserialize)]
pub struct Pending {
    state: String,
    nonce: String,
    verifier: String,
}

impl OpenId {
    /// Where to send the browser, and what to keep until it comes back to `redirect`.
    pub async fn begin(&self, redirect: &Url) -> Result<(Url, Pending)> {
        let provider = Provider::discover(&self.issuer).await.map_err(failed)?;
        let pending = Pending { state: random()?, nonce: random()?, verifier: random()? };
        let mut url = provider.metadata.authorization_endpoint;
        url.query_pairs_mut().extend_pairs([
            ("response_type", "code"),
            ("client_id", &self.client_id),
            ("redirect_uri", redirect.as_str()),
            ("scope", "openid profile email"),
            ("state", &pending.state),
            ("nonce", &pending.nonce),
            ("code_challenge", &URL_SAFE_NO_PAD.encode(Sha256::digest(&pending.verifier))),
            ("code_challenge_method", "S256"),
        ]);
        Ok((url, pending))
    }

    /// `state` and `code` are those that the browser brought back.
    pub async fn finish(
        &self,
        client_secret: Option<&SecretString>,
        redirect: &Url,
        pending: &Pending,
        state: &str,
        code: &str,
    ) -> Result<Claims> {
        // The time that digests take to compare says nothing about the state.
        if Sha256::digest(state) != Sha256::digest(&pending.state) {
            return Err(failed(
                "it was not begun in this browser, or a newer one replaced it. Sign in again.",
            ));
        }
        let provider = Provider::discover(&self.issuer).await.map_err(failed)?;
        let grant = [
            ("grant_type", "authorization_code"),
            ("code", code),
            ("redirect_uri", redirect.as_str()),
            ("code_verifier", &pending.verifier),
        ];
        let token = provider.redeem(&self.client_id, client_secret, &grant).await.map_err(failed)?;
        let keys = provider.keys().await.map_err(failed)?;
        let expected =
            Expected { issuer: &provider.metadata.issuer, client_id: &self.client_id, nonce: &pending.nonce };
        expected.verify(&token, &keys).map_err(failed)
    }
}

fn random() -> Result<String> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes)
        .map_err(|error| failed(format!("the system gave no random bytes ({error}). Try again.")))?;
    Ok(URL_SAFE_NO_PAD.encode(bytes))
}

fn failed(reason: impl std::fmt::Display) -> Problem {
    Problem::new(Code::Unauthenticated, format!("The sign-in failed: {reason}"))
}
