use serde_json::json;
use steadyhand_core::evidence::Status;
use steadyhand_store::Filter;

use crate::support::*;

on_both!(events_are_paged_both_ways_and_are_no_runs, an_edited_or_removed_event_shows,);

async fn events_are_paged_both_ways_and_are_no_runs() {
    let home = Home::new();
    let store = home.open().await;
    for number in 0..5 {
        store.log(json!({ "number": number }));
        record(&store, &number.to_string(), Status::Completed).await;
    }
    store.purge(&["".into(), "1".into()], "old").await.unwrap();
    for (newest_first, expected) in
        [(false, json!([[0, 1], [2, 3], [4]])), (true, json!([[4, 3], [2, 1], [0]]))]
    {
        let (mut after, mut pages) = (None, Vec::new());
        while let page @ [.., (last, _)] = &store.events(after, newest_first, 2).await.unwrap()[..] {
            after = Some(*last);
            pages.push(page.iter().map(|(_, event)| event["number"].clone()).collect::<Vec<_>>());
        }
        assert_eq!(json!(pages), expected);
    }
    assert_eq!(store.list(&Filter::default()).await.unwrap().len(), 5);
    assert!(store.find("").await.unwrap().is_none());
    let audit = store.audit(None).await.unwrap();
    assert_eq!((audit.runs, audit.findings), (5, vec![]));
}

async fn an_edited_or_removed_event_shows() {
    for (change, finding) in [
        ("UPDATE entries SET body = REPLACE(body, 'Ann', 'Bob')", "an event of the log was changed"),
        ("DELETE FROM entries WHERE seq = 1", "1 entry was removed before"),
    ] {
        let home = Home::new();
        let store = home.open().await;
        store.log(json!({ "by": "Ann" }));
        record(&store, "a", Status::Completed).await;
        home.sql("evidence.db", change).await;
        assert!(findings(&store).await.contains(finding), "{change}");
    }
}
