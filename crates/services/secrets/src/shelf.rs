//! Secrets that several hosts share. The files go in a database, and each host is given the master key.

use std::path::Path;

use secrecy::{ExposeSecret, SecretString};
use steadyhand_core::{Code, Problem, Result};

use crate::cipher::Cipher;
use crate::folder::Folder;
use crate::{FOLDER, master_key};

pub const VARIABLE: &str = "STEADYHAND_MASTER_KEY";

/// Small files that every host sees alike. Names have `/` between folders.
pub trait Shelf: Send + Sync {
    fn read(&self, name: &str) -> Result<Option<String>>;
    fn write(&self, name: &str, text: &str) -> Result<()>;
    /// The whole names of all that is in a folder, at any depth.
    fn names(&self, folder: &str) -> Result<Vec<String>>;
    /// A file, or a folder with all that is in it.
    fn remove(&self, name: &str) -> Result<()>;
    /// Holds off every host until it is dropped.
    fn lock(&self, name: &str) -> Result<Box<dyn Send>>;
}

/// The master key, and any that it is replacing.
pub struct MasterKeys {
    newest: Cipher,
    older: Vec<Cipher>,
}

impl MasterKeys {
    /// From `STEADYHAND_MASTER_KEY`, or else from the key's usual file in `home`. None is ever made here,
    /// since each host would make its own.
    pub fn find(home: &Path, settings: impl Fn(&str) -> Option<String>) -> Result<Self> {
        let wrong = |fault: String| {
            let message = format!(
                "{fault}. Give every host the same 64 hexadecimal digits, such as `openssl rand -hex 32` makes"
            );
            Problem::new(Code::InvalidInput, message)
        };
        let Some(given) = settings(VARIABLE).filter(|given| !given.is_empty()).map(SecretString::from) else {
            let folder = Folder::at(home.join(FOLDER));
            let stored = folder.read(master_key::FILE)?.ok_or_else(|| {
                let file = folder.path(master_key::FILE);
                wrong(format!("A shared home needs a master key, in {VARIABLE} or in {}", file.display()))
            })?;
            return Ok(Self { newest: master_key::load(&folder, &stored)?, older: Vec::new() });
        };
        let keys: Option<Vec<_>> =
            given.expose_secret().split(',').map(|key| Cipher::from_hex(key.trim())).collect();
        let mut older = keys.ok_or_else(|| wrong(format!("{VARIABLE} is not a key")))?;
        Ok(Self { newest: older.remove(0), older })
    }

    pub(crate) fn newest(&self) -> Cipher {
        self.newest.clone()
    }

    pub(crate) fn all(&self) -> Vec<Cipher> {
        [&self.newest].into_iter().chain(&self.older).cloned().collect()
    }
}
