//! Queues in memory, for a server that runs alone. It submits its open work again when it starts.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use async_trait::async_trait;
use parking_lot::Mutex;
use steadyhand_core::Result;
use tokio::sync::Notify;
use tokio::time::{Instant, timeout_at};
use tokio_util::sync::CancellationToken;

use crate::{Dispatcher, Fate, Hold, LAPSED, Ticket, Turn};

pub fn in_process() -> Arc<dyn Dispatcher> {
    Arc::new(InProcess::default())
}

#[derive(Default, Clone)]
struct InProcess {
    queues: Arc<Mutex<Queues>>,
    changed: Arc<Notify>,
}

#[derive(Default)]
struct Queues {
    open: HashMap<String, Open>,
    /// Ids by queue and number.
    waiting: BTreeMap<(String, u64), String>,
    deadlines: BTreeSet<(Instant, String)>,
    submitted: u64,
}

struct Open {
    ticket: Ticket,
    /// Kept between turns, so that a ticket that is given back goes before all that came after it.
    number: u64,
    fate: Fate,
    deadline: Option<Instant>,
    cancelled: CancellationToken,
}

impl Open {
    fn place(&self) -> (String, u64) {
        let queue = if self.fate == Fate::Due { self.ticket.queue.as_str() } else { LAPSED };
        (queue.to_owned(), self.number)
    }
}

impl Queues {
    fn offer(&mut self, id: &str) {
        let Some(open) = self.open.get_mut(id) else { return };
        if open.cancelled.is_cancelled() {
            (open.fate, open.cancelled) = (Fate::Cancelled, CancellationToken::new());
        }
        let patience = open.ticket.patience.filter(|_| open.fate == Fate::Due);
        open.deadline = patience.and_then(|patience| Instant::now().checked_add(patience));
        self.deadlines.extend(open.deadline.map(|deadline| (deadline, id.to_owned())));
        self.waiting.insert(open.place(), id.to_owned());
    }

    /// Takes it out of its queue, if it is waiting.
    fn withdraw(&mut self, id: &str) -> Option<&mut Open> {
        let open = self.open.get_mut(id)?;
        if let Some(deadline) = open.deadline.take() {
            self.deadlines.remove(&(deadline, id.to_owned()));
        }
        self.waiting.remove(&open.place()).and(Some(open))
    }

    fn time_out(&mut self) {
        let now = Instant::now();
        while let Some((_, id)) = self.deadlines.first().filter(|(deadline, _)| *deadline <= now).cloned() {
            if let Some(open) = self.withdraw(&id) {
                open.fate = Fate::TimedOut;
                self.offer(&id);
            }
        }
    }

    fn oldest(&mut self, queue: &str) -> Option<&mut Open> {
        let (_, id) = self.waiting.range((queue.to_owned(), 0)..=(queue.to_owned(), u64::MAX)).next()?;
        self.withdraw(&id.clone())
    }
}

impl InProcess {
    fn change(&self, change: impl FnOnce(&mut Queues)) {
        change(&mut self.queues.lock());
        self.changed.notify_waiters();
    }

    /// A turn, or else when the next ticket of any queue times out.
    fn try_take(&self, queue: &str) -> Result<Turn, Option<Instant>> {
        let mut queues = self.queues.lock();
        queues.time_out();
        let Some(open) = queues.oldest(queue) else {
            return Err(queues.deadlines.first().map(|(deadline, _)| *deadline));
        };
        let id = open.ticket.id.clone();
        let hold = Box::new(Held { dispatcher: self.clone(), id: id.clone(), is_finished: false });
        Ok(Turn { id, fate: open.fate, cancelled: open.cancelled.child_token(), hold })
    }
}

#[async_trait]
impl Dispatcher for InProcess {
    async fn submit(&self, ticket: &Ticket) -> Result<()> {
        self.change(|queues| {
            if queues.open.contains_key(&ticket.id) {
                return;
            }
            queues.submitted += 1;
            let open = Open {
                ticket: ticket.clone(),
                number: queues.submitted,
                fate: Fate::Due,
                deadline: None,
                cancelled: CancellationToken::new(),
            };
            queues.open.insert(ticket.id.clone(), open);
            queues.offer(&ticket.id);
        });
        Ok(())
    }

    async fn cancel(&self, id: &str) -> Result<()> {
        self.change(|queues| {
            let Some(open) = queues.open.get(id).filter(|open| open.fate == Fate::Due) else { return };
            open.cancelled.cancel();
            if queues.withdraw(id).is_some() {
                queues.offer(id);
            }
        });
        Ok(())
    }

    async fn take(&self, queue: &str) -> Turn {
        loop {
            let changed = self.changed.notified();
            match self.try_take(queue) {
                Ok(turn) => return turn,
                Err(Some(deadline)) => timeout_at(deadline, changed).await.unwrap_or_default(),
                Err(None) => changed.await,
            }
        }
    }

    async fn check(&self) -> Result<()> {
        Ok(())
    }
}

struct Held {
    dispatcher: InProcess,
    id: String,
    is_finished: bool,
}

#[async_trait]
impl Hold for Held {
    async fn finish(mut self: Box<Self>) {
        self.is_finished = true;
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        if self.is_finished {
            self.dispatcher.queues.lock().open.remove(&self.id);
        } else {
            self.dispatcher.change(|queues| queues.offer(&self.id));
        }
    }
}
