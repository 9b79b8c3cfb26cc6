//! What the verb of a request asks for, and what the verbs of a tool say that it does.

use super::{among, listed, words};
use std::collections::BTreeSet;
use std::sync::LazyLock;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Aim {
    Look,
    /// It could be anything.
    Any,
    Make,
    Change,
    Remove,
    /// A job that only the same verb, or one on its line, does.
    Own,
}

type Phrase = Vec<&'static str>;

static LINES: LazyLock<Vec<(Aim, Vec<Phrase>)>> = LazyLock::new(|| {
    let line = |(aim, verbs): (&str, &'static str)| {
        let aims = [
            ("look", Aim::Look),
            ("any", Aim::Any),
            ("make", Aim::Make),
            ("change", Aim::Change),
            ("remove", Aim::Remove),
        ];
        let aim = aims.into_iter().find(|(name, _)| *name == aim).map_or(Aim::Own, |(_, aim)| aim);
        (aim, verbs.split(' ').map(|verb| verb.split('_').collect()).collect())
    };
    listed(include_str!("verbs.txt")).filter_map(|text| text.split_once(": ")).map(line).collect()
});

#[derive(Debug, Clone, Default)]
pub(crate) struct Verb {
    /// Its first word.
    pub word: String,
    /// The words after it, up to a preposition.
    pub object: Vec<String>,
    lines: BTreeSet<usize>,
}

impl Verb {
    /// The verb that these words start with.
    pub fn opening(words: &[String]) -> Option<Self> {
        let (word, rest) = words.split_first()?;
        let fits = |phrase: &&Phrase| match &phrase[..] {
            [first, ..] if first != word => false,
            // "Take her name off", but not "book a room in Leeds".
            [_, particle] if among("off out down up back", particle) => {
                rest.iter().take(5).any(|word| word == particle)
            }
            [_, others @ ..] => {
                rest.len() >= others.len() && others.iter().zip(rest).all(|(own, word)| own == word)
            }
            [] => false,
        };
        let longest = |line: usize| LINES[line].1.iter().filter(fits).map(Vec::len).max();
        let length = (0..LINES.len()).filter_map(longest).max()?;
        let lines = (0..LINES.len()).filter(|line| longest(*line) == Some(length)).collect();
        let goes_on =
            |word: &&String| !among("for to from on in at with of by into about and so because if", word);
        Some(Self { word: word.clone(), object: rest.iter().take_while(goes_on).cloned().collect(), lines })
    }

    /// As a request means it: "tell me" wants a look, whereas "tell reception" passes something on.
    pub fn asked(words: &[String]) -> Option<Self> {
        let mut verb = Self::opening(words)?;
        if verb.word == "tell" && words.get(1).is_some_and(|whom| !among("me us if whether", whom)) {
            verb.lines = Self::opening(&["report".to_owned()])?.lines;
        }
        Some(verb)
    }

    /// "Would you mind checking".
    pub fn of_a_gerund(words: &[String]) -> Option<Self> {
        let (word, rest) = words.split_first()?;
        let root = word.strip_suffix("ing").unwrap_or(word);
        let forms = [root.to_owned(), format!("{root}e"), super::stem(word)];
        forms.into_iter().find_map(|form| Self::asked(&[&[form], rest].concat()))
    }

    /// What a question asks for.
    pub fn of_a_question() -> Self {
        Self {
            lines: (0..LINES.len()).filter(|line| LINES[*line].0 == Aim::Look).collect(),
            ..Self::default()
        }
    }

    pub fn may(&self, aim: Aim) -> bool {
        self.lines.iter().any(|line| LINES[*line].0 == aim)
    }

    pub fn is_only(&self, aims: &[Aim]) -> bool {
        !self.lines.is_empty() && self.lines.iter().all(|line| aims.contains(&LINES[*line].0))
    }

    /// It asks for more than a look.
    pub fn acts(&self) -> bool {
        self.is_only(&[Aim::Make, Aim::Change, Aim::Remove, Aim::Own])
    }

    pub fn shares_a_line_with(&self, other: &Self) -> bool {
        self.lines.intersection(&other.lines).any(|line| LINES[*line].0 != Aim::Any)
    }
}

/// All the verbs that a tool's name and description open with, as one.
pub(crate) struct Job(pub Verb);

impl Job {
    pub fn of(name: &str, description: &str) -> Self {
        let (name, description) = (words(name), words(description));
        let bare = |words: &[String]| {
            let (word, rest) = words.split_first()?;
            let endings = [("", ""), ("s", ""), ("es", ""), ("ies", "y")].into_iter();
            let mut forms = endings
                .filter_map(|(ending, instead)| Some(format!("{}{instead}", word.strip_suffix(ending)?)));
            forms.find_map(|form| Verb::opening(&[&[form], rest].concat()))
        };
        let described = (0..description.len().min(5)).find_map(|at| {
            let is_its_verb = at == 0 || among("to tool it", &description[at - 1]);
            bare(&description[at..]).filter(|_| is_its_verb)
        });
        // A name may start with its server's, or with a noun that looks like a verb, as "Order status" does.
        let mut named: Vec<Verb> = (0..name.len()).filter_map(|at| Verb::opening(&name[at..])).collect();
        let agrees = |verb: &Verb| described.as_ref().is_none_or(|own| own.acts() == verb.acts());
        let is_sure =
            |verb: &Verb| agrees(verb) || among("create add submit update delete cancel remove", &verb.word);
        named.retain(is_sure);
        let alternatives = (1..description.len().min(4)).filter(|at| among("or and", &description[at - 1]));
        let alternatives = alternatives.filter_map(|at| bare(&description[at..]));
        let verbs: Vec<Verb> = named.into_iter().take(1).chain(described).chain(alternatives).collect();
        let mut lines: BTreeSet<usize> = verbs.iter().flat_map(|verb| verb.lines.clone()).collect();
        let draws_up = verbs.iter().any(|verb| among("generate produce run prepare", &verb.word))
            && name
                .iter()
                .chain(description.iter().take(8))
                .any(|word| among("report summary statement totals figures", word));
        if draws_up
            || verbs.iter().any(|verb| among("get give provide", &verb.word))
            || description.first().is_some_and(|word| word == "returns")
        {
            lines.extend(Verb::of_a_question().lines);
        }
        Self(Verb { lines, ..Verb::default() })
    }

    pub fn only_reads(&self) -> bool {
        self.0.may(Aim::Look) && self.0.is_only(&[Aim::Look, Aim::Any])
    }
}
