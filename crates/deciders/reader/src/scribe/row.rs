//! Finds the row's values in text, in whatever spelling, and puts their names in their place.

use super::quoting;
use crate::ground::wanted::is_value;
use crate::plan::{Piece, Template};
use crate::words::{holds, same_text, similarity, terms};
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use std::ops::Range;
use steadyhand_core::action::Source;
use steadyhand_core::moves::Move;
use steadyhand_core::tool::{Tool, find_addresses};
use steadyhand_core::value::{Inputs, Value};

/// In bytes, the longest that a date or a figure is written.
const LONGEST_SPELLING: usize = 32;

/// How surely a value that turns up in some text is there because of the row.
#[derive(Clone, Copy, PartialEq)]
enum Rarity {
    /// "2", "EU".
    Short,
    /// "Kettle".
    Word,
    Rare,
}

struct Known {
    name: String,
    value: Value,
    rarity: Rarity,
    /// Some move entered it by name.
    is_placed: bool,
}

/// The inputs, and the outputs that have been read so far.
pub(super) struct Row<'a> {
    pub tool: &'a Tool,
    pub inputs: &'a Inputs,
    known: Vec<Known>,
}

/// What is known of the place where some text stands.
#[derive(Clone, Copy, Default)]
pub(super) struct Setting<'a> {
    pub depends_on: &'a [String],
    /// The label, column or section that says what the text is.
    pub caption: &'a str,
    /// It is part of the site's furniture, such as a field's label, so a common word in it is its own.
    pub is_fixture: bool,
}

impl<'a> Row<'a> {
    pub fn new(tool: &'a Tool, inputs: &'a Inputs, moves: &[Move]) -> Self {
        let mut row = Self { tool, inputs, known: Vec::new() };
        for (name, value) in inputs {
            let is_placed = moves.iter().filter_map(|done| done.action.value()).any(
                |source| matches!(source, Source::Input(input) | Source::Derived { input, .. } if input == name),
            );
            row.note(name, value, is_placed);
        }
        row
    }

    pub fn note_read(&mut self, output: &str, value: &serde_json::Value) {
        if let Some(text) = super::same::scalar(value).filter(|_| !value.is_boolean()) {
            self.note(output, &Value::Text(text), true);
        }
    }

    fn note(&mut self, name: &str, value: &Value, is_placed: bool) {
        let text = value.canonical();
        if text.is_empty() || matches!(value, Value::Boolean(_)) {
            return;
        }
        let is_sensitive = self.tool.inputs.get(name).is_some_and(|input| input.sensitive);
        let has_digit = text.contains(|letter: char| letter.is_ascii_digit());
        let rarity = match text.chars().count() {
            ..=2 => Rarity::Short,
            _ if is_sensitive => Rarity::Rare,
            3 if !text.contains(char::is_alphabetic) => Rarity::Short,
            // What the tool's author wrote is the same for every row.
            _ if !has_digit && holds(&self.tool.instructions, &text) => Rarity::Word,
            _ if text.chars().all(char::is_alphabetic) => Rarity::Word,
            _ => Rarity::Rare,
        };
        let value = if matches!(value, Value::File(_)) { Value::Text(text) } else { value.clone() };
        self.known.push(Known { name: name.to_owned(), value, rarity, is_placed });
    }

    /// Which of several inputs with one value is meant: the greatest.
    fn standing(&self, name: &String, setting: Setting) -> (bool, bool, u8) {
        let column = self.tool.inputs.get(name).and_then(|input| input.column.as_ref());
        let fit = |words: &String| similarity(&terms(words), &terms(setting.caption));
        let fit = std::iter::once(name).chain(column).map(fit).fold(0.0, f32::max);
        let fit = if fit >= 0.5 { (fit * 100.0) as u8 } else { 0 };
        (setting.depends_on.contains(name), self.tool.key.contains(name), fit)
    }

    fn refers(&self, known: &Known, text: &str, span: &Range<usize>, setting: Setting) -> bool {
        let (is_depended_on, is_key, fit) = self.standing(&known.name, setting);
        let is_whole = span.len() == text.trim().len();
        match known.rarity {
            Rarity::Rare => true,
            _ if is_depended_on => true,
            rarity if setting.is_fixture => rarity == Rarity::Word && is_whole && !known.is_placed,
            Rarity::Short => is_whole && (is_key || fit > 0 || !known.is_placed),
            Rarity::Word if holds(&self.tool.instructions, text) => is_whole && (fit > 0 || !known.is_placed),
            Rarity::Word => is_whole || is_key || text[span.clone()] == known.value.to_string(),
        }
    }

