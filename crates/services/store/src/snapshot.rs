//! The records' part of a backup, taken while other processes go on writing.
//!
//! Invariant: the journal is copied last, so it knows of every commit that the other copies know of.

use std::fs;
use std::path::{Path, PathBuf};

use steadyhand_core::Result;
use steadyhand_core::evidence::Evidence;

use crate::database::{self, Schema};
use crate::evidence::chain::SEAL;
use crate::locks::Guard;
use crate::place::{Place, SCRATCH, UPKEEP_LOCK};
use crate::{Fallible, Store, files, owners};

/// Nothing is purged while this lives, so the files that the copies name stay where they are.
pub struct Snapshot {
    /// Each file and folder of the home that belongs in a backup: its name, and where to read it.
    pub parts: Vec<(String, PathBuf)>,
    /// The processes whose runs the copies may have caught half-way.
    pub owners: Vec<String>,
    _purges_held: Guard,
}

impl Store {
    /// Puts copies of the databases in `scratch`, an empty folder outside the home.
    pub async fn snapshot(&self, scratch: &Path) -> Result<Snapshot> {
        // After a failed write, what did get written is still worth copying.
        let _ = self.flush().await;
        self.recover_for_reading().await;
        self.report(self.copy_to(scratch).await)
    }

    /// Lets the first opening of a restored `home` end the runs that [`Snapshot::owners`] had going,
    /// as it would after a crash.
    pub fn inherit(home: &Path, owners: &[String]) -> Result<()> {
        Place::new(home.to_owned(), None).report(owners::Owners::leave_dead(home, owners).map_err(Into::into))
    }

    async fn copy_to(&self, scratch: &Path) -> Fallible<Snapshot> {
        let (home, _purges_held) = (&self.0.place.home, self.0.place.share(UPKEEP_LOCK).await?);
        if let Some(shared) = &self.0.place.shared {
            let owners = shared.export(scratch).await?;
            let parts = files::names(scratch)?.into_iter().filter(|name| name == SEAL || !is_left_out(name));
            let parts = parts.map(|name| (name.clone(), scratch.join(name))).collect();
            return Ok(Snapshot { parts, owners, _purges_held });
        }
        // The seal goes first, as it may be behind its chain and never ahead.
        fs::write(scratch.join(SEAL), self.0.chain.copy_of_seal().await?)?;
        let (mut databases, mut parts) = (Vec::new(), vec![(SEAL.to_owned(), scratch.join(SEAL))]);
        for name in files::names(home)? {
            if name.ends_with(".db") {
                databases.push(name);
            } else if !is_left_out(&name) {
                parts.push((name.clone(), home.join(name)));
            }
        }
        databases.sort_by_key(|name| {
            [Schema::JOURNAL, Schema::EVIDENCE].map(|last| last.file(home) == home.join(name))
        });
        for name in databases {
            database::copy(&home.join(&name), &scratch.join(&name)).await?;
            parts.push((name.clone(), scratch.join(name)));
        }
        Ok(Snapshot { parts, owners: self.0.owners.known().await?, _purges_held })
    }
}

/// Whether a path in a home's folder has no counterpart in a shared home but rows.
pub fn is_of_the_databases(name: &str) -> bool {
    let top = name.split('/').next().unwrap_or_default();
    top.ends_with(".db") || is_left_out(top)
}

fn is_left_out(name: &str) -> bool {
    [SEAL, owners::FOLDER, SCRATCH].contains(&name)
        || [".lock", ".db-wal", ".db-shm", ".db-journal"].iter().any(|end| name.ends_with(end))
}
