//! Why a request failed, what to do about it, and whether waiting may help.

use crate::endpoint::Endpoint;
use crate::provider::Provider;
use reqwest::StatusCode;
use reqwest::header::HeaderMap;
use serde_json::Value;
use std::time::{Duration, SystemTime};
use steadyhand_core::Code;

const MOST_QUOTED: usize = 400;
const LONGEST_WAIT: Duration = Duration::from_secs(60);

/// What each provider's error holds, in lower case, when no waiting brings the quota back.
const SPENT: &[&str] =
    &["insufficient_quota", "billing_not_active", "spend_limit_reached", "credit balance", "perday"];
const BAD_KEY: &[&str] = &["api_key_invalid", "api key not valid", "api key expired"];
const TOO_LONG: &[&str] =
    &["context length", "context_length", "context size", "context window", "prompt is too long"];
const POLICY: &[&str] = &["content_filter", "policy_violation", "invalid_prompt"];

pub(crate) struct Fault {
    pub code: Code,
    /// Continues a sentence whose subject is the server.
    pub message: String,
    pub cure: Cure,
}

pub(crate) enum Cure {
    None,
    /// For as long as the server asked, if it did.
    Wait(Option<Duration>),
    /// The request itself was found wrong, in these words.
    Change(String),
}

impl Fault {
    pub fn lasting(message: String) -> Self {
        Self { code: Code::ModelFailed, message, cure: Cure::None }
    }

    pub fn passing(message: String) -> Self {
        Self { cure: Cure::Wait(None), ..Self::lasting(message) }
    }

    pub fn unusable(what: impl Into<String>) -> Self {
        let message = format!("{}. If this keeps happening, choose a stronger model.", what.into());
        Self { code: Code::ModelAnswerUnusable, message, cure: Cure::None }
    }

    pub fn cut_short() -> Self {
        Self::unusable("ran out of tokens before the end of its answer")
    }

    pub fn refused(why: &str) -> Self {
        let message = format!("refused ({why}). Do this step by hand, or reword it.");
        Self { code: Code::ModelRefused, message, cure: Cure::None }
    }

    pub fn of_reply(
        endpoint: &Endpoint,
        status: StatusCode,
        headers: &HeaderMap,
        reply: &Value,
        text: &str,
    ) -> Self {
        let error = &reply["error"];
        let words = [&error["message"], error, &reply["message"], &reply["detail"]]
            .into_iter()
            .find_map(Value::as_str);
        // Hidden before it is shortened, or half of a key could be left.
        let words = quote(&endpoint.redactor.redact(words.unwrap_or(text)));
        let header = |name: &str| headers.get(name)?.to_str().ok();
        let id = header("request-id").or(header("x-request-id")).map(|id| format!(", request {id}"));
        let within = error["code"].as_u64().filter(|_| status.is_success());
        let status = within.unwrap_or(status.as_u16().into());
        let said = format!("HTTP {status}{}: \"{words}\"", id.unwrap_or_default());

        let text = text.to_lowercase();
        let holds = |marks: &[&str]| marks.iter().any(|mark| text.contains(mark));
        let provider = endpoint.provider;
        let address = provider.address_variable();
        let lasting = |advice: &str| Self::lasting(format!("answered {said}. {advice}."));
        if status == 402 || holds(SPENT) {
            return lasting("The quota is used up. Add credit or raise the limit with the provider");
        }
        if status == 400 && holds(POLICY) {
            return Self::refused(&said);
        }
        if matches!(status, 401 | 403) || holds(BAD_KEY) {
            return lasting(&match endpoint.key_variable {
                Some(variable) => format!("Check {variable}, and that it may use this model"),
                None => format!("No key was sent. Set {}", provider.key_variables()[0]),
            });
        }
        if status == 413 || holds(TOO_LONG) {
            return lasting(more_context(provider));
        }
        let passes = matches!(status, 408 | 409 | 429 | 500..);
        if header("x-should-retry").map_or(passes, |said| said == "true") {
            return match asked_wait(header, error) {
                Some(wait) if wait > LONGEST_WAIT => lasting(&format!("Try again in {} s", wait.as_secs())),
                wait => {
                    Self { cure: Cure::Wait(wait), ..lasting("Try again later, or with fewer rows at once") }
                }
            };
        }
        match status {
            300..400 => lasting(&format!("Redirects are not followed. Set {address} to the final address")),
            404 if provider == Provider::Ollama => lasting("Fetch the model with `ollama pull`"),
            404 => lasting(&format!("Check the model's name, and {address}")),
            _ => Self {
                cure: Cure::Change(words.to_lowercase()),
                ..lasting("Check the model's entry in models.yaml, or choose another model")
            },
        }
    }
}

pub(crate) fn more_context(provider: Provider) -> &'static str {
    match provider {
        Provider::Ollama => {
            "The prompt does not fit. Raise OLLAMA_CONTEXT_LENGTH, or choose a model with more context"
        }
        Provider::LlamaCpp => "The prompt does not fit. Start llama-server with a larger --ctx-size",
        Provider::Vllm => "The prompt does not fit. Start vLLM with a larger --max-model-len",
        _ => "The prompt does not fit. Choose a model with more context",
    }
}

fn asked_wait<'a>(header: impl Fn(&str) -> Option<&'a str>, error: &Value) -> Option<Duration> {
    let seconds = |text: &str| Duration::try_from_secs_f64(text.trim().parse().ok()?).ok();
    let until = |text| {
        Some(httpdate::parse_http_date(text).ok()?.duration_since(SystemTime::now()).unwrap_or_default())
    };
    let in_details = || {
        let mut details = error["details"].as_array()?.iter();
        seconds(details.find_map(|detail| detail["retryDelay"].as_str())?.strip_suffix('s')?)
    };
    (header("retry-after-ms").and_then(seconds).map(|wait| wait / 1000))
        .or_else(|| header("retry-after").and_then(|text| seconds(text).or_else(|| until(text))))
        .or_else(in_details)
}

/// Someone else's words, on one line that is safe to print.
pub(crate) fn one_line(words: &str) -> String {
    let words = words.split(|letter: char| letter.is_whitespace() || letter.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

fn quote(words: &str) -> String {
    one_line(words).chars().take(MOST_QUOTED).collect()
}
