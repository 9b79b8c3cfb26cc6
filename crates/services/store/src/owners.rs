//! Tells live processes from dead ones. In a folder each holds a lock on a file, which the system frees
//! at its death. In a shared home each holds a lease.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::Path;

use crate::Fallible;
use crate::files::{self, Locked};
use crate::place::{Place, UPKEEP_LOCK};

pub const FOLDER: &str = "owners";

pub struct Owners {
    place: Place,
    /// The id of this process.
    pub me: String,
    _alive: Option<Locked>,
}

impl Owners {
    /// In a folder the caller holds the home's lock, so nobody takes the new file for a dead owner's.
    pub async fn join(place: Place) -> io::Result<Self> {
        if let Some(shared) = &place.shared {
            return Ok(Self { me: shared.lease.owner.clone(), place, _alive: None });
        }
        let folder = place.home.join(FOLDER);
        files::create_folder(&folder)?;
        let me = uuid::Uuid::now_v7().to_string();
        Ok(Self { _alive: Some(Locked::wait_for(folder.join(&me)).await?), place, me })
    }

    /// Makes `owners` known in a home that they never had open.
    pub fn leave_dead(home: &Path, owners: &[String]) -> io::Result<()> {
        let folder = home.join(FOLDER);
        files::create_folder(&folder)?;
        let mut ids = owners.iter().filter(|owner| uuid::Uuid::try_parse(owner).is_ok());
        ids.try_for_each(|owner| files::create_if_absent(&folder.join(owner)))
    }

    pub async fn is_alive(&self, owner: &str) -> Fallible<bool> {
        if let Some(shared) = &self.place.shared {
            let lease = sqlx::query("SELECT 1 FROM leases WHERE owner = $1").bind(self.place.text(owner));
            return Ok(lease.fetch_optional(&shared.pool).await?.is_some());
        }
        if !files::is_a_name(owner) {
            return Ok(false);
        }
        let Some(file) = files::if_there(File::open(self.place.home.join(FOLDER).join(owner)))? else {
            return Ok(false);
        };
        match file.try_lock_shared() {
            Ok(()) => Ok(false),
            Err(TryLockError::WouldBlock) => Ok(true),
            Err(TryLockError::Error(error)) => Err(error.into()),
        }
    }

    /// A condition on the owner in `$5`, which keeps it from being marked dead until the statement ends.
    pub fn while_alive(&self) -> &'static str {
        self.place.holding("AND EXISTS (SELECT 1 FROM leases WHERE owner = $5 FOR KEY SHARE)")
    }

    /// The living, and the dead who are not yet forgotten.
    pub async fn known(&self) -> Fallible<Vec<String>> {
        Ok(match &self.place.shared {
            Some(shared) => sqlx::query_scalar("SELECT id FROM owners").fetch_all(&shared.pool).await?,
            None => files::names(&self.place.home.join(FOLDER))?,
        })
    }

    pub async fn forget(&self, owner: &str) -> Fallible<()> {
        let home = &self.place.home;
        if let Some(shared) = &self.place.shared {
            sqlx::query("DELETE FROM owners WHERE id = $1").bind(owner).execute(&shared.pool).await?;
        // A backup under way may have copied the evidence from before its runs were ended.
        } else if files::is_a_name(owner)
            && let Some(_no_backup) = Locked::if_free(&home.join(UPKEEP_LOCK))?
        {
            files::if_there(fs::remove_file(home.join(FOLDER).join(owner)))?;
        }
        Ok(())
    }
}
