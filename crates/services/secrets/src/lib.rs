//! Stored sign-ins: encrypted at rest, or held in a vault.
//!
//! Invariant: a secret opens only together with the person, site and username that it was stored for.

mod backup;
mod cipher;
mod folder;
mod keys;
mod master_key;
mod one_time;
mod people;
mod rotation;
mod shelf;
mod vault;

use std::path::Path;
use std::sync::Arc;

use async_trait::async_trait;
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::json;
use steadyhand_core::host::HostPattern;
use steadyhand_core::secrets::{CredentialInfo, Secrets, SignIn};
use steadyhand_core::{Code, Problem, Result};

pub use backup::{SecretFiles, SpareKey};
pub use cipher::{random, random_text};
use folder::Folder;
use keys::Keys;
pub use shelf::{MasterKeys, Shelf};
pub use vault::{VaultReference, Vaults};

/// Where in a home the secrets are.
pub const FOLDER: &str = "secrets";
const FILE: &str = "credentials.json";
const SESSION: &str = "session-";

/// A secret, or where to get it.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Secret {
    Text(#[serde(serialize_with = "expose", deserialize_with = "conceal")] SecretString),
    Vault(VaultReference),
}

#[derive(Debug, Clone)]
pub struct NewCredential {
    /// By default that of a credential for the same account, or else the site or app.
    pub name: Option<String>,
    pub site: Option<HostPattern>,
    pub app: Option<String>,
    pub username: String,
    pub password: Secret,
    /// The secret behind one-time codes: base32, or an `otpauth://` address.
    pub totp: Option<Secret>,
}

#[derive(Debug, Clone)]
pub struct Added {
    pub info: CredentialInfo,
    pub replaced: Option<CredentialInfo>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    #[serde(flatten)]
    info: CredentialInfo,
    /// [`Hidden`], encrypted.
    sealed: String,
}

#[derive(Serialize, Deserialize)]
struct Hidden {
    password: Secret,
    totp: Option<Secret>,
}

/// The home's own credentials, or one person's.
#[derive(Clone)]
pub struct Credentials {
    keys: Arc<Keys>,
    folder: Arc<Folder>,
    /// The digest of the person's id.
    person: Option<String>,
    vaults: Option<Arc<Vaults>>,
}

impl Credentials {
    /// Makes the home's keys on first use.
    pub fn open(home: &Path) -> Result<Self> {
        Self::open_in(Folder::create(home.join(FOLDER))?.into(), None)
    }

    /// Every call then waits for the shelf.
    pub fn open_shared(shelf: Arc<dyn Shelf>, master: MasterKeys) -> Result<Self> {
        Self::open_in(Folder::on(shelf, FOLDER).into(), Some(master))
    }

    fn open_in(folder: Arc<Folder>, given: Option<MasterKeys>) -> Result<Self> {
        let keys = Keys::open(folder.clone(), given)?.into();
        Ok(Self { keys, folder, person: None, vaults: Some(Vaults::from_environment().into()) })
    }

    pub fn with_vaults(self, vaults: Vaults) -> Self {
        Self { vaults: Some(vaults.into()), ..self }
    }

    /// The seed of the key that signs this home's evidence. A rotation does not change it.
    pub fn signing_seed(&self) -> [u8; 32] {
        self.keys.lasting.derive(b"evidence")
    }

    /// Encrypts a small secret that is kept elsewhere. It opens only with the same `context`, and
    /// only for the same person or for none.
    pub fn seal(&self, context: &str, secret: &SecretString) -> Result<String> {
        self.encrypt(&text_context(context), secret)
    }

    pub fn unseal_text(&self, context: &str, sealed: &str) -> Result<SecretString> {
        self.decrypt(&text_context(context), sealed.as_bytes())?.ok_or_else(|| {
            let message = "A stored secret was edited, moved or stored with another key, so it cannot be \
                           used. Store it again";
            Problem::new(Code::StoreFailed, message)
        })
    }

