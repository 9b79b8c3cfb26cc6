//! What an agent has to plan with: the tools that this caller may use now, and its model.

use super::record::Conversation;
use crate::service::callers::Caller;
use crate::service::tools::ToolRecord;
use crate::service::{Agent, Service};
use async_trait::async_trait;
use parking_lot::Mutex;
use std::sync::Arc;
use steadyhand_agent::{Ability, Thinker, Withheld, title_of};
use steadyhand_core::cost::Usage;
use steadyhand_core::model::{Prompt, Said};
use steadyhand_core::tool::{Guardrails, Tool};
use steadyhand_core::{Code, Problem, Result};
use steadyhand_model::Meter;

/// A model under the organisation's limit for one run, which here holds for a conversation.
pub(super) struct Metered {
    meter: Arc<Meter>,
    spent: Mutex<Usage>,
}

impl Metered {
    pub fn spent(&self) -> Usage {
        *self.spent.lock()
    }
}

#[async_trait]
impl Thinker for Metered {
    async fn think(&self, prompt: &Prompt) -> Result<Said> {
        let mut spent = self.spent();
        let said = self.meter.ask(prompt, &mut spent).await;
        self.meter.charge(usize::from(said.is_ok()), &mut spent);
        *self.spent.lock() = spent;
        said
    }
}

impl Service {
    pub(super) async fn thinker(
        &self,
        agent: &Agent,
        conversation: &Conversation,
    ) -> Result<Option<Metered>> {
        let Some(name) = &agent.model else { return Ok(None) };
        let settings = self.settings().await?;
        if !settings.external_models {
            let message =
                "External models are turned off. Take the model off the agent, or ask an administrator.";
            return Err(Problem::new(Code::FeatureDisabled, message));
        }
        settings.permit_model(&Tool { model: Some(name.clone()), ..Tool::default() })?;
        let limits = Guardrails { run_limit: settings.policy.run_limit, ..Guardrails::default() };
        let meter = Meter::new(self.home.models()?.open(name)?, &limits)?;
        Ok(Some(Metered { meter, spent: Mutex::new(conversation.cost) }))
    }

    /// Asked before every step, so that a tool which has changed meanwhile is withheld at once.
    pub(super) async fn abilities(
        &self,
        caller: &Caller,
        agent: &Agent,
        is_test: bool,
    ) -> Result<(Vec<Ability>, Vec<Withheld>)> {
        let (mut tools, mut withheld) = (Vec::new(), Vec::new());
        for record in self.team.list::<ToolRecord>(ToolRecord::of_agent(&agent.id)).await? {
            let version = if is_test { Some(record.latest_version) } else { record.published_version };
            let Some(version) = version.filter(|_| record.is_seen_by(caller)) else { continue };
            let tool = self.version(&record.id, version).await?.tool;
            if tool.enabled {
                let submits = steadyhand_reader::parse(&tool.instructions, &tool).submits();
                tools.push(Ability::of_tool(record.id, &tool, submits));
            } else {
                withheld.push(Withheld {
                    tool: tool.name,
                    why: Problem::new(Code::FeatureDisabled, "It is turned off."),
                });
            }
        }
        let offers = self.mcp_offers(caller, &agent.id).await?;
        tools.extend(offers.offered.into_iter().map(|offer| {
            Ability::of_server(
                offer.name,
                offer.description,
                offer.server_description,
                offer.input_schema,
                offer.is_write,
            )
        }));
        withheld
            .extend(offers.withheld.into_iter().map(|(name, why)| Withheld { tool: title_of(&name), why }));
        tools.extend((!agent.recipients.is_empty()).then(Ability::mail));
        Ok((tools, withheld))
    }
}
