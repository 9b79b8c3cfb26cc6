use steadyhand_core::Code;
use steadyhand_core::journal::{Claim, History, Identity, Journal, Mismatch, Settlement, State};
use steadyhand_store::Store;

use crate::support::*;

on_both!(
    a_claim_stands_in_the_way_until_it_is_known_not_to_be_filed,
    what_is_filed_stays_filed,
    a_replaced_record_comes_back_if_nothing_is_filed,
    a_changed_key_waits_for_a_choice_and_keeping_finds_the_rows_again,
    a_key_that_merges_rows_loses_none_of_them,
    history_cannot_be_kept_under_an_input_that_it_never_had,
    a_fresh_start_treats_every_row_as_new,
    a_renamed_tool_is_recognised_by_its_file_or_its_steps,
    a_batch_cannot_claim_under_a_key_that_another_has_changed,
    look_ups_made_together_each_get_their_own_top_claim,
);

fn identity(tool_id: &str, key: &[&str]) -> Identity {
    let key = key.iter().map(ToString::to_string).collect();
    Identity { scope: scope(tool_id), key, path: "tool.yaml".into(), instructions_digest: "steps".into() }
}

async fn file(store: &Store, claim: Claim) {
    assert_eq!(store.claim(&claim).await.unwrap(), None);
    assert!(store.settle(&claim.run, &Settlement::Filed(outputs(&claim.run))).await.unwrap());
}

async fn state(store: &Store, tool_id: &str, names: &[&str], serial: &str) -> Option<State> {
    let record = store.lookup(&scope(tool_id), &key(names, &values(serial, "today"))).await.unwrap();
    record.map(|record| record.state)
}

fn filed(run: &str) -> Option<State> {
    Some(State::Filed(outputs(run)))
}

async fn with_history(home: &Home) -> Store {
    let store = home.open().await;
    assert_eq!(store.register(&identity("claims", &["serial"]), None).await.unwrap(), None);
    file(&store, claim("a", "A")).await;
    file(&store, claim("b", "B")).await;
    store
}

async fn a_claim_stands_in_the_way_until_it_is_known_not_to_be_filed() {
    let home = Home::new();
    let store = home.open().await;
    let in_the_way = async || store.claim(&claim("second", "A")).await.unwrap().map(|record| record.state);
    assert_eq!(store.claim(&claim("first", "A")).await.unwrap(), None);
    assert_eq!(store.claim(&claim("first", "A")).await.unwrap(), None, "a run may commit several times");
    assert_eq!(in_the_way().await, Some(State::InFlight));
    assert!(store.settle("first", &Settlement::Unknown).await.unwrap());
    assert_eq!(in_the_way().await, Some(State::Unknown));
    assert!(store.settle("first", &Settlement::NotFiled).await.unwrap());
    assert_eq!(in_the_way().await, None);
}

async fn what_is_filed_stays_filed() {
    let home = Home::new();
    let store = with_history(&home).await;
    assert!(!store.settle("a", &Settlement::NotFiled).await.unwrap());
    assert!(!store.settle("a", &Settlement::Unknown).await.unwrap());
    assert_eq!(state(&home.open().await, "claims", &["serial"], "A").await, filed("a"));
    assert_eq!(state(&store, "other", &["serial"], "A").await, None);
}

async fn a_replaced_record_comes_back_if_nothing_is_filed() {
    let home = Home::new();
    let store = with_history(&home).await;
    let again = |run: &str, replaces: &str| Claim { replaces: Some(replaces.into()), ..claim(run, "A") };
    assert_eq!(store.claim(&again("again", "a")).await.unwrap(), None);
    for replaces in ["a", "again"] {
        assert_eq!(store.claim(&again("rival", replaces)).await.unwrap().unwrap().run, "again");
    }
    store.settle("again", &Settlement::NotFiled).await.unwrap();
    assert_eq!(state(&store, "claims", &["serial"], "A").await, filed("a"));
    file(&store, again("third", "a")).await;
    assert_eq!(state(&store, "claims", &["serial"], "A").await, filed("third"));
}

async fn a_changed_key_waits_for_a_choice_and_keeping_finds_the_rows_again() {
    let home = Home::new();
    let store = with_history(&home).await;
    let wider = identity("claims", &["date", "serial"]);
    for _ in 0..2 {
        let mismatch = store.register(&wider, None).await.unwrap();
        assert_eq!(mismatch, Some(Mismatch::Key { was: vec!["serial".into()], rows: 2 }));
    }
    assert_eq!(store.register(&wider, Some(History::Keep)).await.unwrap(), None);
    assert_eq!(store.register(&wider, None).await.unwrap(), None);
    assert_eq!(state(&store, "claims", &["date", "serial"], "B").await, filed("b"));
}

