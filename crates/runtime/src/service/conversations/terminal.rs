//! What `steadyhand chat` needs: an agent file as records, and a service that does only that command's work.

use crate::ToolFile;
use crate::service::callers::Caller;
use crate::service::publishing::{Exposure, Parts};
use crate::service::reply::{Failure, Outcome, refuse};
use crate::service::reviews::{Review, ReviewStatus};
use crate::service::tools::{ToolBody, ToolRecord};
use crate::service::{Agent, AgentChange, McpAuth, McpServer, McpServerChange, Service};
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::path::Path;
use std::sync::Arc;
use steadyhand_agent::{AgentFile, ServerEntry};
use steadyhand_core::review::Answer;
use steadyhand_core::secrets::Secrets;
use steadyhand_core::tool::{Tool, render};
use steadyhand_core::{Code, Problem, Result};
use steadyhand_store::Kept;

/// The channel of its conversations.
pub const TERMINAL: &str = "terminal";

/// Ties a file to its agent, whose pins must outlast the command.
#[derive(Serialize, Deserialize)]
struct Origin {
    /// The file's path.
    id: String,
    agent_id: String,
}

impl Kept for Origin {
    const KIND: &'static str = "agent file";

    fn id(&self) -> &str {
        &self.id
    }
}

/// An agent file, and the tool files that it lists.
pub struct LoadedAgent {
    pub file: AgentFile,
    path: String,
    tools: Vec<Tool>,
}

impl LoadedAgent {
    pub fn load(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let unread = |error| {
            Problem::new(Code::InvalidTool, format!("{name} cannot be read: {error}. Check the path."))
        };
        let whole_path = path.canonicalize().map_err(unread)?;
        let source = ToolFile::read(path)?;
        let file = AgentFile::parse(&source)
            .map_err(|findings| Problem::new(Code::InvalidTool, render(&findings, &name, &source)))?;
        let mut tools: Vec<Tool> = Vec::new();
        for listed in &file.tools {
            let own = ToolFile::load(path.with_file_name("").join(listed))?;
            own.ensure_readable(true)?;
            if tools.iter().any(|other| other.id() == own.tool.id()) {
                let message =
                    format!("{name} lists two tools called \"{}\". Rename or remove one.", own.tool.id());
                return Err(Problem::new(Code::InvalidTool, message));
            }
            tools.push(own.tool);
        }
        Ok(Self { file, path: whole_path.display().to_string(), tools })
    }
}

impl Service {
    /// Runs what this process queues, and nothing that a server left or would start.
    pub fn serve_itself(self: &Arc<Self>) {
        self.take_turns_for_ever();
    }

    /// Makes the file's agent, or brings it up to date. The servers are in the file's order, with no tool enabled anew.
    pub async fn adopt(&self, caller: &Caller, loaded: &LoadedAgent) -> Outcome<(Agent, Vec<McpServer>)> {
        let file = loaded.file.clone();
        let change = AgentChange {
            name: Some(file.name),
            description: Some(file.description),
            instructions: Some(file.instructions),
            model: Some(file.model.unwrap_or_default()),
            recipients: Some(file.recipients),
        };
        let agent = match self.team.get::<Agent>(&self.agent_of(loaded).await?).await? {
            Some(agent) => self.change_agent(caller, &agent.id, change).await?,
            None => self.add_agent(caller, change).await?,
        };
        self.deed().put(&Origin { id: loaded.path.clone(), agent_id: agent.id.clone() }).commit().await?;
        self.adopt_tools(caller, &agent.id, &loaded.tools).await?;
        let mut old = self.mcp_servers_of(&agent.id).await?;
        for gone in old
            .extract_if(.., |old| file.mcp_servers.iter().all(|entry| entry.name != old.name))
            .collect::<Vec<_>>()
        {
            self.remove_mcp_server(caller, &agent.id, &gone.id).await?;
        }
        let mut servers = Vec::new();
        for entry in &file.mcp_servers {
            let shown = match old.iter().find(|old| old.name == entry.name) {
                Some(old) => self.change_mcp_server(caller, &agent.id, &old.id, change_for(entry)?).await?,
                None => self.add_mcp_server(caller, &agent.id, change_for(entry)?).await?,
            };
            servers.push(shown.server);
        }
        Ok((agent, servers))
    }

