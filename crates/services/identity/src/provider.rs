//! Talking to an OpenID Connect provider.
//!
//! Nothing is cached here: sign-ins are rare, and a rotated key then works at once.

use std::time::Duration;

use jsonwebtoken::jwk::Jwk;
use reqwest::{Client, RequestBuilder, redirect};
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use steadyhand_core::host::is_secure;
use steadyhand_core::problem::root_cause;
use steadyhand_https as https;
use url::{Url, form_urlencoded};

const ANSWERING: Duration = Duration::from_secs(15);
const LONGEST_ANSWER: usize = 1 << 20;

pub(crate) struct Provider {
    client: Client,
    pub(crate) metadata: Metadata,
}

#[derive(Deserialize)]
pub(crate) struct Metadata {
    /// Exactly as its tokens spell it.
    pub(crate) issuer: String,
    pub(crate) authorization_endpoint: Url,
    token_endpoint: Url,
    jwks_uri: Url,
    token_endpoint_auth_methods_supported: Option<Vec<String>>,
}

impl Provider {
    pub(crate) async fn discover(issuer: &Url) -> Result<Self, String> {
        check_issuer(issuer)?;
        let builder = https::builder_for(issuer).redirect(redirect::Policy::none()).timeout(ANSWERING);
        let client = https::client(builder, https::ca_file())?;
        let base = issuer.as_str().trim_end_matches('/');
        let request = client.get(format!("{base}/.well-known/openid-configuration"));
        let metadata: Metadata = answer(request, "its configuration", "Check `issuer`.").await?;
        metadata.check(issuer)?;
        Ok(Self { client, metadata })
    }

    /// Trades a code for an ID token.
    pub(crate) async fn redeem(
        &self,
        client_id: &str,
        secret: Option<&SecretString>,
        grant: &[(&str, &str)],
    ) -> Result<String, String> {
        #[derive(Deserialize)]
        struct Tokens {
            id_token: String,
        }
        let methods = self.metadata.token_endpoint_auth_methods_supported.as_ref();
        let takes_basic =
            methods.is_none_or(|methods| methods.iter().any(|name| name == "client_secret_basic"));
        let encoded = |text: &str| form_urlencoded::byte_serialize(text.as_bytes()).collect::<String>();
        let mut request = self.client.post(self.metadata.token_endpoint.clone());
        let mut form = grant.to_vec();
        match secret.map(ExposeSecret::expose_secret) {
            Some(secret) if takes_basic => {
                request = request.basic_auth(encoded(client_id), Some(encoded(secret)))
            }
            Some(secret) => form.extend([("client_id", client_id), ("client_secret", secret)]),
            None => form.push(("client_id", client_id)),
        }
        let advice =
            "Sign in again. If it happens again, check `client_id`, the secret and the redirect address.";
        answer(request.form(&form), "a token", advice).await.map(|tokens: Tokens| tokens.id_token)
    }

    /// A key of a kind that we cannot read does not spoil the others.
    pub(crate) async fn keys(&self) -> Result<Vec<Jwk>, String> {
        #[derive(Deserialize)]
        struct Keys {
            keys: Vec<Value>,
        }
        let request = self.client.get(self.metadata.jwks_uri.clone());
        let Keys { keys } = answer(request, "its keys", "Try again later.").await?;
        Ok(keys.into_iter().filter_map(|key| serde_json::from_value(key).ok()).collect())
    }
}

fn check_issuer(issuer: &Url) -> Result<(), &'static str> {
    if !matches!(issuer.scheme(), "http" | "https") || !is_secure(issuer) {
        return Err("`issuer` must start with https://. Plain http:// is for loopback only.");
    }
    if issuer.authority().contains('@') || issuer.query().is_some() || issuer.fragment().is_some() {
        return Err("`issuer` must have no user name, query or fragment. Leave that out.");
    }
    Ok(())
}

impl Metadata {
    fn check(&self, issuer: &Url) -> Result<(), String> {
        if self.issuer.trim_end_matches('/') != issuer.as_str().trim_end_matches('/') {
            return Err(format!(
                "the provider calls itself {:?}, not {issuer}. Correct `issuer`; for Entra ID, it has the tenant's id in it.",
                self.issuer.chars().take(200).collect::<String>()
            ));
        }
        let endpoints = [&self.authorization_endpoint, &self.token_endpoint, &self.jwks_uri];
        if endpoints.iter().any(|url| url.scheme() != "https" && url.origin() != issuer.origin()) {
            return Err(
                "the provider names an endpoint that is not https://. Correct that at the provider.".into()
            );
        }
        Ok(())
    }
}

async fn answer<T: DeserializeOwned>(
    request: RequestBuilder,
    wanted: &str,
    advice: &str,
) -> Result<T, String> {
    let broken = |error: reqwest::Error| {
        let cause = root_cause(&error.without_url()).to_string();
        format!("the provider gave no answer ({cause}). Check `issuer`, the network and STEADYHAND_CA_FILE.")
    };
    let unusable = |what: &str| format!("asked for {wanted}, the provider answered {what}. {advice}");
    let mut response = request.send().await.map_err(broken)?;
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(broken)? {
        body.extend(chunk);
        if body.len() > LONGEST_ANSWER {
            return Err(unusable(&format!("with more than {LONGEST_ANSWER} bytes")));
        }
    }
    if !response.status().is_success() {
        let code = error_code(&body).map(|code| format!(" ({code})")).unwrap_or_default();
        return Err(unusable(&format!("{}{code}", response.status().as_u16())));
    }
    serde_json::from_slice(&body).map_err(|_| unusable("with something else"))
}

/// OAuth's short name for an error. Its description may quote the request, so that is left out.
fn error_code(body: &[u8]) -> Option<String> {
    let body: Value = serde_json::from_slice(body).ok()?;
    let is_name =
        |code: &&str| code.len() <= 40 && code.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'_'));
    body["error"].as_str().filter(is_name).map(String::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_issuer_is_secure_and_bare() {
        let passes = |issuer: &str| check_issuer(&issuer.parse().unwrap()).is_ok();
        for issuer in ["https://id.example.com/tenant/v2.0", "http://127.0.0.1:9000", "http://id.localhost"] {
            assert!(passes(issuer), "{issuer}");
        }
        for issuer in [
            "http://id.example.com",
            "ftp://localhost",
            "https://a:b@id.example.com",
            "https://id.example.com?a",
        ] {
            assert!(!passes(issuer), "{issuer}");
        }
    }

    #[test]
    fn a_distant_provider_has_no_plain_endpoint() {
        let issuer: Url = "https://id.example.com".parse().unwrap();
        let passes = |token_endpoint: &str| {
            let metadata = Metadata {
                issuer: "https://id.example.com".into(),
                authorization_endpoint: issuer.clone(),
                token_endpoint: token_endpoint.parse().unwrap(),
                jwks_uri: issuer.clone(),
                token_endpoint_auth_methods_supported: None,
            };
            metadata.check(&issuer).is_ok()
        };
        assert!(passes("https://tokens.example.com/token"));
        assert!(!passes("http://id.example.com/token"));
        assert!(!passes("http://127.0.0.1/token"));
    }
}
