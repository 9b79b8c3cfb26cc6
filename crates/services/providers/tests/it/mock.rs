//! A model whose provider is a loopback site that plays back replies.

use serde_json::{Value, json};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use steadyhand_core::model::{Model, Picture, Prompt, Reply};
use steadyhand_core::{Code, Result};
use steadyhand_providers::Catalogue;
use steadyhand_testkit::{Request, Response, Site};

pub const ANTHROPIC: &str = "anthropic/claude-sonnet-5-5";
pub const OPENAI: &str = "openai/gpt-6.1-sol";
pub const AZURE: &str = "azure/gpt-6.1-sol";
pub const GEMINI: &str = "gemini/gemini-3.5-flash";
pub const OLLAMA: &str = "ollama/qwen3:8b";
pub const LLAMACPP: &str = "llamacpp/local";
pub const VLLM: &str = "vllm/Qwen/Qwen3-32B";
pub const COMPATIBLE: &str = "compatible/vendor/model";
pub const ALL: [&str; 8] = [ANTHROPIC, OPENAI, AZURE, GEMINI, OLLAMA, LLAMACPP, VLLM, COMPATIBLE];

/// The picture of [`seeing`], in base64.
pub const PICTURE: &str = "/9j/2Q==";

const ADDRESSES: [&str; 7] = [
    "ANTHROPIC_BASE_URL",
    "OPENAI_BASE_URL",
    "AZURE_OPENAI_ENDPOINT",
    "GOOGLE_GEMINI_BASE_URL",
    "OLLAMA_HOST",
    "LLAMACPP_BASE_URL",
    "VLLM_BASE_URL",
];
const KEYS: [(&str, &str); 8] = [
    ("ANTHROPIC_API_KEY", "secret-of-anthropic"),
    ("OPENAI_API_KEY", "secret-of-openai"),
    ("AZURE_OPENAI_API_KEY", "secret-of-azure"),
    ("GEMINI_API_KEY", "secret-of-gemini"),
    ("OLLAMA_API_KEY", "secret-of-ollama"),
    ("LLAMA_API_KEY", "secret-of-llamacpp"),
    ("VLLM_API_KEY", "secret-of-vllm"),
    ("OPENAI_COMPATIBLE_API_KEY", "secret-of-compatible"),
];

pub fn provider(name: &str) -> &str {
    name.split_once('/').unwrap().0
}

pub fn catalogue(settings: &str, variables: &[(&str, &str)]) -> Result<Catalogue> {
    let home = tempfile::tempdir().unwrap();
    if !settings.is_empty() {
        std::fs::write(home.path().join("models.yaml"), settings).unwrap();
    }
    Catalogue::load(home.path(), variables.iter().copied().collect())
}

/// Every provider has a key and this address.
pub fn open(name: &str, address: &str, more: &[(&str, &str)]) -> Result<Arc<dyn Model>> {
    let addresses = ADDRESSES.map(|variable| (variable, address));
    catalogue("", &[&addresses[..], &KEYS, more].concat())?.open(name)
}

/// The last reply repeats.
pub fn playing(replies: Vec<Response>) -> Site {
    let next = AtomicUsize::new(0);
    let reply =
        move |_: &Request| replies[next.fetch_add(1, Ordering::SeqCst).min(replies.len() - 1)].clone();
    Site::builder().route("/*", reply).start()
}

pub struct Mock {
    pub site: Site,
    pub model: Arc<dyn Model>,
}

impl Mock {
    pub fn new(name: &str, replies: impl IntoIterator<Item = Value>) -> Self {
        Self::with(name, &[], replies.into_iter().map(Response::json).collect())
    }

    pub fn with(name: &str, variables: &[(&str, &str)], replies: Vec<Response>) -> Self {
        let site = playing(replies);
        Self { model: open(name, &site.url(""), variables).unwrap(), site }
    }

    /// Every request that the site saw must have been counted.
    pub async fn ask(&self, prompt: &Prompt, most_calls: u32) -> Reply {
        let before = self.site.requests().len();
        let reply = self.model.answer(prompt, most_calls).await;
        assert_eq!(self.site.requests().len() - before, reply.usage.calls as usize);
        reply
    }

    pub fn bodies(&self) -> Vec<Value> {
        self.site.requests().iter().map(Request::json).collect()
    }
}

pub fn prompt() -> Prompt {
    Prompt {
        system: "You work a web page.".into(),
        text: "Which button saves?\n1 button Cancel\n2 button Save".into(),
        picture: None,
        form: "act",
        schema: json!({
            "type": "object",
            "properties": { "target": { "anyOf": [{ "type": "integer", "minimum": 1 }, { "type": "null" }] } },
            "required": ["target"],
            "additionalProperties": false,
        }),
        most_tokens: 200,
    }
}

pub fn seeing() -> Prompt {
    let picture = Picture { jpeg: [0xff, 0xd8, 0xff, 0xd9].into(), width: 1280, height: 800 };
    Prompt { picture: Some(picture), ..prompt() }
}

#[track_caller]
pub fn assert_fails<T>(result: Result<T>, code: Code, words: &[&str]) {
    let problem = result.err().expect("a failure");
    assert_eq!(problem.code, code, "{problem}");
    assert!(words.iter().all(|word| problem.message.contains(word)), "{problem} lacks one of {words:?}");
    assert!(!problem.message.contains("secret-of"), "{problem}");
}
