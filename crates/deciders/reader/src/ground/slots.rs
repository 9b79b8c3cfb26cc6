//! The places on a page that take one value each: a field, a set of radios, a date in three parts.

use super::view::View;
use crate::words::{listed, mentions, plain, terms};
use steadyhand_core::page::{Node, Role};
use steadyhand_core::tool::InputType;
use steadyhand_core::value::{Notation, Value, parse_value, pick_option};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    /// One field, with any that asks for the same value again.
    Single,
    /// Radios, or checkboxes that share a name.
    Choices,
    /// Day, month and year, in that order.
    DateParts,
}

#[derive(Debug, Clone)]
pub(crate) struct Slot {
    pub shape: Shape,
    pub nodes: Vec<usize>,
    pub label: String,
    /// The terms of each of its names, with how far that name is trusted.
    pub names: Vec<(Vec<String>, f32)>,
}

const PARTS: [&str; 3] = ["day|dd", "month|mm|mon", "year|yyyy|yy"];
const AGAIN: &str = "confirm|confirmation|verify|verification|repeat|retype|reenter|re|type|enter|once|again";

pub(crate) fn all(view: &View) -> Vec<Slot> {
    let mut fields: Vec<usize> = view.all().filter(|&at| view[at].role.is_field()).collect();
    // A widget that holds its own search box is one field.
    fields.retain(|&at| view.ancestors(at).all(|above| !view[above].role.is_field()));
    let mut slots = Vec::new();
    let mut rest = fields.as_slice();
    while let Some(&first) = rest.first() {
        let node = &view[first];
        let is_sibling = |&&at: &&usize| {
            let group = |at: usize| view.enclosing(at, &[Role::Group]);
            view[at].role == node.role
                && view[at].field == node.field
                && (!node.field.is_empty() || group(at) == group(first))
        };
        let run = rest.iter().take_while(is_sibling).count();
        let taken = if let Some(parts) = date_parts(view, rest) {
            slots.push(grouped(view, Shape::DateParts, parts));
            3
        } else if node.role == Role::Radio {
            slots.push(grouped(view, Shape::Choices, rest[..run].to_vec()));
            run
        } else if node.role == Role::Checkbox && run > 1 {
            slots.push(grouped(view, Shape::Choices, rest[..run].to_vec()));
            slots.extend(rest[..run].iter().map(|&at| single(view, at, false)));
            run
        } else {
            slots.push(single(view, first, true));
            1
        };
        rest = &rest[taken..];
    }
    slots
}

fn single(view: &View, at: usize, owns_field_name: bool) -> Slot {
    let node = &view[at];
    // What is in brackets is a unit or a format: "Amount (EUR)".
    let unbracketed = node.label().split(['(', '[']).next().unwrap_or_default();
    let mut names = vec![(view.terms(at).to_vec(), 1.0), (terms(unbracketed), 0.98)];
    if owns_field_name {
        names.extend(node.aliases.iter().chain([&node.field]).map(|alias| (terms(alias), 0.9)));
        names.push((terms(&node.autocomplete), 0.8));
    }
    let section =
        view.ancestors(at).find(|&above| view[above].role == Role::Group && !view[above].name.is_empty());
    let section = section.or_else(|| (0..at).rfind(|&before| view[before].role == Role::Heading));
    let column = view.enclosing(at, &[Role::Cell]).map(|cell| terms(&view[cell].column));
    names.extend(column.map(|column| (column, 0.92)));
    if let Some(section) = section {
        // In an app, a frame's title is the label of the one box in it.
        if view.page.is_app() && view.subtree(section).filter(|&inner| view[inner].role.is_field()).eq([at]) {
            names.push((view.terms(section).to_vec(), if node.name.is_empty() { 0.97 } else { 0.8 }));
        }
        // Only a name that says both gets the section's help: "billing city" for City under Billing.
        names.extend(
            view.terms(section)
                .iter()
                .take(3)
                .map(|word| ([std::slice::from_ref(word), view.terms(at)].concat(), -0.97)),
        );
    }
    Slot { shape: Shape::Single, nodes: vec![at], label: node.label().to_owned(), names }
}

fn grouped(view: &View, shape: Shape, nodes: Vec<usize>) -> Slot {
    let first = nodes.iter().copied().min().unwrap_or_default();
    let holds_only_these = |&group: &usize| {
        view.subtree(group).all(|inner| !view[inner].role.is_field() || nodes.contains(&inner))
    };
    let group = view
        .ancestors(first)
        .filter(|&above| view[above].role == Role::Group && !view[above].name.is_empty())
        .find(holds_only_these);
    let caption =
        (first.saturating_sub(4)..first).rev().take_while(|&at| !view[at].role.is_field()).find(|&at| {
            view[at].role.is_text() && !view[at].name.is_empty() && !view.subtree(at).contains(&first)
        });
    let without_part = |text: &str| {
        plain(text)
            .into_iter()
            .filter(|word| !PARTS.iter().any(|part| mentions(word, part)))
            .collect::<Vec<_>>()
            .join(" ")
    };
    let own =
        (shape == Shape::DateParts).then(|| without_part(view[first].label())).filter(|own| !own.is_empty());
    let label = own.or_else(|| group.or(caption).map(|at| view[at].name.clone())).unwrap_or_default();
    let mut names = vec![(terms(&label), 1.0), (terms(&without_part(&view[first].field)), 0.9)];
    names.extend(group.map(|group| (view.terms(group).to_vec(), 0.98)));
    Slot { shape, nodes, label, names }
}

