//! Points at a node by way of its record: the row, list item or card that shows the row's values.

use super::beats::Beat;
use super::pointing::{Pointer, kind};
use super::quoting::{self, holes};
use super::row::Row;
use crate::ground::records;
use crate::ground::view::View;
use crate::intent::{self, Intent};
use crate::words::holds;
use steadyhand_core::page::Role;
use steadyhand_core::value::Value;

/// The beat acts on a record that shows one of the row's values.
pub(super) fn is_look_up(beat: &Beat, row: &Row) -> bool {
    let view = View::new(&beat.page);
    let pointer = |at| Pointer { view: &view, row, at, depends_on: &beat.depends_on };
    beat.at().is_some_and(|at| !pointer(at).record_names().is_empty())
}

impl Pointer<'_> {
    /// It has twins, and the page shows the values that led to it, as with cards that have no markup.
    pub fn is_one_of_many(&self) -> bool {
        let is_shown = |name: &String| !records::marks(self.view, &self.row.inputs[name]).is_empty();
        self.twins().len() > 1 && self.depends_on.iter().all(is_shown)
    }

    /// Whether the inputs said what to do in its record, such as Approve or Reject, and not only which record.
    pub fn is_judged(&self, is_literal_entry: bool) -> bool {
        let view = self.view;
        let Some(record) = self.record() else { return false };
        let decides = |at: usize| {
            view[at].role.is_pressable()
                && matches!(intent::of(view[at].label()), Intent::Decide | Intent::File)
        };
        let has_rival = decides(self.at) && view.subtree(record).any(|at| at != self.at && decides(at));
        let shown = Pointer { depends_on: &[], ..*self }.record_names();
        let is_code = |name: &String| matches!(self.row.inputs.get(name), Some(Value::Text(text)) if text.contains(|letter: char| letter.is_ascii_digit()) && !text.contains(' '));
        let identifies = |name: &String| self.row.tool.key.contains(name) || is_code(name);
        let is_identified = is_literal_entry || has_rival && shown.iter().any(identifies);
        is_identified && !self.depends_on.iter().all(identifies)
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

    /// In a record, only the words that any other record would have too.
    pub fn look_ups(&self, labels: &[String], names: &[String]) -> Vec<String> {
        let node = self.node();
        let is_deed = |text: &str| intent::of(text) != Intent::Unknown;
        let is_everywhere = self.twins().len() > 1 && !node.role.is_text();
        let record = self.record().map_or(0..0, |record| self.view.subtree(record));
        let has_siblings = self
            .view
            .row_of(self.at)
            .and_then(|row| self.view[row].parent)
            .is_some_and(|holder| records::rows_of(self.view, holder).len() > 1);
        let is_lasting = |label: &&String| {
            let mut texts = record
                .clone()
                .filter(|&at| self.view[at].role.is_text() && !self.view.subtree(at).contains(&self.at));
            let is_own = label.contains(|letter: char| letter.is_ascii_digit())
                || label.split(' ').count() > 3
                || texts.any(|at| self.view[at].role != Role::Text && holds(label, &self.view[at].name));
            let is_control =
                node.role == Role::Button || node.kind == "icon" || node.role.is_field() && !has_siblings;
            !label.contains('{') && (is_everywhere || !is_own && (is_control || is_deed(label)))
        };
        let mut heads: Vec<String> = labels.iter().filter(is_lasting).cloned().collect();
        let verb = node.label().split_whitespace().next().filter(|verb| is_deed(verb));
        // "Edit Dana Lee" is "Edit" in another row.
        let place = if has_siblings && !is_everywhere { 0 } else { heads.len() };
        heads.splice(place..place, verb.and_then(|verb| self.quoted(verb, true)));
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
