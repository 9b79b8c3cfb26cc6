//! The running portal and its record.

use std::io;
use std::net::Ipv4Addr;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::net::TcpListener;
use tokio::sync::oneshot;

use crate::routes;
use crate::session::Sessions;
use crate::{Claim, Details};

/// A name of its own, so that the demo's credential matches none of the user's local sites.
pub const HOST: &str = "demo.localhost";
/// What that credential is stored as.
pub const CREDENTIAL: &str = "Demo portal";
pub const JOURNAL_PREFIX: &str = "demo-";
const FIRST_NUMBER: usize = 1001;

pub(crate) struct Records {
    pub(crate) url: String,
    pub(crate) sessions: Sessions,
    pub(crate) claims: Mutex<Vec<Claim>>,
}

impl Records {
    /// Returns the new claim's number.
    pub(crate) fn file(&self, details: Details) -> String {
        let mut claims = self.claims.lock();
        let number = format!("WC-{}", FIRST_NUMBER + claims.len());
        claims.push(Claim { number: number.clone(), details });
        number
    }
}

/// Serves on loopback, on the caller's runtime, until dropped.
pub struct Portal {
    records: Arc<Records>,
    _stop: oneshot::Sender<()>,
}

impl Portal {
    /// Port 0 takes any free port.
    pub async fn start(port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
        let url = format!("http://{}", listener.local_addr()?);
        let records = Arc::new(Records { url, sessions: Sessions::default(), claims: Mutex::default() });
        let (stop, stopped) = oneshot::channel();
        let server = axum::serve(listener, routes::router(records.clone()));
        tokio::spawn(server.with_graceful_shutdown(async { stopped.await.unwrap_or(()) }).into_future());
        Ok(Self { records, _stop: stop })
    }

    /// Such as `http://127.0.0.1:8421`, with no closing slash.
    pub fn url(&self) -> &str {
        &self.records.url
    }

    /// The same, at [`HOST`].
    pub fn named_url(&self) -> String {
        self.url().replace("127.0.0.1", HOST)
    }

    /// Each portal starts empty, so its tool gets a journal of its own.
    pub fn tool_file(&self) -> String {
        format!(
            "{}id: {JOURNAL_PREFIX}{}\n",
            crate::tool_file(&self.named_url()),
            uuid::Uuid::now_v7().simple()
        )
    }

    /// Every claim that it accepted, oldest first.
    pub fn claims(&self) -> Vec<Claim> {
        self.records.claims.lock().clone()
    }
}
