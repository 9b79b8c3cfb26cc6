//! Where a result sheet may go, and putting it there whole or not at all.

use crate::grid::{Attempt, Trouble};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use steadyhand_core::{Code, Problem, Result};
use tempfile::NamedTempFile;

const MOST_COPIES: usize = 1000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Csv,
    Tsv,
    JsonLines,
    Xlsx,
}

/// Finds out before anything runs that results could not be written to `out`.
pub fn check_out<'a>(out: &Path, input: impl Into<Option<&'a Path>>) -> Result<()> {
    format_for(out, input.into())?;
    if out.is_dir() {
        return Err(refusal(out, "it is a folder. Give the name of a file."));
    }
    if !folder_of(out).is_dir() {
        return Err(refusal(out, "its folder does not exist. Make the folder, or choose another."));
    }
    draft_beside(out).map(drop).map_err(|error| refusal(out, &format!("{error}. Choose another folder.")))
}

pub fn format_for(out: &Path, input: Option<&Path>) -> Result<Format> {
    let real = |path: &Path| path.canonicalize().ok();
    if real(out).is_some_and(|out| Some(out) == input.and_then(real)) {
        return Err(refusal(out, "it is the input sheet, which is never changed. Choose another name."));
    }
    match out.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("csv") => Ok(Format::Csv),
        Some("tsv") => Ok(Format::Tsv),
        Some("jsonl") => Ok(Format::JsonLines),
        Some("xlsx") => Ok(Format::Xlsx),
        _ => Err(refusal(out, "its format is not known. End its name with .xlsx, .csv, .tsv or .jsonl.")),
    }
}

pub fn save(out: &Path, content: Attempt<Vec<u8>>) -> Result<PathBuf> {
    let bytes = content.map_err(|Trouble(why)| refusal(out, &why))?;
    replace(out, &bytes).map_err(|error| {
        refusal(out, &format!("{error}. Every outcome is still on record: see `steadyhand runs list`."))
    })
}

fn replace(out: &Path, bytes: &[u8]) -> io::Result<PathBuf> {
    let mut draft = draft_beside(out)?;
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    if !is_held(out) {
        if let Ok(earlier) = out.metadata().map(|earlier| earlier.permissions())
            && out.is_file()
        {
            draft.as_file().set_permissions(earlier)?;
        }
        match draft.persist(out) {
            Ok(_) => return Ok(out.to_owned()),
            Err(refused) => draft = refused.file,
        }
    }
    let [stem, extension] =
        [out.file_stem(), out.extension()].map(|part| part.unwrap_or_default().to_string_lossy());
    for copy in 2..MOST_COPIES {
        let beside = out.with_file_name(format!("{stem} ({copy}).{extension}"));
        match draft.persist_noclobber(&beside) {
            Ok(_) => return Ok(beside),
            Err(refused) if refused.error.kind() == io::ErrorKind::AlreadyExists => draft = refused.file,
            Err(refused) => return Err(refused.error),
        }
    }
    Err(io::ErrorKind::AlreadyExists.into())
}

/// Only Windows refuses to replace an open file. Elsewhere, the program that has it would save over the results.
fn is_held(out: &Path) -> bool {
    let name = out.file_name().unwrap_or_default().to_string_lossy();
    let markers = [format!("~${name}"), format!(".~lock.{name}#")];
    out.metadata().is_ok_and(|file| {
        file.permissions().readonly() || markers.iter().any(|marker| out.with_file_name(marker).exists())
    })
}

fn draft_beside(out: &Path) -> io::Result<NamedTempFile> {
    // Opened in the ordinary way, so that it gets the permissions of any new file.
    tempfile::Builder::new().make_in(folder_of(out), |path| std::fs::File::create_new(path))
}

fn folder_of(out: &Path) -> &Path {
    out.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn refusal(out: &Path, why: &str) -> Problem {
    Problem::new(Code::InvalidSheet, format!("Cannot write results to {}: {why}", out.display()))
}
