//! A YAML document as a tree that knows its place in the file.
//!
//! Invariant: every scalar stays text, so `NO` and `007` mean what the key they belong to needs.

use super::Finding;
use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle, ScanError, Span, StructureStyle};
use std::collections::HashMap;
use std::ops::Range;

pub const MAX_BYTES: usize = 1024 * 1024;
const MAX_DEPTH: usize = 16;

#[derive(Debug, Clone)]
pub struct Node {
    pub kind: Kind,
    /// `None` for a tool that came as JSON.
    pub line: Option<usize>,
    /// From its first character to its last, in bytes.
    pub span: Range<usize>,
    /// Written with no quotes, brackets or braces around it.
    pub bare: bool,
}

#[derive(Debug, Clone)]
pub enum Kind {
    Text(String),
    List(Vec<Node>),
    Map(Vec<(Node, Node)>),
}

impl Node {
    pub fn text(&self) -> Option<&str> {
        match &self.kind {
            Kind::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn is_null(&self) -> bool {
        self.bare && matches!(self.text(), Some("" | "~" | "null" | "Null" | "NULL"))
    }

    pub fn entries(&self) -> &[(Node, Node)] {
        match &self.kind {
            Kind::Map(entries) => entries,
            _ => &[],
        }
    }

    pub fn entry(&self, key: &str) -> Option<&(Node, Node)> {
        self.entries().iter().find(|(name, _)| name.text() == Some(key))
    }

    /// The value of `key`, unless it is left empty.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|(_, value)| value).filter(|value| !value.is_null())
    }

    /// A list's items. Anything else stands for a list of one.
    pub fn items(&self) -> &[Node] {
        match &self.kind {
            Kind::List(items) => items,
            _ if self.is_null() => &[],
            _ => std::slice::from_ref(self),
        }
    }

    pub fn from_json(value: &serde_json::Value) -> Self {
        use serde_json::Value;
        let node = |kind, bare| Self { kind, line: None, span: 0..0, bare };
        let text = |text: &String| node(Kind::Text(text.clone()), false);
        match value {
            Value::String(value) => text(value),
            Value::Array(items) => node(Kind::List(items.iter().map(Self::from_json).collect()), false),
            Value::Object(map) => node(
                Kind::Map(map.iter().map(|(key, value)| (text(key), Self::from_json(value))).collect()),
                false,
            ),
            other => node(Kind::Text(other.to_string()), true),
        }
    }
}

pub fn load(source: &str) -> Result<Node, Finding> {
    if source.len() > MAX_BYTES {
        let hint = "Check that it is the tool file, and not the sheet.";
        return Err(Finding::error(None, "The file is over 1 MB, which is more than a tool may be.", hint));
    }
    let body = &without_paste_marks(source.trim_start_matches('\u{feff}'));
    let mut loader =
        Loader { source, skipped: source.len() - body.len(), anchors: HashMap::new(), weight: 0 };
    let mut events = Parser::new_from_str(body).map(|event| event.map_err(|error| explain(&error, body)));
    let mut documents = Vec::new();
    while let Some(node) = loader.next(&mut events, 0)? {
        documents.extend(Some(node).filter(|node| !node.is_null()));
    }
    if let Some(second) = documents.get(1) {
        let hint = "Keep one tool in each file, and remove the `---` line above this one.";
        return Err(Finding::error(second.line, "A second document starts here.", hint));
    }
    documents
        .pop()
        .ok_or_else(|| Finding::error(None, "The file is empty.", "Start one with `steadyhand new`."))
}

/// Undoes what copying from a web page or a chat adds: a code fence, and a no-break space after a key.
/// Every byte keeps its place, so that spans hold for the original.
fn without_paste_marks(text: &str) -> String {
    let mend = |line: &str| {
        let (unquoted, rest) = line.split_at(line.find(['"', '\'']).unwrap_or(line.len()));
        if line.starts_with("```") {
            line.replacen('`', "#", 1)
        } else {
            unquoted.replace(":\u{a0}", ":  ") + rest
        }
    };
    text.split_inclusive('\n').map(mend).collect()
}

struct Loader<'a> {
    source: &'a str,
    /// The byte-order mark's length.
    skipped: usize,
    anchors: HashMap<usize, (Node, usize)>,
    /// The tree's size so far, with every copy that an anchor or alias makes.
    weight: usize,
}

