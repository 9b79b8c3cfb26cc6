//! Adds entries to the chain. Each is signed, and names the hash of the one before.
//!
//! A chain cannot show that its end was cut off, so a signed *seal* outside the database names the
//! newest entry. The seal is written after the commit: a kill leaves it behind the chain, never ahead.

use std::collections::HashMap;
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};

use ed25519_dalek::{Signature, Signer, SigningKey};
use sha2::{Digest, Sha256};
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, AnyPool, FromRow, Row};

use super::entry::{Entry, Indexed, NO_RUN};
use super::screenshots::Screenshots;
use crate::files::Locked;
use crate::{Fallible, database};

pub const DATABASE: &str = "evidence.db";
pub const SEAL: &str = "evidence.seal";
/// Marks a purged body, of which only the digest follows. No JSON starts with it.
const HOLLOW: char = '#';
const MOST_IN_A_COMMIT: usize = 2048;

pub struct Chain {
    pub(super) pool: AnyPool,
    pub(super) screenshots: Screenshots,
    key: SigningKey,
    seal: PathBuf,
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
    pub async fn open(home: &Path, signing_seed: [u8; 32]) -> Fallible<Self> {
        let migrations = [include_str!("../../migrations/evidence-1.sql")];
        Ok(Self {
            pool: database::prepare(&home.join(DATABASE), 4, &migrations).await?,
            screenshots: Screenshots::new(home.join("screenshots")),
            key: SigningKey::from_bytes(&signing_seed),
            seal: home.join(SEAL),
        })
    }

    /// Adds the entries in order, each with its run. After a failure, those that are left were not added.
    pub async fn append(&self, entries: &mut Vec<(String, Entry)>) -> Fallible<()> {
        loop {
            self.append_some(&mut self.lock().await?, entries).await?;
            if entries.is_empty() {
                return Ok(());
            }
        }
    }

    /// Holds off every other writer.
    pub(super) async fn lock(&self) -> Fallible<Locked> {
        Ok(Locked::wait_for(self.seal.clone()).await?)
    }

    /// Adds one commit's worth, and takes it out of `entries`.
    pub(super) async fn append_some(
        &self,
        seal_file: &mut Locked,
        entries: &mut Vec<(String, Entry)>,
    ) -> Fallible<()> {
        let count = entries.len().min(MOST_IN_A_COMMIT);
        let mut db = self.pool.acquire().await?;
        let last: Option<Link> = sqlx::query_as("SELECT * FROM entries ORDER BY seq DESC LIMIT 1")
            .fetch_optional(&mut *db)
            .await?;
        let mut head = last.map_or_else(Head::origin, |link| link.head());
        let mut broken = None;
        match self.read_seal(seal_file)? {
            // Going on from the seal keeps the gap that removed entries have left.
            Seal::At(sealed) if sealed.seq >= head.seq => head = sealed,
            Seal::At(_) => {}
            Seal::Absent if head.seq == 0 => self.write_seal(seal_file, &head)?,
            Seal::Absent | Seal::False => broken = Some((NO_RUN.to_owned(), Entry::SealBroken)),
        }

        let mut transaction = sqlx::Connection::begin(&mut *db).await?;
        let mut index = HashMap::new();
        for (run, entry) in broken.iter().chain(&entries[..count]) {
            match entry {
                // Another process may have resolved the run since it was found unended.
                Entry::Interrupted(_) if Indexed::load(&mut *transaction, run).await?.end_entry != 0 => {
                    continue;
                }
                Entry::Screenshot { sha256, jpeg: Some(jpeg), .. } => {
                    self.screenshots.save(sha256, jpeg)?;
                    let sql = "INSERT INTO pictures (run, sha256) VALUES ($1, $2) ON CONFLICT DO NOTHING";
                    sqlx::query(sql).bind(run).bind(sha256).execute(&mut *transaction).await?;
                }
                Entry::Purged { .. } => hollow_out(&mut transaction, run).await?,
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
            .execute(&mut *transaction)
            .await?;
            if entry.is_indexed() {
                let mut row = match index.remove(run) {
                    Some(row) => row,
                    None => Indexed::load(&mut *transaction, run).await?,
                };
                row.apply(seq, entry);
                index.insert(run, row);
            }
        }
        for (run, row) in index {
            row.save(&mut transaction, run).await?;
        }
        transaction.commit().await?;
        entries.drain(..count);
        self.write_seal(seal_file, &head)
    }

    pub async fn copy_of_seal(&self) -> Fallible<Vec<u8>> {
        let mut file = self.lock().await?;
        // An empty chain has no seal yet, and may not be empty when it is copied.
        self.append_some(&mut file, &mut Vec::new()).await?;
        seal_bytes(&mut file)
    }

    pub(super) fn is_genuine(&self, head: &Head, signature: &str) -> bool {
        self.verify("entry", head, signature)
    }

    /// The seal, and a lock that holds off every writer meanwhile.
    pub(super) async fn hold_seal(&self) -> Fallible<(Seal, Locked)> {
        let mut file = self.lock().await?;
        Ok((self.read_seal(&mut file)?, file))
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

    fn read_seal(&self, file: &mut Locked) -> Fallible<Seal> {
        let bytes = seal_bytes(file)?;
        let text = String::from_utf8_lossy(&bytes);
        let [seq, hash, signature] = text.split_whitespace().collect::<Vec<_>>()[..] else {
            return Ok(if text.is_empty() { Seal::Absent } else { Seal::False });
        };
        let head = seq.parse().ok().map(|seq| Head { seq, hash: hash.to_owned() });
        Ok(head.filter(|head| self.verify("seal", head, signature)).map_or(Seal::False, Seal::At))
    }

    /// One write of a fixed length, which a kill cannot split.
    fn write_seal(&self, file: &mut Locked, head: &Head) -> Fallible<()> {
        let line = format!("{:020} {} {}\n", head.seq, head.hash, self.sign("seal", head));
        file.0.rewind()?;
        Ok(file.0.write_all(line.as_bytes())?)
    }
}

const SEAL_LENGTH: u64 = 20 + 1 + 64 + 1 + 128 + 1;

fn seal_bytes(file: &mut Locked) -> Fallible<Vec<u8>> {
    let mut bytes = Vec::new();
    file.0.rewind()?;
    (&file.0).take(SEAL_LENGTH).read_to_end(&mut bytes)?;
    Ok(bytes)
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
