//! Tools: saving, showing and sharing them.

use super::callers::{Caller, Role};
use super::people::plain_email;
use super::reply::{Outcome, Page, Paging, Time, refuse};
use super::sealed::Sealed;
use super::settings::merge;
use super::versions::Version;
use super::vetting::{Draft, Warning};
use super::{Service, new_id};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use steadyhand_core::Code;
use steadyhand_core::tool::{RunAs, Tool};
use steadyhand_store::{Kept, Query};
use url::Url;

const MOST_SHARED_WITH: usize = 1000;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct ToolRecord {
    pub id: String,
    pub agent_id: String,
    /// Who made it. With `run_as: maker`, runs use her credentials.
    pub maker: String,
    /// What its record of filed rows belongs to: the tool file's `id`. A new name keeps it.
    pub journal_id: String,
    pub latest_version: u32,
    /// The one that runs use.
    pub published_version: Option<u32>,
    pub sharing: Sharing,
    pub has_sandbox_secret: bool,
    pub created_at: Time,
}

impl Kept for ToolRecord {
    const KIND: &'static str = "tool";

    fn id(&self) -> &str {
        &self.id
    }

    fn tags(&self) -> Vec<String> {
        vec![format!("agent:{}", self.agent_id), format!("journal:{}", self.journal_id)]
    }
}

impl ToolRecord {
    pub(super) fn new(maker: &Caller, agent: &str, tool: &Tool) -> Self {
        Self {
            id: new_id(),
            agent_id: agent.to_owned(),
            maker: maker.email().to_owned(),
            journal_id: tool.id().to_owned(),
            latest_version: 0,
            published_version: None,
            sharing: Sharing::default(),
            has_sandbox_secret: false,
            created_at: Time::now(),
        }
    }

    pub(super) fn of_agent(agent: &str) -> Query {
        Query::tagged(format!("agent:{agent}"))
    }

    pub(super) fn of_journal(journal: &str) -> Query {
        Query::tagged(format!("journal:{journal}"))
    }

    pub(super) fn is_edited_by(&self, caller: &Caller) -> bool {
        caller.person.role >= Role::Maker && caller.is_or_administers(&self.maker)
    }

    pub(super) fn is_seen_by(&self, caller: &Caller) -> bool {
        let is_shared =
            self.sharing.everyone || self.sharing.people.iter().any(|email| email == caller.email());
        caller.is_or_administers(&self.maker) || is_shared && self.published_version.is_some()
    }
}

/// Who may run a tool, besides its maker and administrators.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Sharing {
    pub everyone: bool,
    pub people: Vec<String>,
    /// The maker's yes to their runs using her credentials and saved sign-ins.
    pub lend_access: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct ShownTool {
    #[serde(flatten)]
    record: ToolRecord,
    /// The one shown: the latest to those who may edit it, and otherwise the published one.
    version: u32,
    #[serde(flatten)]
    tool: Tool,
    sandbox_url: Option<Url>,
    /// Only in the reply to a save.
    #[serde(skip_serializing_if = "Option::is_none")]
    warnings: Option<Vec<Warning>>,
}

impl ShownTool {
    pub(super) fn new(record: ToolRecord, version: Version, warnings: Option<Vec<Warning>>) -> Self {
        let Version { number, tool, sandbox_url, .. } = version;
        Self { record, version: number, tool: Tool { id: None, ..tool }, sandbox_url, warnings }
    }
}

/// The tool file's shape, or `yaml` with a tool file's text. It may also carry `sandbox_url`,
/// `sandbox_secret`, and `draft: true` to save without publishing.
#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct ToolBody(pub(super) Map<String, Value>);

impl Service {
    /// With no agent, those of all agents.
    pub async fn tools(
        &self,
        caller: &Caller,
        agent: Option<&str>,
        paging: &Paging,
    ) -> Outcome<Page<ShownTool>> {
        if let Some(agent) = agent {
            self.agent(caller, agent).await?;
        }
        let query = agent.map(ToolRecord::of_agent).unwrap_or_default();
        let page = self.page_of(query, paging, |record: &ToolRecord| record.is_seen_by(caller)).await?;
        page.then(|record| self.show_tool(caller, record)).await
    }

    pub async fn tool(&self, caller: &Caller, agent: &str, id: &str) -> Outcome<ShownTool> {
        self.show_tool(caller, self.seen_tool(caller, agent, id).await?).await
    }

    async fn show_tool(&self, caller: &Caller, record: ToolRecord) -> Outcome<ShownTool> {
        let version = self.version_seen_by(caller, &record).await?;
        Ok(ShownTool::new(record, version, None))
    }

    pub(super) async fn seen_tool(&self, caller: &Caller, agent: &str, id: &str) -> Outcome<ToolRecord> {
        self.found(id, |record: &ToolRecord| record.agent_id == agent && record.is_seen_by(caller)).await
    }

    pub(super) async fn own_tool(&self, caller: &Caller, agent: &str, id: &str) -> Outcome<ToolRecord> {
        let record = self.seen_tool(caller, agent, id).await?;
        if !record.is_edited_by(caller) {
            return refuse(
                Code::Forbidden,
                format!("Only {} or an administrator may do this with the tool.", record.maker),
            );
        }
        Ok(record)
    }

