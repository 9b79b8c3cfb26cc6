//! `steadyhand run`: one run or a batch, from the checks before it to the result sheet.

mod prepare;
mod progress;
mod reviewer;

pub use reviewer::wording;

pub use prepare::register;

use crate::flags::name_and_value;
use crate::output::count;
use crate::signals::{self, Stops};
use crate::terminal::{self, tell};
use parking_lot::Mutex;
use prepare::Work;
use progress::Progress;
use reviewer::Reviewer;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use steadyhand_core::evidence::{Evidence, Status};
use steadyhand_core::journal::History;
use steadyhand_core::tool::{Tool, edit};
use steadyhand_core::{Code, Problem, Result};
use steadyhand_runtime::engine::{Report, Row, Settings, run_batch};
use steadyhand_runtime::{Cast, Home, Runner, ToolFile};
use tokio_util::sync::CancellationToken;

#[derive(clap::Args, Default)]
pub struct Args {
    /// The tool file
    tool: PathBuf,
    /// A value for an input; with --rows, for every row
    #[arg(long = "input", value_name = "NAME=VALUE", value_parser = name_and_value)]
    inputs: Vec<(String, String)>,
    /// Do the job once for each row of this sheet (CSV, TSV, xlsx, xls, ods or JSON Lines)
    #[arg(long, value_name = "SHEET")]
    rows: Option<PathBuf>,
    /// The worksheet to read, where the workbook has several
    #[arg(long, value_name = "NAME", requires = "rows", alias = "sheet")]
    worksheet: Option<String>,
    /// Write a copy of the sheet with each row's outputs and status
    #[arg(long, value_name = "SHEET")]
    out: Option<PathBuf>,
    /// Print one JSON line for each run
    #[arg(long)]
    json: bool,
    /// Go through the site with every write held back, and show what would be sent
    #[arg(long)]
    rehearse: bool,
    /// Work this many rows at once, each in a browser of its own
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=32))]
    parallel: Option<u8>,
    /// Start at most this many rows a minute
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    rate: Option<u32>,
    /// File a row whose key was filed with other values; a single run is filed again even if it is the same
    #[arg(long)]
    again: bool,
    /// Run the good rows of a sheet that has bad ones
    #[arg(long)]
    skip_invalid: bool,
    /// After a change of `key` or `id`: carry the filed rows over, or treat every row as new
    #[arg(long, value_name = "keep|fresh", value_parser = history)]
    history: Option<History>,
    /// PROVIDER/MODEL or builtin, in place of the tool's own
    #[arg(long, value_name = "M")]
    model: Option<String>,
    /// Skip the first clicks of later rows, once they are proved only to lead to one address
    #[arg(long)]
    shortcuts: bool,
    /// Show the browser
    #[arg(long)]
    headed: bool,
}

fn history(text: &str) -> Result<History, String> {
    match text {
        "keep" => Ok(History::Keep),
        "fresh" => Ok(History::Fresh),
        _ => Err("write keep or fresh".to_owned()),
    }
}

impl Args {
    pub fn for_sheet(tool: &Path, rows: &Path, out: &Path, headed: bool) -> Self {
        let (rows, out) = (Some(rows.to_owned()), Some(out.to_owned()));
        Self { tool: tool.to_owned(), rows, out, headed, history: Some(History::Fresh), ..Self::default() }
    }

    /// The tool as the flags change it.
    fn adjust(&self, tool: &Tool) -> Arc<Tool> {
        let mut tool = tool.clone();
        tool.model = self.model.clone().or(tool.model).filter(|model| model != "builtin");
        tool.shortcuts |= self.shortcuts;
        tool.guardrails.rows_per_minute = self.rate.into_iter().chain(tool.guardrails.rows_per_minute).min();
        Arc::new(tool)
    }
}

pub async fn run(args: Args) -> Result<ExitCode> {
    match execute(args, true).await {
        Ok(reports) if reports.iter().all(|report| report.status.is_success()) => Ok(ExitCode::SUCCESS),
        Ok(_) => Ok(ExitCode::FAILURE),
        Err(problem) if problem.code == Code::BatchStopped => {
            tell(&format!("error: {}", problem.message));
            Ok(ExitCode::FAILURE)
        }
        Err(problem) => Err(problem),
    }
}

/// Gives each row's last report, in the sheet's order. `BatchStopped` is the only error that can
/// come after rows have run.
pub async fn execute(args: Args, show_skipped: bool) -> Result<Vec<Report>> {
    let file = ToolFile::load(&args.tool)?;
    let home = Home::open().await?;
    let meanings = crate::models::meanings();
    let cast = home.cast(args.adjust(&file.tool), meanings.clone()).await?;
    if cast.has_outdated_recipe() {
        tell(&format!("note: {}", crate::recipes::OUTDATED));
    }
    ToolFile { tool: Tool::clone(&args.adjust(&file.tool)), ..file }
        .ensure_readable(cast.can_do_the_job())?;
    let mut work = Work::prepare(&args).await?;
    // Her answers may have changed the tool.
    let cast = home.cast(args.adjust(&work.file.tool), meanings).await?;
    register(&work.file, &home, args.history).await?;
    let progress = Arc::new(Progress::new(args.json, work.is_batch(), show_skipped));
    let reviewer = Reviewer { home: home.clone(), tool_path: args.tool.clone(), progress: progress.clone() };
    let mut session = Session {
        runner: Runner::new(&home, Arc::new(reviewer), args.headed)?,
        settings: Settings {
            batch: work.is_batch().then(|| uuid::Uuid::now_v7().to_string()),
            rehearse: args.rehearse,
            ..Settings::default()
        },
        cast,
        stops: signals::listen()?,
        reports: Mutex::default(),
        args: &args,
        progress: &progress,
    };
    let invalid = work.invalid_rows();
    // Only a rehearsal comes back to the same rows.
    let rows = if args.rehearse { work.rows() } else { work.take_rows() };
    session.pass(&work, rows, invalid).await?;
    let later = session.follow_up(&mut work).await;

    let reports: Vec<Report> = session.reports.into_inner().into_values().collect();
    let written = args.out.as_deref().map(|out| work.write_results(out, &reports)).transpose();
    let stored = home.store.flush().await;
    progress.sum_up(&reports, written.as_ref().ok().and_then(Option::as_deref));
    later.and(written).and(stored).map_err(|problem| Problem::new(Code::BatchStopped, problem.message))?;
    Ok(reports)
}

