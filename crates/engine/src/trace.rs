//! Writes a run's steps to the evidence, cleared of secrets.

use crate::job::Job;
use jiff::Timestamp;
use parking_lot::{Mutex, RwLock};
use std::sync::Arc;
use steadyhand_core::Problem;
use steadyhand_core::action::ActionKind;
use steadyhand_core::evidence::{Outputs, Ruling, Step};
use steadyhand_core::page::Observation;
use steadyhand_core::redact::Redactor;
use steadyhand_core::request::Field;
use steadyhand_core::surface::Screenshot;

const LONGEST_TEXT: usize = 2000;
const MOST_FIELDS: usize = 200;

pub(crate) struct Trace {
    pub run: String,
    job: Arc<Job>,
    /// The row's sensitive values, in each spelling met so far.
    sensitive: RwLock<(Vec<String>, Redactor)>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    recorded: u32,
    /// What the page did by itself, to follow the action that caused it.
    waiting: Vec<Step>,
    unpictured: Vec<Step>,
}

/// An allowed step that starts now.
pub(crate) fn step(kind: ActionKind, target: impl Into<String>, reason: &str, url: &str) -> Step {
    Step {
        number: 0,
        kind,
        target: target.into(),
        value: None,
        fields: Vec::new(),
        reason: reason.to_owned(),
        verdict: Ruling::Allow,
        result: String::new(),
        error: None,
        point: None,
        url: url.to_owned(),
        started_at: Timestamp::now(),
        duration_ms: 0,
    }
}

pub(crate) fn denied(step: Step, problem: &Problem) -> Step {
    Step { verdict: Ruling::Deny, result: "refused".to_owned(), error: Some(problem.clone()), ..step }
}

impl Trace {
    pub fn new(job: Arc<Job>, run: Option<String>) -> Self {
        Self {
            run: run.unwrap_or_else(|| uuid::Uuid::now_v7().to_string()),
            job,
            sensitive: RwLock::default(),
            state: Mutex::default(),
        }
    }

    pub fn hide(&self, text: &str) {
        let (texts, redactor) = &mut *self.sensitive.write();
        if !text.is_empty() && !texts.iter().any(|known| known == text) {
            texts.push(text.to_owned());
            *redactor = Redactor::new(texts.iter().map(String::as_str));
        }
    }

    pub fn hidden(&self) -> Vec<String> {
        self.sensitive.read().0.clone()
    }

    pub fn clean(&self, text: &str) -> String {
        self.sensitive.read().1.redact(&self.job.keyring.redact(text)).into_owned()
    }

    /// Cleaned first, so that the cut cannot leave half a secret.
    fn clean_and_cut(&self, text: &str) -> String {
        let mut text = self.clean(text);
        if text.len() > LONGEST_TEXT {
            text.truncate(text.floor_char_boundary(LONGEST_TEXT));
            text.push('…');
        }
        text
    }

    pub fn clean_problem(&self, problem: Problem) -> Problem {
        Problem::new(problem.code, self.clean(&problem.message))
    }

    pub fn clean_fields(&self, fields: &[Field]) -> Vec<Field> {
        let clean =
            |field: &Field| Field { name: self.clean(&field.name), value: self.clean_and_cut(&field.value) };
        fields.iter().map(clean).collect()
    }

    pub fn clean_page(&self, page: &Observation) -> Observation {
        let mut page = page.clone();
        let tabs = page.tabs.iter_mut().flat_map(|tab| [&mut tab.url, &mut tab.title]);
        let nodes = page.nodes.iter_mut().flat_map(|node| {
            let texts = [
                &mut node.name,
                &mut node.value,
                &mut node.help,
                &mut node.url,
                &mut node.column,
                &mut node.posts_to,
            ];
            texts.into_iter().chain(&mut node.aliases).chain(&mut node.options)
        });
        let texts =
            [&mut page.url, &mut page.title].into_iter().chain(&mut page.prompt).chain(tabs).chain(nodes);
        texts.filter(|text| !text.is_empty()).for_each(|text| *text = self.clean(text));
        page
    }

    pub fn clean_outputs(&self, outputs: &mut Outputs) {
        outputs.values_mut().for_each(|value| self.clean_json(value));
    }

    fn clean_json(&self, value: &mut serde_json::Value) {
        match value {
            serde_json::Value::String(text) => *text = self.clean(text),
            serde_json::Value::Array(items) => items.iter_mut().for_each(|item| self.clean_json(item)),
            serde_json::Value::Object(members) => {
                members.values_mut().for_each(|member| self.clean_json(member))
            }
            _ => {}
        }
    }

    /// Keeps a step until the action in hand is recorded.
    pub fn note(&self, step: Step) {
        self.state.lock().waiting.push(step);
    }

    /// Keeps steps for the next screenshot, which shows what came of them.
    pub fn defer(&self, steps: Vec<Step>) {
        let State { unpictured, waiting, .. } = &mut *self.state.lock();
        unpictured.extend(steps.into_iter().chain(waiting.drain(..)));
    }

    pub fn record(&self, steps: Vec<Step>, screenshot: Option<Screenshot>) {
        self.defer(steps);
        let mut state = self.state.lock();
        let mut steps = std::mem::take(&mut state.unpictured);
        for step in &mut steps {
            state.recorded += 1;
            step.number = state.recorded;
            let texts = [&mut step.target, &mut step.reason, &mut step.result, &mut step.url];
            for text in texts.into_iter().chain(&mut step.value) {
                *text = self.clean_and_cut(text);
            }
            step.fields.truncate(MOST_FIELDS);
            step.fields = self.clean_fields(&step.fields);
            step.error = step.error.take().map(|problem| self.clean_problem(problem));
        }
        if !steps.is_empty() {
            self.job.parts.evidence.steps(&self.run, steps, screenshot);
        }
    }

    pub fn has_unrecorded(&self) -> bool {
        let state = self.state.lock();
        !state.unpictured.is_empty() || !state.waiting.is_empty()
    }

    pub fn recorded(&self) -> u32 {
        self.state.lock().recorded
    }
}
