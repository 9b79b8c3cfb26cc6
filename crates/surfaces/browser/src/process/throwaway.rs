//! A private temporary folder that does not outlast this process, however that ends.
//!
//! After a kill its keeper removes it. Where there is none, or it was killed too, the next sweep does.

use super::platform;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Child;
use std::time::Duration;

const PREFIX: &str = "steadyhand-browser-";
const LOCK: &str = "run.lock";
const NEW_LOCK: &str = "new.lock";

pub struct Throwaway {
    folder: PathBuf,
    lock: Option<File>,
    keeper: Option<Child>,
}

impl Throwaway {
    pub fn create() -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        platform::keep_private(builder.prefix(PREFIX));
        let folder = builder.tempdir()?.keep();
        let mut made = Self { keeper: platform::keeper_of(&folder), folder, lock: None };

        // It gets its name only once locked, so that no sweep takes it for a dead run's.
        let unnamed = made.folder.join(NEW_LOCK);
        made.lock.insert(File::create(&unnamed)?).lock()?;
        fs::rename(unnamed, made.folder.join(LOCK))?;
        Ok(made)
    }

    pub fn path(&self) -> &Path {
        &self.folder
    }
}

impl AsRef<Path> for Throwaway {
    fn as_ref(&self) -> &Path {
        &self.folder
    }
}

impl Drop for Throwaway {
    fn drop(&mut self) {
        self.lock.take();
        // A browser's helpers hold and write files for a moment after it has gone.
        for _ in 0..100 {
            if fs::remove_dir_all(&self.folder).is_ok() || !self.folder.exists() {
                break;
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        if let Some(keeper) = &mut self.keeper {
            // Either fails only if it has gone already.
            let _ = keeper.kill().and_then(|()| keeper.wait());
        }
    }
}

/// Removes the folders of runs that were killed.
pub fn sweep() {
    let entries = fs::read_dir(std::env::temp_dir()).into_iter().flatten().flatten();
    for entry in entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(PREFIX)) {
        if is_abandoned(&entry.path()) {
            // Whatever resists is met again at the next start.
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}

/// A browser that is still ending may write its folder anew after a sweep, with no lock in it.
fn is_abandoned(folder: &Path) -> bool {
    let past_creation =
        fs::read_dir(folder).into_iter().flatten().flatten().any(|entry| entry.file_name() != NEW_LOCK);
    match File::open(folder.join(LOCK)) {
        Ok(lock) => lock.try_lock().is_ok(),
        Err(error) => past_creation && error.kind() == io::ErrorKind::NotFound,
    }
}
