//! Saving, versions, sharing and executors.

use super::client::{Server, claim_tool, text};
use crate::claims_site::{Claims, filed};
use serde_json::json;
use std::io::{BufRead, BufReader};

#[test]
fn runs_use_the_published_version_and_a_new_name_keeps_the_journal() {
    let claims = Claims::plain();
    let server = Server::start(&claims.desk);
    let (admin, tool) = (&server.admin, server.admin.make(claim_tool(&claims, json!({"draft": true}))));
    admin.try_to_start(&tool, 1, json!({})).refused(409, "CONFLICT");
    admin.reaches(&admin.try_to_start(&tool, 1, json!({"test": true})).path_in(&tool.runs), "rehearsed");
    let publish = |version| admin.post(&format!("{}/publish", tool.path), json!({"version": version})).data();
    publish(1);
    admin
        .send("PATCH", &tool.path, json!({"draft": true, "guardrails": {"blocked_actions": ["submit"]}}))
        .data();
    assert_eq!(admin.reaches(&admin.start(&tool, 1), "completed")["tool_version"], 1);
    publish(2);
    admin.reaches(&admin.start(&tool, 2), "blocked ACTION_BLOCKED");
    publish(1);
    // A small change after a rollback does not bring back what was rolled back.
    admin.send("PATCH", &tool.path, json!({"use_case": "data-entry"})).data();
    admin.reaches(&admin.start(&tool, 2), "completed");

    admin.send("PUT", &tool.path, claim_tool(&claims, json!({"name": "Lodge claim"}))).data();
    admin.reaches(&admin.start(&tool, 1), "skipped");
    let shown = admin.get(&tool.path).data();
    assert_eq!(admin.send("PUT", &tool.path, shown.clone()).data()["journal_id"], "File claim");
    let yaml = admin.get(&format!("{}/yaml", tool.path)).text();
    assert_eq!(
        admin.send("PUT", &tool.path, json!({"yaml": yaml})).data()["instructions"],
        shown["instructions"]
    );
    admin.send("PATCH", &tool.path, json!({"key": ["amount"]})).data();
    admin.try_to_start(&tool, 1, json!({})).refused(409, "HISTORY_CHANGED");
    admin.reaches(&admin.try_to_start(&tool, 1, json!({"history": "keep"})).path_in(&tool.runs), "skipped");
    assert_eq!(
        (claims.book.sorted(), admin.get(&format!("{}/versions", tool.path)).items().len()),
        (filed([1, 2]), 7)
    );

    for (change, code) in [
        (json!({"guardrail": {}}), "INVALID_TOOL"),
        (
            json!({"instructions": "Open https://a.example and sign in with password hunter2."}),
            "INVALID_TOOL",
        ),
        (json!({"model": "nobody/nothing"}), "MODEL_NOT_SUPPORTED"),
    ] {
        assert!(!admin.send("PATCH", &tool.path, change).refused(422, code).to_string().contains("hunter2"));
    }
}

#[test]
fn people_see_their_own_and_sharing_a_makers_access_needs_her_yes() {
    let claims = Claims::plain();
    let server = Server::start(&claims.desk);
    let [maker, uma, rival] =
        [("mia", "maker"), ("uma", "user"), ("max", "maker")].map(|(name, role)| server.person(name, role));
    let tool = maker.make(claim_tool(&claims, json!({})));
    uma.try_to_start(&tool, 1, json!({})).refused(404, "NOT_FOUND");
    let (sharing, lent) = (format!("{}/sharing", tool.path), json!({"everyone": true, "lend_access": true}));
    maker.send("PUT", &sharing, json!({"people": ["uma@example.com"]})).refused(422, "CONSENT_REQUIRED");
    server.admin.send("PUT", &sharing, lent.clone()).refused(422, "CONSENT_REQUIRED");
    maker.send("PUT", &sharing, lent).data();
    rival
        .send("PATCH", &tool.path, json!({"instructions": "Open https://a.example."}))
        .refused(403, "FORBIDDEN");
    uma.try_to_start(&tool, 1, json!({"test": true})).refused(403, "FORBIDDEN");

    let path = uma.start(&tool, 1);
    assert_eq!(maker.reaches(&path, "completed")["account"], "mia@example.com");
    for part in ["", "/replay", "/steps/1/screenshot"] {
        rival.get(&format!("{path}{part}")).refused(404, "NOT_FOUND");
    }
    let seen = || {
        [&maker, &uma, &rival]
            .map(|person| [person.get("/sessions"), person.get("/tallies")].map(|list| list.items().len()))
    };
    assert_eq!(seen(), [[1, 1], [1, 1], [0, 0]]);
    server.set(json!({"share_activity": true}));
    assert_eq!(seen(), [[1, 1]; 3]);
    rival.post(&format!("{path}/cancel"), json!({})).refused(403, "FORBIDDEN");

    maker.send("PATCH", &tool.path, json!({"run_as": "user"})).data();
    maker.send("PUT", &sharing, json!({"everyone": true})).data();
    maker.send("PATCH", &tool.path, json!({"run_as": "maker"})).data();
    uma.try_to_start(&tool, 2, json!({})).refused(422, "CONSENT_REQUIRED");
}

