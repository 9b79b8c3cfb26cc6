//! Inputs given as `--input NAME=VALUE`.

use super::cell::{Reading, is_needed};
use crate::columns::{key, likeness};
use crate::grid::{Cell, Stored};
use std::path::Path;
use steadyhand_core::tool::Tool;
use steadyhand_core::value::{Inputs, Value, quoted};
use steadyhand_core::{Code, Problem, Result};

/// Every input of one run. Files are looked for from `folder`, and may be anywhere.
pub fn single_inputs(tool: &Tool, given: &[(String, String)], folder: &Path) -> Result<Inputs> {
    let mut constants = constant_inputs(tool, given, folder)?;
    let missing = tool.inputs.keys().filter(|name| is_needed(tool, name) && !constants.contains_key(*name));
    refuse_any(
        missing.map(|name| format!("The input {name} is missing. Add --input {name}=VALUE.")).collect(),
    )?;
    Ok(tool
        .inputs
        .keys()
        .map(|name| (name.clone(), constants.swap_remove(name).unwrap_or_default()))
        .collect())
}

/// Only the inputs that were given, for `Sheet::bind_with`.
pub fn constant_inputs(tool: &Tool, given: &[(String, String)], folder: &Path) -> Result<Inputs> {
    let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    let (mut inputs, mut faults) = (Inputs::new(), Vec::new());
    for (written, text) in given {
        let loosely = || tool.inputs.iter().find(|(name, _)| key(name) == key(written));
        let Some((name, input)) = tool.inputs.get_key_value(written).or_else(loosely) else {
            faults.push(unknown(tool, written));
            continue;
        };
        match Reading::new(input, folder, false).value(&Cell::new(text, Stored::Text)) {
            _ if inputs.contains_key(name) => {
                faults.push(format!("The input {name} is given twice. Keep one."))
            }
            Ok(Value::Empty) if is_needed(tool, name) => {
                faults.push(format!("The input {name} is empty. Give it a value."))
            }
            Ok(value) => inputs.extend([(name.clone(), value)]),
            Err(refusal) => faults.push(format!("Input {name}: {}", refusal.message)),
        }
    }
    refuse_any(faults).map(|()| inputs)
}

fn unknown(tool: &Tool, written: &str) -> String {
    let scored = tool.inputs.keys().map(|name| (likeness(name, written), name));
    let hint = match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
        None => "It takes none.".to_owned(),
        Some((likeness, name)) if likeness > 0.0 => format!("Did you mean {name}?"),
        Some(_) => format!("Its inputs are {}.", tool.inputs.keys().cloned().collect::<Vec<_>>().join(", ")),
    };
    format!("The tool has no input {}. {hint}", quoted(written))
}

fn refuse_any(faults: Vec<String>) -> Result<()> {
    if faults.is_empty() { Ok(()) } else { Err(Problem::new(Code::InvalidInput, faults.join("\n"))) }
}
