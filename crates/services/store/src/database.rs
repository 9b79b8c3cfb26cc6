//! Opens a database. All that is particular to SQLite is here, and to PostgreSQL in `shared`.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::time::Duration;

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use sqlx::any::AnyPoolOptions;
use sqlx::migrate::{MigrateError, Migration, MigrationType, Migrator};
use sqlx::{Any, AnyPool, AssertSqlSafe, Connection, Executor, SqlSafeStr, Transaction};
use steadyhand_core::{Code, Problem};

use crate::place::Place;
use crate::{Fallible, files};

/// A group of tables. In a folder each has a file of its own, so that none waits for another's writer.
#[derive(Clone, Copy)]
pub struct Schema {
    pub name: &'static str,
    pub migrations: &'static [&'static str],
}

pub const SCHEMAS: [Schema; 3] = [Schema::TEAM, Schema::EVIDENCE, Schema::JOURNAL];

impl Schema {
    pub const TEAM: Self = Self { name: "team", migrations: &[include_str!("../migrations/team-1.sql")] };
    pub const EVIDENCE: Self =
        Self { name: "evidence", migrations: &[include_str!("../migrations/evidence-1.sql")] };
    pub const JOURNAL: Self =
        Self { name: "journal", migrations: &[include_str!("../migrations/journal-1.sql")] };

    pub fn file(self, home: &Path) -> PathBuf {
        home.join(format!("{}.db", self.name))
    }

    pub fn migrator(self, adapt: fn(&str) -> String) -> Migrator {
        let migrations = (1..).zip(self.migrations).map(|(version, sql)| {
            let sql = AssertSqlSafe(adapt(sql)).into_sql_str();
            Migration::new(version, "schema".into(), MigrationType::Simple, sql, false)
        });
        Migrator::with_migrations(migrations.collect())
    }

    /// In a folder, the caller keeps other processes from doing the same.
    pub async fn open(self, place: &Place, connections: u32) -> Fallible<AnyPool> {
        match &place.shared {
            Some(shared) => Ok(shared.pool.clone()),
            None => prepare(&place.home, self, connections).await,
        }
    }
}

/// A transaction all of whose reads see one moment, however long it takes.
pub async fn moment(pool: &AnyPool, is_shared: bool) -> Fallible<Transaction<'static, Any>> {
    let mut transaction = pool.begin().await?;
    if is_shared {
        let sql = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ;
            SET LOCAL idle_in_transaction_session_timeout = '10min'";
        transaction.execute(sql).await?;
    }
    Ok(transaction)
}

/// What a commit survives.
#[derive(Clone, Copy)]
pub enum Survives {
    Kill,
    PowerCut,
}

/// Deleted text is overwritten, and a write-ahead log that once grew large shrinks again.
const SETTINGS: &str =
    "PRAGMA busy_timeout = 60000; PRAGMA secure_delete = ON; PRAGMA journal_size_limit = 16777216";

/// Connects on first use.
pub fn pool(file: &Path, survives: Survives, connections: u32) -> Fallible<AnyPool> {
    sqlx::any::install_default_drivers();
    let settings = match survives {
        Survives::Kill => "PRAGMA synchronous = NORMAL",
        Survives::PowerCut => "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON",
    };
    let file = percent_encode(file.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
    Ok(AnyPoolOptions::new()
        .max_connections(connections)
        .test_before_acquire(false)
        .idle_timeout(None)
        .max_lifetime(None)
        .after_connect(move |connection, _| {
            Box::pin(async move {
                connection.execute(SETTINGS).await?;
                connection.execute(settings).await.map(drop)
            })
        })
        .connect_lazy(&format!("sqlite://{file}"))?)
}

/// Makes the database or brings it up to date. The caller keeps other processes from doing the same.
pub async fn prepare(home: &Path, schema: Schema, connections: u32) -> Fallible<AnyPool> {
    let file = schema.file(home);
    // SQLite gives its side files the mode of this one.
    files::create_if_absent(&file)?;
    let pool = pool(&file, Survives::Kill, connections)?;
    pool.execute("PRAGMA journal_mode = WAL").await?;
    let migrated = schema.migrator(str::to_owned).run(&pool).await;
    explain_version(migrated, file.display())?;
    Ok(pool)
}

/// Tables of another version are no fault of the disk or the network, and trying again does not help.
pub fn explain_version(migrated: Result<(), MigrateError>, database: impl Display) -> Fallible<()> {
    let message = match migrated {
        Err(MigrateError::VersionMissing(version)) => format!(
            "The database {database} was upgraded by a newer Steadyhand: this one does not know its migration \
             {version}. Install the newer version, since a home cannot go back to an older one"
        ),
        Err(MigrateError::VersionMismatch(version)) => format!(
            "The database {database} was made by a different build of Steadyhand, or was edited: its migration \
             {version} differs from this one's. Use the build that made it, or restore a backup into an empty \
             home. Do not delete the home: its journal stops rows from being filed twice"
        ),
        other => return Ok(other?),
    };
    Err(Problem::new(Code::StoreFailed, message).into())
}

/// Copies a database as it is at one moment, and holds up none of its writers.
pub async fn copy(file: &Path, to: &Path) -> Fallible<()> {
    let to = to.to_str().ok_or("the path of the copy is not Unicode")?;
    let pool = pool(file, Survives::Kill, 1)?;
    let copied = sqlx::query("VACUUM INTO $1").bind(to).execute(&pool).await;
    pool.close().await;
    Ok(copied.map(drop)?)
}

/// Moves all changes into the database's own file and empties its write-ahead log, so that neither
/// keeps an older form of a page.
pub async fn empty_log(pool: &AnyPool) -> Fallible<()> {
    let mut connection = pool.acquire().await?.detach();
    // Writers are held up while this waits for readers, so it waits briefly and often.
    connection.execute("PRAGMA busy_timeout = 100").await?;
    for _ in 0..300 {
        let checkpoint = sqlx::query_scalar::<_, i64>("PRAGMA wal_checkpoint(TRUNCATE)");
        let busy = checkpoint.fetch_one(&mut connection).await?;
        if busy == 0 {
            return Ok(connection.close().await?);
        }
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    Err("another program is reading the database, so what was removed may still be in its files".into())
}
