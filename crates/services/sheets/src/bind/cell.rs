//! One cell, or one `--input`, as the value of one input.

use crate::grid::{Cell, Stored};
use crate::read::{full_figure, is_scientific};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use steadyhand_core::tool::{Input, InputType, Tool};
use steadyhand_core::value::{
    DateOrder, DecimalMark, Notation, Number, Value, ValueFault, fold, parse_value, quoted,
};

const ERRORS: &str = "#N/A #REF! #VALUE! #DIV/0! #NAME? #NUM! #NULL! #SPILL! #CALC! #ERROR! #NV #WERT! #BEZUG! \
                      #ZAHL! #VALEUR! #NOM? #N/B #N/D #¡VALOR! #¡REF!";
const PLAIN: Notation = Notation { date_order: None, decimal_comma: Some(false) };

pub struct Refusal {
    pub message: String,
    pub needs_date_order: bool,
}

impl From<String> for Refusal {
    fn from(message: String) -> Self {
        Self { message, needs_date_order: false }
    }
}

/// A row cannot be told from others without its key, even where that input is optional.
pub fn is_needed(tool: &Tool, name: &str) -> bool {
    tool.inputs[name].required || tool.key.iter().any(|part| part == name)
}

pub struct Reading<'a> {
    pub input: &'a Input,
    pub notation: Notation,
    folded_values: HashMap<String, &'a String>,
    folder: &'a Path,
    /// A sheet may come from anybody, so it can only name the files that came with it.
    confined: bool,
}

impl<'a> Reading<'a> {
    pub fn new(input: &'a Input, folder: &'a Path, confined: bool) -> Self {
        let folded_values = input.values.iter().map(|(from, to)| (fold(from), to)).collect();
        let decimal_comma = input.decimal_mark.map(|mark| mark == DecimalMark::Comma);
        let notation = Notation { date_order: input.date_order, decimal_comma };
        Self { input, notation, folded_values, folder, confined }
    }

    pub fn value(&self, cell: &Cell) -> Result<Value, Refusal> {
        let text = cell.text();
        if cell.stored == Stored::FormulaWithoutResult {
            let advice = "Open the file in your spreadsheet program and save it again.";
            return Err(format!("This formula has no stored result. {advice}").into());
        }
        if cell.stored == Stored::Error || is_error(text) {
            return Err(
                format!("The cell shows the error {text}. Correct its formula, or type the value.").into()
            );
        }
        if let Some(mapped) = self.mapped(text) {
            return self.parse(mapped, PLAIN.or(self.notation));
        }
        match (self.input.kind, cell.stored) {
            (InputType::Date, Stored::Date(moment)) => Ok(Value::Date(moment.date())),
            (InputType::Boolean, Stored::Boolean(yes)) => Ok(Value::Boolean(yes)),
            (InputType::Number, Stored::Date(_)) => Err(format!(
                "{} is stored as a date, not a number. Format the cell as a number and type it again.",
                self.quote(text)
            )
            .into()),
            (InputType::Text | InputType::Number, Stored::Number(number)) if has_lost_digits(number) => {
                Err(self.lost_digits(text))
            }
            (InputType::Text | InputType::Number, Stored::Untyped | Stored::Text) if is_scientific(text) => {
                if self.input.kind == InputType::Number
                    && text.replace(',', ".").parse().is_ok_and(|number: f64| number < 1e11)
                {
                    return self.parse(&text.replace(',', "."), PLAIN);
                }
                Err(self.lost_digits(text))
            }
            (InputType::Number, Stored::Number(number)) => shown_number(text, number)
                .map_or_else(|| self.parse(&full_figure(number), PLAIN), |shown| Ok(Value::Number(shown))),
            (InputType::Text, Stored::Number(number)) if is_scientific(text) || text.is_empty() => {
                Ok(Value::Text(full_figure(number)))
            }
            (_, Stored::Json) if text.starts_with(['[', '{']) => self.choices(text),
            (_, Stored::Json) => self.parse(text, PLAIN.or(self.notation)),
            _ => self.parse(text, self.notation),
        }
    }

