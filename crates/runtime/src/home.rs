//! What holds all state: a folder, or PostgreSQL and S3.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use steadyhand_core::{Code, Problem, Result};
use steadyhand_secrets::{Credentials, MasterKeys, Shelf};
use steadyhand_store::{Settings, Shared, Store, Texts};

/// Marks a folder that has been used with a shared home, and says which.
const MOVED: &str = "moved.txt";

#[derive(Clone)]
pub struct Home {
    /// In a shared home, nothing here needs keeping.
    pub path: PathBuf,
    pub store: Store,
    pub credentials: Credentials,
}

impl Home {
    /// `STEADYHAND_HOME`, or the platform's data folder.
    pub fn place() -> Result<PathBuf> {
        let chosen = std::env::var_os("STEADYHAND_HOME").filter(|path| !path.is_empty()).map(PathBuf::from);
        let path = chosen.or_else(|| dirs::data_local_dir().map(|folder| folder.join("steadyhand")));
        path.and_then(|path| std::path::absolute(path).ok()).ok_or_else(|| {
            Problem::new(
                Code::StoreFailed,
                "This account has no data folder. Set STEADYHAND_HOME to a folder of your own.",
            )
        })
    }

    /// It is made on first use.
    pub async fn open() -> Result<Self> {
        Self::open_in(Self::place()?).await
    }

    pub async fn open_in(path: PathBuf) -> Result<Self> {
        Self::open_at(path, &crate::variable).await
    }

    pub async fn open_at(path: PathBuf, settings: Settings<'_>) -> Result<Self> {
        if !Shared::is_chosen(settings)? {
            refuse_if_moved(&path)?;
            let credentials = Credentials::open(&path)?;
            let store = Store::open(&path, credentials.signing_seed()).await?;
            return Ok(Self { path, store, credentials });
        }
        let master = MasterKeys::find(&path, settings)?;
        let shared = Shared::connect(settings).await?;
        let credentials = Credentials::open_shared(Arc::new(InDatabase(shared.texts())), master)?;
        let store = Store::open_shared(&path, shared, credentials.signing_seed()).await?;
        mark_as_moved(&path, &store.whereabouts())?;
        store.fetch_setting("models.yaml").await?;
        Ok(Self { path, store, credentials })
    }
}

pub(crate) fn mark_as_moved(folder: &Path, to: &str) -> Result<()> {
    std::fs::write(folder.join(MOVED), format!("{to}\n")).map_err(|error| {
        let message = format!(
            "{} cannot be written: {error}. Set STEADYHAND_HOME to a folder of your own.",
            folder.display()
        );
        Problem::new(Code::StoreFailed, message)
    })
}

/// The folder's own journal, old or new, lacks the rows that were filed through the shared one.
fn refuse_if_moved(folder: &Path) -> Result<()> {
    let mark = folder.join(MOVED);
    if !mark.exists() {
        return Ok(());
    }
    let message = format!(
        "The records of {} have moved to a shared home: {}. Set STEADYHAND_DATABASE_URL and STEADYHAND_S3_URL to \
         use it. The folder's own SQLite files do not know what was filed there, and could file it again. To use \
         them all the same, delete {}.",
        folder.display(),
        std::fs::read_to_string(&mark).unwrap_or_default().trim(),
        mark.display()
    );
    Err(Problem::new(Code::InvalidInput, message))
}

struct InDatabase(Texts);

impl Shelf for InDatabase {
    fn read(&self, name: &str) -> Result<Option<String>> {
        self.0.read(name)
    }

    fn write(&self, name: &str, text: &str) -> Result<()> {
        self.0.write(name, text)
    }

    fn names(&self, folder: &str) -> Result<Vec<String>> {
        self.0.names(folder)
    }

    fn remove(&self, name: &str) -> Result<()> {
        self.0.remove(name)
    }

    fn lock(&self, name: &str) -> Result<Box<dyn Send>> {
        Ok(Box::new(self.0.lock(name)?))
    }
}
