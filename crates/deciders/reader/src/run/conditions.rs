//! Decides whether a condition holds, for "if", "wait until" and "check that".

use super::pass::{Flow, Pass};
use crate::ground::find::{Found, Use, find};
use crate::ground::wanted::{Area, Wanted, has_value, is_value};
use crate::ground::{records, slots::as_kind};
use crate::plan::{Command, Condition, Kind, Phrase, Step, Subject, Test};
use crate::words::{coverage, holds};
use std::cmp::Ordering;
use steadyhand_core::action::{Action, Proposal};
use steadyhand_core::decider::Decision;
use steadyhand_core::page::Role;
use steadyhand_core::tool::{InputType, OutputType};
use steadyhand_core::value::Value;
use steadyhand_core::{Code, signs};

impl Pass<'_> {
    /// `None` when what it compares is not on the page, or cannot be compared.
    fn holds(&self, condition: &Condition) -> Option<bool> {
        let page = self.view.page;
        let node =
            |phrase: &Phrase, usage| match find(self.view, &self.wanted(phrase), usage, &self.context()) {
                Found::One { at, .. } => Some(&self.view[at]),
                _ => None,
            };
        match condition {
            Condition::Settled => Some(!page.busy || self.turn.waited_out),
            Condition::Success => {
                let has_moved_on = self.turn.committed
                    && self.pressed_here().is_none()
                    && signs::failure_message(page).is_none();
                Some(signs::success_message(page).is_some() || has_moved_on || self.new_dialog())
            }
            Condition::Failure => Some(signs::failure_message(page).is_some()),
            Condition::Shows(phrase) => Some(self.shows(phrase)),
            Condition::Enabled(phrase) => Some(node(phrase, Use::Press).is_some_and(|node| !node.disabled)),
            Condition::Ticked(phrase) => node(phrase, Use::Tick)?.checked,
            Condition::Compare { subject, test, value } => {
                let subject = match subject {
                    Subject::Name(name) => self.progress.value_named(name, self.inputs),
                    Subject::Shown(phrase) => Value::Text(self.shown_value(phrase)?),
                };
                compare(&subject, *test, &self.value(value))
            }
            Condition::Not(inner) => self.holds(inner).map(|holds| !holds),
            Condition::All(parts) => parts.iter().try_fold(true, |all, part| Some(all && self.holds(part)?)),
            Condition::Any(parts) => parts.iter().try_fold(false, |any, part| Some(any || self.holds(part)?)),
        }
    }

    fn new_dialog(&self) -> bool {
        let is_new = |dialog: usize| {
            self.pressed_here().is_some_and(|press| !press.seen.contains(&self.view[dialog].target))
        };
        self.view.page.prompt.is_some() || self.view.dialog().is_some_and(is_new)
    }

    fn shown_value(&self, phrase: &Phrase) -> Option<String> {
        if let Some(text) = self.whole_text(&self.wanted(phrase), "") {
            return Some(text.text);
        }
        self.best_sighting(phrase, None, OutputType::Text).ok().map(|sighting| sighting.text)
    }

    fn shows(&self, phrase: &Phrase) -> bool {
        let view = self.view;
        let readings = self.wanted(phrase);
        let is_shown = |wanted: &Wanted| {
            let texts = || view.shown().filter(|&at| !view[at].role.is_field());
            let row = wanted.areas.iter().find_map(|area| match area {
                Area::Row(values) if !values.is_empty() => Some(values),
                _ => None,
            });
            match (wanted.kind, row) {
                (Some(Kind::Row | Kind::Item), Some(values)) => !records::showing(view, values).is_empty(),
                (Some(Kind::Dialog), _) => view.page.prompt.is_some() || view.dialog().is_some(),
                (Some(Kind::Message), _)
                    if crate::words::mentions(&wanted.label, "cookie|cookies|consent") =>
                {
                    crate::ground::banner::consent(view).is_some()
                }
                (Some(Kind::List | Kind::Table | Kind::Row | Kind::Item), None)
                    if wanted.label.is_empty() =>
                {
                    !records::all(view).is_empty() && !texts().any(|at| records::says_none(&view[at].name))
                }
                (Some(Kind::Form), _) => {
                    view.shown().any(|at| view[at].role.is_field() && !view.in_navigation(at))
                }
                (Some(Kind::Page), _) => {
                    coverage(
                        &wanted.terms,
                        &crate::words::terms(&format!("{} {}", view.topic(), view.page.url)),
                    ) > 0.7
                }
                // The words searched for come back in "No results for…".
                _ if wanted.is_value && wanted.areas.iter().all(|area| matches!(area, Area::Within(_))) => {
                    let echoes = |at: usize| {
                        records::says_none(&view[at].name)
                            || crate::words::mentions(&view[at].name, "results for|search for|searched for")
                    };
                    texts().any(|at| holds(&view[at].name, &wanted.label) && !echoes(at))
                }
                _ => wanted.areas.is_empty() && texts().any(|at| holds(&view[at].name, &wanted.label)),
            }
        };
        let is_a_control = match find(view, &readings, Use::See, &self.context()) {
            Found::One { at, score } => !view[at].concealed && (score >= 0.75 || view[at].role != Role::Text),
            found => found != Found::Nothing,
        };
        let is_value = readings.last().is_some_and(|wanted| {
            wanted.is_value && wanted.areas.iter().all(|area| matches!(area, Area::Within(_)))
        });
        let output = self
            .job
            .tool
            .outputs
            .keys()
            .find(|name| crate::words::terms(name) == crate::words::terms(&phrase.label()));
        readings.iter().any(is_shown)
            || is_a_control && !is_value
            || output.is_some_and(|name| self.best_sighting(phrase, Some(name), OutputType::Text).is_ok())
    }

    pub fn expect(&mut self, step: &Step, condition: &Condition, patient: bool) -> Flow {
        if self.holds(condition) == Some(true) {
            return self.done();
        }
        if let Condition::Shows(phrase) = condition
            && let readings = self.wanted(phrase)
            && let Some(flow) = self.widen().or_else(|| {
                if readings.last().is_some_and(Wanted::seeks_record) {
                    self.wait_if_busy().or_else(|| self.scroll_on(step)).or_else(|| self.turn_page(step))
                } else {
                    None
                }
            })
        {
            return flow;
        }
        let has_waited = std::mem::replace(&mut self.progress.attempt.has_waited, true);
        if !self.turn.waited_out {
            return Flow::Decide(Decision::Wait { patient });
        }
        if patient && !has_waited {
            // The time was spent on an earlier step. Any action starts it afresh.
            self.propose(Proposal::new(Action::Wait { milliseconds: 0 }, &step.text));
            return Flow::Observe;
        }
        let found = match condition {
            Condition::Compare { subject: Subject::Shown(phrase), .. } => {
                self.shown_value(phrase).map(|text| format!(" It shows \"{text}\"."))
            }
            _ => signs::failure_message(self.view.page).map(|words| format!(" It says: {words}")),
        };
        let what = format!(
            "expected that {condition}, which is not so on {}.{}",
            self.view.whereabouts(),
            found.unwrap_or_default()
        );
        self.fail(step, Code::TargetNotFound, what)
    }

    pub fn branch(&mut self, step: &Step, condition: &Condition, then: &[Step], otherwise: &[Step]) -> Flow {
        if needs_page(condition)
            && let Some(flow) = self
                .is_outdated
                .then_some(Flow::Observe)
                .or_else(|| self.widen())
                .or_else(|| self.wait_if_busy())
        {
            return flow;
        }
        let Some(holds) = self.holds(condition) else {
            let what = format!("could not tell whether {condition} on {}.", self.view.whereabouts());
            return self.wait().unwrap_or_else(|| self.fail(step, Code::TargetNotFound, what));
        };
        let (taken, passed_over) = if holds { (then, otherwise) } else { (otherwise, then) };
        // An input that only the other branch enters is left out on purpose.
        for step in passed_over.iter().flat_map(Step::with_inner) {
            let is_taken_too = |name: &&str| {
                taken.iter().flat_map(Step::with_inner).any(|step| step.command.names().contains(name))
            };
            let names: Vec<String> = step
                .command
                .names()
                .into_iter()
                .filter(|name| !is_taken_too(name))
                .map(str::to_owned)
                .collect();
            if matches!(step.command, Command::Set { .. }) {
                // A box may start out ticked, so a no is never left out.
                let is_switch = |name: &&String| {
                    self.inputs.get(*name) == Some(&Value::Boolean(false))
                        && condition.names().contains(&name.as_str())
                };
                self.progress.placed.extend(names.iter().filter(|name| !is_switch(name)).cloned());
            }
            self.progress.used.extend(names);
        }
        self.progress.tested.extend(condition.names().into_iter().map(str::to_owned));
        self.done();
        self.schedule(taken);
        Flow::Next
    }
}

