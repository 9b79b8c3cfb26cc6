//! Puts an executor on a socket.

use super::{Executor, refusal, too_large, unsigned};
use crate::protocol::{LARGEST_BODY, MEBIBYTE};
use axum::Router;
use axum::body::{Body, HttpBody, to_bytes};
use axum::extract::Request;
use axum::response::Response;
use axum::routing::post;
use axum_server::accept::NoDelayAcceptor;
use axum_server::tls_rustls::{RustlsAcceptor, RustlsConfig};
use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;
use steadyhand_core::courier::Receipt;
use steadyhand_core::signature::HEADERS;
use steadyhand_core::{Code, Problem, Result};
use tokio::net::TcpListener;
use tokio::sync::Semaphore;

/// A signature can be checked only on a whole body, so few large ones are read at once.
const LARGE_BODIES_AT_ONCE: usize = 4;
const LONGEST_READ: Duration = Duration::from_secs(45);

/// PEM files.
pub struct Tls {
    pub certificate: PathBuf,
    pub key: PathBuf,
}

pub struct Listener {
    socket: TcpListener,
    address: SocketAddr,
    tls: Option<RustlsConfig>,
}

impl Listener {
    pub async fn bind(address: SocketAddr, tls: Option<Tls>) -> Result<Self> {
        let tls = match tls {
            None => None,
            Some(Tls { certificate, key }) => {
                Some(RustlsConfig::from_pem_file(certificate, key).await.map_err(|error| {
                    let message =
                        format!("The certificate or its key cannot be used: {error}. Give two PEM files.");
                    Problem::new(Code::InvalidInput, message)
                })?)
            }
        };
        let socket = TcpListener::bind(address).await.map_err(|error| cannot_listen(address, error))?;
        let address = socket.local_addr().map_err(|error| cannot_listen(address, error))?;
        Ok(Self { socket, address, tls })
    }

    pub fn url(&self) -> String {
        format!("{}://{}/", if self.tls.is_some() { "https" } else { "http" }, self.address)
    }

    /// Answers POSTs to any path until `stop`, then closes every surface.
    pub async fn serve(self, executor: Arc<Executor>, stop: impl Future<Output = ()>) -> Result<()> {
        let (served, large) = (executor.clone(), Arc::new(Semaphore::new(LARGE_BODIES_AT_ONCE)));
        let handler = move |request| async move { response(receive(&served, &large, request).await) };
        let ended = self.serve_routes(Router::new().fallback_service(post(handler)), stop).await;
        executor.stop().await;
        ended
    }

    pub async fn serve_routes(self, routes: Router, stop: impl Future<Output = ()>) -> Result<()> {
        let service = routes.into_make_service_with_connect_info::<SocketAddr>();
        let server = axum_server::Server::<SocketAddr>::from_listener(self.socket);
        let serving = async {
            match self.tls {
                Some(tls) => {
                    server.acceptor(RustlsAcceptor::new(tls).acceptor(NoDelayAcceptor)).serve(service).await
                }
                None => server.acceptor(NoDelayAcceptor).serve(service).await,
            }
        };
        let ended = tokio::select! {
            ended = serving => ended,
            () = stop => Ok(()),
        };
        ended.map_err(|error| cannot_listen(self.address, error))
    }
}

fn cannot_listen(address: SocketAddr, error: io::Error) -> Problem {
    Problem::new(
        Code::InvalidInput,
        format!("{address} cannot be listened on: {error}. Choose another address."),
    )
}

async fn receive(executor: &Arc<Executor>, large: &Semaphore, request: Request) -> Receipt {
    let header = |name: &str| Some((name.to_owned(), request.headers().get(name)?.to_str().ok()?.to_owned()));
    let Some(headers) = HEADERS.into_iter().map(header).collect::<Option<Vec<_>>>() else {
        return unsigned();
    };
    let (size, body) = (request.body().size_hint(), request.into_body());
    if size.lower() > LARGEST_BODY as u64 {
        return too_large();
    }
    let read = async {
        let is_small = size.upper().is_some_and(|size| size <= MEBIBYTE as u64);
        let _turn = if is_small { None } else { large.acquire().await.ok() };
        to_bytes(body, LARGEST_BODY).await
    };
    match tokio::time::timeout(LONGEST_READ, read).await {
        Ok(Ok(body)) => executor.answer(&headers, &body).await,
        Ok(Err(_)) => too_large(),
        Err(_) => refusal(408, "The call took too long to arrive."),
    }
}

fn response(Receipt { status, headers, body }: Receipt) -> axum::response::Result<Response> {
    let head = headers
        .into_iter()
        .fold(Response::builder().status(status), |head, (name, value)| head.header(name, value));
    Ok(head.body(Body::from(body)).map_err(|_| axum::http::StatusCode::INTERNAL_SERVER_ERROR)?)
}
