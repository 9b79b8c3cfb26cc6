//! A tool's versions. Each save makes one, and none ever changes.

use super::Service;
use super::callers::Caller;
use super::reply::{Download, Failure, Outcome, Page, Paging, Time};
use super::tools::{ShownTool, ToolRecord};
use super::vetting::Draft;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use steadyhand_core::Code;
use steadyhand_core::tool::Tool;
use steadyhand_store::{Kept, Query};
use url::Url;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Version {
    id: String,
    pub tool_id: String,
    pub number: u32,
    pub tool: Tool,
    pub sandbox_url: Option<Url>,
    pub saved_by: String,
    pub saved_at: Time,
}

impl Kept for Version {
    const KIND: &'static str = "version";

    fn id(&self) -> &str {
        &self.id
    }

    fn tags(&self) -> Vec<String> {
        Self::of_tool(&self.tool_id).tags
    }
}

fn version_id(tool: &str, number: u32) -> String {
    format!("{tool}.{number:010}")
}

impl Version {
    pub(super) fn new(record: &ToolRecord, tool: Tool, sandbox_url: Option<Url>, by: &Caller) -> Self {
        let (tool_id, number, saved_by) = (record.id.clone(), record.latest_version, by.email().to_owned());
        Self {
            id: version_id(&tool_id, number),
            tool_id,
            number,
            tool,
            sandbox_url,
            saved_by,
            saved_at: Time::now(),
        }
    }

    pub(super) fn with(self, tool: Tool) -> Self {
        Self { tool, ..self }
    }

    pub(super) fn of_tool(tool: &str) -> Query {
        Query { newest_first: true, ..Query::tagged(format!("tool:{tool}")) }
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct VersionChoice {
    /// By default, the latest.
    version: Option<u32>,
}

impl Service {
    pub(super) async fn version(&self, tool: &str, number: u32) -> Outcome<Version> {
        self.found(&version_id(tool, number), |_| true).await
    }

    pub(super) async fn version_seen_by(&self, caller: &Caller, record: &ToolRecord) -> Outcome<Version> {
        let published = record.published_version.filter(|_| !record.is_edited_by(caller));
        self.version(&record.id, published.unwrap_or(record.latest_version)).await
    }

    pub async fn versions(
        &self,
        caller: &Caller,
        agent: &str,
        id: &str,
        paging: &Paging,
    ) -> Outcome<Page<Version>> {
        self.own_tool(caller, agent, id).await?;
        Ok(self.page(Version::of_tool(id), paging).await?)
    }

    /// Publishing an earlier version rolls back to it.
    pub async fn publish(
        &self,
        caller: &Caller,
        agent: &str,
        id: &str,
        choice: VersionChoice,
    ) -> Outcome<ShownTool> {
        let _changing = self.changing().await?;
        let mut record = self.own_tool(caller, agent, id).await?;
        let version = self.version(id, choice.version.unwrap_or(record.latest_version)).await?;
        self.ensure_publishable(&version.tool).await?;
        let details =
            json!({"version": version.number, "was": record.published_version.replace(version.number)});
        self.pass_tool_change(&record, None).await?;
        self.deed().put(&record).audit(caller.email(), "tool.published", id, details).commit().await?;
        Ok(ShownTool::new(record, version, None))
    }

    pub async fn tool_file(
        &self,
        caller: &Caller,
        agent: &str,
        id: &str,
        choice: VersionChoice,
    ) -> Outcome<Download> {
        let record = self.own_tool(caller, agent, id).await?;
        let tool = self.version(id, choice.version.unwrap_or(record.latest_version)).await?.tool;
        let text = serde_saphyr::to_string(&tool).map_err(|error| {
            Failure::new(Code::InvalidTool, format!("The tool cannot be written as YAML: {error}."))
        })?;
        Ok(Download::file(format!("{}.yaml", tool.name), text.into_bytes()))
    }

    /// Saves an author's answer as a new version, which is published if the latest was.
    pub(super) async fn amend(&self, caller: &Caller, id: &str, edit: impl FnOnce(&mut Tool)) -> Outcome<()> {
        let _changing = self.changing().await?;
        let record = self.found(id, |record: &ToolRecord| record.is_edited_by(caller)).await?;
        let Version { mut tool, sandbox_url, number, .. } = self.version(id, record.latest_version).await?;
        edit(&mut tool);
        let draft = Draft {
            tool,
            sandbox_url,
            sandbox_secret: None,
            is_draft: record.published_version != Some(number),
        };
        self.save_version(caller, record, draft).await.map(drop)
    }
}
