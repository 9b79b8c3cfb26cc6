//! Batches from an uploaded sheet.

use super::client::{Server, claim_tool, text};
use crate::claims_site::{Claims, filed, sheet};
use serde_json::json;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use steadyhand_testkit::Response;

#[test]
fn a_sheet_is_checked_whole_then_filed_and_given_back_with_its_results() {
    let is_fussy = Arc::new(AtomicBool::new(true));
    let fussy = is_fussy.clone();
    let claims = Claims::answering(move |book, request| match request.field("serial") {
        Some("SN-002") if fussy.load(SeqCst) => {
            Response::html(r#"<p role="alert" class="error">That serial number is not valid.</p>"#)
                .status(422)
        }
        _ => book.save(request),
    });
    let server = Server::start(&claims.desk);
    let (admin, tool) = (&server.admin, server.admin.make(claim_tool(&claims, json!({}))));
    let rows = sheet(1..=3).replace("Serial number", "Tag") + "SN-004,lots\n";
    let choice = json!({"upload_id": admin.upload("rows.csv", &rows)});
    assert_eq!(
        admin.post(&format!("{}/check-sheet", tool.path), choice.clone()).data()["unmatched"],
        json!({"serial_number": ["Tag"]})
    );
    let mut batch = json!({"tool_id": tool.id, "sheet": choice, "parallel": 2});
    batch["sheet"]["columns"] = json!({"serial_number": "Tag"});
    assert_eq!(
        admin.post(&tool.batches, batch.clone()).refused(422, "INVALID_SHEET")["details"]["faults"][0]["row"],
        4
    );

    batch["skip_invalid"] = json!(true);
    let path = admin.post(&tool.batches, batch).path_in(&tool.batches);
    assert_eq!(admin.reaches(&path, "failed")["counts"], json!({"completed": 2, "failed": 2}));
    is_fussy.store(false, SeqCst);
    admin.post(&format!("{path}/resume"), json!({})).data();
    let ended = admin.reaches(&path, "failed");
    assert_eq!(ended["counts"], json!({"completed": 3, "failed": 1}));
    assert_eq!(claims.book.sorted(), filed(1..=3));
    assert_eq!(admin.get(&format!("/sessions?batch_id={}", text(&ended["id"]))).items().len(), 4);
    let results = admin.get(&format!("{path}/results")).text();
    assert!(
        results.contains("SN-002,102,WC-1003,completed") && results.contains("SN-004,lots,,failed"),
        "{results}"
    );

    assert_eq!(
        admin.reaches(&admin.start_batch(&tool, &sheet(1..=3), json!({})), "completed")["counts"],
        json!({"skipped": 3})
    );
    let upload = admin.upload("rows.csv", &sheet(2..=5));
    let check = admin.post(&format!("{}/check-sheet", tool.path), json!({"upload_id": upload})).data();
    assert_eq!([&check["rows"], &check["filed_rows"]], [4, 2]);
    let proposed = admin.get(&format!("/uploads/{}/inputs", text(&upload))).items();
    assert_eq!([&proposed[0]["name"], &proposed[0]["example"]], ["serial_number", "SN-002"]);
    assert_eq!([&proposed[0]["input"]["type"], &proposed[1]["input"]["type"]], ["text", "number"]);
    admin.send("PATCH", &tool.path, json!({"key": null})).data();
    let keyless =
        json!({"tool_id": tool.id, "sheet": {"upload_id": admin.upload("rows.csv", &sheet(1..=3))}});
    assert_eq!(
        admin.post(&tool.batches, keyless).refused(422, "KEY_REQUIRED")["details"]["proposed_key"][0],
        "serial_number"
    );
}

#[test]
fn one_approval_of_a_rehearsal_covers_the_batch_and_only_a_reviewer_gives_it() {
    let claims = Claims::plain();
    let server = Server::start(&claims.desk);
    let (maker, reviewer) = (server.person("mia", "maker"), server.person("rex", "reviewer"));
    let guarded = json!({"guardrails": {"require_confirmation": ["submit"]}, "supervision": {"reviewers": ["Rex@example.com"]}});
    let tool = maker.make(claim_tool(&claims, guarded));
    let mut told = reviewer.listen();
    let rehearsal = maker.start_batch(
        &tool,
        &(sheet(1..=3) + "SN-004,lots"),
        json!({"rehearse": true, "skip_invalid": true}),
    );
    maker.reaches(&rehearsal, "failed");
    assert!(
        reviewer.get(&format!("{rehearsal}/rows")).items()[2]["would_send"].to_string().contains("SN-003")
    );
    let entered = reviewer.get(&format!("{rehearsal}/rows")).items()[2]["entered"].to_string();
    assert!(entered.contains("SN-003") && !entered.contains("the password of"), "{entered}");
    assert!(claims.book.sorted().is_empty());

    assert!(told("batch.approval_requested").contains("batch.approval_requested"));
    let approve = format!("{rehearsal}/approve");
    maker.post(&approve, json!({})).refused(403, "FORBIDDEN");
    let real = reviewer.post(&approve, json!({})).path_in(&tool.batches);
    reviewer.post(&approve, json!({})).refused(409, "CONFLICT");
    assert_eq!(maker.reaches(&real, "failed")["counts"], json!({"completed": 3, "failed": 1}));
    assert_eq!(maker.get(&format!("{real}/rows")).items()[0]["label"], "SN-001 · 101");
    assert_eq!(claims.book.sorted(), filed(1..=3));
    assert!(reviewer.get("/reviews").items().is_empty());
    reviewer.get(&format!("{real}/results")).refused(403, "FORBIDDEN");
}
