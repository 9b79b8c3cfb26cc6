//! Watched folders. They are only read: a sheet is known by its name and content, and stays where it is.
//!
//! Invariant: nothing is read outside the folders that an administrator allows, and no link is followed.

use super::firing::{Errand, Firing};
use super::{Cause, Trigger};
use crate::service::reply::{Outcome, refuse};
use crate::service::uploads::{MOST_UPLOAD_BYTES, NewUpload};
use crate::service::{SECOND, Service, off_the_loop};
use serde_json::json;
use sha2::{Digest, Sha256};
use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};
use steadyhand_core::{Code, Problem, Result};

const TEXTS: [&str; 3] = ["csv", "tsv", "jsonl"];
const WORKBOOKS: [&str; 5] = ["xlsx", "xlsm", "xlsb", "xls", "ods"];
const USUAL_QUIET_SECONDS: u16 = 5;
/// A text whose last line has no end may have been cut off in a value, so it waits this many times as long.
const CAUTION: u32 = 4;

/// Its size, and when it was written.
type Stamp = (u64, Option<SystemTime>);

/// By trigger and file name. It only saves reading files again: which were taken is in the records.
#[derive(Default)]
pub(super) struct Sightings(HashMap<String, HashMap<String, Sighting>>);

struct Sighting {
    stamp: Stamp,
    /// By our own clock, since a copy keeps its old time and a share has a clock of its own.
    since: Instant,
    is_unended: bool,
    is_taken: bool,
}

fn stamp_of(file: &Metadata) -> Stamp {
    (file.len(), file.modified().ok())
}

fn has_ending(name: &str, endings: &[&str]) -> bool {
    name.rsplit_once('.').is_some_and(|(_, own)| endings.contains(&own.to_lowercase().as_str()))
}

/// Less those that are empty, hidden, or open in Excel or LibreOffice.
fn sheets_in(folder: &Path) -> io::Result<BTreeMap<String, Stamp>> {
    let entries = fs::read_dir(folder)?.flatten();
    let all: BTreeMap<String, Metadata> = entries
        .filter_map(|entry| Some((entry.file_name().into_string().ok()?, entry.metadata().ok()?)))
        .collect();
    let is_wanted = |(name, file): &(&String, &Metadata)| {
        let is_sheet = has_ending(name, &TEXTS) || has_ending(name, &WORKBOOKS);
        let is_open =
            [format!("~${name}"), format!(".~lock.{name}#")].iter().any(|lock| all.contains_key(lock));
        file.is_file() && file.len() > 0 && is_sheet && !name.starts_with(['.', '~']) && !is_open
    };
    Ok(all.iter().filter(is_wanted).map(|(name, file)| (name.clone(), stamp_of(file))).collect())
}

/// `None` if it is no longer the file that was seen. It stops one byte past the limit.
fn read_whole(path: &Path, seen: Stamp) -> Option<Vec<u8>> {
    let mut options = File::options();
    // FILE_SHARE_READ alone, which fails while another program has it open for writing.
    #[cfg(windows)]
    std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, 1);
    let (file, mut bytes) = (options.read(true).open(path).ok()?, Vec::new());
    (&file).take(MOST_UPLOAD_BYTES as u64 + 1).read_to_end(&mut bytes).ok()?;
    (stamp_of(&file.metadata().ok()?) == seen && fs::symlink_metadata(path).ok()?.is_file()).then_some(bytes)
}

