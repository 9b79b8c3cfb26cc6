//! The window that she works in.

use crate::browsers::browsers;
use async_trait::async_trait;
use parking_lot::Mutex;
use std::collections::HashSet;
use std::sync::Arc;
use steadyhand_browser::Recording;
use steadyhand_core::Result;
use steadyhand_core::request::Request;
use steadyhand_core::secrets::SignIn;
use steadyhand_core::surface::{Event, Overseer, Release};
use url::Url;

/// She may go anywhere. The browser's own calls to its vendor come from no page, and go nowhere.
#[derive(Default)]
struct PagesOnly(Mutex<HashSet<String>>);

#[async_trait]
impl Overseer for PagesOnly {
    async fn request(&self, request: Request) -> Release {
        self.0.lock().extend(request.url.host_str().map(bare_host));
        Release::Send
    }

    fn connection(&self, host: &str, _: u16) -> bool {
        self.0.lock().contains(&bare_host(host))
    }

    async fn challenge(&self, _: &Url, _: bool) -> Option<SignIn> {
        None
    }

    fn event(&self, _: Event) {}
}

fn bare_host(host: &str) -> String {
    host.trim_matches(['[', ']', '.']).to_lowercase()
}

pub async fn record(url: &Url, done: impl Future<Output = ()>) -> Result<Recording> {
    browsers(true)?.record(Arc::new(PagesOnly::default()), url.as_str(), done).await
}