    /// Removes the saved sign-in for a site, if there is one.
    pub fn forget_session(&self, site: &str) -> Result<()> {
        self.keys.home.alone(|| self.folder.remove(&session_file(site)))
    }

    /// Replaces any credential of the same name. A vault is read once now, so that a wrong
    /// reference shows before a batch depends on it.
    pub async fn add(&self, new: NewCredential) -> Result<Added> {
        let NewCredential { name, site, app, username, password, totp } = new;
        let invalid = |message: &str| Problem::new(Code::InvalidInput, message);
        let place = site.as_ref().map(ToString::to_string).or(app.clone());
        let place = place.ok_or_else(|| invalid("Say which site or app the credential is for"))?;
        if [Some(&place), Some(&username), name.as_ref()]
            .into_iter()
            .flatten()
            .any(|text| text.trim().is_empty())
        {
            return Err(invalid("A credential's name, app and username cannot be empty"));
        }
        if self.reveal(&password).await?.expose_secret().is_empty() {
            return Err(invalid("The password is empty, so nothing was stored. Give the password"));
        }
        if let Some(totp) = &totp {
            one_time::parse(self.reveal(totp).await?.expose_secret())?;
        }
        let has_code = totp.is_some();
        let hidden = SecretString::from(json!(Hidden { password, totp }).to_string());
        self.change(|all| {
            let same_account =
                |info: &&CredentialInfo| (&info.site, &info.app, &info.username) == (&site, &app, &username);
            let inherited =
                all.iter().map(|stored| &stored.info).find(same_account).map(|info| info.name.clone());
            if let (None, None, Ok(taken)) = (&name, &inherited, position(all, place.trim())) {
                let CredentialInfo { name, username, .. } = &all[taken].info;
                return Err(invalid(&format!(
                    "The sign-in for {username} is already stored as \"{name}\". To keep both, give this one a \
                     name of its own. To replace that one, give this one its name"
                )));
            }
            let name = name.or(inherited).unwrap_or(place).trim().to_owned();
            let info = CredentialInfo { name, site, app, username, has_code };
            let replaced = position(all, &info.name).ok().map(|index| all.remove(index).info);
            let sealed = self.encrypt(&context(&info), &hidden)?;
            all.push(Stored { info: info.clone(), sealed });
            Ok(Added { info, replaced })
        })
    }

    /// Whether a credential's password is read from a vault, and not stored here.
    pub fn is_in_a_vault(&self, name: &str) -> bool {
        self.unseal(name).is_ok_and(|(_, hidden)| matches!(hidden.password, Secret::Vault(_)))
    }

    pub fn remove(&self, name: &str) -> Result<CredentialInfo> {
        self.change(|all| Ok(all.remove(position(all, name)?).info))
    }

    fn load(&self) -> Result<Vec<Stored>> {
        let Some(bytes) = self.folder.read(FILE)? else { return Ok(Vec::new()) };
        serde_json::from_slice(&bytes)
            .map_err(|_| self.folder.damaged(FILE, "Restore it, or delete it and add the credentials again"))
    }

    fn change<T>(&self, change: impl FnOnce(&mut Vec<Stored>) -> Result<T>) -> Result<T> {
        self.keys.home.alone(|| {
            let mut all = self.load()?;
            let outcome = change(&mut all)?;
            self.folder.ensure()?;
            self.save(all).map(|()| outcome)
        })
    }

    fn save(&self, mut all: Vec<Stored>) -> Result<()> {
        all.sort_by_key(|stored| stored.info.name.to_lowercase());
        self.folder.write(FILE, format!("{:#}\n", json!(all)).as_bytes())
    }

    fn encrypt(&self, context: &str, secret: &SecretString) -> Result<String> {
        self.keys.seal(&json!([self.person, context]).to_string(), secret)
    }

