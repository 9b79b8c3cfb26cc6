//! The SOCKS5 relay that carries every connection of the browser. It never decrypts.
//!
//! Invariant: it connects only to where the gate has released a request, so the browser's own
//! calls and preconnects end here.
//! Invariant: while a [`Fence`] stands, the browser's bytes reach that endpoint on one new
//! connection and no other.

use super::upstream::Upstream;
use crate::Options;
use parking_lot::Mutex;
use std::collections::{HashMap, VecDeque};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::sync::Arc;

use std::time::Duration;
use std::{fmt, io};
use steadyhand_core::surface::Overseer;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Notify, oneshot};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use url::{Host, Url};

const CONNECT_LIMIT: Duration = Duration::from_secs(20);
/// How long a WebSocket's connection may arrive before the page's word of it.
const ANNOUNCE_LIMIT: Duration = Duration::from_secs(5);
const GRANTED: [u8; 10] = [5, 0, 0, 1, 0, 0, 0, 0, 0, 0];
const REFUSED: [u8; 10] = [5, 2, 0, 1, 0, 0, 0, 0, 0, 0];

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Endpoint {
    /// As in a URL: lower case, and IPv6 in brackets.
    pub host: String,
    pub port: u16,
}

impl Endpoint {
    pub fn of(url: &Url) -> Option<Self> {
        Some(Self { host: url.host_str()?.into(), port: url.port_or_known_default()? })
    }

    pub fn address(&self) -> Option<IpAddr> {
        self.host.trim_matches(['[', ']']).parse().ok()
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}", self.host, self.port)
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Ports {
    pub web: u16,
    pub sockets: u16,
}

#[derive(Default)]
struct Route {
    secure: bool,
    /// While a fence stands, connections of an earlier generation may receive, and are cut if they send.
    generation: u64,
    fence: Option<Passage>,
    /// Why the last connection could not be made.
    failure: Option<String>,
}

/// The one way through a fence. It goes to the first connection that sends its first bytes, which
/// the browser may have been opening already.
#[derive(Default)]
struct Passage {
    taken: bool,
    /// Cuts the connection that took it. Set as soon as any byte has gone through.
    carrier: Option<CancellationToken>,
}

impl Route {
    /// `own` is the connection's generation, which it gets with its first bytes.
    fn lets_send(&mut self, own: &mut Option<u64>, cut: &CancellationToken) -> bool {
        if own.is_none() {
            match &mut self.fence {
                Some(passage) if passage.taken => return false,
                Some(passage) => *passage = Passage { taken: true, carrier: Some(cut.clone()) },
                None => {}
            }
        }
        *own.get_or_insert(self.generation) == self.generation || self.fence.is_none()
    }
}

struct Announced {
    secure: bool,
    verdict: oneshot::Receiver<bool>,
}

pub struct Relay {
    pub ports: Ports,
    overseer: Arc<dyn Overseer>,
    upstream: Upstream,
    routes: Mutex<HashMap<Endpoint, Route>>,
    sockets: Mutex<HashMap<Endpoint, VecDeque<Announced>>>,
    socket_announced: Notify,
    closed: CancellationToken,
}

impl Relay {
    pub async fn start(options: &Options, overseer: Arc<dyn Overseer>) -> io::Result<Arc<Self>> {
        let web = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let sockets = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let relay = Arc::new(Self {
            ports: Ports { web: web.local_addr()?.port(), sockets: sockets.local_addr()?.port() },
            overseer,
            upstream: Upstream {
                proxy: options.proxy.clone(),
                resolve: options.resolve.clone(),
                reach: options.reach.clone(),
            },
            routes: Mutex::default(),
            sockets: Mutex::default(),
            socket_announced: Notify::new(),
            closed: CancellationToken::new(),
        });
        for listener in [web, sockets] {
            tokio::spawn(relay.closed.clone().run_until_cancelled_owned(relay.clone().accept(listener)));
        }
        Ok(relay)
    }

    /// Cuts every connection and takes no more.
    pub fn close(&self) {
        self.closed.cancel();
    }

    pub fn admit(&self, endpoint: &Endpoint, secure: bool) {
        self.route(endpoint, |route| route.secure = secure);
    }

    /// The next WebSocket to this endpoint waits for the verdict.
    pub fn announce_socket(&self, endpoint: Endpoint, secure: bool) -> oneshot::Sender<bool> {
        let (decide, verdict) = oneshot::channel();
        self.sockets.lock().entry(endpoint).or_default().push_back(Announced { secure, verdict });
        self.socket_announced.notify_waiters();
        decide
    }

    pub fn failure(&self, endpoint: &Endpoint) -> Option<String> {
        self.routes.lock().get(endpoint)?.failure.clone()
    }

    pub fn fence(self: &Arc<Self>, endpoint: Endpoint) -> Fence {
        let fence = Fence { relay: self.clone(), endpoint };
        fence.renew();
        fence
    }

    async fn accept(self: Arc<Self>, listener: TcpListener) {
        loop {
            match listener.accept().await {
                Ok((browser, _)) => {
                    tokio::spawn(self.closed.clone().run_until_cancelled_owned(self.clone().serve(browser)));
                }
                // Out of file descriptors, most likely: give others time to close.
                Err(_) => tokio::time::sleep(Duration::from_millis(50)).await,
            }
        }
    }

