//! What a person is told, whichever way it travels.

use serde::{Deserialize, Serialize};
use url::Url;

pub(crate) const LINK_TEXT: &str = "Open in Steadyhand";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Notice {
    /// The same on every try, so that a repeat can be recognised.
    pub id: String,
    pub title: String,
    /// Labels and their values.
    pub lines: Vec<(String, String)>,
    pub link: Url,
}

/// Without the characters that could forge another line, or reorder this one.
pub(crate) fn one_line(text: &str) -> String {
    let is_gap = |letter: char| {
        letter.is_whitespace()
            || letter.is_control()
            || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.split(is_gap).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// One line of at most `bytes`, even once it is escaped for a chat and for JSON.
pub(crate) fn clipped(text: &str, bytes: usize) -> String {
    let size = |letter: char| match letter {
        '&' | '<' | '>' => 5,
        '{' => 3,
        '"' | '\\' => 2,
        _ => letter.len_utf8(),
    };
    let line = one_line(text);
    if line.chars().map(size).sum::<usize>() <= bytes {
        return line;
    }
    let mut used = size('…');
    let fits = |letter: &char| {
        used += size(*letter);
        used <= bytes
    };
    line.chars().take_while(fits).chain(['…']).collect()
}
