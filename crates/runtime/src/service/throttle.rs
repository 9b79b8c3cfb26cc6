//! Refuses floods of sign-in attempts before any work is spent on them.

use super::reply::{Outcome, refuse};
use parking_lot::Mutex;
use std::collections::HashMap;
use std::time::{Duration, Instant};
use steadyhand_core::Code;
use steadyhand_core::journal::digest;
use tokio::sync::{Mutex as Turn, MutexGuard};

const WINDOW: Duration = Duration::from_secs(15 * 60);
const MOST_REMEMBERED: usize = 50_000;

#[derive(Default)]
pub(super) struct Throttle {
    attempts: Mutex<HashMap<String, (Instant, u32)>>,
    /// A hash takes 19 MB, so one is worked out at a time.
    hashing: Turn<()>,
}

/// The tightest limit is on the pair, so that a stranger cannot easily lock a person out.
fn limits(source: &str, account: &str) -> [(String, u32); 3] {
    [(format!("{source}\n{account}"), 5), (format!("{source}\n"), 30), (format!("\n{account}"), 100)]
        .map(|(name, most)| (digest(&name), most))
}

impl Throttle {
    /// Counts an attempt as failed until it is forgiven.
    pub fn admit(&self, source: &str, account: &str) -> Outcome<()> {
        let (mut attempts, now) = (self.attempts.lock(), Instant::now());
        let limits = limits(source, account);
        let is_recent = |since: &Instant| now - *since < WINDOW;
        let is_reached = |(name, most): &(String, u32)| {
            attempts.get(name).is_some_and(|(since, count)| is_recent(since) && count >= most)
        };
        if limits.iter().any(is_reached) || attempts.len() >= MOST_REMEMBERED {
            return refuse(
                Code::TooManyRequests,
                "There were too many failed sign-ins. Try again in 15 minutes.",
            );
        }
        for (name, _) in limits {
            let (since, count) = attempts.entry(name).or_insert((now, 0));
            (*since, *count) = if is_recent(since) { (*since, *count + 1) } else { (now, 1) };
        }
        Ok(())
    }

    pub fn forgive(&self, source: &str, account: &str) {
        let mut attempts = self.attempts.lock();
        for (name, _) in limits(source, account) {
            attempts.entry(name).and_modify(|(_, count)| *count = count.saturating_sub(1));
        }
    }

    pub fn forget_old(&self) {
        self.attempts.lock().retain(|_, (since, count)| *count > 0 && since.elapsed() < WINDOW);
    }

    pub async fn turn_to_hash(&self) -> MutexGuard<'_, ()> {
        self.hashing.lock().await
    }
}
