//! What a planner may be offered, and the one way to call it.

use super::links::Listing;
use super::pins::{Pin, only};
use super::servers::{JOINT, McpServer};
use crate::service::orders::Order;
use crate::service::reply::{Outcome, Time};
use crate::service::reviews::{Review, ReviewStatus};
use crate::service::{Agent, Caller, SECOND, Service, Settings, new_id, off_the_loop};
use futures_util::future::{OptionFuture, join_all};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};
use std::sync::Arc;
use steadyhand_agent::title_of;
use steadyhand_core::gate::Effect;
use steadyhand_core::mcp::McpUse;
use steadyhand_core::request::Field;
use steadyhand_core::review::{Answer, Question};
use steadyhand_core::{Code, Problem, Result};
use steadyhand_mcp_client::{Connection, Fault, McpResult};
use tokio::task::JoinHandle;

#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
pub struct Offers {
    pub offered: Vec<Offer>,
    /// Enabled tools by their prefixed names, each with why it is not offered. None of the server's new words are here.
    pub withheld: Vec<(String, Problem)>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Offer {
    /// With its server's prefix.
    pub name: String,
    pub server_description: String,
    pub description: String,
    pub input_schema: Value,
    pub is_write: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TrialCall {
    /// With its server's prefix.
    name: String,
    #[serde(default)]
    arguments: Map<String, Value>,
}

/// A tool that has just passed the gate.
struct Cleared {
    server: McpServer,
    pin: Pin,
    is_write: bool,
    connection: Arc<Connection>,
}

/// A call's entry in the audit log. It is written even if the call is dropped.
struct Entry {
    service: Arc<Service>,
    actor: String,
    subject: String,
    /// `None` once it is written.
    details: Option<Value>,
}

impl Entry {
    fn note(&mut self, name: &str, value: impl Serialize) {
        self.details.iter_mut().for_each(|details| details[name] = json!(value));
    }

    /// A task of its own, so that it is written even if the call is dropped meanwhile.
    fn write(&mut self) -> Option<JoinHandle<()>> {
        let details = self.details.take()?;
        let (service, actor, subject) = (self.service.clone(), self.actor.clone(), self.subject.clone());
        Some(self.service.tasks.spawn(async move {
            let written = service.deed().audit(&actor, "mcp.called", &subject, details).commit().await;
            written.unwrap_or_else(|problem| tracing::error!(%problem));
        }))
    }
}

impl Drop for Entry {
    fn drop(&mut self) {
        self.write();
    }
}

impl Service {
    /// Each server is listed afresh, with her token.
    pub async fn mcp_offers(&self, caller: &Caller, agent_id: &str) -> Result<Offers> {
        self.agent(caller, agent_id).await?;
        let (mut servers, settings) = (self.mcp_servers_of(agent_id).await?, self.settings().await?);
        servers.retain(|server| server.allow_all || !server.pins.is_empty());
        let listings = join_all(servers.iter().map(|server| self.list_mcp(caller, server, &settings))).await;
        let (mut offers, gate) = (Offers::default(), self.mcp_gate(&settings));
        for (mut server, listing) in servers.into_iter().zip(listings) {
            match &listing {
                Ok(listing) => server = self.pin_newcomers(server, &listing.tools).await?,
                Err(problem) if server.pins.is_empty() => {
                    offers.withheld.push((server.prefixed("*"), problem.clone()))
                }
                Err(_) => {}
            }
            for Pin { definition, .. } in &server.pins {
                let (name, served) =
                    (server.prefixed(&definition.name), listing.as_ref().map_err(Problem::clone));
                match served.and_then(|served| server.pass(&gate, only(&served.tools, &definition.name)?)) {
                    Ok(is_write) => offers.offered.push(Offer {
                        name,
                        server_description: server.description.clone(),
                        description: definition
                            .description
                            .clone()
                            .or(definition.title.clone())
                            .unwrap_or_default(),
                        input_schema: definition.input_schema.clone(),
                        is_write,
                    }),
                    Err(problem) => offers.withheld.push((name, problem)),
                }
            }
        }
        Ok(offers)
    }

    /// A write waits here for its review, whose `session_id` is `conversation_id`. Dropping the call cancels it.
    ///
    /// `Code::OutcomeUnknown` says that a write may have happened, so it must not be tried again unasked.
    pub async fn call_mcp(
        &self,
        caller: &Caller,
        agent_id: &str,
        conversation_id: &str,
        name: &str,
        arguments: Value,
    ) -> Result<McpResult> {
        let details = json!({
            "agent_id": agent_id, "conversation_id": conversation_id,
            "tool": &name[..name.floor_char_boundary(300)],
            // The arguments themselves may be a customer's, and the log is kept for ever.
            "arguments_sha256": hex::encode(Sha256::digest(arguments.to_string())),
            "sent": false, "outcome": Code::Cancelled,
        });
        let (actor, subject) = (caller.email().to_owned(), agent_id.to_owned());
        let mut entry = Entry { service: self.shared()?, actor, subject, details: Some(details) };
        let result = self.governed_call(caller, agent_id, conversation_id, name, arguments, &mut entry).await;
        match &result {
            Ok(result) => entry.note("outcome", if result.is_error { "error" } else { "done" }),
            Err(problem) => entry.note("outcome", problem.code),
        }
        OptionFuture::from(entry.write()).await;
        result
    }

    /// Her own call, outside any conversation.
    pub async fn try_mcp_tool(&self, caller: &Caller, agent: &str, call: TrialCall) -> Outcome<McpResult> {
        self.own_agent(caller, agent).await?;
        Ok(self.call_mcp(caller, agent, "", &call.name, call.arguments.into()).await?)
    }

    async fn governed_call(
        &self,
        caller: &Caller,
        agent_id: &str,
        conversation_id: &str,
        name: &str,
        arguments: Value,
        entry: &mut Entry,
    ) -> Result<McpResult> {
        let agent = self.agent(caller, agent_id).await?;
        let server = self.server_named(agent_id, name).await?;
        entry.subject.clone_from(&server.id);
        entry.note("url", server.address());
        self.count_call_to(&server)?;
        let settings = self.settings().await?;
        let mut cleared = self.clear(caller, server, name, &settings).await?;
        entry.note("access", cleared.pin.access);
        entry.note("fingerprint", &cleared.pin.fingerprint);
        let tool = cleared.pin.definition.clone();
        let arguments = off_the_loop(move || tool.check_arguments(&arguments).map(|()| arguments)).await?;
        let (is_write, title) = (cleared.is_write, title_of(name));
        if is_write {
            let review = cleared.review(caller, agent, conversation_id, &arguments, &settings);
            let details = json!({"tool": name, "review_id": review.id});
            entry.note("review_id", &review.id);
            self.approval(review).await?;
            // Hours may have passed, and the yes was for the tool as it was.
            let server = self.server_named(agent_id, name).await?;
            let again = self.clear(caller, server, name, &self.settings().await?).await?;
            if (&again.server.url, &again.pin.digest) != (&cleared.server.url, &cleared.pin.digest) {
                let message =
                    format!("{title} changed while it waited for approval, so it was not called. Ask again.");
                return Err(Problem::new(Code::ToolChanged, message));
            }
            cleared = again;
            // After a kill, this is all that tells that it may have left.
            self.deed().audit(caller.email(), "mcp.write_released", &entry.subject, details).commit().await?;
        }
        let Cleared { server, pin, connection, .. } = cleared;
        entry.note("sent", true);
        match connection.call(&pin.definition, arguments, server.timeout_seconds * SECOND).await {
            Ok(result) => Ok(result),
            Err(Fault::Broken(why)) if is_write => Err(Problem::new(
                Code::OutcomeUnknown,
                format!(
                    "{title} was sent, but {why}. It may have been done, so look there before you ask again."
                ),
            )),
            Err(fault) => Err(self.mcp_problem(caller, &server, fault).await),
        }
    }

    async fn server_named(&self, agent: &str, name: &str) -> Result<McpServer> {
        let prefix = name.split_once(JOINT).unwrap_or_default().0;
        let unknown = || {
            Problem::new(Code::NotFound, "This agent has no MCP tool of that name. Write it as PREFIX__TOOL.")
        };
        self.team.by_alias(&McpServer::alias_for(agent, prefix)).await?.ok_or_else(unknown)
    }

    async fn clear(
        &self,
        caller: &Caller,
        server: McpServer,
        name: &str,
        settings: &Settings,
    ) -> Result<Cleared> {
        let (tool, gate) = (name.split_once(JOINT).unwrap_or_default().1, self.mcp_gate(settings));
        if !server.allow_all && server.pin(tool).is_none() {
            gate.pass(&Effect::McpCall(McpUse { server: &server.url, tool, pinned: None, served: "" }))?;
        }
        let Listing { connection, tools } = self.list_mcp(caller, &server, settings).await?;
        let server = self.pin_newcomers(server, &tools).await?;
        let is_write = server.pass(&gate, only(&tools, tool)?)?;
        let pin = server
            .pin(tool)
            .cloned()
            .ok_or_else(|| Problem::new(Code::McpNotAllowed, "That tool is off."))?;
        Ok(Cleared { server, pin, is_write, connection })
    }

    async fn approval(&self, review: Review) -> Result<()> {
        let patience = review.deadline.0.duration_since(review.created_at.0).unsigned_abs();
        let (id, name) = (review.id.clone(), review.order.tool_name.clone());
        let is_own_answer = |review: Review| review.answered_by == Some(review.order.requester);
        let answer = tokio::time::timeout(patience, self.put_to_reviewers(review, "confirmation", || ()));
        let (code, why) = match self.closing.run_until_cancelled(answer).await {
            Some(Ok(answer)) => match answer? {
                Answer::Yes => return Ok(()),
                Answer::Nobody => (Code::NoReviewers, "nobody is there to approve it. Ask at a terminal"),
                _ if self.team.get(&id).await?.is_some_and(is_own_answer) => {
                    (Code::ReviewDeclined, "you said no")
                }
                _ => (Code::ReviewDeclined, "a reviewer said no. Ask her why"),
            },
            Some(Err(_)) => (Code::ReviewTimeout, "nobody approved it in time. Ask again"),
            None => (Code::Cancelled, "the server stopped before it was approved. Ask again"),
        };
        Err(Problem::new(code, format!("{name} was not called: {why}.")))
    }
}

impl Cleared {
    fn review(
        &self,
        caller: &Caller,
        agent: Agent,
        conversation: &str,
        arguments: &Value,
        settings: &Settings,
    ) -> Review {
        let (server, tool, requester) = (&self.server, &self.pin.definition.name, caller.email().to_owned());
        let field = |(name, value): (&String, &Value)| Field {
            name: name.clone(),
            value: value.as_str().map_or_else(|| format!("{value:#}"), str::to_owned),
        };
        let fields = arguments.as_object().into_iter().flatten().map(field).collect();
        // Publishing lets a person ask for a write. It does not let her approve one.
        let reviewers = match server.reviewers.is_empty() {
            true if caller.is_administrator() => vec![requester.clone()],
            true => vec![agent.owner],
            false => server.reviewers.clone(),
        };
        let created_at = Time::now();
        Review {
            id: new_id(),
            status: ReviewStatus::Pending,
            session_id: conversation.to_owned(),
            is_in_conversation: true,
            agent_name: agent.name,
            question: Question::McpCall { url: server.address().to_owned(), tool: tool.clone(), fields },
            row: None,
            inputs: Vec::new(),
            reviewers,
            created_at,
            deadline: created_at.plus_seconds(i64::from(server.review_minutes) * 60),
            answered_by: None,
            answered_at: None,
            text: None,
            order: Order {
                agent_id: server.agent_id.clone(),
                tool_id: server.id.clone(),
                tool_name: title_of(&server.prefixed(tool)),
                tool_version: 0,
                account: requester.clone(),
                requester,
                machine: server.url.host_str().unwrap_or_default().to_owned(),
                model: String::new(),
                test: conversation.is_empty(),
                rehearsal: false,
                unattended: false,
                verbosity: settings.verbosity,
            },
        }
    }
}
