//! Spots the readings that fit the grammar only by taking the author's talk for a label or a value.

use super::super::Parser;
use super::super::lexicon::{self, DETERMINERS, Verb};
use super::super::tokens::{Class, Token, Tokens, tokenize};
use super::marks::{is_chord, is_path};
use super::order::OPERATING;
use crate::plan::{Command, Kind, Phrase, Scope, Template};

impl Parser<'_> {
    pub(super) fn makes_sense(&self, words: &[Token], command: &Command) -> bool {
        let names = |phrase: &Phrase| self.is_a_name(words, phrase);
        match command {
            // No line of a document is a row to click.
            Command::Press { target, .. }
                if words.has("line")
                    && target
                        .plainest()
                        .is_some_and(|own| own.kind == Some(Kind::Row) && own.scopes.is_empty()) =>
            {
                false
            }
            Command::Press { target, .. } | Command::Tick { target, .. } => names(target),
            Command::Read { what, name } => {
                let is_wanted =
                    self.names.tool.outputs.contains_key(name) || words.has("as|read|note|copy|remember");
                what.readings.is_empty()
                    || is_wanted && !self.names.is_input(name) && !self.rambles(words, &what.label(), 6)
            }
            Command::Drag { from, to } => names(from) && names(to),
            // "Insert a row above row 3" enters no 3.
            Command::Set { .. }
                if words
                    .after("insert a row|insert a column|insert a new row|insert a new column")
                    .is_some() =>
            {
                false
            }
            Command::Set { value, field, .. } => {
                self.is_a_value(words, value) && field.as_ref().is_none_or(names)
            }
            Command::Search { value, .. } => self.is_a_value(words, value),
            // Where every input has a step of its own, this was some other order.
            Command::FillForm => {
                words.has("form|fields|rest|details|boxes")
                    || !words.iter().any(Token::has_hole)
                        && !self.names.tool.inputs.keys().all(|name| self.names.is_written_as_hole(name))
            }
            Command::If { then, otherwise, .. } => {
                then.iter().chain(otherwise).all(|step| self.makes_sense(words, &step.command))
            }
            Command::Repeat { body, .. } => body.iter().all(|step| self.makes_sense(words, &step.command)),
            Command::Remark if super::sights::gives_way(words) => false,
            Command::Remark => !words
                .iter()
                .any(|word| word.has_hole() && !self.is_said_elsewhere(word) && !self.is_picked_up(word)),
            _ => true,
        }
    }

    fn is_a_name(&self, words: &[Token], phrase: &Phrase) -> bool {
        let Some(reading) = phrase.plainest() else { return false };
        if super::super::tidy::is_it(phrase) {
            return true;
        }
        let is_verb_its_label =
            lexicon::verb(words).is_some_and(|(verb, _)| {
                matches!(verb, Verb::Named | Verb::Submit | Verb::Accept | Verb::Dismiss)
            }) && phrase.written.to_lowercase().starts_with(&format!("{} ", words[0].key));
        if is_verb_its_label && !words.has("row") {
            let object = words.get(1..).unwrap_or_default().without_lead("a|an|the|this|that|another|new");
            let object = object.splits("in|on|at|from").first().map_or(object, |(object, _)| object);
            let names_place = words[0].is("save")
                && words[1..].iter().any(Token::is_capital)
                && object.has("it|file|document");
            let names_thing = object.has("called|named")
                || object.iter().any(|word| word.is_solid() || super::marks::is_cell(word));
            return object.len() <= 2
                && !names_place
                && !names_thing
                && (object.len() < 2 || !object.has("it|them|and|,"));
        }
        let is_in_row = words.has("row|line|next to|beside|against|for|of|whose|where|alongside|by")
            || words.has("with|containing|showing|matching") && reading.kind.is_some();
        !self.rambles(words, &reading.label.to_string(), 4)
            && reading.scopes.iter().all(|scope| match scope {
                Scope::Row(_) => is_in_row,
                Scope::Under(name) | Scope::Beside(name) => !self.rambles(words, &name.to_string(), 4),
                _ => true,
            })
    }

    /// `most` words may describe a thing that has no capital.
    fn rambles(&self, words: &[Token], label: &str, most: usize) -> bool {
        if words.iter().any(|word| {
            word.class == Class::Quoted && word.text.contains(label) && !(is_path(word) && word.text == label)
        }) {
            return false;
        }
        let own = tokenize(label, &self.names);
        let Some(first) = own.first() else { return false };
        let runs_on = own.splits("and|,|-|–|—|:").iter().any(|(_, rest)| {
            rest.first().is_some_and(|next| !next.is_capital())
                && (rest.len() > 1 && (lexicon::verb(rest).is_some() || rest[1].is(DETERMINERS))
                    || !own[own.len() - rest.len() - 1].is("and"))
        });
        let is_talk = own.iter().any(|word| {
            word.is_lower("it|them|you|what's|there|it's|will|then|using|via")
                || word.is(">|ctrl")
                || is_chord(word)
                || word.text.starts_with("app:")
        }) || own.iter().skip(1).any(|word| word.is_lower("click|press|hit|choose"))
            || own.has("menu with|menu to|menu and|menu for|with the cursor|hold shift")
            || own.len() > 1
                && own.iter().any(Token::has_hole)
                && own.iter().any(|word| word.is_lower("and|to|with|as|in|the"));
        let is_talk =
            is_talk || first.is(",|:|;") || own.len() == 1 && first.is_lower("up|with|each|out|off|both");
        let is_long = own.len() > most
            || own[1..].iter().any(|word| word.is_lower(DETERMINERS) && most < 6)
            || first.is_lower("at|in|on|to|and")
            || first.is_lower(OPERATING) && own.len() > 2;
        runs_on || is_talk || is_long && !first.is_capital()
    }

    fn is_a_value(&self, words: &[Token], value: &Template) -> bool {
        let text = value.to_string();
        if let Some(word) =
            words.iter().find(|word| word.is_solid() && self.names.template(&word.text) == *value)
        {
            return !is_path(word);
        }
        let own = tokenize(&value.fill(|_| "X".into()), &self.names);
        let is_talk = own.iter().any(|word| {
            word.is_lower("the|it|and|to|with|using|from|then|a|over|on|in|by")
                || word.is("(|>")
                || is_chord(word)
        });
        let is_key = own.len() == 1 && own[0].is("tab|enter|return|escape") && !words.has("word");
        text.is_empty() || !is_talk && !is_key
    }
}
