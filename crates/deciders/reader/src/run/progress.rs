//! How far one run has come. It is copied at each proposal, so that a run can go back to any of them.

use super::Job;
use super::cell_finding::{Address, Hunt};
use super::loops::Round;
use super::sign_in::Entrance;
use super::tables::Harvest;
use crate::ground::wanted::Wanted;
use crate::plan::{Command, Condition, Kind, Phrase, Subject, Template};
use indexmap::IndexMap;
use std::collections::{HashSet, VecDeque};
use std::sync::Arc;
use steadyhand_core::action::Purpose;
use steadyhand_core::page::{Look, Target};
use steadyhand_core::tool::OutputType;
use steadyhand_core::value::{Inputs, Value};

/// How many steps ahead the surface is told of.
const LOOK_AHEAD: usize = 12;

#[derive(Clone, Default)]
pub(super) struct Progress {
    /// The step in hand comes first.
    pub queue: VecDeque<Arc<crate::plan::Step>>,
    pub attempt: Attempt,
    pub rounds: Vec<Round>,
    pub entrance: Entrance,
    /// What has been read, as later steps use it and as it was recorded.
    pub read: IndexMap<String, (Value, serde_json::Value)>,
    /// Inputs that are in a field.
    pub placed: HashSet<String>,
    /// Inputs that served in some way, if only to find a row or choose a branch.
    pub used: HashSet<String>,
    /// Inputs that a condition has asked about.
    pub tested: HashSet<String>,
    pub filled: Vec<Target>,
    /// What has gone in which field since the last press.
    pub entries: Vec<super::agreeing::Entry>,
    /// The signposts that have been pressed.
    pub followed: Vec<String>,
    /// "Fill in the form" holds until the form is sent.
    pub is_filling: bool,
    /// A form has been filled since the last press that filed something.
    pub has_entries: bool,
    /// The value last searched for.
    pub searched: Option<Value>,
    /// What was typed with no box to read it back from, until the app shows it.
    pub unseen: Option<Value>,
    /// In a spreadsheet, the cell that was last found by what it holds.
    pub found_cell: Option<Address>,
    pub last_press: Option<Pressed>,
    /// A native question that no step answered.
    pub cancelled_question: Option<String>,
    pub has_begun: bool,
    /// Something has been pressed or filled, other than to sign in.
    pub has_acted: bool,
    pub has_submitted: bool,
    /// When verifying: a page has shown the row's record.
    pub has_seen_record: bool,
    /// When verifying: the key's inputs that some list has shown, on any of its pages.
    pub listed: HashSet<String>,
}

/// What the step in hand has tried.
#[derive(Clone, Default)]
pub(super) struct Attempt {
    pub sees_everything: bool,
    pub has_waited: bool,
    /// The surface found something in the way.
    pub is_obstructed: bool,
    pub pressed: Vec<Target>,
    /// The names of the menus and sections that it opened.
    pub opened: Vec<String>,
    /// The records on each page that it has left.
    pub pages: Vec<Arc<str>>,
    /// Words of the inputs that have found no field yet.
    pub sought: Vec<String>,
    /// The input that it failed to find a field for.
    pub unplaced: Option<String>,
    pub is_scrolling: bool,
    pub harvest: Harvest,
    pub hunt: Hunt,
}

#[derive(Clone)]
pub(super) struct Pressed {
    pub document: u64,
    /// What was in sight just before.
    pub seen: Arc<HashSet<Target>>,
    pub purpose: Purpose,
    pub was_last_submit: bool,
    /// It saves an app's document.
    pub saves: bool,
    /// It only moves the caret.
    pub moves_caret: bool,
    /// Its label ends in dots, which promise a question.
    pub prompts: bool,
    /// What a calculator showed just before.
    pub display: Option<String>,
}

impl Progress {
    pub fn new(steps: &[Arc<crate::plan::Step>]) -> Self {
        Self { queue: steps.iter().cloned().collect(), ..Self::default() }
    }

    pub fn value_named(&self, name: &str, inputs: &Inputs) -> Value {
        let read = self.read.get(name).map(|(value, _)| value);
        inputs.get(name).or(read).cloned().unwrap_or_default()
    }

