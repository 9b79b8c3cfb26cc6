//! Removes what ended runs held. Each entry keeps only the digest of its body, so the chain still
//! joins up, and a signed tombstone says that this was meant.

use std::fmt;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use steadyhand_core::evidence::{Evidence, RunEnd, RunStart};
use steadyhand_core::{Code, Problem, Result};

use super::entry::{Entry, Indexed};
use super::query::Story;
use super::{in_utc, screenshots};
use crate::place::UPKEEP_LOCK;
use crate::uploads::DOWNLOADS;
use crate::{Fallible, Store, database, files};

/// Other writers wait for this many runs at most.
const RUNS_AT_ONCE: usize = 32;

/// When and why a run's evidence was removed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Purge {
    pub at: Timestamp,
    pub reason: String,
}

impl fmt::Display for Purge {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} ({})", in_utc(self.at), self.reason)
    }
}

impl Store {
    /// Passes over ids that have no evidence, and removes nothing if one of the runs has not ended.
    /// If it fails part-way, purging the same runs again finishes the job.
    pub async fn purge(&self, runs: &[String], reason: &str) -> Result<()> {
        // An earlier failure is no obstacle: this may be how a full disk gets its room back.
        let _ = self.flush().await;
        self.recover_for_reading().await;
        self.report(self.purge_ended(runs, reason).await)
    }

    async fn purge_ended(&self, runs: &[String], reason: &str) -> Fallible<()> {
        let (place, chain, mut ended) = (&self.0.place, &self.0.chain, Vec::new());
        for run in runs {
            match place.in_time(Indexed::load(&chain.pool, &place.text(run))).await? {
                row if row.end_entry != 0 => ended.push(run),
                row if row.start_entry == 0 => {}
                _ => {
                    let message = format!("Run {run} has not ended, so nothing was purged. Let it end first");
                    return Err(Problem::new(Code::Conflict, message).into());
                }
            }
        }
        if ended.is_empty() {
            return Ok(());
        }
        let _alone = place.alone(UPKEEP_LOCK).await?;
        for runs in ended.chunks(RUNS_AT_ONCE) {
            let mut turn = chain.lock().await?;
            let mut tombstones = Vec::new();
            for run in runs {
                let entries = place.in_time(self.entries_of(run)).await?;
                if !matches!(entries[..], [.., Entry::Purged { .. }]) {
                    tombstones.push(((*run).clone(), tombstone(entries, reason)));
                }
            }
            while !tombstones.is_empty() {
                chain.append_some(&mut turn, &mut tombstones).await?;
            }
            // In a folder it is held on, so that no new run comes to share a screenshot that is about to go.
            let _turn = (!self.is_shared()).then_some(turn);
            for run in runs {
                self.remove_files(run).await?;
            }
        }
        if self.is_shared() { Ok(()) } else { database::empty_log(&chain.pool).await }
    }

    async fn remove_files(&self, run: &str) -> Fallible<()> {
        let chain = &self.0.chain;
        if self.is_shared() {
            self.remove_folder(screenshots::FOLDER, run).await?;
        } else {
            let unshared: Vec<String> = sqlx::query_scalar(
                "SELECT sha256 FROM pictures AS own WHERE run = $1
                     AND NOT EXISTS (SELECT 1 FROM pictures WHERE sha256 = own.sha256 AND run <> $1)",
            )
            .bind(run)
            .fetch_all(&chain.pool)
            .await?;
            for hash in unshared {
                files::if_there(tokio::fs::remove_file(chain.screenshots.path(run, &hash)).await)?;
            }
        }
        self.remove_folder(DOWNLOADS, run).await?;
        let forget = sqlx::query("DELETE FROM pictures WHERE run = $1").bind(run);
        self.0.place.in_time(async { Ok(forget.execute(&chain.pool).await.map(drop)?) }).await
    }
}

/// Made from the entries and not from the index, so that an edit to the index never gets signed.
fn tombstone(entries: Vec<Entry>, reason: &str) -> Entry {
    let Story { start, owner, end, .. } = Story::of(entries);
    let end = end.map(|end| RunEnd {
        outputs: Default::default(),
        error: end.error.map(|error| Problem::new(error.code, "The details were purged")),
        ..end
    });
    Entry::Purged {
        start: RunStart { instructions: String::new(), inputs: Default::default(), ..start },
        owner: owner.unwrap_or_default(),
        end: end.map(Box::new),
        purge: Purge { at: Timestamp::now(), reason: reason.to_owned() },
    }
}
