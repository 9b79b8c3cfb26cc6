//! Picks the one node that some words point at, or says why there is none.

use super::scope::{self, prefer};
use super::view::View;
use super::wanted::{Area, Wanted};
use super::{banner, records, score};
use crate::plan::Kind;
use crate::words::{similarity, terms};
use std::collections::HashSet;
use std::sync::Arc;
use steadyhand_core::page::{Role, Target};
use steadyhand_core::value::Value;

/// Below this, a label is not a match.
const LEAST: f32 = 0.52;
/// What the winner must lead by.
const MARGIN: f32 = 0.035;
/// From here up, the words are the same.
pub(crate) const EXACT: f32 = 0.93;

/// What is to be done with the node, which decides the roles that will do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Use {
    Press,
    Tick,
    See,
}

/// What the run so far says about which twin is meant.
#[derive(Default)]
pub(crate) struct Context {
    /// The field filled last.
    pub filled: Option<usize>,
    /// The row that a loop is on.
    pub row: Option<usize>,
    /// The values that identify the sheet's row.
    pub own_values: Vec<Value>,
    /// What was in sight before the last press, if that left the document in place.
    pub seen: Option<Arc<HashSet<Target>>>,
    /// Menus and sections that this step has opened by name.
    pub opened: Vec<String>,
    /// What the job is about.
    pub topic: String,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Found {
    One { at: usize, score: f32 },
    Several(Vec<usize>),
    Nothing,
}

pub(crate) fn find(view: &View, readings: &[Wanted], usage: Use, context: &Context) -> Found {
    let topic = terms(&format!("{} {}", view.topic(), context.topic));
    let banner = banner::consent(view);
    let mut best: (f32, Found) = (0.0, Found::Nothing);
    for wanted in readings.iter().filter(|wanted| !wanted.is_value || !wanted.label.is_empty()) {
        let fit = |at: usize| {
            let words =
                if wanted.label.is_empty() && wanted.kind == Some(Kind::Item) && is_new(view, at, context) {
                    // What a press has just shown is a menu, however it is marked up.
                    if view[at].role.is_pressable() { 0.9 } else { unnamed(view, at, wanted) }
                } else if wanted.label.is_empty() {
                    unnamed(view, at, wanted)
                } else {
                    score::label(view, at, wanted, &topic)
                };
            let fit = if words < LEAST { 0.0 } else { words * role_fit(view, at, wanted, usage, words) };
            if fit > 0.0 { fit * standing(view, at, banner.as_ref()) } else { 0.0 }
        };
        let scores: Vec<f32> = view
            .all()
            .map(|at| if role_fit(view, at, wanted, usage, 1.0) > 0.0 { fit(at) } else { 0.0 })
            .collect();
        // A cell has its link's words, and the link is what is meant.
        let is_innermost = |at: usize| view.subtree(at).skip(1).all(|inner| scores[inner] < scores[at]);
        let mut nodes: Vec<usize> = view.all().filter(|&at| scores[at] > 0.0 && is_innermost(at)).collect();
        let only = sole_exact(view, &nodes, &scores).filter(|_| usage == Use::Press);
        confine_if_marked(view, &mut nodes, wanted, context, |at| scores[at] >= 0.85);
        if nodes.is_empty() && !wanted.is_value {
            nodes.extend(only.filter(|&at| wanted.areas.iter().all(|area| scope::is_loose(view, area, at))));
        }
        let top = nodes.iter().map(|&at| scores[at]).fold(0.0, f32::max);
        nodes.retain(|&at| scores[at] > top - MARGIN);
        let found = match settle(view, nodes, wanted, context).as_slice() {
            [] => continue,
            [at] => Found::One { at: *at, score: top },
            several => Found::Several(several.to_vec()),
        };
        if top >= EXACT {
            return found;
        }
        if top > best.0 {
            best = (top, found);
        }
    }
    best.1
}

/// The one control with exactly these words, if it belongs to no record and decides nothing.
fn sole_exact(view: &View, nodes: &[usize], scores: &[f32]) -> Option<usize> {
    let mut exact = nodes.iter().copied().filter(|&at| scores[at] >= EXACT && view[at].role.is_pressable());
    exact.next().filter(|&at| {
        exact.next().is_none()
            && view.row_of(at).is_none_or(|card| {
                view[card].role != Role::Row
                    && view[at].role == Role::Link
                    && crate::intent::opens_new(view[at].label())
            })
            && crate::intent::of(view[at].label()) != crate::intent::Intent::Decide
    })
}

/// Keeps the nodes that lie where the words say.
pub(crate) fn confine(view: &View, nodes: &mut Vec<usize>, wanted: &Wanted, context: &Context) {
    for area in &wanted.areas {
        scope::confine(view, nodes, area, context);
    }
    if let Some(row) = context.row.filter(|_| !wanted.seeks_record()) {
        nodes.retain(|&at| {
            view.row_of(at).is_none_or(|own| own == row || view[own].parent != view[row].parent)
        });
    }
}

/// An app's panes and groups often bear no name that can be read. Then the very words count anywhere in sight.
pub(crate) fn confine_if_marked(
    view: &View,
    nodes: &mut Vec<usize>,
    wanted: &Wanted,
    context: &Context,
    is_exact: impl Fn(usize) -> bool,
) {
    let mut exact: Vec<usize> =
        nodes.iter().copied().filter(|&at| is_exact(at) && !view[at].concealed).collect();
    confine(view, nodes, wanted, context);
    if !view.page.is_app() || !nodes.is_empty() {
        return;
    }
    let is_unmarked = |area: &Area| match area {
        Area::Under(name) | Area::Beside(name) => {
            let marks = |&at: &usize| !view[at].concealed && score::label(view, at, name, &[]) >= EXACT;
            !name.is_value && !view.all().any(|at| marks(&at))
        }
        _ => false,
    };
    let areas = wanted.areas.iter().filter(|area| !is_unmarked(area)).cloned().collect();
    confine(view, &mut exact, &Wanted { areas, ..wanted.clone() }, context);
    *nodes = exact;
}

fn is_new(view: &View, at: usize, context: &Context) -> bool {
    context.seen.as_ref().is_some_and(|seen| !seen.contains(&view[at].target) && !view[at].concealed)
}

fn unnamed(view: &View, at: usize, wanted: &Wanted) -> f32 {
    match wanted.kind {
        Some(Kind::Page) => 0.0,
        Some(kind) if score::is_kind(view, at, kind) => 0.8,
        Some(Kind::Menu) if score::is_kind(view, at, Kind::Icon) => 0.6,
        Some(Kind::Icon)
            if view[at].role == Role::Button && view[at].rect.width <= 2 * view[at].rect.height =>
        {
            0.6
        }
        _ => 0.0,
    }
}

fn role_fit(view: &View, at: usize, wanted: &Wanted, usage: Use, words: f32) -> f32 {
    let role = view[at].role;
    let fit = match (usage, role) {
        (Use::See, _) => 1.0,
        (Use::Tick, Role::Checkbox) => 1.0,
        (Use::Tick, Role::Radio) => 0.95,
        (Use::Tick, _) if view[at].checked.is_some() => 0.95,
        (Use::Tick, _) => 0.0,
        // A tab or a step of a path may bear the name of the row that is meant.
        (Use::Press, Role::Cell | Role::ListItem) if words >= EXACT && means_a_row(view, wanted) => 1.04,
        (Use::Press, _) if role.is_pressable() || matches!(role, Role::Checkbox | Role::Radio) => 1.0,
        (Use::Press, _)
            if role.is_field()
                && wanted.kind.is_some_and(|kind| {
                    score::is_kind(view, at, kind) && kind != Kind::Item && kind != Kind::Row
                }) =>
        {
            1.0
        }
        (Use::Press, _) if role.is_field() && words >= EXACT => 0.6,
        (Use::Press, Role::Image) => 0.7,
        // In an app, a row is selected by a click on its words.
        (Use::Press, Role::Cell | Role::ListItem) if view.page.is_app() && words >= EXACT => 0.955,
        // Text may react to the pointer with no sign of it.
        (Use::Press, _)
            if role.is_text() && (words >= EXACT || wanted.is_value || wanted.label.is_empty()) =>
        {
            0.55
        }
        (Use::Press, _) => 0.0,
    };
    let is_other_kind = wanted.kind.is_some_and(|kind| !score::is_kind(view, at, kind));
    if is_other_kind { fit * 0.95 } else { fit }
}

fn means_a_row(view: &View, wanted: &Wanted) -> bool {
    let is_list = |area: &Area| matches!(area, Area::Within(Kind::List | Kind::Table));
    view.page.is_app() && (wanted.is_value && wanted.kind.is_none() || wanted.areas.iter().any(is_list))
}

/// What is out of reach counts for less. A consent banner will be put away, so its cover does not count.
fn standing(view: &View, at: usize, banner: Option<&banner::Banner>) -> f32 {
    let node = &view[at];
    let cover = match banner {
        Some(banner) if banner.nodes.contains(&at) => 0.95,
        None if node.covered => 0.5,
        _ => 1.0,
    };
    // While an app shows a dialog, that is what the steps speak of.
    let is_beside_dialog = view.page.is_app()
        && !node.covered
        && view.dialog().is_some_and(|dialog| !view.subtree(dialog).contains(&at))
        && view.enclosing(at, &[Role::Menu]).is_none();
    match (node.concealed, is_beside_dialog) {
        (true, true) => cover * 0.6,
        (true, false) => cover * 0.85,
        (false, true) => cover * 0.9,
        (false, false) => cover,
    }
}

/// Narrows equally good nodes by everything else that is known.
pub(crate) fn settle(view: &View, mut nodes: Vec<usize>, wanted: &Wanted, context: &Context) -> Vec<usize> {
    let is_new = |at: usize| is_new(view, at, context);
    let outer: HashSet<usize> = nodes.iter().flat_map(|&at| view.ancestors(at)).collect();
    nodes.retain(|at| !outer.contains(at));
    if wanted.label.is_empty() && matches!(wanted.kind, Some(Kind::Item | Kind::Row)) {
        prefer(&mut nodes, is_new);
        if !wanted
            .areas
            .iter()
            .any(|area| matches!(area, Area::Within(Kind::Menu) | Area::Place { .. } | Area::Under(_)))
        {
            prefer(&mut nodes, |at| !view.in_navigation(at));
        }
        nodes.retain(|&at| view.enclosing(at, &[Role::Row]).is_none_or(|row| records::is_data(view, row)));
        // A row is opened by its link, and not by its tick box or its "Delete".
        prefer(&mut nodes, |at| view[at].role.is_pressable());
        nodes.retain(|&at| crate::intent::of(view[at].label()) != crate::intent::Intent::Decide);
        nodes.dedup_by(|later, earlier| {
            view.row_of(*later).is_some() && view.row_of(*later) == view.row_of(*earlier)
        });
    }
    for area in &wanted.areas {
        scope::break_tie(view, &mut nodes, wanted, area);
    }
    if let Some(ordinal) = wanted.ordinal {
        return scope::nth(&nodes, ordinal).into_iter().collect();
    }
    if nodes.len() < 2 {
        return nodes;
    }
    prefer(&mut nodes, |at| !view[at].disabled || view.row_of(at).is_some());
    if wanted.is_value {
        // Two records of one name stay two, unless the rest of the row tells them apart.
        let rows = records::best_for(view, &context.own_values);
        prefer(&mut nodes, |at| view.row_of(at).is_some_and(|row| rows.contains(&row)));
    } else {
        if let Some(dialog) = view.dialog() {
            prefer(&mut nodes, |at| view.subtree(dialog).contains(&at));
        }
        if let Some(filled) = context.filled {
            prefer(&mut nodes, |at| view.form_around(filled).contains(&at));
            prefer(&mut nodes, |at| view.row_of(at).is_some() && view.row_of(at) == view.row_of(filled));
        }
        if nodes.iter().all(|&at| view.enclosing(at, &[Role::Row]).is_none()) {
            prefer(&mut nodes, is_new);
        }
        let rows = context.row.map_or_else(|| records::best_for(view, &context.own_values), |row| vec![row]);
        prefer(&mut nodes, |at| view.row_of(at).is_some_and(|row| rows.contains(&row)));
        if context.filled.is_some() {
            prefer(&mut nodes, |at| !view.in_navigation(at));
        }
        let here = view.page.url.split(['?', '#']).next().unwrap_or_default();
        if nodes.iter().all(|&at| view[at].role == Role::Link) {
            prefer(&mut nodes, |at| view[at].url.starts_with(here) && view[at].url.len() > here.len());
        }
    }
    if view.page.is_app() {
        settle_in_app(view, &mut nodes);
    }
    if nodes.iter().all(|&at| are_twins(view, nodes[0], at)) {
        nodes.truncate(1);
    }
    nodes
}

fn settle_in_app(view: &View, nodes: &mut Vec<usize>) {
    if let Some(dialog) = view.dialog() {
        prefer(nodes, |at| view.subtree(dialog).contains(&at));
    }
    prefer(nodes, |at| !view[at].disabled);
    let all = |is_so: &dyn Fn(usize) -> bool| nodes.iter().all(|&at| is_so(at));
    // Of a toolkit's nameless menu buttons, the main one is at the top right.
    if all(&|at| view[at].name == "Menu" && view[at].role == Role::Button) {
        nodes.sort_by_key(|&at| 4 * view[at].rect.y - view[at].rect.x);
        nodes.truncate(1);
    // One row that shows the words twice.
    } else if all(&|at| {
        view[at].role.is_text() && view.row_of(at).is_some() && view.row_of(at) == view.row_of(nodes[0])
    }) {
        nodes.truncate(1);
    }
}

/// Two ways to do the very same thing.
fn are_twins(view: &View, one: usize, other: usize) -> bool {
    let (first, second) = (&view[one], &view[other]);
    let same_address = first.role == Role::Link
        && first.url == second.url
        && first.url.starts_with("http")
        && !first.url.ends_with('#');
    let form = view.enclosing(one, &[Role::Form]);
    let same_submit = first.kind == "submit"
        && (&first.kind, &first.name, &first.field) == (&second.kind, &second.name, &second.field)
        && form.is_some()
        && form == view.enclosing(other, &[Role::Form])
        && view.row_of(one).or(view.row_of(other)).is_none()
        && view.enclosing(one, &[Role::Group]) == view.enclosing(other, &[Role::Group]);
    one == other || same_address || same_submit
}

/// What comes closest to a label that was not found, for the message.
pub(crate) fn nearest(view: &View, label: &str, suits: impl Fn(Role) -> bool) -> Vec<usize> {
    let wanted = terms(label);
    let closeness = |at: usize| {
        let spelling = strsim::jaro_winkler(&label.to_lowercase(), &view[at].label().to_lowercase());
        similarity(&wanted, view.terms(at)) + spelling as f32
    };
    let nodes = view.shown().filter(|&at| suits(view[at].role) && !view[at].label().is_empty());
    let mut ranked: Vec<(f32, usize)> = nodes.map(|at| (closeness(at), at)).collect();
    ranked.sort_by(|one, other| other.0.total_cmp(&one.0));
    ranked.into_iter().take(5).map(|(_, at)| at).collect()
}

/// What opens the closed menu, tab or section around a node, likeliest first.
pub(crate) fn openers(view: &View, hidden: usize) -> Vec<usize> {
    let is_closed = |at: usize| {
        view[at].expanded == Some(false) && !view[at].role.is_field()
            || view[at].role == Role::Tab && !view[at].selected
    };
    let mut before: Vec<usize> =
        view.shown().filter(|&at| at < hidden && is_closed(at) && !view[at].covered).rev().collect();
    let names_it = |at: usize| {
        view.ancestors(hidden)
            .any(|above| !view[above].name.is_empty() && view.terms(above) == view.terms(at))
    };
    // An app's tree says which menu or tab holds what, so no other is tried.
    before.retain(|&at| !view.page.is_app() || names_it(at) || view.subtree(at).contains(&hidden));
    before.sort_by_key(|&at| !names_it(at));
    before.truncate(4);
    before
}