    /// The text, with a name wherever it refers to one of the row's values.
    pub fn template(&self, text: &str, setting: Setting) -> Template {
        self.replace(text, setting, |known, span| self.refers(known, text, span, setting))
    }

    /// For text that was put together from inputs, where even the shortest is meant.
    pub fn composed(&self, text: &str, depends_on: &[String]) -> Template {
        self.replace(text, Setting { depends_on, ..Setting::default() }, |_, _| true)
    }

    /// For a decider's own words, where even a passing likeness to a value is taken out.
    pub fn scrubbed(&self, text: &str, depends_on: &[String]) -> Template {
        let text = if text.contains('%') { decoded(text) } else { text.to_owned() };
        self.replace(&text, Setting { depends_on, ..Setting::default() }, |known, _| {
            known.rarity != Rarity::Short || depends_on.contains(&known.name)
        })
    }

    fn replace(
        &self,
        text: &str,
        setting: Setting,
        counts: impl Fn(&Known, &Range<usize>) -> bool,
    ) -> Template {
        let mut found: Vec<(Range<usize>, &Known)> = Vec::new();
        for known in &self.known {
            let own = spans(text, &known.value).into_iter().filter(|span| counts(known, span));
            found.extend(own.map(|span| (span, known)));
        }
        found.sort_by_cached_key(|(span, known)| {
            let standing = (span.len(), self.standing(&known.name, setting), !known.is_placed);
            (span.start, std::cmp::Reverse(standing))
        });
        let (mut pieces, mut at) = (Vec::new(), 0);
        for (span, known) in &found {
            // "2 x 2" from two inputs is one of each.
            let is_used = |name: &String| pieces.contains(&Piece::Name(name.clone()));
            let has_stand_in = found.iter().any(|(other, twin)| {
                let is_free = setting.depends_on.contains(&twin.name) || !twin.is_placed;
                other == span && is_free && !is_used(&twin.name)
            });
            if span.start < at || is_used(&known.name) && has_stand_in {
                continue;
            }
            pieces.extend((span.start > at).then(|| Piece::Text(text[at..span.start].to_owned())));
            pieces.push(Piece::Name(known.name.clone()));
            at = span.end;
        }
        pieces.extend((at < text.len()).then(|| Piece::Text(text[at..].to_owned())));
        Template(pieces)
    }

    /// An address, with a name for each part of its path or query that is one of the row's values.
    pub fn address(&self, url: &str, depends_on: &[String]) -> String {
        if let Some(known) = self.known.iter().find(|known| known.value.to_string() == url) {
            return quoting::hole(&known.name);
        }
        let (mut written, mut caption) = (url[..origin_length(url)].to_owned(), "");
        for part in url[written.len()..].split_inclusive(['/', '?', '&', '=', '#']) {
            let text = part.trim_end_matches(['/', '?', '&', '=', '#']);
            let setting = Setting { depends_on, caption, is_fixture: part.ends_with('=') };
            let words = decoded(text);
            let template = self.replace(&words, setting, |known, span| {
                let is_meant = self.standing(&known.name, setting) != (false, false, 0);
                self.refers(known, &words, span, setting) && (known.rarity != Rarity::Short || is_meant)
            });
            let escaped = |text: &str| {
                let letters = text.split_inclusive(|_| true);
                let escape = |letter| utf8_percent_encode(letter, NON_ALPHANUMERIC).to_string();
                letters
                    .map(|letter| if "-_.~".contains(letter) { letter.into() } else { escape(letter) })
                    .collect()
            };
            written += &match template.names().next() {
                Some(_) => quoting::spelled(&template, escaped),
                None => text.replace('{', "%7B").replace('}', "%7D").replace(' ', "%20"),
            };
            written += &part[text.len()..];
            caption = text;
        }
        written
    }

