//! Fills whole forms, page by page, and sees that no input is left out.

use super::helped::spot_of_input;
use super::pass::{Flow, Pass};
use crate::ground::bind::{self, Binding, Candidate, assign};
use crate::ground::slots::{self, Slot};
use crate::intent::{self, Intent};
use crate::plan::{Command, Step, Template};
use crate::words::{listed, mentions, plain};
use steadyhand_core::Code;
use steadyhand_core::action::{Action, Purpose};
use steadyhand_core::page::Role;
use steadyhand_core::value::Value;

/// A wizard with more pages than this is going round in circles.
const MOST_WIZARD_PAGES: usize = 30;
const SHEET_WORDS: &str =
    "row|line|record|entry|sheet|batch|internal|our|unique|key|id|uid|no|number|ref|reference";

impl<'a> Pass<'a> {
    pub fn candidates(&self, wanted: impl Fn(&str) -> bool) -> Vec<Candidate<'a>> {
        let (job, inputs) = (self.job, self.inputs);
        let declared = job.tool.inputs.iter().filter(|(name, _)| wanted(name));
        let candidate = |(name, input): (&'a String, _)| {
            let mut candidate = Candidate::new(name, input, inputs.get(name).unwrap_or(&Value::Empty));
            candidate.home = self.hinted(&spot_of_input(name));
            candidate
        };
        declared.map(candidate).collect()
    }

    pub fn is_free(&self, slot: &Slot) -> bool {
        let is_behind_dialog =
            self.view[slot.first()].covered && crate::ground::banner::consent(self.view).is_none();
        !slot.nodes.iter().any(|&at| self.progress.filled.contains(&self.view[at].target))
            && !is_behind_dialog
    }

    /// Where one input goes, given where the others would.
    pub fn binding_of(&self, name: &str, slots: &[Slot]) -> Option<Binding> {
        let inputs = self.candidates(|other| other == name || !self.progress.placed.contains(other));
        let free: Vec<usize> = (0..slots.len()).filter(|&slot| self.is_free(&slots[slot])).collect();
        let open: Vec<Slot> = free.iter().map(|&slot| slots[slot].clone()).collect();
        let own =
            assign(self.view, &inputs, &open).into_iter().find(|pair| inputs[pair.input].name == name)?;
        Some(Binding { slot: free[own.slot], ..own })
    }

    /// A later step puts this input somewhere by name.
    fn is_reserved(&self, name: &str) -> bool {
        self.later().any(|step| match &step.command {
            Command::Set { value, .. } => value.names().any(|own| own == name),
            Command::Tick { target, .. } | Command::Press { target, .. } => {
                target.plainest().is_some_and(|reading| reading.label.sole_name() == Some(name))
                    && !self.job.tool.key.iter().any(|key| key == name)
            }
            _ => false,
        })
    }

    /// The inputs that are still to be placed and have a field on this page.
    fn placements(&self) -> Vec<(&'a str, Slot)> {
        let inputs = self.candidates(|name| !self.progress.placed.contains(name));
        if inputs.is_empty() {
            return Vec::new();
        }
        let mut slots = slots::all(self.view);
        slots.retain(|slot| self.is_free(slot) && self.forbidding(&slot.label).is_none());
        let is_due = |pair: &Binding| {
            let name = inputs[pair.input].name;
            // An input that found the record is entered again only in an empty field of its very name.
            let is_spent = self.progress.used.contains(name)
                && (pair.score < bind::SURE || !slots[pair.slot].is_empty(self.view));
            !self.is_reserved(name) && !is_spent
        };
        let pairs = assign(self.view, &inputs, &slots);
        let with_repeat = |own: usize| {
            let mut slot = slots[own].clone();
            let next = slots.get(own + 1).filter(|_| pairs.iter().all(|pair| pair.slot != own + 1));
            slot.nodes.extend(next.filter(|next| next.repeats(self.view, &slots[own])).map(Slot::first));
            slot
        };
        let due = pairs.iter().filter(|pair| is_due(pair));
        due.map(|pair| (inputs[pair.input].name, with_repeat(pair.slot))).collect()
    }

    fn unused(&self) -> Vec<&'a str> {
        let is_wanted_later = |name: &str| {
            self.later().any(|step| {
                !matches!(
                    step.command,
                    Command::Read { .. } | Command::Search { .. } | Command::Check(_) | Command::WaitUntil(_)
                ) && step.command.names().contains(&name)
            })
        };
        let in_hand = self.progress.queue.front().map(|step| step.command.names()).unwrap_or_default();
        let given =
            self.inputs.iter().filter(|(_, value)| **value != Value::Empty).map(|(name, _)| name.as_str());
        given
            .filter(|name| {
                !self.progress.used.contains(*name) && !in_hand.contains(name) && !is_wanted_later(name)
            })
            .collect()
    }

    pub fn fill_form(&mut self, step: &Step) -> Flow {
        let placements = self.placements();
        if placements.is_empty()
            && let Some(flow) = self.put_off_fill(step)
        {
            return flow;
        }
        let has_form =
            self.view.shown().any(|at| self.view[at].role.is_field() && !self.view.in_navigation(at));
        if placements.is_empty()
            && !self.unused().is_empty()
            && !self.is_outdated
            && (!has_form
                || self.progress.placed.is_empty() && !self.later().any(|step| step.command.enters_data()))
        {
            return self
                .search_further(step, &[])
                .unwrap_or_else(|| self.refuse_unused(step, &self.unused()));
        }
        if !self.is_outdated
            && let Some(flow) = self.wait_if_busy().filter(|_| placements.len() < self.unused().len())
        {
            return flow;
        }
        if let Some(flow) = self.place(step, placements) {
            return flow;
        }
        self.progress.is_filling = true;
        self.done();
        // The step ends with its last field, and not with whatever is proposed next.
        if let (true, Some(last)) = (self.is_outdated, self.checkpoints.last_mut()) {
            *last = self.progress.clone();
        }
        Flow::Next
    }

    pub fn place(&mut self, step: &Step, placements: Vec<(&str, Slot)>) -> Option<Flow> {
        let in_sight =
            placements.into_iter().filter(|(_, slot)| !self.view[slot.first()].concealed).collect::<Vec<_>>();
        in_sight.into_iter().find_map(|(name, slot)| {
            self.reach(step, slot.first()).or_else(|| self.put(step, &slot, &Template::name(name), None))
        })
    }

    /// Fills the fields that have appeared since "fill in the form": a wizard's next page, a revealed box.
    pub fn top_up(&mut self, step: &Step) -> Option<Flow> {
        if self.is_outdated {
            return (!self.unused().is_empty()).then_some(Flow::Observe);
        }
        let filling = Step { text: "Fill in the form".into(), ..step.clone() };
        let placements = self.placements();
        self.place(&filling, placements).or_else(|| self.is_outdated.then_some(Flow::Observe))
    }

    /// Presses "Next" where the form goes on and the button that files it is still to come.
    pub fn turn_wizard_page(&mut self, step: &Step) -> Option<Flow> {
        let view = self.view;
        let goes_on = |&at: &usize| {
            view[at].role.is_pressable()
                && !view[at].covered
                && mentions(view[at].label(), "next|continue|proceed|review")
                && matches!(intent::of(view[at].label()), Intent::Advance | Intent::Decide)
                && self.forbidding(view[at].label()).is_none()
        };
        let [next] = view.shown().filter(goes_on).collect::<Vec<_>>()[..] else { return None };
        if !self.progress.is_filling {
            return None;
        }
        if let Some(flow) =
            self.wait_if_busy().or_else(|| self.top_up(step)).or_else(|| self.reach(step, next))
        {
            return Some(flow);
        }
        let fields = view.shown().filter(|&at| view[at].role.is_field() || view[at].role == Role::Heading);
        let page = fields.map(|at| view[at].label()).collect::<Vec<_>>().join("\n");
        let pages = &mut self.progress.attempt.pages;
        if pages.iter().any(|seen| **seen == page) || pages.len() >= MOST_WIZARD_PAGES {
            return None;
        }
        pages.push(page.into());
        let purpose = if self.job.verifying { Purpose::Browse } else { Purpose::MaySubmit };
        Some(self.send(
            &Step { text: "Go on to the form's next page".into(), ..step.clone() },
            Action::click(view[next].target),
            purpose,
            false,
        ))
    }

    /// Before the last submit: every value of the row has gone somewhere, or nothing is sent.
    pub fn account_for_inputs(&mut self, step: &Step) -> Option<Flow> {
        if let Some(flow) = self.settle_tested(step) {
            return Some(flow);
        }
        let mut unused = self.unused();
        if unused.is_empty() {
            return None;
        }
        if self.is_outdated {
            return Some(Flow::Observe);
        }
        let mut slots = slots::all(self.view);
        slots.retain(|slot| self.is_free(slot));
        let awaits_a_value =
            slots.iter().any(|slot| self.view[slot.first()].required && slot.is_empty(self.view));
        let has_room = slots.iter().any(|slot| {
            self.view[slot.first()].role == Role::Textbox
                && slot.is_empty(self.view)
                && !slot.is_search(self.view)
        });
        // A key may be the sheet's own, with no place on the site. Any doubt about that stops the row.
        unused.retain(|name| {
            let is_the_sheets = plain(name).iter().all(|word| listed(SHEET_WORDS, word));
            let fits = self
                .candidates(|own| own == *name)
                .iter()
                .any(|input| slots.iter().any(|slot| input.score(self.view, slot) >= bind::LEAST / 2.0));
            let may_belong = fits || awaits_a_value || has_room && !is_the_sheets;
            (may_belong || !self.job.tool.key.iter().any(|key| key == name))
                && self.forbidding(name).is_none()
        });
        if unused.is_empty() {
            return None;
        }
        if self.progress.is_filling {
            if let Some(flow) =
                self.placements().first().and_then(|(_, hidden)| self.reach(step, hidden.first()))
            {
                return Some(flow);
            }
            if self.progress.attempt.sought.is_empty() {
                self.progress.attempt.sought = unused.iter().flat_map(|name| plain(name)).collect();
                return Some(Flow::Observe);
            }
            if let Some(flow) = self.wait() {
                return Some(flow);
            }
        }
        Some(self.refuse_unused(step, &unused))
    }

    fn refuse_unused(&mut self, step: &Step, unused: &[&str]) -> Flow {
        let mut slots = slots::all(self.view);
        let is_covered = |slot: &Slot| self.view[slot.first()].covered;
        let on_top =
            || self.view.shown().rfind(|&at| !self.view[at].covered && !self.view[at].name.is_empty());
        if let Some(cover) =
            self.view.dialog().or_else(on_top).filter(|_| !slots.is_empty() && slots.iter().all(is_covered))
        {
            let cover = steadyhand_core::value::quoted(&self.view.text(cover));
            return self.fail(
                step,
                Code::TargetNotReady,
                format!("the form is behind {cover}. Add a step that closes it."),
            );
        }
        self.progress.attempt.unplaced = unused.first().map(|name| (*name).to_owned());
        slots.retain(|slot| self.is_free(slot) && !slot.label.is_empty());
        let fields: Vec<String> = slots.iter().take(20).map(|slot| format!("\"{}\"", slot.label)).collect();
        let fields = if fields.is_empty() {
            "It has no unfilled field.".to_owned()
        } else {
            format!("Its unfilled fields are {}.", fields.join(", "))
        };
        let what = format!(
            "no field on {} was filled with {}. {fields} Say where each goes, as in \"Enter {{{}}} in …\" or \"Do not enter …\".",
            self.view.whereabouts(),
            unused.iter().map(|name| format!("{{{name}}}")).collect::<Vec<_>>().join(", "),
            unused.first().unwrap_or(&""),
        );
        self.fail(step, Code::TargetNotFound, what)
    }
}
