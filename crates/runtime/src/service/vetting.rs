//! Reads a tool that is being saved, and says what is wrong with it.

use super::Service;
use super::advice::reworded_text;
use super::callers::Role;
use super::people::plain_email;
use super::reply::{Failure, Outcome, refuse};
use super::tools::{ToolBody, ToolRecord};
use super::versions::Version;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value, json};
use steadyhand_core::action::ActionKind;
use steadyhand_core::courier::Courier;
use steadyhand_core::secrets::Secrets;
use steadyhand_core::tool::{self, Finding, RunAs, Tool};
use steadyhand_core::{Code, Result};
use steadyhand_outbound::Http;
use url::Url;

/// What a shown tool has beyond the tool file's shape, so that one can be sent back as it came.
const SHOWN_ONLY: [&str; 10] = [
    "agent_id",
    "maker",
    "journal_id",
    "latest_version",
    "published_version",
    "sharing",
    "has_sandbox_secret",
    "created_at",
    "version",
    "warnings",
];

pub(super) struct Draft {
    pub tool: Tool,
    pub sandbox_url: Option<Url>,
    /// The outer `None` keeps the one that is stored.
    pub sandbox_secret: Option<Option<String>>,
    pub is_draft: bool,
}

/// What would stop a run.
#[derive(Serialize, JsonSchema)]
pub struct Warning {
    code: Code,
    message: String,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct Checked {
    /// `None` if it cannot be read at all.
    tool: Option<Tool>,
    /// Each with its `part`, `text`, `read_as` and `understood`.
    steps: Vec<Value>,
    websites: Vec<String>,
    findings: Vec<Finding>,
}

/// The tool, and its file's text if it came as that.
fn read_tool(mut body: Map<String, Value>) -> std::result::Result<(Tool, String), Vec<Finding>> {
    body.retain(|name, _| {
        !SHOWN_ONLY.contains(&name.as_str()) && !name.starts_with("sandbox_") && name != "draft"
    });
    match body.get("yaml") {
        Some(Value::String(text)) if body.len() == 1 => Ok((tool::parse(text)?, text.clone())),
        _ => Ok((tool::from_json(&body.into())?, String::new())),
    }
}

fn findings_of(tool: &Tool, source: &str) -> Vec<Finding> {
    let reworded =
        |finding: Finding| Finding { hint: reworded_text(&finding.hint, Code::InvalidTool), ..finding };
    steadyhand_reader::check(tool, source).into_iter().map(reworded).collect()
}

fn faulty(findings: Vec<Finding>) -> Failure {
    let first: Vec<String> = findings.iter().take(3).map(ToString::to_string).collect();
    Failure::new(Code::InvalidTool, reworded_text(&first.join(" "), Code::InvalidTool))
        .with(json!({"findings": findings}))
}

impl Service {
    /// Saves nothing.
    pub async fn check_tool(&self, ToolBody(body): ToolBody) -> Outcome<Checked> {
        let checking = move || {
            Ok(match read_tool(body) {
                Ok((tool, source)) => Checked {
                    steps: steadyhand_reader::explain(&tool, &source)
                        .iter()
                        .map(|step| json!(step))
                        .collect(),
                    websites: tool.websites().into_iter().map(String::from).collect(),
                    findings: findings_of(&tool, &source),
                    tool: Some(tool),
                },
                Err(findings) => Checked { findings, ..Checked::default() },
            })
        };
        Ok(super::off_the_loop(checking).await?)
    }

    /// The models that a tool may name.
    pub async fn models(&self) -> Outcome<Vec<Value>> {
        let (settings, mut models) = (self.settings().await?, self.home.models()?.list());
        for model in &mut models {
            model.allowed &= settings.external_models && settings.policy.allow_model(&model.card.name);
        }
        Ok(models.iter().map(|model| json!(model)).collect())
    }

    pub(super) async fn read_draft(
        &self,
        ToolBody(mut body): ToolBody,
        old: Option<&ToolRecord>,
    ) -> Outcome<Draft> {
        if old.is_some_and(|old| body.get("id") == Some(&old.id.clone().into())) {
            body.shift_remove("id");
        }
        let settings = self.settings().await?;
        let sandbox_url = match body.shift_remove("sandbox_url").filter(|url| !url.is_null()) {
            None => None,
            Some(written) => {
                let invalid = |why: String| {
                    Failure::new(
                        Code::InvalidSandboxUrl,
                        format!("`sandbox_url` cannot be used: {}.", why.trim_end_matches('.')),
                    )
                    .with(json!({"reason": why}))
                };
                let url = Url::parse(written.as_str().unwrap_or_default());
                let url = url.map_err(|error| invalid(format!("it is not a full address ({error})")))?;
                Http::new(self.reach(&settings))?.vet(&url).await.map_err(invalid)?;
                Some(url)
            }
        };
        let sandbox_secret = match body.shift_remove("sandbox_secret") {
            None => None,
            Some(Value::Null) => Some(None),
            Some(Value::String(secret)) if (1..=1024).contains(&secret.len()) => Some(Some(secret)),
            Some(_) => {
                return refuse(
                    Code::InvalidTool,
                    "`sandbox_secret` is a text of up to 1,024 bytes, or null to remove it.",
                );
            }
        };
        let Some(is_draft) = body.get("draft").map_or(Some(false), Value::as_bool) else {
            return refuse(Code::InvalidTool, "`draft` is true or false.");
        };
        if let Some(stray) = body.keys().find(|name| name.starts_with("sandbox_")) {
            return refuse(
                Code::InvalidTool,
                format!("`{stray}` is no key of a tool. Write sandbox_url or sandbox_secret."),
            );
        }
        let (tool, _) = read_tool(body).map_err(faulty)?;
        if sandbox_url.is_some() && super::fleet::machine_named_by(&tool).is_some() {
            return refuse(
                Code::InvalidTool,
                "A tool runs on a `machine` or at a `sandbox_url`. Take one of them off.",
            );
        }
        if [Some(&tool.instructions), tool.verify.as_ref()]
            .into_iter()
            .flatten()
            .any(|steps| !tool::find_passwords(steps).is_empty())
        {
            let message = "The steps hold a password, so nothing was saved. Write just \"sign in\", and store it under Credentials.";
            return refuse(Code::InvalidTool, message);
        }
        settings.permit_model(&tool)?;
        tool.model.iter().try_for_each(|model| self.home.models()?.permit(model))?;
        Ok(Draft { tool, sandbox_url, sandbox_secret, is_draft })
    }

