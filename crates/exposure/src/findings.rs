//! What a review finds.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ExposureSeverity")]
pub enum Severity {
    Error,
    Warning,
    Info,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "PascalCase")]
#[schemars(rename = "ExposureFinding")]
pub struct Finding {
    pub severity: Severity,
    pub rule: String,
    /// A server, `server/tool`, or a computer-use tool.
    pub target: String,
    pub message: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "PascalCase")]
pub struct Fingerprinted {
    pub server: String,
    pub tool: String,
    pub sha256: String,
}

/// It has the keys of the report file.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "ExposureReview")]
pub struct Review {
    pub errors: usize,
    pub warnings: usize,
    /// In the order of the rules.
    pub findings: Vec<Finding>,
    pub tool_fingerprints: Vec<Fingerprinted>,
}

impl Review {
    pub fn note(&mut self, severity: Severity, rule: &str, target: &str, message: impl Into<String>) {
        self.errors += usize::from(severity == Severity::Error);
        self.warnings += usize::from(severity == Severity::Warning);
        let (rule, target) = (rule.to_owned(), target.to_owned());
        self.findings.push(Finding { severity, rule, target, message: message.into() });
    }

    /// As text, by severity, rule and target.
    pub fn sorted(&self) -> Vec<&Finding> {
        let mut findings: Vec<&Finding> = self.findings.iter().collect();
        findings
            .sort_by_cached_key(|own| (format!("{:?}", own.severity), &own.rule, own.target.to_lowercase()));
        findings
    }
}
