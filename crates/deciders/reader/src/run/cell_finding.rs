//! Finds a drawn sheet's cell by what it holds, with the app's own Find, and its first empty row by keys.
//!
//! Invariant: a cell counts as found only once the Formula Bar shows just that text.

use super::pass::{Flow, Pass};
use super::spreadsheets::{is_column, is_first_empty};
use crate::ground::scope::prefer;
use crate::ground::wanted::{Area, Wanted};
use crate::plan::{Command, Condition, EMPTY_ROW, Manner, Step};
use crate::words::{listed, mentions, same_text};
use std::fmt;
use steadyhand_core::Code;
use steadyhand_core::action::{Action, Proposal, Source};
use steadyhand_core::page::Role;
use steadyhand_core::value::Value;

/// The last that every spreadsheet has.
const LAST_ROW: u32 = 65_536;

#[derive(Clone, PartialEq)]
pub(super) struct Address {
    column: String,
    row: u32,
    was_empty: bool,
}

impl Address {
    fn parse(text: &str) -> Option<Self> {
        let (column, row) = text.split_at(text.find(|letter: char| letter.is_ascii_digit())?);
        is_column(column).then_some(Self {
            column: column.to_owned(),
            row: row.parse().ok()?,
            was_empty: false,
        })
    }

    fn next_column(&self) -> Option<String> {
        let (rest, last) = self.column.split_at(self.column.len() - 1);
        (last != "Z").then(|| format!("{rest}{}", char::from(last.as_bytes()[0] + 1)))
    }
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", self.column, self.row)
    }
}

#[derive(Clone, PartialEq)]
enum Sought {
    Text(String),
    /// The cell below the last that is filled in this column.
    End(String),
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Opened,
    Searched,
    Picked,
    Closed,
    AtBottom,
    AtLastFilled,
}

/// What the step in hand has looked for.
#[derive(Clone, Default)]
pub(super) struct Hunt {
    under_way: Option<(Sought, Stage)>,
    found: Vec<(Sought, Address)>,
    /// The one that was in front, which Find must not leave.
    sheet: Option<String>,
    pub goal: Option<String>,
}

/// The letter in "column B".
fn letter_in(text: &str) -> Option<String> {
    let words: Vec<&str> = text.split([' ', ',', '.']).collect();
    words
        .windows(2)
        .find(|pair| pair[0].eq_ignore_ascii_case("column") && is_column(pair[1]))
        .map(|pair| pair[1].to_owned())
}

fn row_named(wanted: &Wanted) -> Option<&[Value]> {
    wanted.areas.iter().find_map(|area| if let Area::Row(values) = area { Some(&values[..]) } else { None })
}

