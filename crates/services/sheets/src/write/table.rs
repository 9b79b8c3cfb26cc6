//! A plain table of cells, and its text formats.

use super::file::Format;
use crate::grid::{Attempt, Cell, Stored, letters};
use indexmap::IndexSet;
use serde_json::Value as Json;
use steadyhand_core::tool::Tool;

pub struct Table<'a> {
    pub header: Vec<Cell>,
    pub rows: Box<dyn Iterator<Item = Vec<Cell>> + 'a>,
}

pub fn cell_of(value: &Json) -> Cell {
    match value {
        Json::Null => Cell::default(),
        Json::String(text) => Cell::new(text, Stored::Text),
        Json::Bool(yes) => Cell::new(yes.to_string(), Stored::Boolean(*yes)),
        other => Cell::new(other.to_string(), Stored::Json),
    }
}

/// Whether a spreadsheet program would work this field of a CSV file out, instead of showing it.
pub fn could_be_formula(text: &str) -> bool {
    let is_number = text
        .strip_prefix('-')
        .is_some_and(|rest| rest.bytes().all(|byte| byte.is_ascii_digit() || b".,".contains(&byte)));
    let start = text.trim_start_matches(|c: char| c.is_whitespace() || c == '\'');
    start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) && !is_number
}

impl<'a> Table<'a> {
    /// A row for each item of a table or list output, after the cells that come with it.
    pub fn of_items(tool: &Tool, name: &str, items: Vec<(Vec<Cell>, &'a Json)>) -> Self {
        let mut columns: IndexSet<String> =
            tool.outputs.get(name).iter().flat_map(|output| output.columns.keys().cloned()).collect();
        for (_, item) in &items {
            match item.as_object() {
                Some(object) => columns.extend(object.keys().cloned()),
                None => columns.extend([name.to_owned()]),
            }
        }
        let header = columns.iter().map(|column| Cell::new(column, Stored::Text)).collect();
        let name = name.to_owned();
        let rows = items.into_iter().map(move |(mut cells, item)| {
            let value = |column: &String| {
                if item.is_object() { item.get(column) } else { (*column == name).then_some(item) }
            };
            cells.extend(columns.iter().map(|column| value(column).map(cell_of).unwrap_or_default()));
            cells
        });
        Self { header, rows: Box::new(rows) }
    }

    pub fn text(self, format: Format) -> Attempt<Vec<u8>> {
        match format {
            Format::JsonLines => Ok(self.json_lines()),
            Format::Tsv => self.delimited(b'\t', false),
            _ => self.delimited(b',', false),
        }
    }

    pub fn delimited(self, separator: u8, declared: bool) -> Attempt<Vec<u8>> {
        let mut builder = csv::WriterBuilder::new();
        let mut writer = builder
            .delimiter(separator)
            .terminator(csv::Terminator::CRLF)
            .flexible(true)
            .from_writer(Vec::new());
        for row in std::iter::once(self.header).chain(self.rows) {
            // The fields of her own CSV file go back as they came.
            writer.write_record(row.into_iter().map(|cell| match cell.stored {
                Stored::Text if could_be_formula(&cell.shown) => format!("'{}", cell.shown),
                _ => cell.shown,
            }))?;
        }
        let mut bytes = writer.into_inner()?;
        // Excel needs the mark to read accents as UTF-8, and ignores it when a `sep=` line follows.
        let opening = match (bytes.is_ascii(), declared) {
            (false, _) => "\u{feff}".to_owned(),
            (true, true) => format!("sep={}\r\n", char::from(separator)),
            (true, false) => String::new(),
        };
        bytes.splice(0..0, opening.bytes());
        Ok(bytes)
    }

    fn json_lines(self) -> Vec<u8> {
        let mut keys = IndexSet::new();
        for (column, cell) in self.header.iter().enumerate() {
            if cell.is_blank() || !keys.insert(cell.text().to_owned()) {
                keys.insert(format!("{} (column {})", cell.text(), letters(column)).trim().to_owned());
            }
        }
        let keys: Vec<Json> = keys.into_iter().map(Json::from).collect();
        let mut text = String::new();
        for row in self.rows {
            let members = keys.iter().zip(row).map(|(key, cell)| match cell.stored {
                Stored::Json if !cell.shown.contains('\n') => format!("{key}:{}", cell.shown),
                Stored::Boolean(yes) => format!("{key}:{yes}"),
                _ if cell.shown.is_empty() => format!("{key}:null"),
                _ => format!("{key}:{}", Json::from(cell.shown)),
            });
            text += &format!("{{{}}}\n", members.collect::<Vec<_>>().join(","));
        }
        text.into_bytes()
    }
}
