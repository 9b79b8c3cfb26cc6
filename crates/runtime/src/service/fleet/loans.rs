//! Lends a connected worker to a piece of work, which may be on another replica.
//!
//! The worker that takes the work's own ticket is its first machine. Each further one is asked for
//! with a ticket of its own in the same queue, so the dispatcher alone decides who gets which.
//!
//! Invariant: a worker obeys one lease at a time, and is cleared between two.

use super::presence::Link;
use super::replicas::Request;
use crate::service::queue::{Hold, Work};
use crate::service::reply::Time;
use crate::service::{SECOND, Service, new_id};
use async_trait::async_trait;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use std::time::{Duration, Instant};
use steadyhand_core::{Code, Problem, Result};
use steadyhand_dispatch::{Ticket, Turn};
use steadyhand_engine::{Place, Seat, Seats};
use steadyhand_remote::{Carrier, Remote};
use tokio::sync::oneshot;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

/// How long work that has lost all of its machines waits for another.
const LONGEST_ALONE: Duration = Duration::from_secs(10 * 60);
const OFFER_HELD: Duration = Duration::from_secs(2);
const ASKED_AGAIN: Duration = Duration::from_secs(3);

/// Repeated for as long as the worker is lent. The answer is the run or batch, until that gives it back.
#[derive(Clone, Serialize, Deserialize)]
pub(in crate::service) struct Offer {
    loan: String,
    lender: String,
    lease: String,
    place: Place,
    is_leaving: bool,
}

pub(super) struct Loan {
    subject: String,
    waiter: Option<(Arc<Service>, oneshot::Sender<Seat>)>,
    lease: String,
    withdrawn: CancellationToken,
    returned: CancellationToken,
}

/// A loan that was asked for. Dropping it takes the question back.
struct Asked {
    service: Arc<Service>,
    /// Also its ticket's id: the borrowing replica, a `~`, and an id.
    id: String,
    seat: oneshot::Receiver<Seat>,
    returned: CancellationToken,
    has_ticket: bool,
}

impl Asked {
    fn new(service: &Arc<Service>, work: &Work) -> Self {
        let (id, (waiter, seat)) =
            (format!("{}~{}", service.home.store.owner(), new_id()), oneshot::channel());
        let (lease, withdrawn, returned): (_, _, CancellationToken) = Default::default();
        let waiter = Some((service.clone(), waiter));
        let loan =
            Loan { subject: work.subject.clone(), waiter, lease, withdrawn, returned: returned.clone() };
        let mut loans = service.fleet.loans.lock();
        loans.retain(|_, loan| !loan.returned.is_cancelled());
        loans.insert(id.clone(), loan);
        Self { service: service.clone(), id, seat, returned, has_ticket: false }
    }
}

impl Drop for Asked {
    fn drop(&mut self) {
        let mut loans = self.service.fleet.loans.lock();
        if loans.get(&self.id).is_some_and(|loan| loan.waiter.is_some()) {
            loans.remove(&self.id);
            let (service, id) = (self.service.clone(), self.id.clone());
            if self.has_ticket {
                self.service.tasks.spawn(async move { service.queue.withdraw(&id).await });
            }
        }
    }
}

/// Gets machines for one piece of work.
pub(in crate::service) struct Borrower {
    service: Arc<Service>,
    work: Work,
    first: Mutex<Option<Asked>>,
    /// Each is cancelled once its machine is given back.
    held: Mutex<Vec<CancellationToken>>,
    /// What its hold says.
    is_alone: tokio::sync::Mutex<bool>,
}

impl Borrower {
    /// The work may have ended with no need of its first machine.
    pub fn give_back(&self) {
        self.first.lock().take();
    }

    /// Shows on its hold whether it waits with no machine, and until when.
    async fn note_standing(&self, patience_left: Duration) {
        let mut was_alone = self.is_alone.lock().await;
        let is_alone = !self.has_a_machine();
        if is_alone != *was_alone {
            let alone_until =
                is_alone.then(|| Time::now().plus_seconds(patience_left.as_secs().cast_signed()));
            let hold = Hold { alone_until, ..Hold::of(&self.work.id, self.service.home.store.owner()) };
            match self.service.deed().put(&hold).commit().await {
                Ok(()) => *was_alone = is_alone,
                Err(problem) => tracing::warn!(%problem),
            }
        }
    }

    fn has_a_machine(&self) -> bool {
        let mut held = self.held.lock();
        held.retain(|returned| !returned.is_cancelled());
        !held.is_empty()
    }
}

