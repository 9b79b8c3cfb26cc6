//! Opens a database. All that is particular to SQLite is here: the SQL elsewhere is portable.

use std::path::Path;
use std::time::Duration;

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use sqlx::any::AnyPoolOptions;
use sqlx::migrate::{Migration, MigrationType, Migrator};
use sqlx::{AnyPool, Connection, Executor, SqlStr};

use crate::{Fallible, files};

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
pub async fn prepare(file: &Path, connections: u32, migrations: &[&'static str]) -> Fallible<AnyPool> {
    // SQLite gives its side files the mode of this one.
    files::create_if_absent(file)?;
    let pool = pool(file, Survives::Kill, connections)?;
    let migrations = (1..).zip(migrations).map(|(version, sql)| {
        Migration::new(version, "schema".into(), MigrationType::Simple, SqlStr::from_static(sql), false)
    });
    pool.execute("PRAGMA journal_mode = WAL").await?;
    Migrator::with_migrations(migrations.collect()).run(&pool).await?;
    Ok(pool)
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
