//! Files and folders that only their user can read, and locks on them.

use std::fs::{self, DirBuilder, File, OpenOptions, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

pub fn create_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

pub fn names(folder: &Path) -> io::Result<Vec<String>> {
    fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
}

fn private() -> OpenOptions {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.read(true).write(true);
    options
}

/// Never opens a file that exists: closing it would drop the locks that SQLite holds on it.
pub fn create_if_absent(path: &Path) -> io::Result<()> {
    match private().create_new(true).open(path) {
        Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(error),
        _ => Ok(()),
    }
}

/// A file that no other process or task holds, until this is dropped or the process dies.
pub struct Locked(pub File);

impl Locked {
    pub async fn wait_for(path: PathBuf) -> io::Result<Self> {
        Self::take(path, File::lock).await
    }

    /// Holds off only those who want it alone.
    pub async fn share(path: PathBuf) -> io::Result<Self> {
        Self::take(path, File::lock_shared).await
    }

    pub fn if_free(path: &Path) -> io::Result<Option<Self>> {
        let file = private().create(true).open(path)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Self(file))),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    async fn take(path: PathBuf, lock: fn(&File) -> io::Result<()>) -> io::Result<Self> {
        tokio::task::spawn_blocking(move || {
            let file = private().create(true).open(path)?;
            lock(&file).map(|()| Self(file))
        })
        .await?
    }
}

impl Drop for Locked {
    fn drop(&mut self) {
        // Closing alone would leave it locked while a child that is being started shares the file.
        let _ = self.0.unlock();
    }
}
