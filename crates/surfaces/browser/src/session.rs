//! A sign-in as text: the cookies, and the local storage of the sites that were open.

use crate::cdp::BROWSER;
use crate::driver::{Driver, unless_stale};
use crate::settle::Settle;
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;
use steadyhand_core::Result;

/// Each origin's items.
pub type Storage = BTreeMap<String, Map<String, Value>>;

#[derive(Deserialize)]
struct Kept {
    cookies: Vec<Map<String, Value>>,
    storage: Storage,
}

impl Driver {
    pub(crate) async fn export_session(&self) -> Result<SecretString> {
        for frame in self.front_frames() {
            let items = unless_stale(frame.call::<Option<(String, _)>>("storedItems", json!([])).await)?;
            self.read(|state| state.storage.extend(items.flatten()));
        }
        self.export_cookies().await
    }

    /// With the storage as it was last read, for when no page is left to ask.
    pub(crate) async fn export_cookies(&self) -> Result<SecretString> {
        let jar = self.ask(BROWSER, "Storage.getCookies", json!({})).await?;
        let storage = self.read(|state| state.storage.clone());
        Ok(json!({ "cookies": jar["cookies"], "storage": storage }).to_string().into())
    }

    /// A session that cannot be read is one that has expired: the site asks for a sign-in again.
    pub(crate) async fn restore_session(&self, session: &SecretString) -> Result<()> {
        let Ok(Kept { cookies, mut storage }) = serde_json::from_str(session.expose_secret()) else {
            return Ok(());
        };
        for mut cookie in cookies {
            if cookie.get("session") == Some(&Value::Bool(true)) {
                cookie.remove("expires");
            }
            unless_stale(self.ask(BROWSER, "Storage.setCookies", json!({ "cookies": [cookie] })).await)?;
        }
        storage.retain(|origin, items| origin.starts_with("http") && !items.is_empty());
        if storage.is_empty() {
            return Ok(());
        }
        // Storage can be written only from a page of its origin, so each gets a blank one.
        self.update(|state| state.restoring = true);
        for (origin, items) in &storage {
            self.navigate(origin).await?;
            self.settle(Settle::Fully).await?;
            self.top_frame().await?.call::<()>("storeItems", json!([items])).await?;
        }
        self.navigate("about:blank").await?;
        self.settle(Settle::Fully).await?;
        self.update(|state| (state.restoring, state.storage) = (false, storage));
        self.input("Page.resetNavigationHistory", json!({})).await
    }

    pub(crate) fn answer_with_blank_page(&self, pause: &str) {
        let headers = json!([{ "name": "Content-Type", "value": "text/html" }, { "name": "Cache-Control", "value": "no-store" }]);
        let blank =
            json!({ "requestId": pause, "responseCode": 200, "responseHeaders": headers, "body": "" });
        self.cdp.post(BROWSER, "Fetch.fulfillRequest", blank);
    }
}
