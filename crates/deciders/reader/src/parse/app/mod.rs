//! Reads a sentence about a desktop app, clause by clause. What it cannot read goes to the usual grammar.
//!
//! Invariant: a reading whose labels or values are the author's talk is refused, whoever made it.

mod brackets;
mod controls;
mod dictation;
mod editing;
mod files;
mod idioms;
mod marks;
mod means;
mod order;
mod outputs;
mod paring;
mod plain;
mod pronouns;
mod recalling;
mod repeats;
mod sense;
mod sequel;
mod sights;
mod sums;
mod tasks;
mod verbs;

use super::Parser;
use super::gist::LONGEST;
use super::harmless::FUNCTION_WORDS;
use super::lexicon::{self, NEGATIONS};
use super::names::Names;
use super::sentence::{Chunk, FRONTS, Joint, MOST_JOINTS, OPENERS, chunks};

use super::tokens::{Token, Tokens};
use crate::plan::{Command, Manner, Phrase, Reading, Step, Template, Way};
pub(super) use marks::marked;
use marks::{is_app, is_chord, is_path};
use order::unfilled;
pub(super) use sequel::resolve;

const SERIES: &str = "between|after each|own line|per line|separate lines|a line each|in cells|into cells|\
    boxes|fields|respectively";
/// What a clause may borrow from those before it.
#[derive(Clone, Default)]
struct Lean {
    /// The words between it and the clause before.
    joint: Vec<Token>,
    verb: Vec<Token>,
    /// A place named ahead of it: "in the Name box, …".
    front: Vec<Token>,
    follows_key: bool,
}

struct Clause<'t> {
    words: &'t [Token],
    /// None for a place or a filler, which belongs to the next clause.
    commands: Vec<Command>,
    rest: &'t [Token],
    /// For the next clause.
    lean: Lean,
}

fn key(keys: &str) -> Command {
    Command::Key(keys.to_owned())
}

fn typing(value: Template) -> Command {
    Command::Set { value, field: None, way: Way::Type }
}

/// One thing that apps have several names for, the usual one last.
fn labelled(labels: &[&str]) -> Phrase {
    let reading = |label: &&str| Reading { label: Template::text(*label), ..Reading::default() };
    Phrase {
        written: labels.last().copied().unwrap_or_default().to_owned(),
        readings: labels.iter().map(reading).collect(),
    }
}

fn click(target: Phrase) -> Command {
    super::clause::press(target, Manner::Click)
}

fn target_of(command: &Command) -> Option<&Phrase> {
    if let Command::Press { target, .. } = command { Some(target) } else { None }
}
/// Where a clause may end.
fn cuts(words: &[Token]) -> Vec<Chunk> {
    const EXPLAINING: &str = ":|so|because|since|which|before|as it|as it's|as this|as that|as they|\
        as there|rather than|instead of|or it|or else|or nothing|in case";
    let mut found = Vec::new();
    for chunk in chunks(words) {
        let (mut start, mut joint) = (chunk.start, chunk.joint);
        for (before, after) in words[chunk.start..chunk.end].splits(EXPLAINING) {
            let end = chunk.start + before.len();
            let order = unfilled(after);
            let opens = order.first().is_some_and(|first| is_path(first) || is_chord(first))
                || lexicon::verb(order).is_some() && (order.len() > 1 || !order[0].is_capital())
                || order.after(FRONTS).is_some() && !order[0].is_capital()
                || unfilled(before).is_empty();
            let is_label = words[end].is_capital()
                || words[end].is("in") && after.has(sights::ASKING)
                || words[end].is("before")
                    && (!sights::is_deed(after)
                        || before.has("tick|untick|check|uncheck|enable|disable")
                            && !before.iter().any(Token::is_solid));
            if end > start && !is_label && (opens || !words[end].is(":")) {
                found.push(Chunk { start, end, joint });
                (start, joint) = (end + usize::from(words[end].is(":")), Joint::Soft);
            }
        }
        found.extend((start < chunk.end).then_some(Chunk { start, end: chunk.end, joint }));
    }
    found
}

/// Such words are never the tail of a label, a purpose or a remark, in which they would be lost.
fn opens_order(words: &[Token]) -> bool {
    match unfilled(words) {
        own @ [verb, object, ..] if !verb.is_capital() && !verb.is_solid() => {
            lexicon::verb(own).is_some_and(|(_, rest)| !rest.is_empty()) && !object.is("name")
                || object.is("the|it|them")
                    && !verb.is(FUNCTION_WORDS)
                    && !verb.key.ends_with("ing")
                    && !verb.key.ends_with('s')
        }
        _ => false,
    }
}

