//! Traces what a model or an MCP client wants entered or kept back to the row, the steps, a person or a page.

mod outputs;
mod sums;

use crate::action::{Action, Proposal, Source};
use crate::order::{Order, Verb};
use crate::outline::Outline;
use crate::page::{Node, Observation, Role};
use crate::tool::Tool;
use crate::value::{Inputs, Number, Value, fold, holds};
use crate::{Code, Problem, Result};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use std::collections::HashSet;

/// All but what means nothing in any part of an address.
pub const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
/// Stands in `depends_on` for something that a page or a person said in this run.
const THIS_RUN: &str = "this run";
/// The words by which a job may give a small figure.
const COUNTS: [&str; 13] = [
    "zero nil nothing",
    "one",
    "two half halve double twice",
    "three third triple",
    "four quarter",
    "five fifth",
    "six",
    "seven",
    "eight",
    "nine",
    "ten tenth",
    "eleven",
    "twelve dozen",
];

/// What one run has been given and shown.
#[derive(Debug, Default)]
pub struct Provenance {
    instructions: String,
    inputs: Inputs,
    answers: Vec<String>,
    seen: HashSet<String>,
    /// Inputs that were entered whole or led to a choice.
    used: HashSet<String>,
    /// Inputs of which just one part was entered, in a field that is there for the whole.
    cut_short: HashSet<String>,
}

impl Provenance {
    pub fn new(tool: &Tool, inputs: &Inputs) -> Self {
        Self { instructions: tool.instructions.clone(), inputs: inputs.clone(), ..Self::default() }
    }

    pub fn see(&mut self, page: &Observation) {
        let shown = page.nodes.iter().filter(|node| !node.concealed);
        let texts =
            shown.flat_map(|node| [&node.name, &node.value, &node.url]).chain([&page.url, &page.title]);
        self.seen.extend(texts.filter(|text| !text.is_empty()).cloned());
    }

    pub fn hear(&mut self, answer: &str) {
        self.answers.push(answer.to_owned());
    }

    fn was_shown(&self, text: &str) -> bool {
        self.seen.contains(text) || self.seen.iter().any(|seen| holds(seen, text))
    }

    /// The order as a proposal whose value names its source.
    pub fn propose(
        &self,
        order: &Order,
        tool: &Tool,
        outline: &Outline,
        page: &Observation,
    ) -> Result<Proposal> {
        if order.verb == Verb::Extract {
            return outputs::extract(order, tool, self, outline, page);
        }
        let mut proposal = Proposal::new(order.action(outline, page)?, order.reason());
        let names = order.depends_on.iter().map(|name| name.trim_matches(['{', '}']).to_owned());
        proposal.depends_on = names.filter(|name| self.inputs.contains_key(name)).collect();
        let node = proposal.action.target().and_then(|target| page.node(target));
        let (text, is_led) = (order.text().ok(), !proposal.depends_on.is_empty());
        match &mut proposal.action {
            Action::Navigate { url }
                if crate::app::name_in(url).is_some() && (url.contains('{') || is_led) =>
            {
                return Err(unusable(
                    "A row's value cannot choose an app. Name one of the job's apps.".into(),
                ));
            }
            Action::Navigate { url } => {
                *url = self.fill(url, |value| utf8_percent_encode(value, ESCAPED).to_string())
            }
            Action::Set { value, .. } | Action::Type { value, .. } => {
                if let Source::Literal(literal) = value {
                    *value = self.trace(text, literal.clone(), node, &mut proposal.depends_on)?;
                }
            }
            _ => {}
        }
        Ok(proposal)
    }

    fn fill(&self, text: &str, spell: impl Fn(&str) -> String) -> String {
        let mut pieces = text.split('{');
        let start = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(start, |filled, piece| {
            match piece.split_once('}').and_then(|(name, rest)| Some((self.inputs.get(name)?, rest))) {
                Some((value, rest)) => filled + &spell(&value.to_string()) + rest,
                None => filled + "{" + piece,
            }
        })
    }

