//! An agent as an MCP server, and the review that comes first.

use super::client::{Client, Made, Reply, Server, claim_tool, eventually, text};
use crate::claims_site::{Claims, filed};
use serde_json::{Value, json};
use steadyhand_runtime::exposure::schema_faults;
use steadyhand_testkit::OpenIdProvider;
use url::{Url, form_urlencoded};

const LEGACY: &str = "2025-06-18";
const MODERN: &str = "2026-07-28";

struct Published {
    client: Client,
    path: String,
    era: &'static str,
}

fn publish(maker: &Client, tool: &Made, settings: Value) -> Reply {
    maker.send("PUT", &format!("{}/publication", tool.agent()), settings)
}

fn key(person: &Client, tool: &Made) -> Value {
    person.post(&format!("{}/keys", tool.agent()), json!({"name": "Teams"})).data()
}

impl Published {
    fn new(client: Client, tool: &Made, era: &'static str) -> Self {
        let client = client
            .with("accept", "application/json, text/event-stream")
            .with("content-type", "application/json");
        Self {
            client: client.with("mcp-protocol-version", era),
            path: tool.agent().replace("/agents", "/mcp"),
            era,
        }
    }

    fn send(&self, method: &str, mut params: Value) -> Reply {
        let mut client = self.client.clone();
        if self.era == MODERN {
            params["_meta"] = json!({
                "io.modelcontextprotocol/protocolVersion": MODERN, "io.modelcontextprotocol/clientCapabilities": {},
            });
            client = params["name"]
                .as_str()
                .iter()
                .fold(client.with("mcp-method", method), |own, name| own.with("mcp-name", name));
        }
        client.raw(
            "POST",
            &self.path,
            json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string().into(),
        )
    }

    fn list(&self) -> Reply {
        self.send("tools/list", json!({}))
    }

    fn names(&self) -> Vec<String> {
        let reply = self.list().json();
        let tools = reply["result"]["tools"].as_array().unwrap_or_else(|| panic!("{reply}"));
        for schema in tools.iter().flat_map(|tool| [&tool["inputSchema"], &tool["outputSchema"]]) {
            assert_eq!((&schema["type"], schema_faults(schema)), (&json!("object"), vec![]));
        }
        tools.iter().map(|tool| text(&tool["name"]).to_owned()).collect()
    }

    fn call(&self, name: &str, arguments: Value) -> Value {
        self.send("tools/call", json!({"name": name, "arguments": arguments})).json()["result"].take()
    }

    /// Polls for what a call started.
    fn outcome(&self, result: &Value) -> Value {
        eventually(|| {
            let now = self.call("get_status", json!({"id": result["structuredContent"]["id"]}));
            let status =
                now["structuredContent"]["status"].as_str().unwrap_or_else(|| panic!("{result} {now}"));
            if ["queued", "running"].contains(&status) {
                Err(now.to_string())
            } else {
                Ok(now["structuredContent"].clone())
            }
        })
    }
}

