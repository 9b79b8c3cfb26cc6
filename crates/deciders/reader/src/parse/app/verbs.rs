//! Gives an order its verb, where the author wrote only a label, a value or a key.

use super::super::Parser;
use super::super::clause::trimmed;
use super::super::lexicon::{self, DETERMINERS, Verb};
use super::super::phrase::kind_at_end;
use super::super::tokens::{Class, Token, Tokens};
use super::super::{smoothing, talk};
use super::marks::{MENUS, is_app, is_cell, is_chord, is_path};
use super::order::{ANSWERS, OPERATING, is_sign};
use super::{Lean, sights};
use crate::plan::Command;
use steadyhand_core::tool::InputType;

/// The order to enter the value in the field with just that label.
fn entry(label: &[Token], value: &Token) -> Vec<Token> {
    let name = label.before("drop-down|dropdown|field|as").filter(|name| !name.is_empty()).unwrap_or(label);
    vec![
        Token::implied("enter", &label[0]),
        value.clone(),
        Token::implied("in", value),
        smoothing::quoted(name),
    ]
}

impl Parser<'_> {
    /// "Ledger, file {books}", "Ledger with {books} open".
    pub(super) fn file_to_open<'t>(&self, words: &'t [Token]) -> Option<&'t Token> {
        let own = words.without_tail(":|open|opened|loaded").without_lead("with|in it|the");
        let (file, noun) = own.split_last()?;
        let is_file = noun.are("file|database|folder|workbook|document|archive|template")
            || noun.is_empty()
                && self.names.kind_of(&self.names.template(&file.text)) == Some(InputType::File);
        (is_file && words.len() > 1 && file.has_hole() && matches!(self.last_deed(), Some(Command::Open(_))))
            .then_some(file)
    }

    /// The words as an order with a verb. A label or a value alone borrows one.
    pub(super) fn with_verb(&self, words: &[Token], lean: &Lean) -> Option<Vec<Token>> {
        let first = words.first()?;
        let led = |verb: &str| [&[Token::implied(verb, first)], words].concat();
        // "Ctrl+S saves it".
        let tells_effect = words.get(1).is_some_and(|deed| {
            !deed.is_capital() && !deed.is("as|is|times") && (deed.key.ends_with('s') || deed.is("will"))
        });
        if (is_chord(first) || is_path(first))
            && tells_effect
            && sights::gives_way(words)
            && !words.iter().skip(1).any(Token::is_solid)
        {
            return Some(vec![first.clone()]);
        }
        if let Some(file) = self.file_to_open(words) {
            return Some(vec![Token::implied("open", first), file.clone()]);
        }
        // "Extract button on the toolbar", though "extract" is a verb.
        if first.is_capital()
            && !first.is(OPERATING)
            && words[1..].after("button|icon").is_some_and(|place| place.after("on|in|at").is_some())
        {
            return Some(led("click"));
        }
        let verb = lexicon::verb(words);
        let is_operating = words.after(OPERATING).is_some_and(|object| {
            !object.is_empty() && !object.are("all|:|to|to line") || !first.is_capital()
        });
        // "Name is {name}", though "name" is a verb.
        let is_told_value = verb.is_some() && words.last().is_some_and(Token::has_hole);
        if let Some((label, [value])) = words
            .splits(if is_told_value { ":|=|is" } else { ":|=" })
            .pop()
            .filter(|_| !is_operating || words[1].is(":|=") && first.is("type"))
            && value.is_solid()
            && !is_path(value)
            && (1..=4).contains(&label.len())
            && label.iter().all(|word| !word.is_solid())
            && !label.has("as|following|this|called|named|it")
        {
            return Some(entry(label, value));
        }
        if words.iter().any(is_app)
            || is_chord(first) && words[1..].after("for").is_some()
            || is_path(first)
            || self.names.keys(words).is_some()
                && (words.len() > 1
                    || !first.is("delete|home|end|insert|tab")
                    || !lean.joint.is_empty() && first.is("tab|end|home"))
        {
            return Some(words.to_vec());
        }
        if words.len() == 1 && crate::words::listed(MENUS, &first.text)
            || is_sign(words)
            || matches!(words, [name, menu] if name.is_capital() && menu.is("menu") && !name.is(OPERATING) && !name.is("open"))
        {
            return Some(led("click"));
        }
        if words.are("right-click|right click|double-click|double click") {
            return Some([words, &[Token::implied("it", first)]].concat());
        }
        let carried = lexicon::verb(&lean.verb).map(|(verb, _)| verb);
        let is_pressing = matches!(
            carried,
            Some(Verb::Click | Verb::Choose | Verb::Visit | Verb::RightClick | Verb::DoubleClick)
        );
        let is_title_case = words.len() > 1
            && words.iter().all(|word| word.class == Class::Word && word.is_capital() && !is_cell(word));
        let is_midway = first.is_capital()
            && !lean.joint.is_empty()
            && !lean.joint.has(":|;|-|–|—")
            && (is_pressing || words.len() > 1);
        if let Some((verb, object)) = verb {
            let passes_over = first.is("skip|leave|ignore") && words.len() > 2;
            let is_label = !is_operating
                && !passes_over
                && !words.iter().any(Token::has_hole)
                && (is_midway
                    || is_title_case
                        && (!matches!(
                            verb,
                            Verb::Visit
                                | Verb::Dismiss
                                | Verb::Tick
                                | Verb::Untick
                                | Verb::Click
                                | Verb::Read
                        ) || object.are("database|file|archive")));
            let is_field = matches!(words, [.., name, value] if name.is("name") && value.has_hole() && words.len() <= 3 && first.is("file|name"));
            // "Change Find to {old} and Replace with to {new}".
            if is_midway && carried == Some(Verb::Set) && !is_operating && object.has("to") {
                return Some([&lean.verb, words].concat());
            }
            if !is_label && !is_field {
                return Some(words.to_vec());
            }
        }
        if verb.is_none()
            && (self.names.pair(words).is_some()
                || self.names.app_deed(words).is_some()
                || self.names.loose_read(words).is_some())
        {
            return Some(words.to_vec());
        }
        if let Some(order) =
            lexicon::uninflected(words).filter(|_| !first.is_capital() && first.key.ends_with("ing"))
        {
            return Some(order);
        }
        // "Go into Documents and then into Staff".
        if let Some(place) = words.after("into|to|on to|in to").filter(|place| {
            carried == Some(Verb::Visit) && place.iter().any(|word| word.is_capital() || word.is_solid())
        }) {
            return Some([&lean.verb, place].concat());
        }
        let borrowed = || [&lean.verb, words].concat();
        let has_value = words.iter().any(|word| word.is_solid()) || first.key.starts_with(char::is_numeric);
        let has_field = words.has("in|into|as|for|on|to|with|under|from");
        // "Date {date}", `Reason "Not needed"`, "Effective from {date}".
        if let [label @ .., value] = trimmed(words)
            && value.is_solid()
            && !is_path(value)
            && (1..=3).contains(&label.len())
            && first.is_capital()
            && verb.is_none()
            && label.iter().all(|word| word.class == Class::Word && !word.has_hole() && !word.is(DETERMINERS))
            && !label[0].is("in|on|with|for|under|at|dear|back")
            && !label.has("it")
            && !(label.has("to|with") && carried == Some(Verb::Set))
            && !(is_pressing && lean.joint.has("then|>"))
            && !self.is_said_elsewhere(value)
        {
            return Some(entry(label, value));
        }
        if let [label @ .., value] = words
            && value.has_hole()
            && (1..=3).contains(&label.len())
            && !is_pressing
            && !has_field
            && label.iter().all(|word| word.class == Class::Word && !word.has_hole())
            && (label.len() == 1 || !label[1..].has("the|a|it"))
            && (label.before("name").is_some()
                || !self.names.mentioned(label).is_empty()
                || is_cell(first)
                || carried.is_some())
        {
            return Some(led("enter"));
        }
        let is_name = (first.is_capital()
            || first.is_solid()
            || first.key.starts_with(char::is_numeric)
            || first.class == Class::Mark)
            && !talk::is_statement(words);
        let is_control =
            kind_at_end(words).is_some() && !talk::is_statement(words) && !talk::is_apposition(words);
        match carried {
            Some(Verb::Type | Verb::Set | Verb::Attach)
                if has_value
                    && (has_field
                        || lean.joint.has("and|then")
                        || self.is_under_verb
                        || lean.follows_key) =>
            {
                Some(borrowed())
            }
            Some(Verb::Type | Verb::Set) if has_field && !lean.joint.has("then") => Some(borrowed()),
            Some(Verb::Type | Verb::Set)
                if !lean.joint.has("then|;|>") && !words.are(ANSWERS) && verb.is_none() =>
            {
                None
            }
            Some(Verb::Read) if !lean.joint.has("then") && (words.has("as") || first.is("the|its")) => {
                Some(borrowed())
            }
            Some(Verb::Tick | Verb::Untick | Verb::Check) if is_name && !words.are(ANSWERS) => {
                Some(borrowed())
            }
            Some(Verb::DoubleClick) if is_name && !words.are(ANSWERS) => Some(borrowed()),
            Some(Verb::Choose | Verb::Visit | Verb::Click)
                if verb.is_none()
                    && (is_name
                        || is_control
                        || first.is("on")
                        || first.is("the")
                            && (has_value || words.iter().any(Token::is_capital))
                            && !talk::is_statement(words)) =>
            {
                Some(borrowed())
            }
            _ if verb.is_some()
                || first.is_capital()
                    && (words.are("ok|yes|no|next") || is_pressing && words.are(ANSWERS)) =>
            {
                Some(led("click"))
            }
            _ if self.is_idle(words) || talk::is_courtesy(words) || talk::is_heading(words, false) => None,
            _ if is_pressing && is_name => Some(led("click")),
            _ if first.has_hole() => lean.joint.has(">").then(|| led("select")),
            _ if is_name
                && (is_control && words.len() <= 4
                    || is_title_case
                    || words.len() <= 2 && !words.has(DETERMINERS) && !words.has("it|them")) =>
            {
                Some(led("click"))
            }
            _ => None,
        }
    }
}