    fn decrypt(&self, context: &str, sealed: &[u8]) -> Result<Option<SecretString>> {
        self.keys.unseal(&json!([self.person, context]).to_string(), sealed)
    }

    fn unseal(&self, name: &str) -> Result<(CredentialInfo, Hidden)> {
        let mut all = self.load()?;
        let Stored { info, sealed } = all.swap_remove(position(&all, name)?);
        let opened = self.decrypt(&context(&info), sealed.as_bytes())?;
        let hidden =
            opened.and_then(|text| serde_json::from_str(text.expose_secret()).ok()).ok_or_else(|| {
                let message = format!(
                    "The credential \"{name}\" was edited or stored with another key, so it cannot be used. \
                 Store it again with `steadyhand credentials add`"
                );
                Problem::new(Code::StoreFailed, message)
            })?;
        Ok((info, hidden))
    }

    async fn reveal(&self, secret: &Secret) -> Result<SecretString> {
        match (secret, &self.vaults) {
            (Secret::Text(text), _) => Ok(text.clone()),
            (Secret::Vault(reference), Some(vaults)) => vaults.read(reference).await,
            (Secret::Vault(_), None) => {
                let message = "A person's own credential cannot be read from a vault. Give the secret \
                               itself, or have an administrator store the credential";
                Err(Problem::new(Code::InvalidInput, message))
            }
        }
    }
}

#[async_trait]
impl Secrets for Credentials {
    async fn list(&self) -> Result<Vec<CredentialInfo>> {
        Ok(self.load()?.into_iter().map(|stored| stored.info).collect())
    }

    async fn sign_in(&self, name: &str) -> Result<SignIn> {
        let (info, hidden) = self.unseal(name)?;
        Ok(SignIn { username: info.username, password: self.reveal(&hidden.password).await? })
    }

    async fn code(&self, name: &str) -> Result<SecretString> {
        let secret = self.unseal(name)?.1.totp.ok_or_else(|| {
            let message = format!(
                "The site asks for a one-time code, and the credential \"{name}\" cannot make one. \
                 Store it again with `steadyhand credentials add --totp`"
            );
            Problem::new(Code::AuthRequired, message)
        })?;
        let totp = one_time::parse(self.reveal(&secret).await?.expose_secret())?;
        one_time::next_code(&totp, &self.keys.home, &self.keys.lasting).await
    }

    /// A session that does not open counts as none: signing in again replaces it.
    async fn session(&self, site: &str) -> Result<Option<SecretString>> {
        let file = session_file(site);
        self.folder.read(&file)?.map_or(Ok(None), |sealed| self.decrypt(&file, &sealed))
    }

    async fn keep_session(&self, site: &str, session: SecretString) -> Result<()> {
        let file = session_file(site);
        self.keys.home.alone(|| self.folder.write(&file, self.encrypt(&file, &session)?.as_bytes()))
    }
}

fn position(all: &[Stored], name: &str) -> Result<usize> {
    let wanted = name.trim().to_lowercase();
    all.iter().position(|stored| stored.info.name.to_lowercase() == wanted).ok_or_else(|| {
        let message =
            format!("No credential is called \"{name}\". `steadyhand credentials list` shows their names");
        Problem::new(Code::CredentialNoMatch, message)
    })
}

/// What a credential's secrets are bound to.
fn context(info: &CredentialInfo) -> String {
    json!(["credential", info.name, info.site, info.app, info.username]).to_string()
}

fn text_context(context: &str) -> String {
    json!(["text", context]).to_string()
}

fn session_file(site: &str) -> String {
    format!("{SESSION}{}", steadyhand_core::journal::digest(site))
}

fn expose<S: Serializer>(secret: &SecretString, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(secret.expose_secret())
}

fn conceal<'de, D: Deserializer<'de>>(deserializer: D) -> Result<SecretString, D::Error> {
    String::deserialize(deserializer).map(Into::into)
}
