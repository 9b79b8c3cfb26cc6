//! `steadyhand check`: shows how a tool's steps are read, and what is wrong with them.

use crate::output::{count, json_lines, plain, print};
use serde_json::json;
use std::path::PathBuf;
use std::process::ExitCode;
use steadyhand_core::Result;
use steadyhand_core::tool::{self, Finding};
use steadyhand_runtime::ToolFile;
use steadyhand_runtime::reader::{self, Explained};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The tool file
    tool: PathBuf,
    /// Print the steps, websites and findings as one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Default)]
struct Report {
    steps: Vec<Explained>,
    websites: Vec<String>,
    apps: Vec<String>,
    findings: Vec<Finding>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let source = ToolFile::read(&args.tool)?;
    let report = match tool::parse(&source) {
        Ok(tool) => Report {
            steps: reader::explain(&tool, &source),
            websites: tool.websites().into_iter().map(String::from).collect(),
            apps: tool.apps(),
            findings: reader::check(&tool, &source),
        },
        Err(findings) => Report { findings, ..Report::default() },
    };
    let ok = !report.findings.iter().any(Finding::is_error);
    let text = if args.json {
        let Report { steps, websites, apps, findings } = report;
        json_lines(&[
            json!({ "ok": ok, "steps": steps, "websites": websites, "apps": apps, "findings": findings }),
        ])
    } else {
        report.describe(&args.tool.display().to_string(), &source) + "\n"
    };
    print(&text)?;
    Ok(ExitCode::from(if ok { 0 } else { 2 }))
}

impl Report {
    fn describe(&self, file_name: &str, source: &str) -> String {
        let mut paragraphs: Vec<String> = self.steps.chunk_by(|a, b| a.part == b.part).map(steps).collect();
        if !self.steps.is_empty() {
            let websites =
                if self.websites.is_empty() { "none".to_owned() } else { self.websites.join(", ") };
            paragraphs.push(format!("Websites allowed: {websites}"));
            paragraphs
                .extend((!self.apps.is_empty()).then(|| format!("Apps allowed: {}", self.apps.join(", "))));
        }
        if !self.findings.is_empty() {
            paragraphs.push(tool::render(&self.findings, file_name, source));
        }
        let errors = self.findings.iter().filter(|finding| finding.is_error()).count();
        paragraphs.push(match (errors, self.findings.len() - errors) {
            (0, 0) => "No faults found. To try it on the site without filing anything, add --rehearse to `steadyhand run`.".to_owned(),
            (errors, warnings) => format!("{} and {}.", count(errors, "error"), count(warnings, "warning")),
        });
        paragraphs.join("\n\n")
    }
}

fn steps(part: &[Explained]) -> String {
    let heading = part.first().map(|step| format!("How `{}` is read, by line:", step.part));
    let lines = part.iter().map(|step| {
        let line = step.line.map(|line| line.to_string()).unwrap_or_default();
        format!("  {line:>4} | {}\n       -> {}", plain(&step.text), plain(&step.read_as))
    });
    heading.into_iter().chain(lines).collect::<Vec<_>>().join("\n")
}
