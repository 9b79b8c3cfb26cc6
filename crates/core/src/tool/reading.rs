//! Takes typed values out of the tree, and notes every fault on the way.

use super::yaml::{Kind, Node, QUOTE_BRACES};
use super::{Finding, nearest, plain_name};
use std::collections::HashSet;
use std::str::FromStr;

const MOST_FINDINGS: usize = 100;

/// The keys of one level of the file.
pub struct Level {
    pub place: &'static str,
    pub keys: &'static [&'static str],
}

pub(super) const TOP: Level = Level {
    place: "at the top level, with no indent",
    keys: &[
        "id",
        "name",
        "description",
        "model",
        "vision",
        "shortcuts",
        "instructions",
        "inputs",
        "outputs",
        "key",
        "verify",
        "access",
        "guardrails",
        "supervision",
        "credentials",
        "machine",
        "run_as",
        "use_case",
        "enabled",
    ],
};
pub(super) const ACCESS: Level =
    Level { place: "under `access:`", keys: &["websites", "apps", "enforce_https", "strict", "assets"] };
pub(super) const GUARDRAILS: Level = Level {
    place: "under `guardrails:`",
    keys: &[
        "blocked_actions",
        "require_confirmation",
        "step_budget",
        "reads",
        "rows_per_minute",
        "parallel_runs",
        "settling_delay",
        "run_limit",
        "batch_limit",
    ],
};
pub(super) const LIMIT: Level = Level {
    place: "under `run_limit:` or `batch_limit:`",
    keys: &["model_calls", "tokens", "money", "credits"],
};
pub(super) const SUPERVISION: Level =
    Level { place: "under `supervision:`", keys: &["reviewers", "timeout"] };
pub(super) const INPUT: Level = Level {
    place: "under one of the inputs",
    keys: &["type", "required", "description", "sensitive", "column", "date_order", "decimal_mark", "values"],
};
pub(super) const OUTPUT: Level =
    Level { place: "under one of the outputs", keys: &["type", "required", "description", "columns"] };
const LEVELS: [&Level; 7] = [&TOP, &ACCESS, &GUARDRAILS, &LIMIT, &SUPERVISION, &INPUT, &OUTPUT];

/// What people write for a key when they have not seen it.
const OTHER_WORDS: [(&str, &str); 8] = [
    ("instructions", "steps prompt task"),
    ("name", "title"),
    ("inputs", "parameters params fields"),
    ("websites", "sites hosts domains allow allowlist alloweddomains allowedhosts"),
    ("step_budget", "maxsteps"),
    ("require_confirmation", "approval approve"),
    ("required", "optional mandatory"),
    ("column", "header"),
];

