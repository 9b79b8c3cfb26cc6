//! Screenshots as files named by their hash, so that identical ones are stored once.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

use crate::files;

#[derive(Clone)]
pub struct Screenshots(PathBuf);

impl Screenshots {
    pub fn new(folder: PathBuf) -> Self {
        Self(folder)
    }

    pub fn hash(jpeg: &[u8]) -> String {
        hex::encode(Sha256::digest(jpeg))
    }

    /// Does nothing if the file is there.
    pub fn save(&self, hash: &str, jpeg: &[u8]) -> io::Result<()> {
        let path = self.path(hash);
        if !fs::metadata(&path).is_ok_and(|stored| stored.len() == jpeg.len() as u64) {
            let folder = path.parent().unwrap_or(&self.0);
            files::create_folder(folder)?;
            let mut file = NamedTempFile::new_in(folder)?;
            file.write_all(jpeg)?;
            file.persist(path)?;
        }
        Ok(())
    }

    pub fn path(&self, hash: &str) -> PathBuf {
        // An edited database must not be able to name a file elsewhere.
        let name: String = hash.chars().filter(char::is_ascii_hexdigit).collect();
        self.0.join(&name[..name.len().min(2)]).join(format!("{name}.jpg"))
    }

    /// The picture, or what became of it.
    pub fn load(&self, hash: &str) -> Result<Vec<u8>, &'static str> {
        let jpeg = fs::read(self.path(hash)).map_err(|_| "is missing")?;
        if Self::hash(&jpeg) == hash { Ok(jpeg) } else { Err("was changed") }
    }
}
