//! `steadyhand runs`: shows, exports, audits and resolves the evidence.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, iter};

use crate::flags::word;
use crate::output::{inert_json, json_lines, plain, print, table, text_of};
use clap::{ArgGroup, Subcommand};
use jiff::Timestamp;

use serde_json::{Value, json};
use steadyhand_core::evidence::{Outputs, Status};
use steadyhand_core::{Code, Problem, Result};
use steadyhand_runtime::Home;
use steadyhand_runtime::store::{Audit, Filter, RecordedStep, RunDetail, RunSummary, Store};

/// How many runs or findings are shown to a person who did not ask for a number.
const SCREENFUL: usize = 50;

#[derive(Subcommand)]
pub enum Command {
    /// List runs, newest first
    List {
        /// Print one JSON object a line
        #[arg(long)]
        json: bool,
        /// Only runs with this status, such as unknown or failed
        #[arg(long, value_parser = word::<Status>)]
        status: Option<Status>,
        /// Only runs of the tool with this name or id
        #[arg(long)]
        tool: Option<String>,
        /// At most this many [default: 50 for a table in a terminal, otherwise all]
        #[arg(long, value_name = "N")]
        limit: Option<u32>,
    },
    /// Show a run step by step
    Show {
        /// The run's id, or the start or end of it
        run: String,
        /// Print it as one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Export a run as JSON, or as one HTML file with its screenshots
    Export {
        /// The run's id, or the start or end of it
        run: String,
        /// A file ending in .html or .json [default: JSON on standard output]
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    /// Check that no evidence was changed or removed. Exits 1 if some was
    Audit {
        /// The head that an earlier audit printed, which must still be in the evidence
        #[arg(long, value_name = "HASH")]
        head: Option<String>,
        /// Print the result as one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Say whether the row of an unknown run was filed, once you have looked in the site
    #[command(group = ArgGroup::new("answer").required(true))]
    Resolve {
        /// The run's id, or the start or end of it
        run: String,
        /// The site has the row, so later runs skip it
        #[arg(long, group = "answer")]
        filed: bool,
        /// The site does not have the row, so the next run tries it again
        #[arg(long, group = "answer")]
        not_filed: bool,
        /// An output of the filed row, such as claim_number=WC-1042
        #[arg(long, value_name = "NAME=VALUE", value_parser = output, conflicts_with = "not_filed")]
        output: Vec<(String, Value)>,
    },
}

pub async fn run(command: Command) -> Result<ExitCode> {
    let home = Home::open().await?;
    let store = &home.store;
    let mut exit = ExitCode::SUCCESS;
    let text = match command {
        Command::List { json, status, tool, limit } => {
            let screenful =
                (limit.is_none() && !json && io::stdout().is_terminal()).then_some(SCREENFUL as u32);
            let runs = store.list(&Filter { status, tool, limit: limit.or(screenful) }).await?;
            let cut_short = screenful.is_some() && runs.len() == SCREENFUL;
            let more = if cut_short { "These are the newest. --limit shows more.\n" } else { "" };
            if json { json_lines(&runs) } else { list(&runs) + more }
        }
        Command::Show { run, json: true } => json_lines(&[store.get(&run).await?]),
        Command::Show { run, json: false } => show(&store.get(&run).await?),
        Command::Export { run, out } => export(store, &store.get(&run).await?, out.as_deref()).await?,
        Command::Audit { head, json } => {
            let audit = store.audit(head.as_deref()).await?;
            if !audit.findings.is_empty() {
                exit = ExitCode::FAILURE;
            }
            if json { json_lines(&[audit]) } else { verdict(&audit) }
        }
        Command::Resolve { run, filed, output, .. } => {
            let by = env::var("USER").or_else(|_| env::var("USERNAME")).unwrap_or_else(|_| "a person".into());
            let id = store.settle_unknown(&run, filed.then(|| output.into_iter().collect()), &by).await?;
            let outcome = if filed {
                "filed. Later runs skip its row"
            } else {
                "not filed. The next run tries its row again"
            };
            format!("Run {} is recorded as {outcome}.\n", plain(&id))
        }
    };
    print(&text).map(|()| exit)
}

fn output(text: &str) -> Result<(String, Value), &'static str> {
    let pair = text.split_once('=').filter(|(name, _)| !name.trim().is_empty());
    pair.map(|(name, value)| (name.trim().to_owned(), value.into())).ok_or("write it as NAME=VALUE")
}

fn list(runs: &[RunSummary]) -> String {
    if runs.is_empty() {
        return "No runs found.\n".into();
    }
    let rows = runs.iter().map(|run| {
        let row = run.row.map(|row| row.to_string()).unwrap_or_default();
        let result = run.error.as_ref().map_or_else(|| outputs(&run.outputs), |error| error.code.to_string());
        let result = console::truncate_str(&plain(&result), 60, "…").into_owned();
        [run.run.clone(), local_time(run.started_at), run.tool.clone(), row, run.status.to_string(), result]
    });
    table(["RUN", "STARTED", "TOOL", "ROW", "STATUS", "RESULT"], rows)
}

fn show(run: &RunDetail) -> String {
    let inputs = run.inputs.iter().map(|(name, value)| (name, value.clone()));
    let summary = labelled(
        "",
        [
            ("run", Some(run.run.clone())),
            ("tool", Some(run.tool.clone())),
            ("row", run.row.map(|row| row.to_string())),
            ("status", Some(run.status.to_string())),
            ("resolved by", run.resolved_by.clone()),
            ("purged", run.purged.as_ref().map(ToString::to_string)),
            ("error", run.error.as_ref().map(ToString::to_string)),
            ("inputs", Some(pairs(inputs))),
            ("outputs", Some(outputs(&run.outputs))),
            ("started", Some(local_time(run.started_at))),
            ("ended", run.ended_at.map(local_time)),
            ("cost", Some(run.cost.to_string())),
        ],
    );
    iter::once(summary).chain(run.steps.iter().map(show_step)).collect()
}

fn show_step(RecordedStep { step, screenshot, .. }: &RecordedStep) -> String {
    let details = labelled(
        "     ",
        [
            ("value", step.value.clone()),
            ("fields", Some(pairs(step.fields.iter().map(|field| (&field.name, field.value.clone()))))),
            ("reason", Some(step.reason.clone())),
            ("verdict", Some(text_of(&json!(step.verdict)))),
            ("result", Some(step.result.clone())),
            ("error", step.error.as_ref().map(ToString::to_string)),
            ("coordinates", step.point.map(|point| format!("{}, {}", point.x, point.y))),
            ("page", Some(step.url.clone())),
            ("time", Some(format!("{}, for {} ms", local_time(step.started_at), step.duration_ms))),
            ("screenshot", screenshot.as_ref().map(|path| path.display().to_string())),
        ],
    );
    format!("\n{:>3}. {} {}\n{details}", step.number, step.kind, plain(&step.target))
}

async fn export(store: &Store, run: &RunDetail, out: Option<&Path>) -> Result<String> {
    let json = || inert_json(format!("{:#}\n", json!(run)));
    let Some(out) = out else { return Ok(json()) };
    let wrong = |why: String| Problem::new(Code::InvalidInput, format!("{} {why}", out.display()));
    let contents = match out.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("html" | "htm") => store.replay(run).await?,
        Some("json") => json(),
        _ => return Err(wrong("is neither kind of export. Give a name that ends in .html or .json".into())),
    };
    std::fs::write(out, contents)
        .map_err(|error| wrong(format!("could not be written: {error}. Choose another place")))?;
    Ok(format!("Wrote {}\n", out.display()))
}

fn verdict(Audit { runs, entries, screenshots, head, findings }: &Audit) -> String {
    let checked = format!("runs: {runs}, signed entries: {entries}, screenshots: {screenshots}");
    if findings.is_empty() {
        return format!("The evidence is intact ({checked}).\nHead: {head}\n");
    }
    let shown: String =
        findings.iter().take(SCREENFUL).map(|one| format!("  {}\n", plain(&one.to_string()))).collect();
    let rest = match findings.len().saturating_sub(SCREENFUL) {
        0 => String::new(),
        rest => format!("  and {rest} more, which --json lists\n"),
    };
    format!(
        "The evidence was tampered with or damaged ({checked}):\n{shown}{rest}\
         Check these runs against the site's own records, and keep a copy of the home folder as it is.\n"
    )
}

fn outputs(outputs: &Outputs) -> String {
    pairs(outputs.iter().map(|(name, value)| (name, text_of(value))))
}

fn pairs<'a>(pairs: impl Iterator<Item = (&'a String, String)>) -> String {
    pairs.map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(", ")
}

fn labelled<const N: usize>(indent: &str, lines: [(&str, Option<String>); N]) -> String {
    let given =
        lines.into_iter().filter_map(|(label, text)| Some((label, text.filter(|text| !text.is_empty())?)));
    given.map(|(label, text)| format!("{indent}{label:<12} {}\n", plain(&text))).collect()
}

fn local_time(at: Timestamp) -> String {
    at.to_zoned_datetime(jiff::tz::TimeZone::system()).strftime("%Y-%m-%d %H:%M:%S").to_string()
}
