//! An organisation's rules, which hold for every tool and which no maker can loosen.

use crate::action::ActionKind;
use crate::cost::Limit;
use crate::gate::Policy;
use crate::host::HostPattern;
use crate::mcp::McpRules;
use crate::reach::Reach;
use crate::shape::Shape;
use crate::tool::Tool;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What is not set is left to each tool.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Rules {
    /// The only hosts whose pages may be opened.
    pub websites: Option<Vec<HostPattern>>,
    /// The only apps that may be used.
    pub apps: Option<Vec<String>>,
    /// The only models that may be named: PROVIDER/MODEL, or PROVIDER/* for all of one provider's.
    pub models: Option<Vec<String>>,
    pub enforce_https: bool,
    pub blocked_actions: Vec<ActionKind>,
    pub require_confirmation: Vec<ActionKind>,
    /// Where `submit` is blocked or confirmed here, only these count as reads, and a tool's own marks do not.
    #[schemars(with = "Vec<String>")]
    pub reads: Vec<Shape>,
    pub step_budget: Option<u32>,
    pub run_limit: Limit,
    pub batch_limit: Limit,
    pub mcp: McpRules,
}

/// What a server sets over a tool. The command line sets nothing.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Bounds {
    pub rules: Rules,
    pub reach: Option<Reach>,
}

impl Rules {
    /// Then marking a request as a read would get round them.
    pub fn govern_writes(&self) -> bool {
        self.blocked_actions.iter().chain(&self.require_confirmation).any(|kind| *kind == ActionKind::Submit)
    }

    pub fn allow_host(&self, host: &str) -> bool {
        self.websites.as_ref().is_none_or(|allowed| allowed.iter().any(|pattern| pattern.covers_host(host)))
    }

    pub fn allow_model(&self, model: &str) -> bool {
        let model = model.to_lowercase();
        let covers = |entry: &String| match entry.to_lowercase().strip_suffix('*') {
            Some(start) => model.starts_with(start),
            None => entry.eq_ignore_ascii_case(&model),
        };
        self.models.as_ref().is_none_or(|allowed| allowed.iter().any(covers))
    }

    pub fn cap_spending(&self, tool: &mut Tool) {
        tool.guardrails.run_limit = tool.guardrails.run_limit.within(self.run_limit);
        tool.guardrails.batch_limit = tool.guardrails.batch_limit.within(self.batch_limit);
    }
}

impl Bounds {
    pub fn policy_for(&self, tool: &Tool) -> Policy {
        let (mut policy, rules) = (Policy::of(tool), &self.rules);
        policy.enforce_https |= rules.enforce_https;
        policy.blocked.extend(&rules.blocked_actions);
        policy.confirmed.extend(&rules.require_confirmation);
        policy.step_budget = policy.step_budget.min(rules.step_budget.unwrap_or(u32::MAX));
        if rules.govern_writes() {
            policy.reads.clone_from(&rules.reads);
        }
        Policy { bounds: self.clone(), ..policy }
    }
}