    fn trace(
        &self,
        text: Option<String>,
        literal: Value,
        node: Option<&Node>,
        depends_on: &mut Vec<String>,
    ) -> Result<Source> {
        let text = text.unwrap_or_else(|| literal.to_string());
        if let Some(sum) = text.strip_prefix("= ").filter(|_| !self.instructions.contains(&text)) {
            return Ok(Source::Literal(Value::Number(self.sum(sum, depends_on)?)));
        }
        if let Some(source) = self.reference(&text, node)? {
            depends_on.clear();
            return Ok(source);
        }
        let given = |name: &String| self.inputs.get(name).filter(|value| **value != Value::Empty);
        let basis = depends_on.iter().find(|name| given(name).is_some()).cloned();
        if matches!(literal, Value::Boolean(_) | Value::Empty) {
            return Ok(match basis {
                Some(input) => Source::Derived { input, value: literal },
                None => Source::Literal(literal),
            });
        }
        let as_words =
            text.parse().ok().and_then(|count: usize| COUNTS.get(count)).copied().unwrap_or_default();
        let is_written = as_words.split(' ').chain([text.as_str()]).any(|own| holds(&self.instructions, own));
        let equal: Vec<&String> =
            self.inputs.iter().filter(|(_, value)| value.to_string() == text).map(|(name, _)| name).collect();
        let is_choice = node.is_some_and(|node| node.role == Role::Select || !node.options.is_empty());
        match (&equal[..], basis) {
            ([name], _) if !is_written => {
                depends_on.clear();
                Ok(Source::Input((*name).clone()))
            }
            ([name, ..], _) if !is_written => Err(unusable(format!(
                "Several inputs have that value. Name the one that you mean, as in {{{name}}}."
            ))),
            (_, Some(input)) if is_choice || is_written || self.is_part(&input, &text) => {
                Ok(Source::Derived { input, value: literal })
            }
            // A list's own words for what the job asks, unless the list is there for a cell left blank.
            _ if is_written
                || is_choice
                    && depends_on.is_empty()
                    && !node.is_some_and(|node| self.is_for_a_blank(node)) =>
            {
                Ok(Source::Literal(literal))
            }
            _ if self.answers.iter().any(|answer| answer.contains(&text))
                || !is_choice && self.is_copied(&text) =>
            {
                depends_on.push(THIS_RUN.to_owned());
                Ok(Source::Literal(literal))
            }
            _ => Err(unusable(format!(
                "\"{text}\" is not from the row, the job, a person or a page. Write an input as {{name}}. For a choice that an input led you to, name that input in depends_on."
            ))),
        }
    }

    fn sum(&self, written: &str, depends_on: &mut Vec<String>) -> Result<Number> {
        let filled = self.fill(written, str::to_owned);
        let (figures, digits) = sums::work_out(&filled).ok_or_else(|| {
            unusable("A sum takes figures, {inputs} that are not blank, + - * /, brackets, min(a, b), max(a, b) and round(x, 2).".into())
        })?;
        let is_given = |figure: &str| {
            let as_word = figure.parse().ok().and_then(|count: usize| COUNTS.get(count));
            ["0", "1", "100"].contains(&figure)
                || self.inputs.values().any(|value| value.to_string().trim_start_matches('-') == figure)
                || holds(&self.instructions, figure)
                || as_word.is_some_and(|words| words.split(' ').any(|word| holds(&self.instructions, word)))
                || self.seen.iter().any(|seen| {
                    holds(&seen.replace(',', ""), figure) || holds(&seen.replace(',', "."), figure)
                })
        };
        if let Some(figure) = figures.into_iter().find(|figure| !is_given(figure)) {
            return Err(unusable(format!(
                "{figure} is not from the row, the job or a page. Write 5% as 5 / 100."
            )));
        }
        let named = self.inputs.keys().filter(|name| written.contains(&format!("{{{name}}}")));
        depends_on.extend(named.cloned().chain([THIS_RUN.to_owned()]));
        Ok(Number { digits, percent: false })
    }

