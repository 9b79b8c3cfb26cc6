//! Where keys go, and by which way. Other hosts' names here are only opened, or sent to a mock proxy.

use crate::mock::*;
use crate::replies::*;
use serde_json::json;
use steadyhand_core::Code;
use steadyhand_testkit::{Request, Response, Site};

async fn sent(name: &str, variables: &[(&str, &str)]) -> Request {
    let mock = Mock::with(name, variables, vec![Response::json(saying(name, ANSWER))]);
    assert!(mock.ask(&prompt(), 1).await.said.is_ok());
    mock.site.requests().remove(0)
}

fn secrets_in(request: &Request) -> String {
    assert!(!format!("{}{}{}", request.path, request.raw_query, request.text()).contains("secret-of"));
    let headers = request.headers.iter().map(|(name, value)| format!("{name}: {}", value.to_str().unwrap()));
    headers.filter(|line| line.contains("secret-of")).collect()
}

#[tokio::test]
async fn each_provider_gets_its_own_key_and_no_other() {
    for (name, path, secrets) in [
        (ANTHROPIC, "/v1/messages", "authorization: Bearer secret-of-anthropic"),
        (OPENAI, "/v1/responses", "authorization: Bearer secret-of-openai"),
        (AZURE, "/openai/v1/responses", "authorization: Bearer secret-of-azure"),
        (GEMINI, "/v1beta/models/gemini-3.5-flash:generateContent", "x-goog-api-key: secret-of-gemini"),
        (OLLAMA, "/api/chat", ""),
        (LLAMACPP, "/v1/chat/completions", "authorization: Bearer secret-of-llamacpp"),
        (VLLM, "/v1/chat/completions", "authorization: Bearer secret-of-vllm"),
        (COMPATIBLE, "/v1/chat/completions", "authorization: Bearer secret-of-compatible"),
    ] {
        let request = sent(name, &[("OPENAI_ORG_ID", "org")]).await;
        assert_eq!((request.path.as_str(), secrets_in(&request).as_str()), (path, secrets));
        assert_eq!(request.header("openai-organization").is_some(), name == OPENAI);
    }
    assert_eq!(secrets_in(&sent(COMPATIBLE, &[("OPENAI_COMPATIBLE_API_KEY", "")]).await), "");
}

#[tokio::test]
async fn the_vendors_other_variables_are_honoured() {
    let version = ("OPENAI_API_VERSION", "2025-04-01-preview");
    let dated = sent(AZURE, &[version]).await;
    assert_eq!((dated.path.as_str(), dated.query("api-version")), ("/openai/responses", Some(version.1)));
    assert_eq!(secrets_in(&dated), "api-key: secret-of-azure");
    let entra =
        sent(AZURE, &[version, ("AZURE_OPENAI_API_KEY", ""), ("AZURE_OPENAI_AD_TOKEN", "token")]).await;
    assert_eq!((entra.header("authorization"), entra.header("api-key")), (Some("Bearer token"), None));
    let google = sent(GEMINI, &[("GOOGLE_API_KEY", "first"), ("GOOGLE_GENAI_API_VERSION", "v1")]).await;
    assert_eq!((google.header("x-goog-api-key"), &google.path[..4]), (Some("first"), "/v1/"));
}

#[tokio::test]
async fn a_redirect_is_not_followed() {
    let elsewhere = playing(vec![Response::empty(200)]);
    for name in ALL {
        let mock = Mock::with(name, &[], vec![Response::redirect(elsewhere.url("/")).status(307)]);
        assert_fails(mock.ask(&prompt(), 3).await.said, Code::ModelFailed, &["Redirects"]);
    }
    assert_eq!(elsewhere.connections(), 0);
}

#[tokio::test]
async fn a_key_that_is_echoed_is_hidden() {
    let across_the_cut = format!("{} secret-of-openai", "x".repeat(388));
    let refusal =
        json!([{ "type": "message", "content": [{ "type": "refusal", "refusal": "secret-of-openai" }] }]);
    let replies = vec![Response::text(across_the_cut).status(401), Response::json(responses(refusal))];
    let mock = Mock::with(OPENAI, &[], replies);
    for code in [Code::ModelFailed, Code::ModelRefused] {
        assert_fails(mock.ask(&prompt(), 1).await.said, code, &["[hidden]"]);
    }
    let broken = open(OPENAI, &mock.site.url(""), &[("OPENAI_API_KEY", "secret-of\nopenai")]);
    assert_fails(broken, Code::ModelNotSupported, &["OPENAI_API_KEY"]);
}

#[test]
fn a_key_is_not_entrusted_to_plain_http_beyond_ones_own_network() {
    for name in [ANTHROPIC, OPENAI, AZURE, GEMINI] {
        assert_fails(open(name, "http://gateway.internal", &[]), Code::ModelNotSupported, &["https://"]);
    }
    for name in [LLAMACPP, VLLM, COMPATIBLE] {
        assert_fails(open(name, "http://models.invalid", &[]), Code::ModelNotSupported, &["https://"]);
        assert!(open(name, "http://gateway.internal", &[]).is_ok());
    }
}

#[tokio::test]
async fn the_proxy_is_used_but_never_for_loopback() {
    let proxy = playing(vec![Response::json(saying(OLLAMA, ANSWER))]);
    let address = proxy.url("");
    let variables = [("HTTP_PROXY", address.as_str()), ("NO_PROXY", "other.invalid")];
    sent(OLLAMA, &variables).await;
    assert_eq!(proxy.connections(), 0);

    let model = open(OLLAMA, "http://models.invalid", &variables).unwrap();
    assert!(model.answer(&prompt(), 1).await.said.is_ok());
    assert_eq!(proxy.requests()[0].host, "models.invalid");
}

#[tokio::test]
async fn a_private_authority_is_trusted_only_when_named() {
    let site = Site::builder().route("/*", |_| Response::json(saying(OPENAI, ANSWER))).https().start();
    let address = site.url_on("localhost", "");
    let reply = open(OPENAI, &address, &[]).unwrap().answer(&prompt(), 3).await;
    assert_eq!((reply.usage.calls, site.requests().len()), (1, 0));
    assert_fails(reply.said, Code::ModelFailed, &["STEADYHAND_CA_FILE"]);

    let file = tempfile::NamedTempFile::new().unwrap();
    let variables = [("STEADYHAND_CA_FILE", file.path().to_str().unwrap())];
    assert_fails(open(OPENAI, &address, &variables), Code::ModelNotSupported, &["PEM"]);
    std::fs::write(&file, site.ca_pem()).unwrap();
    assert!(open(OPENAI, &address, &variables).unwrap().answer(&prompt(), 1).await.said.is_ok());
}
