//! Words that might point at a node, from the plainest to the most specific. The reader judges them.

use super::quoting::{self, holes};
use super::row::{Row, Setting};
use crate::ground::records;
use crate::ground::view::View;
use crate::words::same_text;
use steadyhand_core::page::{Node, Role};

const ORDINALS: [&str; 10] =
    ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"];
/// In words. More is a paragraph, which nobody would quote.
const LONGEST_LABEL: usize = 16;

pub(super) struct Pointer<'a> {
    pub view: &'a View<'a>,
    pub row: &'a Row<'a>,
    pub at: usize,
    /// The inputs that led to this node.
    pub depends_on: &'a [String],
}

pub(super) fn kind(node: &Node) -> Option<&'static str> {
    Some(match node.role {
        _ if node.kind == "icon" => "icon",
        Role::Button | Role::Clickable => "button",
        Role::Link => "link",
        Role::Tab => "tab",
        Role::MenuItem | Role::Option | Role::TreeItem => "item",
        Role::Textbox | Role::Slider | Role::File => "field",
        Role::Select | Role::Combobox => "dropdown",
        Role::Checkbox => "checkbox",
        Role::Radio => "radio button",
        Role::Image => "image",
        _ => return None,
    })
}

impl Pointer<'_> {
    pub fn node(&self) -> &Node {
        &self.view[self.at]
    }

    /// The nodes with the same role and words, itself included.
    pub fn twins(&self) -> Vec<usize> {
        let is_twin =
            |other: &Node| other.role == self.node().role && same_text(other.label(), self.node().label());
        self.view.shown().filter(|&at| is_twin(&self.view[at])).collect()
    }

    pub fn column(&self, at: usize) -> String {
        self.view
            .enclosing(at, &[Role::Cell])
            .map(|cell| records::column(self.view, cell))
            .unwrap_or_default()
    }

    /// The names of the sections around it, nearest first.
    fn sections(&self) -> Vec<&str> {
        let view = self.view;
        let named = view
            .ancestors(self.at)
            .filter(|&above| !view[above].role.is_text() && view[above].role != Role::Row);
        let heading = (0..self.at).rfind(|&before| view[before].role == Role::Heading);
        let names = named.take(3).chain(heading).map(|at| view[at].name.as_str());
        names.filter(|name| !name.is_empty() && *name != self.node().label()).collect()
    }

    /// Quoted, with a name for any of the row's values.
    pub fn quoted(&self, text: &str, is_fixture: bool) -> Option<String> {
        let column = self.column(self.at);
        let caption =
            if column.is_empty() { self.sections().first().copied().unwrap_or_default() } else { &column };
        let template = self.row.template(text, Setting { depends_on: self.depends_on, caption, is_fixture });
        (1..=LONGEST_LABEL).contains(&text.split_whitespace().count()).then(|| quoting::label(&template))
    }

    /// Its own words, and then its other names.
    pub fn labels(&self) -> Vec<String> {
        let node = self.node();
        let is_caption = node.role.is_field() && !matches!(node.role, Role::Checkbox | Role::Radio);
        let texts = std::iter::once(&node.name).chain(node.aliases.iter().take(3));
        let mut labels = Vec::new();
        for text in texts {
            let quoted = self.quoted(text, is_caption);
            let is_in_passing =
                self.view.in_navigation(self.at) && quoted.as_ref().is_some_and(|own| own.starts_with('"'));
            labels.extend(if is_in_passing { self.quoted(text, true) } else { quoted });
        }
        let opening: Vec<&str> = node.name.split_whitespace().collect();
        if opening.len() > LONGEST_LABEL {
            labels.extend(self.quoted(&opening[..LONGEST_LABEL / 2].join(" "), is_caption));
        }
        labels
    }

    /// Every way to point at it by these labels.
    pub fn phrases(&self, labels: &[String]) -> Vec<String> {
        let names = self.record_names();
        let by_value = labels.first().is_some_and(|label| label.contains('{'));
        let mut phrases = if !names.is_empty() {
            self.look_ups(labels, &names)
        } else if by_value || !self.depends_on.is_empty() {
            let valued: Vec<String> = labels.iter().filter(|label| label.contains('{')).cloned().collect();
            let beside = labels
                .iter()
                .filter(|_| !by_value && self.is_one_of_many())
                .map(|label| format!("{label} next to {}", holes(self.depends_on)));
            self.described(&valued).into_iter().chain(beside).collect()
        } else if self.twins().len() > 1 && self.scopes().iter().any(|scope| scope.starts_with("next to {")) {
            // Which one it is turns on the row, so its place among the others says nothing.
            [self.described(labels), self.unnamed()]
                .concat()
                .into_iter()
                .filter(|phrase| phrase.contains('{'))
                .collect()
        } else {
            [self.described(labels), self.unnamed(), self.counted(labels)].concat()
        };
        let mut seen = std::collections::HashSet::new();
        phrases.retain(|phrase| seen.insert(phrase.clone()));
        phrases
    }

    pub fn with_kind(&self, labels: &[String]) -> Vec<String> {
        let kinds = kind(self.node()).into_iter();
        let kinded = kinds.flat_map(|kind| labels.iter().map(move |label| format!("the {label} {kind}")));
        labels.iter().cloned().chain(kinded).collect()
    }

    fn scopes(&self) -> Vec<String> {
        let view = self.view;
        let sections = self.sections().into_iter().filter_map(|name| self.quoted(name, false));
        let mut scopes: Vec<String> = sections.map(|name| format!("under {name}")).collect();
        if view.enclosing(self.at, &[Role::Dialog]).is_some() {
            scopes.push("in the dialog".into());
        }
        if view.in_navigation(self.at) {
            scopes.push("in the menu".into());
        }
        let is_words = |&at: &usize| view[at].role.is_text() && !view.subtree(at).contains(&self.at);
        match view.row_of(self.at) {
            Some(row) => {
                let cells =
                    view.subtree(row).filter(is_words).filter_map(|at| self.quoted(&view[at].name, false));
                scopes.extend(cells.take(3).map(|words| format!("in the row for {words}")));
            }
            None => {
                let before = (self.at.saturating_sub(2)..self.at).rfind(is_words);
                scopes.extend(
                    before
                        .and_then(|at| self.quoted(&view[at].name, false))
                        .map(|words| format!("next to {words}")),
                );
            }
        }
        scopes
    }

    fn described(&self, labels: &[String]) -> Vec<String> {
        let heads = self.with_kind(&labels[..labels.len().min(1)]);
        let scopes = self.scopes();
        let scoped = heads.iter().flat_map(|head| scopes.iter().map(move |scope| format!("{head} {scope}")));
        self.with_kind(labels).into_iter().chain(scoped).collect()
    }

    /// For what has no words of its own.
    fn unnamed(&self) -> Vec<String> {
        let Some(kind) = kind(self.node()).filter(|_| self.node().name.is_empty()) else { return Vec::new() };
        let scoped = self.scopes().into_iter().map(|scope| format!("the {kind} {scope}"));
        scoped.chain([format!("the {kind}")]).collect()
    }

    /// By where it is, and last by how many come before it.
    fn counted(&self, labels: &[String]) -> Vec<String> {
        let (node, screen) = (self.node(), self.view.page.viewport);
        let head =
            labels.first().map(String::as_str).into_iter().chain(kind(node)).collect::<Vec<_>>().join(" ");
        let mut phrases = Vec::new();
        if node.rect.width > 0 && self.view.row_of(self.at).is_none() && !node.role.is_field() {
            let side = if 2 * node.rect.x < screen.width { "left" } else { "right" };
            let end = if 2 * node.rect.y < screen.height { "top" } else { "bottom" };
            phrases.push(format!("the {head} in the {end} {side} corner"));
        }
        let twins = self.twins();
        let likeliest = twins.iter().position(|&at| at == self.at).and_then(|place| ORDINALS.get(place));
        let ordinals = likeliest.into_iter().chain(&ORDINALS).chain(&["last"]);
        phrases.extend(ordinals.map(|ordinal| format!("the {ordinal} {head}")));
        phrases
    }
}
