//! One turn: takes steps from the queue for as long as the observed page can be trusted.

use super::Job;
use super::progress::{Attempt, Pressed, Progress};
use super::sign_in::Session;
use crate::ground::find::Context;
use crate::ground::view::View;
use crate::ground::wanted::Wanted;
use crate::plan::{Command, Phrase, Step, Template};
use crate::words::listed;
use std::sync::Arc;
use steadyhand_core::action::{Action, Proposal, Purpose, Source};
use steadyhand_core::decider::{Decision, Turn};
use steadyhand_core::page::{Look, Target};
use steadyhand_core::value::{Inputs, Value};
use steadyhand_core::{Code, Problem};

/// Steps that propose nothing cost no budget, so a turn bounds them itself.
const MOST_STEPS_IN_A_TURN: usize = 100_000;

pub(super) enum Flow {
    /// On to whatever is now first in the queue.
    Next,
    /// The page must be observed again first.
    Observe,
    Decide(Decision),
}

pub(super) struct Pass<'a> {
    pub job: &'a Job,
    pub session: &'a mut Session,
    pub inputs: &'a Inputs,
    pub hints: &'a [(String, Target)],
    pub turn: &'a Turn<'a>,
    pub view: &'a View<'a>,
    /// What this observation was asked to include.
    pub looked: Look,
    pub progress: &'a mut Progress,
    pub proposals: Vec<Proposal>,
    /// The progress before the first proposal, and after each.
    pub checkpoints: Vec<Progress>,
    /// Fields will have been filled by the time the next proposal is done.
    pub is_outdated: bool,
}

