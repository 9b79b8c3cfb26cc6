//! Against a mock, for what a real provider will not send, and for Entra ID, which cannot run here.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use jsonwebtoken::jwk::Jwk;
use jsonwebtoken::{Algorithm, EncodingKey, Header, encode, get_current_timestamp};
use serde_json::{Value, json};
use steadyhand_core::{Code, Result};
use steadyhand_identity::{Claims, OpenId};
use steadyhand_testkit::{Request, Response, Site};

use crate::sign_in::{REDIRECT, parameter};

const SHARED_SECRET: [u8; 32] = [9; 32];

fn key(seed: u8) -> EncodingKey {
    let pkcs8 = b"\x30\x2e\x02\x01\x00\x30\x05\x06\x03\x2b\x65\x70\x04\x22\x04\x20";
    EncodingKey::from_ed_der(&[&pkcs8[..], &[seed; 32]].concat())
}

fn signed(claims: &Value, seed: u8) -> String {
    encode(&Header::new(Algorithm::EdDSA), claims, &key(seed)).unwrap()
}

/// It publishes keys 1 and 2, and gives back the code as the token.
fn provider() -> Site {
    let configuration = |request: &Request| {
        let origin = format!("http://{}", request.header("host").unwrap());
        Response::json(json!({
            "issuer": format!("{origin}/tenant/v2.0"),
            "authorization_endpoint": format!("{origin}/authorize"),
            "token_endpoint": format!("{origin}/token"),
            "jwks_uri": format!("{origin}/keys"),
            "token_endpoint_auth_methods_supported": ["client_secret_post"],
        }))
    };
    let [one, two] = [1, 2].map(|seed| Jwk::from_encoding_key(&key(seed), Algorithm::EdDSA).unwrap());
    let keys = json!({ "keys": [7, { "kty": "oct", "k": URL_SAFE_NO_PAD.encode(SHARED_SECRET) }, one, two] });
    Site::builder()
        .route("/tenant/*", configuration)
        .route("/common/*", configuration)
        .route("/moved/*", |_| Response::redirect("/tenant/v2.0/.well-known/openid-configuration"))
        .route("/huge/*", |_| Response::text(" ".repeat(2 << 20)))
        .route("/keys", move |_| Response::json(keys.clone()))
        .route("/token", |request| Response::json(json!({ "id_token": request.field("code") })))
        .start()
}

fn settings(site: &Site, path: &str) -> OpenId {
    OpenId { issuer: site.url(path).parse().unwrap(), client_id: "ours".into() }
}

/// A change to null leaves a claim out.
async fn sign_in(site: &Site, changes: &Value, sign: impl Fn(&Value) -> String) -> Result<Claims> {
    let (settings, redirect) = (settings(site, "/tenant/v2.0"), REDIRECT.parse().unwrap());
    let (url, pending) = settings.begin(&redirect).await.unwrap();
    let mut claims = json!({
        "iss": settings.issuer, "aud": "ours", "sub": "s1", "exp": get_current_timestamp() + 3600,
        "nonce": parameter(&url, "nonce"),
    });
    let fields = claims.as_object_mut().unwrap();
    fields.extend(changes.as_object().unwrap().clone());
    fields.retain(|_, value| !value.is_null());
    settings
        .finish(Some(&"hush".into()), &redirect, &pending, &parameter(&url, "state"), &sign(&claims))
        .await
}

fn assert_refused(outcome: Result<Claims>, why: &str) {
    let problem = outcome.expect_err(why);
    assert!(problem.code == Code::Unauthenticated && problem.message.contains(why), "{why}: {problem}");
}

#[tokio::test]
async fn every_claim_is_checked() {
    let site = provider();
    let now = get_current_timestamp();
    for (changes, why) in [
        (json!({ "iss": site.url("/other/v2.0") }), "another issuer"),
        (json!({ "aud": "theirs" }), "meant for another"),
        (json!({ "azp": "theirs" }), "given to another"),
        (json!({ "aud": ["ours", "theirs"] }), "given to another"),
        (json!({ "exp": now - 3600 }), "expired"),
        (json!({ "nbf": now + 3600 }), "not valid yet"),
        (json!({ "nonce": "other" }), "another sign-in"),
        (json!({ "nonce": null }), "another sign-in"),
        (json!({ "iss": null }), "`iss`"),
        (json!({ "aud": null }), "`aud`"),
        (json!({ "exp": null }), "`exp`"),
        (json!({ "sub": "" }), "`sub`"),
    ] {
        assert_refused(sign_in(&site, &changes, |claims| signed(claims, 1)).await, why);
    }
    sign_in(&site, &json!({ "aud": ["ours", "theirs"], "azp": "ours" }), |claims| signed(claims, 1))
        .await
        .unwrap();
    assert_eq!(site.posts("/token")[0].field("client_secret"), Some("hush"));
}

#[tokio::test]
async fn only_a_published_public_key_signs() {
    let (site, same) = (provider(), json!({}));
    sign_in(&site, &same, |claims| signed(claims, 2)).await.unwrap();
    assert_refused(sign_in(&site, &same, |claims| signed(claims, 3)).await, "any of its keys");

    let shared = EncodingKey::from_secret(&SHARED_SECRET).unwrap();
    let symmetric = |claims: &Value| encode(&Header::new(Algorithm::HS256), claims, &shared).unwrap();
    assert_refused(sign_in(&site, &same, symmetric).await, "public key");

    let part = |value: &Value| URL_SAFE_NO_PAD.encode(value.to_string());
    let unsigned = |claims: &Value| format!("{}.{}.", part(&json!({ "alg": "none" })), part(claims));
    assert_refused(sign_in(&site, &same, unsigned).await, "unsigned");
}

#[tokio::test]
async fn an_entra_user_is_known_by_tenant_and_object() {
    let site = provider();
    let claims = async |changes: Value| sign_in(&site, &changes, |claims| signed(claims, 1)).await.unwrap();
    let ana = claims(json!({ "tid": "tenant", "oid": "o1", "email": "ana@example.com", "_claim_names": { "groups": "src1" } })).await;
    assert_eq!(
        (&ana.subject, ana.email_verified, ana.roles.len()),
        (&format!("{} o1", site.url("/tenant")), false, 0)
    );

    let again = claims(
        json!({ "tid": "tenant", "oid": "o1", "sub": "s2", "email": "a@example.com", "xms_edov": true }),
    )
    .await;
    assert_eq!((again.subject, again.email_verified), (ana.subject, true));

    let guest = claims(json!({ "tid": "other", "oid": "o1" })).await;
    assert_eq!(guest.subject, format!("{} s1", site.url("/tenant/v2.0")));
}

#[tokio::test]
async fn a_provider_must_be_where_and_who_the_settings_say() {
    let site = provider();
    for (path, why) in [
        ("/common/v2.0", "calls itself"),
        ("/moved", "answered 30"),
        ("/huge", "more than"),
        ("/typo", "404"),
    ] {
        let problem = settings(&site, path).begin(&REDIRECT.parse().unwrap()).await.err().expect(why);
        assert!(problem.message.contains(why), "{problem}");
    }
    assert_eq!(site.requests().len(), 4);
}
