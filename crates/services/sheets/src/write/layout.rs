//! Which columns results go in. Invariant: the only cells overwritten are earlier results.

use crate::Sheet;
use crate::columns::Names;
use crate::read::Source;
use steadyhand_core::tool::Tool;

const OWN: [&str; 3] = ["status", "error", "run"];

pub struct Layout {
    /// The outputs, then status, error and run.
    pub names: Vec<String>,
    pub columns: Vec<usize>,
    /// How many columns the sheet had, and how many it has with the results.
    pub own_width: usize,
    pub width: usize,
}

/// The name of each result column, with a prefix for as long as that name is taken.
pub fn free_names(outputs: &[&String], is_taken: impl Fn(&str) -> bool) -> Vec<String> {
    let free = |name: &str, prefix: &str, reserved: &[&str]| {
        let mut name = name.to_owned();
        while is_taken(&name) || reserved.contains(&name.as_str()) {
            name.insert_str(0, prefix);
        }
        name
    };
    outputs
        .iter()
        .map(|name| free(name, "output_", &OWN))
        .chain(OWN.map(|name| free(name, "result_", &[])))
        .collect()
}

impl Layout {
    pub fn of(sheet: &Sheet, tool: &Tool, outputs: &[&String]) -> Self {
        let inputs = Names::of(tool);
        let column_named = |name: &str| {
            sheet.header.filled().rfind(|(_, cell)| cell.text() == name).map(|(column, _)| column)
        };
        let was_result = OWN
            .iter()
            .all(|own| sheet.headers().iter().any(|header| header.trim_start_matches("result_") == *own))
            && column_named("result_status")
                .or(column_named("status"))
                .is_some_and(|column| holds_statuses(sheet, column));
        // Her own "status" was stepped around last time too, which left a prefixed column beside it.
        let is_hers = |name: &str, column: usize| {
            let stepped_around = ["result_", "output_"].iter().any(|prefix| {
                let is_ours = (*prefix == "result_") == OWN.contains(&name);
                is_ours && column_named(&format!("{prefix}{name}")).is_some()
            });
            stepped_around || (!was_result && sheet.rows().any(|line| !line.cell(column).is_blank()))
        };
        let names = free_names(outputs, |name| {
            inputs.includes(name) || column_named(name).is_some_and(|column| is_hers(name, column))
        });

        let own_width = match sheet.source {
            Source::Delimited { .. } => sheet.header.cells.len(),
            _ => sheet.body.iter().map(|(line, _)| line.width()).fold(sheet.header.width(), usize::max),
        };
        let mut width = own_width;
        let mut append = || {
            width += 1;
            width - 1
        };
        let columns = names.iter().map(|name| column_named(name).unwrap_or_else(&mut append)).collect();
        Self { names, columns, own_width, width }
    }
}

fn holds_statuses(sheet: &Sheet, column: usize) -> bool {
    let is_status =
        |text: &str| serde_json::from_value::<steadyhand_core::evidence::Status>(text.into()).is_ok();
    sheet.rows().any(|line| is_status(line.cell(column).text()))
}
