use std::fs;

use sha2::{Digest, Sha256};
use steadyhand_core::evidence::{Evidence, RunEnd, RunStart, Status, Step};
use steadyhand_core::journal::{Journal, Settlement, State};
use steadyhand_core::{Code, Problem};
use steadyhand_store::{Filter, Store};

use crate::support::*;

on_both!(
    a_purged_run_says_so_and_its_row_stays_filed,
    a_shared_screenshot_goes_with_the_last_run_that_shows_it,
    a_download_reaches_every_process_until_its_run_is_purged,
    nothing_is_purged_if_one_run_has_not_ended,
    a_removal_without_a_signed_tombstone_shows,
);

async fn purge(store: &Store, run: &str) {
    store.purge(&[run.into()], "older than 30 days").await.unwrap();
}

#[tokio::test]
async fn what_is_purged_is_in_no_file() {
    let home = Home::new();
    let (store, other_process) = (home.open().await, home.open().await);
    let ids: Vec<String> = (0..80).map(|number| format!("run-{number}")).collect();
    let mark = |id: &str| format!("<held by {id}>");
    for (index, id) in ids.iter().enumerate() {
        // From a few words to several pages of the database.
        let text = || mark(id).repeat(1 + index * index % 700);
        store.begin(RunStart {
            instructions: text(),
            inputs: [("serial".into(), mark(id))].into(),
            ..start(id)
        });
        store.steps(id, vec![Step { value: Some(text()), ..step(1) }], screenshot(&mark(id)));
        let error = Some(Problem::new(Code::SiteRejected, mark(id)));
        store.end(id, RunEnd { outputs: outputs(&mark(id)), error, ..end(Status::Failed) });
        fs::create_dir(store.downloads(id)).unwrap();
        fs::write(store.downloads(id).join("receipt.txt"), mark(id)).unwrap();
    }
    store.flush().await.unwrap();
    let (even, odd): (Vec<_>, Vec<_>) =
        ids.into_iter().partition(|id| id.ends_with(['0', '2', '4', '6', '8']));
    for (runs, kept) in [(&even, &odd[..]), (&odd, &[])] {
        other_process.purge(runs, "old").await.unwrap();
        assert_eq!(findings(&store).await, "");
        let bytes: Vec<u8> = home.files_and_folders().iter().flat_map(fs::read).flatten().collect();
        let on_disk = String::from_utf8_lossy(&bytes);
        assert!(runs.iter().all(|id| !on_disk.contains(&mark(id))));
        assert!(kept.iter().all(|id| on_disk.contains(&mark(id))));
    }
}

async fn a_purged_run_says_so_and_its_row_stays_filed() {
    let home = Home::new();
    let store = home.open().await;
    store.claim(&claim("a", "A")).await.unwrap();
    store.settle("a", &Settlement::Filed(outputs("WC-1"))).await.unwrap();
    record(&store, "a", Status::Completed).await;
    home.sql("journal.db", "UPDATE claims SET owner = 'long gone'").await;
    let before = store.audit(None).await.unwrap();
    purge(&store, "a").await;
    purge(&store, "a").await;

    let after = store.audit(Some(&before.head)).await.unwrap();
    assert_eq!((after.entries, after.findings), (before.entries + 1, vec![]));
    let run = store.get("a").await.unwrap();
    assert!(store.replay(&run).await.unwrap().contains("older than 30 days"));
    assert!(run.steps.is_empty() && run.inputs.is_empty() && run.outputs.is_empty());
    assert_eq!(store.screenshot("a", 2).await.unwrap(), None);
    let listed = store.list(&Filter::default()).await.unwrap().remove(0);
    assert_eq!((listed.status, &*listed.tool, listed.purged), (Status::Completed, "File claim", run.purged));
    let record = store.lookup(&scope("claims"), &claim("a", "A").key).await.unwrap().unwrap();
    assert_eq!(record.state, State::Filed(outputs("WC-1")));
}