    /// Reviews the agent as the file would make it, and changes nothing.
    pub async fn review_file(&self, caller: &Caller, loaded: &LoadedAgent) -> Outcome<Exposure> {
        let (agent, mut parts) = (self.agent_of(loaded).await?, Parts::default());
        let servers = self.mcp_servers_of(&agent).await?;
        for entry in &loaded.file.mcp_servers {
            let change = change_for(entry)?;
            let (key, old) =
                (change.secret.clone(), servers.iter().find(|old| old.name == entry.name).cloned());
            let mut server = old.unwrap_or(McpServer::blank(&agent, url_of(entry)?)).changed(change)?;
            server.pins.retain(|pin| entry.tools.contains_key(&pin.definition.name));
            // Such a tool is still off, and would pass for that reason alone.
            let is_unread = |tool: &&String| server.pin(tool).is_none() && !server.turned_off.contains(tool);
            if let Some(tool) = entry.tools.keys().find(is_unread) {
                let message = format!(
                    "Nobody has reviewed {}/{tool} (M8). Enable it with `steadyhand chat`.",
                    server.name
                );
                return refuse(Code::ReviewFailed, message);
            }
            let served = self.served_for_key(&server, key.as_deref()).await;
            parts.servers.push((server, served));
        }
        let records: Vec<ToolRecord> = self.team.list(ToolRecord::of_agent(&agent)).await?;
        for tool in self.with_her_credentials(caller, &loaded.tools).await? {
            let old = records.iter().find(|old| old.journal_id == tool.id()).cloned();
            parts.tools.push((old.unwrap_or_else(|| ToolRecord::new(caller, &agent, &tool)), tool));
        }
        self.review_parts(&agent, parts, None).await
    }

    /// This server as other agents of the same name have it. A copy of a file must not get round what was decided there.
    pub async fn same_server_of_namesakes(
        &self,
        agent: &Agent,
        server: &McpServer,
    ) -> Result<Vec<McpServer>> {
        let mut servers = Vec::new();
        for namesake in self.agents_called(&agent.name).await?.iter().filter(|other| other.id != agent.id) {
            servers.extend(
                self.mcp_servers_of(&namesake.id).await?.into_iter().filter(|own| own.url == server.url),
            );
        }
        Ok(servers)
    }

    /// Empty for a file that is new here.
    async fn agent_of(&self, loaded: &LoadedAgent) -> Result<String> {
        Ok(self.team.get::<Origin>(&loaded.path).await?.map(|origin| origin.agent_id).unwrap_or_default())
    }

    /// On the command line, a tool that names no credentials may use any of hers that matches.
    async fn with_her_credentials(&self, caller: &Caller, tools: &[Tool]) -> Result<Vec<Tool>> {
        let (stored, mut tools) = (self.credentials_of(&caller.person)?.list().await?, tools.to_vec());
        for tool in &mut tools {
            tool.credentials.get_or_insert_with(|| stored.iter().map(|own| own.name.clone()).collect());
        }
        Ok(tools)
    }

    async fn adopt_tools(&self, caller: &Caller, agent: &str, tools: &[Tool]) -> Outcome<()> {
        let old: Vec<ToolRecord> = self.team.list(ToolRecord::of_agent(agent)).await?;
        for gone in old.iter().filter(|old| tools.iter().all(|tool| tool.id() != old.journal_id)) {
            self.remove_tool(caller, agent, &gone.id).await?;
        }
        for tool in self.with_her_credentials(caller, tools).await? {
            let body = ToolBody(json!(tool).as_object().cloned().unwrap_or_default());
            match old.iter().find(|old| old.journal_id == tool.id()) {
                Some(old) if self.version(&old.id, old.latest_version).await?.tool == tool => {}
                Some(old) => drop(self.change_tool(caller, (agent, &old.id), body, false).await?),
                None => drop(self.add_tool(caller, agent, body).await?),
            }
        }
        Ok(())
    }

    /// For a question that nobody is at the terminal to answer.
    pub async fn leave_unanswered(&self, review: Review) -> Result<()> {
        self.close_own_review(&review.closed(ReviewStatus::Expired), Answer::Nobody).await.map(drop)
    }
}

fn url_of(entry: &ServerEntry) -> Outcome<url::Url> {
    entry.url.parse().map_err(|error| {
        Failure::new(Code::InvalidInput, format!("The `url` of {} is no full address: {error}.", entry.name))
    })
}

fn change_for(entry: &ServerEntry) -> Outcome<McpServerChange> {
    let (auth, secret) = match &entry.api_key {
        None => (McpAuth::None, None),
        Some(key) => {
            let Some(secret) = crate::variable(&key.env) else {
                return refuse(
                    Code::InvalidInput,
                    format!("{} is not set. Set it to the API key of {}.", key.env, entry.name),
                );
            };
            let in_query = || McpAuth::Query { name: key.query.clone().unwrap_or_default() };
            (key.header.clone().map_or_else(in_query, |name| McpAuth::Header { name }), Some(secret))
        }
    };
    Ok(McpServerChange {
        name: Some(entry.name.clone()),
        description: Some(entry.description.clone()),
        url: Some(url_of(entry)?),
        auth: Some(auth),
        secret,
        allow_all: Some(false),
        ..McpServerChange::default()
    })
}
