//! Keeps track of what was put in which field, so that a commit carries this row's values and no other's.

use std::collections::HashMap;
use steadyhand_core::action::{Action, Entry};
use steadyhand_core::page::{DOCUMENT, Node, Observation, Role, Target};
use steadyhand_core::surface::{ReadBack, Surface};
use steadyhand_core::value::Value;
use steadyhand_core::{Code, Problem, Result};

/// How a field is recognised after its page was drawn anew.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct FieldMark {
    pub role: Role,
    pub label: String,
    field: String,
}

impl FieldMark {
    pub fn of(node: &Node) -> Self {
        Self { role: node.role, label: node.label().to_owned(), field: node.field.clone() }
    }

    pub fn all_in<'a>(&'a self, page: &'a Observation) -> impl Iterator<Item = &'a Node> {
        let is_same =
            |node: &&Node| node.role == self.role && node.label() == self.label && node.field == self.field;
        page.nodes.iter().filter(|node| !node.concealed).filter(is_same)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Since {
    Nothing,
    /// A press, which may have completed the value, as a look-up does.
    Press,
    /// A submitting press, which may have taken the value and emptied the field.
    Submit,
}

struct Filled {
    target: Target,
    entry: Entry,
    mark: FieldMark,
    since: Since,
}

#[derive(Default)]
pub(crate) struct Entries(Vec<Filled>);

impl Entries {
    pub fn add(&mut self, node: &Node, entry: Entry) {
        let mark = FieldMark::of(node);
        let is_same_choice =
            |old: &FieldMark| old.role == Role::Radio && mark.role == Role::Radio && old.field == mark.field;
        // An app's menus change its document on purpose.
        let is_document = node.field == DOCUMENT;
        self.0.retain(|old| old.target != node.target && !is_same_choice(&old.mark));
        if node.role.is_field() && node.kind != "search" && !is_document {
            self.0.push(Filled { target: node.target, entry, mark, since: Since::Nothing });
        }
    }

    /// The field was changed on purpose by other means.
    pub fn forget(&mut self, target: Target) {
        self.0.retain(|filled| filled.target != target);
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn any_unsent(&self) -> bool {
        self.0.iter().any(|filled| filled.since < Since::Submit)
    }

    pub fn pressed(&mut self, submits: bool) {
        let since = if submits { Since::Submit } else { Since::Press };
        self.0.iter_mut().for_each(|filled| filled.since = filled.since.max(since));
    }

    /// The filled fields that are on this page.
    pub fn marks_in(&self, page: &Observation) -> Vec<FieldMark> {
        let marks = self.0.iter().map(|filled| &filled.mark);
        marks.filter(|mark| mark.all_in(page).next().is_some()).cloned().collect()
    }

    /// Reads every field back, and gives those that must be set again, with what they show instead.
    pub async fn lost(
        &mut self,
        surface: &dyn Surface,
        page: &Observation,
    ) -> Result<Vec<(Action<Entry>, String)>> {
        // In an app, a namesake is a field of another dialog.
        for filled in self.0.iter_mut().filter(|filled| filled.since < Since::Submit && !page.is_app()) {
            let namesakes: Vec<Target> = filled.mark.all_in(page).map(|node| node.target).collect();
            if let [only] = namesakes[..] {
                filled.target = only;
            }
        }
        if self.0.is_empty() || page.prompt.is_some() {
            return Ok(Vec::new());
        }
        let fields: Vec<_> = self.0.iter().map(|filled| (filled.target, filled.entry.clone())).collect();
        let mut lost = Vec::new();
        for (filled, found) in self.0.iter().zip(surface.read_back(&fields).await?) {
            let ReadBack::Differs(shown) = found else { continue };
            let is_meant = match filled.since {
                Since::Nothing => false,
                Since::Press => {
                    matches!(&filled.entry.value, Value::Text(text) if is_completion(text, &shown))
                }
                Since::Submit => true,
            };
            if !is_meant {
                lost.push((Action::Set { target: filled.target, value: filled.entry.clone() }, shown));
            }
        }
        Ok(lost)
    }

    /// Fails if a field of the form that is being sent no longer holds its value.
    pub async fn unchanged(&self, surface: &dyn Surface, page: &Observation) -> Result<()> {
        let fields: Vec<_> = self.0.iter().map(|filled| (filled.target, filled.entry.clone())).collect();
        for ((target, _), found) in fields.iter().zip(surface.read_back(&fields).await?) {
            let field = page.node(*target);
            if let ReadBack::Differs(shown) = found
                && field.is_some_and(|field| field.value != shown || field.checked.is_some())
            {
                return Err(not_kept(field, &shown));
            }
        }
        Ok(())
    }
}

/// "Acme" made into "Acme Ltd (42)".
fn is_completion(typed: &str, shown: &str) -> bool {
    shown.to_lowercase().strip_prefix(&typed.to_lowercase()).is_some_and(|rest| rest.starts_with([' ', ',']))
}

pub(crate) fn not_kept(field: Option<&Node>, shown: &str) -> Problem {
    let field = field.map_or_else(|| "A field".to_owned(), Node::describe);
    Problem::new(
        Code::ValueNotAccepted,
        format!(
            "The page keeps changing {field} to \"{shown}\", so it was not submitted. Check this row's value, and the order of the steps."
        ),
    )
}

/// What earlier rows put in each field, for sites that bring a draft back.
#[derive(Default)]
pub(crate) struct Leftovers(HashMap<(String, FieldMark), Leftover>);

struct Leftover {
    untouched: Value,
    last: Option<Value>,
}

impl Leftovers {
    const MOST: usize = 2000;

    /// `node` is as it was before `shown` was put in it.
    pub fn remember(&mut self, page: &Observation, node: &Node, entry: &Entry, shown: Option<&str>) {
        if self.0.len() >= Self::MOST {
            self.0.clear();
        }
        let leftover = self.0.entry((page.url.clone(), FieldMark::of(node)));
        leftover.or_insert_with(|| Leftover { untouched: state_of(node), last: None }).last =
            match &entry.value {
                Value::Boolean(_) if node.checked.is_some() => Some(entry.value.clone()),
                _ => shown.map(text_state),
            };
    }

    /// What to put back, if the field still shows an earlier row's value.
    pub fn undo(&self, page: &Observation, node: &Node) -> Option<Value> {
        let leftover = self.0.get(&(page.url.clone(), FieldMark::of(node)))?;
        let now = state_of(node);
        (now != leftover.untouched && leftover.last.as_ref() == Some(&now))
            .then(|| leftover.untouched.clone())
    }
}

fn state_of(node: &Node) -> Value {
    node.checked.map_or_else(|| text_state(&node.value), Value::Boolean)
}

fn text_state(text: &str) -> Value {
    if text.is_empty() { Value::Empty } else { Value::Text(text.to_owned()) }
}
