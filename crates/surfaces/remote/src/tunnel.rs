//! Carries the executor's calls over one connection that the executor opened, as a worker does.
//!
//! Invariant: when the connection ends, or falls silent, the worker closes every surface.

use crate::Executor;
use crate::protocol::{LARGEST_BODY, failure};
use futures_util::stream::BoxStream;
use futures_util::{Sink, SinkExt, Stream, StreamExt, future};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::pin::Pin;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;
use steadyhand_core::{Problem, Result};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::handshake::client::generate_key;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use tokio_util::sync::CancellationToken;

/// In bytes: a call, and the line before it.
pub const LARGEST_FRAME: usize = LARGEST_BODY + 1024;
const PULSE: Duration = Duration::from_secs(3);
const SILENCE: Duration = Duration::from_secs(20);

/// The first line of a frame. A call or an answer follows on the next.
#[derive(Serialize, Deserialize)]
#[serde(tag = "frame", rename_all = "snake_case")]
enum Head {
    Call {
        id: u64,
    },
    Answer {
        id: u64,
    },
    Pulse {
        /// From the server, to a worker that is leaving: its row waits for a person.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        awaits_answer: bool,
    },
    /// From the server: the work is over, so close every surface.
    Clear,
    /// From the server: do not come back.
    Dismissed {
        why: Problem,
    },
    /// From the worker: start nothing more here.
    Leaving,
}

/// Texts, both ways.
pub struct Wire {
    incoming: BoxStream<'static, String>,
    outgoing: Pin<Box<dyn Sink<String, Error = ()> + Send>>,
}

#[derive(Clone)]
struct Outbox(mpsc::UnboundedSender<String>);

impl Outbox {
    fn send(&self, head: &Head, body: &str) {
        // It fails only once the connection has ended, which the pump reports.
        let _ = self.0.send(format!("{}\n{body}", serde_json::json!(head)));
    }
}

impl Wire {
    /// `text_of` gives `None` for a WebSocket message that is no text.
    pub fn of<M, E>(
        socket: impl Stream<Item = Result<M, E>> + Sink<M> + Send + 'static,
        text_of: fn(M) -> Option<String>,
    ) -> Self
    where
        M: From<String> + Send + 'static,
        E: Send + 'static,
    {
        let (sink, stream) = socket.split();
        let messages = stream.take_while(|message| future::ready(message.is_ok()));
        let incoming = messages.filter_map(move |message| future::ready(message.ok().and_then(text_of)));
        let outgoing = sink.sink_map_err(drop).with(|text: String| future::ok(M::from(text)));
        Self { incoming: incoming.boxed(), outgoing: Box::pin(outgoing) }
    }

    /// What a request needs to become a WebSocket.
    pub fn upgrade_headers() -> Vec<(&'static str, String)> {
        let fixed = [("connection", "upgrade"), ("upgrade", "websocket"), ("sec-websocket-version", "13")];
        let fixed = fixed.map(|(name, value)| (name, value.to_owned()));
        fixed.into_iter().chain([("sec-websocket-key", generate_key())]).collect()
    }

    pub async fn of_upgraded(socket: impl AsyncRead + AsyncWrite + Send + Unpin + 'static) -> Self {
        let most = Some(LARGEST_FRAME);
        let limits = WebSocketConfig::default().max_frame_size(most).max_message_size(most);
        Self::of(WebSocketStream::from_raw_socket(socket, Role::Client, Some(limits)).await, |message| {
            if let Message::Text(text) = message { Some(text.as_str().to_owned()) } else { None }
        })
    }

    /// Runs until the connection ends, the outbox is dropped, or `hear` gives something.
    async fn pump<T, F: Future<Output = Option<T>>>(
        self,
        mut unsent: mpsc::UnboundedReceiver<String>,
        hear: impl Fn(Head, String) -> F,
    ) -> Option<T> {
        let Self { mut incoming, mut outgoing } = self;
        let sending = async move {
            let pulse = || format!("{}\n", serde_json::json!(Head::Pulse { awaits_answer: false }));
            while let Some(frame) = timeout(PULSE, unsent.recv()).await.unwrap_or_else(|_| Some(pulse())) {
                outgoing.send(frame).await.ok()?;
            }
            None
        };
        let hearing = async move {
            loop {
                let mut head = timeout(SILENCE, incoming.next()).await.ok()??;
                let body = head.split_off(head.find('\n')? + 1);
                if let Some(last) = hear(serde_json::from_str(&head).ok()?, body).await {
                    return Some(last);
                }
            }
        };
        tokio::select! {
            biased;
            last = hearing => last,
            last = sending => last,
        }
    }
}