    /// The name of a value that the line gives away.
    pub fn leak_in(&self, line: &str) -> Option<&str> {
        let mut text = line.to_owned();
        for (place, address) in find_addresses(line).into_iter().rev() {
            text.replace_range(place, &address[origin_length(&address)..]);
        }
        for name in self.tool.inputs.keys().chain(self.tool.outputs.keys()) {
            text = text.replace(&quoting::hole(name), "{}");
        }
        let spellings = [decoded(&text), text];
        let shows = |known: &&Known| {
            let tamed = Value::Text(quoting::tame(&known.value.to_string()));
            let is_in = |text: &String| [&known.value, &tamed].iter().any(|own| !spans(text, own).is_empty());
            known.rarity == Rarity::Rare && spellings.iter().any(is_in)
        };
        self.known.iter().find(shows).map(|known| known.name.as_str())
    }

    /// Best first: the names that the texts of one record refer to, each given with its column.
    pub fn shown_by(&self, texts: &[(&str, String)], depends_on: &[String]) -> Vec<String> {
        let mut shown = Vec::new();
        for (text, caption) in texts {
            let setting = Setting { depends_on, caption, is_fixture: false };
            let template = self.template(text, setting);
            for known in self.known.iter().filter(|known| template.names().any(|name| name == known.name)) {
                let (is_depended_on, is_key, fit) = self.standing(&known.name, setting);
                if known.rarity != Rarity::Short || is_depended_on || is_key || fit > 0 {
                    let is_code = known.rarity == Rarity::Rare && matches!(known.value, Value::Text(_));
                    shown.push(((is_depended_on, is_key, is_code, fit), known.name.clone()));
                }
            }
        }
        shown.sort_by_key(|(standing, _)| std::cmp::Reverse(*standing));
        let names: indexmap::IndexSet<String> = shown.into_iter().map(|(_, name)| name).collect();
        names.into_iter().collect()
    }
}

pub(super) fn decoded(text: &str) -> String {
    percent_decode_str(&text.replace('+', " ")).decode_utf8_lossy().into_owned()
}

fn origin_length(url: &str) -> usize {
    let host = url.find("://").map_or(0, |at| at + 3);
    url[host..].find(['/', '?', '#']).map_or(url.len(), |at| host + at)
}

/// Where the text spells the value, from the start of a word to the end of one.
fn spans(text: &str, value: &Value) -> Vec<Range<usize>> {
    let is_cut = |&at: &usize| {
        !text[..at].ends_with(char::is_alphanumeric) || !text[at..].starts_with(char::is_alphanumeric)
    };
    let cuts: Vec<usize> = text.char_indices().map(|(at, _)| at).chain([text.len()]).filter(is_cut).collect();
    let plain = quoting::squeeze(&value.to_string());
    let is_digit = |letter: char| letter.is_ascii_digit();
    let spells = |span: &Range<usize>| {
        let words = &text[span.clone()];
        let (before, after) = (&text[..span.start], &text[span.end..]);
        match value {
            _ if words.trim() != words => false,
            Value::Number(_) => {
                let runs_on = before.strip_suffix(['.', ',']).is_some_and(|rest| rest.ends_with(is_digit))
                    || after.strip_prefix(['.', ',']).is_some_and(|rest| rest.starts_with(is_digit));
                let is_figure =
                    words.trim_start_matches('-').starts_with(is_digit) && words.ends_with(is_digit);
                !runs_on && (words == plain || is_figure && is_value(words, value))
            }
            Value::Date(_) => {
                let opens = words.starts_with(|first: char| is_digit(first) || first.is_uppercase());
                words == plain.replace('-', "")
                    || opens && words.ends_with(is_digit) && is_value(words, value)
            }
            _ => words.len() * 2 >= plain.len() && same_text(words, &plain),
        }
    };
    let longest = match value {
        Value::Number(_) | Value::Date(_) => LONGEST_SPELLING,
        _ => value.to_string().len() * 3 / 2 + 2,
    };
    let initial =
        |text: &str| text.chars().next().map(|first| steadyhand_core::value::fold(&first.to_string()));
    let may_start =
        |start: usize| !matches!(value, Value::Text(_)) || initial(&text[start..]) == initial(&plain);
    let from = |(place, &start): (usize, &usize)| {
        let ends = cuts[place + 1..].iter().take_while(|&&end| end - start <= longest);
        ends.map(|&end| start..end).find(spells)
    };
    cuts.iter().enumerate().filter(|(_, start)| may_start(**start)).filter_map(from).collect()
}
