//! Finds the values that a page gives a name to.

use super::view::View;
use super::{prose, records};
use crate::words::{mentions, similarity, terms};
use steadyhand_core::page::{Role, Tone};
use steadyhand_core::tool::OutputType;

const LEAST: f32 = 0.62;

pub(crate) struct Sought<'a> {
    /// The terms of each thing that the value is called.
    pub names: Vec<Vec<String>>,
    pub kind: OutputType,
    /// The row's own values, which are no new identifier.
    pub echoes: &'a [String],
    /// The rows whose cells may be read.
    pub rows: Vec<usize>,
}

#[derive(Debug, Clone)]
pub(crate) struct Sighting {
    pub text: String,
    /// `None` for the address.
    pub at: Option<usize>,
    pub score: f32,
}

impl Sought<'_> {
    fn is_id(&self) -> bool {
        self.names.iter().any(|name| prose::is_id(name))
    }

    fn fit(&self, label: &str) -> f32 {
        if label.len() > 80 {
            return 0.0;
        }
        // Alone, "No." is a word of its own only with its full stop.
        let label = terms(if matches!(label, "No." | "#") { "number" } else { label });
        let alike = self.names.iter().map(|name| similarity(name, &label)).fold(0.0, f32::max);
        if self.is_id() && prose::is_only_id(&label) { alike.max(0.72) } else { alike }
    }
}

pub(crate) fn sightings(view: &View, sought: &Sought) -> Vec<Sighting> {
    let mut found = Vec::new();
    let mut note = |text: &str, at: Option<usize>, score: f32| {
        let text = text.trim();
        let is_sure = score >= 0.95;
        let is_no_id = sought.is_id()
            && (!is_sure && sought.echoes.iter().any(|echo| echo == text)
                || !text.contains(|c: char| c.is_ascii_digit()) && (!is_sure || text.contains(' ')));
        if score >= LEAST && !text.is_empty() && !is_no_id {
            found.push(Sighting { text: text.to_owned(), at, score });
        }
    };
    for at in view.shown() {
        let node = &view[at];
        if node.role.is_field() && !node.is_password() && view.enclosing(at, &[Role::Navigation]).is_none() {
            let shown =
                node.checked.map_or(node.value.as_str(), |checked| if checked { "yes" } else { "no" });
            let group = view
                .enclosing(at, &[Role::Group])
                .filter(|_| node.role == Role::Radio && node.checked == Some(true));
            match group {
                Some(group) => note(node.label(), Some(at), sought.fit(&view[group].name)),
                None => note(shown, Some(at), 0.96 * sought.fit(node.label())),
            }
            for alias in node.aliases.iter().filter(|_| view.page.is_app() && node.kind != "multiline") {
                note(shown, Some(at), 0.8 * sought.fit(alias));
            }
        }
        if view.page.is_app() && node.kind == "multiline" {
            pairs(&node.value)
                .into_iter()
                .for_each(|(label, value)| note(value, Some(at), sought.fit(label.trim())));
            for (line, name) in node
                .value
                .lines()
                .take(500)
                .flat_map(|line| sought.names.iter().map(move |name| (line, name)))
            {
                for (token, tie) in prose::tokens(line, name, sought.kind, sought.echoes, false) {
                    note(&token, Some(at), tie.min(0.9));
                }
            }
        }
        if !node.role.is_text() || view.in_navigation(at) && node.role != Role::Message {
            continue;
        }
        let column = if matches!(node.role, Role::Cell | Role::HeaderCell) {
            records::column(view, at)
        } else {
            String::new()
        };
        let row = view.enclosing(at, &[Role::Row]);
        let is_in_record = row.is_some_and(|row| {
            view.children(row).any(|cell| !view[cell].column.is_empty())
                && records::cells(view, row).len() > 2
        });
        let is_own = row.is_some_and(|row| sought.rows.contains(&row));
        if is_own {
            note(&view.text(at), Some(at), 0.97 * sought.fit(&column));
        }
        if let Some(value) = value_after(view, at)
            .filter(|_| !is_in_record || sought.fit(&node.name) >= 0.95 && !sought.is_id())
        {
            note(
                &view.text(value),
                Some(value),
                sought.fit(&node.name) * if node.role == Role::Heading { 0.85 } else { 1.0 },
            );
        }
        if is_in_record || node.name.len() > 600 {
            continue;
        }
        for (label, value) in pairs(&node.name) {
            let is_sentence = sought.is_id() && value.contains(' ')
                || sought.kind == OutputType::Number && value.split(' ').count() > 2;
            if !is_sentence {
                note(value, Some(at), sought.fit(label));
            }
        }
        let announces = node.tone == Some(Tone::Success)
            || mentions(
                &node.name,
                "successfully|created|submitted|saved|filed|received|registered|added|recorded|thank you|logged|lodged",
            );
        for name in &sought.names {
            for (token, tie) in prose::tokens(&node.name, name, sought.kind, sought.echoes, announces) {
                note(&token, Some(at), tie + if announces { 0.05 } else { 0.0 });
            }
            let links = view
                .subtree(at)
                .filter(|&inner| view[inner].role == Role::Link && announces && sought.is_id());
            for token in links.filter_map(|link| prose::in_address(&view[link].url, name, sought.echoes)) {
                note(&token, Some(at), LEAST + 0.02);
            }
        }
    }
    for name in sought.names.iter().filter(|_| sought.is_id()) {
        if let Some(token) = prose::in_address(&view.page.url, name, sought.echoes) {
            note(&token, None, LEAST);
        }
    }
    found
}

/// The text that follows a label: a `dd`, the next cell, the next block.
fn value_after(view: &View, label: usize) -> Option<usize> {
    let node = &view[label];
    let next = view.subtree(label).end;
    let value = view.page.nodes.get(next).filter(|value| value.parent == node.parent && !value.concealed)?;
    let is_pair = match (node.role, value.role) {
        (Role::HeaderCell | Role::Cell, Role::Cell) => true,
        (
            Role::Text | Role::Heading | Role::HeaderCell,
            Role::Text | Role::Heading | Role::Link | Role::Message,
        ) => !value.name.ends_with(':') && value.name.len() <= 300,
        // An app's dialog of figures.
        (Role::Message, Role::Message) => view.page.is_app() && value.name.starts_with(char::is_numeric),
        _ => false,
    };
    (is_pair && !node.name.is_empty() && !node.name.contains(|c: char| c.is_ascii_digit())).then_some(next)
}

/// Each "Label: value" and "the label is value" in a text.
fn pairs(text: &str) -> Vec<(&str, &str)> {
    let parts = text.split(['\n', '|', '·', '•', ';']).flat_map(|part| part.split(". "));
    let parts =
        parts.flat_map(
            |part| if part.matches(": ").count() > 1 { part.split(", ").collect() } else { vec![part] },
        );
    parts
        .filter_map(|part| {
            part.split_once(':').or_else(|| part.split_once(" is now ")).or_else(|| part.split_once(" is "))
        })
        .map(|(label, value)| (label, value.trim().trim_end_matches(['.', '!'])))
        .collect()
}
