//! Does and records a decider's proposals, once `admission` has let them through.

use crate::admission::{Ready, describe, plain_action};
use crate::attempt::{Attempt, Feedback};
use crate::entries::{FieldMark, not_kept};
use crate::ledger::{Cause, Halt};
use crate::pressing::was_not_sent;
use crate::proof::Looks;
use crate::proof::Submission;
use crate::sight::Seen;
use crate::trace::{denied, step};
use secrecy::SecretString;
use steadyhand_core::action::{Action, ActionKind, Entry, Proposal, Purpose, Source};
use steadyhand_core::evidence::Step;
use steadyhand_core::gate::Verdict;
use steadyhand_core::page::{NOTICE, Node, Observation};
use steadyhand_core::surface::{Outcome, Screenshot};
use steadyhand_core::value::Value;
use steadyhand_core::{Code, Result};

fn is_fill(proposal: &Proposal) -> bool {
    matches!(proposal.action, Action::Set { .. }) && !proposal.purpose.submits()
}

/// It sends the page no input, so whatever the page does meanwhile is still the last action's doing.
fn is_passive<V>(action: &Action<V>) -> bool {
    matches!(action, Action::Extract { .. } | Action::Wait { .. } | Action::Screenshot)
}

/// It may lead to another page or state, whose texts then count as fresh.
fn is_press<V>(action: &Action<V>) -> bool {
    !is_passive(action)
        && !matches!(
            action,
            Action::Set { .. } | Action::Type { .. } | Action::Scroll { .. } | Action::Hover { .. }
        )
}

/// The proposals that can be done on one observation: a run of fills, a run of readings, or one other.
fn leading_group(proposals: &[Proposal]) -> &[Proposal] {
    let is_extract = |proposal: &Proposal| matches!(proposal.action, Action::Extract { .. });
    let together = |first: &Proposal, next: &Proposal| {
        is_fill(first) && is_fill(next) && first.purpose == next.purpose
            || is_extract(first) && is_extract(next)
    };
    proposals.chunk_by(together).next().unwrap_or_default()
}

