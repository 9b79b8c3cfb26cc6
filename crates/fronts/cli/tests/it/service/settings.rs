//! Switches, the organisation's policy, verbosity and TLS.

use super::client::{Server, claim_tool, text};
use crate::claims_site::Claims;
use crate::harness::Desk;
use serde_json::json;

#[test]
fn switches_and_the_policy_hold_whatever_a_maker_writes() {
    let claims = Claims::plain();
    let server = Server::start(&claims.desk);
    let maker = server.person("mia", "maker");
    let tool =
        maker.make(claim_tool(&claims, json!({"guardrails": {"reads": ["POST /save"], "step_budget": 500}})));
    let set = |change: &str| assert_eq!(claims.desk.steadyhand(&["admin", "settings", change]).code, Some(0));
    for (change, ending) in [
        (r#"policy.websites=["*.example.com"]"#, "blocked DOMAIN_NOT_ALLOWED"),
        (r#"policy.blocked_actions=["submit"]"#, "blocked ACTION_BLOCKED"),
        ("policy.step_budget=2", "blocked STEP_BUDGET_EXHAUSTED"),
    ] {
        set(change);
        maker.reaches(&maker.start(&tool, 1), ending);
        set("policy=null");
    }
    set(r#"policy.require_confirmation=["submit"]"#);
    let waiting = maker.start(&tool, 1);
    maker.reaches(&waiting, "needs_input");
    for switch in ["computer_use", "builtin_browser"] {
        set(&format!("{switch}=false"));
        maker.try_to_start(&tool, 2, json!({})).refused(403, "FEATURE_DISABLED");
        maker.reaches(&waiting, "cancelled FEATURE_DISABLED");
        set(&format!("{switch}=true"));
    }
    maker.send("PATCH", &tool.path, json!({"model": "ollama/small"})).data();
    set("external_models=false");
    maker.try_to_start(&tool, 2, json!({})).refused(403, "FEATURE_DISABLED");
    set(r#"policy.models=["anthropic/*"]"#);
    maker.send("PATCH", &tool.path, json!({})).refused(422, "MODEL_NOT_SUPPORTED");

    set("environment=production");
    maker
        .send("PATCH", &tool.path, json!({"model": null, "instructions": "Do the needful."}))
        .refused(422, "INVALID_TOOL");
    maker.send("PATCH", &tool.path, json!({"model": null, "draft": true})).data();
    maker.try_to_start(&tool, 2, json!({"test": true, "rehearse": false})).refused(403, "FORBIDDEN");
    claims.desk.steadyhand(&["admin", "settings", "verbosity=loud"]).refused("without_screenshots");
    assert!(claims.site.posts("/save").is_empty());
}

#[test]
fn less_verbosity_stores_less() {
    let claims = Claims::plain();
    let server = Server::start(&claims.desk);
    let (admin, tool) = (&server.admin, server.admin.make(claim_tool(&claims, json!({}))));
    for (row, verbosity, has_values) in [(1, "without_screenshots", true), (2, "minimal", false)] {
        server.set(json!({"verbosity": verbosity}));
        let run = admin.reaches(&admin.start(&tool, row), "completed");
        let stored = claims.desk.steadyhand(&["runs", "show", text(&run["id"]), "--json"]).stdout;
        assert_eq!(
            [run.to_string().contains("SN-00"), stored.contains("SN-00"), stored.contains(".jpg")],
            [has_values, has_values, false]
        );
        assert!(
            run["steps"]
                .as_array()
                .unwrap()
                .iter()
                .any(|step| step["kind"] == "submit" && step["verdict"] == "allow")
        );
    }
}

#[test]
fn it_serves_https_with_a_secure_cookie() {
    let (desk, made) = (Desk::new(), rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap());
    desk.write("cert.pem", made.cert.pem()).write("key.pem", made.signing_key.serialize_pem());
    let trusting =
        reqwest::Client::builder().tls_certs_only([reqwest::Certificate::from_der(made.cert.der()).unwrap()]);
    let server = Server::with(&desk, &["--tls-cert", "cert.pem", "--tls-key", "key.pem"], trusting);
    let reply = server.stranger().post("/sign-in", json!({"link": server.link.split_once('#').unwrap().1}));
    assert!(
        server.link.starts_with("https://")
            && reply.headers["set-cookie"].to_str().unwrap().ends_with("; Secure")
    );
    assert_eq!(server.stranger().raw("GET", "/readyz", Vec::new()).data(), "ready");
    desk.steadyhand(&["serve", "--listen", "127.0.0.1:0"]).refused("Another server uses this home");
}
