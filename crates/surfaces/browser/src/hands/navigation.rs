//! Moving between pages and tabs.

use crate::cdp::text;
use crate::driver::{Driver, stale, unless_stale};
use crate::net::Endpoint;
use crate::settle::Settle;
use crate::state::{Loading, Tab};
use serde_json::{Value, json};
use steadyhand_core::{Code, Problem, Result};
use url::Url;

/// Web pages, files that they made, and blank ones. Never a local file or the browser's own pages.
pub fn may_show(address: &str) -> bool {
    Url::parse(address).is_ok_and(|url| match url.scheme() {
        "http" | "https" | "blob" => true,
        scheme => scheme == "about" && url.path() == "blank",
    })
}

impl Driver {
    pub(crate) async fn navigate(&self, address: &str) -> Result<()> {
        let Some(url) = Url::parse(address).ok().filter(|url| may_show(url.as_str())) else {
            let message = format!("\"{address}\" is not a web address. Give one that starts with https://.");
            return Err(Problem::new(Code::DomainNotAllowed, self.without_secrets(message)));
        };
        self.leave_by("Page.navigate", json!({ "url": url })).await
    }

    /// False if there is no page to go back to.
    pub(super) async fn go_back(&self) -> Result<bool> {
        self.answer_prompt(false).await?;
        let history = self.ask(&self.front_session()?, "Page.getNavigationHistory", json!({})).await?;
        let previous = history["currentIndex"].as_u64().and_then(|index| index.checked_sub(1));
        let entry = previous.map(|index| &history["entries"][index as usize]);
        let Some(entry) = entry.filter(|entry| text(&entry["url"]).starts_with("http")) else {
            return Ok(false);
        };
        self.leave_by("Page.navigateToHistoryEntry", json!({ "entryId": entry["id"] })).await?;
        Ok(true)
    }

    async fn leave_by(&self, method: &str, params: Value) -> Result<()> {
        self.answer_prompt(false).await?;
        let session = self.front_session()?;
        self.read(|state| {
            if let Some(frame) = state.frames.get_mut(&state.front) {
                frame.loading = Some(Loading::requested());
            }
        });
        unless_stale(self.ask(&session, method, params).await).map(drop)
    }

    pub(super) fn front_session(&self) -> Result<String> {
        self.read(|state| state.front_tab().map(|tab| tab.session.clone())).ok_or_else(stale)
    }

    pub(super) fn switch_tab(&self, index: usize) -> Result<()> {
        let session = self.update(|state| {
            let tab = state.tabs.get(index)?;
            let (id, session) = (tab.id.clone(), tab.session.clone());
            state.bring_to_front(&id);
            Some(session)
        });
        let missing = || {
            Problem::new(Code::TargetNotFound, format!("There is no tab {index}. Look at the page again."))
        };
        self.cdp.post(&session.ok_or_else(missing)?, "Page.bringToFront", json!({}));
        Ok(())
    }

    /// The last tab is only emptied, since the browser would end with it.
    pub(super) async fn close_front_tab(&self) -> Result<()> {
        match self.read(|state| {
            state.tabs.iter().any(|tab| tab.followed && tab.id != state.front).then(|| state.front.clone())
        }) {
            Some(front) => self.close_tab(&front).await,
            None => self.navigate("about:blank").await,
        }
    }

    /// Back to the page from a file that was shown in its place or in a popup.
    pub(super) async fn leave_shown_file(&self) -> Result<()> {
        if !self.go_back().await? {
            self.close_front_tab().await?;
        }
        self.settle(Settle::Fully).await
    }

    /// Why the tab shows the browser's error page.
    pub(crate) fn load_failure(&self, tab: &Tab) -> Problem {
        let endpoint = Url::parse(&tab.url).ok().as_ref().and_then(Endpoint::of);
        let host = endpoint.as_ref().map_or("The site", |endpoint| &endpoint.host);
        let error = tab.load_error.trim_start_matches("net::");
        if let Some(status) = tab.status {
            return Problem::new(
                Code::SiteError,
                format!("{host} answered with status {status} and no page to show."),
            );
        }
        if error.starts_with("ERR_CERT") || error.starts_with("ERR_SSL") {
            let message = format!(
                "The connection to {host} is not secure ({error}), so nothing was sent. If your company has its \
                 own certificate authority, give its certificate to Steadyhand; otherwise tell the site's owner."
            );
            return Problem::new(Code::WebsiteNotSecure, message);
        }
        let reason = endpoint
            .as_ref()
            .and_then(|endpoint| self.relay.failure(endpoint))
            .unwrap_or_else(|| error.into());
        let message = format!(
            "{host} could not be reached: {reason}. Check the address and the network, then try again."
        );
        Problem::new(Code::SiteUnreachable, message)
    }
}
