//! Lets a person sign in herself, and keeps that sign-in for her runs.

use crate::Home;
use crate::browsers::browsers;
use async_trait::async_trait;
use std::sync::Arc;
use steadyhand_core::Result;
use steadyhand_core::host::site_of;
use steadyhand_core::request::Request;
use steadyhand_core::secrets::{Secrets, SignIn};
use steadyhand_core::surface::{Event, Overseer, Release};
use url::Url;

/// She is at the controls and no decider is, so her sign-on may go wherever it needs to.
struct Unwatched;

#[async_trait]
impl Overseer for Unwatched {
    async fn request(&self, _: Request) -> Release {
        Release::Send
    }

    fn connection(&self, _: &str, _: u16) -> bool {
        true
    }

    async fn challenge(&self, _: &Url, _: bool) -> Option<SignIn> {
        None
    }

    fn event(&self, _: Event) {}
}

impl Home {
    /// Shows a browser at `url`, and returns once she has closed it.
    pub async fn sign_in_by_hand(&self, url: &Url) -> Result<()> {
        let site = site_of(url);
        let kept = self.credentials.session(&site).await?;
        let session = browsers(true)?.sign_in_by_hand(Arc::new(Unwatched), kept, url.as_str()).await?;
        self.credentials.keep_session(&site, session).await
    }
}
