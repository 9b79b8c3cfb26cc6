//! A stored number as Excel shows it under its number format.

use crate::grid::{Cell, Stored};
use jiff::SignedDuration;
use jiff::civil::{DateTime, Time, date};
use ssfmt::ast::FormatPart;
use ssfmt::{DateSystem, FormatOptions, NumberFormat};
use std::collections::HashMap;

enum Format {
    General,
    /// Each computer shows it in its own way, so it is given as ISO.
    LocalDate,
    Date(NumberFormat),
    Other(NumberFormat),
}

/// The number format of each cell style.
pub struct Formats {
    by_style: Vec<usize>,
    by_id: HashMap<usize, Format>,
    options: FormatOptions,
}

impl Formats {
    pub fn new(by_style: Vec<usize>, custom: &HashMap<usize, String>, from_1904: bool) -> Self {
        let mut by_id = HashMap::new();
        for &id in &by_style {
            by_id.entry(id).or_insert_with(|| Format::of(id, custom.get(&id)));
        }
        let date_system = if from_1904 { DateSystem::Date1904 } else { DateSystem::Date1900 };
        Self { by_style, by_id, options: FormatOptions { date_system, ..FormatOptions::default() } }
    }

    pub fn cell(&self, number: f64, style: usize) -> Cell {
        let general = || Cell::new(full_figure(number), Stored::Number(number));
        let format = self.by_style.get(style).and_then(|id| self.by_id.get(id));
        match (format.unwrap_or(&Format::General), self.moment(number)) {
            (Format::LocalDate, Some(moment)) => iso_cell(moment),
            (Format::Date(format), Some(moment)) => {
                Cell::new(format.format(number, &self.options), Stored::Date(moment))
            }
            (Format::Other(format), _) if number.abs() < 1e15 => {
                let shown = format.format(rounding_as_decimal(number), &self.options);
                // Past 15 digits, decimals would be the float's noise.
                let digits =
                    shown.bytes().filter(u8::is_ascii_digit).skip_while(|digit| *digit == b'0').count();
                if digits > 15 && number.fract() != 0.0 {
                    general()
                } else {
                    Cell::new(shown.trim(), Stored::Number(number))
                }
            }
            _ => general(),
        }
    }

    fn moment(&self, serial: f64) -> Option<DateTime> {
        let epoch = match self.options.date_system {
            DateSystem::Date1904 => date(1904, 1, 1),
            // Excel counts a 29 February 1900 that never was.
            DateSystem::Date1900 if serial < 60.0 => date(1899, 12, 31),
            DateSystem::Date1900 => date(1899, 12, 30),
        };
        (1.0..3e6).contains(&serial).then_some(())?;
        DateTime::from(epoch).checked_add(SignedDuration::from_secs((serial * 86_400.0).round() as i64)).ok()
    }
}

impl Format {
    fn of(id: usize, custom: Option<&String>) -> Self {
        let code = match (id, custom) {
            (14 | 22, _) | (27..=31 | 34..=36 | 50..=58, None) => return Self::LocalDate,
            (_, Some(code)) => code,
            (5 | 6 | 41 | 42, None) => "#,##0",
            (7 | 8 | 43 | 44, None) => "#,##0.00",
            (_, None) => u32::try_from(id).ok().and_then(ssfmt::format_code_from_id).unwrap_or("General"),
        };
        let is_day = |part: &FormatPart| {
            use ssfmt::ast::DatePart::*;
            matches!(
                part,
                FormatPart::DatePart(Year2 | Year4 | Day | Day2 | DayAbbr | DayFull | MonthAbbr | MonthFull)
            )
        };
        match NumberFormat::parse(code) {
            _ if code.eq_ignore_ascii_case("general") || code == "@" => Self::General,
            Ok(format) if format.sections().iter().any(|section| section.parts.iter().any(is_day)) => {
                Self::Date(format)
            }
            Ok(format) => Self::Other(format),
            Err(_) if code.to_ascii_lowercase().contains("yy") => Self::LocalDate,
            Err(_) => Self::General,
        }
    }
}

pub fn iso_cell(moment: DateTime) -> Cell {
    let code = if moment.time() == Time::midnight() { "%Y-%m-%d" } else { "%Y-%m-%d %H:%M:%S" };
    Cell::new(moment.strftime(code).to_string(), Stored::Date(moment))
}

/// The 15 significant digits that a spreadsheet keeps, or all of a whole number, with no exponent.
pub fn full_figure(number: f64) -> String {
    if number.fract() == 0.0 {
        return (number + 0.0).to_string();
    }
    to_fifteen_digits(number).to_string()
}

fn to_fifteen_digits(number: f64) -> f64 {
    format!("{number:.14e}").parse().unwrap_or(number)
}

/// Excel shows 1.005 as 1.01, but the nearest float is just under the half and would lose the cent.
fn rounding_as_decimal(number: f64) -> f64 {
    if number.fract() == 0.0 { number } else { to_fifteen_digits(number) * (1.0 + 2.0 * f64::EPSILON) }
}

/// Like 1.23E+15, the way a spreadsheet shortens a long number.
pub fn is_scientific(text: &str) -> bool {
    let Some((mantissa, exponent)) = text.split_once(['E', 'e']) else { return false };
    let digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let (whole, decimals) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
    let large =
        exponent.strip_prefix('+').is_some_and(|power| power.parse().is_ok_and(|power: u8| power >= 5));
    whole.len() == 1 && digits(whole) && digits(decimals) && large
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn shown(number: f64, code: &str) -> Cell {
        Formats::new(vec![164], &HashMap::from([(164, code.to_owned())]), false).cell(number, 0)
    }

    #[test]
    fn common_formats_show_as_in_excel() {
        for (number, code, expected) in [
            (0.1 + 0.2, "General", "0.3"),
            (123_456_789_012_345.0, "0", "123456789012345"),
            (123_456_789_012_345.0, "0000000000000000", "0123456789012345"),
            (123_456_789.0, "000\\-00\\-0000", "123-45-6789"),
            (42.0, "\"INV-\"0000", "INV-0042"),
            (1.005, "0.00", "1.01"),
            (55_605_643.023, "0.0000000000", "55605643.023"),
            (1234.5, "#,##0.00\\ [$€-407]", "1,234.50 €"),
            (0.604_166_666_666_7, "hh:mm", "14:30"),
            (46_115.0, "[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy", "Friday, April 03, 2026"),
            (46_115.0, "DD\\.MM\\.YYYY;@", "03.04.2026"),
        ] {
            assert_eq!(shown(number, code).shown, expected, "{code}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn no_format_changes_the_stored_number(
            code in "([0#?.,;%/ @*_\\\\\"Eeydmhs€+-]|0{9}|\\[h\\]|\\[Red\\]|\\[>1\\]|AM/PM){0,10}",
            number in prop_oneof![-2.0..2.0, -1e6..1e6, -1e16..1e16],
        ) {
            let stored = shown(number, &code).stored;
            prop_assert!(stored == Stored::Number(number) || matches!(stored, Stored::Date(_)));
        }
    }
}
