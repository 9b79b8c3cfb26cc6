//! Agents, each of which holds instructions and tools.

use super::callers::Caller;
use super::publishing::{AgentKey, MCP, Publication};
use super::reply::{Failure, Outcome, Page, Paging, Time, not_found, refuse, short_text};
use super::tools::ToolRecord;
use super::triggers::Trigger;
use super::{Service, new_id};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use steadyhand_agent::Recipient;
use steadyhand_core::Code;
use steadyhand_core::tool::{Tool, find_passwords, plain_name};
use steadyhand_store::{Kept, Query};

const MOST_RECIPIENTS: usize = 200;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Agent {
    pub id: String,
    pub name: String,
    pub description: String,
    /// How it should work. With no model, only steps that are plainly listed are followed.
    #[serde(default)]
    pub instructions: String,
    /// PROVIDER/MODEL, which plans. With none, requests are routed with no key.
    #[serde(default)]
    pub model: Option<String>,
    /// Whom it may mail: addresses, or `*@example.com`. With none, it has no mail tool.
    #[serde(default)]
    pub recipients: Vec<String>,
    pub owner: String,
    pub created_at: Time,
}

impl Kept for Agent {
    const KIND: &'static str = "agent";

    fn id(&self) -> &str {
        &self.id
    }
}

#[derive(Serialize, JsonSchema)]
pub struct ListedAgent {
    #[serde(flatten)]
    pub agent: Agent,
    /// It has a chat page that she may use.
    has_chat: bool,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AgentChange {
    /// A new agent needs one.
    pub name: Option<String>,
    pub description: Option<String>,
    pub instructions: Option<String>,
    /// `builtin` for none.
    pub model: Option<String>,
    pub recipients: Option<Vec<String>>,
}

impl Agent {
    fn changed(self, change: AgentChange) -> Outcome<Self> {
        let prose = |what, text: String, most| match text.trim() {
            "" => Ok(String::new()),
            text => short_text(what, text, most),
        };
        let model = prose("model", change.model.or(self.model).unwrap_or_default(), 200)?;
        let recipients = change.recipients.unwrap_or(self.recipients);
        if recipients.len() > MOST_RECIPIENTS {
            return refuse(
                Code::InvalidInput,
                "An agent has 200 recipients at most. Use *@example.com for many.",
            );
        }
        let recipients = recipients.iter().map(|text| text.parse::<Recipient>().map(String::from));
        Ok(Self {
            name: short_text("name", &change.name.unwrap_or(self.name), 200)?,
            description: prose("description", change.description.unwrap_or(self.description), 2000)?,
            instructions: prose("instructions", change.instructions.unwrap_or(self.instructions), 20_000)?,
            model: Some(model).filter(|model| !model.is_empty() && plain_name(model) != "builtin"),
            recipients: recipients
                .collect::<Result<_, _>>()
                .map_err(|why| Failure::new(Code::InvalidInput, format!("`recipients`: {why}.")))?,
            ..self
        })
    }

    /// What a change leaves in the audit log.
    fn details(&self) -> Value {
        json!({"name": self.name, "model": self.model, "recipients": self.recipients})
    }

    /// It is hers, or one of its tools is shared with her.
    fn is_seen_by(&self, caller: &Caller, tools: &[ToolRecord]) -> bool {
        caller.is_or_administers(&self.owner)
            || tools.iter().any(|tool| tool.agent_id == self.id && tool.is_seen_by(caller))
    }
}

impl Service {
    pub async fn agents(&self, caller: &Caller, paging: &Paging) -> Outcome<Page<ListedAgent>> {
        let tools = self.team.list(Query::default()).await?;
        let chats: Vec<Publication> = self.team.list(Query::default()).await?;
        let has_chat =
            |agent: &Agent| chats.iter().any(|own| own.id == agent.id && own.has_chat_for(caller, agent));
        let is_listed = |agent: &Agent| has_chat(agent) || agent.is_seen_by(caller, &tools);
        let Page { items, cursor } = self.page_of(Query::default(), paging, is_listed).await?;
        let items =
            items.into_iter().map(|agent| ListedAgent { has_chat: has_chat(&agent), agent }).collect();
        Ok(Page { items, cursor })
    }

