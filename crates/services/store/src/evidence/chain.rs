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
use sqlx::{AnyPool, FromRow, Row};

use super::entry::{Entry, Indexed};
use super::screenshots::Screenshots;
use crate::files::Locked;
use crate::{Fallible, database};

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
        let Self { seq, run, body, previous, .. } = self;
        let hash = Sha256::digest(format!("{seq} {} {previous} {} {run} {body}", previous.len(), run.len()));
        Head { seq: *seq, hash: hex::encode(hash) }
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
            pool: database::prepare(&home.join("evidence.db"), 4, &migrations).await?,
            screenshots: Screenshots::new(home.join("screenshots")),
            key: SigningKey::from_bytes(&signing_seed),
            seal: home.join("evidence.seal"),
        })
    }

    /// Adds all the entries, each with its run, or none.
    pub async fn append(&self, entries: &[(String, Entry)]) -> Fallible<()> {
        let mut seal_file = Locked::wait_for(self.seal.clone()).await?;
        let mut db = self.pool.acquire().await?;
        let last: Option<Link> = sqlx::query_as("SELECT * FROM entries ORDER BY seq DESC LIMIT 1")
            .fetch_optional(&mut *db)
            .await?;
        let mut head = last.map_or_else(Head::origin, |link| link.head());
        let mut broken = None;
        match self.read_seal(&mut seal_file)? {
            // Going on from the seal keeps the gap that removed entries have left.
            Seal::At(sealed) if sealed.seq >= head.seq => head = sealed,
            Seal::At(_) => {}
            Seal::Absent if head.seq == 0 => self.write_seal(&mut seal_file, &head)?,
            Seal::Absent | Seal::False => broken = Some((String::new(), Entry::SealBroken)),
        }

        let mut transaction = sqlx::Connection::begin(&mut *db).await?;
        let mut index = HashMap::new();
        for (run, entry) in broken.iter().chain(entries) {
            // Another process may have resolved the run since it was found unended.
            if matches!(entry, Entry::Interrupted(_))
                && Indexed::load(&mut *transaction, run).await?.end_entry != 0
            {
                continue;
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
            if !matches!(entry, Entry::Screenshot { .. } | Entry::SealBroken) {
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
        self.write_seal(&mut seal_file, &head)
    }

    pub(super) fn is_genuine(&self, head: &Head, signature: &str) -> bool {
        self.verify("entry", head, signature)
    }

    /// The seal, and a lock that holds off every writer meanwhile.
    pub(super) async fn hold_seal(&self) -> Fallible<(Seal, Locked)> {
        let mut file = Locked::wait_for(self.seal.clone()).await?;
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
        let mut bytes = Vec::new();
        (&file.0).take(SEAL_LENGTH).read_to_end(&mut bytes)?;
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
