//! What a person should know before the run, though it stops nothing.

use super::Row;
use super::key::identity;
use crate::Sheet;
use crate::body::Role;
use crate::columns::key;
use std::collections::{HashMap, HashSet};
use steadyhand_core::tool::Tool;
use steadyhand_core::value::quoted;

/// The first few, and a count of the rest. `None` if there are none.
pub fn listed(mut items: impl Iterator<Item = String>) -> Option<String> {
    const NAMED: usize = 10;
    let named = items.by_ref().take(NAMED).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => Some(named).filter(|named| !named.is_empty()),
        more => Some(format!("{named} and {more} more")),
    }
}

pub fn about_lines(sheet: &Sheet) -> Vec<String> {
    let before = std::iter::once(&sheet.header).chain(sheet.body.iter().map(|(line, _)| line));
    let gaps = before.zip(&sheet.body).map(|(before, (line, _))| (before.number + 1, line.number - 1));
    let blank = gaps.filter(|(first, last)| first <= last).map(|(first, last)| {
        if first == last { format!("row {first}") } else { format!("rows {first} to {last}") }
    });
    let mut notes = Vec::from_iter(listed(blank).map(|rows| format!("Blank, and not run: {rows}.")));
    for (wanted, what) in
        [(Role::Total, "Totals"), (Role::RepeatedHeader, "The column names again"), (Role::Remark, "Remarks")]
    {
        let lines = sheet.body.iter().filter(|(_, role)| *role == wanted);
        notes.extend(
            listed(lines.map(|(line, _)| sheet.place(line, None)))
                .map(|rows| format!("{what}, and not run: {rows}.")),
        );
    }
    notes
}

pub fn about_spare_headers(sheet: &Sheet, spare: &[usize]) -> Option<String> {
    let mut seen = HashSet::new();
    let header = |column: &usize| sheet.header.cell(*column).text();
    let repeated = spare.iter().filter(|column| !seen.insert(key(header(column))));
    let places = repeated
        .map(|column| format!("{} in {}", quoted(header(column)), sheet.place(&sheet.header, Some(*column))));
    listed(places).map(|places| format!("Repeated headers that no input uses: {places}."))
}

pub fn about_repeats(tool: &Tool, rows: &[Row]) -> Vec<String> {
    let all: Vec<&String> = tool.inputs.keys().collect();
    let key = if tool.key.is_empty() { all.clone() } else { tool.key.iter().collect() };
    let mut firsts: HashMap<String, &Row> = HashMap::new();
    let (mut identical, mut conflicting) = (Vec::new(), Vec::new());
    for row in rows.iter().filter(|row| row.faults.is_empty()) {
        let first = *firsts.entry(identity(row, &key)).or_insert(row);
        if first.number != row.number {
            let pairs =
                if identity(row, &all) == identity(first, &all) { &mut identical } else { &mut conflicting };
            pairs.push(format!("row {} (as row {})", row.line, first.line));
        }
    }
    let identical = listed(identical.into_iter())
        .map(|rows| format!("Identical to an earlier row, and not filed twice: {rows}."));
    let conflicting = listed(conflicting.into_iter()).map(|rows| {
        format!(
            "The same {} as an earlier row, with other values: {rows}. Only the first is filed; correct the others, or widen the tool's `key`.",
            tool.key.join(" and "),
        )
    });
    identical.into_iter().chain(conflicting).collect()
}
