//! What an administrator sets, and what it means for a tool.

use super::Service;
use super::callers::Caller;
use super::reply::{Failure, Outcome, Time, refuse};
use super::sealed::Sealed;
use super::single_sign_on::SingleSignOn;
use ipnet::IpNet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use steadyhand_core::reach::Reach;
use steadyhand_core::rules::{Bounds, Rules};
use steadyhand_core::tool::Tool;
use steadyhand_core::{Code, Problem, Result};
use steadyhand_outbound::MailServer;
use steadyhand_store::Kept;
use url::Url;

pub(super) const MAIL_PASSWORD: &str = "mail_password";
pub(super) const OPENID_SECRET: &str = "openid_client_secret";
const SECRETS: [&str; 2] = [MAIL_PASSWORD, OPENID_SECRET];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Environment {
    Development,
    /// HTTPS is enforced, a tool with errors cannot be published, and a draft can only be rehearsed.
    Production,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verbosity {
    All,
    WithoutScreenshots,
    /// No inputs, and of each step only its kind, verdict, time and error code.
    Minimal,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub computer_use: bool,
    pub builtin_browser: bool,
    /// Any model but the built-in reader.
    pub external_models: bool,
    pub environment: Environment,
    /// Everybody sees everybody's runs.
    pub share_activity: bool,
    pub verbosity: Verbosity,
    /// How long a run is kept after it ends. 0 or -1 is for ever.
    pub retention_minutes: i64,
    /// The private ranges that browsers, executors and webhooks may reach, such as 10.1.0.0/16.
    #[schemars(with = "Vec<String>")]
    pub private_addresses: Vec<IpNet>,
    /// The folders on the server, with those inside them, that triggers may watch.
    pub watched_folders: Vec<std::path::PathBuf>,
    /// Where people reach the server, for links. By default, where it listens.
    pub public_url: Option<Url>,
    /// How many browsers may be open at once.
    pub browsers: u16,
    pub browsers_per_person: u16,
    /// Workers older than this version, such as 0.2.0, cannot connect.
    pub oldest_worker: Option<String>,
    pub policy: Rules,
    pub mail: Option<MailServer>,
    pub openid: Option<SingleSignOn>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            computer_use: true,
            builtin_browser: true,
            external_models: true,
            environment: Environment::Development,
            share_activity: false,
            verbosity: Verbosity::All,
            retention_minutes: 7 * 24 * 60,
            private_addresses: Vec::new(),
            watched_folders: Vec::new(),
            public_url: None,
            browsers: 8,
            browsers_per_person: 4,
            oldest_worker: None,
            policy: Rules::default(),
            mail: None,
            openid: None,
        }
    }
}

impl Kept for Settings {
    const KIND: &'static str = "settings";

    fn id(&self) -> &str {
        Self::KIND
    }
}

#[derive(Serialize, JsonSchema)]
pub struct ShownSettings {
    #[serde(flatten)]
    pub settings: Settings,
    pub has_mail_password: bool,
    pub has_openid_client_secret: bool,
}

/// A JSON merge patch of the settings, in which `null` restores a default. It may also carry
/// `mail_password` and `openid_client_secret`, which are never shown.
#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct SettingsChange(pub Map<String, Value>);

/// RFC 7396.
pub(super) fn merge(target: &mut Value, patch: Value) {
    let Value::Object(patch) = patch else { return *target = patch };
    let mut members = if let Value::Object(members) = target.take() { members } else { Map::new() };
    for (name, value) in patch {
        match value {
            Value::Null => drop(members.shift_remove(&name)),
            value => merge(members.entry(name).or_insert(Value::Null), value),
        }
    }
    *target = Value::Object(members);
}

impl Settings {
    /// Whether the switches and the policy let this tool run. `is_remote` says that it has an executor.
    pub(super) fn permit(&self, tool: &Tool, is_remote: bool) -> Result<()> {
        let off = |what: &str, setting: &str| {
            let message = format!("{what} turned off. An administrator can turn on the setting `{setting}`.");
            Err(Problem::new(Code::FeatureDisabled, message))
        };
        let is_remote = is_remote || super::fleet::machine_named_by(tool).is_some();
        match &tool.model {
            _ if !self.computer_use => off("Computer use is", "computer_use"),
            _ if !self.builtin_browser && !is_remote => off("The built-in browser is", "builtin_browser"),
            Some(_) if !self.external_models => off("External models are", "external_models"),
            _ => self.permit_model(tool),
        }
    }

