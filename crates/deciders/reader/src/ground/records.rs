//! Rows and list items: which show a value, what their cells are, and where more of them are.

use super::view::View;
use super::wanted::{has_value, is_value};
use crate::words::{listed, mentions, plain};
use steadyhand_core::page::Role;
use steadyhand_core::value::Value;

/// A row of values, and not of headers.
pub(crate) fn is_data(view: &View, row: usize) -> bool {
    view.children(row).any(|cell| view[cell].role == Role::Cell)
}

pub(crate) fn cells(view: &View, row: usize) -> Vec<usize> {
    view.children(row).filter(|&cell| matches!(view[cell].role, Role::Cell | Role::HeaderCell)).collect()
}

/// The header over a cell, from the first row where the cell does not know it.
pub(crate) fn column(view: &View, cell: usize) -> String {
    let from_first_row = || {
        let row = view[cell].parent?;
        let first = view
            .children(view[row].parent?)
            .find(|&first| view[first].role == Role::Row && first != row && !is_data(view, first))?;
        let place = cells(view, row).iter().position(|&own| own == cell)?;
        cells(view, first).get(place).map(|&header| view[header].name.clone())
    };
    if view[cell].column.is_empty() {
        from_first_row().unwrap_or_default()
    } else {
        view[cell].column.clone()
    }
}

pub(crate) fn rows_of(view: &View, holder: usize) -> Vec<usize> {
    let is_record = |&at: &usize| match view[at].role {
        Role::Row => is_data(view, at),
        role => role == Role::ListItem,
    };
    let is_own = |&at: &usize| {
        view.ancestors(at).find(|&above| matches!(view[above].role, Role::Table | Role::List)) == Some(holder)
    };
    view.subtree(holder).filter(|at| is_record(at) && is_own(at) && !view[*at].concealed).collect()
}

/// Tables of data, and then lists, leaving out menus and tables that only lay the page out.
pub(crate) fn holders(view: &View) -> Vec<usize> {
    let is_content = |&at: &usize| {
        !view.in_navigation(at)
            && !view[at].covered
            && !view.subtree(at).skip(1).any(|inner| view[inner].role == Role::Table)
    };
    let mut found: Vec<usize> =
        view.with_role(Role::Table).chain(view.with_role(Role::List)).filter(is_content).collect();
    let has_headers = |at: usize| view.subtree(at).any(|inner| !view[inner].column.is_empty());
    found.sort_by_cached_key(|&at| {
        (view[at].role != Role::Table, !has_headers(at), std::cmp::Reverse(rows_of(view, at).len()))
    });
    found
}

/// The records of the page's main table or list.
pub(crate) fn all(view: &View) -> Vec<usize> {
    holders(view).first().map(|&holder| rows_of(view, holder)).unwrap_or_default()
}

/// The texts that show a value: those that are it and no more, if there are any.
pub(crate) fn marks(view: &View, value: &Value) -> Vec<usize> {
    let text = |at: usize| if view[at].role.is_field() { &view[at].value } else { &view[at].name };
    let readable = || {
        view.shown()
            .filter(|&at| !text(at).is_empty() && (!view[at].role.is_field() || view.row_of(at).is_some()))
    };
    let whole: Vec<usize> = readable().filter(|&at| is_value(text(at), value)).collect();
    if whole.iter().any(|&at| view.row_of(at).is_some()) {
        return whole;
    }
    // "Sam Lee" is not the "Sam Lee Jones" in a cell, but "INV-10" is in "Invoice INV-10".
    let is_code = value.to_string().contains(|c: char| c.is_ascii_digit() || c == '@');
    readable()
        .filter(|&at| {
            whole.contains(&at)
                || (is_code || view.enclosing(at, &[Role::Row]).is_none()) && has_value(text(at), value)
        })
        .collect()
}

fn rows_with(view: &View, value: &Value) -> Vec<usize> {
    let mut rows: Vec<usize> = marks(view, value).into_iter().filter_map(|mark| view.row_of(mark)).collect();
    rows.dedup();
    let is_outer = |row: usize, rows: &[usize]| {
        rows.iter().any(|&other| other != row && view.subtree(row).contains(&other))
    };
    rows.iter()
        .copied()
        .filter(|&row| {
            view.subtree(row).all(|inner| view[inner].role != Role::Row || inner == row)
                || !is_outer(row, &rows)
        })
        .collect()
}

