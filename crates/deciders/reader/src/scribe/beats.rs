//! Boils moves down to the ones that the job needs, each in the form that the reader would give it.

use super::choosing;
use super::row::Row;
use crate::ground::view::View;
use crate::ground::{banner, entrance, records};
use crate::words::{listed, mentions};
use std::sync::Arc;
use steadyhand_core::action::{Action, Aim, Press, Purpose, Source};
use steadyhand_core::moves::Move;
use steadyhand_core::page::{Node, Observation, Role};
use steadyhand_core::signs;
use steadyhand_core::value::Value;

const EDITING_KEYS: &str = "control+a|meta+a|backspace|home|end";

/// One thing that the steps must do.
#[derive(Clone)]
pub(super) struct Beat {
    pub page: Arc<Observation>,
    pub action: Action<Source>,
    pub purpose: Purpose,
    pub reason: String,
    /// The inputs that its step must name.
    pub depends_on: Vec<String>,
    /// Its value came from a page or a person during this run, so the next run needs its own.
    pub is_one_off: bool,
    /// It stands for a whole sign-in, and its action means nothing.
    pub signs_in: bool,
}

impl Beat {
    pub fn at(&self) -> Option<usize> {
        self.page.position(self.action.target()?)
    }

    pub fn node(&self) -> Option<&Node> {
        self.page.node(self.action.target()?)
    }

    pub fn is_entry(&self) -> bool {
        !self.signs_in && matches!(self.action, Action::Set { .. })
    }

    pub fn is_click(&self) -> bool {
        matches!(&self.action, Action::Click { aim: Aim::Element(_), press: Press::Single, modifiers } if modifiers.is_empty())
    }

    pub fn is_key(&self, list: &str) -> bool {
        matches!(&self.action, Action::Key { keys, .. } if listed(list, &keys.to_lowercase()))
    }

    pub fn depend_on(&mut self, names: impl IntoIterator<Item = String>) {
        for name in names {
            if !self.depends_on.contains(&name) {
                self.depends_on.push(name);
            }
        }
    }

    /// It goes to another page of a list that the reader can page through.
    pub fn turns_page(&self) -> bool {
        let view = View::new(&self.page);
        let next = records::next_page(&view).filter(|_| self.is_click() && !records::all(&view).is_empty());
        next.zip(self.at()).is_some_and(|(next, at)| {
            let is_figure = view[at].name.parse::<u32>().is_ok();
            next == at || is_figure && view.row_of(at).is_none_or(|row| !records::all(&view).contains(&row))
        })
    }

    /// The same control, even if the page has been loaded again since.
    fn shares_target(&self, other: &Self) -> bool {
        let is_reloaded = self.page.document != other.page.document;
        let likeness = |beat: &Self| {
            let own = beat.node()?;
            let is_alike =
                |node: &&Node| (node.role, &node.name, &node.field) == (own.role, &own.name, &own.field);
            let place = beat.page.nodes.iter().filter(is_alike).position(|node| node.target == own.target);
            Some((own.role, own.name.clone(), own.field.clone(), place))
        };
        self.node().is_some()
            && if is_reloaded {
                likeness(self) == likeness(other)
            } else {
                self.action.target() == other.action.target()
            }
    }
}

pub(super) fn of(moves: &[Move], last_page: &Observation, row: &Row) -> Result<Vec<Beat>, String> {
    let mut beats: Vec<Beat> = Vec::new();
    for (place, done) in moves.iter().enumerate() {
        let after = moves.get(place + 1).map_or(last_page, |next| &next.page);
        let beat = plain(done, &beats, row);
        if is_signing_in(&beat, &beats) {
            add_sign_in(&mut beats, beat);
        } else if beat.node().is_some_and(Node::is_password)
            && matches!(beat.action.value(), Some(Source::Literal(_)))
        {
            return Err("A password was typed, and steps never hold one. Make it a sensitive input.".into());
        } else if !is_idle(&beat) {
            add(&mut beats, beat, after, row);
        }
    }
    Ok(beats)
}