    async fn serve(self: Arc<Self>, mut browser: TcpStream) -> io::Result<()> {
        browser.set_nodelay(true)?;
        let endpoint = timeout(CONNECT_LIMIT, handshake(&mut browser)).await??;
        if browser.local_addr()?.port() == self.ports.sockets {
            return self.serve_socket(browser, &endpoint).await;
        }
        let Some(secure) = self.enter(&endpoint) else { return browser.write_all(&REFUSED).await };
        let site = self.connect(&endpoint, secure).await;
        self.route(&endpoint, |route| route.failure = site.as_ref().err().map(ToString::to_string));
        let Ok(site) = site else { return browser.write_all(&REFUSED).await };
        let (mut generation, cut) = (None, CancellationToken::new());
        let may_send = || {
            !self.closed.is_cancelled()
                && self.route(&endpoint, |route| route.lets_send(&mut generation, &cut))
        };
        cut.run_until_cancelled(carry(browser, site, may_send)).await.unwrap_or(Ok(()))
    }

    /// Whether the endpoint speaks TLS, if a connection to it may be made now.
    fn enter(&self, endpoint: &Endpoint) -> Option<bool> {
        let routes = self.routes.lock();
        let route = routes.get(endpoint)?;
        route.fence.as_ref().is_none_or(|passage| !passage.taken).then_some(route.secure)
    }

    fn route<T>(&self, endpoint: &Endpoint, with: impl FnOnce(&mut Route) -> T) -> T {
        with(self.routes.lock().entry(endpoint.clone()).or_default())
    }

    async fn serve_socket(&self, mut browser: TcpStream, endpoint: &Endpoint) -> io::Result<()> {
        let announced = timeout(ANNOUNCE_LIMIT, async {
            loop {
                let news = self.socket_announced.notified();
                if let Some(next) = self.sockets.lock().get_mut(endpoint).and_then(VecDeque::pop_front) {
                    return next;
                }
                news.await;
            }
        });
        if let Ok(Announced { secure, verdict }) = announced.await
            && verdict.await == Ok(true)
            && let Ok(site) = self.connect(endpoint, secure).await
        {
            return carry(browser, site, || !self.closed.is_cancelled()).await;
        }
        browser.write_all(&REFUSED).await
    }

    async fn connect(&self, endpoint: &Endpoint, secure: bool) -> io::Result<TcpStream> {
        if !self.overseer.connection(&endpoint.host, endpoint.port) {
            return Err(io::Error::other("it is not among the allowed websites"));
        }
        let site = timeout(CONNECT_LIMIT, self.upstream.connect(endpoint, secure)).await??;
        site.set_nodelay(true)?;
        Ok(site)
    }
}

/// Stands until dropped.
pub struct Fence {
    relay: Arc<Relay>,
    endpoint: Endpoint,
}

impl Fence {
    /// Seals every connection that has been used, and lets one new one through.
    pub fn renew(&self) {
        self.stand(|passage| passage.taken = false);
    }

    /// Cuts the one connection and lets no other through.
    pub fn shut(&self) {
        self.stand(|passage| {
            passage.taken = true;
            passage.carrier.iter().for_each(CancellationToken::cancel);
        });
    }

    /// Whether any byte has gone through.
    pub fn was_used(&self) -> bool {
        self.relay.route(&self.endpoint, |route| {
            route.fence.as_ref().is_none_or(|passage| passage.carrier.is_some())
        })
    }

    fn stand(&self, change: impl FnOnce(&mut Passage)) {
        self.relay.route(&self.endpoint, |route| {
            route.generation += 1;
            change(route.fence.get_or_insert_default());
        });
    }
}

impl Drop for Fence {
    fn drop(&mut self) {
        self.relay.route(&self.endpoint, |route| route.fence = None);
    }
}

/// Reads the greeting and the CONNECT request of RFC 1928. Chromium always names the host.
async fn handshake(browser: &mut TcpStream) -> io::Result<Endpoint> {
    let mut greeting = [0; 3];
    browser.read_exact(&mut greeting).await?;
    browser.write_all(&[5, 0]).await?;
    let mut head = [0; 5];
    browser.read_exact(&mut head).await?;
    let ([5, 1, 0], [5, 1, 0, 3, length]) = (greeting, head) else {
        return Err(io::ErrorKind::InvalidData.into());
    };
    let mut name = vec![0; length.into()];
    browser.read_exact(&mut name).await?;
    let name = String::from_utf8_lossy(&name);
    let host =
        name.parse::<Ipv6Addr>().map_or_else(|_| Host::parse(&name), |address| Ok(Host::Ipv6(address)));
    Ok(Endpoint { host: host.map_err(io::Error::other)?.to_string(), port: browser.read_u16().await? })
}

/// Copies both ways until either side ends, or the browser sends when it may not.
async fn carry(
    mut browser: TcpStream,
    mut site: TcpStream,
    mut may_send: impl FnMut() -> bool,
) -> io::Result<()> {
    browser.write_all(&GRANTED).await?;
    let (mut from_browser, mut to_browser) = browser.split();
    let (mut from_site, mut to_site) = site.split();
    let outward = async {
        let mut buffer = vec![0; 16 * 1024];
        loop {
            let length = from_browser.read(&mut buffer).await?;
            if length == 0 || !may_send() {
                return Ok(());
            }
            if to_site.write_all(&buffer[..length]).await.is_err() {
                // The site may have answered before it stopped reading: let that arrive.
                std::future::pending::<()>().await;
            }
        }
    };
    tokio::select! {
        ended = outward => ended,
        ended = tokio::io::copy(&mut from_site, &mut to_browser) => ended.map(drop),
    }
}
