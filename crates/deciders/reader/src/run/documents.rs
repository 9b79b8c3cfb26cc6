//! Reads what an app shows outside any field: its title, its status bar, its document and that document's lines.

use super::pass::Pass;
use super::typing::DOCUMENT_WORDS;
use crate::ground::labelled::Sighting;
use crate::ground::scope::nth;
use crate::ground::wanted::Wanted;
use crate::words::{listed, mentions, plain};
use steadyhand_core::page::Role;

/// The part of a document that the words name.
fn part<'t>(text: &'t str, wanted: &Wanted) -> Option<&'t str> {
    let lines: Vec<&str> = text.trim_end().lines().collect();
    let line = |ordinal: i32| nth(&Vec::from_iter(0..lines.len()), ordinal).map(|at| lines[at]);
    if let Some(start) = wanted.label.strip_prefix("line starting with ") {
        let mut found = lines.iter().copied().filter(|line| line.trim_start().starts_with(start));
        return found.next().filter(|_| found.next().is_none());
    }
    let words = plain(&wanted.label);
    let others: Vec<&str> =
        words.iter().map(String::as_str).filter(|word| !listed(DOCUMENT_WORDS, word)).collect();
    match (&others[..], wanted.ordinal) {
        ([], None) if !words.is_empty() => Some(text.trim_end()),
        (["first" | "top", "line"], _) => line(1),
        (["second", "line"], _) => line(2),
        (["third", "line"], _) => line(3),
        (["last", "line"], _) => line(-1),
        (["line", number], _) => line(number.parse().ok().filter(|number| *number > 0)?),
        _ => None,
    }
}

impl Pass<'_> {
    pub fn app_text(&self, wanted: &Wanted) -> Option<Sighting> {
        let view = Some(self.view).filter(|view| view.page.is_app())?;
        if mentions(&wanted.label, "window title|title bar|title of the window") {
            return Some(Sighting { text: view.page.title.clone(), at: None, score: 1.0 });
        }
        if listed("status bar|status line|statusbar", &plain(&wanted.label).join(" ")) {
            let at = view.with_role(Role::Message).next()?;
            return Some(Sighting { text: view[at].name.clone(), at: Some(at), score: 1.0 });
        }
        let viewers = view.shown().filter(|&at| view[at].kind == "multiline" && view[at].name.is_empty());
        let at = self.document().or_else(|| viewers.max_by_key(|&at| view[at].rect.height))?;
        Some(Sighting { text: part(&view[at].value, wanted)?.to_owned(), at: Some(at), score: 1.0 })
    }
}
