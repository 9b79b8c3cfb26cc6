//! The queue: stored until each piece of work has ended. The dispatcher only says whose turn it is.
//!
//! Invariant: whoever has the [`Hold`] on a piece of work is the only one to write its records.

mod builtin;
mod holding;
mod stopping;

pub(super) use holding::{Hold, Taken};
pub(super) use stopping::Stop;

use super::deeds::Deed;
use super::fleet::QueueEvent;
use super::orders::{Order, Repeat};
use super::probe::Probe;
use super::reply::{Outcome, Time, refuse};
use super::sealed::Sealed;
use super::{SECOND, Service, new_id};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};
use steadyhand_core::evidence::Status;
use steadyhand_core::value::Inputs;
use steadyhand_core::{Code, Problem, Result};
use steadyhand_dispatch::{Dispatcher, Ticket, Turn};
use steadyhand_engine::Pace;
use steadyhand_store::{Kept, Query};
use tokio::sync::Notify;

pub(super) const BUILT_IN: &str = "builtin";
const LONGEST_LINE: u64 = 10_000;
/// How long a password that a site has rejected is not tried again, unless it is stored anew.
const REJECTION_HOLDS: Duration = Duration::from_secs(15 * 60);
/// How long a caller waits for the dispatcher. What it misses is told again later.
const DISPATCHER_PATIENCE: Duration = Duration::from_secs(2);

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Work {
    /// Its [`Task`] is sealed under this.
    pub id: String,
    /// The run or batch.
    pub subject: String,
    pub order: Order,
    pub lanes: u16,
    /// The id of its machine or pool.
    pub machine: Option<String>,
    /// How long it waits for that.
    pub patience: Option<Duration>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Task {
    Single { inputs: Inputs, again: bool },
    Probe(Probe),
    Batch,
}

impl Kept for Work {
    const KIND: &'static str = "work";

    fn id(&self) -> &str {
        &self.id
    }

    fn tags(&self) -> Vec<String> {
        vec![format!("queue:{}", self.queue()), format!("subject:{}", self.subject)]
    }
}

impl Work {
    pub fn new(subject: &str, order: &Order, lanes: u16) -> Self {
        let (subject, order) = (subject.to_owned(), order.clone());
        Self { id: new_id(), subject, order, lanes, machine: None, patience: None }
    }

    pub fn in_queue(queue: &str) -> Query {
        Query::tagged(format!("queue:{queue}"))
    }

    pub fn queue(&self) -> &str {
        self.machine.as_deref().unwrap_or(BUILT_IN)
    }

    pub fn queued_at(&self) -> Option<Time> {
        let (seconds, nanoseconds) = uuid::Uuid::try_parse(&self.id).ok()?.get_timestamp()?.to_unix();
        jiff::Timestamp::new(seconds.try_into().ok()?, nanoseconds.try_into().ok()?).ok().map(Time)
    }

    pub fn ticket(&self) -> Ticket {
        Ticket { id: self.id.clone(), queue: self.queue().to_owned(), patience: self.patience }
    }

    /// Nothing for work on the built-in browser.
    pub fn event(&self, what: &str) -> Vec<QueueEvent> {
        self.machine.iter().map(|machine| QueueEvent::of_work(machine, what, self)).collect()
    }
}

/// What this process has in hand.
#[derive(Default)]
pub(super) struct Queue {
    dispatcher: OnceLock<Arc<dyn Dispatcher>>,
    state: Mutex<State>,
    /// A built-in browser may have come free.
    changed: Notify,
}

#[derive(Default)]
struct State {
    /// Its turn has come, and it waits for a built-in browser.
    line: VecDeque<(Work, Turn)>,
    taken: Vec<Arc<Taken>>,
    paces: HashMap<String, Arc<Pace>>,
    /// By account and site.
    rejections: HashMap<(String, String), Instant>,
}

impl Queue {
    /// Temporal if STEADYHAND_TEMPORAL_URL names one.
    pub async fn connect(&self) -> Result<()> {
        let Some(address) = crate::variable("STEADYHAND_TEMPORAL_URL") else { return Ok(()) };
        let url = address.parse().map_err(|_| {
            let message =
                "STEADYHAND_TEMPORAL_URL cannot be read. Set it to an address such as http://127.0.0.1:7233.";
            Problem::new(Code::InvalidInput, message)
        })?;
        let namespace = crate::variable("STEADYHAND_TEMPORAL_NAMESPACE");
        let temporal = steadyhand_dispatch::temporal(&url, namespace.as_deref().unwrap_or("default")).await?;
        self.dispatcher.get_or_init(|| temporal);
        Ok(())
    }

    pub fn dispatcher(&self) -> &dyn Dispatcher {
        self.dispatcher.get_or_init(steadyhand_dispatch::in_process).as_ref()
    }

    /// Says whether the dispatcher has it.
    pub async fn submit(&self, ticket: &Ticket) -> bool {
        told(self.dispatcher().submit(ticket)).await
    }

    pub async fn withdraw(&self, ticket: &str) {
        told(self.dispatcher().cancel(ticket)).await;
    }

    pub fn taken(&self, subject: &str) -> Option<Arc<Taken>> {
        self.state.lock().taken.iter().rfind(|taken| taken.work.subject == subject).cloned()
    }

    pub fn browsers_in_use(&self) -> usize {
        self.state.lock().in_use(None)
    }

    /// All runs of one tool keep to its limits together.
    pub fn pace_of(&self, tool: &str) -> Arc<Pace> {
        self.state.lock().paces.entry(tool.to_owned()).or_default().clone()
    }

    pub fn note_rejection(&self, account: &str, site: &str) {
        self.state
            .lock()
            .rejections
            .entry((account.to_owned(), site.to_owned()))
            .or_insert_with(Instant::now);
    }

    pub fn was_rejected(&self, account: &str, site: &str) -> bool {
        let rejections = &mut self.state.lock().rejections;
        rejections.retain(|_, at| at.elapsed() < REJECTION_HOLDS);
        rejections.contains_key(&(account.to_owned(), site.to_owned()))
    }

    pub fn forget_rejections(&self, account: &str) {
        self.state.lock().rejections.retain(|(own, _), _| own != account);
    }
}

async fn told(telling: impl Future<Output = Result<()>>) -> bool {
    let told = tokio::time::timeout(DISPATCHER_PATIENCE, telling).await;
    told.is_ok_and(|told| told.inspect_err(|problem| tracing::warn!(%problem)).is_ok())
}

impl Deed<'_> {
    pub fn dequeue(self, work: &Work, outcome: Status) -> Self {
        let hold = Hold::of(&work.id, self.service.home.store.owner());
        let deed = self.remove::<Work>(&work.id).remove::<Sealed>(&work.id).remove::<Stop>(&work.id);
        let ended: Vec<_> = work.event("ended").into_iter().map(|event| event.with(outcome)).collect();
        deed.remove::<Hold>(&hold.id).put_all(&ended)
    }
}

