//! A growing list that tests can wait on.

use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

pub(crate) struct Record<T> {
    items: Mutex<Vec<T>>,
    grew: Condvar,
}

impl<T> Default for Record<T> {
    fn default() -> Self {
        Self { items: Mutex::default(), grew: Condvar::new() }
    }
}

impl<T: Clone> Record<T> {
    pub(crate) fn push(&self, item: T) {
        self.items.lock().push(item);
        self.grew.notify_all();
    }

    pub(crate) fn all(&self) -> Vec<T> {
        self.items.lock().clone()
    }

    /// The first item that is wanted, whether it came before this call or during it.
    pub(crate) fn wait(&self, within: Duration, wanted: impl Fn(&T) -> bool) -> Option<T> {
        let deadline = Instant::now() + within;
        let mut items = self.items.lock();
        loop {
            let found = items.iter().find(|item| wanted(item)).cloned();
            if found.is_some() || self.grew.wait_until(&mut items, deadline).timed_out() {
                return found;
            }
        }
    }
}
