//! Turns a value into what each field of its slot is set to.

use super::pass::{Flow, Pass};
use crate::ground::slots::{Shape, Slot, as_kind};
use crate::plan::{Step, Template};
use steadyhand_core::Code;
use steadyhand_core::action::{Action, Proposal, Purpose, Source};
use steadyhand_core::page::Role;
use steadyhand_core::tool::InputType;
use steadyhand_core::value::{Value, date_parts, pick_option};

/// The choices that one cell lists.
pub(super) fn several(text: &str) -> Vec<String> {
    let parts = text.split([',', ';', '|']).flat_map(|part| part.split(" and "));
    parts.map(|part| part.trim().to_owned()).filter(|part| !part.is_empty()).collect()
}

impl Pass<'_> {
    /// Finishes the step in hand by putting its value in a slot.
    pub fn set_slot(&mut self, step: &Step, slot: &Slot, template: &Template) -> Flow {
        if let Some(flow) = self.reach(step, slot.first()) {
            return flow;
        }
        let submits = self.choice_may_submit(&self.view[slot.first()]);
        self.put(step, slot, template, Some(submits)).unwrap_or(if submits {
            Flow::Observe
        } else {
            Flow::Next
        })
    }

    /// `ends_step` says whether the choice also submits, if it is the last thing that its step does.
    pub fn put(
        &mut self,
        step: &Step,
        slot: &Slot,
        template: &Template,
        ends_step: Option<bool>,
    ) -> Option<Flow> {
        let entries = match self.entries(slot, template) {
            Ok(entries) => entries,
            Err(why) => {
                return Some(self.fail(
                    step,
                    Code::ValueNotAccepted,
                    format!("\"{}\" on {}: {why}", slot.label, self.view.whereabouts()),
                ));
            }
        };
        let is_search = slot.is_search(self.view);
        if !is_search && let Some(flow) = self.note_entry(step, slot, template) {
            return Some(flow);
        }
        let count = entries.len();
        let record = |pass: &mut Self| {
            pass.progress.placed.extend(template.names().filter(|_| !is_search).map(str::to_owned));
            pass.progress.used.extend(template.names().map(str::to_owned));
            pass.progress.filled.extend(slot.nodes.iter().map(|&at| pass.view[at].target));
            pass.progress.has_entries |= !is_search;
            pass.progress.has_acted = true;
            pass.progress
                .last_press
                .take_if(|press| !press.was_last_submit && press.document != pass.view.page.document);
            if is_search {
                pass.progress.searched = Some(pass.value(template));
            }
            if ends_step.is_some() {
                pass.done();
            }
        };
        if count == 0 {
            record(self);
        }
        for (done, (at, value)) in entries.into_iter().enumerate() {
            let mut proposal = Proposal::new(Action::Set { target: self.view[at].target, value }, &step.text);
            if done == 0 {
                let input = Some(template).filter(|_| ends_step.is_none());
                proposal.grounding = Some(self.field_grounding(step, slot, input));
            }
            if done + 1 == count {
                record(self);
                if ends_step == Some(true) {
                    proposal.purpose = Purpose::MaySubmit;
                    proposal.last_submit = true;
                }
            }
            self.propose(proposal);
        }
        None
    }

    /// What each of a slot's fields is set to.
    fn entries(&self, slot: &Slot, template: &Template) -> Result<Vec<(usize, Source)>, String> {
        let value = self.value(template);
        let input = template.names().find(|name| self.inputs.contains_key(*name));
        let derived = |value: Value| match input {
            Some(input) => Source::Derived { input: input.to_owned(), value },
            None => Source::Literal(value),
        };
        let whole = || match template.sole_name().and(input) {
            Some(input) => Source::Input(input.to_owned()),
            None => derived(value.clone()),
        };
        let node = &self.view[slot.first()];
        let options = slot.options(self.view);
        let text = value.to_string();
        let pick = |value: &Value| pick_option(value, &options).map_err(|problem| problem.message);
        Ok(match (slot.shape, node.role) {
            (Shape::Single, _) if value == Value::Empty => vec![(slot.first(), whole())],
            _ if value == Value::Empty => Vec::new(),
            (Shape::Single, Role::Checkbox) if !matches!(value, Value::Boolean(_)) => {
                vec![(
                    slot.first(),
                    derived(as_kind(&value, InputType::Boolean).ok_or("a tick box takes yes or no.")?),
                )]
            }
            (Shape::Single, _)
                if node.kind == "multiple"
                    && node.role != Role::File
                    && several(&text).len() > 1
                    && pick(&value).is_err() =>
            {
                vec![(slot.first(), derived(Value::Many(several(&text))))]
            }
            (Shape::Single, _) => slot.nodes.iter().map(|&at| (at, whole())).collect(),
            (Shape::Choices, Role::Checkbox) => {
                let chosen = pick(&value)
                    .map(|only| vec![only])
                    .or_else(|_| several(&text).into_iter().map(|part| pick(&Value::Text(part))).collect())?;
                let changes =
                    slot.nodes.iter().enumerate().filter(|&(place, &at)| {
                        chosen.contains(&place) || self.view[at].checked == Some(true)
                    });
                changes.map(|(place, &at)| (at, derived(Value::Boolean(chosen.contains(&place))))).collect()
            }
            (Shape::Choices, _) => vec![(slot.nodes[pick(&value)?], derived(Value::Boolean(true)))],
            (Shape::DateParts, _) => {
                let Some(Value::Date(date)) = as_kind(&value, InputType::Date) else {
                    return Err("it takes a date, such as 2026-04-03.".into());
                };
                let mut parts = date_parts(date);
                if self.view[slot.nodes[2]].max_length == Some(2) {
                    parts[2] = vec![format!("{:02}", date.year() % 100)];
                }
                // The year and month come first, since they may limit the days on offer.
                slot.nodes
                    .iter()
                    .zip(parts)
                    .rev()
                    .map(|(&at, spellings)| (at, derived(Value::AnyOf(spellings))))
                    .collect()
            }
        })
    }
}
