use std::sync::Arc;
use std::time::Duration;

use steadyhand_dispatch::{Dispatcher, Fate, Ticket, Turn};

pub const QUEUE: &str = "pool";
const LONG: Duration = Duration::from_secs(90);

/// A dispatcher, with the Temporal that it stands on, if any.
pub struct Rig {
    pub dispatcher: Arc<dyn Dispatcher>,
    temporal: Option<steadyhand_testkit::Temporal>,
}

impl Rig {
    pub async fn in_process() -> Self {
        Self { dispatcher: steadyhand_dispatch::in_process(), temporal: None }
    }

    #[cfg(feature = "full")]
    pub async fn on_temporal() -> Self {
        let temporal = steadyhand_testkit::Temporal::start();
        let dispatcher = steadyhand_dispatch::temporal(&temporal.url(), "default").await.unwrap();
        Self { dispatcher, temporal: Some(temporal) }
    }

    #[cfg(feature = "full")]
    pub fn temporal(&mut self) -> &mut steadyhand_testkit::Temporal {
        self.temporal.as_mut().unwrap()
    }

    pub async fn submit(&self, id: &str) {
        self.submit_to(QUEUE, id, None).await;
    }

    pub async fn submit_to(&self, queue: &str, id: &str, patience: Option<Duration>) {
        self.dispatcher.submit(&Ticket { id: id.into(), queue: queue.into(), patience }).await.unwrap();
    }

    /// On Temporal a ticket reaches its queue a moment after it is submitted or given back.
    pub async fn until_waiting(&self, count: u64) {
        soon(async {
            while self.temporal.as_ref().is_some_and(|temporal| temporal.backlog(QUEUE) != count) {
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
        })
        .await;
    }

    pub async fn expect(&self, queue: &str, id: &str, fate: Fate) -> Turn {
        let turn = soon(self.dispatcher.take(queue)).await;
        assert_eq!((turn.id.as_str(), turn.fate), (id, fate));
        turn
    }

    /// Nothing waits there if a ticket that is submitted now is the next to be taken.
    pub async fn expect_none(&self, queue: &str) {
        self.submit_to(queue, "last", None).await;
        self.expect(queue, "last", Fate::Due).await.finish().await;
    }
}

pub async fn soon<T>(future: impl Future<Output = T>) -> T {
    tokio::time::timeout(LONG, future).await.expect("it never happened")
}