impl Loader<'_> {
    /// The next node, or `None` at the end of the list, map or file.
    fn next<'e>(
        &mut self,
        events: &mut impl Iterator<Item = Result<(Event<'e>, Span), Finding>>,
        depth: usize,
    ) -> Result<Option<Node>, Finding> {
        loop {
            let Some((event, place)) = events.next().transpose()? else { return Ok(None) };
            let line = Some(place.start.line());
            let bytes = place.byte_range().unwrap_or_default();
            let mut span = bytes.start + self.skipped..bytes.end + self.skipped;
            if depth > MAX_DEPTH || self.weight > 4 * MAX_BYTES {
                let hint = "A tool needs four levels at most. Write it out plainly.";
                return Err(Finding::error(line, "This is nested too deeply, or repeated too often.", hint));
            }
            let weight_before = self.weight;
            let (kind, bare, anchor) = match event {
                Event::Scalar { value, style, anchor_id, .. } => {
                    let written = self.source.get(span.clone()).unwrap_or_default();
                    let bare = matches!(style, ScalarStyle::Plain { .. });
                    let is_missing = matches!(style, ScalarStyle::Plain { implicit: true, .. });
                    span.end = span.start + if is_missing { 0 } else { written.trim_end().len() };
                    self.weight += value.len();
                    (Kind::Text(if is_missing { String::new() } else { value.into_owned() }), bare, anchor_id)
                }
                Event::SequenceStart { style, anchor_id, .. }
                | Event::MappingStart { style, anchor_id, .. } => {
                    let is_list = matches!(event, Event::SequenceStart { .. });
                    let mut children = Vec::new();
                    while let Some(child) = self.next(events, depth + 1)? {
                        children.push(child);
                    }
                    let ends =
                        children.iter().filter(|child| !child.span.is_empty()).map(|child| child.span.end);
                    span.end = ends.max().unwrap_or(span.end);
                    let bare = style == StructureStyle::Block;
                    if !bare {
                        span.end = closing_bracket(self.source, span.end);
                    }
                    (
                        if is_list { Kind::List(children) } else { Kind::Map(pair_up(children)) },
                        bare,
                        anchor_id,
                    )
                }
                Event::Alias { anchor_id, .. } => {
                    let (node, weight) = self.anchors.get(&anchor_id).ok_or_else(|| {
                        Finding::error(line, "This refers to itself.", "Write the value out in full.")
                    })?;
                    self.weight += weight;
                    (node.kind.clone(), node.bare, 0)
                }
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => return Ok(None),
                _ => continue,
            };
            self.weight += 4;
            let node = Node { kind, line, span, bare };
            if anchor != 0 {
                let weight = self.weight - weight_before;
                self.weight += weight;
                self.anchors.insert(anchor, (node.clone(), weight));
            }
            return Ok(Some(node));
        }
    }
}

/// Just past the bracket that follows a collection's last item.
fn closing_bracket(source: &str, from: usize) -> usize {
    let mut in_comment = false;
    let closes = |c: char| {
        in_comment = c == '#' || in_comment && c != '\n' && c != '\r';
        !in_comment && matches!(c, ']' | '}')
    };
    source.get(from..).and_then(|rest| rest.find(closes)).map_or(from, |at| from + at + 1)
}

/// Keys with their values. What `<<` merges in comes last, unless the map has that key itself.
fn pair_up(children: Vec<Node>) -> Vec<(Node, Node)> {
    let mut children = children.into_iter();
    let pairs = std::iter::from_fn(|| children.next().zip(children.next()));
    let (merges, mut entries): (Vec<_>, Vec<_>) = pairs.partition(|(key, value)| {
        key.text() == Some("<<") && value.items().iter().all(|item| matches!(item.kind, Kind::Map(_)))
    });
    if !merges.is_empty() {
        let name = |key: &Node| key.text().map(str::to_owned);
        let mut taken: std::collections::HashSet<_> = entries.iter().map(|(key, _)| name(key)).collect();
        let merged = merges.iter().flat_map(|(_, maps)| maps.items()).flat_map(Node::entries);
        entries.extend(merged.filter(|(key, _)| taken.insert(name(key))).cloned());
    }
    entries
}

pub(super) const QUOTE_BRACES: &str = "Text that starts with a {placeholder} needs quotes around all of it, or a place under `instructions: |`.";

/// Says what a person most likely did, where the parser says what it expected.
fn explain(error: &ScanError, source: &str) -> Finding {
    let number = error.marker().line();
    let line = source.lines().nth(number.saturating_sub(1)).unwrap_or_default();
    let content = line.trim_start();
    let value = content.strip_prefix("- ").or(content.split_once(": ").map(|(_, value)| value));
    let value = value.unwrap_or(content).trim();
    let starts_with_placeholder = value
        .strip_prefix('{')
        .and_then(|rest| rest.split_once('}'))
        .is_some_and(|(name, _)| !name.contains(':'));
    let unreadable = format!("This line cannot be read as YAML: {}.", error.info());
    let (message, hint) = if line[..line.len() - content.len()].contains('\t') {
        ("This line is indented with a tab.", "Indent with spaces, two for each level.")
    } else if starts_with_placeholder {
        ("YAML takes the brace that starts this text for the start of a map.", QUOTE_BRACES)
    } else if content.contains("*.") {
        (
            "YAML gives a star at the start of a value a meaning of its own.",
            "Put it in quotes: \"*.example.com\".",
        )
    } else if value.contains(": ") && !value.starts_with(['{', '[', '"', '\'']) {
        ("This text has a colon in it, which YAML takes for another key.", "Put the whole text in quotes.")
    } else {
        let hint = "Check that it lines up with its neighbours, that each key has a colon and a space after it, \
                    and that quotes and brackets are closed. Steps go under `instructions: |`, indented.";
        (unreadable.as_str(), hint)
    };
    Finding::error(Some(number), message, hint)
}
