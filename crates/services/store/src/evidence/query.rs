//! Reads runs back.

use std::collections::HashMap;
use std::path::PathBuf;

use indexmap::IndexMap;
use jiff::Timestamp;
use serde::Serialize;
use sqlx::AssertSqlSafe;
use steadyhand_core::cost::Usage;
use steadyhand_core::evidence::{Outputs, RunEnd, RunStart, Status, Step};
use steadyhand_core::{Code, Problem, Result};

use super::Entry;
use super::chain::links_of;
use super::purge::Purge;
use crate::place::without_nul;
use crate::{Fallible, Store};

#[derive(Debug, Clone, Default)]
pub struct Filter {
    pub status: Option<Status>,
    /// A tool's name or id, in any case.
    pub tool: Option<String>,
    pub limit: Option<u32>,
}

/// A run, with the number of its steps or the steps themselves.
#[derive(Debug, Clone, Serialize)]
pub struct Run<Steps> {
    pub run: String,
    pub row: Option<usize>,
    pub status: Status,
    pub outputs: Outputs,
    pub error: Option<Problem>,
    pub model_calls: u32,
    #[serde(skip_serializing_if = "Usage::is_nothing")]
    pub cost: Usage,
    pub tool: String,
    pub tool_id: String,
    pub batch: Option<String>,
    pub started_at: Timestamp,
    pub ended_at: Option<Timestamp>,
    /// Who or what settled it, after it had been `unknown`.
    pub resolved_by: Option<String>,
    /// Set once its inputs, outputs, instructions and steps have been removed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub purged: Option<Purge>,
    pub inputs: IndexMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instructions: Option<String>,
    pub steps: Steps,
}

pub type RunSummary = Run<u64>;
pub type RunDetail = Run<Vec<RecordedStep>>;

#[derive(Debug, Clone, Serialize)]
pub struct RecordedStep {
    #[serde(flatten)]
    pub step: Step,
    pub screenshot: Option<PathBuf>,
    pub screenshot_sha256: Option<String>,
}

impl Store {
    /// Newest first.
    pub async fn list(&self, filter: &Filter) -> Result<Vec<RunSummary>> {
        self.recover_for_reading().await;
        let summaries = self.summaries(filter);
        match filter.limit {
            Some(_) => self.attempt(summaries).await,
            None => self.report(self.0.place.at_length(summaries).await),
        }
    }

    /// `run` is an id, or a start or end that only one id has.
    pub async fn get(&self, run: &str) -> Result<RunDetail> {
        self.recover_for_reading().await;
        let id = self.attempt(self.whole_id(&self.0.place.text(run.trim()))).await?;
        self.attempt(self.detail(&id)).await
    }

    /// By its whole id. A run whose start is still queued is not found.
    pub async fn find(&self, id: &str) -> Result<Option<RunDetail>> {
        if !self.attempt(self.is_listed(&self.0.place.text(id))).await? {
            return Ok(None);
        }
        self.attempt(self.detail(id)).await.map(Some)
    }

    /// A step's JPEG. It is an error if that is not the picture that was signed.
    pub async fn screenshot(&self, run: &str, step: u32) -> Result<Option<Vec<u8>>> {
        self.attempt(self.signed_screenshot(&self.0.place.text(run), step)).await
    }

    /// Evidence stays readable on a full disk: `assemble` then works out what could not be written.
    pub(crate) async fn recover_for_reading(&self) {
        let _ = self.recover().await;
    }

    async fn summaries(&self, filter: &Filter) -> Fallible<Vec<RunSummary>> {
        // Two statements, since an `OR` would keep the index on status from being used.
        let by_status = if filter.status.is_some() { "status = $1" } else { "$1 = ''" };
        let rows: Vec<(String, i64, String, String)> = sqlx::query_as(AssertSqlSafe(format!(
            "SELECT id, steps,
                 COALESCE((SELECT body FROM entries WHERE seq = start_entry), ''),
                 COALESCE((SELECT body FROM entries WHERE seq = end_entry), '')
             FROM runs
             WHERE {by_status} AND start_entry > 0 AND ($2 = '' OR $2 IN (LOWER(tool), LOWER(tool_id)))
             ORDER BY started_at DESC, start_entry DESC LIMIT $3"
        )))
        .bind(filter.status.map(|status| status.to_string()).unwrap_or_default())
        .bind(without_nul(filter.tool.as_deref().unwrap_or_default()).to_ascii_lowercase())
        .bind(filter.limit.map_or(i64::MAX, i64::from))
        .fetch_all(&self.0.chain.pool)
        .await?;
        let mut runs = Vec::with_capacity(rows.len());
        for (id, steps, start, end) in rows {
            let run = self.assemble(&id, readable([start, end]), steps.unsigned_abs()).await?;
            runs.push(Run { instructions: None, ..run });
        }
        Ok(runs)
    }

    async fn signed_screenshot(&self, run: &str, step: u32) -> Fallible<Option<Vec<u8>>> {
        let chain = &self.0.chain;
        let links = links_of(&mut *chain.pool.acquire().await?, run).await?;
        let found = links.into_iter().rev().find_map(|link| match serde_json::from_str(&link.body) {
            Ok(Entry::Screenshot { steps, sha256, .. }) if steps.contains(&step) => Some((link, sha256)),
            _ => None,
        });
        let Some((link, sha256)) = found else { return Ok(None) };
        let loaded = match chain.is_genuine(&link.head(), &link.signature) {
            true => chain.screenshots.load(run, &sha256).await?,
            false => Err("has a record that was changed"),
        };
        Ok(Some(loaded.map_err(|fault| {
            let message = format!(
                "The screenshot of step {step} of run {run} {fault}. Run `steadyhand runs audit` to check the rest"
            );
            Problem::new(Code::StoreFailed, message)
        })?))
    }

