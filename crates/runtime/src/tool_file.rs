//! A tool file on disk.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use steadyhand_core::journal::{Identity, Mismatch, digest};
use steadyhand_core::tool::{self, Finding, MAX_BYTES, Tool};
use steadyhand_core::{Code, Problem, Result};
use steadyhand_engine::Job;
use steadyhand_reader::Reader;

#[derive(Debug, Clone)]
pub struct ToolFile {
    pub path: PathBuf,
    pub source: String,
    pub tool: Tool,
}

impl ToolFile {
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let source = Self::read(path)?;
        let tool = tool::parse(&source).map_err(|findings| faulty(&findings, path, &source))?;
        Ok(Self { path: path.to_owned(), source, tool })
    }

    /// The file's text. Reading stops just past the size that parsing refuses.
    pub fn read(path: &Path) -> Result<String> {
        let mut bytes = Vec::new();
        std::fs::File::open(path)
            .and_then(|file| file.take(2 * MAX_BYTES as u64 + 4).read_to_end(&mut bytes))
            .map_err(|error| {
                Problem::new(
                    Code::InvalidTool,
                    format!(
                        "{} cannot be read: {error}. `steadyhand new` starts a tool file.",
                        path.display()
                    ),
                )
            })?;
        let mut detector = chardetng::EncodingDetector::new(chardetng::Iso2022JpDetection::Deny);
        detector.feed(&bytes, true);
        Ok(detector.guess(None, chardetng::Utf8Detection::Allow).decode(&bytes).0.into_owned())
    }

    /// Refuses steps that could not run on any page. What the gate would refuse is left to the gate.
    /// `has_help` says that a model or a recipe can stand in for steps that are not plain.
    pub fn ensure_readable(&self, has_help: bool) -> Result<()> {
        let Some(fault) = fault_of(Arc::new(self.tool.clone()), has_help) else { return Ok(()) };
        let mut findings = steadyhand_reader::check(&self.tool, &self.source);
        findings.retain(|finding| {
            finding.is_error() && (self.tool.model.is_none() || fault.code != Code::ModelNotSupported)
        });
        Err(if findings.is_empty() { fault } else { faulty(&findings, &self.path, &self.source) })
    }

    /// Saves a person's answer, with one of `tool::edit`, into the file as it is on disk now.
    pub fn amend(path: &Path, edit: impl FnOnce(&str) -> Result<String>) -> Result<Self> {
        std::fs::write(path, edit(&Self::read(path)?)?).map_err(|error| {
            Problem::new(
                Code::InvalidTool,
                format!("The answer cannot be saved in {}: {error}.", path.display()),
            )
        })?;
        Self::load(path)
    }

    pub fn identity(&self) -> Identity {
        identity_of(&self.tool, self.path.canonicalize().as_ref().unwrap_or(&self.path).display().to_string())
    }
}

pub(crate) fn fault_of(tool: Arc<Tool>, has_help: bool) -> Option<Problem> {
    let needs_help = steadyhand_reader::parse(&tool.instructions, &tool).needs_model(&tool);
    let verifier = tool.verify.as_ref().map(|_| Reader::verifying(tool.clone()));
    let readers = (!needs_help).then(|| Reader::new(tool)).into_iter().chain(verifier);
    let unhelped = || {
        let message = "These steps need a model that can work a whole job, and the one named only picks among \
                           candidates. Write plain steps, name a larger model, or set `drives: true` for it in models.yaml.";
        (needs_help && !has_help).then(|| Problem::new(Code::ModelNotSupported, message))
    };
    readers.into_iter().find_map(|reader| reader.fault().cloned()).or_else(unhelped)
}

pub(crate) fn identity_of(tool: &Tool, path: String) -> Identity {
    let mut key = tool.key.clone();
    key.sort();
    Identity { scope: Job::scope_of(tool), path, instructions_digest: digest(&tool.instructions), key }
}

/// It files rows, and has no `key` to tell one from another.
pub fn lacks_key(tool: &Tool) -> bool {
    tool.key.is_empty()
        && tool.guardrails.reads.is_empty()
        && steadyhand_reader::parse(&tool.instructions, tool).submits()
}

pub fn what_changed(mismatch: &Mismatch) -> String {
    let counted = |rows: &u64| format!("{rows} row{}", if *rows == 1 { "" } else { "s" });
    match mismatch {
        Mismatch::Key { was, rows } => {
            format!(
                "This tool has filed {} with the key [{}], and its key has changed.",
                counted(rows),
                was.join(", ")
            )
        }
        Mismatch::Id { was, rows } => {
            format!(
                "This job has filed {} under the name or id \"{was}\", and that has changed.",
                counted(rows)
            )
        }
    }
}

fn faulty(findings: &[Finding], path: &Path, source: &str) -> Problem {
    Problem::new(Code::InvalidTool, tool::render(findings, &path.display().to_string(), source))
}
