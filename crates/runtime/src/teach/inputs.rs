//! Makes a tool's inputs out of her fields and her sheet, and points the moves at them.

use super::columns::{Column, Reading, Table, name_for};
use super::field::Field;
use super::rounds::{Round, is_same_field};
use super::row::{self, Pair, SAME_NAME};
use std::collections::HashMap;
use steadyhand_browser::Recorded;
use steadyhand_core::action::{Action, Purpose};
use steadyhand_core::page::{Node, Role};
use steadyhand_core::tool::{Input, InputType, Tool, plain_name};
use steadyhand_core::value::{Inputs, Value, quoted};
use steadyhand_sheets::{Row, propose_key};

pub struct Binder<'a> {
    table: &'a Table,
    tool: &'a mut Tool,
    notes: &'a mut Vec<String>,
    /// The input and the reading of each column that is used.
    used: HashMap<usize, (String, &'a Reading)>,
    values: Inputs,
}

pub struct Bound {
    /// What she entered, by input.
    pub values: Inputs,
    /// Which of `rows` that is.
    pub row: Option<usize>,
    /// The whole sheet, as the tool reads it.
    pub rows: Vec<Row>,
}

impl<'a> Binder<'a> {
    pub fn new(table: &'a Table, tool: &'a mut Tool, notes: &'a mut Vec<String>) -> Self {
        Self { table, tool, notes, used: HashMap::new(), values: Inputs::new() }
    }

    /// Gives the tool its inputs and its key.
    pub fn bind(mut self, round: &mut Round) -> Bound {
        let (table, fields) = (self.table, row::filled(round));
        let found = row::find(table, round);
        let row = found.as_ref().map(|(row, _)| *row);
        match found {
            _ if table.columns.is_empty() => self.by_label(round, &fields),
            Some((row, pairs)) => self.by_value(round, &fields, row, pairs),
            None => self.by_header(round, &fields),
        }
        self.add_untouched(round, &fields, row);
        let unused = table.columns.iter().enumerate().filter(|(at, _)| !self.used.contains_key(at));
        let unused: Vec<String> = unused.map(|(_, column)| quoted(&column.header)).collect();
        if !unused.is_empty() {
            self.notes.push(format!("These columns are not used: {}.", unused.join(", ")));
        }
        let rows: Vec<Row> = (0..table.lines.len()).map(|row| self.sheet_row(row)).collect();
        self.tool.key = propose_key(self.tool, &rows);
        Bound { values: self.values, row, rows }
    }

    fn sheet_row(&self, row: usize) -> Row {
        let cell = |(name, reading): &(String, &Reading)| {
            (name.clone(), as_input(&self.tool.inputs[name], &reading.values[row]))
        };
        let inputs = self.used.values().map(cell).collect();
        Row { number: row + 1, line: self.table.lines[row], inputs, faults: Vec::new() }
    }

    fn free_name(&self, label: &str) -> String {
        name_for(label, |name| self.tool.inputs.keys().any(|taken| plain_name(taken) == plain_name(name)))
    }

    /// Declares the column's input, unless that is done, and gives its name.
    fn declare(
        &mut self,
        index: usize,
        reading: &'a Reading,
        field: Option<&Field>,
        value: &Value,
    ) -> String {
        if let Some((name, _)) = self.used.get(&index) {
            return name.clone();
        }
        let column = &self.table.columns[index];
        let name = self.free_name(&column.header);
        let mut input = column.input(&name, reading);
        if field.is_some_and(|field| field.node.role == Role::File) {
            input.kind = InputType::File;
        }
        // 03/03/2026 shows no order, so the first run asks.
        let agrees = |other: &&Reading| other.date_order.is_some() && other.values.contains(value);
        if column.readings.iter().filter(agrees).count() > 1 || field.is_none_or(|field| !field.holds(value))
        {
            input.date_order = None;
        }
        self.values.insert(name.clone(), as_input(&input, value));
        self.tool.inputs.insert(name.clone(), input);
        self.used.insert(index, (name.clone(), reading));
        name
    }

    fn point(&self, recorded: &mut Recorded, field: Option<&Field>, name: String) {
        match (&mut recorded.made.action, field) {
            (Action::Set { value, .. }, Some(field)) => *value = field.source(&name, &self.values[&name]),
            _ => recorded.made.depends_on.push(name),
        }
    }

    fn by_value(
        &mut self,
        round: &mut Round,
        fields: &[(usize, Field)],
        row: usize,
        mut pairs: Vec<Pair<'a>>,
    ) {
        pairs.sort_by_key(|pair| pair.at);
        for Pair { at, column, reading } in &pairs {
            let field = fields.iter().find(|(own, _)| own == at).map(|(_, field)| field);
            let name = self.declare(*column, reading, field, &reading.values[row]);
            self.point(&mut round.moves[*at], field, name);
        }
        for (at, field) in fields.iter().filter(|(at, _)| pairs.iter().all(|pair| pair.at != *at)) {
            let hint = self.namesake(field).map(|(_, column)| {
                let (header, cell) = (quoted(&column.header), quoted(&column.texts[row]));
                format!(
                    " The column {header} has {cell} in this row. If it belongs there, add it as an input."
                )
            });
            self.leave_fixed(&mut round.moves[*at], field, &hint.unwrap_or_default());
        }
    }

