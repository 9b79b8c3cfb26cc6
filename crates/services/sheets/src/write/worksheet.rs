//! The XML of one worksheet: hers with cells added, or a new one.

use super::table::Table;
use crate::grid::{Attempt, Cell, Stored, letters, position};
use crate::package::{attribute, count};
use crate::workbook::escape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, Writer};
use std::io::{BufRead, Write};

pub const NAMESPACE: &str = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
/// Excel calls a file with a longer cell damaged.
const LONGEST_CELL: usize = 32_767;
const COLUMN_WIDTH: usize = 20;

pub struct Additions<'a> {
    pub header: usize,
    pub last_line: usize,
    pub columns: &'a [usize],
    /// The cells for a line, each with its column.
    pub cells: &'a dyn Fn(usize) -> Vec<(usize, Cell)>,
}

/// With its colon, if there is one. What is added to a part must have the prefix that the part uses.
pub fn prefix_of(name: &str) -> &str {
    &name[..name.find(':').map_or(0, |colon| colon + 1)]
}

fn cell_xml(prefix: &str, column: usize, line: usize, style: Option<usize>, cell: &Cell) -> String {
    let style = style.map(|style| format!(r#" s="{style}""#)).unwrap_or_default();
    let open = format!(r#"<{prefix}c r="{}{line}"{style}"#, letters(column));
    let fits_a_float =
        || cell.shown.parse::<f64>().is_ok() && cell.shown.bytes().filter(u8::is_ascii_digit).count() <= 15;
    match cell.stored {
        Stored::Boolean(yes) => {
            format!(r#"{open} t="b"><{prefix}v>{}</{prefix}v></{prefix}c>"#, u8::from(yes))
        }
        Stored::Json if fits_a_float() => format!("{open}><{prefix}v>{}</{prefix}v></{prefix}c>", cell.shown),
        _ if cell.shown.is_empty() => format!("{open}/>"),
        _ => {
            let text = if cell.shown.encode_utf16().count() > LONGEST_CELL {
                escape(&cell.shown[..cell.shown.floor_char_boundary(LONGEST_CELL - 20)]) + "… (cut short)"
            } else {
                escape(&cell.shown)
            };
            format!(
                r#"{open} t="inlineStr"><{prefix}is><{prefix}t xml:space="preserve">{text}</{prefix}t></{prefix}is></{prefix}c>"#
            )
        }
    }
}

pub fn write_new(table: Table, header_style: Option<usize>, out: &mut impl Write) -> Attempt<()> {
    write!(out, r#"<?xml version="1.0" encoding="UTF-8"?><worksheet xmlns="{NAMESPACE}">"#)?;
    write!(out, "<cols>{}</cols><sheetData>", widths("", 0, table.header.len()))?;
    for (line, row) in (1..).zip(std::iter::once(table.header).chain(table.rows)) {
        write!(out, r#"<row r="{line}">"#)?;
        for (column, cell) in row.iter().enumerate().filter(|(_, cell)| !cell.shown.is_empty()) {
            out.write_all(cell_xml("", column, line, header_style.filter(|_| line == 1), cell).as_bytes())?;
        }
        write!(out, "</row>")?;
    }
    Ok(write!(out, "</sheetData></worksheet>")?)
}

fn widths(prefix: &str, from: usize, to: usize) -> String {
    format!(r#"<{prefix}col min="{}" max="{to}" width="{COLUMN_WIDTH}" customWidth="1"/>"#, from + 1)
}

/// Copies the worksheet event by event, so that whatever is not understood here survives.
pub fn write_copy(
    mut reader: Reader<impl BufRead>,
    additions: &Additions,
    out: &mut impl Write,
) -> Attempt<()> {
    let mut copy = Copy {
        additions,
        prefix: String::new(),
        line: 0,
        column: 0,
        style: None,
        waiting: Vec::new(),
        sized: None,
    };
    let (mut buffer, mut skipped) = (Vec::new(), Vec::new());
    let mut writer = Writer::new(out);
    loop {
        buffer.clear();
        let mut event = reader.read_event_into(&mut buffer)?;
        let has_content = matches!(event, Event::Start(_));
        let (before, keep) = match &mut event {
            Event::Eof => return Ok(()),
            Event::Start(tag) | Event::Empty(tag) => {
                let (before, keep) = copy.open(tag);
                if !keep && has_content {
                    reader.read_to_end_into(tag.name(), &mut skipped)?;
                }
                (before, keep)
            }
            Event::End(tag) => (copy.close(tag.local_name().as_ref()), true),
            _ => (String::new(), true),
        };
        writer.get_mut().write_all(before.as_bytes())?;
        if keep {
            writer.write_event(event)?;
        }
    }
}

struct Copy<'a> {
    additions: &'a Additions<'a>,
    prefix: String,
    line: usize,
    column: usize,
    /// That of the last filled cell, which a new header takes over.
    style: Option<usize>,
    /// The cells still to add to this line, the leftmost last.
    waiting: Vec<(usize, Cell)>,
    /// How many columns have a width of their own.
    sized: Option<usize>,
}

impl Copy<'_> {
    /// What to write before this tag, and whether to keep its element.
    fn open(&mut self, tag: &mut BytesStart) -> (String, bool) {
        let mut before = String::new();
        match tag.local_name().as_ref() {
            "worksheet" => self.prefix = prefix_of(tag.name().as_ref()).to_owned(),
            "dimension" => {
                let range = attribute(tag, "ref").unwrap_or_default();
                let (column, line) = range.rsplit(':').next().and_then(position).unwrap_or_default();
                let (column, line) = (
                    self.additions.columns.iter().copied().fold(column, usize::max),
                    line.max(self.additions.last_line),
                );
                return (format!(r#"<{}dimension ref="A1:{}{line}"/>"#, self.prefix, letters(column)), false);
            }
            "col" => self.sized = self.sized.max(count(tag, "max")),
            "sheetData" if self.sized.is_none() => {
                before = format!("<{0}cols>{1}</{0}cols>", self.prefix, self.new_widths())
            }
            "row" => {
                (self.line, self.column) = (count(tag, "r").unwrap_or(self.line + 1), 0);
                self.waiting = (self.additions.cells)(self.line);
                self.waiting.sort_by_key(|(column, _)| std::cmp::Reverse(*column));
                // `spans` is a hint about the row's columns, and would now be wrong.
                let old = tag.to_owned();
                tag.clear_attributes().extend_attributes(
                    old.attributes().flatten().filter(|kept| kept.key.as_ref() != "spans"),
                );
            }
            "c" if !self.waiting.is_empty() => {
                let column = attribute(tag, "r")
                    .and_then(|place| position(&place))
                    .map_or(self.column, |(column, _)| column);
                self.column = column + 1;
                before = self.cells_before(column);
                let style = count(tag, "s");
                if let Some((_, cell)) = self.waiting.pop_if(|(wanted, _)| *wanted == column) {
                    // A number would take on a date or percent format that the old cell had.
                    let style = if self.line == self.additions.header {
                        self.style
                    } else {
                        style.filter(|_| cell.stored != Stored::Json)
                    };
                    return (before + &cell_xml(&self.prefix, column, self.line, style, &cell), false);
                }
                self.style = style;
            }
            _ => {}
        }
        (before, true)
    }

    fn close(&mut self, name: &str) -> String {
        match name {
            "row" => self.cells_before(usize::MAX),
            "cols" => self.new_widths(),
            _ => String::new(),
        }
    }

    fn cells_before(&mut self, end: usize) -> String {
        let style = self.style.filter(|_| self.line == self.additions.header);
        let cells = std::iter::from_fn(|| self.waiting.pop_if(|(column, _)| *column < end));
        cells.map(|(column, cell)| cell_xml(&self.prefix, column, self.line, style, &cell)).collect()
    }

    fn new_widths(&self) -> String {
        let mut columns: Vec<usize> =
            self.additions.columns.iter().copied().filter(|column| Some(*column) >= self.sized).collect();
        columns.sort_unstable();
        columns.into_iter().map(|column| widths(&self.prefix, column, column + 1)).collect()
    }
}
