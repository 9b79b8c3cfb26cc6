//! Scores the sets in `tests/routing` with the real embedding model. `ROUTING_SET=tuning` runs the others.

use crate::desk::{Desk, tool};
use async_trait::async_trait;
use serde_json::Value;
use std::path::Path;
use std::sync::Arc;
use steadyhand_agent::{Act, Agenda, Entry, plan_plainly, tools_for};
use steadyhand_core::Problem;
use steadyhand_core::model::Meanings;
use steadyhand_meanings::{Consent, Embeddings, Offer, Settings};

struct NoDownload;

#[async_trait]
impl Consent for NoDownload {
    async fn may_download(&self, _: &Offer) -> bool {
        panic!("STEADYHAND_EMBEDDING_MODEL names no folder with the model")
    }

    fn progress(&self, _: u64, _: u64) {}

    fn failed(&self, problem: &Problem) {
        panic!("{problem}")
    }
}

#[derive(Debug, Default)]
struct Score {
    right: usize,
    wrong: usize,
    /// It fits a tool, and none was picked.
    missed: usize,
    /// It fits none, and none was picked.
    declined: usize,
    /// It fits none, and one was picked.
    picked: usize,
    /// Of those, it was run with no question first.
    started: usize,
}

async fn is_run_unasked(desk: &mut Desk, request: &str, model: &Embeddings) -> bool {
    desk.entries = vec![Entry::User { text: request.to_owned(), data: None }];
    matches!(plan_plainly(&desk.briefing(), &mut Agenda::default(), model).await.act, Act::Call(_))
}

async fn score(set: &Value, model: &Embeddings) -> Score {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let tools = set["tools"].as_array().unwrap().iter();
    let tools = tools.map(|own| tool(&text(&own["name"]), &text(&own["description"]), own["inputs"].clone()));
    let (mut desk, mut score) = (Desk { tools: tools.collect(), ..Desk::default() }, Score::default());
    for request in set["requests"].as_array().unwrap() {
        let picked = tools_for(&desk.briefing(), &text(&request["text"]), model).await;
        if request["tool"].is_null() && is_run_unasked(&mut desk, &text(&request["text"]), model).await {
            println!("  {} ran a tool with no question", request["text"]);
            score.started += 1;
        }
        let (count, is_fault) = match (request["tool"].as_str(), &picked[..]) {
            (Some(wanted), [tool]) if tool == wanted => (&mut score.right, false),
            (Some(_), []) => (&mut score.missed, true),
            (Some(_), _) => (&mut score.wrong, true),
            (None, []) => (&mut score.declined, false),
            (None, _) => (&mut score.picked, true),
        };
        *count += 1;
        if is_fault {
            println!("  {} is for {}, and went to {picked:?}", request["text"], request["tool"]);
        }
    }
    score
}

#[tokio::test]
async fn requests_go_to_the_right_tool_or_to_none() {
    let model = Embeddings::new(Settings::from_env(), Arc::new(NoDownload));
    let start = std::env::var("ROUTING_SET").unwrap_or_else(|_| "set-".to_owned());
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/routing");
    let mut names: Vec<String> =
        folder.read_dir().unwrap().map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
    names.retain(|name| name.starts_with(&start) && name.ends_with(".json"));
    names.sort();
    assert!(model.is_at_hand() && !names.is_empty(), "the model or the sets are missing");
    let mut short = Vec::new();
    for name in names {
        let set = serde_json::from_slice(&std::fs::read(folder.join(&name)).unwrap()).unwrap();
        let own = score(&set, &model).await;
        println!("{name}: {own:?}");
        // Each set holds what has been reached, which docs/agents.md gives. The aim is 90%.
        let is_routed = own.right * 100 >= (own.right + own.wrong + own.missed) * 78;
        if !is_routed || own.picked > own.declined || own.started > 0 {
            short.push(name);
        }
    }
    assert!(short.is_empty(), "{short:?} fall short");
}

#[tokio::test]
async fn a_plain_request_for_a_write_with_many_inputs_runs_unasked() {
    let model = Embeddings::new(Settings::from_env(), Arc::new(NoDownload));
    let values = "serial SN-9, purchase date 2026-03-03, amount 40, customer name Bo Li";
    for asking in
        ["File the warranty claim:", "Put in a warranty claim,", "Please submit a warranty claim with"]
    {
        assert!(
            is_run_unasked(&mut Desk::warranty(), &format!("{asking} {values}"), &model).await,
            "{asking}"
        );
    }
}
