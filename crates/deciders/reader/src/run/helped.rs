//! Says where each step pointed and what it missed, and takes another decider's help.

use super::Reader;
use super::pass::Pass;
use super::progress::Attempt;
use crate::ground::slots::{self, Slot};
use crate::ground::view::View;
use crate::plan::{Command, Phrase, Step, Template};
use std::sync::Arc;
use steadyhand_core::following::{Follower, Grounding, Miss, MissKind, Need, Place};
use steadyhand_core::page::{Observation, Target};
use steadyhand_core::tool::InputType;
use steadyhand_core::{Code, Problem};

pub(super) fn spot_of_input(name: &str) -> String {
    format!("enter {{{name}}}")
}

/// The words that point at a step's target.
fn phrase_of(command: &Command) -> Option<&Phrase> {
    match command {
        Command::Press { target, .. } | Command::Tick { target, .. } => Some(target),
        Command::Set { field, .. } => field.as_ref(),
        _ => None,
    }
}

fn place_of(view: &View, slot: &Slot) -> Place {
    Place { target: view[slot.first()].target, label: slot.label.clone() }
}

fn controls(view: &View) -> Vec<Place> {
    let pressable = view.shown().filter(|&at| view[at].role.is_pressable());
    pressable.map(|at| Place { target: view[at].target, label: view[at].label().to_owned() }).collect()
}

impl Pass<'_> {
    /// The node that a spot is said to be at.
    pub fn hinted(&self, spot: &str) -> Option<usize> {
        let (_, target) = self.hints.iter().find(|(own, _)| own == spot)?;
        self.view.page.position(*target)
    }

    pub fn hinted_step(&self, step: &Step) -> Option<usize> {
        if self.hints.is_empty() { None } else { self.hinted(&step.command.to_string()) }
    }

    fn grounding(&self, spot: String, phrase: Option<&Phrase>, need: Need, place: Place) -> Grounding {
        let is_counted = |phrase: &Phrase| phrase.plainest().is_some_and(|reading| reading.ordinal.is_some());
        let per_row = !self.progress.rounds.is_empty()
            || phrase.is_some_and(|phrase| !phrase.names().is_empty() || is_counted(phrase));
        Grounding { spot, need, per_row, place }
    }

    pub fn control_grounding(&self, step: &Step, at: usize) -> Grounding {
        let place = Place { target: self.view[at].target, label: self.view[at].label().to_owned() };
        self.grounding(step.command.to_string(), phrase_of(&step.command), Need::Control, place)
    }

    /// `input` is given where the form as a whole is being filled.
    pub fn field_grounding(&self, step: &Step, slot: &Slot, input: Option<&Template>) -> Grounding {
        let place = place_of(self.view, slot);
        match input.and_then(Template::sole_name) {
            Some(name) => self.grounding(spot_of_input(name), None, Need::Field, place),
            None => self.grounding(step.command.to_string(), phrase_of(&step.command), Need::Field, place),
        }
    }
}

impl Reader {
    /// The fields still unfilled that could take this value.
    fn free_fields(&self, view: &View, value: &Template) -> Vec<Place> {
        let kind = value.sole_name().and_then(|name| self.job.tool.inputs.get(name));
        let (kind, value) =
            (kind.map_or(InputType::Text, |input| input.kind), self.progress.value(value, &self.inputs));
        let is_free = |slot: &&Slot| {
            let node = &view[slot.first()];
            !(node.concealed || node.disabled || node.is_password() || slot.lacks(view, &value))
                && slot.takes(view, kind, &value)
                && !self.progress.filled.contains(&node.target)
        };
        slots::all(view).iter().filter(is_free).map(|slot| place_of(view, slot)).collect()
    }

