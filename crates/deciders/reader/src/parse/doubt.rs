//! Spots the readings that fit the grammar but are unlikely to be what was meant.

use super::filling::SHEET;
use super::names::Names;
use super::tokens::{Class, Token, Tokens, tokenize};
use crate::plan::{Command, Condition, Kind, Phrase, Step, Subject, Template, Test};
use crate::words::{listed, similarity, terms};
use steadyhand_core::tool::InputType;

/// Words of a sentence, which a label or a value seldom has in lower case.
const TALK: &str = "is|are|was|were|will|it's|that's|they're|there's|you|you'll|you're|we|they|what|whether|how|\
    which|who|has|have|does|so|because|please|thanks|whatever|goes|go";

impl Names<'_> {
    pub fn doubts(&self, step: &Step, follows_entry: bool) -> bool {
        let words = tokenize(&step.text, self);
        let is_talk = |text: &str| {
            let is_quoted = words.iter().any(|word| word.class == Class::Quoted && word.text.contains(text));
            !is_quoted
                && ([", the ", "- the ", "– the ", "— the "].iter().any(|joint| text.contains(joint))
                    || text.split(' ').any(|word| listed(TALK, &word.replace('’', "'"))))
        };
        let rambles = |phrase: &Phrase| {
            phrase
                .plainest()
                .is_some_and(|reading| reading.templates().any(|text| is_talk(&text.to_string())))
        };
        let names_input = || !self.mentioned(&words).is_empty();
        match &step.command {
            Command::Unparsed { .. } => true,
            Command::Press { target, .. } => {
                let kind = target.plainest().and_then(|reading| reading.kind);
                let unbracketed = super::phrase::bracketed(&words).filter(|(_, aside)| aside.has("or|/")).map_or(&words[..], |(own, _)| own);
                let is_loose = !unbracketed.iter().skip(1).any(|word| (word.is_capital() || word.is_solid()) && !(words[0].is("for|under") && self.is_plain(word)));
                let is_choice = matches!(kind, Some(Kind::Radio | Kind::Dropdown | Kind::Checkbox));
                let is_entry = words.has("choose|pick|select|add|mark") && words.has("the|any|their|a|an") || words.has("option|radio");
                let has_verb = super::lexicon::verb(super::sentence::unpadded(&words)).is_some();
                let is_all_plain = words.iter().all(|word| self.is_plain(word));
                let is_for_input = (kind == Some(Kind::Radio) && target.label().is_empty() || listed("circle|dot|bubble", &target.label())) && !target.names().is_empty() && !words.has("row");
                // "Submit and jot the number down" runs on into an order.
                let runs_on = tokenize(&target.label(), self).splits("and|,").iter().any(|(_, rest)| {
                    rest.len() > 2 && !rest[0].is_capital() && rest[1].is_lower("the|it|them|your|my|everything")
                        || rest.len() > 2 && super::talk::is_statement(rest) && rest[0].is_lower("it|that|this|the")
                }) && !words.iter().any(|word| word.class == Class::Quoted && word.text == target.label());
                // "Choose the supplier by its exact name", "the Resolution option that matches {resolution}".
 let is_own_choice = follows_entry && names_input() && (is_entry || is_choice) && !words.has("row|line|result|link|tab|suggestion|first")
 && super::phrase::bracketed(&words).map_or(&words[..], |(own, _)| own).iter().skip(1).all(|word| word.has_hole() || !word.is_capital() && !word.is_solid() || self.is_plain(word));
 rambles(target) || is_own_choice || runs_on
                    || !has_verb && words.len() > 2 && !words[0].is_capital() && words[1].is("the") && words.after(super::sentence::FRONTS).is_none() && is_loose
                    || is_for_input
                    || !has_verb && words.after("sits|lives|looks|takes you|brings up").is_some()
                    || words.iter().any(|word| word.class == Class::Address)
                    || words.has("rather than|instead of")
                    || words.has("move on|go on|carry on|continue|on to") && words.has("next row|next line|next one|next record")
                    || !has_verb && super::talk::is_statement(&tokenize(&target.written, self))
                    || words.has("the tick|the mark|through the form|down the form") || words.has("(") && words.has(">|, then")
                    || words.after("show a|show the|show you").is_some() && is_loose
                    || is_all_plain && words.has("choose the|pick the|select the") && names_input() && matches!(kind, None | Some(Kind::Item))
                    || words.has(SHEET) && !words.has("row|column|cell")
                    || is_choice && names_input() && target.names().is_empty() && is_loose
                    || follows_entry && is_loose && (is_entry || names_input())
                    || follows_entry && words.has("choose|pick|select") && self.value_called(&tokenize(&target.label(), self)).is_some()
                    || super::talk::is_courtesy(&tokenize(&target.written, self)) && is_loose && !words.has("click|press|hit|select") 
                    || words.after("the").is_some() && super::talk::is_apposition(&words) && words.has("one|of")
            }
            Command::Set { value, field, .. } => match value.sole_name() {
                Some(_) if field.as_ref().is_some_and(|field| field.names().is_empty()) && words.iter().filter(|word| word.has_hole()).count() > 1 && words.has("(") => true,
                Some(name) => field.as_ref().is_some_and(|field| {
                    let is_counted = words.iter().any(Token::has_hole) && field.plainest().is_some_and(|reading| reading.ordinal.is_some());
                    // "For Supplier, pick the name" is about the supplier.
                    let is_other = words.after("for").is_some() && !words.iter().any(Token::has_hole) && self.mentioned(&words).len() > 1 && field.label().is_empty();
                    // "The product, date" is two of a list.
                    let is_list = field.label().contains(',') && !words.iter().any(Token::is_solid);
                    // "The matching entry for Product" is in no row.
                    let is_other = is_other
                        || field.label().is_empty() && words.has("for") && !words.has("row|line")
                            && !words.iter().any(Token::has_hole);
                    rambles(field) || is_other || is_list || !is_counted && self.is_no_field(field, name)
                }),
                None if value.names().next().is_some() => {
                    let text = value.fill(|_| String::new());
                    !words.iter().any(|word| word.class == Class::Quoted) && text.contains(|c: char| c.is_alphabetic() || c == ',')
                }
                None if value.is_empty() => words.has("checkbox|tick|tickbox") || self.sole_switch(&words).is_some() || words.before("the box").is_some(),
                None => {
                    let text = value.to_string();
                    let own = tokenize(&text, self);
                    let is_quoted = words.iter().any(|word| word.class == Class::Quoted && word.text == text);
                    let is_hint = own.iter().all(|word| self.is_plain(word)) && !own.are("yes|no|true|false|none") && (own.len() != 1 || !own[0].is_capital() || text.contains('/'));
                    let follows_sheet = words.has("according to|based on|to match|depending on|as per");
                    // In "Fill in "Contact email"" the quotes hold a label.
 let is_label = self.value_called(&own).is_some() && own.iter().all(|word| self.is_plain(word)) && field.as_ref().is_none_or(|field| !self.mentioned(&tokenize(&field.written, self)).is_empty());
 // "…, taking care to keep the zeros" says how, and is no value.
 let is_manner = !is_quoted && own.len() > 1 && !own[0].is_capital() && own[0].key.ends_with("ing") && words[0].key == own[0].key;
 follows_sheet || is_label || is_manner || !is_quoted && (is_talk(&text) || own.has(SHEET) || is_hint || own.has("or|/|(") || text.contains('/') || own.len() > 1 && !self.mentioned(&own).is_empty())
                }
            },
            // A row's box is picked out by a value, and is no input's own.
            Command::Tick { target, .. }
                if words.has("row|line|checkbox for|box for")
                    && target.names().iter().any(|name| self.kind_of(&Template::name(*name)) != Some(InputType::Boolean)) =>
            {
                rambles(target)
            }
            Command::Tick { target, .. } => rambles(target) || words.has(SHEET) && !words.has("row") || words.has("for|as|or|where|=|means") && names_input(),
            Command::Read { what, name } => {
                let is_output = self.tool.outputs.contains_key(name);
                let is_wordy = is_output && similarity(&terms(&what.label()), &terms(name)) < 0.9 && crate::words::coverage(&terms(name), &terms(&what.label())) > 0.9;
                rambles(what) || words.has("should get|get a") || (!is_output || is_wordy) && !words.has("as") && !what.readings.is_empty()
            }
            Command::If { condition, then, otherwise } => {
                let ticks = |step: &Step| matches!(step.command, Command::Tick { .. }) || matches!(step.command, Command::Press { .. }) && words.has("toggle|box|checkbox");
                let deeds: Vec<Token> = then.iter().flat_map(|step| tokenize(&step.text, self)).collect();
                let is_about_sheet = words.has("sheet|spreadsheet|column");
                then.iter().any(ticks) && is_own_test(condition, &self.mentioned(&deeds), deeds.before("it|the box|that box").is_some())
                    || is_about_sheet
                    || matches!(condition, Condition::Compare { value, .. } if value.to_string().contains('(') && words.has("("))
                    || is_vague(condition) && then.iter().all(|step| step.command.enters_data())
                    || then.iter().chain(otherwise).any(|step| self.doubts(step, follows_entry))
            }
            Command::Check(_) => words.has(SHEET) || words.has("or unticked|or unchecked|typos|mistakes|for errors|filled|entered|correct|right|selected|complete"),
            Command::WaitUntil(Condition::Shows(thing)) => rambles(thing),
            Command::Submit(_) => words.has("number|reference|id"),
            Command::Search { value, .. } => follows_entry && value.sole_name().is_some(),
            Command::Avoid(label) => is_talk(label) || words.has("if|optional"),
            Command::ForEach { body, .. } | Command::Repeat { body, .. } => body.iter().any(|step| self.doubts(step, false)),
            _ => false,
        }
    }

    /// A reading that would type the author's talk into the page, or send a form in place of keeping a number.
    pub fn is_absurd(&self, step: &Step) -> bool {
        let words = tokenize(&step.text, self);
        match &step.command {
            Command::Set { value, field, .. } if value.names().next().is_none() => {
                let own = tokenize(&value.to_string(), self);
                let is_quoted =
                    words.iter().any(|word| word.class == Class::Quoted && word.text == value.to_string());
                let is_sentence = own.has(SHEET)
                    || own.first().is_some_and(|first| !first.is_capital())
                        && own.iter().any(|word| word.is_lower("the") || word.is_lower(TALK));
                let is_sample = words.iter().enumerate().any(|(at, word)| {
                    word.text == value.to_string()
                        && words[..at].before("like|e.g|eg|e.g .|example|such as").is_some()
                });
                !is_quoted && is_sentence
                    || is_sample
                    || field.as_ref().is_some_and(|field| {
                        crate::words::mentions(&field.written, "the sheet|the spreadsheet")
                    })
            }
            Command::Press { target, .. } => {
                words.iter().any(|word| word.class == Class::Address && target.written.contains(&word.text))
            }
            Command::If { condition, .. } => self.seeks_input_on_page(condition),
            Command::WaitUntil(_) => {
                words.has("sheet|spreadsheet|the row says|the row has|column says")
                    || words.has("i|we") && words.iter().any(|word| word.class == Class::Address)
            }
            Command::Submit(_) => words.has("number|reference|id") && words.has("save|send"),
            _ => false,
        }
    }

    /// "If it says no for in stock" asks about the row, and the page would never say so.
    fn seeks_input_on_page(&self, condition: &Condition) -> bool {
        let is_switch = |name: &str| self.kind_of(&Template::name(name)) == Some(InputType::Boolean);
        match condition {
            Condition::Not(inner) => self.seeks_input_on_page(inner),
            Condition::Shows(thing) => thing.names().into_iter().any(is_switch),
            Condition::Compare { subject: Subject::Shown(thing), .. } => super::tidy::is_it(thing),
            _ => false,
        }
    }

    /// "As on the sheet", "in the box at the bottom", "for the part": words that name no other field.
    fn is_no_field(&self, field: &Phrase, name: &str) -> bool {
        let words = tokenize(&field.written, self);
        let is_scoped = words.has("row|line") && !field.names().is_empty();
        let is_labelled =
            words.iter().any(|word| word.is_capital() && !word.key.contains("yy") || word.is_solid());
        let is_own = similarity(&terms(&field.label()), &terms(name)) >= 0.5;
        let is_about_job = |word: &Token| {
            crate::words::mentions(&format!("{} {}", self.tool.name, self.tool.description), &word.key)
        };
        words.has("sheet|spreadsheet|+|/|the default|by name")
            || words.are("boxes|fields")
            || words.before("boxes|fields").is_some() && !is_labelled && !is_scoped
            || !is_scoped
                && !is_labelled
                && !is_own
                && !words.has("search|filter")
                && words.iter().all(|word| {
                    self.is_care(std::slice::from_ref(word)) && !word.key.starts_with(char::is_numeric)
                        || is_about_job(word)
                })
    }
}

/// It names nothing that a page would show: "if you have them".
fn is_vague(condition: &Condition) -> bool {
    match condition {
        Condition::Not(inner) => is_vague(inner),
        Condition::Shows(thing) | Condition::Compare { subject: Subject::Shown(thing), .. } => {
            thing.names().is_empty() && !thing.written.contains(char::is_uppercase)
        }
        _ => false,
    }
}

/// The test is only whether the input that the box stands for says yes.
fn is_own_test(condition: &Condition, inputs: &[&str], is_pronoun: bool) -> bool {
    match condition {
        Condition::Not(inner) => is_own_test(inner, inputs, is_pronoun),
        Condition::Compare { subject: Subject::Name(name), test: Test::Given | Test::Equals, .. } => {
            is_pronoun || inputs.contains(&name.as_str())
        }
        Condition::Compare { subject: Subject::Shown(_), .. } | Condition::Shows(_) => !inputs.is_empty(),
        _ => false,
    }
}
