//! Puts text into a step so that it stays text.

use crate::plan::{Piece, Template};
use steadyhand_core::tool::find_addresses;

pub(super) fn hole(name: &str) -> String {
    format!("{{{name}}}")
}

pub(super) fn names(line: &str, name: &str) -> bool {
    line.contains(&hole(name))
}

/// A page's words on one line, with nothing that could end a quotation or make a placeholder.
pub(super) fn tame(text: &str) -> String {
    // An address in the steps would put its host on the allow list.
    let has_address = !find_addresses(text).is_empty();
    let harmless = |letter: char| match letter {
        '"' | '“' | '”' | '„' => '\'',
        '{' => '(',
        '}' => ')',
        '.' | ':' | '/' if has_address => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => ' ',
        _ if letter.is_control() || letter.is_whitespace() => ' ',
        _ => letter,
    };
    text.chars().map(harmless).collect()
}

pub(super) fn squeeze(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub(super) fn spelled(template: &Template, text: impl Fn(&str) -> String) -> String {
    let piece = |piece: &Piece| match piece {
        Piece::Text(words) => text(words),
        Piece::Name(name) => hole(name),
    };
    template.0.iter().map(piece).collect()
}

/// Words that point at something, which need only be near enough.
pub(super) fn label(template: &Template) -> String {
    if let Some(name) = template.sole_name() {
        return hole(name);
    }
    let words = squeeze(&spelled(template, tame));
    let bare = words.trim_end_matches([':', '*', ' ']);
    format!("\"{}\"", if bare.is_empty() { &words } else { bare })
}

/// Ways to give text that must arrive letter for letter. There are none if it cannot stay text.
pub(super) fn literal(template: &Template) -> Vec<String> {
    if let Some(name) = template.sole_name() {
        return vec![hole(name)];
    }
    let text = template.fill(|_| String::new());
    if text.contains(|letter: char| letter.is_control() || "{}\u{2028}\u{2029}".contains(letter)) {
        return Vec::new();
    }
    let words = spelled(template, str::to_owned);
    [("\"", "\"”"), ("«", "»"), ("`", "`")]
        .into_iter()
        .filter(|(_, closers)| !text.contains(|letter| closers.contains(letter)))
        .map(|(opener, closers)| format!("{opener}{words}{}", closers.chars().next().unwrap_or('"')))
        .collect()
}

/// "{a}", "{a} and {b}", "{a}, {b} and {c}".
pub(super) fn holes(names: &[String]) -> String {
    let holes: Vec<String> = names.iter().map(|name| hole(name)).collect();
    match &holes[..] {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => holes.concat(),
    }
}