#[test]
fn an_executor_does_the_allowed_actions_and_its_failure_is_no_deny() {
    const SECRET: &str = "sixteen or more characters";
    let mut claims = Claims::plain();
    claims.desk.set_env("STEADYHAND_SANDBOX_SECRET", SECRET);
    let (server, mut sandbox) =
        (Server::start(&claims.desk), claims.desk.spawn(&["sandbox", "--listen", "127.0.0.1:0"]));
    let url = BufReader::new(sandbox.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    server.set(json!({"builtin_browser": false}));
    let (admin, tool) = (
        &server.admin,
        server.admin.make(claim_tool(&claims, json!({"sandbox_url": url, "sandbox_secret": SECRET}))),
    );
    // Saving only looks at an address. It connects to nothing.
    for (url, why) in [
        ("nonsense", "full address"),
        ("ftp://127.0.0.1/", "https"),
        ("https://a:b@127.0.0.1/", ""),
        ("https://10.0.0.1/", "private"),
    ] {
        let error =
            admin.send("PATCH", &tool.path, json!({"sandbox_url": url})).refused(422, "INVALID_SANDBOX_URL");
        assert!(text(&error["details"]["reason"]).contains(why), "{error}");
    }
    assert_eq!(
        admin.send("PATCH", &tool.path, json!({"use_case": "data-entry"})).data()["has_sandbox_secret"],
        true
    );
    let shown = [&tool.path, &format!("{}/versions", tool.path), &format!("{}/yaml", tool.path), "/audit"];
    assert!(shown.iter().all(|path| !admin.get(path).text().contains(SECRET)));
    admin.reaches(&admin.start(&tool, 1), "completed");
    sandbox.kill().and_then(|()| sandbox.wait()).unwrap();
    admin.reaches(&admin.start(&tool, 2), "failed EXECUTOR_FAILED");
    assert_eq!(claims.book.sorted(), filed([1]));
}

#[test]
fn two_makers_tools_of_one_name_file_a_row_once_and_tell_nothing_of_each_other() {
    let claims = Claims::answering(|book, request| {
        book.save(request).status(if request.field("serial") == Some("SN-002") { 500 } else { 200 })
    });
    let server = Server::start(&claims.desk);
    let [mia, max] = ["mia", "max"].map(|name| server.person(name, "maker"));
    let [hers, his] = [&mia, &max].map(|maker| maker.make(claim_tool(&claims, json!({}))));
    assert!(max.send("PATCH", &his.path, json!({})).text().contains("Another maker's tool"));
    mia.reaches(&mia.start(&hers, 1), "completed");
    assert_eq!(max.reaches(&max.start(&his, 1), "skipped")["outputs"], json!({}));
    let [first, second] = [(&mia, &hers), (&max, &his)].map(|(maker, tool)| {
        let path = maker.start(tool, 2);
        maker.reaches(&path, "unknown OUTCOME_UNKNOWN");
        path
    });
    max.post(&format!("{second}/resolve"), json!({"filed": false})).refused(403, "FORBIDDEN");
    mia.post(&format!("{first}/resolve"), json!({"filed": true, "outputs": {"claim_number": "WC-1002"}}))
        .data();
    assert_eq!(max.reaches(&second, "completed")["outputs"], json!({}));
    assert_eq!(claims.book.sorted(), filed([1, 2]));
}
