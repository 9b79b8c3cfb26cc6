//! What a whole column settles for each of its cells: date order, decimal mark, and what a blank means.

use super::cell::{Reading, Refusal, is_needed, rounding, shown_number};
use super::notes::listed;
use crate::Sheet;
use crate::grid::{Cell, Line, Stored};
use crate::read::Source;
use std::path::Path;
use steadyhand_core::tool::{InputType, Tool};
use steadyhand_core::value::{Notation, Value, has_time_of_day, parse_value};

pub struct Column<'a> {
    pub index: usize,
    name: &'a str,
    reading: Reading<'a>,
    needed: bool,
    in_key: bool,
    /// It holds only ticks and blanks, so a blank is a no.
    ticks: bool,
    point_assumed: bool,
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
        // Where commas part the cells, numbers with no comma in them are written for programs, with a point.
        let for_programs =
            matches!(sheet.source, Source::Delimited { separator: b',', .. } | Source::JsonLines);
        let point_assumed = input.kind == InputType::Number
            && for_programs
            && reading.notation.decimal_comma.is_none()
            && written().all(|text| text.bytes().all(|byte| byte.is_ascii_digit() || b"-.".contains(&byte)))
            && shown.is_empty();
        if point_assumed {
            reading.notation.decimal_comma = Some(false);
        }
        let is_tick = |cell: &Cell| ["x", "X", "✓", "✔"].contains(&cell.text());
        let ticks = input.kind == InputType::Boolean && cells().next().is_some() && cells().all(is_tick);
        let in_key = tool.key.iter().any(|part| part == name);
        Self { index, name, reading, needed: is_needed(tool, name), in_key, ticks, point_assumed }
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
                Err("The cell is empty. Fill it in, or give the input `required: false` in the tool."
                    .to_owned()
                    .into())
            }
            value => Ok(value),
        }
    }

    /// The cell's date or number, which reads the same in a file of any format.
    pub fn settled(&self, line: &Line) -> Option<Value> {
        let typed = matches!(self.reading.input.kind, InputType::Date | InputType::Number);
        let whole = !has_time_of_day(line.cell(self.index).text());
        (typed && whole && self.reading.input.values.is_empty()).then(|| self.read(line).ok())?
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
                note(&|cell| self.point_assumed && is_written(cell) && is_ambiguous_number(cell), "the point is read as a decimal point."),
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
