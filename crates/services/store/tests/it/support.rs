//! A home for each test, and small records to put in it.

use std::path::PathBuf;
use std::sync::Arc;

use jiff::Timestamp;
use sqlx::{AssertSqlSafe, Connection, Executor, SqliteConnection, sqlite::SqliteConnectOptions};
use steadyhand_core::action::ActionKind;
use steadyhand_core::evidence::{Evidence, Outputs, Ruling, RunEnd, RunStart, Status, Step};
use steadyhand_core::journal::{Claim, Digests, Scope, digest, row_key};
use steadyhand_core::page::Point;
use steadyhand_core::surface::Screenshot;
use steadyhand_store::Store;
use tempfile::TempDir;

pub const SEED: [u8; 32] = [7; 32];

pub struct Home(TempDir);

impl Home {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self) -> PathBuf {
        self.0.path().join("Zoë's 100% #1")
    }

    pub async fn open(&self) -> Store {
        Store::open(&self.path(), SEED).await.unwrap()
    }

    pub async fn sql(&self, database: &str, sql: &str) {
        assert!(self.execute(database, sql).await > 0, "{sql}");
    }

    /// Gives the number of rows that it changed.
    pub async fn execute(&self, database: &str, sql: &str) -> u64 {
        let options = SqliteConnectOptions::new().filename(self.path().join(database));
        let mut connection = SqliteConnection::connect_with(&options).await.unwrap();
        connection.execute(AssertSqlSafe(sql)).await.unwrap().rows_affected()
    }

    pub fn files_and_folders(&self) -> Vec<PathBuf> {
        let (mut found, mut waiting) = (Vec::new(), vec![self.path()]);
        while let Some(path) = waiting.pop() {
            waiting.extend(std::fs::read_dir(&path).into_iter().flatten().map(|entry| entry.unwrap().path()));
            found.push(path);
        }
        found
    }
}

pub fn scope(tool_id: &str) -> Scope {
    Scope { tool_id: tool_id.into(), site: "portal.test".into() }
}

pub fn values(serial: &str, date: &str) -> Digests {
    [("serial".into(), digest(serial)), ("date".into(), digest(date))].into()
}

pub fn key(names: &[&str], values: &Digests) -> String {
    row_key(&names.iter().map(ToString::to_string).collect::<Vec<_>>(), values).unwrap()
}

/// A claim of the tool `claims`, whose key is the serial.
pub fn claim(run: &str, serial: &str) -> Claim {
    let values = values(serial, "today");
    Claim { scope: scope("claims"), key: key(&["serial"], &values), values, run: run.into(), replaces: None }
}

pub fn outputs(number: &str) -> Outputs {
    [("number".to_owned(), number.into())].into()
}

pub fn start(id: &str) -> RunStart {
    RunStart {
        id: id.into(),
        tool: "File claim".into(),
        tool_id: "claims".into(),
        instructions: "Open the portal.".into(),
        batch: None,
        row: Some(1),
        inputs: [("serial".into(), "S-1".into())].into(),
        started_at: Timestamp::now(),
    }
}

pub fn step(number: u32) -> Step {
    Step {
        number,
        kind: ActionKind::Click,
        target: format!("button {number}"),
        value: None,
        fields: Vec::new(),
        reason: "Select it".into(),
        verdict: Ruling::Allow,
        result: "done".into(),
        error: None,
        point: Some(Point { x: 50, y: 25 }),
        url: "https://portal.test/".into(),
        started_at: Timestamp::now(),
        duration_ms: 3,
    }
}

pub fn end(status: Status) -> RunEnd {
    RunEnd {
        status,
        outputs: outputs("WC-1"),
        error: None,
        cost: Default::default(),
        ended_at: Timestamp::now(),
    }
}

/// The header of a JPEG of 200 by 100 pixels, and then `tag`.
pub fn jpeg(tag: &str) -> Arc<[u8]> {
    [b"\xff\xd8\xff\xc0\x00\x11\x08\x00\x64\x00\xc8\x03\x01\x11\x00", tag.as_bytes()].concat().into()
}

pub fn screenshot(tag: &str) -> Option<Screenshot> {
    Some(Box::pin(std::future::ready(Some(jpeg(tag)))))
}

/// Six entries: the start, three steps, a screenshot that the last two share, and the end.
pub async fn record(store: &Store, id: &str, status: Status) {
    store.begin(start(id));
    store.steps(id, vec![step(1)], None);
    store.steps(id, vec![step(2), step(3)], screenshot(id));
    store.flush().await.unwrap();
    store.end(id, end(status));
    store.flush().await.unwrap();
}

pub async fn findings(store: &Store) -> String {
    store.audit(None).await.unwrap().findings.iter().map(|finding| format!("{finding}\n")).collect()
}
