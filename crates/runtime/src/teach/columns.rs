//! A sheet that has no tool yet: each column, read as every type that fits the whole of it.

use indexmap::IndexMap;
use std::path::Path;
use steadyhand_core::Result;
use steadyhand_core::tool::{Input, InputType, Tool, plain_name};
use steadyhand_core::value::{DateOrder, Value};
use steadyhand_sheets::{Sheet, words};

/// Figures under these headers are names, and not amounts.
const ID_WORDS: [&str; 11] =
    ["id", "number", "code", "ref", "reference", "serial", "sku", "phone", "zip", "postcode", "account"];
const LONGEST_COUNT: usize = 9;
const MOST_WORDS_IN_A_NAME: usize = 6;

#[derive(Default)]
pub struct Table {
    pub columns: Vec<Column>,
    /// The sheet's own number for each data row.
    pub lines: Vec<usize>,
}

pub struct Column {
    pub header: String,
    pub texts: Vec<String>,
    /// Likeliest first.
    pub readings: Vec<Reading>,
}

pub struct Reading {
    pub kind: InputType,
    pub date_order: Option<DateOrder>,
    /// A cell that does not fit is empty.
    pub values: Vec<Value>,
    misfits: usize,
    needs_date_order: bool,
}

impl Table {
    pub fn open(path: &Path, worksheet: Option<&str>) -> Result<Self> {
        Ok(Self::of(&Sheet::open(path, worksheet, &Tool::default())?))
    }

    /// An input for each column, of its likeliest type, with the first row's value.
    pub fn inputs(&self) -> IndexMap<String, (Input, String)> {
        let mut inputs = IndexMap::new();
        for column in &self.columns {
            let Some(reading) = column.readings.first() else { continue };
            let name = name_for(&column.header, |name| inputs.contains_key(name));
            // Only a person knows the order of dates that read two ways.
            let input = Input { date_order: None, ..column.input(&name, reading) };
            inputs.insert(name, (input, reading.values.first().map(Value::to_string).unwrap_or_default()));
        }
        inputs
    }

    pub fn of(sheet: &Sheet) -> Self {
        let headers = sheet.headers();
        let mut lines = Vec::new();
        let mut read_as = |kind, date_order| {
            let input = |header: &&str| Input {
                kind,
                date_order,
                required: false,
                column: Some((*header).to_owned()),
                ..Input::default()
            };
            let inputs = headers.iter().enumerate().map(|(at, header)| (at.to_string(), input(header)));
            let tool = Tool { inputs: inputs.collect(), ..Tool::default() };
            let binding = sheet.bind(&tool);
            lines = binding.rows.iter().map(|row| row.line).collect();
            let faults = || binding.rows.iter().flat_map(|row| &row.faults);
            let reading = |name: &String| Reading {
                kind,
                date_order,
                values: binding.rows.iter().map(|row| row.inputs[name].clone()).collect(),
                misfits: faults().filter(|fault| fault.input.as_ref() == Some(name)).count(),
                needs_date_order: binding.ambiguous_dates.contains(name),
            };
            tool.inputs.keys().map(reading).collect::<Vec<_>>().into_iter()
        };
        let mut ways = [
            read_as(InputType::Boolean, None),
            read_as(InputType::Number, None),
            read_as(InputType::Date, None),
            read_as(InputType::Text, None),
            read_as(InputType::Date, Some(DateOrder::Dmy)),
            read_as(InputType::Date, Some(DateOrder::Mdy)),
        ];
        let column =
            |header: &&str| Column::new(header, ways.iter_mut().filter_map(Iterator::next).collect());
        Self { columns: headers.iter().map(column).collect(), lines }
    }
}

impl Column {
    fn new(header: &str, mut readings: Vec<Reading>) -> Self {
        let as_text = readings.iter().filter(|reading| reading.kind == InputType::Text);
        let texts: Vec<String> = as_text.flat_map(|reading| &reading.values).map(Value::to_string).collect();
        let filled = texts.iter().filter(|text| !text.is_empty()).count();
        let has_decimals = texts.iter().any(|text| text.contains(['.', ',']));
        let is_code = |text: &String| {
            matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..] | [b'+', ..])
                || text.len() > LONGEST_COUNT && text.bytes().all(|byte| byte.is_ascii_digit())
        };
        let is_named_id = words(header).last().is_some_and(|word| ID_WORDS.contains(&word.as_str()));
        let are_figures = texts.iter().all(|text| text.bytes().all(|byte| byte.is_ascii_digit()));
        let are_ids = texts.iter().any(is_code) || is_named_id;
        // A stray "n/a" is a fault in its row, and does not make a column of dates text.
        readings.retain(|reading| match reading.kind {
            InputType::Text => true,
            _ if filled == 0 || reading.needs_date_order || reading.misfits * 10 > filled => false,
            InputType::Number => !are_ids && (reading.misfits == 0 || has_decimals),
            InputType::Date => !are_figures,
            _ => true,
        });
        // Ones and noughts are a yes and a no only to a field that takes nothing else.
        readings.sort_by_key(|reading| are_figures && reading.kind == InputType::Boolean);
        Self { header: header.to_owned(), texts, readings }
    }

    /// It says nothing, or no, in this row.
    pub fn is_silent(&self, row: usize) -> bool {
        self.texts[row].is_empty()
            || self.readings.iter().any(|reading| reading.values[row] == Value::Boolean(false))
    }

    pub fn input(&self, name: &str, reading: &Reading) -> Input {
        let is_its_name = plain_name(name) == plain_name(&self.header) && !self.header.contains(['#', '%']);
        let is_blank = |(text, value): (&String, &Value)| text.is_empty() && *value == Value::Empty;
        Input {
            kind: reading.kind,
            required: !self.texts.iter().zip(&reading.values).any(is_blank),
            column: (!is_its_name).then(|| self.header.clone()),
            date_order: reading.date_order,
            ..Input::default()
        }
    }
}

/// A label without its remark: "Amount (€)" is "Amount".
pub fn bare(label: &str) -> &str {
    label.split(['(', '[']).next().filter(|start| !start.trim().is_empty()).unwrap_or(label).trim()
}

/// A snake_case name for a header or a label, which is not yet taken.
pub fn name_for(label: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut words = words(bare(label));
    words.truncate(MOST_WORDS_IN_A_NAME);
    if !words.first().is_some_and(|word| word.starts_with(char::is_alphabetic)) {
        words.insert(0, "value".to_owned());
    }
    let name = words.join("_");
    let numbered = (2..).map(|nth| format!("{name}_{nth}"));
    std::iter::once(name.clone()).chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}
