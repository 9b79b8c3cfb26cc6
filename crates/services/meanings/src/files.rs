//! The model's files on disk.

use crate::{Pinned, Settings};
use sha2::{Digest, Sha256};
use std::fs;
use std::path::{Path, PathBuf};
use steadyhand_core::{Code, Problem, Result};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Presence {
    /// Every file is in this folder, and is intact.
    Ready(PathBuf),
    /// A download would put it in this folder.
    Absent(PathBuf),
}

/// Says where the model is, or why it cannot be used. It reads every byte, and sends no request.
pub async fn presence(settings: &Settings) -> Result<Presence> {
    let settings = settings.clone();
    off_thread(move || {
        let folder = settings.folder()?;
        let mut present = settings.files().into_iter().filter(|file| folder.join(file.name).exists());
        present.try_for_each(|file| read(folder, file).map(drop))?;
        Ok(match settings.missing(folder).is_empty() {
            true => Presence::Ready(folder.into()),
            false => Presence::Absent(folder.into()),
        })
    })
    .await
}

pub(crate) fn has_size(folder: &Path, file: &Pinned) -> bool {
    fs::metadata(folder.join(file.name)).is_ok_and(|found| found.len() == file.bytes)
}

pub(crate) fn read(folder: &Path, file: &Pinned) -> Result<Vec<u8>> {
    let path = folder.join(file.name);
    if has_size(folder, file) {
        let bytes = fs::read(&path).map_err(|error| {
            unusable(format!("{} cannot be read: {error}. Check its permissions.", path.display()))
        })?;
        if hex::encode(Sha256::digest(&bytes)) == file.sha256 {
            return Ok(bytes);
        }
    }
    // It is never replaced: the folder may be the user's own, with some other model in it.
    Err(unusable(format!(
        "{} is damaged, or belongs to another model. Delete it so that it can be downloaded again, \
         or set STEADYHAND_EMBEDDING_MODEL to another folder.",
        path.display()
    )))
}

pub(crate) fn unusable(message: String) -> Problem {
    Problem::new(Code::ModelFailed, message)
}

pub(crate) async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let stopped = |error| unusable(format!("The embedding model stopped: {error}. Please report this."));
    tokio::task::spawn_blocking(work).await.map_err(stopped)?
}
