//! One end of a surface's conversation. Both ends ask, answer and withdraw in the same way.
//!
//! Invariant: messages leave in the order in which they were made, and work starts in the order in which
//! it was asked for.

use crate::protocol::{Fallible, LARGEST_BODY, MEBIBYTE, Message, failure, off_protocol, unwritable};
use futures_util::FutureExt;
use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};
use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, OnceLock};
use steadyhand_core::surface::Event;
use steadyhand_core::{Code, Problem, Result};
use tokio::sync::{Notify, oneshot};
use tokio_util::sync::CancellationToken;

/// Leaves room for the call around the messages.
const LARGEST_BATCH: usize = LARGEST_BODY - 4096;
const LARGEST_BACKLOG: usize = 3 * LARGEST_BODY;
const MOST_UNANSWERED: usize = 4096;

#[derive(Default)]
pub struct Line {
    state: Mutex<State>,
    news: Notify,
    ended: CancellationToken,
    why_ended: OnceLock<Problem>,
}

#[derive(Default)]
struct State {
    outbox: VecDeque<Box<RawValue>>,
    backlog: usize,
    last_id: u64,
    /// Our asks that have no answer yet.
    waiting: HashMap<u64, oneshot::Sender<Result<Value>>>,
    /// The other end's.
    working: HashMap<u64, CancellationToken>,
}

impl Line {
    /// The first reason is the one that is kept.
    pub fn end(&self, why: Problem) {
        self.why_ended.get_or_init(|| why);
        self.ended.cancel();
    }

    pub fn why_ended(&self) -> Option<&Problem> {
        self.why_ended.get()
    }

    pub async fn ended(&self) -> Problem {
        self.ended.cancelled().await;
        self.why_ended.wait().clone()
    }

    /// Whether the other end is waiting for an answer.
    pub fn is_working(&self) -> bool {
        !self.state.lock().working.is_empty()
    }

    /// Asks at once, and withdraws if the future is dropped.
    pub fn ask<T: DeserializeOwned, Q: Serialize>(
        self: &Arc<Self>,
        ask: Q,
    ) -> impl Future<Output = Result<T>> + use<T, Q> {
        let (deliver, answer) = oneshot::channel();
        let id = {
            let mut state = self.state.lock();
            state.last_id += 1;
            let id = state.last_id;
            state.waiting.insert(id, deliver);
            id
        };
        let asked = Asked { line: self.clone(), id };
        let sent = self.push(&Message::Ask { id, ask });
        async move {
            sent?;
            let line = &asked.line;
            let answer = tokio::select! {
                biased;
                why = line.ended() => Err(why),
                Ok(answer) = answer => answer,
            };
            serde_json::from_value(answer?).map_err(off_protocol)
        }
    }

    pub fn tell(&self, event: Event) {
        self.say(Message::Event { event });
    }

    /// `work` is called for an ask, and runs up to its first wait before this returns.
    pub fn receive<Q, Work>(
        self: &Arc<Self>,
        message: Message<Q>,
        work: impl FnOnce(Q) -> Work,
    ) -> Option<Event>
    where
        Work: Future<Output = Result<Value>> + Send + 'static,
    {
        match message {
            _ if self.ended.is_cancelled() => {}
            Message::Event { event } => return Some(event),
            Message::Ask { id, ask } => self.start(id, work(ask)),
            Message::Answer { id, answer } => {
                if let Some(deliver) = self.state.lock().waiting.remove(&id) {
                    let _ = deliver.send(answer.into_result());
                }
            }
            Message::Withdraw { id } => {
                self.state.lock().working.remove(&id).iter().for_each(|work| work.cancel())
            }
        }
        None
    }

    /// Waits for messages, and takes as many as fit in one body.
    pub async fn take(&self) -> Vec<Box<RawValue>> {
        loop {
            let news = self.news.notified();
            {
                let mut state = self.state.lock();
                let (mut batch, mut size) = (Vec::new(), 0);
                while let Some(next) = state.outbox.pop_front_if(|next| size + weight(next) <= LARGEST_BATCH)
                {
                    size += weight(&next);
                    batch.push(next);
                }
                state.backlog -= size;
                if !batch.is_empty() {
                    return batch;
                }
            }
            news.await;
        }
    }

    fn start(self: &Arc<Self>, id: u64, work: impl Future<Output = Result<Value>> + Send + 'static) {
        let mut work = Box::pin(work);
        if let Some(answer) = work.as_mut().now_or_never() {
            return self.answer(id, answer);
        }
        let (line, withdrawn) = (self.clone(), self.ended.child_token());
        let mut state = self.state.lock();
        if state.working.len() >= MOST_UNANSWERED || state.working.insert(id, withdrawn.clone()).is_some() {
            return self.end(off_protocol(format!("an id is in use, or {MOST_UNANSWERED} asks are open")));
        }
        tokio::spawn(async move {
            if let Some(answer) = withdrawn.run_until_cancelled(work).await {
                line.state.lock().working.remove(&id);
                line.answer(id, answer);
            }
        });
    }

    fn answer(&self, id: u64, answer: Result<Value>) {
        if let Err(problem) = self.push(&Message::<()>::Answer { id, answer: answer.into() }) {
            self.say(Message::Answer { id, answer: Fallible::Error(problem) });
        }
    }

    /// For a message that must not go missing.
    fn say(&self, message: Message<()>) {
        if let Err(problem) = self.push(&message) {
            self.end(problem);
        }
    }

    fn push(&self, message: &impl Serialize) -> Result<()> {
        if let Some(why) = self.why_ended() {
            return Err(why.clone());
        }
        let message = to_raw_value(message).map_err(unwritable)?;
        if weight(&message) > LARGEST_BATCH {
            let message = format!(
                "One step had more than {} MiB to pass between the server and the executor. Use fewer or smaller files.",
                LARGEST_BODY / MEBIBYTE
            );
            return Err(Problem::new(Code::TooLarge, message));
        }
        let mut state = self.state.lock();
        if state.backlog + weight(&message) > LARGEST_BACKLOG {
            return Err(failure("Messages piled up between the server and the executor. Check the network."));
        }
        state.backlog += weight(&message);
        state.outbox.push_back(message);
        self.news.notify_waiters();
        Ok(())
    }
}

/// With the comma after it.
fn weight(message: &RawValue) -> usize {
    message.get().len() + 1
}

struct Asked {
    line: Arc<Line>,
    id: u64,
}

impl Drop for Asked {
    fn drop(&mut self) {
        let is_unanswered = self.line.state.lock().waiting.remove(&self.id).is_some();
        if is_unanswered {
            self.line.say(Message::Withdraw { id: self.id });
        }
    }
}
