//! The envelope. Secrets are sealed under data keys, and the file `data.keys` holds those, sealed
//! under the master key. During a rotation it has two lines: one for each master key.
//!
//! Invariant: a data key is never dropped, so whatever was sealed keeps opening.

use std::iter;
use std::sync::Arc;

use parking_lot::Mutex;
use secrecy::{ExposeSecret, SecretString};
use steadyhand_core::{Code, Problem, Result};

use crate::cipher::Cipher;
use crate::folder::Folder;
use crate::master_key;
use crate::shelf::{MasterKeys, VARIABLE};

const FILE: &str = "data.keys";

pub struct Keys {
    /// The home's own folder of secrets. Its lock covers every person's too.
    pub home: Arc<Folder>,
    /// For what must stay the same across rotations. Nothing is sealed under it.
    pub lasting: Cipher,
    /// A shared home does not keep its master key.
    given: Option<MasterKeys>,
    last_seen: Mutex<Arc<Ring>>,
}

struct Ring {
    files: Files,
    master: Cipher,
    lasting: Cipher,
    newest: Cipher,
    older: Vec<Cipher>,
}

#[derive(Clone, PartialEq)]
struct Files {
    master: Option<Vec<u8>>,
    data: Option<Vec<u8>>,
}

impl Keys {
    pub fn open(home: Arc<Folder>, given: Option<MasterKeys>) -> Result<Self> {
        if home.read(FILE)?.is_none() {
            home.alone(|| create(&home, given.as_ref()))?;
        }
        let ring = Ring::load(&home, given.as_ref())?;
        let lasting = Cipher::new(ring.lasting.derive(b"lasting"));
        Ok(Self { home, lasting, given, last_seen: Mutex::new(ring.into()) })
    }

    pub fn seal(&self, context: &str, secret: &SecretString) -> Result<String> {
        self.ring()?.newest.seal(context, secret.expose_secret())
    }

    pub fn unseal(&self, context: &str, sealed: &[u8]) -> Result<Option<SecretString>> {
        Ok(self.ring()?.data_keys().find_map(|key| key.open(context, sealed)))
    }

    pub fn master(&self) -> Result<SecretString> {
        Ok(self.ring()?.master.to_hex())
    }

    /// Replaces the master key and adds a data key. After each write, the home opens.
    pub fn rotate(&self) -> Result<()> {
        self.home.alone(|| {
            let (old, newest) = (self.ring()?, Cipher::fresh()?);
            let master = self.given.as_ref().map_or_else(Cipher::fresh, |given| Ok(given.newest()))?;
            let before = wrap(&old.master, iter::once(&old.lasting).chain(old.data_keys()))?;
            let after = wrap(&master, [&old.lasting, &newest].into_iter().chain(old.data_keys()))?;
            if self.given.is_none() {
                self.home.write(FILE, format!("{before}{after}").as_bytes())?;
                master_key::replace(&self.home, old.files.master.as_deref().unwrap_or_default(), &master)?;
            }
            self.home.write(FILE, after.as_bytes())
        })
    }

    /// Looks at the files each time, as another process may have rotated the keys.
    fn ring(&self) -> Result<Arc<Ring>> {
        let mut ring = self.last_seen.lock().clone();
        if ring.files != Files::read(&self.home, self.given.as_ref())? {
            ring = Ring::load(&self.home, self.given.as_ref())?.into();
            *self.last_seen.lock() = ring.clone();
        }
        Ok(ring)
    }
}

impl Files {
    fn read(home: &Folder, given: Option<&MasterKeys>) -> Result<Self> {
        let master = if given.is_some() { None } else { home.read(master_key::FILE)? };
        Ok(Self { master, data: home.read(FILE)? })
    }
}

impl Ring {
    /// Takes no lock, so a rotation may come between the two files. They are then read again.
    fn load(home: &Folder, given: Option<&MasterKeys>) -> Result<Self> {
        loop {
            let files = Files::read(home, given)?;
            let ring = match given {
                Some(given) => Self::under_given(given, &files),
                None => Self::unwrap(home, &files),
            };
            if ring.is_ok() || files == Files::read(home, given)? {
                return ring;
            }
        }
    }

    fn unwrap(home: &Folder, files: &Files) -> Result<Self> {
        let unusable = |fault: &str| {
            let message = format!(
                "{} {fault}. Put the right file back, or restore a backup. To start again with no \
                 credentials, delete the folder that it is in",
                home.path(master_key::FILE).display()
            );
            Problem::new(Code::StoreFailed, message)
        };
        let master = master_key::load(home, files.master.as_ref().ok_or_else(|| unusable("is missing"))?)?;
        Self::under(master, files).ok_or_else(|| {
            unusable(&format!(
                "does not open {FILE}: it is an old key or another home's, or {FILE} is damaged"
            ))
        })
    }

    fn under_given(given: &MasterKeys, files: &Files) -> Result<Self> {
        given.all().into_iter().find_map(|master| Self::under(master, files)).ok_or_else(|| {
            let message = format!(
                "This host's master key is not that of the shared home. Set {VARIABLE} to the key that the other \
                 hosts have"
            );
            Problem::new(Code::StoreFailed, message)
        })
    }

    fn under(master: Cipher, files: &Files) -> Option<Self> {
        let mut lines = files.data.as_deref().unwrap_or_default().split(u8::is_ascii_whitespace);
        let opened = lines.find_map(|line| master.open(FILE, line))?;
        let mut keys = opened.expose_secret().split(' ').filter_map(Cipher::from_hex);
        let (lasting, newest) = keys.next().zip(keys.next())?;
        Some(Self { files: files.clone(), master, lasting, newest, older: keys.collect() })
    }

    fn data_keys(&self) -> impl Iterator<Item = &Cipher> {
        iter::once(&self.newest).chain(&self.older)
    }
}

/// Moves the data keys of a folder that has no master key of its own from under `old` to under `new`.
pub fn rewrap(home: &Folder, old: &SecretString, new: &Cipher) -> Result<()> {
    let ring =
        Ring::unwrap(home, &Files { master: Some(old.expose_secret().into()), data: home.read(FILE)? })?;
    home.write(FILE, wrap(new, iter::once(&ring.lasting).chain(ring.data_keys()))?.as_bytes())
}

fn create(home: &Folder, given: Option<&MasterKeys>) -> Result<()> {
    let Files { master, data: None } = Files::read(home, given)? else { return Ok(()) };
    let key = match (given, master) {
        (Some(given), _) => given.newest(),
        (None, Some(stored)) => master_key::load(home, &stored)?,
        (None, None) => {
            let key = Cipher::fresh()?;
            master_key::install(home, &key).map(|()| key)?
        }
    };
    home.write(FILE, wrap(&key, [Cipher::fresh()?, Cipher::fresh()?].iter())?.as_bytes())
}

/// One line: the lasting key, and then the data keys from the newest.
fn wrap<'a>(master: &Cipher, keys: impl Iterator<Item = &'a Cipher>) -> Result<String> {
    let keys: Vec<_> = keys.map(Cipher::to_hex).collect();
    let text = SecretString::from(keys.iter().map(ExposeSecret::expose_secret).collect::<Vec<_>>().join(" "));
    Ok(master.seal(FILE, text.expose_secret())? + "\n")
}
