//! Fills a page's search box and sends it.

use super::pass::{Flow, Pass};
use crate::ground::wanted::Wanted;
use crate::ground::{records, slots};
use crate::intent::{self, Intent};
use crate::plan::{Phrase, Step, Template};
use steadyhand_core::action::{Action, Purpose};
use steadyhand_core::page::Role;

impl Pass<'_> {
    pub fn search(&mut self, step: &Step, template: &Template, field: Option<&Phrase>) -> Flow {
        let view = self.view;
        let slots = slots::all(view);
        let readings = field.map(|field| self.wanted(field)).unwrap_or_default();
        let is_usable = |slot: &usize| {
            matches!(view[slots[*slot].first()].role, Role::Textbox | Role::Combobox)
                && !view[slots[*slot].first()].concealed
        };
        let boxes = || (0..slots.len()).filter(is_usable);
        let mut places = self.slots_named(&slots, &readings, template).0;
        if places.is_empty() {
            places = boxes().filter(|&slot| slots[slot].is_search(view)).collect();
        }
        let button_for = |field: usize| {
            let near = view
                .form_around(field)
                .filter(|&at| {
                    at > field
                        && view[at].role.is_pressable()
                        && view[at].role != Role::Link
                        && !view[at].concealed
                })
                .take(3);
            near.into_iter().find(|&at| {
                crate::words::mentions(
                    view[at].label(),
                    "search|find|go|filter|look up|lookup|apply|track|check|show",
                ) && intent::of(view[at].label()) != Intent::Decide
            })
        };
        // A box with no such word is for searching only if its button is, since Enter sends any form.
        if places.iter().all(|&slot| view.in_navigation(slots[slot].first())) {
            let mut plain: Vec<usize> = boxes()
                .filter(|&slot| {
                    !view.in_navigation(slots[slot].first())
                        && (button_for(slots[slot].first()).is_some()
                            || view[slots[slot].first()].method == "get")
                })
                .collect();
            let own = template.sole_name().and_then(|name| self.binding_of(name, &slots)).map(|own| own.slot);
            if let Some(own) = own.filter(|own| plain.contains(own)) {
                plain = vec![own];
            }
            if !plain.is_empty() {
                places = plain;
            }
        }
        if places.iter().any(|&slot| !view.in_navigation(slots[slot].first())) {
            places.retain(|&slot| !view.in_navigation(slots[slot].first()));
        }
        let value = self.value(template);
        let slot = match places[..] {
            [slot] => &slots[slot],
            [] if !records::all(view).is_empty() && !view.page.busy => {
                // With no box, a list is searched by eye.
                self.progress.searched = Some(value);
                return self.done();
            }
            [] => return self.seek(step, &[Wanted::labelled("search")], Role::is_field),
            _ => {
                return self
                    .ambiguous(step, &places.iter().map(|&slot| slots[slot].first()).collect::<Vec<_>>());
            }
        };
        if let Some(flow) = self.reach(step, slot.first()) {
            return flow;
        }
        let (placed, has_entries) = (self.progress.placed.clone(), self.progress.has_entries);
        // An app's list narrows as one types, and Enter would open whatever comes first in it.
        let rows = records::signature(view);
        let may_filter = view.page.is_app() && !rows.is_empty() && button_for(slot.first()).is_none();
        let before = self.progress.attempt.pages.last().cloned().filter(|_| may_filter);
        if may_filter && before.is_none() {
            self.progress.attempt.pages.push(rows.as_str().into());
        }
        if before.is_none()
            && let Some(flow) = self.put(step, slot, template, None)
        {
            return flow;
        }
        (self.progress.placed, self.progress.has_entries, self.progress.searched) =
            (placed, has_entries, Some(value));
        match before {
            None if may_filter => {
                self.checkpoints.last_mut().into_iter().for_each(|last| last.clone_from(self.progress));
                return Flow::Observe;
            }
            Some(before) if *before != rows || records::all(view).len() == 1 => return self.done(),
            _ => self.done(),
        };
        let enter = Action::Key { target: Some(view[slot.first()].target), keys: "Enter".into() };
        self.send(
            step,
            button_for(slot.first()).map_or(enter, |button| Action::click(view[button].target)),
            Purpose::Browse,
            false,
        )
    }
}
