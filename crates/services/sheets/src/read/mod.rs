//! From a file's bytes to the one worksheet that the tool is meant for.

mod delimited;
mod display;
mod json_lines;
mod ods;
mod xls;
mod xlsx;

pub use display::{full_figure, is_scientific};

use crate::columns::{HEADER_WITHIN, Names};
use crate::grid::{Attempt, Grid, Trouble};
use crate::package::Package;
use crate::write::RESULTS_TAB;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use std::io::Read;
use std::path::Path;
use steadyhand_core::value::{fold, quoted};

const LARGEST_FILE: u64 = 200_000_000;

#[derive(Debug)]
pub enum Source {
    Delimited {
        separator: u8,
        declared: bool,
    },
    JsonLines,
    /// The file as it was read, so that results land on the right rows even if it is edited meanwhile.
    Xlsx {
        bytes: Vec<u8>,
        index: usize,
    },
    OtherWorkbook,
}

pub struct Loaded {
    pub grid: Grid,
    pub source: Source,
    pub worksheet: Option<String>,
    pub notes: Vec<String>,
}

struct Tab {
    name: String,
    hidden: bool,
}

trait Book {
    fn tabs(&self) -> Vec<Tab>;
    /// It may stop once it has `enough` lines.
    fn read(&mut self, index: usize, enough: usize) -> Attempt<Grid>;
}

pub fn load(path: &Path, worksheet: Option<&str>, names: &Names) -> Attempt<Loaded> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes))
        .map_err(|error| Trouble(format!("{error}. Check its name and folder.")))?;
    if bytes.len() as u64 > LARGEST_FILE {
        return Err(Trouble::too_big("200 MB"));
    }
    // The content decides, since exports are often named .xls whatever they hold.
    if bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return Ok(from_book(&mut xls::Xls::open(&bytes)?, worksheet, names)?.0);
    }
    if !bytes.starts_with(b"PK\x03\x04") {
        let named_json = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("jsonl"));
        return from_text(&bytes, named_json, worksheet, names);
    }
    let package = Package::open(&bytes)?;
    if package.has("content.xml") {
        return Ok(from_book(&mut ods::Ods::open(package)?, worksheet, names)?.0);
    }
    let (loaded, index) = from_book(&mut xlsx::Xlsx::open(package)?, worksheet, names)?;
    Ok(Loaded { source: Source::Xlsx { bytes, index }, ..loaded })
}

fn from_text(bytes: &[u8], named_json: bool, worksheet: Option<&str>, names: &Names) -> Attempt<Loaded> {
    let (text, encoding, malformed) = encoding_of(bytes).decode(bytes);
    if let Some(at) = text.find(|c| c == '\0' || (malformed && c == char::REPLACEMENT_CHARACTER)) {
        let line = text[..at].matches('\n').count() + 1;
        return Err(Trouble(format!(
            "line {line} is not readable text. Save the sheet as .xlsx or as CSV UTF-8."
        )));
    }
    let start = text.trim_start().get(..9).unwrap_or_default().to_ascii_lowercase();
    if ["<!doctype", "<html", "<?xml", "<table", "%pdf"].iter().any(|mark| start.starts_with(mark)) {
        return Err(Trouble::damaged("it holds a web page, XML or a PDF"));
    }
    let text = without_fence(&text);
    let is_json = named_json || text.trim_start().trim_start_matches('[').trim_start().starts_with('{');
    let (grid, source) =
        if is_json { (json_lines::read(text)?, Source::JsonLines) } else { delimited::read(text, names)? };
    let mut notes = Vec::new();
    if !encoding.name().starts_with("UTF") {
        notes.push(format!(
            "The file was read as {}. If its accents look wrong, save it as CSV UTF-8.",
            encoding.name()
        ));
    }
    notes.extend(
        worksheet.map(|name| format!("This file has no worksheets, so {} was ignored.", quoted(name))),
    );
    Ok(Loaded { grid, source, worksheet: None, notes })
}

/// Guessing is slow, so it is kept for what is not UTF-8.
fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    if str::from_utf8(bytes).is_ok() {
        return encoding_rs::UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Deny)
}

/// A table copied from a chat comes between two lines of backticks. The first line's end stays, to keep the numbering.
fn without_fence(text: &str) -> &str {
    let inside = text.strip_prefix("```").and_then(|rest| rest.trim_end().strip_suffix("```"));
    inside.map_or(text, |inside| inside.trim_start_matches(char::is_alphanumeric))
}

fn from_book(book: &mut impl Book, worksheet: Option<&str>, names: &Names) -> Attempt<(Loaded, usize)> {
    let tabs = book.tabs();
    let index = match worksheet {
        Some(wanted) => tabs
            .iter()
            .position(|tab| tab.name == wanted)
            .or_else(|| tabs.iter().position(|tab| fold(&tab.name) == fold(wanted)))
            .ok_or_else(|| {
                Trouble(format!(
                    "it has no worksheet {}. Choose one of {}.",
                    quoted(wanted),
                    listed(tabs.iter())
                ))
            })?,
        None if tabs.len() == 1 => 0,
        None => best_fit(book, &tabs, names)?,
    };
    let name = &tabs[index].name;
    let chosen = worksheet.is_none() && tabs.len() > 1;
    let notes = Vec::from_iter(chosen.then(|| format!("The rows come from the worksheet {}.", quoted(name))));
    let grid = book.read(index, usize::MAX)?;
    Ok((Loaded { grid, source: Source::OtherWorkbook, worksheet: Some(name.clone()), notes }, index))
}

/// Worksheets that fit alike, such as one for each month, are never guessed between.
fn best_fit(book: &mut impl Book, tabs: &[Tab], names: &Names) -> Attempt<usize> {
    let mut ranks = Vec::new();
    for (index, tab) in tabs.iter().enumerate().filter(|(_, tab)| !tab.name.ends_with(RESULTS_TAB)) {
        let grid = book.read(index, HEADER_WITHIN + 1)?;
        if let Some((header, fit)) = names.find_header(&grid.lines) {
            ranks.push(((!tab.hidden, fit.required, fit.all > 0, header + 1 < grid.lines.len()), index));
        }
    }
    let best = ranks.iter().map(|(rank, _)| *rank).max();
    let fitting: Vec<usize> =
        ranks.iter().filter(|(rank, _)| Some(*rank) == best).map(|(_, index)| *index).collect();
    match fitting.as_slice() {
        [] => Err(Trouble::empty()),
        [only] => Ok(*only),
        several => Err(Trouble(format!(
            "the rows could be in any of the worksheets {}. Choose one with --worksheet NAME.",
            listed(several.iter().map(|index| &tabs[*index])),
        ))),
    }
}

fn listed<'a>(tabs: impl Iterator<Item = &'a Tab>) -> String {
    tabs.map(|tab| quoted(&tab.name)).collect::<Vec<_>>().join(", ")
}