/// The server's end. Dropping it ends the connection, after what is queued has been sent.
pub struct Tunnel {
    outbox: Outbox,
    answers: Arc<Mutex<HashMap<u64, oneshot::Sender<String>>>>,
    calls: AtomicU64,
    /// The worker takes no more work. It is set too once the connection has ended.
    pub leaving: CancellationToken,
    closed: CancellationToken,
    dismissed_as: OnceLock<&'static str>,
}

impl Tunnel {
    pub fn start(wire: Wire) -> Self {
        let ((outbox, unsent), closed) = (mpsc::unbounded_channel(), CancellationToken::new());
        let (leaving, answers) = (closed.child_token(), Arc::<Mutex<HashMap<_, _>>>::default());
        let (is_leaving, awaited, closing) = (leaving.clone(), answers.clone(), closed.clone().drop_guard());
        let hear = move |head, body| {
            match head {
                Head::Leaving => is_leaving.cancel(),
                Head::Answer { id } => {
                    let caller: Option<oneshot::Sender<String>> = awaited.lock().remove(&id);
                    // A caller that has given up needs no answer.
                    let _ = caller.map(|caller| caller.send(body));
                }
                _ => {}
            }
            future::ready(None::<()>)
        };
        tokio::spawn(async move {
            wire.pump(unsent, hear).await;
            drop(closing);
        });
        Self {
            outbox: Outbox(outbox),
            answers,
            calls: AtomicU64::new(0),
            leaving,
            closed,
            dismissed_as: OnceLock::new(),
        }
    }

    pub async fn call(&self, call: &str) -> Result<String> {
        let (id, (caller, answer)) = (self.calls.fetch_add(1, Ordering::Relaxed), oneshot::channel());
        self.answers.lock().insert(id, caller);
        self.outbox.send(&Head::Call { id }, call);
        let answer = self.closed.run_until_cancelled(answer).await.and_then(Result::ok);
        answer.ok_or_else(|| match self.dismissed_as.get() {
            Some(ending) => failure(format!("its worker was {ending}")),
            None => failure("its connection ended"),
        })
    }

    /// In a word, once the connection has ended.
    pub fn ending(&self) -> Option<&'static str> {
        self.closed.is_cancelled().then(|| self.dismissed_as.get().copied().unwrap_or("lost"))
    }

    pub fn say_that_an_answer_is_awaited(&self) {
        self.outbox.send(&Head::Pulse { awaits_answer: true }, "");
    }

    pub fn clear(&self) {
        self.outbox.send(&Head::Clear, "");
    }

    /// Ends the worker's surfaces, and then the worker.
    pub fn dismiss(&self, ending: &'static str, why: Problem) {
        self.dismissed_as.get_or_init(|| ending);
        self.outbox.send(&Head::Dismissed { why }, "");
        self.closed.cancel();
    }
}

impl Executor {
    /// The worker's end. `on_idle` is called after each piece of work. It fails if the server dismisses it.
    pub async fn serve_tunnel(
        self: &Arc<Self>,
        wire: Wire,
        leaving: &CancellationToken,
        on_idle: impl Fn(),
        on_awaiting_answer: impl Fn(),
    ) -> Result<()> {
        let (outbox, unsent) = mpsc::unbounded_channel();
        let (outbox, on_idle, on_awaiting_answer) = (&Outbox(outbox), &on_idle, &on_awaiting_answer);
        let has_heard = &AtomicBool::new(false);
        let hear = move |head, body: String| async move {
            match head {
                Head::Call { id } => {
                    let (executor, outbox) = (self.clone(), outbox.clone());
                    tokio::spawn(async move {
                        outbox.send(&Head::Answer { id }, &executor.reply(body.as_bytes()).await);
                    });
                }
                Head::Clear => {
                    self.close_all().await;
                    on_idle();
                }
                Head::Pulse { awaits_answer: true } if !has_heard.swap(true, Ordering::Relaxed) => {
                    on_awaiting_answer()
                }
                Head::Dismissed { why } => return Some(why),
                _ => {}
            }
            None
        };
        let telling = async {
            leaving.cancelled().await;
            outbox.send(&Head::Leaving, "");
            future::pending().await
        };
        let dismissal = tokio::select! {
            dismissal = wire.pump(unsent, hear) => dismissal,
            never = telling => never,
        };
        self.close_all().await;
        dismissal.map_or(Ok(()), Err)
    }
}
