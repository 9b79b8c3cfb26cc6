//! Waits for what an action set off. The browser reports navigations and held requests; timers,
//! data requests and the DOM are watched in each page by `script/main/settle.js`.

use crate::cdp::BROWSER;
use crate::driver::{Driver, unless_stale};
use crate::frame::Frame;
use crate::state::State;
use futures_util::StreamExt;
use futures_util::future::join_all;
use futures_util::stream::FuturesUnordered;
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::time::{Duration, Instant};
use steadyhand_core::{Code, Result};

/// A page that keeps starting new work is called settled, and busy, after this long.
const LONGEST_SETTLE: Duration = Duration::from_secs(10);
/// How long the top document waits for a frame in another process that does not answer.
const FRAME_GRACE: Duration = Duration::from_secs(2);
/// A hold this long has used up time that the page was giving its requests.
const NOTABLE_HOLD: Duration = Duration::from_millis(200);
const MOST_SLOW_REQUESTS: usize = 100;
/// How often a field that is waited for is read again, since not every change is announced.
pub const READ_AGAIN: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, PartialEq)]
pub enum Settle {
    Fully,
    /// Between two fields: debounces are left to run.
    Briefly,
    /// Between two keys: only what the page put off for a moment.
    Instantly,
    /// After a scroll, whose events come with the next drawing.
    OnceDrawn,
}

/// A page's word on its own work.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Activity {
    pub busy: bool,
    /// Nothing in its document has changed since it was observed.
    unchanged: bool,
    waited: bool,
    closing: bool,
    /// It runs no scripts, and so cannot wait for its own end.
    parsing: bool,
    slow: BTreeMap<String, u64>,
}

impl State {
    /// Until when what the browser is fetching holds up settling.
    fn fetching_until(&self) -> Option<Instant> {
        let frames = self
            .front_frames()
            .filter_map(|(_, frame)| frame.loading.map(|loading| loading.until).max(frame.arriving));
        let window = self.coming_window.as_ref().map(|window| window.until);
        frames.chain(self.awaited.values().copied()).chain(window).max()
    }

    pub(crate) fn is_fetching(&self) -> bool {
        self.fetching_until().is_some_and(|until| until + LONGEST_SETTLE / 2 > Instant::now())
    }

    fn is_calm(&self) -> bool {
        !self.traffic.is_undecided() && self.fetching_until().is_none_or(|until| until <= Instant::now())
    }
}

impl Driver {
    /// Returns at once when a native prompt opens, but never before a commit has its reply.
    pub(crate) async fn settle(&self, how: Settle) -> Result<()> {
        let settled = self.settle_page(how).await;
        self.await_commits().await;
        settled.or_else(|problem| if problem.code == Code::UnexpectedDialog { Ok(()) } else { Err(problem) })
    }

    /// Outlasts the browser's end too, since each commit then still reports its fate.
    pub(crate) async fn await_commits(&self) {
        self.until(|state| !state.traffic.has_commits()).await;
        while self.ended.is_cancelled() && self.read(|state| state.traffic.has_commits()) {
            tokio::time::sleep(Duration::from_millis(2)).await;
        }
    }

    async fn settle_page(&self, how: Settle) -> Result<()> {
        let deadline = self.clock.now() + LONGEST_SETTLE;
        let mut held_for = self.clock.paused_for();
        for round in 0.. {
            self.await_browser().await?;
            self.close_empty_popup().await?;
            let stirs = self.read(|state| state.stirs);
            let mut terms = self.terms(deadline.saturating_sub(self.clock.now()));
            terms["brief"] = matches!(how, Settle::Briefly | Settle::Instantly).into();
            terms["instant"] = (how == Settle::Instantly).into();
            terms["draw"] = (how == Settle::OnceDrawn && round == 0).into();
            let held_before = std::mem::replace(&mut held_for, self.clock.paused_for());
            terms["renew"] = (held_for - held_before > NOTABLE_HOLD).into();

            let answers = self.ask_frames("settle", terms).await?;
            let top = answers.first().and_then(Option::as_ref);
            if top.is_some_and(|top| top.closing) {
                self.clock.within(FRAME_GRACE, self.until(|state| state.stirs != stirs)).await;
            } else if top.is_none_or(|top| top.parsing) {
                // Nothing announces the next document's arrival to a call that failed on the last.
                self.clock.within(Duration::ZERO, self.until(|state| state.stirs != stirs)).await;
            }
            // Frames set each other off, so they are done only when none had to wait.
            let echoes =
                answers.len() > 1 && (round == 0 || answers.iter().flatten().any(|frame| frame.waited));
            let done = top.is_some_and(|top| !top.parsing)
                && !echoes
                && self.clock.paused_for() - held_for <= NOTABLE_HOLD
                && self.read(|state| state.stirs == stirs && state.is_calm());
            if done || self.clock.now() >= deadline && top.is_some() {
                break;
            }
            if self.clock.now() >= deadline + self.options.timeout {
                return Err(self.give_up());
            }
        }
        self.check()
    }

    /// Waits for held requests, and for the documents and scripts that are on their way.
    pub(crate) async fn await_browser(&self) -> Result<()> {
        let calm = async {
            while !self.ended.is_cancelled() && !self.read(|state| state.is_calm() || state.has_prompt()) {
                let expiry =
                    self.read(|state| state.fetching_until()).filter(|until| *until > Instant::now());
                let expiry = expiry.unwrap_or_else(|| Instant::now() + FRAME_GRACE);
                let _ = tokio::time::timeout_at(
                    expiry.into(),
                    self.until(|state| state.is_calm() || state.has_prompt()),
                )
                .await;
            }
        };
        self.clock.within(LONGEST_SETTLE, calm).await;
        self.check()
    }