impl Attempt<'_> {
    /// Goes on from fills to what follows them, unless that submits: the page is seen as filled first.
    pub async fn perform(&mut self, proposals: &[Proposal], page: &Observation) -> Result<Feedback, Halt> {
        let mut done = 0;
        loop {
            let group = leading_group(&proposals[done..]);
            let feedback = self.perform_group(group, page).await?;
            let all_filled =
                feedback.done == group.len() && feedback.failure.is_none() && group.iter().all(is_fill);
            done += feedback.done;
            let follows =
                |next: &Proposal| !is_passive(&next.action) && !self.purpose_of(next, page).submits();
            if !all_filled
                || !proposals.get(done).is_some_and(follows)
                || self.run.ledger.lock().halt.is_some()
            {
                return Ok(Feedback { done, ..feedback });
            }
        }
    }

    async fn perform_group(&mut self, group: &[Proposal], page: &Observation) -> Result<Feedback, Halt> {
        let Some(first) = group.first() else { return Ok(Feedback::default()) };
        if self.run.job.is_stopped_at_once() && !is_passive(&first.action) {
            return Err(crate::run::cancelled().into());
        }
        let was_scrolling = std::mem::replace(&mut self.is_scrolling, false);
        if let Action::Scroll { target, way } = first.action {
            self.is_scrolling = true;
            if was_scrolling && !self.external {
                return self.scroll_on(Action::Scroll { target, way }).await;
            }
        }
        let purpose = self.purpose_of(first, page);
        let control = first.action.target().and_then(|target| page.node(target));
        // The page may empty its fields while the press waits, so they are read back after the wait.
        if let Some(control) = control.filter(|node| purpose.submits() && (node.disabled || node.covered))
            && let Err(problem) = self.surface.await_ready(control.target).await
            && problem.code.is_lost_surface()
        {
            return Err(problem.into());
        }
        if purpose.submits()
            && let Err(problem) = self.restore_entries(page).await?
        {
            return Ok(Feedback { failure: Some(self.survive(problem.into())?), ..Feedback::default() });
        }
        let (mut ready, mut refusal) = (Vec::new(), None);
        for (index, proposal) in group.iter().enumerate() {
            match self.admit(index, proposal, purpose, page).await {
                Ok(admitted) => ready.extend(admitted),
                Err(problem) => {
                    refusal = Some((index, problem));
                    break;
                }
            }
        }
        let mut feedback = Feedback {
            done: refusal.as_ref().map_or(group.len(), |(index, _)| *index),
            ..Feedback::default()
        };
        self.conceal().await?;
        // A press is pictured just before it, and so are the steps that led up to it.
        let leads_up =
            matches!(first.action, Action::Navigate { .. } | Action::Extract { .. }) || is_fill(first);
        let idle_picture = self.idle_picture.lock().take();
        let screenshot = if leads_up { None } else { idle_picture.or_else(|| self.screenshot()) };
        if ready.first().is_some_and(|first| !is_passive(&first.action)) {
            self.open_cause(first, purpose, page);
            if page.is_app() && purpose.submits() && !self.release_press(first, page).await? {
                return Ok(Feedback::default());
            }
        }
        self.act(ready, page, screenshot, &mut feedback).await;
        match (refusal, feedback.failure.take()) {
            (_, Some(failure))
                if failure.code.is_lost_surface()
                    || matches!(failure.code, Code::WebsiteNotSecure | Code::BrowserNotFound) =>
            {
                feedback.failure = Some(self.survive(failure.into())?);
            }
            (Some((_, problem)), None) => feedback.failure = Some(self.survive(problem.into())?),
            (_, failure) => feedback.failure = failure,
        }
        Ok(feedback)
    }

    /// Scrolling through a long list is one step, however far the record lies.
    async fn scroll_on(&self, scroll: Action<Entry>) -> Result<Feedback, Halt> {
        Ok(match self.surface.act(&[scroll]).await.pop().transpose() {
            Ok(outcome) => Feedback {
                done: 1,
                no_effect: outcome.is_some_and(|outcome| outcome.no_effect),
                ..Feedback::default()
            },
            Err(problem) => Feedback { failure: Some(problem), ..Feedback::default() },
        })
    }

    /// From here on, the page's requests are put down to this proposal.
    fn open_cause(&mut self, proposal: &Proposal, purpose: Purpose, page: &Observation) {
        let node = proposal.action.target().and_then(|target| page.node(target));
        let presses = is_press(&proposal.action) || purpose.submits();
        let mut ledger = self.run.ledger.lock();
        ledger.on_old_page &= ledger.cause.serial == 0;
        if purpose != Purpose::SignIn {
            ledger.credential_parts.clear();
        }
        let cause = Cause {
            serial: ledger.cause.serial + 1,
            purpose,
            last_submit: proposal.last_submit,
            has_entries: self.entries.any_unsent(),
            in_frame: node.is_some_and(|node| page.frame_url(node) != page.url),
            // The boxes of a one-time code send themselves.
            unanswered: presses || matches!(proposal.action, Action::Type { .. }),
            by_hand: false,
            reason: proposal.reason.clone(),
        };
        if purpose.submits() {
            let mut before = Seen::default();
            before.add(page);
            let submission = Submission {
                cause: cause.serial,
                purpose,
                pressed: describe(&proposal.action, node),
                control: node.map(|node| (node.target, FieldMark::of(node))),
                fields: self.entries.marks_in(page),
                had_password_field: page.nodes.iter().any(Node::is_password),
                before,
                looks: Looks::of(page),
            };
            self.proof.submitting(submission, page, &ledger);
        } else if page.front_dialog().is_none_or(|dialog| dialog.kind != NOTICE) {
            // What an app's notice was hiding may still show how the submitting step went.
            self.proof.moved_on();
        }
        ledger.cause = cause;
        if presses {
            self.sight.pressing_on(page);
            self.entries.pressed(purpose.submits());
        }
        // What such a decider does between filling and submitting may change fields on purpose.
        if self.external && presses && !purpose.submits() {
            self.entries.clear();
        }
    }

    async fn act(
        &mut self,
        ready: Vec<Ready<'_>>,
        page: &Observation,
        screenshot: Option<Screenshot>,
        feedback: &mut Feedback,
    ) {
        let actions: Vec<Action<Entry>> = ready.iter().map(|ready| ready.action.clone()).collect();
        let results = match actions.first() {
            None | Some(Action::Extract { .. } | Action::Screenshot) => {
                vec![Ok(Outcome::default()); actions.len()]
            }
            Some(_) => self.deliver(&actions).await,
        };
        if actions == [Action::Screenshot] {
            feedback.picture = self.surface.screenshot().await;
        }
        let mut results = results.into_iter();
        let mut steps = Vec::new();
        for mut ready in ready {
            let Some(result) = results.next() else {
                feedback.done = feedback.done.min(ready.index);
                self.taken -= 1;
                continue;
            };
            match result {
                Ok(outcome) => {
                    feedback.no_effect = outcome.no_effect;
                    self.take_note(&mut ready, outcome, page);
                }
                Err(problem) => {
                    if was_not_sent(problem.code) {
                        self.proof.moved_on();
                    }
                    self.run.ledger.lock().not_offered = ready.not_offered(&problem);
                    (ready.step.result, ready.step.error) = ("failed".to_owned(), Some(problem.clone()));
                    (feedback.done, feedback.failure) = (ready.index, Some(problem));
                }
            }
            steps.push(ready.step);
        }
        match screenshot {
            Some(_) => self.run.trace.record(steps, screenshot),
            None => self.run.trace.defer(steps),
        }
    }

    fn take_note(&mut self, ready: &mut Ready, outcome: Outcome, page: &Observation) {
        ready.step.point = outcome.point;
        ready.step.duration_ms = outcome.microseconds / 1000;
        ready.step.result = if outcome.no_effect { "no effect" } else { "done" }.to_owned();
        if let (true, Some(Source::Input(_) | Source::Derived { .. } | Source::Literal(_)), Some(entry)) =
            (page.is_app(), ready.source, ready.action.value())
        {
            self.note_unsent(ready.node, entry);
        }
        match (&ready.action, ready.node) {
            _ if matches!(ready.source, Some(Source::Secret { .. })) => {}
            (Action::Set { value: entry, .. }, Some(node)) => {
                let shown = outcome.shown.as_deref();
                if entry.concealed {
                    shown.into_iter().for_each(|shown| self.run.trace.hide(shown));
                }
                if !matches!(entry.value, Value::Boolean(_)) {
                    let values = &mut self.run.ledger.lock().values;
                    values.add(&entry.value.to_string());
                    shown.into_iter().for_each(|shown| values.add(shown));
                }
                self.leftovers.remember(page, node, entry, shown);
                self.entries.add(node, entry.clone());
            }
            (Action::Extract { output, value, from }, _) => {
                if !ready.is_worked_out {
                    self.proof.read_output(from.iter().filter_map(|target| page.node(*target)));
                }
                ready.step.value = Some(format!(
                    "{output}: {}",
                    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
                ));
                self.outputs.insert(output.clone(), value.clone());
            }
            (Action::Download { output, .. }, _) => {
                let path = outcome.download.map(|path| path.display().to_string()).unwrap_or_default();
                self.proof.read_output(std::iter::empty());
                self.outputs
                    .insert(output.clone().unwrap_or_else(|| "download".to_owned()), path.clone().into());
                ready.step.result = format!("saved as {path}");
            }
            (Action::Type { value: entry, .. }, node) => {
                self.run.ledger.lock().values.add(&entry.value.to_string());
                node.into_iter().for_each(|node| self.entries.forget(node.target));
            }
            (Action::Click { .. }, Some(node)) if node.role.is_field() => self.entries.forget(node.target),
            _ => {}
        }
    }

    /// Before a commit: every field holds what it was given, after one more try if the page lost it.
    async fn restore_entries(&mut self, page: &Observation) -> Result<Result<()>> {
        let lost = self.entries.lost(self.surface, page).await?;
        if lost.is_empty() {
            return Ok(Ok(()));
        }
        let (mut actions, mut steps) = (Vec::new(), Vec::new());
        for (action, shown) in lost {
            let node = action.target().and_then(|target| page.node(target));
            let reason = format!("The page had changed it to \"{shown}\".");
            let again = step(action.kind(node), describe(&action, node), &reason, &page.url);
            steps.push(Step {
                result: "set again".to_owned(),
                value: action.value().map(|entry| entry.value.to_string()),
                ..again
            });
            actions.push(action);
        }
        self.run.trace.defer(steps);
        if let Some(problem) = self.surface.act(&actions).await.into_iter().find_map(Result::err) {
            return Ok(Err(problem));
        }
        let still_lost = self.entries.lost(self.surface, page).await?;
        let field = |action: &Action<Entry>| action.target().and_then(|target| page.node(target));
        Ok(still_lost.first().map_or(Ok(()), |(action, shown)| Err(not_kept(field(action), shown))))
    }

    pub async fn record_finish(&mut self, page: &Observation) -> Result<(), Halt> {
        let mut finish = step(ActionKind::Finish, "the job", "Every step is done.", &page.url);
        let ruling = self.obey(&plain_action(ActionKind::Finish, self.taken), &mut finish).await;
        let finish = match &ruling {
            Ok(()) => Step { result: "done".to_owned(), ..finish },
            Err(problem) => denied(finish, problem),
        };
        self.run.trace.defer(vec![finish]);
        Ok(ruling?)
    }

    pub fn screenshot(&self) -> Option<Screenshot> {
        let is_blocked =
            matches!(self.run.job.decide(&plain_action(ActionKind::Screenshot, 0)), Verdict::Deny(_));
        (!is_blocked).then(|| self.surface.screenshot())
    }

    pub async fn conceal(&mut self) -> Result<()> {
        let mut texts = self.run.job.keyring.passwords();
        texts.extend(self.run.trace.hidden().into_iter().map(SecretString::from));
        if texts.len() != self.concealed {
            self.concealed = texts.len();
            self.surface.conceal(&texts).await?;
        }
        Ok(())
    }
}