async fn a_key_that_merges_rows_loses_none_of_them() {
    let home = Home::new();
    let store = with_history(&home).await;
    store.register(&identity("claims", &["date"]), Some(History::Keep)).await.unwrap();
    assert_eq!(state(&store, "claims", &["date"], "A").await, filed("b"));
    store.register(&identity("claims", &["serial"]), Some(History::Keep)).await.unwrap();
    assert_eq!(state(&store, "claims", &["serial"], "A").await, filed("a"));
}

async fn history_cannot_be_kept_under_an_input_that_it_never_had() {
    let home = Home::new();
    let store = with_history(&home).await;
    let problem = store.register(&identity("claims", &["region"]), Some(History::Keep)).await.unwrap_err();
    assert!(problem.code == Code::HistoryChanged && problem.message.contains("region"), "{problem}");
    assert_eq!(state(&store, "claims", &["serial"], "A").await, filed("a"));
}

async fn a_fresh_start_treats_every_row_as_new() {
    let home = Home::new();
    let store = with_history(&home).await;
    assert_eq!(store.register(&identity("claims", &["date"]), Some(History::Fresh)).await.unwrap(), None);
    assert_eq!(store.register(&identity("claims", &["date"]), None).await.unwrap(), None);
    assert_eq!(state(&store, "claims", &["serial"], "A").await, None);
}

async fn a_renamed_tool_is_recognised_by_its_file_or_its_steps() {
    let home = Home::new();
    let store = with_history(&home).await;
    let renamed = identity("renamed", &["serial"]);
    let moved = Identity { path: "moved.yaml".into(), ..renamed.clone() };
    let edited = Identity { instructions_digest: "edited".into(), ..renamed.clone() };
    for tool in [&moved, &edited] {
        assert_eq!(
            store.register(tool, None).await.unwrap(),
            Some(Mismatch::Id { was: "claims".into(), rows: 2 })
        );
    }
    let unrelated = Identity { instructions_digest: "other".into(), scope: scope("other"), ..moved };
    assert_eq!(store.register(&unrelated, None).await.unwrap(), None);

    store.register(&identity("copy", &["serial"]), Some(History::Fresh)).await.unwrap();
    assert_eq!(store.register(&identity("copy", &["serial"]), None).await.unwrap(), None);
    assert_eq!(state(&store, "copy", &["serial"], "A").await, None);

    store.register(&renamed, Some(History::Keep)).await.unwrap();
    assert_eq!(state(&store, "renamed", &["serial"], "A").await, filed("a"));
    let back = store.register(&identity("claims", &["serial"]), None).await.unwrap();
    assert_eq!(back, Some(Mismatch::Id { was: "renamed".into(), rows: 2 }));
}

async fn a_batch_cannot_claim_under_a_key_that_another_has_changed() {
    let home = Home::new();
    let store = with_history(&home).await;
    home.open().await.register(&identity("claims", &["date", "serial"]), Some(History::Keep)).await.unwrap();
    assert_eq!(store.claim(&claim("late", "A")).await.unwrap_err().code, Code::HistoryChanged);
}

#[tokio::test]
async fn a_claim_does_not_wait_for_evidence() {
    use steadyhand_core::evidence::Evidence;
    let home = Home::new();
    let store = home.open().await;
    let seal = std::fs::File::create(home.path().join("evidence.seal")).unwrap();
    seal.lock().unwrap();
    store.begin(start("a"));
    file(&store, claim("a", "A")).await;
    seal.unlock().unwrap();
    store.flush().await.unwrap();
}

async fn look_ups_made_together_each_get_their_own_top_claim() {
    let home = Home::new();
    let (reader, writer) = (home.open().await, home.open().await);
    let claims: Vec<_> = (0..300).map(|row| claim(&format!("run {row}"), &format!("S-{row}"))).collect();
    let runs_seen = async || {
        // Every key is asked for twice, and once under another tool.
        let (ours, other) = (scope("claims"), scope("other"));
        let asked =
            claims.iter().flat_map(|one| [&ours, &other, &ours].map(|at| reader.lookup(at, &one.key)));
        let records = futures_util::future::try_join_all(asked).await.unwrap();
        records.into_iter().map(|record| record.map(|record| record.run)).collect::<Vec<_>>()
    };
    let mut expected = vec![None; 900];
    assert_eq!(runs_seen().await, expected);

    for (row, first) in claims.iter().enumerate().step_by(23) {
        let mut top = first.clone();
        for layer in 0..=row % 3 {
            top = Claim { run: format!("run {row}.{layer}"), replaces: Some(top.run), ..top };
            assert_eq!(writer.claim(&top).await.unwrap(), None);
            writer.settle(&top.run, &Settlement::Filed(outputs("WC-1"))).await.unwrap();
        }
        (expected[row * 3], expected[row * 3 + 2]) = (Some(top.run.clone()), Some(top.run));
    }
    assert_eq!(runs_seen().await, expected);
}
