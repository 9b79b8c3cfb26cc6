//! Words by which the reader might find an output where it was read.

use super::beats::Beat;
use super::pointing::Pointer;
use super::quoting::{self, holes};
use super::row::{Row, Setting};
use super::same::scalar;
use crate::ground::records;
use crate::ground::view::View;
use crate::words::holds;
use steadyhand_core::action::Action;
use steadyhand_core::page::Role;

pub(super) fn lines(beat: &Beat, row: &Row) -> Vec<String> {
    let Action::Extract { output, value, from } = &beat.action else { return Vec::new() };
    let view = View::new(&beat.page);
    let given = from.iter().filter_map(|target| beat.page.position(*target));
    let things = match scalar(value) {
        Some(text) => {
            let showing = view.shown().filter(|&at| view[at].role.is_text() && holds(&view[at].name, &text));
            one_value(&view, &given.chain(showing).take(3).collect::<Vec<_>>(), &text, output, row)
        }
        None => many(&view, &given.chain(records::holders(&view)).take(3).collect::<Vec<_>>(), output, row),
    };
    let things: indexmap::IndexSet<String> = things.into_iter().collect();
    things.into_iter().map(|thing| format!("Read {thing} as {output}.")).collect()
}

/// A caption, if it would be there for another row too.
fn caption(text: &str, row: &Row) -> Option<String> {
    let template = row.template(text.trim(), Setting { is_fixture: true, ..Setting::default() });
    let is_lasting =
        template.names().next().is_none() && !text.contains(|letter: char| letter.is_ascii_digit());
    (is_lasting && (1..=8).contains(&text.split_whitespace().count()))
        .then(|| format!("the {}", quoting::label(&template)))
}

fn one_value(view: &View, places: &[usize], text: &str, output: &str, row: &Row) -> Vec<String> {
    let own_name = output.replace('_', " ");
    let mut things = Vec::new();
    for &at in places {
        let node = &view[at];
        let column =
            view.enclosing(at, &[Role::Cell]).map(|cell| records::column(view, cell)).unwrap_or_default();
        let before =
            (0..at).rev().find(|&before| view[before].parent == node.parent).map(|at| view[at].name.as_str());
        let lead: Vec<&str> =
            node.name.split_once(text).map_or("", |(lead, _)| lead).split_whitespace().collect();
        let leads = (1..=lead.len().min(3)).map(|count| lead[lead.len() - count..].join(" "));
        let mut captions: Vec<String> = vec![column.clone()];
        captions.extend(node.role.is_field().then(|| node.label().to_owned()));
        captions
            .extend((node.name == text && column.is_empty()).then(|| before.unwrap_or_default().to_owned()));
        captions.extend(lead.last().filter(|last| last.ends_with(':')).map(|_| lead.join(" ")));
        captions.push(own_name.clone());
        captions.extend(leads);
        let labels: Vec<String> = captions
            .iter()
            .filter(|words| !holds(words, text))
            .filter_map(|words| caption(words, row))
            .collect();
        let names = Pointer { view, row, at, depends_on: &[] }.record_names();
        for names in (1..=names.len()).filter(|_| !column.is_empty()).map(|count| &names[..count]) {
            things.extend(
                labels.iter().take(1).map(|label| format!("{label} in the row for {}", holes(names))),
            );
        }
        things.extend(labels.iter().cloned());
        for section in sections(view, at, row) {
            things.extend(labels.iter().take(2).map(|label| format!("{label} under {section}")));
        }
        if node.role == Role::Link {
            things.extend(caption(node.label(), row).map(|label| format!("{label} link")));
        }
    }
    things.extend(caption(&own_name, row));
    things.extend(["the message", "the heading", "the page's URL", "the page title"].map(String::from));
    things
}

fn sections(view: &View, at: usize, row: &Row) -> Vec<String> {
    let group = view.enclosing(at, &[Role::Group, Role::Table, Role::List]);
    let heading = (0..at).rfind(|&before| view[before].role == Role::Heading);
    let captions = group.into_iter().chain(heading).filter_map(|at| caption(&view[at].name, row));
    captions.map(|caption| caption.replacen("the ", "", 1)).collect()
}

fn many(view: &View, places: &[usize], output: &str, row: &Row) -> Vec<String> {
    let mut things = Vec::new();
    for &at in places {
        let holder = view.enclosing(at, &[Role::Table, Role::List]).unwrap_or(at);
        let whole = if view[holder].role == Role::List { "the list" } else { "the table" };
        let headers = view.subtree(holder).filter(|&inner| view[inner].role == Role::HeaderCell).take(12);
        let columns = headers
            .filter_map(|header| caption(&view[header].name, row))
            .map(|label| format!("{label} column"));
        let heads: Vec<String> = std::iter::once(whole.to_owned()).chain(columns).collect();
        // Named where it can be, since another row's page may have more tables.
        let is_alone = records::holders(view).len() == 1;
        for section in sections(view, holder, row).into_iter().filter(|_| !is_alone) {
            things.extend(heads.iter().map(|head| format!("{head} under {section}")));
        }
        things.extend(heads);
    }
    things.extend(caption(&output.replace('_', " "), row));
    let on_this_page: Vec<String> = things.iter().map(|thing| format!("{thing} on this page")).collect();
    [things, on_this_page].concat()
}
