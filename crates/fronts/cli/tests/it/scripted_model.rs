//! A chat-completions server on loopback whose answers each test writes.

use crate::harness::Desk;
use serde_json::{Value, json};
use steadyhand_testkit::{Request, Response, Site};

pub const MODEL: &str = "model: compatible/scripted\n";

pub struct Asked {
    /// `act`, `pick` or `steps_for_every_row`.
    pub form: String,
    pub text: String,
    pub has_picture: bool,
}

impl Asked {
    fn of(request: &Request) -> Self {
        let body = request.json();
        let content = &body["messages"][1]["content"];
        Self {
            form: body["response_format"]["json_schema"]["name"].as_str().unwrap().to_owned(),
            text: content.as_str().or(content[1]["text"].as_str()).unwrap().to_owned(),
            has_picture: content.is_array(),
        }
    }

    pub fn page(&self) -> &str {
        self.text.split_once("# The page now").map_or("", |(_, page)| page)
    }

    /// Extracts the first word of the page that starts like this.
    pub fn extract(&self, output: &str, start: &str) -> Value {
        let mut cells = self.page().lines().skip(2).flat_map(|line| line.split(" | "));
        let line = cells.find(|cell| cell.contains(start)).unwrap();
        let number: u32 = line.split_whitespace().next().unwrap().parse().unwrap();
        let is_own = |letter: &char| letter.is_alphanumeric() || *letter == '-';
        let value: String = line[line.find(start).unwrap()..].chars().take_while(is_own).collect();
        json!({"do": "extract", "target": number, "value": value, "output": output, "why": "It is the result."})
    }

    pub fn steps(&self) -> Vec<&str> {
        self.text.lines().skip(1).take_while(|line| !line.is_empty()).collect()
    }
}

pub fn set(target: &str, value: &str) -> Value {
    json!({"do": "set", "target": target, "value": value, "why": "The form asks for it."})
}

pub fn click(target: &str) -> Value {
    json!({"do": "click", "target": target, "why": "It leads on."})
}

pub fn file(target: &str) -> Value {
    json!({"do": "click", "target": target, "files": true, "why": "The form is complete."})
}

pub fn depending(input: &str, mut action: Value) -> Value {
    action["depends_on"] = json!([input]);
    action
}

pub fn act(actions: &[Value], then: &str) -> Value {
    json!({"actions": actions, "then": then, "message": null, "planted_instructions": null})
}

pub fn say(then: &str, message: &str) -> Value {
    json!({"actions": [], "then": then, "message": message})
}

pub fn completion(content: &str) -> Response {
    Response::json(json!({
        "choices": [{"finish_reason": "stop", "message": {"content": content}}],
        "usage": {"prompt_tokens": 1000, "completion_tokens": 100},
    }))
}

pub struct Scripted(Site);

impl Scripted {
    /// It leaves learned steps as they are, unless `answer` gives others.
    pub fn new(answer: impl Fn(&Asked) -> Value + Send + Sync + 'static) -> Self {
        Self::raw(move |asked| {
            let answer = match answer(asked) {
                answer if asked.form == "steps_for_every_row" && answer["steps"].is_null() => {
                    json!({"why": "They hold for every row.", "steps": asked.steps()})
                }
                answer => answer,
            };
            completion(&answer.to_string())
        })
    }

    pub fn raw(answer: impl Fn(&Asked) -> Response + Send + Sync + 'static) -> Self {
        Self(
            Site::builder().route("/v1/chat/completions", move |request| answer(&Asked::of(request))).start(),
        )
    }

    pub fn serve(&self, desk: &mut Desk) {
        desk.set_env("OPENAI_BASE_URL", &self.0.url("/v1"));
    }

    pub fn asked(&self) -> Vec<Asked> {
        self.0.requests().iter().map(Asked::of).collect()
    }

    /// Every byte that it was sent.
    pub fn heard(&self) -> String {
        self.0.requests().iter().map(Request::text).collect()
    }
}

pub fn calls(ran: &crate::harness::Ran) -> Vec<u64> {
    ran.lines().iter().map(|line| line["model_calls"].as_u64().unwrap()).collect()
}
