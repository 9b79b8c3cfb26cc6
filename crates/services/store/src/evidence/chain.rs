//! Adds entries to the chain. Each is signed, and names the hash of the one before.
//!
//! A chain cannot show that its end was cut off, so a signed *seal* outside the database names the
//! newest entry. The seal is written after the commit: a kill leaves it behind the chain, never ahead.
//! In a shared home the seal is a row, written with the entries. Locking it puts the writers in line.

use std::collections::HashMap;
use std::io::{Read, Seek, Write};
use std::sync::Arc;

use ed25519_dalek::{Signature, Signer, SigningKey};
use sha2::{Digest, Sha256};
use sqlx::any::AnyRow;
use sqlx::{Any, AnyConnection, AnyPool, Executor, FromRow, Row, Transaction};
use tokio::sync::{Mutex, OwnedMutexGuard};

use super::entry::{Entry, Indexed, NO_RUN};
use super::screenshots::Screenshots;
use crate::Fallible;
use crate::database::{self, Schema};
use crate::files::{self, Locked};
use crate::place::Place;
use crate::uploads::DOWNLOADS;

pub const SEAL: &str = "evidence.seal";
/// Marks a purged body, of which only the digest follows. No JSON starts with it.
const HOLLOW: char = '#';
const MOST_IN_A_COMMIT: usize = 2048;
/// Every other host waits meanwhile.
const MOST_IN_A_SHARED_COMMIT: usize = 256;

pub struct Chain {
    pub(crate) pool: AnyPool,
    pub(super) screenshots: Screenshots,
    key: SigningKey,
    place: Place,
    doubt: Arc<Mutex<Doubt>>,
}

/// The right to add to the chain.
pub(super) enum Turn {
    /// The seal's file.
    InFolder(Locked),
    Shared(OwnedMutexGuard<Doubt>),
}

/// Entries whose commit got no answer. The next writer looks whether they arrived, and adds them if not.
#[derive(Default)]
pub(super) struct Doubt {
    entries: Vec<(String, Entry)>,
    /// Where that commit would have left the chain.
    head: Option<Head>,
}

/// A row of `entries`.
pub struct Link {
    pub seq: i64,
    pub run: String,
    pub body: String,
    pub previous: String,
    pub signature: String,
}

/// A place in the chain.
#[derive(Clone, PartialEq)]
pub struct Head {
    pub seq: i64,
    pub hash: String,
}

pub enum Seal {
    Absent,
    False,
    At(Head),
}

impl Link {
    pub fn head(&self) -> Head {
        let (Self { seq, run, previous, .. }, body) = (self, self.body_digest());
        let hash = Sha256::digest(format!("{seq} {} {previous} {} {run} {body}", previous.len(), run.len()));
        Head { seq: *seq, hash: hex::encode(hash) }
    }

    pub fn is_hollow(&self) -> bool {
        self.body.starts_with(HOLLOW)
    }

    fn body_digest(&self) -> String {
        self.body.strip_prefix(HOLLOW).map_or_else(|| hex::encode(Sha256::digest(&self.body)), str::to_owned)
    }
}

impl Head {
    pub fn origin() -> Self {
        Self { seq: 0, hash: "0".repeat(64) }
    }

    /// What is signed. `role` keeps an entry's signature from passing for a seal.
    fn statement(&self, role: &str) -> String {
        format!("steadyhand {role} {} {}", self.seq, self.hash)
    }
}

impl Chain {
    pub async fn open(place: Place, signing_seed: [u8; 32]) -> Fallible<Self> {
        Ok(Self {
            pool: Schema::EVIDENCE.open(&place, 4).await?,
            screenshots: Screenshots(place.clone()),
            key: SigningKey::from_bytes(&signing_seed),
            place,
            doubt: Arc::default(),
        })
    }