    async fn is_listed(&self, id: &str) -> Fallible<bool> {
        let query = sqlx::query("SELECT 1 FROM runs WHERE id = $1").bind(id);
        Ok(query.fetch_optional(&self.0.chain.pool).await?.is_some())
    }

    async fn whole_id(&self, part: &str) -> Fallible<String> {
        let pool = &self.0.chain.pool;
        if self.is_listed(part).await? {
            return Ok(part.to_owned());
        }
        let mut ids: Vec<String> = sqlx::query_scalar(
            "SELECT id FROM runs WHERE $1 <> ''
                 AND $1 IN (SUBSTR(id, 1, LENGTH($1)), SUBSTR(id, LENGTH(id) - LENGTH($1) + 1)) LIMIT 2",
        )
        .bind(part)
        .fetch_all(pool)
        .await?;
        let (code, message) = match &ids[..] {
            [_] => return Ok(ids.remove(0)),
            [] => {
                (Code::NotFound, format!("There is no run \"{part}\". `steadyhand runs list` shows the runs"))
            }
            [one, other, ..] => (
                Code::InvalidInput,
                format!("\"{part}\" fits several runs, such as {one} and {other}. Give more of the id"),
            ),
        };
        Err(Problem::new(code, message).into())
    }

    pub(super) async fn entries_of(&self, id: &str) -> Fallible<Vec<Entry>> {
        let bodies = sqlx::query_scalar("SELECT body FROM entries WHERE run = $1 ORDER BY seq").bind(id);
        Ok(readable(bodies.fetch_all(&self.0.chain.pool).await?))
    }

    async fn detail(&self, id: &str) -> Fallible<RunDetail> {
        let (mut steps, mut hashes, mut rest) = (Vec::new(), HashMap::new(), Vec::new());
        for entry in self.entries_of(id).await? {
            match entry {
                Entry::Step(step) => steps.push(step),
                Entry::Screenshot { steps, sha256, .. } => {
                    hashes.extend(steps.into_iter().map(|number| (number, sha256.clone())));
                }
                other => rest.push(other),
            }
        }
        steps.sort_by_key(|step| step.number);
        let steps = steps.into_iter().map(|step| {
            let hash = hashes.get(&step.number).cloned();
            let screenshot = hash.as_ref().map(|hash| self.0.chain.screenshots.path(id, hash));
            RecordedStep { step, screenshot, screenshot_sha256: hash }
        });
        self.assemble(id, rest, steps.collect()).await
    }

    async fn assemble<S>(&self, id: &str, entries: Vec<Entry>, steps: S) -> Fallible<Run<S>> {
        let Story { start, owner, mut end, resolved_by, purged } = Story::of(entries);
        if end.is_none() && !self.0.owners.is_alive(&owner.unwrap_or_default()).await? {
            end = Some(self.end_of_dead_run(id).await?);
        }
        let ended_at = end.as_ref().map(|end| end.ended_at);
        let (status, outputs, error, cost) = match end {
            Some(RunEnd { status, outputs, error, cost, .. }) => (status, outputs, error, cost),
            None => (Status::Running, Outputs::new(), None, Usage::default()),
        };
        let RunStart { tool, tool_id, instructions, batch, row, inputs, started_at, .. } = start;
        Ok(Run {
            run: id.to_owned(),
            row,
            status,
            outputs,
            error,
            model_calls: cost.calls,
            cost,
            tool,
            tool_id,
            batch,
            started_at,
            ended_at,
            resolved_by,
            purged,
            inputs,
            instructions: Some(instructions),
            steps,
        })
    }
}

/// What a run's entries come to, apart from its steps.
pub(super) struct Story {
    pub start: RunStart,
    pub owner: Option<String>,
    pub end: Option<RunEnd>,
    pub resolved_by: Option<String>,
    pub purged: Option<Purge>,
}

impl Story {
    pub fn of(entries: Vec<Entry>) -> Self {
        let blank = Self { start: lost_start(), owner: None, end: None, resolved_by: None, purged: None };
        entries.into_iter().fold(blank, |story, entry| match entry {
            Entry::Start { start, owner } => Self { start, owner: Some(owner), ..story },
            Entry::End(end) | Entry::Interrupted(end) => Self { end: Some(end), resolved_by: None, ..story },
            Entry::Resolved { end, by } => Self { end: Some(end), resolved_by: Some(by), ..story },
            Entry::Purged { start, owner, end, purge } => Self {
                start,
                owner: Some(owner),
                end: end.map(|end| *end),
                resolved_by: None,
                purged: Some(purge),
            },
            Entry::Step(_) | Entry::Screenshot { .. } | Entry::SealBroken | Entry::Event(_) => story,
        })
    }
}

/// Damage to one entry does not hide the others. An audit reports it.
fn readable(bodies: impl IntoIterator<Item = String>) -> Vec<Entry> {
    bodies.into_iter().filter_map(|body| serde_json::from_str(&body).ok()).collect()
}

fn lost_start() -> RunStart {
    RunStart {
        id: String::new(),
        tool: "(damaged: see `steadyhand runs audit`)".into(),
        tool_id: String::new(),
        instructions: String::new(),
        batch: None,
        row: None,
        inputs: IndexMap::new(),
        started_at: Timestamp::UNIX_EPOCH,
    }
}
