//! A page as short numbered lines for a model to read: whole at first, then only what changed.
//!
//! Invariant: a page's words appear only inside quotes, so that they cannot pass for ours.

use crate::page::{Node, Observation, Role, Target};
use std::collections::HashMap;
use std::fmt::Write;

const MOST_OPTIONS: usize = 25;
const LONGEST_TEXT: usize = 600;
const USUAL_SIZE: usize = 12_000;
const LARGEST_SIZE: usize = 200_000;

#[derive(Debug, Clone, Copy, Default)]
pub struct Detail {
    /// Each thing's place and size on the screen.
    pub boxes: bool,
    /// Long texts and lists uncut, and a far larger outline.
    pub everything: bool,
}

/// Numbers last as long as their document, or as the header that a site's pages share, and are never given twice.
#[derive(Debug, Default)]
pub struct Outline {
    numbers: HashMap<Target, u32>,
    /// What each number stood for when it was last shown.
    shown: HashMap<u32, (Target, String)>,
    last_number: u32,
    document: Option<u64>,
    address: String,
    title: String,
    lines: Vec<Line>,
}

#[derive(Debug)]
struct Line {
    number: u32,
    depth: usize,
    text: String,
    /// Stays when the outline must be cut.
    vital: bool,
    /// What it is on any page of the site, if it is part of a header that they may share.
    fixture: Option<String>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Missing {
    Unknown,
    /// It is gone, or is now another record's.
    Changed,
}

impl Outline {
    /// The node that a number was shown for, if it is still the same thing.
    pub fn find<'a>(&self, number: u32, page: &'a Observation) -> Result<&'a Node, Missing> {
        let missing =
            if (1..=self.last_number).contains(&number) { Missing::Changed } else { Missing::Unknown };
        let (target, identity) = self.shown.get(&number).ok_or(missing)?;
        page.node(*target)
            .filter(|node| !node.role.is_pressable() || record_of(page, node) == *identity)
            .ok_or(Missing::Changed)
    }

    pub fn whole(&mut self, page: &Observation, detail: Detail) -> String {
        self.draw(page, detail);
        self.frame(page, Some(heading(page, "", "")), self.lines.iter(), detail)
    }

    /// The whole page if it is another one, or if that is no longer.
    pub fn changes(&mut self, page: &Observation, detail: Detail) -> String {
        let is_same_page = self.document == Some(page.document);
        let moved = self.address != page.url;
        let heading = heading(page, &self.title, &self.address);
        let old = self.draw(page, detail);
        let before: HashMap<u32, (usize, &str)> =
            old.iter().enumerate().map(|(place, line)| (line.number, (place, line.text.as_str()))).collect();
        let kept_order = self
            .lines
            .iter()
            .filter_map(|line| before.get(&line.number))
            .is_sorted_by_key(|(place, _)| *place);
        let is_new = |line: &&Line| before.get(&line.number).is_none_or(|(_, text)| *text != line.text);
        let changed: Vec<&Line> = self.lines.iter().filter(is_new).collect();
        if !is_same_page || !kept_order || changed.len() * 3 > self.lines.len() * 2 {
            let header = self
                .lines
                .iter()
                .take_while(|line| !is_same_page && before.contains_key(&line.number))
                .count();
            let (header, body) = self.lines.split_at(header);
            let note = if header.is_empty() { "" } else { "Header as before.\n" };
            return self.frame(page, Some(heading + note), header.iter().filter(is_new).chain(body), detail);
        }
        let now: std::collections::HashSet<u32> = self.lines.iter().map(|line| line.number).collect();
        let mut gone: Vec<u32> =
            old.iter().map(|line| line.number).filter(|number| !now.contains(number)).collect();
        gone.sort_unstable();
        let mut text =
            if changed.is_empty() && gone.is_empty() { "No change in the text.\n" } else { "Changed:\n" }
                .to_owned();
        text += &self.frame(page, moved.then_some(heading), changed.into_iter(), detail);
        if !gone.is_empty() {
            let span = |run: &[u32]| {
                if let [first, .., last] = run { format!("{first}-{last}") } else { run[0].to_string() }
            };
            let _ = writeln!(
                text,
                "Gone: {}",
                gone.chunk_by(|a, b| a + 1 == *b).map(span).collect::<Vec<_>>().join(", ")
            );
        }
        text
    }

    fn frame<'a>(
        &self,
        page: &Observation,
        heading: Option<String>,
        lines: impl Iterator<Item = &'a Line> + Clone,
        detail: Detail,
    ) -> String {
        let mut left_out = if heading.is_some() { page.omitted } else { 0 };
        let mut text = heading.unwrap_or_default();
        let limit = if detail.everything { LARGEST_SIZE } else { USUAL_SIZE };
        let mut room =
            limit.saturating_sub(lines.clone().filter(|line| line.vital).map(|line| line.text.len()).sum());
        for line in lines {
            room = if line.vital { room } else { room.saturating_sub(line.text.len()) };
            if (line.vital || room > 0) && text.len() < LARGEST_SIZE {
                let _ = writeln!(text, "{:depth$}{}", "", line.text, depth = line.depth);
            } else {
                left_out += 1;
            }
        }
        if left_out > 0 {
            let _ = writeln!(text, "({left_out} more not shown: scroll, or observe with `find`)");
        }
        if page.busy {
            text += "(still loading)\n";
        }
        text
    }

    /// Replaces the lines, and gives the old ones.
    fn draw(&mut self, page: &Observation, detail: Detail) -> Vec<Line> {
        let is_new_page = self.document.replace(page.document) != Some(page.document);
        if is_new_page {
            self.numbers.clear();
            self.shown.clear();
        }
        let mut is_header = is_new_page && origin(&self.address) == origin(&page.url);
        self.address.clone_from(&page.url);
        self.title.clone_from(&page.title);
        let has_dialog = page.nodes.iter().any(|node| node.role == Role::Dialog && !node.covered);
        let mut lines: Vec<Line> = Vec::new();
        // For each node: the depth of its children, and the line of the row that holds it.
        let mut places: Vec<(usize, Option<usize>)> = Vec::with_capacity(page.nodes.len());
        for (index, node) in page.nodes.iter().enumerate() {
            let (depth, row) = node.parent.and_then(|parent| places.get(parent).copied()).unwrap_or_default();
            let child = page.nodes.get(index + 1).filter(|next| next.parent == Some(index));
            if node.covered && has_dialog || says_nothing(node, child) || repeats_its_group(node, page) {
                places.push((depth, row));
                continue;
            }
            let fixture = fixture(node).filter(|_| row.is_none());
            let earlier =
                self.lines.get(lines.len()).filter(|line| fixture.is_some() && line.fixture == fixture);
            is_header &= earlier.is_some();
            self.numbers.extend(earlier.filter(|_| is_header).map(|line| (node.target, line.number)));
            let number = self.number(page, node);
            let text = describe(number, node, !is_said_by_its_parts(index, page), detail);
            // A term and its definition share a line, as a row's cells do.
            let follows_term =
                index > 0 && page.nodes[index - 1].role == Role::HeaderCell && node.role == Role::Cell;
            match row
                .or(lines.len().checked_sub(1).filter(|_| follows_term))
                .and_then(|row| lines.get_mut(row))
            {
                Some(line) => line.text += &format!(" | {text}"),
                None => lines.push(Line { number, depth, text, vital: is_vital(node, page), fixture }),
            }
            places.push((depth + 1, row.or((node.role == Role::Row).then(|| lines.len() - 1))));
        }
        std::mem::replace(&mut self.lines, lines)
    }

    fn number(&mut self, page: &Observation, node: &Node) -> u32 {
        let number = *self.numbers.entry(node.target).or_insert_with(|| {
            self.last_number += 1;
            self.last_number
        });
        let identity = if node.role.is_pressable() { record_of(page, node) } else { String::new() };
        self.shown.insert(number, (node.target, identity));
        number
    }
}