/// The move as the reader would have made it: typing and ticking set a field.
fn plain(done: &Move, beats: &[Beat], row: &Row) -> Beat {
    let (page, last) = (&done.page, beats.last());
    let focus = || {
        let before_edits = beats.iter().rfind(|last| !last.is_key(EDITING_KEYS));
        let clicked = before_edits
            .filter(|last| last.is_click() || last.is_entry())
            .and_then(|last| last.action.target());
        page.nodes.iter().find(|node| node.focused).or_else(|| page.node(clicked?))
    };
    let node = done.action.target().and_then(|target| page.node(target));
    let action = match (&done.action, node) {
        (Action::Type { value, .. }, _) => match node.or_else(focus).filter(|node| node.role.is_field()) {
            Some(field) => Action::Set { target: field.target, value: appended(value, field, last, row) },
            None => done.action.clone(),
        },
        (Action::Click { press: Press::Single, modifiers, .. }, Some(node)) if modifiers.is_empty() => {
            let ticked = |on| Action::Set { target: node.target, value: Source::Literal(Value::Boolean(on)) };
            match node.role {
                Role::Radio => ticked(true),
                Role::Checkbox => ticked(node.checked != Some(true)),
                Role::Canvas | Role::Image | Role::Slider => done.action.clone(),
                _ => Action::click(node.target),
            }
        }
        (Action::Key { keys, .. }, Some(node)) if node.role.is_pressable() && listed("Enter|Space", keys) => {
            Action::click(node.target)
        }
        (action, _) => action.clone(),
    };
    let (page, purpose, reason) = (page.clone(), done.purpose, done.reason.clone());
    // No plain step adds to what a field held already, and one that entered the text would wipe that out.
    let is_own_entry = |last: &Beat| {
        last.is_key("control+a|meta+a") || last.is_entry() && last.action.target() == action.target()
    };
    let adds_on = matches!(done.action, Action::Type { .. })
        && !last.is_some_and(is_own_entry)
        && action.target().and_then(|target| page.node(target)).is_some_and(|field| !field.value.is_empty());
    let is_one_off = adds_on || done.depends_on.iter().any(|name| !row.tool.inputs.contains_key(name));
    let mut beat =
        Beat { page, action, purpose, reason, depends_on: Vec::new(), is_one_off, signs_in: false };
    if let Some(Source::Input(input) | Source::Derived { input, .. }) = beat.action.value() {
        beat.depends_on.push(input.clone());
    }
    // What is read is found by the reader from the row's values, named or not.
    if !matches!(beat.action, Action::Extract { .. }) {
        beat.depend_on(done.depends_on.iter().filter(|name| row.tool.inputs.contains_key(*name)).cloned());
    }
    beat
}

/// Typing goes on from what was entered just before.
fn appended(value: &Source, field: &Node, last: Option<&Beat>, row: &Row) -> Source {
    let earlier = last.filter(|last| last.action.target() == Some(field.target));
    let text = |source| super::same::resolved(source, row.inputs).to_string();
    match earlier.and_then(|last| last.action.value()) {
        Some(earlier) if !matches!(value, Source::Secret { .. }) && !text(earlier).is_empty() => {
            Source::Literal(Value::Text(text(earlier) + &text(value)))
        }
        _ => value.clone(),
    }
}

fn is_signing_in(beat: &Beat, beats: &[Beat]) -> bool {
    let form = entrance::form(&View::new(&beat.page));
    match beat.action.value() {
        Some(Source::Secret { .. }) => true,
        Some(Source::Literal(_)) => form
            .is_some_and(|form| beat.at().is_some() && [form.username, form.password].contains(&beat.at())),
        Some(_) => false,
        None => {
            let mut earlier = beats.iter().rev().skip_while(|earlier| earlier.is_entry());
            let follows_secret =
                earlier.next().is_some_and(|last| last.signs_in && last.action.value().is_some());
            // A code may send itself, and the next press is then the job's own.
            let is_beside_it = || {
                let mut secrets = beats.iter().rev().filter(|last| last.signs_in).take(1);
                secrets.any(|last| last.page.document == beat.page.document && last.page.url == beat.page.url)
            };
            let is_press = beat.is_click() || beat.is_key("enter");
            let is_field = beat.is_click() && beat.node().is_some_and(|node| node.role.is_field());
            beat.purpose == Purpose::SignIn && !matches!(beat.action, Action::Navigate { .. })
                || is_press && !is_field && follows_secret && is_beside_it()
        }
    }
}

/// One beat stands for it all, after whatever else was entered on its pages.
fn add_sign_in(beats: &mut Vec<Beat>, beat: Beat) {
    let leads_there = |last: &mut Beat| {
        let is_door = last.at().is_some() && entrance::door(&View::new(&last.page)) == last.at();
        last.is_click() && (is_door || last.node().is_some_and(|node| node.role.is_field()))
    };
    while beats.pop_if(leads_there).is_some() {}
    if let Some(last) = beats.iter().rposition(|earlier| !earlier.is_entry()).filter(|&at| beats[at].signs_in)
    {
        beats.remove(last);
    }
    beats.push(Beat { signs_in: true, ..beat });
}

