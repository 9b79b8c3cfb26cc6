//! Narrows candidates to a part of the page.

use super::find::Context;
use super::records;
use super::score;
use super::view::View;
use super::wanted::{Area, Wanted};
use crate::plan::Kind;
use crate::words::{coverage, terms};
use std::ops::Range;
use steadyhand_core::page::{Rect, Role};

/// Keeps those that pass, unless none does.
pub(crate) fn prefer(nodes: &mut Vec<usize>, passes: impl Fn(usize) -> bool) {
    if nodes.iter().any(|&at| passes(at)) {
        nodes.retain(|&at| passes(at));
    }
}

fn keep_least(nodes: &mut Vec<usize>, slack: i64, cost: impl Fn(usize) -> i64) {
    let least = nodes.iter().map(|&at| cost(at)).min().unwrap_or(0);
    nodes.retain(|&at| cost(at) <= least.saturating_add(slack));
}

pub(crate) fn nth(nodes: &[usize], ordinal: i32) -> Option<usize> {
    let from_start = if ordinal > 0 { ordinal - 1 } else { i32::try_from(nodes.len()).ok()? + ordinal };
    nodes.get(usize::try_from(from_start).ok()?).copied()
}

/// Drops what is outside the area. Loose areas such as "at the top" wait for [`break_tie`].
pub(super) fn confine(view: &View, nodes: &mut Vec<usize>, area: &Area, context: &Context) {
    let inside = |nodes: &mut Vec<usize>, parts: &[usize]| {
        nodes.retain(|at| parts.iter().any(|&part| view.subtree(part).contains(at)));
    };
    match area {
        Area::Within(Kind::Dialog) => {
            inside(nodes, &view.dialog().map_or_else(|| nodes.clone(), |dialog| vec![dialog]))
        }
        Area::Place { .. } | Area::Within(_) => {}
        Area::Under(name) if context.opened.contains(&name.label) => {}
        Area::Under(name) => {
            let anchors = anchors(view, name);
            // "On the Claims page" is everything, on the page of that name.
            let is_whole_page =
                anchors.iter().all(|&anchor| view[anchor].role == Role::Heading) && anchors.len() <= 1;
            if is_whole_page && !name.is_value && coverage(&name.terms, &terms(&view.page.title)) > 0.95 {
                return;
            }
            let in_column = |at: usize| {
                view.enclosing(at, &[Role::Cell])
                    .is_some_and(|cell| crate::words::same_text(&view[cell].column, &name.label))
            };
            // "In the one about a faulty appliance" picks the card that has those words.
            let subject = described_subject(name);
            let is_described = |at: usize| {
                let card = view.row_of(at).filter(|_| !subject.is_empty());
                card.is_some_and(|card| coverage(&subject, &terms(&view.text(card))) > 0.9)
            };
            nodes.retain(|&at| {
                in_column(at)
                    || is_described(at)
                    || anchors.iter().any(|&anchor| {
                        anchor != at
                            && region(view, anchor).contains(&at)
                            && (view[anchor].expanded != Some(false) || view[at].concealed)
                    })
            });
        }
        Area::Beside(name) => beside(view, nodes, &anchors(view, name)),
        Area::Row(values) if values.is_empty() => {
            let rows =
                context.row.map_or_else(|| records::best_for(view, &context.own_values), |row| vec![row]);
            inside(nodes, &rows);
        }
        Area::Row(values) => {
            let rows = records::showing(view, values);
            let marks = records::marks(view, &values[0]);
            if !rows.is_empty() {
                inside(nodes, &rows);
            } else if values.iter().any(|value| records::marks(view, value).is_empty())
                || marks.iter().any(|&mark| view.row_of(mark).is_some())
            {
                nodes.clear();
            } else {
                // Cards, or the record's own page. What is in a row belongs to another record.
                nodes.retain(|&at| view.enclosing(at, &[Role::Row]).is_none());
                beside(view, nodes, &marks);
            }
        }
        Area::NthRow(ordinal) => inside(nodes, nth(&records::all(view), *ordinal).as_slice()),
    }
}

/// What a part of the page is said to be about.
fn described_subject(name: &Wanted) -> Vec<String> {
    let links = [" about ", " for ", " with ", " headed ", " that says ", " that mentions "];
    let subject = links.iter().find_map(|link| name.label.split_once(link)).filter(|_| !name.is_value);
    subject.map(|(_, subject)| terms(subject)).unwrap_or_default()
}

/// It names the present page, or describes a part that has no such name: "in the claims box".
pub(super) fn is_loose(view: &View, area: &Area, target: usize) -> bool {
    match area {
        Area::Place { .. } => true,
        Area::Within(kind) => *kind != Kind::Dialog,
        Area::Under(name) if !name.is_value => {
            let is_description =
                name.label.chars().all(|letter| letter.is_lowercase() || " -".contains(letter));
            is_description && anchors(view, name).iter().all(|&anchor| anchor == target)
                || coverage(&name.terms, &terms(&view.page.title)) > 0.95
        }
        _ => false,
    }
}

