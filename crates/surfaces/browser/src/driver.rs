//! One running browser: its process, its pipe, its relay and what is known of its pages.
//!
//! Invariant: every call that waits for the browser has a deadline on the working clock.

use crate::Options;
use crate::cdp::{Answer, BROWSER, Connection, Failure, text};
use crate::clock::Clock;
use crate::net::Relay;
use crate::process::Process;

use crate::scripts::Scripts;
use crate::state::State;
use parking_lot::Mutex;
use serde_json::{Value, json};
use std::sync::Arc;
use steadyhand_core::surface::Overseer;
use steadyhand_core::{Code, Problem, Result};
use tokio::runtime::Handle;
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

/// Who works the window.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Program,
    Person,
    RecordedPerson,
}

pub struct Driver {
    pub options: Options,
    /// A person works the window, and answers its dialogs.
    pub by_hand: bool,
    pub is_recorded: bool,
    pub overseer: Arc<dyn Overseer>,
    pub cdp: Arc<Connection>,
    pub relay: Arc<Relay>,
    pub scripts: Scripts,
    pub clock: Clock,

    pub ended: CancellationToken,
    pub process: Mutex<Option<Process>>,
    state: Mutex<State>,
    changed: Notify,
    runtime: Handle,
}

impl Driver {
    pub async fn launch(
        options: Options,
        overseer: Arc<dyn Overseer>,
        operator: Operator,
    ) -> Result<Arc<Self>> {
        let relay = Relay::start(&options, overseer.clone()).await.map_err(|error| {
            Problem::new(
                Code::BrowserFailed,
                format!("No local port could be opened for the browser: {error}."),
            )
        })?;
        let (process, pipes) = Process::start(&options, relay.ports).inspect_err(|_| relay.close())?;
        let mut state = State::default();
        state.downloads.staging = process.folder().join("downloads");
        let driver = Arc::new(Self {
            options,
            by_hand: operator != Operator::Program,
            is_recorded: operator == Operator::RecordedPerson,
            overseer,
            cdp: Connection::new(pipes.commands),
            relay,
            scripts: Scripts::new(),
            clock: Clock::new(),

            ended: CancellationToken::new(),
            process: Mutex::new(Some(process)),
            state: Mutex::new(state),
            changed: Notify::new(),
            runtime: Handle::current(),
        });
        let listener = Arc::downgrade(&driver);
        driver.cdp.listen(pipes.replies, move |notice| match (listener.upgrade(), notice) {
            (Some(driver), Some(notice)) => driver.hear(&notice),
            (Some(driver), None) => driver.fail("The browser ended unexpectedly."),
            (None, _) => {}
        });
        Ok(driver)
    }

    /// Puts the gate up, then waits for the first tab. Returns the browser's name and version.
    pub async fn start(&self) -> Result<String> {
        let staging = self.read(|state| state.downloads.staging.clone());
        let downloads = json!({ "behavior": "allowAndName", "downloadPath": staging, "eventsEnabled": true });
        let started = async {
            let (version, ..) = tokio::try_join!(
                self.ask(BROWSER, "Browser.getVersion", json!({})),
                self.ask(BROWSER, "Fetch.enable", json!({ "handleAuthRequests": true })),
                self.ask(BROWSER, "Browser.setDownloadBehavior", downloads),
                self.ask(BROWSER, "Target.setAutoAttach", crate::events::auto_attach(true)),
            )?;
            self.top_frame().await?;
            Ok(text(&version["product"]).to_owned())
        };
        started.await.map_err(|_: Problem| {
            let said = self.process.lock().as_ref().map(Process::last_words).unwrap_or_default();
            let message = format!(
                "The browser did not start. Check that it opens on this computer{}. It said: {}",
                if self.options.headed { ", and that there is a screen to show it on" } else { "" },
                if said.is_empty() { "nothing" } else { &said },
            );
            Problem::new(Code::BrowserFailed, message)
        })
    }

    pub fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.runtime.spawn(task);
    }

    pub fn read<T>(&self, look: impl FnOnce(&mut State) -> T) -> T {
        look(&mut self.state.lock())
    }

    /// Like [`Self::read`], and wakes whoever waits on the state.
    pub fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = self.read(change);
        self.changed.notify_waiters();
        result
    }

    /// Returns once the state is ready, or the browser has ended.
    pub async fn until(&self, mut ready: impl FnMut(&mut State) -> bool) {
        loop {
            let changed = self.changed.notified();
            if self.read(|state| state.failure.is_some() || ready(state)) {
                return;
            }
            changed.await;
        }
    }

    /// Ends all work with this browser. From here on nothing leaves it.
    pub fn fail(&self, what_happened: &str) {
        self.relay.close();
        let message = format!("{what_happened} A new one is started for the next run.");
        self.update(|state| {
            state.failure.get_or_insert(Problem::new(Code::BrowserFailed, message));
        });
        self.ended.cancel();
    }

    pub fn check(&self) -> Result<()> {
        self.read(|state| state.failure.clone()).map_or(Ok(()), Err)
    }

    /// The process is handed back to be dropped, which blocks.
    pub fn shut_down(&self) -> Option<Process> {
        self.fail("The browser was closed.");
        let held: Vec<_> =
            self.read(|state| state.traffic.held.values().filter_map(|held| held.pause.clone()).collect());
        held.iter().for_each(|pause| self.refuse(pause));
        self.process.lock().take()
    }

    /// Sends at once. A refusal is `TargetStale`, since the browser refuses when a page has moved on,
    /// and a native prompt, which stops the page, is `UnexpectedDialog`.
    pub fn ask<'a>(
        &'a self,
        session: &str,
        method: &str,
        params: Value,
    ) -> impl Future<Output = Result<Value>> + use<'a> {
        let answer = self.cdp.send(session, method, params);
        self.await_answer(answer, session != BROWSER)
    }

    async fn await_answer(&self, answer: impl Future<Output = Answer>, from_page: bool) -> Result<Value> {
        let answer = tokio::select! {
            biased;
            answer = self.clock.within(self.options.timeout, answer) => answer,
            () = self.until(|state| from_page && state.has_prompt()) => {
                self.check()?;
                return Err(crate::dialogs::in_the_way());
            }
        };
        match answer {
            Some(Ok(result)) => Ok(result),
            Some(Err(failure)) => {
                self.check()?;
                if let Failure::Refused(why) = failure {
                    tracing::debug!(why, "the browser refused a command");
                }
                Err(stale())
            }
            None => Err(self.give_up()),
        }
    }

    /// A tab answers nothing while its next page is on the way, so silence may be the site's.
    pub fn give_up(&self) -> Problem {
        let seconds = self.options.timeout.as_secs();
        let waiting = self.update(|state| {
            let session = state.front_tab()?.session.clone();
            let front = state.front.clone();
            state.frames.get_mut(&front)?.loading.take().filter(|loading| loading.started)?;
            Some((session, state.traffic.awaited_page()?))
        });
        if let Some((session, endpoint)) = waiting {
            self.cdp.post(&session, "Page.stopLoading", json!({}));
            let message = format!("{endpoint} did not answer within {seconds} seconds. Try again later.");
            return Problem::new(Code::SiteUnreachable, message);
        }
        self.fail(&format!("The page or the browser stopped answering for {seconds} seconds."));
        self.check().err().unwrap_or_else(stale)
    }
}

pub fn stale() -> Problem {
    Problem::new(Code::TargetStale, "The page changed after it was read. Look at it again.")
}

/// `None` where the page has moved on.
pub fn unless_stale<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(problem) if problem.code == Code::TargetStale => Ok(None),
        other => other.map(Some),
    }
}
