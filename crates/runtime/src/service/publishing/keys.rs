//! API keys. One acts as the person who made it, at one agent's MCP server and nowhere else.

use crate::service::callers::Caller;
use crate::service::digests::Digest;
use crate::service::reply::{Outcome, Page, Paging, Time, refuse, short_text};
use crate::service::{Agent, Service, new_id};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use steadyhand_core::Code;
use steadyhand_store::{Kept, Query};

pub(super) const KEY_PREFIX: &str = "shk_";
const MOST_FOR_ONE_PERSON: usize = 20;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct AgentKey {
    pub id: String,
    pub agent_id: String,
    pub name: String,
    pub owner: String,
    pub created_at: Time,
    pub expires_at: Time,
    digest: Digest,
}

impl Kept for AgentKey {
    const KIND: &'static str = "key";

    fn id(&self) -> &str {
        &self.id
    }

    fn alias(&self) -> Option<String> {
        self.digest.alias()
    }

    fn tags(&self) -> Vec<String> {
        vec![format!("agent:{}", self.agent_id), format!("owner:{}", self.owner)]
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewKey {
    name: String,
    /// 90 by default.
    days: Option<u16>,
}

#[derive(Serialize, JsonSchema)]
pub struct MadeKey {
    #[serde(flatten)]
    record: AgentKey,
    /// Shown this once.
    key: String,
}

impl Service {
    /// The agent's owner gets everybody's.
    pub async fn keys(&self, caller: &Caller, agent: &str, paging: &Paging) -> Outcome<Page<AgentKey>> {
        let sees_all = self.own_agent(caller, agent).await.is_ok();
        let is_shown = |key: &AgentKey| sees_all || key.owner == caller.email();
        Ok(self.page_of(Query::tagged(format!("agent:{agent}")), paging, is_shown).await?)
    }

    /// A token makes no key that could do more than itself, or last longer.
    pub async fn make_key(&self, caller: &Caller, agent: &str, new: NewKey) -> Outcome<MadeKey> {
        let is_for_her = self.is_published_for(caller, agent, Some(super::MCP)).await?;
        self.found(agent, |agent: &Agent| is_for_her || caller.is_or_administers(&agent.owner)).await?;
        super::guests::SCOPES.iter().try_for_each(|scope| caller.require(super::Role::User, *scope))?;
        let hers = Query {
            tags: vec![format!("agent:{agent}"), format!("owner:{}", caller.email())],
            ..Query::default()
        };
        if self.team.list::<AgentKey>(hers).await?.len() >= MOST_FOR_ONE_PERSON {
            return refuse(
                Code::Conflict,
                format!("You have {MOST_FOR_ONE_PERSON} keys for this agent, the most. Revoke one."),
            );
        }
        let (key, digest) = Digest::issue(KEY_PREFIX)?;
        let record = AgentKey {
            id: new_id(),
            agent_id: agent.to_owned(),
            name: short_text("name", &new.name, 200)?,
            owner: caller.email().to_owned(),
            created_at: Time::now(),
            expires_at: caller.expiry_in(new.days),
            digest,
        };
        let details = json!({"name": record.name, "agent_id": agent});
        self.deed().put(&record).audit(caller.email(), "key.made", &record.id, details).commit().await?;
        Ok(MadeKey { record, key })
    }

    pub async fn revoke_key(&self, caller: &Caller, agent: &str, id: &str) -> Outcome<AgentKey> {
        let sees_all = self.own_agent(caller, agent).await.is_ok();
        let is_hers = |key: &AgentKey| key.agent_id == agent && (sees_all || key.owner == caller.email());
        let key = self.found(id, is_hers).await?;
        let deed = self.deed().remove::<AgentKey>(id);
        deed.audit(caller.email(), "key.revoked", id, json!({"name": key.name})).commit().await?;
        Ok(key)
    }
}
