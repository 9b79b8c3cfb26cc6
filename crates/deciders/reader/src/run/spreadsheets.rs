//! Works a spreadsheet's cells by their addresses, through its Name Box and Formula Bar.

use super::pass::{Flow, Pass};
use crate::ground::find::{EXACT, Found, Use, find};
use crate::ground::labelled::Sighting;
use crate::ground::wanted::Wanted;
use crate::plan::{Command, Manner, Phrase, Step, Template, VACANT, Way};
use crate::words::{listed, mentions};
use steadyhand_core::Code;
use steadyhand_core::action::{Action, Proposal, Source};
use steadyhand_core::value::Value;

const AROUND: &str = "the|a|cell|cells|range|block|from|to|through|and|in|of|at|on|value|contents|content|figure|\
    number|result|total|header|heading|letter|whole|entire|empty|field|box|row|rows|column|columns";

pub(super) fn is_column(word: &str) -> bool {
    (1..=2).contains(&word.len()) && word.chars().all(|letter| letter.is_ascii_uppercase())
}

fn is_row(word: &str) -> bool {
    !word.is_empty() && word.chars().all(|letter| letter.is_ascii_digit())
}

fn is_cell(word: &str) -> bool {
    let row = word.trim_start_matches(|letter: char| letter.is_ascii_alphabetic());
    is_column(&word[..word.len() - row.len()].to_uppercase()) && is_row(row)
}

/// As a Name Box takes it: "B3", "A1:C4", "B:B" for column B, "3:3" for row 3.
fn address_in(text: &str) -> Option<String> {
    let words: Vec<&str> =
        text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let is_around = |word: &&str| listed(AROUND, &word.to_lowercase()) && !is_column(word);
    let has = |noun: &str| words.iter().any(|word| word.eq_ignore_ascii_case(noun));
    let own: Vec<&str> = words.iter().copied().filter(|word| !is_around(word)).collect();
    Some(match own[..] {
        [cell] if is_cell(cell) => cell.to_uppercase(),
        [first, last] if is_cell(first) && is_cell(last) && !has("and") => {
            format!("{first}:{last}").to_uppercase()
        }
        [column] if is_column(column) && has("column") => format!("{column}:{column}"),
        [first, last]
            if !has("and")
                && (has("columns") && is_column(first) && is_column(last)
                    || has("rows") && is_row(first) && is_row(last)) =>
        {
            format!("{first}:{last}")
        }
        [row] if is_row(row) && has("row") => format!("{row}:{row}"),
        [column, row] | [row, column] if is_column(column) && is_row(row) => format!("{column}{row}"),
        _ => return None,
    })
}

/// "The first empty cell in column A", unless its address is given too.
pub(super) fn is_first_empty(phrase: &Phrase) -> bool {
    mentions(&phrase.written, VACANT)
        && mentions(&phrase.written, "first|next")
        && only_cell_in(&phrase.written).is_none()
}

fn only_cell_in(text: &str) -> Option<String> {
    let words = text.split([' ', ',', '.', '(', ')', '"']);
    let mut cells = words.filter(|word| word.split(':').all(is_cell) && !word.contains(char::is_lowercase));
    cells.next().filter(|_| cells.next().is_none()).map(str::to_owned)
}

