//! The named values in a result, and the inputs that they fill.

use super::{Given, name_stem, name_stems};
use crate::ability::{Ability, Slot};
use crate::english::{Verb, among, concepts, is_filler, words};
use crate::transcript::Call;
use serde_json::Value;
use std::collections::BTreeSet;

const MOST_FACTS: usize = 300;
const DEEPEST: usize = 5;
const LONGEST_NAME: usize = 40;

#[derive(Debug, Clone)]
pub(crate) struct Fact {
    /// The keys that lead to it.
    pub path: Vec<String>,
    pub value: Value,
    /// The entry of the call that gave it.
    pub from: Option<usize>,
    /// What that call's tool is about: the `id` that `get_order` gives is an order's.
    subject: Vec<String>,
}

impl Fact {
    pub fn label(&self) -> String {
        words(&self.path.join(" ")).join(" ")
    }

    /// Its own name, that name with its parent's, and all of its path.
    fn names(&self) -> impl Iterator<Item = BTreeSet<String>> {
        let tail = |length: usize| {
            self.path[self.path.len().saturating_sub(length)..]
                .iter()
                .flat_map(|key| name_stems(key))
                .collect()
        };
        let own: BTreeSet<String> = tail(1);
        let is_bare = self.path.len() == 1 && own.len() == 1;
        let subjects = self.subject.iter().filter(move |_| is_bare);
        let with_subject: Vec<BTreeSet<String>> =
            subjects.map(|subject| own.iter().chain([subject]).cloned().collect()).collect();
        [own, tail(2), tail(DEEPEST)].into_iter().chain(with_subject)
    }

    pub fn is_called(&self, name: &str) -> bool {
        self.names().any(|own| own == name_stems(name).into_iter().collect())
    }

    /// All the words of its own name are in the text.
    pub fn is_mentioned_in(&self, text: &str) -> bool {
        let said: BTreeSet<String> = name_stems(text).into_iter().collect();
        self.names().next().is_some_and(|own| !own.is_empty() && own.is_subset(&said))
    }
}

/// A list of several things is one fact, since it is not known which of them is meant.
pub(crate) fn facts_of(value: &Value, from: Option<usize>) -> Vec<Fact> {
    let (mut facts, mut left) = (Vec::new(), vec![(Vec::new(), value)]);
    while let Some((path, value)) = left.pop().filter(|_| facts.len() < MOST_FACTS) {
        match value {
            Value::Object(members) if path.len() < DEEPEST => {
                left.extend(
                    members
                        .iter()
                        .rev()
                        .map(|(key, value)| ([&path[..], std::slice::from_ref(key)].concat(), value)),
                );
            }
            Value::Array(items) if items.len() == 1 && items[0].is_object() => left.push((path, &items[0])),
            Value::Null => {}
            _ => facts.push(Fact { path, value: value.clone(), from, subject: Vec::new() }),
        }
    }
    facts
}

/// Of a result in words, the lines that read "name: value".
pub(crate) fn facts_of_call(call: &Call, entry: usize) -> Vec<Fact> {
    let pair = |line: &str| {
        let (name, value) = line.split_once(": ").filter(|(name, _)| name.len() <= LONGEST_NAME)?;
        Some((name.trim_matches(|c: char| !c.is_alphanumeric()).to_owned(), Value::from(value.trim())))
    };
    let lines: Vec<(String, Value)> = call.text.lines().filter_map(pair).take(MOST_FACTS).collect();
    let mut facts = facts_of(&call.outputs, Some(entry));
    facts.extend(lines.into_iter().map(|(name, value)| Fact {
        path: vec![name],
        value,
        from: Some(entry),
        subject: Vec::new(),
    }));
    let name = words(call.name());
    let noun = name.iter().enumerate().rev().find(|(at, word)| {
        !is_filler(word) && (*at + 1 == name.len() || Verb::opening(&name[*at..]).is_none())
    });
    facts.iter_mut().for_each(|fact| fact.subject = noun.iter().map(|(_, word)| name_stem(word)).collect());
    facts
}

/// What a call was about, for "…and then refund it".
pub(crate) fn identifiers_in(call: &Call) -> Vec<Fact> {
    let mut facts = facts_of(&Value::Object(call.inputs.clone()), None);
    facts.retain(|fact| fact.names().next().is_some_and(|name| name.len() > 1 && name.contains("id")));
    facts
}

/// The value of the same name, or else a guess at the one whose name is like it. `facts` are newest first.
pub(crate) fn passed_on(slot: &Slot, tool: &Ability, facts: &[Fact]) -> Option<Given> {
    let wanted: BTreeSet<String> = name_stems(&slot.name).into_iter().collect();
    let telling = |name: &BTreeSet<String>| -> Vec<String> {
        name.iter().filter(|stem| !among("id nam", stem)).cloned().collect()
    };
    let is_like = |own: BTreeSet<String>| {
        let (ours, theirs) = (telling(&wanted), telling(&own));
        let clashes =
            own.contains("id") != wanted.contains("id") && (own.contains("nam") || wanted.contains("nam"));
        let is_synonym =
            ours.len() == 1 && theirs.len() == 1 && !concepts(&ours).is_disjoint(&concepts(&theirs));
        let is_part =
            !theirs.is_empty() && !ours.is_empty() && (own.is_subset(&wanted) || wanted.is_subset(&own));
        !clashes && (is_synonym || is_part)
    };
    let usable = || facts.iter().filter(|fact| slot.accept(&fact.value, tool.kind).is_ok());
    let same: Vec<&Fact> = usable().filter(|fact| fact.is_called(&slot.name)).collect();
    let like: Vec<&Fact> = usable().filter(|fact| slot.required && fact.names().any(is_like)).collect();
    let candidates = if same.is_empty() { &like } else { &same };
    let first = candidates.first()?;
    let has_rival = candidates.iter().any(|other| other.from == first.from && other.value != first.value);
    // A bare `id` or `name` may be anything's.
    let is_guess = same.is_empty() || has_rival || telling(&wanted).is_empty() && first.from.is_some();
    (!has_rival || !same.is_empty()).then(|| Given { value: first.value.clone(), is_guess, from: first.from })
}
