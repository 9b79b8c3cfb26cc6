//! What each API is sent, and how its replies are read. Nothing here touches a socket.

mod anthropic;
mod chat;
mod gemini;
mod ollama;
mod responses;

use crate::Environment;
use crate::endpoint::Endpoint;
use crate::fault::Fault;
use crate::form;
use crate::gestures::Gestures;
use crate::provider::Provider;
use base64::prelude::*;
use serde::Deserialize;
use serde_json::Value;
use steadyhand_core::cost::Usage;
use steadyhand_core::model::{Picture, Prompt, Said};

/// The lowest output cap for a hosted model: its thoughts count too, and cannot always be turned off.
const ROOM_TO_THINK: u32 = 4096;
const FORM_DESCRIPTION: &str = "Gives your answer.";

pub(crate) trait Api: Sync {
    fn request(&self, ask: &Ask) -> Value;

    fn header(&self, _ask: &Ask) -> Option<(&'static str, &'static str)> {
        None
    }

    /// Tokens only.
    fn usage(&self, reply: &Value) -> Usage;

    fn hear(&self, ask: &Ask, reply: &Value) -> Result<Heard, Fault>;
}

pub(crate) fn of(provider: Provider) -> &'static dyn Api {
    match provider {
        Provider::Anthropic => &anthropic::Messages,
        Provider::OpenAi | Provider::Azure => &responses::Responses,
        Provider::Gemini => &gemini::GenerateContent,
        Provider::Ollama => &ollama::Ollama,
        Provider::LlamaCpp | Provider::Vllm => &chat::Chat { sets_template: true },
        Provider::Compatible => &chat::Chat { sets_template: false },
    }
}

pub(crate) enum Heard {
    Said(Said),
    /// It only wants a screenshot. Its own turn and the picture are to be added to that list of the request.
    Look {
        history: &'static str,
        turns: Vec<Value>,
    },
}

/// A provider's own computer-use tool.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Computer {
    Toolset,
    November2025,
    January2025,
    Responses,
    Gemini,
    GeminiLegacy,
}

/// The parts of a request that not every model or server takes.
#[derive(Clone, Copy)]
pub(crate) struct Options {
    computer: Option<Computer>,
    low_effort: bool,
    room_to_think: u32,
    /// Nothing is known of the server, so it may lack any of the next three.
    stranger: bool,
    response_format: bool,
    temperature: bool,
    max_tokens: bool,
    least_context: Option<u32>,
}

impl Options {
    pub fn new(
        endpoint: &Endpoint,
        computer: Option<Computer>,
        low_effort: bool,
        environment: &Environment,
    ) -> Self {
        let stranger = endpoint.provider == Provider::Compatible;
        let hosted = endpoint.provider.is_cloud() || stranger && endpoint.url.scheme() == "https";
        Self {
            computer,
            low_effort,
            room_to_think: if hosted { ROOM_TO_THINK } else { 0 },
            stranger,
            response_format: true,
            temperature: true,
            max_tokens: true,
            least_context: environment.get("OLLAMA_CONTEXT_LENGTH").and_then(|tokens| tokens.parse().ok()),
        }
    }

    /// How to do without the option that an error's words complain of, if one is in use.
    pub fn turned_down(&self, words: &str) -> Option<fn(&mut Self)> {
        let names = |marks: &[&str]| marks.iter().any(|mark| words.contains(mark));
        if self.computer.is_some() && names(&["computer"]) {
            Some(|options| options.computer = None)
        } else if self.low_effort && names(&["effort", "thinking"]) {
            Some(|options| options.low_effort = false)
        } else if self.stranger && self.response_format && names(&["response_format", "json_schema"]) {
            Some(|options| options.response_format = false)
        } else if self.stranger && self.temperature && names(&["temperature"]) {
            Some(|options| options.temperature = false)
        } else if self.stranger && self.max_tokens && names(&["max_completion_tokens"]) {
            Some(|options| options.max_tokens = false)
        } else {
            None
        }
    }
}

pub(crate) struct Ask<'a> {
    model: &'a str,
    prompt: &'a Prompt,
    pub options: Options,
}

impl<'a> Ask<'a> {
    pub fn new(model: &'a str, prompt: &'a Prompt, mut options: Options) -> Self {
        options.computer = options.computer.filter(|_| prompt.picture.is_some() && prompt.form == "act");
        Self { model, prompt, options }
    }

    /// The native tool, if it is offered, and the picture that it works on.
    fn computer(&self) -> Option<(Computer, &'a Picture)> {
        self.options.computer.zip(self.prompt.picture.as_ref())
    }

    fn most_tokens(&self) -> u32 {
        self.prompt.most_tokens.max(self.options.room_to_think)
    }

    fn system(&self) -> String {
        let Prompt { system, form, .. } = self.prompt;
        match self.options.computer {
            Some(_) => format!(
                "{system}\n\nAnswer by calling either `{form}` or the computer tool. \
                 The attached screenshot is current."
            ),
            None => system.clone(),
        }
    }

    /// For servers that hold the output to a schema without showing it to the model.
    fn system_with_schema(&self) -> String {
        let Prompt { system, schema, .. } = self.prompt;
        format!("{system}\n\nAnswer with one JSON object that fits this JSON Schema:\n{schema}")
    }
}

/// The parts of one reply, sorted.
#[derive(Default)]
struct Parts {
    text: String,
    form: Option<Value>,
    gestures: Gestures,
}

impl Parts {
    /// Gestures come before a form, which may take them for done.
    fn heard(self, look: impl FnOnce() -> Heard) -> Result<Heard, Fault> {
        let wants_to_look = self.gestures.wants_to_look;
        match (self.gestures.said(), self.form) {
            (Some(gestures), _) => Ok(Heard::Said(gestures)),
            (None, Some(answer)) => filled(&answer),
            (None, None) if wants_to_look => Ok(look()),
            (None, None) => filled(&self.text.into()),
        }
    }
}

/// An answer given as an object, or as text that holds one.
fn filled(answer: &Value) -> Result<Heard, Fault> {
    let answer = if answer.is_object() { answer.clone() } else { form::read(text(answer))? };
    Ok(Heard::Said(Said::Form(answer)))
}

fn stopped(reason: &str) -> Fault {
    Fault::unusable(format!("stopped early ({})", if reason.is_empty() { "no reason given" } else { reason }))
}

fn unknown_tool(name: &str) -> Fault {
    Fault::unusable(format!("called \"{name}\", a tool that it was not given"))
}

fn tokens(input: &[&Value], cached: &Value, output: &[&Value]) -> Usage {
    // Capped, so that no reply can overflow a sum.
    let count = |value: &Value| value.as_u64().unwrap_or_default().min(u32::MAX.into());
    let sum = |values: &[&Value]| values.iter().map(|value| count(value)).sum();
    let input_tokens = sum(input);
    let cached_tokens = count(cached).min(input_tokens);
    Usage { input_tokens, cached_tokens, output_tokens: sum(output), ..Usage::default() }
}

pub(crate) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub(crate) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn base64(picture: &Picture) -> String {
    BASE64_STANDARD.encode(&picture.jpeg)
}

fn data_url(picture: &Picture) -> String {
    format!("data:image/jpeg;base64,{}", base64(picture))
}
