//! One window's elements as a person takes them in: in reading order, and each field with its label.

use crate::desk::{Element, Kind};
use crate::geometry::{bottom, middle, right};
use std::collections::HashMap;
use steadyhand_core::page::Rect;

const FARTHEST_LEFT: i32 = 400;
const FARTHEST_ABOVE: i32 = 24;
const LONGEST_LABEL: usize = 50;

pub struct Tree<'a> {
    pub elements: &'a [Element],
    pub roots: Vec<usize>,
    pub children: Vec<Vec<usize>>,
    /// For each field that has one, its label.
    pub labels: HashMap<usize, usize>,
}

/// Without the padding, the markup and the marks for writing direction that toolkits add.
pub fn tidy(text: &str) -> String {
    let text = text.replace(['\u{200e}', '\u{200f}', '\u{2068}', '\u{2069}'], "");
    let is_markup = text.starts_with("<html") || text.starts_with("<p>");
    let outside_tags = text.split('<').map(|part| part.split_once('>').map_or(part, |(_, words)| words));
    let text = if is_markup { outside_tags.collect::<Vec<_>>().join(" ") } else { text.clone() };
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// "Save" for the tooltip "Save (Ctrl+S)".
pub fn without_shortcut(help: &str) -> String {
    let is_shortcut = |keys: &str| ["Ctrl+", "Alt+", "Shift+"].iter().any(|key| keys.starts_with(key));
    let help = tidy(help);
    help.rsplit_once(['(', '['])
        .filter(|(_, keys)| is_shortcut(keys))
        .map_or(&*help, |(own, _)| own.trim())
        .into()
}

pub fn takes_a_value(element: &Element) -> bool {
    matches!(element.kind, Kind::Edit | Kind::Spinner | Kind::Slider | Kind::Combo)
}

impl<'a> Tree<'a> {
    pub fn new(elements: &'a [Element]) -> Self {
        let mut tree = Self {
            elements,
            roots: Vec::new(),
            children: vec![Vec::new(); elements.len()],
            labels: HashMap::new(),
        };
        for (at, element) in elements.iter().enumerate() {
            element
                .parent
                .filter(|parent| *parent < at)
                .map_or(&mut tree.roots, |parent| &mut tree.children[parent])
                .push(at);
        }
        for (holder, children) in elements.iter().zip(&mut tree.children) {
            if holder.kind == Kind::Pane {
                put_in_reading_order(elements, children);
            }
        }
        let found: Vec<(usize, (usize, bool))> =
            (0..elements.len()).filter_map(|at| Some((at, tree.label_of(at)?))).collect();
        // A label that has a field beside it is not also the label of what is below.
        let is_its_own = |(_, (label, is_above)): &&(usize, (usize, bool))| {
            !is_above || found.iter().all(|(_, other)| *other != (*label, false))
        };
        tree.labels = found.iter().filter(is_its_own).map(|(field, (label, _))| (*field, *label)).collect();
        tree
    }

    pub fn ancestors(&self, at: usize) -> impl Iterator<Item = usize> {
        let parent_of = |at: usize| self.elements[at].parent.filter(|parent| *parent < at);
        std::iter::successors(parent_of(at), move |&above| parent_of(above))
    }

    /// The element and all that is inside it.
    pub fn subtree(&self, at: usize) -> Vec<usize> {
        std::iter::once(at).chain(self.children[at].iter().flat_map(|&child| self.subtree(child))).collect()
    }

    pub fn find_inside(&self, at: usize, kind: Kind) -> Option<usize> {
        self.subtree(at).into_iter().skip(1).find(|&inner| self.elements[inner].kind == kind)
    }

    /// Its own words, or else those of what it holds.
    pub fn text(&self, at: usize) -> String {
        let element = &self.elements[at];
        let own = tidy(if element.name.trim().is_empty() { &element.value } else { &element.name });
        if !own.is_empty() {
            return own;
        }
        let is_read = |child: &&usize| !matches!(self.elements[**child].kind, Kind::Image | Kind::Button);
        let mut parts: Vec<String> = Vec::new();
        for part in self.children[at].iter().filter(is_read).map(|&child| self.text(child)) {
            if !part.is_empty() && !parts.contains(&part) {
                parts.push(part);
            }
        }
        parts.join(" ")
    }

    /// What a button's picture is called: "list add" for `list-add-symbolic`.
    pub fn icon(&self, at: usize) -> String {
        let is_button = matches!(self.elements[at].kind, Kind::Button | Kind::Checkbox | Kind::Radio);
        let image = is_button.then(|| self.find_inside(at, Kind::Image)).flatten();
        let name = image.map_or("", |image| &self.elements[image].name);
        name.trim_end_matches("-symbolic").trim_start_matches("gtk-").replace('-', " ")
    }

    /// What a row is called: its first line, without a count such as "(3)".
    pub fn headline(&self, at: usize) -> String {
        let words = self.subtree(at).into_iter().map(|inner| &self.elements[inner]);
        let first =
            words.filter(|own| own.kind != Kind::Image).find_map(|own| own.name.trim().lines().next());
        let line = tidy(first.unwrap_or_default());
        let counted = line.strip_suffix(')').and_then(|rest| rest.rsplit_once('('));
        counted.filter(|(_, count)| count.parse::<u32>().is_ok()).map_or(&*line, |(own, _)| own.trim()).into()
    }

    /// With whether it stands above the field.
    fn label_of(&self, at: usize) -> Option<(usize, bool)> {
        let field = &self.elements[at];
        let is_bare_box = field.kind == Kind::Checkbox && self.text(at).is_empty() && field.help.is_empty();
        let is_part =
            |above: usize| matches!(self.elements[above].kind, Kind::Combo | Kind::Cell | Kind::Table);
        if !takes_a_value(field) && !is_bare_box || self.ancestors(at).any(is_part) {
            return None;
        }
        let all = || 0..self.elements.len();
        let tied = field.labelled_by.and_then(|id| all().find(|&other| self.elements[other].id == id));
        if let Some(label) = tied.filter(|&label| self.elements[label].kind == Kind::Label) {
            return Some((label, false));
        }
        let is_caption = |other: usize| {
            let length = tidy(&self.elements[other].name).chars().count();
            matches!(self.elements[other].kind, Kind::Label | Kind::Checkbox | Kind::Radio)
                && (1..=LONGEST_LABEL).contains(&length)
                && self.elements[other].hidden == field.hidden
        };
        let Some(rect) = field.rect else {
            let siblings = &self.children[field.parent.filter(|_| field.hidden)?];
            let before = *siblings.iter().take_while(|&&other| other != at).last()?;
            return (is_caption(before) && self.elements[before].kind == Kind::Label)
                .then_some((before, false));
        };
        let nearest = |distance: &dyn Fn(Rect) -> Option<i32>| {
            let stands_between = |other: usize| takes_a_value(&self.elements[other]) && other != at;
            let others = all().filter(|&other| is_caption(other) || stands_between(other));
            let placed = others.filter_map(|other| Some((distance(self.elements[other].rect?)?, other)));
            placed.min().map(|(_, other)| other).filter(|&other| is_caption(other))
        };
        let to_the_left = |other: Rect| {
            let gap = rect.x - right(other);
            ((rect.y..bottom(rect)).contains(&middle(other).y) && (-4..=FARTHEST_LEFT).contains(&gap))
                .then_some(gap + (middle(other).y - rect.y).abs() / 4)
        };
        let above = |other: Rect| {
            let gap = rect.y - bottom(other);
            ((-2..=FARTHEST_ABOVE).contains(&gap) && (other.x - rect.x).abs() <= FARTHEST_ABOVE)
                .then_some(gap)
        };
        let is_label = |label: &usize| self.elements[*label].kind == Kind::Label;
        // Beside a large text area there is a side pane, whose words are no label.
        let is_its_own = |label: &usize| {
            !field.multiline || self.elements[*label].name.trim_end().ends_with(':') || rect.height < 200
        };
        let beside = nearest(&to_the_left).filter(is_its_own);
        let beside = beside.filter(|label| is_label(label) || !is_bare_box);
        beside
            .map(|label| (label, false))
            .or_else(|| Some((nearest(&above).filter(is_label).filter(|_| !is_bare_box)?, true)))
    }
}

/// Line by line, and each line from the left. Tabs come before their pages, and what has no place comes last.
fn put_in_reading_order(elements: &[Element], siblings: &mut Vec<usize>) {
    let placed = |at: &usize| Some((elements[*at].rect?, *at));
    let mut rest: Vec<(Rect, usize)> = siblings.iter().filter_map(placed).collect();
    rest.sort_by_key(|(rect, _)| rect.y);
    let mut ordered = Vec::new();
    while let Some((first, _)) = rest.first().copied() {
        let length = rest.iter().take_while(|(rect, _)| rect.y <= middle(first).y.min(first.y + 16)).count();
        rest[..length].sort_by_key(|(rect, _)| rect.x);
        ordered.extend(rest.drain(..length).map(|(_, at)| at));
    }
    ordered.extend(siblings.iter().filter(|at| elements[**at].rect.is_none()));
    *siblings = ordered;
}
