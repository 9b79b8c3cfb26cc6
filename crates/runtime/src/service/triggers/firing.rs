//! One firing of a trigger: claimed first, and then carried out.
//!
//! Invariant: a claim is an alias, so of all replicas and restarts one gets it.
//! Invariant: carrying out is idempotent, so whoever finds a claim unfinished may finish it.

use super::{Cause, Trigger};
use crate::service::callers::{Caller, Role, Scope};
use crate::service::deeds::Deed;
use crate::service::reply::{Failure, Outcome, Time, not_found, refuse};
use crate::service::sealed::Sealed;
use crate::service::{NewMessage, Service, new_id};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::sync::Arc;
use steadyhand_core::journal::digest;
use steadyhand_core::tool::Tool;
use steadyhand_core::{Code, Problem, Result};
use steadyhand_store::{Kept, Query};

/// In seconds. Until then, whoever claimed it is taken to be still at it.
const LEFT_UNFINISHED: i64 = 5;
const REMEMBERED: i64 = 30 * 24 * 60 * 60;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Firing {
    id: String,
    trigger_id: String,
    /// The time that was due, the webhook's id, or the file's name.
    occasion: String,
    /// A digest of what makes it this firing and no other.
    claim: String,
    /// False for a file, which may lie in its folder for ever.
    expires: bool,
    /// With neither this nor `error`, it is about to start.
    pub(super) started: Option<Started>,
    /// Why nothing started.
    pub(super) error: Option<Problem>,
    pub(super) created_at: Time,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", content = "id", rename_all = "snake_case")]
pub(super) enum Started {
    Run(String),
    Batch(String),
    Conversation(String),
}

/// What a firing is to start. It is sealed until then, since it holds a row's values.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Errand {
    Run(Value),
    Batch(Value),
    Request { text: String, data: Option<Value> },
}

impl Kept for Firing {
    const KIND: &'static str = "firing";

    fn id(&self) -> &str {
        &self.id
    }

    fn alias(&self) -> Option<String> {
        Some(self.claim.clone())
    }

    fn tags(&self) -> Vec<String> {
        let is_unfinished = self.started.is_none() && self.error.is_none();
        let states = [("unfinished", is_unfinished), ("expiring", self.expires)];
        let states = states.into_iter().filter(|(_, holds)| *holds).map(|(state, _)| state.to_owned());
        states.chain([format!("trigger:{}", self.trigger_id)]).collect()
    }
}

impl Firing {
    pub(super) fn of_trigger(trigger: &str) -> Query {
        Query { newest_first: true, ..Query::tagged(format!("trigger:{trigger}")) }
    }

    /// Two with the same `occasion` and `content` are the same firing.
    pub(super) fn new(trigger: &Trigger, occasion: &str, content: &str) -> Self {
        Self {
            id: new_id(),
            trigger_id: trigger.id.clone(),
            occasion: occasion.to_owned(),
            claim: digest(&json!([trigger.id, occasion, content]).to_string()),
            expires: !matches!(trigger.settings.on, Cause::Folder { .. }),
            started: None,
            error: None,
            created_at: Time::now(),
        }
    }
}

impl Errand {
    /// The trigger's own inputs or request, with what this occasion `brings` in the way of fields.
    pub(super) fn of(trigger: &Trigger, brings: serde_json::Map<String, Value>) -> Self {
        let settings = &trigger.settings;
        let Some(request) = &settings.request else {
            let inputs: serde_json::Map<_, _> = brings.into_iter().chain(settings.inputs.clone()).collect();
            let goal = &settings.name;
            return Self::Run(
                json!({"tool_id": settings.tool_id, "inputs": inputs, "goal": goal, "unattended": true}),
            );
        };
        Self::Request { text: request.clone(), data: (!brings.is_empty()).then(|| brings.into()) }
    }
}

impl Deed<'_> {
    pub(super) fn remove_firings(self, firings: &[Firing]) -> Self {
        firings.iter().fold(self.remove_all(firings), |deed, firing| deed.remove::<Sealed>(&firing.id))
    }
}

/// The store or the queue may take it in a moment.
fn may_pass(failure: &Failure) -> bool {
    matches!(failure.problem.code, Code::StoreFailed | Code::TooManyRequests)
}

fn typed<T: DeserializeOwned>(body: &Value) -> Outcome<T> {
    T::deserialize(body)
        .map_err(|error| Failure::new(Code::InvalidInput, format!("The trigger is wrong: {error}.")))
}

