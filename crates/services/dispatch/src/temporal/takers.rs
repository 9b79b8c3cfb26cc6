//! Shares a few long polls among all who wait on a queue in this process.
//!
//! Invariant: a poll is not abandoned when its taker leaves. Temporal may already have answered it,
//! and that ticket would then wait out a silence. What nobody here wants is given back at once.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use parking_lot::Mutex;
use temporalio_client::grpc::WorkflowService;
use temporalio_client::request_extensions::{IsWorkerTaskLongPoll, RetryConfigForCall};
use temporalio_client::tonic::Request;
use temporalio_client::{Client, NamespacedClient, RetryOptions};
use temporalio_common::protos::temporal::api::workflowservice::v1::PollActivityTaskQueueRequest;
use tokio::sync::oneshot;
use tokio_util::sync::CancellationToken;

use super::{PAUSE_AFTER_FAILURE, hold};
use crate::Turn;

const MOST_POLLS_OF_A_QUEUE: usize = 4;

pub struct Takers {
    client: Client,
    lines: Mutex<HashMap<String, Line>>,
    stop: CancellationToken,
}

#[derive(Default)]
struct Line {
    waiting: VecDeque<oneshot::Sender<Turn>>,
    polls: usize,
}

impl Line {
    fn polls_wanted(&mut self) -> usize {
        self.waiting.retain(|taker| !taker.is_closed());
        self.waiting.len().min(MOST_POLLS_OF_A_QUEUE)
    }
}

impl Takers {
    pub fn new(client: Client, stop: CancellationToken) -> Self {
        Self { client, lines: Mutex::default(), stop }
    }

    pub async fn take(self: &Arc<Self>, queue: &str) -> Turn {
        loop {
            if let Ok(turn) = self.join(queue).await {
                return turn;
            }
        }
    }

    fn join(self: &Arc<Self>, queue: &str) -> oneshot::Receiver<Turn> {
        let (taker, turn) = oneshot::channel();
        let mut lines = self.lines.lock();
        let line = lines.entry(queue.to_owned()).or_default();
        line.waiting.push_back(taker);
        if line.polls_wanted() > line.polls {
            line.polls += 1;
            let (takers, queue) = (self.clone(), queue.to_owned());
            tokio::spawn(self.stop.clone().run_until_cancelled_owned(async move {
                while takers.hand_over(&queue, takers.poll(&queue).await) {}
            }));
        }
        turn
    }

    /// Whether to poll again.
    fn hand_over(&self, queue: &str, mut turn: Option<Turn>) -> bool {
        let mut lines = self.lines.lock();
        let Some(line) = lines.get_mut(queue) else { return false };
        while let Some(unplaced) = turn.take()
            && let Some(taker) = line.waiting.pop_front()
        {
            turn = taker.send(unplaced).err();
        }
        if line.polls_wanted() >= line.polls {
            return true;
        }
        line.polls -= 1;
        if line.polls == 0 {
            lines.remove(queue);
        }
        false
    }

    async fn poll(&self, queue: &str) -> Option<Turn> {
        let mut request = Request::new(PollActivityTaskQueueRequest {
            namespace: self.client.namespace(),
            identity: self.client.identity(),
            task_queue: Some(queue.to_owned().into()),
            ..Default::default()
        });
        request.extensions_mut().insert(IsWorkerTaskLongPoll);
        // The client's own pauses grow to ten seconds, which would lengthen every outage.
        request.extensions_mut().insert(RetryConfigForCall(RetryOptions::no_retries()));
        match self.client.clone().poll_activity_task_queue(request).await {
            Ok(task) => hold::turn(&self.client, task.into_inner()),
            Err(status) => {
                tracing::debug!("Temporal did not answer for the queue {queue}: {}", status.message());
                tokio::time::sleep(PAUSE_AFTER_FAILURE).await;
                None
            }
        }
    }
}
