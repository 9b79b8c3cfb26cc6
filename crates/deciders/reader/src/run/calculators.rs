//! A calculator has no fields. It takes keys, shows one number and files nothing.

use super::pass::{Flow, Pass};
use crate::ground::labelled::Sighting;
use steadyhand_core::page::Role;

impl Pass<'_> {
    /// The top row of a keypad, by one of its keys.
    pub fn keypad(&self) -> Option<usize> {
        let view = self.view;
        let key = |figure: &str| {
            view.with_role(Role::Button).find(|&at| view[at].name == figure && !view[at].covered)
        };
        let has_all =
            view.page.is_app() && ["0", "1", "5", "9"].into_iter().all(|figure| key(figure).is_some());
        let has_equals =
            || view.with_role(Role::Button).any(|at| crate::ground::symbols::bears(&view[at], "="));
        key("7").filter(|_| has_all && has_equals() && view.dialog().is_none())
    }

    /// A toolkit may show a key pressed for a moment before it acts, and the last figure would pass for the answer.
    pub fn wait_for_answer(&mut self) -> Option<Flow> {
        let before = self.progress.last_press.as_ref()?.display.as_ref()?;
        self.display().filter(|shown| shown.text == *before).and_then(|_| self.wait())
    }

    /// The largest figure above the keys, or else the last answer in a log of sums.
    pub fn display(&self) -> Option<Sighting> {
        let view = Some(self.view).filter(|view| view.page.is_app())?;
        let last_line = |at: usize| {
            let text = if view[at].role.is_field() { &view[at].value } else { &view[at].name };
            text.trim().lines().last().unwrap_or_default().trim()
        };
        let is_log = |&at: &usize| view[at].read_only && last_line(at).starts_with("= ");
        let at = match self.keypad() {
            Some(key) => view
                .shown()
                .filter(|&at| matches!(view[at].role, Role::Textbox | Role::Text | Role::Group))
                .filter(|&at| view[at].rect.y < view[key].rect.y && last_line(at).contains(char::is_numeric))
                .max_by_key(|&at| view[at].rect.height)?,
            None => view.shown().find(is_log)?,
        };
        let text = last_line(at).trim_start_matches(['=', ' ']).replace('−', "-");
        // A sum that has not been worked out is no answer.
        let is_sum = text.chars().skip(1).any(|sign| "+×*÷/(".contains(sign)) && !text.contains(['e', 'E']);
        (!is_sum).then_some(Sighting { text, at: None, score: 1.0 })
    }
}