pub(super) fn break_tie(view: &View, nodes: &mut Vec<usize>, wanted: &Wanted, area: &Area) {
    match area {
        Area::Place { x, y } => {
            let cost = |at: usize| {
                let (across, down) = centre(view[at].rect);
                -(across * i64::from(*x) + 2 * down * i64::from(*y))
            };
            let screen = view.page.viewport;
            if wanted.label.is_empty() {
                nodes.retain(|&at| {
                    let (across, down) = centre(view[at].rect);
                    (2 * across - i64::from(screen.width)) * i64::from(*x) >= 0
                        && (*y >= 0 || 2 * down <= i64::from(screen.height))
                });
            }
            keep_least(nodes, 8, cost);
        }
        Area::Within(Kind::Page) => {}
        Area::Within(kind) => {
            prefer(nodes, |at| view.ancestors(at).any(|above| score::is_kind(view, above, *kind)))
        }
        Area::Under(name) if wanted.ordinal.is_none() => {
            // A caption has no end of its own, so the first match after it is the one under it.
            let anchors = anchors(view, name);
            if let [anchor] = anchors[..]
                && view.subtree(anchor).len() == 1
                && nodes.iter().all(|&at| view.enclosing(at, &[Role::Row]).is_none())
                && !wanted.label.is_empty()
            {
                keep_least(nodes, 0, |at| at.abs_diff(anchor) as i64);
            }
        }
        _ => {}
    }
}

/// The nodes that best answer to a name.
pub(super) fn anchors(view: &View, name: &Wanted) -> Vec<usize> {
    let scored: Vec<(usize, f32)> = view.all().map(|at| (at, score::label(view, at, name, &[]))).collect();
    let best = scored.iter().map(|(_, score)| *score).fold(0.6, f32::max);
    scored.into_iter().filter(|(_, score)| *score >= best - 0.07).map(|(at, _)| at).collect()
}

/// What a caption, heading or container presides over.
fn region(view: &View, anchor: usize) -> Range<usize> {
    let node = &view[anchor];
    if view.subtree(anchor).len() > 1 && !node.role.is_text() && !node.role.is_pressable() {
        return view.subtree(anchor);
    }
    // In an app's tree, a branch's rows follow it.
    if let Some(tree) =
        view.enclosing(anchor, &[Role::Table]).filter(|_| view.page.is_app() && node.expanded.is_some())
    {
        return anchor..view.subtree(tree).end;
    }
    if let Some(row) = view.enclosing(anchor, &[Role::Row]) {
        return view.subtree(row);
    }
    let holder = view.ancestors(anchor).find(|&above| view.subtree(above).end > view.subtree(anchor).end);
    let end = holder.map_or(view.all().end, |holder| view.subtree(holder).end);
    let ends_it = |&at: &usize| {
        view[at].role == Role::Heading
            && (node.role != Role::Heading || view[at].rect.height >= node.rect.height)
    };
    anchor..(view.subtree(anchor).end..end).find(ends_it).unwrap_or(end)
}

/// Keeps the nearest candidate to each anchor.
fn beside(view: &View, nodes: &mut Vec<usize>, anchors: &[usize]) {
    let nearest = |anchor: usize| {
        let mut near: Vec<usize> = nodes.iter().copied().filter(|&at| at != anchor).collect();
        let row = view.row_of(anchor);
        near.retain(|&at| {
            view.row_of(at).is_none_or(|own| Some(own) == row || view.subtree(own).contains(&anchor))
        });
        let shared = |at: usize| {
            std::iter::once(anchor)
                .chain(view.ancestors(anchor))
                .position(|above| view.subtree(above).contains(&at))
        };
        keep_least(&mut near, 0, |at| shared(at).map_or(i64::from(u16::MAX), |steps| steps as i64));
        let (from, line) = (centre(view[anchor].rect), i64::from(view[anchor].rect.height.max(16)));
        prefer(&mut near, |at| (centre(view[at].rect).1 - from.1).abs() <= line / 2 + 4);
        prefer(&mut near, |at| at > anchor);
        keep_least(&mut near, 0, |at| at.abs_diff(anchor) as i64);
        near
    };
    let mut kept: Vec<(usize, usize)> =
        anchors.iter().flat_map(|&anchor| nearest(anchor).into_iter().map(move |at| (at, anchor))).collect();
    let is_close = |&(at, anchor): &(usize, usize)| view.row_of(at).is_some() || at.abs_diff(anchor) <= 6;
    if kept.iter().any(is_close) {
        kept.retain(is_close);
    }
    nodes.retain(|at| kept.iter().any(|(near, _)| near == at));
}

fn centre(rect: Rect) -> (i64, i64) {
    (i64::from(rect.x) + i64::from(rect.width) / 2, i64::from(rect.y) + i64::from(rect.height) / 2)
}
