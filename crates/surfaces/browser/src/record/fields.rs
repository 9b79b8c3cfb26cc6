//! Tells her changes to fields from the page's own, and folds the presses inside a widget into the
//! value that its field ends up with.

use super::Recorded;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use steadyhand_core::action::{Action, SecretPart, Source};
use steadyhand_core::page::{Node, Observation, Role, Target};
use steadyhand_core::value::Value;

/// How far from its field a button such as a calendar's may stand, in pixels.
const BESIDE: i32 = 80;

type Content = (String, Option<bool>);

/// The moment at which she turned to a field.
struct Opening {
    /// How many moves came before.
    at: usize,
    page: Arc<Observation>,
}

#[derive(Default)]
pub struct Fields {
    /// What each field held when first seen, and when last seen.
    contents: HashMap<Target, (Content, Content)>,
    openings: HashMap<Target, Opening>,
    /// Fields that she has typed in or changed since her last press.
    worked: HashSet<Target>,
}

impl Fields {
    /// `node` has got the focus, or is being pressed.
    pub fn open(&mut self, node: &Node, page: &Arc<Observation>, at: usize, pressed: bool) {
        let field = if node.role.is_field() { Some(node) } else { field_beside(node, page) };
        let Some(field) = field else { return };
        // A widget hands the focus back to its field, and its popup may lie beside it: neither is a new start.
        let was_there = |opening: &Opening| opening.page.node(node.target).is_some();
        if pressed && node.expanded != Some(true) && self.openings.get(&field.target).is_some_and(was_there) {
            self.openings.remove(&field.target);
        }
        self.openings.entry(field.target).or_insert_with(|| Opening { at, page: page.clone() });
    }

    /// Before a press. The last one is dropped if it only picked what its field showed already.
    pub fn on_press(&mut self, moves: &mut Vec<Recorded>, page: &Observation) {
        self.worked.clear();
        let [.., set, last] = &moves[..] else { return };
        let Action::Set { target, .. } = set.made.action else { return };
        let (Some(field), Some(pressed)) = (page.node(target), last.node()) else { return };
        let was_listing = field.role == Role::Select
            || pressed.expanded == Some(true)
            || field.role == Role::Combobox && shows_a_list(last, set);
        let only_picked = match last.made.action {
            Action::Key { .. } => pressed.target == target && was_listing && !last.wrote,
            _ => {
                !matches!(pressed.role, Role::Link | Role::Button)
                    && !pressed.role.is_field()
                    && pressed.label() == field.value
                    && page.node(pressed.target).is_none()
            }
        };
        if only_picked && !field.value.is_empty() && page.url == last.made.page.url {
            moves.pop();
        }
    }

    pub fn take_changes(
        &mut self,
        moves: &mut Vec<Recorded>,
        page: &Arc<Observation>,
        worked: impl Iterator<Item = Target>,
    ) {
        self.worked.extend(worked);
        for field in page.nodes.iter().filter(|node| node.role.is_field()) {
            let now = (field.value.clone(), field.checked);
            let is_worked = self.worked.contains(&field.target);
            let unseen = if is_worked { Content::default() } else { now.clone() };
            let (first, last) = self.contents.entry(field.target).or_insert((unseen.clone(), unseen));
            if std::mem::replace(last, now.clone()) == now {
                continue;
            }
            // A form that has been sent often empties itself.
            let is_reset = now == *first || now.1.is_none() && now.0.is_empty();
            let is_tick = field.role == Role::Checkbox && moves.last().is_some_and(|last| is_on(last, field));
            if field.role == Role::Radio && field.checked != Some(true) {
                self.unchoose(moves, field, page);
            } else if is_worked || is_tick || !is_reset {
                self.take_change(moves, field, page, is_worked);
            }
        }
    }

    /// She changed her mind, unless the whole form was emptied.
    fn unchoose(&self, moves: &mut [Recorded], radio: &Node, page: &Observation) {
        let is_rival = |node: &Node| node.role == Role::Radio && node.checked == Some(true);
        let is_choosing = moves.last().and_then(Recorded::node).is_some_and(|node| node.role == Role::Radio);
        if is_choosing && page.nodes.iter().any(is_rival) {
            for earlier in moves.iter_mut().filter(|earlier| is_set(earlier, radio)) {
                earlier.made.action = Action::click(radio.target);
            }
        }
    }

