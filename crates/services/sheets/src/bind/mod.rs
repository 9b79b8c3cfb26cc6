//! From a sheet's rows to the tool's inputs, with every fault found before anything runs.

mod cell;
mod column;
mod given;
mod key;
mod notes;

pub use column::Column;
pub use given::{constant_inputs, single_inputs};
pub use key::propose_key;

use crate::Sheet;
use crate::body::Role;
use crate::columns::{Found, Names, likeness};
use crate::grid::{Line, letters};
use crate::read::Source;
use cell::Refusal;
use std::fmt;
use steadyhand_core::tool::Tool;
use steadyhand_core::value::{Inputs, Value, quoted};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Binding {
    pub rows: Vec<Row>,
    /// Faults of the whole sheet. With any, no row can run.
    pub faults: Vec<Fault>,
    pub notes: Vec<String>,
    pub unmatched: Vec<Unmatched>,
    /// The inputs that a `date_order` would settle.
    pub ambiguous_dates: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Row {
    /// Counts data rows from 1.
    pub number: usize,
    /// The sheet's own row number.
    pub line: usize,
    pub inputs: Inputs,
    /// With any, the row must not run.
    pub faults: Vec<Fault>,
}

/// An input with no column, and the spare columns that could be it, likeliest first.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Unmatched {
    pub input: String,
    pub candidates: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fault {
    /// Such as `cell B7` or `row 7`.
    pub place: Option<String>,
    pub input: Option<String>,
    /// What is wrong, and the way out.
    pub message: String,
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.place, &self.input) {
            (Some(place), Some(input)) => write!(formatter, "{place} ({input}): {}", self.message),
            (Some(place), None) => write!(formatter, "{place}: {}", self.message),
            (None, _) => formatter.write_str(&self.message),
        }
    }
}

enum Feed<'a> {
    Column(Column<'a>),
    Constant(Value),
}

impl Sheet {
    pub fn bind(&self, tool: &Tool) -> Binding {
        self.bind_with(tool, &Inputs::new())
    }

    /// Each of `constants`, which come from `constant_inputs`, serves every row.
    pub fn bind_with(&self, tool: &Tool, constants: &Inputs) -> Binding {
        let mut binding = Binding { notes: self.notes.clone(), ..Binding::default() };
        let feeds = self.feeds(tool, constants, &mut binding);
        for (number, (line, role)) in (1..).zip(self.body.iter().filter(|(_, role)| role.is_row())) {
            let faults = self.row_faults(line, *role);
            let mut row =
                Row { number, line: line.number, inputs: Inputs::with_capacity(feeds.len()), faults };
            for (name, feed) in tool.inputs.keys().zip(&feeds) {
                let value = match feed {
                    Feed::Constant(value) => value.clone(),
                    Feed::Column(column) => {
                        column.read(line).unwrap_or_else(|Refusal { message, needs_date_order }| {
                            if needs_date_order && !binding.ambiguous_dates.contains(name) {
                                binding.ambiguous_dates.push(name.clone());
                            }
                            let place = Some(self.place(line, Some(column.index)));
                            row.faults.push(Fault { place, input: Some(name.clone()), message });
                            Value::Empty
                        })
                    }
                };
                row.inputs.insert(name.clone(), value);
            }
            binding.rows.push(row);
        }
        if binding.rows.is_empty() {
            let message = "The sheet has no rows under its column names. Add the rows to run.".into();
            binding.faults.push(Fault { place: None, input: None, message });
        }
        binding.notes.extend(notes::about_lines(self));
        if binding.faults.is_empty() {
            binding.notes.extend(notes::about_repeats(tool, &binding.rows));
        }
        binding
    }

