//! Against a mock of the documented protocols of Azure Key Vault and Microsoft Entra ID.

use std::collections::HashMap;
use std::sync::Arc;

use axum::extract::{Form, Path, RawQuery, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use parking_lot::Mutex;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use steadyhand_secrets::{Credentials, VaultReference};
use tempfile::{TempDir, tempdir};

use crate::support::*;

type Log = Arc<Mutex<Vec<String>>>;

async fn secret(
    State(log): State<Log>,
    Path(name): Path<String>,
    query: RawQuery,
    headers: HeaderMap,
) -> Response {
    assert_eq!(query.0.unwrap(), "api-version=2025-07-01");
    if headers.get("authorization").is_none_or(|token| token != "Bearer granted") {
        let resource =
            if name == "greedy" { "https://management.localhost" } else { "https://vault.localhost" };
        let challenge =
            format!(r#"Bearer authorization="https://login.localhost/tenant", resource="{resource}""#);
        return (StatusCode::UNAUTHORIZED, [("www-authenticate", challenge)]).into_response();
    }
    let mut log = log.lock();
    log.push(name.clone());
    let attributes = match &*name {
        "busy" if log.len() < 3 => {
            return (StatusCode::TOO_MANY_REQUESTS, [("retry-after", "0")]).into_response();
        }
        "portal" | "busy" => json!({ "enabled": true, "exp": 99_999_999_999u64 }),
        "expired" => json!({ "exp": 1 }),
        "early" => json!({ "nbf": 99_999_999_999u64 }),
        "disabled" => return StatusCode::FORBIDDEN.into_response(),
        "moved" => return Redirect::temporary("/secrets/portal").into_response(),
        _ => return StatusCode::NOT_FOUND.into_response(),
    };
    Json(json!({ "value": "from the vault", "attributes": attributes })).into_response()
}

async fn token(State(log): State<Log>, Form(form): Form<HashMap<String, String>>) -> Response {
    log.lock().push(form["scope"].clone());
    match [&*form["grant_type"], &form["client_id"], &form["client_secret"]] {
        ["client_credentials", "app", "s&cret"] => Json(json!({ "access_token": "granted" })).into_response(),
        _ => (StatusCode::UNAUTHORIZED, Json(json!({ "error": "invalid_client" }))).into_response(),
    }
}

struct Azure {
    home: TempDir,
    port: u16,
    log: Log,
}

impl Azure {
    async fn start() -> Self {
        let log = Log::default();
        let routes = Router::new()
            .route("/secrets/{name}", get(secret))
            .route("/tenant/oauth2/v2.0/token", post(token));
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let port = listener.local_addr().unwrap().port();
        tokio::spawn(axum::serve(listener, routes.with_state(log.clone())).into_future());
        Self { home: tempdir().unwrap(), port, log }
    }

    async fn add(&self, name: &str, client_secret: &str) -> Result<Credentials, String> {
        let authority = format!("http://127.0.0.1:{}", self.port);
        let settings = [
            ("AZURE_AUTHORITY_HOST", &*authority),
            ("AZURE_TENANT_ID", "tenant"),
            ("AZURE_CLIENT_ID", "app"),
            ("AZURE_CLIENT_SECRET", client_secret),
        ];
        let credentials = open(self.home.path(), &settings);
        let reference = vault(&format!("http://ours.vault.localhost:{}/secrets/{name}", self.port));
        credentials.add(portal(reference)).await.map_err(|problem| problem.to_string())?;
        Ok(credentials)
    }
}

#[tokio::test]
async fn a_password_is_read_once_and_kept_in_memory_only() {
    let azure = Azure::start().await;
    let credentials = azure.add("portal", "s&cret").await.unwrap();
    assert_eq!(password(&credentials, "portal.test").await.unwrap(), "from the vault");
    assert_eq!(*azure.log.lock(), ["https://vault.localhost/.default", "portal"]);
    let without_access = password(&open(azure.home.path(), &[]), "portal.test").await.unwrap_err();
    assert!(without_access.message.contains("AZURE_TENANT_ID is not set"), "{without_access}");
    assert!(!on_disk(azure.home.path()).contains("from the vault"));
}

#[tokio::test]
async fn throttling_is_waited_out() {
    let azure = Azure::start().await;
    azure.add("busy", "s&cret").await.unwrap();
    assert_eq!(azure.log.lock()[1..], ["busy", "busy"]);
}

#[tokio::test]
async fn each_refusal_says_why() {
    let azure = Azure::start().await;
    for (name, client_secret, reason) in [
        ("expired", "s&cret", "has expired"),
        ("early", "s&cret", "not valid yet"),
        ("disabled", "s&cret", "is enabled"),
        ("absent", "s&cret", "no such secret"),
        ("moved", "s&cret", "307"),
        ("greedy", "s&cret", "another service"),
        ("portal", "wrong", "invalid_client"),
        ("portal", "", "AZURE_CLIENT_SECRET is not set"),
    ] {
        let message = azure.add(name, client_secret).await.err().unwrap();
        assert!(message.starts_with("VAULT_FAILED") && message.contains(reason), "{message}");
    }
    assert!(!azure.log.lock().iter().any(|line| line == "portal" || line.contains("management")));
}

#[test]
fn a_reference_is_a_secure_address_of_one_secret() {
    for text in ["https://a.vault.azure.net/secrets/b/1f", "https://v.test/v1/team/kv/data/a/b#password"] {
        assert_eq!(text.parse::<VaultReference>().unwrap().to_string(), text);
    }
    for text in
        ["http://v.test/secrets/a", "https://v.test/v1/kv/a/b#c", "https://v.test/v1/kv/data/a", "kv/a"]
    {
        assert!(text.parse::<VaultReference>().is_err(), "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn an_accepted_reference_is_secure_and_reads_back(
        text in "(https|http|wss)://(u:p@)?v\\.test(/secrets|/v1/kv/data|/v1)(/(a|é|\\.\\.|)){0,3}(#f?)?"
    ) {
        if let Ok(reference) = text.parse::<VaultReference>() {
            prop_assert!(text.starts_with("https://v.test/"));
            prop_assert_eq!(reference.to_string().parse(), Ok(reference));
        }
    }
}
