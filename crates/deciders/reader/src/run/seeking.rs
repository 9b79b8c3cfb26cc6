//! Goes looking for what is not in sight, and says what was there when it cannot be found.

use super::pass::{Flow, Pass};
use crate::ground::find::{self, EXACT, Found, Use};
use crate::ground::wanted::{Area, Wanted};
use crate::ground::{banner, records};
use crate::intent::{self, Intent};
use crate::plan::{Command, Step};
use steadyhand_core::Code;
use steadyhand_core::action::{Action, Proposal, Scroll};
use steadyhand_core::page::Role;

impl Pass<'_> {
    /// Asks for the whole page, if some of it was left out.
    pub fn widen(&mut self) -> Option<Flow> {
        let needs_words = || {
            self.progress
                .look(self.job, self.inputs)
                .is_some_and(|look| look.words.iter().any(|word| !self.looked.words.contains(word)))
        };
        if self.view.page.omitted > 0 && !self.looked.everything {
            self.progress.attempt.sees_everything = true;
        } else if !needs_words() {
            return None;
        }
        Some(Flow::Observe)
    }

    /// Tries each way that a person would, and then fails.
    pub fn seek(&mut self, step: &Step, readings: &[Wanted], suits: fn(Role) -> bool) -> Flow {
        if let Some(flow) =
            self.enter_as_described(step, readings).or_else(|| self.search_further(step, readings))
        {
            return flow;
        }
        if let Some(flow) = self.unanswered_dialog(step).or_else(|| self.last_resort(step, readings)) {
            return flow;
        }
        let wanted = readings.last().cloned().unwrap_or_default();
        let row = wanted.areas.iter().find_map(|area| match area {
            Area::Row(values) if !values.is_empty() && records::showing(self.view, values).is_empty() => {
                Some(values)
            }
            _ => None,
        });
        let missing = match row {
            Some(values) => format!(
                "a row for {}",
                values.iter().map(|value| format!("\"{value}\"")).collect::<Vec<_>>().join(" and ")
            ),
            None if wanted.label.is_empty() => "that".to_owned(),
            None => format!("\"{}\"", wanted.label),
        };
        let nearest = match self.view.describe_all(find::nearest(self.view, &wanted.label, suits)) {
            nearest if nearest.is_empty() => String::new(),
            nearest => format!(" The nearest are {nearest}."),
        };
        let says = steadyhand_core::signs::failure_message(self.view.page)
            .map(|words| format!(" The page says: {words}"))
            .unwrap_or_default();
        let is_drawn = self.view.page.is_app() && self.view.with_role(Role::Canvas).next().is_some();
        let advice = match is_drawn {
            true => {
                "Part of the window is drawn, with nothing to read. Use keys there, or name a model that can see."
            }
            false => "Use the words that the page shows.",
        };
        let what =
            format!("could not find {missing} on {}.{says}{nearest} {advice}", self.view.whereabouts());
        self.fail(step, Code::TargetNotFound, what)
    }

    pub fn search_further(&mut self, step: &Step, readings: &[Wanted]) -> Option<Flow> {
        if self.is_outdated {
            return Some(Flow::Observe);
        }
        let seeks_record = readings.last().is_some_and(Wanted::seeks_record);
        // Nothing is read from an app's menus.
        let is_elsewhere = !self.view.page.is_app() || !matches!(step.command, Command::Read { .. });
        self.widen()
            .or_else(|| is_elsewhere.then(|| self.open_named(step, readings)).flatten())
            .or_else(|| self.sign_in_if_shown(step))
            .or_else(|| self.show_as_list(step))
            .or_else(|| self.wait_if_busy())
            .or_else(|| self.scroll_on(step))
            .or_else(|| if seeks_record { self.turn_page(step) } else { self.follow_signpost(step) })
            .or_else(|| self.wait())
    }

    pub fn ambiguous(&mut self, step: &Step, nodes: &[usize]) -> Flow {
        if let Some(flow) = self.is_outdated.then_some(Flow::Observe).or_else(|| self.wait_if_busy()) {
            return flow;
        }
        let what = format!(
            "{} things on {} fit equally well: {}. Say which, as in \"under Orders\", \"in the row for {{name}}\" or \"the second\".",
            nodes.len(),
            self.view.whereabouts(),
            self.view.describe_all(nodes.iter().copied()),
        );
        self.fail(step, Code::TargetAmbiguous, what)
    }

    /// Opens the menu that "New claim under Warranty" names.
    fn open_named(&mut self, step: &Step, readings: &[Wanted]) -> Option<Flow> {
        let names = readings.iter().flat_map(|wanted| &wanted.areas).filter_map(|area| match area {
            Area::Under(name) if !self.progress.attempt.opened.contains(&name.label) => Some(name),
            _ => None,
        });
        let (name, at) = names.into_iter().find_map(|name| {
            match find::find(self.view, std::slice::from_ref(name), Use::Press, &self.context()) {
                Found::One { at, score }
                    if score >= 0.8 * EXACT
                        && self.view[at].role.is_pressable()
                        && (intent::of(self.view[at].label()) != Intent::Decide
                            || self.view.page.is_app() && self.view[at].expanded.is_some()) =>
                {
                    Some((name.label.clone(), at))
                }
                _ => None,
            }
        })?;
        if let Some(flow) = self.reach(step, at) {
            return Some(flow);
        }
        self.progress.attempt.opened.push(name);
        Some(if self.view[at].expanded == Some(true) {
            Flow::Next
        } else {
            self.press_aside(at, format!("Open it, for: {}", step.text))
        })
    }

    /// A press that only clears the way for the step in hand.
    pub fn press_aside(&mut self, at: usize, reason: String) -> Flow {
        self.progress.attempt.pressed.push(self.view[at].target);
        self.propose_press(Proposal::new(Action::click(self.view[at].target), reason))
    }

    /// Opens what a node is hidden in, or puts away the consent banner over it. `None` if it is in reach.
    pub fn reach(&mut self, step: &Step, at: usize) -> Option<Flow> {
        let view = self.view;
        let is_untried = |at: &usize| !self.progress.attempt.pressed.contains(&view[*at].target);
        if (view[at].covered || self.progress.attempt.is_obstructed)
            && let Some(button) = banner::consent(view)
                .filter(|banner| !banner.nodes.contains(&at))
                .map(|banner| banner.refuse)
                .filter(is_untried)
        {
            self.progress.attempt.pressed.push(view[button].target);
            self.propose(Proposal::new(
                Action::click(view[button].target),
                "Put away the consent banner that is in the way",
            ));
            return Some(Flow::Observe);
        }
        if view[at].covered
            && let Some(flow) = self.unanswered_dialog(step)
        {
            return Some(flow);
        }
        if !view[at].concealed {
            return None;
        }
        let is_harmless = |&at: &usize| {
            intent::of(view[at].label()) != Intent::Decide
                || view.page.is_app() && matches!(view[at].role, Role::MenuItem | Role::Tab)
        };
        if let Some(opener) = find::openers(view, at)
            .into_iter()
            .filter(is_harmless)
            .find(|at| !self.progress.attempt.pressed.contains(&view[*at].target))
        {
            return Some(self.press_aside(opener, format!("Open it, for: {}", step.text)));
        }
        // A menu with no sign of being one opens under the pointer.
        let above = view.shown().rfind(|&before| before < at && view[before].role.is_pressable());
        let above = above.filter(|_| !view.page.is_app());
        if let Some(above) = above.filter(|at| !self.progress.attempt.pressed.contains(&view[*at].target)) {
            self.progress.attempt.pressed.push(view[above].target);
            let aim = steadyhand_core::action::Aim::Element(view[above].target);
            self.propose(Proposal::new(Action::Hover { aim }, format!("Open it, for: {}", step.text)));
            return Some(Flow::Observe);
        }
        let what = format!(
            "{} on {} is inside something closed. Add a step that opens it.",
            view.describe(at),
            view.whereabouts()
        );
        Some(self.wait().unwrap_or_else(|| self.fail(step, Code::TargetNotFound, what)))
    }

    /// Scrolls a pane that draws its rows as they come into view.
    pub fn scroll_on(&mut self, step: &Step) -> Option<Flow> {
        let is_at_end = self.progress.attempt.is_scrolling && self.turn.no_effect;
        let pane =
            records::scrolling_pane(self.view).filter(|&pane| !is_at_end && !self.view[pane].covered)?;
        self.progress.attempt.is_scrolling = true;
        let action = Action::Scroll { target: Some(self.view[pane].target), way: Scroll::Down };
        self.propose(Proposal::new(action, format!("Look further down, for: {}", step.text)));
        Some(Flow::Observe)
    }

    /// Goes on to the next page of records, unless this one has been seen before.
    pub fn turn_page(&mut self, step: &Step) -> Option<Flow> {
        let records = records::signature(self.view);
        let pages = &self.progress.attempt.pages;
        if pages.last().is_some_and(|last| **last == records) {
            return self.wait();
        }
        let next = records::next_page(self.view)
            .filter(|_| !records.is_empty() && !pages.iter().any(|seen| **seen == records))?;
        self.progress.attempt.pages.push(records.into());
        self.progress.attempt.is_scrolling = false;
        Some(self.press_aside(next, format!("Go to the next page, for: {}", step.text)))
    }
}
