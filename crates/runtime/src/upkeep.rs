//! Looking after a home: new keys, backups and restores.

mod archive;
#[cfg(test)]
mod tests;

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use secrecy::SecretString;
use steadyhand_core::{Code, Problem, Result};
use steadyhand_secrets::{self as secrets, MasterKeys, SpareKey};
use steadyhand_store::{Settings, Shared, Store};
use tempfile::TempDir;

use crate::Home;
use archive::{Fallible, Writer};

impl Home {
    /// Other processes may go on using the home. If this is cut short, do it again.
    pub async fn rotate_key(&self) -> Result<()> {
        let credentials = self.credentials.clone();
        let failed = |error| format!("The key may not have been rotated: {error}. Try again");
        blocking(move || Ok(credentials.rotate_key()?)).await.map_err(|error| explain(error, failed))
    }

    /// Writes one zip file, whole or not at all. Other processes may go on using the home.
    pub async fn back_up(&self, to: &Path, passphrase: &SecretString) -> Result<()> {
        SpareKey::check_passphrase(passphrase)?;
        self.write_backup(to, passphrase.clone()).await.map_err(|error| {
            explain(error, |error| {
                format!(
                    "No backup was written to {}: {error}. Check that its folder exists, that the disk has \
                     room and that you may write there",
                    to.display()
                )
            })
        })
    }

    /// Makes a home of a backup, whole or not at all. `into` must be empty or absent, unless the environment
    /// names a shared home: its database must then be empty.
    pub async fn restore(from: &Path, into: &Path, passphrase: &SecretString) -> Result<()> {
        Self::restore_at(from, into, passphrase, &crate::variable).await
    }

    pub async fn restore_at(
        from: &Path,
        into: &Path,
        passphrase: &SecretString,
        settings: Settings<'_>,
    ) -> Result<()> {
        if Shared::is_chosen(settings)? {
            return restore_shared(from, into, passphrase.clone(), settings).await.map_err(|error| {
                explain(error, |error| {
                    format!(
                        "{} was not restored: {error}. Check its path, and that {} has room to unpack it",
                        from.display(),
                        into.display()
                    )
                })
            });
        }
        let (file, folder, passphrase) = (from.to_owned(), into.to_owned(), passphrase.clone());
        blocking(move || unpack(&file, &folder, &passphrase)).await.map_err(|error| {
            explain(error, |error| {
                format!(
                    "{} was not restored into {}: {error}. Check both paths, and that the disk has room. If \
                     the folder is a mount point, restore into a new folder inside it",
                    from.display(),
                    into.display()
                )
            })
        })
    }

    async fn write_backup(&self, to: &Path, passphrase: SecretString) -> Fallible<()> {
        let to = std::path::absolute(to)?;
        let folder = parent(&to)?.canonicalize()?;
        if folder.starts_with(self.path.canonicalize()?) {
            return Err(refusal(
                &to,
                "is inside the home, and would be lost with it. Choose a place outside",
            ));
        }
        let scratch = scratch_in(&folder)?;
        let records = self.store.snapshot(scratch.path()).await?;
        let credentials = self.credentials.clone();
        blocking(move || {
            // After the databases, so that these keys open all that is sealed in those.
            let secret = credentials.snapshot()?;
            let mut writer = Writer::new(&folder)?;
            for (name, bytes) in &secret.files {
                writer.add(name, &bytes[..], bytes.len() as u64)?;
            }
            for (name, path) in records.parts.iter().filter(|(name, _)| name != secrets::FOLDER) {
                writer.add_tree(name, path)?;
            }
            writer.finish(records.owners.clone(), &secret.key, &passphrase)?.persist(to)?;
            drop((records, scratch));
            Ok(sync_folder(&folder)?)
        })
        .await
    }
}

/// The backup is unpacked in `folder` first.
async fn restore_shared(
    from: &Path,
    folder: &Path,
    passphrase: SecretString,
    settings: Settings<'_>,
) -> Fallible<()> {
    let (master, from) = (MasterKeys::find(folder, settings)?, from.to_owned());
    let shared = Shared::connect(settings).await?;
    fs::create_dir_all(folder)?;
    let unpacked = scratch_in(folder)?;
    let home = unpacked.path().to_owned();
    let owners = blocking(move || {
        let (key, owners) = archive::Reader::open(&from, &passphrase)?.extract(&home)?;
        Ok(key.hand_over(&home, &master).map(|()| owners)?)
    });
    let whereabouts = shared.to_string();
    shared.import(unpacked.path(), &owners.await?).await?;
    Ok(crate::home::mark_as_moved(folder, &whereabouts)?)
}

/// The home is made beside its place, and takes that place in one step.
fn unpack(from: &Path, into: &Path, passphrase: &SecretString) -> Fallible<()> {
    let into = match fs::read_dir(into).map(|mut entries| entries.next()) {
        Ok(None) => into.canonicalize()?,
        Ok(Some(_)) => return Err(refusal(into, "is not empty. Restore into an empty or a new folder")),
        Err(error) if error.kind() == ErrorKind::NotFound => std::path::absolute(into)?,
        Err(error) => return Err(error.into()),
    };
    let backup = archive::Reader::open(from, passphrase)?;
    let folder = parent(&into)?;
    fs::create_dir_all(&folder)?;
    let mut home = scratch_in(&folder)?;
    let (key, owners) = backup.extract(home.path())?;
    Store::inherit(home.path(), &owners)?;
    key.install(home.path())?;
    // Elsewhere a rename takes the place of an empty folder.
    if cfg!(windows) && into.exists() {
        fs::remove_dir(&into)?;
    }
    sync_folder(home.path())?;
    fs::rename(home.path(), &into)?;
    home.disable_cleanup(true);
    Ok(sync_folder(&folder)?)
}

fn parent(path: &Path) -> Fallible<PathBuf> {
    Ok(path.parent().ok_or("it is the top of a drive")?.to_owned())
}

fn scratch_in(folder: &Path) -> io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix(archive::UNFINISHED).tempdir_in(folder)
}

/// Makes a rename in it outlast a power cut.
fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { fs::File::open(folder)?.sync_all() } else { Ok(()) }
}

async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Fallible<T> + Send + 'static) -> Fallible<T> {
    tokio::task::spawn_blocking(work).await?
}

fn refusal(path: &Path, why: &str) -> archive::Error {
    Problem::new(Code::InvalidInput, format!("{} {why}", path.display())).into()
}

fn explain(error: archive::Error, message: impl FnOnce(archive::Error) -> String) -> Problem {
    error.downcast().map_or_else(|error| Problem::new(Code::StoreFailed, message(error)), |problem| *problem)
}
