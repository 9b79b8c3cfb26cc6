//! The record of a server, and who may see and change it.

use super::grants::{Grant, MCP_CALLBACK};
use super::pins::Pin;
use crate::service::people::plain_email;
use crate::service::reply::{Outcome, Page, Time, refuse, short_text};
use crate::service::sealed::Sealed;
use crate::service::{Caller, Service, new_id};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use steadyhand_core::gate::Effect;
use steadyhand_core::{Code, Problem, Result};
use steadyhand_mcp_client::{Credential, OAuth};
use steadyhand_outbound::{Http, is_mail_address};
use steadyhand_store::{Kept, Query};
use url::Url;

const MOST_SERVERS: usize = 20;
/// Between a server's prefix and a tool's name. No prefix holds it.
pub(super) const JOINT: &str = "__";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub enum McpAuth {
    None,
    /// An API key, in the header of this name.
    Header {
        name: String,
    },
    /// An API key, in the query parameter of this name.
    Query {
        name: String,
    },
    /// Each person signs in for herself.
    Oauth(OAuth),
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct McpServer {
    pub id: String,
    pub agent_id: String,
    pub name: String,
    /// Made from the name. A tool is known to the agent as `PREFIX__TOOL`.
    pub prefix: String,
    /// What it is for, in the owner's words. The planner routes by it.
    pub description: String,
    pub url: Url,
    pub auth: McpAuth,
    /// A tool that nobody has enabled or turned off is pinned when it is first seen, as a write.
    pub allow_all: bool,
    /// Who approves writes. With nobody, the agent's owner, or an administrator for her own request.
    pub reviewers: Vec<String>,
    pub review_minutes: u32,
    pub timeout_seconds: u32,
    pub calls_per_minute: u32,
    /// The tools that are enabled.
    pub pins: Vec<Pin>,
    /// The tools that a person turned off, which `allow_all` leaves off.
    pub turned_off: Vec<String>,
    /// Where a client that was registered by hand was first used. Its secret goes nowhere else.
    pub token_url: Option<Url>,
    pub created_at: Time,
}

impl Kept for McpServer {
    const KIND: &'static str = "MCP server";

    fn id(&self) -> &str {
        &self.id
    }

    fn alias(&self) -> Option<String> {
        Some(Self::alias_for(&self.agent_id, &self.prefix))
    }

    fn tags(&self) -> Vec<String> {
        vec![format!("agent:{}", self.agent_id)]
    }
}

#[derive(Serialize, JsonSchema)]
pub struct ShownMcpServer {
    #[serde(flatten)]
    pub server: McpServer,
    pub has_secret: bool,
    /// With OAuth, the scopes that the caller has granted, once she has connected.
    pub granted: Option<Vec<String>>,
    /// The scopes that it has since asked her for.
    pub wanted: Vec<String>,
    /// For registering a client by hand.
    pub callback_url: Url,
}

/// A new server needs `name`, `description` and `url`. A change of `url` or `auth` forgets the secret and
/// everybody's tokens, and a change of `url` turns every tool off.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct McpServerChange {
    pub name: Option<String>,
    pub description: Option<String>,
    pub url: Option<Url>,
    pub auth: Option<McpAuth>,
    /// The API key, or the OAuth client's secret. It is never shown.
    pub secret: Option<String>,
    pub allow_all: Option<bool>,
    pub reviewers: Option<Vec<String>>,
    /// How long a write waits for approval: 120 by default, and a week at most.
    pub review_minutes: Option<u32>,
    /// How long a call may take: 60 by default, and 600 at most.
    pub timeout_seconds: Option<u32>,
    /// 60 by default.
    pub calls_per_minute: Option<u32>,
}

impl McpAuth {
    pub(super) fn with_key(&self, key: &str) -> Option<Credential> {
        match self {
            Self::Header { name } => Some(Credential::Header(name.clone(), key.into())),
            Self::Query { name } => Some(Credential::Query(name.clone(), key.into())),
            Self::None | Self::Oauth(_) => None,
        }
    }
}

impl McpServer {
    pub(in crate::service) fn blank(agent: &str, url: Url) -> Self {
        Self {
            id: new_id(),
            agent_id: agent.to_owned(),
            name: String::new(),
            prefix: String::new(),
            description: String::new(),
            url,
            auth: McpAuth::None,
            allow_all: false,
            reviewers: Vec::new(),
            review_minutes: 120,
            timeout_seconds: 60,
            calls_per_minute: 60,
            pins: Vec::new(),
            turned_off: Vec::new(),
            token_url: None,
            created_at: Time::now(),
        }
    }

