//! Spreads rows over lanes, and stops when going on would do harm or no good.

use crate::job::{Deciders, Job};
use crate::lane::Lane;
use crate::report::{Report, Row};
use crate::rows::digests;
use futures_util::future::join_all;
use parking_lot::Mutex;
use std::collections::{BTreeSet, HashMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;
use steadyhand_core::evidence::Status;
use steadyhand_core::journal::{digest, row_key};
use steadyhand_core::value::Value;
use steadyhand_core::{Code, Problem};
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

/// How many like failures in a row stop a batch.
const MOST_FAILURES: usize = 5;
/// Failures whose words differ may be the rows' own fault, so the site gets more tries.
const MOST_VARIED_FAILURES: usize = 10;
/// How many rows the journal is asked about at once, in a stretch of filed ones.
const MOST_AHEAD: usize = 128;
/// How often one row is put back after faults that were not its own.
const MOST_PUT_BACK: u32 = 5;
const STORE_PAUSE: Duration = Duration::from_millis(500);

struct Queued {
    row: Row,
    /// The number of the earlier row that it repeats exactly.
    repeats: Option<usize>,
    put_back: u32,
}

struct Batch<'a> {
    job: &'a Arc<Job>,
    /// Held while looking ahead, so that rows start in the sheet's order.
    rows: tokio::sync::Mutex<VecDeque<Queued>>,
    streak: Mutex<Streak>,
    /// Wakes the lanes that wait for a machine, which may no longer need one.
    moved: Notify,
    /// Set once a row has really run, so that a wrong password is tried by one lane only.
    proven: CancellationToken,
    on_report: &'a (dyn Fn(Report) + Sync),
}

#[derive(Default)]
struct Streak {
    /// The failures since the last row that went well, as long as they share a code.
    failures: Vec<Problem>,
    stopped: Option<Problem>,
}

/// Reports every row once, as it ends. Gives the reason if the batch stopped itself.
pub async fn run_batch(
    job: &Arc<Job>,
    rows: Vec<Row>,
    lanes: usize,
    deciders: &(dyn Fn() -> Deciders + Sync),
    on_report: &(dyn Fn(Report) + Sync),
) -> Option<Problem> {
    let batch = Batch {
        rows: tokio::sync::Mutex::new(mark_repeats(job, rows).into()),
        streak: Mutex::default(),
        moved: Notify::new(),
        proven: CancellationToken::new(),
        job,
        on_report,
    };
    let lanes = lanes.min(job.tool.guardrails.parallel_runs.map_or(usize::MAX, |most| most as usize));
    join_all((0..lanes.max(1)).map(|index| batch.work(index, deciders()))).await;
    batch.streak.into_inner().stopped
}

/// Pairs each row with the earlier one that it repeats exactly. Of rows that share a key, only the
/// last may be filed again, or each `--again` would file them all in turn.
fn mark_repeats(job: &Job, mut rows: Vec<Row>) -> Vec<Queued> {
    let mut first_with_values = HashMap::new();
    let mut last_with_key = HashMap::new();
    let mut repeats = vec![None; rows.len()];
    for index in sharing_a_key(&job.tool.key, &rows) {
        let values = digests(&rows[index].inputs);
        let first = *first_with_values.entry(digest(&format!("{values:?}"))).or_insert(index);
        if first != index {
            repeats[index] = rows[first].number;
            rows[index].again = false;
        } else if let Some(earlier) = last_with_key.insert(row_key(&job.tool.key, &values), index) {
            rows[earlier].again = false;
        }
    }
    rows.into_iter().zip(repeats).map(|(row, repeats)| Queued { row, repeats, put_back: 0 }).collect()
}

/// The places of the rows whose key another row has too, in order.
fn sharing_a_key(key: &[String], rows: &[Row]) -> BTreeSet<usize> {
    let (mut first_with_key, mut sharing) = (HashMap::new(), BTreeSet::new());
    for (index, row) in rows.iter().enumerate().filter(|_| !key.is_empty()) {
        let text = |name| row.inputs.get(name).map(Value::canonical).unwrap_or_default();
        let first = *first_with_key.entry(key.iter().map(text).collect::<String>()).or_insert(index);
        if first != index {
            sharing.extend([first, index]);
        }
    }
    sharing
}

