//! Asks the gate about one action, as a run would, and may then do it.

use super::callers::Caller;
use super::orders::Manner;
use super::probe::Probe;
use super::queue::{Task, Work};
use super::reply::{Outcome, refuse};
use super::sessions::{Session, SessionDetail};
use super::{SECOND, Service, new_id};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use steadyhand_core::Code;
use steadyhand_core::action::ActionKind;
use steadyhand_core::gate::{Effect, Policy, Verdict};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DryRun {
    action: Probe,
    /// True by default: an allowed action is then done once, marked as a test.
    dispatch: Option<bool>,
}

#[derive(PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Decision {
    Allow,
    RequireConfirmation,
    Deny,
}

#[derive(Serialize, JsonSchema)]
pub struct DryRunResult {
    decision: Decision,
    code: Option<Code>,
    message: Option<String>,
    dispatched: bool,
    /// The test run that did it.
    session: Option<SessionDetail>,
}

fn verdict(policy: &Policy, probe: &Probe) -> Verdict {
    let decide = |kind, address| policy.decide(&Effect::Action { kind, taken: 0, address, secret: None });
    let page = probe.url.as_deref().map(|url| policy.decide(&Effect::Landing(url)));
    match (probe.kind, page) {
        (ActionKind::Navigate, _) => decide(probe.kind, probe.url.as_deref()),
        (ActionKind::Launch, _) => decide(probe.kind, probe.app.as_deref()),
        (_, Some(Verdict::Deny(problem))) => Verdict::Deny(problem),
        _ => decide(probe.kind, None),
    }
}

impl Service {
    /// About the latest version.
    pub async fn dry_run(
        self: &std::sync::Arc<Self>,
        caller: &Caller,
        agent: &str,
        tool: &str,
        DryRun { action, dispatch }: DryRun,
    ) -> Outcome<DryRunResult> {
        let record = self.own_tool(caller, agent, tool).await?;
        if action.kind == ActionKind::Navigate && action.url.is_none() {
            return refuse(Code::InvalidInput, "`navigate` needs a `url`.");
        }
        let (version, settings) = (self.version(tool, record.latest_version).await?, self.settings().await?);
        let permitted = settings.permit(&version.tool, version.sandbox_url.is_some());
        let policy = self.bounds(&settings).policy_for(&version.tool);
        let (decision, code, message) =
            match permitted.map_or_else(Verdict::Deny, |()| verdict(&policy, &action)) {
                Verdict::Allow => (Decision::Allow, None, None),
                Verdict::RequireConfirmation => (Decision::RequireConfirmation, None, None),
                Verdict::Deny(problem) => (Decision::Deny, Some(problem.code), Some(problem.message)),
            };
        let result = DryRunResult { decision, code, message, dispatched: false, session: None };
        if result.decision != Decision::Allow || dispatch == Some(false) {
            return Ok(result);
        }
        if let Some(lack) = action.lacks() {
            return Ok(DryRunResult {
                message: Some(format!("It was not done, since that takes {lack}.")),
                ..result
            });
        }
        // Production lets no draft submit, and a dry run has nobody to wait for.
        let rehearse = settings.is_production() && record.published_version != Some(version.number);
        let manner =
            Manner { version: Some(version.number), test: true, rehearse: Some(rehearse), unattended: true };
        let (order, _) = self.order(caller, agent, tool, manner).await?;
        let session = Session::new(new_id(), order, format!("Dry run: {}", action.kind));
        let deed =
            self.deed().put(&session).audit(caller.email(), "run.queued", &session.id, json!(session.order));
        self.enqueue(deed, Work::new(&session.id, &session.order, 1), &Task::Probe(action), None).await?;
        self.await_end::<Session>(&session.id, 60 * SECOND).await?;
        let mut detail = self.session(caller, agent, &session.id).await?;
        if detail.shown.session.status.is_active() {
            detail = self.cancel_session(caller, agent, &session.id).await?;
        }
        let dispatched = detail.shown.session.started_at.is_some();
        let message =
            (!dispatched).then(|| "It was not done, since no browser came free. Try again.".to_owned());
        Ok(DryRunResult { dispatched, message, session: Some(detail), ..result })
    }
}
