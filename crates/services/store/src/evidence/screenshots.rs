//! Screenshots as files named by their hash. A folder stores identical ones once. In a bucket each run
//! has its own, so that a purge on one host cannot take what a run on another is about to share.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use sha2::{Digest, Sha256};

use crate::place::Place;
use crate::{Fallible, files};

pub const FOLDER: &str = "screenshots";

/// The picture, or what became of it.
pub type Loaded = Result<Vec<u8>, &'static str>;

pub struct Screenshots(pub Place);

impl Screenshots {
    pub fn hash(jpeg: &[u8]) -> String {
        hex::encode(Sha256::digest(jpeg))
    }

    pub fn in_folder(hash: &str) -> String {
        let name = file_name(hash);
        format!("{FOLDER}/{}/{name}", &name[..2])
    }

    pub fn in_bucket(run: &str, hash: &str) -> String {
        format!("{FOLDER}/{run}/{}", file_name(hash))
    }

    /// In a shared home, an address.
    pub fn path(&self, run: &str, hash: &str) -> PathBuf {
        match &self.0.shared {
            Some(shared) => shared.bucket.address(&Self::in_bucket(run, hash)).into(),
            None => Self::in_folder(hash).split('/').fold(self.0.home.clone(), |path, part| path.join(part)),
        }
    }

    pub async fn save(&self, run: &str, hash: &str, jpeg: Arc<[u8]>) -> Fallible<()> {
        if let Some(shared) = &self.0.shared {
            return shared.bucket.put(&Self::in_bucket(run, hash), jpeg.to_vec()).await;
        }
        let path = self.path(run, hash);
        if !fs::metadata(&path).is_ok_and(|stored| stored.len() == jpeg.len() as u64) {
            tokio::task::spawn_blocking(move || files::write_whole(&path, &jpeg)).await??;
        }
        Ok(())
    }

    /// Fails only if the bucket cannot be asked.
    pub async fn load(&self, run: &str, hash: &str) -> Fallible<Loaded> {
        let jpeg = match &self.0.shared {
            Some(shared) => shared.bucket.get(&Self::in_bucket(run, hash)).await?,
            None => tokio::fs::read(self.path(run, hash)).await.ok(),
        };
        Ok(jpeg
            .ok_or("is missing")
            .and_then(|jpeg| (Self::hash(&jpeg) == hash).then_some(jpeg).ok_or("was changed")))
    }
}

/// An edited database must not be able to name a file elsewhere.
fn file_name(hash: &str) -> String {
    hash.chars().filter(char::is_ascii_hexdigit).collect::<String>() + ".jpg"
}
