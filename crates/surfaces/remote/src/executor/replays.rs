//! Remembers each call's id for as long as its signature could pass.

use std::collections::{HashSet, VecDeque};
use steadyhand_core::signature::TOLERANCE;

/// A call may come early by the tolerance, and again late by as much.
const KEPT_SECONDS: i64 = 2 * TOLERANCE as i64;

#[derive(Default)]
pub struct Replays {
    seen: HashSet<String>,
    oldest_first: VecDeque<(i64, String)>,
}

impl Replays {
    /// `now` is in seconds, by the clock that checks signatures.
    pub fn is_new(&mut self, id: &str, now: i64) -> bool {
        while let Some((_, old)) = self.oldest_first.pop_front_if(|(time, _)| now - *time > KEPT_SECONDS) {
            self.seen.remove(&old);
        }
        let is_new = self.seen.insert(id.to_owned());
        if is_new {
            self.oldest_first.push_back((now, id.to_owned()));
        }
        is_new
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_is_forgotten_only_once_its_signature_is_too_old() {
        let mut replays = Replays::default();
        assert!(replays.is_new("a", 1000));
        assert!(!replays.is_new("a", 1600));
        assert!(replays.is_new("b", 1601));
        assert_eq!(replays.seen.len(), 1);
    }
}