    pub(super) fn permit_model(&self, tool: &Tool) -> Result<()> {
        let Some(model) = tool.model.as_ref().filter(|model| !self.policy.allow_model(model)) else {
            return Ok(());
        };
        let message =
            format!("{model} is not among the models that your organisation allows. Choose another.");
        Err(Problem::new(Code::ModelNotSupported, message))
    }

    pub(super) fn is_production(&self) -> bool {
        self.environment == Environment::Production
    }

    pub(super) fn expiry(&self, ended: Time) -> Option<Time> {
        (self.retention_minutes > 0).then(|| ended.plus_seconds(self.retention_minutes.saturating_mul(60)))
    }

    fn check(&self) -> Outcome<()> {
        let is_origin = |url: &Url| url.as_str() == format!("{}/", url.origin().ascii_serialization());
        let fault = match self {
            _ if self.retention_minutes < -1 => {
                "`retention_minutes` is a number of minutes, or 0 or -1 for ever."
            }
            _ if self.browsers.min(self.browsers_per_person) == 0 => {
                "`browsers` and `browsers_per_person` are 1 or more."
            }
            Self { oldest_worker: Some(version), .. } if super::fleet::version_numbers(version).is_none() => {
                "`oldest_worker` is a version, such as 0.2.0."
            }
            _ if !self.watched_folders.iter().all(|folder| folder.is_absolute()) => {
                "`watched_folders` are whole paths, such as /srv/sheets."
            }
            Self { public_url: Some(url), .. } if !is_origin(url) || !url.scheme().starts_with("http") => {
                "`public_url` is an address with no path, such as https://steadyhand.example.com."
            }
            _ => return Ok(self.mail.iter().try_for_each(MailServer::check)?),
        };
        refuse(Code::InvalidInput, fault)
    }
}

impl Service {
    /// Read afresh each time, since the command line changes them from another process.
    pub(super) async fn settings(&self) -> Result<Settings> {
        Ok(self.team.get(Settings::KIND).await?.unwrap_or_default())
    }

    pub async fn shown_settings(&self) -> Outcome<ShownSettings> {
        Ok(ShownSettings {
            settings: self.settings().await?,
            has_mail_password: self.secret_of(MAIL_PASSWORD).await?.is_some(),
            has_openid_client_secret: self.secret_of(OPENID_SECRET).await?.is_some(),
        })
    }

    pub async fn change_settings(
        &self,
        caller: &Caller,
        SettingsChange(mut patch): SettingsChange,
    ) -> Outcome<ShownSettings> {
        let _changing = self.changing().await?;
        let (mut deed, mut secrets) = (self.deed(), Vec::new());
        for name in SECRETS {
            patch.shift_remove(&format!("has_{name}"));
            deed = match patch.shift_remove(name) {
                None => continue,
                Some(Value::Null) => deed.remove::<Sealed>(name),
                Some(Value::String(secret)) => deed.put(&self.seal(name, secret)?),
                Some(_) => {
                    return refuse(Code::InvalidInput, format!("`{name}` is a text, or null to remove it."));
                }
            };
            secrets.push(name);
        }
        let mut settings = self.settings().await?;
        for (name, value) in &patch {
            let mut merged = json!(settings);
            merge(&mut merged, json!({name: value}));
            let example = if name == "private_addresses" {
                r#" Write a list of ranges, as in ["10.1.0.0/16"]."#
            } else {
                ""
            };
            settings = serde_json::from_value(merged).map_err(|error| {
                let why = error.to_string().replace("a sequence", r#"a list, as in ["a", "b"]"#);
                Failure::new(
                    Code::InvalidInput,
                    format!("`{name}` is wrong, so nothing was changed: {why}.{example}"),
                )
            })?;
        }
        settings.check()?;
        let details = json!({"patch": patch, "secrets": secrets});
        deed.put(&settings).audit(caller.email(), "settings.changed", "settings", details).commit().await?;
        self.shown_settings().await
    }

    pub(super) fn reach(&self, settings: &Settings) -> Reach {
        Reach { loopback: self.address.is_loopback, allowed: settings.private_addresses.clone() }
    }

    pub(super) fn bounds(&self, settings: &Settings) -> Bounds {
        let enforce_https = settings.policy.enforce_https || settings.is_production();
        Bounds {
            rules: Rules { enforce_https, ..settings.policy.clone() },
            reach: Some(self.reach(settings)),
        }
    }

    /// A page of this server, whatever the path holds.
    pub async fn link(&self, path: &str) -> Result<Url> {
        let mut url = self.settings().await?.public_url.unwrap_or_else(|| self.address.url.clone());
        url.set_path(path);
        Ok(url)
    }
}