impl Service {
    /// Gives the id of what was queued: that of an earlier request, if this one repeats it.
    pub(super) async fn enqueue(
        &self,
        deed: Deed<'_>,
        work: Work,
        task: &Task,
        repeat: Option<Repeat>,
    ) -> Outcome<String> {
        if self.unended_work().await? >= LONGEST_LINE {
            return refuse(
                Code::TooManyRequests,
                "10,000 runs are queued, which is the most. Wait, or use a batch.",
            );
        }
        let work = self.assigned(work).await?;
        let deed = deed.put(&work).put(&self.seal(&work.id, json!(task).to_string())?);
        if let Err(problem) = deed.put_all(repeat.as_slice()).put_all(&work.event("queued")).commit().await {
            return self.made_before(repeat.as_ref()).await?.ok_or(problem.into());
        }
        self.queue.submit(&work.ticket()).await;
        Ok(work.subject)
    }

    /// Queued or going, on all replicas.
    pub async fn unended_work(&self) -> Result<u64> {
        Ok(self.team.count::<Work>("queue:").await?.into_iter().map(|(_, count)| count).sum())
    }

    pub(super) async fn work_for(&self, subject: &str) -> Result<Option<Work>> {
        Ok(self.team.list(Query::tagged(format!("subject:{subject}"))).await?.pop())
    }

    pub(super) fn take_turns_for_ever(self: &Arc<Self>) {
        self.keep_up(Duration::ZERO, Self::take_for_builtin);
        self.keep_up(Duration::ZERO, Self::take_lapsed);
        self.keep_up(SECOND, Self::police);
    }

    /// Returns once the run or batch has ended, or after `patience`.
    pub(super) async fn await_end<T: Kept>(&self, id: &str, patience: Duration) -> Result<()> {
        let mut events = self.events.subscribe();
        let is_active = |record: T| record.tags().iter().any(|tag| tag == "status:active");
        let waiting = async {
            while self.team.get::<T>(id).await?.is_some_and(is_active) {
                // An event from another replica can be lost.
                let news = async { while events.recv().await.is_ok_and(|event| event.data["id"] != id) {} };
                let _ = tokio::time::timeout(2 * SECOND, news).await;
            }
            Ok(())
        };
        tokio::time::timeout(patience, waiting).await.unwrap_or(Ok(()))
    }
}