fn is_governed(words: &[Token]) -> bool {
    let words = unfilled(words);
    words.after(NEGATIONS).or(words.after(OPENERS)).or(words.after("upon")).is_some()
}

impl Parser<'_> {
    /// False if the sentence is about no app.
    pub fn app_sentence(&mut self, tokens: &[Token], steps: &mut Vec<Step>) -> bool {
        if !self.names.is_in_app && !tokens.iter().any(is_app) || tokens.len() > LONGEST {
            return false;
        }
        if self.says_what_the_job_is(tokens) {
            self.push(tokens, Command::Remark, steps);
            return true;
        }
        let again = self.repeated(tokens);
        if again.is_some() {
            self.push(tokens, Command::Remark, steps);
        }
        self.last_sentence = again.clone().unwrap_or_else(|| tokens.to_vec());
        let words = idioms::evened(&self.with_values_named(again.as_deref().unwrap_or(tokens)));
        let mut lean = Lean { verb: std::mem::take(&mut self.last_verb), ..Lean::default() };
        match words.first() {
            Some(first) if first.is("then|and") => lean.joint.push(first.clone()),
            _ if self.is_under_verb => {}
            _ => lean.verb.clear(),
        }
        let first = steps.len();
        self.last_verb = self.clauses(&words, lean, steps).verb;
        if steps.len() == first && !self.wants_otherwise {
            self.push(tokens, Command::Remark, steps);
        }
        true
    }

    fn clauses(&mut self, mut words: &[Token], mut lean: Lean, steps: &mut Vec<Step>) -> Lean {
        // The words of a place or a filler that wait for their clause, and the press before.
        let (mut held, mut pressed) = (Vec::new(), None::<(usize, Vec<Token>)>);
        while let Some(cut) = cuts(words).first().copied() {
            words = &words[cut.start..];
            let names_app = words[..cut.end - cut.start].iter().any(is_app);
            let clause = if !self.names.is_in_app && !names_app {
                None
            } else if is_governed(words) && !self.gives_reason(&words[..cut.end - cut.start], &lean) {
                steps.extend(
                    (!held.is_empty()).then(|| self.step(&std::mem::take(&mut held), Command::Remark)),
                );
                (words, lean, pressed) = (self.governed(words, steps), Lean::default(), None);
                continue;
            } else {
                self.next_clause(words, &lean)
            };
            let Some(clause) = clause else {
                let (own, rest) = words.split_at(self.unread_length(words));
                self.as_usual(&[&std::mem::take(&mut held), own].concat(), steps);
                (words, lean, pressed) = (rest.without_lead(":"), Lean::default(), None);
                continue;
            };
            held.extend_from_slice(clause.words);
            if !clause.commands.is_empty() {
                let is_press = matches!(clause.commands[..], [Command::Press { .. }]);
                self.commit(&std::mem::take(&mut held), clause.commands, steps);
                // "Click Save and Close" may be one button.
                let is_second_half =
                    is_press && lean.joint.are("and|&") && clause.words.iter().all(Token::is_capital);
                if let Some((at, first)) = pressed.take().filter(|_| is_second_half) {
                    self.lengthen(steps, at, &[&first, &lean.joint, clause.words].concat());
                }
                pressed = (is_press && clause.words.last().is_some_and(Token::is_capital))
                    .then(|| (steps.len() - 1, unfilled(clause.words).to_vec()));
            }
            (words, lean) = (clause.rest, clause.lean);
        }
        steps.extend((!held.is_empty()).then(|| self.step(&held, Command::Remark)));
        lean
    }

    fn commit(&mut self, words: &[Token], commands: Vec<Command>, steps: &mut Vec<Step>) {
        // A step's own words say whether it replaces the text, and the talk after them must not.
        let is_typing = matches!(commands[..], [Command::Set { .. }]);
        let (own, talk) = words.split_at(if is_typing { means::own_length(words) } else { words.len() });
        commands.into_iter().for_each(|command| self.push(own, command, steps));
        steps.extend((!talk.is_empty()).then(|| self.step(talk, Command::Remark)));
    }

    /// The shortest clause that leaves words with which another can start.
    fn next_clause<'t>(&self, words: &'t [Token], lean: &Lean) -> Option<Clause<'t>> {
        let is_followed = |clause: &Clause| {
            clause.rest.is_empty()
                || is_governed(clause.rest)
                || self.possible_clauses(clause.rest, &clause.lean).next().is_some()
        };
        let first = || self.possible_clauses(words, lean).next();
        // "Add {a} and {b}: type {a}, …" is one goal.
        let is_goal = |clause: &Clause| clause.lean.joint.are(":") && clause.commands == [Command::Remark];
        // And "type {a}, {b} and {c}, pressing Tab between them" is one order.
        let is_series = |clause: &Clause| {
            let fewest = if clause.commands.iter().all(Command::enters_data) { 2 } else { 3 };
            clause.commands.len() >= fewest && clause.words.has(SERIES)
        };
        let goal = (words.has(":") || words.has(SERIES))
            .then(|| self.possible_clauses(words, lean).find(|clause| is_goal(clause) || is_series(clause)))
            .flatten();
        goal.or_else(|| self.possible_clauses(words, lean).find(is_followed)).or_else(first)
    }

    fn possible_clauses<'t>(&self, words: &'t [Token], lean: &Lean) -> impl Iterator<Item = Clause<'t>> {
        let cuts = cuts(words);
        let soft = cuts
            .iter()
            .skip(1)
            .take(MOST_JOINTS)
            .take_while(|cut| cut.joint == Joint::Soft && !opens_order(&words[cut.start..cut.end]))
            .count();
        (0..cuts.len().min(soft + 1)).filter_map(move |at| {
            let (end, next) = (cuts[at].end, cuts.get(at + 1).map_or(words.len(), |next| next.start));
            self.app_clause(&words[cuts[0].start..end], &words[end..next], &words[next..], lean)
        })
    }

    /// The commands of words that are all plain orders.
    fn orders(&self, mut words: &[Token]) -> Option<Vec<Command>> {
        let (mut commands, mut lean) = (Vec::new(), Lean::default());
        while !words.is_empty() {
            let clause = self.next_clause(words, &lean).filter(|_| !is_governed(words))?;
            commands.extend(clause.commands.into_iter().filter(|command| *command != Command::Remark));
            (words, lean) = (clause.rest, clause.lean);
        }
        Some(commands).filter(|commands| !commands.is_empty())
    }

    /// How far it is to the next clause that an app's grammar can read.
    fn unread_length(&self, words: &[Token]) -> usize {
        let resumes = |cut: &Chunk| match self.names.is_in_app {
            true => {
                (lexicon::verb(unfilled(&words[cut.start..cut.end])).is_some()
                    || unfilled(&words[cut.start..]).after("when|once").is_some())
                    && !words[..cut.start].has(NEGATIONS)
                    && !words[..cut.start].has(super::stakes::CONDITIONS)
                    && (is_governed(&words[cut.start..])
                        || self.next_clause(&words[cut.start..], &Lean::default()).is_some())
            }
            false => words[cut.start..cut.end].iter().any(is_app),
        };
        cuts(words).windows(2).find(|pair| resumes(&pair[1])).map_or(words.len(), |pair| pair[0].end)
    }

    fn as_usual(&mut self, words: &[Token], steps: &mut Vec<Step>) {
        let (from, was_in_app) = (steps.len(), self.names.is_in_app);
        self.read_sentence(&self.names.smoothed(words, false), false, steps);
        let fresh = steps.get_mut(from..).unwrap_or_default();
        self.refuse_contrary(words, false, fresh);
        for step in fresh.iter_mut().filter(|_| was_in_app && self.names.is_in_app) {
            let own = super::tokens::tokenize(&step.text, &self.names);
            if !self.makes_sense(&own, &step.command) {
                step.command = Command::Unparsed { left_over: step.text.clone() };
            }
        }
    }
}

impl Names<'_> {
    /// One plain order that is said only of apps, or means something else there.
    pub fn app_deed(&self, clause: &[Token]) -> Option<Vec<Command>> {
        let words = super::clause::trimmed(clause);
        if words.iter().any(is_app) {
            return self.app_opening(words);
        }
        if !self.is_in_app || words.is_empty() {
            return None;
        }
        self.menu_path(words)
            .or_else(|| self.keys(words))
            .or_else(|| self.file_deed(words).map(|deed| vec![deed]))
            .or_else(|| self.sum(words))
            .or_else(|| self.editing(clause))
            .or_else(|| self.task(words, None))
            .or_else(|| self.control(words))
    }
}
