//! The shape of a request: what stays the same each time a page makes it.

use crate::request::{Field, Request};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

/// Fields by which pages that post everything to one address say what they want done.
const VERB_FIELDS: [&str; 14] = [
    "__eventtarget",
    "operationname",
    "javax.faces.source",
    "jakarta.faces.source",
    "action",
    "_action",
    "method",
    "op",
    "cmd",
    "command",
    "mode",
    "step",
    "do",
    "type",
];

/// Written `POST /claims/*/lookup`, then any of `name=value` and `name` for fields that it must have.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
#[schemars(with = "String")]
pub struct Shape {
    method: String,
    path: String,
    fields: Vec<(String, Option<String>)>,
}

impl Shape {
    /// `is_row_value` tells the row's own values, which are no part of a shape.
    pub fn of(request: &Request, is_row_value: impl Fn(&str) -> bool) -> Self {
        let varies =
            |segment: &str| is_row_value(segment) || segment.bytes().filter(u8::is_ascii_digit).count() >= 3;
        let path: Vec<&str> =
            request.url.path().split('/').map(|part| if varies(part) { "*" } else { part }).collect();
        let is_word = |text: &str| {
            !text.is_empty() && text.len() <= 80 && !text.contains(|c: char| c == '=' || c.is_whitespace())
        };
        let all = request.all_fields();
        let is_verb = |field: &&Field| {
            VERB_FIELDS.contains(&field.name.to_lowercase().as_str())
                && is_word(&field.value)
                && !is_row_value(&field.value)
        };
        let mut fields: Vec<_> =
            all.iter().filter(is_verb).map(|field| (field.name.clone(), Some(field.value.clone()))).collect();
        if fields.is_empty() {
            // A form lists the button that was pressed among its last fields.
            let named = all.iter().rev().filter(|field| is_word(&field.name) && !is_token(field));
            fields = named.take(3).map(|field| (field.name.clone(), None)).collect();
            fields.reverse();
        }
        Self { method: request.method.clone(), path: path.join("/"), fields }
    }

    pub fn matches(&self, request: &Request) -> bool {
        let wanted: Vec<&str> = self.path.split('/').collect();
        let given: Vec<&str> = request.url.path().split('/').collect();
        let same_path = wanted.len() == given.len()
            && wanted.iter().zip(&given).all(|(wanted, given)| *wanted == "*" || wanted == given);
        if self.method != request.method
            || !same_path
            || graphql_operation(request) == Some(Operation::Mutation)
        {
            return false;
        }
        let all = request.all_fields();
        self.fields.iter().all(|(name, value)| {
            let mut named = all.iter().filter(|field| field.name == *name).peekable();
            named.peek().is_some()
                && named.all(|field| value.as_ref().is_none_or(|value| *value == field.value))
        })
    }
}

impl FromStr for Shape {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut words = text.split_whitespace();
        match (words.next(), words.next()) {
            (Some(method), Some(path))
                if method.chars().all(|c| c.is_ascii_alphabetic()) && path.starts_with('/') =>
            {
                let (path, query) = path.split_once('?').unwrap_or((path, ""));
                let field = |word: &str| match word.split_once('=') {
                    Some((name, value)) => (name.to_owned(), Some(value.to_owned())),
                    None => (word.to_owned(), None),
                };
                let fields =
                    query.split('&').filter(|word| !word.is_empty()).chain(words).map(field).collect();
                Ok(Self { method: method.to_uppercase(), path: path.to_owned(), fields })
            }
            _ => Err(format!(
                "\"{text}\" is not the shape of a request. Write a method, a path and any fields that tell it apart, \
                 such as \"POST /lookup\" or \"POST /graphql operationName=Regions\""
            )),
        }
    }
}

impl TryFrom<String> for Shape {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Shape> for String {
    fn from(shape: Shape) -> Self {
        shape.to_string()
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}", self.method, self.path)?;
        self.fields.iter().try_for_each(|(name, value)| match value {
            Some(value) => write!(formatter, " {name}={value}"),
            None => write!(formatter, " {name}"),
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    Query,
    Mutation,
}

/// What a GraphQL body asks for. One mutation anywhere makes the whole of it a mutation.
pub fn graphql_operation(request: &Request) -> Option<Operation> {
    let documents = request.fields.iter().filter(|field| field.name.rsplit('.').next() == Some("query"));
    let mut operation = None;
    for document in documents.map(|field| field.value.trim()).filter(|text| text.ends_with('}')) {
        if document.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == "mutation") {
            return Some(Operation::Mutation);
        }
        if ["query", "{", "fragment", "subscription"].iter().any(|start| document.starts_with(start)) {
            operation = Some(Operation::Query);
        }
    }
    operation
}

/// A field that differs each time and that no person sees: an anti-forgery token, view state or nonce.
pub fn is_token(field: &Field) -> bool {
    const MARKS: [&str; 11] = [
        "csrf",
        "xsrf",
        "token",
        "nonce",
        "viewstate",
        "eventvalidation",
        "timestamp",
        "idempotency",
        "requestid",
        "sectok",
        "formkey",
    ];
    let name: String = field.name.to_lowercase().chars().filter(char::is_ascii_alphanumeric).collect();
    let looks_random = field.value.len() >= 24
        && !field.value.contains([' ', '@', '.'])
        && field.value.contains(|c: char| c.is_ascii_digit())
        && field.value.contains(|c: char| c.is_ascii_alphabetic());
    field.name == "_" || looks_random || MARKS.iter().any(|mark| name.contains(mark))
}
