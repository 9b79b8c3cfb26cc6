//! Copies a whole home between its two forms, so that there is one kind of backup.

use std::fs;
use std::path::Path;

use futures_util::TryStreamExt;
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, AssertSqlSafe, Column, Executor, Row};
use steadyhand_core::{Code, Problem, Result};

use super::lease::{LEASE, now};
use super::{PATIENCE, Shared, within};
use crate::database::{self, SCHEMAS, Schema};
use crate::evidence::chain::SEAL;
use crate::evidence::screenshots::{self, Screenshots};
use crate::place::{FOR_NUL, without_nul};
use crate::{Fallible, files, snapshot};

/// The folders of a home whose files go in the database. All others go in the bucket.
const IN_THE_DATABASE: [&str; 2] = ["recipes/", "secrets/"];
/// These columns hold JSON, which spells NUL without one, and is signed as it stands.
const JSON: [&str; 5] = ["body", "tags", "digests", "outputs", "key_names"];
const ROWS_AT_ONCE: usize = 200;

impl Shared {
    /// Writes the home as it is at one moment into an empty folder, and gives its owners. The caller
    /// holds off purges.
    pub(crate) async fn export(&self, folder: &Path) -> Fallible<Vec<String>> {
        let mut moment = within(PATIENCE, database::moment(&self.pool, true)).await?;
        for schema in SCHEMAS {
            let pool = database::prepare(folder, schema, 1).await?;
            let mut copy = pool.begin().await?;
            for table in tables(&mut copy).await? {
                copy_table(&table, &mut moment, &mut copy, |text| text.replace(FOR_NUL, "\0")).await?;
            }
            copy.commit().await?;
            pool.close().await;
        }
        let (owners, pictures) = within(12 * PATIENCE, async {
            let mut texts = pairs(&mut moment, "SELECT name, body FROM files").await?;
            let seal = sqlx::query_scalar("SELECT line FROM seal").fetch_optional(&mut *moment).await?;
            texts.extend(seal.map(|line| (SEAL.to_owned(), line)));
            for (name, text) in texts.iter().filter(|(name, _)| files::stays_inside(name)) {
                files::write_whole(&folder.join(name), text.as_bytes())?;
            }
            let owners = sqlx::query_scalar("SELECT id FROM owners").fetch_all(&mut *moment).await?;
            Ok((owners, pairs(&mut moment, "SELECT run, sha256 FROM pictures").await?))
        })
        .await?;
        drop(moment);
        let mut wanted = Vec::new();
        for (run, hash) in pictures {
            wanted.push((Screenshots::in_bucket(&run, &hash), Screenshots::in_folder(&hash)));
        }
        for name in self.bucket.names("").await? {
            if !name.starts_with(screenshots::FOLDER) && !snapshot::is_of_the_databases(&name) {
                wanted.push((name.clone(), name));
            }
        }
        self.bucket.fetch(wanted, folder).await?;
        Ok(owners)
    }

    /// Fills an empty database from a home's folder, whole or not at all. `owners` had that folder open.
    pub async fn import(&self, folder: &Path, owners: &[String]) -> Result<()> {
        self.report(self.fill_from(folder, owners).await)
    }

    async fn fill_from(&self, folder: &Path, owners: &[String]) -> Fallible<()> {
        let (mut sources, mut all_tables) = (Vec::new(), Vec::new());
        for schema in SCHEMAS {
            let mut source = database::prepare(folder, schema, 1).await?.acquire().await?.detach();
            let own = tables(&mut source).await?;
            all_tables.extend(own.clone());
            sources.push((schema, source, own));
        }
        within(PATIENCE, async { self.ensure_empty(&mut *self.pool.acquire().await?, &all_tables).await })
            .await?;

        let (texts, mut large): (Vec<_>, Vec<_>) = files::tree(folder, "")?
            .into_iter()
            .filter(|(name, _)| {
                !name.starts_with(screenshots::FOLDER) && !snapshot::is_of_the_databases(name)
            })
            .partition(|(name, _)| IN_THE_DATABASE.iter().any(|start| name.starts_with(start)));
        for (_, source, _) in sources.iter_mut().filter(|(schema, ..)| schema.name == Schema::EVIDENCE.name) {
            for (run, hash) in pairs(source, "SELECT run, sha256 FROM pictures").await? {
                large.push((Screenshots::in_bucket(&run, &hash), folder.join(Screenshots::in_folder(&hash))));
            }
        }
        self.bucket.send(large).await?;

        let mut db = within(PATIENCE, async {
            let mut db = self.pool.begin().await?;
            // A process that starts now waits, and then finds it all.
            db.execute("LOCK TABLE files IN ACCESS EXCLUSIVE MODE").await?;
            self.ensure_empty(&mut db, &all_tables).await?;
            db.execute("DELETE FROM files; DELETE FROM seal").await?;
            Ok(db)
        })
        .await?;
        for (_, mut source, tables) in sources {
            for table in tables {
                copy_table(&table, &mut source, &mut db, without_nul).await?;
            }
            sqlx::Connection::close(source).await?;
        }
        within(12 * PATIENCE, async move {
            for (name, path) in texts {
                let text = without_nul(&String::from_utf8_lossy(&fs::read(path)?));
                sqlx::query("INSERT INTO files VALUES ($1, $2)")
                    .bind(name)
                    .bind(text)
                    .execute(&mut *db)
                    .await?;
            }
            if let Some(seal) = files::if_there(fs::read(folder.join(SEAL)))? {
                let line = without_nul(&String::from_utf8_lossy(&seal));
                sqlx::query("INSERT INTO seal VALUES (1, $1)").bind(line).execute(&mut *db).await?;
            }
            // With no lease they are dead, and the first opening ends their runs.
            for owner in owners {
                let insert = sqlx::query("INSERT INTO owners VALUES ($1) ON CONFLICT DO NOTHING");
                insert.bind(owner).execute(&mut *db).await?;
            }
            Ok(db.commit().await?)
        })
        .await
    }

