//! Closes an app's dialogs and windows, and sees that the steps leave nothing half done.

use super::pass::{Flow, Pass};
use crate::ground::banner;
use crate::plan::{Command, Step};
use crate::words::{listed, mentions};
use steadyhand_core::Code;
use steadyhand_core::action::{Action, Proposal};
use steadyhand_core::page::{DOCUMENT, Role, Tone};
use steadyhand_core::value::quoted;

const CLOSE_WINDOW: &str = "Alt+F4";

impl Pass<'_> {
    pub fn close_window(&mut self, step: &Step) -> Flow {
        self.instead(step, Command::Key(CLOSE_WINDOW.into()))
    }

    /// By its Close button, by the button that says no, or else by the cross in its frame.
    pub fn close_in_app(&mut self, step: &Step) -> Option<Flow> {
        let view = self.view;
        let is_tab = step.command == Command::CloseTab && !mentions(&step.text, "window");
        let Some(dialog) = view.dialog() else {
            let is_last = self.later().find(|later| later.command != Command::Remark);
            let is_last = is_last.is_none_or(|next| matches!(next.command, Command::Open(_)));
            let is_extra = view.page.tabs.len() > 1 && mentions(&step.text, "window|dialog|it");
            let closes = !is_tab && (is_extra || is_last && step.command == Command::CloseTab);
            // It has closed by itself, and a toolbar's Close is the document's.
            let has_gone = !is_tab && mentions(&step.text, "window|dialog|it|box");
            return match closes {
                true => Some(self.close_window(step)),
                false => has_gone.then(|| self.wait_if_busy().unwrap_or_else(|| self.done())),
            };
        };
        let is_close = |&at: &usize| {
            view[at].role == Role::Button && !view[at].concealed && listed("Close|Done", view[at].label())
        };
        let button = view.subtree(dialog).rfind(is_close).filter(|_| !mentions(&step.text, "cancel"));
        let says_no = banner::answer(view, view.subtree(dialog), false)
            .filter(|&at| mentions(view[at].label(), "cancel|no|ok|dismiss|later|not now|close|got it"));
        Some(match button.or(says_no) {
            Some(at) => {
                self.done();
                self.propose_press(Proposal::new(Action::click(view[at].target), &step.text))
            }
            None => self.close_window(step),
        })
    }

    /// A search panel or the like that would take the keys meant for the document.
    pub fn put_panel_away(&mut self, step: &Step) -> Option<Flow> {
        let view = self.view;
        let dialog = view.dialog().filter(|_| !view.page.tabs.is_empty())?;
        let is_editor = |at: usize| view[at].role == Role::MenuItem || view[at].field == DOCUMENT;
        let files =
            |at: usize| view[at].role == Role::Button && mentions(view[at].label(), "save|ok|apply|add");
        if view.shown().any(|at| view[at].covered)
            || view.subtree(dialog).any(|at| files(at) || is_editor(at))
            || self.progress.attempt.pressed.contains(&view[dialog].target)
        {
            return None;
        }
        if self.is_outdated {
            return Some(Flow::Observe);
        }
        self.progress.attempt.pressed.push(view[dialog].target);
        let close = Action::Key { target: None, keys: CLOSE_WINDOW.into() };
        Some(self.propose_press(Proposal::new(close, format!("Close the dialog, for: {}", step.text))))
    }

    /// A step that opened a menu where it was meant to press something has been misread.
    pub fn menu_left_open(&mut self, step: &Step) -> Option<Flow> {
        let view = self.view;
        let is_open = |&at: &usize| view[at].role == Role::MenuItem && view[at].expanded == Some(true);
        let menu = view.shown().find(is_open)?;
        let what =
            format!("the menu \"{}\" is open, and no step chose from it. Name the item.", view[menu].name);
        Some(self.wait().unwrap_or_else(|| self.fail(step, Code::TargetNotFound, what)))
    }

    /// After the last step: a question, a complaint, or a document that is still unsaved.
    pub fn loose_end(&mut self, end: &Step) -> Option<Flow> {
        let view = self.view;
        let press = self.pressed_here().filter(|_| view.page.is_app())?;
        let dialog = view.dialog().filter(|&dialog| !press.seen.contains(&view[dialog].target));
        let is_starred = view.page.title.contains('*') || view.page.title.contains("[modified]");
        let is_unsaved = press.saves && !self.progress.has_entries && is_starred;
        // The word was taken for talk.
        let says_save =
            |step: &&Step| mentions(&step.text, "save") && !mentions(&step.text, "no|not|t|without|nothing");
        let mut saving = self.job.steps.iter().map(|step| &**step).filter(says_save).peekable();
        let is_never_saved =
            is_starred && saving.peek().is_some() && saving.all(|step| step.command == Command::Remark);
        let (code, what) = match dialog {
            Some(dialog) if self.picker().is_some() || self.asks(dialog) || self.complains(dialog) => {
                let words = quoted(&view.text(dialog));
                (Code::UnexpectedDialog, format!("the app shows {words}, and no step answers it."))
            }
            _ if is_unsaved => (
                Code::OutcomeUnknown,
                format!("the title of {} still marks it as unsaved.", view.whereabouts()),
            ),
            _ if is_never_saved => (
                Code::StepNotUnderstood,
                format!("{} is still unsaved. Say \"Save\" as a step of its own.", view.whereabouts()),
            ),
            _ => return self.menu_left_open(end),
        };
        Some(self.wait().unwrap_or_else(|| self.fail(end, code, what)))
    }

    pub fn asks(&self, dialog: usize) -> bool {
        let view = self.view;
        view.subtree(dialog).any(|at| view[at].role.is_text() && view[at].name.contains('?'))
    }

    pub fn complains(&self, dialog: usize) -> bool {
        let view = self.view;
        view.subtree(dialog).filter(|&at| view[at].role == Role::Message).any(|at| {
            view[at].tone == Some(Tone::Error)
                || mentions(
                    &view[at].name,
                    "could not|couldn t|cannot|can t|unable|failed|does not exist|error|not a valid",
                )
        })
    }
}
