//! Takes evidence off the critical path: one background task writes whatever has piled up.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use steadyhand_core::surface::Screenshot;
use tokio::runtime::Handle;
use tokio::sync::{mpsc, watch};

use super::backlog::Backlog;
use super::entry::NO_RUN;
use super::screenshots::Screenshots;
use super::{Chain, Entry};
use crate::Fallible;
use crate::owners::Owners;

/// With more writes than this waiting, `check` waits too, which bounds memory.
const LONGEST_QUEUE: usize = 256;
/// A picture that takes longer is given up, so that a hung browser cannot hold up `flush`.
const SCREENSHOT_LIMIT: Duration = Duration::from_secs(30);

#[derive(Clone)]
pub struct Queue {
    chain: Arc<Chain>,
    sender: mpsc::UnboundedSender<(Vec<(String, Entry)>, Ticket)>,
    progress: watch::Sender<Progress>,
    runtime: Handle,
}

#[derive(Default)]
struct Progress {
    issued: u64,
    waiting: BTreeSet<u64>,
    /// Stays until a retry succeeds.
    failure: Option<String>,
}

/// Stands for one write until it is dropped. Dropped unfinished, it counts as a failure.
struct Ticket {
    number: u64,
    progress: watch::Sender<Progress>,
    failure: Option<String>,
    /// Its success clears an earlier failure.
    is_retry: bool,
}

impl Ticket {
    fn finish(mut self, outcome: &Fallible<()>) {
        self.failure = outcome.as_ref().err().map(ToString::to_string);
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.progress.send_modify(|progress| {
            progress.waiting.remove(&self.number);
            progress.failure = progress.failure.take().filter(|_| !self.is_retry).or(self.failure.take());
        });
    }
}

impl Queue {
    pub fn start(chain: Arc<Chain>, owners: Arc<Owners>) -> Self {
        let (sender, mut receiver) = mpsc::unbounded_channel();
        let queue =
            Self { chain: chain.clone(), sender, progress: Default::default(), runtime: Handle::current() };
        tokio::spawn(async move {
            // The process counts as alive until its last entry is written.
            let _alive = owners;
            let (mut batch, mut backlog) = (Vec::new(), Backlog::default());
            while receiver.recv_many(&mut batch, LONGEST_QUEUE).await > 0 {
                let (entries, tickets): (Vec<_>, Vec<_>) = batch.drain(..).unzip();
                let outcome = backlog.write(&chain, entries.into_iter().flatten()).await;
                tickets.into_iter().for_each(|ticket| ticket.finish(&outcome));
            }
        });
        queue
    }

    pub fn push(&self, run: &str, entries: impl IntoIterator<Item = Entry>) {
        self.send(run, entries, self.ticket());
    }

    pub fn push_screenshot(&self, run: &str, steps: Vec<u32>, screenshot: Screenshot) {
        let (queue, run, ticket) = (self.clone(), run.to_owned(), self.ticket());
        self.runtime.spawn(async move {
            let Ok(Some(jpeg)) = tokio::time::timeout(SCREENSHOT_LIMIT, screenshot).await else {
                return ticket.finish(&Ok(()));
            };
            let (hashed, screenshots) = (jpeg.clone(), &queue.chain.screenshots);
            let Ok(sha256) = tokio::task::spawn_blocking(move || Screenshots::hash(&hashed)).await else {
                return;
            };
            // This only spares the writer the work. If it fails, the writer tries and reports.
            let is_saved = screenshots.save(&run, &sha256, jpeg.clone()).await.is_ok();
            // In a folder, a purge of another run may yet take the file.
            let jpeg = (!is_saved || screenshots.0.shared.is_none()).then_some(jpeg);
            queue.send(&run, [Entry::Screenshot { steps, sha256, jpeg }], ticket);
        });
    }

    pub fn has_failed(&self) -> bool {
        self.progress.borrow().failure.is_some()
    }

    pub async fn retry(&self) -> Fallible<()> {
        let mut ticket = self.ticket();
        ticket.is_retry = true;
        self.send(NO_RUN, [], ticket);
        self.flush().await
    }

    pub async fn check(&self) -> Fallible<()> {
        self.outcome_when(|progress| progress.failure.is_some() || progress.waiting.len() <= LONGEST_QUEUE)
            .await
    }

    pub async fn flush(&self) -> Fallible<()> {
        let last = self.progress.borrow().issued;
        self.outcome_when(|progress| progress.waiting.first().is_none_or(|oldest| *oldest > last)).await
    }

    async fn outcome_when(&self, ready: impl FnMut(&Progress) -> bool) -> Fallible<()> {
        let failure = self.progress.subscribe().wait_for(ready).await?.failure.clone();
        failure.map_or(Ok(()), |failure| Err(failure.into()))
    }

    fn ticket(&self) -> Ticket {
        let mut number = 0;
        self.progress.send_modify(|progress| {
            progress.issued += 1;
            number = progress.issued;
            progress.waiting.insert(number);
        });
        let failure = Some("a write was abandoned".into());
        Ticket { number, progress: self.progress.clone(), failure, is_retry: false }
    }

    fn send(&self, run: &str, entries: impl IntoIterator<Item = Entry>, ticket: Ticket) {
        let entries = entries.into_iter().map(|entry| (run.to_owned(), entry)).collect();
        // If the writer is gone, dropping the ticket reports it.
        let _ = self.sender.send((entries, ticket));
    }
}
