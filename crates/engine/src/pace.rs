//! A tool's limits on how often rows start, and on how many run at once.

use parking_lot::Mutex;
use std::time::Duration;
use steadyhand_core::tool::Guardrails;
use tokio::sync::watch;
use tokio::time::Instant;

/// How long to hold off when a site says 429 and not for how long.
const DEFAULT_BACK_OFF: Duration = Duration::from_secs(5);
const LONGEST_BACK_OFF: Duration = Duration::from_secs(15 * 60);

/// Jobs that share one keep to the limits together.
#[derive(Default)]
pub struct Pace {
    next_start: Mutex<Option<Instant>>,
    running: watch::Sender<u32>,
}

/// Counts as a running row until it is dropped.
pub(crate) struct Running<'a>(&'a Pace);

impl Drop for Running<'_> {
    fn drop(&mut self) {
        self.0.running.send_modify(|running| *running -= 1);
    }
}

impl Pace {
    /// Keeps every lane from starting a row for as long as the site asked.
    pub(crate) fn back_off(&self, retry_after: Option<Duration>) {
        let pause = retry_after.unwrap_or(DEFAULT_BACK_OFF).min(LONGEST_BACK_OFF);
        let mut next_start = self.next_start.lock();
        *next_start = (*next_start).max(Some(Instant::now() + pause));
    }

    /// Waits until the limits and any back-off let one more row start.
    pub(crate) async fn await_turn(&self, limits: &Guardrails) -> Running<'_> {
        let running = self.await_room(limits.parallel_runs.unwrap_or(u32::MAX)).await;
        let gap = limits.rows_per_minute.map_or(Duration::ZERO, |rate| Duration::from_secs(60) / rate.max(1));
        loop {
            let due = {
                let mut next_start = self.next_start.lock();
                let now = Instant::now();
                let Some(due) = next_start.filter(|due| *due > now) else {
                    *next_start = Some(now + gap);
                    return running;
                };
                due
            };
            tokio::time::sleep_until(due).await;
        }
    }

    async fn await_room(&self, most: u32) -> Running<'_> {
        let enter = |running: &mut u32| {
            let has_room = *running < most;
            *running += u32::from(has_room);
            has_room
        };
        while !self.running.send_if_modified(enter) {
            // The sender is ours, so this cannot fail.
            let _ = self.running.subscribe().wait_for(|running| *running < most).await;
        }
        Running(self)
    }
}
