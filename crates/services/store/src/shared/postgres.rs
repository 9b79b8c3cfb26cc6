//! Connects to PostgreSQL, and makes it behave as SQLite does where the SQL elsewhere counts on that.

use std::time::Duration;

use sqlx::any::AnyPoolOptions;
use sqlx::{AnyConnection, AnyPool, Connection, Executor, Row};
use steadyhand_core::{Code, Problem, Result};
use url::Url;

use super::{DATABASE_URL, PATIENCE, within};
use crate::Fallible;
use crate::database::{self, Schema};

const SHARED: Schema =
    Schema { name: "shared", migrations: &[include_str!("../../migrations/shared-1.sql")] };
/// A process that is cut off loses its transaction's locks, and a commit is always on disk.
const SETTINGS: &str = "SET default_transaction_isolation = 'read committed';
    SET idle_in_transaction_session_timeout = '10s'; SET client_min_messages = warning;
    SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3;
    SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'";
/// A call waits this long for a database that is restarting.
const TIME_TO_CONNECT: Duration = Duration::from_secs(15);
const TIME_TO_ANSWER: Duration = Duration::from_secs(3);
/// A connection that has been idle for longer is tried before it is used.
const FRESH: Duration = Duration::from_millis(500);

pub fn name_of(url: &str) -> Result<String> {
    let url = Url::parse(url).ok().filter(|url| ["postgres", "postgresql"].contains(&url.scheme()));
    let url = url.ok_or_else(|| {
        let message = format!(
            "{DATABASE_URL} is not an address of PostgreSQL. Write it as postgres://USER:PASSWORD@HOST/DATABASE, \
             with any signs in the password percent-encoded"
        );
        Problem::new(Code::InvalidInput, message)
    })?;
    Ok(format!("postgres://{}{}", &url[url::Position::BeforeHost..url::Position::AfterPort], url.path()))
}

/// `name` is the address without its password.
pub async fn prepare(url: &str, name: &str) -> Fallible<()> {
    sqlx::any::install_default_drivers();
    let mut db = within(TIME_TO_CONNECT, async { Ok(AnyConnection::connect(url).await?) }).await?;
    within(12 * PATIENCE, async move {
        let encoding: String =
            sqlx::query_scalar("SELECT current_setting('server_encoding')").fetch_one(&mut db).await?;
        if encoding != "UTF8" {
            return Err(format!("its encoding is {encoding}, and must be UTF8").into());
        }
        for schema in database::SCHEMAS.into_iter().chain([SHARED]) {
            // Texts sort by their bytes, whatever the database's language.
            let mut migrator = schema.migrator(|sql| sql.replace(" TEXT", " TEXT COLLATE \"C\""));
            migrator.dangerous_set_table_name(format!("migrations_of_{}", schema.name));
            let migrated = migrator.run_direct(None, &mut db, false).await;
            database::explain_version(migrated, name)?;
        }
        Ok(db.close().await?)
    })
    .await
}

/// Connects on first use, and again after an outage.
pub fn pool(url: &str, connections: u32) -> Fallible<AnyPool> {
    Ok(AnyPoolOptions::new()
        .max_connections(connections)
        .acquire_timeout(TIME_TO_CONNECT)
        .test_before_acquire(false)
        .idle_timeout(None)
        .max_lifetime(None)
        .after_connect(|connection, _| Box::pin(async move { connection.execute(SETTINGS).await.map(drop) }))
        .before_acquire(|connection, about| {
            Box::pin(
                async move { if about.idle_for < FRESH { Ok(true) } else { is_sound(connection).await } },
            )
        })
        .after_release(|connection, _| Box::pin(is_sound(connection)))
        .connect_lazy(url)?)
}

/// It answers, and no call that was cancelled has left it in a transaction.
async fn is_sound(connection: &mut AnyConnection) -> sqlx::Result<bool> {
    let asking = connection.fetch_one("SELECT now() = statement_timestamp()");
    let answer = tokio::time::timeout(TIME_TO_ANSWER, asking).await.map_err(std::io::Error::from)?;
    answer?.try_get(0)
}
