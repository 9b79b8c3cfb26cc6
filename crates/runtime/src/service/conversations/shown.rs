//! A conversation as people see it: its transcript, and a map of what it did.

use super::record::{Conversation, Held, Thread};
use crate::service::Service;
use crate::service::callers::Caller;
use crate::service::reply::Time;
use crate::service::reviews::Review;
use crate::service::settings::Verbosity;
use schemars::JsonSchema;
use serde::Serialize;
use steadyhand_agent::{Entry, Kind};
use steadyhand_core::Result;
use steadyhand_core::evidence::Status;

#[derive(Serialize, JsonSchema)]
pub struct ConversationDetail {
    #[serde(flatten)]
    pub conversation: Conversation,
    /// The agent's last words, once the turn is over.
    pub reply: Option<String>,
    /// Sensitive inputs are hidden.
    pub transcript: Vec<Line>,
    pub map: Map,
    /// Those that the turn waits for.
    pub reviews: Vec<Review>,
}

#[derive(Serialize, JsonSchema)]
pub struct Line {
    pub at: Time,
    #[serde(flatten)]
    pub entry: Entry,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "ActivityMap")]
pub struct Map {
    pub nodes: Vec<Node>,
}

/// A message, a call or an answer.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "ActivityNode")]
pub struct Node {
    /// Its place in the transcript, from 0.
    pub line: usize,
    /// `user`, `agent`, `computer_use`, `mcp` or `mail`.
    pub kind: &'static str,
    pub label: String,
    pub status: Option<Status>,
    /// The run of a computer-use tool.
    pub session_id: Option<String>,
    /// The lines of the calls whose outputs it took.
    pub fed_by: Vec<usize>,
}

impl Node {
    fn of(line: usize, entry: &Entry) -> Option<Self> {
        let said = |kind, text: &str| Self {
            line,
            kind,
            label: text.to_owned(),
            status: None,
            session_id: None,
            fed_by: Vec::new(),
        };
        Some(match entry {
            Entry::User { text, .. } => said("user", text),
            Entry::Agent { text } => said("agent", text),
            Entry::Reasoning { .. } => return None,
            Entry::Call(call) => {
                let kind = match call.tool_kind {
                    Kind::ComputerUse => "computer_use",
                    Kind::Mcp => "mcp",
                    Kind::Mail => "mail",
                };
                let (session_id, fed_by) = (call.session_id.clone(), call.fed_by.clone());
                Self { status: Some(call.status), session_id, fed_by, ..said(kind, &call.tool) }
            }
        })
    }
}

impl ConversationDetail {
    pub(super) fn of(Held { conversation, thread }: Held, mut reviews: Vec<Review>, caller: &Caller) -> Self {
        let is_unread = thread.entries.len() - usize::from(conversation.is_working);
        let is_hers = conversation.requester == caller.email();
        let line = |(place, (entry, at)): (usize, (&Entry, &Time))| {
            // Others see a message only once the planner has found what is sensitive in it.
            let is_raw = place == is_unread && matches!(entry, Entry::User { .. });
            let is_withheld = !is_hers && (is_raw || conversation.verbosity == Verbosity::Minimal);
            let shown = |text: &str| if is_withheld { String::new() } else { thread.conceal(text) };
            Line { at: *at, entry: entry.clone().reworded(&shown) }
        };
        let transcript: Vec<Line> = thread.entries.iter().zip(&thread.times).enumerate().map(line).collect();
        let reply = match transcript.last() {
            Some(Line { entry: Entry::Agent { text }, .. }) => Some(text.clone()),
            _ => None,
        };
        let nodes = transcript.iter().enumerate().filter_map(|(place, line)| Node::of(place, &line.entry));
        reviews.retain(|review| {
            caller.is_administrator() || review.parties().iter().any(|party| party == caller.email())
        });
        Self { map: Map { nodes: nodes.collect() }, conversation, reply, transcript, reviews }
    }
}

impl Service {
    /// A run's reviews are under the run, and an MCP call's under the conversation.
    pub(super) async fn open_reviews(&self, held: &Held) -> Result<Vec<Review>> {
        let Thread { entries, .. } = &held.thread;
        let Some(call) = entries.last().and_then(Entry::call).filter(|call| call.status.is_active()) else {
            return Ok(Vec::new());
        };
        let subject = call.session_id.as_ref().unwrap_or(&held.conversation.id);
        let reviews: Vec<Review> = self.team.list(Review::of_run(subject)).await?;
        Ok(reviews.into_iter().filter(Review::is_pending).collect())
    }
}
