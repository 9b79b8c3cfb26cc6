//! Turns the news of her work into moves, in order.

use super::Recorded;
use super::fields::Fields;
use super::listen::{Deed, Heard, News, Origin, Report};
use super::pages::Pages;
use crate::dialogs::Prompt;
use crate::state::target_of;
use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};
use steadyhand_core::action::{Action, Press, Purpose, SecretPart, Source};
use steadyhand_core::moves::Move;
use steadyhand_core::page::{Node, Observation, Role, Target};
use steadyhand_core::value::Value;
use url::Url;

/// A tab that closes or goes back this soon after a press did so by itself.
const OWN_DOING: Duration = Duration::from_millis(1000);
const MOST_PAGES_AFTER: usize = 30;

#[derive(Default)]
pub struct Tape {
    moves: Vec<Recorded>,
    fields: Fields,
    /// The latest look at the tab that she works in.
    page: Arc<Observation>,
    tab: String,
    known_tabs: HashSet<String>,
    /// She closed that tab, which is a move only if she goes on in another.
    closed_tab: bool,
    pressed_at: Option<Instant>,
    /// Hosts on the way to a page that has not arrived yet.
    passed: Vec<String>,
}

impl Recorded {
    pub fn new(page: &Arc<Observation>, action: Action<Source>) -> Self {
        let frame = action.target().and_then(|target| page.node(target)).map(|node| page.frame_url(node));
        let made = Move {
            page: page.clone(),
            action,
            purpose: Purpose::Browse,
            reason: String::new(),
            depends_on: Vec::new(),
        };
        Self { made, after: Vec::new(), hosts: frame.and_then(host).into_iter().collect(), wrote: false }
    }

    /// What the move was aimed at, as it was just before.
    pub fn node(&self) -> Option<&Node> {
        self.made.page.node(self.made.action.target()?)
    }
}

fn host(address: &str) -> Option<String> {
    steadyhand_core::host::host_of(&Url::parse(address).ok()?).map(str::to_owned)
}

impl Tape {
    pub fn follow(&mut self, Heard { at, news }: Heard, pages: &mut Pages) {
        let by_itself = self.pressed_at.is_some_and(|pressed| at - pressed < OWN_DOING);
        match news {
            News::Page(heard) => self.on_report(heard.0, heard.1, at, pages),
            News::Typed(url) => self.push(Action::Navigate { url }),
            News::Back if by_itself => {}
            News::Back => self.push(Action::Back),
            News::Passed(address) => self.passed.extend(host(&address)),
            News::Wrote => self.moves.iter_mut().rev().take(1).for_each(|last| last.wrote = true),
            News::Alert(name) => {
                let mut page = Observation::clone(&self.page);
                page.nodes.push(Node { role: Role::Message, name, ..Node::default() });
                self.note_after(&Arc::new(page));
            }
            News::Answered { prompt, accepted, answer } => {
                self.on_answer(&prompt, accepted, answer);
                self.pressed_at = Some(at);
            }
            News::Closed(tab) if tab == self.tab => {
                self.closed_tab = !by_itself;
                self.tab.clear();
            }
            News::Closed(_) => {}
        }
    }

    pub fn finish(self) -> Vec<Recorded> {
        self.moves
    }

    fn push(&mut self, action: Action<Source>) {
        self.moves.push(Recorded::new(&self.page, action));
    }

    fn note_after(&mut self, page: &Arc<Observation>) {
        let Some(last) = self.moves.last_mut() else { return };
        last.hosts.extend(self.passed.drain(..));
        last.after.truncate(MOST_PAGES_AFTER - 1);
        last.after.push(page.clone());
    }

