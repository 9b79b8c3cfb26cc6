use std::collections::HashMap;
use std::fs;
use std::path::Path;

use secrecy::ExposeSecret;
use steadyhand_core::Result;
use steadyhand_core::secrets::Secrets;
use steadyhand_secrets::{Credentials, NewCredential, Secret, Vaults};

pub const TOTP: &str = "JBSWY3DPEHPK3PXP";

pub fn text(secret: &str) -> Secret {
    Secret::Text(secret.into())
}

pub fn vault(reference: &str) -> Secret {
    Secret::Vault(reference.parse().unwrap())
}

/// Ann's sign-in for `portal.test`.
pub fn portal(password: Secret) -> NewCredential {
    let site = Some("portal.test".parse().unwrap());
    NewCredential { name: None, site, app: None, username: "ann".into(), password, totp: None }
}

/// Sees these settings, and none of the real environment.
pub fn open(home: &Path, settings: &[(&str, &str)]) -> Credentials {
    let settings: HashMap<_, _> =
        settings.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
    Credentials::open(home)
        .unwrap()
        .with_vaults(Vaults::with_settings(move |name| settings.get(name).cloned()))
}

pub async fn password(credentials: &Credentials, name: &str) -> Result<String> {
    Ok(credentials.sign_in(name).await?.password.expose_secret().to_owned())
}

pub fn on_disk(home: &Path) -> String {
    fs::read_dir(home.join("secrets"))
        .unwrap()
        .map(|file| fs::read_to_string(file.unwrap().path()).unwrap())
        .collect()
}
