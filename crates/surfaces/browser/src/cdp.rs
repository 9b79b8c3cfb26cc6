//! The DevTools pipe: JSON messages, each ended by a NUL.
//!
//! Invariant: an event is handled before any reply that came after it is delivered.

use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::io::{BufRead, BufReader, PipeReader, PipeWriter, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, mpsc};
use tokio::sync::oneshot;

/// The session of the browser itself.
pub const BROWSER: &str = "";

#[derive(Debug)]
pub enum Failure {
    /// The browser's own words for why it did not do the command.
    Refused(String),
    /// The session or the whole pipe ended first.
    Closed,
}

pub type Answer = Result<Value, Failure>;

pub struct Notice<'a> {
    pub session: &'a str,
    pub method: &'a str,
    pub params: &'a RawValue,
}

#[derive(Deserialize)]
struct Incoming<'a> {
    id: Option<u64>,
    method: Option<&'a str>,
    #[serde(rename = "sessionId", default)]
    session: &'a str,
    #[serde(borrow)]
    params: Option<&'a RawValue>,
    #[serde(borrow)]
    result: Option<&'a RawValue>,
    error: Option<Value>,
}

struct Caller {
    session: String,
    reply: oneshot::Sender<Answer>,
}

pub struct Connection {
    next_id: AtomicU64,
    outbox: mpsc::Sender<Vec<u8>>,
    /// `None` once the pipe has closed.
    callers: Mutex<Option<HashMap<u64, Caller>>>,
}

impl Connection {
    pub fn new(mut pipe: PipeWriter) -> Arc<Self> {
        let (outbox, messages) = mpsc::channel::<Vec<u8>>();
        std::thread::spawn(move || messages.iter().try_for_each(|message| pipe.write_all(&message)));
        Arc::new(Self { next_id: AtomicU64::new(1), outbox, callers: Mutex::new(Some(HashMap::new())) })
    }

    /// Reads on a thread of its own. The last call to `hear` has `None`.
    pub fn listen(self: &Arc<Self>, pipe: PipeReader, hear: impl Fn(Option<Notice>) + Send + 'static) {
        let connection = self.clone();
        std::thread::spawn(move || {
            let mut pipe = BufReader::with_capacity(1 << 16, pipe);
            loop {
                let mut message = Vec::new();
                if pipe.read_until(0, &mut message).is_err() || message.pop() != Some(0) {
                    break;
                }
                match serde_json::from_str(&String::from_utf8_lossy(&message)) {
                    Ok(Incoming { method: Some(method), params: Some(params), session, .. }) => {
                        tracing::trace!(method, "heard");
                        hear(Some(Notice { session, method, params }));
                    }
                    Ok(reply) => connection.deliver(reply),
                    Err(error) => tracing::warn!(%error, "unreadable message from the browser"),
                }
            }
            hear(None);
            connection.callers.lock().take();
        });
    }

    /// Sends at once, so that several commands can be under way before the first is awaited.
    pub fn send(&self, session: &str, method: &str, params: Value) -> impl Future<Output = Answer> + use<> {
        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        let (reply, answer) = oneshot::channel();
        if let Some(callers) = self.callers.lock().as_mut() {
            callers.insert(id, Caller { session: session.into(), reply });
        }
        self.write(id, session, method, params);
        async { answer.await.unwrap_or(Err(Failure::Closed)) }
    }

    /// Sends a command whose answer is of no use.
    pub fn post(&self, session: &str, method: &str, params: Value) {
        self.write(self.next_id.fetch_add(1, Ordering::Relaxed), session, method, params);
    }

    /// The browser never answers for a session that has ended.
    pub fn abandon(&self, session: &str) {
        if let Some(callers) = self.callers.lock().as_mut() {
            callers.retain(|_, caller| caller.session != session);
        }
    }

    fn write(&self, id: u64, session: &str, method: &str, params: Value) {
        // The first argument of a call into a page names our function.
        tracing::trace!(id, method, what = params["arguments"][0]["value"].as_str(), "sent");
        let mut message = json!({ "id": id, "method": method });
        message["params"] = params;
        if session != BROWSER {
            message["sessionId"] = session.into();
        }
        let mut bytes = message.to_string().into_bytes();
        bytes.push(0);
        // The reader reports a closed pipe.
        let _ = self.outbox.send(bytes);
    }

    fn deliver(&self, reply: Incoming) {
        tracing::trace!(id = reply.id, "answered");
        let Some(caller) = reply.id.and_then(|id| self.callers.lock().as_mut()?.remove(&id)) else { return };
        let answer = match (reply.result, reply.error) {
            (Some(result), _) => serde_json::from_str(result.get()).map_err(|error| error.to_string()),
            (_, error) => Err(text(&error.unwrap_or_default()["message"]).to_owned()),
        };
        let _ = caller.reply.send(answer.map_err(Failure::Refused));
    }
}

/// A string of the protocol, where a missing one means the same as an empty one.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
