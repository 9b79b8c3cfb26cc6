//! What an attempt remembers of the pages that it has seen: what is new, and when it goes in circles.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;
use steadyhand_core::page::{Node, Observation};
use tokio::time::Instant;

/// How long a page with nothing pending gets to show what is needed.
const IDLE_PATIENCE: Duration = Duration::from_secs(4);
/// After a commit, giving up costs an unknown row, and the answer may come by a poll or a socket.
const COMMITTED_PATIENCE: Duration = Duration::from_secs(15);
const BUSY_PATIENCE: Duration = Duration::from_secs(30);
const MOST_REPEATS: u32 = 5;

/// The texts of a page, to tell later what is new.
#[derive(Debug, Clone, Default)]
pub(crate) struct Seen(HashSet<u64>);

impl Seen {
    pub fn add(&mut self, page: &Observation) {
        self.0.extend(page.nodes.iter().map(mark));
    }

    pub fn has(&self, node: &Node) -> bool {
        self.0.contains(&mark(node))
    }
}

fn mark(node: &Node) -> u64 {
    let mut hasher = DefaultHasher::new();
    // What we typed into a field does not make the field new; a result shown in one does.
    let value = if node.read_only || node.disabled { node.value.as_str() } else { "" };
    (node.role, &node.name, value, node.concealed).hash(&mut hasher);
    hasher.finish()
}

#[derive(Default)]
pub(crate) struct Sight {
    before_press: Seen,
    repeats: HashMap<u64, u32>,
}

impl Sight {
    pub fn mark_fresh(&self, page: &mut Observation) {
        for node in &mut page.nodes {
            node.fresh = !self.before_press.has(node);
        }
    }

    pub fn pressing_on(&mut self, page: &Observation) {
        // A native dialog hides the page beneath, which is still the one to compare with.
        if page.prompt.is_none() {
            self.before_press = Seen::default();
        }
        self.before_press.add(page);
    }

    /// Whether this very press was already made several times on a page that looked the same.
    pub fn is_going_in_circles(&mut self, page: &Observation, press: &str) -> bool {
        let mut hasher = DefaultHasher::new();
        (press, &page.url).hash(&mut hasher);
        for node in page.nodes.iter().filter(|node| !shows_a_time(&node.name)) {
            (mark(node), &node.value, node.checked, node.expanded, node.selected).hash(&mut hasher);
        }
        let count = self.repeats.entry(hasher.finish()).or_default();
        *count += 1;
        *count > MOST_REPEATS
    }
}

/// A ticking clock is no progress.
fn shows_a_time(text: &str) -> bool {
    text.as_bytes().windows(4).any(|four| matches!(four, [b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9']))
}

/// How long the loop has waited since its last action.
pub(crate) struct Patience {
    since: Instant,
    last_busy: Instant,
}

impl Patience {
    pub fn new() -> Self {
        Self { since: Instant::now(), last_busy: Instant::now() }
    }

    /// Zero once it is used up. Time spent on a person, up to `last_answer`, does not count.
    pub fn left(&mut self, busy: bool, committed: bool, last_answer: Instant) -> Duration {
        let now = Instant::now();
        self.since = self.since.max(last_answer);
        self.last_busy = if busy { now } else { self.last_busy.max(last_answer) };
        let limit = self.since + BUSY_PATIENCE;
        let idle = if committed { COMMITTED_PATIENCE } else { IDLE_PATIENCE };
        let deadline = if busy { limit } else { limit.min(self.last_busy + idle) };
        deadline.saturating_duration_since(now)
    }
}
