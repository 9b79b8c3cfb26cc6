//! Opens a database. All that is particular to SQLite is here: the SQL elsewhere is portable.

use std::path::Path;

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use sqlx::any::AnyPoolOptions;
use sqlx::migrate::{Migration, MigrationType, Migrator};
use sqlx::{AnyPool, Executor, SqlStr};

use crate::{Fallible, files};

/// What a commit survives.
#[derive(Clone, Copy)]
pub enum Survives {
    Kill,
    PowerCut,
}

/// Connects on first use.
pub fn pool(file: &Path, survives: Survives, connections: u32) -> Fallible<AnyPool> {
    sqlx::any::install_default_drivers();
    let settings = match survives {
        Survives::Kill => "PRAGMA busy_timeout = 60000; PRAGMA synchronous = NORMAL",
        Survives::PowerCut => "PRAGMA busy_timeout = 60000; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON",
    };
    let file = percent_encode(file.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
    Ok(AnyPoolOptions::new()
        .max_connections(connections)
        .test_before_acquire(false)
        .idle_timeout(None)
        .max_lifetime(None)
        .after_connect(move |connection, _| {
            Box::pin(async move { connection.execute(settings).await.map(drop) })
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
