//! The private folder that holds the secrets, shared by several processes, or its likeness on a shelf.

use std::fs::{self, DirBuilder, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;
use std::sync::Arc;

use steadyhand_core::{Code, Problem, Result};
use tempfile::NamedTempFile;

use crate::shelf::Shelf;

pub const LOCK: &str = "lock";

/// On a shelf, this file makes a folder exist that has no other.
const MARK: &str = ".exists";

pub struct Folder {
    path: PathBuf,
    shelf: Option<Arc<dyn Shelf>>,
}

impl Folder {
    pub fn at(path: PathBuf) -> Self {
        Self { path, shelf: None }
    }

    pub fn on(shelf: Arc<dyn Shelf>, name: &str) -> Self {
        Self { path: name.into(), shelf: Some(shelf) }
    }

    pub fn create(path: PathBuf) -> Result<Self> {
        let folder = Self::at(path);
        folder.ensure().map(|()| folder)
    }

    pub fn ensure(&self) -> Result<()> {
        if let Some(shelf) = &self.shelf {
            return if shelf.names(&self.on_shelf(""))?.is_empty() { self.write(MARK, b"") } else { Ok(()) };
        }
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&self.path).map_err(|error| self.failed("", error))
    }

    pub fn inner(&self, name: &str) -> Self {
        Self { path: self.path(name), shelf: self.shelf.clone() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        match &self.shelf {
            Some(shelf) => Ok(shelf.read(&self.on_shelf(name))?.map(String::into_bytes)),
            None => self.if_there(name, fs::read(self.path(name))),
        }
    }

    /// Leaves out hidden files, which is what a write that was cut short leaves behind.
    pub fn names(&self) -> Result<Vec<String>> {
        let list = || -> io::Result<Vec<String>> {
            fs::read_dir(&self.path)?
                .map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()))
                .collect()
        };
        let mut names = match &self.shelf {
            Some(shelf) => {
                let own = self.on_shelf("");
                let first_part =
                    |name: &String| Some(name.get(own.len() + 1..)?.split('/').next()?.to_owned());
                shelf.names(&own)?.iter().filter_map(first_part).collect()
            }
            None => self.if_there("", list())?.unwrap_or_default(),
        };
        names.dedup();
        names.retain(|name| !name.starts_with('.'));
        Ok(names)
    }

    pub fn remove(&self, name: &str) -> Result<()> {
        match &self.shelf {
            Some(shelf) => shelf.remove(&self.on_shelf(name)),
            None => self.if_there(name, fs::remove_file(self.path(name))).map(drop),
        }
    }

    /// Replaces the file whole, so a reader or a crash sees the old one or the new one.
    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        if let Some(shelf) = &self.shelf {
            return shelf.write(&self.on_shelf(name), &String::from_utf8_lossy(bytes));
        }
        let write = || -> io::Result<()> {
            let mut file = NamedTempFile::new_in(&self.path)?;
            file.write_all(bytes)?;
            file.as_file().sync_all()?;
            file.persist(self.path(name))?;
            // A rotation counts on its files being replaced in order, even in a power cut.
            #[cfg(unix)]
            fs::File::open(&self.path)?.sync_all()?;
            Ok(())
        };
        write().map_err(|error| self.failed(name, error))
    }

    /// Does `work` while no other process or thread does any.
    pub fn alone<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        if let Some(shelf) = &self.shelf {
            let _held = shelf.lock(&self.on_shelf(LOCK))?;
            return work();
        }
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

    fn on_shelf(&self, name: &str) -> String {
        Vec::from_iter(self.path(name).iter().map(|part| part.to_string_lossy())).join("/")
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
