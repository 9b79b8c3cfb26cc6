//! Writes to standard output. Text from pages and sheets stays text, and never drives the terminal.

use serde::Serialize;
use serde_json::{Value, json};
use std::io::{self, ErrorKind, Write};
use std::iter;
use steadyhand_core::{Code, Problem, Result};

pub fn table<const N: usize>(header: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    table_of(header.map(str::to_owned).into(), rows.map(Vec::from).collect())
}

/// A row may be shorter than the header.
pub fn table_of(header: Vec<String>, rows: Vec<Vec<String>>) -> String {
    let width = |column: usize| {
        let cells = iter::once(&header).chain(&rows).filter_map(|row| row.get(column));
        cells.map(|cell| console::measure_text_width(&plain(cell))).max().unwrap_or_default()
    };
    let widths: Vec<usize> = (0..header.len()).map(width).collect();
    let line = |row: &Vec<String>| {
        let pad = |(cell, width): (&String, &usize)| {
            console::pad_str(&plain(cell), *width, console::Alignment::Left, None).into_owned()
        };
        iter::zip(row, &widths).map(pad).collect::<Vec<_>>().join("  ").trim_end().to_owned() + "\n"
    };
    iter::once(&header).chain(&rows).map(line).collect()
}

/// A character that could drive a terminal, or reorder what it shows.
fn is_active(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Page text on one line, safe to print.
pub fn plain(text: &str) -> String {
    text.chars()
        .filter_map(|c| if is_active(c) { c.is_whitespace().then_some(' ') } else { Some(c) })
        .collect()
}

/// The same for text of several lines.
pub fn plain_lines(text: &str) -> String {
    text.lines().map(plain).collect::<Vec<_>>().join("\n")
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A string without its quotes.
pub fn text_of(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

pub fn json_lines(items: &[impl Serialize]) -> String {
    items.iter().map(|item| inert_json(format!("{}\n", json!(item)))).collect()
}

/// JSON escapes only the lowest control characters by itself.
pub fn inert_json(json: String) -> String {
    let is_unescaped = |c: char| c != '\n' && is_active(c);
    if !json.contains(is_unescaped) {
        return json;
    }
    json.chars()
        .map(|c| if is_unescaped(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() })
        .collect()
}

/// A reader that has seen enough, such as `head`, is no error.
pub fn print(text: &str) -> Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            let message = format!("The output could not be written: {error}. Send it somewhere else");
            Err(Problem::new(Code::InvalidInput, message))
        }
        _ => Ok(()),
    }
}
