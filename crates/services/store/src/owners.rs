//! Tells live processes from dead ones: each holds a lock on a file, which the system frees at its death.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::PathBuf;

use crate::files::{self, Locked};

pub struct Owners {
    folder: PathBuf,
    /// The id of this process.
    pub me: String,
    _alive: Locked,
}

impl Owners {
    /// The caller holds the home's lock, so nobody takes the new file for a dead owner's.
    pub async fn join(folder: PathBuf) -> io::Result<Self> {
        files::create_folder(&folder)?;
        let me = uuid::Uuid::now_v7().to_string();
        Ok(Self { _alive: Locked::wait_for(folder.join(&me)).await?, folder, me })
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
        fs::read_dir(&self.folder)?
            .map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()))
            .collect()
    }

    pub fn forget(&self, owner: &str) -> io::Result<()> {
        fs::remove_file(self.folder.join(owner))
    }
}
