//! Knows a notice that only stands in the way: news, a tour, a survey.

use super::view::View;
use crate::words::{mentions, plain};
use std::ops::Range;

/// A page that is mostly covered has at most this much in front of it, if that is a notice.
const LARGEST: usize = 25;
const NEWS: &str = "what s new|new look|new feature|new features|newsletter|subscribe|survey|feedback|tour|tip|tips|\
    did you know|maintenance|announcement|welcome|release notes|webinar|rate your|offer|redesigned|we have moved";
/// With one of these it may be about the row, or ask for a decision.
const WEIGHTY: &str = "duplicate|already|error|warning|sure|unsaved|invalid|failed|overwrite|locked|exists|expired|\
    denied|terms|agree|confirm|required|must";
/// The least binding first.
const WAYS_OUT: [&str; 3] = [
    "close|dismiss|x|hide",
    "no thanks|no thank you|not now|later|skip",
    "got it|ok|okay|understood|thanks|i understand|acknowledge|continue",
];

pub(crate) struct Notice {
    pub nodes: Range<usize>,
    pub way_out: usize,
    /// Its words mark it as news. One that is not so marked may be the page's answer to a step.
    pub is_news: bool,
}

pub(crate) fn in_the_way(view: &View) -> Option<Notice> {
    view.shown()
        .find(|&at| view[at].covered && (view[at].role.is_field() || view[at].role.is_pressable()))?;
    let in_front = || {
        let mut clear = view.shown().filter(|&at| !view[at].covered && !view[at].name.is_empty());
        let first = clear.next()?;
        Some(first..clear.next_back()? + 1).filter(|nodes| nodes.len() <= LARGEST)
    };
    let nodes = view.dialog().map(|dialog| view.subtree(dialog)).or_else(in_front)?;
    let says = |words: &str| nodes.clone().any(|at| mentions(&view[at].name, words));
    let is_news = says(NEWS);
    let takes_values = nodes.clone().any(|at| view[at].role.is_field() && view[at].checked.is_none());
    if says(WEIGHTY) || takes_values && !is_news {
        return None;
    }
    let is_way_out = |at: usize, ways: &str| {
        let (node, words) = (&view[at], plain(view[at].label()));
        let is_called = |way: &str| {
            let rest = words.join(" ").strip_prefix(way).map(str::to_owned);
            let is_harmless = |word: &str| {
                mentions(
                    word,
                    "thanks|to|the|this|portal|site|notice|message|dialog|window|tour|for|now|banner|popup|announcement",
                )
            };
            rest.is_some_and(|rest| {
                rest.is_empty() || rest.starts_with(' ') && rest.split_whitespace().all(is_harmless)
            }) || way == "later" && words.last().is_some_and(|last| last == "later")
                || way == "x" && matches!(node.label(), "×" | "✕" | "✖")
        };
        node.role.is_pressable() && !node.covered && !node.concealed && ways.split('|').any(is_called)
    };
    let way_out = WAYS_OUT.iter().find_map(|ways| nodes.clone().find(|&at| is_way_out(at, ways)))?;
    Some(Notice { nodes, way_out, is_news })
}