    fn missed_target(&self, view: &View, command: &Command) -> MissKind {
        let phrase = phrase_of(command);
        let words = phrase.map(Phrase::label).filter(|words| !words.is_empty());
        let words = words.or_else(|| phrase.map(|phrase| phrase.written.clone()));
        let (need, words, candidates) = match command {
            _ if phrase.is_some_and(|phrase| !phrase.names().is_empty()) => return MissKind::Record,
            _ if !self.progress.rounds.is_empty() => return MissKind::Other,
            Command::Press { .. } => (Need::Control, words, controls(view)),
            Command::Submit(verb) => (Need::Control, Some(verb.clone()), controls(view)),
            Command::Set { value, .. } => {
                let own = || value.sole_name().map(|name| name.replace('_', " "));
                (Need::Field, words.or_else(own), self.free_fields(view, value))
            }
            Command::Tick { .. } => {
                let mut boxes = self.free_fields(view, &Template::text("yes"));
                boxes.retain(|place| view.page.node(place.target).is_some_and(|node| node.checked.is_some()));
                (Need::Field, words, boxes)
            }
            _ => return MissKind::Other,
        };
        MissKind::Target { need, words: words.unwrap_or_default(), candidates, is_whole_step: true }
    }
}

impl Follower for Reader {
    fn hint(&mut self, hints: Vec<(String, Target)>) {
        self.hints = hints;
    }

    fn places(&self, page: &Observation, need: Need) -> Vec<Place> {
        let view = &View::new(page);
        match need {
            Need::Control => controls(view),
            Need::Field => slots::all(view).iter().map(|slot| place_of(view, slot)).collect(),
        }
    }

    fn spot_in_hand(&self) -> Option<String> {
        self.progress.queue.front().map(|step| step.command.to_string())
    }

    fn miss(&self, page: &Observation, problem: &Problem) -> Option<Miss> {
        let (view, step) = (&View::new(page), self.progress.queue.front()?);
        let problem = problem.clone();
        if let Some(name) = &self.progress.attempt.unplaced {
            let words = name.replace('_', " ");
            let candidates = self.free_fields(view, &Template::name(name));
            let kind = MissKind::Target { need: Need::Field, words, candidates, is_whole_step: false };
            let task = format!("Enter {{{name}}} in its field");
            return Some(Miss { spot: spot_of_input(name), task, kind, problem });
        }
        let (task, kind) = match (&step.command, problem.code) {
            (Command::Ask { task, .. }, _) => (task, MissKind::Judgement),
            // These are the author's own guards, and no model may wave a row past them.
            (Command::Check(_) | Command::WaitUntil(_) | Command::If { .. }, _) => return None,
            (command, Code::TargetNotFound | Code::TargetAmbiguous) => {
                (&step.text, self.missed_target(view, command))
            }
            (Command::Set { .. }, Code::ValueNotAccepted) => (&step.text, MissKind::Record),
            (_, Code::TargetNotReady | Code::OutputNotFound) => (&step.text, MissKind::Other),
            _ => return None,
        };
        Some(Miss { spot: step.command.to_string(), task: task.clone(), kind, problem })
    }

    fn start_at(&mut self, address: &str, passed: &[String]) -> bool {
        let mut clicks = passed.iter().peekable();
        let mut rest = self.progress.queue.clone();
        while let Some(spot) = clicks.peek() {
            match rest.pop_front().as_deref().map(|step| &step.command) {
                Some(Command::Open(own)) if own.names().next().is_none() => {}
                Some(Command::SignIn(_) | Command::Remark | Command::Avoid(_)) => {}
                Some(command) if command.to_string() == **spot => _ = clicks.next(),
                _ => return false,
            }
        }
        let text = format!("Go straight to where these steps lead: {}", passed.join(", "));
        rest.push_front(Arc::new(Step { text, line: 1, command: Command::Open(Template::text(address)) }));
        self.progress.queue = rest;
        true
    }

    fn resume(&mut self, steps: &[String], skip: bool, used: &[String]) {
        let progress = &mut self.progress;
        if skip && let Some(step) = progress.queue.pop_front() {
            progress.used.extend(step.command.names().into_iter().map(str::to_owned));
            progress.has_entries |= step.command.enters_data();
        }
        progress
            .queue
            .retain(|step| !matches!(&step.command, Command::Read { name, .. } if used.contains(name)));
        progress.used.extend(used.iter().cloned());
        progress.placed.extend(used.iter().cloned());
        progress.attempt = Attempt::default();
        for step in crate::parse(&steps.join("\n"), &self.job.tool).steps.into_iter().rev() {
            progress.queue.push_front(Arc::new(step));
        }
        self.checkpoints.clear();
        self.setbacks = 0;
    }
}