    fn feeds<'a>(&'a self, tool: &'a Tool, constants: &Inputs, binding: &mut Binding) -> Vec<Feed<'a>> {
        let found = Names::of(tool).locate(&self.header);
        let mut feeds = Vec::new();
        for (name, Found { columns, loosely }) in tool.inputs.keys().zip(&found) {
            match (constants.get(name), columns.as_slice()) {
                (Some(value), _) => {
                    if !columns.is_empty() {
                        binding
                            .notes
                            .push(format!("The value given for {name} is used in place of its column."));
                    }
                    feeds.push(Feed::Constant(value.clone()));
                    continue;
                }
                (None, [index]) => {
                    if *loosely {
                        let header = quoted(self.header.cell(*index).text());
                        binding.notes.push(format!("The column {header} is read as {name}."));
                    }
                    let column = Column::survey(self, tool, name, *index);
                    binding.notes.extend(column.notes(self));
                    feeds.push(Feed::Column(column));
                    continue;
                }
                (None, []) => self.report_missing(tool, name, &found, binding),
                (None, [.., last]) => binding.faults.push(Fault {
                    place: Some(self.place(&self.header, Some(*last))),
                    input: Some(name.clone()),
                    message: format!(
                        "The header {} is repeated, in columns {}. Rename or remove all but one.",
                        quoted(self.header.cell(*last).text()),
                        columns.iter().map(|column| letters(*column)).collect::<Vec<_>>().join(" and "),
                    ),
                }),
            }
            feeds.push(Feed::Constant(Value::Empty));
        }
        binding.notes.extend(notes::about_spare_headers(self, &self.spare_columns(&found)));
        feeds
    }

    fn spare_columns(&self, found: &[Found]) -> Vec<usize> {
        let columns = self.header.filled().map(|(column, _)| column);
        columns.filter(|column| found.iter().all(|found| !found.columns.contains(column))).collect()
    }

    fn report_missing(&self, tool: &Tool, name: &str, found: &[Found], binding: &mut Binding) {
        const LIKELY: f64 = 0.5;
        const LISTED: usize = 20;
        let input = &tool.inputs[name];
        let wanted = input.column.as_deref().unwrap_or(name);
        let needed = cell::is_needed(tool, name);
        let spare = self.spare_columns(found).into_iter().map(|column| self.header.cell(column).text());
        let mut ranked: Vec<(f64, &str)> =
            spare.map(|header| (likeness(wanted, header).max(likeness(name, header)), header)).collect();
        ranked.retain(|(likeness, _)| needed || *likeness >= LIKELY);
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let hint = match ranked.first() {
            Some((likeness, header)) if *likeness >= LIKELY => {
                format!(" If it is {0}, give the input `column: {0}` in the tool.", quoted(header))
            }
            _ if needed => {
                " If it has another name, give that as the input's `column` in the tool.".to_owned()
            }
            _ => String::new(),
        };
        if needed {
            let headers: Vec<String> = self.headers().into_iter().take(LISTED).map(quoted).collect();
            let message = format!(
                "The sheet has no column {}; it has {}.{hint} Otherwise add the column, or give every row one value with --input {name}=VALUE.",
                quoted(wanted),
                headers.join(", "),
            );
            binding.faults.push(Fault { place: None, input: Some(name.to_owned()), message });
        } else {
            binding
                .notes
                .push(format!("The sheet has no column {}, so {name} is left empty.{hint}", quoted(wanted)));
        }
        if needed || !ranked.is_empty() {
            let candidates = ranked.into_iter().map(|(_, header)| header.to_owned()).collect();
            binding.unmatched.push(Unmatched { input: name.to_owned(), candidates });
        }
    }

    fn row_faults(&self, line: &Line, role: Role) -> Vec<Fault> {
        let overflows =
            matches!(self.source, Source::Delimited { .. }) && line.width() > self.header.cells.len();
        let checks = [
            (
                line.hidden,
                "This row is hidden or filtered out. Show it to run it, or leave it out with --skip-invalid.",
            ),
            (
                overflows,
                "This row has more cells than there are column names, so its values may have slipped. Put quotation marks around any value that contains the separator.",
            ),
            (
                role == Role::DoubtfulTotal,
                "This looks like a totals row, but does not add up. Remove it or, if it is a row to run, move it up.",
            ),
        ];
        let failed = checks.into_iter().filter(|(failed, _)| *failed);
        failed
            .map(|(_, message)| Fault {
                place: Some(self.place(line, None)),
                input: None,
                message: message.into(),
            })
            .collect()
    }
}
