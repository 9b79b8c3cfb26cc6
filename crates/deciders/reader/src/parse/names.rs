//! The names that steps may use, and the templates that hold them.

use super::tokens::{Token, Tokens};
use crate::plan::{Piece, Template};
use crate::words::{coverage, similarity, slug, terms};
use steadyhand_core::tool::{InputType, Tool};

pub(super) struct Names<'a> {
    pub tool: &'a Tool,
    /// What earlier steps have read, oldest first.
    pub read: Vec<String>,
    /// The last thing that was opened is an app.
    pub is_in_app: bool,
    /// No step has opened anything yet.
    pub is_unopened: bool,
}

impl Names<'_> {
    pub fn is_spelled_as_input(&self, text: &str) -> bool {
        self.tool.inputs.contains_key(text)
            || text.starts_with(char::is_lowercase) && self.is_input(&self.canonical(text))
    }

    pub fn is_written_as_hole(&self, name: &str) -> bool {
        self.tool.instructions.contains(&format!("{{{name}}}"))
    }

    pub fn is_input(&self, name: &str) -> bool {
        self.tool.inputs.contains_key(name)
    }

    pub fn kind_of(&self, value: &Template) -> Option<InputType> {
        Some(self.tool.inputs.get(value.sole_name()?)?.kind)
    }

    /// The declared spelling of a name, if there is one.
    pub fn canonical(&self, written: &str) -> String {
        let known = || self.tool.inputs.keys().chain(self.tool.outputs.keys()).chain(&self.read);
        let bare = |name: &str| slug(name).replace('_', "");
        let found = known()
            .find(|name| *name == written)
            .or_else(|| known().find(|name| bare(name) == bare(written)));
        found.cloned().unwrap_or_else(|| written.to_owned())
    }

    pub fn template(&self, text: &str) -> Template {
        let (mut pieces, mut rest, mut plain) = (Vec::new(), text, String::new());
        while let Some((before, hole)) = rest.split_once('{') {
            plain.push_str(before);
            let doubled = hole.starts_with('{');
            let (inside, closer) = if doubled { (&hole[1..], "}}") } else { (hole, "}") };
            // A name holds no brace, so the search ends at the next one.
            let inner = inside
                .find(['{', '}'])
                .and_then(|at| Some((&inside[..at], inside[at..].strip_prefix(closer)?)));
            let is_name = |name: &str| {
                !name.trim().is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_- ./#".contains(c))
            };
            match inner.filter(|(name, _)| is_name(name)) {
                Some((name, after)) => {
                    pieces.extend((!plain.is_empty()).then(|| Piece::Text(std::mem::take(&mut plain))));
                    pieces.push(Piece::Name(self.canonical(name.trim())));
                    rest = after;
                }
                None => {
                    plain.push('{');
                    rest = hole;
                }
            }
        }
        plain.push_str(rest);
        pieces.extend((!plain.is_empty()).then_some(Piece::Text(plain)));
        Template(pieces)
    }

    /// The input, or value read earlier, that words such as "the serial number" mean.
    pub fn value_called(&self, tokens: &[Token]) -> Option<String> {
        if tokens.are("it|that|this|them|that value|the value") {
            return self.read.last().cloned();
        }
        if tokens.len() > 6 || tokens.iter().any(Token::is_solid) || super::lexicon::hedged(tokens) {
            return None;
        }
        let words = tokens
            .without_lead("the|any|each|given|provided|right|correct|matching|row's|same|new")
            .without_tail("given|provided|value|input|column");
        // "Staple the receipt" is an order.
        if words.get(1).is_some_and(|word| word.is("the")) && !words[0].is("all|both") {
            return None;
        }
        // "The values" are the whole row, though `amount` is a kind of value.
        if words.are("values|value|details|data|information|item|record|file")
            && !self.is_input(&self.canonical(&words.text()))
        {
            return None;
        }
        let inputs = self.tool.inputs.iter().map(|(name, input)| (name, [&input.description, &input.column]));
        let read = self.read.iter().filter(|name| !self.is_input(name)).map(|name| (name, [&None, &None]));
        let name = best(&words.text(), inputs.chain(read), 0.7)?;
        // Who writes {part} elsewhere means by "parts" just that word.
        let is_on_screen =
            words.len() == tokens.len() || words.before("table|tab|folder|sheet|list").is_some();
        if self.is_in_app && is_on_screen && self.is_written_as_hole(&name) {
            return None;
        }
        match words {
            // "The supplier's email" is not the supplier.
            [owner, thing @ ..]
                if owner.key.strip_suffix("'s").is_some_and(|owner| self.canonical(owner) == name)
                    && !terms(&thing.text()).iter().all(|term| crate::words::is_generic(term)) =>
            {
                self.value_called(thing)
            }
            _ => Some(name),
        }
    }

    pub fn output_called(&self, words: &str) -> Option<String> {
        let outputs = self.tool.outputs.iter().map(|(name, output)| (name, [&output.description, &None]));
        best(words, outputs, 0.62)
    }
}

fn best<'a>(
    words: &str,
    known: impl Iterator<Item = (&'a String, [&'a Option<String>; 2])>,
    least: f32,
) -> Option<String> {
    let wanted = terms(words);
    let mut scored: Vec<(f32, &String)> = known
        .map(|(name, others)| {
            let others = others.into_iter().flatten().map(|other| 0.9 * similarity(&wanted, &terms(other)));
            let own = terms(name);
            // "Amount in words" says more than `amount` does, and may mean something else.
            let fit = if coverage(&wanted, &own) < 0.45 { 0.0 } else { similarity(&wanted, &own) };
            (others.fold(fit, f32::max), name)
        })
        .collect();
    scored.sort_by(|one, other| other.0.total_cmp(&one.0));
    let (score, name) = *scored.first()?;
    (score >= least && scored.get(1).is_none_or(|second| score - second.0 >= 0.05)).then(|| name.clone())
}
