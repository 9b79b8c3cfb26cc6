//! Screenshots, and keeping secrets out of them.

use crate::cdp::text;
use crate::driver::{Driver, unless_stale};
use crate::scripts::WORLD;
use base64::prelude::*;
use futures_util::future::try_join_all;
use serde_json::json;
use std::sync::Arc;
use std::time::Duration;
use steadyhand_core::Result;
use steadyhand_core::surface::Screenshot;

#[derive(Default)]
pub struct Camera {}

impl Driver {
    pub(crate) fn screenshot(self: &Arc<Self>) -> Screenshot {
        let session = self.read(|state| state.front_tab().map(|tab| tab.session.clone())).unwrap_or_default();
        let params = json!({ "format": "jpeg", "quality": 60, "optimizeForSpeed": true });
        let answer = self.cdp.send(&session, "Page.captureScreenshot", params);
        Box::pin(async move {
            let answer = tokio::time::timeout(Duration::from_secs(5), answer).await.ok()?.ok()?;
            Some(BASE64_STANDARD.decode(text(&answer["data"])).ok()?.into())
        })
    }

    pub(crate) async fn conceal(&self, texts: Vec<String>) -> Result<()> {
        if self.read(|state| std::mem::replace(&mut state.concealed, texts.clone())) == texts {
            return Ok(());
        }
        let sessions: Vec<String> = self.read(|state| state.page_sessions().map(String::from).collect());
        try_join_all(
            sessions.iter().map(async |session| unless_stale(self.install_concealer(session).await)),
        )
        .await?;
        Ok(())
    }

    pub(crate) fn conceal_in_new_session(self: &Arc<Self>, session: &str) {
        if self.read(|state| state.concealed.is_empty()) {
            return;
        }
        let (driver, session) = (self.clone(), session.to_owned());
        // Sent from here, so that it is in place before the page runs.
        let added = self.cdp.send(&session, "Page.addScriptToEvaluateOnNewDocument", self.concealer());
        self.spawn(async move {
            if let Ok(added) = added.await {
                driver.replace_concealer(&session, text(&added["identifier"]));
            }
        });
    }

    async fn install_concealer(&self, session: &str) -> Result<()> {
        let added = self.ask(session, "Page.addScriptToEvaluateOnNewDocument", self.concealer()).await?;
        self.replace_concealer(session, text(&added["identifier"]));
        Ok(())
    }

    fn concealer(&self) -> serde_json::Value {
        let source = self.read(|state| format!("steadyhand.concealTexts({})", json!(state.concealed)));
        json!({ "source": source, "worldName": WORLD, "runImmediately": true })
    }

    fn replace_concealer(&self, session: &str, identifier: &str) {
        if let Some(old) =
            self.read(|state| state.sessions.get_mut(session)?.concealer.replace(identifier.into()))
        {
            self.cdp.post(session, "Page.removeScriptToEvaluateOnNewDocument", json!({ "identifier": old }));
        }
    }
}