    /// A popup whose address was refused, or turned out to be a download, has nothing to show.
    async fn close_empty_popup(&self) -> Result<()> {
        let empty = self.read(|state| {
            let loading = state.frames.get(&state.front)?.loading.is_some_and(|loading| loading.started);
            let tab =
                state.front_tab().filter(|tab| tab.opener.is_some() && tab.has_asked && !tab.has_landed)?;
            (!loading && state.traffic.awaited_page().is_none()).then(|| tab.id.clone())
        });
        match empty {
            Some(tab) => self.close_tab(&tab).await,
            None => Ok(()),
        }
    }

    pub(crate) async fn close_tab(&self, id: &str) -> Result<()> {
        self.cdp.post(BROWSER, "Target.closeTarget", json!({ "targetId": id }));
        let closed =
            self.clock.within(self.options.timeout, self.until(|state| state.tab(id).is_none())).await;
        closed.ok_or_else(|| self.give_up())?;
        self.check()
    }

    pub(crate) fn terms(&self, limit: Duration) -> Value {
        let limit = limit.min(self.options.timeout / 2).as_millis() as u64;
        self.read(|state| json!({ "limit": limit, "slow": state.slow_requests }))
    }

    /// The top frame's answer comes first. A frame that has moved on gives none.
    async fn ask_frames(&self, function: &str, terms: Value) -> Result<Vec<Option<Activity>>> {
        let top = self.top_frame().await?;
        let limit = Duration::from_millis(terms["limit"].as_u64().unwrap_or_default()) + FRAME_GRACE;
        let others = self.front_frames().into_iter().filter(|frame| frame.id != top.id).map(|frame| {
            // Driving it to its own deadline would take the browser for dead.
            let answer = self.clock.within(limit, frame.call_page::<Activity>(function, terms.clone()));
            async { answer.await?.ok() }
        });
        let (first, mut answers) = tokio::join!(top.call_page(function, terms.clone()), join_all(others));
        answers.insert(0, unless_stale(first)?);
        answers.iter().flatten().for_each(|activity| self.learn(activity));
        Ok(answers)
    }

    /// A long poll cannot be told from a slow request the first time, but it can on the next page.
    pub(crate) fn learn(&self, activity: &Activity) {
        self.read(|state| {
            for (signature, age) in activity.slow.iter().filter(|(signature, _)| signature.len() < 2000) {
                if state.slow_requests.len() < MOST_SLOW_REQUESTS
                    || state.slow_requests.contains_key(signature)
                {
                    let longest = state.slow_requests.entry(signature.clone()).or_default();
                    *longest = (*longest).max(*age);
                }
            }
        });
    }

    pub(crate) async fn is_busy(&self) -> Result<bool> {
        let answers = self.ask_frames("status", self.terms(Duration::ZERO)).await?;
        Ok(answers.iter().flatten().any(|frame| frame.busy) || self.read(|state| state.is_fetching()))
    }

    pub(crate) async fn has_changed(&self) -> Result<bool> {
        let answers = match self.ask_frames("status", self.terms(Duration::ZERO)).await {
            Err(problem) if problem.code == Code::UnexpectedDialog => return Ok(true),
            answers => answers?,
        };
        let is_still = answers.iter().all(|frame| frame.as_ref().is_some_and(|frame| frame.unchanged));
        Ok(!is_still || self.read(|state| state.stirs != state.stirs_when_observed))
    }

    /// Returns whether the page changed since it was last observed, once that has settled.
    pub(crate) async fn wait_for_change(&self, limit: Duration) -> Result<bool> {
        let deadline = self.clock.now() + limit;
        loop {
            let left = deadline.saturating_sub(self.clock.now());
            let terms = self.terms(left);
            let mut frames: FuturesUnordered<_> = self
                .front_frames()
                .iter()
                .map(|frame| frame.call_page::<bool>("change", terms.clone()))
                .collect();
            let in_a_frame = async {
                while let Some(changed) = frames.next().await {
                    if changed != Ok(false) {
                        return;
                    }
                }
                std::future::pending().await
            };
            let changed = async {
                tokio::select! {
                    () = in_a_frame => {}
                    () = self.until(|state| state.stirs != state.stirs_when_observed) => {}
                }
            };
            if self.clock.within(left.min(self.options.timeout / 2), changed).await.is_some() {
                self.settle(Settle::Briefly).await?;
                return Ok(true);
            }
            if self.clock.now() >= deadline {
                return self.check().map(|()| false);
            }
        }
    }
}

impl Frame<'_> {
    /// Waits for all that the last input set off, in the whole tab.
    pub async fn settle(&self) -> Result<()> {
        self.driver.settle(Settle::Fully).await
    }

    /// Whether longer timers or requests that were set off are still pending.
    pub async fn is_busy(&self) -> Result<bool> {
        self.driver.is_busy().await
    }

    /// Waits until this document changes from how it is now, or stops being busy. False after `limit`.
    pub async fn wait_for_change(&self, limit: Duration) -> Result<bool> {
        let terms = self.driver.terms(limit);
        let marked = self.call_page::<Activity>("observed", terms.clone());
        Ok(tokio::try_join!(marked, self.call_page("change", terms))?.1)
    }
}
