//! What is left to try in an app when a step's words are nowhere in its window.

use super::pass::{Flow, Pass};
use crate::ground::find::{EXACT, Found, Use, find};
use crate::ground::slots::{self, Slot};
use crate::ground::wanted::Wanted;
use crate::plan::{Command, Manner, Phrase, Step, Template};
use crate::words::mentions;
use steadyhand_core::action::{Action, Aim, Press, Proposal, Source};
use steadyhand_core::page::{DOCUMENT, Point, Role};
use steadyhand_core::value::Value;

const MOST_BRANCHES: usize = 8;
const CLEAR_OF_BARS: i32 = 30;

impl Pass<'_> {
    pub fn last_resort(&mut self, step: &Step, readings: &[Wanted]) -> Option<Flow> {
        if !self.view.page.is_app() {
            return None;
        }
        match &step.command {
            Command::Set { value, .. } if !readings.iter().any(Wanted::seeks_record) => {
                let slot = self.only_place_for(value)?;
                Some(self.set_slot(step, &slot, value))
            }
            Command::Tick { on, .. } => self.tick_unmarked(step, readings, *on),
            Command::Press { .. } => self.unfold_a_branch(step),
            _ => None,
        }
    }

    /// The one list that offers the value, or the one box whose label is drawn and cannot be read.
    fn only_place_for(&self, template: &Template) -> Option<Slot> {
        let (view, value) = (self.view, self.value(template));
        let part = view.dialog().map_or(view.all(), |dialog| view.subtree(dialog));
        let mut slots = slots::all(view);
        slots.retain(|slot| {
            let node = &view[slot.first()];
            part.contains(&slot.first())
                && self.is_free(slot)
                && !(node.concealed || node.disabled || node.read_only)
        });
        let only = |mut slots: Vec<&Slot>| slots.pop().filter(|_| slots.is_empty()).cloned();
        let is_box = |slot: &&Slot| {
            let node = &view[slot.first()];
            matches!(node.role, Role::Textbox | Role::Combobox) && node.kind.is_empty()
        };
        let is_bare = |slot: &&Slot| view[slot.first()].name.is_empty();
        let has_caret = |slot: &&Slot| view[slot.first()].focused && self.pressed_here().is_some();
        let boxes = || slots.iter().filter(is_box);
        let is_prompt =
            view.dialog().is_some() && part.clone().filter(|&at| view[at].role == Role::Textbox).count() == 1;
        only(slots.iter().filter(|slot| slot.offers(view, &value)).collect())
            .or_else(|| only(boxes().filter(is_bare).filter(has_caret).collect()))
            .or_else(|| {
                only(boxes().filter(|slot| is_prompt || is_bare(slot) && view.dialog().is_some()).collect())
            })
    }

    /// Some toolkits show that a row or a menu item can be ticked only once it is.
    fn tick_unmarked(&mut self, step: &Step, readings: &[Wanted], on: bool) -> Option<Flow> {
        let Found::One { at, score } = find(self.view, readings, Use::Press, &self.context()) else {
            return None;
        };
        match self.view[at].role {
            Role::MenuItem if score < 0.85 * EXACT => None,
            Role::MenuItem if on => Some(self.press_node(step, at, Manner::Click, false, 0)),
            Role::Cell | Role::ListItem if score >= EXACT && self.view[at].expanded.is_none() => {
                self.progress.has_entries = true;
                let value = Source::Literal(Value::Boolean(on));
                Some(self.simply(step, Action::Set { target: self.view[at].target, value }))
            }
            _ => None,
        }
    }

    /// "Right-click an empty space": the far corner of the largest list, or else the document.
    pub fn press_background(&mut self, step: &Step, target: &Phrase, manner: Manner) -> Option<Flow> {
        let view = self.view;
        let is_meant = mentions(
            &target.written,
            "empty space|empty area|empty spot|empty part|blank space|blank area|blank spot|background",
        );
        let is_pane = |&at: &usize| {
            !view[at].covered
                && (matches!(view[at].role, Role::Table | Role::List | Role::Canvas)
                    || view[at].field == DOCUMENT)
        };
        let pane = view.shown().filter(is_pane).max_by_key(|&at| view[at].rect.width * view[at].rect.height);
        let pane = &view[pane.filter(|_| is_meant && manner == Manner::Right)?];
        let corner = Point { x: pane.rect.width - CLEAR_OF_BARS, y: pane.rect.height - CLEAR_OF_BARS };
        let action = Action::Click {
            aim: Aim::Within(pane.target, corner),
            press: Press::Right,
            modifiers: String::new(),
        };
        self.done();
        Some(self.propose_press(Proposal::new(action, &step.text)))
    }

    /// A tree lists only what is under its open branches.
    fn unfold_a_branch(&mut self, step: &Step) -> Option<Flow> {
        let (view, tried) = (self.view, &self.progress.attempt.pressed);
        let is_folded = |&at: &usize| {
            matches!(view[at].role, Role::Cell | Role::ListItem)
                && view[at].expanded == Some(false)
                && !view[at].covered
                && !tried.contains(&view[at].target)
        };
        let folded: Vec<usize> = view.shown().filter(is_folded).collect();
        let at = *folded.first().filter(|_| folded.len() + tried.len() <= MOST_BRANCHES)?;
        let target = view[at].target;
        self.progress.attempt.pressed.push(target);
        let action = Action::Set { target, value: Source::Literal(Value::Boolean(true)) };
        self.propose(Proposal::new(action, format!("Unfold it, for: {}", step.text)));
        Some(Flow::Observe)
    }
}
