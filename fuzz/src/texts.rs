//! Short texts from sheets, settings, pages and models.

// These are private to their crates.
#[allow(dead_code)]
#[path = "../../crates/deciders/model/src/answer.rs"]
mod answer;
#[allow(dead_code)]
#[path = "../../crates/surfaces/browser/src/net/body.rs"]
mod body;
#[path = "../../crates/core/src/provenance/sums.rs"]
mod sums;

use crate::Parser::Text;
use crate::{Target, given, parts};
use base64::prelude::*;
use serde_json::json;
use std::fmt::{Debug, Display};
use std::str::FromStr;
use steadyhand_core::host::HostPattern;
use steadyhand_core::mcp::UrlPattern;
use steadyhand_core::model::Said;
use steadyhand_core::redact::Redactor;
use steadyhand_core::request::{Request, Resource};
use steadyhand_core::shape::{Shape, graphql_operation, is_token};
use steadyhand_core::tool::{Concealer, InputType, OutputType, find_addresses, fixed_url};
use steadyhand_core::value::{self, FieldHints, Notation};

pub const TARGETS: &[Target] = &[
    Target { name: "values", seeds: || given(VALUES), try_on: Text(values) },
    Target { name: "patterns", seeds: || given(PATTERNS), try_on: Text(patterns) },
    Target { name: "requests", seeds: || given(REQUESTS), try_on: Text(requests) },
    Target { name: "secrets", seeds: || given(SECRETS), try_on: Text(secrets) },
    Target { name: "answers", seeds: || given(ANSWERS), try_on: Text(answers) },
    Target { name: "sums", seeds: || given(&["(12.50 + 3) * 2 - 1,000 / 4", "-20% * 7"]), try_on: Text(sum) },
];

const VALUES: &[&str] = &[
    "03/04/2026\nen-GB\ntext\nDD.MM.YYYY",
    "Friday, 3rd April 2026 14:30 pm\nde\nweek\ne.g. 31 Dec 26",
    "2026-04-03T10:00:00+02:00\nja\ndate\nyyyy年M月d日",
    "(€1.234,50)\nfr\nnumber\n0,00",
    "-1.5e3%\nen\ntext\n1'000.25 CHF",
    "yes\nen\ncheckbox\nNo",
];
const PATTERNS: &[&str] = &[
    "*.example.com\nhttps://a.example.com/",
    "[::1]\nhttp://[::1]:8080/",
    "https://*.example.com:8443/mcp/*\nhttps://a.example.com:8443/mcp/%2e",
    "POST /orders/*/search action=find\nhttps://example.com/{id}",
];
const REQUESTS: &[&str] = &[
    "orders/17?do=find\napplication/x-www-form-urlencoded\n__EVENTTARGET=grid&action=a+b%20c&csrf=0123456789abcdef",
    "graphql\napplication/json\n[{\"query\": \"# c\\nquery Find($a: ID = \\\"}\\\") { a } mutation B { b }\", \"operationName\": \"Find\"}]",
    "up\nmultipart/form-data; boundary=b\n--b\r\nContent-Disposition: form-data; name=\"f\"; filename=\"a\"\r\n\r\n\r\n--b--\r\n",
];
const SECRETS: &[&str] =
    &["pässw&rd \"1\"\nSign in with the password hunter2! at p%C3%A4ssw&amp;rd+\\u00221&#x22;"];
const ANSWERS: &[&str] = &[
    r#"{"actions": [{"do": "set", "target": 3, "value": "{amount}", "reason": "a"}], "then": "look", "message": null}"#,
    r#"{"actions": [{"do": "drag", "at": [1, 2], "to_at": [3, 4]}, {"do": "wait", "value": 5}], "then": "look"}"#,
];

fn values(text: &str) {
    let [text, language, kind, help] = parts(text).map(String::from);
    let hints = FieldHints { kind, help, language, ..FieldHints::default() };
    let notation = Notation::of_language(&hints.language);
    for kind in [InputType::Text, InputType::Number, InputType::Date, InputType::Boolean] {
        let Ok(value) = value::parse_value(&text, kind, &Notation::shown_by(&hints.help, kind).or(notation))
        else {
            continue;
        };
        value.canonical();
        let _ = value::pick_option(&value, &[hints.help.clone(), text.clone()]);
        value::shows(&value, &value::spell(&value, &hints).unwrap_or_default(), &hints);
        value::shows(&value, &hints.help, &hints);
    }
    for kind in [OutputType::Number, OutputType::Date, OutputType::Boolean, OutputType::List] {
        let _ = value::read_as(&text, kind, &notation);
    }
    value::has_time_of_day(&text);
    value::holds(&hints.help, &text);
}

/// A pattern is saved as it is shown, so that must read back as the same.
fn read_back<T: FromStr<Err = String> + Display + Debug + PartialEq>(text: &str) -> Option<T> {
    let pattern = text.parse::<T>().ok()?;
    assert_eq!(pattern.to_string().parse().as_ref(), Ok(&pattern), "{text:?}");
    Some(pattern)
}

fn patterns(text: &str) {
    let [pattern, address] = parts(text);
    read_back::<Shape>(pattern);
    let (host, place) = (read_back::<HostPattern>(pattern), pattern.parse::<UrlPattern>().ok());
    for url in find_addresses(address).iter().filter_map(|(_, address)| fixed_url(address)) {
        host.as_ref().map(|host| host.covers(&url));
        place.as_ref().map(|place| place.covers(&url));
        assert!(HostPattern::of(&url).is_none_or(|own| own.covers(&url)), "{url}");
    }
}

/// A request's shape must be the same once it has been saved.
fn requests(text: &str) {
    let [path, content_type, body] = parts(text);
    let Ok(url) = format!("https://example.com/{path}").parse() else { return };
    let body =
        body::Body::of(&json!({"postDataEntries": [{"bytes": BASE64_STANDARD.encode(body)}]}), content_type);
    let request = Request {
        id: 1,
        method: "POST".to_owned(),
        url,
        resource: Resource::Data,
        headers: vec![("content-type".to_owned(), content_type.to_owned())],
        body: body.text,
        fields: body.fields,
        unreadable: false,
        redirected_from: None,
    };
    graphql_operation(&request);
    request.all_fields().iter().for_each(|field| _ = is_token(field));
    let shape = Shape::of(&request, |value| value == "17");
    shape.matches(&request);
    assert_eq!(shape.to_string().parse(), Ok(shape));
}

fn secrets(text: &str) {
    let [secret, page] = parts(text);
    let redactor = Redactor::new([secret]);
    redactor.redact(page);
    assert!(secret.is_empty() || redactor.appears_in(&format!("{page} {secret} ")), "the secret went unseen");
    Concealer::of([page]).conceal(page);
}

fn answers(text: &str) {
    if let Ok(json) = serde_json::from_str(text) {
        let _ = answer::Answer::read(Said::Form(json));
    }
}

fn sum(text: &str) {
    sums::work_out(text);
}
