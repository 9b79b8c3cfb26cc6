//! Finds the token that a sentence or an address ties to a name: "Claim WC-1042 was created".

use crate::words::{holds, is_generic, likeness, listed, terms};
use steadyhand_core::tool::{InputType, OutputType};
use steadyhand_core::value::{DateOrder, Notation, parse_value};

const ID_TERMS: &str = "number|id|referenc|cod|confirmation|ticket|receipt|track|key";

pub(crate) fn is_id(name: &[String]) -> bool {
    name.iter().any(|term| listed(ID_TERMS, term))
}

/// A label such as "Reference" or "Confirmation no.", which fits any identifier.
pub(crate) fn is_only_id(name: &[String]) -> bool {
    !name.is_empty() && name.iter().all(|term| listed(ID_TERMS, term) || term == "cas")
}

fn is_date(text: &str) -> bool {
    let notation = |order| Notation { date_order: Some(order), decimal_comma: None };
    !text.chars().all(|c| c.is_ascii_digit())
        && [DateOrder::Dmy, DateOrder::Mdy]
            .into_iter()
            .any(|order| parse_value(text, InputType::Date, &notation(order)).is_ok())
}

fn bare(word: &str) -> &str {
    word.trim_matches(|c: char| !c.is_alphanumeric() && !"$€£%-".contains(c)).trim_end_matches('-')
}

/// Each token that could be the value, with how closely the words around it tie it to the name.
/// `announces` is for a message of success, whose only identifier needs no introduction.
pub(crate) fn tokens(
    text: &str,
    name: &[String],
    kind: OutputType,
    echoes: &[String],
    announces: bool,
) -> Vec<(String, f32)> {
    let words: Vec<&str> = text.split_whitespace().collect();
    let run = |at: usize, length: usize| Some(bare(&words.get(at..at + length)?.join(" ")).to_owned());
    let date_at = |at: usize| {
        (1..=3).rev().find_map(|length| run(at, length).filter(|run| is_date(run)).map(|run| (run, length)))
    };
    let (mut found, mut at, mut since) = (Vec::new(), 0, 0);
    while at < words.len() {
        let word = bare(words[at]);
        let date = date_at(at);
        let length = date.as_ref().map_or(1, |(_, length)| *length);
        if date.is_none()
            && !word.contains(|c: char| c.is_ascii_digit())
            && !is_code_in_capitals(word, &words[..at])
        {
            since = if words[at].ends_with(['.', '!']) && words[at].len() > 4 { at + 1 } else { since };
            at += 1;
            continue;
        }
        let before = terms(&words[since.max(at.saturating_sub(6))..at].join(" "));
        let after = terms(
            words.get(at + length).copied().filter(|_| !words[at].ends_with([',', '.'])).unwrap_or_default(),
        );
        let names = |words: &[String]| {
            name.iter()
                .filter(|own| !is_generic(own) && words.iter().any(|word| likeness(own, word) > 0.7))
                .count()
        };
        let is_figure = word.chars().all(|c| c.is_ascii_digit() || ".,$€£%-".contains(c));
        let tie = match (kind, &date) {
            (OutputType::Date, Some(_)) => 0.6 + 0.15 * names(&before) as f32,
            (_, Some(_)) | (OutputType::Date, None) => 0.0,
            _ if is_id(name) => {
                let is_count = is_figure
                    && words.get(at + 1).is_some_and(|next| is_unit(next))
                    && !words[at].ends_with(['.', ',']);
                let is_amount =
                    word.contains(['$', '€', '£', '%', ':']) || is_figure && word.contains(['.', ',']);
                let is_echo = echoes.iter().any(|echo| holds(echo, word));
                let near = &before[before.len().saturating_sub(3)..];
                let introduced = is_id(near) || words[at].starts_with('#');
                // "Order number 7" is not the claim's number.
                let is_anothers = introduced
                    && near.len() >= 2
                    && names(&before) == 0
                    && !is_only_id(&near[near.len() - 2..])
                    && !is_only_id(name)
                    && !announces;
                match (names(&before) > 0, introduced) {
                    _ if is_count || is_amount || is_echo || is_anothers => 0.0,
                    (true, true) => 0.88,
                    (true, false) if names(near) > 0 => 0.8,
                    (true, false) | (false, true) => 0.7,
                    (false, false) if announces && (!is_figure || word.len() >= 4) => 0.63,
                    _ => 0.0,
                }
            }
            _ if names(&before) + names(&after) > 0 && (is_figure || kind == OutputType::Text) => {
                0.66 + 0.06 * (names(&before) + names(&after)) as f32
            }
            _ => 0.0,
        };
        if tie > 0.0 {
            found.push((date.map_or_else(|| word.to_owned(), |(date, _)| date), tie));
        }
        at += length;
        since = at;
    }
    found
}

/// A reference may have no digit in it, if it is introduced as one: "reference KQXZTB".
fn is_code_in_capitals(word: &str, before: &[&str]) -> bool {
    word.len() >= 5
        && word.chars().all(|c| c.is_ascii_uppercase() || c == '-')
        && is_id(&terms(&before[before.len().saturating_sub(2)..].join(" ")))
}

fn is_unit(word: &str) -> bool {
    let word = bare(word);
    listed("of|working|business|day|week|hour|item|result|record|row|error", word)
        || word.ends_with('s') && word.chars().all(char::is_lowercase) && !listed("is|was|has", word)
}

/// The identifier in an address such as `/claims/1042` or `?claim=1042`.
pub(crate) fn in_address(address: &str, name: &[String], echoes: &[String]) -> Option<String> {
    let url = url::Url::parse(address).ok()?;
    let segments: Vec<&str> =
        url.path().split('/').chain(url.fragment().unwrap_or_default().split('/')).collect();
    let in_path = segments.windows(2).map(|pair| (pair[0].to_owned(), pair[1].to_owned()));
    let mut pairs =
        url.query_pairs().map(|(key, value)| (key.into_owned(), value.into_owned())).chain(in_path);
    let is_tied = |key: &str| {
        is_only_id(&terms(key))
            || name.iter().any(|own| !is_generic(own) && key.to_lowercase().contains(own.as_str()))
    };
    pairs
        .find(|(key, value)| {
            is_tied(key)
                && value.contains(|c: char| c.is_ascii_digit())
                && value.chars().all(|c| c.is_alphanumeric() || c == '-')
                && !echoes.contains(value)
        })
        .map(|(_, value)| value)
}
