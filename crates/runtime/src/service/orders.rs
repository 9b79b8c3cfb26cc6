//! What a run and a batch have in common: who asked for which version of what, and under whose account.

use super::Service;
use super::callers::Caller;
use super::fleet::machine_named_by;
use super::people::Person;
use super::queue::BUILT_IN;
use super::reply::{Failure, Outcome, refuse, short_text};
use super::settings::{Settings, Verbosity};
use super::tools::ToolRecord;
use super::versions::Version;
use crate::tool_file::{identity_of, what_changed};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use steadyhand_core::journal::{History, Identity, Journal, digest};
use steadyhand_core::tool::{RunAs, Tool};
use steadyhand_core::{Code, Problem, Result};
use steadyhand_store::Kept;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Order {
    pub agent_id: String,
    pub tool_id: String,
    pub tool_name: String,
    pub tool_version: u32,
    pub requester: String,
    /// Whose credentials and saved sign-ins it uses.
    pub account: String,
    /// `builtin`, a machine's or pool's name, or the executor's host.
    pub machine: String,
    pub model: String,
    /// An author's trial.
    pub test: bool,
    /// Every write is held back.
    pub rehearsal: bool,
    /// Nobody started it, so there is nobody to ask but the tool's reviewers.
    pub unattended: bool,
    pub verbosity: Verbosity,
}

impl Order {
    pub(super) fn parties(&self) -> Vec<String> {
        vec![self.requester.clone(), self.account.clone()]
    }

    pub(super) fn tags(&self, parties: Vec<String>) -> Vec<String> {
        let own = [format!("agent:{}", self.agent_id), format!("tool:{}", self.tool_id)];
        parties.into_iter().map(|party| format!("party:{party}")).chain(own).collect()
    }
}

/// Which version is wanted, and how.
#[derive(Clone, Copy, Default)]
pub(super) struct Manner {
    pub version: Option<u32>,
    pub test: bool,
    pub rehearse: Option<bool>,
    pub unattended: bool,
}

/// Makes a repeated request give what the first one made.
#[derive(Serialize, Deserialize)]
pub(super) struct Repeat {
    /// Of the run or batch.
    id: String,
    key: String,
    request: String,
}

impl Kept for Repeat {
    const KIND: &'static str = "request";

    fn id(&self) -> &str {
        &self.id
    }

    fn alias(&self) -> Option<String> {
        Some(self.key.clone())
    }
}

impl Repeat {
    pub fn of(
        id: &str,
        caller: &Caller,
        key: Option<&str>,
        request: &impl Serialize,
    ) -> Outcome<Option<Self>> {
        let Some(key) = key else { return Ok(None) };
        let key = digest(&json!([caller.email(), short_text("Idempotency-Key", key, 255)?]).to_string());
        let mut request = json!(request);
        request.sort_all_objects();
        Ok(Some(Self { id: id.to_owned(), key, request: digest(&request.to_string()) }))
    }
}

impl Service {
    /// The id of what an earlier request with this key made.
    pub(super) async fn made_before(&self, repeat: Option<&Repeat>) -> Outcome<Option<String>> {
        let Some(repeat) = repeat else { return Ok(None) };
        match self.team.by_alias::<Repeat>(&repeat.key).await? {
            Some(first) if first.request != repeat.request => {
                refuse(Code::Conflict, "That Idempotency-Key was used for another request. Use a new one.")
            }
            first => Ok(first.map(|first| first.id)),
        }
    }

    pub(super) async fn order(
        &self,
        caller: &Caller,
        agent: &str,
        tool: &str,
        manner: Manner,
    ) -> Outcome<(Order, Version)> {
        let record = self.seen_tool(caller, agent, tool).await?;
        let usual = if manner.test { Some(record.latest_version) } else { record.published_version };
        let Some(number) = manner.version.or(usual) else {
            return refuse(
                Code::Conflict,
                "This tool has only drafts. Publish it, or run it with `test: true`.",
            );
        };
        let (is_published, settings) = (record.published_version == Some(number), self.settings().await?);
        if manner.test || !is_published {
            self.own_tool(caller, agent, tool).await?;
        }
        let version = self.version(tool, number).await?;
        let executor = version.sandbox_url.as_ref().map(steadyhand_core::host::site_of);
        let order = Order {
            agent_id: record.agent_id.clone(),
            tool_id: record.id.clone(),
            tool_name: version.tool.name.clone(),
            tool_version: number,
            requester: caller.email().to_owned(),
            account: if version.tool.run_as == RunAs::User { caller.email() } else { &record.maker }
                .to_owned(),
            machine: executor
                .or(machine_named_by(&version.tool).map(str::to_owned))
                .unwrap_or(BUILT_IN.into()),
            model: version.tool.model.clone().unwrap_or_else(|| "builtin".to_owned()),
            test: manner.test,
            rehearsal: manner.rehearse.unwrap_or(manner.test),
            unattended: manner.unattended,
            verbosity: settings.verbosity,
        };
        if settings.is_production() && !is_published && !order.rehearsal {
            return refuse(
                Code::Forbidden,
                "In production only the published version may submit. Rehearse this one, or publish it.",
            );
        }
        self.ensure_allowed(&order, &version, &settings).await?;
        Ok((order, version))
    }

