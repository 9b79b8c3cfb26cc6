//! Sees the one choice in several moves: a list opened, a suggestion picked, a calendar clicked through.

use super::beats::Beat;
use super::row::{Row, Setting};
use super::same::resolved;
use crate::ground::view::View;
use crate::ground::wanted::is_value;
use crate::ground::{records, slots};
use crate::words::{holds, mentions};
use steadyhand_core::action::{Action, Purpose, Source};
use steadyhand_core::page::{Observation, Role};
use steadyhand_core::value::Value;

/// The most clicks that a calendar is taken to need.
const MOST_CALENDAR_CLICKS: usize = 40;

/// If the click ends a choice, takes the rest of it off `beats` and gives it as one entry.
pub(super) fn as_choice(beats: &mut Vec<Beat>, click: Beat, after: &Observation, row: &Row) -> Beat {
    let choice =
        click.is_click().then(|| from_list(beats, &click, row).or_else(|| from_calendar(beats, after, row)));
    let Some((start, value)) = choice.flatten() else { return click };
    let Some(target) = beats[start].action.target() else { return click };
    let mut entry =
        Beat { action: Action::Set { target, value }, reason: click.reason, ..beats[start].clone() };
    entry.is_one_off |= click.is_one_off;
    entry.purpose = if click.purpose == Purpose::Submit { Purpose::Submit } else { Purpose::Browse };
    entry.depend_on(beats.drain(start..).flat_map(|beat| beat.depends_on).chain(click.depends_on));
    entry
}

fn from_list(beats: &[Beat], click: &Beat, row: &Row) -> Option<(usize, Source)> {
    let (last, option) = (beats.last().filter(|last| !last.signs_in)?, click.node()?);
    let field = last.node().filter(|_| last.is_click() || last.is_entry())?;
    let is_new = last.page.node(option.target).is_none_or(|before| before.concealed);
    let is_offered = match field.role {
        Role::Select | Role::Combobox => {
            option.role == Role::Option
                || is_new
                    && matches!(option.role, Role::MenuItem | Role::ListItem | Role::Clickable | Role::Text)
        }
        // A plain box is only typed in, so its suggestion still needs the click.
        _ => false,
    };
    if !is_offered || last.page.document != click.page.document {
        return None;
    }
    // An open list may have a search box of its own.
    let opener = beats.len().checked_sub(2).filter(|&at| {
        last.is_entry()
            && beats[at].is_click()
            && beats[at].node().is_some_and(|node| node.role == Role::Select)
    });
    let typed = last.action.value().filter(|typed| {
        let is_input = matches!(typed, Source::Input(_));
        is_input && holds(option.label(), &resolved(typed, row.inputs).to_string())
    });
    let setting = Setting { depends_on: &click.depends_on, caption: field.label(), is_fixture: false };
    let named = row.template(option.label(), setting);
    // The rest of "Acme Ltd (Leeds)" belongs to this row's record.
    let value = match (typed, &named.names().collect::<Vec<_>>()[..]) {
        (Some(typed), _) => typed.clone(),
        (None, [name]) if row.inputs.contains_key(*name) => Source::Input((*name).to_owned()),
        _ => Source::Literal(Value::Text(option.label().to_owned())),
    };
    Some((opener.unwrap_or(beats.len() - 1), value))
}

/// Clicks that began on a box, and left it showing one of the row's dates.
fn from_calendar(beats: &[Beat], after: &Observation, row: &Row) -> Option<(usize, Source)> {
    let clicks = beats.iter().enumerate().rev().take(MOST_CALENDAR_CLICKS);
    let mut clicks = clicks.take_while(|(_, beat)| beat.is_click() && beat.page.document == after.document);
    let (start, field) =
        clicks.find_map(|(at, beat)| Some((at, beat.node().filter(|node| node.role.is_field())?)))?;
    let shown = &after.node(field.target).filter(|now| now.value != field.value)?.value;
    let setting = Setting { depends_on: &beats[start].depends_on, caption: field.label(), is_fixture: false };
    let name = row.template(shown, setting).sole_name()?.to_owned();
    let date = row.inputs.get(&name).filter(|value| matches!(value, Value::Date(_)))?;
    is_value(shown, date).then_some((start, Source::Input(name)))
}

/// Whether the entry and the press after it are a search.
pub(super) fn is_search(entry: &Beat, press: &Beat) -> bool {
    let view = View::new(&entry.page);
    let Some(at) = entry.at().filter(|_| entry.is_entry() && press.purpose != Purpose::Submit) else {
        return false;
    };
    let is_search_box = slots::all(&view).iter().any(|slot| slot.first() == at && slot.is_search(&view));
    let says = |words| press.is_click() && press.node().is_some_and(|node| mentions(node.label(), words));
    matches!(view[at].role, Role::Textbox | Role::Combobox)
        && (says("search|find|look up|lookup")
            || is_search_box && says("go|filter|apply")
            || press.is_key("enter") && (is_search_box || view[at].method == "get"))
}

/// A result of a search for the row's value is this row's, even where it does not show that value.
pub(super) fn note_search(beats: &[Beat], click: &mut Beat, row: &Row) {
    let [.., entry, press] = beats else { return };
    let view = View::new(&click.page);
    let is_result =
        click.at().and_then(|at| view.row_of(at)).is_some_and(|own| records::all(&view).contains(&own));
    if is_result && is_search(entry, press) && !super::look_ups::is_look_up(click, row) {
        click.depend_on(entry.depends_on.iter().cloned());
    }
}
