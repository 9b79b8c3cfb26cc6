//! Each person's own stored sign-ins.

use super::Service;
use super::callers::{Caller, Role, Scope};
use super::people::{BUILT_IN, Person};
use super::reply::{Failure, Outcome, not_found, refuse, short_text};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use steadyhand_core::host::HostPattern;
use steadyhand_core::secrets::{CredentialInfo, Secrets};
use steadyhand_core::{Code, Result};
use steadyhand_secrets::{Credentials, NewCredential, Secret, Vaults};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewSignIn {
    /// What tools call it. By default, the site or app. It replaces any of the same name.
    name: Option<String>,
    site: Option<HostPattern>,
    app: Option<String>,
    username: String,
    password: Option<String>,
    /// A vault's address for the password. Administrators only, since the server reads it with its own access.
    password_from: Option<String>,
    /// The secret behind one-time codes.
    totp: Option<String>,
}

impl Service {
    /// The built-in administrator's are those of the command line.
    pub(super) fn credentials_of(&self, person: &Person) -> Result<Credentials> {
        let all = &self.home.credentials;
        match person.id.as_str() {
            BUILT_IN => Ok(all.clone()),
            id if person.is_administrator() => Ok(all.of_person(id)?.with_vaults(Vaults::from_environment())),
            id => all.of_person(id),
        }
    }

    pub async fn credentials(&self, caller: &Caller) -> Outcome<Vec<CredentialInfo>> {
        Ok(self.credentials_of(&caller.person)?.list().await?)
    }

    pub async fn add_credential(&self, caller: &Caller, new: NewSignIn) -> Outcome<CredentialInfo> {
        let password = match (new.password, new.password_from) {
            (Some(password), None) if password.len() <= 4096 => Secret::Text(password.into()),
            (None, Some(address)) => {
                caller.require(Role::Administrator, Scope::Admin)?;
                let reference = address
                    .parse()
                    .map_err(|why| Failure::new(Code::InvalidInput, format!("`password_from`: {why}")));
                Secret::Vault(reference?)
            }
            _ => {
                return refuse(
                    Code::InvalidInput,
                    "Give either `password`, of up to 4,096 bytes, or `password_from`.",
                );
            }
        };
        let short = |what, text: Option<String>| text.map(|text| short_text(what, &text, 254)).transpose();
        let credential = NewCredential {
            name: short("name", new.name)?,
            site: new.site,
            app: short("app", new.app)?,
            username: short_text("username", &new.username, 254)?,
            password,
            totp: new.totp.map(|totp| Secret::Text(totp.into())),
        };
        let info = self.credentials_of(&caller.person)?.add(credential).await?.info;
        self.queue.forget_rejections(caller.email());
        let details = json!({"site": info.site, "app": info.app});
        self.deed().audit(caller.email(), "credential.stored", &info.name, details).commit().await?;
        Ok(info)
    }

    pub async fn remove_credential(&self, caller: &Caller, name: &str) -> Outcome<CredentialInfo> {
        let info =
            self.credentials_of(&caller.person)?.remove(name).map_err(|problem| match problem.code {
                Code::CredentialNoMatch => not_found("credential"),
                _ => problem.into(),
            })?;
        self.note(caller, "credential.removed", &info.name).await?;
        Ok(info)
    }

    /// Forgets what was kept from signing in by hand at `site`, a host with its port unless that is the default.
    pub async fn forget_sign_in(&self, caller: &Caller, site: &str) -> Outcome<String> {
        let site = short_text("site", site, 300)?.to_lowercase();
        self.credentials_of(&caller.person)?.forget_session(&site)?;
        self.note(caller, "saved_sign_in.removed", &site).await?;
        Ok(site)
    }
}
