//! Accepts connections, records what they carry and delivers the handlers' answers.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;
use std::{future, io};

use axum::body::Body;
use axum::extract::FromRequestParts;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::response::IntoResponse;
use futures_util::{StreamExt, stream};
use hyper::body::Incoming;
use hyper::service::service_fn;
use hyper_util::rt::{TokioExecutor, TokioIo};
use hyper_util::server::conn::auto;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use crate::builder::{FrameHandler, Route, Routes};
use crate::record::Record;
use crate::response::Delivery;
use crate::tls::Tls;
use crate::{Request, Response};

/// Lets the first half of a cut-off body leave before the connection fails.
const FLUSH: Duration = Duration::from_millis(50);

type Reply = Result<axum::response::Response, axum::BoxError>;

#[derive(Default)]
pub(crate) struct Server {
    pub(crate) routes: Routes,
    pub(crate) tls: Option<Tls>,
    pub(crate) requests: Record<Request>,
    pub(crate) frames: Record<String>,
    pub(crate) connections: AtomicUsize,
}

impl Server {
    pub(crate) async fn accept(self: Arc<Self>, listener: TcpListener) {
        while let Ok((stream, _)) = listener.accept().await {
            let number = self.connections.fetch_add(1, Ordering::SeqCst) + 1;
            let server = self.clone();
            tokio::spawn(async move {
                stream.set_nodelay(true)?;
                match server.tls.as_ref().map(|tls| tls.acceptor.clone()) {
                    Some(tls) => server.converse(tls.accept(stream).await?, number).await,
                    None => server.converse(stream, number).await,
                }
                io::Result::Ok(())
            });
        }
    }

    async fn converse(
        self: Arc<Self>,
        stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
        number: usize,
    ) {
        let hang_up = CancellationToken::new();
        let service = service_fn(|request| self.clone().answer(request, number, hang_up.clone()));
        let http = auto::Builder::new(TokioExecutor::new());
        let connection = http.serve_connection_with_upgrades(TokioIo::new(stream), service);
        hang_up.run_until_cancelled(connection).await;
    }

    async fn answer(
        self: Arc<Self>,
        request: hyper::Request<Incoming>,
        connection: usize,
        hang_up: CancellationToken,
    ) -> Reply {
        let (mut head, body) = request.into_parts();
        let body = axum::body::to_bytes(Body::new(body), usize::MAX).await?;
        let request = Request::new(&head, body, connection).await;
        self.requests.push(request.clone());
        let response = match self.routes.find(&request.path) {
            Some(Route::Http(handle)) => tokio::task::spawn_blocking(move || handle(&request)).await?,
            Some(Route::WebSocket(reply)) => {
                let upgrade = WebSocketUpgrade::from_request_parts(&mut head, &()).await;
                let accepted = upgrade.map(|it| it.on_upgrade(|socket| self.chat(socket, reply)));
                return Ok(accepted.into_response());
            }
            None => Response::text("Not found").status(404),
        };
        deliver(response, hang_up).await
    }

    async fn chat(self: Arc<Self>, mut socket: WebSocket, reply: FrameHandler) {
        while let Some(Ok(message)) = socket.recv().await {
            if !matches!(message, Message::Text(_) | Message::Binary(_)) {
                continue;
            }
            let frame = String::from_utf8_lossy(&message.into_data()).into_owned();
            self.frames.push(frame.clone());
            for answer in reply(&frame) {
                if socket.send(Message::text(answer)).await.is_err() {
                    return;
                }
            }
        }
    }
}

async fn deliver(response: Response, hang_up: CancellationToken) -> Reply {
    let Response { status, headers, mut body, delay, delivery } = response;
    if !delay.is_zero() {
        tokio::time::sleep(delay).await;
    }
    let mut head = hyper::Response::builder().status(status);
    for (name, value) in headers {
        head = head.header(name, value);
    }
    match delivery {
        Delivery::Whole => Ok(head.body(Body::from(body))?),
        Delivery::CutOff => {
            let head = head.header("content-length", body.len());
            body.truncate(body.len() / 2);
            let failure = async move {
                tokio::time::sleep(FLUSH).await;
                hang_up.cancel();
                future::pending::<io::Result<Vec<u8>>>().await
            };
            let chunks = stream::iter([Ok(body)]).chain(stream::once(failure));
            Ok(head.body(Body::from_stream(chunks))?)
        }
        Delivery::HangUp => {
            hang_up.cancel();
            future::pending().await
        }
        Delivery::Never => future::pending().await,
    }
}
