//! Reads a tool's inputs, outputs and key.

use super::reading::{Choices, INPUT, OUTPUT, Reading, TOP, split_list};
use super::yaml::{Kind, Node};
use super::{Input, InputType, Output, OutputType, nearest, plain_name};
use crate::value::{DateOrder, DecimalMark};
use indexmap::{IndexMap, IndexSet};
use std::collections::HashMap;

/// The columns that every result sheet has.
const RESULT_COLUMNS: [&str; 3] = ["status", "error", "run"];
const LONGEST_NAME: usize = 200;

const TEXT: &str = "text string str email phone url";
const NUMBER: &str = "number integer int float decimal numeric currency money";
const BOOLEAN: &str = "boolean bool yesno checkbox";
const FILE: &str = "file path attachment";
const INPUT_TYPES: &Choices<InputType> = &[
    (InputType::Text, TEXT),
    (InputType::Number, NUMBER),
    (InputType::Date, "date"),
    (InputType::Boolean, BOOLEAN),
    (InputType::File, FILE),
];
const OUTPUT_TYPES: &Choices<OutputType> = &[
    (OutputType::Text, TEXT),
    (OutputType::Number, NUMBER),
    (OutputType::Date, "date"),
    (OutputType::Boolean, BOOLEAN),
    (OutputType::File, FILE),
    (OutputType::List, "list array"),
    (OutputType::Table, "table"),
];
const DATE_ORDERS: &Choices<DateOrder> =
    &[(DateOrder::Dmy, "dmy dayfirst ddmmyyyy"), (DateOrder::Mdy, "mdy monthfirst mmddyyyy")];
const DECIMAL_MARKS: &Choices<DecimalMark> =
    &[(DecimalMark::Point, "point dot period"), (DecimalMark::Comma, "comma")];

/// One input or output, in whichever form it was written.
pub(super) enum Declaration<'a> {
    /// `- serial`
    Name(&'a Node),
    /// `serial: text`, or `serial: { type: text }`
    Entry(&'a Node, &'a Node),
    /// `- { name: serial, type: text }`, as the name and the whole item.
    Item(&'a Node, &'a Node),
}

impl<'a> Declaration<'a> {
    pub fn all(list: &'a Node) -> Vec<Self> {
        let entries =
            |map: &'a Node| map.entries().iter().map(|(name, value)| Self::Entry(name, value)).collect();
        let of_item = |item: &'a Node| match (&item.kind, item.get("name")) {
            // `- name: text` declares an input that is called name.
            (Kind::Map(all), Some(name))
                if name.text().is_some_and(|name| all.len() > 1 || !is_type(name)) =>
            {
                vec![Self::Item(name, item)]
            }
            (Kind::Map(_), _) => entries(item),
            _ => vec![Self::Name(item)],
        };
        match &list.kind {
            Kind::Map(_) => entries(list),
            _ => list.items().iter().flat_map(of_item).collect(),
        }
    }

    pub fn name(&self) -> &'a Node {
        let (Self::Name(name) | Self::Entry(name, _) | Self::Item(name, _)) = self;
        name
    }

    fn details(&self) -> Option<&'a Node> {
        match self {
            Self::Entry(_, details) | Self::Item(_, details) if !details.is_null() => Some(details),
            _ => None,
        }
    }

    fn name_key(&self) -> Option<&'static str> {
        matches!(self, Self::Item(..)).then_some("name")
    }
}

fn is_type(word: &str) -> bool {
    OUTPUT_TYPES.iter().any(|(_, spellings)| spellings.split(' ').any(|spelling| spelling == word))
}