    fn by_header(&mut self, round: &mut Round, fields: &[(usize, Field)]) {
        self.notes.push(
            "No row of the sheet has the values that you entered, so fields were matched to columns by their names alone. Check each."
                .to_owned(),
        );
        for (at, field) in fields {
            let found = self.namesake(field).and_then(|(index, column)| {
                let reading = field.likely_reading(column)?;
                Some((index, reading, field.value_as(reading.kind)?))
            });
            match found {
                Some((index, reading, value)) => {
                    let name = self.declare(index, reading, Some(field), &value);
                    self.point(&mut round.moves[*at], Some(field), name);
                }
                None => self.leave_fixed(&mut round.moves[*at], field, ""),
            }
        }
    }

    fn by_label(&mut self, round: &mut Round, fields: &[(usize, Field)]) {
        for (at, field) in fields {
            self.own_input(&mut round.moves[*at], field);
        }
    }

    fn own_input(&mut self, recorded: &mut Recorded, field: &Field) -> String {
        let (name, kind) = (self.free_name(&field.label), field.own_kind());
        self.values.insert(name.clone(), field.value_as(kind).unwrap_or_default());
        self.tool.inputs.insert(name.clone(), Input { kind, ..Input::default() });
        self.point(recorded, Some(field), name.clone());
        name
    }

    fn leave_fixed(&mut self, recorded: &mut Recorded, field: &Field, hint: &str) {
        let (label, shown) = (quoted(&field.label), quoted(&field.shown));
        let note = if field.node.role == Role::File {
            // Steps cannot name a file.
            let name = self.own_input(recorded, field);
            format!("No column names the file {shown}. Add a column {name}, or run with --input {name}=FILE.")
        } else {
            format!("{shown} is in no column, so EVERY row gets it in {label}.{hint}")
        };
        self.notes.push(note);
    }

    /// The unused column that is called what the field is.
    fn namesake(&self, field: &Field) -> Option<(usize, &'a Column)> {
        let unused = self.table.columns.iter().enumerate().filter(|(at, _)| !self.used.contains_key(at));
        let best = unused.max_by(|one, other| field.likeness(one.1).total_cmp(&field.likeness(other.1)));
        best.filter(|(_, column)| field.likeness(column) >= SAME_NAME)
    }

    /// Fields that this row gave her no cause to touch, and the next may.
    fn add_untouched(&mut self, round: &mut Round, filled: &[(usize, Field)], row: Option<usize>) {
        let mut untouched = Vec::new();
        // Each form, as it stood when she pressed on from it.
        for at in filled.iter().map(|(at, _)| at + 1) {
            let Some(press) = round.moves.get(at).filter(|next| next.made.action.value().is_none()) else {
                continue;
            };
            let page = &press.made.page;
            // Enter must still follow the field that she pressed it in.
            let at = at - usize::from(matches!(press.made.action, Action::Key { .. }));
            let is_open = |node: &&Node| {
                node.role.is_field()
                    && !(node.is_password() || node.disabled || node.covered || node.kind == "search")
                    && press.made.purpose != Purpose::SignIn
                    && filled.iter().all(|(_, field)| !is_same_field(&field.node, node))
            };
            untouched
                .extend(page.nodes.iter().filter(is_open).map(|node| (at, Field::new(page, node, None))));
        }
        let mut added = Vec::new();
        for (at, field) in &untouched {
            let Some((index, column)) = self.namesake(field) else { continue };
            let is_bettered =
                untouched.iter().any(|(_, other)| other.likeness(column) > field.likeness(column));
            let as_it_stood = row.and_then(|row| field.reading(column, row));
            let unneeded =
                field.likely_reading(column).filter(|_| row.is_none_or(|row| column.is_silent(row)));
            let Some(reading) = as_it_stood.or(unneeded).filter(|_| !is_bettered) else { continue };
            let value = row.map_or(Value::Empty, |row| reading.values[row].clone());
            let name = self.declare(index, reading, Some(field), &value);
            let action = Action::Set { target: field.node.target, value: field.source(&name, &value) };
            added.push((*at, Recorded::new(&field.page, action)));
        }
        for (at, recorded) in added.into_iter().rev() {
            round.moves.insert(at, recorded);
        }
    }
}

fn as_input(input: &Input, value: &Value) -> Value {
    match (input.kind, value) {
        (InputType::File, Value::Text(path)) => Value::File(path.replace('\\', "/").into()),
        _ => value.clone(),
    }
}
