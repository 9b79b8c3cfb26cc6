use std::fs;

use steadyhand_core::evidence::{Evidence, Status};
use steadyhand_core::journal::Journal;
use steadyhand_store::Store;

use crate::support::*;

on_both!(
    an_edited_entry_is_named,
    reordered_and_added_entries_show,
    removals_show,
    an_edit_to_any_column_of_the_index_shows,
    a_changed_or_missing_screenshot_shows,
    a_removed_seal_is_not_forgotten,
    wiped_evidence_shows_through_the_journal,
);

/// The runs a, b and c as entries 1 to 18, and the resolution of c as entry 19.
async fn three_runs(home: &Home) -> Store {
    let store = home.open().await;
    for (id, status) in [("a", Status::Completed), ("b", Status::Failed), ("c", Status::Unknown)] {
        record(&store, id, status).await;
    }
    store.settle_unknown("c", Some(outputs("WC-3")), "Ann").await.unwrap();
    assert_eq!(findings(&store).await, "");
    store
}

async fn shows(change: &str, finding: &str) {
    let home = Home::new();
    let store = three_runs(&home).await;
    home.sql("evidence.db", change).await;
    let found = findings(&store).await;
    assert!(found.contains(finding), "{change}\n{found}");
    record(&store, "later", Status::Completed).await;
    assert_ne!(findings(&store).await, "", "a later run covered up: {change}");
}

async fn an_edited_entry_is_named() {
    let edit = |seq: u32, from: &str, to: &str| {
        format!("UPDATE entries SET body = REPLACE(body, '{from}', '{to}') WHERE seq = {seq}")
    };
    shows(&edit(7, "S-1", "S-2"), "run b: its start was changed").await;
    shows(&edit(9, "button", "link"), "run b, step 2: the step was changed").await;
    shows(&edit(11, "[2,3]", "[1,3]"), "run b, step 1: the record of its screenshot was changed").await;
    shows(&edit(12, "failed", "completed"), "run b: its end was changed").await;
    shows(&edit(19, "Ann", "Bob"), "run c: its resolution was changed").await;
    shows(&edit(9, "}}", ""), "run b: an entry was changed").await;
    shows("UPDATE entries SET run = 'a' WHERE seq = 9", "run a, step 2").await;
    shows("UPDATE entries SET previous = '' WHERE seq = 9", "run b, step 2").await;
    shows("UPDATE entries SET signature = '' WHERE seq = 9", "run b, step 2").await;
}

#[tokio::test]
async fn an_entry_that_is_no_text_shows() {
    shows("UPDATE entries SET body = x'ff' WHERE seq = 9", "damaged").await;
}

async fn reordered_and_added_entries_show() {
    let swap =
        "UPDATE entries SET seq = -seq WHERE seq IN (8, 9); UPDATE entries SET seq = 17 + seq WHERE seq < 0";
    shows(swap, "run b, step 2: the step was changed, moved").await;
    for seq in [0, 20] {
        let copy = format!(
            "INSERT INTO entries SELECT {seq}, run, body, previous, signature FROM entries WHERE seq = 2"
        );
        shows(&copy, "run a, step 1").await;
    }
}

async fn removals_show() {
    let without =
        |run: &str| format!("DELETE FROM entries WHERE run IN ({run}); DELETE FROM runs WHERE id IN ({run})");
    shows("DELETE FROM entries WHERE seq = 9", "run b, step 2: the step was removed").await;
    shows("DELETE FROM entries WHERE seq = 19", "run c: 1 entry was removed from the end").await;
    shows("DELETE FROM runs WHERE id = 'b'", "run b: it was removed from the list").await;
    shows(&without("'a'"), "run b: 6 entries were removed before its start").await;
    shows(&without("'b'"), "run c: 6 entries were removed before its start, after run a").await;
    shows(&without("'c'"), "7 entries were removed from the end").await;
    shows(&without("'a', 'b', 'c'"), "19 entries were removed from the end").await;
}

async fn an_edit_to_any_column_of_the_index_shows() {
    for column in
        ["id", "tool", "tool_id", "owner", "status", "steps", "started_at", "start_entry", "end_entry"]
    {
        shows(&format!("UPDATE runs SET {column} = 1 WHERE id = 'b'"), "run b").await;
    }
}

async fn a_changed_or_missing_screenshot_shows() {
    let home = Home::new();
    let store = three_runs(&home).await;
    let file = store.get("b").await.unwrap().steps.remove(1).screenshot.unwrap();
    home.replace(&file, Some(jpeg("x"))).await;
    assert!(findings(&store).await.starts_with("run b, step 2: its screenshot was changed"));
    home.replace(&file, None).await;
    assert!(findings(&store).await.starts_with("run b, step 2: its screenshot is missing"));
}

async fn a_removed_seal_is_not_forgotten() {
    let home = Home::new();
    let store = three_runs(&home).await;
    home.remove_seal().await;
    assert!(findings(&store).await.contains("the seal was removed"));
    record(&store, "later", Status::Completed).await;
    assert!(findings(&store).await.contains("the seal was removed"));
}

#[tokio::test]
async fn a_seal_that_a_kill_left_behind_is_no_tampering_but_a_noted_head_shows_a_rollback() {
    let home = Home::new();
    let store = three_runs(&home).await;
    let seal = home.path().join("evidence.seal");
    let old_seal = fs::read(&seal).unwrap();
    record(&store, "d", Status::Completed).await;
    fs::write(&seal, old_seal).unwrap();
    let head = store.audit(None).await.unwrap().head;
    assert_eq!(store.audit(Some(&head)).await.unwrap().findings, []);

    home.sql("evidence.db", "DELETE FROM entries WHERE run = 'd'; DELETE FROM runs WHERE id = 'd'").await;
    assert!(store.audit(Some(&head)).await.unwrap().findings[0].what.contains("put back"));
}

async fn wiped_evidence_shows_through_the_journal() {
    let home = Home::new();
    let store = home.open().await;
    store.claim(&claim("a", "A")).await.unwrap();
    record(&store, "a", Status::Completed).await;
    home.sql("journal.db", "UPDATE claims SET owner = 'long gone'").await;
    home.sql("evidence.db", "DELETE FROM entries; DELETE FROM runs").await;
    home.remove_seal().await;
    assert_eq!(findings(&store).await, "run a: the journal has its row, but its evidence was removed\n");
}

#[tokio::test]
async fn entries_signed_with_another_key_show() {
    let home = Home::new();
    let store = three_runs(&home).await;
    let stranger = Store::open(&home.path(), [8; 32]).await.unwrap();
    stranger.resolve("b", end(Status::Completed), "a stranger");
    stranger.flush().await.unwrap();
    assert!(findings(&store).await.contains("run b: its resolution was changed, moved or forged"));
}
