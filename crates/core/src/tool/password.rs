//! Finds passwords that were written into a tool, so that they are reported and never shown.

use super::{find_addresses, plain_name};
use aho_corasick::{AhoCorasick, MatchKind};
use std::collections::HashSet;
use std::ops::Range;

/// What is shown in place of a password.
pub const CONCEALED: &str = "********";
const SECRET_NAMES: [&str; 9] =
    ["password", "passwd", "pwd", "pw", "passcode", "passphrase", "apikey", "clientsecret", "sandboxsecret"];
/// Words that speak of a password without being one.
const ORDINARY: &str = "a again already and are as asked at automatically below blank box but button by \
    change changed correct credential credentials email empty entered expired expires field fields filled \
    for form from given has here hidden if in incorrect input into invalid is it its kept link manager \
    missing my needed none not of on only optional or our page password please policy prompt provided \
    rejected requested required reset same saved screen set shown so step stored string supplied tab text \
    that the their then there this to too under unless until used username using via was when where \
    which will with wrong you your";
const QUOTES: [(char, char); 5] = [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’'), ('`', '`')];

struct Word<'a> {
    /// Without quotes and the punctuation after it.
    text: &'a str,
    start: usize,
    quoted: bool,
    /// The punctuation that follows.
    after: &'a str,
    starts_line: bool,
}

