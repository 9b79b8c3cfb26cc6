//! Agents, each of which holds tools.

use super::callers::Caller;
use super::publishing::{AgentKey, Publication};
use super::reply::{Outcome, Page, Paging, Time, not_found, refuse, short_text};
use super::tools::ToolRecord;
use super::triggers::Trigger;
use super::{Service, new_id};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use steadyhand_core::Code;
use steadyhand_store::{Kept, Query};

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Agent {
    pub id: String,
    pub name: String,
    pub description: String,
    pub owner: String,
    pub created_at: Time,
}

impl Kept for Agent {
    const KIND: &'static str = "agent";

    fn id(&self) -> &str {
        &self.id
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AgentChange {
    /// A new agent needs one.
    name: Option<String>,
    description: Option<String>,
}

impl Agent {
    fn changed(self, AgentChange { name, description }: AgentChange) -> Outcome<Self> {
        let description = match description.unwrap_or(self.description) {
            blank if blank.trim().is_empty() => String::new(),
            text => short_text("description", &text, 2000)?,
        };
        Ok(Self { name: short_text("name", &name.unwrap_or(self.name), 200)?, description, ..self })
    }

    /// It is hers, or one of its tools is shared with her.
    fn is_seen_by(&self, caller: &Caller, tools: &[ToolRecord]) -> bool {
        caller.is_or_administers(&self.owner)
            || tools.iter().any(|tool| tool.agent_id == self.id && tool.is_seen_by(caller))
    }
}

impl Service {
    pub async fn agents(&self, caller: &Caller, paging: &Paging) -> Outcome<Page<Agent>> {
        let tools = self.team.list(Query::default()).await?;
        Ok(self.page_of(Query::default(), paging, |agent: &Agent| agent.is_seen_by(caller, &tools)).await?)
    }

    pub async fn agent(&self, caller: &Caller, id: &str) -> Outcome<Agent> {
        let tools = self.team.list(ToolRecord::of_agent(id)).await?;
        self.found(id, |agent: &Agent| agent.is_seen_by(caller, &tools)).await
    }

    /// By its id, or by its name in any letter case.
    pub async fn agent_called(&self, caller: &Caller, name: &str) -> Outcome<Agent> {
        let mut agents: Vec<Agent> = self.team.list(Query::default()).await?;
        agents.retain(|agent| agent.id == name || agent.name.to_lowercase() == name.trim().to_lowercase());
        match &agents[..] {
            [only] => self.agent(caller, &only.id).await,
            [] => {
                refuse(Code::NotFound, format!("No agent is called {name}. Check its name in the console."))
            }
            _ => refuse(Code::Conflict, format!("Several agents are called {name}. Give its id.")),
        }
    }

    pub(super) async fn own_agent(&self, caller: &Caller, id: &str) -> Outcome<Agent> {
        Some(self.agent(caller, id).await?)
            .filter(|agent| caller.is_or_administers(&agent.owner))
            .ok_or_else(|| not_found("agent of yours"))
    }

    pub async fn add_agent(&self, caller: &Caller, change: AgentChange) -> Outcome<Agent> {
        let (name, description, owner) = (String::new(), String::new(), caller.email().to_owned());
        let agent =
            Agent { id: new_id(), name, description, owner, created_at: Time::now() }.changed(change)?;
        self.deed()
            .put(&agent)
            .audit(caller.email(), "agent.added", &agent.id, json!({"name": agent.name}))
            .commit()
            .await?;
        Ok(agent)
    }

    pub async fn change_agent(&self, caller: &Caller, id: &str, change: AgentChange) -> Outcome<Agent> {
        let _changing = self.changing().await?;
        let agent = self.own_agent(caller, id).await?.changed(change)?;
        self.deed()
            .put(&agent)
            .audit(caller.email(), "agent.changed", id, json!({"name": agent.name}))
            .commit()
            .await?;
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
