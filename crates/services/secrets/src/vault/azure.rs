//! Azure Key Vault, as an application with a client secret.

use std::time::SystemTime;

use reqwest::header::WWW_AUTHENTICATE;
use reqwest::{Response, StatusCode};
use secrecy::SecretString;
use steadyhand_core::host::is_secure;
use url::Url;

use super::{Vaults, client, json, send, unexpected};

const API_VERSION: &str = "api-version=2025-07-01";
const AUTHORITY: &str = "https://login.microsoftonline.com";

pub async fn read(vaults: &Vaults, url: &Url) -> Result<SecretString, String> {
    let application = Application::from(vaults)?;
    let mut url = url.clone();
    url.set_query(Some(API_VERSION));
    let client = client(vaults, &url)?;
    let challenge = send(|| client.get(url.clone())).await?;
    let token = application.token(vaults, &scope(&challenge, &url)?).await?;
    let response = send(|| client.get(url.clone()).bearer_auth(&token)).await?;
    match response.status() {
        StatusCode::OK => {}
        StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => {
            return Err("Key Vault refused. Check that the secret is enabled, and that the application has \
                        the role Key Vault Secrets User"
                .into());
        }
        StatusCode::NOT_FOUND => return Err("there is no such secret. Check its name".into()),
        status => return Err(unexpected(status)),
    }
    let secret = json(response).await?;
    // Key Vault hands out a secret whatever its dates say.
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    let date = |name: &str| secret["attributes"][name].as_u64();
    if date("exp").is_some_and(|expiry| expiry <= now) {
        return Err("the secret has expired. Put a new version in Key Vault".into());
    }
    if date("nbf").is_some_and(|start| start > now) {
        return Err("the secret is not valid yet. Check its activation date in Key Vault".into());
    }
    let value = secret["value"].as_str().filter(|value| !value.is_empty());
    Ok(value.ok_or("the secret is empty. Put a new version in Key Vault")?.into())
}

/// What the vault wants a token for. It must lie under that host, or it could collect tokens for
/// other services.
fn scope(challenge: &Response, vault: &Url) -> Result<String, String> {
    let header = challenge.headers().get(WWW_AUTHENTICATE).and_then(|value| value.to_str().ok());
    let parameter = |name: &str| {
        let mut pairs = header?.split([' ', ',']).filter_map(|pair| pair.split_once('='));
        pairs.find(|(key, _)| *key == name).map(|(_, value)| value.trim_matches('"'))
    };
    let of_resource = || Some(format!("{}/.default", parameter("resource")?.trim_end_matches('/')));
    let scope = parameter("scope").map(str::to_owned).or_else(of_resource);
    let scope = scope.ok_or_else(|| unexpected(challenge.status()))?;
    let parent = Url::parse(&scope).ok().and_then(|scope| Some(format!(".{}", scope.domain()?)));
    if vault.domain().zip(parent).is_some_and(|(host, parent)| host.ends_with(&parent)) {
        Ok(scope)
    } else {
        Err(format!("it asked for a token for {scope}, which is another service. Check the address"))
    }
}

struct Application {
    token_url: Url,
    id: String,
    secret: String,
}

impl Application {
    fn from(vaults: &Vaults) -> Result<Self, String> {
        let authority = vaults.setting("AZURE_AUTHORITY_HOST").unwrap_or_else(|| AUTHORITY.into());
        let tenant = vaults.required("AZURE_TENANT_ID")?;
        let token_url =
            Url::parse(&format!("{}/{tenant}/oauth2/v2.0/token", authority.trim_end_matches('/')));
        Ok(Self {
            token_url: token_url
                .ok()
                .filter(is_secure)
                .ok_or("AZURE_AUTHORITY_HOST must start with https://")?,
            id: vaults.required("AZURE_CLIENT_ID")?,
            secret: vaults.required("AZURE_CLIENT_SECRET")?,
        })
    }

    async fn token(&self, vaults: &Vaults, scope: &str) -> Result<String, String> {
        let form = [
            ("grant_type", "client_credentials"),
            ("client_id", &self.id),
            ("client_secret", &self.secret),
            ("scope", scope),
        ];
        let client = client(vaults, &self.token_url)?;
        let answer = json(send(|| client.post(self.token_url.clone()).form(&form)).await?).await?;
        answer["access_token"].as_str().map(str::to_owned).ok_or_else(|| {
            format!(
                "Microsoft Entra ID gave no token ({}). Check AZURE_TENANT_ID, AZURE_CLIENT_ID and \
                 AZURE_CLIENT_SECRET",
                answer["error"].as_str().unwrap_or("no reason given")
            )
        })
    }
}