impl Word<'_> {
    fn is(&self, choices: &[&str]) -> bool {
        choices.iter().any(|choice| choice.eq_ignore_ascii_case(self.text))
    }

    fn could_be_secret(&self) -> bool {
        self.text.contains(char::is_alphanumeric)
            && !self.text.starts_with(['{', '[', '('])
            && !ORDINARY.split(' ').any(|word| word.eq_ignore_ascii_case(self.text))
    }

    fn looks_secret(&self) -> bool {
        self.text.len() >= 4 && self.text.contains(|c: char| c.is_ascii_digit() || "!@#$%^&*+".contains(c))
    }

    fn place(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

fn is_secret_name(word: &str) -> bool {
    SECRET_NAMES.contains(&plain_name(word).as_str()) && !word.contains(['{', '/'])
}

/// Where `text` spells out a password, in order.
pub fn find_passwords(text: &str) -> Vec<Range<usize>> {
    let words = words(text);
    let mut found: Vec<Range<usize>> = (0..words.len())
        .filter_map(|at| {
            if is_secret_name(words[at].text) {
                after_its_name(&words, at).or_else(|| typed_into(&words[..at])).map(Word::place)
            } else {
                after_a_username(&words[at..])
            }
        })
        .chain(find_addresses(text).into_iter().filter_map(|(place, _)| in_address(text, place)))
        .collect();
    found.sort_by_key(|place| place.start);
    found.dedup();
    found
}

/// "password: x", "the password is x", "with password x", "set Password to x".
fn after_its_name<'a>(words: &'a [Word<'a>], at: usize) -> Option<&'a Word<'a>> {
    let (name, next) = (&words[at], words.get(at + 1)?);
    let stated = matches!(name.after, ":" | "=");
    if !stated && !name.after.is_empty() {
        return None;
    }
    let follows = |choices: &[&str]| at > 0 && words[at - 1].is(choices);
    let is_linked =
        next.is(&["is", "enter", "type", ""]) || next.is(&["to", "with"]) && follows(&["set", "fill"]);
    let value = if is_linked { words.get(at + 2)? } else { next };
    let ends_clause = !value.after.is_empty()
        || words
            .get(at + 2 + usize::from(is_linked))
            .is_none_or(|word| word.starts_line || word.is(&["and"]));
    let is_asked = words[at.saturating_sub(3)..at].iter().any(|word| word.is(&["if", "when", "until"]));
    let is_given = (stated || is_linked || follows(&["with", "and", "using"])) && ends_clause && !is_asked;
    let is_secret = value.looks_secret() || !value.starts_line && (is_given || value.quoted && !name.quoted);
    // What starts the next line may be its number, or the next key.
    let is_marker = value.starts_line && (value.after == ":" || value.text.parse::<u16>().is_ok());
    (value.could_be_secret() && is_secret && !is_marker).then_some(value)
}

/// "enter x in the Password field", given the words before its name.
fn typed_into<'a>(before: &'a [Word<'a>]) -> Option<&'a Word<'a>> {
    let mut back = before.iter().rev().skip_while(|word| word.is(&["the", "your", "my"]));
    let (link, value, verb) = (back.next()?, back.next()?, back.next()?);
    let is_typed = verb.is(&["enter", "type", "put", "use", "input", "paste"])
        || verb.is(&["and"]) && (value.quoted || value.looks_secret());
    (link.is(&["in", "into", "as", "for"]) && is_typed && value.could_be_secret()).then_some(value)
}

/// "sign in as sam / x" and "log in with sam/x1".
fn after_a_username(words: &[Word<'_>]) -> Option<Range<usize>> {
    let [verb, link, user, rest @ ..] = words else { return None };
    if !verb.is(&["in", "login", "on"]) || !link.is(&["as", "with", "using"]) {
        return None;
    }
    if let [slash, value, ..] = rest
        && slash.text == "/"
    {
        return (value.could_be_secret() && value.looks_secret()).then(|| value.place());
    }
    let (name, secret) = user.text.split_once('/')?;
    let value = Word { text: secret, start: user.start + name.len() + 1, ..*user };
    (value.could_be_secret() && value.looks_secret()).then(|| value.place())
}

/// `https://sam:x@host`.
fn in_address(text: &str, place: Range<usize>) -> Option<Range<usize>> {
    let (scheme, rest) = text[place.clone()].split_once("://")?;
    let (user, secret) = rest.split('/').next()?.rsplit_once('@')?.0.split_once(':')?;
    let start = place.start + scheme.len() + "://".len() + user.len() + 1;
    (!secret.is_empty() && !secret.starts_with('{')).then(|| start..start + secret.len())
}

fn words(text: &str) -> Vec<Word<'_>> {
    let mut words = Vec::new();
    let mut at = 0;
    while let Some(gap) = text[at..].find(|c: char| !c.is_whitespace()) {
        let starts_line = text[at..at + gap].contains(['\n', '\r']);
        let start = at + gap;
        let rest = &text[start..];
        let (inner, skipped, length) = match quoted(rest) {
            Some(found) => found,
            None => {
                let until = |stops: &str| rest.split(|c: char| c.is_whitespace() || stops.contains(c)).next();
                // A colon ends a secret's name, but may be part of the secret.
                let word =
                    until("=:").filter(|name| is_secret_name(name)).or_else(|| until("=")).unwrap_or(rest);
                let word = word.trim_end_matches(['.', ',', ';', ':', ')', '"', '”']);
                (word, 0, word.len())
            }
        };
        let tail = &rest[length..];
        let after = &tail[..tail.find(|c| !".,;:=)\"”".contains(c)).unwrap_or(tail.len())];
        words.push(Word { text: inner, start: start + skipped, quoted: skipped > 0, after, starts_line });
        at = start + length + after.len();
    }
    words
}

/// A short quotation: its text, the length of its opening quote, and its whole length.
fn quoted(text: &str) -> Option<(&str, usize, usize)> {
    let (open, close) = QUOTES.into_iter().find(|(open, _)| text.starts_with(*open))?;
    let rest = &text[open.len_utf8()..];
    let (end, _) =
        rest.char_indices().take(100).take_while(|(_, c)| *c != '\n').find(|(_, c)| *c == close)?;
    // Anything longer is a sentence in quotes, which may itself give a password away.
    let inner = Some(&rest[..end]).filter(|inner| inner.split(' ').count() <= 4)?;
    Some((inner, open.len_utf8(), open.len_utf8() + end + close.len_utf8()))
}

/// Hides the passwords of some texts wherever they are quoted.
pub struct Concealer(Option<AhoCorasick>);

impl Concealer {
    pub fn of<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let passwords = texts
            .into_iter()
            .flat_map(|text| find_passwords(text).into_iter().map(move |place| &text[place]));
        Self(
            AhoCorasick::builder()
                .match_kind(MatchKind::LeftmostLongest)
                .build(passwords.collect::<HashSet<_>>())
                .ok(),
        )
    }

    pub fn conceal(&self, text: &str) -> String {
        let mut concealed = String::new();
        if let Some(passwords) = &self.0 {
            passwords.replace_all_with(text, &mut concealed, |_, _, concealed| {
                concealed.push_str(CONCEALED);
                true
            });
        }
        concealed
    }
}
