//! Tells whether what the reader proposes is what was done.

use super::beats::Beat;
use super::row::decoded;
use crate::ground::wanted::is_value;
use crate::words::{same_text, slug};
use serde_json::Value as Json;
use steadyhand_core::action::{Action, Aim, Source};
use steadyhand_core::page::{Node, Observation, Role};
use steadyhand_core::tool::InputType;
use steadyhand_core::value::{Inputs, Value, pick_option};
use url::Url;

pub(super) fn resolved(source: &Source, inputs: &Inputs) -> Value {
    match source {
        Source::Input(name) => inputs.get(name).cloned().unwrap_or_default(),
        Source::Derived { value, .. } | Source::Literal(value) => value.clone(),
        Source::Secret { .. } => Value::Empty,
    }
}

pub(super) fn scalar(json: &Json) -> Option<String> {
    match json {
        Json::String(text) => Some(text.clone()),
        Json::Number(_) | Json::Bool(_) => Some(json.to_string()),
        Json::Null => Some(String::new()),
        _ => None,
    }
}

pub(super) fn deed(proposed: &Action<Source>, beat: &Beat, inputs: &Inputs) -> bool {
    match (proposed, &beat.action) {
        (Action::Navigate { url }, Action::Navigate { url: done }) => {
            let plain = |url: &str| decoded(Url::parse(url).as_ref().map_or(url, Url::as_str));
            plain(url) == plain(done)
        }
        (Action::Set { target, value }, Action::Set { target: own, value: done }) => {
            let given = resolved(value, inputs);
            let has_same_origin = match (value, done) {
                (Source::Input(one), Source::Input(other)) => one == other,
                (Source::Literal(_), Source::Input(_)) => matches!(given, Value::Boolean(_)),
                _ => true,
            };
            target == own
                && has_same_origin
                && beat.node().is_some_and(|node| entry(&given, &resolved(done, inputs), node))
        }
        (Action::Key { target, keys }, Action::Key { target: own, keys: done }) => {
            let is_field = beat.node().is_some_and(|node| node.focused || node.role.is_field());
            keys.eq_ignore_ascii_case(done)
                && (target == own || own.is_none() || target.is_none() && is_field)
        }
        (Action::Extract { output, value, .. }, Action::Extract { output: own, value: done, .. }) => {
            output == own && reading(value, done)
        }
        (Action::Hover { aim }, Action::Hover { aim: done }) => aim.target() == done.target(),
        (Action::Drag { from, to, .. }, Action::Drag { from: start, to: end @ Aim::Element(_), .. }) => {
            (from, to) == (start, end)
        }
        (Action::Download { target, output }, Action::Download { target: own, output: done }) => {
            target == own && (done.is_none() || output == done)
        }
        (proposed, done) => proposed == done,
    }
}

/// A search is sent as well by Enter as by its button.
pub(super) fn search(proposed: &Action<Source>, entry: &Beat, press: &Beat) -> bool {
    let sends = match proposed {
        Action::Key { keys, .. } => keys == "Enter" && press.node().is_some_and(|node| node.kind == "submit"),
        Action::Click { .. } => press.is_key("enter"),
        _ => false,
    };
    sends && super::choosing::is_search(entry, press)
}

/// An entry that leaves the field as it is.
pub(super) fn changes_nothing(proposed: &Action<Source>, page: &Observation, inputs: &Inputs) -> bool {
    let Action::Set { target, value } = proposed else { return false };
    let (given, Some(node)) = (resolved(value, inputs), page.node(*target)) else { return false };
    let shown = match node.role {
        Role::Checkbox | Role::Radio => Value::Boolean(node.checked == Some(true)),
        _ => Value::Text(node.value.clone()),
    };
    given == Value::Empty && matches!(value, Source::Input(_)) || entry(&given, &shown, node)
}

/// Whether the field ends up the same with either value.
fn entry(given: &Value, done: &Value, node: &Node) -> bool {
    let picked = |value| pick_option(value, &node.options).ok();
    let is_typed = |value: &Value| matches!(value, Value::Number(_) | Value::Date(_) | Value::Boolean(_));
    match (given, done) {
        _ if given.canonical() == done.canonical() => true,
        _ if picked(given).is_some() => picked(given) == picked(done),
        (Value::AnyOf(spellings), other) | (other, Value::AnyOf(spellings)) => {
            spellings.iter().any(|spelling| is_value(spelling, other))
        }
        (typed, Value::Text(text)) | (Value::Text(text), typed) if is_typed(typed) => is_value(text, typed),
        (_, Value::Text(option)) if matches!(node.role, Role::Select | Role::Combobox) => {
            node.options.is_empty() && same_text(option, &given.to_string())
        }
        _ => false,
    }
}

fn reading(read: &Json, done: &Json) -> bool {
    match (read, done) {
        (Json::Array(read), Json::Array(done)) => {
            read.len() == done.len() && read.iter().zip(done).all(|(read, done)| reading(read, done))
        }
        (Json::Object(read), Json::Object(done)) => done.iter().all(|(column, done)| {
            read.iter().any(|(own, read)| slug(own) == slug(column) && reading(read, done))
        }),
        _ => scalar(read).zip(scalar(done)).is_some_and(|(text, other)| {
            let is_as = |kind| {
                crate::ground::slots::as_kind(&Value::Text(text.clone()), kind)
                    .is_some_and(|value| is_value(&other, &value))
            };
            same_text(&text, &other)
                || (read.is_number() || done.is_number()) && is_as(InputType::Number)
                || read.is_boolean() && is_as(InputType::Boolean)
                || is_as(InputType::Date)
        }),
    }
}