/// What a title and an address share with the last page's is left out.
fn heading(page: &Observation, last_title: &str, last_address: &str) -> String {
    let site_name = last_title.rfind(['·', '|', '–', '—']).map(|at| &last_title[at..]);
    let title =
        site_name.and_then(|name| page.title.strip_suffix(name)).map_or(page.title.as_str(), str::trim);
    let address =
        page.url.strip_prefix(origin(last_address)).filter(|path| path.starts_with('/')).unwrap_or(&page.url);
    let status = page.status.filter(|status| *status >= 400).map(|status| format!(" (error {status})"));
    let mut text =
        format!("Page {} {}{}\n", quoted(title, 100), cut(address, 200), status.unwrap_or_default());
    for (index, tab) in page.tabs.iter().enumerate().filter(|_| page.tabs.len() > 1) {
        let _ = writeln!(
            text,
            "Tab {index} {}{}",
            quoted(&tab.title, 100),
            if tab.active { " (this one)" } else { "" }
        );
    }
    text
}

fn origin(address: &str) -> &str {
    address.match_indices('/').nth(2).map_or(address, |(at, _)| &address[..at])
}

/// Only what does the same on every page may keep its number: words, links to one address, and menus.
fn fixture(node: &Node) -> Option<String> {
    let is_fixed = match node.role {
        Role::Text | Role::Image | Role::Navigation => true,
        Role::Link => node.url.starts_with("http") && !node.url.ends_with('#'),
        role => role.is_pressable() && node.expanded.is_some(),
    };
    is_fixed.then(|| format!("{:?} {} {}", node.role, node.label(), node.url))
}

fn repeats_its_group(node: &Node, page: &Observation) -> bool {
    node.role == Role::Text
        && page
            .ancestors(node)
            .next()
            .is_some_and(|above| above.role == Role::Group && above.name == node.name)
}