    /// Checked when it is ordered, when it starts, and while it runs. Gives the account's owner.
    pub(super) async fn ensure_allowed(
        &self,
        order: &Order,
        version: &Version,
        settings: &Settings,
    ) -> Result<Person> {
        settings.permit(&version.tool, version.sandbox_url.is_some())?;
        let forbidden = |message: String| Problem::new(Code::Forbidden, message);
        let active = async |email: &str| {
            let person = self.person(email).await?.filter(|person| !person.disabled);
            person.ok_or_else(|| {
                forbidden(format!("The account of {email} is disabled. Ask an administrator."))
            })
        };
        let requester = Caller { person: active(&order.requester).await?, scopes: Vec::new(), pass: None };
        let record =
            self.team.get::<ToolRecord>(&order.tool_id).await?.filter(|record| record.is_seen_by(&requester));
        let record = record.ok_or_else(|| {
            forbidden("The tool was deleted, or is no longer shared. Ask its maker.".to_owned())
        })?;
        if !self.version(&record.id, record.published_version.unwrap_or(version.number)).await?.tool.enabled
            && !order.test
        {
            return Err(Problem::new(
                Code::FeatureDisabled,
                "This tool is turned off. To run it, set `enabled: true`.",
            ));
        }
        if !requester.is_or_administers(&order.account) && !record.sharing.lend_access {
            let message = format!(
                "This tool runs as {}, who has not lent her access. Ask her to share it again.",
                order.account
            );
            return Err(Problem::new(Code::ConsentRequired, message));
        }
        if let Some(machine) = self.machine_of(&version.tool).await? {
            machine.admit(&order.account)?;
        }
        active(&order.account).await
    }

    /// Stops if the tool would no longer see rows that it has filed, until its maker chooses.
    pub(super) async fn register(
        &self,
        caller: &Caller,
        order: &Order,
        tool: &Tool,
        choice: Option<History>,
    ) -> Outcome<()> {
        if choice.is_some() {
            let namesakes: Vec<ToolRecord> = self.team.list(ToolRecord::of_journal(tool.id())).await?;
            if !namesakes.iter().all(|record| record.is_edited_by(caller)) {
                return refuse(
                    Code::Forbidden,
                    "Only someone who may edit every tool with this journal can choose its `history`.",
                );
            }
        }
        // A tool is known by its record, since two makers may well write the same steps.
        let identity = Identity {
            instructions_digest: digest(&order.tool_id),
            ..identity_of(tool, order.tool_id.clone())
        };
        if tool.key.is_empty() {
            return Ok(());
        }
        if let Some(mismatch) = self.home.store.register(&identity, choice).await? {
            let choose =
                "Set `history` to \"keep\" to keep them as filed, or to \"fresh\" to treat every row as new.";
            return Err(Failure::new(Code::HistoryChanged, format!("{} {choose}", what_changed(&mismatch))));
        }
        if choice.is_some() {
            self.deed()
                .audit(caller.email(), "tool.history_chosen", &order.tool_id, json!({"history": choice}))
                .commit()
                .await?;
        }
        Ok(())
    }

    /// The tags that keep a list to what she may see.
    pub(super) async fn sight_of(&self, caller: &Caller) -> Result<Option<String>> {
        let sees_all = caller.is_administrator() || self.settings().await?.share_activity;
        Ok((!sees_all).then(|| format!("party:{}", caller.email())))
    }

    /// A run or batch that she may see.
    pub(super) async fn seen<T: Kept>(&self, caller: &Caller, agent: &str, id: &str) -> Outcome<T> {
        let needed = self.sight_of(caller).await?;
        self.found(id, |record: &T| {
            let tags = record.tags();
            needed.into_iter().chain([format!("agent:{agent}")]).all(|tag| tags.contains(&tag))
        })
        .await
    }

    /// One that she may also stop or settle: shared activity gives no such right.
    pub(super) async fn managed<T: Kept>(&self, caller: &Caller, agent: &str, id: &str) -> Outcome<T> {
        let record: T = self.seen(caller, agent, id).await?;
        if !caller.is_administrator() && !record.tags().contains(&format!("party:{}", caller.email())) {
            return refuse(
                Code::Forbidden,
                "Only those who started it, lent their access or review it may do this.",
            );
        }
        Ok(record)
    }
}
