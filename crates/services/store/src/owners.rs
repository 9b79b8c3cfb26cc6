//! Tells live processes from dead ones: each holds a lock on a file, which the system frees at its death.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::files::{self, Locked};

pub const FOLDER: &str = "owners";

pub struct Owners {
    folder: PathBuf,
    /// The id of this process.
    pub me: String,
    _alive: Locked,
}

impl Owners {
    /// The caller holds the home's lock, so nobody takes the new file for a dead owner's.
    pub async fn join(home: &Path) -> io::Result<Self> {
        let folder = home.join(FOLDER);
        files::create_folder(&folder)?;
        let me = uuid::Uuid::now_v7().to_string();
        Ok(Self { _alive: Locked::wait_for(folder.join(&me)).await?, folder, me })
    }

    /// Makes `owners` known in a home that they never had open.
    pub fn leave_dead(home: &Path, owners: &[String]) -> io::Result<()> {
        let folder = home.join(FOLDER);
        files::create_folder(&folder)?;
        let mut ids = owners.iter().filter(|owner| uuid::Uuid::try_parse(owner).is_ok());
        ids.try_for_each(|owner| files::create_if_absent(&folder.join(owner)))
    }

    pub fn is_alive(&self, owner: &str) -> io::Result<bool> {
        let file = match File::open(self.folder.join(owner)) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(false),
            opened => opened?,
        };
        match file.try_lock_shared() {
            Ok(()) => Ok(false),
            Err(TryLockError::WouldBlock) => Ok(true),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    /// The living, and the dead who are not yet forgotten.
    pub fn known(&self) -> io::Result<Vec<String>> {
        files::names(&self.folder)
    }

    pub fn forget(&self, owner: &str) -> io::Result<()> {
        fs::remove_file(self.folder.join(owner))
    }
}
