//! Result sheets. Invariant: text from a page is never written as a formula, and the input is never changed.

mod file;
mod layout;
mod table;
mod worksheet;
mod xlsx;

pub use file::check_out;
pub use table::could_be_formula;

use crate::Sheet;
use crate::bind::Column;
use crate::columns::Names;
use crate::grid::{Attempt, Cell, Line, Stored};
use crate::read::Source;
use file::Format;
use layout::Layout;
use serde_json::Value as Json;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use steadyhand_core::Result;
use steadyhand_core::evidence::{Outputs, Status};
use steadyhand_core::tool::Tool;
use table::{Table, cell_of};

/// How the name of a tab that holds a table output ends.
pub const RESULTS_TAB: &str = " (results)";

#[derive(Debug, Clone, PartialEq)]
pub struct RowResult {
    /// The `Row::number` that it belongs to.
    pub number: usize,
    pub outputs: Outputs,
    pub status: Status,
    pub error: String,
    pub run: String,
}

impl RowResult {
    /// In the order of `Layout::names`.
    fn cells(&self, outputs: &[&String]) -> Vec<Cell> {
        let outputs = outputs.iter().map(|name| self.outputs.get(*name).map(cell_of).unwrap_or_default());
        let own =
            [&self.status.to_string(), &self.error, &self.run].map(|text| Cell::new(text, Stored::Text));
        outputs.chain(own).collect()
    }
}

/// The declared outputs, then any others that a run gave.
fn output_names<'a>(tool: &'a Tool, results: &'a [RowResult]) -> Vec<&'a String> {
    let given = results.iter().flat_map(|result| result.outputs.keys());
    tool.outputs.keys().chain(given).collect::<indexmap::IndexSet<_>>().into_iter().collect()
}

impl Sheet {
    /// A row with no result keeps any earlier one. Returns where the file went: beside `out`, if that is locked.
    pub fn write_results(&self, out: &Path, tool: &Tool, results: &[RowResult]) -> Result<PathBuf> {
        let format = file::format_for(out, Some(&self.path))?;
        file::save(out, self.render(format, tool, results))
    }

    fn render(&self, format: Format, tool: &Tool, results: &[RowResult]) -> Attempt<Vec<u8>> {
        let outputs = output_names(tool, results);
        let layout = Layout::of(self, tool, &outputs);
        let by_number: HashMap<usize, &RowResult> =
            results.iter().map(|result| (result.number, result)).collect();
        let by_line: HashMap<usize, &RowResult> = (1..)
            .zip(self.rows())
            .filter_map(|(number, line)| Some((line.number, *by_number.get(&number)?)))
            .collect();
        let added = |line: usize| -> Vec<(usize, Cell)> {
            let cells = match by_line.get(&line) {
                Some(result) => result.cells(&outputs),
                None if line == self.header.number => {
                    layout.names.iter().map(|name| Cell::new(name, Stored::Text)).collect()
                }
                None => Vec::new(),
            };
            layout.columns.iter().copied().zip(cells).collect()
        };
        let tabs = || outputs.iter().filter_map(|name| tab(tool, name, results)).collect();
        if let (Format::Xlsx, Source::Xlsx { bytes, index }) = (format, &self.source) {
            let last_line = self.body.last().map_or(self.header.number, |(line, _)| line.number);
            let additions = worksheet::Additions {
                header: self.header.number,
                last_line,
                columns: &layout.columns,
                cells: &added,
            };
            return xlsx::copy(bytes, *index, &additions, tabs());
        }

        let columns = self.columns_to_settle(format, tool);
        let whole = |line: &Line, is_row: bool| {
            let mut cells = line.cells.clone();
            for column in columns.iter().filter(|_| is_row) {
                if let (Some(settled), Some(cell)) = (column.settled(line), cells.get_mut(column.index)) {
                    *cell = settled;
                }
            }
            // Cells beyond the header stay beyond it, so that the row is still seen to be faulty.
            let overflow = cells.split_off(layout.own_width.min(cells.len()));
            cells.resize(layout.width, Cell::default());
            for (column, cell) in added(line.number) {
                cells[column] = cell;
            }
            cells.extend(overflow.into_iter().filter(|cell| !cell.is_blank()));
            cells
        };
        let rows = self.rows().map(|line| whole(line, true));
        let table = Table { header: whole(&self.header, false), rows: Box::new(rows) };
        match (format, &self.source) {
            (Format::Xlsx, _) => xlsx::new(self.worksheet().unwrap_or("Results"), table, tabs()),
            (Format::Csv, Source::Delimited { separator, declared }) => {
                table.delimited(*separator, *declared)
            }
            _ => table.text(format),
        }
    }

    /// In a file of another format, a date or number must not depend on the old one's habits.
    fn columns_to_settle<'a>(&'a self, format: Format, tool: &'a Tool) -> Vec<Column<'a>> {
        let kept = match self.source {
            Source::Delimited { separator, .. } => {
                format == Format::Csv || (format, separator) == (Format::Tsv, b'\t')
            }
            Source::JsonLines => format == Format::JsonLines,
            _ => false,
        };
        let found = tool.inputs.keys().zip(Names::of(tool).locate(&self.header)).filter(|_| !kept);
        found
            .filter_map(|(name, found)| Some(Column::survey(self, tool, name, *found.columns.first()?)))
            .collect()
    }
}

/// The items of one table or list output, each after the number of the row that gave it.
fn tab<'a>(tool: &Tool, name: &'a str, results: &'a [RowResult]) -> Option<(String, Table<'a>)> {
    let lists =
        results.iter().filter_map(|result| Some((result.number, result.outputs.get(name)?.as_array()?)));
    lists.clone().next()?;
    let items = lists
        .flat_map(|(number, items)| items.iter().map(move |item| (vec![cell_of(&Json::from(number))], item)));
    let mut table = Table::of_items(tool, name, items.collect());
    table.header.insert(0, Cell::new("row", Stored::Text));
    Some((name.to_owned(), table))
}

/// The result of a single run. A lone table or list output becomes the sheet's rows.
pub fn write_outputs(out: &Path, tool: &Tool, result: &RowResult) -> Result<PathBuf> {
    let format = file::format_for(out, None)?;
    let results = std::slice::from_ref(result);
    let mut outputs = output_names(tool, results);
    let lists: Vec<(&String, &Vec<Json>)> =
        result.outputs.iter().filter_map(|(name, value)| Some((name, value.as_array()?))).collect();
    let mut table = match lists.as_slice() {
        [(name, items)] if !items.is_empty() => {
            outputs.retain(|output| output != name);
            Table::of_items(tool, name, items.iter().map(|item| (Vec::new(), item)).collect())
        }
        _ => Table { header: Vec::new(), rows: Box::new(std::iter::once(Vec::new())) },
    };
    let names = layout::free_names(&outputs, |name| table.header.iter().any(|cell| cell.shown == name));
    table.header.extend(names.into_iter().map(|name| Cell::new(name, Stored::Text)));
    let shared = result.cells(&outputs);
    table.rows = Box::new(table.rows.map(move |row| [row, shared.clone()].concat()));
    let tabs = outputs.iter().filter_map(|name| tab(tool, name, results)).collect();
    file::save(
        out,
        if format == Format::Xlsx { xlsx::new("Results", table, tabs) } else { table.text(format) },
    )
}