/// The reader does it unasked, or has no need of it.
fn is_idle(beat: &Beat) -> bool {
    let in_banner =
        |at: usize| banner::consent(&View::new(&beat.page)).is_some_and(|own| own.nodes.contains(&at));
    let answers_banner = || {
        beat.purpose != Purpose::Submit
            && beat.at().is_some_and(in_banner)
            && beat
                .node()
                .is_some_and(|node| node.role != Role::Link || node.url.is_empty() || node.url.ends_with('#'))
    };
    matches!(beat.action, Action::Scroll { .. } | Action::Wait { .. } | Action::Screenshot)
        || beat.is_key("pagedown|pageup")
        || beat.is_click() && answers_banner()
}

fn add(beats: &mut Vec<Beat>, mut beat: Beat, after: &Observation, row: &Row) {
    if matches!(beat.action, Action::Back) {
        let is_undone = |last: &mut Beat| {
            let only_leads = last.purpose == Purpose::Browse
                || last.purpose == Purpose::MaySubmit
                    && last.node().is_some_and(|node| node.role == Role::Link);
            (last.is_click() || matches!(last.action, Action::Navigate { .. }))
                && only_leads
                && last.page.url == after.url
        };
        if beats.pop_if(is_undone).is_some() {
            return;
        }
    }
    let closes = beat.is_click() && beat.node().is_some_and(|node| node.expanded == Some(true));
    if closes && after.url == beat.page.url && beat.purpose != Purpose::Submit {
        beats.pop_if(|last| last.is_click() && last.shares_target(&beat));
        return;
    }
    beat = choosing::as_choice(beats, beat, after, row);
    if beat.is_entry() {
        while beats.pop_if(|last| only_prepares(last, &beat)).is_some() {}
        drop_overwritten(beats, &beat);
    } else if let Action::Extract { output, .. } = &beat.action {
        beats.retain(|last| !matches!(&last.action, Action::Extract { output: own, .. } if own == output));
    } else if beat.is_click() {
        drop_rejected_try(beats, &beat);
    }
    if !matches!(beat.action, Action::Extract { .. }) && !beat.turns_page() {
        choosing::note_search(beats, &mut beat, row);
    }
    if beats.last().is_some_and(Beat::turns_page) && super::look_ups::is_look_up(&beat, row) {
        while beats.pop_if(|last| last.turns_page()).is_some() {}
    }
    beats.push(beat);
}

/// It only put the caret in a field, opened it or emptied it.
fn only_prepares(last: &Beat, entry: &Beat) -> bool {
    let is_in_field = last.node().is_none_or(|node| node.role.is_field());
    let is_its_label = last.node().zip(entry.node()).is_some_and(|(clicked, field)| {
        (clicked.role == Role::Text || field.role == Role::File) && clicked.label() == field.label()
    });
    let focuses =
        matches!(last.action, Action::Click { aim: Aim::Element(_), .. }) && (is_in_field || is_its_label);
    let edits = is_in_field && (last.is_key("tab|shift+tab") || last.is_key(EDITING_KEYS));
    !last.signs_in && (focuses || edits || last.is_key("delete") && last.shares_target(entry))
}

fn drop_overwritten(beats: &mut Vec<Beat>, entry: &Beat) {
    let is_rival = |last: &Beat| {
        let view = View::new(&entry.page);
        let both = last.action.target().and_then(|target| entry.page.position(target)).zip(entry.at());
        both.is_some_and(|(one, other)| {
            view[one].role == Role::Radio
                && last.page.document == entry.page.document
                && crate::ground::slots::all(&view)
                    .iter()
                    .any(|slot| slot.nodes.contains(&one) && slot.nodes.contains(&other))
        })
    };
    let run = beats.iter().rposition(|last| !last.is_entry()).map_or(0, |press| press + 1);
    let kept: Vec<Beat> =
        beats.drain(run..).filter(|last| !last.shares_target(entry) && !is_rival(last)).collect();
    beats.extend(kept);
}

/// A form that was refused, put right and sent again is filled once and sent once.
fn drop_rejected_try(beats: &mut Vec<Beat>, press: &Beat) {
    let Some(first) = beats.iter().rposition(|last| !last.is_entry()) else { return };
    let was_refused =
        beats.get(first + 1).is_some_and(|mended| signs::failure_message(&mended.page).is_some());
    let adds_more = press.node().is_some_and(|node| mentions(node.label(), "another|line|row"));
    if was_refused
        && !adds_more
        && press.purpose.submits()
        && beats[first].is_click()
        && beats[first].shares_target(press)
    {
        for entry in beats.split_off(first).into_iter().skip(1) {
            drop_overwritten(beats, &entry);
            beats.push(entry);
        }
    }
}
