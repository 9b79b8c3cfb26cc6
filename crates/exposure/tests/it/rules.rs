use crate::sample::{inputs, reviewed, sample};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use steadyhand_exposure::{Platform, fingerprint, schema_faults};

const SERVER: &str = "/design/mcpServers/0";
const ENTRY: &str = "/design/computerUse/0";

/// Null takes the key out.
fn changed(place: &str, changes: &Value) -> Value {
    let mut both = sample();
    let members = both.pointer_mut(place).unwrap().as_object_mut().unwrap();
    members.extend(changes.as_object().unwrap().clone());
    members.retain(|_, value| !value.is_null());
    both
}

/// Less the cost of a run, which is always told.
fn found(both: &Value, platform: Platform) -> String {
    let findings = reviewed(both, platform).findings.into_iter();
    let lines = findings.map(|own| format!("{:?} {} {}", own.severity, own.rule, own.target));
    lines.filter(|line| line != "Info C7 customs").collect::<Vec<_>>().join(", ")
}

#[track_caller]
fn check(place: &str, changes: Value, expected: &str) {
    assert_eq!(found(&changed(place, &changes), Platform::CopilotStudio), expected);
}

#[test]
fn a_sound_design_has_only_its_cost_to_tell() {
    let review = reviewed(&sample(), Platform::CopilotStudio);
    assert_eq!((review.errors, review.warnings, review.findings.len()), (0, 0, 1));
    assert_eq!(
        review.tool_fingerprints.iter().map(|own| &own.tool).collect::<Vec<_>>(),
        ["track", "reroute"]
    );
    check(
        SERVER,
        json!({"transport": "Streamable", "url": "HTTPS://TOOLS.depot.test/x", "auth": {"type": "OAuth2"}}),
        "",
    );
}

#[test]
fn a_connection_is_checked() {
    check(SERVER, json!({"transport": "sse"}), "Error M1 depot");
    check(SERVER, json!({"url": "http://elsewhere.test"}), "Error M2 depot");
    check(SERVER, json!({"url": "https://tools.depot.test.other.test/"}), "Error M2 depot");
    check(SERVER, json!({"auth": {"type": "apikey"}}), "Warning M3 depot");
    for auth in [json!({"type": "none"}), json!({"type": "basic"}), json!({})] {
        check(SERVER, json!({"auth": auth}), "Error M3 depot");
    }
    let scopes = ["*", "ALL", "full-access", "parcels:*", "api://depot/*", "install", "Parcels.Read.All"];
    check(SERVER, json!({"auth": {"type": "oauth2", "scopes": scopes}}), &["Error M4 depot"; 5].join(", "));
    for allow_all in [json!(true), json!("false"), json!(null)] {
        check(SERVER, json!({"allowAll": allow_all}), "Error M5 depot");
    }
}

#[test]
fn what_is_enabled_is_held_against_what_is_served() {
    check(SERVER, json!({"enabledTools": []}), "Info M7 depot/reroute, Info M7 depot/track");
    check(
        SERVER,
        json!({"enabledTools": ["reroute", "Track"]}),
        "Info M7 depot/track, Warning M7 depot/Track",
    );
    check(SERVER, json!({"enabledTools": ["track", "reroute", "track"]}), "Error M6 depot/track");
    check(
        SERVER,
        json!({"name": "Depot", "enabledTools": ["track"]}),
        "Error M7 Depot, Warning M7 Depot/track",
    );
    check(SERVER, json!({"name": "yard", "enabledTools": ["track"]}), "Warning M7 yard/track");
    let renamed = "Warning M6 depot/re route, Info M7 depot/re route, Warning M7 depot/reroute";
    check("/snapshot/servers/depot/1", json!({"name": "re route"}), renamed);
}

#[test]
fn an_approval_covers_one_definition() {
    let (track, reroute) = (format!("{SERVER}/toolReview/0"), format!("{SERVER}/toolReview/1"));
    check("/snapshot/servers/depot/0", json!({"description": "Any parcel."}), "Error M8 depot/track");
    check("/snapshot/servers/depot/0", json!({"title": "Track", "annotations": {}}), "");
    check(SERVER, json!({"toolReview": null}), "Error M8 depot/track, Error M8 depot/reroute");
    check(&track, json!({"approvedSha256": "abc"}), "Error M8 depot/track");
    let capitals = sample().pointer(&track).unwrap()["approvedSha256"].as_str().unwrap().to_uppercase();
    check(&track, json!({"approvedSha256": capitals}), "");
    check(&track, json!({"access": null}), "Error M9 depot/track");
    check(&reroute, json!({"approvalGate": "true"}), "Error M9 depot/reroute");

    let mut twice = sample();
    let served = twice["snapshot"]["servers"]["depot"].as_array_mut().unwrap();
    served.push(json!({"name": "track", "inputSchema": {}}));
    assert_eq!(found(&twice, Platform::CopilotStudio), "Error M8 depot/track");
}

