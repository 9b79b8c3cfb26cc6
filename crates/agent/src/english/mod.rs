//! Reads requests and descriptions. It knows no tool, and its word lists are data.

mod clauses;
mod mood;
mod procedures;
mod tokens;
mod verbs;

pub(crate) use clauses::{Clause, clauses};
pub(crate) use mood::{Mood, assent};
pub(crate) use procedures::procedures;
pub(crate) use tokens::{Token, tokens};
pub(crate) use verbs::{Aim, Job, Verb};

use std::collections::BTreeSet;
use std::sync::LazyLock;
use steadyhand_core::value::fold;

const FILLERS: &str = "a an the to of for in on at by with from and or but is are was were be been it its this that \
    these those i me my we our us you your he she her his him they them their please pls can could would will do does \
    did have has had need needs want wants like just some any so if as there here what how who when where which much \
    many get got up out about into now today tomorrow yesterday mr mrs ms dr not no yet still again given new one all \
    next last back off then also i'd i'm i've we're we've thanks thank hi hello hey because using";
pub(crate) const MONTHS: &str = "january february march april may june july august september october november \
    december jan feb mar apr jun jul aug sep sept oct nov dec";
pub(crate) const DAYS: &str =
    "monday tuesday wednesday thursday friday saturday sunday today tomorrow yesterday";

/// Each line's phrases, as stems.
static SYNONYMS: LazyLock<Vec<Vec<Vec<String>>>> = LazyLock::new(|| {
    listed(include_str!("synonyms.txt")).map(|line| line.split(' ').map(stems).collect()).collect()
});

pub(crate) fn listed(file: &'static str) -> impl Iterator<Item = &'static str> {
    file.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// Folded, with names such as `orderId` and `order_id` taken apart.
pub(crate) fn words(text: &str) -> Vec<String> {
    let mut spaced = String::new();
    for letter in text.chars() {
        if letter.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(letter);
    }
    let folded = fold(&spaced);
    let parts = folded.split(|c: char| !c.is_alphanumeric() && c != '\'');
    let parts = parts.map(|word| word.strip_suffix("'s").unwrap_or(word).trim_matches('\''));
    parts.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// The same for a word's plural, its tenses and the noun made of it.
pub(crate) fn stem(word: &str) -> String {
    let mut stem = word.to_owned();
    let endings = [
        ("ies", "y"),
        ("ied", "y"),
        ("s", ""),
        ("ing", ""),
        ("ed", ""),
        ("ment", ""),
        ("ation", ""),
        ("ion", ""),
        ("e", ""),
    ];
    for (ending, instead) in endings {
        if let Some(rest) = stem.strip_suffix(ending).filter(|rest| rest.len() >= 3 && !stem.ends_with("ss"))
        {
            stem = format!("{rest}{instead}");
        }
    }
    if matches!(stem.as_bytes(), [_, _, .., one, other] if one == other && one.is_ascii_alphabetic()) {
        stem.pop();
    }
    stem
}

pub(crate) fn stems(text: &str) -> Vec<String> {
    words(text).iter().map(|word| stem(word)).collect()
}

/// One is the other with a letter changed, added, left out or swapped. Short words differ that little by chance.
pub(crate) fn is_slip_for(word: &str, right: &str) -> bool {
    let (word, right) = (word.as_bytes(), right.as_bytes());
    let same = word.iter().zip(right).take_while(|(one, other)| one == other).count();
    let (rest, right_rest) = (&word[same..], &right[same..]);
    let is_swap = matches!((rest, right_rest), ([a, b, ours @ ..], [c, d, theirs @ ..]) if a == d && b == c && ours == theirs);
    let are_both = |letters: &[u8]| {
        [rest, right_rest].iter().all(|own| own.first().is_some_and(|first| letters.contains(first)))
    };
    let is_likely = right.len() > 7 || right.len() == 7 && (are_both(b"aeiouy") || are_both(b"csz"));
    let is_changed = is_likely && rest.get(1..) == right_rest.get(1..);
    same > 0
        && right.len() > 5
        && (is_swap || is_changed || rest.get(1..) == Some(right_rest) || right_rest.get(1..) == Some(rest))
}

/// `list` has spaces between its words.
pub(crate) fn among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

pub(crate) fn is_filler(word: &str) -> bool {
    among(FILLERS, word)
}

/// The words that say what a text is about, each once.
pub(crate) fn content(text: &str) -> Vec<String> {
    let mut seen = BTreeSet::new();
    let is_telling =
        |word: &String| word.len() > 1 && !is_filler(word) && !word.contains(|c: char| c.is_ascii_digit());
    words(text).into_iter().filter(|word| is_telling(word) && seen.insert(word.clone())).collect()
}

/// How many words the longest of `phrases` takes at the start. They have bars between them.
pub(crate) fn opening(words: &[String], phrases: &str) -> Option<usize> {
    let opens = |phrase: &&str| {
        phrase.split(' ').enumerate().all(|(at, own)| words.get(at).is_some_and(|word| word == own))
    };
    phrases.split('|').filter(opens).map(|phrase| phrase.split(' ').count()).max()
}

pub(crate) fn mentions(words: &[String], phrases: &str) -> bool {
    (0..words.len()).any(|at| opening(&words[at..], phrases).is_some())
}

/// The lines of synonyms that these stems touch.
pub(crate) fn concepts(stems: &[String]) -> BTreeSet<usize> {
    let is_said =
        |phrase: &Vec<String>| !phrase.is_empty() && stems.windows(phrase.len()).any(|run| run == phrase);
    SYNONYMS
        .iter()
        .enumerate()
        .filter(|(_, line)| line.iter().any(is_said))
        .map(|(number, _)| number)
        .collect()
}
