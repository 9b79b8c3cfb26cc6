//! What a guest may do: run the agent's tools, ask the agent, and follow what she started.

use super::Guest;
use crate::service::reply::{Failure, Outcome, not_found};
use crate::service::tools::ToolRecord;
use crate::service::{Conversation, NewMessage, Review, SECOND, Service, Session, for_a_caller};
use serde::Serialize;
use serde_json::{Map, Value, json};
use std::path::Path;
use std::sync::Arc;
use steadyhand_core::evidence::{Outputs, Status};
use steadyhand_core::tool::{OutputType, Tool};
use steadyhand_core::{Code, Problem};
use steadyhand_store::Kept;

/// The published version of a tool.
pub struct PublishedTool {
    pub id: String,
    pub tool: Tool,
}

/// How a run or a conversation stands.
#[derive(Serialize)]
pub struct Progress {
    id: String,
    pub status: Status,
    outputs: Outputs,
    #[serde(skip_serializing_if = "Option::is_none")]
    reply: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Problem>,
}

impl Service {
    /// Those that she may run, oldest first.
    pub async fn published_tools(&self, guest: &Guest) -> Outcome<Vec<PublishedTool>> {
        let mut tools = Vec::new();
        for record in self.team.list::<ToolRecord>(ToolRecord::of_agent(&guest.agent.id)).await? {
            if let Some(number) = record.published_version.filter(|_| record.is_seen_by(&guest.caller)) {
                let tool = self.version(&record.id, number).await?.tool;
                tools.extend(tool.enabled.then_some(PublishedTool { id: record.id, tool }));
            }
        }
        Ok(tools)
    }

    pub async fn run_as_guest(
        &self,
        guest: &Guest,
        tool: &str,
        inputs: Map<String, Value>,
    ) -> Outcome<Progress> {
        let new = serde_json::from_value(json!({"tool_id": tool, "inputs": inputs})).map_err(|error| {
            Failure::new(Code::InvalidInput, format!("The arguments are wrong: {error}."))
        })?;
        let run = self.start_session(&guest.caller, &guest.agent.id, new, None).await?;
        self.progress(guest, &run.shown.session.id).await
    }

    pub async fn ask_as_guest(
        self: &Arc<Self>,
        guest: &Guest,
        text: String,
        conversation: Option<String>,
    ) -> Outcome<Progress> {
        let new =
            NewMessage { conversation, text, channel: Some(super::MCP.to_owned()), ..NewMessage::default() };
        let said = self.say(&guest.caller, &guest.agent.id, new).await?;
        self.progress(guest, &said.conversation.id).await
    }

    /// Only of what she started herself, whatever else her role lets her see.
    pub async fn progress(&self, guest: &Guest, id: &str) -> Outcome<Progress> {
        let (caller, agent) = (&guest.caller, &guest.agent.id);
        let is_hers =
            |agent_id: &String, requester: &String| agent_id == agent && requester == caller.email();
        if self.team.get(id).await?.is_some_and(|own: Conversation| is_hers(&own.agent_id, &own.requester)) {
            self.wait_while(guest, id, |own: &Conversation| own.is_working).await?;
            let detail = self.conversation(caller, agent, id).await?;
            let Conversation { id, status, error, .. } = detail.conversation;
            let reply = self.who_is_awaited(&detail.reviews).await?.or(detail.reply);
            return Ok(Progress { id, status, outputs: Outputs::new(), reply, error });
        }
        if !self
            .team
            .get(id)
            .await?
            .is_some_and(|own: Session| is_hers(&own.order.agent_id, &own.order.requester))
        {
            return Err(not_found("run or conversation"));
        }
        self.wait_while(guest, id, |own: &Session| own.status.is_active()).await?;
        let Session { id, status, mut outputs, error, order, .. } =
            self.session(caller, agent, id).await?.shown.session;
        let reply = self.who_is_awaited(&self.team.list(Review::of_run(&id)).await?).await?;
        outputs.retain(|_, value| !value.is_null());
        let declared = self.version(&order.tool_id, order.tool_version).await.map(|own| own.tool.outputs);
        for (name, _) in declared.iter().flatten().filter(|(_, output)| output.kind == OutputType::File) {
            // Where the server keeps it is its own business.
            let file = outputs
                .get(name)
                .and_then(|path| Some(json!(Path::new(path.as_str()?).file_name()?.to_str()?)));
            outputs.extend(file.map(|file| (name.clone(), file)));
        }
        Ok(Progress { id, status, outputs, reply, error: error.map(for_a_caller) })
    }

    /// It reads the record again and again, since another replica may be doing the work.
    async fn wait_while<T: Kept>(
        &self,
        guest: &Guest,
        id: &str,
        is_going: impl Fn(&T) -> bool,
    ) -> Outcome<()> {
        let (began, mut pause) = (std::time::Instant::now(), SECOND / 100);
        while began.elapsed() < guest.patience
            && !self.closing.is_cancelled()
            && is_going(&self.found(id, |_| true).await?)
        {
            tokio::time::sleep(pause).await;
            pause = pause.mul_f32(1.2).min(SECOND / 4);
        }
        Ok(())
    }
}
