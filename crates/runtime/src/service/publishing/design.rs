//! Describes one of our own agents as the exposure review's design, and reviews it against its live servers.

use super::{Publication, PublicationSettings};
use crate::service::callers::{Caller, Role};
use crate::service::mcp::{Definition, McpAuth, McpServer};
use crate::service::reply::{Failure, Outcome};
use crate::service::tools::ToolRecord;
use crate::service::{Service, Settings};
use futures_util::future::join_all;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};
use steadyhand_core::gate::{Effect, Verdict};
use steadyhand_core::host::HostPattern;
use steadyhand_core::mcp::Access;
use steadyhand_core::secrets::Secrets;
use steadyhand_core::tool::{RunAs, Tool};
use steadyhand_core::{Code, Result};
use steadyhand_exposure::{Input, Platform, Review, ServedTool, Severity, Snapshot};

#[derive(Serialize, JsonSchema)]
pub struct Exposure {
    #[serde(flatten)]
    pub review: Review,
    /// Whether an error stops publishing.
    is_production: bool,
    #[serde(skip)]
    pub design: Input,
    #[serde(skip)]
    pub snapshot: Input,
}

/// As a snapshot has it.
pub fn served_tool(Definition { name, description, input_schema, .. }: Definition) -> ServedTool {
    ServedTool { name, description, input_schema }
}

/// What is reviewed. It need not have been saved.
#[derive(Default)]
pub(in crate::service) struct Parts {
    /// Each with what it serves.
    pub servers: Vec<(McpServer, Result<Vec<Definition>>)>,
    pub tools: Vec<(ToolRecord, Tool)>,
}

impl Service {
    /// As it is published now.
    pub async fn exposure(&self, caller: &Caller, agent: &str) -> Outcome<Exposure> {
        self.review_agent(caller, agent, None).await
    }

    /// In production, an error fails it.
    pub(in crate::service) async fn pass_review(
        &self,
        caller: &Caller,
        agent: &str,
        planned: Option<&PublicationSettings>,
    ) -> Outcome<Review> {
        let Exposure { review, is_production, .. } = self.review_agent(caller, agent, planned).await?;
        let Some(first) = review.findings.iter().find(|own| is_production && own.severity == Severity::Error)
        else {
            return Ok(review);
        };
        let message = format!(
            "In production the exposure review must find no error, and it found {}, so nothing was changed. The first is {} on {}: {}",
            review.errors, first.rule, first.target, first.message
        );
        Err(Failure::new(Code::ReviewFailed, message).with(review))
    }

    async fn review_agent(
        &self,
        caller: &Caller,
        agent: &str,
        planned: Option<&PublicationSettings>,
    ) -> Outcome<Exposure> {
        self.own_agent(caller, agent).await?;
        let servers = self.mcp_servers_of(agent).await?;
        let lists = join_all(servers.iter().map(|server| self.served_mcp_tools(caller, server))).await;
        let mut parts = Parts { servers: servers.into_iter().zip(lists).collect(), tools: Vec::new() };
        for record in self.team.list::<ToolRecord>(ToolRecord::of_agent(agent)).await? {
            parts.tools.extend(self.published_tool(&record).await?.map(|tool| (record, tool)));
        }
        self.review_parts(agent, parts, planned).await
    }

    pub(super) async fn published_tool(&self, record: &ToolRecord) -> Outcome<Option<Tool>> {
        let Some(number) = record.published_version else { return Ok(None) };
        Ok(Some(self.version(&record.id, number).await?.tool))
    }

    /// With nothing `planned`, for those whom the agent is published for now.
    pub(in crate::service) async fn review_parts(
        &self,
        agent: &str,
        mut parts: Parts,
        planned: Option<&PublicationSettings>,
    ) -> Outcome<Exposure> {
        let (settings, published) = (self.settings().await?, self.team.get::<Publication>(agent).await?);
        let audience = planned.or(published.as_ref().map(|own| &own.settings));
        parts.tools.retain(|(_, tool)| tool.enabled);
        let warnings = match audience {
            Some(audience) => self.surprises_for(audience, &parts).await?,
            None => Vec::new(),
        };
        let (mut servers, mut entries, mut snapshot) = (Vec::new(), Vec::new(), Snapshot::default());
        for (server, served) in parts.servers {
            servers.push(self.describe_server(&server, &served, &settings));
            snapshot
                .servers
                .extend(served.ok().map(|tools| (server.name, tools.into_iter().map(served_tool).collect())));
        }
        for (record, tool) in &parts.tools {
            entries.push(self.describe_tool(record, tool, &settings).await?);
        }
        let mut design = json!({
            "schemaVersion": 1, "environment": settings.environment, "policy": {}, "mcpServers": servers, "computerUse": entries,
        });
        // A report is written anew only when its inputs differ.
        if !warnings.is_empty() {
            design["publication"] = json!(warnings);
        }
        let design = Input::of("design.json", &design);
        let mut review = steadyhand_exposure::review(&design.design()?, &snapshot, Platform::Steadyhand);
        for (rule, target, message) in warnings {
            review.note(Severity::Warning, rule, &target, message);
        }
        let snapshot = Input::of("snapshot.json", &snapshot);
        Ok(Exposure { review, is_production: settings.is_production(), design, snapshot })
    }