    fn take_change(
        &mut self,
        moves: &mut Vec<Recorded>,
        field: &Node,
        page: &Arc<Observation>,
        is_worked: bool,
    ) {
        let action = Action::Set { target: field.target, value: source_of(field) };
        let opening = self.openings.get(&field.target).filter(|opening| opening.at <= moves.len());
        let in_widget = |opening: &&Opening| {
            let (earlier, since) = moves.split_at(opening.at);
            // What she typed is tidied as she presses the Search button beside it.
            let is_tidying = matches!((earlier, since), ([.., set], [press]) if is_set(set, field) && !is_on(press, field));
            (is_worked || !since.is_empty())
                && !is_tidying
                && since.iter().all(|recorded| is_part_of_widget(recorded, field, &opening.page))
        };
        if let Some(opening) = opening.filter(in_widget) {
            let parts = moves.split_off(opening.at);
            let mut set = Recorded::new(&opening.page, action);
            set.wrote = parts.iter().any(|part| part.wrote);
            let at = opening.at;
            self.openings.values_mut().for_each(|other| other.at = other.at.min(at + 1));
            moves.push(set);
        } else if is_worked {
            if field.role == Role::File {
                moves.pop_if(|last| matches!(last.made.action, Action::Click { .. }) && !last.wrote);
            }
            self.openings.insert(field.target, Opening { at: moves.len(), page: page.clone() });
            moves.push(Recorded::new(page, action));
        }
    }
}

fn source_of(field: &Node) -> Source {
    match field.checked {
        _ if field.autocomplete == "one-time-code" => {
            Source::Secret { part: SecretPart::Code, credential: None }
        }
        _ if field.is_password() => Source::Secret { part: SecretPart::Password, credential: None },
        Some(ticked) => Source::Literal(Value::Boolean(ticked)),
        None => Source::Literal(Value::Text(field.value.clone())),
    }
}

fn is_on(recorded: &Recorded, field: &Node) -> bool {
    recorded.made.action.target() == Some(field.target)
}

fn is_set(recorded: &Recorded, field: &Node) -> bool {
    is_on(recorded, field) && recorded.made.action.value().is_some()
}

/// Something to pick has appeared since she began to type.
fn shows_a_list(press: &Recorded, set: &Recorded) -> bool {
    press
        .made
        .page
        .nodes
        .iter()
        .any(|node| node.role.is_pressable() && set.made.page.node(node.target).is_none())
}

/// A move on the field itself, on the button that opens it, or on what has appeared since.
fn is_part_of_widget(recorded: &Recorded, field: &Node, before: &Observation) -> bool {
    let Some(node) = recorded.node() else { return false };
    match recorded.made.action {
        Action::Key { .. } if node.target == field.target => field.role != Role::Textbox,
        _ if node.target == field.target => true,
        _ if node.kind == "submit" && recorded.wrote || recorded.made.page.prompt.is_some() => false,
        _ => {
            let beside = field_beside(node, &recorded.made.page).map(|beside| beside.target);
            let is_opener = !node.role.is_field() && beside == Some(field.target);
            is_opener || node.role == Role::Option || before.node(node.target).is_none_or(|old| old.covered)
        }
    }
}

fn field_beside<'a>(button: &Node, page: &'a Observation) -> Option<&'a Node> {
    let (own, middle) = (button.rect, button.rect.y + button.rect.height / 2);
    let gap = |field: &Node| (own.x - field.rect.x - field.rect.width).max(field.rect.x - own.x - own.width);
    let is_beside = |field: &&Node| {
        matches!(field.role, Role::Textbox | Role::Combobox | Role::Select | Role::File)
            && (field.rect.y..=field.rect.y + field.rect.height).contains(&middle)
            && gap(field) <= BESIDE
    };
    page.nodes.iter().filter(is_beside).min_by_key(|field| gap(field))
}
