//! Triggers: what starts a tool or an agent with nobody there. This file keeps their records.
//!
//! Invariant: a trigger acts as the person who made it, and only while she could do the same by hand.

mod endings;
mod firing;
mod folder;
mod hook;
mod schedule;
#[cfg(test)]
mod tests;

pub use firing::Firing;
pub use hook::MOST_HOOK_BYTES;

use super::callers::Caller;
use super::reply::{Failure, Outcome, Page, Paging, Time, refuse, short_text};
use super::sealed::Sealed;
use super::settings::merge;
use super::{SECOND, Service, new_id};
use endings::{Alarm, ShownFiring};
use folder::Sightings;
use schedule::Schedule;
use schemars::JsonSchema;
use secrecy::ExposeSecret;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use std::path::PathBuf;
use std::sync::Arc;
use steadyhand_core::{Code, Result, signature};
use steadyhand_store::{Kept, Query};
use url::Url;

const MOST_FOR_ONE_AGENT: usize = 50;
const LONGEST_REQUEST: usize = 2000;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
#[schemars(rename = "TriggerCause")]
pub enum Cause {
    Schedule {
        /// Minute, hour, day, month and weekday, as in `30 7 * * MON-FRI`.
        cron: String,
        /// Such as Europe/Berlin.
        time_zone: String,
    },
    Webhook {},
    /// Each sheet in it becomes a batch.
    Folder {
        /// On the server, within the setting `watched_folders`.
        path: PathBuf,
        /// How long a file must stay the same before it is taken. 5 by default.
        quiet_seconds: Option<u16>,
        /// Runs a sheet's good rows even if others have faults.
        #[serde(default)]
        skip_invalid: bool,
    },
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TriggerSettings {
    name: String,
    on: Cause,
    /// The tool that it runs. Give this or `request`.
    tool_id: Option<String>,
    /// The tool's, for every run.
    #[serde(default)]
    inputs: Map<String, Value>,
    /// What it says to the agent.
    request: Option<String>,
    /// True by default.
    enabled: Option<bool>,
}

/// A JSON merge patch of a trigger's `settings`.
#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct TriggerChange(Map<String, Value>);

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Trigger {
    id: String,
    agent_id: String,
    /// It acts as her.
    owner: String,
    settings: TriggerSettings,
    /// A schedule makes up for no time before this.
    changed_at: Time,
}

impl Kept for Trigger {
    const KIND: &'static str = "trigger";

    fn id(&self) -> &str {
        &self.id
    }

    fn tags(&self) -> Vec<String> {
        let is_watched = self.is_enabled() && !self.is_webhook();
        is_watched
            .then(|| "watched".to_owned())
            .into_iter()
            .chain([format!("agent:{}", self.agent_id)])
            .collect()
    }
}

impl Trigger {
    pub(super) fn of_agent(agent: &str) -> Query {
        Query::tagged(format!("agent:{agent}"))
    }

    fn is_enabled(&self) -> bool {
        self.settings.enabled != Some(false)
    }

    fn ensure_enabled(&self) -> Outcome<()> {
        if !self.is_enabled() {
            return refuse(Code::FeatureDisabled, "This trigger is turned off. Ask its owner to turn it on.");
        }
        Ok(())
    }

    fn is_webhook(&self) -> bool {
        matches!(self.settings.on, Cause::Webhook {})
    }
}

#[derive(Serialize, JsonSchema)]
pub struct ShownTrigger {
    #[serde(flatten)]
    trigger: Trigger,
    /// For a schedule that is on.
    next_at: Option<Time>,
    /// For a webhook.
    url: Option<Url>,
    /// Why it cannot fire as things stand.
    trouble: Option<String>,
    /// The last firing that has come to an end did not go well.
    is_failing: bool,
    last_firing: Option<ShownFiring>,
    /// A webhook's, shown only when it is made or replaced.
    #[serde(skip_serializing_if = "Option::is_none")]
    secret: Option<String>,
}

impl Service {
    pub async fn triggers(
        &self,
        caller: &Caller,
        agent: &str,
        paging: &Paging,
    ) -> Outcome<Page<ShownTrigger>> {
        self.own_agent(caller, agent).await?;
        self.page(Trigger::of_agent(agent), paging).await?.then(|own| self.show_trigger(own, None)).await
    }

    pub async fn trigger(&self, caller: &Caller, agent: &str, id: &str) -> Outcome<ShownTrigger> {
        self.show_trigger(self.seen_trigger(caller, agent, id).await?, None).await
    }

