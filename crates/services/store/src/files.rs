//! Files and folders that only their user can read, and locks on them.

use std::fs::{DirBuilder, File, OpenOptions};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

pub fn create_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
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
        tokio::task::spawn_blocking(move || {
            let file = private().create(true).open(path)?;
            file.lock().map(|()| Self(file))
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
