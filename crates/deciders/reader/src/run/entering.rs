//! Finds the field that a step puts its value in.

use super::pass::{Flow, Pass};
use crate::ground::bind::{self};
use crate::ground::find::{self, EXACT, Found, Use};
use crate::ground::scope::prefer;
use crate::ground::slots::{self, Shape, Slot};
use crate::ground::wanted::{Area, Wanted};
use crate::plan::{Command, Kind, Phrase, Step, Template, Way};
use crate::words::{coverage, mentions, same_text, similarity, terms};
use steadyhand_core::page::Role;
use steadyhand_core::tool::InputType;
use steadyhand_core::value::Value;

const AREAS: &str = "editor|text area|textarea";

impl Pass<'_> {
    pub fn set(&mut self, step: &Step, template: &Template, field: Option<&Phrase>, way: Way) -> Flow {
        let mut slots = slots::all(self.view);
        if let Some(slot) = self.hinted_step(step).and_then(|at| slots.iter().find(|slot| slot.first() == at))
        {
            return self.set_slot(step, slot, template);
        }
        // "The editor at the top" is the highest of those, and not of all boxes.
        let is_area = |slot: &Slot| self.view[slot.first()].kind == "multiline";
        let means_area = field.is_some_and(|field| {
            field.label().is_empty()
                && (mentions(&field.written, AREAS) || mentions(&step.text, "the wording in|the text in"))
        });
        if means_area && slots.iter().any(is_area) {
            slots.retain(is_area);
        }
        let readings = field.map(|field| self.wanted(field)).unwrap_or_default();
        let value = self.value(template);
        let (mut places, mut score) = self.slots_named(&slots, &readings, template);
        let is_called_after_input = |name: &str| {
            readings.last().is_none_or(|wanted| {
                // "The big box at the bottom" leaves it to the input's name.
                let is_unnamed = wanted.label.is_empty()
                    && wanted.ordinal.is_none()
                    && wanted.areas.iter().all(|area| matches!(area, Area::Place { .. }));
                let is_described = places.is_empty()
                    && field.is_some_and(|field| {
                        only_describes(field, name) || self.is_no_label(step, field, name)
                    })
                    && !wanted.seeks_record();
                is_unnamed
                    || is_described
                    || wanted.areas.is_empty() && similarity(&wanted.terms, &terms(name)) >= 0.5
            })
        };
        if score < EXACT
            && let Some(name) = template.sole_name().filter(|name| is_called_after_input(name))
            && let Some(own) =
                self.binding_of(name, &slots).filter(|own| own.score > score || places.len() > 1)
        {
            (places, score) = (vec![own.slot], own.score);
        }
        if field.is_some_and(|field| mentions(&field.written, AREAS)) {
            prefer(&mut places, |slot| is_area(&slots[slot]));
        }
        if places.is_empty() && field.is_none() {
            places = self.obvious_slots(&slots, &value, template);
        }
        match places[..] {
            [_] if score < bind::SURE
                && let Some(flow) =
                    self.is_outdated.then_some(Flow::Observe).or_else(|| self.wait_if_busy()) =>
            {
                flow
            }
            [slot] => self.set_slot(step, &slots[slot], template),
            [] if value == Value::Empty
                && template.sole_name().is_some()
                && !self.is_outdated
                && !self.view.page.busy =>
            {
                self.done()
            }
            [] => {
                // What is chosen from a menu or from tiles is pressed.
                let areas = readings
                    .last()
                    .filter(|wanted| !wanted.label.is_empty())
                    .map(|wanted| Area::Under(Wanted::labelled(&wanted.label).into()));
                let option = Wanted {
                    is_value: template.names().next().is_some(),
                    areas: areas.into_iter().collect(),
                    ..Wanted::labelled(&value.to_string())
                };
                let is_there = |wanted: &Wanted| {
                    find::find(self.view, std::slice::from_ref(wanted), Use::Press, &self.context())
                        != Found::Nothing
                };
                let can_open =
                    readings.last().is_some_and(|wanted| is_there(&Wanted::labelled(&wanted.label)));
                let is_anywhere = is_there(&Wanted { areas: Vec::new(), ..option.clone() });
                // A press would lose the record that the words tie the field to.
                let is_tied = readings.last().is_some_and(|wanted| !wanted.is_value && wanted.seeks_record());
                if way == Way::Choose && !self.is_outdated && !is_tied && (can_open || is_anywhere) {
                    let scopes = field
                        .and_then(Phrase::plainest)
                        .filter(|_| can_open || is_there(&option))
                        .map(|reading| crate::plan::Scope::Under(reading.label.clone()));
                    let reading = crate::plan::Reading {
                        label: template.clone(),
                        scopes: scopes.into_iter().collect(),
                        ..Default::default()
                    };
                    let target = Phrase { written: template.to_string(), readings: vec![reading] };
                    self.progress.placed.extend(template.names().map(str::to_owned));
                    self.progress.queue.pop_front();
                    self.schedule(&[Step {
                        command: Command::Press {
                            target,
                            manner: crate::plan::Manner::Click,
                            longer: Vec::new(),
                        },
                        ..step.clone()
                    }]);
                    return Flow::Next;
                }
                if let Some(cell) =
                    self.cell_named(&readings).or_else(|| self.upload_button(&readings, template))
                {
                    return self.set_slot(
                        step,
                        &Slot {
                            shape: Shape::Single,
                            nodes: vec![cell],
                            label: String::new(),
                            names: Vec::new(),
                        },
                        template,
                    );
                }
                let readings = if readings.is_empty() {
                    vec![Wanted::labelled(&template.sole_name().unwrap_or_default().replace('_', " "))]
                } else {
                    readings
                };
                self.seek(step, &readings, Role::is_field)
            }
            _ => self.ambiguous(step, &places.iter().map(|&slot| slots[slot].first()).collect::<Vec<_>>()),
        }
    }

    /// The words stand for the record or head a group: "for the claim", "The appliance: serial {serial}".
    fn is_no_label(&self, step: &Step, field: &Phrase, name: &str) -> bool {
        let heads_it = step.text.split_once(':').is_some_and(|(lead, rest)| {
            let label = rest.split('{').next().unwrap_or_default();
            lead.ends_with(&field.written)
                && rest.contains('{')
                && similarity(&terms(label), &terms(name)) >= 0.5
        });
        let record = terms(&format!("{} {}", self.view.topic(), self.job.tool.name));
        let is_record = field
            .written
            .strip_prefix("the ")
            .is_some_and(|noun| !noun.contains(char::is_uppercase) && coverage(&terms(noun), &record) > 0.9);
        heads_it || is_record
    }

    /// The slots that best answer to a field's name, and how well.
    pub fn slots_named(&self, slots: &[Slot], readings: &[Wanted], template: &Template) -> (Vec<usize>, f32) {
        let (view, context) = (self.view, self.context());
        let value = self.value(template);
        let kind = template
            .sole_name()
            .and_then(|name| self.job.tool.inputs.get(name))
            .map_or(InputType::Text, |input| input.kind);
        let mut best = (Vec::new(), 0.0);
        for wanted in readings {
            let fit = |slot: &Slot| {
                let node = &view[slot.first()];
                let is_of_kind = match wanted.kind {
                    Some(Kind::Dropdown | Kind::List) => matches!(node.role, Role::Select | Role::Combobox),
                    Some(Kind::Field) => matches!(node.role, Role::Textbox | Role::Combobox | Role::Slider),
                    _ => false,
                };
                let words = match wanted.label.as_str() {
                    "" if wanted.ordinal.is_some() && view.in_navigation(slot.first()) => 0.0,
                    "" if is_of_kind => 0.7,
                    "" if wanted.kind == Some(Kind::Field) => 0.0,
                    label if same_text(label, slot.label.trim_end_matches([':', '*', ' '])) => 1.0,
                    _ if wanted.is_value => 0.0,
                    _ if wanted.terms == ["search"] && slot.is_search(view) => 0.9,
                    _ => 0.96 * slot.fit(&wanted.terms),
                };
                let weights = [
                    (node.covered, 0.9),
                    (node.concealed, 0.9),
                    (view.in_navigation(slot.first()), 0.95),
                    (node.read_only || node.disabled, 0.95),
                    (slot.lacks(view, &value), 0.95),
                ];
                let words = if words >= bind::LEAST && slot.takes(view, kind, &value) { words } else { 0.0 };
                weights
                    .into_iter()
                    .filter(|(applies, _)| *applies)
                    .fold(words, |score, (_, weight)| score * weight)
            };
            let fits: Vec<f32> = slots.iter().map(fit).collect();
            let fit_at = |at: usize| {
                (0..slots.len())
                    .filter(|&slot| slots[slot].first() == at)
                    .map(|slot| fits[slot])
                    .fold(0.0, f32::max)
            };
            let mut nodes: Vec<usize> =
                (0..slots.len()).filter(|&slot| fits[slot] > 0.0).map(|slot| slots[slot].first()).collect();
            nodes.dedup();
            find::confine_if_marked(view, &mut nodes, wanted, &context, |at| fit_at(at) >= EXACT);
            let top = nodes.iter().map(|&at| fit_at(at)).fold(0.0, f32::max);
            nodes.retain(|&at| fit_at(at) > top - 0.035);
            let is_free = |at: &usize| !self.progress.filled.contains(&view[*at].target);
            // A field that only resembles the name is never taken from another value.
            if wanted.ordinal.is_none() && (nodes.iter().any(is_free) || top < bind::SURE) {
                nodes.retain(is_free);
            }
            let nodes = find::settle(view, nodes, wanted, &context);
            if top > best.1 && !nodes.is_empty() {
                let own = |at: usize| {
                    (0..slots.len()).find(|&slot| slots[slot].first() == at && fits[slot] >= fit_at(at))
                };
                best = (nodes.into_iter().filter_map(own).collect(), top);
            }
            if best.1 >= EXACT {
                break;
            }
        }
        best
    }

    /// Where a value goes when no field is named: the one list that offers it, or the one box there is.
    fn obvious_slots(&self, slots: &[Slot], value: &Value, template: &Template) -> Vec<usize> {
        let view = self.view;
        let usable = || {
            (0..slots.len())
                .filter(|&slot| !view[slots[slot].first()].concealed && !view[slots[slot].first()].covered)
        };
        let offering: Vec<usize> = usable().filter(|&slot| slots[slot].offers(view, value)).collect();
        let boxes = || {
            usable().filter(|&slot| matches!(view[slots[slot].first()].role, Role::Textbox | Role::Combobox))
        };
        // A box that the step before has just clicked.
        let focused = boxes().find(|&slot| {
            view[slots[slot].first()].focused
                && self.pressed_here().is_some()
                && slots[slot].is_empty(view)
                && template.sole_name().is_none()
        });
        match (offering.is_empty(), focused) {
            (false, _) => offering,
            (true, Some(slot)) => vec![slot],
            (true, None) if boxes().count() == 1 && !self.is_outdated && self.progress.filled.is_empty() => {
                boxes().collect()
            }
            _ => Vec::new(),
        }
    }

    /// The button that asks for a file, where no file field has its name.
    fn upload_button(&self, readings: &[Wanted], template: &Template) -> Option<usize> {
        let own = [Wanted::labelled(&template.sole_name()?.replace('_', " "))];
        let wanted = if readings.is_empty() { &own[..] } else { readings };
        match (self.value(template), find::find(self.view, wanted, Use::Press, &self.context())) {
            (Value::File(_), Found::One { at, .. })
                if self.view[at].kind != "submit" || self.view[at].method.is_empty() =>
            {
                Some(at)
            }
            _ => None,
        }
    }

    /// A grid's cell, which is edited in place.
    pub fn cell_named(&self, readings: &[Wanted]) -> Option<usize> {
        readings.iter().filter(|wanted| !wanted.areas.is_empty() && !self.is_outdated).find_map(|wanted| {
            let mut cells: Vec<usize> = self
                .view
                .with_role(Role::Cell)
                .filter(|&cell| similarity(&terms(&self.view[cell].column), &wanted.terms) >= bind::SURE)
                .collect();
            find::confine(self.view, &mut cells, wanted, &self.context());
            cells.pop().filter(|_| cells.is_empty())
        })
    }

    /// "Click the Amount box and type {amount}" is one entry, and a list need not be opened to be set.
    pub fn enter_after_click(&mut self, at: usize) -> Option<Flow> {
        let next = self.progress.queue.get(1)?.clone();
        let slot = slots::all(self.view).into_iter().find(|slot| slot.nodes.contains(&at))?;
        let value = match &next.command {
            Command::Set { value, field: None, .. } => value,
            Command::Press { target, .. } => target
                .readings
                .iter()
                .map(|reading| &reading.label)
                .find(|label| slot.offers(self.view, &self.value(label)))?,
            Command::Set { .. } => return Some(self.done()),
            _ => return None,
        };
        self.done();
        Some(self.set_slot(&next, &slot, value))
    }
}

/// "The last box on the form, Notes": the input's own name, and no other, among loose words.
fn only_describes(field: &Phrase, name: &str) -> bool {
    let own = terms(name);
    let is_other_name = |word: &str| {
        word.contains(|letter: char| letter.is_uppercase() || letter.is_numeric())
            && coverage(&terms(word), &own) < 0.9
    };
    coverage(&own, &terms(&field.written)) > 0.9
        && !field
            .written
            .trim_start_matches("the 0 ")
            .trim_start_matches("the 1 ")
            .split(' ')
            .any(is_other_name)
        && !mentions(&field.written, "second|third|other|row|line|dialog")
}
