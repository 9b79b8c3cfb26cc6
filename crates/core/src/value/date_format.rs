//! The date format that a field asks for, by a pattern (DD/MM/YYYY) or an example (31/12/2026).

use super::date::{SHORT_YEARS, is_digits, month_named, order_shown_by, tokens};
use super::{DateOrder, FieldHints, Notation};
use jiff::civil::Date;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Part {
    Day { padded: bool },
    Month { padded: bool },
    MonthName { short: bool },
    Year { short: bool },
}

/// Each part, with the separator that follows it.
pub(super) struct DateFormat(Vec<(Part, String)>);

impl DateFormat {
    pub fn of(hints: &FieldHints) -> Option<Self> {
        let order = Notation::of_language(&hints.language).date_order;
        Self::stated_by(hints).or_else(|| find(hints, 3, |words, gaps| example(words, gaps, order)))
    }

    /// Only a format that the field gives as a pattern.
    pub fn stated_by(hints: &FieldHints) -> Option<Self> {
        let separated = |words: &[&str], _: &[&str]| pattern(words);
        find(hints, 3, separated)
            .or_else(|| {
                find(hints, 1, |words, _| pattern(&letter_runs(words[0])).filter(|parts| parts.len() == 3))
            })
            .or_else(|| find(hints, 2, separated))
    }

    pub fn order(&self) -> Option<DateOrder> {
        match self.0.first()?.0 {
            Part::Day { .. } => Some(DateOrder::Dmy),
            Part::Month { .. } | Part::MonthName { .. } => Some(DateOrder::Mdy),
            Part::Year { .. } => None,
        }
    }

    /// `None` when two digits would put the year in another century.
    pub fn write(&self, date: Date) -> Option<String> {
        let mut text = String::new();
        for (part, separator) in &self.0 {
            let code = match part {
                Part::Day { padded: true } => "%d",
                Part::Day { padded: false } => "%-d",
                Part::Month { padded: true } => "%m",
                Part::Month { padded: false } => "%-m",
                Part::MonthName { short: true } => "%b",
                Part::MonthName { short: false } => "%B",
                Part::Year { short: false } => "%Y",
                Part::Year { short: true } => {
                    SHORT_YEARS.contains(&date.year()).then_some(())?;
                    text += &format!("{:02}{separator}", date.year() % 100);
                    continue;
                }
            };
            text += &format!("{}{separator}", date.strftime(code));
        }
        Some(text)
    }
}

/// The first run of `count` words in the hints that `read` takes for the parts of a date.
fn find(
    hints: &FieldHints,
    count: usize,
    read: impl Fn(&[&str], &[&str]) -> Option<Vec<Part>>,
) -> Option<DateFormat> {
    [&hints.help, &hints.label, &hints.current].into_iter().find_map(|hint| {
        // The blanks of a mask read as an example that gives no order away.
        let hint = hint.to_lowercase().replace("____", "2001").replace("__", "01");
        tokens(&hint).windows(2 * count - 1).find_map(|window| {
            let words: Vec<&str> = window.iter().copied().step_by(2).collect();
            let gaps: Vec<&str> = window.iter().copied().skip(1).step_by(2).collect();
            gaps.iter().all(|gap| gap.len() <= 3 && gap.chars().all(|c| " ,./-".contains(c))).then_some(())?;
            let separators = gaps.iter().map(|gap| (*gap).to_owned()).chain(std::iter::repeat(String::new()));
            Some(DateFormat(read(&words, &gaps)?.into_iter().zip(separators).collect()))
        })
    })
}

fn letter_runs(word: &str) -> Vec<&str> {
    let runs = word.as_bytes().chunk_by(|a, b| a == b);
    runs.filter(|_| word.is_ascii()).filter_map(|run| str::from_utf8(run).ok()).collect()
}

fn pattern(words: &[&str]) -> Option<Vec<Part>> {
    // JJ is the year in German and Dutch, and the day in French.
    let french = words.iter().any(|word| word.starts_with("aa"));
    let part = |word: &&str| {
        Some(match *word {
            "dd" | "tt" | "gg" | "дд" => Part::Day { padded: true },
            "jj" if french => Part::Day { padded: true },
            "d" | "t" | "j" => Part::Day { padded: false },
            "mm" | "мм" => Part::Month { padded: true },
            "m" => Part::Month { padded: false },
            "mmm" | "mon" => Part::MonthName { short: true },
            "mmmm" | "month" => Part::MonthName { short: false },
            "yy" | "jj" | "aa" | "åå" | "rr" | "гг" => Part::Year { short: true },
            "yyyy" | "ccyy" | "jjjj" | "aaaa" | "åååå" | "rrrr" | "гггг" => {
                Part::Year { short: false }
            }
            _ => return None,
        })
    };
    let parts: Vec<Part> = words.iter().map(part).collect::<Option<_>>()?;
    let days = parts.iter().filter(|part| matches!(part, Part::Day { .. })).count();
    let years = parts.iter().filter(|part| matches!(part, Part::Year { .. })).count();
    (years == 1 && days <= 1 && parts.len() == days + 2).then_some(parts)
}

fn example(words: &[&str], gaps: &[&str], language_order: Option<DateOrder>) -> Option<Vec<Part>> {
    let &[first, second, third] = words else { return None };
    let small =
        |word: &str| word.len() <= 2 && word.parse().is_ok_and(|figure: u8| (1..=31).contains(&figure));
    let name = |word: &str| month_named(word).map(|_| Part::MonthName { short: word.len() <= 4 });
    let padded = first.len() > 1 && second.len() > 1;
    let (day, month) = (Part::Day { padded }, Part::Month { padded });
    let numeric = gaps[0] == gaps[1] && !gaps[0].contains(',') && gaps[0] != " " && small(second);
    if numeric && first.len() == 4 && is_digits(first) && small(third) {
        return Some(vec![Part::Year { short: false }, month, day]);
    }
    let year = (is_digits(third) && matches!(third.len(), 2 | 4))
        .then_some(Part::Year { short: third.len() == 2 })?;
    if small(first) && numeric {
        let dotted = gaps[0].starts_with('.').then_some(DateOrder::Dmy);
        return Some(match order_shown_by(&words.join("/")).or(dotted).or(language_order)? {
            DateOrder::Dmy => vec![day, month, year],
            DateOrder::Mdy => vec![month, day, year],
        });
    }
    if small(first) {
        Some(vec![day, name(second)?, year])
    } else {
        small(second).then_some(vec![name(first)?, day, year])
    }
}
