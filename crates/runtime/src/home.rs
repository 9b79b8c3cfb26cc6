//! The folder that holds all state.

use std::path::PathBuf;
use steadyhand_core::{Code, Problem, Result};
use steadyhand_secrets::Credentials;
use steadyhand_store::Store;

#[derive(Clone)]
pub struct Home {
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
        let path = Self::place()?;
        let credentials = Credentials::open(&path)?;
        let store = Store::open(&path, credentials.signing_seed()).await?;
        Ok(Self { path, store, credentials })
    }
}
