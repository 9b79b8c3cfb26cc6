//! OpenDocument spreadsheets, which keep each cell's shown text beside its value.

use super::display::{full_figure, iso_cell};
use super::{Book, Tab};
use crate::grid::{Attempt, Cell, Grid, Line, Stored, Trouble, within_limits};
use crate::package::{Node, Package, attribute, count};
use quick_xml::events::BytesStart;
use std::mem::take;
use std::ops::ControlFlow;

pub struct Ods<'a> {
    package: Package<'a>,
    tabs: Vec<(String, bool)>,
}

impl<'a> Ods<'a> {
    pub fn open(mut package: Package<'a>) -> Attempt<Self> {
        let (mut tabs, mut hiding_styles, mut style) = (Vec::new(), Vec::new(), String::new());
        package.each("content.xml", |node| {
            let Node::Open(name, tag) = node else { return };
            let text = |name| attribute(tag, name).unwrap_or_default().into_owned();
            match name {
                "style" => style = text("name"),
                "table-properties" if text("display") == "false" => hiding_styles.push(style.clone()),
                "table" => tabs.push((text("name"), hiding_styles.contains(&text("style-name")))),
                _ => {}
            }
        })?;
        Ok(Self { package, tabs })
    }
}

impl Book for Ods<'_> {
    fn tabs(&self) -> Vec<Tab> {
        self.tabs.iter().map(|(name, hidden)| Tab { name: name.clone(), hidden: *hidden }).collect()
    }

    fn read(&mut self, index: usize, enough: usize) -> Attempt<Grid> {
        let (mut table, mut seen) = (Table::default(), 0);
        self.package.walk("content.xml", |node| {
            match node {
                Node::Open("table", _) => seen += 1,
                node if seen == index + 1 => table.see(node)?,
                _ => {}
            }
            let done = seen > index + 1 || table.grid.lines.len() >= enough;
            Ok(if done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        for (column, first, last) in table.merges {
            table.grid.merge_down(column, first, last)?;
        }
        Ok(table.grid)
    }
}

#[derive(Default)]
struct Table {
    grid: Grid,
    merges: Vec<(usize, usize, usize)>,
    line: Line,
    rows_done: usize,
    row_repeats: usize,
    column: usize,
    cell: Cell,
    cell_repeats: usize,
    paragraphs: usize,
    in_paragraph: bool,
    /// How deep inside a comment or drawing, whose text is not the cell's.
    aside: usize,
}

impl Table {
    fn see(&mut self, node: Node) -> Attempt<()> {
        match node {
            Node::Open(..) if self.aside > 0 => self.aside += 1,
            Node::Close(_) if self.aside > 0 => self.aside -= 1,
            Node::Open("annotation" | "frame" | "custom-shape" | "shapes", _) => self.aside = 1,
            Node::Open("table-row", tag) => {
                let hidden = attribute(tag, "visibility").is_some_and(|state| state != "visible");
                self.line = Line { hidden, ..Line::default() };
                (self.column, self.row_repeats) = (0, count(tag, "number-rows-repeated").unwrap_or(1));
            }
            Node::Close("table-row") => {
                for repeat in (1..=self.row_repeats).take_while(|_| !self.line.cells.is_empty()) {
                    self.grid.push(Line { number: self.rows_done + repeat, ..self.line.clone() })?;
                }
                self.rows_done += self.row_repeats;
            }
            Node::Open("table-cell" | "covered-table-cell", tag) => {
                self.cell = Cell::new("", stored(tag)?);
                (self.paragraphs, self.cell_repeats) =
                    (0, count(tag, "number-columns-repeated").unwrap_or(1));
                if let Some(rows) = count(tag, "number-rows-spanned").filter(|rows| *rows > 1) {
                    self.merges.push((self.column, self.rows_done + 1, self.rows_done + rows));
                }
            }
            Node::Close("table-cell" | "covered-table-cell") => {
                let cell = with_text(take(&mut self.cell));
                for repeat in (0..self.cell_repeats).take_while(|_| !cell.is_blank()) {
                    self.line.put(self.column + repeat, cell.clone())?;
                }
                self.column += self.cell_repeats;
            }
            Node::Open("p", _) => {
                // A formula whose result is the empty text has a paragraph and no type.
                if self.cell.stored == Stored::FormulaWithoutResult {
                    self.cell.stored = Stored::Text;
                }
                self.cell.shown += if self.paragraphs > 0 { "\n" } else { "" };
                (self.paragraphs, self.in_paragraph) = (self.paragraphs + 1, true);
            }
            Node::Close("p") => self.in_paragraph = false,
            Node::Open("s", tag) => self.cell.shown += &" ".repeat(count(tag, "c").unwrap_or(1).min(1000)),
            Node::Open("tab", _) => self.cell.shown.push('\t'),
            Node::Open("line-break", _) => self.cell.shown.push('\n'),
            Node::Text(text) if self.in_paragraph && self.aside == 0 => self.cell.shown += text,
            _ => {}
        }
        within_limits(self.merges.len(), self.cell.shown.len())
    }
}

fn stored(tag: &BytesStart) -> Attempt<Stored> {
    let value = |name| attribute(tag, name).ok_or_else(|| Trouble::damaged("a cell has no value"));
    // LibreOffice marks an error in a second `value-type`, under its own namespace.
    if tag
        .attributes()
        .flatten()
        .any(|found| found.key.local_name().as_ref() == "value-type" && found.value == "error")
    {
        return Ok(Stored::Error);
    }
    Ok(match attribute(tag, "value-type").as_deref() {
        Some("float" | "percentage" | "currency") => Stored::Number(value("value")?.parse()?),
        Some("date") => Stored::Date(value("date-value")?.trim_end_matches('Z').parse()?),
        Some("boolean") => Stored::Boolean(value("boolean-value")? == "true"),
        None if attribute(tag, "formula").is_some() => Stored::FormulaWithoutResult,
        _ => Stored::Text,
    })
}

/// Programs other than spreadsheets may store a value and no text.
fn with_text(cell: Cell) -> Cell {
    match cell.stored {
        Stored::Number(number) if cell.shown.is_empty() => Cell::new(full_figure(number), cell.stored),
        Stored::Date(moment) if cell.shown.is_empty() => iso_cell(moment),
        Stored::Boolean(yes) if cell.shown.is_empty() => Cell::boolean(yes),
        _ => cell,
    }
}
