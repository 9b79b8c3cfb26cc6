//! A running site, and what it has received.

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use tokio::runtime::{self, Runtime};
use tokio::task::spawn_blocking;

use crate::builder::{Routes, path_matches};
use crate::server::Server;
use crate::tls::Tls;
use crate::{Builder, Request};

pub struct Site {
    server: Arc<Server>,
    port: u16,
    runtime: Option<Runtime>,
}

impl Site {
    /// A deadline for something that must happen, long enough for a heavily loaded machine.
    pub const PATIENCE: Duration = Duration::from_secs(60);

    pub fn builder() -> Builder {
        Builder::default()
    }

    pub(crate) fn start(routes: Routes, tls: Option<Tls>) -> Self {
        Self::listen(Arc::new(Server { routes, tls, ..Server::default() }))
            .expect("a loopback port for the test site")
    }

    fn listen(server: Arc<Server>) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        listener.set_nonblocking(true)?;
        let port = listener.local_addr()?.port();
        let runtime = runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        let listener = {
            let _inside = runtime.enter();
            tokio::net::TcpListener::from_std(listener)?
        };
        runtime.spawn(server.clone().accept(listener));
        Ok(Self { server, port, runtime: Some(runtime) })
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    /// The address of `path` on the host `127.0.0.1`.
    pub fn url(&self, path: &str) -> String {
        self.url_on("127.0.0.1", path)
    }

    /// The address of `path` under another loopback name, such as `other.localhost`.
    pub fn url_on(&self, host: &str, path: &str) -> String {
        let scheme = if self.server.tls.is_some() { "https" } else { "http" };
        format!("{scheme}://{host}:{}{path}", self.port)
    }

    /// The certificate of the authority behind an HTTPS site.
    pub fn ca_pem(&self) -> &str {
        &self.server.tls.as_ref().expect("a site built with https() or http2()").ca_pem
    }

    /// Every request so far, oldest first. A browser's `/favicon.ico` may be among them.
    pub fn requests(&self) -> Vec<Request> {
        self.server.requests.all()
    }

    pub fn requests_to(&self, path: &str) -> Vec<Request> {
        self.requests().into_iter().filter(|it| path_matches(path, &it.path)).collect()
    }

    pub fn posts(&self, path: &str) -> Vec<Request> {
        self.requests_to(path).into_iter().filter(|it| it.method == "POST").collect()
    }

    /// Every WebSocket frame received, oldest first.
    pub fn frames(&self) -> Vec<String> {
        self.server.frames.all()
    }

    /// How many connections were accepted, including those that carried nothing.
    pub fn connections(&self) -> usize {
        self.server.connections.load(Ordering::SeqCst)
    }

    /// Blocks until a wanted request has come, before or during the call, or `within` has passed.
    pub fn wait_for(&self, within: Duration, wanted: impl Fn(&Request) -> bool) -> Option<Request> {
        self.server.requests.wait(within, wanted)
    }

    /// The first request to `path`, past or future. Panics after [`Self::PATIENCE`].
    pub async fn arrival(&self, path: &str) -> Request {
        let (server, pattern) = (self.server.clone(), path.to_owned());
        let wait = move || server.requests.wait(Self::PATIENCE, |it| path_matches(&pattern, &it.path));
        let request = spawn_blocking(wait).await.ok().flatten();
        request.unwrap_or_else(|| panic!("no request came to {path}"))
    }

    /// The first frame that contains `text`, past or future. Panics after [`Self::PATIENCE`].
    pub async fn frame_arrival(&self, text: &str) -> String {
        let (server, wanted) = (self.server.clone(), text.to_owned());
        let wait = move || server.frames.wait(Self::PATIENCE, |it| it.contains(&wanted));
        let frame = spawn_blocking(wait).await.ok().flatten();
        frame.unwrap_or_else(|| panic!("no frame came with {text:?}"))
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        // Dropping a runtime blocks, which an async test may not do.
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}