#[test]
fn both_eras_run_tools_and_ask_the_agent_with_a_key() {
    let claims = Claims::plain();
    let server = Server::start(&claims.desk);
    let tool = server.admin.make(claim_tool(&claims, json!({})));
    let key = key(&server.admin, &tool);
    let legacy = Published::new(server.stranger().with("x-api-key", text(&key["key"])), &tool, LEGACY);
    let modern = Published::new(server.stranger().bearing(text(&key["key"])), &tool, MODERN);
    legacy.list().refused(404, "NOT_FOUND");
    publish(&server.admin, &tool, json!({"mcp": true, "wait_seconds": 0})).data();

    let hello = json!({"protocolVersion": LEGACY, "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
    let greeting = legacy.send("initialize", hello);
    assert!(
        greeting.json()["result"]["protocolVersion"] == LEGACY
            && !greeting.headers.contains_key("mcp-session-id")
    );
    assert_eq!([legacy.names(), modern.names()], [["ask_agent", "get_status", "file_claim"]; 2]);
    let started = legacy.call("file_claim", json!({"serial_number": "SN-001", "amount": 101}));
    assert_eq!(started["isError"], false);
    assert_eq!(modern.outcome(&started)["outputs"], json!({"claim_number": "WC-1001"}));
    assert_eq!(
        modern.call("file_claim", json!({"serial_number": "SN-009", "amount": "lots"}))["isError"],
        true
    );
    let lacking = modern.call("file_claim", json!({"serial_number": "SN-009"})).to_string();
    assert!(lacking.contains("Add the argument amount."), "{lacking}");
    let other = modern.outcome(&modern.call("file_claim", json!({"serial_number": "SN-001", "amount": 7})));
    assert!(text(&other["error"]["message"]).contains("run the tool by itself"), "{other}");
    assert_eq!(modern.send("tools/call", json!({"name": "absent"})).json()["error"]["code"], -32602);

    let asked = modern.outcome(
        &modern.call("ask_agent", json!({"request": "File a warranty claim for serial number SN-002."})),
    );
    assert_eq!(asked["status"], "needs_input", "{asked}");
    let answered = legacy.outcome(&legacy.call("ask_agent", json!({"request": "102", "id": asked["id"]})));
    assert!(text(&answered["reply"]).contains("WC-1002"), "{answered}");
    assert_eq!(claims.book.sorted(), filed(1..=2));

    server.admin.send("DELETE", &format!("{}/keys/{}", tool.agent(), text(&key["id"])), json!({})).data();
    modern.list().refused(401, "UNAUTHENTICATED");
}

#[test]
fn a_key_opens_one_agent_for_one_person_within_limits() {
    let claims = Claims::plain();
    let server = Server::start(&claims.desk);
    let [tool, other] = [(); 2].map(|()| server.admin.make(claim_tool(&claims, json!({}))));
    let uma = server.person("uma", "user");
    publish(&server.admin, &tool, json!({"mcp": true, "people": ["Uma@example.com"]})).data();
    publish(&server.admin, &other, json!({"mcp": true, "calls_per_minute": 1})).data();
    uma.post(&format!("{}/keys", other.agent()), json!({"name": "Mine"})).refused(404, "NOT_FOUND");
    let hers = server.stranger().bearing(text(&key(&uma, &tool)["key"]));
    let list = |client: &Client, tool| Published::new(client.clone(), tool, MODERN).list();

    hers.get("/me").refused(401, "UNAUTHENTICATED");
    for (client, tool) in
        [(&hers, &other), (&server.admin, &tool), (&uma, &tool), (&server.stranger(), &tool)]
    {
        list(client, tool).refused(401, "UNAUTHENTICATED");
    }
    for (name, value) in [("origin", "https://elsewhere.test"), ("host", "elsewhere.test")] {
        assert_eq!(list(&hers.clone().with(name, value), &tool).status, 403, "{name}");
    }
    let published = Published::new(hers.clone(), &tool, MODERN);
    assert_eq!(published.names(), ["ask_agent", "get_status"]);
    server
        .admin
        .send("PUT", &format!("{}/sharing", tool.path), json!({"everyone": true, "lend_access": true}))
        .data();
    assert_eq!(published.names().len(), 3);
    server.set(json!({"share_activity": true}));
    let strangers = server.admin.try_to_start(&tool, 1, json!({})).data()["id"].clone();
    assert!(published.call("get_status", json!({"id": strangers})).to_string().contains("NOT_FOUND"));
    uma.post(&format!("{}/conversations", tool.agent()), json!({"text": "Hello"})).refused(404, "NOT_FOUND");
    assert!(
        published.call("ask_agent", json!({"request": "Hello"}))["structuredContent"]["reply"].is_string()
    );
    publish(&server.admin, &tool, json!({"mcp": true, "chat": true, "everyone": true})).data();
    uma.post(&format!("{}/conversations", tool.agent()), json!({"text": "Hello"})).data();
    publish(&server.admin, &tool, json!({"mcp": true})).data();
    published.list().refused(403, "FORBIDDEN");

    let limited = server.stranger().bearing(text(&key(&server.admin, &other)["key"]));
    assert_eq!(list(&limited, &other).status, 200);
    let refusal = list(&limited, &other);
    assert_eq!(
        refusal.headers["retry-after"],
        refusal.refused(429, "TOO_MANY_REQUESTS")["details"]["retry_after"].to_string()
    );
}

/// The code flow, as an MCP client does it.
fn tokens(provider: &OpenIdProvider, resource: &str, scope: &str) -> Value {
    let common = [
        ("client_id", provider.client_id.as_str()),
        ("redirect_uri", "http://127.0.0.1/back"),
        ("resource", resource),
    ];
    let scope = format!("openid {scope}");
    // The pair from RFC 7636.
    let challenge = [
        ("code_challenge", "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM"),
        ("code_challenge_method", "S256"),
    ];
    let query = common.into_iter().chain(challenge).chain([("response_type", "code"), ("scope", &scope)]);
    let url = Url::parse_with_params(&format!("{}/auth", provider.issuer), query).unwrap();
    let back = Url::parse(&provider.sign_in(url.as_str(), "ana")).unwrap();
    let code = back.query_pairs().find(|(name, _)| name == "code").unwrap_or_else(|| panic!("{back}")).1;
    let grant = [
        ("grant_type", "authorization_code"),
        ("code", &code),
        ("code_verifier", "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk"),
        ("client_secret", &provider.client_secret),
    ];
    let form =
        form_urlencoded::Serializer::new(String::new()).extend_pairs(common).extend_pairs(grant).finish();
    let client = Client::at(&provider.issuer).with("content-type", "application/x-www-form-urlencoded");
    client.raw("POST", "/token", form.into()).json()
}

#[test]
fn an_access_token_must_be_meant_for_this_agent() {
    let claims = Claims::plain();
    let (server, provider) = (Server::start(&claims.desk), OpenIdProvider::start("http://127.0.0.1/back"));
    let maker = server.person("mia", "maker");
    let tool = maker.make(claim_tool(&claims, json!({})));
    let mut settings =
        json!({"mcp": true, "oauth": true, "api_keys": false, "everyone": true, "scope": "agent.call"});
    publish(&maker, &tool, settings.clone()).refused(422, "INVALID_INPUT");
    server.set(json!({"openid": {"issuer": provider.issuer, "client_id": provider.client_id}}));
    let url = publish(&maker, &tool, settings.clone()).data()["mcp_url"].clone();
    settings["audience"] = provider.client_id.clone().into();
    publish(&maker, &tool, settings).refused(403, "FORBIDDEN");

    let refusal = Published::new(server.stranger(), &tool, MODERN).list();
    let challenge = refusal.headers["www-authenticate"].to_str().unwrap();
    let place = challenge.split('"').find_map(|part| part.strip_prefix(&server.url)).unwrap();
    let metadata = server.stranger().raw("GET", place, Vec::new()).json();
    assert_eq!(
        [&metadata["resource"], &metadata["authorization_servers"]],
        [&url, &json!([provider.issuer])]
    );

    let list = |token: &Value| Published::new(server.stranger().bearing(text(token)), &tool, MODERN).list();
    let good = tokens(&provider, text(&url), "agent.call");
    list(&good["access_token"]).refused(403, "FORBIDDEN");
    server.person("ana", "user");
    assert_eq!(list(&good["access_token"]).json()["result"]["tools"][0]["name"], "ask_agent");
    let elsewhere = tokens(&provider, &format!("{}/mcp/other", server.url), "agent.call");
    for token in [&elsewhere["access_token"], &good["id_token"], &key(&maker, &tool)["key"]] {
        list(token).refused(401, "UNAUTHENTICATED");
    }
    let narrow = list(&tokens(&provider, text(&url), "agent.look")["access_token"]);
    assert!(
        narrow.status == 403
            && narrow.headers["www-authenticate"].to_str().unwrap().contains("insufficient_scope")
    );
}

fn found(review: &Value) -> Vec<String> {
    let findings = review["findings"].as_array().unwrap().iter();
    findings.map(|own| ["Severity", "Rule", "Target"].map(|key| text(&own[key])).join(" ")).collect()
}

#[test]
fn in_production_an_error_stops_publishing() {
    let claims = Claims::plain();
    let server = Server::start(&claims.desk);
    let (admin, tool) = (&server.admin, server.admin.make(claim_tool(&claims, json!({}))));
    let for_all = json!({"chat": true, "everyone": true});
    let errors = ["Error C6 File claim", "Warning C4 File claim"];
    assert_eq!(found(&publish(admin, &tool, for_all.clone()).data()["review"]), errors);
    admin.send("DELETE", &format!("{}/publication", tool.agent()), json!({})).data();

    server.set(json!({"environment": "production"}));
    assert_eq!(
        found(&publish(admin, &tool, for_all.clone()).refused(422, "REVIEW_FAILED")["details"]),
        errors
    );
    let trigger = json!({"name": "Claims", "on": {"kind": "webhook"}, "tool_id": tool.id});
    admin.post(&format!("{}/triggers", tool.agent()), trigger).refused(422, "REVIEW_FAILED");
    assert_eq!(admin.get(&format!("{}/publication", tool.agent())).data()["published_at"], json!(null));
    let change = |change| admin.send("PATCH", &tool.path, change);
    change(json!({"supervision": {"reviewers": ["rae@example.com"]}})).data();
    assert_eq!(found(&publish(admin, &tool, for_all.clone()).data()["review"]), ["Warning C4 File claim"]);

    let share = |sharing| admin.send("PUT", &format!("{}/sharing", tool.path), sharing);
    let server = json!({"name": "Open", "description": "Asks for no key.", "url": claims.site.url("/mcp")});
    change(json!({"use_case": "hiring-scoring", "draft": true})).data();
    for (refused, rule) in [
        (share(json!({"everyone": true, "lend_access": true})), "C4"),
        (change(json!({"supervision": null})), "C6"),
        (admin.post(&format!("{}/publish", tool.path), json!({})), "C8"),
        (admin.post(&format!("{}/publish", tool.path), json!({"version": 1})), "C6"),
        (
            admin.post(
                &format!("{}/computer-use-tools", tool.agent()),
                claim_tool(&claims, json!({"name": "Two"})),
            ),
            "C6",
        ),
        (admin.post(&format!("{}/mcp-servers", tool.agent()), server), "M3"),
    ] {
        assert!(text(&refused.refused(422, "REVIEW_FAILED")["message"]).contains(rule), "{}", refused.text());
    }
    change(json!({"run_as": "user"})).data();
    share(json!({"everyone": true})).data();
    assert_eq!(publish(admin, &tool, for_all).data()["review"]["findings"], json!([]));
}

#[test]
fn a_guests_write_with_no_reviewers_waits_for_the_owner_and_says_so() {
    let (claims, remote) = (Claims::plain(), steadyhand_testkit::OrderDesk::start());
    let server = Server::start(&claims.desk);
    let (mia, uma) = (server.person("mia", "maker"), server.person("uma", "user"));
    let tool = mia.make(claim_tool(&claims, json!({})));
    super::mcp_servers::Orders::add_to(&mia, tool.agent(), &remote.url, json!({}))
        .enable("refund_order", "write");
    assert!(uma.get("/agents").items().is_empty());
    let settings = json!({"mcp": true, "chat": true, "people": ["uma@example.com"], "wait_seconds": 0});
    let review = found(&publish(&mia, &tool, settings).data()["review"]);
    assert!(
        review.ends_with(&["Warning M9 Orders/refund_order".into(), "Warning C4 File claim".into()]),
        "{review:?}"
    );
    assert_eq!(uma.get("/agents").items()[0]["has_chat"], true);

    let hers = Published::new(server.stranger().bearing(text(&key(&uma, &tool)["key"])), &tool, MODERN);
    let held = hers.outcome(&hers.call("ask_agent", json!({"request": "Refund order ORD-1001, amount 5"})));
    let words = format!("approval by mia@example.com, at {}/reviews", server.url);
    assert!(text(&held["reply"]).contains(&words), "{held}");
    assert!(hers.call("ask_agent", json!({"request": "yes", "id": held["id"]})).to_string().contains(&words));
    let answer = format!("/reviews/{}/answer", text(&mia.get("/reviews?status=pending").items()[0]["id"]));
    uma.post(&answer, json!({"confirmed": true})).refused(403, "FORBIDDEN");
    assert!(remote.calls().is_empty());
    mia.post(&answer, json!({"confirmed": true})).data();
    eventually(|| (remote.calls().len() == 1).then_some(()).ok_or_else(String::new));
}

/// The MCP server that is reviewed is another of our agents.
#[test]
fn live_servers_are_reviewed_and_captured() {
    let mut claims = Claims::plain();
    let server = Server::start(&claims.desk);
    let (admin, tool) = (&server.admin, server.admin.make(claim_tool(&claims, json!({}))));
    let (url, key) =
        (publish(admin, &tool, json!({"mcp": true})).data()["mcp_url"].clone(), key(admin, &tool));
    let agent = admin.post("/agents", json!({"name": "Front desk"})).path_in("/agents");
    let auth = json!({"type": "header", "name": "X-API-Key"});
    let new =
        json!({"name": "claims", "description": "Claims.", "url": url, "auth": auth, "secret": key["key"]});
    let link = admin.post(&format!("{agent}/mcp-servers"), new).path_in(&format!("{agent}/mcp-servers"));
    let digest = admin.get(&format!("{link}/tools")).items()[2]["digest"].clone();
    admin
        .post(&format!("{link}/tools"), json!({"name": "file_claim", "access": "write", "digest": digest}))
        .data();
    let review = || admin.get(&format!("{agent}/exposure")).data();
    let sound = review();
    assert_eq!(found(&sound), ["Warning M3 claims", "Info M7 claims/ask_agent", "Info M7 claims/get_status"]);
    let of_agent = || claims.desk.steadyhand(&["review", "--agent", "front desk", "--out", "own", "--force"]);
    assert_eq!(of_agent().code, Some(0));
    // Only the tool's title changes, which the fingerprint does not cover.
    admin.send("PATCH", &tool.path, json!({"name": "File Claim"})).data();
    assert_eq!(found(&review())[3..], ["Error M8 claims/file_claim"]);
    assert_eq!(of_agent().code, Some(1));

    let entry = json!({"name": "claims", "url": url, "auth": {}, "enabledTools": ["file_claim"]});
    let design = json!({"schemaVersion": 1, "policy": {}, "mcpServers": [entry], "computerUse": []});
    claims.desk.write("design.json", design.to_string());
    claims.desk.set_env("CLAIMS_KEY", text(&key["key"]));
    let capture = ["review", "--design", "design.json", "--snapshot", "live.json", "--capture"];
    assert!(claims.desk.steadyhand(&capture).code == Some(1) && !claims.desk.path("live.json").exists());
    claims.desk.steadyhand(&[&capture[..], &["--secret", "claims=CLAIMS_KEY"]].concat());
    let report: Value =
        serde_json::from_str(&claims.desk.read("exposure-review-output/exposure-report.json")).unwrap();
    assert_eq!(report["toolFingerprints"], sound["toolFingerprints"]);
    assert!(claims.desk.read("live.json").contains("ask_agent") && !found(&report).concat().contains("M10"));

    admin.send("DELETE", &format!("{}/publication", tool.agent()), json!({})).data();
    assert_eq!(found(&review()), ["Warning M3 claims", "Error M7 claims"]);
}

#[cfg(feature = "full")]
#[test]
fn a_maker_publishes_and_adds_triggers_in_the_console() {
    let claims = Claims::plain();
    let server = Server::start(&claims.desk);
    let tool = server.admin.make(claim_tool(&claims, json!({})));
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../tests/console/publishing.mjs");
    assert!(
        std::process::Command::new("node")
            .args([script, &server.link, tool.agent()])
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(server.admin.get(&format!("{}/publication", tool.agent())).data()["settings"]["chat"], true);
    let settings = &server.admin.get(&format!("{}/triggers", tool.agent())).items()[0]["settings"];
    assert_eq!([&settings["on"], &settings["enabled"]], [&json!({"kind": "webhook"}), &json!(false)]);
}

#[cfg(feature = "full")]
#[test]
fn the_conformance_suite_passes_for_what_is_offered() {
    let claims = Claims::plain();
    let server = Server::start(&claims.desk);
    // The suite calls tools by these names, and wants one to answer and one to fail.
    let opening = |name: &str, url: String| json!({"name": name, "description": "Opens a page.", "instructions": format!("Open {url}.")});
    let tool = server.admin.make(opening("Test simple text", claims.site.url("/new").to_string()));
    let mut failing = opening("Test error handling", claims.site.url("/new").to_string());
    failing["guardrails"] = json!({"blocked_actions": ["navigate"]});
    server.admin.post(&format!("{}/computer-use-tools", tool.agent()), failing).data();
    let published = publish(&server.admin, &tool, json!({"mcp": true, "calls_per_minute": 10_000})).data();
    let ran = std::process::Command::new(
        std::env::var("NODE22_BIN").expect("run this through `scripts/with node22 --`"),
    )
    .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/../../../tests/mcp/server-conformance.mjs"))
    .args([text(&published["mcp_url"]), text(&key(&server.admin, &tool)["key"])])
    .status();
    assert!(ran.unwrap().success());
}