impl Pass<'_> {
    pub(super) fn sheet_box(&self, name: &str) -> Option<usize> {
        self.view.shown().find(|&at| self.view[at].role.is_field() && self.view[at].name == name)
    }

    pub(super) fn is_a_control(&self, readings: &[Wanted]) -> bool {
        let is_control = |at: usize| self.view[at].role.is_pressable() && !self.view[at].concealed;
        matches!(find(self.view, readings, Use::Press, &self.context()), Found::One { at, score: EXACT.. } if is_control(at))
    }

    /// Among other words, an address counts if it is the only one: "the Total in B4".
    fn address(&self, step: &Step, phrase: &Phrase) -> Option<String> {
        let readings = self.wanted(phrase);
        if self.is_a_control(&readings) || is_first_empty(phrase) {
            return None;
        }
        // "B4 has the total. Note it down."
        let remarks = self.job.steps.iter().filter(|other| {
            matches!(step.command, Command::Read { .. })
                && other.line == step.line
                && other.command == Command::Remark
        });
        let mut texts = [&phrase.written].into_iter().chain(remarks.map(|remark| &remark.text));
        let plain =
            readings.iter().find_map(|wanted| address_in(&wanted.label).filter(|_| wanted.areas.is_empty()));
        plain.or_else(|| texts.find_map(|text| only_cell_in(text)))
    }

    pub fn in_sheet(&mut self, step: &Step) -> Option<Flow> {
        if let Some(flow) = self.go_on_hunting(step) {
            return Some(flow);
        }
        let name_box = self.sheet_box("Name Box").filter(|_| self.view.dialog().is_none())?;
        let address = match &step.command {
            Command::Press { target, manner: Manner::Click | Manner::Visit | Manner::Double, .. }
            | Command::Set { field: Some(target), .. }
            | Command::Read { what: target, .. } => self.address(step, target),
            Command::Set { value, field: None, way: Way::Choose }
            | Command::File { path: value, saves: false } => address_in(&self.value(value).to_string()),
            _ => None,
        };
        let address = match address.map(Ok).or_else(|| self.address_by_contents(step))? {
            Ok(address) => address,
            Err(flow) => return Some(flow),
        };
        if self.is_outdated {
            return Some(Flow::Observe);
        }
        let target = self.view[name_box].target;
        let address = match step.held_key() {
            Some("Shift") if is_cell(&address) => format!("{}:{address}", self.view[name_box].value),
            Some(_) => {
                let what = "only one block of cells can be selected. Give its corners, as in A1:C4.";
                return Some(self.fail(step, Code::StepNotUnderstood, what.into()));
            }
            None => address,
        };
        if !self.progress.attempt.pressed.contains(&target) {
            self.progress.attempt.pressed.push(target);
            return Some(self.enter_in(step, name_box, Source::Literal(Value::Text(address))));
        }
        let shown = &self.view[name_box];
        if shown.focused || !address.contains(':') && shown.value != address {
            let what = format!("{} did not go to {address}.", self.view.whereabouts());
            return Some(self.wait().unwrap_or_else(|| self.fail(step, Code::TargetNotFound, what)));
        }
        match &step.command {
            Command::Read { .. } => None,
            Command::Set { value, field: Some(_), .. } => Some(self.fill_cell(step, value)),
            _ => Some(self.done()),
        }
    }

    /// Neither the text nor its Enter changes the sheet.
    pub(super) fn enter_in(&mut self, step: &Step, at: usize, value: Source) -> Flow {
        let target = self.view[at].target;
        self.propose(Proposal::new(Action::Set { target, value }, &step.text));
        self.propose_press(Proposal::new(
            Action::Key { target: Some(target), keys: "Enter".into() },
            &step.text,
        ))
    }

    fn fill_cell(&mut self, step: &Step, value: &Template) -> Flow {
        if self.value(value).to_string().is_empty() {
            return self.instead(step, Command::Key("Delete".into()));
        }
        let leaves = |next: &Step| matches!(&next.command, Command::Key(key) if listed("Enter|Tab", key));
        if !self.later().next().is_some_and(leaves) {
            let enter = Step { command: Command::Key("Enter".into()), ..step.clone() };
            self.progress.queue.insert(1, enter.into());
        }
        self.type_at_caret(step, None, value, ("", ""))
    }

    /// What the cell that `in_sheet` went to holds. A formula's result shows only as the sum of what is selected.
    pub fn cell_text(&self, step: &Step, what: &Phrase) -> Option<Sighting> {
        let (name_box, bar) = self.sheet_box("Name Box").zip(self.sheet_box("Formula Bar"))?;
        let address = self.address(step, what).or_else(|| self.progress.attempt.hunt.goal.clone());
        address.filter(|address| *address == self.view[name_box].value)?;
        let sum_in = |text: &str| {
            let rest = text.split_once("Sum")?.1.trim_start().strip_prefix(['=', ':'])?;
            Some(rest.split(';').next()?.trim().to_owned())
        };
        let text = match &self.view[bar].value {
            formula if formula.starts_with('=') => {
                self.view.shown().find_map(|at| sum_in(&self.view[at].name))?
            }
            own => own.strip_prefix('\'').unwrap_or(own).to_owned(),
        };
        Some(Sighting { text, at: None, score: 1.0 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_are_found_among_the_words_for_them() {
        let found =
            ["cell b3", "cells A1 to C4", "header of column A", "row 3", "column B, row 7"].map(address_in);
        assert_eq!(found.map(Option::unwrap), ["B3", "A1:C4", "A:A", "3:3", "B7"]);
        assert_eq!(["columns A to C", "rows 2 to 5"].map(address_in).map(Option::unwrap), ["A:C", "2:5"]);
        assert_eq!(["Sheet1", "OK", "A4 paper", "A1 and C4", "é1", ""].map(address_in), [const { None }; 6]);
    }
}