    /// Adds the entries in order, each with its run. After a failure, those that are left were not added.
    pub async fn append(&self, entries: &mut Vec<(String, Entry)>) -> Fallible<()> {
        self.share_files(entries).await?;
        loop {
            self.append_some(&mut self.lock().await?, entries).await?;
            if entries.is_empty() {
                return Ok(());
            }
        }
    }

    /// What an entry names is in the bucket first, and no other writer waits for that.
    async fn share_files(&self, entries: &mut [(String, Entry)]) -> Fallible<()> {
        let Some(shared) = &self.place.shared else { return Ok(()) };
        for (run, entry) in entries {
            match entry {
                Entry::Screenshot { sha256, jpeg, .. } => {
                    if let Some(unsaved) = jpeg.clone() {
                        self.screenshots.save(run, sha256, unsaved).await?;
                        *jpeg = None;
                    }
                }
                Entry::End(_) if files::is_a_name(run) => {
                    let folder = self.place.folder(DOWNLOADS).join(&*run);
                    let mut downloads = files::tree(&folder, &format!("{DOWNLOADS}/{run}"))?;
                    // No object can have such a name, and the run's end must not wait for ever.
                    downloads.retain(|(name, _)| !name.contains(char::is_control));
                    shared.bucket.send(downloads).await?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Holds off every other writer of a folder, and this process's others in a shared home.
    pub(super) async fn lock(&self) -> Fallible<Turn> {
        Ok(match self.place.shared {
            Some(_) => Turn::Shared(self.doubt.clone().lock_owned().await),
            None => Turn::InFolder(Locked::wait_for(self.place.home.join(SEAL)).await?),
        })
    }

    /// Adds one commit's worth, and takes it out of `entries`.
    pub(super) async fn append_some(
        &self,
        turn: &mut Turn,
        entries: &mut Vec<(String, Entry)>,
    ) -> Fallible<()> {
        match turn {
            Turn::InFolder(seal_file) => self.append_in_folder(seal_file, entries).await,
            Turn::Shared(doubt) => self.place.in_time(self.append_shared(doubt, entries)).await,
        }
    }

    async fn append_in_folder(
        &self,
        seal_file: &mut Locked,
        entries: &mut Vec<(String, Entry)>,
    ) -> Fallible<()> {
        let count = entries.len().min(MOST_IN_A_COMMIT);
        let mut db = self.pool.begin().await?;
        let (head, is_broken) = self.end(&mut db, &seal_bytes(seal_file)?).await?;
        if head.seq == 0 && !is_broken {
            self.write_seal(seal_file, &head)?;
        }
        let head = self.add(&mut db, head, is_broken, entries[..count].iter().collect()).await?;
        db.commit().await?;
        entries.drain(..count);
        self.write_seal(seal_file, &head)
    }

    async fn append_shared(&self, doubt: &mut Doubt, entries: &mut Vec<(String, Entry)>) -> Fallible<()> {
        let mut db = self.pool.begin().await?;
        let lock = "INSERT INTO seal VALUES (1, '') ON CONFLICT (id) DO UPDATE SET id = 1 RETURNING line";
        let seal: String = sqlx::query_scalar(lock).fetch_one(&mut *db).await?;
        if let Some(head) = &doubt.head {
            let there = sqlx::query("SELECT 1 FROM entries WHERE seq = $1 AND signature = $2");
            if there.bind(head.seq).bind(self.sign("entry", head)).fetch_optional(&mut *db).await?.is_some() {
                *doubt = Doubt::default();
            }
        }
        let count = entries.len().min(MOST_IN_A_SHARED_COMMIT.saturating_sub(doubt.entries.len()));
        let (head, is_broken) = self.end(&mut db, seal.as_bytes()).await?;
        let head = self
            .add(&mut db, head, is_broken, doubt.entries.iter().chain(&entries[..count]).collect())
            .await?;
        sqlx::query("UPDATE seal SET line = $1").bind(self.seal_line(&head)).execute(&mut *db).await?;
        doubt.entries.extend(entries.drain(..count));
        doubt.head = Some(head);
        db.commit().await?;
        *doubt = Doubt::default();
        Ok(())
    }

    /// Where the next entry goes, and whether the seal is broken.
    async fn end(&self, db: &mut AnyConnection, seal: &[u8]) -> Fallible<(Head, bool)> {
        let last: Option<Link> =
            sqlx::query_as("SELECT * FROM entries ORDER BY seq DESC LIMIT 1").fetch_optional(db).await?;
        let head = last.map_or_else(Head::origin, |link| link.head());
        Ok(match self.read_seal(seal) {
            // Going on from the seal keeps the gap that removed entries have left.
            Seal::At(sealed) if sealed.seq >= head.seq => (sealed, false),
            Seal::At(_) => (head, false),
            Seal::Absent if head.seq == 0 => (head, false),
            Seal::Absent | Seal::False => (head, true),
        })
    }

    /// Gives the new head.
    async fn add(
        &self,
        db: &mut AnyConnection,
        mut head: Head,
        is_broken: bool,
        entries: Vec<&(String, Entry)>,
    ) -> Fallible<Head> {
        let broken = is_broken.then(|| (NO_RUN.to_owned(), Entry::SealBroken));
        let mut index = HashMap::new();
        for (run, entry) in broken.iter().chain(entries) {
            match entry {
                // Another process may have resolved the run since it was found unended.
                Entry::Interrupted(_) if has_ended(db, &index, run).await? => continue,
                Entry::Screenshot { sha256, jpeg, .. } => {
                    if let Some(jpeg) = jpeg {
                        self.screenshots.save(run, sha256, jpeg.clone()).await?;
                    }
                    let sql = "INSERT INTO pictures (run, sha256) VALUES ($1, $2) ON CONFLICT DO NOTHING";
                    sqlx::query(sql).bind(run).bind(sha256).execute(&mut *db).await?;
                }
                Entry::Purged { .. } => hollow_out(db, run).await?,
                _ => {}
            }
            let (seq, body) = (head.seq.saturating_add(1), serde_json::to_string(entry)?);
            let link = Link { seq, run: run.clone(), body, previous: head.hash, signature: String::new() };
            head = link.head();
            sqlx::query(
                "INSERT INTO entries (seq, run, body, previous, signature) VALUES ($1, $2, $3, $4, $5)",
            )
            .bind(seq)
            .bind(link.run)
            .bind(link.body)
            .bind(link.previous)
            .bind(self.sign("entry", &head))
            .execute(&mut *db)
            .await?;
            if entry.is_indexed() {
                let mut row = match index.remove(run) {
                    Some(row) => row,
                    None => Indexed::load(&mut *db, run).await?,
                };
                row.apply(seq, entry);
                index.insert(run.clone(), row);
            }
        }
        for (run, row) in index {
            row.save(db, &run).await?;
        }
        Ok(head)
    }

    /// Of a folder.
    pub async fn copy_of_seal(&self) -> Fallible<Vec<u8>> {
        let mut file = Locked::wait_for(self.place.home.join(SEAL)).await?;
        // An empty chain has no seal yet, and may not be empty when it is copied.
        self.append_in_folder(&mut file, &mut Vec::new()).await?;
        seal_bytes(&mut file)
    }

    pub(super) fn is_genuine(&self, head: &Head, signature: &str) -> bool {
        self.verify("entry", head, signature)
    }

    /// The seal, and a view of the chain from the same moment. Other processes then write on.
    pub(super) async fn sealed_moment(&self) -> Fallible<(Seal, Transaction<'static, Any>)> {
        let mut turn = self.lock().await?;
        let mut moment = database::moment(&self.pool, self.place.shared.is_some()).await?;
        // The first read fixes the moment.
        moment.execute("SELECT 1 FROM entries LIMIT 1").await?;
        let seal = match &mut turn {
            Turn::InFolder(file) => seal_bytes(file)?,
            Turn::Shared(_) => {
                let line: Option<String> =
                    sqlx::query_scalar("SELECT line FROM seal").fetch_optional(&mut *moment).await?;
                line.unwrap_or_default().into_bytes()
            }
        };
        Ok((self.read_seal(&seal), moment))
    }

    fn sign(&self, role: &str, head: &Head) -> String {
        hex::encode(self.key.sign(head.statement(role).as_bytes()).to_bytes())
    }

    fn verify(&self, role: &str, head: &Head, signature: &str) -> bool {
        let mut bytes = [0; Signature::BYTE_SIZE];
        if hex::decode_to_slice(signature, &mut bytes).is_err() {
            return false;
        }
        let statement = head.statement(role);
        // Ed25519 always gives the same signature, and signing again takes a third of the time of verifying.
        // Hashes are compared, so that the time taken tells nothing about the right signature.
        Sha256::digest(self.key.sign(statement.as_bytes()).to_bytes()) == Sha256::digest(bytes)
            || self.key.verify_strict(statement.as_bytes(), &Signature::from_bytes(&bytes)).is_ok()
    }

    fn read_seal(&self, bytes: &[u8]) -> Seal {
        let text = String::from_utf8_lossy(bytes);
        let [seq, hash, signature] = text.split_whitespace().collect::<Vec<_>>()[..] else {
            return if text.is_empty() { Seal::Absent } else { Seal::False };
        };
        let head = seq.parse().ok().map(|seq| Head { seq, hash: hash.to_owned() });
        head.filter(|head| self.verify("seal", head, signature)).map_or(Seal::False, Seal::At)
    }

    fn seal_line(&self, head: &Head) -> String {
        format!("{:020} {} {}\n", head.seq, head.hash, self.sign("seal", head))
    }

    /// One write of a fixed length, which a kill cannot split.
    fn write_seal(&self, file: &mut Locked, head: &Head) -> Fallible<()> {
        file.0.rewind()?;
        Ok(file.0.write_all(self.seal_line(head).as_bytes())?)
    }
}

const SEAL_LENGTH: u64 = 20 + 1 + 64 + 1 + 128 + 1;

fn seal_bytes(file: &mut Locked) -> Fallible<Vec<u8>> {
    let mut bytes = Vec::new();
    file.0.rewind()?;
    (&file.0).take(SEAL_LENGTH).read_to_end(&mut bytes)?;
    Ok(bytes)
}

async fn has_ended(db: &mut AnyConnection, unsaved: &HashMap<String, Indexed>, run: &str) -> Fallible<bool> {
    Ok(match unsaved.get(run) {
        Some(row) => row.end_entry != 0,
        None => Indexed::load(db, run).await?.end_entry != 0,
    })
}

pub(super) async fn links_of(db: &mut AnyConnection, run: &str) -> Fallible<Vec<Link>> {
    Ok(sqlx::query_as("SELECT * FROM entries WHERE run = $1 ORDER BY seq").bind(run).fetch_all(db).await?)
}

/// Rows shrink where they are. Deleting them would move their neighbours between pages, and leave
/// copies of those that a later purge could not reach.
async fn hollow_out(db: &mut AnyConnection, run: &str) -> Fallible<()> {
    for link in links_of(db, run).await? {
        let update = sqlx::query("UPDATE entries SET body = $1 WHERE seq = $2");
        update.bind(format!("{HOLLOW}{}", link.body_digest())).bind(link.seq).execute(&mut *db).await?;
    }
    Ok(())
}

impl FromRow<'_, AnyRow> for Link {
    fn from_row(row: &AnyRow) -> sqlx::Result<Self> {
        Ok(Self {
            seq: row.try_get("seq")?,
            run: row.try_get("run")?,
            body: row.try_get("body")?,
            previous: row.try_get("previous")?,
            signature: row.try_get("signature")?,
        })
    }
}
