//! The journal and the evidence, in a home folder that several processes may share, or in PostgreSQL and S3.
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
mod place;
mod recipes;
mod shared;
mod snapshot;
mod team;
mod uploads;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use steadyhand_core::Result;
use steadyhand_core::evidence::{Evidence, RunEnd, RunStart, Step};
use steadyhand_core::journal::{Claim, History, Identity, Journal, Mismatch, Record, Scope, Settlement};
use steadyhand_core::surface::Screenshot;

pub use evidence::audit::{Audit, Finding};
pub use evidence::purge::Purge;
pub use evidence::query::{Filter, RecordedStep, Run, RunDetail, RunSummary};
use evidence::queue::Queue;
use evidence::{Chain, Entry};
use journal::Claims;
pub use locks::Guard;
use owners::Owners;
use place::{Place, STORE_LOCK};
pub use shared::{Settings, Shared, Texts, leave};
pub use snapshot::Snapshot;
pub use team::{Changes, Kept, Query, Team};
use uploads::{DOWNLOADS, UPLOADS};

/// Inside this crate any error will do. It becomes a [`Problem`] on the way out.
type Fallible<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

#[derive(Clone)]
pub struct Store(Arc<Parts>);

struct Parts {
    place: Place,
    owners: Arc<Owners>,
    claims: Claims,
    chain: Arc<Chain>,
    queue: Queue,
}

impl Store {
    /// Evidence is signed with the key that `signing_seed` gives.
    pub async fn open(home: &Path, signing_seed: [u8; 32]) -> Result<Self> {
        Self::open_at(home, None, signing_seed).await
    }

    /// `home` only holds this host's copies of files.
    pub async fn open_shared(home: &Path, shared: Shared, signing_seed: [u8; 32]) -> Result<Self> {
        let store = Self::open_at(home, Some(shared), signing_seed).await?;
        let parts = Arc::downgrade(&store.0);
        tokio::spawn(async move {
            for second in 0u64.. {
                tokio::time::sleep(Duration::from_secs(1)).await;
                let Some(parts) = parts.upgrade() else { break };
                Self(parts).catch_up(second % 60 == 0).await;
            }
        });
        Ok(store)
    }

    async fn open_at(home: &Path, shared: Option<Shared>, signing_seed: [u8; 32]) -> Result<Self> {
        let place = Place::new(std::path::absolute(home).unwrap_or_else(|_| home.to_owned()), shared);
        let store = Self(Arc::new(place.report(Parts::open(place.clone(), signing_seed).await)?));
        store.recover_for_reading().await;
        Ok(store)
    }

    /// Makes good what an outage or a death has left. What fails is tried again a second later.
    async fn catch_up(&self, is_time_to_tidy: bool) {
        let _ = self.0.claims.retry().await;
        if self.0.queue.has_failed() {
            let _ = self.0.queue.retry().await;
        }
        self.recover_for_reading().await;
        if is_time_to_tidy {
            let _ = self.0.place.in_time(self.drop_old_copies()).await;
        }
    }

    /// Writes what failed to be written, as on a full disk. Once this succeeds, so does `check`.
    pub async fn retry_writes(&self) -> Result<()> {
        self.report(self.0.claims.retry().await)?;
        self.report(self.0.queue.retry().await)
    }

    /// Whether the records are in PostgreSQL and S3, where other hosts reach them too.
    pub fn is_shared(&self) -> bool {
        self.0.place.shared.is_some()
    }

    /// Where the records are, for people to read.
    pub fn whereabouts(&self) -> String {
        let Place { home, shared, .. } = &self.0.place;
        shared.as_ref().map_or_else(|| home.display().to_string(), ToString::to_string)
    }

    /// The id under which this process makes claims and runs.
    pub fn owner(&self) -> &str {
        &self.0.owners.me
    }

    /// Once this is false of an owner, it stays so.
    pub async fn is_alive(&self, owner: &str) -> Result<bool> {
        self.attempt(self.0.owners.is_alive(owner)).await
    }

    /// Resolves when this process learns that another has marked it dead. It can then only stop.
    pub async fn deposed(&self) {
        match &self.0.place.shared {
            Some(shared) => shared.lease.deposed.cancelled().await,
            None => std::future::pending().await,
        }
    }

    /// Ends the runs of dead owners: `unknown` with an open claim, and cancelled with none.
    pub async fn settle_dead(&self) -> Result<()> {
        self.report(self.recover().await)
    }

    fn report<T>(&self, outcome: Fallible<T>) -> Result<T> {
        self.0.place.report(outcome)
    }

    async fn attempt<T>(&self, work: impl Future<Output = Fallible<T>>) -> Result<T> {
        self.0.place.attempt(work).await
    }

    fn storable(&self, Scope { tool_id, site }: &Scope) -> Scope {
        Scope { tool_id: self.0.place.text(tool_id), site: self.0.place.text(site) }
    }
}

impl Parts {
    async fn open(place: Place, signing_seed: [u8; 32]) -> Fallible<Self> {
        files::create_folder(&place.folder(DOWNLOADS))?;
        let _alone = match place.shared {
            Some(_) => files::create_folder(&place.folder(UPLOADS)).map(|()| None)?,
            None => Some(place.alone(STORE_LOCK).await?),
        };
        let owners = Arc::new(Owners::join(place.clone()).await?);
        let (claims, chain) = tokio::try_join!(
            Claims::open(place.clone(), owners.clone()),
            Chain::open(place.clone(), signing_seed)
        )?;
        let chain = Arc::new(chain);
        Ok(Self { queue: Queue::start(chain.clone(), owners.clone()), place, owners, claims, chain })
    }
}

#[async_trait]
impl Journal for Store {
    async fn register(&self, identity: &Identity, choice: Option<History>) -> Result<Option<Mismatch>> {
        let (place, scope) = (&self.0.place, self.storable(&identity.scope));
        let identity = Identity { scope, path: place.text(&identity.path), ..identity.clone() };
        let registering = self.0.claims.register(&identity, choice);
        match choice {
            Some(_) => self.report(place.at_length(registering).await),
            None => self.attempt(registering).await,
        }
    }

    async fn lookup(&self, scope: &Scope, key: &str) -> Result<Option<Record>> {
        self.attempt(self.0.claims.lookup(&self.storable(scope), key)).await
    }

    async fn claim(&self, claim: &Claim) -> Result<Option<Record>> {
        self.attempt(self.0.claims.claim(&Claim { scope: self.storable(&claim.scope), ..claim.clone() }))
            .await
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
        self.0.place.folder(DOWNLOADS).join(run)
    }
}
