//! Sees that keys arrived where there is no box to read them back from: a calculator, or a cell being edited.

use super::pass::{Flow, Pass};
use crate::ground::slots::as_kind;
use crate::ground::wanted::{has_value, is_value};
use crate::plan::{Command, Step, Template};
use crate::words::listed;
use steadyhand_core::Code;
use steadyhand_core::page::Role;
use steadyhand_core::tool::InputType;
use steadyhand_core::value::Value;

impl Pass<'_> {
    /// What must come to be shown of text that is typed with no box to read it back from.
    pub fn echo_of(&self, template: &Template) -> Option<Value> {
        let (view, text) = (self.view, self.value(template).to_string());
        let echo = match self.keypad() {
            Some(_) => text.rsplit(|letter: char| !letter.is_ascii_digit() && letter != '.').next()?,
            None if view.shown().any(|at| view[at].role == Role::Cell && view[at].focused) => text.trim(),
            None => return None,
        };
        let is_drawn = view.with_role(Role::Canvas).any(|at| view[at].focused);
        let echo = Some(Value::Text(echo.to_owned())).filter(|_| !echo.is_empty() && !is_drawn)?;
        Some(as_kind(&echo, InputType::Number).unwrap_or(echo))
    }

    pub fn note_echo(&mut self) {
        let (view, is_keypad) = (self.view, || self.keypad().is_some());
        let shows = |echo: &Value| match is_keypad() {
            true => view.shown().filter(|&at| view[at].role != Role::Button).any(|at| {
                let text =
                    format!("{} {}", view[at].name, view[at].value).replace([',', '\u{a0}', '\u{202f}'], "");
                text.split(|letter: char| !letter.is_ascii_digit() && letter != '.')
                    .any(|figure| is_value(figure, echo))
            }),
            false => view.all().any(|at| has_value(&view[at].name, echo) || has_value(&view[at].value, echo)),
        };
        if self.progress.unseen.as_ref().is_some_and(shows) {
            self.progress.unseen = None;
        }
    }

    /// Stops before a press that would build on keys that were lost. A cell shows its text only after Enter.
    pub fn missing_echo(&mut self, step: &Step) -> Option<Flow> {
        let leaves_cell = matches!(&step.command, Command::Key(keys) if listed("Enter|Tab", keys));
        self.progress.unseen.as_ref().filter(|_| !leaves_cell || self.keypad().is_some())?;
        let what = format!(
            "{} does not show what the step before typed. Name the box that it goes in.",
            self.view.whereabouts()
        );
        Some(self.wait().unwrap_or_else(|| self.fail(step, Code::ValueNotAccepted, what)))
    }
}