impl Pass<'_> {
    pub fn run(&mut self) -> Flow {
        if let Some(flow) = self.take_bearings() {
            return flow;
        }
        self.note_record();
        self.note_echo();
        for _ in 0..MOST_STEPS_IN_A_TURN {
            let Some(step) = self.progress.queue.front().cloned() else { return self.finish() };
            match self.take(&step) {
                Flow::Next => {}
                Flow::Decide(Decision::Fail(problem)) if self.job.verifying => {
                    return self.verdict_after(problem);
                }
                flow => return flow,
            }
        }
        Flow::Decide(Decision::Fail(Problem::new(
            Code::NoProgress,
            "The steps repeat without doing anything. Check their loops.",
        )))
    }

    fn take(&mut self, step: &Arc<Step>) -> Flow {
        if matches!(step.command, Command::Remark | Command::Avoid(_)) {
            return self.done();
        }
        let follows_entries = matches!(
            step.command,
            Command::Set { .. }
                | Command::Tick { .. }
                | Command::FillForm
                | Command::Press { .. }
                | Command::Submit(_)
                | Command::If { .. }
                | Command::Key(_)
        );
        if self.is_outdated && !follows_entries {
            return Flow::Observe;
        }
        let in_the_way = self.unanswered_prompt(step).or_else(|| self.dismiss_notice(step));
        if let Some(flow) = in_the_way.or_else(|| self.sign_in_if_in_the_way(step)) {
            return flow;
        }
        if let Some(flow) = self.in_app(step) {
            return flow;
        }
        match &step.command {
            Command::Open(address) => self.open(step, address),
            Command::File { path, saves } => self.file(step, path, *saves),
            Command::Write { value, caret, new_line } => self.write(step, value, *caret, *new_line),
            Command::SignIn(account) => self.sign_in_step(step, account),
            Command::Press { target, manner, longer } => self.press(step, target, *manner, longer),
            Command::Submit(verb) => self.submit(step, verb),
            Command::Set { value, field, way } => self.set(step, value, field.as_ref(), *way),
            Command::Tick { target, on } => self.tick(step, target, *on),
            Command::FillForm => self.fill_form(step),
            Command::Search { value, field } => self.search(step, value, field.as_ref()),
            Command::Key(keys) => self.key(step, keys),
            Command::Download { target, output } => self.download(step, target, output.as_ref()),
            Command::Drag { from, to } => self.drag(step, from, to),
            Command::Scroll { way, pane } => self.scroll(step, *way, pane.as_ref()),
            Command::Back => self.leave(step, Action::Back),
            Command::SwitchTab(tab) => self.switch_tab(step, tab),
            Command::CloseTab => self.leave(step, Action::CloseTab),
            Command::Screenshot => self.simply(step, Action::Screenshot),
            Command::Pause { milliseconds } => {
                self.simply(step, Action::Wait { milliseconds: *milliseconds })
            }
            Command::WaitUntil(condition) => self.expect(step, condition, true),
            Command::Check(condition) => self.expect(step, condition, false),
            Command::Answer { accept } => self.answer(step, *accept),
            Command::Read { what, name } => self.read(step, what, name),
            Command::If { condition, then, otherwise } => self.branch(step, condition, then, otherwise),
            Command::ForEach { items, all_pages, body } => self.for_each(step, items, *all_pages, body),
            Command::Repeat { times, body } => self.repeat(step, *times, body),
            Command::Ask { .. } => {
                let what = "this step needs a model. Name one with `model:` or --model.".to_owned();
                self.fail(step, Code::StepNotUnderstood, what)
            }
            Command::Stop => {
                self.progress.queue.clear();
                Flow::Next
            }
            Command::Remark | Command::Avoid(_) | Command::Unparsed { .. } => self.done(),
        }
    }

    fn finish(&mut self) -> Flow {
        if !self.proposals.is_empty() {
            return Flow::Observe;
        }
        let end = Step {
            text: "the end of the steps".into(),
            line: self.job.steps.last().map_or(1, |last| last.line),
            command: Command::Stop,
        };
        if let Some(flow) = self
            .unanswered_prompt(&end)
            .or_else(|| self.unanswered_dialog(&end))
            .or_else(|| self.loose_end(&end))
            .or_else(|| self.sign_in_if_in_the_way(&end))
        {
            return flow;
        }
        if self.job.verifying { self.verdict_at_end() } else { Flow::Decide(Decision::Finish) }
    }

    /// Takes the step in hand off the queue.
    pub fn done(&mut self) -> Flow {
        if let Some(step) = self.progress.queue.pop_front() {
            self.progress.used.extend(step.command.names().into_iter().map(str::to_owned));
        }
        self.progress.attempt = Attempt::default();
        Flow::Next
    }

    /// Puts steps ahead of all others.
    pub fn schedule(&mut self, steps: &[Step]) {
        for step in steps.iter().rev() {
            self.progress.queue.push_front(Arc::new(step.clone()));
        }
    }

    /// Progress must already be as it will be once the action is done.
    pub fn propose(&mut self, proposal: Proposal) {
        self.progress.has_begun = true;
        self.is_outdated |= !matches!(proposal.action, Action::Extract { .. });
        self.proposals.push(proposal);
        self.checkpoints.push(self.progress.clone());
    }

    /// Proposes something that the page will answer, and so ends the turn.
    pub fn propose_press(&mut self, proposal: Proposal) -> Flow {
        self.progress.has_acted |= proposal.purpose != Purpose::SignIn;
        self.progress.entries.clear();
        self.progress.has_submitted |= proposal.purpose.submits();
        let name = match &proposal.action {
            Action::Key { keys, .. } => keys,
            action => {
                action.target().and_then(|own| self.view.page.node(own)).map_or("", |node| node.label())
            }
        };
        self.progress.last_press = Some(Pressed {
            saves: listed("Control+s|Save", name) && proposal.purpose.submits(),
            moves_caret: matches!(proposal.action, Action::Key { .. })
                && listed("Home|End|ArrowLeft|ArrowRight", name.trim_start_matches("Control+")),
            prompts: name.ends_with("...") || name.ends_with('…'),
            display: self.display().map(|shown| shown.text),
            document: self.view.page.document,
            seen: Arc::new(self.view.shown().map(|at| self.view[at].target).collect()),
            purpose: proposal.purpose,
            was_last_submit: proposal.last_submit,
        });
        self.propose(proposal);
        Flow::Observe
    }

    pub fn simply(&mut self, step: &Step, action: Action<Source>) -> Flow {
        self.done();
        self.propose(Proposal::new(action, &step.text));
        Flow::Observe
    }

    /// Waits, unless the engine has waited as long as it will.
    pub fn wait(&mut self) -> Option<Flow> {
        if self.is_outdated {
            return Some(Flow::Observe);
        }
        (!self.turn.waited_out).then_some(Flow::Decide(Decision::Wait { patient: false }))
    }

    pub fn wait_if_busy(&mut self) -> Option<Flow> {
        if self.view.page.busy { self.wait() } else { None }
    }

    pub fn fail(&self, step: &Step, code: Code, what: String) -> Flow {
        let sent = if self.turn.committed || self.job.verifying { "" } else { " Nothing was filed." };
        Flow::Decide(Decision::Fail(Problem::new(
            code,
            format!("{}, \"{}\": {what}{sent}", self.job.line_of(step), step.text),
        )))
    }

    pub fn value(&self, template: &Template) -> Value {
        self.progress.value(template, self.inputs)
    }

    pub fn wanted(&self, phrase: &Phrase) -> Vec<Wanted> {
        self.progress.wanted(phrase, self.inputs)
    }

    /// The steps after the one in hand, with those inside them.
    pub fn later(&self) -> impl Iterator<Item = &Step> {
        self.progress.queue.iter().skip(1).flat_map(|step| step.with_inner())
    }

    /// The last press, if it left the document in place.
    pub fn pressed_here(&self) -> Option<&Pressed> {
        self.progress.last_press.as_ref().filter(|press| press.document == self.view.page.document)
    }

    pub fn context(&self) -> Context {
        let inputs = self.job.tool.inputs.keys().map(String::as_str);
        Context {
            filled: self.progress.filled.last().and_then(|target| self.view.page.position(*target)),
            row: self.row_in_hand(),
            own_values: self.telling_values(),
            seen: self.pressed_here().map(|press| press.seen.clone()),
            opened: self.progress.attempt.opened.clone(),
            topic: inputs.chain([self.job.tool.name.as_str(), "new form"]).collect::<Vec<_>>().join(" "),
        }
    }
}
