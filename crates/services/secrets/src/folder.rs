//! The private folder that holds the secrets, shared by several processes.

use std::fs::{self, DirBuilder, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;

use steadyhand_core::{Code, Problem, Result};
use tempfile::NamedTempFile;

pub const LOCK: &str = "lock";

pub struct Folder(PathBuf);

impl Folder {
    pub fn create(path: PathBuf) -> Result<Self> {
        let folder = Self(path);
        folder.ensure().map(|()| folder)
    }

    pub fn ensure(&self) -> Result<()> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&self.0).map_err(|error| self.failed("", error))
    }

    pub fn inner(&self, name: &str) -> Self {
        Self(self.path(name))
    }

    pub fn exists(&self) -> bool {
        self.0.exists()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        self.if_there(name, fs::read(self.path(name)))
    }

    /// Leaves out hidden files, which is what a write that was cut short leaves behind.
    pub fn names(&self) -> Result<Vec<String>> {
        let list = || -> io::Result<Vec<String>> {
            fs::read_dir(&self.0)?
                .map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()))
                .collect()
        };
        let mut names = self.if_there("", list())?.unwrap_or_default();
        names.retain(|name| !name.starts_with('.'));
        Ok(names)
    }

    pub fn remove(&self, name: &str) -> Result<()> {
        self.if_there(name, fs::remove_file(self.path(name))).map(drop)
    }

    pub fn erase(&self) -> Result<()> {
        self.if_there("", fs::remove_dir_all(&self.0)).map(drop)
    }

    /// Replaces the file whole, so a reader or a crash sees the old one or the new one.
    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let write = || -> io::Result<()> {
            let mut file = NamedTempFile::new_in(&self.0)?;
            file.write_all(bytes)?;
            file.as_file().sync_all()?;
            file.persist(self.path(name))?;
            // A rotation counts on its files being replaced in order, even in a power cut.
            #[cfg(unix)]
            fs::File::open(&self.0)?.sync_all()?;
            Ok(())
        };
        write().map_err(|error| self.failed(name, error))
    }

    /// Does `work` while no other process or thread does any.
    pub fn alone<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let file = options.write(true).create(true).open(self.path(LOCK));
        let _held =
            file.and_then(|file| file.lock().map(|()| file)).map_err(|error| self.failed(LOCK, error))?;
        work()
    }

    pub fn damaged(&self, name: &str, remedy: &str) -> Problem {
        Problem::new(Code::StoreFailed, format!("{} is damaged. {remedy}", self.path(name).display()))
    }

    fn if_there<T>(&self, name: &str, outcome: io::Result<T>) -> Result<Option<T>> {
        match outcome {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            outcome => outcome.map(Some).map_err(|error| self.failed(name, error)),
        }
    }

    fn failed(&self, name: &str, error: io::Error) -> Problem {
        let message = format!(
            "{} could not be read or written: {error}. Check that the disk has room and that you may write there",
            self.path(name).display()
        );
        Problem::new(Code::StoreFailed, message)
    }
}