impl Reading<'_> {
    pub(super) fn inputs(&mut self, root: &Node) -> IndexMap<String, Input> {
        let declared = self.declarations(root, "inputs");
        declared.into_iter().map(|(name, declared)| (name, self.input(&declared))).collect()
    }

    pub(super) fn outputs(&mut self, root: &Node) -> IndexMap<String, Output> {
        let mut outputs = IndexMap::new();
        for (name, declared) in self.declarations(root, "outputs") {
            let plain = plain_name(&name);
            if RESULT_COLUMNS.contains(&plain.as_str()) {
                let message =
                    format!("An output cannot be called `{name}`: every result has that column already.");
                self.fault(
                    declared.name(),
                    message,
                    format!("Give it a fuller name, such as `site_{plain}`."),
                );
            }
            outputs.insert(name, self.output(&declared));
        }
        outputs
    }

    /// The inputs that `key` names, spelled as they were declared.
    pub(super) fn key(&mut self, root: &Node, inputs: &IndexMap<String, Input>) -> Vec<String> {
        let by_plain_name: HashMap<_, _> = inputs.iter().map(|entry| (plain_name(entry.0), entry)).collect();
        let mut key = IndexSet::new();
        for (node, text) in self.texts(root, "key") {
            let names =
                if inputs.contains_key(&text) { vec![text.as_str()] } else { split_list(&text).collect() };
            for name in names {
                match by_plain_name.get(&plain_name(name)) {
                    Some((name, input)) if !input.required => self.fault(
                        node,
                        format!("`{name}` is optional, so it cannot identify a row."),
                        "Make it required, or take it out of `key`.",
                    ),
                    Some((name, _)) => drop(key.insert((*name).clone())),
                    None if self.is_full() => {}
                    None => {
                        let hint = match nearest(name, inputs.keys().map(String::as_str)) {
                            Some(input) => format!("Did you mean `{input}`?"),
                            None => "List it under `inputs:`, or take it out of `key`.".to_owned(),
                        };
                        self.fault(node, format!("`key` names `{name}`, which is not an input."), hint);
                    }
                }
            }
        }
        key.into_iter().collect()
    }

    fn declarations<'n>(&mut self, parent: &'n Node, key: &str) -> Vec<(String, Declaration<'n>)> {
        let Some(list) = parent.get(key) else { return Vec::new() };
        if list.text().is_some_and(|text| text.contains([',', ':', '\n'])) {
            let hint = "Put each on a line of its own, with a colon, a space and its type: `amount: number`.";
            self.fault(list, format!("`{key}` is one run of text, where names are expected."), hint);
            return Vec::new();
        }
        let mut taken = HashMap::new();
        let mut declarations = Vec::new();
        for declared in Declaration::all(list) {
            let node = declared.name();
            let Some(name) = self.text(node, key) else { continue };
            let plain = plain_name(&name);
            let is_misplaced = key != "columns"
                && TOP.keys.contains(&name.as_str())
                && declared.details().is_some_and(|details| match details.text() {
                    Some(text) => name != "description" && !is_type(&plain_name(text)),
                    None => matches!(details.kind, Kind::List(_)),
                });
            if plain.is_empty() || name.len() > LONGEST_NAME || name.contains(['{', '}', '\n']) {
                let hint = "Use a few words with no braces, such as serial_number.";
                self.fault(node, format!("\"{name}\" cannot be a name in `{key}`."), hint);
            } else if is_misplaced {
                let hint = format!(
                    "Give it a type such as text. If it is the tool's `{name}`, it belongs {}.",
                    TOP.place
                );
                self.fault(node, format!("`{name}` is among the {key}, but has no type."), hint);
            } else if let Some(earlier) = taken.insert(plain, name.clone()) {
                let hint = format!(
                    "There is already `{earlier}`; capitals, spaces and signs do not tell names apart."
                );
                self.fault(node, format!("`{name}` is given twice."), hint);
            } else {
                declarations.push((name, declared));
            }
        }
        declarations
    }

    /// The short form's type, or the long form's.
    fn kind<T: Copy + Default>(&mut self, details: &Node, types: &Choices<T>) -> T {
        let kind = match details.text() {
            Some(text) => self.choice(details, text, "type", types),
            None => self.optional_choice(details, "type", types),
        };
        kind.unwrap_or_default()
    }

    fn input(&mut self, declared: &Declaration<'_>) -> Input {
        let default = Input::default();
        let Some(details) = declared.details() else { return default };
        if details.text().is_none() {
            self.check_keys(details, &INPUT, declared.name_key());
        }
        Input {
            kind: self.kind(details, INPUT_TYPES),
            required: self.flag(details, "required").unwrap_or(default.required),
            description: self.optional_text(details, "description"),
            sensitive: self.flag(details, "sensitive").unwrap_or(default.sensitive),
            column: self.optional_text(details, "column"),
            date_order: self.optional_choice(details, "date_order", DATE_ORDERS),
            decimal_mark: self.optional_choice(details, "decimal_mark", DECIMAL_MARKS),
            values: details.get("values").map(|values| self.values(values)).unwrap_or_default(),
        }
    }

    fn values(&mut self, node: &Node) -> IndexMap<String, String> {
        let hint = "Write what the sheet says, then what the site calls it: `DE: Germany`.";
        if !matches!(node.kind, Kind::Map(_)) {
            self.fault(node, "Pairs are expected for `values`.", hint);
        }
        let mut values = IndexMap::new();
        for (from, key, to) in self.entries(node) {
            if to.bare && to.text() == Some("") {
                self.fault(key, format!("\"{from}\" has nothing after it."), hint);
            }
            values.extend(self.text(to, from).map(|to| (from.trim().to_owned(), to)));
        }
        values
    }

    fn output(&mut self, declared: &Declaration<'_>) -> Output {
        let default = Output::default();
        let Some(details) = declared.details() else { return default };
        if details.text().is_none() {
            self.check_keys(details, &OUTPUT, declared.name_key());
        }
        let mut columns = IndexMap::new();
        for (name, column) in self.declarations(details, "columns") {
            let kind = column.details().map(|details| self.kind(details, &OUTPUT_TYPES[..5]));
            columns.insert(name, kind.unwrap_or_default());
        }
        let is_implied_table = !columns.is_empty() && details.get("type").is_none();
        let kind = if is_implied_table { OutputType::Table } else { self.kind(details, OUTPUT_TYPES) };
        if !columns.is_empty() && kind != OutputType::Table {
            self.fault(details, "Only a table has `columns`.", "Write `type: table`, or remove them.");
        }
        Output {
            kind,
            required: self.flag(details, "required").unwrap_or(default.required),
            description: self.optional_text(details, "description"),
            columns,
        }
    }
}
