//! Words that might point at a node, from the plainest to the most specific. The reader judges them.

use super::beats::Beat;
use super::quoting::{self, holes};
use super::row::{Row, Setting};
use crate::ground::records;
use crate::ground::view::View;
use crate::intent::{self, Intent};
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

/// The beat acts on a record that shows one of the row's values.
pub(super) fn is_look_up(beat: &Beat, row: &Row) -> bool {
    let view = View::new(&beat.page);
    let pointer = |at| Pointer { view: &view, row, at, depends_on: &beat.depends_on };
    beat.at().is_some_and(|at| !pointer(at).record_names().is_empty())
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
    fn node(&self) -> &Node {
        &self.view[self.at]
    }

    /// The nodes with the same role and words, itself included.
    fn twins(&self) -> Vec<usize> {
        let is_twin =
            |other: &Node| other.role == self.node().role && same_text(other.label(), self.node().label());
        self.view.shown().filter(|&at| is_twin(&self.view[at])).collect()
    }

    /// The row, list item or card that it belongs to.
    fn record(&self) -> Option<usize> {
        let view = self.view;
        let is_card = |&group: &usize| {
            let is_outside = |twin: &usize| !view.subtree(group).contains(twin);
            self.node().role.is_pressable() && self.twins().iter().any(is_outside)
        };
        let card = || view.enclosing(self.at, &[Role::Group]).filter(is_card);
        // A row that holds a whole table or form only lays the page out.
        let is_layout = |row: usize| view.subtree(row).any(|at| view[at].role == Role::Table);
        view.row_of(self.at)
            .filter(|&row| !is_layout(row))
            .or_else(card)
            .filter(|_| !view.in_navigation(self.at))
    }

    /// Best first: the row's values that its record shows.
    pub fn record_names(&self) -> Vec<String> {
        let view = self.view;
        let Some(record) = self.record() else { return Vec::new() };
        // What a field holds was put there by this run.
        let is_entered = |at: usize| {
            view[at].role == Role::Cell
                && view.subtree(at).any(|inner| !view[inner].value.is_empty() && view[inner].role.is_field())
                || view[at].role.is_field() && !matches!(view[at].role, Role::Checkbox | Role::Radio)
        };
        let is_whole_row = |at: usize| view[at].role == Role::Row;
        let texts = view.subtree(record).filter(|&at| !is_entered(at) && !is_whole_row(at));
        let texts: Vec<_> = texts.map(|at| (view[at].name.as_str(), self.column(at))).collect();
        self.row.shown_by(&texts, self.depends_on)
    }

    fn column(&self, at: usize) -> String {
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
                .filter(|_| !by_value)
                .map(|label| format!("{label} next to {}", holes(self.depends_on)));
            self.described(&valued).into_iter().chain(beside).collect()
        } else {
            [self.described(labels), self.unnamed(), self.counted(labels)].concat()
        };
        let mut seen = std::collections::HashSet::new();
        phrases.retain(|phrase| seen.insert(phrase.clone()));
        phrases
    }

    fn with_kind(&self, labels: &[String]) -> Vec<String> {
        let kinds = kind(self.node()).into_iter();
        let kinded = kinds.flat_map(|kind| labels.iter().map(move |label| format!("the {label} {kind}")));
        labels.iter().cloned().chain(kinded).collect()
    }

    fn scopes(&self) -> Vec<String> {
        let view = self.view;
        let sections = self.sections().into_iter().filter_map(|name| self.quoted(name, true));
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
                    view.subtree(row).filter(is_words).filter_map(|at| self.quoted(&view[at].name, true));
                scopes.extend(cells.take(3).map(|words| format!("in the row for {words}")));
            }
            None => {
                let before = (self.at.saturating_sub(2)..self.at).rfind(is_words);
                scopes.extend(
                    before
                        .and_then(|at| self.quoted(&view[at].name, true))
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

    /// In a record, only the words that any other record would have too.
    fn look_ups(&self, labels: &[String], names: &[String]) -> Vec<String> {
        let node = self.node();
        let is_deed = |text: &str| intent::of(text) != Intent::Unknown;
        let is_everywhere = self.twins().len() > 1 && !node.role.is_text();
        let is_lasting = |label: &&String| {
            let is_control = node.role == Role::Button || node.role.is_field() || node.kind == "icon";
            let is_plain =
                !label.contains(|letter: char| letter.is_ascii_digit()) && label.split(' ').count() <= 3;
            !label.contains('{') && (is_everywhere || is_plain && (is_control || is_deed(label)))
        };
        let mut heads: Vec<String> = labels.iter().filter(is_lasting).cloned().collect();
        let verb = node.label().split_whitespace().next().filter(|verb| is_deed(verb));
        let verb = verb.and_then(|verb| self.quoted(verb, true));
        // "Edit Dana Lee" is "Edit" in another row.
        let is_alone = !is_everywhere
            && self.view.row_of(self.at).is_some_and(|row| {
                self.view[row].parent.is_some_and(|holder| records::rows_of(self.view, holder).len() > 1)
            });
        heads.splice(if is_alone { 0..0 } else { heads.len()..heads.len() }, verb);
        let column = self.quoted(&self.column(self.at), true);
        heads.extend(column.clone().filter(|_| node.role.is_field() || node.role == Role::Cell));
        let mut heads = self.with_kind(&heads);
        if let Some(kind) = kind(node) {
            heads.extend(column.map(|column| format!("the {kind} under {column}")));
            heads.push(format!("the {kind}"));
        }
        let telling =
            names.iter().filter(|name| self.depends_on.contains(name) || self.row.tool.key.contains(name));
        let fewest = telling.count().max(1);
        let mut phrases = Vec::new();
        for names in (fewest..=names.len()).take(3).map(|count| &names[..count]) {
            let own = labels.iter().filter(|label| label.contains('{')).take(1);
            // "{name} – Leeds" is only {name} in another row.
            let own = own.flat_map(|label| names.iter().filter(|name| quoting::names(label, name)));
            let own: Vec<String> = own.map(|name| quoting::hole(name)).collect();
            let own = if node.label().split(' ').next().is_some_and(is_deed) && node.label().contains(' ') {
                Vec::new()
            } else {
                self.with_kind(&own)
            };
            if names.len() == 1 {
                phrases.extend(own.iter().cloned());
            }
            let scope = format!("in the row for {}", holes(names));
            phrases.extend(own.iter().chain(&heads).map(|head| format!("{head} {scope}")));
            phrases.extend(labels.iter().filter(|label| label.contains('{')).take(1).cloned());
        }
        phrases
    }
}
