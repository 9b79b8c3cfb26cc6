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

    /// Every claim that it accepted, oldest first.
    pub fn claims(&self) -> Vec<Claim> {
        self.records.claims.lock().clone()
    }
}