    /// A lone name keeps its type.
    pub fn value(&self, template: &Template, inputs: &Inputs) -> Value {
        match template.sole_name() {
            Some(name) => self.value_named(name, inputs),
            None => Value::Text(template.fill(|name| self.value_named(name, inputs).to_string())),
        }
    }

    pub fn wanted(&self, phrase: &Phrase, inputs: &Inputs) -> Vec<Wanted> {
        Wanted::readings(phrase, &|template| self.value(template, inputs))
    }

    pub fn look(&self, job: &Job, inputs: &Inputs) -> Option<Look> {
        let mut ahead = self
            .queue
            .iter()
            .filter(|step| !matches!(step.command, Command::Remark | Command::Avoid(_)))
            .take(LOOK_AHEAD)
            .peekable();
        if !self.has_begun && ahead.peek().is_some_and(|step| matches!(step.command, Command::Open(_))) {
            return None;
        }
        let mut look = Look {
            words: self.attempt.sought.clone(),
            everything: self.attempt.sees_everything || !self.rounds.is_empty(),
        };
        for step in ahead {
            for phrase in phrases(&step.command) {
                let readings = self.wanted(phrase, inputs);
                look.everything |= readings.last().is_some_and(|wanted| {
                    wanted.ordinal.is_some() || wanted.kind == Some(Kind::Item) && wanted.label.is_empty()
                });
                look.words.extend(readings.iter().flat_map(Wanted::words));
            }
            match &step.command {
                Command::ForEach { .. } => look.everything = true,
                Command::Submit(verb) => look.words.extend([verb.clone(), "submit".into(), "save".into()]),
                Command::SignIn(_) => look.words.extend(["sign", "log"].map(String::from)),
                Command::Read { name, .. } => {
                    look.everything |=
                        job.tool.outputs.get(name).is_some_and(|output| {
                            matches!(output.kind, OutputType::List | OutputType::Table)
                        });
                    look.words.extend(self.own_values(job, inputs).first().map(Value::to_string));
                }
                _ => {}
            }
            if matches!(
                step.command,
                Command::Press { .. } | Command::Submit(_) | Command::Search { .. } | Command::Open(_)
            ) {
                break;
            }
        }
        look.everything |= job.verifying;
        look.words.sort_unstable();
        look.words.dedup();
        Some(look)
    }

    /// The values that tell this row's record from others, the most telling first.
    pub fn own_values(&self, job: &Job, inputs: &Inputs) -> Vec<Value> {
        let is_telling = |value: &&Value| matches!(value, Value::Text(_) | Value::Number(_) | Value::Date(_));
        let mut keys: Vec<&Value> = job.tool.key.iter().filter_map(|name| inputs.get(name)).collect();
        keys.sort_by_key(|value| !matches!(value, Value::Text(_)));
        let used = inputs.iter().filter(|(name, _)| self.used.contains(*name)).map(|(_, value)| value);
        keys.into_iter().chain(&self.searched).chain(used).filter(is_telling).cloned().collect()
    }
}

fn phrases(command: &Command) -> Vec<&Phrase> {
    match command {
        Command::Press { target, .. }
        | Command::Tick { target, .. }
        | Command::Download { target, .. }
        | Command::Set { field: Some(target), .. }
        | Command::Read { what: target, .. } => vec![target],
        Command::Drag { from, to } => vec![from, to],
        Command::WaitUntil(condition) | Command::Check(condition) | Command::If { condition, .. } => {
            phrases_in(condition)
        }
        _ => Vec::new(),
    }
}

fn phrases_in(condition: &Condition) -> Vec<&Phrase> {
    match condition {
        Condition::Shows(phrase)
        | Condition::Enabled(phrase)
        | Condition::Ticked(phrase)
        | Condition::Compare { subject: Subject::Shown(phrase), .. } => vec![phrase],
        Condition::Not(inner) => phrases_in(inner),
        Condition::All(parts) | Condition::Any(parts) => parts.iter().flat_map(phrases_in).collect(),
        _ => Vec::new(),
    }
}
