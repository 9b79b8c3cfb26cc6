//! Dates as people write them.

use super::parse::invalid;
use super::text::fold;
use super::{DateOrder, ValueFault};
use crate::tool::InputType;
use jiff::civil::{Date, DateTime, Time};
use std::ops::RangeInclusive;

/// What a year of two digits can mean.
pub(super) const SHORT_YEARS: RangeInclusive<i16> = 1950..=2049;
const LONGEST: usize = 100;

/// Folded. Any beginning of three letters or more that fits one month only stands for it.
const MONTHS: [&str; 12] = [
    "january januar janner janvier enero gennaio janeiro januari stycznia styczen",
    "february februar fevrier febrero febbraio fevereiro februari lutego luty",
    "march marz maerz mrz mars marzo marco maart mrt marts marca marzec",
    "april avril abril aprile kwietnia kwiecien",
    "may mai mayo maggio maio mei maja",
    "june juni juin junio giugno junho czerwca czerwiec",
    "july juli juillet julio luglio julho lipca lipiec",
    "august aout agosto augustus augusti sierpnia sierpien",
    "september septembre septiembre settembre setembro wrzesnia wrzesien",
    "october oktober octobre octubre ottobre outubro pazdziernika",
    "november novembre noviembre novembro listopada",
    "december dezember decembre diciembre dicembre dezembro desember grudnia grudzien",
];
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday montag dienstag mittwoch \
    donnerstag freitag samstag sonntag lundi mardi mercredi jeudi vendredi samedi dimanche lunes martes miercoles \
    jueves viernes sabado domingo lunedi martedi mercoledi giovedi venerdi sabato domenica maandag dinsdag \
    woensdag donderdag vrijdag zaterdag zondag";
const FILLERS: &str = "st nd rd th er o of the de del den le at um a t r 年 月 日";

pub(super) fn month_named(word: &str) -> Option<i8> {
    let fits = |names: &str| word.len() >= 3 && names.split(' ').any(|name| name.starts_with(word));
    let mut months = (1..).zip(MONTHS).filter(|(_, names)| fits(names)).map(|(month, _)| month);
    months.next().filter(|_| months.next().is_none())
}

/// Runs of digits, runs of letters, and runs of whatever stands between them.
pub(super) fn tokens(text: &str) -> Vec<&str> {
    let class = |c: char| (c.is_ascii_digit(), c.is_alphabetic());
    let mut tokens = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let (token, after) = rest.split_at(rest.find(|c| class(c) != class(first)).unwrap_or(rest.len()));
        tokens.push(token);
        rest = after;
    }
    tokens
}

pub(super) fn is_digits(token: &str) -> bool {
    !token.is_empty() && token.bytes().all(|byte| byte.is_ascii_digit())
}

enum Readings {
    Sure(Date),
    ByOrder { day_first: Option<Date>, month_first: Option<Date>, dotted: bool },
}

struct Written {
    readings: Readings,
    time: Time,
    zoned: bool,
}

fn written(text: &str) -> Option<Written> {
    if text.len() > LONGEST {
        return None;
    }
    let text = fold(text).replace("midnight", "0:00").replace("noon", "12:00");
    let tokens = tokens(&text);
    let starts_time = |at: &usize| match &tokens[*at..] {
        [hour, ":", ..]
        | [hour, " ", "a" | "p", ".", "m", ..]
        | [hour, " ", "am" | "pm", ..]
        | [hour, "am" | "pm", ..] => is_digits(hour),
        _ => false,
    };
    let (day, clock) = tokens.split_at((0..tokens.len()).find(starts_time).unwrap_or(tokens.len()));
    let (time, zoned) = time_of(clock)?;
    Some(Written { readings: readings(day)?, time, zoned })
}

