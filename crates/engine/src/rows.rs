//! Decides from the journal what a row needs: a run, a look-up, or nothing.

use crate::job::{Deciders, Job};
use crate::lane::{Lane, how_to_settle, run_end};
use crate::report::{Report, Row};
use crate::run::{Errand, Run, cancelled};
use futures_util::future::try_join_all;
use std::time::Duration;
use steadyhand_core::decider::Decider;
use steadyhand_core::evidence::{Outputs, Status};
use steadyhand_core::journal::{Claim, Digests, Journal, Record, Settlement, State, digest, row_key};
use steadyhand_core::tool::Tool;
use steadyhand_core::value::{Inputs, Value};
use steadyhand_core::{Code, Problem, Result};

/// How often to ask whether another process is done with a row.
const POLL: Duration = Duration::from_millis(50);

enum Finding {
    Found(Outputs),
    Absent,
    Unsure(Problem),
}

/// Blank inputs are left out, so that adding an optional input to a tool changes no filed row.
pub fn digests(inputs: &Inputs) -> Digests {
    let given = inputs.iter().filter(|(_, value)| **value != Value::Empty);
    given.map(|(name, value)| (name.clone(), digest(&value.canonical()))).collect()
}

/// How many of these rows a batch would skip, since they are filed as they stand.
pub async fn count_filed(journal: &dyn Journal, tool: &Tool, rows: &[Digests]) -> Result<usize> {
    let scope = Job::scope_of(tool);
    let keyed: Vec<_> = rows.iter().filter_map(|values| Some((key_of(tool, values)?, values))).collect();
    let look_ups: Vec<_> = keyed.iter().map(|(key, _)| journal.lookup(&scope, key)).collect();
    let records = try_join_all(look_ups).await?;
    let found =
        records.iter().zip(&keyed).filter_map(|(record, (_, values))| Some((record.as_ref()?, *values)));
    let filed = found.filter(|(record, _)| matches!(record.state, State::Filed(_)));
    Ok(filed.filter(|(record, values)| changed_inputs(tool, record, values).is_empty()).count())
}

fn key_of(tool: &Tool, values: &Digests) -> Option<String> {
    row_key(&tool.key, values).filter(|_| !tool.key.is_empty())
}

/// The inputs whose values differ from those that were filed.
fn changed_inputs<'a>(tool: &'a Tool, record: &Record, values: &Digests) -> Vec<&'a str> {
    let names = tool.inputs.keys();
    names.filter(|name| record.values.get(*name) != values.get(*name)).map(String::as_str).collect()
}

impl Lane {
    /// Does the row, unless the journal shows that it was or may have been filed.
    pub async fn do_row(&mut self, row: &Row, deciders: &mut Deciders) -> Report {
        let failed = |problem: Problem| {
            let status = if problem.code == Code::Cancelled { Status::Cancelled } else { Status::Failed };
            Report::idle(row.number, status, Some(problem))
        };
        self.try_row(row, deciders).await.unwrap_or_else(failed)
    }

    /// What the journal knows of a row that will not be run now, if that is worth telling.
    pub(crate) async fn recall(&self, row: &Row) -> Option<Report> {
        let claim = self.claim_for(row)?;
        let record = loop {
            let record = self.job.parts.journal.lookup(&self.job.scope, &claim.key).await.ok()??;
            if record.state != State::InFlight || self.pause(POLL).await.is_err() {
                break record;
            }
        };
        match &record.state {
            State::Filed(outputs) if self.changed(&record, &claim).is_empty() => {
                Some(skipped(row, &record, outputs.clone()))
            }
            State::Filed(_) => None,
            State::Unknown | State::InFlight => Some(self.left_unknown(row, &record, None)),
        }
    }

    /// The report of a row that is filed as it stands. It never waits, and leaves every other case to `do_row`.
    pub(crate) async fn skip(&self, row: &Row) -> Option<Report> {
        let claim = self.claim_for(row).filter(|_| self.job.settings.batch.is_some())?;
        let record = self.job.parts.journal.lookup(&claim.scope, &claim.key).await.ok()??;
        let State::Filed(outputs) = &record.state else { return None };
        self.changed(&record, &claim).is_empty().then(|| skipped(row, &record, outputs.clone()))
    }

    fn claim_for(&self, row: &Row) -> Option<Claim> {
        let values = digests(&row.inputs);
        let key = key_of(&self.job.tool, &values)?;
        Some(Claim { scope: self.job.scope.clone(), key, values, run: String::new(), replaces: None })
    }

    fn changed(&self, record: &Record, claim: &Claim) -> Vec<&str> {
        changed_inputs(&self.job.tool, record, &claim.values)
    }

    async fn try_row(&mut self, row: &Row, deciders: &mut Deciders) -> Result<Report> {
        let mut claim = self.claim_for(row);
        loop {
            if let Some(claim) = &mut claim
                && let Some(report) = self.clear_way(row, claim, deciders).await?
            {
                return Ok(report);
            }
            let Some(mut report) = self.run(row, Errand::File(claim.clone()), deciders.job.as_mut()).await
            else {
                continue;
            };
            if report.status == Status::Unknown
                && let (Some(verifier), Some(run)) = (&mut deciders.verify, report.run.clone())
                && let Finding::Found(outputs) = self.look_up(row, verifier.as_mut()).await
            {
                self.resolve(&run, Some(outputs.clone())).await?;
                let note = Some("The site gave no proof at first; `verify` found the row.".to_owned());
                report = Report { status: Status::Completed, outputs, error: None, note, ..report };
            }
            return Ok(report);
        }
    }