/// The passes over a sheet that one command makes.
struct Session<'a> {
    args: &'a Args,
    runner: Runner,
    cast: Cast,
    settings: Settings,
    stops: Stops,
    progress: &'a Progress,
    reports: Mutex<BTreeMap<Option<usize>, Report>>,
}

impl Session<'_> {
    async fn pass(&mut self, work: &Work, rows: Vec<Row>, invalid: Vec<Report>) -> Result<()> {
        let tool = self.args.adjust(&work.file.tool);
        let job = self.runner.job(tool, self.settings.clone()).await?;
        self.progress.start(rows.len() + invalid.len());
        let on_report = |report: Report| {
            self.progress.show(&report);
            self.reports.lock().insert(report.row, report);
        };
        invalid.into_iter().for_each(on_report);
        let deciders = || self.cast.deciders();
        let lanes = self.args.parallel.map_or(1, usize::from);
        let numbers: Vec<_> = rows.iter().map(|row| row.number).collect();
        let stopped = tokio::select! {
            stopped = run_batch(&job, rows, lanes, &deciders, &on_report) => stopped,
            () = second_stop(&mut self.stops, &self.settings.stop, self.progress) => {
                let message = "It was stopped at once. Run the same command to see where this row stands.";
                let mut reports = self.reports.lock();
                for number in numbers {
                    let cut_short = || Report::idle(number, Status::Cancelled, Some(Problem::new(Code::Cancelled, message)));
                    reports.entry(number).or_insert_with(cut_short);
                }
                None
            }
        };
        self.progress.finish(stopped.filter(|_| work.is_batch()));
        Ok(())
    }

    /// What a person at the terminal can settle once the rows have been through the site.
    async fn follow_up(&mut self, work: &mut Work) -> Result<()> {
        let stop = self.settings.stop.clone();
        while !self.args.json && !stop.is_cancelled() && self.ask_for_site_words().await? {
            *work = Work::prepare(self.args).await?;
            let rows = self.rows_that(work, |status| matches!(status, Status::Failed | Status::Cancelled));
            self.pass(work, rows, Vec::new()).await?;
        }
        if !self.args.rehearse {
            return Ok(());
        }
        self.progress.show_rehearsal(self.reports.lock().values());
        let rows = self.rows_that(work, |status| status == Status::Rehearsed);
        let question = format!("Send {} for real, exactly as shown?", count(rows.len(), "row"));
        let sends = rows.iter().any(|row| !row.approved.is_empty()) && !stop.is_cancelled();
        if sends && self.unless_stopped(terminal::confirm(&question)).await == Some(true) {
            work.file = ToolFile::load(&self.args.tool)?;
            self.settings = Settings { rehearse: false, confirm_writes: true, ..self.settings.clone() };
            self.pass(work, rows, Vec::new()).await?;
        }
        Ok(())
    }

    fn rows_that(&self, work: &Work, ended: impl Fn(Status) -> bool) -> Vec<Row> {
        let reports = self.reports.lock();
        let again = |row: Row| {
            let report = reports.get(&row.number).filter(|report| ended(report.status))?;
            let approved =
                if report.status == Status::Rehearsed { report.would_send.clone() } else { Vec::new() };
            Some(Row { approved, ..row })
        };
        work.rows().into_iter().filter_map(again).collect()
    }

    /// Asks once for each value that a list did not offer, and says whether any answer was saved.
    async fn ask_for_site_words(&mut self) -> Result<bool> {
        let mut unmatched: Vec<_> =
            self.reports.lock().values_mut().filter_map(|report| report.not_offered.take()).collect();
        unmatched.sort_by(|a, b| (&a.input, &a.value).cmp(&(&b.input, &b.value)));
        unmatched.dedup_by(|a, b| (&a.input, &a.value) == (&b.input, &b.value));
        let mut saved = false;
        for miss in unmatched {
            let question =
                format!("The site does not offer \"{}\" for {}. Is it one of these?", miss.value, miss.input);
            let Some(choice) = self.unless_stopped(terminal::choose(&question, &miss.choices)).await else {
                return Ok(false);
            };
            if let Some(choice) = choice {
                ToolFile::amend(&self.args.tool, |text| {
                    edit::add_value(text, &miss.input, &miss.value, &miss.choices[choice])
                })?;
                saved = true;
            }
        }
        Ok(saved)
    }

    async fn unless_stopped<T>(&mut self, question: impl Future<Output = T>) -> Option<T> {
        tokio::select! {
            answer = question => Some(answer),
            () = self.stops.next() => {
                self.settings.stop.cancel();
                None
            }
        }
    }
}

/// The first request to stop lets a row that has been sent finish; the second waits for nothing.
async fn second_stop(stops: &mut Stops, stop: &CancellationToken, progress: &Progress) {
    stops.next().await;
    stop.cancel();
    progress.tell("Stopping. A row that has been sent is finished first; Ctrl-C again stops at once.");
    stops.next().await;
}
