//! One JSON object a line. Its keys become a header, which is line 0.

use crate::grid::{Attempt, Cell, Grid, Line, Stored, Trouble};
use indexmap::{IndexMap, IndexSet};
use serde_json::value::RawValue;

pub fn read(text: &str) -> Attempt<Grid> {
    let mut keys = IndexSet::new();
    let mut grid = Grid::default();
    let mut add = |number: usize, json: &str| {
        // Raw values keep every digit of a long number.
        let object: IndexMap<String, &RawValue> = serde_json::from_str(json).map_err(|error| {
            Trouble(format!(
                "line {number} is not a JSON object (see column {}). Write one object on each line.",
                error.column()
            ))
        })?;
        let mut line = Line { number, ..Line::default() };
        for (key, value) in object {
            let (column, cell) = (keys.insert_full(key).0, cell(value.get())?);
            if !cell.is_blank() {
                line.put(column, cell)?;
            }
        }
        grid.push(line)
    };
    if text.trim_start().starts_with('[') {
        for (number, item) in (1..).zip(serde_json::from_str::<Vec<&RawValue>>(text)?) {
            add(number, item.get())?;
        }
    } else {
        let lines = text.lines().flat_map(|line| line.split('\r'));
        for (number, json) in (1..).zip(lines).filter(|(_, json)| !json.trim().is_empty()) {
            add(number, json)?;
        }
    }
    let mut header = Line::default();
    for (column, key) in keys.into_iter().enumerate() {
        header.put(column, Cell::new(key, Stored::Text))?;
    }
    grid.lines.insert(0, header);
    Ok(grid)
}

fn cell(json: &str) -> Attempt<Cell> {
    Ok(match json {
        "null" => Cell::default(),
        "true" | "false" => Cell::new(json, Stored::Boolean(json == "true")),
        _ if json.starts_with('"') => Cell::new(serde_json::from_str::<String>(json)?, Stored::Text),
        _ => Cell::new(json, Stored::Json),
    })
}
