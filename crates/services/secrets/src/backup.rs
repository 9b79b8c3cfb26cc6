//! The secrets' part of a backup. The master key leaves this crate only under a passphrase.

use std::path::Path;

use argon2::{Algorithm, Argon2, Params, Version};
use secrecy::{ExposeSecret, SecretString};
use steadyhand_core::{Code, Problem, Result};
use unicode_normalization::UnicodeNormalization;

use crate::cipher::{Cipher, random};
use crate::folder::{Folder, LOCK};
use crate::people::PEOPLE;
use crate::{Credentials, FOLDER, MasterKeys, keys, master_key};

const SHORTEST_PASSPHRASE: usize = 12;
/// The second choice of RFC 9106: 64 MiB, three passes and four lanes.
const EFFORT: argon2::Result<Params> = Params::new(64 * 1024, 3, 4, None);

/// The secrets as they were at one moment.
pub struct SecretFiles {
    /// Paths within the home, with their contents.
    pub files: Vec<(String, Vec<u8>)>,
    pub key: SpareKey,
}

/// A copy of a home's master key.
pub struct SpareKey(SecretString);

impl Credentials {
    pub fn snapshot(&self) -> Result<SecretFiles> {
        self.keys.home.alone(|| {
            let mut files = Vec::new();
            for Self { folder, person, .. } in self.everyone()? {
                let place = person.map_or(FOLDER.into(), |person| format!("{FOLDER}/{PEOPLE}/{person}"));
                // Neither the master key nor a renamed copy of it may travel in the clear.
                for name in folder.names()? {
                    if ![LOCK, PEOPLE].contains(&&*name) && !name.contains(master_key::FILE) {
                        files.extend(folder.read(&name)?.map(|bytes| (format!("{place}/{name}"), bytes)));
                    }
                }
            }
            Ok(SecretFiles { files, key: SpareKey(self.keys.master()?) })
        })
    }
}

impl SpareKey {
    pub fn check_passphrase(passphrase: &SecretString) -> Result<()> {
        if passphrase.expose_secret().nfc().count() >= SHORTEST_PASSPHRASE {
            return Ok(());
        }
        let message =
            format!("The passphrase is too short. Choose one of {SHORTEST_PASSPHRASE} characters or more");
        Err(Problem::new(Code::InvalidInput, message))
    }

    /// The result opens only with the same `context`.
    pub fn lock(&self, passphrase: &SecretString, context: &str) -> Result<String> {
        Self::check_passphrase(passphrase)?;
        let salt = hex::encode(random::<16>()?);
        Ok(format!("{salt} {}", stretch(passphrase, &salt)?.seal(context, self.0.expose_secret())?))
    }

    /// `None` if the passphrase or the context is another, or if `locked` was changed.
    pub fn unlock(locked: &str, passphrase: &SecretString, context: &str) -> Result<Option<Self>> {
        let Some((salt, sealed)) = locked.split_once(' ').filter(|(salt, _)| salt.len() == 32) else {
            return Ok(None);
        };
        Ok(stretch(passphrase, salt)?.open(context, sealed.as_bytes()).map(Self))
    }

    /// Makes it the master key of a home that is being restored.
    pub fn install(&self, home: &Path) -> Result<()> {
        let folder = Folder::create(home.join(FOLDER))?;
        master_key::install(&folder, &master_key::load(&folder, self.0.expose_secret().as_bytes())?)
    }

    /// Puts the secrets of a home that is on its way into a shared one under that one's master key.
    pub fn hand_over(&self, home: &Path, to: &MasterKeys) -> Result<()> {
        keys::rewrap(&Folder::at(home.join(FOLDER)), &self.0, &to.newest())
    }
}

fn stretch(passphrase: &SecretString, salt: &str) -> Result<Cipher> {
    // Keyboards differ in how they spell an accent.
    let passphrase = SecretString::from(passphrase.expose_secret().nfc().collect::<String>());
    let mut key = [0; 32];
    let stretched = EFFORT.and_then(|effort| {
        let argon2 = Argon2::new(Algorithm::Argon2id, Version::V0x13, effort);
        argon2.hash_password_into(passphrase.expose_secret().as_bytes(), salt.as_bytes(), &mut key)
    });
    stretched.map(|()| Cipher::new(key)).map_err(|error| {
        let message =
            format!("No key could be made of the passphrase: {error}. Free some memory and try again");
        Problem::new(Code::StoreFailed, message)
    })
}
