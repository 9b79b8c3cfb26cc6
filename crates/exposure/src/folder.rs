//! The output folder: the report, the manifest that says what it came from, and the audit log.
//!
//! Invariant: without `force`, no file is replaced or deleted unless the manifest has its hash.
//! Invariant: the audit log only grows.

use crate::fingerprint::digest;
use crate::{Input, Review};
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use steadyhand_core::{Code, Problem, Result};

const REPORT: &str = "exposure-report.json";
const MANIFEST: &str = "manifest.json";
const AUDIT_LOG: &str = "audit.log";

pub struct Folder {
    pub path: PathBuf,
    /// Who the audit log names.
    pub user: String,
}

#[derive(Clone, Copy, Default)]
pub struct Manner {
    /// Nothing is touched.
    pub what_if: bool,
    pub force: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Saved {
    /// Or would have been.
    Written,
    Unchanged,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Removal {
    /// Or would have been.
    Removed(String),
    /// It is not as the review wrote it.
    Kept(String),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Manifest {
    input_sha256: String,
    files: Vec<Listed>,
}

#[derive(Serialize, Deserialize)]
struct Listed {
    name: String,
    sha256: String,
}

#[derive(Serialize)]
struct Report<'a> {
    design: &'a str,
    snapshot: &'a str,
    #[serde(flatten)]
    review: &'a Review,
}

impl Folder {
    pub fn report(&self) -> PathBuf {
        self.path.join(REPORT)
    }

    pub fn save(&self, design: &Input, snapshot: &Input, review: &Review, manner: Manner) -> Result<Saved> {
        let input_sha256 = design.digest() + &snapshot.digest();
        let conflict = match self.read(MANIFEST)?.map(|bytes| serde_json::from_slice::<Manifest>(&bytes)) {
            None => self.read(REPORT)?.map(|_| "has a report that no manifest lists"),
            Some(Err(_)) => Some("has a manifest that cannot be read"),
            Some(Ok(old)) if !old.input_sha256.eq_ignore_ascii_case(&input_sha256) => {
                Some("has the review of other inputs")
            }
            Some(Ok(old)) if self.is_intact(&old)? => return Ok(Saved::Unchanged),
            Some(Ok(_)) => Some("has a report that was edited or deleted"),
        };
        if let Some(conflict) = conflict.filter(|_| !manner.force) {
            let message = format!(
                "{} {conflict}. Add --force to replace it, or choose another --out.",
                self.path.display()
            );
            return Err(Problem::new(Code::Conflict, message));
        }
        if !manner.what_if {
            let report =
                Input::of(REPORT, &Report { design: &design.name, snapshot: &snapshot.name, review });
            let files = vec![Listed { name: REPORT.to_owned(), sha256: report.digest() }];
            fs::create_dir_all(&self.path).map_err(|error| self.failed(error))?;
            let (findings, tools) = (review.findings.len(), review.tool_fingerprints.len());
            self.logged(
                "write",
                &format!("findings={findings} errors={} tools={tools}", review.errors),
                || {
                    self.write(&report)?;
                    self.write(&Input::of(MANIFEST, &Manifest { input_sha256, files }))
                },
            )?;
        }
        Ok(Saved::Written)
    }

    /// `None` if there is no manifest.
    pub fn roll_back(&self, manner: Manner) -> Result<Option<Vec<Removal>>> {
        let Some(manifest) = self.read(MANIFEST)? else { return Ok(None) };
        let manifest: Manifest = serde_json::from_slice(&manifest).map_err(|error| {
            let place = self.path.join(MANIFEST);
            let message = format!(
                "{} cannot be read ({error}), so nothing was removed. Delete the files by hand.",
                place.display()
            );
            Problem::new(Code::InvalidInput, message)
        })?;
        let remove = |name: &str| -> Result<Removal> {
            if !manner.what_if {
                self.logged("remove", name, || fs::remove_file(self.path.join(name)))?;
            }
            Ok(Removal::Removed(name.to_owned()))
        };
        let mut removals = Vec::new();
        for file in manifest.files {
            match self.matches(&file)? {
                Some(true) => removals.push(remove(&file.name)?),
                Some(false) => removals.push(Removal::Kept(file.name)),
                None => {}
            }
        }
        if !removals.iter().any(|removal| matches!(removal, Removal::Kept(_))) {
            removals.push(remove(MANIFEST)?);
        }
        Ok(Some(removals))
    }

    fn is_intact(&self, manifest: &Manifest) -> Result<bool> {
        let lists_the_report = manifest.files.iter().any(|file| file.name == REPORT);
        manifest
            .files
            .iter()
            .try_fold(lists_the_report, |so_far, file| Ok(so_far && self.matches(file)? == Some(true)))
    }

    /// `None` if it is gone. A manifest can be edited, so it is not believed about the log or other folders.
    fn matches(&self, Listed { name, sha256 }: &Listed) -> Result<Option<bool>> {
        if Path::new(name).file_name() != Some(name.as_ref()) || name.eq_ignore_ascii_case(AUDIT_LOG) {
            return Ok(Some(false));
        }
        Ok(self.read(name)?.map(|bytes| digest(&bytes).eq_ignore_ascii_case(sha256)))
    }

    fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        match fs::read(self.path.join(name)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            read => read.map(Some).map_err(|error| self.failed(error)),
        }
    }

    /// Whole, or not at all.
    fn write(&self, file: &Input) -> io::Result<()> {
        let draft = self.path.join(format!(".{}.{}", file.name, std::process::id()));
        fs::write(&draft, &file.bytes).and_then(|()| fs::rename(&draft, self.path.join(&file.name)))
    }

    /// The log is opened first, so that nothing is changed that could not be recorded.
    fn logged(&self, action: &str, detail: &str, change: impl FnOnce() -> io::Result<()>) -> Result<()> {
        let line =
            json!({"utc": jiff::Timestamp::now(), "user": self.user, "action": action, "detail": detail});
        let log = fs::File::options().create(true).append(true).open(self.path.join(AUDIT_LOG));
        log.and_then(|mut log| change().and_then(|()| log.write_all(format!("{line}\n").as_bytes())))
            .map_err(|error| self.failed(error))
    }

    fn failed(&self, error: io::Error) -> Problem {
        let message = format!("{} cannot be used: {error}. Choose another --out.", self.path.display());
        Problem::new(Code::StoreFailed, message)
    }
}
