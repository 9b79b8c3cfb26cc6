//! An opened sheet: its header, and the lines under it.

use crate::body::{Role, roles};
use crate::columns::Names;
use crate::grid::{Attempt, Line, MOST_ROWS, Trouble, letters};
use crate::read::{Loaded, Source, load};
use std::path::{Path, PathBuf};
use steadyhand_core::tool::Tool;
use steadyhand_core::{Code, Problem, Result};

#[derive(Debug)]
pub struct Sheet {
    /// Absolute.
    pub(crate) path: PathBuf,
    pub(crate) source: Source,
    pub(crate) header: Line,
    pub(crate) body: Vec<(Line, Role)>,
    pub(crate) notes: Vec<String>,
    worksheet: Option<String>,
}

impl Sheet {
    /// The tool's input names tell which worksheet, separator and header row are meant.
    pub fn open(path: impl AsRef<Path>, worksheet: Option<&str>, tool: &Tool) -> Result<Self> {
        let path = path.as_ref();
        Self::read(path, worksheet, tool).map_err(|Trouble(why)| {
            Problem::new(Code::InvalidSheet, format!("Cannot read {}: {why}", path.display()))
        })
    }

    fn read(path: &Path, worksheet: Option<&str>, tool: &Tool) -> Attempt<Self> {
        let names = Names::of(tool);
        let Loaded { grid, source, worksheet, mut notes } = load(path, worksheet, &names)?;
        let mut lines = grid.lines;
        let at = match (&source, names.find_header(&lines)) {
            (Source::JsonLines, _) => 0,
            (_, Some((at, _))) => at,
            (_, None) => return Err(Trouble::empty()),
        };
        let body = lines.split_off(at + 1);
        let header = lines.swap_remove(at);
        if body.len() > MOST_ROWS {
            return Err(Trouble::too_many_rows());
        }
        if at > 0 {
            notes.push(format!(
                "The column names are in row {}. What stands above them is not run.",
                header.number
            ));
        }
        let found = names.locate(&header).into_iter().zip(tool.inputs.values());
        let required: Vec<usize> =
            found.filter(|(_, input)| input.required).flat_map(|(found, _)| found.columns).collect();
        let roles = roles(&header, &body, &required);
        let body = body.into_iter().zip(roles).collect();
        Ok(Self { path: std::path::absolute(path)?, source, header, body, notes, worksheet })
    }

    /// `None` for a file without worksheets.
    pub fn worksheet(&self) -> Option<&str> {
        self.worksheet.as_deref()
    }

    pub fn headers(&self) -> Vec<&str> {
        self.header.filled().map(|(_, cell)| cell.text()).collect()
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = &Line> {
        self.body.iter().filter(|(_, role)| role.is_row()).map(|(line, _)| line)
    }

    /// Where to look, in the file's own terms.
    pub(crate) fn place(&self, line: &Line, column: Option<usize>) -> String {
        match (&self.source, column) {
            (Source::JsonLines, _) => format!("line {}", line.number),
            (_, Some(column)) => format!("cell {}{}", letters(column), line.number),
            (_, None) => format!("row {}", line.number),
        }
    }
}
