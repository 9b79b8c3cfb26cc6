//! Puts one value in one field.

use super::pass::{Flow, Pass};
use crate::ground::bind::{self, Candidate};
use crate::ground::find::{self, EXACT, Found, Use};
use crate::ground::slots::{self, Shape, Slot, as_kind};
use crate::ground::wanted::{Area, Wanted};
use crate::intent::{self, Intent};
use crate::plan::{Command, Kind, Phrase, Step, Template, Way};
use crate::words::{same_text, similarity, terms};
use steadyhand_core::Code;
use steadyhand_core::action::{Action, Proposal, Purpose, Source};
use steadyhand_core::page::Role;
use steadyhand_core::tool::InputType;
use steadyhand_core::value::{Value, pick_option};

const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

impl Pass<'_> {
    pub fn set(&mut self, step: &Step, template: &Template, field: Option<&Phrase>, way: Way) -> Flow {
        let slots = slots::all(self.view);
        let readings = field.map(|field| self.wanted(field)).unwrap_or_default();
        let value = self.value(template);
        let (mut places, mut score) = self.slots_named(&slots, &readings, template);
        let is_called_after_input = |name: &str| {
            readings.last().is_none_or(|wanted| {
                wanted.areas.is_empty() && similarity(&wanted.terms, &terms(name)) >= 0.5
            })
        };
        if score < EXACT
            && let Some(name) = template.sole_name().filter(|name| is_called_after_input(name))
            && let Some(own) =
                self.binding_of(name, &slots).filter(|own| own.score > score || places.len() > 1)
        {
            (places, score) = (vec![own.slot], own.score);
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
                if way == Way::Choose && !self.is_outdated && (can_open || is_anywhere) {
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
                if let Some(cell) = self.cell_named(&readings) {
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

    /// The slots that best answer to a field's name, and how well.
    fn slots_named(&self, slots: &[Slot], readings: &[Wanted], template: &Template) -> (Vec<usize>, f32) {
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
                    "" if is_of_kind => 0.7,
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
            find::confine(view, &mut nodes, wanted, &context);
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

    /// A grid's cell, which is edited in place.
    fn cell_named(&self, readings: &[Wanted]) -> Option<usize> {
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
        let several = || {
            text.split([',', ';', '|'])
                .flat_map(|part| part.split(" and "))
                .map(|part| part.trim().to_owned())
                .filter(|part| !part.is_empty())
                .collect::<Vec<_>>()
        };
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
                    && several().len() > 1
                    && pick(&value).is_err() =>
            {
                vec![(slot.first(), derived(Value::Many(several())))]
            }
            (Shape::Single, _) => vec![(slot.first(), whole())],
            (Shape::Choices, Role::Checkbox) => {
                let chosen = pick(&value)
                    .map(|only| vec![only])
                    .or_else(|_| several().into_iter().map(|part| pick(&Value::Text(part))).collect())?;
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
                let month = MONTHS[date.month() as usize - 1];
                let is_short_year = self.view[slot.nodes[2]].max_length == Some(2);
                let parts = [
                    vec![format!("{:02}", date.day()), date.day().to_string()],
                    vec![
                        format!("{:02}", date.month()),
                        date.month().to_string(),
                        month.to_owned(),
                        month[..3].to_owned(),
                    ],
                    vec![if is_short_year {
                        format!("{:02}", date.year() % 100)
                    } else {
                        date.year().to_string()
                    }],
                ];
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

    pub fn tick(&mut self, step: &Step, target: &Phrase, on: bool) -> Flow {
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
        let submits = self.choice_may_submit(&self.view[at]);
        self.progress.placed.extend(step.command.names().into_iter().map(str::to_owned));
        self.progress.filled.push(self.view[at].target);
        (self.progress.has_entries, self.progress.has_acted) = (true, true);
        self.done();
        let action = Action::Set { target: self.view[at].target, value: Source::Literal(Value::Boolean(on)) };
        let purpose = if submits { Purpose::MaySubmit } else { Purpose::Browse };
        self.propose(Proposal { action, reason: step.text.clone(), purpose, last_submit: submits });
        Flow::Next
    }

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
            [] if !crate::ground::records::all(view).is_empty() && !view.page.busy => {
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
        if let Some(flow) = self.put(step, slot, template, None) {
            return flow;
        }
        (self.progress.placed, self.progress.has_entries, self.progress.searched) =
            (placed, has_entries, Some(value));
        self.done();
        let enter = Action::Key { target: Some(view[slot.first()].target), keys: "Enter".into() };
        self.send(
            step,
            button_for(slot.first()).map_or(enter, |button| Action::click(view[button].target)),
            Purpose::Browse,
            false,
        )
    }
}
