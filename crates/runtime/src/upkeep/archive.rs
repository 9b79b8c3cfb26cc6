//! A backup's zip file: the home's files under their own names, and last of all a label.
//!
//! The label holds the master key under the passphrase, bound to a digest of every name and byte
//! before it. So no file can be changed, added or taken out without the passphrase.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, BufReader, BufWriter, ErrorKind, Read, Write};
use std::path::{Component, Path, PathBuf};

use secrecy::SecretString;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use steadyhand_secrets::SpareKey;
use tempfile::NamedTempFile;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::refusal;

pub type Error = Box<dyn std::error::Error + Send + Sync>;
pub type Fallible<T> = Result<T, Error>;

/// Starts the name of whatever a backup or a restore has not finished.
pub const UNFINISHED: &str = ".steadyhand-unfinished-";
pub const LABEL: &str = "steadyhand-backup.json";
const FORMAT: u32 = 1;
const LONGEST_LABEL: u64 = 1 << 20;

#[derive(Serialize, Deserialize)]
struct Label {
    contents: Contents,
    key: String,
}

#[derive(Serialize, Deserialize)]
struct Contents {
    format: u32,
    bytes: u64,
    sha256: String,
    owners: Vec<String>,
}

/// The size and the digest of the files so far.
#[derive(Default)]
struct Tally {
    bytes: u64,
    digest: Sha256,
}

impl Tally {
    /// `unreadable` words a failure of `from`.
    fn copy(
        &mut self,
        name: &str,
        mut from: impl Read,
        mut to: impl Write,
        unreadable: impl Fn(io::Error) -> Error,
    ) -> Fallible<()> {
        let (mut buffer, mut digest) = ([0; 1 << 16], Sha256::new());
        while let length @ 1.. = from.read(&mut buffer).map_err(&unreadable)? {
            digest.update(&buffer[..length]);
            to.write_all(&buffer[..length])?;
            self.bytes += length as u64;
        }
        self.digest.update(Sha256::digest(name));
        self.digest.update(digest.finalize());
        Ok(())
    }
}

pub struct Writer {
    zip: ZipWriter<BufWriter<NamedTempFile>>,
    tally: Tally,
}

impl Writer {
    pub fn new(folder: &Path) -> Fallible<Self> {
        let file = NamedTempFile::with_prefix_in(UNFINISHED, folder)?;
        Ok(Self { zip: ZipWriter::new(BufWriter::new(file)), tally: Tally::default() })
    }

    /// Takes `length` bytes at most, so that a download that is still growing has an end.
    pub fn add(&mut self, name: &str, contents: impl Read, length: u64) -> Fallible<()> {
        let method =
            if name.ends_with(".jpg") { CompressionMethod::Stored } else { CompressionMethod::Deflated };
        let options = SimpleFileOptions::default().compression_method(method).unix_permissions(0o600);
        self.zip.start_file(name, options.large_file(length >= 1 << 31))?;
        self.tally.copy(name, contents.take(length), &mut self.zip, |error| format!("{name}: {error}").into())
    }

    /// A file, or a folder with all that is in it. What is deleted meanwhile is left out.
    pub fn add_tree(&mut self, name: &str, path: &Path) -> Fallible<()> {
        let found = fs::metadata(path).and_then(|about| {
            let file = about.is_file().then(|| File::open(path)).transpose()?;
            Ok((file, about.is_dir().then(|| fs::read_dir(path)).transpose()?))
        });
        match found {
            Ok((Some(file), _)) => self.add(name, &file, file.metadata()?.len()),
            Ok((None, entries)) => entries.into_iter().flatten().try_for_each(|entry| {
                let entry = entry?;
                self.add_tree(&format!("{name}/{}", entry.file_name().to_string_lossy()), &entry.path())
            }),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            Err(error) => Err(format!("{} could not be read: {error}", path.display()).into()),
        }
    }

    pub fn finish(
        mut self,
        owners: Vec<String>,
        key: &SpareKey,
        passphrase: &SecretString,
    ) -> Fallible<NamedTempFile> {
        let Tally { bytes, digest } = self.tally;
        let contents = Contents { format: FORMAT, bytes, sha256: hex::encode(digest.finalize()), owners };
        let key = key.lock(passphrase, &serde_json::to_string(&contents)?)?;
        self.zip.start_file(LABEL, SimpleFileOptions::default())?;
        serde_json::to_writer(&mut self.zip, &Label { contents, key })?;
        let file = self.zip.finish()?.into_inner().map_err(|error| error.into_error())?;
        file.as_file().sync_all()?;
        Ok(file)
    }
}

/// A backup whose label the passphrase has opened.
pub struct Reader {
    path: PathBuf,
    zip: ZipArchive<BufReader<File>>,
    contents: Contents,
    key: SpareKey,
}

impl Reader {
    pub fn open(path: &Path, passphrase: &SecretString) -> Fallible<Self> {
        let mut zip =
            ZipArchive::new(BufReader::new(File::open(path)?)).map_err(|error| damaged(path, error))?;
        let label = zip.by_name(LABEL).map_err(|_| damaged(path, "it has no label"))?.take(LONGEST_LABEL);
        let Label { contents, key } =
            serde_json::from_reader(label).map_err(|_| damaged(path, "its label is unreadable"))?;
        if contents.format != FORMAT {
            return Err(refusal(path, "was made by another version of Steadyhand. Restore it with that one"));
        }
        let key =
            SpareKey::unlock(&key, passphrase, &serde_json::to_string(&contents)?)?.ok_or_else(|| {
                refusal(path, "does not open with this passphrase, or was changed. Check the passphrase")
            })?;
        Ok(Self { path: path.to_owned(), zip, contents, key })
    }

    /// Gives the master key, and the processes that had the home open.
    pub fn extract(self, into: &Path) -> Fallible<(SpareKey, Vec<String>)> {
        let Self { path, mut zip, contents, key } = self;
        let mut tally = Tally::default();
        for index in 0..zip.len() {
            let entry = zip.by_index(index).map_err(|error| damaged(&path, error))?;
            let name = entry.name().map_err(|error| damaged(&path, error))?.into_owned();
            // On Windows, the library also refuses the names of devices and streams.
            if !stays_inside(&name) || entry.is_symlink() || cfg!(windows) && entry.enclosed_name().is_none()
            {
                return Err(damaged(&path, format!("its entry {name:?} points outside the home")));
            }
            if name != LABEL {
                let file = create_private(&into.join(&name))?;
                // The label's size keeps a changed file from filling the disk.
                let room = (contents.bytes + 1).saturating_sub(tally.bytes);
                tally.copy(&name, entry.take(room), &file, |error| damaged(&path, error))?;
                // Screenshots are many, and a working home does not sync them either.
                if !name.starts_with("screenshots/") {
                    file.sync_all()?;
                }
            }
        }
        if hex::encode(tally.digest.finalize()) != contents.sha256 {
            return Err(damaged(&path, "its files are not those that were backed up"));
        }
        Ok((key, contents.owners))
    }
}

fn stays_inside(name: &str) -> bool {
    !name.is_empty() && Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
}

fn create_private(path: &Path) -> io::Result<File> {
    let (mut folders, mut options) = (DirBuilder::new(), OpenOptions::new());
    #[cfg(unix)]
    {
        use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
        folders.mode(0o700);
        options.mode(0o600);
    }
    folders.recursive(true).create(path.parent().unwrap_or(path))?;
    options.write(true).create_new(true).open(path)
}

fn damaged(path: &Path, how: impl std::fmt::Display) -> Error {
    refusal(path, &format!("is damaged or is not a backup: {how}. Nothing was restored. Use another copy"))
}
