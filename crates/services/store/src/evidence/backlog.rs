//! Entries that are not written yet. After a failed write they are kept, in order, for the next.

use std::mem;

use jiff::Timestamp;
use serde_json::json;

use super::entry::NO_RUN;
use super::{Chain, Entry};
use crate::Fallible;

/// The memory that kept entries may take.
const MOST_BYTES: usize = 64 << 20;
/// What a step or an event counts as, and a picture at least.
const LEAST_BYTES: usize = 4 << 10;

#[derive(Default)]
pub struct Backlog {
    entries: Vec<(String, Entry)>,
    /// How many did not fit. The log is told once it can be written.
    lost: u64,
}

impl Backlog {
    pub async fn write(&mut self, chain: &Chain, new: impl Iterator<Item = (String, Entry)>) -> Fallible<()> {
        self.entries.extend(new);
        if let Err(error) = chain.append(&mut self.entries).await {
            // A disk with no room for pictures may still have some for words.
            let pictures: Vec<_> =
                self.entries.extract_if(.., |(_, entry)| matches!(entry, Entry::Screenshot { .. })).collect();
            if !pictures.is_empty() {
                let _ = chain.append(&mut self.entries).await;
            }
            self.entries.extend(pictures);
            self.trim();
            return Err(error);
        }
        self.entries = Vec::new();
        if self.lost == 0 {
            return Ok(());
        }
        let event =
            json!({ "kind": "evidence_lost", "entries": mem::take(&mut self.lost), "at": Timestamp::now() });
        self.entries.push((NO_RUN.into(), Entry::Event(event)));
        chain.append(&mut self.entries).await
    }

    /// Pictures are last, and so go first. Starts and ends stay, or a run would be left running.
    fn trim(&mut self) {
        let (before, mut bytes) = (self.entries.len(), 0);
        self.entries.retain(|(_, entry)| {
            bytes += LEAST_BYTES.max(match entry {
                Entry::Screenshot { jpeg, .. } => jpeg.as_ref().map_or(0, |jpeg| jpeg.len()),
                Entry::Step(_) | Entry::Event(_) => 0,
                _ => return true,
            });
            bytes <= MOST_BYTES
        });
        self.lost += (before - self.entries.len()) as u64;
    }
}