    pub async fn agent(&self, caller: &Caller, id: &str) -> Outcome<Agent> {
        let tools = self.team.list(ToolRecord::of_agent(id)).await?;
        let is_published = self.is_published_for(caller, id, None).await?
            || self.is_published_for(caller, id, Some(MCP)).await?;
        self.found(id, |agent: &Agent| is_published || agent.is_seen_by(caller, &tools)).await
    }

    /// By its id, or by its name in any letter case.
    pub async fn agent_called(&self, caller: &Caller, name: &str) -> Outcome<Agent> {
        match &self.agents_called(name).await?[..] {
            [only] => self.agent(caller, &only.id).await,
            [] => {
                refuse(Code::NotFound, format!("No agent is called {name}. Check its name in the console."))
            }
            several => {
                let told_apart = |own: &Agent| {
                    format!(
                        "{} (made by {}, {})",
                        own.id,
                        own.owner,
                        own.created_at.0.strftime("%Y-%m-%d %H:%M UTC")
                    )
                };
                let ids: Vec<String> = several.iter().map(told_apart).collect();
                refuse(
                    Code::Conflict,
                    format!("Several agents are called {name}. Give its id: {}.", ids.join(" or ")),
                )
            }
        }
    }

    pub(super) async fn agents_called(&self, name: &str) -> steadyhand_core::Result<Vec<Agent>> {
        let mut agents: Vec<Agent> = self.team.list(Query::default()).await?;
        agents.retain(|agent| agent.id == name || agent.name.to_lowercase() == name.trim().to_lowercase());
        Ok(agents)
    }

    pub(super) async fn own_agent(&self, caller: &Caller, id: &str) -> Outcome<Agent> {
        Some(self.agent(caller, id).await?)
            .filter(|agent| caller.is_or_administers(&agent.owner))
            .ok_or_else(|| not_found("agent of yours"))
    }

    async fn vetted(&self, agent: Agent, change: AgentChange) -> Outcome<Agent> {
        let is_new_model = change.model.is_some();
        let agent = agent.changed(change)?;
        if !find_passwords(&agent.instructions).is_empty() {
            let message =
                "The instructions hold a password, so nothing was saved. Store it under Credentials.";
            return refuse(Code::InvalidInput, message);
        }
        if let Some(model) = agent.model.as_ref().filter(|_| is_new_model) {
            self.settings().await?.permit_model(&Tool { model: Some(model.clone()), ..Tool::default() })?;
            self.home.models()?.permit(model)?;
        }
        Ok(agent)
    }

    pub async fn add_agent(&self, caller: &Caller, change: AgentChange) -> Outcome<Agent> {
        let blank = Agent {
            id: new_id(),
            name: String::new(),
            description: String::new(),
            instructions: String::new(),
            model: None,
            recipients: Vec::new(),
            owner: caller.email().to_owned(),
            created_at: Time::now(),
        };
        let agent = self.vetted(blank, change).await?;
        self.deed()
            .put(&agent)
            .audit(caller.email(), "agent.added", &agent.id, agent.details())
            .commit()
            .await?;
        Ok(agent)
    }

    pub async fn change_agent(&self, caller: &Caller, id: &str, change: AgentChange) -> Outcome<Agent> {
        let _changing = self.changing().await?;
        let agent = self.vetted(self.own_agent(caller, id).await?, change).await?;
        self.deed().put(&agent).audit(caller.email(), "agent.changed", id, agent.details()).commit().await?;
        Ok(agent)
    }

    pub async fn remove_agent(&self, caller: &Caller, id: &str) -> Outcome<Agent> {
        let _changing = self.changing().await?;
        let agent = self.own_agent(caller, id).await?;
        if !self.team.list::<ToolRecord>(ToolRecord::of_agent(id)).await?.is_empty() {
            return refuse(Code::Conflict, "This agent still has tools. Delete them first.");
        }
        if !self.mcp_servers_of(id).await?.is_empty() {
            return refuse(Code::Conflict, "This agent still has MCP servers. Remove them first.");
        }
        if !self.team.list::<Trigger>(Trigger::of_agent(id)).await?.is_empty() {
            return refuse(Code::Conflict, "This agent still has triggers. Delete them first.");
        }
        let keys: Vec<AgentKey> = self.team.list(Query::tagged(format!("agent:{id}"))).await?;
        let deed = self.deed().remove::<Agent>(id).remove::<Publication>(id).remove_all(&keys);
        deed.audit(caller.email(), "agent.removed", id, json!({"name": agent.name})).commit().await?;
        Ok(agent)
    }
}
