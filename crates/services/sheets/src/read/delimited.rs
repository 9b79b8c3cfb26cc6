//! CSV and its kin.
//!
//! Fields are split here because the `csv` crate accepts anything: after a stray quote it would fold the
//! following rows into one cell, and those rows would never be filed.

use super::Source;
use crate::columns::{HEADER_WITHIN, Names};
use crate::grid::{Attempt, Cell, Grid, Line, Stored, Trouble};
use crate::write::could_be_formula;

const SEPARATORS: [u8; 4] = *b",;\t|";

pub fn read(text: &str, names: &Names) -> Attempt<(Grid, Source)> {
    // Some old programs end a file with Ctrl-Z.
    let text = text.trim_end_matches('\u{1a}');
    let (separator, text, declared) = match declared_separator(text) {
        Some((separator, rest)) => (separator, rest, true),
        None => (separator_of(text, names), text, false),
    };
    let mut grid = Grid::default();
    for line in lines(text, separator) {
        grid.push(line?)?;
    }
    Ok((grid, Source::Delimited { separator, declared }))
}

fn declared_separator(text: &str) -> Option<(u8, &str)> {
    let (first, rest) = text.split_at(text.find(['\r', '\n'])?);
    let declaration = first.trim_matches('"').to_ascii_lowercase();
    let separator = declaration.strip_prefix("sep=")?.bytes().next().filter(u8::is_ascii)?;
    Some((separator, after_line_end(rest)))
}

fn after_line_end(text: &str) -> &str {
    text.strip_prefix("\r\n").or_else(|| text.strip_prefix(['\r', '\n'])).unwrap_or(text)
}

/// The separator under which the header names most inputs.
fn separator_of(text: &str, names: &Names) -> u8 {
    let rank = |separator: &u8| {
        let sample: Vec<Line> = lines(text, *separator)
            .map_while(Result::ok)
            .filter(|line| line.width() > 0)
            .take(HEADER_WITHIN)
            .collect();
        // A first line that it cannot read, such as too wide a one, says more than one that is not split.
        let Some((at, fit)) = names.find_header(&sample) else { return (0, true, 0, 0) };
        let (width, body) = (sample[at].cells.len(), &sample[at + 1..]);
        // A file of one column has no separator, so it takes one that splits nothing.
        let regular = body.iter().filter(|line| line.cells.len() == width).count();
        (fit.all, width > 1, regular, width)
    };
    SEPARATORS.into_iter().rev().max_by_key(rank).unwrap_or(b',')
}

/// Numbered as a spreadsheet program numbers them: a line break inside a cell starts no row.
fn lines(mut rest: &str, separator: u8) -> impl Iterator<Item = Attempt<Line>> {
    let separator = char::from(separator);
    (1..).map_while(move |number| {
        (!rest.is_empty()).then(|| {
            let mut line = Line { number, ..Line::default() };
            loop {
                let (text, after) = field(rest, separator).ok_or_else(|| {
                    Trouble(format!(
                        "a quotation mark in row {number} is not closed properly. Close it, or double it (\"\") inside a quoted cell."
                    ))
                })?;
                line.put(line.cells.len(), cell(text))?;
                match after.strip_prefix(separator) {
                    Some(more) => rest = more,
                    None => {
                        rest = after_line_end(after);
                        return Ok(line);
                    }
                }
            }
        })
    })
}

/// One field, and the text from its separator or line end on.
fn field(text: &str, separator: char) -> Option<(String, &str)> {
    let ends = [separator, '\r', '\n'];
    let is_padding = |c| c == ' ' && c != separator;
    let (bare, after_bare) = text.split_at(text.find(ends).unwrap_or(text.len()));
    let Some(inside) = text.trim_start_matches(is_padding).strip_prefix('"') else {
        return Some((bare.to_owned(), after_bare));
    };
    let mut close = inside.find('"')?;
    while inside[close + 1..].starts_with('"') {
        close += 2 + inside[close + 2..].find('"')?;
    }
    let after = inside[close + 1..].trim_start_matches(is_padding);
    if after.is_empty() || after.starts_with(ends) {
        return Some((inside[..close].replace("\"\"", "\""), after));
    }
    // In `"Big" Joe` the marks are part of the text.
    let is_prose = bare.matches('"').count().is_multiple_of(2) && !bare.trim_end().ends_with('"');
    is_prose.then(|| (bare.to_owned(), after_bare))
}

/// `="007"` and `'=x` are the two ways to tell a spreadsheet program that a field is text.
fn cell(text: String) -> Cell {
    let wrapped =
        text.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"')).filter(|inner| !inner.contains('"'));
    match wrapped.or_else(|| text.strip_prefix('\'').filter(|rest| could_be_formula(rest))) {
        Some(inner) => Cell::new(inner, Stored::Text),
        None => Cell::new(text, Stored::Untyped),
    }
}
