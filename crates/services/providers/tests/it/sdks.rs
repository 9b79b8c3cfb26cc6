//! Recorded requests, judged by the types in the vendors' own Python packages.

use crate::mock::*;
use crate::replies::*;
use serde_json::{Value, json};
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use steadyhand_core::model::Prompt;

/// A Python that has the packages, installed on first use.
fn python(wanted: &Path) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("provider-sdks");
    steadyhand_testkit::python_with(wanted, &folder)
}

fn faults(cases: &[Value]) -> Vec<Option<String>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/sdks");
    let mut input = tempfile::tempfile().unwrap();
    write!(input, "{}", json!(cases)).unwrap();
    input.rewind().unwrap();
    let mut command = Command::new(python(&folder.join("requirements.txt")));
    let output = command.arg(folder.join("validate.py")).stdin(input).stderr(Stdio::inherit()).output();
    serde_json::from_slice(&output.unwrap().stdout).unwrap()
}

/// With no picture, with a large one, and with the native tool and its follow-up.
async fn recorded(name: &str) -> Vec<Value> {
    let answer = saying(name, ANSWER);
    let mock = Mock::new(name, [answer.clone(), answer.clone(), asking_to_look(name), answer]);
    let mut large = Prompt { form: "pick", ..seeing() };
    large.picture.as_mut().unwrap().width = 1920;
    let has_tool = ["anthropic", "openai", "azure", "gemini"].contains(&provider(name));
    for prompt in [prompt(), large].into_iter().chain(has_tool.then(seeing)) {
        assert!(mock.ask(&prompt, 2).await.said.is_ok(), "{name}");
    }
    let cases = mock.site.requests().into_iter().map(|request| {
        let api = match provider(name) {
            "anthropic" if request.header("anthropic-beta").is_some() => "anthropic-beta",
            "openai" | "azure" => "responses",
            "llamacpp" | "vllm" | "compatible" => "chat",
            other => other,
        };
        json!({ "api": api, "body": request.json() })
    });
    cases.collect()
}

#[tokio::test]
async fn the_vendors_types_accept_our_requests_and_refuse_spoiled_ones() {
    let (mut good, mut bad) = (Vec::new(), Vec::new());
    for (name, spoil) in [
        (ANTHROPIC, "/messages/2/content/0"),
        ("anthropic/claude-sonnet-4-6", "/tools/1"),
        ("anthropic/claude-haiku-4-5", "/messages/1/content/0"),
        (OPENAI, "/input/3/output"),
        (AZURE, "/tools/0"),
        (GEMINI, "/contents/2/parts/0/functionResponse"),
        ("gemini/gemini-3.1-pro-preview", "/tools/1/computerUse"),
        (OLLAMA, "/options"),
        (LLAMACPP, "/response_format/json_schema"),
        (VLLM, "/messages/1/content/0"),
        (COMPATIBLE, ""),
    ] {
        good.extend(recorded(name).await);
        let mut spoiled = good.last().unwrap().clone();
        spoiled["body"].pointer_mut(spoil).unwrap()["stray"] = true.into();
        bad.push(spoiled);
    }
    assert_eq!(good.len(), 36);
    let faults = faults(&[&good[..], &bad].concat());
    assert_eq!(faults.len(), good.len() + bad.len());
    for (case, fault) in good.iter().zip(&faults) {
        assert_eq!(*fault, None, "{case}");
    }
    for (case, fault) in bad.iter().zip(&faults[good.len()..]) {
        assert!(fault.as_ref().is_some_and(|fault| fault.contains("stray")), "{fault:?} for {case}");
    }
}