/// A card whose every word is on the lines beneath it.
fn is_said_by_its_parts(index: usize, page: &Observation) -> bool {
    let card = &page.nodes[index];
    let parts = page.nodes[index + 1..].iter().take_while(|inner| inner.parent >= Some(index));
    let words =
        || parts.filter(|inner| inner.parent == Some(index)).flat_map(|inner| inner.name.split_whitespace());
    card.role == Role::ListItem && words().eq(card.name.split_whitespace())
}

/// The text that says whose control it is: its row's first cell, or its list item's.
fn record_of(page: &Observation, node: &Node) -> String {
    let chain = std::iter::successors(node.parent, |index| page.nodes.get(*index)?.parent);
    let mut holders = chain.filter(|index| matches!(page.nodes[*index].role, Role::Row | Role::ListItem));
    let first_text = |holder: usize| page.nodes[holder..].iter().find(|inner| !inner.name.is_empty());
    holders.next().and_then(first_text).map(|text| text.name.clone()).unwrap_or_default()
}

/// A container with no name, or a text that only repeats the control inside it.
fn says_nothing(node: &Node, child: Option<&Node>) -> bool {
    match node.role {
        Role::Form | Role::List | Role::Group | Role::Navigation => node.name.is_empty() && !node.scrolls,
        Role::Cell | Role::HeaderCell | Role::ListItem | Role::Text => {
            child.is_some_and(|child| child.name == node.name || node.name.is_empty())
        }
        _ => false,
    }
}

fn is_vital(node: &Node, page: &Observation) -> bool {
    let is_on_screen = node.rect.y + node.rect.height >= 0 && node.rect.y < page.viewport.height;
    is_on_screen || node.role.is_field() || matches!(node.role, Role::Message | Role::Dialog | Role::Button)
}

fn describe(number: u32, node: &Node, is_named: bool, detail: Detail) -> String {
    let longest = if detail.everything { usize::MAX } else { LONGEST_TEXT };
    let mut text = number.to_string();
    let mut add = |part: &str| text += &format!(" {part}");
    if !matches!(node.role, Role::Text | Role::Cell) {
        add(&format!("{:?}", node.role).to_lowercase().replace("headercell", "th"));
    }
    if !matches!(node.kind.as_str(), "" | "text" | "submit" | "button" | "checkbox" | "radio" | "file") {
        add(&format!("({})", node.kind.replace(|c: char| !c.is_ascii_alphanumeric(), "-")));
    }
    if is_named && !node.label().is_empty() && node.role != Role::Row {
        add(&quoted(node.label(), longest));
    }
    if node.name.is_empty() && node.aliases.len() > 1 {
        add(&format!("or {}", quoted(&node.aliases[1], 60)));
    }
    if !node.value.is_empty() && node.checked.is_none() {
        add(&format!("= {}", quoted(&node.value, longest)));
    }
    if !node.help.is_empty() && node.help != node.label() {
        add(&format!("hint {}", quoted(&node.help, 120)));
    }
    let states = [
        (node.checked == Some(true), "checked"),
        (node.expanded == Some(true), "open"),
        (node.expanded == Some(false), "closed"),
        (node.selected, "selected"),
        (node.required, "required"),
        (node.disabled, "disabled"),
        (node.read_only, "read-only"),
        (node.invalid, "invalid"),
        (node.covered, "covered"),
        (node.concealed, "hidden"),
        (node.scrolls, "scrolls"),
    ];
    states.iter().filter(|(holds, _)| *holds).for_each(|(_, word)| add(word));
    node.tone.inspect(|tone| add(&format!("{tone:?}").to_lowercase()));
    if !node.options.is_empty() {
        let most = if detail.everything { usize::MAX } else { MOST_OPTIONS };
        let shown: Vec<String> = node.options.iter().take(most).map(|option| quoted(option, 100)).collect();
        add(&format!("of {}{}", shown.join(" "), if node.options.len() > most { " …" } else { "" }));
    }
    if detail.everything && node.role == Role::Link {
        add(&format!("to {}", quoted(&node.url, 300)));
    }
    if detail.boxes || node.role == Role::Canvas || is_told_by_place(node) {
        add(&format!("@{},{} {}x{}", node.rect.x, node.rect.y, node.rect.width, node.rect.height));
    }
    text
}

/// A shape or cell of a drawing, which no words tell from its neighbours.
fn is_told_by_place(node: &Node) -> bool {
    node.role == Role::Clickable && node.name.is_empty()
}

fn cut(text: &str, longest: usize) -> String {
    if text.len() > longest {
        format!("{}…", &text[..text.floor_char_boundary(longest)])
    } else {
        text.to_owned()
    }
}

fn quoted(text: &str, longest: usize) -> String {
    serde_json::Value::String(cut(text, longest)).to_string()
}
