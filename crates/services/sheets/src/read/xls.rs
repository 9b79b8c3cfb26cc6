//! Excel 97 workbooks. Calamine gives the values; formats and hidden rows come from the file's records.

use super::display::Formats;
use super::{Book, Tab};
use crate::grid::{Attempt, Cell, Grid, Line, MOST_CELLS, Stored, Trouble};
use calamine::{Data, Reader, SheetVisible, XlsError, XlsOptions};
use std::collections::{HashMap, HashSet};
use std::io::{Cursor, Read};

// Record types, from the [MS-XLS] specification.
const FORMULA: usize = 0x0006;
const END: usize = 0x000a;
const PASSWORD: usize = 0x002f;
const SHEET: usize = 0x0085;
const NUMBERS: usize = 0x00bd;
const STYLE: usize = 0x00e0;
const NUMBER: usize = 0x0203;
const ROW: usize = 0x0208;
const SHORT_NUMBER: usize = 0x027e;
const FORMAT: usize = 0x041e;

pub struct Xls<'a> {
    values: calamine::Xls<Cursor<&'a [u8]>>,
    stream: Vec<u8>,
    starts: Vec<usize>,
    formats: Formats,
}

impl<'a> Xls<'a> {
    pub fn open(bytes: &'a [u8]) -> Attempt<Self> {
        let locked = || Trouble("it is protected by a password. Save a copy without one.".into());
        let mut file = cfb::CompoundFile::open(Cursor::new(bytes))?;
        if file.exists("EncryptedPackage") {
            return Err(locked());
        }
        let mut stream = Vec::new();
        file.open_stream("Workbook")?.take(bytes.len() as u64).read_to_end(&mut stream)?;
        let (mut starts, mut by_style, mut custom) = (Vec::new(), Vec::new(), HashMap::new());
        for (kind, data) in records(&stream) {
            match kind {
                PASSWORD => return Err(locked()),
                SHEET => starts.push(word(data, 0) | word(data, 2) << 16),
                STYLE => by_style.push(word(data, 2)),
                FORMAT => custom.extend(format_code(data).map(|code| (word(data, 0), code))),
                _ => {}
            }
        }
        let mut options = XlsOptions::default();
        options.max_cells = MOST_CELLS;
        let values = match calamine::Xls::new_with_options(Cursor::new(bytes), options) {
            Err(XlsError::CellLimitExceeded { .. }) => return Err(Trouble::too_much()),
            values => values?,
        };
        let formats = Formats::new(by_style, &custom, values.has_1904_epoch());
        Ok(Self { values, stream, starts, formats })
    }
}

fn word(data: &[u8], at: usize) -> usize {
    data.get(at..at + 2).map_or(0, |pair| usize::from(u16::from_le_bytes([pair[0], pair[1]])))
}

fn records(mut rest: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    std::iter::from_fn(move || {
        let (kind, end) = (word(rest, 0), 4 + word(rest, 2));
        let data = rest.get(4..end)?;
        rest = &rest[end..];
        (kind != END).then_some((kind, data))
    })
}

fn format_code(data: &[u8]) -> Option<String> {
    let (wide, text) = (data.get(4)? & 1 == 1, data.get(5..)?);
    let code =
        if wide { encoding_rs::UTF_16LE.decode(text).0 } else { encoding_rs::mem::decode_latin1(text) };
    Some(code.into_owned())
}

impl Book for Xls<'_> {
    fn tabs(&self) -> Vec<Tab> {
        let sheets = self.values.sheets_metadata().iter();
        sheets
            .map(|sheet| Tab { name: sheet.name.clone(), hidden: sheet.visible != SheetVisible::Visible })
            .collect()
    }

    fn read(&mut self, index: usize, enough: usize) -> Attempt<Grid> {
        let (mut styles, mut hidden) = (HashMap::new(), HashSet::new());
        let own = self.starts.get(index).and_then(|start| self.stream.get(*start..)).unwrap_or_default();
        for (kind, data) in records(own) {
            let (row, column) = (word(data, 0), word(data, 2));
            match kind {
                NUMBER | SHORT_NUMBER | FORMULA => styles.extend([((row, column), word(data, 4))]),
                NUMBERS => styles.extend(
                    (0..data.len().saturating_sub(6) / 6)
                        .map(|nth| ((row, column + nth), word(data, 4 + 6 * nth))),
                ),
                ROW if word(data, 12) & 0x20 != 0 => hidden.extend([row]),
                _ => {}
            }
        }
        let name = self.tabs().swap_remove(index).name;
        let range = self.values.worksheet_range(&name)?;
        let (top, left) = range.start().unwrap_or_default();
        let mut grid = Grid::default();
        for (row, values) in (top as usize..).zip(range.rows()) {
            if grid.lines.len() >= enough {
                break;
            }
            let mut line = Line { number: row + 1, hidden: hidden.contains(&row), ..Line::default() };
            for (column, value) in (left as usize..).zip(values) {
                let number =
                    |number| self.formats.cell(number, styles.get(&(row, column)).copied().unwrap_or(0));
                let cell = match value {
                    Data::Empty => continue,
                    Data::Int(whole) => number(*whole as f64),
                    Data::Float(figure) => number(*figure),
                    Data::DateTime(serial) => number(serial.as_f64()),
                    Data::Bool(yes) => Cell::boolean(*yes),
                    Data::Error(error) => Cell::new(error.to_string(), Stored::Error),
                    text => Cell::new(text.to_string(), Stored::Text),
                };
                line.put(column, cell)?;
            }
            grid.push(line)?;
        }
        for merged in self.values.merge_cells_by_sheet_name(&name)? {
            grid.merge_down(merged.start.1 as usize, merged.start.0 as usize + 1, merged.end.0 as usize + 1)?;
        }
        Ok(grid)
    }
}
