//! Working time: it stands still while the overseer thinks or a commit awaits its reply.

use parking_lot::Mutex;
use std::time::{Duration, Instant};

/// How often a deadline looks at a clock that stands still.
const SHORTEST_NAP: Duration = Duration::from_millis(10);

pub struct Clock {
    origin: Instant,
    pauses: Mutex<Pauses>,
}

#[derive(Default)]
struct Pauses {
    open: usize,
    since: Option<Instant>,
    total: Duration,
}

impl Clock {
    pub fn new() -> Self {
        Self { origin: Instant::now(), pauses: Mutex::default() }
    }

    pub fn now(&self) -> Duration {
        self.origin.elapsed().saturating_sub(self.paused_for())
    }

    pub fn paused_for(&self) -> Duration {
        let pauses = self.pauses.lock();
        pauses.total + pauses.since.map_or(Duration::ZERO, |since| since.elapsed())
    }

    pub fn pause(&self) -> Pause<'_> {
        let mut pauses = self.pauses.lock();
        pauses.open += 1;
        pauses.since.get_or_insert_with(Instant::now);
        Pause(self)
    }

    /// `None` if `limit` passes first.
    pub async fn within<T>(&self, limit: Duration, work: impl Future<Output = T>) -> Option<T> {
        let deadline = self.now() + limit;
        let mut work = std::pin::pin!(work);
        loop {
            let nap = deadline.saturating_sub(self.now()).max(SHORTEST_NAP);
            if let Ok(done) = tokio::time::timeout(nap, &mut work).await {
                return Some(done);
            }
            if self.now() >= deadline {
                return None;
            }
        }
    }
}

pub struct Pause<'a>(&'a Clock);

impl Drop for Pause<'_> {
    fn drop(&mut self) {
        let mut pauses = self.0.pauses.lock();
        pauses.open -= 1;
        if pauses.open == 0
            && let Some(since) = pauses.since.take()
        {
            pauses.total += since.elapsed();
        }
    }
}
