//! Answers the questions that a page asks, and stops at those that no step answers.

use super::pass::{Flow, Pass};
use crate::ground::find::{EXACT, Found, Use, find};
use crate::ground::wanted::Wanted;
use crate::ground::{banner, notice};
use crate::intent::{self};
use crate::plan::{Command, Step};
use crate::words::mentions;
use steadyhand_core::Code;
use steadyhand_core::action::{Action, Proposal, Purpose};
use steadyhand_core::page::{NOTICE, Role};

impl Pass<'_> {
    pub fn answer(&mut self, step: &Step, accept: bool) -> Flow {
        let view = self.view;
        let is_native = view.page.prompt.is_some();
        let about_cookies = mentions(&step.text, "cookie|cookies|consent");
        let dialog = if is_native {
            Some(view.all())
        } else {
            view.dialog().filter(|_| !about_cookies).map(|dialog| view.subtree(dialog))
        };
        let consent = banner::consent(view).filter(|banner| {
            !is_native && dialog.as_ref().is_none_or(|dialog| dialog.contains(&banner.accept))
        });
        if let Some(banner) =
            consent.filter(|_| about_cookies || mentions(&step.text, "banner|popup|pop up|notice"))
        {
            return self.simply(
                step,
                Action::click(view[if accept { banner.accept } else { banner.refuse }].target),
            );
        }
        let on_page = || {
            let labels: &[&str] =
                if accept { &["confirm", "yes", "accept", "ok"] } else { &["close", "dismiss"] };
            let readings: Vec<Wanted> = labels.iter().map(|label| Wanted::labelled(label)).collect();
            match find(view, &readings, Use::Press, &self.context()) {
                // With no dialog in sight, "Close account" and "Accept order" are no answers.
                Found::One { at, score }
                    if view[at].role == Role::Button
                        && !about_cookies
                        && (score >= EXACT
                            || accept
                                && mentions(view[at].label(), "yes|confirm")
                                && !mentions(&step.text, "if|dialog|popup|pop up")) =>
                {
                    Some(at)
                }
                _ => None,
            }
        };
        let Some(at) = dialog.clone().map_or_else(on_page, |dialog| banner::answer(view, dialog, accept))
        else {
            if let Some(dialog) = dialog {
                return self
                    .ambiguous(step, &dialog.filter(|&at| view[at].role.is_pressable()).collect::<Vec<_>>());
            }
            let may_come =
                self.pressed_here().is_some_and(|press| press.purpose.submits()) && !self.turn.committed;
            return if may_come { self.wait() } else { self.wait_if_busy() }.unwrap_or_else(|| self.done());
        };
        let (purpose, last_submit) = if accept { self.confirming(at) } else { (Purpose::Browse, false) };
        if last_submit && let Some(flow) = self.account_for_inputs(step) {
            return flow;
        }
        self.done();
        self.send(step, Action::click(view[at].target), purpose, last_submit)
    }

    /// The press that accepts a question does what the press that raised it set out to do.
    fn confirming(&self, at: usize) -> (Purpose, bool) {
        let own = self.purpose(Some(&self.view[at]), intent::of(self.view[at].label()), false);
        match &self.progress.last_press {
            Some(press) if press.purpose == Purpose::Submit && !self.turn.committed => {
                (Purpose::Submit, own.1 || press.was_last_submit)
            }
            _ => own,
        }
    }

    /// A native question that the step in hand does not answer is cancelled, and ends the run.
    pub fn unanswered_prompt(&mut self, step: &Step) -> Option<Flow> {
        if let Some(question) = self.progress.cancelled_question.clone() {
            let what = format!(
                "the site asked \"{question}\", and no step answers it, so it was cancelled. To say yes, add the step \"Accept the confirmation\"."
            );
            return Some(self.fail(step, Code::UnexpectedDialog, what));
        }
        let question = self.view.page.prompt.clone()?;
        match &step.command {
            Command::Answer { .. } | Command::If { .. } | Command::WaitUntil(_) | Command::Check(_) => {
                return None;
            }
            Command::Set { .. } if self.view.with_role(Role::Textbox).next().is_some() => return None,
            Command::Press { target, .. } if mentions(&target.label(), "ok|okay|yes|confirm") => {
                return Some(self.answer(step, true));
            }
            Command::Press { target, .. } if mentions(&target.label(), "cancel|no") => {
                return Some(self.answer(step, false));
            }
            Command::Key(key) if key == "Enter" => return Some(self.answer(step, true)),
            _ => {}
        }
        self.progress.cancelled_question = Some(question);
        let cancel = banner::answer(self.view, self.view.all(), false)?;
        self.propose(Proposal::new(
            Action::click(self.view[cancel].target),
            "Cancel a question that no step answers",
        ));
        Some(Flow::Observe)
    }

    /// Puts away a notice that covers the page, unless the steps deal with it or it may be about the row.
    pub fn dismiss_notice(&mut self, step: &Step) -> Option<Flow> {
        let is_app = self.view.page.is_app();
        let only_tells = self.view.dialog().is_some_and(|dialog| self.view[dialog].kind == NOTICE);
        // An app's menus and dialogs are there because a step opened them.
        if is_app && (self.view.dialog().is_none() || self.pressed_here().is_some() && !only_tells) {
            return None;
        }
        let is_command = match &step.command {
            Command::Key(keys) => keys.starts_with("Control+"),
            command => matches!(command, Command::File { .. } | Command::Write { .. }),
        };
        let needs_the_page = step.command.enters_data()
            || is_app && is_command
            || is_app && matches!(step.command, Command::File { .. } | Command::Key(_)) && !only_tells
            || step.command.intent().is_some()
            || matches!(step.command, Command::Search { .. } | Command::SignIn(_));
        if self.is_outdated
            || !needs_the_page
            || self.view.page.prompt.is_some()
            || banner::consent(self.view).is_some()
        {
            return None;
        }
        // The next steps would work on whatever was open before.
        if let Some(dialog) =
            self.view.dialog().filter(|&own| is_app && self.progress.has_acted && self.complains(own))
        {
            return self.stop_at_complaint(step, dialog);
        }
        let notice = notice::in_the_way(self.view)?;
        let way_out = &self.view[notice.way_out];
        let is_the_steps_own = match &step.command {
            Command::Press { target, .. }
            | Command::Tick { target, .. }
            | Command::Set { field: Some(target), .. } => {
                let found = find(self.view, &self.wanted(target), Use::See, &self.context());
                matches!(found, Found::One { at, .. } if notice.nodes.contains(&at) && !self.view[at].role.is_text())
            }
            _ => false,
        };
        let may_be_an_answer =
            self.progress.has_entries || self.progress.has_submitted || self.pressed_here().is_some();
        if is_the_steps_own
            || may_be_an_answer
                && !notice.is_news
                && !(only_tells
                    && (is_command || matches!(step.command, Command::Set { .. } | Command::Press { .. })))
            || self.progress.attempt.pressed.contains(&way_out.target)
        {
            return None;
        }
        self.progress.attempt.pressed.push(way_out.target);
        self.propose(Proposal::new(Action::click(way_out.target), "Put away the notice that is in the way"));
        Some(Flow::Observe)
    }

    /// `None` if the step is the answer to it.
    fn stop_at_complaint(&self, step: &Step, dialog: usize) -> Option<Flow> {
        let is_answer = match &step.command {
            Command::Key(keys) => !keys.contains('+'),
            Command::Press { target, .. } => {
                let found = find(self.view, &self.wanted(target), Use::Press, &self.context());
                matches!(found, Found::One { at, .. } if self.view.subtree(dialog).contains(&at))
            }
            _ => false,
        };
        let said = self.view.subtree(dialog).filter(|&at| self.view[at].role == Role::Message);
        let words = said.map(|at| self.view[at].name.as_str()).collect::<Vec<_>>().join(" ");
        let what = format!("the app says \"{words:.300}\" Put that right, or add a step that answers it.");
        (!is_answer).then(|| self.fail(step, Code::UnexpectedDialog, what))
    }

    /// A dialog that a submitting press opened in place of sending anything.
    pub fn unanswered_dialog(&mut self, step: &Step) -> Option<Flow> {
        let press = self.pressed_here().filter(|press| press.purpose.submits())?;
        let dialog = self.view.dialog().filter(|&dialog| !press.seen.contains(&self.view[dialog].target))?;
        // In an app the press itself counts as sent, so only the dialog's words show that it asks.
        let asks =
            self.view[dialog].kind == steadyhand_core::page::SAVING || self.view.text(dialog).contains('?');
        let is_unanswered = if self.view.page.is_app() { asks } else { !self.turn.committed };
        if !is_unanswered {
            return None;
        }
        let question = steadyhand_core::value::quoted(&self.view.text(dialog));
        let asker = if self.view.page.is_app() { "app" } else { "site" };
        let what = format!(
            "the {asker} asked {question}, and no step answers it. To say yes, add the step \"Accept the confirmation\"."
        );
        Some(self.fail(step, Code::UnexpectedDialog, what))
    }
}
