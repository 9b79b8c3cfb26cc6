//! The built-in mail tool: what it is given, and whom it may write to.

use crate::transcript::spelt;
use serde_json::{Map, Value};
use std::str::FromStr;
use steadyhand_core::value::quoted;
use steadyhand_core::{Code, Problem, Result};

const MOST_RECIPIENTS: usize = 10;
const LONGEST_BODY: usize = 20_000;

/// An entry of the allow list: an address, or `*@` and a domain.
pub struct Recipient(String);

/// Only the plain kind, in which no quote or route can hide another mailbox.
pub(crate) fn is_address(text: &str) -> bool {
    let is_made_of = |part: &str, signs: &str| {
        !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric() || signs.contains(c))
    };
    text.len() <= 254
        && text
            .split_once('@')
            .is_some_and(|(own, domain)| is_made_of(own, "._+-'") && is_made_of(domain, ".-"))
}

impl FromStr for Recipient {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let plain = text.trim().to_lowercase();
        let entry = if plain.starts_with('@') { format!("*{plain}") } else { plain };
        if is_address(&entry.strip_prefix("*@").map_or(entry.clone(), |domain| format!("any@{domain}"))) {
            return Ok(Self(entry));
        }
        Err(format!(
            "{} is no recipient. Write an address, or \"*@example.com\" for all of one domain",
            quoted(text)
        ))
    }
}

impl From<Recipient> for String {
    fn from(recipient: Recipient) -> Self {
        recipient.0
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Mail {
    pub to: Vec<String>,
    pub subject: String,
    pub body: String,
}

impl Mail {
    pub fn of(inputs: &Map<String, Value>) -> Result<Self> {
        let text = |name| match inputs.get(name) {
            Some(Value::Array(items)) => items.iter().map(spelt).collect::<Vec<_>>().join(", "),
            other => other.map(spelt).unwrap_or_default(),
        };
        let listed = text("to").to_lowercase();
        let mut to: Vec<String> =
            listed.split([',', ';', ' ']).filter(|to| !to.is_empty()).map(str::to_owned).collect();
        to.sort();
        to.dedup();
        let mail = Self { to, subject: text("subject"), body: text("body") };
        let fault = match mail.to.iter().find(|to| !is_address(to)) {
            Some(wrong) => format!("{} is not a mail address. Write it as name@example.com.", quoted(wrong)),
            None if !(1..=MOST_RECIPIENTS).contains(&mail.to.len()) => {
                "A mail goes to between 1 and 10 addresses.".into()
            }
            None if mail.body.chars().count() > LONGEST_BODY => {
                "A mail holds 20,000 characters at most.".into()
            }
            None => return Ok(mail),
        };
        Err(Problem::new(Code::InvalidInput, fault))
    }

    pub fn ensure_allowed(&self, recipients: &[String]) -> Result<()> {
        let covers = |entry: &String, to: &String| {
            entry.strip_prefix('*').map_or(entry == to, |end| to.ends_with(end))
        };
        match self.to.iter().find(|to| !recipients.iter().any(|entry| covers(entry, to))) {
            None => Ok(()),
            Some(to) => Err(Problem::new(
                Code::RecipientNotAllowed,
                format!(
                    "{to} is not among this agent's recipients, so nothing was sent. Its maker can add her."
                ),
            )),
        }
    }
}
