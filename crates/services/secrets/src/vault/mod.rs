//! Secrets that live in a vault. What is read stays in memory.
//!
//! Invariant: a vault is reached only with credentials that were given. None is looked for.

mod azure;
mod hashicorp;

use std::collections::HashMap;
use std::str::FromStr;
use std::time::{Duration, Instant};
use std::{env, fmt};

use parking_lot::Mutex;
use reqwest::header::RETRY_AFTER;
use reqwest::{Client, RequestBuilder, Response, StatusCode};
use secrecy::SecretString;
use serde::{Deserialize, Serialize};
use steadyhand_core::host::is_secure;
use steadyhand_core::problem::root_cause;
use steadyhand_core::{Code, Problem, Result};
use steadyhand_https as https;
use url::Url;

/// How long a value is used before it is read again, so that a changed password is picked up.
const FRESH_FOR: Duration = Duration::from_secs(300);

/// The address of one secret in HashiCorp Vault or Azure Key Vault.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct VaultReference(Url);

impl VaultReference {
    fn is_azure(&self) -> bool {
        self.0.path().starts_with("/secrets/")
    }
}

impl FromStr for VaultReference {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let wrong = "write https://HOST/v1/MOUNT/data/PATH#FIELD for HashiCorp Vault, or \
                     https://NAME.vault.azure.net/secrets/SECRET for Azure Key Vault";
        let url = Url::parse(text).map_err(|_| wrong)?;
        let segments: Vec<&str> = url.path().trim_matches('/').split('/').collect();
        let fits = match &segments[..] {
            ["secrets", _] | ["secrets", _, _] => true,
            ["v1", _, middle @ .., _] => {
                middle.contains(&"data") && url.fragment().is_some_and(|f| !f.is_empty())
            }
            _ => false,
        };
        if !fits || !matches!(url.scheme(), "http" | "https") || url.authority().contains('@') {
            return Err(wrong.into());
        }
        if !is_secure(&url) {
            return Err("a vault is only reached over https://".into());
        }
        Ok(Self(url))
    }
}

impl fmt::Display for VaultReference {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// Looks a setting up by the name of its environment variable.
type Settings = Box<dyn Fn(&str) -> Option<String> + Send + Sync>;

/// The way into vaults.
pub struct Vaults {
    settings: Settings,
    cache: Mutex<HashMap<Url, (Instant, SecretString)>>,
}

impl Vaults {
    pub fn from_environment() -> Self {
        Self::with_settings(|name| env::var(name).ok())
    }

    /// `settings` stands in for the environment.
    pub fn with_settings(settings: impl Fn(&str) -> Option<String> + Send + Sync + 'static) -> Self {
        Self { settings: Box::new(settings), cache: Mutex::default() }
    }

    pub(crate) async fn read(&self, reference: &VaultReference) -> Result<SecretString> {
        let url = &reference.0;
        if let Some((_, value)) = self.cache.lock().get(url).filter(|(read, _)| read.elapsed() < FRESH_FOR) {
            return Ok(value.clone());
        }
        let read = if reference.is_azure() {
            azure::read(self, url).await
        } else {
            hashicorp::read(self, url).await
        };
        let value =
            read.map_err(|why| Problem::new(Code::VaultFailed, format!("{url} could not be read: {why}")))?;
        self.cache.lock().insert(url.clone(), (Instant::now(), value.clone()));
        Ok(value)
    }

    fn setting(&self, name: &str) -> Option<String> {
        (self.settings)(name).map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
    }

    fn required(&self, name: &str) -> Result<String, String> {
        self.setting(name).ok_or_else(|| format!("{name} is not set. Set it in the environment"))
    }
}

/// Follows no redirect, which would carry a token elsewhere.
fn client(vaults: &Vaults, url: &Url) -> Result<Client, String> {
    let builder =
        https::builder_for(url).redirect(reqwest::redirect::Policy::none()).timeout(Duration::from_secs(20));
    https::client(builder, vaults.setting(https::CA_FILE)).map_err(|why| why.trim_end_matches('.').into())
}

/// Waits and tries again while the vault is throttling.
async fn send(request: impl Fn() -> RequestBuilder) -> Result<Response, String> {
    let mut pauses = [1, 2, 4, 8, 16].into_iter();
    loop {
        let response = request().send().await.map_err(unreachable)?;
        let Some(pause) = pauses.next().filter(|_| response.status() == StatusCode::TOO_MANY_REQUESTS) else {
            return Ok(response);
        };
        let asked = response.headers().get(RETRY_AFTER).and_then(|value| value.to_str().ok()?.parse().ok());
        tokio::time::sleep(Duration::from_secs(asked.unwrap_or(pause).min(30))).await;
    }
}

async fn json(response: Response) -> Result<serde_json::Value, String> {
    response.json().await.map_err(|_| "its answer is not a vault's. Check the address".into())
}

fn unreachable(error: reqwest::Error) -> String {
    let cause = root_cause(&error).to_string();
    if cause.contains("certificate") {
        format!("{cause}. If a private authority signed it, set STEADYHAND_CA_FILE")
    } else {
        format!("{cause}. Check the address and the network")
    }
}

fn unexpected(status: StatusCode) -> String {
    format!("the answer was {status}. Check the address, or ask the vault's administrator")
}
