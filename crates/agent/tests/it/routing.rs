//! Scores the sets in `tests/routing` with the real embedding model. `ROUTING_SET=tuning` runs the others.

use crate::desk::{Desk, tool};
use async_trait::async_trait;
use serde_json::Value;
use std::path::Path;
use std::sync::Arc;
use steadyhand_agent::tools_for;
use steadyhand_core::Problem;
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
    /// It fits a tool, and none was started.
    missed: usize,
    /// It fits none, and none was started.
    declined: usize,
    /// It fits none, and one was started.
    started: usize,
}

async fn score(set: &Value, model: &Embeddings) -> Score {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let tools = set["tools"].as_array().unwrap().iter();
    let tools = tools.map(|own| tool(&text(&own["name"]), &text(&own["description"]), own["inputs"].clone()));
    let (desk, mut score) = (Desk { tools: tools.collect(), ..Desk::default() }, Score::default());
    for request in set["requests"].as_array().unwrap() {
        let started = tools_for(&desk.briefing(), &text(&request["text"]), model).await;
        let (count, is_fault) = match (request["tool"].as_str(), &started[..]) {
            (Some(wanted), [tool]) if tool == wanted => (&mut score.right, false),
            (Some(_), []) => (&mut score.missed, true),
            (Some(_), _) => (&mut score.wrong, true),
            (None, []) => (&mut score.declined, false),
            (None, _) => (&mut score.started, true),
        };
        *count += 1;
        if is_fault {
            println!("  {} is for {}, and went to {started:?}", request["text"], request["tool"]);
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
    let (mut right, mut fitting, mut started, mut unfitting) = (0, 0, 0, 0);
    for name in names {
        let own =
            score(&serde_json::from_slice(&std::fs::read(folder.join(&name)).unwrap()).unwrap(), &model)
                .await;
        println!("{name}: {own:?}");
        (right, fitting) = (right + own.right, fitting + own.right + own.wrong + own.missed);
        (started, unfitting) = (started + own.started, unfitting + own.started + own.declined);
    }
    // These hold what has been reached, which docs/agents.md gives. The aim is 90%, and none started.
    assert!(fitting > 0 && right * 100 >= fitting * 85, "{right} of {fitting} went to the right tool");
    assert!(started * 5 <= unfitting, "{started} of {unfitting} that fit no tool started one");
}
