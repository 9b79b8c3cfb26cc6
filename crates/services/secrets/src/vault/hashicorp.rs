//! HashiCorp Vault's KV version 2 engine.

use percent_encoding::percent_decode_str;
use reqwest::StatusCode;
use secrecy::SecretString;
use serde_json::Value;
use url::Url;

use super::{Vaults, client, json, send, unexpected};

/// The address's fragment names the field.
pub async fn read(vaults: &Vaults, url: &Url) -> Result<SecretString, String> {
    let (token, namespace) = (vaults.required("VAULT_TOKEN")?, vaults.setting("VAULT_NAMESPACE"));
    let client = client(vaults, url)?;
    let response = send(|| {
        let request = client.get(url.clone()).header("X-Vault-Token", &token);
        namespace.iter().fold(request, |request, namespace| request.header("X-Vault-Namespace", namespace))
    })
    .await?;
    match response.status() {
        StatusCode::OK => {}
        StatusCode::FORBIDDEN => {
            return Err("Vault refused VAULT_TOKEN. Renew it, or have its policy allow this path".into());
        }
        StatusCode::NOT_FOUND => {
            return Err("there is no such secret, or it was deleted. Check the path".into());
        }
        StatusCode::SERVICE_UNAVAILABLE => {
            return Err("Vault is sealed or down. Tell its administrator".into());
        }
        status => return Err(unexpected(status)),
    }
    let field = percent_decode_str(url.fragment().unwrap_or_default()).decode_utf8_lossy();
    match &json(response).await?["data"]["data"][&*field] {
        Value::String(text) if !text.is_empty() => Ok(text.as_str().into()),
        Value::Number(number) => Ok(number.to_string().into()),
        _ => Err(format!("the secret has no text in the field \"{field}\". Name its field after the #")),
    }
}