#[test]
fn a_keyword_counts_at_any_depth_and_a_name_does_not() {
    let faults = |schema| format!("{:?}", schema_faults(&schema).iter().map(|own| own.0).collect::<Vec<_>>());
    let all = json!({"anyOf": [{"Enum": [1]}, {"items": {"exclusiveMinimum": 0, "type": ["a"]}}, {"$ref": "#"}, {"$ref": "#"}]});
    assert_eq!(faults(all), "[Error, Warning, Error, Info]");
    assert_eq!(faults(json!({"properties": {"enum": {}, "$ref": {}, "exclusiveMinimum": {}}})), "[]");
    assert_eq!(
        faults(json!({"properties": {"type": {"type": ["a"]}, "properties": {"enum": []}}})),
        "[Warning, Info]"
    );
    assert_eq!(faults(json!({"exclusiveMinimum": true})), "[]");
}

#[test]
fn computer_use_is_checked() {
    let access =
        |websites| json!({"accessControl": {"enabled": true, "websites": websites, "apps": [null, ""]}});
    check(ENTRY, json!({"machine": {"type": "hostedBrowser"}}), "Error C1 customs");
    check(ENTRY, json!({"machine": {"type": "byom"}}), "Warning C1 customs");
    check(ENTRY, access(json!([""])), "Error C2 customs, Error C5 customs");
    check(ENTRY, access(json!(["*", "CUSTOMS.test"])), "Error C2 customs");
    check(ENTRY, access(json!(["*.test"])), "Error C5 customs");
    check(ENTRY, json!({"enforceHttps": null}), "Error C3 customs");
    check(ENTRY, json!({"agentShared": true}), "Error C4 customs");
    check(
        ENTRY,
        json!({"storedCredentials": [{"type": "Desktop", "store": "internal"}]}),
        "Warning C5 customs",
    );
    check(ENTRY, json!({"humanSupervision": {"reviewers": [""]}}), "Error C6 customs");
    check(ENTRY, json!({"humanSupervision": {"reviewers": ["omar@depot.test"]}}), "Warning C6 customs");
    check(
        ENTRY,
        json!({"model": {"name": "Other", "creditsPerStep": 1}}),
        "Error C6 customs, Error C7 customs",
    );
    for steps in [json!(41), json!(null), json!(-1)] {
        check(ENTRY, json!({"maxStepsPerRun": steps}), "Error C7 customs");
    }
    check("/design/policy", json!({"maxCreditsPerRun": null}), "Error C7 customs");
    check(ENTRY, json!({"useCase": "Hiring-Scoring", "logging": {}}), "Error C8 customs, Warning C9 customs");

    let mut trial = changed(ENTRY, &json!({"machine": {"type": "hostedBrowser"}, "storedCredentials": [{}]}));
    trial["design"]["environment"] = "test".into();
    assert_eq!(found(&trial, Platform::CopilotStudio), "");
}

#[test]
fn our_own_agents_are_not_held_to_another_products_limits() {
    let limits =
        json!({"machine": {"type": "hostedBrowser"}, "model": {}, "logging": {}, "enforceHttps": false});
    let mut both = changed(ENTRY, &limits);
    both["snapshot"]["servers"]["depot"][0]["inputSchema"]["$ref"] = "#".into();
    both["design"]["mcpServers"][0]["urlAllowed"] = true.into();
    assert_eq!(found(&both, Platform::Steadyhand), "Error M8 depot/track, Error C3 customs");
}

#[test]
fn a_missing_part_is_an_error_in_the_input() {
    let missing =
        [("/design", "policy"), ("/design", "computerUse"), ("/design", "schemaVersion"), (SERVER, "auth")];
    for (place, key) in missing.into_iter().chain([(SERVER, "enabledTools"), (ENTRY, "logging")]) {
        let problem = inputs(&changed(place, &json!({key: null}))).0.design().err().unwrap();
        assert!(problem.message.contains(key), "{problem}");
    }
    assert!(inputs(&changed("/snapshot", &json!({"schemaVersion": 2}))).1.snapshot().is_err());
}

#[test]
fn a_fingerprint_is_of_canonical_json() {
    let schema = serde_json::from_str(r#"{"b": [1.0, 1E21, 1e-5], "B": "\u2028é", "$": -0.0}"#).unwrap();
    let canonical = "{\"description\":null,\"inputSchema\":{\"$\":0,\"B\":\"\u{2028}é\",\"b\":[1,1e+21,0.00001]},\"name\":\"a\"}";
    assert_eq!(fingerprint("a", None, &schema), hex::encode(Sha256::digest(canonical)));
}