    fn mapped(&self, text: &str) -> Option<&'a String> {
        (!self.folded_values.is_empty()).then_some(())?;
        self.input.values.get(text).or_else(|| self.folded_values.get(&fold(text)).copied())
    }

    fn parse(&self, text: &str, notation: Notation) -> Result<Value, Refusal> {
        let kind = self.input.kind;
        if let Some(stated) = self.input.date_order
            && Notation::shown_by(text, kind).date_order.is_some_and(|order| order != stated)
        {
            let first = if stated == DateOrder::Dmy { "day" } else { "month" };
            let advice = "Correct the date, or the input's `date_order`.";
            return Err(format!(
                "{} does not have the {first} first, as the tool says. {advice}",
                self.quote(text)
            )
            .into());
        }
        match parse_value(text, kind, &notation) {
            Ok(Value::Text(name)) if kind == InputType::File => self.file(&name),
            Ok(value) => Ok(value),
            Err(_) if kind == InputType::Date && text.len() == 5 && text.parse::<u16>().is_ok() => {
                let advice = "Format the column as dates in your spreadsheet program, and save it again.";
                Err(format!("{} is a spreadsheet's count of days, not a date. {advice}", self.quote(text))
                    .into())
            }
            Err(fault) => Err(Refusal {
                needs_date_order: matches!(fault, ValueFault::AmbiguousDate { .. }),
                message: if self.input.sensitive { discreet(&fault, kind) } else { fault.to_string() },
            }),
        }
    }

    fn choices(&self, json: &str) -> Result<Value, Refusal> {
        match serde_json::from_str::<Vec<String>>(json) {
            Ok(choices) if choices.is_empty() => Ok(Value::Empty),
            Ok(choices) if self.input.kind == InputType::Text => Ok(Value::Many(
                choices.iter().map(|choice| self.mapped(choice).unwrap_or(choice).clone()).collect(),
            )),
            _ => Err("This is a JSON list or object. Give one value, or a list of texts for a text input."
                .to_owned()
                .into()),
        }
    }

    fn file(&self, name: &str) -> Result<Value, Refusal> {
        let (shown, folder) = (self.quote(name), self.folder.display());
        let outside = || {
            format!(
                "{shown} is outside the sheet's folder. Copy the file into {folder} and name it from there."
            )
        };
        // Merely looking at another computer's share would offer it this user's sign-in.
        let relative = name.replace('\\', "/");
        if self.confined && relative.starts_with("//") && !Path::new(name).starts_with(self.folder) {
            return Err(outside().into());
        }
        let written = self.folder.join(&relative);
        let path = written.canonicalize().ok().filter(|path| path.is_file());
        // Whether a file elsewhere exists is not for a sheet to find out.
        if self.confined
            && path.is_none()
            && (relative.split('/').any(|part| part == "..") || !written.starts_with(self.folder))
        {
            return Err(outside().into());
        }
        let path = path
            .ok_or_else(|| format!("There is no file {shown} in {folder}. Check its name and extension."))?;
        if self.confined && !self.folder.canonicalize().is_ok_and(|folder| path.starts_with(folder)) {
            return Err(outside().into());
        }
        Ok(Value::File(as_people_write(path)))
    }

    fn lost_digits(&self, text: &str) -> Refusal {
        let advice = "Format the column as Text and enter the number again from its source.";
        format!(
            "{} is a long number that a spreadsheet program has rounded, so digits are lost. {advice}",
            self.quote(text)
        )
        .into()
    }

    fn quote(&self, text: &str) -> String {
        if self.input.sensitive { "(the value)".to_owned() } else { quoted(text) }
    }
}

fn discreet(fault: &ValueFault, kind: InputType) -> String {
    match fault {
        ValueFault::AmbiguousDate { .. } => {
            "The date is ambiguous. Give the input a `date_order` in the tool.".to_owned()
        }
        _ => ValueFault::Invalid { text: "•••".to_owned(), kind }.to_string(),
    }
}

fn is_error(text: &str) -> bool {
    let too_narrow = text.len() >= 5 && text.bytes().all(|byte| byte == b'#');
    text.starts_with('#') && (too_narrow || ERRORS.split(' ').any(|error| error == text))
}

/// Excel keeps 15 digits and makes the rest zeros. Other programs keep what fits in a float.
fn has_lost_digits(number: f64) -> bool {
    number.abs() >= 1e15 && (number % 10.0 == 0.0 || number.abs() >= 2_f64.powi(53))
}

/// The number that a cell shows, unless its format hides a sign or a scale, or shortens it to a power of ten.
pub fn shown_number(text: &str, stored: f64) -> Option<Number> {
    [false, true].into_iter().filter(|_| !text.contains("E+") && !text.contains("E-")).find_map(|comma| {
        let notation = Notation { decimal_comma: Some(comma), date_order: None };
        let Ok(Value::Number(number)) = parse_value(text, InputType::Number, &notation) else { return None };
        let decimals = number.digits.split_once('.').map_or(0, |(_, decimals)| decimals.len());
        (rounding(&number, stored) <= 0.501 * 0.1_f64.powi(decimals as i32) + stored.abs() * 1e-12)
            .then_some(number)
    })
}

/// How far the shown figure is from the stored one.
pub fn rounding(shown: &Number, stored: f64) -> f64 {
    let stored = if shown.percent { stored * 100.0 } else { stored };
    shown.digits.parse().map_or(f64::INFINITY, |figure: f64| (figure - stored).abs())
}

/// On Windows a canonical path begins with `\\?\`, which file pickers refuse.
fn as_people_write(path: PathBuf) -> PathBuf {
    match path.to_str().and_then(|path| path.strip_prefix(r"\\?\")) {
        Some(rest) => {
            rest.strip_prefix("UNC").map_or_else(|| rest.into(), |share| format!(r"\{share}").into())
        }
        None => path,
    }
}
