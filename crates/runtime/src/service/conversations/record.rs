//! How a conversation is kept: a summary for lists, and all that was said, sealed.

use super::NewMessage;
use crate::service::callers::Caller;
use crate::service::deeds::{Deed, Topic};
use crate::service::reply::Time;
use crate::service::settings::Verbosity;
use crate::service::{Agent, Service, new_id};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::collections::BTreeSet;
use steadyhand_agent::{Agenda, Call, Entry, status_for};
use steadyhand_core::cost::Usage;
use steadyhand_core::evidence::Status;
use steadyhand_core::tool::CONCEALED;
use steadyhand_core::{Code, Problem, Result};
use steadyhand_store::Kept;

pub(super) const WORKING: &str = "working";
const LONGEST_TITLE: usize = 200;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Conversation {
    pub id: String,
    pub agent_id: String,
    pub agent_name: String,
    pub requester: String,
    /// The start of its first message.
    pub title: String,
    /// That of its last turn. `needs_input` waits for a review while `is_working`, and otherwise for a message.
    pub status: Status,
    /// A turn is under way.
    pub is_working: bool,
    pub error: Option<Problem>,
    pub channel: String,
    pub test: bool,
    pub unattended: bool,
    pub verbosity: Verbosity,
    /// The tools that it has called.
    pub tool_ids: BTreeSet<String>,
    pub call_count: usize,
    /// What planning has cost. Each run has its own.
    pub cost: Usage,
    /// It grows with every change.
    pub revision: u32,
    pub created_at: Time,
    pub updated_at: Time,
}

impl Kept for Conversation {
    const KIND: &'static str = "conversation";

    fn id(&self) -> &str {
        &self.id
    }

    fn tags(&self) -> Vec<String> {
        let own = [format!("agent:{}", self.agent_id), format!("party:{}", self.requester)];
        let tools = self.tool_ids.iter().map(|tool| format!("tool:{tool}"));
        // One that waits for a message may wait for ever, so it expires too.
        let state = match (self.is_working, self.status) {
            (true, _) => Some(WORKING),
            (false, Status::NeedsInput) => Some("expiring"),
            _ => None,
        };
        let status = crate::service::sessions::status_tags(self.status);
        own.into_iter().chain(tools).chain(status).chain(state.map(String::from)).collect()
    }

    fn words(&self) -> Option<String> {
        Some(format!("{}\n{}", self.title, self.agent_name))
    }
}

/// Its alias can be taken once, so of two who change the same revision, one fails.
#[derive(Serialize, Deserialize)]
pub(super) struct Revision {
    pub id: String,
    pub conversation: String,
    number: u32,
    /// The process that wrote it, and so has the turn.
    pub replica: String,
}

impl Revision {
    pub fn alias_for(conversation: &str, number: u32) -> String {
        format!("{conversation}.{number}")
    }
}

impl Kept for Revision {
    const KIND: &'static str = "revision";

    fn id(&self) -> &str {
        &self.id
    }

    fn alias(&self) -> Option<String> {
        Some(Self::alias_for(&self.conversation, self.number))
    }

    fn tags(&self) -> Vec<String> {
        vec![format!("conversation:{}", self.conversation)]
    }
}

/// It holds sensitive inputs as they were given, so it is sealed.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Thread {
    pub entries: Vec<Entry>,
    /// One for each entry.
    pub times: Vec<Time>,
    pub agenda: Agenda,
}

impl Thread {
    pub fn push(&mut self, entry: Entry) {
        self.entries.push(entry);
        self.times.push(Time::now());
    }

    /// The call that has been stored and has not ended.
    pub fn open_call(&mut self) -> Option<&mut Call> {
        match self.entries.last_mut() {
            Some(Entry::Call(call)) if call.status.is_active() => Some(call),
            _ => None,
        }
    }

    /// Those since the last message, newest first.
    pub fn calls_of_this_turn(&self) -> impl Iterator<Item = &Call> {
        let turn = self.entries.iter().rev().take_while(|entry| !matches!(entry, Entry::User { .. }));
        turn.filter_map(Entry::call)
    }