    /// A value that is written with `{names}`.
    fn reference(&self, text: &str, node: Option<&Node>) -> Result<Option<Source>> {
        let sole = text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).unwrap_or_default();
        if self.inputs.contains_key(sole) {
            if node.is_some_and(|node| node.role == Role::Radio) {
                return Err(unusable(
                    "Set the radio button that fits to true, and name the input in depends_on.".into(),
                ));
            }
            return Ok(Some(Source::Input(sole.to_owned())));
        }
        if let Some((input, part)) = sole.rsplit_once('.')
            && let Some(Value::Date(date)) = self.inputs.get(input)
            && let Some(place) = ["day", "month", "year"].iter().position(|own| *own == part)
        {
            let value = Value::AnyOf(crate::value::date_parts(*date)[place].clone());
            return Ok(Some(Source::Derived { input: input.to_owned(), value }));
        }
        let Some(input) = self.inputs.keys().find(|name| text.contains(&format!("{{{name}}}"))) else {
            return Ok(None);
        };
        let own_words =
            self.inputs.keys().fold(text.to_owned(), |rest, name| rest.replace(&format!("{{{name}}}"), " "));
        let mut own_words =
            own_words.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
        if let Some(word) = own_words.find(|word| !fold(&self.instructions).contains(&fold(word))) {
            return Err(unusable(format!(
                "\"{word}\" is not from the row or the job. Add no words of your own. To add to what a field holds, press Control+End in it and type."
            )));
        }
        Ok(Some(Source::Derived { input: input.clone(), value: Value::Text(self.fill(text, str::to_owned)) }))
    }

    fn is_for_a_blank(&self, field: &Node) -> bool {
        let mut blanks = self.inputs.iter().filter(|(_, value)| **value == Value::Empty);
        blanks.any(|(name, _)| {
            name.split('_').any(|word| holds(field.label(), word) || holds(&field.field, word))
        })
    }

    fn is_part(&self, input: &str, text: &str) -> bool {
        let whole = self.inputs.get(input).map(Value::to_string).unwrap_or_default();
        let stands_apart = |(at, _): (usize, &str)| {
            !whole[..at].ends_with(char::is_alphanumeric)
                && !whole[at + text.len()..].starts_with(char::is_alphanumeric)
        };
        whole.match_indices(text).any(stands_apart)
    }

    /// A page showed it, and it is no tidied copy of a row's value.
    fn is_copied(&self, text: &str) -> bool {
        let letters = |text: &str| fold(text).replace(|letter: char| !letter.is_alphanumeric(), "");
        self.was_shown(text) && self.inputs.values().all(|value| letters(&value.to_string()) != letters(text))
    }

    /// Takes note of the inputs that a proposal has dealt with.
    pub fn note(&mut self, proposal: &Proposal, label: &str) {
        let text = match (proposal.action.value(), &proposal.action) {
            (Some(Source::Input(name)), _) => return self.used.extend([name.clone()]),
            (Some(Source::Derived { input, value: Value::Text(text) }), _) if self.is_part(input, text) => {
                let is_its_own_field = input.split('_').any(|word| holds(label, word));
                let is_whole = self.inputs[input].to_string() == *text;
                if is_whole || !is_its_own_field || !self.cut_short.insert(input.clone()) {
                    self.used.insert(input.clone());
                }
                return;
            }
            (Some(Source::Derived { input, value }), _) => {
                self.used.insert(input.clone());
                value.to_string()
            }
            (_, Action::Navigate { url }) => {
                percent_encoding::percent_decode_str(url).decode_utf8_lossy().into()
            }
            _ => String::new(),
        };
        let within = self
            .inputs
            .iter()
            .filter(|(_, value)| **value != Value::Empty && text.contains(&value.to_string()));
        self.used.extend(within.map(|(name, _)| name.clone()).chain(proposal.depends_on.iter().cloned()));
    }

    /// The inputs with a value that nothing has dealt with, and whether each was entered in part.
    pub fn left_out(&self) -> Vec<(&str, bool)> {
        let given =
            self.inputs.iter().filter(|(_, value)| !matches!(value, Value::Empty | Value::Boolean(false)));
        let due = given.map(|(name, _)| name).filter(|name| !self.used.contains(*name));
        due.map(|name| (name.as_str(), self.cut_short.contains(name))).collect()
    }
}

pub fn unusable(why: String) -> Problem {
    Problem::new(Code::ModelAnswerUnusable, why)
}