#[async_trait]
impl Seats for Borrower {
    async fn next(&self) -> Result<Seat> {
        let first = self.first.lock().take();
        let mut asked = first.unwrap_or_else(|| {
            let mut further = Asked::new(&self.service, &self.work);
            further.has_ticket = true;
            further
        });
        let (patience, mut alone_since) =
            (self.work.patience.unwrap_or_default().min(LONGEST_ALONE), Instant::now());
        loop {
            if asked.has_ticket {
                let ticket = Ticket { id: asked.id.clone(), patience: None, ..self.work.ticket() };
                self.service.queue.submit(&ticket).await;
            }
            if let Ok(seat) = timeout(ASKED_AGAIN, &mut asked.seat).await {
                self.held.lock().push(asked.returned.clone());
                self.note_standing(patience).await;
                return seat.map_err(|_| lost("it was taken back"));
            }
            if self.has_a_machine() {
                alone_since = Instant::now();
            } else if alone_since.elapsed() > patience {
                let why = self.service.why_none_is_free(self.work.queue()).await;
                return Err(Problem::new(
                    Code::NoMachine,
                    format!("Its machine went away, and no other came. {why}"),
                ));
            }
            self.note_standing(patience.saturating_sub(alone_since.elapsed())).await;
        }
    }
}

/// The way to a lent worker.
struct Leased {
    service: Arc<Service>,
    lender: String,
    lease: String,
    withdrawn: CancellationToken,
}

fn lost(why: &str) -> Problem {
    Problem::new(Code::ExecutorFailed, format!("The machine was lost: {}.", why.trim_end_matches('.')))
}

#[async_trait]
impl Carrier for Leased {
    async fn carry(&self, call: String, patience: Duration) -> Result<String> {
        let request = Request::Call { lease: self.lease.clone(), call };
        let answer = match timeout(patience, self.service.ask(&self.lender, request, patience)).await {
            Ok(Ok(answer)) => answer.ok_or_else(|| lost("it was taken back")),
            Ok(Err(problem)) => Err(lost(&problem.message)),
            Err(_) => Err(lost("it did not answer in time")),
        };
        answer.inspect_err(|_| self.withdrawn.cancel())
    }
}

impl Service {
    /// Returns once the worker is free again.
    pub(super) async fn lend_for(self: &Arc<Self>, turn: Turn, link: &Link) {
        if turn.id.contains('~') {
            self.lend(&turn.id, link).await;
            self.tasks.spawn(turn.finish());
        } else if let Some((work, turn)) = self.with_its_work(turn).await {
            let first = Asked::new(self, &work);
            let (loan, first) = (first.id.clone(), Mutex::new(Some(first)));
            let (held, is_alone) = Default::default();
            let machines = Borrower { service: self.clone(), work: work.clone(), first, held, is_alone };
            self.start(work, Some(turn), Some(Arc::new(machines)));
            self.lend(&loan, link).await;
        }
    }

    async fn lend(&self, loan: &str, link: &Link) {
        let (borrower, lease) = (loan.split('~').next().unwrap_or_default(), new_id());
        self.fleet.leases.lock().insert(lease.clone(), link.tunnel.clone());
        let set_busy = |subject: Option<String>| {
            link.presence
                .send_if_modified(|own| std::mem::replace(&mut own.busy_with, subject) != own.busy_with)
        };
        loop {
            let is_leaving =
                link.tunnel.leaving.is_cancelled() || self.closing.is_cancelled() || !*link.enabled.borrow();
            let (loan, lender) = (loan.to_owned(), self.home.store.owner().to_owned());
            let offer = Offer { loan, lender, lease: lease.clone(), place: link.place.clone(), is_leaving };
            tokio::select! {
                kept = self.ask(borrower, Request::Offer(offer), OFFER_HELD + 10 * SECOND) => match kept {
                    Ok(Some(subject)) => set_busy(Some(subject)),
                    _ => break,
                },
                () = link.tunnel.leaving.cancelled(), if !is_leaving => continue,
            };
        }
        self.fleet.leases.lock().remove(&lease);
        link.tunnel.clear();
        set_busy(None);
    }

    pub(super) async fn consider(&self, offer: Offer) -> Option<String> {
        let (subject, returned) = {
            let mut loans = self.fleet.loans.lock();
            let loan = loans.get_mut(&offer.loan)?;
            if loan.waiter.is_none() && loan.lease != offer.lease {
                return None;
            }
            if offer.is_leaving {
                loan.withdrawn.cancel();
            }
            if let Some((service, waiter)) = loan.waiter.take() {
                let (Offer { lender, lease, place, .. }, withdrawn) = (offer, loan.withdrawn.clone());
                loan.lease.clone_from(&lease);
                let way = Leased { service, lender, lease, withdrawn: withdrawn.clone() };
                let surfaces = Arc::new(Remote::through(Arc::new(way)));
                let seat = Seat { surfaces, place, withdrawn, loan: loan.returned.clone().drop_guard() };
                return waiter.send(seat).ok().map(|()| loan.subject.clone());
            }
            (loan.subject.clone(), loan.returned.clone())
        };
        timeout(OFFER_HELD, returned.cancelled()).await.err().map(|_| subject)
    }

    pub(super) async fn call_lent(&self, lease: &str, call: &str) -> Result<Option<String>> {
        let Some(tunnel) = self.fleet.leases.lock().get(lease).cloned() else { return Ok(None) };
        tunnel.call(call).await.map(Some)
    }
}