    pub(super) fn alias_for(agent: &str, prefix: &str) -> String {
        format!("{agent}/{prefix}")
    }

    pub fn prefixed(&self, tool: &str) -> String {
        format!("{}{JOINT}{tool}", self.prefix)
    }

    /// For the audit log and reviews.
    pub(super) fn address(&self) -> &str {
        &self.url[..url::Position::AfterPath]
    }

    pub(in crate::service) fn changed(mut self, change: McpServerChange) -> Outcome<Self> {
        let number = |what: &str, new: Option<u32>, old: u32, most: u32| match new.unwrap_or(old) {
            number if (1..=most).contains(&number) => Ok(number),
            _ => refuse(Code::InvalidInput, format!("`{what}` is a number from 1 to {most}.")),
        };
        self.name = short_text("name", &change.name.unwrap_or(self.name), 40)?;
        let words = self.name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        self.prefix = words.collect::<Vec<_>>().join("_").to_lowercase();
        self.description = short_text("description", &change.description.unwrap_or(self.description), 2000)?;
        if let Some(url) = change.url.filter(|url| *url != self.url) {
            (self.url, self.pins, self.token_url) = (url, Vec::new(), None);
        }
        if let Some(auth) = change.auth.filter(|auth| *auth != self.auth) {
            (self.auth, self.token_url) = (auth, None);
        }
        if change.secret.is_some() {
            self.token_url = None;
        }
        self.allow_all = change.allow_all.unwrap_or(self.allow_all);
        self.pins.retain(|pin| self.allow_all || pin.reviewed_by.is_some());
        self.reviewers =
            change.reviewers.unwrap_or(self.reviewers).iter().map(|email| plain_email(email)).collect();
        self.review_minutes =
            number("review_minutes", change.review_minutes, self.review_minutes, 7 * 24 * 60)?;
        self.timeout_seconds = number("timeout_seconds", change.timeout_seconds, self.timeout_seconds, 600)?;
        self.calls_per_minute =
            number("calls_per_minute", change.calls_per_minute, self.calls_per_minute, 100_000)?;
        let fault = match &self.auth {
            _ if self.prefix.is_empty() => {
                "`name` starts the names of its tools. Put a letter or digit in it."
            }
            _ if self.url.fragment().is_some() || self.url.as_str().len() > 2000 => {
                "`url` has a # in it, or is over 2,000 characters. Give the server's plain address."
            }
            _ if self.reviewers.len() > 50 || !self.reviewers.iter().all(|to| is_mail_address(to)) => {
                "`reviewers` is a list of up to 50 mail addresses."
            }
            McpAuth::Header { name } | McpAuth::Query { name } if name.is_empty() => {
                "`auth.name` is empty. Name the header or query parameter that carries the key."
            }
            McpAuth::Oauth(OAuth { endpoints: Some(_), client_id: None, .. }) => {
                "With `auth.endpoints`, give the `auth.client_id` that was registered there."
            }
            _ => return Ok(self),
        };
        refuse(Code::InvalidInput, fault)
    }
}

impl Service {
    pub(in crate::service) async fn mcp_servers_of(&self, agent: &str) -> Result<Vec<McpServer>> {
        self.team.list(Query::tagged(format!("agent:{agent}"))).await
    }

    pub(super) async fn seen_mcp_server(&self, caller: &Caller, agent: &str, id: &str) -> Outcome<McpServer> {
        self.agent(caller, agent).await?;
        self.found(id, |server: &McpServer| server.agent_id == agent).await
    }

    pub(super) async fn own_mcp_server(&self, caller: &Caller, agent: &str, id: &str) -> Outcome<McpServer> {
        self.own_agent(caller, agent).await?;
        self.found(id, |server: &McpServer| server.agent_id == agent).await
    }

    pub(super) async fn shown_mcp_server(
        &self,
        caller: &Caller,
        server: McpServer,
    ) -> Outcome<ShownMcpServer> {
        let id = Grant::id_for(&server, caller);
        Ok(ShownMcpServer {
            has_secret: self.team.get::<Sealed>(&server.id).await?.is_some(),
            granted: self.mcp_tokens(&server, &id).await?.map(|tokens| tokens.scopes),
            wanted: self.team.get::<Grant>(&id).await?.map(|grant| grant.wanted).unwrap_or_default(),
            callback_url: self.link(MCP_CALLBACK).await?,
            server,
        })
    }

