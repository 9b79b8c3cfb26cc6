//! Which lines under the header are rows to run. The others are named in a note, never dropped silently.

use crate::columns::{key, words};
use crate::grid::{Cell, Line, Stored};
use steadyhand_core::tool::InputType;
use steadyhand_core::value::{Notation, Value, parse_value};

const TOTAL_WORDS: &[&str] = &[
    "total",
    "totals",
    "subtotal",
    "sum",
    "summe",
    "gesamt",
    "gesamtsumme",
    "zwischensumme",
    "ergebnis",
    "gesamtergebnis",
    "totaal",
    "totale",
    "totales",
    "totaux",
    "somme",
    "suma",
    "summa",
    "razem",
    "合計",
    "合计",
];
/// A grand total is among this many lines from the end.
const CLOSING_LINES: usize = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Data,
    /// The last row says "Total", but is complete and does not add up.
    DoubtfulTotal,
    Total,
    RepeatedHeader,
    Remark,
}

impl Role {
    pub fn is_row(self) -> bool {
        matches!(self, Self::Data | Self::DoubtfulTotal)
    }
}

/// `required` are the columns that a row must fill.
pub fn roles(header: &Line, body: &[Line], required: &[usize]) -> Vec<Role> {
    let incomplete = |line: &Line| required.iter().any(|column| line.cell(*column).is_blank());
    let names: Vec<(usize, String)> =
        header.filled().map(|(column, cell)| (column, key(cell.text()))).collect();
    let mut roles = Vec::with_capacity(body.len());
    let mut group_start = 0;
    for (at, line) in body.iter().enumerate() {
        let adds_up_from = |start: usize, least: usize| {
            let above = body[start..at].iter().zip(&roles[start..]).filter(|(_, role)| **role == Role::Data);
            adds_up(line, &above.map(|(line, _)| line).collect::<Vec<_>>(), least)
        };
        let closing = body.len() - at <= CLOSING_LINES;
        let label = total_label(line);
        let role = match label {
            _ if names.iter().all(|(column, name)| key(line.cell(*column).text()) == *name) => {
                Role::RepeatedHeader
            }
            Some(Label::Alone) if incomplete(line) => Role::Total,
            Some(_) if adds_up_from(group_start, 1) || (closing && adds_up_from(0, 1)) => Role::Total,
            Some(Label::Alone) if at + 1 == body.len() => Role::DoubtfulTotal,
            None if closing
                && incomplete(line)
                && line.filled().all(|(_, cell)| is_figure(cell))
                && adds_up_from(0, 2) =>
            {
                Role::Total
            }
            _ if incomplete(line) && lone_text(line).is_some_and(|text| text.starts_with("# ")) => {
                Role::Remark
            }
            _ => Role::Data,
        };
        if label.is_some() {
            group_start = at + 1;
        }
        roles.push(role);
    }
    // A footer is one or more lone sentences at the end, set apart by a blank row or a total.
    let is_sentence =
        |line: &&Line| incomplete(line) && lone_text(line).is_some_and(|text| text.contains(' '));
    let sentences = body.len() - body.iter().rev().take_while(is_sentence).count();
    let set_apart = |at: &usize| body[*at].number > body[at - 1].number + 1 || roles[at - 1] == Role::Total;
    if let Some(start) = (sentences.max(1)..body.len()).find(set_apart) {
        roles[start..].fill(Role::Remark);
    }
    roles
}

fn lone_text(line: &Line) -> Option<&str> {
    let mut filled = line.filled();
    filled.next().filter(|_| filled.next().is_none()).map(|(_, cell)| cell.text())
}

#[derive(Clone, Copy)]
enum Label {
    /// "Total", "Grand total:" or "Total (12 rows)".
    Alone,
    /// "North total", which could as well be somebody's name.
    WithName,
}

/// A line of one label and figures.
fn total_label(line: &Line) -> Option<Label> {
    let mut texts = line.filled().map(|(_, cell)| cell).filter(|cell| !is_figure(cell));
    let words = words(texts.next()?.text().split('(').next()?);
    let is_total = |word: &String| TOTAL_WORDS.contains(&word.as_str());
    if !(words.first().is_some_and(is_total) || words.last().is_some_and(is_total)) || texts.next().is_some()
    {
        return None;
    }
    let alone =
        words.iter().all(|word| is_total(word) || ["grand", "sub", "general"].contains(&word.as_str()));
    Some(if alone { Label::Alone } else { Label::WithName })
}

fn is_figure(cell: &Cell) -> bool {
    cell.stored == Stored::FormulaWithoutResult || figure(cell, false).is_some()
}

fn figure(cell: &Cell, decimal_comma: bool) -> Option<f64> {
    let notation = Notation { decimal_comma: Some(decimal_comma), date_order: None };
    match (cell.stored, parse_value(cell.text(), InputType::Number, &notation)) {
        (Stored::Number(number), _) => Some(number),
        (_, Ok(Value::Number(number))) => number.digits.parse().ok(),
        _ => None,
    }
}

/// Whether some figure of the line is the sum of `least` or more rows above it.
fn adds_up(line: &Line, above: &[&Line], least: usize) -> bool {
    let is_sum = |column: usize, comma: bool| {
        let sum: f64 = above.iter().filter_map(|line| figure(line.cell(column), comma)).sum();
        figure(line.cell(column), comma).is_some_and(|total| total != 0.0 && (total - sum).abs() < 0.011)
    };
    above.len() >= least && line.filled().any(|(column, _)| is_sum(column, false) || is_sum(column, true))
}
