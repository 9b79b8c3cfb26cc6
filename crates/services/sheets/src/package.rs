//! A zip file of XML parts, as xlsx and ods are, read as a stream.

use crate::grid::{Attempt, Trouble};
use quick_xml::XmlVersion;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use std::borrow::Cow;
use std::io::{BufRead, BufReader, Cursor, Read};
use std::ops::ControlFlow;
use zip::ZipArchive;

const MOST_UNPACKED: u64 = 1_000_000_000;

pub struct Package<'a> {
    pub archive: ZipArchive<Cursor<&'a [u8]>>,
}

/// Names are local: they have no namespace prefix.
pub enum Node<'a> {
    Open(&'a str, &'a BytesStart<'a>),
    Text(&'a str),
    Close(&'a str),
}

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8]) -> Attempt<Self> {
        let mut archive = ZipArchive::new(Cursor::new(bytes))?;
        let mut unpacked = 0_u64;
        for index in 0..archive.len() {
            unpacked = unpacked.saturating_add(archive.by_index_raw(index)?.size());
        }
        if unpacked > MOST_UNPACKED {
            return Err(Trouble::too_big("1 GB when unpacked"));
        }
        Ok(Self { archive })
    }

    pub fn has(&self, part: &str) -> bool {
        self.archive.index_for_name(part).is_some()
    }

    pub fn reader(&mut self, part: &str) -> Attempt<quick_xml::Reader<impl BufRead>> {
        let file = self.archive.by_name(part)?;
        // The stated size was checked against the limit, so the part is held to it.
        let size = file.size();
        Ok(quick_xml::Reader::from_reader(BufReader::with_capacity(1 << 16, file.take(size))))
    }

    pub fn walk(
        &mut self,
        part: &str,
        mut visit: impl FnMut(Node) -> Attempt<ControlFlow<()>>,
    ) -> Attempt<()> {
        let mut reader = self.reader(part)?;
        reader.config_mut().expand_empty_elements = true;
        let (mut buffer, mut depth) = (Vec::new(), 0_usize);
        loop {
            buffer.clear();
            let flow = match reader.read_event_into(&mut buffer)? {
                Event::Start(tag) => {
                    depth += 1;
                    visit(Node::Open(tag.local_name().as_ref(), &tag))?
                }
                Event::End(tag) => {
                    depth = depth.saturating_sub(1);
                    visit(Node::Close(tag.local_name().as_ref()))?
                }
                Event::Text(text) => visit(Node::Text(&text.xml10_content()))?,
                Event::CData(text) => visit(Node::Text(&text.xml10_content()))?,
                Event::GeneralRef(entity) => match entity.resolve_char_ref()? {
                    Some(character) => visit(Node::Text(character.encode_utf8(&mut [0; 4])))?,
                    None => visit(Node::Text(
                        resolve_predefined_entity(&entity)
                            .ok_or_else(|| Trouble::damaged("an unknown entity"))?,
                    ))?,
                },
                Event::Eof if depth > 0 => return Err(Trouble::damaged("it is cut short")),
                Event::Eof => ControlFlow::Break(()),
                _ => ControlFlow::Continue(()),
            };
            if flow.is_break() {
                return Ok(());
            }
        }
    }

    pub fn each(&mut self, part: &str, mut visit: impl FnMut(Node)) -> Attempt<()> {
        self.walk(part, |node| {
            visit(node);
            Ok(ControlFlow::Continue(()))
        })
    }
}

pub fn attribute<'a>(tag: &'a BytesStart, local_name: &str) -> Option<Cow<'a, str>> {
    let mut attributes = tag.attributes();
    let found = attributes
        .with_checks(false)
        .flatten()
        .find(|found| found.key.local_name().as_ref() == local_name)?;
    found.normalized_value(XmlVersion::Implicit1_0).ok()
}

pub fn count(tag: &BytesStart, local_name: &str) -> Option<usize> {
    attribute(tag, local_name)?.parse::<u32>().ok().map(|count| count as usize)
}

pub fn flag(tag: &BytesStart, local_name: &str) -> bool {
    matches!(attribute(tag, local_name).as_deref(), Some("1" | "true"))
}
