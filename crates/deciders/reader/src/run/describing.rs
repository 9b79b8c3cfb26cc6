//! Puts inputs in the fields of their names, where a step describes them and points at nothing.

use super::pass::{Flow, Pass};
use crate::ground::slots::{self, Slot};
use crate::ground::wanted::Wanted;
use crate::intent::Intent;
use crate::plan::{Command, Step, Template, Way};
use crate::words::{coverage, mentions, similarity, terms};
use steadyhand_core::page::Role;

impl Pass<'_> {
    pub fn enter_as_described(&mut self, step: &Step, readings: &[Wanted]) -> Option<Flow> {
        // With no later step to send the form, this one was meant to.
        let is_sent_later =
            self.later().any(|step| matches!(step.command.intent(), Some(Intent::Decide | Intent::File)));
        if self.job.verifying || self.progress.has_submitted || self.is_outdated || !is_sent_later {
            return None;
        }
        let slots = slots::all(self.view);
        let inputs = self.counted(step, readings, &slots).or_else(|| self.described(step, &slots))?;
        if let Some(flow) = self.widen().or_else(|| self.wait_if_busy()) {
            return Some(flow);
        }
        let entry = |name: String| Step {
            command: Command::Set { value: Template::name(name), field: None, way: Way::Type },
            ..step.clone()
        };
        self.progress.queue.pop_front();
        self.progress.attempt = Default::default();
        self.schedule(&inputs.into_iter().map(entry).collect::<Vec<_>>());
        Some(Flow::Next)
    }

    /// "{name} in the second", if the field of that name is the second of its sort.
    fn counted(&self, step: &Step, readings: &[Wanted], slots: &[Slot]) -> Option<Vec<String>> {
        let Command::Set { value, .. } = &step.command else { return None };
        let wanted = readings.last().filter(|wanted| wanted.label.is_empty() && wanted.areas.is_empty())?;
        let (view, name) = (self.view, value.sole_name()?);
        let own = slots[self.binding_of(name, slots)?.slot].first();
        let fields = slots.iter().map(Slot::first).filter(|&at| !view.in_navigation(at));
        let place = fields.filter(|&at| view[at].role == view[own].role).position(|at| at == own)?;
        (usize::try_from(wanted.ordinal?) == Ok(place + 1)).then(|| vec![name.to_owned()])
    }

    fn described(&self, step: &Step, slots: &[Slot]) -> Option<Vec<String>> {
        let (view, said) = (self.view, crate::parse::description(step, &self.job.tool)?);
        let topic = terms(&format!("{} {}", view.topic(), self.job.tool.name));
        let is_column = |name: &str| {
            view.with_role(Role::HeaderCell)
                .any(|at| similarity(&terms(view[at].label()), &terms(name)) >= 0.5)
        };
        let own = said.inputs.iter().map(|name| Some(self.binding_of(name, slots)?.slot));
        let own: Vec<usize> = own.collect::<Option<_>>()?;
        let mut others = (0..slots.len()).filter(|slot| !own.contains(slot));
        let fits = said.record.is_none_or(|record| coverage(&terms(&record), &topic) > 0.9)
            && !others.any(|slot| said.loose.iter().any(|word| mentions(&slots[slot].label, word)))
            && !said.inputs.iter().any(|name| is_column(name));
        fits.then_some(said.inputs)
    }
}