impl Pass<'_> {
    /// The cell that the step means. `Err` is the next thing to do to find it, and `None` says that it means none.
    pub fn address_by_contents(&mut self, step: &Step) -> Option<Result<String, Flow>> {
        let is_drawn = self.view.with_role(Role::Canvas).next().is_some()
            && self.view.with_role(Role::Cell).next().is_none();
        let letter = letter_in(&step.text);
        let (row, column) = self.row_and_column(step, letter.as_deref()).filter(|_| is_drawn)?;
        // The empty row is no longer empty once its first cell is filled, and is still the one that is meant.
        let goes_on = self.progress.found_cell.as_ref().is_some_and(|cell| cell.was_empty)
            && column.as_ref().is_some_and(|own| own != "A");
        let row = row.filter(|own| !(goes_on && matches!(own, Sought::End(_))));
        let mut locate = || {
            let row = match &row {
                Some(sought) => self.hunt_for(step, sought)?,
                None => self.progress.found_cell.clone().ok_or(Flow::Observe)?,
            };
            self.progress.found_cell = Some(row.clone());
            let column = match column.as_deref() {
                None => row.column.clone(),
                Some(own) if is_column(own) => own.to_owned(),
                Some(own) if mentions(own, "alongside") => row.next_column().unwrap_or_default(),
                Some(heading) => self.hunt_for(step, &Sought::Text(heading.to_owned()))?.column,
            };
            Ok(Address { column, ..row }.to_string())
        };
        let address = locate();
        self.progress.attempt.hunt.goal = address.as_ref().ok().cloned();
        Some(address)
    }

    /// No row is the one last found, and no column is that of the row's own cell.
    fn row_and_column(&self, step: &Step, letter: Option<&str>) -> Option<(Option<Sought>, Option<String>)> {
        let end = || Sought::End(letter.filter(|_| !mentions(&step.text, "row")).unwrap_or("A").to_owned());
        let phrase = match &step.command {
            Command::Search { value, field: None } => {
                return Some((Some(Sought::Text(self.value(value).to_string())), None));
            }
            Command::Press { target, manner: Manner::Click | Manner::Visit | Manner::Double, .. }
            | Command::Set { field: Some(target), .. }
            | Command::Read { what: target, .. }
            | Command::WaitUntil(Condition::Shows(target)) => target,
            _ => return None,
        };
        let readings = self.wanted(phrase);
        let wanted = readings.last()?;
        let is_press = !matches!(step.command, Command::Set { .. } | Command::Read { .. });
        if is_press && self.is_a_control(&readings) {
            return None;
        }
        let under = wanted
            .areas
            .iter()
            .find_map(|area| if let Area::Under(name) = area { Some(name.label.clone()) } else { None });
        let label = Some(wanted.label.trim_end_matches(" cell").to_owned())
            .filter(|own| !listed("|cell|value|figure|number", own));
        let column = letter.map(str::to_owned).or(label.filter(|_| !wanted.is_value)).or(under);
        Some(match row_named(wanted) {
            Some([value]) if value.to_string() == EMPTY_ROW => (Some(end()), column),
            Some([value]) if is_press && wanted.label.is_empty() => {
                (Some(Sought::Text(value.to_string())), None)
            }
            Some([value]) => (Some(Sought::Text(value.to_string())), column),
            None if is_press && wanted.is_value && mentions(&step.text, "cell|column|find") => {
                (Some(Sought::Text(wanted.label.clone())), None)
            }
            None if is_first_empty(phrase) => (Some(end()), None),
            Some([]) | None => {
                let column = column.filter(|own| {
                    row_named(wanted).is_some() || is_column(own) || mentions(&phrase.written, "column|cell")
                });
                (None, Some(column.filter(|_| self.progress.found_cell.is_some())?))
            }
            Some(_) => return None,
        })
    }

    fn hunt_for(&mut self, step: &Step, sought: &Sought) -> Result<Address, Flow> {
        if let Some((_, address)) = self.progress.attempt.hunt.found.iter().find(|(own, _)| own == sought) {
            return Ok(address.clone());
        }
        if self.is_outdated {
            return Err(Flow::Observe);
        }
        self.progress.attempt.hunt.sheet = self.sheet_in_front();
        Err(match (sought, self.sheet_box("Name Box")) {
            (Sought::End(column), Some(name_box)) => {
                self.progress.attempt.hunt.under_way = Some((sought.clone(), Stage::AtBottom));
                self.enter_in(step, name_box, Source::Literal(Value::Text(format!("{column}{LAST_ROW}"))))
            }
            _ => self.press_for(step, sought, "Control+f", Stage::Opened),
        })
    }

    fn press_for(&mut self, step: &Step, sought: &Sought, keys: &str, next: Stage) -> Flow {
        self.progress.attempt.hunt.under_way = Some((sought.clone(), next));
        self.propose_press(Proposal::new(Action::Key { target: None, keys: keys.to_owned() }, &step.text))
    }

    /// `None` if nothing is being looked for.
    pub fn go_on_hunting(&mut self, step: &Step) -> Option<Flow> {
        let (sought, stage) = self.progress.attempt.hunt.under_way.clone()?;
        if let Some(flow) = self.is_outdated.then_some(Flow::Observe).or_else(|| self.wait_if_busy()) {
            return Some(flow);
        }
        let flow = match &sought {
            Sought::Text(text) => self.find_text(step, &sought, text, stage),
            Sought::End(_) => self.find_end(step, &sought, stage),
        };
        flow.or_else(|| self.wait()).or_else(|| {
            let what = match &sought {
                Sought::Text(text) => format!("a cell that holds just \"{text}\""),
                Sought::End(column) => format!("the end of column {column}"),
            };
            let what = format!(
                "could not find {what} on {}. Check the row, or give the cell's address.",
                self.view.whereabouts()
            );
            Some(self.fail(step, Code::TargetNotFound, what))
        })
    }

    /// `None` until the app shows what the stage waits for.
    fn find_text(&mut self, step: &Step, sought: &Sought, text: &str, stage: Stage) -> Option<Flow> {
        let view = self.view;
        if stage == Stage::Closed {
            let (address, contents) =
                self.cell_in_hand().filter(|_| self.sheet_in_front() == self.progress.attempt.hunt.sheet)?;
            return same_text(contents.trim_start_matches('\''), text)
                .then(|| self.end_hunt(sought, address));
        }
        let dialog = view.subtree(view.dialog()?);
        if stage == Stage::Opened {
            let at = dialog.into_iter().find(|&at| view[at].role.is_field() && view[at].focused)?;
            let input =
                self.inputs.iter().find(|(_, value)| matches!(value, Value::Text(own) if own == text));
            let value = input.map_or(Source::Literal(Value::Text(text.to_owned())), |(name, _)| {
                Source::Input(name.clone())
            });
            self.progress.attempt.hunt.under_way = Some((sought.clone(), Stage::Searched));
            return Some(self.enter_in(step, at, value));
        }
        // Some apps list every match, on every sheet.
        let is_match = |&at: &usize| view[at].role == Role::Cell && same_text(&view[at].name, text);
        let mut matches: Vec<usize> = dialog.clone().filter(is_match).collect();
        let sheet = self.progress.attempt.hunt.sheet.clone();
        let is_here = |at: usize| {
            view.row_of(at)
                .is_some_and(|row| view.children(row).any(|cell| Some(&view[cell].name) == sheet.as_ref()))
        };
        prefer(&mut matches, is_here);
        Some(match matches[..] {
            [] if stage == Stage::Searched
                && let Some(flow) = self.wait() =>
            {
                flow
            }
            [_, _, ..] => {
                let what = format!(
                    "{} cells hold \"{text}\". Give the cell's address, or a value that only one holds.",
                    matches.len()
                );
                self.fail(step, Code::TargetAmbiguous, what)
            }
            [only] if stage == Stage::Searched => {
                self.progress.attempt.hunt.under_way = Some((sought.clone(), Stage::Picked));
                self.propose_press(Proposal::new(Action::click(view[only].target), &step.text))
            }
            _ => self.press_for(step, sought, "Escape", Stage::Closed),
        })
    }

    fn find_end(&mut self, step: &Step, sought: &Sought, stage: Stage) -> Option<Flow> {
        let (address, contents) = self.cell_in_hand()?;
        match (stage, address.row) {
            (Stage::AtBottom, LAST_ROW) if contents.is_empty() => {
                Some(self.press_for(step, sought, "Control+ArrowUp", Stage::AtLastFilled))
            }
            (Stage::AtLastFilled, row @ ..LAST_ROW) => {
                let row = row + u32::from(!contents.is_empty());
                Some(self.end_hunt(sought, Address { row, was_empty: true, ..address }))
            }
            _ => None,
        }
    }

    fn sheet_in_front(&self) -> Option<String> {
        self.view.with_role(Role::Tab).find(|&at| self.view[at].selected).map(|at| self.view[at].name.clone())
    }

    fn cell_in_hand(&self) -> Option<(Address, String)> {
        let (name_box, bar) = self.sheet_box("Name Box").zip(self.sheet_box("Formula Bar"))?;
        let address = Address::parse(&self.view[name_box].value).filter(|_| self.view.dialog().is_none())?;
        Some((address, self.view[bar].value.clone()))
    }

    fn end_hunt(&mut self, sought: &Sought, address: Address) -> Flow {
        let hunt = &mut self.progress.attempt.hunt;
        hunt.under_way = None;
        hunt.found.push((sought.clone(), address));
        Flow::Next
    }
}
