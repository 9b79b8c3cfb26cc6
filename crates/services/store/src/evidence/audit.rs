//! Checks the evidence against its signatures, its seal, its index and the journal.

use std::collections::{BTreeMap, HashSet};
use std::{fmt, mem};

use futures_util::future::try_join_all;
use serde::Serialize;
use sqlx::{AnyConnection, FromRow, Row};
use steadyhand_core::Result;

use super::chain::{Chain, Head, Link, Seal};
use super::entry::{Entry, Indexed};
use crate::place::{Place, UPKEEP_LOCK};
use crate::{Fallible, Store};

const PICTURES_AT_ONCE: usize = 8;

#[derive(Debug, Clone, Serialize)]
pub struct Audit {
    pub runs: usize,
    pub entries: u64,
    pub screenshots: usize,
    /// The newest entry's hash. Kept elsewhere, it shows if the whole home is put back to an older copy.
    pub head: String,
    /// Empty if nothing was changed.
    pub findings: Vec<Finding>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Finding {
    pub run: Option<String>,
    pub step: Option<u32>,
    pub what: String,
}

impl fmt::Display for Finding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.run, self.step) {
            (Some(run), Some(step)) => write!(formatter, "run {run}, step {step}: {}", self.what),
            (Some(run), None) => write!(formatter, "run {run}: {}", self.what),
            (None, _) => formatter.write_str(&self.what),
        }
    }
}

impl Store {
    /// `noted_head` is the head that an earlier audit gave, which must still be in the chain.
    pub async fn audit(&self, noted_head: Option<&str>) -> Result<Audit> {
        self.recover_for_reading().await;
        let place = &self.0.place;
        let _purges_held = self.report(place.share(UPKEEP_LOCK).await)?;
        // The claims of an owner who is still known may be ahead of their evidence.
        let mut claimants = self.report(place.at_length(self.0.claims.claimants()).await)?;
        let known = self.attempt(self.0.owners.known()).await?;
        claimants.retain(|(_, owner)| !known.contains(owner));

        let mut auditor = Auditor::new(&self.0.chain, noted_head);
        match auditor.read_all(place).await {
            Ok(()) => {
                for (run, _) in claimants {
                    if !auditor.runs.contains_key(&run) {
                        auditor.found(&run, None, "the journal has its row, but its evidence was removed");
                    }
                }
            }
            // An outage is no finding.
            Err(error) if self.is_shared() => return self.report(Err(error)),
            Err(error) => {
                let what =
                    format!("the evidence is damaged, and reads only as far as entry {}", auditor.head.seq);
                auditor.found("", None, format!("{what} ({error})"));
            }
        }
        Ok(Audit {
            runs: auditor.runs.len(),
            entries: auditor.entries,
            screenshots: auditor.screenshots.len(),
            head: auditor.head.hash,
            findings: auditor.findings,
        })
    }
}

struct Auditor<'a> {
    chain: &'a Chain,
    /// Until it is met.
    noted_head: Option<&'a str>,
    head: Head,
    /// The run of the last entry, and whether that entry was genuine.
    last: (String, bool),
    entries: u64,
    /// The index as the chain gives it, and the numbers of each run's steps.
    runs: BTreeMap<String, (Indexed, Vec<u32>)>,
    /// By run, how many entries have no body and no tombstone after them so far.
    hollow: BTreeMap<String, usize>,
    /// The hashes of those seen.
    screenshots: HashSet<String>,
    /// Those yet to be looked at: the run, the step and the hash.
    pictures: Vec<(String, Option<u32>, String)>,
    findings: Vec<Finding>,
}

impl<'a> Auditor<'a> {
    fn new(chain: &'a Chain, noted_head: Option<&'a str>) -> Self {
        Self {
            chain,
            noted_head: noted_head.filter(|noted| *noted != Head::origin().hash),
            head: Head::origin(),
            last: (String::new(), true),
            entries: 0,
            runs: BTreeMap::new(),
            hollow: BTreeMap::new(),
            screenshots: HashSet::new(),
            pictures: Vec::new(),
            findings: Vec::new(),
        }
    }

    fn found(&mut self, run: &str, step: Option<u32>, what: impl Into<String>) {
        let run = (!run.is_empty()).then(|| run.to_owned());
        self.findings.push(Finding { run, step, what: what.into() });
    }

    async fn read_all(&mut self, place: &Place) -> Fallible<()> {
        let (seal, mut snapshot) = place.in_time(self.chain.sealed_moment()).await?;
        let mut page = place.in_time(links_from(&mut snapshot, i64::MIN)).await?;
        while !page.is_empty() {
            for link in page {
                self.check_link(link, &seal);
            }
            self.check_pictures().await?;
            let Some(next) = self.head.seq.checked_add(1) else { break };
            page = place.in_time(links_from(&mut snapshot, next)).await?;
        }
        for (run, count) in mem::take(&mut self.hollow) {
            self.found(
                &run,
                None,
                format!("{count} of the entries lost their contents, and no purge is signed"),
            );
        }
        self.check_end(&seal);
        place.at_length(self.check_index(&mut snapshot)).await
    }

    async fn check_pictures(&mut self) -> Fallible<()> {
        let files = &self.chain.screenshots;
        for some in mem::take(&mut self.pictures).chunks(PICTURES_AT_ONCE) {
            let loading: Vec<_> = some.iter().map(|(run, _, hash)| files.load(run, hash)).collect();
            let loaded = try_join_all(loading).await?;
            for ((run, step, hash), loaded) in some.iter().zip(loaded) {
                if let Err(fault) = loaded {
                    self.found(
                        run,
                        *step,
                        format!("its screenshot {fault} ({})", files.path(run, hash).display()),
                    );
                }
            }
        }
        Ok(())
    }

