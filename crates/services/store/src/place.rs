//! Where the records are, and the little that follows from it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use steadyhand_core::{Code, Problem, Result};

use crate::Fallible;
use crate::files::Locked;
use crate::locks::{Guard, Turns};
use crate::shared::{self, PATIENCE, Shared};

/// Held while the databases are made, and while owners come and go.
pub const STORE_LOCK: &str = "store.lock";
/// A purge holds it alone. Audits and backups share it, so that nothing goes from under them.
pub const UPKEEP_LOCK: &str = "upkeep.lock";
/// The folder of a home that holds a replica's copies of shared files.
pub const SCRATCH: &str = "scratch";
/// Stands in for NUL, which PostgreSQL's texts cannot hold. Unicode keeps it for such uses.
pub const FOR_NUL: &str = "\u{fdd0}";
/// For work that grows with the records.
const LONG_PATIENCE: Duration = Duration::from_secs(600);

#[derive(Clone)]
pub struct Place {
    pub home: PathBuf,
    pub shared: Option<Shared>,
    turns: Arc<Turns>,
}

impl Place {
    pub fn new(home: PathBuf, shared: Option<Shared>) -> Self {
        Self { home, shared, turns: Arc::default() }
    }

    /// A folder of files that a shared home keeps in its bucket.
    pub fn folder(&self, name: &str) -> PathBuf {
        if self.shared.is_some() { self.home.join(SCRATCH).join(name) } else { self.home.join(name) }
    }

    /// A text that is not JSON, as the database can hold it.
    pub fn text(&self, text: &str) -> String {
        if self.shared.is_some() { without_nul(text) } else { text.to_owned() }
    }

    /// A clause that keeps the rows read from changing. SQLite, with its one writer, needs none.
    pub fn holding(&self, clause: &'static str) -> &'static str {
        if self.shared.is_some() { clause } else { "" }
    }

    /// Gives up on a database across a network, whose connection may be cut without a word.
    pub async fn in_time<T>(&self, work: impl Future<Output = Fallible<T>>) -> Fallible<T> {
        self.within(PATIENCE, work).await
    }

    pub async fn at_length<T>(&self, work: impl Future<Output = Fallible<T>>) -> Fallible<T> {
        self.within(LONG_PATIENCE, work).await
    }

    pub async fn attempt<T>(&self, work: impl Future<Output = Fallible<T>>) -> Result<T> {
        self.report(self.in_time(work).await)
    }

    /// Holds off the tasks of every server. A folder has only one server.
    pub async fn lock(&self, name: &str) -> Fallible<Guard> {
        match &self.shared {
            Some(shared) => shared.take_lock(name).await,
            None => Ok(self.turns.take(name).await),
        }
    }

    /// Holds off every process.
    pub async fn alone(&self, name: &str) -> Fallible<Guard> {
        match &self.shared {
            Some(shared) => shared.take_lock(name).await,
            None => Ok(Guard::of(Locked::wait_for(self.home.join(name)).await?)),
        }
    }

    /// Holds off at least those who want it alone.
    pub async fn share(&self, name: &str) -> Fallible<Guard> {
        match &self.shared {
            Some(shared) => shared.take_lock(name).await,
            None => Ok(Guard::of(Locked::share(self.home.join(name)).await?)),
        }
    }

    pub fn report<T>(&self, outcome: Fallible<T>) -> Result<T> {
        match &self.shared {
            Some(shared) => shared.report(outcome),
            None => explain(outcome, |error| {
                format!(
                    "The records in {} could not be read or written: {error}. Check that the disk has room \
                     and that you may write there, then run the same command again",
                    self.home.display()
                )
            }),
        }
    }

    async fn within<T>(&self, limit: Duration, work: impl Future<Output = Fallible<T>>) -> Fallible<T> {
        // Boxed, or each caller's own future would hold it several times over.
        let work = Box::pin(work);
        if self.shared.is_some() { shared::within(limit, work).await } else { work.await }
    }
}

pub fn without_nul(text: &str) -> String {
    text.replace('\0', FOR_NUL)
}

/// Words any error that is not a [`Problem`] already.
pub fn explain<T>(outcome: Fallible<T>, message: impl FnOnce(String) -> String) -> Result<T> {
    outcome.map_err(|error| match error.downcast::<Problem>() {
        Ok(problem) => *problem,
        Err(error) => Problem::new(Code::StoreFailed, message(error.to_string())),
    })
}
