//! A worksheet's cells, the same for every file format, and the limits on its size.

use jiff::civil::DateTime;
use steadyhand_core::value::trim;

pub const MOST_ROWS: usize = 1_000_000;
pub const MOST_CELLS: usize = 20_000_000;
const MOST_TEXT: usize = 500_000_000;
/// A spreadsheet's last row, which leaves room for titles above the most rows.
const LAST_LINE: usize = 1_048_576;

/// Why a file cannot be read or written, and what to do. The caller says which file.
#[derive(Debug)]
pub struct Trouble(pub String);

pub type Attempt<T> = Result<T, Trouble>;

impl<E: std::error::Error> From<E> for Trouble {
    fn from(error: E) -> Self {
        Self::damaged(error)
    }
}

impl Trouble {
    pub fn damaged(detail: impl std::fmt::Display) -> Self {
        Self(format!(
            "it is damaged or is not a spreadsheet ({detail}). Open it in your spreadsheet program and save it again as .xlsx or .csv."
        ))
    }

    pub fn too_big(limit: &str) -> Self {
        Self(format!("it has more than {limit}, which is the limit. Split it into smaller files."))
    }

    pub fn empty() -> Self {
        Self("it is empty. Put the column names in one row, and the data below.".into())
    }

    pub fn too_many_rows() -> Self {
        Self::too_big("1,000,000 rows")
    }

    pub fn too_much() -> Self {
        Self::too_big("20,000,000 cells or 500 MB of text")
    }
}

/// A small file can repeat a text without end, so whatever gathers cells or text checks as it goes.
pub fn within_limits(cells: usize, text: usize) -> Attempt<()> {
    if cells > MOST_CELLS || text > MOST_TEXT { Err(Trouble::too_much()) } else { Ok(()) }
}

/// What the file keeps behind the text that it shows.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Stored {
    /// A field of a CSV file, which has no types.
    #[default]
    Untyped,
    Text,
    Number(f64),
    Date(DateTime),
    Boolean(bool),
    /// A JSON number, list or object, whose text is exact.
    Json,
    Error,
    FormulaWithoutResult,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Cell {
    pub shown: String,
    pub stored: Stored,
}

static BLANK: Cell = Cell { shown: String::new(), stored: Stored::Untyped };

impl Cell {
    pub fn new(shown: impl Into<String>, stored: Stored) -> Self {
        Self { shown: shown.into(), stored }
    }

    pub fn boolean(yes: bool) -> Self {
        Self::new(if yes { "TRUE" } else { "FALSE" }, Stored::Boolean(yes))
    }

    pub fn text(&self) -> &str {
        trim(&self.shown)
    }

    pub fn is_blank(&self) -> bool {
        matches!(self.stored, Stored::Untyped | Stored::Text) && self.text().is_empty()
    }
}

#[derive(Debug, Clone, Default)]
pub struct Line {
    /// The sheet's own row number.
    pub number: usize,
    pub hidden: bool,
    pub cells: Vec<Cell>,
    /// How many bytes of text have been put in it.
    pub text: usize,
}

impl Line {
    pub fn cell(&self, column: usize) -> &Cell {
        self.cells.get(column).unwrap_or(&BLANK)
    }

    pub fn filled(&self) -> impl DoubleEndedIterator<Item = (usize, &Cell)> {
        self.cells.iter().enumerate().filter(|(_, cell)| !cell.is_blank())
    }

    /// The number of columns up to its last filled cell.
    pub fn width(&self) -> usize {
        self.filled().next_back().map_or(0, |(column, _)| column + 1)
    }

    pub fn put(&mut self, column: usize, cell: Cell) -> Attempt<()> {
        if column >= 16_384 {
            return Err(Trouble::too_big("16,384 columns"));
        }
        self.text += cell.shown.len();
        within_limits(column, self.text)?;
        if column >= self.cells.len() {
            self.cells.resize(column + 1, Cell::default());
        }
        self.cells[column] = cell;
        Ok(())
    }
}

/// The lines that are not blank, in order.
#[derive(Debug, Default)]
pub struct Grid {
    pub lines: Vec<Line>,
    cells: usize,
    text: usize,
}

impl Grid {
    pub fn push(&mut self, mut line: Line) -> Attempt<()> {
        if line.width() == 0 {
            return Ok(());
        }
        if self.lines.last().is_some_and(|last| last.number >= line.number) {
            return Err(Trouble::damaged("its rows are out of order"));
        }
        if self.lines.len() >= LAST_LINE {
            return Err(Trouble::too_many_rows());
        }
        self.spend(line.cells.len(), line.text)?;
        line.cells.shrink_to_fit();
        self.lines.push(line);
        Ok(())
    }

    fn spend(&mut self, cells: usize, text: usize) -> Attempt<()> {
        self.cells += cells;
        self.text += text;
        within_limits(self.cells, self.text)
    }

    /// A cell merged down several rows is seen in each of them.
    pub fn merge_down(&mut self, column: usize, first: usize, last: usize) -> Attempt<()> {
        let Ok(top) = self.lines.binary_search_by_key(&first, |line| line.number) else { return Ok(()) };
        let cell = self.lines[top].cell(column).clone();
        for at in top + 1..self.lines.partition_point(|line| line.number <= last) {
            self.spend((column + 1).saturating_sub(self.lines[at].cells.len()).max(1), cell.shown.len())?;
            self.lines[at].put(column, cell.clone())?;
        }
        Ok(())
    }
}

/// 0 is A, and 26 is AA.
pub fn letters(column: usize) -> String {
    let before = if column >= 26 { letters(column / 26 - 1) } else { String::new() };
    format!("{before}{}", char::from(b'A' + (column % 26) as u8))
}

/// The column and row number of a reference such as `B7`.
pub fn position(reference: &str) -> Option<(usize, usize)> {
    let (letters, row) = reference.split_at(reference.find(|c: char| !c.is_ascii_uppercase())?);
    (1..=3).contains(&letters.len()).then_some(())?;
    let column = letters.bytes().fold(0, |column, letter| column * 26 + usize::from(letter - b'A') + 1);
    Some((column - 1, row.parse().ok()?))
}