    fn check_link(&mut self, link: Link, seal: &Seal) {
        let head = link.head();
        let genuine = self.chain.is_genuine(&head, &link.signature);
        let entry: Option<Entry> = serde_json::from_str(&link.body).ok();
        let (step, part) = describe(entry.as_ref());
        let missing = link.seq.saturating_sub(self.head.seq).saturating_sub(1);
        if missing > 0 {
            let after =
                if self.last.0.is_empty() { String::new() } else { format!(", after run {}", self.last.0) };
            self.found(&link.run, step, format!("{} before {part}{after}", removed(missing)));
        } else if genuine && self.last.1 && link.previous != self.head.hash {
            self.found(&link.run, step, format!("the entry before {part} was replaced"));
        }
        if !genuine {
            self.found(&link.run, step, format!("{part} was changed, moved or forged"));
        } else if matches!(seal, Seal::At(sealed) if sealed.seq == head.seq && *sealed != head) {
            self.found(&link.run, step, format!("{part} is not the one that was sealed"));
        }
        if link.is_hollow() {
            *self.hollow.entry(link.run.clone()).or_default() += 1;
        } else if genuine && matches!(entry, Some(Entry::Purged { .. })) {
            self.hollow.remove(&link.run);
        }
        if let Some(entry) = &entry {
            self.check_entry(&link, entry);
        }
        self.noted_head.take_if(|noted| *noted == head.hash);
        (self.head, self.last) = (head, (link.run, genuine));
        self.entries += 1;
    }

    fn check_entry(&mut self, link: &Link, entry: &Entry) {
        match entry {
            Entry::SealBroken => self.found("", None, format!("before entry {}, {SEAL_BROKEN}", link.seq)),
            Entry::Event(_) => {}
            Entry::Screenshot { steps, sha256, .. } => {
                self.screenshots.insert(sha256.clone());
                self.pictures.push((link.run.clone(), steps.first().copied(), sha256.clone()));
            }
            _ => {
                let (row, steps) = self.runs.entry(link.run.clone()).or_default();
                let had_ended = row.end_entry != 0;
                row.apply(link.seq, entry);
                match entry {
                    Entry::Step(step) => steps.push(step.number),
                    Entry::Interrupted(_) if had_ended => {
                        self.found(&link.run, None, "it was made to look interrupted after it had ended");
                    }
                    _ => {}
                }
            }
        }
    }

    fn check_end(&mut self, seal: &Seal) {
        match seal {
            Seal::At(sealed) if sealed.seq > self.head.seq => {
                let what = removed(sealed.seq.saturating_sub(self.head.seq));
                let run = self.last.0.clone();
                self.found(
                    &run,
                    None,
                    format!("{what} from the end of the evidence, or lost in a power cut"),
                );
            }
            Seal::At(_) => {}
            Seal::Absent if self.entries == 0 => {}
            Seal::Absent | Seal::False => self.found("", None, SEAL_BROKEN),
        }
        if let Some(noted) = self.noted_head {
            self.found(
                "",
                None,
                format!("no entry has the hash {noted}, so the evidence was put back or rewritten"),
            );
        }
    }

    async fn check_index(&mut self, db: &mut AnyConnection) -> Fallible<()> {
        let mut listed = HashSet::new();
        for row in sqlx::query("SELECT * FROM runs ORDER BY id").fetch_all(db).await? {
            let id: String = row.try_get("id")?;
            let stored = Indexed::from_row(&row).ok();
            match self.runs.get(&id) {
                None => self.found(&id, None, "it is listed, but its entries were removed"),
                Some((derived, _)) if Some(derived) == stored.as_ref() => {}
                Some((derived, numbers)) => {
                    let counted = stored.map_or(0, |stored| stored.steps);
                    let step = (1..).find(|number| !numbers.contains(number));
                    if counted > derived.steps {
                        self.found(&id, step, "the step was removed");
                    } else {
                        self.found(&id, None, "what is listed for it differs from its entries");
                    }
                }
            }
            listed.insert(id);
        }
        let unlisted: Vec<String> = self.runs.keys().filter(|id| !listed.contains(*id)).cloned().collect();
        for id in unlisted {
            self.found(&id, None, "it was removed from the list of runs");
        }
        Ok(())
    }
}

const SEAL_BROKEN: &str = "the seal was removed or changed, so the newest runs may have been removed too";

async fn links_from(db: &mut AnyConnection, first: i64) -> Fallible<Vec<Link>> {
    let query = sqlx::query_as("SELECT * FROM entries WHERE seq >= $1 ORDER BY seq LIMIT 1000");
    Ok(query.bind(first).fetch_all(db).await?)
}

fn removed(count: i64) -> String {
    if count == 1 { "1 entry was removed".into() } else { format!("{count} entries were removed") }
}

/// The step that an entry is about, and the entry in words.
fn describe(entry: Option<&Entry>) -> (Option<u32>, &'static str) {
    match entry {
        Some(Entry::Start { .. }) => (None, "its start"),
        Some(Entry::Step(step)) => (Some(step.number), "the step"),
        Some(Entry::Screenshot { steps, .. }) => (steps.first().copied(), "the record of its screenshot"),
        Some(Entry::End(_) | Entry::Interrupted(_)) => (None, "its end"),
        Some(Entry::Resolved { .. }) => (None, "its resolution"),
        Some(Entry::Purged { .. }) => (None, "the record of its purge"),
        Some(Entry::Event(_)) => (None, "an event of the log"),
        Some(Entry::SealBroken) | None => (None, "an entry"),
    }
}
