//! Conversations with an agent. A message starts a turn, in which the planner calls tools and answers.
//!
//! Invariant: a call is stored before it is made, so a turn that is cut short repeats no write.
//! Invariant: each revision of a conversation is written once, so only one server carries a turn on.

mod abilities;
mod calls;
mod record;
mod shown;
mod terminal;
mod turn;
mod upkeep;

pub use record::Conversation;
pub use shown::{ConversationDetail, Line};
pub use terminal::{LoadedAgent, TERMINAL};

use super::callers::Caller;
use super::orders::Repeat;
use super::reply::{Outcome, Page, Paging, refuse, short_text};
use super::sessions::SessionFilter;
use super::{Service, new_id};
use record::{Held, Revision};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::sync::Arc;
use steadyhand_agent::Entry;
use steadyhand_core::{Code, Problem};
use steadyhand_store::Query;

const LONGEST_MESSAGE: usize = 8000;
const MOST_DATA_BYTES: usize = 64 * 1024;
const MOST_ENTRIES: usize = 400;
const MOST_TURNS_AT_ONCE: usize = 100;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewMessage {
    /// With none, it opens a conversation.
    pub conversation: Option<String>,
    pub text: String,
    /// JSON whose fields may fill inputs of the same name. It is never taken for a request.
    pub data: Option<Value>,
    /// Its maker's trial, which uses the latest version of each tool. Tools still run for real.
    #[serde(default)]
    pub test: bool,
    /// No person wrote it, so nobody can be asked for an input or a confirmation.
    #[serde(default)]
    pub unattended: bool,
    /// How it came, for lists: `chat` by default, or such as `mcp`, `schedule` or `webhook`.
    #[serde(skip)]
    pub channel: Option<String>,
    /// A repeat with the same key gives the same conversation, and starts nothing.
    #[serde(skip)]
    pub key: Option<String>,
}

impl Service {
    /// Stores the message, starts the turn and returns at once. The turn is over when `is_working` is false.
    pub async fn say(
        self: &Arc<Self>,
        caller: &Caller,
        agent_id: &str,
        new: NewMessage,
    ) -> Outcome<ConversationDetail> {
        let revision = new_id();
        let repeat = Repeat::of(&revision, caller, new.key.as_deref(), &(agent_id, &new))?;
        let started = self.start_turn(caller, agent_id, new, revision, repeat.as_ref()).await;
        // An earlier request with this key may have got there first, on any server.
        let id = match (started, self.made_before(repeat.as_ref()).await?) {
            (Ok(id), _) => id,
            (Err(_), Some(first)) => self.found(&first, |_: &Revision| true).await?.conversation,
            (Err(failure), None) => return Err(failure),
        };
        self.conversation(caller, agent_id, &id).await
    }

    async fn start_turn(
        self: &Arc<Self>,
        caller: &Caller,
        agent_id: &str,
        new: NewMessage,
        revision: String,
        repeat: Option<&Repeat>,
    ) -> Outcome<String> {
        let text = short_text("text", &new.text, LONGEST_MESSAGE)?;
        if new.data.as_ref().is_some_and(|data| data.to_string().len() > MOST_DATA_BYTES) {
            return refuse(
                Code::TooLarge,
                "`data` is over 64 KiB. Send only the fields that the tools need.",
            );
        }
        let agent = self.agent_to_talk_to(caller, agent_id, new.test, new.channel.as_deref()).await?;
        let hers = vec![record::WORKING.to_owned(), format!("party:{}", caller.email())];
        let working = Query { tags: hers, limit: Some(MOST_TURNS_AT_ONCE), ..Query::default() };
        if self.team.list::<Conversation>(working).await?.len() >= MOST_TURNS_AT_ONCE {
            return refuse(Code::TooManyRequests, "You have 100 conversations at work. Wait for one to end.");
        }
        let mut held = match &new.conversation {
            None => Held::new(&agent, caller, &new, self.settings().await?.verbosity),
            Some(id) => self.hold(self.seen(caller, agent_id, id).await?).await?,
        };
        let conversation = &held.conversation;
        if conversation.requester != caller.email() {
            return refuse(Code::Forbidden, "This is someone else's conversation. Open one of your own.");
        }
        if conversation.is_working {
            let awaited = self.who_is_awaited(&self.open_reviews(&held).await?).await?;
            return refuse(
                Code::Conflict,
                awaited.unwrap_or("The agent is still at work. Wait for its answer.".to_owned()),
            );
        }
        if held.thread.entries.len() >= MOST_ENTRIES {
            return refuse(Code::TooLarge, "This conversation is as long as one may be. Open another.");
        }
        let (id, details) =
            (conversation.id.clone(), json!({"agent_id": agent_id, "channel": conversation.channel}));
        held.begin_turn(Entry::User { text, data: new.data });
        let deed = self.deed().audit(caller.email(), "conversation.message", &id, details);
        let deed = repeat.into_iter().fold(deed, |deed, repeat| deed.put(repeat));
        self.save_as(&mut held, revision, deed).await?;
        self.carry_on(held);
        Ok(id)
    }

    pub async fn conversation(
        &self,
        caller: &Caller,
        agent_id: &str,
        id: &str,
    ) -> Outcome<ConversationDetail> {
        let held = self.hold(self.seen(caller, agent_id, id).await?).await?;
        let reviews = self.open_reviews(&held).await?;
        Ok(ConversationDetail::of(held, reviews, caller))
    }

    /// Newest first, under the same filters as runs. With no agent, those of all agents.
    pub async fn conversations(
        &self,
        caller: &Caller,
        agent: Option<&str>,
        filter: SessionFilter,
        paging: &Paging,
    ) -> Outcome<Page<Conversation>> {
        Ok(self.page(self.activity_query(caller, agent, filter).await?, paging).await?)
    }

    /// Stops the turn and the run that it waits for, and forgets the steps that were left.
    pub async fn cancel_conversation(
        self: &Arc<Self>,
        caller: &Caller,
        agent_id: &str,
        id: &str,
    ) -> Outcome<ConversationDetail> {
        // The turn may write a revision between our reading and ours.
        for tries in 0..5 {
            let mut held = self.hold(self.managed(caller, agent_id, id).await?).await?;
            match held.conversation.status.is_active() {
                false if tries == 0 => {
                    return refuse(Code::Conflict, "The agent is not at work in this conversation.");
                }
                false => break,
                true => {}
            }
            let why = Problem::new(Code::Cancelled, format!("It was cancelled by {}.", caller.email()));
            let deed = self.deed().audit(caller.email(), "conversation.cancelled", id, json!({}));
            match self.halt(&mut held, why, deed).await {
                Err(problem) if problem.code == Code::Conflict => continue,
                saved => saved?,
            }
            break;
        }
        self.conversation(caller, agent_id, id).await
    }

    /// Its owner may always talk to an agent, and others once it is published for them.
    async fn agent_to_talk_to(
        &self,
        caller: &Caller,
        id: &str,
        is_test: bool,
        channel: Option<&str>,
    ) -> Outcome<super::Agent> {
        if !is_test && self.is_published_for(caller, id, channel).await? {
            return self.found(id, |_: &super::Agent| true).await;
        }
        self.own_agent(caller, id).await
    }
}