impl Batch<'_> {
    async fn work(&self, index: usize, mut deciders: Deciders) {
        if index > 0 {
            self.proven.cancelled().await;
        }
        let mut lane = Lane::new(self.job.clone());
        while let Some(Queued { row, repeats, put_back }) = self.next_row(&mut lane).await {
            let report = match (self.why_stopped(), repeats) {
                (Some(problem), _) => lane
                    .recall(&row)
                    .await
                    .unwrap_or_else(|| Report::idle(row.number, Status::Cancelled, Some(problem))),
                (None, Some(_)) => {
                    let report = lane.recall(&row).await;
                    noted(report.unwrap_or_else(|| Report::idle(row.number, Status::Skipped, None)), repeats)
                }
                (None, None) => lane.do_row(&row, &mut deciders).await,
            };
            if let Some(look_up) = lane.rejected_look_up.take() {
                self.streak.lock().add(&look_up);
            }
            if put_back < MOST_PUT_BACK && self.deserves_another_try(&lane, &report).await {
                self.rows.lock().await.push_front(Queued { row, repeats, put_back: put_back + 1 });
                continue;
            }
            let was_skipped = report.status == Status::Skipped;
            self.report(report);
            if was_skipped {
                self.skip_filed_rows(&lane).await;
            }
        }
        self.proven.cancel();
        lane.close().await;
    }

    /// A lane takes no row before it has a machine to do it on.
    async fn next_row(&self, lane: &mut Lane) -> Option<Queued> {
        if lane.lacks_seat() {
            lane.close().await;
            tokio::select! {
                biased;
                () = self.nothing_to_run() => {}
                seated = lane.take_seat() => if let Err(why) = seated {
                    self.streak.lock().stopped.get_or_insert(why);
                },
            }
        }
        let next = self.rows.lock().await.pop_front();
        self.moved.notify_waiters();
        next
    }

    async fn nothing_to_run(&self) {
        loop {
            let moved = self.moved.notified();
            if self.why_stopped().is_some() || self.rows.lock().await.is_empty() {
                return;
            }
            moved.await;
        }
    }

    /// Its machine was lost, or the store was out of order, which is waited out here. The journal
    /// still decides whether the row may be sent.
    async fn deserves_another_try(&self, lane: &Lane, report: &Report) -> bool {
        let Job { parts, settings, scope, tool, .. } = self.job.as_ref();
        match (report.status, report.error.as_ref().map(|problem| problem.code)) {
            (Status::Failed, Some(Code::StoreFailed)) if settings.waits_for_store => {
                let is_well = || async {
                    parts.evidence.check().await.is_ok() && parts.journal.lookup(scope, "").await.is_ok()
                };
                while !settings.stop.is_cancelled() {
                    tokio::time::sleep(STORE_PAUSE).await;
                    if is_well().await {
                        break;
                    }
                }
                true
            }
            (Status::Failed, Some(code)) => code.is_lost_surface() && lane.lacks_seat(),
            (Status::Unknown, _) => tool.verify.is_some() && lane.lacks_seat(),
            _ => false,
        }
    }

    /// Reports the filed rows at the front. Answers about the rows behind the first other one are
    /// thrown away, so each of those is looked up afresh in its turn.
    async fn skip_filed_rows(&self, lane: &Lane) {
        let mut rows = self.rows.lock().await;
        let mut ahead = 1;
        while !rows.is_empty() {
            // Reports must not outpace the records. A fault in those is for the next run to meet.
            let _ = self.job.parts.evidence.check().await;
            for report in join_all(rows.iter().take(ahead).map(|queued| lane.skip(&queued.row))).await {
                let Some(report) = report else { return };
                self.report(noted(report, rows.pop_front().and_then(|queued| queued.repeats)));
            }
            ahead = MOST_AHEAD.min(ahead * 2);
        }
    }

    fn report(&self, report: Report) {
        self.streak.lock().add(&report);
        if report.steps > 0 {
            self.proven.cancel();
        }
        (self.on_report)(report);
    }

    fn why_stopped(&self) -> Option<Problem> {
        if self.job.settings.stop.is_cancelled() {
            return Some(crate::run::cancelled());
        }
        let not_tried =
            |why: &Problem| Problem::new(Code::BatchStopped, format!("Not tried. {}", why.message));
        self.streak.lock().stopped.as_ref().map(not_tried)
    }
}

fn noted(report: Report, repeats: Option<usize>) -> Report {
    Report { note: repeats.map(|first| format!("It repeats row {first}.")).or(report.note), ..report }
}

impl Streak {
    fn add(&mut self, report: &Report) {
        use Code::*;
        let Some(problem) = &report.error else {
            self.failures.clear();
            return;
        };
        let most = match problem.code {
            SignInRejected
            | AuthRequired
            | CredentialNoMatch
            | CredentialOnInsecureWebsite
            | SecretLeakBlocked
            | StoreFailed
            | VaultFailed
            | BrowserNotFound
            | AppNotFound
            | DesktopUnavailable
            | GuardrailNotEnforceable
            | KeyRequired
            | StepNotUnderstood
            | ModelFailed
            | RateLimited => 1,
            // The batch's own limit lets no call be made, where a run's lets some.
            CostLimitReached if report.model_calls == 0 => 1,
            ReviewDeclined | KeyConflict | Cancelled | BatchStopped => return,
            _ if report.steps == 0 && report.run.is_some() => return,
            SiteRejected | ValueNotAccepted | TargetNotFound | TargetAmbiguous
                if self
                    .failures
                    .iter()
                    .rev()
                    .take(MOST_FAILURES - 1)
                    .any(|last| last.message != problem.message) =>
            {
                MOST_VARIED_FAILURES
            }
            _ => MOST_FAILURES,
        };
        self.failures.retain(|earlier| earlier.code == problem.code);
        self.failures.push(problem.clone());
        if self.failures.len() >= most && self.stopped.is_none() {
            let message = match most {
                1 => format!("The batch stopped at {}.", problem.code),
                _ => format!("The batch stopped after {most} rows in a row ended with {}.", problem.code),
            };
            self.stopped =
                Some(Problem::new(BatchStopped, message + " Fix that, then run the same command to go on."));
        }
    }
}
