//! A trigger stands in for a full disk: like one, it makes SQLite give up the whole transaction.

use std::fs;

use serde_json::json;
use steadyhand_core::evidence::{Evidence, Status};
use steadyhand_core::journal::{Journal, Settlement, State};

use crate::support::*;

const FREE: &str = "DROP TRIGGER no_room";

fn fill(writes: &str) -> String {
    format!("CREATE TRIGGER no_room BEFORE {writes} BEGIN SELECT RAISE(ROLLBACK, 'disk is full'); END")
}

#[tokio::test]
async fn a_retry_writes_all_that_had_failed_once_and_in_order() {
    let home = Home::new();
    let store = home.open().await;
    home.execute("evidence.db", &fill("INSERT ON entries")).await;
    fs::write(home.path().join("screenshots"), "not a folder").unwrap();
    store.begin(start("a"));
    for number in 1..=3 {
        store.steps("a", vec![step(number)], screenshot(&number.to_string()));
        store.log(json!(number));
        assert!(store.retry_writes().await.is_err());
    }
    store.end("a", end(Status::Completed));
    home.execute("evidence.db", FREE).await;
    assert!(store.retry_writes().await.is_err() && store.check().await.is_err());

    fs::remove_file(home.path().join("screenshots")).unwrap();
    store.retry_writes().await.unwrap();
    store.check().await.unwrap();
    let run = store.get("a").await.unwrap();
    assert_eq!((run.status, run.steps.len()), (Status::Completed, 3));
    assert_eq!(store.screenshot("a", 2).await.unwrap().unwrap(), &*jpeg("2"));
    let events = store.events(None, false, 9).await.unwrap();
    assert_eq!(events.into_iter().map(|(_, event)| event).collect::<Vec<_>>(), [1, 2, 3]);
    assert_eq!(findings(&store).await, "");
}

#[tokio::test]
async fn what_did_not_fit_in_memory_is_counted_in_the_log() {
    let home = Home::new();
    let store = home.open().await;
    home.execute("evidence.db", &fill("INSERT ON entries")).await;
    store.begin(start("a"));
    store.steps("a", (1..=16_400).map(step).collect(), None);
    store.end("a", end(Status::Completed));
    assert!(store.flush().await.is_err());
    home.execute("evidence.db", FREE).await;
    store.retry_writes().await.unwrap();

    let (_, event) = store.events(None, true, 1).await.unwrap().remove(0);
    assert_eq!((&event["kind"], &event["entries"]), (&json!("evidence_lost"), &json!(16)));
    let run = store.get("a").await.unwrap();
    assert_eq!((run.status, run.steps.len()), (Status::Completed, 16_384));
}

#[tokio::test]
async fn a_claim_that_could_not_be_settled_does_not_stay_in_flight() {
    let home = Home::new();
    let store = home.open().await;
    home.execute("journal.db", &fill("UPDATE ON claims")).await;
    store.claim(&claim("a", "A")).await.unwrap();
    assert!(store.settle("a", &Settlement::Filed(outputs("WC-1"))).await.is_err());
    assert!(store.retry_writes().await.is_err());
    home.execute("journal.db", FREE).await;
    store.retry_writes().await.unwrap();
    let record = store.lookup(&scope("claims"), &claim("a", "A").key).await.unwrap().unwrap();
    assert_eq!(record.state, State::Filed(outputs("WC-1")));
}
