//! Finds the sheet's row that she typed, and the column behind each field.

use super::columns::{Column, Reading, Table};
use super::field::Field;
use super::rounds::{Round, typed};
use std::cmp::Reverse;
use std::collections::HashSet;
use steadyhand_browser::Recorded;
use steadyhand_core::action::Action;
use steadyhand_core::page::Role;
use steadyhand_core::tool::{InputType, plain_name};
use steadyhand_sheets::words;

/// A label this like a header is that column's field.
pub const SAME_NAME: f64 = 0.75;
/// A yes, or one digit, is in many a cell by chance, so it needs a label at least this like the header.
const RELATED_NAME: f64 = 0.3;
const CONSENT_WORDS: [&str; 6] = ["i", "agree", "accept", "confirm", "terms", "remember"];
/// A quick comparison picks this many rows for a thorough one.
const ROWS_COMPARED: usize = 200;

pub struct Pair<'a> {
    /// The index of the move.
    pub at: usize,
    pub column: usize,
    pub reading: &'a Reading,
}

/// The fields that she filled, each with the index of its move.
pub fn filled(round: &Round) -> Vec<(usize, Field)> {
    let field = |(at, recorded): (usize, &Recorded)| {
        Some((at, Field::new(&recorded.made.page, recorded.node()?, Some(typed(recorded)?))))
    };
    round.moves.iter().enumerate().filter_map(field).collect()
}

/// `None` if her values are no row's: more fields differ from their columns than agree with any.
pub fn find<'a>(table: &'a Table, round: &Round) -> Option<(usize, Vec<Pair<'a>>)> {
    let fields = filled(round);
    let clicked = round.moves.iter().flat_map(words_behind);
    let seen: HashSet<String> =
        fields.iter().map(|(_, field)| field.shown.as_str()).chain(clicked).map(plain_name).collect();
    let mut rows: Vec<usize> = (0..table.lines.len()).collect();
    rows.sort_by_cached_key(|&row| {
        Reverse(table.columns.iter().filter(|column| seen.contains(&plain_name(&column.texts[row]))).count())
    });
    let compared = rows.into_iter().take(ROWS_COMPARED).map(|row| {
        let mut pairs = pair_fields(table, row, &fields);
        pairs.extend(pair_presses(table, row, round, &pairs));
        (row, pairs)
    });
    let (row, pairs) = compared.min_by_key(|(row, pairs)| {
        let is_left = |(at, column): &(usize, &Column)| {
            !column.is_silent(*row) && pairs.iter().all(|pair| pair.column != *at)
        };
        (Reverse(pairs.len()), table.columns.iter().enumerate().filter(is_left).count())
    })?;
    let differs = |(at, field): &&(usize, Field)| {
        pairs.iter().all(|pair| pair.at != *at)
            && table.columns.iter().any(|column| field.likeness(column) >= SAME_NAME)
    };
    // Rows share their choices, so only what is typed tells a row from a made-up one.
    let is_typed = |field: &Field| matches!(field.node.role, Role::Textbox | Role::Combobox);
    let is_chosen = |pair: &&Pair| fields.iter().any(|(at, field)| *at == pair.at && !is_typed(field));
    let agreeing = pairs.iter().filter(|pair| !is_chosen(pair)).count();
    let differing = fields.iter().filter(|(_, field)| is_typed(field)).filter(differs).count();
    (agreeing > differing || differing == 0 && !pairs.is_empty()).then_some((row, pairs))
}

fn pair_fields<'a>(table: &'a Table, row: usize, fields: &[(usize, Field)]) -> Vec<Pair<'a>> {
    let mut candidates = Vec::new();
    for (at, field) in fields {
        for (index, column) in table.columns.iter().enumerate() {
            let whole = field.reading(column, row);
            let part = || column.readings.iter().find(|reading| field.holds_part_of(&reading.values[row]));
            if let Some(reading) = whole.or_else(part) {
                let is_shared = whole.is_none() || field.is_tick() && reading.kind == InputType::Text;
                let pair = Pair { at: *at, column: index, reading };
                candidates.push((field.likeness(column), is_shared, field, pair));
            }
        }
    }
    candidates.sort_by(|one, other| other.0.total_cmp(&one.0));
    let has_rival = |pair: &Pair| {
        candidates.iter().any(|(.., other)| (other.at == pair.at) != (other.column == pair.column))
    };
    let mut pairs: Vec<Pair> = Vec::new();
    // A column serves a second field, such as "Confirm email", only once every field has had its pick.
    for may_repeat in [false, true] {
        for (likeness, is_shared, field, pair) in &candidates {
            let is_common = pair.reading.kind == InputType::Boolean || field.shown.chars().count() < 3;
            let consents = || words(&field.label).iter().any(|word| CONSENT_WORDS.contains(&word.as_str()));
            let is_chance = is_common && *likeness < RELATED_NAME && (has_rival(pair) || consents());
            let is_free = may_repeat || pairs.iter().all(|made| made.column != pair.column);
            if (*is_shared || is_free && !is_chance) && pairs.iter().all(|made| made.at != pair.at) {
                pairs.push(Pair { ..*pair });
            }
        }
    }
    pairs
}

/// Presses on one of the row's values, or in a record that shows one, and addresses that hold one.
fn pair_presses<'a>(table: &'a Table, row: usize, round: &Round, made: &[Pair<'a>]) -> Vec<Pair<'a>> {
    let pair = |(at, recorded): (usize, &Recorded)| {
        words_behind(recorded).into_iter().filter(|words| words.chars().count() > 1).find_map(|words| {
            let mut columns = table.columns.iter().enumerate();
            let (column, found) =
                columns.find(|(_, column)| column.texts[row].eq_ignore_ascii_case(words))?;
            let known = made.iter().find(|pair| pair.column == column).map(|pair| pair.reading);
            let as_text = found.readings.iter().find(|reading| reading.kind == InputType::Text);
            let is_answer = found.readings.iter().any(|reading| reading.kind == InputType::Boolean);
            Some(Pair { at, column, reading: known.or(as_text).filter(|_| !is_answer)? })
        })
    };
    // The address at which the job begins is the same for every row.
    round.moves.iter().enumerate().skip(1).filter_map(pair).collect()
}

/// What may have led her to press there, best first.
fn words_behind(recorded: &Recorded) -> Vec<&str> {
    let page = &recorded.made.page;
    match (&recorded.made.action, recorded.node()) {
        (Action::Navigate { url }, _) => url.split(['/', '?', '&', '=', '#']).skip(3).collect(),
        (Action::Click { .. }, Some(node)) => {
            let record = page.ancestors(node).chain([node]).find(|above| above.role == Role::Row);
            let place = record.and_then(|record| page.position(record.target));
            let cells = page.nodes.iter().filter(|cell| place.is_some() && cell.parent == place);
            std::iter::once(node).chain(cells).map(|node| node.label()).collect()
        }
        _ => Vec::new(),
    }
}
