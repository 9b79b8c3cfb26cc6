//! One change to the records, with its entries in the audit log and the events that tell of it.
//!
//! Invariant: what is to be delivered is stored with the change, or neither is.

use super::callers::Caller;
use super::people::Person;
use super::reply::{Outcome, Page, Paging, Time, refuse};
use super::{SECOND, Service, new_id};
use futures_util::Stream;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::sync::Arc;
use steadyhand_core::evidence::Evidence;
use steadyhand_core::{Code, Result};
use steadyhand_outbound::Notice;
use steadyhand_store::{Changes, Kept};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Topic {
    /// Only on the live stream.
    #[serde(rename = "run.changed")]
    RunChanged,
    #[serde(rename = "run.ended")]
    RunEnded,
    /// Only on the live stream.
    #[serde(rename = "batch.changed")]
    BatchChanged,
    #[serde(rename = "batch.ended")]
    BatchEnded,
    #[serde(rename = "batch.approval_requested")]
    ApprovalRequested,
    /// Only on the live stream.
    #[serde(rename = "conversation.changed")]
    ConversationChanged,
    #[serde(rename = "review.requested")]
    ReviewRequested,
    #[serde(rename = "review.closed")]
    ReviewClosed,
    /// Only for administrators.
    #[serde(rename = "audit")]
    Audit,
}

#[derive(Serialize, JsonSchema)]
pub struct Event {
    pub id: String,
    #[serde(rename = "type")]
    pub topic: Topic,
    pub timestamp: Time,
    /// The run, batch, review or audit entry.
    pub data: Value,
    #[serde(skip)]
    pub(super) parties: Vec<String>,
    /// How it reads in a chat.
    #[serde(skip)]
    pub(super) notice: Option<Notice>,
}

impl Event {
    pub(super) fn is_for(&self, person: &Person, is_activity_shared: bool) -> bool {
        let is_activity = !matches!(
            self.topic,
            Topic::Audit | Topic::ApprovalRequested | Topic::ReviewRequested | Topic::ReviewClosed
        );
        person.is_administrator() || self.parties.contains(&person.email) || is_activity && is_activity_shared
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct AuditEntry {
    /// Its place in the signed chain.
    #[serde(default)]
    pub position: Option<i64>,
    pub at: Time,
    /// Empty for the server itself.
    pub actor: String,
    pub action: String,
    pub subject: String,
    pub details: Value,
}

#[must_use]
pub(super) struct Deed<'a> {
    pub service: &'a Service,
    changes: Changes,
    events: Vec<Event>,
}

impl Deed<'_> {
    pub fn put(self, record: &impl Kept) -> Self {
        Self { changes: self.changes.put(record), ..self }
    }

    pub fn put_all(self, records: &[impl Kept]) -> Self {
        records.iter().fold(self, |deed, record| deed.put(record))
    }

    pub fn remove<T: Kept>(self, id: &str) -> Self {
        Self { changes: self.changes.remove::<T>(id), ..self }
    }

    pub fn remove_all(self, records: &[impl Kept]) -> Self {
        Self { changes: self.changes.remove_all(records), ..self }
    }

    /// `details` hold no secret, and nothing from a row.
    pub fn audit(self, actor: &str, action: &str, subject: &str, details: Value) -> Self {
        let [actor, action, subject] = [actor, action, subject].map(str::to_owned);
        let entry = AuditEntry { position: None, at: Time::now(), actor, action, subject, details };
        self.announce(Topic::Audit, Vec::new(), &entry, None)
    }

    pub fn announce(
        mut self,
        topic: Topic,
        parties: Vec<String>,
        data: &impl Serialize,
        notice: Option<Notice>,
    ) -> Self {
        self.events.push(Event {
            id: new_id(),
            topic,
            timestamp: Time::now(),
            data: json!(data),
            parties,
            notice,
        });
        self
    }

    pub async fn commit(self) -> Result<()> {
        let Self { service, changes, events } = self;
        service.team.write(service.add_deliveries(changes, &events).await?).await?;
        for event in events {
            if event.topic == Topic::Audit {
                service.home.store.log(event.data.clone());
            }
            let event = Arc::new(event);
            // They fail only while nobody listens.
            let _ = (service.fleet.unrelayed.send(event.clone()), service.events.send(event));
        }
        service.deliveries_due.notify_waiters();
        Ok(())
    }
}

impl Service {
    pub(super) fn deed(&self) -> Deed<'_> {
        Deed { service: self, changes: Changes::default(), events: Vec::new() }
    }

    /// For what is done to the home itself, such as a backup.
    pub async fn note(&self, caller: &Caller, action: &str, subject: &str) -> Result<()> {
        self.deed().audit(caller.email(), action, subject, json!({})).commit().await
    }

    pub async fn audit_log(&self, newest_first: bool, paging: &Paging) -> Outcome<Page<AuditEntry>> {
        let Ok(after) =
            paging.cursor.as_deref().filter(|cursor| !cursor.is_empty()).map(str::parse).transpose()
        else {
            return refuse(
                Code::InvalidInput,
                "That cursor is not an entry's position. Leave it out to start again.",
            );
        };
        self.await_evidence().await;
        let entries = self.home.store.events(after, newest_first, paging.size() + 1).await?.into_iter();
        // The store's own entries tell of evidence that is lost or damaged.
        let trouble = |details| {
            let (actor, action, subject) = (String::new(), "evidence.trouble".to_owned(), String::new());
            AuditEntry { position: None, at: Time::now(), actor, action, subject, details }
        };
        let entries = entries.map(|(position, entry)| AuditEntry {
            position: Some(position),
            ..AuditEntry::deserialize(&entry).unwrap_or_else(|_| trouble(entry))
        });
        Ok(Page::cut(entries.collect(), paging.size(), |entry| {
            entry.position.unwrap_or_default().to_string()
        }))
    }

    pub async fn audit_evidence(&self) -> Outcome<Value> {
        self.await_evidence().await;
        Ok(json!(self.home.store.audit(None).await?))
    }

    /// Another run's screenshot may be slow, and a failed write shows in `readiness`.
    pub(super) async fn await_evidence(&self) {
        let _ = tokio::time::timeout(2 * SECOND, self.home.store.flush()).await;
    }

    /// It ends when her pass does, or if she falls too far behind to have missed nothing.
    pub fn events(self: Arc<Self>, caller: Caller) -> impl Stream<Item = Arc<Event>> {
        let events = self.events.subscribe();
        futures_util::stream::unfold((self, caller, events), |(service, caller, mut events)| async move {
            loop {
                let event = service.closing.run_until_cancelled(events.recv()).await?.ok()?;
                if let Some(pass) = &caller.pass {
                    let now: super::Pass = service.team.get(&pass.id).await.ok()??;
                    (now.expires_at > Time::now()).then_some(())?;
                }
                let person = service.person(caller.email()).await.ok()??;
                let is_in_scope = event.topic != Topic::Audit || caller.scopes.contains(&super::Scope::Admin);
                if is_in_scope && event.is_for(&person, service.settings().await.ok()?.share_activity) {
                    return Some((event, (service, caller, events)));
                }
            }
        })
    }
}
