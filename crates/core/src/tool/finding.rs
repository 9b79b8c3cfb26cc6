//! What is wrong with a tool, and how that is shown.

use super::{Concealer, plain_name};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fmt;

const MOST_SHOWN: usize = 50;
const LONGEST_LINE_SHOWN: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    pub severity: Severity,
    /// In the file, counted from 1.
    pub line: Option<usize>,
    pub message: String,
    /// What to do about it.
    pub hint: String,
}

impl Finding {
    pub fn error(line: Option<usize>, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { severity: Severity::Error, line, message: message.into(), hint: hint.into() }
    }

    pub fn warning(line: Option<usize>, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(line, message, hint) }
    }

    pub fn conceal(&mut self, concealer: &Concealer) {
        self.message = concealer.conceal(&self.message);
        self.hint = concealer.conceal(&self.hint);
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            write!(formatter, "Line {line}: ")?;
        }
        write!(formatter, "{} {}", self.message, self.hint)
    }
}

/// Each finding with its line of `source` and its hint beneath. Passwords in the file are hidden.
pub fn render(findings: &[Finding], file_name: &str, source: &str) -> String {
    let source = Concealer::of([source]).conceal(source.trim_start_matches('\u{feff}')).replace("\r\n", "\n");
    let lines: Vec<&str> = source.split(['\n', '\r']).collect();
    let show = |finding: &Finding| {
        let place = match finding.line.and_then(|number| Some((number, lines.get(number.checked_sub(1)?)?))) {
            Some((number, line)) => format!("{file_name}, line {number}\n  {number:>4} | {}", excerpt(line)),
            None => file_name.to_owned(),
        };
        let severity = if finding.is_error() { "error" } else { "warning" };
        format!("{severity}: {}\n  in {place}\n  hint: {}", finding.message, finding.hint)
    };
    let mut shown: Vec<String> = findings.iter().take(MOST_SHOWN).map(show).collect();
    if findings.len() > MOST_SHOWN {
        shown.push("There are more. Put these right, then check again.".to_owned());
    }
    // A file's control characters must not reach a terminal.
    shown.join("\n\n").replace(|c: char| c.is_control() && c != '\n' && c != '\t', "\u{fffd}")
}

fn excerpt(line: &str) -> String {
    match line.char_indices().nth(LONGEST_LINE_SHOWN) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.trim_end().to_owned(),
    }
}

/// The known name that `name` is most likely a slip for.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name: String = plain_name(name).chars().take(80).collect();
    let score = |known: &str| {
        let known = plain_name(known);
        let is_part = name.len().min(known.len()) >= 4 && (known.contains(&name) || name.contains(&known));
        strsim::normalized_damerau_levenshtein(&name, &known).max(if is_part { 0.66 } else { 0.0 })
    };
    let scored = known.into_iter().map(|known| (score(known), known)).filter(|(score, _)| *score >= 0.65);
    scored.min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, known)| known)
}
