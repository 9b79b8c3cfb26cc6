//! The workbooks in `tests/files` hold one sheet of awkward cells, written by XlsxWriter and openpyxl and
//! converted by LibreOffice.
#![allow(clippy::unwrap_used)]

mod binding;
mod properties;
mod results;
mod text_files;
mod workbooks;

use std::path::{Path, PathBuf};
use steadyhand_core::Result;
use steadyhand_core::tool::{self, Tool};
use steadyhand_sheets::{Binding, Sheet};
use tempfile::TempDir;

const CLAIM: &str = "serial_number: text, account: text, amount: number, rate: number, purchase_date: date, \
                     urgent: boolean, customer: text";

/// `inputs` are YAML pairs.
fn tool(inputs: &str) -> Tool {
    let head = "name: File\ndescription: Files.\ninstructions: Open https://portal.example.com\n";
    tool::parse(&format!("{head}inputs: {{ {inputs} }}\noutputs: {{ claim: text }}")).unwrap()
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files").join(name)
}

fn saved(name: &str, content: impl AsRef<[u8]>) -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, content).unwrap();
    (folder, path)
}

fn try_bind(tool: &Tool, content: impl AsRef<[u8]>) -> Result<Binding> {
    let (_folder, path) = saved("rows.csv", content);
    Ok(Sheet::open(path, None, tool)?.bind(tool))
}

fn bind(inputs: &str, content: impl AsRef<[u8]>) -> Binding {
    try_bind(&tool(inputs), content).unwrap()
}

fn bind_file(tool: &Tool, path: &Path) -> Binding {
    Sheet::open(path, None, tool).unwrap().bind(tool)
}

/// Each row's values, or else the places of its faults.
fn rows(binding: &Binding) -> Vec<String> {
    assert_eq!(binding.faults, []);
    let row = |row: &steadyhand_sheets::Row| match row.faults.as_slice() {
        [] => row.inputs.values().map(ToString::to_string).collect::<Vec<_>>().join("|"),
        faults => faults.iter().map(|fault| format!("!{}", fault.place.as_ref().unwrap())).collect(),
    };
    binding.rows.iter().map(row).collect()
}

#[track_caller]
fn assert_note(binding: &Binding, words: &str) {
    assert!(binding.notes.iter().any(|note| note.contains(words)), "{:?}", binding.notes);
}
