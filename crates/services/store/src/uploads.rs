//! Files that people upload and that runs download. In a shared home, the folders here hold copies.

use std::ffi::OsStr;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::time::Duration;

use steadyhand_core::Result;
use tokio::fs;
use tokio::io::AsyncWriteExt;

use crate::evidence::entry::Indexed;
use crate::{Fallible, Store, files};

pub const UPLOADS: &str = "uploads";
pub const DOWNLOADS: &str = "downloads";
/// Time for whoever started a run to pick up what it downloaded.
const COPY_LASTS: Duration = Duration::from_secs(3600);

impl Store {
    /// Its files are there after [`Store::fetch_upload`].
    pub fn upload_folder(&self, id: &str) -> PathBuf {
        self.0.place.folder(UPLOADS).join(id)
    }

    /// `false` if the upload has a file of that name already: a file never changes.
    pub async fn keep_upload(&self, id: &str, name: &str, bytes: &[u8]) -> Result<bool> {
        self.report(match &self.0.place.shared {
            Some(shared) => shared.bucket.create(&format!("{UPLOADS}/{id}/{name}"), bytes.to_vec()).await,
            None => self.write_upload(id, name, bytes).await,
        })
    }

    /// Brings all of an upload's files to this host, and gives their folder.
    pub async fn fetch_upload(&self, id: &str) -> Result<PathBuf> {
        if let Some(shared) = self.0.place.shared.as_ref().filter(|_| files::is_a_name(id)) {
            let names = self.report(shared.bucket.names(&format!("{UPLOADS}/{id}")).await)?;
            let wanted = names.into_iter().map(|name| (name.clone(), name)).collect();
            self.report(shared.bucket.fetch(wanted, &self.0.place.folder("")).await)?;
        }
        Ok(self.upload_folder(id))
    }

    pub async fn remove_upload(&self, id: &str) -> Result<()> {
        self.report(self.remove_folder(UPLOADS, id).await)
    }

    /// The uploads of which this host has copies.
    pub fn copied_uploads(&self) -> Result<Vec<String>> {
        let names = if self.is_shared() { files::names(&self.upload_folder("")) } else { Ok(Vec::new()) };
        Ok(self.report(names.map_err(Into::into))?.into_iter().filter(|id| !id.starts_with('.')).collect())
    }

    /// A file that a run which has ended downloaded, on any host.
    pub async fn download(&self, run: &str, name: &OsStr) -> Result<Option<Vec<u8>>> {
        let name = name.to_string_lossy();
        if !files::is_a_name(run) || !files::is_a_name(&name) || name.contains(char::is_control) {
            return Ok(None);
        }
        match &self.0.place.shared {
            Some(shared) => self.report(shared.bucket.get(&format!("{DOWNLOADS}/{run}/{name}")).await),
            None => Ok(fs::read(self.0.place.folder(DOWNLOADS).join(run).join(&*name)).await.ok()),
        }
    }

    /// Gives this host's folder a file that a restore brought to a shared home, unless it has its own.
    pub async fn fetch_setting(&self, name: &str) -> Result<()> {
        let Some(shared) = &self.0.place.shared else { return Ok(()) };
        self.report(shared.bucket.fetch(vec![(name.into(), name.into())], &self.0.place.home).await)
    }

    pub(crate) async fn remove_folder(&self, kind: &str, name: &str) -> Fallible<()> {
        // An edited database must not be able to name a folder elsewhere.
        if !files::is_a_name(name) {
            return Ok(());
        }
        if let Some(shared) = &self.0.place.shared {
            shared.bucket.remove_folder(&format!("{kind}/{name}")).await?;
        }
        Ok(files::if_there(fs::remove_dir_all(self.0.place.folder(kind).join(name)).await).map(drop)?)
    }

    /// For a shared home, whose bucket has a run's downloads before its end is written.
    pub(crate) async fn drop_old_copies(&self) -> Fallible<()> {
        let folder = self.0.place.folder(DOWNLOADS);
        for run in files::names(&folder)? {
            let age = fs::metadata(folder.join(&run)).await?.modified()?.elapsed().unwrap_or_default();
            if age > COPY_LASTS && Indexed::load(&self.0.chain.pool, &run).await?.end_entry != 0 {
                fs::remove_dir_all(folder.join(run)).await?;
            }
        }
        Ok(())
    }

    async fn write_upload(&self, id: &str, name: &str, bytes: &[u8]) -> Fallible<bool> {
        let folder = self.upload_folder(id);
        fs::create_dir_all(&folder).await?;
        let mut file = match fs::File::create_new(folder.join(name)).await {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => return Ok(false),
            file => file?,
        };
        // Only `flush` reports a failure of the last write.
        let written = file.write_all(bytes).await.and(file.flush().await).and(file.sync_all().await);
        if written.is_err() {
            fs::remove_file(folder.join(name)).await?;
        }
        Ok(written.map(|()| true)?)
    }
}
