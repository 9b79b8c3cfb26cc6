//! What the chain holds, and how the index of runs follows from it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sqlx::any::AnyRow;
use sqlx::{Any, AnyConnection, Executor, FromRow, Row};
use steadyhand_core::evidence::{RunEnd, RunStart, Status, Step};

use super::purge::Purge;
use crate::Fallible;
use crate::place::without_nul;

/// Stands in for the run of an entry that has none.
pub const NO_RUN: &str = "";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Entry {
    Start {
        start: RunStart,
        owner: String,
    },
    Step(Step),
    /// An entry of its own, so that no step waits for its picture.
    Screenshot {
        steps: Vec<u32>,
        sha256: String,
        /// Goes with the entry until it is written, in case its file is not there by then.
        #[serde(skip)]
        jpeg: Option<Arc<[u8]>>,
    },
    End(RunEnd),
    /// The end of a run whose process died, written by the process that noticed.
    Interrupted(RunEnd),
    Resolved {
        end: RunEnd,
        by: String,
    },
    /// The seal was missing or false when the next entries were added. Belongs to no run.
    SealBroken,
    /// An event of the audit log. Belongs to no run.
    Event(serde_json::Value),
    /// A tombstone: it answers for its run's earlier entries having no bodies, and holds what is kept.
    Purged {
        start: RunStart,
        owner: String,
        /// `None` if the run's end was damaged.
        end: Option<Box<RunEnd>>,
        purge: Purge,
    },
}

impl Entry {
    pub fn is_indexed(&self) -> bool {
        !matches!(self, Self::Screenshot { .. } | Self::SealBroken | Self::Event(_))
    }
}

/// A row of `runs`.
#[derive(Default, PartialEq)]
pub struct Indexed {
    pub tool: String,
    pub tool_id: String,
    pub owner: String,
    pub status: String,
    pub steps: i64,
    pub started_at: i64,
    pub start_entry: i64,
    pub end_entry: i64,
}

impl Indexed {
    pub fn apply(&mut self, seq: i64, entry: &Entry) {
        match entry {
            Entry::Start { start, owner } => self.begin(seq, start, owner),
            Entry::Step(_) => self.steps += 1,
            Entry::End(end) | Entry::Interrupted(end) | Entry::Resolved { end, .. } => {
                (self.status, self.end_entry) = (end.status.to_string(), seq);
            }
            Entry::Purged { start, owner, end, .. } => {
                let status = end.as_ref().map_or(Status::Unknown, |end| end.status).to_string();
                *self = Self { status, end_entry: seq, ..Self::default() };
                self.begin(seq, start, owner);
            }
            Entry::Screenshot { .. } | Entry::SealBroken | Entry::Event(_) => {}
        }
    }

    fn begin(&mut self, seq: i64, start: &RunStart, owner: &str) {
        self.tool = without_nul(&start.tool);
        self.tool_id = without_nul(&start.tool_id);
        self.owner = owner.to_owned();
        self.started_at = start.started_at.as_microsecond();
        self.start_entry = seq;
        if self.end_entry == 0 {
            self.status = Status::Running.to_string();
        }
    }

    /// An empty row if the run has none.
    pub async fn load(db: impl Executor<'_, Database = Any>, run: &str) -> Fallible<Self> {
        let query = sqlx::query_as("SELECT * FROM runs WHERE id = $1").bind(run);
        Ok(query.fetch_optional(db).await?.unwrap_or_default())
    }

    pub async fn save(self, db: &mut AnyConnection, run: &str) -> Fallible<()> {
        sqlx::query(
            "INSERT INTO runs (id, tool, tool_id, owner, status, steps, started_at, start_entry, end_entry)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
             ON CONFLICT (id) DO UPDATE SET tool = $2, tool_id = $3, owner = $4, status = $5, steps = $6,
                 started_at = $7, start_entry = $8, end_entry = $9",
        )
        .bind(run)
        .bind(self.tool)
        .bind(self.tool_id)
        .bind(self.owner)
        .bind(self.status)
        .bind(self.steps)
        .bind(self.started_at)
        .bind(self.start_entry)
        .bind(self.end_entry)
        .execute(db)
        .await?;
        Ok(())
    }
}

impl FromRow<'_, AnyRow> for Indexed {
    fn from_row(row: &AnyRow) -> sqlx::Result<Self> {
        Ok(Self {
            tool: without_nul(&row.try_get::<String, _>("tool")?),
            tool_id: without_nul(&row.try_get::<String, _>("tool_id")?),
            owner: row.try_get("owner")?,
            status: row.try_get("status")?,
            steps: row.try_get("steps")?,
            started_at: row.try_get("started_at")?,
            start_entry: row.try_get("start_entry")?,
            end_entry: row.try_get("end_entry")?,
        })
    }
}
