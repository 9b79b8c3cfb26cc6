//! A field of her form, and whether a cell is what she put in it.

use super::columns::{Column, Reading, bare};
use std::path::PathBuf;
use std::sync::Arc;
use steadyhand_core::action::Source;
use steadyhand_core::page::{Node, Observation, Role};
use steadyhand_core::tool::InputType;
use steadyhand_core::value::{DateOrder, FieldHints, Notation, Value, fold, parse_value, pick_option, shows};
use steadyhand_sheets::{likeness, words};

pub struct Field {
    pub page: Arc<Observation>,
    pub node: Node,
    /// A radio button goes by its group's name.
    pub label: String,
    /// Its text, the choice that was made, or yes or no.
    pub shown: String,
    hints: FieldHints,
}

impl Field {
    /// `entered` is what she put in it, if she touched it.
    pub fn new(page: &Arc<Observation>, node: &Node, entered: Option<&Value>) -> Self {
        let group = page.ancestors(node).find(|above| above.role == Role::Group && !above.name.is_empty());
        let label = match node.role {
            Role::Radio => group.map_or(node.field.as_str(), Node::label),
            _ => node.label(),
        };
        let shown = match (node.role, entered, node.checked) {
            (Role::Radio, None, Some(false)) => String::new(),
            (Role::Radio, ..) => node.label().to_owned(),
            (_, Some(value), _) => value.to_string(),
            (_, None, Some(ticked)) => Value::Boolean(ticked).to_string(),
            (_, None, None) => node.value.clone(),
        };
        let hints = FieldHints {
            kind: node.kind.clone(),
            label: node.name.clone(),
            help: node.help.clone(),
            current: String::new(),
            language: page.language.clone(),
        };
        Self { page: page.clone(), node: node.clone(), label: label.to_owned(), shown, hints }
    }

    pub fn is_tick(&self) -> bool {
        self.node.role == Role::Checkbox
    }

    /// How like its label the header is, from 0 to 1.
    pub fn likeness(&self, column: &Column) -> f64 {
        let to_header = |words: &str| likeness(bare(words), bare(&column.header));
        let others = self.node.aliases.iter().chain([&self.node.field]).map(|alias| 0.9 * to_header(alias));
        others.fold(to_header(&self.label), f64::max)
    }

    /// The first reading of the column under which this row's cell is what the field shows.
    pub fn reading<'a>(&self, column: &'a Column, row: usize) -> Option<&'a Reading> {
        let mut held = column.readings.iter().filter(|reading| self.holds(&reading.values[row]));
        let first = held.next()?;
        // Dates that read two ways stay text only where she copied them as they stand.
        let is_respelled = first.kind == InputType::Text && column.texts[row] != self.shown;
        held.find(|reading| is_respelled && reading.kind == InputType::Date).or(Some(first))
    }

    /// For a cell that she did not enter.
    pub fn likely_reading<'a>(&self, column: &'a Column) -> Option<&'a Reading> {
        let mut readings = column.readings.iter();
        match self.node.role {
            Role::Checkbox => readings.find(|reading| reading.kind == InputType::Boolean),
            Role::Select | Role::Radio => readings.next(),
            _ => readings.find(|reading| reading.kind != InputType::Boolean),
        }
    }

    pub fn holds(&self, value: &Value) -> bool {
        let is_choice = || pick_option(value, std::slice::from_ref(&self.shown)).is_ok();
        match (self.node.role, value) {
            (_, Value::Empty) => false,
            (Role::Checkbox, Value::Boolean(_)) => value.to_string() == self.shown,
            (Role::Checkbox, Value::Text(choices)) => {
                self.shown == "yes" && listed(choices).iter().any(|choice| fold(choice) == fold(&self.label))
            }
            (Role::Checkbox, _) => false,
            (Role::File, _) => self.holds_file(&value.to_string()),
            (Role::Select | Role::Radio, Value::Boolean(_)) => is_choice(),
            (_, Value::Boolean(_)) => false,
            (_, Value::Text(choices)) if self.node.kind == "multiple" => {
                shows(&Value::Many(listed(choices)), &self.shown, &self.hints) || is_choice()
            }
            (Role::Select | Role::Radio | Role::Combobox, _) => {
                shows(value, &self.shown, &self.hints) || is_choice()
            }
            _ => shows(value, &self.shown, &self.hints),
        }
    }

    fn holds_file(&self, path: &str) -> bool {
        path.rsplit(['/', '\\']).next() == Some(&self.shown)
    }

    /// Whether it is the day, month or year of a date that is spread over three fields.
    pub fn holds_part_of(&self, value: &Value) -> bool {
        let Value::Date(date) = value else { return false };
        let called = words(&format!("{} {} {}", self.label, self.node.field, self.node.aliases.join(" ")));
        let parts = [(["day", "dd"], "%d %-d"), (["month", "mm"], "%m %-m %B %b"), (["year", "yyyy"], "%Y")];
        parts.iter().any(|(names, formats)| {
            called.iter().any(|word| names.contains(&word.as_str()))
                && date.strftime(formats).to_string().split(' ').any(|part| fold(part) == fold(&self.shown))
        })
    }

    /// How a move says that the input's value led to what the field shows.
    pub fn source(&self, input: &str, value: &Value) -> Source {
        let derived = |value| Source::Derived { input: input.to_owned(), value };
        match (self.node.role, value) {
            (Role::Radio, _) | (Role::Checkbox, Value::Text(_)) => derived(Value::Boolean(true)),
            _ if self.holds_part_of(value) && !self.holds(value) => derived(Value::Text(self.shown.clone())),
            _ => Source::Input(input.to_owned()),
        }
    }

    /// The type that the field itself suggests, where there is no column to tell.
    pub fn own_kind(&self) -> InputType {
        let is_date = self.shown.contains(['/', '-', '.', ' ']) && self.value_as(InputType::Date).is_some();
        match self.node.role {
            Role::Checkbox => InputType::Boolean,
            Role::File => InputType::File,
            _ if matches!(self.node.kind.as_str(), "number" | "range") => InputType::Number,
            _ if is_date => InputType::Date,
            _ => InputType::Text,
        }
    }

    /// What it shows, if that has exactly one meaning as this type.
    pub fn value_as(&self, kind: InputType) -> Option<Value> {
        if kind == InputType::File {
            return Some(Value::File(PathBuf::from(&self.shown)));
        }
        let read = |order| {
            let notation = Notation { date_order: Some(order), ..Notation::of_language(&self.page.language) };
            parse_value(&self.shown, kind, &notation).ok().filter(|value| self.holds(value))
        };
        match (read(DateOrder::Dmy), read(DateOrder::Mdy)) {
            (Some(one), Some(other)) if one != other => None,
            (one, other) => one.or(other),
        }
    }
}

fn listed(choices: &str) -> Vec<String> {
    choices.split([',', ';', '\n']).map(|choice| choice.trim().to_owned()).collect()
}
