//! A home for each test, and small records to put in it.

use std::fs;
use std::path::{Path, PathBuf};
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

#[cfg(feature = "full")]
use crate::servers::{self, Corner, Servers};

pub const SEED: [u8; 32] = [7; 32];

/// Runs each of these tests on SQLite, and with `full` on PostgreSQL and S3.
macro_rules! on_both {
    ($($test:ident),* $(,)?) => {
        mod on_sqlite {
            $(#[tokio::test] async fn $test() { super::$test().await })*
        }
        #[cfg(feature = "full")]
        mod on_postgres {
            $(#[tokio::test] async fn $test() {
                crate::support::SERVERS.scope(crate::servers::Servers::common(), super::$test()).await
            })*
        }
    };
}
pub(crate) use on_both;

#[cfg(feature = "full")]
tokio::task_local! {
    /// Where the running test's homes are, unless they are folders.
    pub static SERVERS: Arc<Servers>;
}

pub struct Home(TempDir, #[cfg(feature = "full")] Option<Corner>);

#[cfg(feature = "full")]
impl Home {
    pub fn shared(servers: Arc<Servers>) -> Self {
        Self(TempDir::new().unwrap(), Some(Corner::of(servers)))
    }

    pub fn corner(&self) -> &Corner {
        self.1.as_ref().unwrap()
    }

    /// With a scratch folder of its own, as on another host.
    pub async fn open_shared(&self, url: String) -> Store {
        let scratch = self.path().join(uuid::Uuid::now_v7().to_string());
        Store::open_shared(&scratch, self.corner().connect(url).await, SEED).await.unwrap()
    }
}

impl Home {
    pub fn new() -> Self {
        Self(
            TempDir::new().unwrap(),
            #[cfg(feature = "full")]
            SERVERS.try_get().ok().map(Corner::of),
        )
    }

    /// `file` is where a run says that its screenshot is. `None` removes it.
    pub async fn replace(&self, file: &Path, bytes: Option<Arc<[u8]>>) {
        #[cfg(feature = "full")]
        if let Some(corner) = &self.1 {
            use object_store::ObjectStoreExt;
            let (bucket, name) = corner.object(file.to_str().unwrap());
            return match bytes {
                Some(bytes) => drop(bucket.put(&name, bytes.to_vec().into()).await.unwrap()),
                None => bucket.delete(&name).await.unwrap(),
            };
        }
        bytes.map_or_else(|| fs::remove_file(file), |bytes| fs::write(file, bytes)).unwrap();
    }

    pub async fn has(&self, file: &Path) -> bool {
        #[cfg(feature = "full")]
        if let Some(corner) = &self.1 {
            let (bucket, name) = corner.object(file.to_str().unwrap());
            return object_store::ObjectStoreExt::head(&bucket, &name).await.is_ok();
        }
        file.exists()
    }

    pub async fn remove_seal(&self) {
        #[cfg(feature = "full")]
        if self.1.is_some() {
            return self.sql("", "DELETE FROM seal").await;
        }
        fs::remove_file(self.path().join("evidence.seal")).unwrap();
    }

    pub fn path(&self) -> PathBuf {
        self.0.path().join("Zoë's 100% #1")
    }

    pub async fn open(&self) -> Store {
        #[cfg(feature = "full")]
        if let Some(corner) = &self.1 {
            return self.open_shared(corner.url().await).await;
        }
        Store::open(&self.path(), SEED).await.unwrap()
    }

    pub async fn sql(&self, database: &str, sql: &str) {
        assert!(self.execute(database, sql).await > 0, "{sql}");
    }

    /// Gives the number of rows that it changed.
    pub async fn execute(&self, database: &str, sql: &str) -> u64 {
        #[cfg(feature = "full")]
        if let Some(corner) = &self.1 {
            return servers::execute(&corner.url().await, sql).await;
        }
        let options = SqliteConnectOptions::new().filename(self.path().join(database));
        let mut connection = SqliteConnection::connect_with(&options).await.unwrap();
        connection.execute(AssertSqlSafe(sql)).await.unwrap().rows_affected()
    }

    pub fn files_and_folders(&self) -> Vec<PathBuf> {
        let (mut found, mut waiting) = (Vec::new(), vec![self.path()]);
        while let Some(path) = waiting.pop() {
            waiting.extend(fs::read_dir(&path).into_iter().flatten().map(|entry| entry.unwrap().path()));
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
