//! What holds all state: a folder, or PostgreSQL and S3.

use std::path::PathBuf;
use std::sync::Arc;
use steadyhand_core::{Code, Problem, Result};
use steadyhand_secrets::{Credentials, MasterKeys, Shelf};
use steadyhand_store::{Settings, Shared, Store, Texts};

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
        Self::open_at(Self::place()?, &crate::variable).await
    }

    pub async fn open_at(path: PathBuf, settings: Settings<'_>) -> Result<Self> {
        if !Shared::is_chosen(settings)? {
            let credentials = Credentials::open(&path)?;
            let store = Store::open(&path, credentials.signing_seed()).await?;
            return Ok(Self { path, store, credentials });
        }
        let master = MasterKeys::find(&path, settings)?;
        let shared = Shared::connect(settings).await?;
        let credentials = Credentials::open_shared(Arc::new(InDatabase(shared.texts())), master)?;
        let store = Store::open_shared(&path, shared, credentials.signing_seed()).await?;
        store.fetch_setting("models.yaml").await?;
        Ok(Self { path, store, credentials })
    }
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
