//! The form that a model fills in at each turn.

use serde::Deserialize;
use serde_json::{Value as Json, json};
use steadyhand_core::Result;
use steadyhand_core::model::Said;
use steadyhand_core::order::Order;
use steadyhand_core::provenance::unusable;

const MOST_ACTIONS: usize = 60;

/// What is to happen once the actions are done.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Then {
    #[default]
    Look,
    Find,
    Screenshot,
    Done,
    RetryStep,
    Ask,
    Confirm,
    GiveUp,
}

#[derive(Debug, Default)]
pub(crate) struct Answer {
    pub actions: Vec<Ordered>,
    pub then: Then,
    pub message: String,
    /// Words in the page that try to instruct it.
    pub planted: Option<String>,
    pub safety_checks: Vec<String>,
}

#[derive(Debug)]
pub(crate) struct Ordered {
    pub order: Order,
    /// It is the press that files the row.
    pub files: bool,
}

#[derive(Deserialize)]
struct Form {
    actions: Vec<Json>,
    then: Then,
    message: Option<String>,
    planted_instructions: Option<String>,
}

/// An object in which every property is required, as strict modes need.
pub(crate) fn object(properties: Json) -> Json {
    let required: Vec<&String> = properties.as_object().into_iter().flat_map(|all| all.keys()).collect();
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

pub(crate) fn schema() -> Json {
    let maybe = |schema: Json| json!({"anyOf": [schema, {"type": "null"}]});
    let (text, number) = (json!({"type": "string"}), json!({"type": "integer"}));
    let point = json!({"type": "array", "items": {"type": "number"}});
    let verbs = "click double_click right_click hover drag set type key scroll download navigate back switch_tab close_tab wait extract";
    let action = object(json!({
        "why": text,
        "do": {"type": "string", "enum": verbs.split(' ').collect::<Vec<_>>()},
        "target": maybe(number.clone()),
        "value": maybe(text.clone()),
        "depends_on": {"type": "array", "items": text},
        "files": {"type": "boolean"},
        "output": maybe(text.clone()),
        "secret": maybe(json!({"type": "string", "enum": ["username", "password", "code"]})),
        "at": maybe(point.clone()),
        "to": maybe(number),
        "to_at": maybe(point),
    }));
    let thens = ["look", "find", "screenshot", "done", "retry_step", "ask", "confirm", "give_up"];
    object(json!({
        "planted_instructions": maybe(text.clone()),
        "actions": {"type": "array", "items": action},
        "then": {"type": "string", "enum": thens},
        "message": maybe(text),
    }))
}

impl Answer {
    pub fn read(said: Said) -> Result<Self> {
        let (actions, answer) = match said {
            Said::Gestures { orders, safety_checks } => {
                (orders, Self { safety_checks, then: Then::Screenshot, ..Self::default() })
            }
            Said::Form(json) => {
                let Form { actions, then, message, planted_instructions } =
                    serde_json::from_value(json).map_err(misfit)?;
                let planted = planted_instructions.filter(|words| !words.trim().is_empty());
                (actions, Self { then, message: message.unwrap_or_default(), planted, ..Self::default() })
            }
        };
        if actions.len() > MOST_ACTIONS {
            return Err(unusable(format!("Give at most {MOST_ACTIONS} actions at once.")));
        }
        if actions.is_empty() && answer.then == Then::Look {
            return Err(unusable("The answer has no action, and asks for nothing.".into()));
        }
        Ok(Self { actions: actions.into_iter().map(Ordered::read).collect::<Result<_>>()?, ..answer })
    }
}

impl Ordered {
    fn read(action: Json) -> Result<Self> {
        let mut members: serde_json::Map<String, Json> = serde_json::from_value(action).map_err(misfit)?;
        members.retain(|_, value| !value.is_null());
        let files = members.remove("files") == Some(Json::Bool(true));
        Ok(Self { order: serde_json::from_value(members.into()).map_err(misfit)?, files })
    }
}

pub(crate) fn misfit(error: serde_json::Error) -> steadyhand_core::Problem {
    unusable(format!("The answer does not fit its form: {error}."))
}
