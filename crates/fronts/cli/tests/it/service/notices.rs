//! Webhooks, chats, traces and the audit log, received by a loopback site.

use super::client::{Server, eventually, text};
use super::reviews::confirming;
use crate::claims_site::Claims;
use serde_json::json;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use steadyhand_core::signature::{HEADERS, is_genuine};
use steadyhand_testkit::{Response, Site};

#[test]
fn events_reach_those_who_may_see_them_signed_and_after_a_failure() {
    let has_failed = AtomicBool::new(false);
    let mut receiver = Site::builder()
        .route("/json", move |_| Response::empty(if has_failed.swap(true, SeqCst) { 204 } else { 503 }));
    for path in ["/slack", "/teams", "/otlp", "/siem", "/nosy"] {
        receiver = receiver.route(path, |_| Response::empty(200));
    }
    let (receiver, claims) = (receiver.route("/gone", |_| Response::empty(410)).start(), Claims::plain());
    let server = Server::start(&claims.desk);
    server.set(json!({"verbosity": "minimal"}));
    let (admin, maker, rex) =
        (&server.admin, server.person("mia", "maker"), server.person("rex", "reviewer"));
    let hook = |path: &str, format: &str, events| json!({"url": receiver.url(path), "format": format, "events": events});
    let secret = maker.post("/webhooks", hook("/json", "json", json!(["run.ended"]))).data()["secret"].take();
    maker.post("/webhooks", hook("/siem", "json", json!(["audit"]))).refused(403, "FORBIDDEN");
    admin.post("/webhooks", hook("/siem", "json", json!(["audit"]))).data();
    server.person("oli", "reviewer").post("/webhooks", hook("/nosy", "json", json!(null))).data();
    for (path, format) in [("/slack", "slack"), ("/teams", "teams"), ("/otlp", "otlp"), ("/gone", "json")] {
        rex.post("/webhooks", hook(path, format, json!(null))).data();
    }
    assert!(!admin.get("/webhooks").text().contains("/slack"));

    let path = maker.start(&maker.make(confirming(&claims, json!({"reviewers": ["rex@example.com"]}))), 1);
    let arrival =
        |path: &str| receiver.wait_for(Site::PATIENCE, |request| request.path == path).unwrap().text();
    for chat in ["/slack", "/teams"].map(arrival) {
        assert!(
            chat.contains("Claims desk") && chat.contains("/runs/") && !chat.contains("SN-001"),
            "{chat}"
        );
    }
    maker.reaches(&path, "needs_input");
    rex.post(&format!("{path}/confirm"), json!({"confirmed": true})).data();
    let posts =
        eventually(|| Some(receiver.posts("/json")).filter(|posts| posts.len() == 2).ok_or_else(String::new));
    assert_eq!(posts[0].header(HEADERS[0]), posts[1].header(HEADERS[0]));
    let signed = HEADERS.map(|name| posts[1].header(name).unwrap());
    assert!(is_genuine(&text(&secret).into(), signed, jiff::Timestamp::now(), &posts[1].body));
    assert_eq!(posts[1].json()["data"]["outputs"]["claim_number"], "WC-1001");
    assert!(arrival("/otlp").contains("resourceSpans"));
    for action in ["tool.saved", "run.queued", "review.answered", "run.ended"] {
        receiver
            .wait_for(Site::PATIENCE, |post| post.path == "/siem" && post.json()["data"]["action"] == action)
            .unwrap();
    }
    assert_eq!(
        (receiver.posts("/nosy").len(), rex.get("/webhooks").items()[3]["enabled"].clone()),
        (0, json!(false))
    );
}