    fn on_report(&mut self, origin: Origin, report: Report, at: Instant, pages: &mut Pages) {
        let Report { deed, element, worked, text, survey } = report;
        let page = Arc::new(pages.update(&origin, survey));
        let is_passive = matches!(deed, Deed::Look | Deed::Focus) && worked.is_empty();
        if !page.url.starts_with("http") || is_passive && !pages.is_placed(&origin) {
            return;
        }
        // A run follows a tab that opens, and goes back when that closes.
        let is_followed = self.known_tabs.insert(origin.tab.clone()) || self.tab.is_empty();
        if origin.tab != self.tab && !is_followed {
            if is_passive {
                return;
            }
            let index = page.tabs.iter().position(|tab| tab.active).unwrap_or_default();
            self.push(Action::SwitchTab { index });
        }
        self.tab = origin.tab;
        if !is_passive && std::mem::take(&mut self.closed_tab) {
            self.push(Action::CloseTab);
        }
        let target = |element| target_of(origin.serial, element);
        self.fields.take_changes(&mut self.moves, &page, worked.into_iter().map(target));
        self.note_after(&page);
        self.page = page.clone();
        let node = element.and_then(|element| page.node(target(element)));
        if matches!(deed, Deed::Press | Deed::Enter) {
            self.pressed_at = Some(at);
            self.fields.on_press(&mut self.moves, &page);
        }
        match (deed, node) {
            (Deed::Focus, Some(node)) => self.fields.open(node, &page, self.moves.len(), false),
            (Deed::Press, Some(node)) => {
                self.fields.open(node, &page, self.moves.len(), true);
                self.push(Action::click(node.target));
            }
            (Deed::Double, Some(node)) => self.on_double(node.target),
            (Deed::Enter, node) => {
                let target = node.map(|node| node.target);
                self.push(Action::Key { target, keys: "Enter".into() });
            }
            (Deed::Send, Some(button)) if button.role.is_pressable() => {
                let is_enter = |last: &&mut Recorded| matches!(last.made.action, Action::Key { .. });
                if let Some(last) = self.moves.last_mut().filter(is_enter) {
                    last.made.action = Action::click(button.target);
                }
            }
            (Deed::Mark, node) if !text.is_empty() => self.on_mark(node, text),
            _ => {}
        }
    }

    fn on_double(&mut self, target: Target) {
        if let [.., first, second] = &mut self.moves[..]
            && first.made.action == Action::click(target)
            && second.made.action == first.made.action
            && let Action::Click { press, .. } = &mut first.made.action
        {
            *press = Press::Double;
            first.wrote |= second.wrote;
            first.after.append(&mut second.after);
            self.moves.pop();
        }
    }

    /// The selection may have begun just outside the text, and a third click widens what two selected.
    fn on_mark(&mut self, start: Option<&Node>, text: String) {
        let holds = |node: &&Node| node.name.contains(&text) || node.value.contains(&text);
        let nodes = self.page.nodes.iter().filter(holds);
        let Some(node) = start.filter(holds).or(nodes.min_by_key(|node| node.name.len())) else { return };
        let from = vec![node.target];
        let earlier = self.moves.iter().rposition(|recorded| match &recorded.made.action {
            Action::Extract { from: other, value, .. } => {
                *other == from && value.as_str().is_some_and(|old| text.contains(old) || old.contains(&text))
            }
            _ => false,
        });
        match earlier.map(|at| &mut self.moves[at].made.action) {
            Some(Action::Extract { value, .. }) => *value = text.into(),
            _ => self.push(Action::Extract { output: String::new(), value: text.into(), from }),
        }
    }

    fn on_answer(&mut self, prompt: &Prompt, accepted: bool, answer: String) {
        let page = Arc::new(Observation {
            prompt: Some(prompt.message.clone()),
            nodes: prompt.nodes(),
            ..Observation::clone(&self.page)
        });
        let pressed = if accepted { "OK" } else { "Cancel" };
        for node in &page.nodes {
            let action = match node.role {
                Role::Textbox if accepted => {
                    let value = if prompt.message.to_lowercase().contains("password") {
                        Source::Secret { part: SecretPart::Password, credential: None }
                    } else {
                        Source::Literal(Value::Text(answer.clone()))
                    };
                    Action::Set { target: node.target, value }
                }
                Role::Button if node.name == pressed => Action::click(node.target),
                _ => continue,
            };
            self.moves.push(Recorded::new(&page, action));
        }
    }
}
