//! Screenshots, and keeping secrets out of them.

use crate::cdp::{Answer, text};
use crate::driver::{Driver, unless_stale};
use crate::scripts::WORLD;
use base64::prelude::*;
use futures_util::FutureExt;
use futures_util::future::{BoxFuture, try_join_all};
use serde_json::json;
use std::sync::Arc;
use std::time::Duration;
use steadyhand_core::Result;
use steadyhand_core::surface::Screenshot;
use tokio::sync::oneshot;

const CAPTURE_LIMIT: Duration = Duration::from_secs(10);
const ATTEMPTS: usize = 3;
/// How long a commit's answer is kept from the page while the filled form is being captured.
const LONGEST_POSE: Duration = Duration::from_millis(250);

type Picture = Option<Arc<[u8]>>;

#[derive(Default)]
pub struct Camera {
    /// Those who wait for the next capture. `None` while no capture is under way.
    next: Option<Vec<oneshot::Sender<Picture>>>,
}

struct Exposure {
    document: u64,
    answer: BoxFuture<'static, Answer>,
}

impl Driver {
    /// One capture runs at a time, and all who ask meanwhile share the next. So a busy computer
    /// takes fewer, and none is older than the call.
    pub(crate) fn screenshot(self: &Arc<Self>) -> Screenshot {
        let (deliver, picture) = oneshot::channel();
        let first = self.read(|state| match &mut state.camera.next {
            Some(waiting) => {
                waiting.push(deliver);
                None
            }
            idle => {
                *idle = Some(Vec::new());
                Some(deliver)
            }
        });
        if let Some(first) = first {
            let (driver, exposure) = (self.clone(), self.expose());
            self.spawn(async move { driver.serve_pictures(vec![first], exposure).await });
        }
        Box::pin(async { picture.await.ok()? })
    }

    async fn serve_pictures(&self, mut waiting: Vec<oneshot::Sender<Picture>>, mut exposure: Exposure) {
        loop {
            let picture = self.develop(exposure).await;
            for deliver in waiting {
                let _ = deliver.send(picture.clone());
            }
            let next = self.update(|state| {
                let next = state.camera.next.take().filter(|next| !next.is_empty())?;
                state.camera.next = Some(Vec::new());
                Some(next)
            });
            let Some(next) = next else { return };
            (waiting, exposure) = (next, self.expose());
        }
    }

    fn expose(&self) -> Exposure {
        let front = self.read(|state| state.front_tab().map(|tab| (tab.session.clone(), tab.document)));
        let (session, document) = front.unwrap_or_default();
        let params = json!({ "format": "jpeg", "quality": 60, "optimizeForSpeed": true });
        Exposure { document, answer: self.cdp.send(&session, "Page.captureScreenshot", params).boxed() }
    }

    async fn develop(&self, mut exposure: Exposure) -> Picture {
        for attempt in 0..ATTEMPTS {
            if attempt > 0 {
                // The last one met a page that was just being replaced.
                tokio::time::sleep(Duration::from_millis(15)).await;
                exposure = self.expose();
            }
            let Exposure { document, answer } = &mut exposure;
            let overtaken = async {
                self.until(|state| {
                    state.has_prompt() || state.front_tab().is_none_or(|tab| tab.document != *document)
                })
                .await;
                tokio::time::sleep(LONGEST_POSE).await;
            };
            tokio::select! {
                answer = tokio::time::timeout(CAPTURE_LIMIT, answer) => {
                    if let Ok(answer) = answer.ok()? {
                        return Some(BASE64_STANDARD.decode(text(&answer["data"])).ok()?.into());
                    }
                }
                () = overtaken => if self.read(|state| state.has_prompt() || state.failure.is_some()) { break },
            }
        }
        None
    }

    /// Lets the captures that were asked for see the page before it changes.
    pub(crate) async fn hold_pose(&self) {
        let _ = tokio::time::timeout(LONGEST_POSE, self.until(|state| state.camera.next.is_none())).await;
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
