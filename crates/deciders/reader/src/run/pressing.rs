//! Presses things: links, buttons and keys.

use super::pass::{Flow, Pass};
use crate::ground::filler::without_filler;
use crate::ground::find::{EXACT, Found, Use, find, settle};
use crate::ground::wanted::Wanted;
use crate::ground::{banner, entrance};
use crate::intent::{self, Intent};
use crate::plan::{Command, Kind, Longer, Manner, Phrase, Step};
use crate::words::{coverage, listed, mentions, terms};
use steadyhand_core::Code;
use steadyhand_core::action::{Action, Aim, Press, Proposal, Purpose, Source};
use steadyhand_core::page::{OPENING, Role};
use steadyhand_core::value::Value;

impl Pass<'_> {
    pub fn press(&mut self, step: &Step, target: &Phrase, manner: Manner, longer: &[Longer]) -> Flow {
        if let Some(at) = self.hinted_step(step) {
            return self.press_node(step, at, manner, false, 0);
        }
        let context = self.context();
        for longer in longer {
            if let Found::One { at, score: EXACT.. } =
                find(self.view, &self.wanted(&longer.target), Use::Press, &context)
            {
                return self.press_node(step, at, manner, false, longer.absorbs);
            }
        }
        if listed("it|that|this|the row|that row", &target.written.to_lowercase())
            && let Some(row) = context.row
        {
            let link = self.view.subtree(row).find(|&at| self.view[at].role == Role::Link);
            return self.press_node(step, link.unwrap_or(row), manner, true, 0);
        }
        let readings = self.wanted(target);
        let is_record = readings.last().is_some_and(|wanted| wanted.is_value);
        let found =
            self.without_tick_boxes(step, find(self.view, &readings, Use::Press, &context), &readings);
        let found = match found {
            Found::Nothing => {
                match find(self.view, &without_filler(self.view, &readings), Use::Press, &context) {
                    Found::One { at, score } if score >= 0.8 * EXACT => Found::One { at, score: 0.8 * EXACT },
                    _ => Found::Nothing,
                }
            }
            found => found,
        };
        let found = match found {
            Found::One { .. } => found,
            _ => readings.iter().find_map(|wanted| self.add_link(wanted)).unwrap_or(found),
        };
        let is_sure = matches!(found, Found::One { at, score: EXACT.. } if self.view[at].role.is_pressable());
        if !is_sure && let Some(flow) = self.choose_option(step, &readings) {
            return flow;
        }
        let is_weak = |at: usize, score: f32| score < EXACT || !self.view[at].role.is_pressable();
        match found {
            Found::One { at, .. }
                if manner == Manner::Visit && self.view[at].role == Role::Heading && !is_record =>
            {
                self.done()
            }
            Found::One { at, score } => {
                // What is only like the words may be a leftover of the page that is still loading.
                let is_doubtful = is_weak(at, score)
                    || readings.iter().any(|wanted| wanted.ordinal.is_some() || wanted.seeks_record());
                if is_doubtful
                    && let Some(flow) = self
                        .is_outdated
                        .then_some(Flow::Observe)
                        .or_else(|| self.wait_if_busy())
                        .or_else(|| (score < EXACT).then(|| self.widen()).flatten())
                {
                    return flow;
                }
                self.press_node(step, at, manner, is_record, 0)
            }
            Found::Nothing if self.view.page.is_app() && listed("Quit|Exit", &target.label()) => {
                self.wait_if_busy().or_else(|| self.widen()).unwrap_or_else(|| self.close_window(step))
            }
            _ if self.only_tidies() => {
                self.wait_if_busy().or_else(|| self.widen()).unwrap_or_else(|| self.done())
            }
            Found::Several(nodes) => self.ambiguous(step, &nodes),
            Found::Nothing if manner == Manner::Visit && self.is_already_at(&readings) => self.done(),
            // A path may start from the home page, which has no link to itself.
            Found::Nothing
                if target.written == "Home"
                    && !self.is_outdated
                    && self
                        .progress
                        .queue
                        .get(1)
                        .is_some_and(|next| matches!(next.command, Command::Press { .. })) =>
            {
                self.wait_if_busy().or_else(|| self.sign_in_if_shown(step)).unwrap_or_else(|| self.done())
            }
            Found::Nothing => {
                let files = matches!(step.command.intent(), Some(Intent::Decide | Intent::File));
                files
                    .then(|| self.turn_wizard_page(step))
                    .flatten()
                    .unwrap_or_else(|| self.seek(step, &readings, Role::is_pressable))
            }
        }
    }

    /// "Add a supplier", where the page has a plain "Add" link beside "Suppliers".
    pub fn add_link(&self, wanted: &Wanted) -> Option<Found> {
        let thing = match &wanted.terms[..] {
            [verb, thing @ ..] if listed("add|creat|new", verb) => {
                thing.strip_prefix(&["new".to_owned()]).unwrap_or(thing)
            }
            _ => return None,
        };
        let is_its_own = |&at: &usize| {
            let names_it =
                |part: usize| !wanted.is_value && !thing.is_empty() && self.view.terms(part) == thing;
            self.view[at].role == Role::Link
                && listed("add|new|create", &self.view[at].label().to_lowercase())
                && self.view.row_of(at).is_some_and(|row| self.view.subtree(row).any(names_it))
        };
        let mut links: Vec<usize> = self.view.shown().filter(is_its_own).collect();
        crate::ground::find::confine(self.view, &mut links, wanted, &self.context());
        let [at] = links[..] else { return None };
        Some(Found::One { at, score: 0.8 * EXACT })
    }

    /// The row is filed and its outputs are read, so no step that is left is worth failing it for.
    fn only_tidies(&self) -> bool {
        let is_idle =
            |step: &Step| step.is_tidying() || matches!(step.command, Command::Remark | Command::Avoid(_));
        self.turn.committed && !self.is_outdated && self.progress.queue.iter().all(|step| is_idle(step))
    }

    /// A row's tick box often bears the name of its link. Only "select" and the like may mean the box.
    fn without_tick_boxes(&self, step: &Step, found: Found, readings: &[Wanted]) -> Found {
        let (Found::Several(nodes), Some(wanted)) = (&found, readings.last()) else { return found };
        let others = nodes.iter().copied().filter(|&at| self.view[at].role != Role::Checkbox).collect();
        match settle(self.view, others, wanted, &self.context())[..] {
            [at] if self.view[at].role == Role::Link
                && !mentions(&step.text, "select|choose|pick|box|checkbox") =>
            {
                Found::One { at, score: EXACT }
            }
            _ => found,
        }
    }

    /// "Open the portal", when that is where we are.
    fn is_already_at(&self, readings: &[Wanted]) -> bool {
        let topic = terms(&self.view.topic());
        readings.iter().any(|wanted| {
            !wanted.seeks_record()
                && (wanted.label.is_empty() && wanted.kind == Some(Kind::Page)
                    || coverage(&wanted.terms, &terms(&self.view.page.title)) > 0.95
                        && coverage(&topic, &wanted.terms) > 0.3)
        })
    }

    pub fn press_node(
        &mut self,
        step: &Step,
        at: usize,
        manner: Manner,
        is_record: bool,
        absorbs: usize,
    ) -> Flow {
        let node = &self.view[at];
        if matches!(node.role, Role::Checkbox | Role::Radio) && manner == Manner::Click && !node.concealed {
            self.progress.queue.drain(1..=absorbs);
            let clears = self.view.page.is_app()
                && node.checked == Some(true)
                && mentions(&step.text, "turn it off|switch it off|to turn off|untick|uncheck|to clear it");
            return self.tick_node(step, at, !clears);
        }
        if node.role.is_field()
            && matches!(manner, Manner::Click | Manner::Visit)
            && let Some(flow) = self.enter_after_click(at)
        {
            return flow;
        }
        let later = self.progress.queue.drain(1..=absorbs).collect::<Vec<_>>();
        let is_opening = self.view.dialog().is_some_and(|dialog| self.view[dialog].kind == OPENING);
        let intent =
            if manner == Manner::Hover || manner == Manner::Right || is_opening && node.role.is_text() {
                Intent::Look
            } else {
                self.intent_of(node, &step.command)
            };
        let (purpose, last_submit) = self.purpose(Some(node), intent, is_record);
        let checkpoints = self.checkpoints.len();
        if let Some(flow) = self.before_press(step, Some(at), purpose, last_submit) {
            // The step comes round again, and its label with it.
            let restore = |queue: &mut std::collections::VecDeque<_>| {
                later.iter().rev().for_each(|step| queue.insert(1, std::sync::Arc::clone(step)))
            };
            self.checkpoints[checkpoints..].iter_mut().for_each(|progress| restore(&mut progress.queue));
            restore(&mut self.progress.queue);
            return flow;
        }
        self.done();
        if node.expanded == Some(true)
            && matches!(manner, Manner::Click | Manner::Visit)
            && !mentions(&step.text, "collapse|close")
            && self.progress.queue.front().is_some()
        {
            return Flow::Next;
        }
        let aim = Aim::Element(node.target);
        let click = |press| Action::Click { aim, press, modifiers: self.held_for(step, at).to_owned() };
        let action = match manner {
            Manner::Click | Manner::Visit => click(Press::Single),
            Manner::Double => click(Press::Double),
            Manner::Right => click(Press::Right),
            Manner::Hover => Action::Hover { aim },
        };
        self.progress.entrance.has_left |= mentions(node.label(), "sign out|log out|logout|log off|sign off");
        // Where a step's own link leads is a page that the steps asked for.
        let leads_on = matches!(node.role, Role::Link | Role::Tab | Role::MenuItem | Role::TreeItem);
        self.progress.entrance.is_astray &= !leads_on || entrance::form(self.view).is_some();
        let grounding = self.control_grounding(step, at);
        let flow = self.send(step, action, purpose, last_submit);
        if let Some(proposal) = self.proposals.last_mut() {
            proposal.grounding = Some(grounding);
        }
        flow
    }

    pub fn send(&mut self, step: &Step, action: Action<Source>, purpose: Purpose, last_submit: bool) -> Flow {
        self.progress.has_entries &= purpose != Purpose::Submit && !last_submit;
        self.progress.is_filling &= !last_submit;
        self.propose_press(Proposal { purpose, last_submit, ..Proposal::new(action, &step.text) })
    }

    /// Everything that must be so before a node, or a key, is pressed. `None` when it all is.
    pub fn before_press(
        &mut self,
        step: &Step,
        at: Option<usize>,
        purpose: Purpose,
        last_submit: bool,
    ) -> Option<Flow> {
        if let Some(at) = at {
            if let Some(words) =
                self.forbidding_press(self.view[at].label()).filter(|_| self.view.page.prompt.is_none())
            {
                let what = format!(
                    "this would press {}, and the steps also say not to (\"{words}\"). Take one of the two out.",
                    self.view.describe(at)
                );
                return Some(self.fail(step, Code::StepNotUnderstood, what));
            }
            // Only the button that sends the form may ride along with its fields.
            if self.is_outdated && !(purpose.submits() && self.view[at].role == Role::Button) {
                return Some(Flow::Observe);
            }
            if let Some(flow) = self.reach(step, at) {
                return Some(flow);
            }
        }
        if let Some(flow) = self.missing_echo(step) {
            return Some(flow);
        }
        if self.progress.is_filling
            && purpose.submits()
            && let Some(flow) = self.top_up(step)
        {
            return Some(flow);
        }
        if last_submit { self.account_for_inputs(step) } else { None }
    }

    /// "Do not submit" covers "Submit claim", but "don't use Claims" does not cover "New claim".
    pub fn forbidding_press(&self, label: &str) -> Option<&str> {
        let files = |words: &str| matches!(intent::of(words), Intent::Decide | Intent::File);
        self.prohibitions(label).find(|words| files(words) || coverage(&terms(label), &terms(words)) > 0.9)
    }

    /// The prohibition that covers a label.
    pub fn forbidding(&self, label: &str) -> Option<&str> {
        self.prohibitions(label).next()
    }

    fn prohibitions(&self, label: &str) -> impl Iterator<Item = &str> + use<'_> {
        let label = terms(label);
        self.job.avoided.iter().map(String::as_str).filter(move |words| coverage(&terms(words), &label) > 0.9)
    }

    pub fn submit(&mut self, step: &Step, verb: &str) -> Flow {
        if let Some(at) = self.hinted_step(step) {
            return self.press_node(step, at, Manner::Click, false, 0);
        }
        let view = self.view;
        let context = self.context();
        let is_button = |&at: &usize| {
            view[at].role.is_pressable()
                && !view[at].concealed
                && (!view[at].covered || banner::consent(view).is_some())
                && self.forbidding(view[at].label()).is_none()
        };
        let rank = |at: usize| {
            let words = terms(view[at].label());
            let is_plain =
                !mentions(view[at].label(), "and|another") && !intent::is_diverted(view[at].label(), "");
            let strength = match intent::of(view[at].label()) {
                _ if mentions(
                    view[at].label(),
                    "delete|remove|reject|decline|cancel|void|archive|deactivate",
                ) =>
                {
                    0
                }
                Intent::Decide | Intent::File
                    if view[at].role == Role::Link
                        && view[at].url.starts_with("http")
                        && !view[at].url.ends_with('#') =>
                {
                    0
                }
                Intent::Decide | Intent::File if words.first() == terms(verb).first() => {
                    if is_plain {
                        6
                    } else {
                        2
                    }
                }
                Intent::Decide | Intent::File if is_plain => 4 + u8::from(view[at].kind == "submit"),
                Intent::Advance | Intent::Unknown
                    if view[at].kind == "submit" && !mentions(view[at].label(), "next") =>
                {
                    3
                }
                Intent::Look
                    if view[at].kind == "submit"
                        && context.filled.is_some()
                        && !self.progress.has_entries =>
                {
                    2
                }
                Intent::Advance if mentions(view[at].label(), "ok|done|apply") => 1,
                _ => 0,
            };
            let is_near = context.filled.is_none_or(|filled| view.form_around(filled).contains(&at));
            (strength > 0).then_some((is_near, strength))
        };
        let ranked: Vec<(usize, (bool, u8))> =
            view.all().filter(is_button).filter_map(|at| Some((at, rank(at)?))).collect();
        let best = ranked.iter().map(|(_, rank)| *rank).max();
        let nodes: Vec<usize> =
            ranked.into_iter().filter(|(_, rank)| Some(*rank) == best).map(|(at, _)| at).collect();
        if best.is_none_or(|(is_near, strength)| !is_near || strength <= 3)
            && let Some(flow) = self.turn_wizard_page(step)
        {
            return flow;
        }
        match settle(view, nodes, &Wanted::labelled(verb), &context).as_slice() {
            [] => self.seek(step, &[Wanted::labelled(verb)], Role::is_pressable),
            [at] => self.press_node(step, *at, Manner::Click, false, 0),
            several => self.ambiguous(step, several),
        }
    }

    pub fn key(&mut self, step: &Step, keys: &str) -> Flow {
        let focus = self.progress.filled.last().copied().filter(|target| {
            self.view
                .page
                .node(*target)
                .is_some_and(|node| matches!(node.role, Role::Textbox | Role::Combobox))
        });
        let intent = match keys {
            "Control+s" if self.view.page.is_app() => Some(Intent::Decide),
            // It unlocks, and files nothing.
            "Enter" if self.view.page.is_app() && entrance::form(self.view).is_some() => None,
            "Delete"
                if self.view.page.is_app()
                    && !self
                        .view
                        .shown()
                        .any(|at| self.view[at].focused && self.view[at].role.is_field()) =>
            {
                Some(Intent::Unknown)
            }
            _ => step.command.intent(),
        };
        let (purpose, last_submit) =
            intent.map_or((Purpose::Browse, false), |intent| self.purpose(None, intent, false));
        if let Some(flow) = self.before_press(step, None, purpose, last_submit) {
            return flow;
        }
        self.done();
        // After a press, the page has put the focus where it wants it.
        let target = focus.filter(|_| self.is_outdated || self.progress.last_press.is_none());
        self.send(step, Action::Key { target, keys: keys.to_owned() }, purpose, last_submit)
    }

    /// "Select Express", where Express is one of a list's choices.
    fn choose_option(&mut self, step: &Step, readings: &[Wanted]) -> Option<Flow> {
        let slots = crate::ground::slots::all(self.view);
        let (wanted, slot) =
            readings.iter().rev().filter(|wanted| !wanted.label.is_empty()).find_map(|wanted| {
                let value = Value::Text(wanted.label.clone());
                let is_named = |slot: &&crate::ground::slots::Slot| {
                    wanted.areas.iter().all(|area| match area {
                        crate::ground::wanted::Area::Under(name) => {
                            // A value of the row is never matched by likeness.
                            let least = if name.is_value { EXACT } else { crate::ground::bind::LEAST };
                            slot.fit(&name.terms) >= least
                        }
                        _ => true,
                    })
                };
                let has_it = |slot: &&crate::ground::slots::Slot| {
                    let node = &self.view[slot.first()];
                    let is_open_list = node.options.is_empty()
                        && wanted
                            .areas
                            .iter()
                            .any(|area| matches!(area, crate::ground::wanted::Area::Under(_)));
                    let is_listed =
                        node.options.iter().any(|option| crate::words::same_text(option, &wanted.label))
                            || !wanted.areas.is_empty() && slot.offers(self.view, &value);
                    matches!(node.role, Role::Select | Role::Combobox)
                        && !node.concealed
                        && (is_listed || is_open_list)
                };
                let mut lists: Vec<usize> =
                    slots.iter().filter(has_it).filter(is_named).map(|slot| slot.first()).collect();
                let others: Vec<_> = wanted
                    .areas
                    .iter()
                    .filter(|area| !matches!(area, crate::ground::wanted::Area::Under(_)))
                    .cloned()
                    .collect();
                crate::ground::find::confine(
                    self.view,
                    &mut lists,
                    &Wanted { areas: others, ..Wanted::default() },
                    &self.context(),
                );
                let [only] = lists[..] else { return None };
                Some((wanted, slots.iter().find(|slot| slot.first() == only)?))
            })?;
        let Command::Press { target, manner: Manner::Click, .. } = &step.command else { return None };
        let template = target
            .readings
            .iter()
            .map(|reading| &reading.label)
            .find(|label| self.value(label).to_string() == wanted.label)?;
        Some(self.set_slot(step, slot, template))
    }
}
