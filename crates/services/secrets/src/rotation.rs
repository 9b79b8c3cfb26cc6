//! Moves a home, and every person in it, to new keys.

use steadyhand_core::Result;

use crate::{Credentials, SESSION, context};

impl Credentials {
    /// If this is cut short everything still opens, and doing it again finishes the job.
    pub fn rotate_key(&self) -> Result<()> {
        self.keys.rotate()?;
        // One folder's fault does not leave the others under the old key.
        let outcomes: Vec<_> =
            self.everyone()?.iter().map(|theirs| self.keys.home.alone(|| theirs.reseal_all())).collect();
        outcomes.into_iter().collect()
    }

    fn reseal_all(&self) -> Result<()> {
        for file in self.folder.names()?.iter().filter(|name| name.starts_with(SESSION)) {
            if let Some(sealed) = self.resealed(file, &self.folder.read(file)?.unwrap_or_default())? {
                self.folder.write(file, sealed.as_bytes())?;
            }
        }
        let mut all = self.load()?;
        for stored in &mut all {
            if let Some(sealed) = self.resealed(&context(&stored.info), stored.sealed.as_bytes())? {
                stored.sealed = sealed;
            }
        }
        if all.is_empty() { Ok(()) } else { self.save(all) }
    }

    /// `None` for what did not open before either.
    fn resealed(&self, context: &str, sealed: &[u8]) -> Result<Option<String>> {
        self.decrypt(context, sealed)?.map(|secret| self.encrypt(context, &secret)).transpose()
    }
}