    pub async fn add_tool(&self, caller: &Caller, agent: &str, body: ToolBody) -> Outcome<ShownTool> {
        let agent = self.own_agent(caller, agent).await?;
        let draft = self.read_draft(body, None).await?;
        let record = ToolRecord::new(caller, &agent.id, &draft.tool);
        self.save_version(caller, record, draft).await
    }

    /// With `is_patch`, the body is a JSON merge patch: of the published version, or for a draft of the latest.
    pub async fn change_tool(
        &self,
        caller: &Caller,
        (agent, id): (&str, &str),
        mut body: ToolBody,
        is_patch: bool,
    ) -> Outcome<ShownTool> {
        let record = self.own_tool(caller, agent, id).await?;
        if is_patch && !body.0.contains_key("yaml") {
            let secret = body.0.shift_remove_entry("sandbox_secret");
            let is_draft =
                *body.0.entry("draft").or_insert(record.published_version.is_none().into()) == true;
            let base = record.published_version.filter(|_| !is_draft).unwrap_or(record.latest_version);
            let mut merged = json!(ShownTool::new(record.clone(), self.version(id, base).await?, None));
            merge(&mut merged, body.0.into());
            body.0 = merged.as_object().cloned().unwrap_or_default().into_iter().chain(secret).collect();
        }
        let draft = self.read_draft(body, Some(&record)).await?;
        let _changing = self.changing().await?;
        self.save_version(caller, self.own_tool(caller, agent, id).await?, draft).await
    }

    pub(super) async fn save_version(
        &self,
        caller: &Caller,
        mut record: ToolRecord,
        draft: Draft,
    ) -> Outcome<ShownTool> {
        let Draft { mut tool, sandbox_url, sandbox_secret, is_draft } = draft;
        // Her runs would hand other people's passwords to an executor of the maker's choosing.
        if sandbox_url.is_some() && tool.run_as == RunAs::User && !caller.is_administrator() {
            return refuse(
                Code::Forbidden,
                "Only an administrator may give a `run_as: user` tool an executor.",
            );
        }
        record.journal_id = tool.id.take().unwrap_or(record.journal_id);
        tool.id = Some(record.journal_id.clone()).filter(|id| *id != tool.name);
        record.latest_version += 1;
        let mut deed = self.deed();
        let is_weak = sandbox_secret.iter().flatten().any(|secret| secret.chars().count() < 16);
        if let Some(secret) = sandbox_secret {
            record.has_sandbox_secret = secret.is_some();
            deed = match secret {
                Some(secret) => deed.put(&self.seal(&record.id, secret)?),
                None => deed.remove::<Sealed>(&record.id),
            };
        }
        let version = Version::new(&record, tool, sandbox_url, caller);
        if !is_draft {
            self.ensure_publishable(&version.tool).await?;
            record.published_version = Some(version.number);
            self.pass_tool_change(&record, Some(&version.tool)).await?;
        }
        let warnings = self.warnings(&record, &version, is_weak).await?;
        let details = json!({"name": version.tool.name, "version": version.number, "published": !is_draft});
        deed.put(&record)
            .put(&version)
            .audit(caller.email(), "tool.saved", &record.id, details)
            .commit()
            .await?;
        Ok(ShownTool::new(record, version, Some(warnings)))
    }

    /// Its runs and its journal stay.
    pub async fn remove_tool(&self, caller: &Caller, agent: &str, id: &str) -> Outcome<ShownTool> {
        let _changing = self.changing().await?;
        let shown = self.show_tool(caller, self.own_tool(caller, agent, id).await?).await?;
        let versions: Vec<Version> = self.team.list(Version::of_tool(id)).await?;
        let deed = self.deed().remove::<ToolRecord>(id).remove::<Sealed>(id).remove_all(&versions);
        deed.audit(caller.email(), "tool.removed", id, json!({"name": shown.tool.name})).commit().await?;
        Ok(shown)
    }

    pub async fn share_tool(
        &self,
        caller: &Caller,
        agent: &str,
        id: &str,
        mut sharing: Sharing,
    ) -> Outcome<ShownTool> {
        let _changing = self.changing().await?;
        let mut record = self.own_tool(caller, agent, id).await?;
        if sharing.people.len() > MOST_SHARED_WITH {
            return refuse(
                Code::InvalidInput,
                "A tool is shared with 1,000 people at most. Share it with everyone.",
            );
        }
        sharing.people = sharing.people.iter().map(|email| plain_email(email)).collect();
        let is_shared = sharing.everyone || !sharing.people.is_empty();
        let runs_as = self.version_seen_by(caller, &record).await?.tool.run_as;
        if is_shared && runs_as == RunAs::Maker && !sharing.lend_access {
            let message = "This tool runs as its maker, so sharing it lends her credentials and sign-ins. \
                           Say yes with `lend_access: true`, or set `run_as: user`.";
            return refuse(Code::ConsentRequired, message);
        }
        if sharing.lend_access && caller.email() != record.maker {
            return refuse(Code::ConsentRequired, format!("Only {} can lend her own access.", record.maker));
        }
        record.sharing = sharing;
        self.pass_tool_change(&record, None).await?;
        self.deed()
            .put(&record)
            .audit(caller.email(), "tool.shared", id, json!(record.sharing))
            .commit()
            .await?;
        self.show_tool(caller, record).await
    }
}
