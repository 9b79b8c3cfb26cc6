//! What is left to try in an app when a step's words are nowhere in its window.

use super::pass::{Flow, Pass};
use crate::ground::find::{EXACT, Found, Use, confine, find};
use crate::ground::scope::{nth, prefer};
use crate::ground::slots::{self, Slot};
use crate::ground::wanted::Wanted;
use crate::plan::{Command, Manner, Phrase, Step, Template, Way};
use crate::words::{listed, mentions, plain, terms};
use steadyhand_core::action::{Action, Aim, Press, Proposal, Source};
use steadyhand_core::page::{DOCUMENT, Point, Role};
use steadyhand_core::value::Value;

const MOST_BRANCHES: usize = 8;
/// In pixels, from the edge of the first cell.
const ROW_HEADER: i32 = 7;
const CLEAR_OF_BARS: i32 = 30;
const TALLEST_LINE: i32 = 60;

impl Pass<'_> {
    pub fn last_resort(&mut self, step: &Step, readings: &[Wanted]) -> Option<Flow> {
        if !self.view.page.is_app() {
            return None;
        }
        match &step.command {
            Command::Set { value, field: Some(field), .. }
                if let Some(text) = self.as_text(step, field, value) =>
            {
                Some(self.instead(step, Command::Set { value: text, field: None, way: Way::Type }))
            }
            Command::Set { value, .. } if !readings.iter().any(Wanted::seeks_record) => {
                let label = readings.last().and_then(|wanted| self.readable(&wanted.label));
                let slot = label.and_then(|label| self.box_below(label));
                let slot = slot.or_else(|| self.only_place_for(value, label.is_none()))?;
                Some(self.set_slot(step, &slot, value))
            }
            Command::Tick { on, .. } => self.tick_unmarked(step, readings, *on),
            Command::Press { target, manner, .. } => {
                match self.named_in(step, target).or_else(|| self.nth_thumbnail(readings)) {
                    Some(at) => Some(self.press_node(step, at, *manner, false, 0)),
                    None => self.press_row(step, readings, *manner).or_else(|| self.unfold_a_branch(step)),
                }
            }
            _ => None,
        }
    }

    /// "Type Found: {item}" is all text, where there is a document and no such field.
    fn as_text(&self, step: &Step, field: &Phrase, value: &Template) -> Option<Template> {
        let (order, words) = step.text.split_at(step.text.find(&field.written)?);
        let label =
            words.strip_suffix(&value.to_string()).filter(|label| label.starts_with(char::is_uppercase))?;
        let types =
            ["type", "write", "key in"].iter().any(|verb| order.trim_end().to_lowercase().ends_with(verb));
        // "Type a space, then PAID {date}".
        let goes_on = order.is_empty()
            && label.trim_end_matches([':', ' ']) == field.written
            && field.written.chars().all(|letter| !letter.is_lowercase());
        ((types || goes_on) && self.view.dialog().is_none() && self.document().is_some())
            .then(|| Template([Template::text(label).0, value.0.clone()].concat()))
    }

    /// The one control whose whole name stands among the target's words, with only talk around it.
    fn named_in(&self, step: &Step, target: &Phrase) -> Option<usize> {
        let (view, label) = (self.view, target.label());
        if !target.names().is_empty()
            || mentions(&step.text, "not|no|t|without|other")
            || !label.starts_with(char::is_uppercase) && mentions(&step.text, "next to|beside|below|above")
        {
            return None;
        }
        let said = terms(&label);
        let capitals: Vec<&str> = label.split(' ').filter(|word| word.contains(char::is_uppercase)).collect();
        let is_named = |&at: &usize| {
            let own = view.terms(at);
            view[at].role.is_pressable()
                && !(view[at].covered || view[at].disabled || own.is_empty())
                && said.windows(own.len()).any(|run| run == own)
                && capitals.iter().all(|word| view[at].label().contains(word))
                && (own.len() > 1 || !capitals.is_empty())
        };
        let mut found: Vec<usize> = view.all().filter(is_named).collect();
        let longest = found.iter().map(|&at| view.terms(at).len()).max()?;
        found.retain(|&at| view.terms(at).len() == longest);
        prefer(&mut found, |at| !view[at].concealed);
        found.pop().filter(|_| found.is_empty())
    }

    /// "Page 2" or "the first picture", among a window's thumbnails.
    fn nth_thumbnail(&self, readings: &[Wanted]) -> Option<usize> {
        const SORTS: &str = "page|picture|photo|image|slide|thumbnail";
        let ordinal = readings.iter().find_map(|wanted| match &plain(&wanted.label)[..] {
            [sort, number] if listed(SORTS, sort) => number.parse().ok().filter(|number| *number > 0),
            [sort] if listed(SORTS, sort) => wanted.ordinal,
            _ => None,
        })?;
        let view = self.view;
        let is_thumbnail = |&at: &usize| !view[at].covered && view[at].rect.height > TALLEST_LINE;
        let items: Vec<usize> = view.with_role(Role::ListItem).collect();
        // One that is out of sight has no size, and still counts.
        let is_one_sort = items.iter().all(|at| is_thumbnail(at) || view[*at].rect.height == 0);
        nth(&items, ordinal).filter(|at| is_one_sort && is_thumbnail(at))
    }

    /// "The person whose name is {name}" is that row. Its number is drawn to the left of its first cell.
    fn press_row(&mut self, step: &Step, readings: &[Wanted], manner: Manner) -> Option<Flow> {
        let (view, wanted) = (self.view, readings.last()?);
        let is_whole =
            listed("person|contact|customer|supplier|account|task|note|transaction", &wanted.label);
        let is_meant = is_whole || listed("row number|number|row header|header|row heading", &wanted.label);
        let mut rows: Vec<usize> =
            view.with_role(Role::Row).filter(|_| is_meant && wanted.seeks_record()).collect();
        confine(view, &mut rows, wanted, &self.context());
        let [row] = rows[..] else { return None };
        if is_whole {
            let cell = view.children(row).find(|&cell| !view[cell].name.is_empty())?;
            return Some(self.press_node(step, cell, manner, true, 0));
        }
        let cell = &view[view.children(row).find(|&cell| view[cell].rect.width > 0)?];
        let aim = Aim::Within(cell.target, Point { x: -ROW_HEADER, y: cell.rect.height / 2 });
        Some(self.press_spot(step, aim, manner))
    }

    /// Ends the step with a press on a spot that has no node of its own.
    fn press_spot(&mut self, step: &Step, aim: Aim, manner: Manner) -> Flow {
        let press = if manner == Manner::Right { Press::Right } else { Press::Single };
        self.done();
        self.propose_press(Proposal::new(Action::Click { aim, press, modifiers: String::new() }, &step.text))
    }

    /// The one text that says just this.
    fn readable(&self, label: &str) -> Option<usize> {
        let view = self.view;
        let says_it = |&at: &usize| {
            view[at].role == Role::Text && !view[at].covered && plain(&view[at].name) == plain(label)
        };
        let mut found = view.shown().filter(says_it);
        found.next().filter(|_| found.next().is_none() && !label.is_empty())
    }

    /// The first box in the column that a label heads.
    fn box_below(&self, label: usize) -> Option<Slot> {
        let (view, heading) = (self.view, self.view[label].rect);
        let is_below = |&at: &usize| {
            let own = view[at].rect;
            !view[at].covered
                && (heading.y + 1..heading.y + TALLEST_LINE).contains(&own.y)
                && (own.x..own.x + own.width).contains(&(heading.x + heading.width / 2))
        };
        let at = view.with_role(Role::Textbox).filter(is_below).min_by_key(|&at| view[at].rect.y)?;
        Some(self.lone_slot(at)).filter(|slot| self.is_free(slot) && view.dialog().is_some())
    }

    /// The one list that offers the value, or the one box whose label is drawn and cannot be read.
    fn only_place_for(&self, template: &Template, may_be_drawn: bool) -> Option<Slot> {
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
                only(
                    boxes()
                        .filter(|slot| is_prompt || may_be_drawn && is_bare(slot) && view.dialog().is_some())
                        .collect(),
                )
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
            "empty space|empty area|empty spot|empty part|empty patch|empty bit|\
            white space|blank space|blank area|blank spot|background",
        );
        let is_pane = |&at: &usize| {
            !view[at].covered
                && (matches!(view[at].role, Role::Table | Role::List | Role::Canvas)
                    || view[at].field == DOCUMENT)
        };
        let pane = view.shown().filter(is_pane).max_by_key(|&at| view[at].rect.width * view[at].rect.height);
        let pane = &view[pane.filter(|_| is_meant && manner != Manner::Double)?];
        let corner = Point { x: pane.rect.width - CLEAR_OF_BARS, y: pane.rect.height - CLEAR_OF_BARS };
        Some(self.press_spot(step, Aim::Within(pane.target, corner), manner))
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
