//! Recognises a step that only describes the row, though its grammar points at a field or a button.
//!
//! Invariant: such a step holds no value or rule of its own, and gives no input another's name.

use super::names::Names;
use super::tokens::{Class, Token, Tokens, tokenize};
use crate::plan::{Command, Manner, Phrase, Reading, Scope, Step, Template};
use steadyhand_core::tool::Tool;

const CREATING: &str = "create|add|file|raise|make|log|record|register|lodge|start|set up|enter|book";
const PREPOSITIONS: &str = "on|by|at|for|from|to|in";
const LINKS: &str = "the|a|an|its|their|with|and|of|as|called|named|,|(|)|.";

pub(crate) struct Description {
    pub inputs: Vec<String>,
    /// What it calls the record, which must be what the page is about.
    pub record: Option<String>,
    /// Its other words, which must be no other field's.
    pub loose: Vec<String>,
}

pub(crate) fn description(step: &Step, tool: &Tool) -> Option<Description> {
    let names = Names { tool, read: Vec::new(), is_in_app: false, is_unopened: false };
    let words = tokenize(&step.text, &names);
    match &step.command {
        Command::Set { value, field: Some(field), .. } if value.names().next().is_some() => {
            let (caption, list) = words.splits(":|-|–|—").into_iter().next()?;
            let inputs = names.listed(list).filter(|_| caption.text().ends_with(&field.written))?;
            Some(Description { inputs, record: None, loose: vec![field.label().to_lowercase()] })
        }
        Command::Press { .. } => names.new_record(&words),
        _ => None,
    }
}

impl Names<'_> {
    /// Such words may mean a button in a record's row. The page decides.
    pub fn record_press(&self, words: &[Token]) -> Option<Command> {
        let row = Scope::Row(self.new_record(words)?.inputs.into_iter().map(Template::name).collect());
        let label = Template::text(&super::sentence::unpadded(words)[0].text);
        let readings = vec![Reading { label, scopes: vec![row], ..Reading::default() }];
        Some(super::clause::press(Phrase { written: words.text(), readings }, Manner::Click))
    }

    /// What follows the caption in "Appliance: serial number, product".
    fn listed(&self, list: &[Token]) -> Option<Vec<String>> {
        let items = list.split(|word| word.is(",|and|&|.")).filter(|item| !item.is_empty());
        let input = |item: &[Token]| match item {
            [hole] if hole.has_hole() => self.input_in(hole),
            _ => self.value_called(item).filter(|_| item.iter().all(|word| self.is_plain(word))),
        };
        let inputs: Vec<String> = items.map(input).collect::<Option<_>>()?;
        // "Reference: {serial}" is a value for a field that is missing.
        (inputs.len() > usize::from(list.iter().any(Token::has_hole))).then_some(inputs)
    }

    /// "Create a part called {name} with the code {code}, received on {received_on}".
    fn new_record(&self, words: &[Token]) -> Option<Description> {
        let words = super::sentence::unpadded(words).after(CREATING)?.after("a|an")?;
        let start = words.iter().position(|word| word.is(LINKS) || word.is(PREPOSITIONS))?;
        let (record, words) = words.split_at(start);
        let (mut inputs, mut loose) = (Vec::new(), Vec::new());
        for (at, word) in words.iter().enumerate() {
            if word.has_hole() {
                inputs.push(self.input_in(word)?);
            } else if !word.is(LINKS) && !word.is(PREPOSITIONS) {
                let last = words[..at].iter().rposition(Token::has_hole);
                let hole = match last.filter(|&last| words[last + 1].is("as")) {
                    Some(last) if !words[last..at].has(",|and") => &words[last],
                    _ => words[at..].iter().find(|word| word.has_hole())?,
                };
                let (input, named) = (self.input_in(hole)?, self.mentioned(std::slice::from_ref(word)));
                let is_its_name =
                    named.contains(&input.as_str()) || named.is_empty() && self.is_input_word(word);
                // "Bought on {date}".
                let leads_to_it = named.is_empty()
                    && word.class == Class::Word
                    && word.text.chars().all(char::is_lowercase)
                    && (word.key.ends_with("ed") || word.is("bought|sold|paid|made"))
                    && words[at + 1..].without_lead(PREPOSITIONS).first().is_some_and(Token::has_hole);
                if !is_its_name && !leads_to_it {
                    return None;
                }
                loose.extend((!crate::words::mentions(&input, &word.key)).then(|| word.key.clone()));
            }
        }
        let is_plain = !inputs.is_empty() && !record.is_empty() && !super::stakes::are_high(words);
        is_plain.then(|| Description { inputs, record: Some(record.without_lead("new").text()), loose })
    }

    fn input_in(&self, hole: &Token) -> Option<String> {
        self.template(&hole.text).sole_name().filter(|name| self.is_input(name)).map(str::to_owned)
    }
}