    pub async fn add_trigger(
        &self,
        caller: &Caller,
        agent: &str,
        settings: TriggerSettings,
    ) -> Outcome<ShownTrigger> {
        let (agent_id, owner) = (self.own_agent(caller, agent).await?.id, caller.email().to_owned());
        if self.team.list::<Trigger>(Trigger::of_agent(agent)).await?.len() >= MOST_FOR_ONE_AGENT {
            return refuse(
                Code::Conflict,
                format!("This agent has {MOST_FOR_ONE_AGENT} triggers, the most. Delete one."),
            );
        }
        let trigger = Trigger { id: new_id(), agent_id, owner, settings, changed_at: Time::now() };
        self.vet_trigger(&trigger).await?;
        self.save_trigger(caller, None, trigger, "trigger.added", true).await
    }

    pub async fn change_trigger(
        &self,
        caller: &Caller,
        (agent, id): (&str, &str),
        TriggerChange(patch): TriggerChange,
    ) -> Outcome<ShownTrigger> {
        let old = self.own_trigger(caller, agent, id).await?;
        let is_only_turned_off = json!(patch) == json!({"enabled": false});
        let mut settings = json!(old.settings);
        merge(&mut settings, patch.into());
        let settings = serde_json::from_value(settings)
            .map_err(|error| Failure::new(Code::InvalidInput, format!("Nothing was changed: {error}.")))?;
        let trigger = Trigger { settings, changed_at: Time::now(), ..old.clone() };
        if !is_only_turned_off {
            self.vet_trigger(&trigger).await?;
        }
        self.save_trigger(caller, Some(old.changed_at), trigger, "trigger.changed", !old.is_webhook()).await
    }

    /// The old secret stops working at once.
    pub async fn replace_trigger_secret(
        &self,
        caller: &Caller,
        agent: &str,
        id: &str,
    ) -> Outcome<ShownTrigger> {
        let trigger = self.own_trigger(caller, agent, id).await?;
        if !trigger.is_webhook() {
            return refuse(Code::InvalidInput, "Only a webhook has a secret. Choose a webhook.");
        }
        self.save_trigger(caller, Some(trigger.changed_at), trigger, "trigger.secret_replaced", true).await
    }

    /// What it has started goes on.
    pub async fn remove_trigger(&self, caller: &Caller, agent: &str, id: &str) -> Outcome<ShownTrigger> {
        let _changing = self.changing().await?;
        let shown = self.trigger(caller, agent, id).await?;
        let firings: Vec<Firing> = self.team.list(Firing::of_trigger(id)).await?;
        let deed = self
            .deed()
            .remove::<Trigger>(id)
            .remove::<Sealed>(id)
            .remove::<Alarm>(id)
            .remove_firings(&firings);
        deed.audit(caller.email(), "trigger.removed", id, json!({"name": shown.trigger.settings.name}))
            .commit()
            .await?;
        Ok(shown)
    }

    /// Newest first.
    pub async fn firings(
        &self,
        caller: &Caller,
        (agent, id): (&str, &str),
        paging: &Paging,
    ) -> Outcome<Page<ShownFiring>> {
        self.seen_trigger(caller, agent, id).await?;
        let page = self.page(Firing::of_trigger(id), paging).await?;
        page.then(|firing| async { Ok(self.show_firing(firing).await?) }).await
    }

    pub(super) async fn has_a_trigger_on(&self, agent: &str) -> Result<bool> {
        Ok(self.team.list(Trigger::of_agent(agent)).await?.iter().any(Trigger::is_enabled))
    }

    /// For a home that was restored, which does not know what they have fired for since.
    pub(super) async fn turn_triggers_off(&self, caller: &Caller) -> Result<()> {
        for mut trigger in self.team.list::<Trigger>(Query::default()).await? {
            trigger.settings.enabled = Some(false);
            self.save_trigger(caller, Some(trigger.changed_at), trigger, "trigger.changed", false).await?;
        }
        Ok(())
    }

    /// Every replica does all of this, and each firing still happens once.
    pub(super) fn watch_triggers(self: &Arc<Self>) {
        self.keep_up(SECOND, Self::keep_schedules);
        self.keep_up(SECOND, Self::finish_firings);
        self.keep_up(10 * SECOND, Self::report_failing_triggers);
        self.keep_up(3600 * SECOND, Self::forget_old_firings);
        let sightings = Arc::new(tokio::sync::Mutex::new(Sightings::default()));
        self.keep_up(SECOND, move |service| {
            let sightings = sightings.clone();
            async move { service.look_in_folders(&mut *sightings.lock().await).await }
        });
    }

    async fn watched_triggers(&self) -> Result<Vec<Trigger>> {
        self.team.list(Query::tagged("watched")).await
    }

    async fn seen_trigger(&self, caller: &Caller, agent: &str, id: &str) -> Outcome<Trigger> {
        self.own_agent(caller, agent).await?;
        self.found(id, |trigger: &Trigger| trigger.agent_id == agent).await
    }

