//! Excel workbooks, in one streaming pass that also sees formats, hidden rows and formulas with no result.

use super::display::{Formats, iso_cell};
use super::{Book, Tab};
use crate::grid::{Attempt, Cell, Grid, Line, Stored, Trouble, position, within_limits};
use crate::package::{Node, Package, attribute, count, flag};
use crate::workbook::{Workbook, unescape};
use std::collections::HashMap;
use std::mem::take;
use std::ops::ControlFlow;

pub struct Xlsx<'a> {
    package: Package<'a>,
    workbook: Workbook,
    strings: Vec<String>,
    formats: Formats,
}

/// Gathers the text of `v` and `t` elements, leaving out reading aids for Japanese.
#[derive(Default)]
struct Content {
    text: String,
    inside: bool,
    phonetic: bool,
}

impl Content {
    fn see(&mut self, node: &Node) {
        match node {
            Node::Open("v" | "t", _) => self.inside = true,
            Node::Close("v" | "t") => self.inside = false,
            Node::Open("rPh", _) => self.phonetic = true,
            Node::Close("rPh") => self.phonetic = false,
            Node::Text(text) if self.inside && !self.phonetic => self.text += text,
            _ => {}
        }
    }
}

#[derive(Default)]
struct OpenCell {
    column: usize,
    style: usize,
    kind: String,
    formula: bool,
}

impl<'a> Xlsx<'a> {
    pub fn open(mut package: Package<'a>) -> Attempt<Self> {
        let workbook = Workbook::of(&mut package)?;
        let (mut strings, mut content) = (Vec::new(), Content::default());
        if let Some(part) = workbook.part_of_kind("sharedStrings").filter(|part| package.has(part)) {
            package.walk(part, |node| {
                match node {
                    Node::Close("si") => strings.push(unescape(&take(&mut content.text)).into_owned()),
                    other => content.see(&other),
                }
                within_limits(strings.len(), content.text.len()).map(ControlFlow::Continue)
            })?;
        }
        let (mut by_style, mut custom, mut list) = (Vec::new(), HashMap::new(), String::new());
        if let Some(part) = workbook.part_of_kind("styles").filter(|part| package.has(part)) {
            package.each(part, |node| match node {
                Node::Open(name @ ("numFmts" | "cellXfs"), _) => list = name.to_owned(),
                Node::Close("numFmts" | "cellXfs") => list.clear(),
                Node::Open("numFmt", tag) if list == "numFmts" => {
                    custom.extend(count(tag, "numFmtId").zip(attribute(tag, "formatCode").map(String::from)));
                }
                Node::Open("xf", tag) if list == "cellXfs" => {
                    by_style.push(count(tag, "numFmtId").unwrap_or(0))
                }
                _ => {}
            })?;
        }
        let formats = Formats::new(by_style, &custom, workbook.from_1904);
        Ok(Self { package, workbook, strings, formats })
    }
}

impl OpenCell {
    fn close(&self, text: &str, strings: &[String], formats: &Formats) -> Attempt<Cell> {
        Ok(match self.kind.as_str() {
            "str" | "inlineStr" => Cell::new(unescape(text), Stored::Text),
            _ if text.is_empty() && self.formula => Cell::new("", Stored::FormulaWithoutResult),
            _ if text.is_empty() => Cell::default(),
            "s" => {
                let shared = strings.get(text.trim().parse::<usize>()?);
                Cell::new(shared.ok_or_else(|| Trouble::damaged("a cell's text is missing"))?, Stored::Text)
            }
            "b" => Cell::boolean(matches!(text, "1" | "true")),
            "e" => Cell::new(text, Stored::Error),
            "d" => {
                text.trim_end_matches('Z').parse().map_or_else(|_| Cell::new(text, Stored::Text), iso_cell)
            }
            _ => match text.trim().parse::<f64>() {
                Ok(number) if number.is_finite() => formats.cell(number, self.style),
                _ => Cell::new("#NUM!", Stored::Error),
            },
        })
    }
}

impl Book for Xlsx<'_> {
    fn tabs(&self) -> Vec<Tab> {
        self.workbook
            .worksheets
            .iter()
            .map(|sheet| Tab { name: sheet.name.clone(), hidden: sheet.hidden })
            .collect()
    }

    fn read(&mut self, index: usize, enough: usize) -> Attempt<Grid> {
        let (mut grid, mut line) = (Grid::default(), Line::default());
        let (mut open, mut content) = (OpenCell::default(), Content::default());
        let (mut number, mut next_column) = (0, 0);
        self.package.walk(&self.workbook.worksheets[index].part, |node| {
            match node {
                Node::Open("row", tag) => {
                    (number, next_column) = (count(tag, "r").unwrap_or(number + 1), 0);
                    line = Line { number, hidden: flag(tag, "hidden"), ..Line::default() };
                }
                Node::Open("c", tag) => {
                    let place = attribute(tag, "r").and_then(|reference| position(&reference));
                    open = OpenCell {
                        column: place.map_or(next_column, |(column, _)| column),
                        style: count(tag, "s").unwrap_or(0),
                        kind: attribute(tag, "t").unwrap_or_default().into_owned(),
                        formula: false,
                    };
                    next_column = open.column + 1;
                    content.text.clear();
                }
                Node::Open("f", _) => open.formula = true,
                Node::Close("c") => {
                    let cell = open.close(&content.text, &self.strings, &self.formats)?;
                    if !cell.is_blank() {
                        line.put(open.column, cell)?;
                    }
                }
                Node::Close("row") => grid.push(take(&mut line))?,
                Node::Open("mergeCell", tag) => {
                    let range = attribute(tag, "ref").unwrap_or_default();
                    let corners =
                        range.split_once(':').and_then(|(from, to)| position(from).zip(position(to)));
                    if let Some(((column, first), (_, last))) = corners {
                        grid.merge_down(column, first, last)?;
                    }
                }
                other => content.see(&other),
            }
            Ok(if grid.lines.len() < enough { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        })?;
        Ok(grid)
    }
}