impl Service {
    /// Gives the first firing for this occasion, which is `firing` only if there was none.
    pub(super) async fn fire(
        self: &Arc<Self>,
        trigger: &Trigger,
        firing: Firing,
        errand: impl Future<Output = Outcome<Errand>>,
    ) -> Result<Firing> {
        if let Some(first) = self.team.by_alias(&firing.claim).await? {
            return Ok(first);
        }
        let (firing, errand) = match errand.await {
            Ok(errand) => (firing, Some(errand)),
            Err(failure) if may_pass(&failure) => return Err(failure.problem),
            Err(failure) => (Firing { error: Some(failure.problem), ..firing }, None),
        };
        match (self.claim_firing(trigger, &firing, errand.as_ref()).await, errand) {
            (Ok(()), Some(errand)) => self.finish_firing(trigger, firing, &errand).await,
            (Ok(()), None) => Ok(firing),
            (Err(problem), _) => self.team.by_alias(&firing.claim).await?.ok_or(problem),
        }
    }

    pub(super) async fn claim_firing(
        &self,
        trigger: &Trigger,
        firing: &Firing,
        errand: Option<&Errand>,
    ) -> Result<()> {
        let sealed = errand.map(|errand| self.seal(&firing.id, json!(errand).to_string())).transpose()?;
        let deed = self.deed().put(firing).put_all(sealed.as_slice());
        deed.audit(&trigger.owner, "trigger.fired", &trigger.id, json!({"firing": firing.id})).commit().await
    }

    async fn finish_firing(
        self: &Arc<Self>,
        trigger: &Trigger,
        mut firing: Firing,
        errand: &Errand,
    ) -> Result<Firing> {
        let key = format!("firing:{}", firing.id);
        match self.start_errand(trigger, errand, &key).await {
            Ok(started) => firing.started = Some(started),
            Err(failure) if may_pass(&failure) => return Ok(firing),
            Err(failure) => firing.error = Some(failure.problem),
        }
        self.deed().put(&firing).remove::<Sealed>(&firing.id).commit().await?;
        Ok(firing)
    }

    async fn start_errand(
        self: &Arc<Self>,
        trigger: &Trigger,
        errand: &Errand,
        key: &str,
    ) -> Outcome<Started> {
        trigger.ensure_enabled()?;
        let (owner, agent) = (&self.owner_of(trigger).await?, &trigger.agent_id);
        Ok(match errand {
            Errand::Run(body) => Started::Run(
                self.start_session(owner, agent, typed(body)?, Some(key)).await?.shown.session.id,
            ),
            Errand::Batch(body) => {
                Started::Batch(self.start_batch(owner, agent, typed(body)?, Some(key)).await?.batch.id)
            }
            Errand::Request { text, data } => {
                let channel = Some(if trigger.is_webhook() { "webhook" } else { "schedule" }.to_owned());
                let (text, data, key) = (text.clone(), data.clone(), Some(key.to_owned()));
                let new = NewMessage { text, data, unattended: true, channel, key, ..NewMessage::default() };
                Started::Conversation(self.say(owner, agent, new).await?.conversation.id)
            }
        })
    }

    /// Those that a server claimed and was killed over, or that the queue had no room for.
    pub(super) async fn finish_firings(self: Arc<Self>) -> Result<()> {
        for firing in
            self.team.list::<Firing>(Query { limit: Some(100), ..Query::tagged("unfinished") }).await?
        {
            if firing.created_at.plus_seconds(LEFT_UNFINISHED) > Time::now() {
                break;
            }
            match (self.team.get(&firing.trigger_id).await?, self.sealed_json(&firing.id).await?) {
                (Some(trigger), Some(errand)) => drop(self.finish_firing(&trigger, firing, &errand).await?),
                (None, _) => self.deed().remove_firings(&[firing]).commit().await?,
                (_, None) => {}
            }
        }
        Ok(())
    }

    pub(super) async fn forget_old_firings(self: Arc<Self>) -> Result<()> {
        loop {
            let mut old: Vec<Firing> =
                self.team.list(Query { limit: Some(200), ..Query::tagged("expiring") }).await?;
            old.retain(|firing| firing.created_at.plus_seconds(REMEMBERED) < Time::now());
            if old.is_empty() || self.closing.is_cancelled() {
                return Ok(());
            }
            self.deed().remove_firings(&old).commit().await?;
        }
    }

    pub(super) async fn owner_of(&self, trigger: &Trigger) -> Outcome<Caller> {
        match self.person(&trigger.owner).await? {
            Some(person) if !person.disabled && person.role >= Role::Maker => {
                Ok(Caller { person, scopes: vec![Scope::Read, Scope::Run], pass: None })
            }
            _ => refuse(
                Code::Forbidden,
                format!(
                    "This trigger acts as {}, who is disabled or no longer a maker. Add it again.",
                    trigger.owner
                ),
            ),
        }
    }

    /// Its published version.
    pub(super) async fn tool_to_fire(&self, owner: &Caller, trigger: &Trigger, id: &str) -> Outcome<Tool> {
        let number = self.seen_tool(owner, &trigger.agent_id, id).await?.published_version;
        Ok(self.version(id, number.ok_or_else(|| not_found("published tool"))?).await?.tool)
    }
}
