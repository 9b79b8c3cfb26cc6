//! `steadyhand runs`, on a home with a completed run and an unknown one.

use std::fs;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use steadyhand_core::evidence::Evidence;
use steadyhand_core::journal::{Claim, Journal, Scope, Settlement, State};
use steadyhand_runtime::secrets::Credentials;
use steadyhand_runtime::store::Store;

use crate::credentials::{outcome, steadyhand};
use crate::harness::Desk;

const PAGE_TEXT: &str = "Save\u{1b}[2J\u{9b}1m\u{202e}\nnow";

struct Recorded {
    desk: Desk,
    store: Store,
}

fn typed<T: DeserializeOwned>(value: Value) -> T {
    serde_json::from_value(value).unwrap()
}

fn scope() -> Scope {
    Scope { tool_id: "claims".into(), site: "portal.test".into() }
}

impl Recorded {
    async fn new() -> Self {
        let desk = Desk::new();
        let store =
            Store::open(&desk.home(), Credentials::open(&desk.home()).unwrap().signing_seed()).await.unwrap();
        for (row, id, status) in [(1, "run-aa", "completed"), (2, "run-bb", "unknown")] {
            let at = format!("2026-04-03T10:00:0{row}Z");
            store.begin(typed(json!({
                "id": id, "tool": "File claim", "tool_id": "claims", "instructions": "Select Save.",
                "row": row, "inputs": { "serial": "S-1" }, "started_at": at,
            })));
            let step = typed(json!({
                "number": 1, "kind": "click", "target": PAGE_TEXT, "fields": [], "reason": "Select Save.",
                "verdict": "allow", "result": "clicked", "point": { "x": 40, "y": 70 },
                "url": "https://portal.test/", "started_at": at, "duration_ms": 12,
            }));
            store.steps(id, vec![step], Some(Box::pin(async move { Some(Arc::from(id.as_bytes())) })));
            let outputs = json!({ "note": PAGE_TEXT });
            store.end(
                id,
                typed(json!({ "status": status, "outputs": outputs, "model_calls": 0, "ended_at": at })),
            );
        }
        let claim = Claim {
            scope: scope(),
            key: "row".into(),
            values: [].into(),
            run: "run-bb".into(),
            replaces: None,
        };
        store.claim(&claim).await.unwrap();
        store.settle("run-bb", &Settlement::Unknown).await.unwrap();
        store.flush().await.unwrap();
        Self { desk, store }
    }

    fn say(&self, arguments: &str) -> (i32, String) {
        outcome(&mut steadyhand(&self.desk, &format!("runs {arguments}")))
    }

    fn json(&self, arguments: &str) -> Vec<Value> {
        self.say(arguments).1.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    async fn journal(&self) -> Option<State> {
        self.store.lookup(&scope(), "row").await.unwrap().map(|record| record.state)
    }
}

#[tokio::test]
async fn runs_are_listed_and_shown_as_json() {
    let recorded = Recorded::new().await;
    let ids = |arguments| recorded.json(arguments).iter().map(|run| run["run"].clone()).collect::<Vec<_>>();
    assert_eq!(ids("list --json"), ["run-bb", "run-aa"]);
    assert_eq!(ids("list --json --status completed --tool claims"), ["run-aa"]);
    assert_eq!(ids("list --json --limit 1"), ["run-bb"]);

    let run = recorded.json("show aa --json").remove(0);
    let wanted = json!({ "run": "run-aa", "row": 1, "status": "completed", "error": null, "model_calls": 0 });
    assert!(wanted.as_object().unwrap().iter().all(|(name, value)| run.get(name) == Some(value)), "{run}");
    assert_eq!(run["outputs"]["note"], PAGE_TEXT);
    assert_eq!(fs::read(run["steps"][0]["screenshot"].as_str().unwrap()).unwrap(), b"run-aa");
    for wrong in ["show run-", "show zz", "list --status done"] {
        assert_eq!(recorded.say(wrong).0, 2, "{wrong}");
    }
}

#[tokio::test]
async fn page_text_cannot_drive_the_terminal() {
    let recorded = Recorded::new().await;
    for arguments in ["list", "list --json", "show aa", "show aa --json", "export aa"] {
        let (code, said) = recorded.say(arguments);
        assert!(
            code == 0 && said.contains("Save") && !said.contains(['\u{1b}', '\u{9b}', '\u{202e}']),
            "{said:?}"
        );
    }
    let shown = recorded.say("show aa").1;
    for part in ["1. click Save[2J1m now", "Select Save.", "allow", "40, 70", "for 12 ms", ".jpg"] {
        assert!(shown.contains(part), "{part} in {shown}");
    }
}

#[tokio::test]
async fn an_export_takes_its_kind_from_its_name() {
    let recorded = Recorded::new().await;
    let exported = |name: &str| {
        recorded.say(&format!("export aa --out {name}"));
        fs::read_to_string(recorded.desk.path(name)).ok()
    };
    assert_eq!(exported("run.json").unwrap(), recorded.say("export aa").1);
    assert!(exported("run.HTML").unwrap().contains("data:image/jpeg;base64,"));
    assert_eq!(exported("run.pdf"), None);
}

#[tokio::test]
async fn an_audit_names_the_run_and_step_that_were_changed() {
    let recorded = Recorded::new().await;
    assert_eq!(recorded.say("audit").0, 0);
    let run = recorded.json("show bb --json").remove(0);
    fs::write(run["steps"][0]["screenshot"].as_str().unwrap(), "another picture").unwrap();
    let (code, said) = recorded.say("audit");
    assert!(code == 1 && said.contains("run run-bb, step 1: its screenshot was changed"), "{said}");
}

#[tokio::test]
async fn only_an_unknown_run_is_resolved_and_only_once() {
    let recorded = Recorded::new().await;
    for wrong in ["resolve aa --not-filed", "resolve bb", "resolve bb --not-filed --output a=1"] {
        assert_eq!(recorded.say(wrong).0, 2, "{wrong}");
    }
    assert_eq!(recorded.journal().await, Some(State::Unknown));
    assert_eq!(recorded.say("resolve bb --filed --output number=007=x").0, 0);
    assert_eq!(recorded.say("resolve bb --not-filed").0, 2);
    assert_eq!(recorded.journal().await, Some(State::Filed(typed(json!({ "number": "007=x" })))));
    assert_eq!(recorded.json("show bb --json")[0]["status"], "completed");
    assert_eq!(recorded.say("audit").0, 0);
}

#[tokio::test]
async fn a_row_that_was_not_filed_is_free_again() {
    let recorded = Recorded::new().await;
    assert_eq!(recorded.say("resolve bb --not-filed").0, 0);
    assert_eq!(recorded.journal().await, None);
    assert_eq!(recorded.json("show bb --json")[0]["status"], "failed");
}

#[tokio::test]
async fn a_closed_pipe_is_no_error() {
    let recorded = Recorded::new().await;
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(outcome(steadyhand(&recorded.desk, "runs list").stdout(writer)), (0, String::new()));
}
