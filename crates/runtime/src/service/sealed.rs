//! The service's own secrets, encrypted and apart from the records that they belong to.

use super::Service;
use secrecy::{ExposeSecret, SecretString};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use steadyhand_core::Result;
use steadyhand_store::Kept;

#[derive(Serialize, Deserialize)]
pub(super) struct Sealed {
    id: String,
    text: String,
}

impl Kept for Sealed {
    const KIND: &'static str = "secret";

    fn id(&self) -> &str {
        &self.id
    }
}

impl Service {
    /// A record has at most one secret, under the same id.
    pub(super) fn seal(&self, id: &str, secret: impl Into<SecretString>) -> Result<Sealed> {
        Ok(Sealed { id: id.to_owned(), text: self.home.credentials.seal(id, &secret.into())? })
    }

    pub async fn rotate_key(&self, caller: &super::Caller) -> Result<()> {
        self.home.rotate_key().await?;
        // One at a time, since a server in another process may be changing them.
        for Sealed { id, .. } in self.team.list(Default::default()).await? {
            if let Some(secret) = self.secret_of(&id).await? {
                self.deed().put(&self.seal(&id, secret)?).commit().await?;
            }
        }
        self.note(caller, "home.key_rotated", "").await
    }

    /// `None` also if it is not a `T`.
    pub(super) async fn sealed_json<T: DeserializeOwned>(&self, id: &str) -> Result<Option<T>> {
        Ok(self.secret_of(id).await?.and_then(|text| serde_json::from_str(text.expose_secret()).ok()))
    }

    pub(super) async fn secret_of(&self, id: &str) -> Result<Option<SecretString>> {
        let sealed: Option<Sealed> = self.team.get(id).await?;
        sealed.map(|sealed| self.home.credentials.unseal_text(id, &sealed.text)).transpose()
    }
}
