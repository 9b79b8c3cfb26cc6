//! Stops time, for our deadlines and for the page, while the overseer takes long to answer. The page
//! would otherwise give up on its request.

use crate::clock::Pause;
use crate::driver::Driver;
use serde_json::json;
use std::time::{Duration, Instant};

/// An answer that takes longer than this may be a person's.
const MOMENT: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct Frost {
    holders: usize,
    since: Option<Instant>,
}

impl Frost {
    pub fn lies(&self) -> bool {
        self.holders > 0
    }
}

/// Time runs again once the last of these is dropped.
pub struct Frozen<'a> {
    driver: &'a Driver,
    _deadlines: Pause<'a>,
}

impl Driver {
    /// The overseer's answer, or `None` if the browser ends first.
    pub(super) async fn consult<T>(
        &self,
        answer: impl Future<Output = T>,
    ) -> (Option<T>, Option<Frozen<'_>>) {
        let mut answer = std::pin::pin!(self.ended.run_until_cancelled(answer));
        if let Ok(answer) = tokio::time::timeout(MOMENT, &mut answer).await {
            return (answer, None);
        }
        let frozen = self.freeze();
        (answer.await, Some(frozen))
    }

    fn freeze(&self) -> Frozen<'_> {
        self.update(|state| {
            let frost = &mut state.traffic.frost;
            frost.holders += 1;
            if frost.since.is_none() {
                frost.since = Some(Instant::now());
                for session in state.page_sessions() {
                    self.cdp.post(session, "Debugger.enable", json!({}));
                    self.cdp.post(session, "Runtime.evaluate", json!({ "expression": "debugger" }));
                }
            }
        });
        Frozen { driver: self, _deadlines: self.clock.pause() }
    }
}

impl Drop for Frozen<'_> {
    fn drop(&mut self) {
        let cdp = &self.driver.cdp;
        self.driver.update(|state| {
            let frost = &mut state.traffic.frost;
            frost.holders -= 1;
            let Some(since) = frost.since.take_if(|_| frost.holders == 0) else { return };
            // Timers fell due meanwhile, and would all fire at once.
            let expression =
                format!("{}.thaw({})", crate::scripts::PAGE_CALLS, (since.elapsed() + MOMENT).as_millis());
            for frame in state.frames.values().filter(|frame| frame.page_context.is_some()) {
                let call = json!({ "expression": expression, "uniqueContextId": frame.page_context });
                cdp.post(&frame.session, "Runtime.evaluate", call);
            }
            for session in state.page_sessions() {
                cdp.post(session, "Debugger.disable", json!({}));
            }
        });
    }
}