    /// Where those whom it is published for get more, or less, than its owner may think. Each has its rule and target.
    async fn surprises_for(
        &self,
        audience: &PublicationSettings,
        parts: &Parts,
    ) -> Result<Vec<(&'static str, String, String)>> {
        let mut found = Vec::new();
        for (server, _) in
            parts.servers.iter().filter(|(own, _)| audience.is_for_others() && own.reviewers.is_empty())
        {
            for pin in server.pins.iter().filter(|pin| pin.access == Access::Write) {
                let message = "Everyone whom the agent is published for may ask for this write, and it has no \
                               reviewers, so each call waits for the agent's owner. Name who approves writes.";
                found.push(("M9", format!("{}/{}", server.name, pin.definition.name), message.to_owned()));
            }
        }
        for (record, tool) in parts.tools.iter().filter(|(record, _)| !record.sharing.everyone) {
            let mut lacking = audience.everyone.then_some("everyone");
            for email in audience
                .people
                .iter()
                .filter(|own| **own != record.maker && !record.sharing.people.contains(own))
            {
                if lacking.is_none()
                    && self.person(email).await?.is_none_or(|person| person.role < Role::Administrator)
                {
                    lacking = Some(email);
                }
            }
            found.extend(lacking.map(|whom| {
                let message = format!(
                    "The agent is published for {whom}, but this tool is not shared so widely. Share it, or the agent must do without it."
                );
                ("C4", tool.name.clone(), message)
            }));
        }
        Ok(found)
    }

    fn describe_server(
        &self,
        server: &McpServer,
        served: &Result<Vec<Definition>>,
        settings: &Settings,
    ) -> Value {
        let auth = match &server.auth {
            McpAuth::None => json!({"type": "none"}),
            McpAuth::Header { .. } | McpAuth::Query { .. } => json!({"type": "apiKey"}),
            McpAuth::Oauth(oauth) => json!({"type": "oauth2", "scopes": oauth.scopes}),
        };
        let verdict =
            self.bounds(settings).policy_for(&Tool::default()).decide(&Effect::McpServer(&server.url));
        let reviews = server.pins.iter().filter(|pin| pin.reviewed_by.is_some()).map(|pin| {
            let name = &pin.definition.name;
            let has_changed = served.iter().flatten().any(|now| now.name == *name && *now != pin.definition);
            // The gate has every write wait for a person.
            json!({"name": name, "access": pin.access, "approvalGate": true, "approvedSha256": pin.fingerprint, "hasChanged": has_changed})
        });
        json!({
            "name": server.name,
            "url": &server.url[..url::Position::AfterPath],
            "urlAllowed": !matches!(verdict, Verdict::Deny(_)),
            "whyUnlisted": served.as_ref().err().map(|problem| &problem.message),
            "transport": "streamable",
            "auth": auth,
            "allowAll": server.allow_all,
            "enabledTools": server.pins.iter().map(|pin| &pin.definition.name).collect::<Vec<_>>(),
            "toolReview": reviews.collect::<Vec<_>>(),
        })
    }

    async fn describe_tool(&self, record: &ToolRecord, tool: &Tool, settings: &Settings) -> Result<Value> {
        let (websites, mut stored) = (tool.websites(), Vec::new());
        if let Some(maker) = self.person(&record.maker).await?.filter(|_| tool.run_as == RunAs::Maker) {
            let credentials = self.credentials_of(&maker)?;
            let is_named =
                |name: &str| tool.credentials.iter().flatten().any(|own| own.eq_ignore_ascii_case(name));
            for info in credentials.list().await?.into_iter().filter(|info| is_named(&info.name)) {
                let store = if credentials.is_in_a_vault(&info.name) { "keyVault" } else { "internal" };
                // Our entries may have wildcards, which the rule does not read.
                let domain = info.site.as_ref().map(|site| {
                    let overlaps = |own: &&HostPattern| {
                        site.covers_host(&own.to_string()) || own.covers_host(&site.to_string())
                    };
                    websites.iter().find(overlaps).unwrap_or(site)
                });
                let kind = if domain.is_some() { "Website" } else { "App" };
                stored
                    .push(json!({"type": kind, "loginDomain": domain, "appName": info.app, "store": store}));
            }
        }
        let reviewers = self.able_reviewers(tool).await?;
        // Whoever owns the connection is each user in turn, and the built-in administrator may answer any review.
        let has_one_owner = tool.run_as == RunAs::Maker && record.maker.contains('@');
        Ok(json!({
            "name": tool.name,
            "useCase": tool.use_case,
            "machine": {},
            "credentials": tool.run_as,
            "agentShared": record.sharing.everyone || !record.sharing.people.is_empty(),
            "accessControl": {"enabled": true, "websites": websites, "apps": tool.access.apps},
            "enforceHttps": self.bounds(settings).policy_for(tool).enforce_https,
            "storedCredentials": stored,
            "humanSupervision": {
                "connectionOwner": if has_one_owner { Some(&record.maker) } else { reviewers.first() },
                "reviewers": reviewers,
            },
            "model": {},
            "logging": {},
        }))
    }
}