    pub(super) async fn ensure_publishable(&self, tool: &Tool) -> Outcome<()> {
        let errors: Vec<Finding> = findings_of(tool, "").into_iter().filter(Finding::is_error).collect();
        if errors.is_empty() || !self.settings().await?.is_production() {
            Ok(())
        } else {
            Err(faulty(errors))
        }
    }

    pub(super) async fn warnings(
        &self,
        record: &ToolRecord,
        version: &Version,
        has_weak_secret: bool,
    ) -> Result<Vec<Warning>> {
        let (tool, settings) = (&version.tool, self.settings().await?);
        let mut warnings: Vec<(Code, String)> =
            findings_of(tool, "").iter().map(|finding| (Code::InvalidTool, finding.to_string())).collect();
        let unusable =
            settings.permit(tool, version.sandbox_url.is_some()).and(self.home.model_of(tool).map(drop));
        warnings.extend(unusable.err().map(|problem| (problem.code, problem.message)));
        if version.sandbox_url.is_some() && !record.has_sandbox_secret {
            warnings.push((Code::ExecutorFailed, super::work::NO_SANDBOX_SECRET.to_owned()));
        }
        let plan = steadyhand_reader::parse(&tool.instructions, tool);
        let signs_in = plan
            .all_steps()
            .iter()
            .any(|step| matches!(step.command, steadyhand_reader::plan::Command::SignIn(_)));
        if signs_in && tool.credentials.as_ref().is_none_or(Vec::is_empty) {
            let message =
                "It signs in, and may use only the credentials that it lists. Name one under `credentials`.";
            warnings.push((Code::CredentialNoMatch, message.to_owned()));
        }
        let unreachable = match self.machine_of(tool).await {
            Ok(Some(machine)) if tool.run_as == RunAs::Maker => machine.admit(&record.maker).err(),
            found => found.err(),
        };
        warnings.extend(unreachable.map(|problem| (problem.code, problem.message)));
        let namesakes: Vec<ToolRecord> = self.team.list(ToolRecord::of_journal(&record.journal_id)).await?;
        if namesakes.iter().any(|other| other.maker != record.maker) {
            let message = "Another maker's tool has this name or `id`, so on the same site each skips the rows that the \
                           other has filed. If this is another job, give it an `id` of its own.";
            warnings.push((Code::Conflict, message.to_owned()));
        }
        if has_weak_secret {
            warnings.push((
                Code::ExecutorFailed,
                "`steadyhand sandbox` takes no secret under 16 characters.".to_owned(),
            ));
        }
        for site in
            tool.websites().into_iter().map(String::from).filter(|site| !settings.policy.allow_host(site))
        {
            warnings.push((
                Code::DomainNotAllowed,
                format!("{site} is not among the websites that your organisation allows."),
            ));
        }
        if let (RunAs::Maker, Some(maker)) = (tool.run_as, self.person(&record.maker).await?) {
            let stored = self.credentials_of(&maker)?.list().await?;
            let is_missing = |name: &&String| !stored.iter().any(|own| own.name.eq_ignore_ascii_case(name));
            for name in tool.credentials.iter().flatten().filter(is_missing) {
                warnings.push((
                    Code::CredentialNoMatch,
                    format!("{} has stored no credential called \"{name}\".", maker.email),
                ));
            }
        }
        warnings.extend(
            self.supervision_warnings(tool, &self.bounds(&settings).policy_for(tool).confirmed).await?,
        );
        Ok(warnings.into_iter().map(|(code, message)| Warning { code, message }).collect())
    }

    async fn supervision_warnings(
        &self,
        tool: &Tool,
        confirmed: &[ActionKind],
    ) -> Result<Vec<(Code, String)>> {
        let (reviewers, may_ask) =
            (&tool.supervision.reviewers, !confirmed.is_empty() || tool.model.is_some());
        let mut warnings = Vec::new();
        if may_ask && reviewers.is_empty() {
            let message = "It has no reviewers, so it asks whoever starts it, and an unattended run that must ask is blocked.";
            warnings.push((Code::NoReviewers, message.to_owned()));
        }
        if may_ask && !reviewers.is_empty() && tool.run_as == RunAs::User {
            let message = "It runs as each user, so a run that must ask is blocked unless that user is among its reviewers.";
            warnings.push((Code::OwnerNotReviewer, message.to_owned()));
        }
        for email in reviewers {
            let person = self.person(&plain_email(email)).await?;
            if person.is_none_or(|person| {
                person.disabled || person.role < Role::Reviewer && tool.run_as == RunAs::Maker
            }) {
                warnings.push((
                    Code::Forbidden,
                    format!("{email} cannot answer until she has an account with the role reviewer."),
                ));
            }
        }
        Ok(warnings)
    }
}
