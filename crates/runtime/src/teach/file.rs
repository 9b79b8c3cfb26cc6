//! Writes the tool as a person would: short forms where they will do, and never over another file.

use serde_json::json;
use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use steadyhand_core::tool::{Input, Tool};
use steadyhand_core::{Code, Problem, Result};

const MOST_NAMES_TRIED: usize = 1000;

pub fn source_of(tool: &Tool) -> String {
    let mut lines = vec![
        format!("name: {}", scalar(&tool.name)),
        format!("description: {}", scalar(&tool.description)),
        "instructions: |".to_owned(),
    ];
    lines.extend(tool.instructions.lines().map(|line| format!("  {line}")));
    let mut section = |name: &str, entries: Vec<String>| {
        lines.extend((!entries.is_empty()).then(|| format!("{name}:\n  {}", entries.join("\n  "))));
    };
    section("inputs", tool.inputs.iter().map(|(name, input)| declaration(name, input)).collect());
    section("outputs", tool.outputs.keys().map(|name| format!("{}: text", scalar(name))).collect());
    let websites = tool.access.websites.iter().map(|hosts| format!("websites: {}", list(hosts)));
    let plain_http = (!tool.access.enforce_https).then(|| "enforce_https: false".to_owned());
    section("access", websites.chain(plain_http).collect());
    lines.extend((!tool.key.is_empty()).then(|| format!("key: {}", list(&tool.key))));
    lines.join("\n") + "\n"
}

fn declaration(name: &str, input: &Input) -> String {
    let word = |value: serde_json::Value| value.as_str().unwrap_or_default().to_owned();
    let kind = word(json!(input.kind));
    let details = [
        (!input.required).then(|| "required: false".to_owned()),
        input.column.as_ref().map(|column| format!("column: {}", scalar(column))),
        input.date_order.map(|order| format!("date_order: {}", word(json!(order)))),
    ];
    match details.into_iter().flatten().collect::<Vec<_>>().join(", ") {
        details if details.is_empty() => format!("{}: {kind}", scalar(name)),
        details => format!("{}: {{ type: {kind}, {details} }}", scalar(name)),
    }
}

fn list(items: &[impl ToString]) -> String {
    format!("[{}]", items.iter().map(|item| scalar(&item.to_string())).collect::<Vec<_>>().join(", "))
}

/// A JSON string is a YAML one too.
fn scalar(text: &str) -> String {
    let is_plain = text.starts_with(char::is_alphabetic)
        && !text.ends_with(' ')
        && text.chars().all(|c| c.is_alphanumeric() || " _-.".contains(c))
        && !["null", "true", "false"].contains(&text.to_lowercase().as_str());
    if is_plain { text.to_owned() } else { json!(text).to_string() }
}

/// Before she begins, so that her work is not lost to a name that cannot be used.
pub fn check_free(path: &Path) -> Result<()> {
    File::create_new(path).map(drop).and_then(|()| std::fs::remove_file(path)).map_err(|error| {
        match error.kind() {
            ErrorKind::AlreadyExists => {
                let message =
                    format!("{} is there already, and was left alone. Give another --out.", path.display());
                Problem::new(Code::InvalidInput, message)
            }
            _ => unwritable(path, &error),
        }
    })
}

/// Under a numbered name, if that one is taken.
pub fn write_new(wanted: &Path, source: &str) -> Result<PathBuf> {
    let stem = wanted.file_stem().unwrap_or_default().to_string_lossy();
    let mut path = wanted.to_owned();
    for nth in 2..MOST_NAMES_TRIED {
        match File::create_new(&path).and_then(|mut file| file.write_all(source.as_bytes())) {
            Ok(()) => return Ok(path),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                path = wanted.with_file_name(format!("{stem}-{nth}.yaml"));
            }
            Err(error) => return Err(unwritable(&path, &error)),
        }
    }
    Err(unwritable(wanted, &ErrorKind::AlreadyExists.into()))
}

fn unwritable(path: &Path, error: &std::io::Error) -> Problem {
    let message =
        format!("{} cannot be written: {error}. Give an --out in a folder of your own.", path.display());
    Problem::new(Code::InvalidInput, message)
}