    /// The text without the values of sensitive inputs.
    pub fn conceal(&self, text: &str) -> String {
        self.agenda.secrets.iter().fold(text.to_owned(), |text, secret| text.replace(secret, CONCEALED))
    }
}

#[derive(Clone)]
pub(super) struct Held {
    pub conversation: Conversation,
    pub thread: Thread,
}

impl Held {
    pub fn new(agent: &Agent, caller: &Caller, first: &NewMessage, verbosity: Verbosity) -> Self {
        let conversation = Conversation {
            id: new_id(),
            agent_id: agent.id.clone(),
            agent_name: agent.name.clone(),
            requester: caller.email().to_owned(),
            title: String::new(),
            status: Status::Queued,
            is_working: false,
            error: None,
            channel: first.channel.clone().unwrap_or_else(|| "chat".to_owned()),
            test: first.test,
            unattended: first.unattended,
            verbosity,
            tool_ids: BTreeSet::new(),
            call_count: 0,
            cost: Usage::default(),
            revision: 0,
            created_at: Time::now(),
            updated_at: Time::now(),
        };
        Self { conversation, thread: Thread::default() }
    }

    pub fn begin_turn(&mut self, message: Entry) {
        self.thread.push(message);
        let conversation = &mut self.conversation;
        (conversation.status, conversation.is_working, conversation.error) = (Status::Running, true, None);
    }

    /// A write whose outcome is not known outweighs any other ending.
    pub fn end_turn(&mut self, text: String, status: Status, error: Option<Problem>) {
        let doubtful = self.thread.calls_of_this_turn().find(|call| call.status == Status::Unknown);
        let (status, error) = doubtful.map_or((status, error), |call| (call.status, call.error.clone()));
        self.thread.push(Entry::Agent { text });
        let error = error.map(|error| Problem::new(error.code, self.thread.conceal(&error.message)));
        let conversation = &mut self.conversation;
        (conversation.status, conversation.is_working, conversation.error) = (status, false, error);
    }

    pub fn stop(&mut self, why: Problem) {
        self.thread.agenda.clear();
        self.end_turn(why.message.clone(), status_for(&why), Some(why));
    }

    fn sum_up(&mut self) {
        let Self { conversation, thread } = self;
        // Until the planner has read the message, it is not known which of its words are sensitive.
        if let ([Entry::User { text, .. }, _, ..], false) =
            (&thread.entries[..], conversation.verbosity == Verbosity::Minimal)
        {
            conversation.title = thread.conceal(text).chars().take(LONGEST_TITLE).collect();
        }
        let calls = || thread.entries.iter().filter_map(Entry::call);
        conversation.tool_ids = calls().map(|call| call.tool_id.clone()).collect();
        conversation.call_count = calls().count();
        conversation.updated_at = Time::now();
    }
}

impl Service {
    /// The thread is read second, so it is never older than the summary.
    pub(super) async fn hold(&self, conversation: Conversation) -> Result<Held> {
        let thread = self.sealed_json(&conversation.id).await?.ok_or_else(|| {
            Problem::new(Code::NotFound, "This conversation can no longer be read. Open another.")
        })?;
        Ok(Held { conversation, thread })
    }

    /// Gives `Code::Conflict` if someone else has changed the conversation since it was read.
    pub(super) async fn save_as(&self, held: &mut Held, revision: String, deed: Deed<'_>) -> Result<()> {
        held.sum_up();
        let conversation =
            Conversation { revision: held.conversation.revision + 1, ..held.conversation.clone() };
        let (number, replica) = (conversation.revision, self.home.store.owner().to_owned());
        let revision = Revision { id: revision, conversation: conversation.id.clone(), number, replica };
        let thread = self.seal(&conversation.id, json!(held.thread).to_string())?;
        let deed = deed.put(&revision).put(&conversation).put(&thread);
        let parties = vec![conversation.requester.clone()];
        deed.announce(Topic::ConversationChanged, parties, &conversation, None).commit().await?;
        held.conversation = conversation;
        Ok(())
    }

    pub(super) async fn save(&self, held: &mut Held) -> Result<()> {
        self.save_as(held, new_id(), self.deed()).await
    }
}
