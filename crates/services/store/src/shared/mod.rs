//! A home in PostgreSQL and S3, which processes on many hosts share.

mod bucket;
mod keeper;
mod lease;
mod moving;
mod postgres;
mod texts;

use std::sync::Arc;
use std::time::Duration;

use sqlx::AnyPool;
use steadyhand_core::{Code, Problem, Result};
use tokio_util::sync::DropGuard;

use crate::Fallible;
use crate::locks::{Guard, Turns};
use crate::place::explain;
pub use bucket::Bucket;
pub use lease::{Lease, leave};
pub use texts::Texts;

const DATABASE_URL: &str = "STEADYHAND_DATABASE_URL";
const S3_URL: &str = "STEADYHAND_S3_URL";
/// How long an ordinary call may take.
pub const PATIENCE: Duration = Duration::from_secs(25);

/// Looks up a variable of the environment.
pub type Settings<'a> = &'a (dyn Fn(&str) -> Option<String> + Sync);

/// This process counts as alive for as long as it has one of these.
#[derive(Clone)]
pub struct Shared {
    pub(crate) pool: AnyPool,
    /// For the team's writes, which wait in line and would take every connection of the other pool.
    pub(crate) writer: AnyPool,
    pub(crate) bucket: Bucket,
    pub(crate) lease: Arc<Lease>,
    turns: Arc<Turns>,
    /// The database's address, without its password.
    name: Arc<str>,
    _alive: Arc<DropGuard>,
}

impl Shared {
    /// Whether the settings ask for a shared home. It is an error to ask for half of one.
    pub fn is_chosen(settings: Settings) -> Result<bool> {
        Ok(addresses(settings)?.is_some())
    }

    /// Makes the tables, or brings them up to date.
    pub async fn connect(settings: Settings<'_>) -> Result<Self> {
        let (database, s3) = addresses(settings)?.ok_or_else(|| missing(DATABASE_URL))?;
        let (name, bucket) = (postgres::name_of(&database)?, Bucket::new(&s3, settings)?);
        explain(bucket.check().await, |error| {
            format!(
                "The bucket {} cannot be used: {error}. Check that it exists, and check {S3_URL} and the AWS_* \
                 variables",
                bucket.address("")
            )
        })?;
        let joining = async {
            postgres::prepare(&database, &name).await?;
            let (lease, alive) = Lease::take(&database).await?;
            let (pool, writer) = (postgres::pool(&database, 12)?, postgres::pool(&database, 2)?);
            let (turns, name) = (Arc::default(), name.as_str().into());
            Ok(Self { pool, writer, bucket, lease, turns, name, _alive: Arc::new(alive) })
        };
        explain(joining.await, |error| {
            format!(
                "The database {name} cannot be used: {error}. Check that it is up, and check {DATABASE_URL}"
            )
        })
    }

    pub(crate) async fn take_lock(&self, name: &str) -> Fallible<Guard> {
        // Only the first in this process's line asks the database.
        let turn = self.turns.take(name).await;
        self.lease.clone().lock(crate::place::without_nul(name), turn).await
    }

    pub(crate) fn report<T>(&self, outcome: Fallible<T>) -> Result<T> {
        explain(outcome, |error| {
            format!(
                "The records in {self} could not be read or written: {error}. Check that both are up and can \
                 be reached, then try again"
            )
        })
    }
}

impl std::fmt::Display for Shared {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{} and {}", self.name, self.bucket.address(""))
    }
}

fn addresses(settings: Settings) -> Result<Option<(String, String)>> {
    match [DATABASE_URL, S3_URL].map(|name| settings(name).filter(|value| !value.is_empty())) {
        [None, None] => Ok(None),
        [Some(database), Some(s3)] => Ok(Some((database, s3))),
        [None, _] => Err(missing(DATABASE_URL)),
        [_, None] => Err(missing(S3_URL)),
    }
}

fn missing(name: &str) -> Problem {
    let message = format!(
        "{name} is not set. A shared home needs both {DATABASE_URL} (postgres://…) and {S3_URL} (s3://BUCKET). \
         Set both, or neither"
    );
    Problem::new(Code::InvalidInput, message)
}

pub async fn within<T>(limit: Duration, work: impl Future<Output = Fallible<T>>) -> Fallible<T> {
    let answer = tokio::time::timeout(limit, work).await;
    answer.map_err(|_| format!("there was no answer in {} seconds", limit.as_secs()))?
}
