//! Each person's own credentials and saved sign-ins, in a folder named by the digest of their id.

use steadyhand_core::journal::digest;
use steadyhand_core::{Code, Problem, Result};

use crate::Credentials;

pub const PEOPLE: &str = "people";

impl Credentials {
    /// They reach no vault: a person could otherwise name any secret that this process's token
    /// opens, or have the token sent to an address of their own.
    pub fn of_person(&self, id: &str) -> Result<Self> {
        if id.trim().is_empty() {
            return Err(Problem::new(Code::InvalidInput, "A person's id cannot be empty. Say whose it is"));
        }
        let theirs = self.of(Some(digest(id)));
        theirs.folder.ensure().map(|()| theirs)
    }

    /// The home's own, and then each person's.
    pub(crate) fn everyone(&self) -> Result<Vec<Self>> {
        let people = self.keys.home.inner(PEOPLE).names()?.into_iter().map(Some);
        Ok([None].into_iter().chain(people).map(|person| self.of(person)).collect())
    }

    fn of(&self, person: Option<String>) -> Self {
        let folder = match &person {
            Some(person) => self.keys.home.inner(PEOPLE).inner(person).into(),
            None => self.keys.home.clone(),
        };
        Self { keys: self.keys.clone(), folder, person, vaults: None }
    }
}