/// The rows that show every one of the values.
pub(crate) fn showing(view: &View, values: &[Value]) -> Vec<usize> {
    let mut each = values.iter().map(|value| rows_with(view, value));
    let first = each.next().unwrap_or_default();
    each.fold(first, |rows, others| rows.into_iter().filter(|row| others.contains(row)).collect())
}

/// The rows that show the first value that any row shows, narrowed by each later value that helps.
pub(crate) fn best_for(view: &View, values: &[Value]) -> Vec<usize> {
    let mut each = values.iter().map(|value| rows_with(view, value));
    let first = each.next().unwrap_or_default();
    each.fold(first, |rows, others| {
        let both: Vec<usize> = rows.iter().copied().filter(|row| others.contains(row)).collect();
        if both.is_empty() { rows } else { both }
    })
}

/// The control that leads to more records, if it is live.
pub(crate) fn next_page(view: &View) -> Option<usize> {
    const NEXT: &str = "next|next page|go to next page|older|load more|show more|more results|view more";
    let is_live = |&at: &usize| {
        view[at].role.is_pressable()
            && !view[at].disabled
            && !view[at].covered
            && view[at].url != view.page.url
    };
    // A wizard's "Next" sends a form.
    let sends_form = |at: usize| {
        view[at].role == Role::Button
            && view[at].method == "post"
            && view.form_around(at).all(|inner| view[inner].role != Role::Table)
    };
    let says_next = |&at: &usize| {
        std::iter::once(&view[at].name)
            .chain(&view[at].aliases)
            .any(|text| listed(NEXT, &plain(text).join(" ")) || listed("›|>|→|❯", text.trim()))
    };
    let live = || view.shown().filter(is_live).filter(|&at| !sends_form(at));
    live()
        .rfind(says_next)
        .or_else(|| numbered_next(view))
        .or_else(|| live().rfind(|&at| view[at].name.trim() == "»"))
}

/// In "1 2 3", the link after the page that the address or the markup says is open.
fn numbered_next(view: &View) -> Option<usize> {
    let figure = |at: usize| view[at].name.trim().parse::<u32>().ok();
    let is_pager = |&at: &usize| {
        view[at].role.is_pressable()
            && figure(at).is_some()
            && view.enclosing(at, &[Role::Row]).is_none_or(|row| {
                cells(view, row).iter().all(|&cell| !view[cell].name.contains(char::is_alphabetic))
            })
    };
    let pages: Vec<usize> = view.shown().filter(is_pager).collect();
    let marked = pages
        .iter()
        .find(|&&at| view[at].selected || view[at].disabled || view[at].url == view.page.url)
        .and_then(|&at| figure(at));
    let has = |number: u32| pages.iter().copied().find(|&at| figure(at) == Some(number));
    // The open page is the one number with no link.
    let open = marked.or_else(|| {
        (1..10_000).find(|&number| {
            has(number).is_none() && has(number + 1).is_some() && (number == 1 || has(number - 1).is_some())
        })
    })?;
    has(open + 1)
}

/// A pane that has more below.
pub(crate) fn scrolling_pane(view: &View) -> Option<usize> {
    view.shown().rfind(|&at| {
        view[at].scrolls && !view[at].role.is_field() && !view[at].covered && !view.in_navigation(at)
    })
}

/// Words that say a search found nothing.
pub(crate) fn says_none(text: &str) -> bool {
    const NONE: &str = "no results|no result|no records|no matches|no match|no matching|nothing found|nothing matches|\
        nothing matched|not found|no data|no items|no entries|no rows|0 results|0 records|0 items|0 matches|0 found|\
        did not match|didn t match|could not find|couldn t find|none found|no such|nothing to show|does not exist";
    let words = plain(text);
    let opens_with_none = words.first().is_some_and(|word| word == "no" || word == "0")
        || mentions(text, "there are no|you have no");
    words.len() <= 30
        && (mentions(text, NONE)
            || opens_with_none && mentions(text, "found|match|matches|matched|yet|to show|to display"))
}

/// Changes when the records do.
pub(crate) fn signature(view: &View) -> String {
    let rows = view.shown().filter(|&at| matches!(view[at].role, Role::Row | Role::ListItem));
    rows.map(|row| view.text(row)).collect::<Vec<_>>().join("\n")
}
