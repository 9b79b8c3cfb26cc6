//! Ticks boxes and picks radio buttons.

use super::pass::{Flow, Pass};
use super::putting::several;
use crate::ground::bind::Candidate;
use crate::ground::find::{self, EXACT, Found, Use};
use crate::ground::slots::{self, Shape, Slot};
use crate::ground::wanted::{Area, Wanted};
use crate::plan::{Kind, Phrase, Step, Template};
use steadyhand_core::action::{Action, Proposal, Purpose, Source};
use steadyhand_core::page::Role;
use steadyhand_core::tool::InputType;
use steadyhand_core::value::Value;

impl Pass<'_> {
    pub fn tick(&mut self, step: &Step, target: &Phrase, on: bool) -> Flow {
        if let Some(at) = self.hinted_step(step) {
            return self.tick_node(step, at, on);
        }
        let mut readings = self.wanted(target);
        for wanted in &mut readings {
            if wanted.kind == Some(Kind::Field) {
                wanted.kind = Some(Kind::Checkbox);
            }
        }
        // "Tick {order}" means the box in that order's row.
        let in_row = readings.last().filter(|wanted| wanted.is_value).map(|wanted| Wanted {
            kind: Some(Kind::Checkbox),
            areas: vec![Area::Row(vec![Value::Text(wanted.label.clone())])],
            ..Wanted::default()
        });
        readings.extend(in_row);
        match find::find(self.view, &readings, Use::Tick, &self.context()) {
            Found::One { score, .. } if score < EXACT && self.is_outdated => Flow::Observe,
            Found::One { at, .. } => self.tick_node(step, at, on),
            Found::Several(nodes) => self.ambiguous(step, &nodes),
            Found::Nothing => {
                // "Turn on Alerts", where Alerts is a yes and a no.
                let slots = slots::all(self.view);
                if let Some((slot, list)) = self.choices_listed(&slots, target).filter(|_| on) {
                    return self.set_slot(step, slot, list);
                }
                let answer = Template::text(if on { "yes" } else { "no" });
                match self.slots_named(&slots, &readings, &answer).0[..] {
                    [slot] if slots[slot].offers(self.view, &Value::Boolean(on)) => {
                        self.set_slot(step, &slots[slot], &answer)
                    }
                    _ => self.seek(step, &readings, |role| matches!(role, Role::Checkbox | Role::Radio)),
                }
            }
        }
    }

    /// "Tick {people}", where the cell lists several of one set of boxes.
    fn choices_listed<'s>(&self, slots: &'s [Slot], target: &'s Phrase) -> Option<(&'s Slot, &'s Template)> {
        let list = target.readings.iter().map(|own| &own.label).find(|label| label.sole_name().is_some())?;
        let parts = several(&self.value(list).to_string());
        let mut sets = slots.iter().filter(|slot| {
            self.view[slot.first()].role == Role::Checkbox
                && parts.iter().all(|part| slot.offers(self.view, &Value::Text(part.clone())))
        });
        Some((sets.next().filter(|_| parts.len() > 1 && sets.next().is_none())?, list))
    }

    pub fn tick_node(&mut self, step: &Step, at: usize, on: bool) -> Flow {
        let slot = Slot {
            shape: Shape::Single,
            nodes: vec![at],
            label: self.view[at].label().to_owned(),
            names: vec![(self.view.terms(at).to_vec(), 1.0)],
        };
        // Where the sheet has a column for this box and no step speaks of it, the sheet decides.
        let mut free = self.job.tool.inputs.iter().filter(|(name, input)| {
            input.kind == InputType::Boolean
                && !self.progress.used.contains(*name)
                && !self.later().any(|step| step.command.names().contains(&name.as_str()))
        });
        let own = free.find(|(name, input)| {
            on && self.view[at].role == Role::Checkbox
                && Candidate::new(name, input, &Value::Boolean(true)).score(self.view, &slot) >= 0.7
        });
        if let Some((name, _)) = own {
            return self.set_slot(step, &slot, &Template::name(name));
        }
        if let Some(flow) = self.reach(step, at) {
            return flow;
        }
        if self.view[at].role == Role::Checkbox
            && let Some(flow) = self.note_entry(step, &slot, &Template::text(if on { "yes" } else { "no" }))
        {
            return flow;
        }
        let submits = self.choice_may_submit(&self.view[at]);
        self.progress.placed.extend(step.command.names().into_iter().map(str::to_owned));
        self.progress.filled.push(self.view[at].target);
        (self.progress.has_entries, self.progress.has_acted) = (true, true);
        self.done();
        let action = Action::Set { target: self.view[at].target, value: Source::Literal(Value::Boolean(on)) };
        let purpose = if submits { Purpose::MaySubmit } else { Purpose::Browse };
        let grounding = Some(self.field_grounding(step, &slot, None));
        self.propose(Proposal {
            purpose,
            last_submit: submits,
            grounding,
            ..Proposal::new(action, &step.text)
        });
        Flow::Next
    }
}
