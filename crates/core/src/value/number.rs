//! Numbers as people write them. Invariant: digits are moved as text, and never pass through a float.

use super::parse::invalid;
use super::text::trim;
use super::{Number, ValueFault};
use crate::tool::InputType;

const LONGEST: usize = 400;
const CURRENCY_SIGNS: &str = "$€£¥￥₹₩₽₺₪₫₱₦₴฿";
const CURRENCY_WORDS: &str = "aed aud bgn brl cad chf cny czk dkk eur euro euros gbp hkd huf idr ils inr jpy krw \
    mxn myr ngn nok nzd php pln rmb ron rub sar sek sgd thb try twd uah usd zar fr fr. sfr. kr kr. rs rs. zł kč ft \
    lei us$ a$ au$ c$ ca$ nz$ hk$ s$ r$ mx$";

impl Number {
    /// The figure with no padding, so that 007 and 7.00 are both `7`. It is valid JSON.
    pub fn plain(&self) -> String {
        let unsigned = self.digits.trim_start_matches('-');
        let (whole, decimals) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        join(self.digits.starts_with('-'), whole.trim_start_matches('0'), decimals.trim_end_matches('0'))
    }
}

fn join(negative: bool, whole: &str, decimals: &str) -> String {
    let is_zero = whole.bytes().chain(decimals.bytes()).all(|digit| digit == b'0');
    let sign = if negative && !is_zero { "-" } else { "" };
    let whole = if whole.is_empty() { "0" } else { whole };
    [sign, whole, if decimals.is_empty() { "" } else { "." }, decimals].concat()
}

/// A number taken apart, before its points and commas have a meaning.
struct Written {
    figure: String,
    exponent: Option<i16>,
    negative: bool,
    percent: bool,
    dollars_or_pounds: bool,
}

impl Written {
    fn of(text: &str) -> Option<Self> {
        if text.len() > LONGEST {
            return None;
        }
        let text: String = trim(text).chars().flat_map(char::to_lowercase).map(plain_mark).collect();
        let first = text.find(|c: char| c.is_ascii_digit())?;
        let end = text.rfind(|c: char| c.is_ascii_digit())? + 1;
        // The point of ".5" belongs to the figure, and that of "Fr.5" does not.
        let bare_decimals =
            text[..first].strip_suffix(['.', ',']).is_some_and(|rest| !rest.ends_with(char::is_alphabetic));
        let start = first - usize::from(bare_decimals);
        let (before, after) = (&text[..start], &text[end..]);
        // "12,-" is twelve and no cents.
        let no_cents = [",--", ".--", ",-", ".-", "."].iter().find_map(|mark| after.strip_prefix(mark));
        let after = no_cents.unwrap_or(after);

        let around = format!("{before} {after}");
        let count = |mark| around.matches(mark).count();
        let bracketed = before.contains('(') && after.contains(')');
        let signs = count('-') + count('+') + usize::from(bracketed);
        if signs > 1 || count('(') + count(')') != 2 * usize::from(bracketed) || after.contains('+') {
            return None;
        }
        let mut words = around.split([' ', '-', '+', '(', ')', '%']).filter(|word| !word.is_empty());
        if count('%') > 1 || !words.all(is_currency) {
            return None;
        }
        let (figure, exponent) = match text[start..end].split_once('e') {
            Some((figure, exponent)) => {
                (figure, Some(exponent.parse().ok().filter(|e| (-330..=330).contains(e))?))
            }
            None => (&text[start..end], None),
        };
        Some(Self {
            figure: figure.to_owned(),
            exponent,
            negative: bracketed || count('-') == 1,
            percent: count('%') == 1,
            dollars_or_pounds: before.contains(['$', '£']) && !before.contains("r$"),
        })
    }

    /// The number, if the figure is well formed with this decimal mark.
    fn read(&self, decimal_comma: bool) -> Option<Number> {
        let (decimal, thousands) = if decimal_comma { (',', '.') } else { ('.', ',') };
        let (whole, decimals) = self.figure.split_once(decimal).unwrap_or((&self.figure, ""));
        let groups: Vec<&str> = match whole.chars().find(|c| [thousands, ' ', '\''].contains(c)) {
            Some(separator) => whole.split(separator).collect(),
            None => vec![whole],
        };
        let all_digits =
            groups.iter().chain([&decimals]).all(|part| part.bytes().all(|b| b.is_ascii_digit()));
        if !all_digits || !well_grouped(&groups) || (self.exponent.is_some() && groups.len() > 1) {
            return None;
        }
        let (whole, decimals) = match self.exponent {
            Some(exponent) => shift(whole, decimals, exponent),
            None => (groups.concat(), decimals.to_owned()),
        };
        Some(Number { digits: join(self.negative, &whole, &decimals), percent: self.percent })
    }
}

fn plain_mark(c: char) -> char {
    match c {
        '−' | '‐'..='—' => '-',
        '’' => '\'',
        '！'..='～' => char::from_u32(u32::from(c) - 0xfee0).unwrap_or(c),
        _ if c.is_whitespace() => ' ',
        _ => c,
    }
}

fn is_currency(word: &str) -> bool {
    word.chars().all(|c| CURRENCY_SIGNS.contains(c)) || CURRENCY_WORDS.split(' ').any(|known| known == word)
}

/// In threes, or in India's twos before the last three.
fn well_grouped(groups: &[&str]) -> bool {
    let [first, middle @ .., last] = groups else { return true };
    let each = |size| (1..=size).contains(&first.len()) && middle.iter().all(|group| group.len() == size);
    !first.starts_with('0') && last.len() == 3 && (each(3) || each(2))
}

fn shift(whole: &str, decimals: &str, exponent: i16) -> (String, String) {
    let places = usize::from(exponent.unsigned_abs());
    let (digits, point) = if exponent < 0 {
        (format!("{}{whole}{decimals}", "0".repeat(places)), whole.len())
    } else {
        (format!("{whole}{decimals:0<places$}"), whole.len() + places)
    };
    (digits[..point].trim_start_matches('0').to_owned(), digits[point..].to_owned())
}

pub(super) fn parse(text: &str, decimal_comma: Option<bool>) -> Result<Number, ValueFault> {
    let not_a_number = || invalid(text, InputType::Number);
    let written = Written::of(text).ok_or_else(not_a_number)?;
    let (by_point, by_comma) = match (written.read(false), written.read(true)) {
        (Some(by_point), Some(by_comma)) if by_point != by_comma => (by_point, by_comma),
        (by_point, by_comma) => return by_point.or(by_comma).ok_or_else(not_a_number),
    };
    let has_comma = written.figure.contains(',');
    // Nobody means decimals by $1,234, nor thousands by 1.234%.
    let evidently_point = if has_comma { written.dollars_or_pounds } else { written.percent };
    match decimal_comma.or(evidently_point.then_some(false)) {
        Some(true) => Ok(by_comma),
        Some(false) => Ok(by_point),
        None => {
            let (as_decimal, as_thousands) =
                if has_comma { (by_comma, by_point) } else { (by_point, by_comma) };
            Err(ValueFault::AmbiguousNumber { text: text.to_owned(), as_decimal, as_thousands })
        }
    }
}

pub(super) fn comma_shown_by(text: &str) -> Option<bool> {
    let written = Written::of(text)?;
    let (by_point, by_comma) = (written.read(false).is_some(), written.read(true).is_some());
    (by_point != by_comma).then_some(by_comma)
}
