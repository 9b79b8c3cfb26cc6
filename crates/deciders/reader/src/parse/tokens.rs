//! Cuts the instructions into words, quotations, addresses and marks.

use super::names::Names;
use crate::words::listed;
use std::ops::Range;
use steadyhand_core::tool::find_addresses;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Word,
    Quoted,
    Address,
    Mark,
}

#[derive(Debug, Clone)]
pub(super) struct Token {
    pub class: Class,
    /// Without any quote marks.
    pub text: String,
    /// What keywords are compared with. Empty for quotations and addresses, which are never keywords.
    pub key: String,
    pub span: Range<usize>,
    pub line: usize,
    /// No space comes before it.
    pub glued: bool,
}

const QUOTES: &[(&str, &[&str])] = &[
    ("**", &["**"]),
    ("__", &["__"]),
    ("*", &["*"]),
    ("\"", &["\"", "”"]),
    ("“", &["”", "\"", "“"]),
    ("”", &["”"]),
    ("„", &["“", "”"]),
    ("'", &["'", "’"]),
    ("‘", &["’", "'"]),
    ("`", &["`"]),
    ("«", &["»"]),
    ("[", &["]"]),
    ("<", &[">"]),
];
const ARROWS: [&str; 9] = ["-->", "->", "=>", ">>", "→", "›", "»", "▸", "⇒"];
/// A quotation that is not closed within this many bytes is no quotation.
const LONGEST_QUOTE: usize = 2000;

pub(super) fn tokenize(source: &str, names: &Names) -> Vec<Token> {
    let addresses = find_addresses(source);
    let mut tokens: Vec<Token> = Vec::new();
    let (mut at, mut line) = (0, 1);
    while let Some(first) = source[at..].chars().next() {
        if first.is_whitespace() {
            line += usize::from(first == '\n');
            at += first.len_utf8();
            continue;
        }
        let rest = &source[at..];
        let address_at = |start: usize| {
            addresses
                .binary_search_by_key(&start, |(place, _)| place.start)
                .ok()
                .map(|found| &addresses[found])
        };
        let (class, text, length) = if let Some((place, address)) = address_at(at) {
            (Class::Address, address.clone(), place.len())
        } else if let Some((inner, length)) = quotation(rest) {
            let text = &rest[inner.clone()];
            match address_at(at + inner.start).filter(|(place, _)| place.len() == inner.len()) {
                Some((_, address)) => (Class::Address, address.clone(), length),
                None if "[<".contains(first) && names.is_spelled_as_input(text) => {
                    (Class::Word, format!("{{{text}}}"), length)
                }
                None if first == '«' => (Class::Quoted, text.trim().to_owned(), length),
                // A full line that breaks within the quotes is no part of them.
                None if text
                    .find('\n')
                    .is_some_and(|end| super::layout::is_wrapped(source, at + inner.start + end)) =>
                {
                    (
                        Class::Quoted,
                        unwrapped(text).lines().map(str::trim).collect::<Vec<_>>().join(" "),
                        length,
                    )
                }
                None => (Class::Quoted, unwrapped(text).to_owned(), length),
            }
        } else if let Some(arrow) = ARROWS.iter().find(|arrow| rest.starts_with(**arrow)) {
            (Class::Mark, ">".to_owned(), arrow.len())
        } else {
            match word_length(rest) {
                // A field's label, as in "When? is the date".
                4 if rest.starts_with("When? ") && rest[6..].starts_with(char::is_lowercase) => {
                    (Class::Quoted, rest[..5].to_owned(), 5)
                }
                0 => (Class::Mark, first.to_string(), first.len_utf8()),
                length => {
                    let is_mark = listed("-|--|/|*|•|·|◦|▪", &rest[..length]) || &rest[..length] == "|";
                    (if is_mark { Class::Mark } else { Class::Word }, rest[..length].to_owned(), length)
                }
            }
        };
        let is_keyword = matches!(class, Class::Word | Class::Mark);
        let key = if is_keyword { text.to_lowercase().replace('’', "'") } else { String::new() };
        let key = spelled_out(&text).filter(|_| is_keyword).map_or(key, str::to_owned);
        // In capitals too, these are no part of a label.
        let text = if is_keyword && listed("IF|UNLESS|OTHERWISE", &text) { key.clone() } else { text };
        let glued = tokens.last().is_some_and(|last| last.span.end == at);
        tokens.push(Token { class, text, key, span: at..at + length, line, glued });
        line += rest[..length].matches('\n').count();
        at += length;
    }
    tokens
}

/// The keyword that a hasty spelling stands for.
fn spelled_out(word: &str) -> Option<&'static str> {
    const HASTY: &str = "u=you|ur=you're|youre=you're|youll=you'll|youve=you've|w=with|w/=with|thats=that's|theres=there's|\
 whats=what's|dont=don't|Dont=don't|isnt=isn't|doesnt=doesn't|wont=won't|cant=can't|pls=please|plz=please|Pls=please|\
 incl=including|clik=click|clck=click|clcik=click|selct=select|slect=select";
    HASTY.split('|').find_map(|pair| pair.strip_prefix(word)?.strip_prefix('='))
}

/// Where the quoted words are, and the length with the marks.
fn quotation(text: &str) -> Option<(Range<usize>, usize)> {
    let (opener, closers) = QUOTES.iter().find(|(opener, _)| text.starts_with(opener))?;
    let inside = &text[opener.len()..];
    if inside.starts_with(char::is_whitespace) && listed("*|**|<|'", opener) {
        return None;
    }
    let mut places = inside.char_indices().take_while(|&(at, letter)| {
        at < LONGEST_QUOTE && (letter != '\n' || listed("\"|“", opener) && !inside[..at].ends_with('.'))
    });
    places.find_map(|(at, _)| {
        let closer = closers.iter().find(|closer| inside[at..].starts_with(**closer))?;
        let ends_word = !inside[at + closer.len()..].starts_with(char::is_alphanumeric);
        ends_word.then(|| (opener.len()..opener.len() + at, opener.len() + at + closer.len()))
    })
}

