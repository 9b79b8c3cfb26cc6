//! Sending a person to an MCP server's authorization server, and taking her back.
//!
//! Invariant: nothing is kept here between the two, so another process may finish what this one began.

use crate::tokens::{Client, refusal};
use crate::{Connection, Credential, Fault, Network, Tokens};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use rmcp::transport::auth::AuthorizationMetadata;
use rmcp::transport::{AuthError, AuthorizationManager, OAuthHttpClient};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use std::sync::Arc;
use steadyhand_core::host::{is_loopback, is_secure};
use steadyhand_core::problem::root_cause;
use steadyhand_core::{Code, Problem, Result};
use url::Url;

const OFFLINE: &str = "offline_access";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct OAuth {
    /// Of a client that was registered by hand. With none, Steadyhand registers itself.
    pub client_id: Option<String>,
    /// All that is ever asked for. With none, what the server says that it needs.
    pub scopes: Vec<String>,
    /// With none, they are discovered.
    pub endpoints: Option<Box<Endpoints>>,
    /// For a provider that refuses the `resource` parameter.
    pub omit_resource: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Endpoints {
    pub authorization_url: Url,
    pub token_url: Url,
}

/// What finishing needs. It holds secrets.
#[derive(Serialize, Deserialize)]
pub struct Pending {
    client: Client,
    state: String,
    verifier: String,
    callback: Url,
    scopes: Vec<String>,
    issuer: Option<String>,
    promises_issuer: bool,
}

/// The query that her browser brings back.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Return {
    pub state: String,
    code: String,
    iss: Option<String>,
    error: Option<String>,
}

fn failed(why: impl std::fmt::Display) -> Problem {
    Problem::new(Code::McpFailed, format!("Signing in to this MCP server cannot begin: {why}."))
}

fn undiscovered(error: AuthError) -> Problem {
    let why = match &error {
        AuthError::DiscoveryRequestFailed { .. } => root_cause(&error).to_string(),
        AuthError::AuthorizationServerMismatch { .. } => "its metadata names another issuer".into(),
        AuthError::ProtectedResourceMetadataInvalid { .. } => {
            "its metadata is wrong, or for another server".into()
        }
        _ => "no usable OAuth metadata was found".into(),
    };
    failed(format!(
        "{}. Check its address, or give the authorization and token URLs",
        why.trim_end_matches('.')
    ))
}

fn random() -> Result<String> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).map_err(failed)?;
    Ok(BASE64_URL_SAFE_NO_PAD.encode(bytes))
}

impl OAuth {
    /// Where to send her. `earlier` are the scopes that she has granted or been found to lack, and
    /// `label` starts the `state` that comes back.
    pub async fn begin(
        &self,
        network: &Network,
        server: &Url,
        secret: Option<&str>,
        callback: &Url,
        earlier: &[String],
        label: &str,
    ) -> Result<(Url, Pending)> {
        let (metadata, needed, resource) = match &self.endpoints {
            Some(endpoints) => (endpoints.metadata(), Vec::new(), None),
            None => discover(network, server).await?,
        };
        let is_listed = metadata.scopes_supported.iter().flatten().any(|scope| scope == OFFLINE);
        let mut scopes =
            if self.scopes.is_empty() { [earlier, &needed].concat() } else { self.scopes.clone() };
        scopes.extend((is_listed && !scopes.is_empty()).then(|| OFFLINE.to_owned()));
        scopes.sort();
        scopes.dedup();
        let secure = |address: &str| {
            let url =
                Url::parse(address).ok().filter(|url| url.scheme().starts_with("http") && is_secure(url));
            url.ok_or_else(|| failed("an address of its authorization server is not https://. Ask its owner"))
        };
        let (mut url, token_url) =
            (secure(&metadata.authorization_endpoint)?, secure(&metadata.token_endpoint)?);
        let (id, secret) = match &self.client_id {
            Some(id) => (id.clone(), secret.map(str::to_owned)),
            None => register(network, &metadata, callback, &scopes).await?,
        };
        let about = |name: &str| metadata.additional_fields.get(name).unwrap_or(&Value::Null);
        let methods = about("token_endpoint_auth_methods_supported").as_array();
        let takes = |method: &str| methods.is_some_and(|methods| methods.contains(&method.into()));
        let client = Client {
            id,
            secret,
            posts_secret: takes("client_secret_post") && !takes("client_secret_basic"),
            token_url,
            resource: (!self.omit_resource).then(|| resource.unwrap_or_else(|| canonical(server))),
        };
        let pending = Pending {
            client,
            state: format!("{label}{}", random()?),
            verifier: random()?,
            callback: callback.clone(),
            scopes,
            promises_issuer: about("authorization_response_iss_parameter_supported") == true,
            issuer: metadata.issuer.clone(),
        };
        url.query_pairs_mut()
            .append_pair("response_type", "code")
            .append_pair("client_id", &pending.client.id)
            .append_pair("redirect_uri", callback.as_str())
            .append_pair("state", &pending.state)
            .append_pair("code_challenge", &BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(&pending.verifier)))
            .append_pair("code_challenge_method", "S256")
            .extend_pairs(pending.client.resource.as_ref().map(|resource| ("resource", resource)))
            .extend_pairs((!pending.scopes.is_empty()).then(|| ("scope", pending.scopes.join(" "))))
            // OpenID Connect gives no refresh token without it.
            .extend_pairs(is_listed.then_some(("prompt", "consent")));
        Ok((url, pending))
    }
}

