//! Checking the access tokens that callers bring. They come with every call, so the provider's keys are kept.

use std::sync::Arc;
use std::time::{Duration, Instant};

use jsonwebtoken::decode_header;
use jsonwebtoken::jwk::Jwk;
use steadyhand_core::{Code, Problem, Result};
use tokio::sync::Mutex;
use url::Url;

use crate::provider::Provider;
use crate::token::{Claims, Signer};

const KEPT: Duration = Duration::from_secs(10 * 60);
/// Neither tokens that name an unknown key nor a provider that is down make us ask more often than this.
const REST: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct AccessTokens(Mutex<Option<Asked>>);

struct Asked {
    issuer: Url,
    at: Instant,
    answer: Result<Arc<Known>, String>,
}

struct Known {
    name: String,
    keys: Vec<Jwk>,
}

impl AccessTokens {
    /// Who a JWT that `issuer` made for `audience` is about, and the scopes that it grants.
    pub async fn verify(&self, issuer: &Url, audience: &str, token: &str) -> Result<(Claims, Vec<String>)> {
        let refused =
            |fault: String| Problem::new(Code::Unauthenticated, format!("The token {fault}. Get a new one."));
        let header = decode_header(token).map_err(|_| refused("is not a signed JWT".to_owned()))?;
        let known = self.known(issuer, header.kid).await?;
        let signer = Signer { issuer: &known.name, keys: &known.keys };
        let claims = signer.signed_claims(token, audience).map_err(refused)?;
        // Entra ID has `scp`, and Okta a list there.
        let granted = ["scope", "scp"].into_iter().flat_map(|name| {
            claims[name].as_array().map_or(std::slice::from_ref(&claims[name]), Vec::as_slice)
        });
        let scopes = granted
            .filter_map(|own| own.as_str())
            .flat_map(str::split_whitespace)
            .map(String::from)
            .collect();
        Ok((signer.read(&claims).map_err(refused)?, scopes))
    }

    /// Exactly as the provider spells it, which is how clients compare it.
    pub async fn issuer_name(&self, issuer: &Url) -> Result<String> {
        Ok(self.known(issuer, None).await?.name.clone())
    }

    async fn known(&self, issuer: &Url, key: Option<String>) -> Result<Arc<Known>> {
        let mut last = self.0.lock().await;
        let will_do = |asked: &Asked| {
            let has_key =
                |known: &Arc<Known>| key.is_none() || known.keys.iter().any(|own| own.common.key_id == key);
            let lasts = if asked.answer.as_ref().is_ok_and(has_key) { KEPT } else { REST };
            asked.issuer == *issuer && asked.at.elapsed() < lasts
        };
        let asked = match last.take().filter(will_do) {
            Some(asked) => asked,
            None => Asked { answer: ask(issuer).await, issuer: issuer.clone(), at: Instant::now() },
        };
        let unchecked = |why| Problem::new(Code::SiteUnreachable, format!("No token can be checked: {why}"));
        last.insert(asked).answer.clone().map_err(unchecked)
    }
}

async fn ask(issuer: &Url) -> Result<Arc<Known>, String> {
    let provider = Provider::discover(issuer).await?;
    Ok(Arc::new(Known { keys: provider.keys().await?, name: provider.metadata.issuer }))
}