    /// Whoever could change it could act as its owner.
    async fn own_trigger(&self, caller: &Caller, agent: &str, id: &str) -> Outcome<Trigger> {
        let trigger = self.seen_trigger(caller, agent, id).await?;
        if !caller.is_or_administers(&trigger.owner) {
            let message =
                format!("This trigger acts as {}, so only she may change it. Add your own.", trigger.owner);
            return refuse(Code::Forbidden, message);
        }
        Ok(trigger)
    }

    async fn vet_trigger(&self, trigger: &Trigger) -> Outcome<()> {
        let (TriggerSettings { name, on, tool_id, inputs, request, .. }, owner) =
            (&trigger.settings, self.owner_of(trigger).await?);
        short_text("name", name, 200)?;
        match on {
            Cause::Schedule { cron, time_zone } => drop(Schedule::new(cron, time_zone)?),
            Cause::Folder { path, .. } => drop(self.allowed_folder(path).await?),
            Cause::Webhook {} => {}
        }
        match (tool_id, request) {
            (Some(id), None) => {
                let tool = self.tool_to_fire(&owner, trigger, id).await?;
                let given = self.given_inputs(&owner, &tool, inputs).await?;
                if let Some((name, _)) = given.iter().find(|(name, _)| tool.inputs[name].sensitive) {
                    let message = format!(
                        "{name} is sensitive, and a trigger shows its inputs. Send it with each firing."
                    );
                    return refuse(Code::InvalidInput, message);
                }
                // Nothing brings a schedule the inputs that it lacks.
                match on {
                    Cause::Schedule { .. } => steadyhand_sheets::single_inputs(&tool, &given, ".".as_ref())?,
                    _ => steadyhand_sheets::constant_inputs(&tool, &given, ".".as_ref())?,
                };
            }
            (None, Some(request)) if inputs.is_empty() && !matches!(on, Cause::Folder { .. }) => {
                short_text("request", request, LONGEST_REQUEST)?;
            }
            _ => {
                let message =
                    "Give either `tool_id`, with any `inputs`, or `request`. A folder needs a tool.";
                return refuse(Code::InvalidInput, message);
            }
        }
        if trigger.is_enabled() && self.settings().await?.is_production() {
            self.pass_review(&owner, &trigger.agent_id, None).await?;
        }
        Ok(())
    }

    /// `last_changed` is as it was read. Vetting asks other servers, so no lock is held over it.
    async fn save_trigger(
        &self,
        caller: &Caller,
        last_changed: Option<Time>,
        mut trigger: Trigger,
        action: &str,
        with_new_secret: bool,
    ) -> Outcome<ShownTrigger> {
        let _changing = self.changing().await?;
        if self.team.get::<Trigger>(&trigger.id).await?.map(|now| now.changed_at) != last_changed {
            return refuse(
                Code::Conflict,
                "Someone has just changed or deleted this trigger. Look at it again.",
            );
        }
        trigger.settings.enabled = Some(trigger.is_enabled());
        let TriggerSettings { name, on, tool_id, enabled, .. } = &trigger.settings;
        let details = json!({"name": name, "on": on, "tool_id": tool_id, "enabled": enabled});
        let (mut deed, mut secret) = (self.deed().put(&trigger), None);
        if with_new_secret && trigger.is_webhook() {
            let new = signature::new_secret(steadyhand_secrets::random()?);
            secret = Some(new.expose_secret().to_owned());
            deed = deed.put(&self.seal(&trigger.id, new)?);
        }
        deed.audit(caller.email(), action, &trigger.id, details).commit().await?;
        self.show_trigger(trigger, secret).await
    }

    async fn show_trigger(&self, trigger: Trigger, secret: Option<String>) -> Outcome<ShownTrigger> {
        let (mut next_at, mut url) = (None, None);
        let trouble = match &trigger.settings.on {
            Cause::Schedule { cron, time_zone } => Schedule::new(cron, time_zone)
                .map(|schedule| next_at = schedule.after(Time::now()).filter(|_| trigger.is_enabled())),
            Cause::Webhook {} => {
                self.link(&format!("/api/v1/hooks/{}", trigger.id)).await.map(|own| url = Some(own))
            }
            Cause::Folder { path, .. } => self.allowed_folder(path).await.map(drop),
        };
        let last_firing =
            self.team.list(Query { limit: Some(1), ..Firing::of_trigger(&trigger.id) }).await?.pop();
        let last_firing = match last_firing {
            Some(firing) => Some(self.show_firing(firing).await?),
            None => None,
        };
        Ok(ShownTrigger {
            is_failing: self.last_failure(&trigger).await?.is_some(),
            trigger,
            next_at,
            url,
            trouble: trouble.err().map(|why| why.message),
            last_firing,
            secret,
        })
    }
}