impl Endpoints {
    fn metadata(&self) -> AuthorizationMetadata {
        let mut metadata = AuthorizationMetadata::default();
        metadata.authorization_endpoint = self.authorization_url.to_string();
        metadata.token_endpoint = self.token_url.to_string();
        metadata
    }
}

fn canonical(server: &Url) -> String {
    if server.path() == "/" { server.origin().ascii_serialization() } else { server.to_string() }
}

/// The issuer's metadata, the scopes that the server asks for, and its own name for itself.
async fn discover(
    network: &Network,
    server: &Url,
) -> Result<(AuthorizationMetadata, Vec<String>, Option<String>)> {
    let knock = async { Connection::open(network, server, &Credential::None).await?.tools().await };
    let challenge = if let Err(Fault::Unauthorized(challenge)) = knock.await { challenge } else { None };
    let http: Arc<dyn OAuthHttpClient> = Arc::new(network.clone());
    let mut manager =
        AuthorizationManager::new_with_oauth_http_client(server.clone(), http).await.map_err(undiscovered)?;
    let found = manager.resolve_metadata_from_challenge(challenge.as_deref()).await.map_err(undiscovered)?;
    if !found.source.is_discovered() {
        return Err(undiscovered(AuthError::NoAuthorizationSupport));
    }
    if !found.metadata.code_challenge_methods_supported.iter().flatten().any(|method| method == "S256") {
        return Err(failed(
            "its authorization server does not say that it takes PKCE with S256. If it does, give its \
             authorization and token URLs",
        ));
    }
    manager.set_metadata(found.metadata.clone());
    // The library tells the resource that it found only inside an authorization address.
    manager.configure_client_id("steadyhand").map_err(undiscovered)?;
    let sample = manager.get_authorization_url(&[]).await.map_err(undiscovered)?;
    let resource = Url::parse(&sample).ok().and_then(|url| {
        url.query_pairs().find(|(name, _)| name == "resource").map(|(_, resource)| resource.into_owned())
    });
    Ok((found.metadata, manager.select_initial_scopes(&[]).await, resource))
}

/// Each connection has a client of its own, so none outlives its issuer, its scopes or our address.
async fn register(
    network: &Network,
    metadata: &AuthorizationMetadata,
    callback: &Url,
    scopes: &[String],
) -> Result<(String, Option<String>)> {
    let by_hand = |why: &str| {
        failed(format!("{why}. Register a client there with the callback URL {callback}, and give its id"))
    };
    let endpoint = metadata.registration_endpoint.as_ref();
    let endpoint =
        endpoint.ok_or_else(|| by_hand("its authorization server lets no client register itself"))?;
    let mut about = json!({
        "client_name": "Steadyhand",
        "redirect_uris": [callback],
        "grant_types": ["authorization_code", "refresh_token"],
        "response_types": ["code"],
        "token_endpoint_auth_method": "none",
        "application_type": if is_loopback(callback) { "native" } else { "web" },
    });
    if !scopes.is_empty() {
        about["scope"] = scopes.join(" ").into();
    }
    let request = network.client.post(endpoint).json(&about).build();
    let request = request.map_err(|_| by_hand("its address for registering is wrong"))?;
    let answer = network.fetch(request).await.map_err(|why| by_hand(why.trim_end_matches('.')))?;
    let made: Value = serde_json::from_slice(answer.body()).unwrap_or_default();
    let text = |name: &str| made[name].as_str().filter(|text| !text.is_empty()).map(str::to_owned);
    let id = text("client_id").filter(|_| answer.status().is_success());
    let refused = || by_hand(&format!("registering was refused ({})", refusal(made["error"].as_str())));
    Ok((id.ok_or_else(refused)?, text("client_secret")))
}

impl Pending {
    /// Where the code, and a client's secret, will go.
    pub fn token_url(&self) -> &Url {
        &self.client.token_url
    }

    pub fn awaits(&self, back: &Return) -> bool {
        Sha256::digest(&self.state) == Sha256::digest(&back.state)
    }

    pub async fn finish(self, network: &Network, back: &Return) -> Result<Tokens> {
        let refused = |why: &str| {
            Err(Problem::new(
                Code::AuthRequired,
                format!("The MCP server was not connected: {why}. Connect again."),
            ))
        };
        let is_from_the_issuer = match (&self.issuer, &back.iss) {
            (Some(asked), Some(answered)) => asked == answered,
            (Some(_), None) => !self.promises_issuer,
            (None, _) => true,
        };
        if !self.awaits(back) || !is_from_the_issuer {
            return refused("the answer is not from the authorization server that was asked");
        }
        if back.error.is_some() || back.code.is_empty() {
            return refused(&format!("access was not given ({})", refusal(back.error.as_deref())));
        }
        let grant = [
            ("grant_type", "authorization_code"),
            ("code", back.code.as_str()),
            ("redirect_uri", self.callback.as_str()),
            ("code_verifier", self.verifier.as_str()),
        ];
        self.client.redeem(network, &grant, self.scopes).await
    }
}
