//! Files and folders that only their user can read, and locks on them.

use std::fs::{self, DirBuilder, File, OpenOptions, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};

use tempfile::NamedTempFile;

pub fn create_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

pub fn names(folder: &Path) -> io::Result<Vec<String>> {
    fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
}

/// Every file at or below `path`, by its name from `name` down.
pub fn tree(path: &Path, name: &str) -> io::Result<Vec<(String, PathBuf)>> {
    if !path.is_dir() {
        return Ok(Vec::from_iter(path.is_file().then(|| (name.to_owned(), path.to_owned()))));
    }
    let mut found = Vec::new();
    for inner in names(path)? {
        found.extend(tree(&path.join(&inner), format!("{name}/{inner}").trim_start_matches('/'))?);
    }
    Ok(found)
}

pub fn stays_inside(name: &str) -> bool {
    !name.is_empty() && Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
}

pub fn is_a_name(name: &str) -> bool {
    stays_inside(name) && !name.contains(std::path::is_separator)
}

pub fn if_there<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    match outcome {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        outcome => outcome.map(Some),
    }
}

/// A reader sees all of it or none.
pub fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    create_folder(folder)?;
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    Ok(file.persist(path).map(drop)?)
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