    /// A mere look at a new home makes its keys, so those do not count.
    async fn ensure_empty(&self, db: &mut AnyConnection, tables: &[String]) -> Fallible<()> {
        let rows: String = tables.iter().map(|table| format!(" OR EXISTS (SELECT 1 FROM {table})")).collect();
        let (files, now) = ("SELECT COUNT(*) FROM files", now!());
        let others = format!("SELECT 1 FROM leases WHERE owner <> $1 AND renewed_at > {now} - {LEASE}");
        let sql = format!("SELECT ({files}) > 1{rows}, EXISTS ({others})");
        let (has_records, is_open): (bool, bool) =
            sqlx::query_as(AssertSqlSafe(sql)).bind(&self.lease.owner).fetch_one(db).await?;
        let why = match (has_records, is_open) {
            (true, _) => "is not empty. Restore into a new database",
            (_, true) => "is in use. Stop what uses it, and restore again",
            _ => return Ok(()),
        };
        Err(Problem::new(Code::InvalidInput, format!("The database {} {why}", self.name)).into())
    }
}

async fn tables(sqlite: &mut AnyConnection) -> Fallible<Vec<String>> {
    let sql = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB '*sql*_*'";
    Ok(sqlx::query_scalar(sql).fetch_all(sqlite).await?)
}

async fn pairs(db: &mut AnyConnection, sql: &'static str) -> Fallible<Vec<(String, String)>> {
    Ok(sqlx::query_as(sql).fetch_all(db).await?)
}

async fn copy_table(
    table: &str,
    from: &mut AnyConnection,
    to: &mut AnyConnection,
    respell: fn(&str) -> String,
) -> Fallible<()> {
    let mut rows =
        sqlx::query(AssertSqlSafe(format!("SELECT * FROM {table}"))).fetch(from).try_chunks(ROWS_AT_ONCE);
    while let Some(rows) =
        within(PATIENCE, async { Ok(rows.try_next().await.map_err(|error| error.1)?) }).await?
    {
        within(PATIENCE, insert(table, &rows, to, respell)).await?;
    }
    Ok(())
}

async fn insert(
    table: &str,
    rows: &[AnyRow],
    to: &mut AnyConnection,
    respell: fn(&str) -> String,
) -> Fallible<()> {
    let names: Vec<&str> = rows.iter().take(1).flat_map(Row::columns).map(Column::name).collect();
    let places: Vec<String> = (1..=rows.len() * names.len()).map(|place| format!("${place}")).collect();
    let values: Vec<String> = places.chunks(names.len()).map(|row| format!("({})", row.join(", "))).collect();
    let sql = format!("INSERT INTO {table} ({}) VALUES {}", names.join(", "), values.join(", "));
    let mut query = sqlx::query(AssertSqlSafe(sql));
    for row in rows {
        for (index, name) in names.iter().enumerate() {
            query = match row.try_get::<Option<String>, _>(index) {
                Ok(text) if JSON.contains(name) => query.bind(text),
                Ok(text) => query.bind(text.as_deref().map(respell)),
                Err(_) => query.bind(row.try_get::<i64, _>(index)?),
            };
        }
    }
    Ok(query.execute(to).await.map(drop)?)
}
