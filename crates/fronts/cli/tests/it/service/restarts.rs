//! What outlives a kill, a backup, a new key and retention.

use super::client::{Server, claim_tool};
use super::reviews::confirming;
use crate::claims_site::{Claims, filed, sheet};
use crate::harness::Desk;
use serde_json::json;
use steadyhand_testkit::{Response, Site};

const PASSPHRASE: &str = "a long enough passphrase\n";

#[test]
fn after_a_kill_the_queue_goes_on_and_a_backup_restores_to_the_same() {
    let claims = Claims::answering(|book, request| match (book.save(request), request.field("serial")) {
        (_, Some("SN-002")) => Response::never(),
        (saved, _) => saved,
    });
    let server = Server::start(&claims.desk);
    server.set(json!({"browsers": 2}));
    let tool = server.admin.make(claim_tool(&claims, json!({})));
    let waiting = server.admin.start(&server.admin.make(confirming(&claims, json!({}))), 9);
    server.admin.reaches(&waiting, "needs_input");
    let (batch, queued) =
        (server.admin.start_batch(&tool, &sheet(1..=3), json!({})), server.admin.start(&tool, 4));
    claims.site.wait_for(Site::PATIENCE, |request| request.field("serial") == Some("SN-002")).unwrap();
    let backup = claims.desk.path("home.zip").display().to_string();
    assert_eq!(claims.desk.steadyhand(&["admin", "rotate-key"]).code, Some(0));
    assert_eq!(claims.desk.steadyhand_with_input(&["admin", "backup", &backup], PASSPHRASE).code, Some(0));
    drop(server);

    let goes_on = |desk: &Desk| {
        let server = Server::start(desk);
        let admin = &server.admin;
        assert_eq!(admin.reaches(&waiting, "failed CANCELLED")["reviews"][0]["status"], "expired");
        assert_eq!(admin.reaches(&batch, "failed")["counts"], json!({"completed": 2, "unknown": 1}));
        admin.reaches(&queued, "completed");
        assert_eq!(
            ["active", "unknown"]
                .map(|status| admin.get(&format!("/sessions?status={status}")).items().len()),
            [0, 1]
        );
        assert_eq!(admin.post("/audit/verify", json!({})).data()["findings"], json!([]));
        admin.post(&format!("{batch}/rows/2/resolve"), json!({"filed": true})).data();
        admin.reaches(&batch, "completed");
    };
    goes_on(&claims.desk);
    assert_eq!(claims.book.sorted(), filed(1..=4));

    let restored = |flags: &[&str]| {
        let desk = Desk::new();
        let ran = desk.steadyhand_with_input(&[&["admin", "restore", &backup], flags].concat(), PASSPHRASE);
        assert_eq!(ran.code, Some(0), "{ran:#?}");
        desk
    };
    // Its queue has run since, so by default it does not run again.
    let desk = restored(&[]);
    let server = Server::start(&desk);
    for path in [&batch, &queued] {
        server.admin.reaches(path, "cancelled CANCELLED");
    }
    assert_eq!(server.admin.get(&batch).data()["counts"]["unknown"], 1);
    assert_eq!(claims.book.sorted(), filed(1..=4));
    goes_on(&restored(&["--keep-queue"]));
}

#[cfg(unix)]
#[test]
fn a_batch_that_the_servers_stop_cut_short_goes_on() {
    let claims = Claims::plain();
    let mut server = Server::start(&claims.desk);
    let tool = server.admin.make(claim_tool(&claims, json!({"guardrails": {"rows_per_minute": 1}})));
    let batch = server.admin.start_batch(&tool, &sheet(1..=2), json!({}));
    super::client::eventually(|| {
        server.admin.get(&format!("{batch}/rows")).items().pop().ok_or_else(String::new)
    });
    assert!(
        std::process::Command::new("kill").arg(server.process.id().to_string()).status().unwrap().success()
    );
    assert!(server.process.wait().unwrap().success());
    assert_eq!(
        Server::start(&claims.desk).admin.reaches(&batch, "completed")["counts"],
        json!({"completed": 2})
    );
    assert_eq!(claims.book.sorted(), filed(1..=2));
}

/// The shortest retention is a minute.
#[cfg(feature = "full")]
#[test]
fn retention_leaves_tombstones_the_journal_and_what_is_unknown() {
    let claims = Claims::answering(|book, request| {
        book.save(request).status(if request.field("serial") == Some("SN-002") { 500 } else { 200 })
    });
    let server = Server::start(&claims.desk);
    let (admin, tool) = (&server.admin, server.admin.make(claim_tool(&claims, json!({}))));
    let (unknown, single) = (admin.start(&tool, 2), admin.start(&tool, 1));
    assert_eq!(admin.reaches(&unknown, "unknown OUTCOME_UNKNOWN")["expires_at"], json!(null));
    let run = admin.reaches(&single, "completed");
    assert_eq!(run["retention_minutes"], 7 * 24 * 60);
    let batch = admin.start_batch(&tool, &sheet([3]), json!({}));
    admin.reaches(&batch, "completed");
    server.set(json!({"retention_minutes": 1}));
    let uploads = claims.desk.home().join("uploads");
    super::client::eventually(|| {
        (uploads.read_dir().unwrap().count() == 0).then_some(()).ok_or_else(String::new)
    });

    assert_eq!([&single, &batch, &unknown].map(|path| admin.get(path).status), [404, 404, 200]);
    let shown = claims.desk.steadyhand(&["runs", "show", run["id"].as_str().unwrap()]).stdout;
    assert!(shown.contains("purged") && !shown.contains("SN-001"), "{shown}");
    assert_eq!(claims.desk.steadyhand(&["runs", "audit"]).code, Some(0));
    admin.reaches(&admin.start(&tool, 1), "skipped");
    assert!(claims.desk.steadyhand(&["admin", "audit"]).stdout.contains("run.expired"));
}
