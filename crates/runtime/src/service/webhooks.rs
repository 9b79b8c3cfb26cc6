//! Addresses that are told of events: programs, chats, a SIEM, a trace collector.

use super::callers::Caller;
use super::deeds::{Event, Topic};
use super::reply::{Failure, Outcome, Page, Paging, Time, refuse, short_text};
use super::sealed::Sealed;
use super::{Service, new_id};
use schemars::JsonSchema;
use secrecy::ExposeSecret;
use serde::{Deserialize, Serialize};
use serde_json::json;
use steadyhand_core::courier::Courier;
use steadyhand_core::host::site_of;
use steadyhand_core::{Code, signature};
use steadyhand_outbound::Http;
use steadyhand_store::{Kept, Query};
use url::Url;

const MOST_FOR_ONE_PERSON: usize = 20;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    /// The event itself.
    #[default]
    Json,
    Slack,
    Teams,
    /// An OpenTelemetry trace of each run, for a collector's /v1/traces.
    Otlp,
}

impl Format {
    fn topics(self) -> &'static [Topic] {
        use Topic::*;
        match self {
            Self::Json => &[RunEnded, BatchEnded, ApprovalRequested, ReviewRequested, ReviewClosed],
            Self::Slack | Self::Teams => &[ReviewRequested, ApprovalRequested],
            Self::Otlp => &[RunEnded],
        }
    }
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Webhook {
    pub id: String,
    /// It hears only of what she may see.
    pub owner: String,
    /// The rest of the address may be a secret, and is not shown.
    pub host: String,
    pub format: Format,
    pub events: Vec<Topic>,
    pub tool_id: Option<String>,
    /// False once it has answered 410.
    pub enabled: bool,
    /// Why the last delivery failed, if it did.
    pub last_error: Option<String>,
    pub created_at: Time,
}

impl Kept for Webhook {
    const KIND: &'static str = "webhook";

    fn id(&self) -> &str {
        &self.id
    }
}

impl Webhook {
    pub(super) fn wants(&self, event: &Event) -> bool {
        let is_about = |tool: &String| event.data["tool_id"] == *tool;
        self.enabled && self.events.contains(&event.topic) && self.tool_id.as_ref().is_none_or(is_about)
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Destination {
    pub url: Url,
    pub secret: String,
    pub authorization: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewWebhook {
    url: Url,
    #[serde(default)]
    format: Format,
    /// By default, all that suit the format but `audit`.
    events: Option<Vec<Topic>>,
    /// Only this tool's events.
    tool_id: Option<String>,
    /// The value of an Authorization header.
    authorization: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct MadeWebhook {
    #[serde(flatten)]
    webhook: Webhook,
    /// Signs each delivery. Shown this once.
    secret: String,
}

impl Service {
    pub async fn webhooks(&self, caller: &Caller, paging: &Paging) -> Outcome<Page<Webhook>> {
        Ok(self
            .page_of(Query::default(), paging, |hook: &Webhook| caller.is_or_administers(&hook.owner))
            .await?)
    }

    pub async fn add_webhook(&self, caller: &Caller, new: NewWebhook) -> Outcome<MadeWebhook> {
        let NewWebhook { url, format, events, tool_id, authorization } = new;
        let events = events.unwrap_or_else(|| format.topics().to_vec());
        if events.contains(&Topic::Audit) {
            caller.require(super::Role::Administrator, super::Scope::Admin)?;
        }
        let suits = |topic: &Topic| {
            format.topics().contains(topic) || (format, *topic) == (Format::Json, Topic::Audit)
        };
        if events.is_empty() || !events.iter().all(suits) {
            return refuse(Code::InvalidInput, format!("Choose `events` from {}.", json!(format.topics())));
        }
        let all: Vec<Webhook> = self.team.list(Query::default()).await?;
        if all.iter().filter(|hook| hook.owner == caller.email()).count() >= MOST_FOR_ONE_PERSON {
            return refuse(
                Code::Conflict,
                format!("You have {MOST_FOR_ONE_PERSON} webhooks, the most. Remove one."),
            );
        }
        let vetted = Http::new(self.reach(&self.settings().await?))?.vet(&url).await;
        vetted.map_err(|why| {
            Failure::new(Code::InvalidInput, format!("`url` cannot be used: {}.", why.trim_end_matches('.')))
        })?;
        let webhook = Webhook {
            id: new_id(),
            owner: caller.email().to_owned(),
            host: site_of(&url),
            format,
            events,
            tool_id: tool_id.map(|id| short_text("tool_id", &id, 64)).transpose()?,
            enabled: true,
            last_error: None,
            created_at: Time::now(),
        };
        let secret = signature::new_secret(steadyhand_secrets::random()?).expose_secret().to_owned();
        let destination = json!(Destination { url, secret: secret.clone(), authorization }).to_string();
        let deed = self.deed().put(&webhook).put(&self.seal(&webhook.id, destination)?);
        deed.audit(caller.email(), "webhook.added", &webhook.id, json!(webhook)).commit().await?;
        Ok(MadeWebhook { webhook, secret })
    }

    pub async fn remove_webhook(&self, caller: &Caller, id: &str) -> Outcome<Webhook> {
        let _changing = self.changing().await?;
        let webhook = self.found(id, |hook: &Webhook| caller.is_or_administers(&hook.owner)).await?;
        let deed = self.deed().remove::<Webhook>(id).remove::<Sealed>(id);
        deed.audit(caller.email(), "webhook.removed", id, json!({"host": webhook.host})).commit().await?;
        Ok(webhook)
    }
}
