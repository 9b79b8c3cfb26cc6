//! The overseer that a hosted surface sees. It decides nothing, and without the server's yes it refuses.

use crate::line::Line;
use crate::protocol::{Login, Question};
use async_trait::async_trait;
use parking_lot::Mutex;
use std::collections::HashSet;
use std::sync::Arc;
use steadyhand_core::Result;
use steadyhand_core::request::Request;
use steadyhand_core::secrets::SignIn;
use steadyhand_core::surface::{Event, Overseer, Release};
use url::Url;

pub struct Proxy {
    line: Arc<Line>,
    /// The hosts and ports to which the server has released a request.
    released: Mutex<HashSet<(String, u16)>>,
}

impl Proxy {
    pub fn new(line: Arc<Line>) -> Self {
        Self { line, released: Mutex::default() }
    }
}

#[async_trait]
impl Overseer for Proxy {
    async fn request(&self, request: Request) -> Release {
        let endpoint = request.url.host_str().map(str::to_owned).zip(request.url.port_or_known_default());
        let answer: Result<Release> = self.line.ask(Question::Request { request }).await;
        match answer {
            Ok(Release::Refuse) => Release::Refuse,
            Ok(release) => {
                self.released.lock().extend(endpoint);
                release
            }
            // The gate has not seen it, so only an ending can tell the trace why it stayed.
            Err(problem) => {
                self.line.end(problem);
                Release::Refuse
            }
        }
    }

    fn connection(&self, host: &str, port: u16) -> bool {
        self.line.why_ended().is_none() && self.released.lock().contains(&(host.to_owned(), port))
    }

    async fn challenge(&self, url: &Url, refused: bool) -> Option<SignIn> {
        let answer: Result<Option<Login>> =
            self.line.ask(Question::Challenge { url: url.clone(), refused }).await;
        answer.ok()?.map(|Login { username, password }| SignIn { username, password: password.into() })
    }

    fn event(&self, event: Event) {
        self.line.tell(event);
    }
}
