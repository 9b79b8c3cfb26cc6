//! What a planner is told, what it answers, and what it remembers in between.

use crate::ability::{Ability, Withheld};
use crate::english::words;
use crate::plain::Errand;
use crate::transcript::{Call, Entry, PassedOver, spelt};
use serde::{Deserialize, Serialize};
use steadyhand_core::{Code, Problem};

const MOST_UNUSABLE_TOLD: usize = 3;

#[derive(Clone, Copy)]
pub struct Briefing<'a> {
    pub name: &'a str,
    pub description: &'a str,
    pub instructions: &'a str,
    pub recipients: &'a [String],
    pub tools: &'a [Ability],
    pub withheld: &'a [Withheld],
    pub today: jiff::civil::Date,
    /// The last is a message, or a call that has ended.
    pub entries: &'a [Entry],
}

#[derive(Debug, Clone, PartialEq)]
pub struct Step {
    pub reasoning: String,
    pub passed_over: Vec<PassedOver>,
    pub act: Act,
}

/// Any but a call ends the turn.
#[derive(Debug, Clone, PartialEq)]
#[allow(clippy::large_enum_variant, reason = "there is one at a time")]
pub enum Act {
    Call(Call),
    /// For inputs that are missing, or for which tool is meant.
    Ask(String),
    /// For a yes or a no.
    Confirm(String),
    Reply(String),
    Stop(Problem),
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Agenda {
    /// The values of sensitive inputs, which are not to be shown.
    pub secrets: Vec<String>,
    /// The request that is being worked through with no model.
    pub(crate) errand: Option<Errand>,
    /// A model's call that waits for a yes.
    pub(crate) proposed: Option<Call>,
}

impl Agenda {
    pub fn clear(&mut self) {
        (self.errand, self.proposed) = (None, None);
    }

    pub(crate) fn keep_secret(&mut self, text: String) {
        if !text.is_empty() && !self.secrets.contains(&text) {
            self.secrets.push(text);
        }
    }
}

impl Step {
    pub(crate) fn of(act: Act) -> Self {
        Self { reasoning: String::new(), passed_over: Vec::new(), act }
    }
}

impl<'a> Briefing<'a> {
    pub(crate) fn tool(&self, id: &str) -> Option<&'a Ability> {
        self.tools.iter().find(|tool| tool.id == id)
    }

    /// Why a tool that was chosen earlier is not to be had now.
    pub(crate) fn gone(&self, name: &str) -> Problem {
        match self.withheld.iter().find(|withheld| withheld.tool == name) {
            Some(Withheld { why, .. }) => {
                Problem::new(why.code, format!("I did not start {name}. {}", why.message))
            }
            None => {
                Problem::new(Code::NotFound, format!("{name} is no longer among my tools, so I stopped."))
            }
        }
    }

    /// The one that she wants may be among these.
    pub(crate) fn unusable(&self) -> impl Iterator<Item = String> {
        let told = |Withheld { tool, why }: &Withheld| format!("{tool} cannot be used now. {}", why.message);
        self.withheld.iter().take(MOST_UNUSABLE_TOLD).map(told)
    }

    pub(crate) fn no_tool_fits(&self) -> Problem {
        let first = "None of my tools fits that request, so I started none.".to_owned();
        Problem::new(Code::NoToolFits, self.unusable().fold(first, |all, line| format!("{all} {line}")))
    }

    pub(crate) fn passed_over_unseen(&self) -> impl Iterator<Item = PassedOver> {
        self.withheld
            .iter()
            .map(|Withheld { tool, why }| PassedOver { tool: tool.clone(), why: why.message.clone() })
    }
}

/// Shows all that would be sent, and why it is asked.
pub(crate) fn confirmation(call: &Call, doubts: &[String]) -> Act {
    let line = |(name, value): (&String, _)| format!("- {}: {}\n", words(name).join(" "), spelt(value));
    let inputs: String = call.inputs.iter().map(line).collect();
    let with = if inputs.is_empty() { "." } else { " with:" };
    Act::Confirm(format!(
        "{}\nI am about to run {}{with}\n{inputs}Shall I go on? Answer yes or no, or correct a value.",
        doubts.join(" "),
        call.tool
    ))
}
