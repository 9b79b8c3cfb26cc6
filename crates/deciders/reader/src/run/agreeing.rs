//! Sees that the form agrees with the row, however the steps were worded.

use super::pass::{Flow, Pass};
use crate::ground::bind::{self, assign};
use crate::ground::slots::{self, Slot};
use crate::ground::wanted::has_value;
use crate::plan::{Step, Template};
use steadyhand_core::Code;
use steadyhand_core::page::{Role, Target};
use steadyhand_core::value::Value;

/// What a step put in a field.
#[derive(Clone)]
pub(super) struct Entry {
    /// With its document.
    field: (u64, Target),
    inputs: Vec<String>,
    value: Value,
}

impl Pass<'_> {
    /// Notes what is about to go in a field. It stops the row if that would push an input's value out.
    pub fn note_entry(&mut self, step: &Step, slot: &Slot, template: &Template) -> Option<Flow> {
        let value = self.value(template);
        // Such a field may gather its values.
        if matches!(value, Value::File(_)) || self.view[slot.first()].kind == "multiple" {
            return None;
        }
        let value = match self.view[slot.first()].role {
            Role::Checkbox => {
                slots::as_kind(&value, steadyhand_core::tool::InputType::Boolean).unwrap_or(value)
            }
            _ => value,
        };
        let entry = Entry {
            field: (self.view.page.document, self.view[slot.first()].target),
            inputs: template.names().filter(|name| self.inputs.contains_key(*name)).map(Into::into).collect(),
            value,
        };
        let is_replaced = |earlier: &&Entry| {
            earlier.field == entry.field
                && earlier.value != Value::Empty
                && !has_value(&entry.value.to_string(), &earlier.value)
        };
        let mut replaced = self.progress.entries.iter().filter(is_replaced).flat_map(|old| &old.inputs);
        if let Some(name) = replaced.find(|name| !entry.inputs.contains(name)) {
            let what = format!(
                "this would replace {{{name}}} in \"{}\" with another value. Give each field one value.",
                slot.label
            );
            return Some(self.fail(step, Code::ValueNotAccepted, what));
        }
        self.progress.entries.push(entry);
        None
    }

    /// An input that only chose a branch still belongs in the field of its name: "If {urgent}, tick Urgent"
    /// says nothing of a no, and the box may start out ticked.
    pub fn settle_tested(&mut self, step: &Step) -> Option<Flow> {
        let inputs = self.candidates(|name| {
            let is_due = match self.inputs.get(name) {
                Some(Value::Boolean(_)) => self.progress.used.contains(name),
                Some(Value::Empty) | None => false,
                Some(_) => self.progress.tested.contains(name),
            };
            is_due && !self.progress.placed.contains(name)
        });
        if inputs.is_empty() || !self.progress.has_entries {
            return None;
        }
        let mut slots = slots::all(self.view);
        slots.retain(|slot| self.forbidding(&slot.label).is_none() && !self.view[slot.first()].concealed);
        let mut placements = Vec::new();
        for pair in assign(self.view, &inputs, &slots).into_iter().filter(|pair| pair.score >= bind::SURE) {
            let (name, slot) = (inputs[pair.input].name, &slots[pair.slot]);
            let (value, node) = (self.inputs.get(name)?, &self.view[slot.first()]);
            let is_box = node.role == Role::Checkbox && matches!(value, Value::Boolean(_));
            let entry = self
                .progress
                .entries
                .iter()
                .rfind(|entry| entry.field == (self.view.page.document, node.target));
            let agrees = match (self.is_free(slot), is_box) {
                (false, true) => entry.is_none_or(|entry| entry.value == *value),
                // A step may turn the row's "B" into the site's "Business".
                (false, false) => true,
                (true, true) => (node.checked == Some(true)) == (*value == Value::Boolean(true)),
                (true, false) => has_value(&slot.shown(self.view), value),
            };
            if agrees {
                continue;
            }
            if !self.is_free(slot) || !is_box && !slot.is_empty(self.view) {
                let what = format!(
                    "\"{}\" on {} does not agree with {{{name}}}. Add the step \"Set {0} to {{{name}}}\", and no other for that field.",
                    slot.label,
                    self.view.whereabouts()
                );
                return Some(self.fail(step, Code::ValueNotAccepted, what));
            }
            placements.push((name, slot.clone()));
        }
        let setting = Step { text: "Make the form agree with the row".into(), ..step.clone() };
        (!placements.is_empty()).then(|| self.place(&setting, placements).unwrap_or(Flow::Observe))
    }
}
