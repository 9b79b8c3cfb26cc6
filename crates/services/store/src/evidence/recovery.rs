//! Ends the runs that their process could not, and settles those that a person has looked into.

use std::collections::{BTreeSet, HashSet};

use jiff::Timestamp;
use steadyhand_core::evidence::{Evidence, Outputs, RunEnd, RunStart, Status};
use steadyhand_core::journal::{Settlement, State};
use steadyhand_core::{Code, Problem, Result};

use super::entry::Entry;
use crate::place::STORE_LOCK;
use crate::{Fallible, Store};

impl Store {
    /// Writes an end for each run whose process has died.
    pub(crate) async fn recover(&self) -> Fallible<()> {
        let place = &self.0.place;
        if self.is_shared() && place.in_time(self.dead_owners()).await?.is_empty() {
            return Ok(());
        }
        let _alone = place.alone(STORE_LOCK).await?;
        for owner in place.in_time(self.dead_owners()).await? {
            let mut entries = place.in_time(self.unwritten_entries(&owner)).await?;
            if !entries.is_empty() {
                self.0.chain.append(&mut entries).await?;
            }
            place.in_time(self.0.owners.forget(&owner)).await?;
        }
        Ok(())
    }

    async fn dead_owners(&self) -> Fallible<Vec<String>> {
        // A power cut may have taken an owner's file and left its runs.
        let running = sqlx::query_scalar("SELECT DISTINCT owner FROM runs WHERE status = 'running'");
        let mut owners = BTreeSet::from_iter(self.0.owners.known().await?);
        owners.extend::<Vec<String>>(running.fetch_all(&self.0.chain.pool).await?);
        let mut dead = Vec::new();
        for owner in owners {
            if !self.0.owners.is_alive(&owner).await? {
                dead.push(owner);
            }
        }
        Ok(dead)
    }

    async fn unwritten_entries(&self, owner: &str) -> Fallible<Vec<(String, Entry)>> {
        let pool = &self.0.chain.pool;
        let mut unended: Vec<String> =
            sqlx::query_scalar("SELECT id FROM runs WHERE status = 'running' AND owner = $1")
                .bind(owner)
                .fetch_all(pool)
                .await?;
        let mut entries = Vec::new();
        let mut claims = self.0.claims.of_owner(owner).await?;
        if !claims.is_empty() {
            let begun = sqlx::query_scalar("SELECT id FROM runs WHERE owner = $1").bind(owner);
            let mut begun: HashSet<String> = begun.fetch_all(pool).await?.into_iter().collect();
            claims.retain(|claim| begun.insert(claim.run.clone()));
        }
        // These runs died before their start was written, so the journal is all that knows of them.
        for claim in claims {
            unended.push(claim.run.clone());
            let start = RunStart {
                id: claim.run.clone(),
                tool: claim.tool_id.clone(),
                tool_id: claim.tool_id,
                instructions: String::new(),
                batch: None,
                row: None,
                inputs: Default::default(),
                started_at: claim.claimed_at,
            };
            entries.push((claim.run, Entry::Start { start, owner: owner.to_owned() }));
        }
        for run in unended {
            let end = self.end_of_dead_run(&run).await?;
            entries.push((run, Entry::Interrupted(end)));
        }
        Ok(entries)
    }

    pub(super) async fn end_of_dead_run(&self, run: &str) -> Fallible<RunEnd> {
        Ok(match self.0.claims.of_run(run).await?.map(|claim| claim.state) {
            Some(State::Filed(outputs)) => ending(Status::Completed, outputs, None),
            Some(_) => {
                let message = format!(
                    "Steadyhand was stopped while this row was being submitted, so it may have been filed. \
                     Look in the site, then run `steadyhand runs resolve {run}` with --filed or --not-filed"
                );
                ending(Status::Unknown, Outputs::new(), Some(Problem::new(Code::OutcomeUnknown, message)))
            }
            None => {
                let message = "Steadyhand was stopped before this run ended. Run the same command again";
                ending(Status::Failed, Outputs::new(), Some(Problem::new(Code::Cancelled, message)))
            }
        })
    }

    /// Settles an `unknown` run in both the journal and the evidence, and gives its whole id.
    /// `filed` holds its outputs, or is `None` if the site does not have the row.
    pub async fn settle_unknown(&self, run: &str, filed: Option<Outputs>, by: &str) -> Result<String> {
        let run = self.get(run).await?;
        let id = run.run;
        let claim = self.attempt(self.0.claims.of_run(&id)).await?.map(|claim| claim.state);
        let refuse = |why: String| Err(Problem::new(Code::InvalidInput, format!("Run {id} {why}")));
        let filed = match (claim, filed) {
            (Some(State::Unknown), filed) => filed,
            _ if run.status != Status::Unknown => {
                return refuse(format!(
                    "is {}, and only an unknown run can be resolved. \
                     `steadyhand runs list --status unknown` shows those",
                    run.status
                ));
            }
            // An earlier attempt got as far as the journal.
            (Some(State::Filed(outputs)), Some(_)) => Some(outputs),
            (Some(State::Filed(_)), None) => {
                return refuse(
                    "is already in the journal as filed. To file its row once more, use --again".into(),
                );
            }
            (_, filed) => filed,
        };
        let (settlement, end) = match filed {
            Some(outputs) => (Settlement::Filed(outputs.clone()), ending(Status::Completed, outputs, None)),
            None => {
                let message =
                    format!("The row was not filed, according to {by}. The next run tries it again");
                let error = Problem::new(Code::Cancelled, message);
                (Settlement::NotFiled, ending(Status::Failed, Outputs::new(), Some(error)))
            }
        };
        self.report(self.0.claims.settle(&id, &settlement).await)?;
        self.resolve(&id, RunEnd { cost: run.cost, ..end }, by);
        self.flush().await?;
        Ok(id)
    }
}

fn ending(status: Status, outputs: Outputs, error: Option<Problem>) -> RunEnd {
    RunEnd { status, outputs, error, cost: Default::default(), ended_at: Timestamp::now() }
}