/// Takes off a second layer of marks, as in `**"Save"**`.
fn unwrapped(text: &str) -> &str {
    match quotation(text) {
        Some((inner, length)) if length == text.len() && !text.starts_with(['[', '<']) => &text[inner],
        _ => text,
    }
}

fn word_length(text: &str) -> usize {
    let mut in_braces = false;
    for (at, letter) in text.char_indices() {
        let after = &text[at + letter.len_utf8()..];
        let digit_follows = after.starts_with(|next: char| next.is_ascii_digit());
        let ends = match letter {
            '{' | '}' => {
                in_braces =
                    letter == '{' && after.chars().take(80).take_while(|c| *c != '\n').any(|c| c == '}');
                false
            }
            _ if in_braces => false,
            '(' | ')' | ';' | '>' | '=' | '—' | '–' | '"' | '“' | '”' => true,
            ',' | ':' => at == 0 || !digit_follows || !text[..at].ends_with(|c: char| c.is_ascii_digit()),
            '.' if text[..at].chars().all(|c| c == '.') && text.starts_with("...") => false,
            '.' | '!' | '?' => !after.starts_with(|next: char| next.is_alphanumeric() || next == '{'),
            _ => letter.is_whitespace() || at > 0 && ARROWS.iter().any(|arrow| text[at..].starts_with(arrow)),
        };
        if ends {
            return at;
        }
    }
    text.len()
}

impl Token {
    /// A word that the grammar supplies.
    pub fn implied(word: &str, beside: &Token) -> Self {
        Self { class: Class::Word, text: word.into(), key: word.into(), glued: false, ..beside.clone() }
    }

    pub fn is(&self, list: &str) -> bool {
        !self.key.is_empty() && list.contains(self.key.as_str()) && listed(list, &self.key)
    }

    /// In the list, and not capitalised as a label would be.
    pub fn is_lower(&self, list: &str) -> bool {
        self.is(list) && !self.is_capital()
    }

    pub fn is_capital(&self) -> bool {
        self.text.starts_with(char::is_uppercase)
    }

    pub fn has_hole(&self) -> bool {
        self.text.contains('{') && self.text.contains('}')
    }

    /// Certainly a value or label, and no part of the sentence around it.
    pub fn is_solid(&self) -> bool {
        matches!(self.class, Class::Quoted | Class::Address) || self.has_hole()
    }
}

/// Matching against `|`-separated lists of phrases. The longest phrase wins.
pub(super) trait Tokens {
    fn after(&self, list: &str) -> Option<&[Token]>;
    fn before(&self, list: &str) -> Option<&[Token]>;
    fn without_lead(&self, list: &str) -> &[Token];
    fn without_tail(&self, list: &str) -> &[Token];
    fn are(&self, list: &str) -> bool;
    fn has(&self, list: &str) -> bool;
    /// What lies on either side of each occurrence outside brackets, from the left.
    fn splits(&self, list: &str) -> Vec<(&[Token], &[Token])>;
    fn text(&self) -> String;
}

fn matched(tokens: &[Token], list: &str, from_end: bool) -> Option<usize> {
    let edge = &if from_end { tokens.last() } else { tokens.first() }?.key;
    // Most words are in no list, which one search shows.
    if !list.contains(edge.as_str()) {
        return None;
    }
    let phrases = list.split('|').filter(|phrase| {
        !edge.is_empty() && if from_end { phrase.ends_with(edge) } else { phrase.starts_with(edge) }
    });
    let lengths = phrases.filter_map(|phrase| {
        let length = phrase.split(' ').count();
        let start = if from_end { tokens.len().checked_sub(length)? } else { 0 };
        let words = tokens.get(start..start + length)?.iter().map(|token| token.key.as_str());
        words.eq(phrase.split(' ')).then_some(length)
    });
    lengths.max()
}

impl Tokens for [Token] {
    fn after(&self, list: &str) -> Option<&[Token]> {
        matched(self, list, false).map(|length| &self[length..])
    }

    fn before(&self, list: &str) -> Option<&[Token]> {
        matched(self, list, true).map(|length| &self[..self.len() - length])
    }

    fn without_lead(&self, list: &str) -> &[Token] {
        std::iter::successors(Some(self), |rest| rest.after(list)).last().unwrap_or(self)
    }

    fn without_tail(&self, list: &str) -> &[Token] {
        std::iter::successors(Some(self), |rest| rest.before(list)).last().unwrap_or(self)
    }

    fn are(&self, list: &str) -> bool {
        self.after(list).is_some_and(<[Token]>::is_empty)
    }

    fn has(&self, list: &str) -> bool {
        (0..self.len()).any(|at| self[at..].after(list).is_some())
    }

    fn splits(&self, list: &str) -> Vec<(&[Token], &[Token])> {
        let (mut found, mut depth, mut next) = (Vec::new(), 0_usize, 0);
        for (at, token) in self.iter().enumerate() {
            if depth == 0
                && at >= next
                && let Some(rest) = self[at..].after(list)
            {
                found.push((&self[..at], rest));
                next = self.len() - rest.len();
            }
            depth = (depth + usize::from(token.key == "(")).saturating_sub(usize::from(token.key == ")"));
        }
        found
    }

    fn text(&self) -> String {
        let mut text = String::new();
        for token in self {
            if !text.is_empty() && !token.glued {
                text.push(' ');
            }
            text.push_str(&token.text);
        }
        text
    }
}
