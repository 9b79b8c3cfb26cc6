//! What `run` prints: results on standard output, and progress on standard error.

use crate::output::{count, json_lines, plain, print, text_of};
use crate::terminal::tell;
use console::style;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::collections::BTreeMap;
use std::path::Path;
use std::time::Instant;
use steadyhand_core::Problem;
use steadyhand_core::cost::Usage;
use steadyhand_core::evidence::Status;
use steadyhand_runtime::engine::Report;

pub struct Progress {
    bar: ProgressBar,
    json: bool,
    is_batch: bool,
    show_skipped: bool,
    started: Instant,
}

impl Progress {
    pub fn new(json: bool, is_batch: bool, show_skipped: bool) -> Self {
        let style = ProgressStyle::with_template("{bar:32} {pos}/{len} rows, about {eta} left")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        Self {
            bar: ProgressBar::hidden().with_style(style),
            json,
            is_batch,
            show_skipped,
            started: Instant::now(),
        }
    }

    pub fn start(&self, rows: usize) {
        self.bar.reset();
        self.bar.set_length(rows as u64);
        self.set_visible(true);
    }

    /// The bar steps aside while a person is asked something.
    pub fn set_visible(&self, visible: bool) {
        if !visible {
            self.bar.set_draw_target(ProgressDrawTarget::hidden());
            let _ = console::Term::stderr().clear_line();
        } else if self.is_batch {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
    }

    pub fn tell(&self, text: &str) {
        self.bar.suspend(|| tell(text));
    }

    pub fn show(&self, report: &Report) {
        self.bar.inc(1);
        let never_started = self.is_batch && report.status == Status::Cancelled && report.run.is_none();
        let text = if self.json {
            json_lines(&[Report { row: report.row.or(Some(1)), ..report.clone() }])
        } else if never_started || report.status == Status::Skipped && !self.show_skipped {
            return;
        } else {
            self.describe(report)
        };
        // The journal has every outcome, so a closed or full output stops no row half-way.
        if let Err(problem) = self.bar.suspend(|| print(&text)) {
            self.tell(&problem.message);
        }
    }

    fn describe(&self, report: &Report) -> String {
        let status = style(format!("{:<9}", report.status.to_string()));
        let status = match report.status {
            Status::Completed | Status::Rehearsed => status.green(),
            Status::Skipped | Status::Cancelled => status.dim(),
            Status::Unknown => status.yellow(),
            _ => status.red(),
        };
        let output = |(name, value): (&String, &serde_json::Value)| format!("{name}: {}", text_of(value));
        let details = report
            .outputs
            .iter()
            .map(output)
            .chain(report.error.iter().map(Problem::to_string))
            .chain(report.note.clone());
        let details: Vec<String> = details.map(|detail| plain(&detail)).collect();
        match report.row {
            Some(row) => format!("row {row:<4} {status}  {}\n", details.join("  ")),
            None => format!(
                "{status}\n{}",
                details.iter().map(|detail| format!("{detail}\n")).collect::<String>()
            ),
        }
    }

    pub fn finish(&self, stopped: Option<Problem>) {
        self.bar.finish_and_clear();
        stopped.inspect(|problem| tell(&problem.message));
    }

    /// One table for each address that would be written to, with a line for each row.
    pub fn show_rehearsal<'a>(&self, reports: impl Iterator<Item = &'a Report>) {
        let mut tables: Vec<(String, Vec<String>, Vec<Vec<String>>)> = Vec::new();
        for (row, write) in
            reports.flat_map(|report| report.would_send.iter().map(|write| (report.row.unwrap_or(1), write)))
        {
            let title = format!("{} {}", write.method, write.url);
            let at = tables.iter().position(|(known, ..)| *known == title).unwrap_or_else(|| {
                tables.push((title, vec!["row".to_owned()], Vec::new()));
                tables.len() - 1
            });
            let (_, header, lines) = &mut tables[at];
            let mut line = vec![row.to_string()];
            for field in &write.fields {
                let column =
                    header.iter().skip(1).position(|name| *name == field.name).unwrap_or_else(|| {
                        header.push(field.name.clone());
                        header.len() - 2
                    }) + 1;
                line.resize(line.len().max(column + 1), String::new());
                line[column] = if line[column].is_empty() {
                    field.value.clone()
                } else {
                    format!("{}, {}", line[column], field.value)
                };
            }
            lines.push(line);
        }
        for (title, header, lines) in tables {
            let text = format!("\nWould send {}\n{}", plain(&title), crate::output::table_of(header, lines));
            if self.json || print(&text).is_err() {
                tell(&text);
            }
        }
    }

    pub fn sum_up(&self, reports: &[Report], written: Option<&Path>) {
        let mut totals = BTreeMap::<Status, usize>::new();
        reports.iter().for_each(|report| *totals.entry(report.status).or_default() += 1);
        if self.is_batch {
            let parts: Vec<String> = totals.iter().map(|(status, rows)| format!("{rows} {status}")).collect();
            tell(&format!(
                "{} in {:.1} s: {}.",
                count(reports.len(), "row"),
                self.started.elapsed().as_secs_f64(),
                parts.join(", ")
            ));
        }
        let mut cost = Usage::default();
        reports.iter().for_each(|report| cost += report.cost);
        if !cost.is_nothing() {
            tell(&format!("It cost {cost}."));
        }
        if totals.contains_key(&Status::Rehearsed) {
            tell("This was a rehearsal: nothing was filed.");
        }
        if let Some(path) = written {
            tell(&format!("The results are in {}.", path.display()));
        }
        if let Some(run) =
            reports.iter().filter(|report| !report.status.is_success()).find_map(|report| report.run.as_ref())
        {
            tell(&format!("To see what happened: steadyhand runs show {run}"));
        }
    }
}