async fn a_shared_screenshot_goes_with_the_last_run_that_shows_it() {
    let home = Home::new();
    let store = home.open().await;
    for id in ["a", "b"] {
        store.begin(start(id));
        store.steps(id, vec![step(1)], screenshot("same"));
        store.end(id, end(Status::Completed));
    }
    purge(&store, "a").await;
    assert_eq!(findings(&store).await, "");
    let file = store.get("b").await.unwrap().steps.remove(0).screenshot.unwrap();
    assert!(home.has(&file).await);
    purge(&store, "b").await;
    assert!(!home.has(&file).await);
}

async fn a_download_reaches_every_process_until_its_run_is_purged() {
    let home = Home::new();
    let (store, other) = (home.open().await, home.open().await);
    fs::create_dir(store.downloads("a")).unwrap();
    fs::write(store.downloads("a").join("Zoë's receipt.txt"), "paid").unwrap();
    record(&store, "a", Status::Completed).await;
    let receipt = async || other.download("a", "Zoë's receipt.txt".as_ref()).await.unwrap();
    assert_eq!(receipt().await.unwrap(), b"paid");
    purge(&other, "a").await;
    assert_eq!(receipt().await, None);
}

async fn nothing_is_purged_if_one_run_has_not_ended() {
    let home = Home::new();
    let store = home.open().await;
    record(&store, "a", Status::Completed).await;
    store.begin(start("b"));
    assert_eq!(store.purge(&["a".into(), "b".into()], "old").await.unwrap_err().code, Code::Conflict);
    purge(&store, "..").await;
    assert_eq!(store.get("a").await.unwrap().steps.len(), 3);
}

#[tokio::test]
async fn a_purge_that_failed_or_was_overtaken_is_finished_by_the_next() {
    let home = Home::new();
    let store = home.open().await;
    record(&store, "a", Status::Unknown).await;
    fs::write(store.downloads("a"), "not a folder").unwrap();
    assert_eq!(store.purge(&["a".into()], "old").await.unwrap_err().code, Code::StoreFailed);
    fs::remove_file(store.downloads("a")).unwrap();
    fs::create_dir(store.downloads("a")).unwrap();
    purge(&store, "a").await;
    assert!(!store.downloads("a").exists());

    store.settle_unknown("a", Some(outputs("WC-7")), "Ann").await.unwrap();
    assert_eq!(store.get("a").await.unwrap().outputs, outputs("WC-7"));
    purge(&store, "a").await;
    let run = store.get("a").await.unwrap();
    assert_eq!((run.status, run.outputs.len()), (Status::Completed, 0));
    assert_eq!(findings(&store).await, "");
}

async fn a_removal_without_a_signed_tombstone_shows() {
    let body = serde_json::json!({ "step": step(1) });
    let hollow = format!("#{}", hex::encode(Sha256::digest(body.to_string())));
    for (change, finding) in [
        (
            format!("UPDATE entries SET body = '{hollow}' WHERE seq = 8"),
            "run b: 1 of the entries lost their contents",
        ),
        ("DELETE FROM entries WHERE seq = 10".into(), "run a: 6 of the entries lost their contents"),
        ("UPDATE entries SET run = 'b' WHERE seq = 10".into(), "run b: the record of its purge was changed"),
        ("DELETE FROM entries WHERE seq = 2".into(), "run a: 1 entry was removed"),
    ] {
        let home = Home::new();
        let store = home.open().await;
        record(&store, "a", Status::Completed).await;
        store.begin(start("b"));
        store.steps("b", vec![serde_json::from_value(body["step"].clone()).unwrap()], None);
        store.end("b", end(Status::Completed));
        purge(&store, "a").await;
        home.sql("evidence.db", &change).await;
        let found = findings(&store).await;
        assert!(found.contains(finding) && !found.contains("the step was changed"), "{change}\n{found}");
    }
}