    pub async fn mcp_servers(&self, caller: &Caller, agent: &str) -> Outcome<Page<ShownMcpServer>> {
        self.agent(caller, agent).await?;
        Page::whole(self.mcp_servers_of(agent).await?)
            .then(|server| self.shown_mcp_server(caller, server))
            .await
    }

    pub async fn add_mcp_server(
        &self,
        caller: &Caller,
        agent: &str,
        new: McpServerChange,
    ) -> Outcome<ShownMcpServer> {
        let _changing = self.changing().await?;
        self.own_agent(caller, agent).await?;
        let Some(url) = new.url.clone() else {
            return refuse(Code::InvalidInput, "`url` is missing. Give the server's address.");
        };
        if self.mcp_servers_of(agent).await?.len() >= MOST_SERVERS {
            return refuse(
                Code::Conflict,
                format!("An agent has at most {MOST_SERVERS} MCP servers. Remove one."),
            );
        }
        self.save_mcp_server(caller, McpServer::blank(agent, url), new, "mcp.server_added").await
    }

    pub async fn change_mcp_server(
        &self,
        caller: &Caller,
        agent: &str,
        id: &str,
        change: McpServerChange,
    ) -> Outcome<ShownMcpServer> {
        let _changing = self.changing().await?;
        let server = self.own_mcp_server(caller, agent, id).await?;
        self.save_mcp_server(caller, server, change, "mcp.server_changed").await
    }

    async fn save_mcp_server(
        &self,
        caller: &Caller,
        old: McpServer,
        change: McpServerChange,
        action: &str,
    ) -> Outcome<ShownMcpServer> {
        let secret = change.secret.as_deref().map(|secret| short_text("secret", secret, 8000)).transpose()?;
        let server = old.clone().changed(change)?;
        let settings = self.settings().await?;
        self.mcp_gate(&settings).pass(&Effect::McpServer(&server.url))?;
        let refused = |why| Problem::new(Code::McpNotAllowed, why);
        Http::new(self.reach(&settings))?.check_written(&server.url).map_err(refused)?;
        self.pass_server_change(&server).await?;
        let mut deed = self.deed();
        let is_rebound = (&old.url, &old.auth) != (&server.url, &server.auth);
        if is_rebound {
            deed = self.without_mcp_secrets(deed, &server).await?;
        }
        match (&secret, server.auth.with_key(secret.as_deref().unwrap_or_default())) {
            (None, Some(_)) if is_rebound => {
                return refuse(
                    Code::InvalidInput,
                    "Give the API key as `secret`. A new address or `auth` needs it again.",
                );
            }
            (_, Some(key)) if !key.is_sendable(&server.url) => {
                return refuse(
                    Code::InvalidInput,
                    "The key, or the header's name, has a character that HTTP forbids. Remove it.",
                );
            }
            (Some(secret), _) => deed = deed.put(&self.bind_secret(&server, &server.id, secret)?),
            (None, _) => {}
        }
        let details = json!({
            "agent_id": server.agent_id, "name": server.name, "url": server.address(), "auth": server.auth,
            "allow_all": server.allow_all, "reviewers": server.reviewers, "new_secret": secret.is_some(),
        });
        match deed.put(&server).audit(caller.email(), action, &server.id, details).commit().await {
            Err(problem) if problem.code == Code::Conflict => refuse(
                Code::Conflict,
                format!(
                    "Another server of this agent has the prefix {}. Choose another name.",
                    server.prefix
                ),
            ),
            Err(problem) => Err(problem.into()),
            Ok(()) => self.shown_mcp_server(caller, server).await,
        }
    }

    pub async fn remove_mcp_server(&self, caller: &Caller, agent: &str, id: &str) -> Outcome<McpServer> {
        let _changing = self.changing().await?;
        let server = self.own_mcp_server(caller, agent, id).await?;
        let deed = self.without_mcp_secrets(self.deed(), &server).await?.remove::<McpServer>(id);
        deed.audit(caller.email(), "mcp.server_removed", id, json!({"name": server.name})).commit().await?;
        Ok(server)
    }
}
