//! Knows a consent banner, and the buttons that answer a dialog.

use super::view::View;
use crate::intent::{self, Intent};
use crate::words::{mentions, plain};
use std::ops::Range;
use steadyhand_core::page::Role;

pub(crate) struct Banner {
    pub nodes: Range<usize>,
    /// The button that gives least away.
    pub refuse: usize,
    pub accept: usize,
}

const REFUSING: &str = "reject|decline|refuse|deny|necessary|essential|no thanks|close|dismiss";
const ACCEPTING: &str = "accept|agree|allow|got it|ok|okay|understand|understood";

pub(crate) fn consent(view: &View) -> Option<Banner> {
    let is_notice = |&at: &usize| {
        let node = &view[at];
        !node.role.is_pressable()
            && !node.role.is_field()
            && !node.covered
            && mentions(&node.name, "cookie|cookies|consent|your privacy|tracking technologies")
    };
    view.shown().filter(is_notice).find_map(|at| {
        let holder = view
            .enclosing(at, &[Role::Dialog, Role::Message, Role::Group, Role::Frame])
            .filter(|&holder| view.subtree(holder).len() <= 40 && view.subtree(holder).len() > 1);
        let nodes =
            holder.map_or(at..view.all().end.min(view.subtree(at).end + 5), |holder| view.subtree(holder));
        // A form that asks for consent is no banner.
        if view
            .enclosing(at, &[Role::Form])
            .is_some_and(|form| view.subtree(form).any(|inner| view[inner].role == Role::Textbox))
        {
            return None;
        }
        let button = |words: &str| {
            nodes.clone().find(|&at| {
                view[at].role.is_pressable()
                    && !view[at].covered
                    && !view[at].concealed
                    && mentions(view[at].label(), words)
            })
        };
        let (refuse, accept) = (button(REFUSING), button(ACCEPTING));
        Some(Banner { refuse: refuse.or(accept)?, accept: accept.or(refuse)?, nodes })
    })
}

/// The button of a dialog that says yes, or no.
pub(crate) fn answer(view: &View, dialog: Range<usize>, accept: bool) -> Option<usize> {
    let buttons = dialog.filter(|&at| view[at].role.is_pressable() && !view[at].concealed);
    let declines = |&at: &usize| {
        let words = plain(view[at].label());
        words.is_empty()
            || mentions(&words[0], "cancel|no|close|dismiss|back|keep|not|later|x")
            || mentions(view[at].label(), "go back|not now")
    };
    let (no, yes): (Vec<usize>, Vec<usize>) = buttons.partition(declines);
    let agrees =
        |&at: &usize| matches!(intent::of(view[at].label()), Intent::Decide | Intent::File | Intent::Advance);
    let sure: Vec<usize> = yes.iter().copied().filter(agrees).collect();
    match (accept, sure.as_slice(), yes.as_slice()) {
        (true, [only], _) | (true, [], [only]) => Some(*only),
        (true, _, []) => no.first().copied(),
        (true, ..) => None,
        // A notice with nothing but "OK" has only that way out.
        (false, _, [only]) if no.is_empty() && mentions(view[*only].label(), "ok|okay|got it") => Some(*only),
        (false, ..) => no.first().copied(),
    }
}
