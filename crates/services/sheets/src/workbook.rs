//! Where an xlsx file keeps its parts, and how it escapes text.

use crate::grid::{Attempt, Trouble};
use crate::package::{Node, Package, attribute, count, flag};
use std::borrow::Cow;

pub struct Relation {
    pub id: String,
    kind: String,
    pub part: String,
}

pub struct Worksheet {
    pub name: String,
    pub hidden: bool,
    pub part: String,
}

pub struct Workbook {
    pub part: String,
    pub relations: Vec<Relation>,
    pub worksheets: Vec<Worksheet>,
    pub highest_id: usize,
    pub from_1904: bool,
}

impl Workbook {
    pub fn of(package: &mut Package) -> Attempt<Self> {
        let main = relations(package, "")?.into_iter().find(|relation| relation.kind == "officeDocument");
        let part = main.map(|relation| relation.part).filter(|part| part.ends_with(".xml"));
        let part = part.ok_or_else(|| Trouble::damaged("it has no workbook in a known format"))?;
        let relations = relations(package, &part)?;
        let (mut worksheets, mut highest_id, mut from_1904) = (Vec::new(), 0, false);
        package.each(&part, |node| match node {
            Node::Open("workbookPr", tag) => from_1904 |= flag(tag, "date1904"),
            Node::Open("sheet", tag) => {
                highest_id = highest_id.max(count(tag, "sheetId").unwrap_or_default());
                let id = attribute(tag, "id").unwrap_or_default();
                let relation =
                    relations.iter().find(|relation| relation.id == id && relation.kind == "worksheet");
                worksheets.extend(relation.map(|relation| Worksheet {
                    name: unescape(&attribute(tag, "name").unwrap_or_default()).into_owned(),
                    hidden: attribute(tag, "state").is_some_and(|state| state != "visible"),
                    part: relation.part.clone(),
                }));
            }
            _ => {}
        })?;
        Ok(Self { part, relations, worksheets, highest_id, from_1904 })
    }

    pub fn part_of_kind(&self, kind: &str) -> Option<&str> {
        self.relations.iter().find(|relation| relation.kind == kind).map(|relation| relation.part.as_str())
    }
}

fn folder_and_file(part: &str) -> (&str, &str) {
    part.split_at(part.rfind('/').map_or(0, |slash| slash + 1))
}

pub fn relations_part(part: &str) -> String {
    let (folder, file) = folder_and_file(part);
    format!("{folder}_rels/{file}.rels")
}

fn relations(package: &mut Package, part: &str) -> Attempt<Vec<Relation>> {
    let mut found = Vec::new();
    package.each(&relations_part(part), |node| {
        if let Node::Open("Relationship", tag) = node {
            let text = |name| attribute(tag, name).unwrap_or_default().into_owned();
            let target = text("Target");
            let relative = || format!("{}{}", folder_and_file(part).0, target.trim_start_matches("./"));
            found.push(Relation {
                id: text("Id"),
                kind: folder_and_file(&text("Type")).1.to_owned(),
                part: target.strip_prefix('/').map_or_else(relative, str::to_owned),
            });
        }
    })?;
    Ok(found)
}

/// The character that a leading `_x000D_` stands for.
fn escaped_character(text: &str) -> Option<char> {
    let code = text.get(..7)?.strip_prefix("_x")?.strip_suffix('_')?;
    char::from_u32(u32::from_str_radix(code, 16).ok()?)
}

pub fn unescape(text: &str) -> Cow<'_, str> {
    if !text.contains("_x") {
        return text.into();
    }
    let (mut plain, mut rest) = (String::new(), text);
    while let Some(next) = rest.chars().next() {
        let (character, length) =
            escaped_character(rest).map_or((next, next.len_utf8()), |character| (character, 7));
        plain.push(character);
        rest = &rest[length..];
    }
    plain.into()
}

pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        let forbidden = (character < ' ' && !"\t\n\r".contains(character))
            || matches!(character, '\u{fffe}' | '\u{ffff}');
        if forbidden || (character == '_' && escaped_character(&text[at..]).is_some()) {
            escaped += &format!("_x{:04X}_", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    quick_xml::escape::escape(escaped).replace('\r', "&#13;")
}
