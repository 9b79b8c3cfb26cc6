//! In production, a change to an agent that is in use must pass the review that publishing did.
//!
//! Every error of our own agents is about one tool or one server, so only that one is reviewed. An error that it had
//! already does not stop a change, or faults could not be mended one at a time.

use super::{Parts, Publication};
use crate::service::reply::{Failure, Outcome};
use crate::service::tools::ToolRecord;
use crate::service::{McpServer, Service};
use steadyhand_core::Code;
use steadyhand_core::tool::Tool;
use steadyhand_exposure::{Finding, Severity};

impl Service {
    /// `unsaved` is the record's published version, if that is not stored yet.
    pub(in crate::service) async fn pass_tool_change(
        &self,
        new: &ToolRecord,
        unsaved: Option<&Tool>,
    ) -> Outcome<()> {
        if !self.is_guarded(&new.agent_id).await? {
            return Ok(());
        }
        let of = |record: &ToolRecord, tool: Option<Tool>| Parts {
            tools: tool.map(|tool| (record.clone(), tool)).into_iter().collect(),
            ..Parts::default()
        };
        let before = match self.team.get::<ToolRecord>(&new.id).await? {
            Some(old) => of(&old, self.published_tool(&old).await?),
            None => Parts::default(),
        };
        let tool = match unsaved {
            Some(tool) => Some(tool.clone()),
            None => self.published_tool(new).await?,
        };
        self.pass_change(&new.agent_id, before, of(new, tool)).await
    }

    /// The server is not asked. A tool that it serves otherwise than it was pinned is withheld anyway.
    pub(in crate::service) async fn pass_server_change(&self, new: &McpServer) -> Outcome<()> {
        if !self.is_guarded(&new.agent_id).await? {
            return Ok(());
        }
        let of = |server: Option<McpServer>| {
            let pinned = |server: &McpServer| server.pins.iter().map(|pin| pin.definition.clone()).collect();
            let servers = server.map(|server| (server.clone(), Ok(pinned(&server))));
            Parts { servers: servers.into_iter().collect(), ..Parts::default() }
        };
        // At another address it is another server.
        let old = self.team.get::<McpServer>(&new.id).await?.filter(|old| old.url == new.url);
        self.pass_change(&new.agent_id, of(old), of(Some(new.clone()))).await
    }

    async fn is_guarded(&self, agent: &str) -> Outcome<bool> {
        Ok(self.settings().await?.is_production()
            && (self.team.get::<Publication>(agent).await?.is_some() || self.has_a_trigger_on(agent).await?))
    }

    async fn pass_change(&self, agent: &str, before: Parts, after: Parts) -> Outcome<()> {
        let known = self.review_parts(agent, before, None).await?.review.findings;
        let review = self.review_parts(agent, after, None).await?.review;
        let is_new =
            |own: &&Finding| !known.iter().any(|old| (&old.rule, &old.message) == (&own.rule, &own.message));
        let Some(first) = review.findings.iter().filter(is_new).find(|own| own.severity == Severity::Error)
        else {
            return Ok(());
        };
        let message = format!(
            "This agent is published or has a trigger, and in production the change would give its exposure review \
             an error, so nothing was changed. It is {} on {}: {}",
            first.rule, first.target, first.message
        );
        Err(Failure::new(Code::ReviewFailed, message).with(review))
    }
}
