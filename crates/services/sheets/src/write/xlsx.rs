//! A result workbook: a copy of hers in which only the parts that must change are rewritten, or a new one.

use super::RESULTS_TAB;
use super::table::Table;
use super::worksheet::{self, Additions, NAMESPACE, prefix_of};
use crate::grid::Attempt;
use crate::package::{Package, attribute};
use crate::workbook::{Workbook, escape, relations_part};
use quick_xml::Writer;
use quick_xml::events::Event;
use std::io::{BufWriter, Cursor, Write};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

const CONTENT_TYPES: &str = "[Content_Types].xml";
const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const SPREADSHEET: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml";
const WITH_MACROS: &str = "application/vnd.ms-excel.sheet.macroEnabled.main+xml";
const LONGEST_TAB_NAME: usize = 31;
const BOLD: usize = 1;

type Zip = ZipWriter<Cursor<Vec<u8>>>;

/// A worksheet that the workbook does not have yet.
struct NewSheet {
    name: String,
    id: usize,
}

impl NewSheet {
    fn part(&self) -> String {
        format!("xl/worksheets/results{}.xml", self.id)
    }

    fn entry(&self, prefix: &str) -> String {
        let (name, id) = (escape(&self.name), self.id);
        format!(r#"<{prefix}sheet xmlns:r="{RELATIONS}" name="{name}" sheetId="{id}" r:id="results{id}"/>"#)
    }

    fn relation(&self, prefix: &str) -> String {
        format!(
            r#"<{prefix}Relationship Id="results{}" Type="{RELATIONS}/worksheet" Target="/{}"/>"#,
            self.id,
            self.part()
        )
    }

    fn content_type(&self, prefix: &str) -> String {
        format!(
            r#"<{prefix}Override PartName="/{}" ContentType="{SPREADSHEET}.worksheet+xml"/>"#,
            self.part()
        )
    }
}

fn add(
    zip: &mut Zip,
    part: &str,
    write: impl FnOnce(&mut BufWriter<&mut Zip>) -> Attempt<()>,
) -> Attempt<()> {
    zip.start_file(part, SimpleFileOptions::default().compression_level(Some(3)))?;
    let mut out = BufWriter::with_capacity(1 << 16, zip);
    write(&mut out)?;
    Ok(out.flush()?)
}

/// A name that Excel allows, and that is not among `taken`.
fn tab_name(name: &str, ending: &str, taken: &mut Vec<String>) -> String {
    let allowed = name.replace(['[', ']', ':', '*', '?', '/', '\\', '\''], " ");
    let numbered = |nth: usize| {
        let ending = if nth == 1 { ending.to_owned() } else { format!(" {nth}{ending}") };
        allowed.chars().take(LONGEST_TAB_NAME - ending.len()).collect::<String>() + &ending
    };
    let name = (1..).map(numbered).find(|name| !taken.contains(&name.to_lowercase())).unwrap_or_default();
    taken.push(name.to_lowercase());
    name
}

pub fn copy(
    bytes: &[u8],
    index: usize,
    additions: &Additions,
    tabs: Vec<(String, Table)>,
) -> Attempt<Vec<u8>> {
    let mut package = Package::open(bytes)?;
    let workbook = Workbook::of(&mut package)?;
    let (own, mut zip) = (&workbook.worksheets[index], ZipWriter::new(Cursor::new(Vec::new())));
    let (mut sheets, mut rewritten, mut taken) = (Vec::new(), Vec::new(), vec![own.name.to_lowercase()]);
    let mut last_id = workbook.highest_id;
    for (output, table) in tabs {
        let name = tab_name(&output, RESULTS_TAB, &mut taken);
        let part =
            match workbook.worksheets.iter().find(|sheet| sheet.name.to_lowercase() == name.to_lowercase()) {
                Some(earlier) => earlier.part.clone(),
                None => {
                    last_id += 1;
                    let sheet = NewSheet { name, id: last_id };
                    let part = sheet.part();
                    sheets.push(sheet);
                    part
                }
            };
        add(&mut zip, &part, |out| worksheet::write_new(table, None, out))?;
        rewritten.push(part);
    }
    for at in 0..package.archive.len() {
        let part = package.archive.by_index_raw(at)?.name()?.into_owned();
        let mut extend = |list: &str, item: fn(&NewSheet, &str) -> String| {
            let text = extended(&mut package, &part, list, |prefix| {
                sheets.iter().map(|sheet| item(sheet, prefix)).collect()
            })?;
            add(&mut zip, &part, |out| Ok(out.write_all(text.as_bytes())?))
        };
        match part.as_str() {
            _ if rewritten.contains(&part) || is_left_out(&part) => {}
            CONTENT_TYPES => extend("Types", NewSheet::content_type)?,
            _ if part == workbook.part => extend("sheets", NewSheet::entry)?,
            _ if part == relations_part(&workbook.part) => extend("Relationships", NewSheet::relation)?,
            _ if part == own.part => {
                add(&mut zip, &part, |out| worksheet::write_copy(package.reader(&part)?, additions, out))?
            }
            _ => zip.raw_copy_file(package.archive.by_index_raw(at)?)?,
        }
    }
    Ok(zip.finish()?.into_inner())
}

/// An .xlsx file may hold no macros, and Excel rebuilds its list of formulas, which a result may have overwritten.
fn is_left_out(part: &str) -> bool {
    part.contains("vbaProject") || part.ends_with("calcChain.xml")
}

/// The part, with more items at the end of its `list` element and no mention of what is left out.
fn extended(
    package: &mut Package,
    part: &str,
    list: &str,
    items: impl Fn(&str) -> String,
) -> Attempt<String> {
    let mut reader = package.reader(part)?;
    let (mut buffer, mut writer) = (Vec::new(), Writer::new(Vec::new()));
    loop {
        buffer.clear();
        let event = reader.read_event_into(&mut buffer)?;
        match &event {
            Event::Eof => break,
            Event::Empty(tag)
                if ["PartName", "Target"]
                    .iter()
                    .filter_map(|name| attribute(tag, name))
                    .any(|part| is_left_out(&part)) =>
            {
                continue;
            }
            Event::End(tag) if tag.local_name().as_ref() == list => {
                writer.get_mut().extend(items(prefix_of(tag.name().as_ref())).bytes())
            }
            _ => {}
        }
        writer.write_event(event)?;
    }
    Ok(String::from_utf8(writer.into_inner())?.replace(WITH_MACROS, &format!("{SPREADSHEET}.sheet.main+xml")))
}

pub fn new<'a>(name: &str, table: Table<'a>, tabs: Vec<(String, Table<'a>)>) -> Attempt<Vec<u8>> {
    const PACKAGE: &str = "http://schemas.openxmlformats.org/package/2006";
    let (mut zip, mut sheets, mut taken) = (ZipWriter::new(Cursor::new(Vec::new())), Vec::new(), Vec::new());
    let tabs = tabs.into_iter().map(|(output, table)| (output, RESULTS_TAB, table));
    for (id, (name, ending, table)) in (1..).zip(std::iter::once((name.to_owned(), "", table)).chain(tabs)) {
        let sheet = NewSheet { name: tab_name(&name, ending, &mut taken), id };
        add(&mut zip, &sheet.part(), |out| worksheet::write_new(table, Some(BOLD), out))?;
        sheets.push(sheet);
    }
    let each =
        |item: fn(&NewSheet, &str) -> String| sheets.iter().map(|sheet| item(sheet, "")).collect::<String>();
    let relations = |id: &str, target: &str, more: &str| {
        format!(
            r#"<Relationships xmlns="{PACKAGE}/relationships"><Relationship Id="{id}" Type="{RELATIONS}/{id}" Target="{target}"/>{more}</Relationships>"#
        )
    };
    let content_types = [
        &format!(r#"<Types xmlns="{PACKAGE}/content-types">"#),
        r#"<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>"#,
        &format!(r#"<Override PartName="/xl/workbook.xml" ContentType="{SPREADSHEET}.sheet.main+xml"/>"#),
        &format!(r#"<Override PartName="/xl/styles.xml" ContentType="{SPREADSHEET}.styles+xml"/>"#),
        &each(NewSheet::content_type),
        "</Types>",
    ];
    for (part, xml) in [
        (CONTENT_TYPES, content_types.concat()),
        ("_rels/.rels", relations("officeDocument", "xl/workbook.xml", "")),
        ("xl/_rels/workbook.xml.rels", relations("styles", "styles.xml", &each(NewSheet::relation))),
        (
            "xl/workbook.xml",
            format!(r#"<workbook xmlns="{NAMESPACE}"><sheets>{}</sheets></workbook>"#, each(NewSheet::entry)),
        ),
        ("xl/styles.xml", include_str!("styles.xml").to_owned()),
    ] {
        add(&mut zip, part, |out| Ok(write!(out, r#"<?xml version="1.0" encoding="UTF-8"?>{xml}"#)?))?;
    }
    Ok(zip.finish()?.into_inner())
}
