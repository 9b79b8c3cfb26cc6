//! Watches a person do a job in a visible window, and gives what she did as moves.
//!
//! Invariant: the recorder never acts on a page, and is never told a password or a one-time code.

mod fields;
mod listen;
mod pages;
mod tape;
mod tidy;

pub(crate) use listen::Listener;

use crate::driver::Driver;
use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;
use steadyhand_core::Result;
use steadyhand_core::moves::Move;
use steadyhand_core::page::Observation;

/// Once she says that she is done: long enough for each page to report how it looks now.
const LAST_LOOK: Duration = Duration::from_millis(600);

#[derive(Debug, Clone, Default)]
pub struct Recording {
    pub moves: Vec<Recorded>,
    /// What she signed in as.
    pub username: Option<String>,
}

/// What she typed is a `Source::Literal`, and text that she selected is an `Extract` with no name.
#[derive(Debug, Clone)]
pub struct Recorded {
    pub made: Move,
    /// The page as it changed until her next move, oldest first. A toast may be in only one of them.
    pub after: Vec<Arc<Observation>>,
    /// The hosts of the frame that she worked in, and of the pages that followed.
    pub hosts: BTreeSet<String>,
    /// The page sent a request that may change something.
    pub wrote: bool,
}

impl Driver {
    pub(crate) async fn record(&self, url: &str, done: impl Future<Output = ()>) -> Result<Recording> {
        let (listener, mut heard) = Listener::new();
        self.read(|state| state.listener = Some(listener));
        self.navigate(url).await?;
        let mut tape = tape::Tape::default();
        let mut pages = pages::Pages::default();
        let ending = async {
            if self.ended.run_until_cancelled(done).await.is_some() {
                tokio::time::sleep(LAST_LOOK).await;
            }
            // That closes the channel, behind all that is still in it.
            self.read(|state| state.listener = None);
        };
        let following = async {
            while let Some(news) = heard.recv().await {
                tape.follow(news, &mut pages);
                pages.find_owners(self).await;
            }
        };
        tokio::join!(ending, following);
        Ok(tidy::recording(tape.finish()))
    }
}