fn needs_page(condition: &Condition) -> bool {
    match condition {
        Condition::Compare { subject: Subject::Name(_), .. } => false,
        Condition::Not(inner) => needs_page(inner),
        Condition::All(parts) | Condition::Any(parts) => parts.iter().any(needs_page),
        _ => true,
    }
}

fn compare(subject: &Value, test: Test, other: &Value) -> Option<bool> {
    let order = || {
        let both = |kind| as_kind(subject, kind).zip(as_kind(other, kind));
        match both(InputType::Number).or_else(|| both(InputType::Date))? {
            (Value::Number(one), Value::Number(other)) => {
                one.plain().parse::<f64>().ok()?.partial_cmp(&other.plain().parse().ok()?)
            }
            (Value::Date(one), Value::Date(other)) => Some(one.cmp(&other)),
            _ => None,
        }
    };
    let (text, other_text) = (subject.to_string(), other.to_string());
    match test {
        Test::Given => Some(!matches!(subject, Value::Empty | Value::Boolean(false)) && !text.is_empty()),
        Test::Equals if *subject == Value::Empty => {
            Some(as_kind(other, InputType::Boolean) == Some(Value::Boolean(false)))
        }
        Test::Equals => Some(is_value(&text, other) || is_value(&other_text, subject)),
        Test::Contains => Some(has_value(&text, other) || is_value(&other_text, subject)),
        Test::Above | Test::Below if *subject == Value::Empty => Some(false),
        Test::Above => Some(order()? == Ordering::Greater),
        Test::Below => Some(order()? == Ordering::Less),
    }
}