    /// Gives the row's report if it needs no run, and otherwise readies the claim.
    async fn clear_way(
        &mut self,
        row: &Row,
        claim: &mut Claim,
        deciders: &mut Deciders,
    ) -> Result<Option<Report>> {
        loop {
            let Some(record) = self.job.parts.journal.lookup(&claim.scope, &claim.key).await? else {
                return Ok(None);
            };
            match &record.state {
                State::InFlight => self.pause(POLL).await?,
                State::Unknown => {
                    let Some(verifier) = deciders.verify.as_mut().filter(|_| !self.job.settings.rehearse)
                    else {
                        return Ok(Some(self.left_unknown(row, &record, None)));
                    };
                    match self.verify(row, &record, verifier.as_mut()).await? {
                        Finding::Found(outputs) => self.resolve(&record.run, Some(outputs)).await?,
                        Finding::Absent if self.changed(&record, claim).is_empty() => {
                            self.resolve(&record.run, None).await?
                        }
                        // The look-up went by this row's values, and what was sent had others.
                        Finding::Absent => return Ok(Some(self.left_unknown(row, &record, None))),
                        Finding::Unsure(why) => return Ok(Some(self.left_unknown(row, &record, Some(why)))),
                    }
                }
                State::Filed(outputs) => {
                    let changed = self.changed(&record, claim).join(", ");
                    // In a batch, --again leaves alone the rows that are filed as they stand.
                    let is_single = self.job.settings.batch.is_none();
                    if row.again && claim.replaces.is_none() && (is_single || !changed.is_empty()) {
                        claim.replaces = Some(record.run);
                        return Ok(None);
                    }
                    if changed.is_empty() {
                        return Ok(Some(skipped(row, &record, outputs.clone())));
                    }
                    // A conflict is recorded as a run, and must not outpace the records.
                    self.job.parts.evidence.check().await?;
                    return Ok(Some(self.conflict(row, &record, &changed)));
                }
            }
        }
    }

    async fn pause(&self, time: Duration) -> Result<()> {
        self.job.settings.stop.run_until_cancelled(tokio::time::sleep(time)).await.ok_or_else(cancelled)
    }

    /// "Absent" counts only from a look-up begun after the site has had time to finish what it was sent.
    async fn verify(&mut self, row: &Row, record: &Record, verifier: &mut dyn Decider) -> Result<Finding> {
        let age = jiff::Timestamp::now().duration_since(record.claimed_at).try_into().unwrap_or_default();
        let unsettled = self.job.tool.guardrails.settling_delay.saturating_sub(age);
        let settled_at = tokio::time::Instant::now() + unsettled;
        match self.look_up(row, verifier).await {
            Finding::Absent if !unsettled.is_zero() => {
                self.pause(settled_at.saturating_duration_since(tokio::time::Instant::now())).await?;
                Ok(self.look_up(row, verifier).await)
            }
            finding => Ok(finding),
        }
    }

    async fn look_up(&mut self, row: &Row, verifier: &mut dyn Decider) -> Finding {
        let report = self.run(row, Errand::Verify, verifier).await;
        let is_rejection = |problem: &Problem| problem.code == Code::SignInRejected;
        self.rejected_look_up =
            report.clone().filter(|report| report.error.as_ref().is_some_and(is_rejection));
        match report {
            Some(Report { error: None, outputs, .. }) => Finding::Found(outputs),
            Some(Report { error: Some(problem), .. }) if problem.code == Code::NotFound => Finding::Absent,
            report => Finding::Unsure(report.and_then(|report| report.error).unwrap_or_else(cancelled)),
        }
    }

    /// Settles an unknown run: filed with these outputs, or not filed.
    async fn resolve(&self, run: &str, outputs: Option<Outputs>) -> Result<()> {
        let absent = Problem::new(Code::NotFound, "`verify` found that the site did not record it.");
        let (settlement, report) = match outputs {
            Some(outputs) => (
                Settlement::Filed(outputs.clone()),
                Report { outputs, ..Report::idle(None, Status::Completed, None) },
            ),
            None => (Settlement::NotFiled, Report::idle(None, Status::Failed, Some(absent))),
        };
        self.job.parts.journal.settle(run, &settlement).await?;
        self.job.parts.evidence.resolve(run, run_end(&report), "verify");
        Ok(())
    }

    fn left_unknown(&self, row: &Row, record: &Record, why: Option<Problem>) -> Report {
        let why = why.map(|why| format!(" `verify` could not tell: {}", why.message)).unwrap_or_default();
        let message = format!(
            "An earlier run sent this row and got no proof.{why} {}",
            how_to_settle(&self.job, &record.run)
        );
        let problem = Problem::new(Code::OutcomeUnknown, message);
        Report { run: Some(record.run.clone()), ..Report::idle(row.number, Status::Unknown, Some(problem)) }
    }

    fn conflict(&self, row: &Row, record: &Record, changed: &str) -> Report {
        let message = format!(
            "A row with this {} was filed by run {}, with another {changed}. To file this one as well, use --again.",
            self.job.tool.key.join(" and "),
            record.run
        );
        let run = Run::begin(&self.job, row, Errand::File(None)).trace.run.clone();
        let report = Report {
            run: Some(run),
            ..Report::idle(row.number, Status::Failed, Some(Problem::new(Code::KeyConflict, message)))
        };
        self.record_end(&report);
        report
    }
}

fn skipped(row: &Row, record: &Record, outputs: Outputs) -> Report {
    Report { run: Some(record.run.clone()), outputs, ..Report::idle(row.number, Status::Skipped, None) }
}
