//! What a whole column settles for each of its cells: date order, decimal mark, and what a blank means.

use super::cell::{Reading, Refusal, is_needed, rounding, shown_number};
use super::notes::listed;
use crate::Sheet;
use crate::grid::{Cell, Line, Stored};
use crate::read::Source;
use std::path::Path;
use steadyhand_core::tool::{InputType, Tool};
use steadyhand_core::value::{DecimalMark, Notation, Value, has_time_of_day, parse_value};

pub struct Column<'a> {
    pub index: usize,
    name: &'a str,
    reading: Reading<'a>,
    needed: bool,
    in_key: bool,
    /// It holds only ticks and blanks, so a blank is a no.
    ticks: bool,
    /// The decimal mark, where no one cell shows it.
    implied_comma: Option<bool>,
}

impl<'a> Column<'a> {
    pub fn survey(sheet: &'a Sheet, tool: &'a Tool, name: &'a str, index: usize) -> Self {
        let input = &tool.inputs[name];
        let mut reading = Reading::new(input, sheet.path.parent().unwrap_or(Path::new("/")), true);
        let cells = || sheet.rows().map(|line| line.cell(index)).filter(|cell| !cell.is_blank());
        let written = || cells().filter(|cell| is_written(cell)).map(Cell::text);
        let shown: Vec<Notation> = written()
            .map(|text| Notation::shown_by(text, input.kind))
            .filter(|shown| *shown != Notation::default())
            .collect();
        if let Some(first) = shown.first().filter(|first| shown.iter().all(|other| other == *first)) {
            reading.notation = reading.notation.or(*first);
        }
        let open =
            input.kind == InputType::Number && reading.notation.decimal_comma.is_none() && shown.is_empty();
        let implied_comma = open
            .then(|| implied_comma(&cells().map(Cell::text).collect::<Vec<_>>(), &sheet.source))
            .flatten();
        reading.notation.decimal_comma = reading.notation.decimal_comma.or(implied_comma);
        let is_tick = |cell: &Cell| ["x", "X", "✓", "✔"].contains(&cell.text());
        let ticks = input.kind == InputType::Boolean && cells().next().is_some() && cells().all(is_tick);
        let in_key = tool.key.iter().any(|part| part == name);
        Self { index, name, reading, needed: is_needed(tool, name), in_key, ticks, implied_comma }
    }

    pub(super) fn read(&self, line: &Line) -> Result<Value, Refusal> {
        match self.reading.value(line.cell(self.index))? {
            Value::Empty if self.ticks => Ok(Value::Boolean(false)),
            Value::Empty if self.in_key => {
                Err("The cell is empty, but it is part of the key that tells rows apart. Fill it in."
                    .to_owned()
                    .into())
            }
            Value::Empty if self.needed => {
                let (name, kind) = (self.name, serde_json::json!(self.reading.input.kind));
                Err(format!(
                    "The cell is empty. Fill it in, or give the input `required: false` in the tool, as in \
                     `{name}: {{type: {}, required: false}}`.",
                    kind.as_str().unwrap_or_default()
                )
                .into())
            }
            value => Ok(value),
        }
    }

    /// The cell's date or number, which reads the same in a file of any format.
    pub fn settled(&self, line: &Line) -> Option<Cell> {
        let input = self.reading.input;
        let typed = matches!(input.kind, InputType::Date | InputType::Number) && input.values.is_empty();
        let value = typed.then(|| self.read(line).ok())??;
        let text = value.to_string();
        Some(match value {
            Value::Date(_) if has_time_of_day(line.cell(self.index).text()) => return None,
            // The tool will read the new file with this mark too.
            _ if input.decimal_mark == Some(DecimalMark::Comma) => {
                Cell::new(text.replace('.', ","), Stored::Text)
            }
            Value::Number(_) if text.parse::<serde_json::Number>().is_ok() => Cell::new(text, Stored::Json),
            _ => Cell::new(text, Stored::Text),
        })
    }

    /// Where the value that is used differs from what the file holds.
    pub(super) fn notes(&self, sheet: &Sheet) -> Vec<String> {
        let note = |test: &dyn Fn(&Cell) -> bool, remark: &str| {
            let lines = sheet.rows().filter(|line| test(line.cell(self.index)));
            let places = listed(lines.map(|line| sheet.place(line, Some(self.index))))?;
            Some(format!("In {places} ({}), {remark}", self.name))
        };
        let notes = match self.reading.input.kind {
            InputType::Number => [
                note(&is_shown_rounded, "the number is shown rounded, and is used as shown. Show more decimals to use them."),
                note(&|cell| self.implied_comma.is_some() && is_written(cell) && is_ambiguous_number(cell), if self.implied_comma == Some(true) { "a comma is read as the decimal mark, and a point as thousands." } else { "a point is read as the decimal mark, and a comma as thousands." }),
            ],
            InputType::Date => [
                note(&|cell| has_time_of_day(cell.text()), "the time of day is left out."),
                note(&|cell| matches!(cell.stored, Stored::Date(_)), "check that day and month are not swapped: the spreadsheet program made dates of these cells, but left later days as text.")
                    .filter(|_| self.is_half_converted(sheet)),
            ],
            _ => [None, None],
        };
        notes.into_iter().flatten().collect()
    }

    /// What Excel does to dates pasted in the other order: it converts those that it can, wrongly.
    fn is_half_converted(&self, sheet: &Sheet) -> bool {
        let cells = || sheet.rows().map(|line| line.cell(self.index));
        cells().all(|cell| !matches!(cell.stored, Stored::Date(moment) if moment.day() > 12))
            && cells().any(|cell| {
                is_written(cell) && Notation::shown_by(cell.text(), InputType::Date).date_order.is_some()
            })
    }
}

/// What a column of figures such as 1,200 and 15,000 means, when the column as a whole leaves no doubt.
fn implied_comma(figures: &[&str], source: &Source) -> Option<bool> {
    let separator = if let Source::Delimited { separator, .. } = source { Some(*separator) } else { None };
    let has = |mark: char| figures.iter().any(|figure| figure.contains(mark));
    let bare = || figures.iter().filter(|figure| !figure.contains(['.', ',']));
    // 15,000 beside a bare 3 is no fifteen: a format with three decimals would have shown 3,000.
    let grouped = figures.iter().any(|figure| figure.ends_with(",000") || figure.ends_with(".000"))
        && bare().next().is_some()
        && bare().all(|figure| figure.bytes().filter(u8::is_ascii_digit).count() <= 3);
    match (has('.'), has(',')) {
        (false, true) if grouped && separator != Some(b';') => Some(false),
        (true, false) if grouped => (separator == Some(b';')).then_some(true),
        // Plain figures between commas, or in JSON, are written for programs, with a point.
        (true, false) if separator == Some(b',') || matches!(source, Source::JsonLines) => {
            let is_plain =
                |figure: &&str| figure.bytes().all(|byte| byte.is_ascii_digit() || b"-.".contains(&byte));
            figures.iter().all(is_plain).then_some(false)
        }
        _ => None,
    }
}

fn is_written(cell: &Cell) -> bool {
    matches!(cell.stored, Stored::Untyped | Stored::Text)
}

fn is_ambiguous_number(cell: &Cell) -> bool {
    parse_value(cell.text(), InputType::Number, &Notation::default()).is_err_and(|fault| fault.is_ambiguous())
}

fn is_shown_rounded(cell: &Cell) -> bool {
    let Stored::Number(stored) = cell.stored else { return false };
    shown_number(cell.text(), stored)
        .is_some_and(|shown| rounding(&shown, stored) > 1e-9 * stored.abs().max(1.0))
}
