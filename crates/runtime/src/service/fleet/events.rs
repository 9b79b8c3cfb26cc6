//! What has happened in a machine's queue.

use crate::service::callers::Caller;
use crate::service::queue::Work;
use crate::service::reply::{Outcome, Page, Paging, Time};
use crate::service::sessions::Session;
use crate::service::{Batch, Service, new_id};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use steadyhand_core::Result;
use steadyhand_store::{Kept, Query};

const KEPT_SECONDS: i64 = 7 * 24 * 60 * 60;
const FORGOTTEN_AT_ONCE: usize = 1000;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct QueueEvent {
    pub id: String,
    pub machine_id: String,
    pub at: Time,
    /// `queued`, `started`, `timed out` or `ended` for work; `connected`, `draining` or `disconnected` for a worker.
    pub what: String,
    /// The tool's name, or the worker's.
    pub about: String,
    /// The run or batch.
    pub subject: Option<String>,
    /// The status that work `ended` with. For a worker that `disconnected`: `stopped`, `lost`, `revoked`,
    /// `replaced`, `server stopped` or `server lost`.
    pub outcome: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct ShownEvent {
    #[serde(flatten)]
    event: QueueEvent,
    /// Left out where the run or batch is gone, or not hers to see.
    agent_id: Option<String>,
    is_batch: bool,
}

impl Kept for QueueEvent {
    const KIND: &'static str = "queue event";

    fn id(&self) -> &str {
        &self.id
    }

    fn tags(&self) -> Vec<String> {
        vec![self.machine_id.clone()]
    }
}

impl QueueEvent {
    pub(super) fn new(machine: &str, what: &str, about: &str) -> Self {
        let [machine_id, what, about] = [machine, what, about].map(str::to_owned);
        Self { id: new_id(), machine_id, at: Time::now(), what, about, subject: None, outcome: None }
    }

    pub(in crate::service) fn with(self, outcome: impl ToString) -> Self {
        Self { outcome: Some(outcome.to_string()), ..self }
    }

    pub(in crate::service) fn of_work(machine: &str, what: &str, work: &Work) -> Self {
        Self { subject: Some(work.subject.clone()), ..Self::new(machine, what, &work.order.tool_name) }
    }
}

impl Service {
    /// Newest first.
    pub async fn queue_events(
        &self,
        caller: &Caller,
        id: &str,
        paging: &Paging,
    ) -> Outcome<Page<ShownEvent>> {
        self.own_machine(caller, id).await?;
        let page = self.page(Query { newest_first: true, ..Query::tagged(id) }, paging).await?;
        page.then(|event| self.show_event(caller, event)).await
    }

    async fn show_event(&self, caller: &Caller, event: QueueEvent) -> Outcome<ShownEvent> {
        let subject = event.subject.as_deref().unwrap_or_default();
        let batch = self.team.get::<Batch>(subject).await?;
        let is_batch = batch.is_some();
        let order = match batch {
            Some(batch) => Some(batch.order),
            None => self.team.get::<Session>(subject).await?.map(|session| session.order),
        };
        let agent_id = order.filter(self.orders_seen_by(caller).await?).map(|order| order.agent_id);
        Ok(ShownEvent { event, agent_id, is_batch })
    }

    pub(super) async fn forget_old_queue_events(self: Arc<Self>) -> Result<()> {
        loop {
            let mut oldest: Vec<QueueEvent> =
                self.team.list(Query { limit: Some(FORGOTTEN_AT_ONCE), ..Query::default() }).await?;
            oldest.retain(|event| event.at.plus_seconds(KEPT_SECONDS) < Time::now());
            if oldest.is_empty() {
                return Ok(());
            }
            self.deed().remove_all(&oldest).commit().await?;
        }
    }
}
