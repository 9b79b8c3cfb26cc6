//! Fetches the model. A file gets its name only once it is whole and matches its pin.

use crate::files::presence;
use crate::{Pinned, Settings};
use reqwest::Client;
use sha2::{Digest, Sha256};
use std::fs::TryLockError;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;
use steadyhand_core::host::site_of;
use steadyhand_core::problem::root_cause;
use steadyhand_core::{Code, Problem, Result};
use steadyhand_https as https;
use tokio::fs::{self, File};
use tokio::io::AsyncWriteExt;
use url::Url;

const LONGEST_SILENCE: Duration = Duration::from_secs(30);
const LONGEST_WAIT_FOR_TURN: Duration = Duration::from_secs(30 * 60);

/// Downloads what is missing, with no question, and returns the folder. `progress` is told the
/// bytes so far and in all.
pub async fn download(settings: &Settings, progress: impl Fn(u64, u64) + Send + Sync) -> Result<PathBuf> {
    presence(settings).await?;
    fetch_missing(settings, &progress).await?;
    Ok(settings.folder()?.into())
}

pub(crate) async fn fetch_missing(settings: &Settings, progress: &(dyn Fn(u64, u64) + Sync)) -> Result<()> {
    let folder = settings.folder()?;
    if settings.missing(folder).is_empty() {
        return Ok(());
    }
    let client = client(settings)?;
    let _turn = take_turn(folder).await.map_err(|error| unwritable(folder, &error))?;
    // Whoever had the turn before may have done the work.
    let missing = settings.missing(folder);
    let total = missing.iter().map(|file| file.bytes).sum();
    let mut done = 0;
    for file in missing {
        // One fixed name, so that killed processes leave one such file at most.
        let partial = folder.join(format!("{}.partial", file.name));
        let fetched = async {
            fetch(&client, &settings.url(file)?, file, &partial, &|bytes| progress(done + bytes, total))
                .await?;
            fs::rename(&partial, folder.join(file.name)).await.map_err(|error| unwritable(folder, &error))
        };
        if let Err(problem) = fetched.await {
            fs::remove_file(&partial).await.ok();
            return Err(problem);
        }
        done += file.bytes;
    }
    Ok(())
}

/// The lock ends when the file is dropped or its process dies. It is polled, as a thread that
/// blocked on it would keep this process from exiting.
async fn take_turn(folder: &Path) -> io::Result<std::fs::File> {
    fs::create_dir_all(folder).await?;
    let lock = File::create(folder.join("download.lock")).await?.into_std().await;
    let waiting = async {
        loop {
            match lock.try_lock() {
                Err(TryLockError::WouldBlock) => tokio::time::sleep(Duration::from_millis(100)).await,
                taken => return taken,
            }
        }
    };
    tokio::time::timeout(LONGEST_WAIT_FOR_TURN, waiting)
        .await
        .map_err(|_| io::Error::other("another process is still downloading it"))??;
    Ok(lock)
}

async fn fetch(
    client: &Client,
    url: &Url,
    file: &Pinned,
    partial: &Path,
    progress: &(dyn Fn(u64) + Sync),
) -> Result<()> {
    let broken = |error| failed(url, file, &cause(error));
    let unwritten = |error| unwritable(partial, &error);
    let reply = client.get(url.clone()).send().await;
    let mut reply = reply.and_then(|reply| reply.error_for_status()).map_err(broken)?;
    let mut output = File::create(partial).await.map_err(unwritten)?;
    let mut digest = Sha256::new();
    let mut bytes = 0;
    while let Some(chunk) = reply.chunk().await.map_err(broken)? {
        bytes += chunk.len() as u64;
        if bytes > file.bytes {
            return Err(failed(url, file, "it is larger than the expected file"));
        }
        digest.update(&chunk);
        output.write_all(&chunk).await.map_err(unwritten)?;
        progress(bytes);
    }
    if hex::encode(digest.finalize()) != file.sha256 {
        return Err(failed(url, file, "its SHA-256 is not that of the expected file"));
    }
    // Only `flush` reports a failure of the last write.
    output.flush().await.map_err(unwritten)?;
    output.sync_all().await.map_err(unwritten)
}

/// Takes its proxies from the environment, and follows redirects, since the pin vouches for the content.
fn client(settings: &Settings) -> Result<Client> {
    let url = settings.url(&settings.weights)?;
    let builder = https::builder_for(&url).connect_timeout(LONGEST_SILENCE).read_timeout(LONGEST_SILENCE);
    https::client(builder, settings.ca_file.as_ref()).map_err(|why| Problem::new(Code::InvalidInput, why))
}

/// The innermost error says most. The address is left out, since a mirror's may hold a password.
fn cause(error: reqwest::Error) -> String {
    root_cause(&error.without_url()).to_string()
}

fn failed(url: &Url, file: &Pinned, why: &str) -> Problem {
    let message = format!(
        "The embedding model's {} could not be downloaded from {}: {why}. Check the network, HTTPS_PROXY and \
         STEADYHAND_CA_FILE, or set STEADYHAND_EMBEDDING_MODEL to a folder that has the model.",
        file.name,
        site_of(url)
    );
    Problem::new(Code::DownloadFailed, message)
}

fn unwritable(path: &Path, error: &io::Error) -> Problem {
    let message = format!(
        "The embedding model cannot be saved in {}: {error}. Set STEADYHAND_EMBEDDING_MODEL to a folder \
         that you can write to, with 100 MB free.",
        path.display()
    );
    Problem::new(Code::DownloadFailed, message)
}
