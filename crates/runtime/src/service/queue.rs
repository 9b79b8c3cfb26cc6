//! The queue: on disk until each piece of work has ended, and first in, first out.
//!
//! Invariant: whoever takes work off the line in memory is the only one to write its records.

use super::callers::Caller;
use super::deeds::Deed;
use super::orders::{Order, Repeat};
use super::probe::Probe;
use super::reply::{Outcome, refuse};
use super::settings::Settings;
use super::{SECOND, Service, new_id};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};
use steadyhand_core::value::Inputs;
use steadyhand_core::{Code, Problem, Result};
use steadyhand_engine::Pace;
use steadyhand_store::Kept;
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

const LONGEST_LINE: usize = 10_000;
/// How long a password that a site has rejected is not tried again, unless it is stored anew.
const REJECTION_HOLDS: Duration = Duration::from_secs(15 * 60);

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Work {
    /// Its [`Task`] is sealed under this.
    pub id: String,
    /// The run or batch.
    pub subject: String,
    pub order: Order,
    pub lanes: u16,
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
}

impl Work {
    pub fn new(subject: &str, order: &Order, lanes: u16) -> Self {
        Self { id: new_id(), subject: subject.to_owned(), order: order.clone(), lanes }
    }
}

/// Work that has been taken off the line.
pub(super) struct Taken {
    pub work: Work,
    pub stop: CancellationToken,
    /// Unset if the server itself is stopping.
    pub why_stopped: OnceLock<Problem>,
    pub screens: super::live::Screens,
}

impl Taken {
    pub fn halt(&self, why: Problem) {
        self.why_stopped.get_or_init(|| why);
        self.stop.cancel();
    }
}

#[derive(Default)]
pub(super) struct Queue {
    state: Mutex<State>,
    changed: Notify,
    /// Held from storing work until it is in line, so that the two orders are the same.
    door: tokio::sync::Mutex<()>,
}

#[derive(Default)]
struct State {
    line: VecDeque<Work>,
    taken: Vec<Arc<Taken>>,
    paces: HashMap<String, Pace>,
    /// By account and site.
    rejections: HashMap<(String, String), Instant>,
}

impl Queue {
    pub fn push(&self, work: Work) {
        self.state.lock().line.push_back(work);
        self.changed.notify_one();
    }

    pub fn taken(&self, subject: &str) -> Option<Arc<Taken>> {
        self.state.lock().taken.iter().rfind(|taken| taken.work.subject == subject).cloned()
    }

    /// The work in line, and the browsers in use.
    pub fn load(&self) -> (usize, usize) {
        let state = self.state.lock();
        (state.line.len(), state.taken.iter().map(|taken| usize::from(taken.work.lanes)).sum())
    }

    /// All runs of one tool keep to one rate.
    pub fn pace_of(&self, tool: &str) -> Pace {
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

impl State {
    /// Takes out of the line what there is room for. Only a person's own limit lets others pass her.
    fn take_next(&mut self, settings: &Settings) -> Option<Work> {
        let (all, each) = (usize::from(settings.browsers), usize::from(settings.browsers_per_person));
        let in_use = |by: Option<&str>| -> usize {
            let works = self.taken.iter().map(|taken| &taken.work);
            works
                .filter(|work| by.is_none_or(|by| work.order.requester == by))
                .map(|work| usize::from(work.lanes))
                .sum()
        };
        let room = |work: &Work| {
            each.saturating_sub(in_use(Some(&work.order.requester))).min(all.saturating_sub(in_use(None)))
        };
        let place = self.line.iter().position(|work| room(work) > 0)?;
        let lanes = usize::from(self.line[place].lanes).min(room(&self.line[place])) as u16;
        Some(Work { lanes, ..self.line.remove(place)? })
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
        let _door = self.queue.door.lock().await;
        if let Some(first) = self.made_before(repeat.as_ref()).await? {
            return Ok(first);
        }
        if self.queue.load().0 >= LONGEST_LINE {
            return refuse(
                Code::TooManyRequests,
                "10,000 runs are queued, which is the most. Wait, or use a batch.",
            );
        }
        deed.put(&work)
            .put(&self.seal(&work.id, json!(task).to_string())?)
            .put_all(repeat.as_slice())
            .commit()
            .await?;
        let subject = work.subject.clone();
        self.queue.push(work);
        Ok(subject)
    }

    /// Starts what there is room for, for a second, and then stops what is no longer allowed.
    pub(super) async fn dispatch(self: Arc<Self>) -> Result<()> {
        let until = tokio::time::Instant::now() + SECOND;
        while !self.closing.is_cancelled() {
            let settings = self.settings().await?;
            while self.start_next(|state| state.take_next(&settings), None) {}
            let waiting = tokio::time::timeout_at(until, self.queue.changed.notified());
            if self.closing.run_until_cancelled(waiting).await.is_some_and(|woken| woken.is_err()) {
                break;
            }
        }
        let (settings, running) = (self.settings().await?, self.queue.state.lock().taken.clone());
        for taken in running {
            let order = &taken.work.order;
            let allowed =
                async { self.ensure_allowed(order, &self.version_for(order).await?, &settings).await };
            allowed
                .await
                .err()
                .filter(|why| why.code != Code::StoreFailed)
                .into_iter()
                .for_each(|why| taken.halt(why));
        }
        Ok(())
    }

    /// With `why_stopped`, the work only records that it has ended.
    fn start_next(
        self: &Arc<Self>,
        choose: impl FnOnce(&mut State) -> Option<Work>,
        why_stopped: Option<Problem>,
    ) -> bool {
        let mut state = self.queue.state.lock();
        let Some(work) = choose(&mut state) else { return false };
        let taken = Arc::new(Taken {
            work,
            stop: self.closing.child_token(),
            why_stopped: OnceLock::new(),
            screens: Default::default(),
        });
        why_stopped.into_iter().for_each(|why| taken.halt(why));
        state.taken.push(taken.clone());
        let service = self.clone();
        self.tasks.spawn(async move {
            service.carry_out(&taken).await;
            service.queue.state.lock().taken.retain(|other| !Arc::ptr_eq(other, &taken));
            service.queue.changed.notify_one();
        });
        true
    }

    pub(super) async fn cancel(self: &Arc<Self>, caller: &Caller, subject: &str) -> Result<()> {
        let why = Problem::new(Code::Cancelled, format!("It was cancelled by {}.", caller.email()));
        let door = self.queue.door.lock().await;
        let out_of_line = |state: &mut State| {
            let place = state.line.iter().position(|work| work.subject == subject)?;
            Some(Work { lanes: 0, ..state.line.remove(place)? })
        };
        if !self.start_next(out_of_line, Some(why.clone())) {
            self.queue.taken(subject).into_iter().for_each(|taken| taken.halt(why.clone()));
        }
        drop(door);
        self.note(caller, "run.cancelled", subject).await
    }

    /// Returns once the run or batch has ended, or after `patience`.
    pub(super) async fn await_end<T: Kept>(&self, id: &str, patience: Duration) -> Result<()> {
        let mut events = self.events.subscribe();
        let is_active = |record: T| record.tags().iter().any(|tag| tag == "status:active");
        let waiting = async {
            while self.team.get::<T>(id).await?.is_some_and(is_active) {
                while events.recv().await.is_ok_and(|event| event.data["id"] != id) {}
            }
            Ok(())
        };
        tokio::time::timeout(patience, waiting).await.unwrap_or(Ok(()))
    }
}
