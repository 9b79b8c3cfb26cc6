//! Publishing an agent: whether it has a chat page and an MCP server, and for whom.
//!
//! Invariant: publishing lets a person reach the agent. Which computer-use tools she may run is still their own
//! sharing, but its MCP tools and its mail go with it.

mod changes;
mod design;
mod guests;
mod keys;
mod offers;

pub(super) use design::Parts;
pub use design::{Exposure, served_tool};
pub use guests::Guest;
pub use keys::{AgentKey, MadeKey, NewKey};
pub use offers::{Progress, PublishedTool};

use super::Service;
use super::callers::{Caller, Role, Scope};
use super::people::plain_email;
use super::reply::{Outcome, Time, refuse, short_text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use steadyhand_core::{Code, Result};
use steadyhand_exposure::Review;
use steadyhand_store::Kept;
use url::Url;

/// The channel of conversations that come through the MCP server.
pub(super) const MCP: &str = "mcp";
const MOST_PEOPLE: usize = 1000;
const LONGEST_WAIT: u16 = 100;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct PublicationSettings {
    /// It has a chat page.
    pub chat: bool,
    /// It is an MCP server.
    pub mcp: bool,
    /// Who may use it, besides its owner and administrators.
    pub everyone: bool,
    pub people: Vec<String>,
    /// The MCP server takes API keys.
    pub api_keys: bool,
    /// The MCP server takes access tokens from the organisation's OpenID provider.
    pub oauth: bool,
    /// What those must be meant for. By default, the server's address. Only an administrator sets another.
    pub audience: Option<String>,
    /// What those must grant.
    pub scope: Option<String>,
    /// For each key or person.
    pub calls_per_minute: u32,
    /// How long a call waits for its run before it gives an id to poll.
    pub wait_seconds: u16,
}

impl Default for PublicationSettings {
    fn default() -> Self {
        Self {
            chat: false,
            mcp: false,
            everyone: false,
            people: Vec::new(),
            api_keys: true,
            oauth: false,
            audience: None,
            scope: None,
            calls_per_minute: 120,
            wait_seconds: 20,
        }
    }
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Publication {
    /// The agent's.
    pub id: String,
    pub settings: PublicationSettings,
    pub published_by: String,
    pub published_at: Time,
}

impl Kept for Publication {
    const KIND: &'static str = "publication";

    fn id(&self) -> &str {
        &self.id
    }
}

impl Publication {
    pub(super) fn has_chat_for(&self, caller: &Caller, agent: &super::Agent) -> bool {
        self.settings.chat && (self.settings.is_for(caller) || caller.is_or_administers(&agent.owner))
    }
}

impl PublicationSettings {
    fn is_for_others(&self) -> bool {
        self.everyone || !self.people.is_empty()
    }

    fn is_for(&self, caller: &Caller) -> bool {
        self.everyone || self.people.iter().any(|email| email == caller.email())
    }

    fn fault(&self, has_provider: bool) -> Option<&'static str> {
        // A scope is sent in a header, between quotes.
        let is_scope = |text: &String| {
            (1..=200).contains(&text.len())
                && text.chars().all(|c| c.is_ascii_graphic() && !"\"\\".contains(c))
        };
        Some(match self {
            Self { chat: false, mcp: false, .. } => {
                "Turn on `chat`, `mcp` or both. To have neither, withdraw it."
            }
            Self { mcp: true, api_keys: false, oauth: false, .. } => {
                "Nobody could call it. Turn on `api_keys` or `oauth`."
            }
            Self { oauth: true, .. } if !has_provider => {
                "`oauth` needs single sign-on. Ask an administrator to set it up."
            }
            _ if !self.scope.iter().all(is_scope) => {
                "`scope` is one word with no quotes, such as agent.call."
            }
            _ if self.people.len() > MOST_PEOPLE => "`people` takes 1,000 at most. Publish it for everyone.",
            _ if self.calls_per_minute == 0 => "`calls_per_minute` is 1 or more.",
            _ if self.wait_seconds > LONGEST_WAIT => {
                "`wait_seconds` is 100 at most. Callers poll for longer runs."
            }
            _ => return None,
        })
    }
}

#[derive(Serialize, JsonSchema)]
pub struct ShownPublication {
    /// With none, the agent is not published, and `settings` are the defaults.
    published_at: Option<Time>,
    published_by: Option<String>,
    settings: PublicationSettings,
    chat_url: Url,
    mcp_url: Url,
    /// Only in the reply to publishing.
    #[serde(skip_serializing_if = "Option::is_none")]
    review: Option<Review>,
}

impl Service {
    pub async fn publication(&self, caller: &Caller, agent: &str) -> Outcome<ShownPublication> {
        self.own_agent(caller, agent).await?;
        Ok(self.show_publication(agent, None).await?)
    }

    /// In production, an error in the exposure review stops it.
    pub async fn publish_agent(
        &self,
        caller: &Caller,
        agent: &str,
        mut settings: PublicationSettings,
    ) -> Outcome<ShownPublication> {
        let id = self.own_agent(caller, agent).await?.id;
        if let Some(fault) = settings.fault(self.settings().await?.openid.is_some()) {
            return refuse(Code::InvalidInput, fault);
        }
        settings.people = settings
            .people
            .iter()
            .map(|email| Ok(plain_email(&short_text("people", email, 254)?)))
            .collect::<Outcome<_>>()?;
        settings.audience = settings.audience.map(|text| short_text("audience", &text, 500)).transpose()?;
        let old = self.team.get::<Publication>(agent).await?;
        // Another audience would let in tokens that were given to another application.
        if settings.audience.is_some() && settings.audience != old.and_then(|old| old.settings.audience) {
            caller.require(Role::Administrator, Scope::Admin)?;
        }
        let review = self.pass_review(caller, agent, Some(&settings)).await?;
        let details = json!({"settings": settings, "errors": review.errors, "warnings": review.warnings});
        let publication =
            Publication { id, settings, published_by: caller.email().to_owned(), published_at: Time::now() };
        self.deed()
            .put(&publication)
            .audit(caller.email(), "agent.published", agent, details)
            .commit()
            .await?;
        Ok(self.show_publication(agent, Some(review)).await?)
    }

    /// Its keys stay, and work again if it is published again.
    pub async fn withdraw_agent(&self, caller: &Caller, agent: &str) -> Outcome<ShownPublication> {
        self.own_agent(caller, agent).await?;
        self.deed()
            .remove::<Publication>(agent)
            .audit(caller.email(), "agent.withdrawn", agent, json!({}))
            .commit()
            .await?;
        Ok(self.show_publication(agent, None).await?)
    }

    /// Whether it is published for her on this channel, which with none is the chat page.
    pub(super) async fn is_published_for(
        &self,
        caller: &Caller,
        agent: &str,
        channel: Option<&str>,
    ) -> Result<bool> {
        let settings = self.team.get::<Publication>(agent).await?.map(|own| own.settings);
        Ok(settings
            .is_some_and(|own| own.is_for(caller) && if channel == Some(MCP) { own.mcp } else { own.chat }))
    }

    async fn show_publication(&self, agent: &str, review: Option<Review>) -> Result<ShownPublication> {
        let publication = self.team.get::<Publication>(agent).await?;
        Ok(ShownPublication {
            published_at: publication.as_ref().map(|own| own.published_at),
            published_by: publication.as_ref().map(|own| own.published_by.clone()),
            settings: publication.map(|own| own.settings).unwrap_or_default(),
            chat_url: self.link(&format!("/chat/{agent}")).await?,
            mcp_url: self.mcp_url(agent).await?,
            review,
        })
    }

    async fn mcp_url(&self, agent: &str) -> Result<Url> {
        self.link(&format!("/mcp/{agent}")).await
    }
}
