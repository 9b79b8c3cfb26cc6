//! Limits on calls in a minute, counted by each replica for itself.

use super::reply::{Failure, Outcome};
use parking_lot::Mutex;
use std::collections::HashMap;
use std::time::{Duration, Instant};
use steadyhand_core::Code;

const MINUTE: Duration = Duration::from_secs(60);

/// Only known servers, and callers who have proved who they are, get an entry, which bounds it.
#[derive(Default)]
pub(super) struct Rates(Mutex<HashMap<String, (Instant, u32)>>);

impl Rates {
    pub fn admit(&self, who: &str, most_in_a_minute: u32) -> Outcome<()> {
        let mut counts = self.0.lock();
        counts.retain(|_, (since, _)| since.elapsed() < MINUTE);
        let (since, count) = counts.entry(who.to_owned()).or_insert((Instant::now(), 0));
        if *count < most_in_a_minute {
            *count += 1;
            return Ok(());
        }
        let wait = MINUTE.saturating_sub(since.elapsed()).as_secs() + 1;
        let message = format!("The limit is {most_in_a_minute} calls a minute. Try again in {wait} seconds.");
        Err(Failure::new(Code::TooManyRequests, message).with(serde_json::json!({"retry_after": wait})))
    }
}