/// A value with the spellings that mean it. The first is the proper one.
pub type Choices<T> = [(T, &'static str)];
const BOOLEANS: &Choices<bool> = &[(true, "true yes y on 1"), (false, "false no n off 0")];

#[derive(Default)]
pub struct Reading<'a> {
    pub source: &'a str,
    pub findings: Vec<Finding>,
}

impl Reading<'_> {
    pub fn fault(&mut self, node: &Node, message: impl Into<String>, hint: impl Into<String>) {
        if !self.is_full() {
            self.findings.push(Finding::error(node.line, message, hint));
        }
    }

    pub fn is_full(&self) -> bool {
        self.findings.len() >= MOST_FINDINGS
    }

    /// Reports unknown and repeated keys. `also` is a key that the caller has dealt with.
    pub fn check_keys(&mut self, node: &Node, level: &Level, also: Option<&str>) {
        if !matches!(node.kind, Kind::Map(_)) {
            let hint =
                format!("Write `key: value` lines {}. The keys are {}.", level.place, level.keys.join(", "));
            return self.fault(node, "Keys with values are expected here.", hint);
        }
        for (name, key, _) in self.entries(node) {
            if !level.keys.contains(&name) && also != Some(name) && !self.is_full() {
                self.fault(
                    key,
                    format!("`{}` is not a key that can stand here.", name.trim()),
                    key_hint(name, level),
                );
            }
        }
    }

    /// A map's entries by name, without those whose name is repeated or is not text.
    pub fn entries<'n>(&mut self, node: &'n Node) -> Vec<(&'n str, &'n Node, &'n Node)> {
        let mut seen = HashSet::new();
        let mut entries = Vec::new();
        for (key, value) in node.entries() {
            match key.text() {
                Some(name) if seen.insert(name) => entries.push((name, key, value)),
                Some(name) => self.fault(
                    key,
                    format!("`{name}` is given twice."),
                    "Keep one of them, or merge the two.",
                ),
                None => self.fault(key, "A name is expected here.", "Write it without braces or brackets."),
            }
        }
        entries
    }

    pub fn text(&mut self, node: &Node, what: &str) -> Option<String> {
        if node.text().is_none() {
            let is_placeholder = !node.bare && matches!(node.entries(), [(_, value)] if value.is_null());
            let hint = if is_placeholder { QUOTE_BRACES } else { "Write it on one line, in quotes." };
            self.fault(node, format!("Text is expected for `{what}`."), hint);
        }
        node.text().map(|text| text.trim().to_owned())
    }

    pub fn optional_text(&mut self, parent: &Node, key: &str) -> Option<String> {
        self.text(parent.get(key)?, key).filter(|text| !text.is_empty())
    }

    pub fn choice<T: Copy>(
        &mut self,
        node: &Node,
        text: &str,
        what: &str,
        choices: &Choices<T>,
    ) -> Option<T> {
        let given = plain_name(text);
        let found = choices.iter().find(|(_, spellings)| spellings.split(' ').any(|word| word == given));
        if found.is_none() && !self.is_full() {
            let proper: Vec<&str> = choices.iter().filter_map(|(_, words)| words.split(' ').next()).collect();
            let guess = nearest(text, proper.iter().copied()).map(|word| format!("Did you mean `{word}`? "));
            let hint = format!("{}The choices are {}.", guess.unwrap_or_default(), proper.join(", "));
            self.fault(node, format!("\"{text}\" is not a choice for `{what}`."), hint);
        }
        found.map(|(value, _)| *value)
    }

    pub fn optional_choice<T: Copy>(&mut self, parent: &Node, key: &str, choices: &Choices<T>) -> Option<T> {
        let node = parent.get(key)?;
        let text = self.text(node, key)?;
        self.choice(node, &text, key, choices)
    }

    pub fn flag(&mut self, parent: &Node, key: &str) -> Option<bool> {
        self.optional_choice(parent, key, BOOLEANS)
    }

    pub fn count(&mut self, parent: &Node, key: &str) -> Option<u32> {
        let node = parent.get(key)?;
        let text = self.text(node, key)?;
        let count = text.strip_suffix(".0").unwrap_or(&text).replace('_', "").parse().ok().filter(|n| *n > 0);
        if count.is_none() {
            let hint = "Write a whole number of 1 or more, in digits only, such as 100.";
            self.fault(node, format!("`{key}` cannot be \"{text}\"."), hint);
        }
        count
    }

    /// The texts of a list, or of one value in its place.
    pub fn texts<'n>(&mut self, parent: &'n Node, key: &str) -> Vec<(&'n Node, String)> {
        let items = parent.get(key).map(Node::items).unwrap_or_default();
        items
            .iter()
            .filter(|item| !item.is_null())
            .filter_map(|item| Some((item, self.text(item, key)?)))
            .collect()
    }

    /// As [`Self::texts`], for values that cannot hold a comma, so that `a, b` is two of them.
    pub fn words<'n>(&mut self, parent: &'n Node, key: &str) -> Vec<(&'n Node, String)> {
        let mut words = Vec::new();
        for (node, text) in self.texts(parent, key) {
            words.extend(split_list(&text).map(|word| (node, word.to_owned())));
        }
        words
    }

    /// For types whose error is a sentence on the fault, then one on the remedy.
    pub fn parsed<T: FromStr<Err = String>>(&mut self, texts: Vec<(&Node, String)>) -> Vec<T> {
        let parse = |(node, text): (&Node, String)| {
            let report = |why: String| {
                let (message, hint) = why.rsplit_once(". ").unwrap_or((&why, "Remove it"));
                self.fault(node, format!("{message}."), format!("{hint}."));
            };
            text.parse().map_err(report).ok()
        };
        texts.into_iter().filter_map(parse).collect()
    }
}

pub(super) fn split_list(text: &str) -> impl Iterator<Item = &str> {
    text.split([',', ';', '\n']).map(str::trim).filter(|word| !word.is_empty())
}

fn key_hint(name: &str, here: &Level) -> String {
    let plain = plain_name(name);
    if name.starts_with(char::is_whitespace) {
        return "It is indented with no-break spaces, as pasted text often is. Type the indent again."
            .to_owned();
    }
    if ["password", "username", "user", "login"].contains(&plain.as_str()) {
        return "Keep sign-ins out of the file. Store one with `steadyhand credentials add`.".to_owned();
    }
    let other_word = OTHER_WORDS.iter().find(|(_, words)| words.split(' ').any(|word| word == plain));
    let wanted = other_word.map_or(name, |(key, _)| key);
    // Another kind of file has none of a tool's levels.
    let is_of_a_tool = LEVELS.iter().any(|level| level.keys == here.keys);
    let levels = || std::iter::once(here).chain(LEVELS.into_iter().filter(|_| is_of_a_tool));
    let exact = levels().find_map(|level| Some((level, *level.keys.iter().find(|key| **key == wanted)?)));
    match exact
        .or_else(|| levels().find_map(|level| Some((level, nearest(wanted, level.keys.iter().copied())?))))
    {
        Some((level, key)) if level.place == here.place => format!("Did you mean `{key}`?"),
        Some((level, key)) => format!("Did you mean `{key}`? It belongs {}.", level.place),
        None => format!("The keys here are {}.", here.keys.join(", ")),
    }
}
