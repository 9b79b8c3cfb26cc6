//! Writes a value into YAML text in the style of what is around it, touching nothing else.

use crate::tool::yaml::{Kind, Node};
use serde_json::{Value, json};
use std::ops::Range;

/// Words that other programs would not read as text.
const KEYWORDS: [&str; 9] = ["null", "true", "false", "yes", "no", "on", "off", "y", "n"];

pub(super) enum Change {
    Set(Value),
    /// `whole` is the list to write where there is none yet.
    Append {
        item: Value,
        whole: Value,
    },
}

pub(super) struct File<'a> {
    text: &'a str,
    newline: &'static str,
    is_json: bool,
}

impl<'a> File<'a> {
    pub fn new(text: &'a str, root: &Node) -> Self {
        let newline = ["\r\n", "\r"].into_iter().find(|ending| text.contains(ending)).unwrap_or("\n");
        Self { text, newline, is_json: !root.bare }
    }

    /// Makes the change at `path` below `map`, adding any keys that are missing.
    pub fn change(&self, map: &Node, path: &[&str], change: &Change) -> Option<String> {
        let (name, rest) = path.split_first()?;
        let (Change::Set(whole) | Change::Append { whole, .. }) = change;
        let Some((key, value)) = map.entry(name) else {
            return self.add_entry(map, name, &nested(rest, whole.clone()));
        };
        match (&value.kind, change) {
            (Kind::Map(_), _) => self.change(value, rest, change),
            (Kind::List(items), Change::Append { item, .. }) => self.add_item(value, items, item),
            _ => self.replace_value(key, value, &nested(rest, whole.clone())),
        }
    }

    pub fn replace(&self, node: &Node, new: &Value) -> String {
        self.splice(node.span.clone(), &self.flow(new))
    }

    pub fn replace_value(&self, key: &Node, old: &Node, new: &Value) -> Option<String> {
        let colon = self.colon_end(key)?;
        Some(match &old.kind {
            _ if old.span.is_empty() => self.splice(colon..colon, &format!(" {}", self.flow(new))),
            Kind::List(items) if old.bare => {
                let (first, last) = (items.first()?, items.last()?);
                let between = format!("{}{}", self.newline, self.lead(first));
                let written: Vec<String> = new.as_array()?.iter().map(|item| self.flow(item)).collect();
                self.splice(first.span.start..last.span.end, &written.join(&between))
            }
            _ => self.replace(old, new),
        })
    }

    fn add_entry(&self, map: &Node, name: &str, value: &Value) -> Option<String> {
        let Some((key, last)) = map.entries().last() else {
            return Some(self.replace(map, &json!({ name: value })));
        };
        let end = if last.span.is_empty() { self.colon_end(key)? } else { last.span.end };
        if !map.bare {
            return Some(self.splice(end..end, &format!(", {}: {}", self.scalar(name), self.flow(value))));
        }
        let indent = " ".repeat(self.lead(key).chars().count());
        Some(self.add_lines(end, &self.block(&indent, name, value)))
    }

    fn add_item(&self, list: &Node, items: &[Node], item: &Value) -> Option<String> {
        let Some(last) = items.iter().rfind(|item| !item.span.is_empty()) else {
            return (!list.bare).then(|| self.replace(list, &json!([item])));
        };
        let (end, item) = (last.span.end, self.flow(item));
        Some(if list.bare {
            self.add_lines(end, &format!("{}{item}", self.lead(last)))
        } else {
            self.splice(end..end, &format!(", {item}"))
        })
    }

    /// Adds lines below the one that holds `at`.
    fn add_lines(&self, at: usize, lines: &str) -> String {
        let end = self.text[at..].find(['\r', '\n']).map_or(self.text.len(), |found| at + found);
        self.splice(end..end, &format!("{}{lines}", self.newline))
    }

    fn splice(&self, place: Range<usize>, new: &str) -> String {
        [&self.text[..place.start], new, &self.text[place.end..]].concat()
    }

    /// What stands before a node on its line.
    fn lead(&self, node: &Node) -> &str {
        self.text[..node.span.start].rsplit(['\n', '\r', '\u{feff}']).next().unwrap_or_default()
    }

    fn colon_end(&self, key: &Node) -> Option<usize> {
        Some(key.span.end + self.text[key.span.end..].find(':')? + 1)
    }

    fn block(&self, indent: &str, name: &str, value: &Value) -> String {
        let name = self.scalar(name);
        match value.as_object().and_then(|map| map.iter().next()) {
            Some((inner, value)) => {
                format!("{indent}{name}:{}{}", self.newline, self.block(&format!("{indent}  "), inner, value))
            }
            None => format!("{indent}{name}: {}", self.flow(value)),
        }
    }

    fn flow(&self, value: &Value) -> String {
        match value {
            Value::String(text) => self.scalar(text),
            Value::Array(items) => {
                format!("[{}]", items.iter().map(|item| self.flow(item)).collect::<Vec<_>>().join(", "))
            }
            Value::Object(map) => {
                let entries =
                    map.iter().map(|(key, value)| format!("{}: {}", self.scalar(key), self.flow(value)));
                format!("{{ {} }}", entries.collect::<Vec<_>>().join(", "))
            }
            other => other.to_string(),
        }
    }

    fn scalar(&self, text: &str) -> String {
        let is_plain = !self.is_json
            && text.starts_with(char::is_alphabetic)
            && text.chars().all(|c| c.is_alphanumeric() || " _-./=".contains(c))
            && !KEYWORDS.contains(&text.to_lowercase().as_str());
        if is_plain { text.to_owned() } else { json!(text).to_string() }
    }
}

/// `value` inside one map for each key of `path`.
pub(super) fn nested(path: &[&str], value: Value) -> Value {
    path.iter().rev().fold(value, |inner, key| json!({ *key: inner }))
}
