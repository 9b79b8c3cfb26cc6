//! Locks by name.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

/// Holds a lock until it is dropped.
#[must_use]
pub struct Guard {
    _held: Box<dyn Send + Sync>,
}

impl Guard {
    pub(crate) fn of(held: impl Send + Sync + 'static) -> Self {
        Self { _held: Box::new(held) }
    }
}

/// Makes the tasks of this process take turns, first come first served.
#[derive(Default)]
pub struct Turns(Mutex<HashMap<String, Weak<tokio::sync::Mutex<()>>>>);

impl Turns {
    pub async fn take(&self, name: &str) -> Guard {
        let line = {
            let mut lines = self.0.lock();
            lines.retain(|_, line| line.strong_count() > 0);
            let line = lines.get(name).and_then(Weak::upgrade).unwrap_or_default();
            lines.insert(name.to_owned(), Arc::downgrade(&line));
            line
        };
        Guard::of(line.lock_owned().await)
    }
}
