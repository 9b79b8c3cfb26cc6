//! Finds the faults in a tool's English before it runs.
//!
//! Invariant: an error is what would certainly fail or be unsafe. Anything less sure is a warning.
//! Invariant: a password in the steps is hidden before they are read, so nothing here can repeat it.

mod addresses;
mod filing;
mod names;
mod wording;

use crate::plan::{Command, Plan, Step};
use serde::Serialize;
use steadyhand_core::tool::{CONCEALED, Concealer, Finding, Outline, Tool, find_passwords};

/// `source` is the tool's file, which gives the findings their lines. It may be empty.
pub fn check(tool: &Tool, source: &str) -> Vec<Finding> {
    let subject = Subject::new(tool, source);
    let lints = [wording::check, addresses::check, names::check, filing::check];
    let mut findings: Vec<Finding> = lints.iter().flat_map(|lint| lint(&subject)).collect();
    findings.iter_mut().for_each(|finding| finding.conceal(&subject.concealer));
    findings.sort_by_key(|finding| (finding.severity, finding.line));
    findings.dedup();
    findings
}

/// One step, and how it was read.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Explained {
    /// `instructions` or `verify`.
    pub part: &'static str,
    /// In the file.
    pub line: Option<usize>,
    pub text: String,
    pub read_as: String,
    pub understood: bool,
}

/// How each step of the instructions and of `verify` is read, with any password hidden.
pub fn explain(tool: &Tool, source: &str) -> Vec<Explained> {
    let subject = Subject::new(tool, source);
    let explain_step = |script: &Script, step: &Step| Explained {
        part: script.key,
        line: script.line(step),
        text: subject.concealer.conceal(&step.text),
        read_as: subject.concealer.conceal(&step.to_string()),
        understood: !step.with_inner().into_iter().any(is_unparsed),
    };
    subject
        .scripts()
        .flat_map(|script| script.plan.steps.iter().map(|step| explain_step(script, step)))
        .collect()
}

/// The tool under check.
struct Subject<'a> {
    tool: &'a Tool,
    outline: Outline<'a>,
    concealer: Concealer,
    instructions: Script,
    verify: Option<Script>,
}

impl<'a> Subject<'a> {
    fn new(tool: &'a Tool, source: &'a str) -> Self {
        let outline = Outline::of(source);
        let verify = tool.verify.as_deref();
        Self {
            tool,
            concealer: Concealer::of([source, &tool.instructions, verify.unwrap_or_default()]),
            instructions: Script::new("instructions", &tool.instructions, tool, &outline),
            verify: verify.map(|text| Script::new("verify", text, tool, &outline)),
            outline,
        }
    }

    fn scripts(&self) -> impl Iterator<Item = &Script> {
        std::iter::once(&self.instructions).chain(&self.verify)
    }
}

/// The instructions, or `verify`.
struct Script {
    key: &'static str,
    plan: Plan,
    /// The file's line for each line of the text.
    lines: Vec<Option<usize>>,
    /// The file's line for each password.
    passwords: Vec<Option<usize>>,
}

impl Script {
    fn new(key: &'static str, text: &str, tool: &Tool, outline: &Outline<'_>) -> Self {
        let in_file = outline.text_lines(key);
        let starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1));
        let first_letter = |start: usize| text.len() - text[start..].trim_start_matches([' ', '\t']).len();
        let passwords = find_passwords(text);
        let (mut safe, mut copied) = (String::new(), 0);
        for place in &passwords {
            safe.extend([text.get(copied..place.start).unwrap_or_default(), CONCEALED]);
            copied = copied.max(place.end);
        }
        safe.push_str(&text[copied..]);
        Self {
            key,
            plan: crate::parse(&safe, tool),
            lines: starts.map(|start| in_file.line_at(first_letter(start))).collect(),
            passwords: passwords.iter().map(|place| in_file.line_at(place.start)).collect(),
        }
    }

    fn line(&self, step: &Step) -> Option<usize> {
        *self.lines.get(step.line.checked_sub(1)?)?
    }

    /// Whether all that it does is known, so that it can be said what it does not do.
    fn is_understood(&self) -> bool {
        self.plan.unparsed().is_empty()
    }
}

fn is_unparsed(step: &Step) -> bool {
    matches!(step.command, Command::Unparsed { .. })
}

#[cfg(test)]
mod tests;