impl Service {
    /// Its real path. One message serves for all, so that a maker learns nothing of other folders.
    pub(super) async fn allowed_folder(&self, path: &Path) -> Result<PathBuf> {
        let (path, home, allowed) =
            (path.to_owned(), self.home.path.clone(), self.settings().await?.watched_folders);
        off_the_loop(move || {
            let holds = |real: &Path, outer: &PathBuf| outer.canonicalize().is_ok_and(|outer| real.starts_with(outer));
            let real = path.canonicalize().ok().filter(|real| {
                let is_allowed = allowed.iter().any(|outer| holds(real, outer)) && !holds(real, &home);
                path.is_absolute() && is_allowed && fs::read_dir(real).is_ok()
            });
            real.ok_or_else(|| {
                let message = "That is not a folder that this server may watch and can read. Give its whole path, \
                               and have an administrator allow it in the setting `watched_folders`.";
                Problem::new(Code::FileNotAllowed, message)
            })
        })
        .await
    }

    pub(super) async fn look_in_folders(self: &Arc<Self>, Sightings(seen): &mut Sightings) -> Result<()> {
        let triggers = self.watched_triggers().await?;
        seen.retain(|id, _| triggers.iter().any(|trigger| trigger.id == *id));
        for trigger in &triggers {
            // A folder that is out of reach shows as its trigger's `trouble`.
            if let Cause::Folder { path, quiet_seconds, .. } = &trigger.settings.on
                && let Ok(folder) = self.allowed_folder(path).await
            {
                let quiet = SECOND * u32::from(quiet_seconds.unwrap_or(USUAL_QUIET_SECONDS).max(1));
                self.look_in(trigger, folder, quiet, seen.entry(trigger.id.clone()).or_default()).await?;
            }
        }
        Ok(())
    }

    async fn look_in(
        self: &Arc<Self>,
        trigger: &Trigger,
        folder: PathBuf,
        quiet: Duration,
        seen: &mut HashMap<String, Sighting>,
    ) -> Result<()> {
        let listed = folder.clone();
        let sheets = off_the_loop(move || Ok(sheets_in(&listed).unwrap_or_default())).await?;
        seen.retain(|name, sighting| sheets.get(name) == Some(&sighting.stamp));
        for (name, stamp) in sheets {
            let new = Sighting { stamp, since: Instant::now(), is_unended: false, is_taken: false };
            let sighting = seen.entry(name.clone()).or_insert(new);
            let must_wait =
                |own: &Sighting| own.since.elapsed() < quiet * if own.is_unended { CAUTION } else { 1 };
            if sighting.is_taken || must_wait(sighting) || self.closing.is_cancelled() {
                continue;
            }
            let path = folder.join(&name);
            let reading = move || {
                Ok(read_whole(&path, stamp).map(|bytes| (hex::encode(Sha256::digest(&bytes)), bytes)))
            };
            let Some((content, bytes)) = off_the_loop(reading).await? else { continue };
            // UTF-16 puts a zero after the line feed.
            let ends_a_line = [&b"\n"[..], b"\r", b"\n\0"].iter().any(|end| bytes.ends_with(end));
            sighting.is_unended = has_ending(&name, &TEXTS) && !ends_a_line;
            if !must_wait(sighting) {
                self.fire(
                    trigger,
                    Firing::new(trigger, &name, &content),
                    self.batch_of(trigger, &name, &bytes),
                )
                .await?;
                sighting.is_taken = true;
            }
        }
        Ok(())
    }

    async fn batch_of(&self, trigger: &Trigger, name: &str, bytes: &[u8]) -> Outcome<Errand> {
        if bytes.len() > MOST_UPLOAD_BYTES {
            return refuse(
                Code::TooLarge,
                format!("The sheet is over {} MiB. Split it.", MOST_UPLOAD_BYTES >> 20),
            );
        }
        let new = NewUpload { name: name.to_owned(), beside: None };
        let (upload, settings) =
            (self.upload(&self.owner_of(trigger).await?, new, bytes).await?, &trigger.settings);
        Ok(Errand::Batch(json!({
            "tool_id": settings.tool_id,
            "sheet": {"upload_id": upload.id, "inputs": settings.inputs},
            "skip_invalid": matches!(settings.on, Cause::Folder { skip_invalid: true, .. }),
            "unattended": true,
        })))
    }
}