/// The time of day, and whether a time zone follows it.
fn time_of(tokens: &[&str]) -> Option<(Time, bool)> {
    let (hour, minute, second, rest) = match tokens {
        [] => return Some((Time::midnight(), false)),
        [hour, ":", minute, ":", second, "." | ",", _, rest @ ..]
        | [hour, ":", minute, ":", second, rest @ ..] => (hour, *minute, *second, rest),
        [hour, ":", minute, rest @ ..] => (hour, *minute, "0", rest),
        [hour, rest @ ..] => (hour, "0", "0", rest),
    };
    let hour: i8 = hour.parse().ok()?;
    let rest = rest.concat().replace([' ', '.'], "");
    let (hour, zone) = match (rest.strip_prefix("am"), rest.strip_prefix("pm")) {
        (Some(zone), _) => (hour % 12, zone),
        (_, Some(zone)) => (hour % 12 + 12, zone),
        _ => (hour, rest.trim_end_matches("uhr")),
    };
    let offset = zone.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let is_offset = offset.len() <= 6 && offset.starts_with(['+', '-']);
    let is_zone = zone.len() - offset.len() <= 4 && (offset.is_empty() || is_offset);
    let time = Time::new(hour, minute.parse().ok()?, second.parse().ok()?, 0).ok()?;
    is_zone.then_some((time, !zone.is_empty()))
}

fn readings(tokens: &[&str]) -> Option<Readings> {
    let mut figures = Vec::new();
    let mut month = None;
    for &token in tokens {
        if is_digits(token) {
            figures.push(token);
        } else if !token.starts_with(char::is_alphabetic) {
            token.chars().all(|c| " ,./-'".contains(c)).then_some(())?;
        } else if let Some(named) = month_named(token) {
            month.replace(named).is_none().then_some(())?;
        } else if !FILLERS.split(' ').any(|filler| filler == token) {
            WEEKDAYS.split(' ').find(|weekday| token.len() >= 2 && weekday.starts_with(token))?;
        }
    }
    let sure = match (month, figures.as_slice()) {
        (Some(month), [year, day]) if year.len() == 4 => date(year, month, day),
        (Some(month), [day, year]) => date(year, month, day),
        (None, [year, month, day]) if year.len() == 4 || tokens.contains(&"年") => {
            date(year, small(month)?, day)
        }
        (None, [compact]) if compact.len() == 8 => date(&compact[..4], small(&compact[4..6])?, &compact[6..])
            .filter(|date| (1900..2100).contains(&date.year())),
        (None, [first, second, year]) => {
            return Some(Readings::ByOrder {
                day_first: date(year, small(second)?, first),
                month_first: date(year, small(first)?, second),
                dotted: tokens.iter().filter(|token| token.starts_with('.')).count() >= 2,
            });
        }
        _ => None,
    };
    sure.map(Readings::Sure)
}

fn small(figure: &str) -> Option<i8> {
    figure.parse().ok().filter(|_| figure.len() <= 2)
}

fn date(year: &str, month: i8, day: &str) -> Option<Date> {
    let figure: i16 = year.parse().ok()?;
    let year = match year.len() {
        2 if SHORT_YEARS.contains(&(2000 + figure)) => 2000 + figure,
        2 => 1900 + figure,
        4 if figure >= 1000 => figure,
        _ => return None,
    };
    Date::new(year, month, small(day)?).ok()
}

pub(super) fn parse(text: &str, order: Option<DateOrder>) -> Result<DateTime, ValueFault> {
    let not_a_date = || invalid(text, InputType::Date);
    let Written { readings, time, zoned } = written(text).ok_or_else(not_a_date)?;
    if zoned && time != Time::midnight() {
        return Err(ValueFault::ZonedTime { text: text.to_owned() });
    }
    let date = match readings {
        Readings::Sure(date) => date,
        Readings::ByOrder { day_first: Some(day_first), month_first: Some(month_first), dotted } => {
            // Every country that writes dates with dots puts the day before the month.
            match order.or((dotted || day_first == month_first).then_some(DateOrder::Dmy)) {
                Some(DateOrder::Dmy) => day_first,
                Some(DateOrder::Mdy) => month_first,
                None => {
                    return Err(ValueFault::AmbiguousDate { text: text.to_owned(), day_first, month_first });
                }
            }
        }
        Readings::ByOrder { day_first, month_first, .. } => {
            day_first.or(month_first).ok_or_else(not_a_date)?
        }
    };
    Ok(date.to_datetime(time))
}

pub(super) fn order_shown_by(text: &str) -> Option<DateOrder> {
    match written(text)?.readings {
        Readings::ByOrder { day_first: Some(_), month_first: None, .. } => Some(DateOrder::Dmy),
        Readings::ByOrder { day_first: None, month_first: Some(_), .. } => Some(DateOrder::Mdy),
        _ => None,
    }
}

/// Whether this is a date with a time other than midnight, which `parse_value` leaves out.
pub fn has_time_of_day(text: &str) -> bool {
    written(text).is_some_and(|written| written.time != Time::midnight())
}
