//! Files travel as a name and bytes.
//!
//! Invariant: a name from the other side never chooses a folder, and never replaces a file.

use crate::protocol::MEBIBYTE;
use base64::prelude::*;
use serde::{Deserialize, Serialize};
use std::io;
use std::path::{Path, PathBuf};
use tokio::fs::{self, File};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

/// In bytes.
pub const LARGEST_FILE: usize = 20 * MEBIBYTE;
/// In bytes, with room for a number in front.
const LONGEST_NAME: usize = 240;

#[derive(Serialize, Deserialize)]
pub struct Attachment {
    pub name: String,
    pub base64: String,
}

impl Attachment {
    pub async fn read(path: &Path) -> io::Result<Self> {
        let file = File::open(path).await?;
        check_size(file.metadata().await?.len())?;
        let mut bytes = Vec::new();
        file.take(LARGEST_FILE as u64).read_to_end(&mut bytes).await?;
        Ok(Self { name: plain_name(&path.to_string_lossy()), base64: BASE64_STANDARD.encode(bytes) })
    }

    /// A second `receipt.pdf` is `2-receipt.pdf`.
    pub async fn keep_in(&self, folder: &Path) -> io::Result<PathBuf> {
        let bytes = BASE64_STANDARD.decode(&self.base64).map_err(|_| io::Error::other("it is not base64"))?;
        check_size(bytes.len() as u64)?;
        fs::create_dir_all(folder).await?;
        let name = plain_name(&self.name);
        let (mut path, mut copy) = (folder.join(&name), 1);
        let mut file = loop {
            match File::create_new(&path).await {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => copy += 1,
                file => break file?,
            }
            path = folder.join(format!("{copy}-{name}"));
        };
        file.write_all(&bytes).await?;
        file.flush().await.map(|()| path)
    }
}

fn check_size(bytes: u64) -> io::Result<()> {
    if bytes > LARGEST_FILE as u64 {
        let limit = LARGEST_FILE / MEBIBYTE;
        return Err(io::Error::other(format!("it is larger than {limit} MiB, the limit for an executor")));
    }
    Ok(())
}

/// The last part of a path of any system, made fit to be a file's name on this one.
pub fn plain_name(path: &str) -> String {
    let last = path.rsplit(['/', '\\']).next().unwrap_or_default();
    let is_unfit = |c: char| c.is_control() || cfg!(windows) && ":*?\"<>|".contains(c);
    let name = last.replace(is_unfit, "_");
    let name = name.trim_end_matches(['.', ' ']);
    // The end has the extension.
    let name = &name[name.ceil_char_boundary(name.len().saturating_sub(LONGEST_NAME))..];
    if name.is_empty() || cfg!(windows) && is_device(name) { format!("file{name}") } else { name.to_owned() }
}

fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_uppercase();
    let stem = stem.trim_end_matches(char::is_numeric);
    ["CON", "CONIN$", "CONOUT$", "PRN", "AUX", "NUL", "COM", "LPT"].contains(&stem)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::path::Component;

    #[test]
    fn any_name_becomes_one_short_part_of_a_path() {
        let pieces = ["/", "\\", ".", "..", " ", "\0", "C:", "nul", "é", "a.pdf", &"ß".repeat(90)];
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..5000 {
            let given: String =
                (0..random.usize(..7)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let name = plain_name(&given);
            let parts: Vec<Component> = Path::new(&name).components().collect();
            assert!(matches!(parts[..], [Component::Normal(_)]), "{given:?} gave {name:?}");
            assert!(name.len() < 250 && !name.contains('\0'), "{given:?} gave {name:?}");
        }
        assert_eq!(plain_name("/home/ann/Receipt 7.pdf"), "Receipt 7.pdf");
    }
}
