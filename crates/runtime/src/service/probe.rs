//! The decider of a dry run that is dispatched: one action, once.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use steadyhand_core::action::{Action, ActionKind, Aim, Press, Proposal, Purpose, Scroll, Source};
use steadyhand_core::decider::{Decider, Decision, Turn};
use steadyhand_core::page::{Look, Observation, Point};
use steadyhand_core::tool::Tool;
use steadyhand_core::value::{Inputs, Value, fold};
use steadyhand_core::{Code, Problem, Result};

const REASON: &str = "A dry run asked for it.";

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Probe {
    pub kind: ActionKind,
    /// Where `navigate` goes. For any other kind, the page to open first.
    pub url: Option<String>,
    /// What `launch` starts.
    pub app: Option<String>,
    /// The label of the element to act on.
    pub target: Option<String>,
    /// What to type or select, or the key to press.
    pub text: Option<String>,
    pub x: Option<u16>,
    pub y: Option<u16>,
}

impl Probe {
    /// What it would need before it could be done.
    pub(super) fn lacks(&self) -> Option<&'static str> {
        use ActionKind::*;
        let has_target = self.target.is_some() && self.url.is_some();
        match self.kind {
            Upload | Launch => Some("a run of its own"),
            Click if !has_target && self.x.and(self.y).is_none() => {
                Some("`url` and `target`, or `x` and `y`")
            }
            Select | Download | Extract | Submit if !has_target => Some("`url` and `target`"),
            Type | Key | Select if self.text.is_none() => Some("`text`"),
            _ => None,
        }
    }

    /// The same guardrails, with no job to do and no budget to use.
    pub(super) fn tool(&self, tool: &Tool) -> Tool {
        let mut bare = Tool {
            inputs: Default::default(),
            outputs: Default::default(),
            key: Vec::new(),
            verify: None,
            model: None,
            ..tool.clone()
        };
        bare.guardrails.step_budget = bare.guardrails.step_budget.max(3);
        // No real reviewer is troubled by a trial.
        bare.supervision.reviewers.clear();
        bare.access.websites = Some(tool.websites());
        bare
    }

    pub(super) fn decider(self) -> impl Decider {
        Prober {
            has_opened: self.url.is_none(),
            has_acted: matches!(self.kind, ActionKind::Navigate | ActionKind::Finish),
            probe: self,
        }
    }

    fn action(&self, page: &Observation) -> Result<Action<Source>> {
        let is_named = |label: &str| self.target.as_deref().is_some_and(|wanted| fold(wanted) == fold(label));
        let mut named = page.nodes.iter().filter(|node| is_named(node.label()));
        let node =
            named.clone().find(|node| node.role.is_field() || node.role.is_pressable()).or(named.next());
        let needed = || {
            node.ok_or_else(|| {
                Problem::new(Code::TargetNotFound, "Nothing on the page has the label in `target`.")
            })
        };
        let target = self.target.as_ref().map(|_| needed().map(|node| node.target)).transpose()?;
        let text = self.text.clone().unwrap_or_default();
        let at = Point { x: self.x.unwrap_or_default().into(), y: self.y.unwrap_or_default().into() };
        Ok(match self.kind {
            ActionKind::Click | ActionKind::Submit => Action::Click {
                aim: target.map_or(Aim::At(at), Aim::Element),
                press: Press::Single,
                modifiers: String::new(),
            },
            ActionKind::Type => Action::Type { target, value: Source::Literal(Value::Text(text)) },
            ActionKind::Select => {
                Action::Set { target: needed()?.target, value: Source::Literal(Value::Text(text)) }
            }
            ActionKind::Key => Action::Key { target, keys: text },
            ActionKind::Scroll => Action::Scroll { target, way: Scroll::Down },
            ActionKind::Download => Action::Download { target: needed()?.target, output: None },
            ActionKind::Extract => {
                let node = needed()?;
                let value = if node.value.is_empty() { &node.name } else { &node.value };
                Action::Extract {
                    output: "text".to_owned(),
                    value: value.as_str().into(),
                    from: vec![node.target],
                }
            }
            ActionKind::Screenshot => Action::Screenshot,
            _ => Action::Wait { milliseconds: 0 },
        })
    }
}

struct Prober {
    probe: Probe,
    has_opened: bool,
    has_acted: bool,
}

#[async_trait]
impl Decider for Prober {
    fn begin(&mut self, _: &Inputs) {}

    fn look(&self) -> Option<Look> {
        self.has_opened
            .then(|| Look { words: self.probe.target.iter().cloned().collect(), everything: false })
    }

    async fn decide(&mut self, turn: &Turn<'_>) -> Decision {
        let (action, kind) = match turn.failure {
            Some(problem) => return Decision::Fail(problem.clone()),
            None if !std::mem::replace(&mut self.has_opened, true) => (
                Ok(Action::Navigate { url: self.probe.url.clone().unwrap_or_default() }),
                ActionKind::Navigate,
            ),
            None if !std::mem::replace(&mut self.has_acted, true) => {
                (self.probe.action(turn.page), self.probe.kind)
            }
            None => return Decision::Finish,
        };
        let purpose = if kind == ActionKind::Submit { Purpose::Submit } else { Purpose::Browse };
        action.map_or_else(Decision::Fail, |action| {
            Decision::Act(vec![Proposal { purpose, ..Proposal::new(action, REASON) }])
        })
    }
}
