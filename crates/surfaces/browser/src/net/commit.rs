//! Sends a commit at most once. Chromium repeats a request by itself when a reused connection
//! drops, so a commit travels behind the relay's fence.
//!
//! Invariant: the fence stands until the browser has given the request up or has its answer.

use super::gate::{Passing, continuing, response_header, retry_after};
use super::relay::Fence;
use crate::cdp::{BROWSER, Failure, text};
use crate::driver::Driver;
use serde_json::{Value, json};
use std::time::Duration;
use steadyhand_core::request::Reply;
use steadyhand_core::surface::Event;
use tokio::sync::mpsc;
use tokio::time::{sleep, timeout};
use url::Url;

/// A request that has been on the wire this long with no answer is a long poll.
const LONG_POLL: Duration = Duration::from_secs(1);
/// One still in the browser's queue would take the new connection. A worker's is never heard to leave it.
const LONGEST_QUEUED: Duration = Duration::from_secs(15);
/// The browser does not announce that a page dropped a request, so it is asked this often.
const PROBE_EVERY: Duration = Duration::from_millis(200);

pub enum Progress {
    /// The pause at the response, or at the error.
    Answered(Value),
    /// The site wants a password first, and this is the answer to give.
    Challenged(Value),
}

impl Driver {
    pub(super) async fn commit(&self, key: &str, passing: &Passing) {
        let _paused = self.clock.pause();
        let (report, mut progress) = mpsc::unbounded_channel();
        self.update(|state| state.traffic.commits.insert(key.into(), report));
        self.take_turn(passing).await;
        self.update(|state| state.traffic.note_sent(key, passing));

        self.relay.admit(&passing.endpoint, passing.secure);
        let fence = self.relay.fence(passing.endpoint.clone());
        let ending = self.send_behind(&fence, key, &mut progress).await;
        let reply = match ending.as_ref().map(|pause| (pause, pause["responseStatusCode"].as_u64())) {
            Ok((pause, Some(status))) => answered(pause, status),
            unanswered => {
                fence.shut();
                let reason = unanswered.err().cloned().or(self.relay.failure(&passing.endpoint));
                let reason = reason.unwrap_or_else(|| "the connection ended before any answer".into());
                if fence.was_used() { Reply::Lost { reason } } else { Reply::NeverSent { reason } }
            }
        };
        self.overseer.event(Event::Replied { request: passing.id, reply });
        drop(fence);
        if let Ok(pause) = &ending {
            self.hold_pose().await;
            self.hand_to_page(pause);
        }
        self.update(|state| {
            state.traffic.fenced.remove(&passing.endpoint);
            state.traffic.commits.remove(key);
            state.stirs += 1;
        });
    }

    /// Keeps later requests to the endpoint waiting, and lets earlier ones get out of the way.
    async fn take_turn(&self, passing: &Passing) {
        self.until(|state| state.traffic.fenced.insert(passing.endpoint.clone())).await;
        let in_the_way = |state: &mut crate::state::State| {
            let sent = state.traffic.sent.values();
            let under_way = sent.filter(|sent| sent.endpoint == passing.endpoint && !sent.answered);
            under_way
                .filter_map(|sent| {
                    if sent.written { LONG_POLL } else { LONGEST_QUEUED }.checked_sub(sent.since.elapsed())
                })
                .max()
        };
        while let Some(left) = self.read(in_the_way).filter(|_| !self.ended.is_cancelled()) {
            let _ = timeout(left.min(LONG_POLL), self.until(|state| in_the_way(state).is_none())).await;
        }
    }

    /// The pause that ended the request, or why there is none to hand to the page.
    async fn send_behind(
        &self,
        fence: &Fence,
        key: &str,
        progress: &mut mpsc::UnboundedReceiver<Progress>,
    ) -> Result<Value, String> {
        let limit = self.options.commit_timeout;
        if let Ok(ending) = timeout(limit, async {
            self.cdp.post(BROWSER, "Fetch.continueRequest", continuing(key));
            self.follow(fence, key, progress).await
        })
        .await
        {
            return ending;
        }
        fence.shut();
        match timeout(self.options.timeout, self.follow(fence, key, progress)).await {
            Ok(Ok(pause)) if pause.get("responseStatusCode").is_some() => return Ok(pause),
            Ok(_) => self.refuse(key),
            Err(_) => self.fail("The browser stopped answering."),
        }
        Err(format!("no answer came within {} seconds", limit.as_secs()))
    }

    async fn follow(
        &self,
        fence: &Fence,
        key: &str,
        progress: &mut mpsc::UnboundedReceiver<Progress>,
    ) -> Result<Value, String> {
        loop {
            tokio::select! {
                biased;
                Some(step) = progress.recv() => match step {
                    Progress::Answered(pause) => return Ok(pause),
                    Progress::Challenged(answer) => {
                        // A challenge is the site's word that it did nothing with the request.
                        fence.renew();
                        self.cdp.post(BROWSER, "Fetch.continueWithAuth", answer);
                    }
                },
                () = self.ended.cancelled() => return Err("the browser ended".into()),
                () = self.dropped(key) => return Err("the page gave up on it".into()),
            }
        }
    }

    async fn dropped(&self, key: &str) {
        loop {
            sleep(PROBE_EVERY).await;
            let probe = self.cdp.send(BROWSER, "Fetch.getResponseBody", json!({ "requestId": key })).await;
            if matches!(probe, Err(Failure::Refused(why)) if why.contains("Invalid InterceptionId")) {
                return;
            }
        }
    }
}

fn answered(pause: &Value, status: u64) -> Reply {
    let base = Url::parse(text(&pause["request"]["url"])).ok();
    let location = response_header(pause, "location")
        .map(|location| base.and_then(|base| base.join(location).ok()).map_or(location.into(), String::from));
    Reply::Answered {
        status: u16::try_from(status).unwrap_or(u16::MAX),
        location,
        retry_after: retry_after(pause),
    }
}
