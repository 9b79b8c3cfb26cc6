//! What travels between a server and an executor, as docs/executor.md describes it.

use crate::files::Attachment;
use secrecy::SecretString;
use serde::{Deserialize, Serialize};
use steadyhand_core::action::{Action, Entry};
use steadyhand_core::page::{Look, Point, Target};
use steadyhand_core::request::Request;
use steadyhand_core::signature::{HEADERS, is_genuine};
use steadyhand_core::surface::{Abilities, Event};
use steadyhand_core::{Code, Problem, Result};
use url::Url;

pub const VERSION: u32 = 1;
pub const MEBIBYTE: usize = 1 << 20;
/// Of a call or its answer, in bytes.
pub const LARGEST_BODY: usize = 32 * MEBIBYTE;

/// One POST. `M` is a [`Message`].
#[derive(Serialize, Deserialize)]
#[serde(tag = "call", rename_all = "snake_case")]
pub enum Call<M> {
    Hello,
    Open { protocol: u32, session: Option<String> },
    Send { surface: String, messages: Vec<M> },
    Poll { surface: String },
    Close { surface: String },
}

#[derive(Serialize, Deserialize)]
pub struct Greeting {
    pub protocol: u32,
    pub abilities: Abilities,
}

#[derive(Serialize, Deserialize)]
pub struct Opened {
    pub surface: String,
    pub abilities: Abilities,
}

/// `Q` is a [`Command`] from the server, or a [`Question`] from the executor.
#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Message<Q> {
    Ask { id: u64, ask: Q },
    Answer { id: u64, answer: Fallible<serde_json::Value> },
    Withdraw { id: u64 },
    Event { event: Event },
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Command {
    Prepare,
    Observe { look: Look },
    Act { actions: Vec<Action<Given>> },
    AwaitReady { target: Target },
    ReadBack { fields: Vec<(Target, Entry)> },
    HasChanged,
    WaitForChange { milliseconds: u64 },
    Screenshot,
    Conceal { texts: Vec<String> },
    ExportSession,
    NamesOfApp { name: String },
    Rest,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "about", rename_all = "snake_case")]
pub enum Question {
    Request { request: Request },
    Challenge { url: Url, refused: bool },
}

/// A value to enter. A file's value is its name alone, and its bytes come with it.
#[derive(Serialize, Deserialize)]
pub struct Given {
    #[serde(flatten)]
    pub entry: Entry,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base64: Option<String>,
}

/// What came of one action.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Done {
    pub point: Option<Point>,
    pub shown: Option<String>,
    pub download: Option<Attachment>,
    pub no_effect: bool,
    pub microseconds: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Login {
    pub username: String,
    pub password: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fallible<T> {
    Ok(T),
    Error(Problem),
}

impl<T> From<Result<T>> for Fallible<T> {
    fn from(result: Result<T>) -> Self {
        result.map_or_else(Self::Error, Self::Ok)
    }
}

impl<T> Fallible<T> {
    pub fn into_result(self) -> Result<T> {
        match self {
            Self::Ok(value) => Ok(value),
            Self::Error(problem) => Err(problem),
        }
    }
}

pub fn failure(message: impl Into<String>) -> Problem {
    Problem::new(Code::ExecutorFailed, message)
}

pub fn off_protocol(what: impl std::fmt::Display) -> Problem {
    failure(format!(
        "The executor did not keep to protocol {VERSION}: {what}. Check it against docs/executor.md."
    ))
}

pub fn json(value: impl Serialize) -> Result<serde_json::Value> {
    serde_json::to_value(value).map_err(unwritable)
}

pub fn unwritable(error: serde_json::Error) -> Problem {
    failure(format!("A message could not be written as JSON: {error}."))
}

/// The id under which the answer to a call is signed, so that it fits no other call.
pub fn answer_id(call_id: &str) -> String {
    format!("{call_id}_answer")
}

/// The id of a message that this secret signed lately.
pub fn genuine_id<'a>(
    secret: &SecretString,
    headers: &'a [(String, String)],
    body: &[u8],
) -> Option<&'a str> {
    let value = |wanted| headers.iter().find(|(name, _)| name == wanted).map(|(_, value)| value.as_str());
    let [id, time, signatures] = HEADERS.map(value);
    let values = [id?, time?, signatures?];
    id.filter(|_| is_genuine(secret, values, jiff::Timestamp::now(), body))
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::from_str;

    #[test]
    fn the_manuals_examples_are_messages_of_this_protocol() {
        let manual = include_str!("../../../../docs/executor.md");
        let examples: Vec<&str> = manual.lines().filter(|line| line.starts_with("{\"")).collect();
        assert!(examples.len() > 20);
        for example in examples {
            let fits = from_str::<Message<Command>>(example).is_ok()
                || from_str::<Message<Question>>(example).is_ok()
                || from_str::<Action<Given>>(example).is_ok()
                || from_str::<Event>(example).is_ok();
            assert!(fits, "{example}");
        }
    }
}