/// The next three fields as day, month and year, if that is what they are.
fn date_parts(view: &View, fields: &[usize]) -> Option<Vec<usize>> {
    let three = fields.get(..3)?;
    let part_of = |node: &Node| {
        let texts = || {
            [&node.name, &node.help, &node.field].into_iter().chain(&node.aliases).chain(node.options.first())
        };
        let said = texts().find_map(|text| {
            let mut parts = (0..3).filter(|&part| mentions(text, PARTS[part]));
            parts.next().filter(|_| parts.next().is_none())
        });
        let has = |words: &str| node.options.iter().any(|option| mentions(option, words));
        let is_year =
            |option: &String| option.len() == 4 && option.parse::<u16>().is_ok_and(|year| year > 1800);
        said.or_else(|| has("january|jan").then_some(1))
            .or_else(|| has("31").then_some(0))
            .or_else(|| node.options.iter().any(is_year).then_some(2))
            .or_else(|| (has("12") && !has("13") && (12..=13).contains(&node.options.len())).then_some(1))
    };
    let parts: Vec<Option<usize>> = three.iter().map(|&at| part_of(&view[at])).collect();
    (0..3).map(|part| parts.iter().position(|own| *own == Some(part)).map(|place| three[place])).collect()
}

pub(crate) fn as_kind(value: &Value, kind: InputType) -> Option<Value> {
    parse_value(&value.to_string(), kind, &Notation::default()).ok()
}

impl Slot {
    pub fn first(&self) -> usize {
        self.nodes[0]
    }

    pub fn options(&self, view: &View) -> Vec<String> {
        match self.shape {
            Shape::Choices => self.nodes.iter().map(|&at| view[at].label().to_owned()).collect(),
            _ => view[self.first()].options.clone(),
        }
    }

    pub fn offers(&self, view: &View, value: &Value) -> bool {
        let options = self.options(view);
        self.shape != Shape::DateParts
            && *value != Value::Empty
            && !options.is_empty()
            && pick_option(value, &options).is_ok()
    }

    /// A closed list without this value, which loses to a box of the same name: "Phone" [+44] [____].
    pub fn lacks(&self, view: &View, value: &Value) -> bool {
        let node = &view[self.first()];
        node.role == Role::Select && !node.options.is_empty() && !self.offers(view, value)
    }

    pub fn is_empty(&self, view: &View) -> bool {
        self.nodes.iter().all(|&at| view[at].checked.map_or(view[at].value.is_empty(), |checked| !checked))
    }

    /// The words that it shows as its value.
    pub fn shown(&self, view: &View) -> String {
        let words = self.nodes.iter().filter_map(|&at| match view[at].checked {
            Some(checked) => checked.then(|| view[at].label()),
            None => Some(view[at].value.as_str()),
        });
        words.collect::<Vec<_>>().join(" ")
    }

    /// How well its best name fits one of these. A negative trust marks a name that counts only whole.
    pub fn fit(&self, wanted: &[String]) -> f32 {
        let fit = |(name, trust): &(Vec<String>, f32)| match crate::words::similarity(wanted, name) {
            alike if *trust < 0.0 => {
                if alike >= 0.9 {
                    -trust * alike
                } else {
                    0.0
                }
            }
            alike => trust * alike,
        };
        self.names.iter().map(fit).fold(0.0, f32::max)
    }

    /// Whether a value of this type could go here at all.
    pub fn takes(&self, view: &View, kind: InputType, value: &Value) -> bool {
        let node = &view[self.first()];
        let reads_as = |other| {
            kind == other
                || kind == InputType::Text && (*value == Value::Empty || as_kind(value, other).is_some())
        };
        match (self.shape, node.role) {
            _ if node.kind == steadyhand_core::page::PATH => true,
            (_, role) if kind == InputType::File || role == Role::File => {
                kind == InputType::File && role == Role::File
            }
            (Shape::DateParts, _) => reads_as(InputType::Date),
            (Shape::Single, Role::Checkbox) => reads_as(InputType::Boolean),
            (Shape::Choices, Role::Checkbox) => kind == InputType::Text,
            (Shape::Choices, _) => kind != InputType::Date,
            _ if node.kind == "date" => matches!(kind, InputType::Date | InputType::Text),
            _ if node.kind == "number" || node.role == Role::Slider => {
                matches!(kind, InputType::Number | InputType::Text)
            }
            _ => true,
        }
    }

    /// Whether this asks for an earlier box's value a second time: "Confirm email", "once again".
    pub fn repeats(&self, view: &View, earlier: &Slot) -> bool {
        let (own, other) = (&view[self.first()], &view[earlier.first()]);
        let is_often_doubled = own.is_password() || mentions(&earlier.label, "email|e mail");
        let asks_again = mentions(&self.label, "confirm|again|repeat|retype|re type|reenter|re enter|verify")
            || is_often_doubled && mentions(&self.label, "confirmation|verification");
        let mut words = plain(&self.label);
        words.retain(|word| !listed(AGAIN, word));
        let subject = terms(&words.join(" "));
        let is_same_subject = subject == terms(&earlier.label)
            || is_often_doubled && subject.iter().all(|term| terms(&earlier.label).contains(term));
        [own, other].iter().all(|node| node.role == Role::Textbox)
            && own.is_password() == other.is_password()
            && asks_again
            && is_same_subject
    }

    /// A search box is on many pages, and is never part of the form.
    pub fn is_search(&self, view: &View) -> bool {
        let node = &view[self.first()];
        let says_so = |text: &String| {
            crate::intent::of(text) == crate::intent::Intent::Look
                && mentions(text, "search|find|filter|query|lookup|look up")
                || text == "q"
        };
        matches!(node.role, Role::Textbox | Role::Combobox)
            && (node.kind == "search" && node.role == Role::Textbox
                || says_so(&node.name)
                || node.name.is_empty() && node.aliases.iter().chain([&node.field]).any(says_so))
    }
}
