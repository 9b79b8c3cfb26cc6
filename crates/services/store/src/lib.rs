//! The journal and the evidence, in a home folder that several processes may share.
//!
//! Invariant: a claim is on disk before it is granted, and never waits for evidence.
//! Invariant: evidence is removed only under a signed tombstone, and all that is shown of a run comes
//! from signed entries.

mod database;
mod evidence;
mod files;
mod identity;
mod journal;
mod locks;
mod lookups;
mod owners;
mod recipes;
mod snapshot;
mod team;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use async_trait::async_trait;
use steadyhand_core::evidence::{Evidence, RunEnd, RunStart, Step};
use steadyhand_core::journal::{Claim, History, Identity, Journal, Mismatch, Record, Scope, Settlement};
use steadyhand_core::surface::Screenshot;
use steadyhand_core::{Code, Problem, Result};

pub use evidence::audit::{Audit, Finding};
pub use evidence::purge::Purge;
pub use evidence::query::{Filter, RecordedStep, Run, RunDetail, RunSummary};
use evidence::queue::Queue;
use evidence::{Chain, Entry};
use files::Locked;
use journal::Claims;
pub use locks::Guard;
use locks::Turns;
use owners::Owners;
pub use snapshot::Snapshot;
pub use team::{Changes, Kept, Query, Team};

/// Inside this crate any error will do. It becomes a [`Problem`] on the way out.
type Fallible<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

#[derive(Clone)]
pub struct Store(Arc<Parts>);

struct Parts {
    home: PathBuf,
    owners: Arc<Owners>,
    claims: Claims,
    chain: Arc<Chain>,
    queue: Queue,
    turns: Arc<Turns>,
}

impl Store {
    /// Evidence is signed with the key that `signing_seed` gives.
    pub async fn open(home: &Path, signing_seed: [u8; 32]) -> Result<Self> {
        let store = Self(Arc::new(report(home, Parts::open(home, signing_seed).await)?));
        store.recover_for_reading().await;
        Ok(store)
    }

    /// Writes what failed to be written, as on a full disk. Once this succeeds, so does `check`.
    pub async fn retry_writes(&self) -> Result<()> {
        self.report(self.0.claims.retry().await)?;
        self.report(self.0.queue.retry().await)
    }

    /// Whether the records are in PostgreSQL and S3, where other hosts reach them too.
    pub fn is_shared(&self) -> bool {
        false
    }

    /// The id under which this process makes claims and runs.
    pub fn owner(&self) -> &str {
        &self.0.owners.me
    }

    /// Once this is false of an owner, it stays so.
    pub async fn is_alive(&self, owner: &str) -> Result<bool> {
        self.report(self.0.owners.is_alive(owner).map_err(Into::into))
    }

    /// Resolves when this process learns that another has marked it dead. It can then only stop.
    pub async fn deposed(&self) {
        std::future::pending().await
    }

    /// Ends the runs of dead owners: `unknown` with an open claim, and cancelled with none.
    pub async fn settle_dead(&self) -> Result<()> {
        self.report(self.recover().await)
    }

    /// Whether the journal shows a commit by this run that was not taken back.
    pub async fn has_claim(&self, run: &str) -> Result<bool> {
        Ok(self.report(self.0.claims.of_run(run).await)?.is_some())
    }

    fn report<T>(&self, outcome: Fallible<T>) -> Result<T> {
        report(&self.0.home, outcome)
    }
}

impl Parts {
    async fn open(home: &Path, signing_seed: [u8; 32]) -> Fallible<Self> {
        let home = std::path::absolute(home)?;
        files::create_folder(&home.join("downloads"))?;
        let _alone = Locked::wait_for(lock_path(&home)).await?;
        let owners = Arc::new(Owners::join(&home).await?);
        let (claims, chain) =
            tokio::try_join!(Claims::open(&home, owners.clone()), Chain::open(&home, signing_seed))?;
        let chain = Arc::new(chain);
        Ok(Self {
            queue: Queue::start(chain.clone(), owners.clone()),
            home,
            owners,
            claims,
            chain,
            turns: Arc::default(),
        })
    }
}

/// Held while the databases are made, and while owners come and go.
fn lock_path(home: &Path) -> PathBuf {
    home.join("store.lock")
}

/// A purge holds it alone. Audits and backups share it, so that nothing goes from under them.
fn upkeep_lock_path(home: &Path) -> PathBuf {
    home.join("upkeep.lock")
}

fn report<T>(home: &Path, outcome: Fallible<T>) -> Result<T> {
    outcome.map_err(|error| match error.downcast::<Problem>() {
        Ok(problem) => *problem,
        Err(error) => {
            let message = format!(
                "The records in {} could not be read or written: {error}. Check that the disk has room \
                 and that you may write there, then run the same command again",
                home.display()
            );
            Problem::new(Code::StoreFailed, message)
        }
    })
}

#[async_trait]
impl Journal for Store {
    async fn register(&self, identity: &Identity, choice: Option<History>) -> Result<Option<Mismatch>> {
        self.report(self.0.claims.register(identity, choice).await)
    }

    async fn lookup(&self, scope: &Scope, key: &str) -> Result<Option<Record>> {
        self.report(self.0.claims.lookup(scope, key).await)
    }

    async fn claim(&self, claim: &Claim) -> Result<Option<Record>> {
        self.report(self.0.claims.claim(claim).await)
    }

    async fn settle(&self, run: &str, settlement: &Settlement) -> Result<bool> {
        self.report(self.0.claims.settle(run, settlement).await)
    }
}

#[async_trait]
impl Evidence for Store {
    fn begin(&self, start: RunStart) {
        self.0.queue.push(&start.id.clone(), [Entry::Start { start, owner: self.0.owners.me.clone() }]);
    }

    fn steps(&self, run: &str, steps: Vec<Step>, screenshot: Option<Screenshot>) {
        let numbers = steps.iter().map(|step| step.number).collect();
        self.0.queue.push(run, steps.into_iter().map(Entry::Step));
        if let Some(screenshot) = screenshot {
            self.0.queue.push_screenshot(run, numbers, screenshot);
        }
    }

    fn end(&self, run: &str, end: RunEnd) {
        self.0.queue.push(run, [Entry::End(end)]);
    }

    fn resolve(&self, run: &str, end: RunEnd, by: &str) {
        self.0.queue.push(run, [Entry::Resolved { end, by: by.to_owned() }]);
    }

    async fn check(&self) -> Result<()> {
        self.report(self.0.queue.check().await)
    }

    async fn flush(&self) -> Result<()> {
        self.report(self.0.queue.flush().await)
    }

    fn downloads(&self, run: &str) -> PathBuf {
        self.0.home.join("downloads").join(run)
    }
}
