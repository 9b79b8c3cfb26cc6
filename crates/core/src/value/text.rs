//! Comparing text as a person does.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Takes no room on screen, and arrives with pasted text.
fn is_invisible(c: char) -> bool {
    matches!(c, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}' | '\u{feff}')
}

/// The text without the white space and invisible marks around it.
pub fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || is_invisible(c))
}

/// One space between words, and one encoding for each accented letter.
pub(super) fn squeeze(text: &str) -> String {
    let visible: String = text.nfc().filter(|c| !is_invisible(*c)).collect();
    visible.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Lower case, single spaces, plain quotes and dashes, and no accents on Latin or Greek letters.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.split_whitespace().collect::<Vec<_>>().join(" ").to_ascii_lowercase();
    }
    let is_accent = |c: char| is_combining_mark(c) && c <= '\u{36f}';
    let plain = |c| match c {
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        '‐'..='—' | '−' => '-',
        other => other,
    };
    let folded: String = squeeze(text).to_lowercase().nfkd().filter(|c| !is_accent(*c)).map(plain).collect();
    folded.replace('ß', "ss")
}

/// The text in quotes, cut short enough for a message.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 60;
    let shown: String = text.chars().take(LONGEST).map(|c| if c.is_control() { ' ' } else { c }).collect();
    format!("\"{shown}{}\"", if text.chars().nth(LONGEST).is_some() { "…" } else { "" })
}

/// Whether the text shows the value whole: "INV-10" is in "Invoice INV-10." and not in "INV-100" or "INV-10-B".
pub fn holds(text: &str, value: &str) -> bool {
    let (text, value) = (fold(text), fold(value));
    fn runs_on(mut letters: impl Iterator<Item = char>) -> bool {
        match letters.next() {
            Some('-' | '_' | '/' | '.' | ',' | '@') => letters.next().is_some_and(char::is_alphanumeric),
            next => next.is_some_and(char::is_alphanumeric),
        }
    }
    !value.is_empty()
        && text
            .match_indices(&value)
            .any(|(at, _)| !runs_on(text[..at].chars().rev()) && !runs_on(text[at + value.len()..].chars()))
}
