//! The private folder that holds the secrets, shared by several processes.

use std::fs::{self, DirBuilder, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;

use steadyhand_core::{Code, Problem, Result};
use tempfile::NamedTempFile;

pub struct Folder(PathBuf);

impl Folder {
    pub fn create(path: PathBuf) -> Result<Self> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        let folder = Self(path);
        builder.recursive(true).create(&folder.0).map_err(|error| folder.failed("", error))?;
        Ok(folder)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        match fs::read(self.path(name)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            read => read.map(Some).map_err(|error| self.failed(name, error)),
        }
    }

    /// Replaces the file whole, so a reader or a crash sees the old one or the new one.
    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let write = || -> io::Result<()> {
            let mut file = NamedTempFile::new_in(&self.0)?;
            file.write_all(bytes)?;
            file.as_file().sync_all()?;
            file.persist(self.path(name))?;
            Ok(())
        };
        write().map_err(|error| self.failed(name, error))
    }

    /// Does `work` while no other process or thread does any.
    pub fn alone<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let file = options.write(true).create(true).open(self.path("lock"));
        let _held =
            file.and_then(|file| file.lock().map(|()| file)).map_err(|error| self.failed("lock", error))?;
        work()
    }

    pub fn damaged(&self, name: &str, remedy: &str) -> Problem {
        Problem::new(Code::StoreFailed, format!("{} is damaged. {remedy}", self.path(name).display()))
    }

    fn failed(&self, name: &str, error: io::Error) -> Problem {
        let message = format!(
            "{} could not be read or written: {error}. Check that the disk has room and that you may write there",
            self.path(name).display()
        );
        Problem::new(Code::StoreFailed, message)
    }
}
