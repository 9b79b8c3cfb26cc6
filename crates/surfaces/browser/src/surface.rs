//! The [`Surface`] that the engine sees.

use crate::driver::{Driver, Operator, unless_stale};
use crate::hands::{Approach, Intent};
use crate::process::{Process, platform, policy};
use crate::settle::Settle;
use crate::{Options, Recording, Sandbox};
use async_trait::async_trait;
use secrecy::{ExposeSecret, SecretString};
use serde_json::json;
use std::path::Path;
use std::sync::{Arc, Once};
use std::time::Duration;
use steadyhand_core::action::{Action, Entry};
use steadyhand_core::page::{Look, Observation, Target};
use steadyhand_core::request::Request;
use steadyhand_core::secrets::SignIn;
use steadyhand_core::surface::{
    Abilities, Event, Outcome, Overseer, ReadBack, Release, Screenshot, Surface, Surfaces,
};
use steadyhand_core::{Code, Problem, Result};
use url::Url;

/// A page whose scripts hold more than this is left between runs, which frees it.
const LARGEST_HEAP: f64 = 256.0 * 1024.0 * 1024.0;
/// The browser ends with its window, so a sign-in by hand is copied this often while it is open.
const COPY_SESSION_EVERY: Duration = Duration::from_millis(250);

/// Starts one browser process for each surface.
#[derive(Debug, Clone, Default)]
pub struct Browsers {
    options: Options,
}

impl Browsers {
    pub fn new(options: Options) -> Self {
        Self { options }
    }

    /// As [`Surfaces::open`], keeping the concrete type.
    pub async fn launch(
        &self,
        overseer: Arc<dyn Overseer>,
        session: Option<SecretString>,
    ) -> Result<Browser> {
        Browser::start(self.options.clone(), overseer, session, Operator::Program).await
    }

    /// Starts the browser, which shows that it works, and returns its name and version.
    pub async fn version(&self) -> Result<String> {
        policy::check(&self.options.executable.clone().map_or_else(crate::find_browser, Ok)?)?;
        let browser = self.launch(Arc::new(RefuseAll), None).await?;
        browser.close().await;
        let is_exposed = browser.driver.options.sandbox == Sandbox::Off;
        Ok(format!("{}{}", browser.version, if is_exposed { ", without its sandbox" } else { "" }))
    }

    /// Shows a window at `url` for a person to work, and returns the session once she has closed it.
    pub async fn sign_in_by_hand(
        &self,
        overseer: Arc<dyn Overseer>,
        session: Option<SecretString>,
        url: &str,
    ) -> Result<SecretString> {
        let browser = Browser::start(
            Options { headed: true, ..self.options.clone() },
            overseer,
            session,
            Operator::Person,
        )
        .await?;
        let driver = &browser.driver;
        driver.navigate(url).await?;
        let mut kept = driver.export_cookies().await?;
        while driver.ended.run_until_cancelled(tokio::time::sleep(COPY_SESSION_EVERY)).await.is_some() {
            // A page that is loading or showing a dialog does not answer, but its cookies can be had.
            let whole = tokio::time::timeout(COPY_SESSION_EVERY, driver.export_session()).await;
            kept = match whole {
                Ok(Ok(session)) => session,
                _ => driver.export_cookies().await.unwrap_or(kept),
            };
        }
        browser.close().await;
        Ok(kept)
    }

    /// Shows a window at `url`, and returns what a person did in it once she has closed it or is `done`.
    pub async fn record(
        &self,
        overseer: Arc<dyn Overseer>,
        url: &str,
        done: impl Future<Output = ()>,
    ) -> Result<Recording> {
        let options = Options { headed: true, ..self.options.clone() };
        let browser = Browser::start(options, overseer, None, Operator::RecordedPerson).await?;
        let recording = browser.driver.record(url, done).await;
        browser.close().await;
        recording
    }
}

#[async_trait]
impl Surfaces for Browsers {
    async fn open(
        &self,
        overseer: Arc<dyn Overseer>,
        session: Option<SecretString>,
    ) -> Result<Arc<dyn Surface>> {
        Ok(Arc::new(self.launch(overseer, session).await?))
    }
}

/// One browser process. Dropping it does what [`Surface::close`] does, but blocks.
pub struct Browser {
    driver: Arc<Driver>,
    version: String,
}

impl Browser {
    async fn start(
        options: Options,
        overseer: Arc<dyn Overseer>,
        session: Option<SecretString>,
        operator: Operator,
    ) -> Result<Self> {
        let browser = Self::start_in_sandbox(options, overseer, operator).await?;
        let options = &browser.driver.options;
        if browser.version.starts_with("HeadlessChrome") && (options.extra_ca.is_some() || options.headed) {
            let message = "The headless shell can neither show a window nor trust a private certificate authority. \
                           Install the full Chromium, Chrome or Edge.";
            return Err(Problem::new(Code::BrowserNotFound, message));
        }
        if browser.driver.by_hand {
            // A new window has the caret in its address bar, where a password would go to a search engine.
            browser.driver.input("Page.bringToFront", json!({})).await?;
        }
        if let Some(session) = session {
            browser.driver.restore_session(&session).await?;
        }
        Ok(browser)
    }

    /// Only the browser can tell whether the system allows it one.
    async fn start_in_sandbox(
        mut options: Options,
        overseer: Arc<dyn Overseer>,
        operator: Operator,
    ) -> Result<Self> {
        static WARNED: Once = Once::new();
        let mut is_denied = platform::is_root();
        loop {
            if is_denied && options.sandbox == Sandbox::Required {
                let message = "The browser's sandbox is required, and it can have none here. Run as an account \
                               other than root, and allow user namespaces or install chromium-sandbox.";
                return Err(Problem::new(Code::BrowserFailed, message));
            }
            options.sandbox = if is_denied { Sandbox::Off } else { options.sandbox };
            let driver = Driver::launch(options.clone(), overseer.clone(), operator).await?;
            let mut browser = Self { driver, version: String::new() };
            let started = browser.driver.start().await;
            is_denied = started.is_err()
                && options.sandbox != Sandbox::Off
                && browser.driver.process.lock().as_ref().is_some_and(Process::was_denied_a_sandbox);
            if !is_denied {
                browser.version = started?;
                return Ok(browser);
            }
            if options.sandbox == Sandbox::WhereAllowed {
                // An error, since nothing less is shown by default.
                WARNED.call_once(|| {
                    tracing::error!(
                        "This system allows the browser no sandbox, so it runs without one. Allow user namespaces \
                         or install chromium-sandbox. STEADYHAND_BROWSER_SANDBOX=required refuses instead."
                    );
                });
            }
        }
    }

    /// `None` once closed.
    pub fn process_id(&self) -> Option<u32> {
        self.driver.process.lock().as_ref().map(Process::id)
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.driver.shut_down();
    }
}

#[async_trait]
impl Surface for Browser {
    fn abilities(&self) -> Abilities {
        Abilities { holds_requests: true, gives_tree: true }
    }

    async fn prepare(&self, downloads: &Path) -> Result<()> {
        let driver = &self.driver;
        driver.check()?;
        // The last run's last picture is its proof, and must show its page.
        driver.hold_pose().await;
        let others: Vec<String> = driver.update(|state| {
            state.downloads.folder = Some(downloads.into());
            state.downloads.begun.clear();
            state.alerts.clear();
            let first =
                state.tabs.iter().find(|tab| tab.followed).map(|tab| tab.id.clone()).unwrap_or_default();
            if state.front != first {
                state.bring_to_front(&first);
            }
            state.tabs.iter().map(|tab| tab.id.clone()).filter(|id| *id != first).collect()
        });
        for tab in others {
            driver.close_tab(&tab).await?;
        }
        driver.answer_prompt(false).await?;
        let session = driver.top_frame().await?.session;
        driver.cdp.post(&session, "Runtime.discardConsoleEntries", json!({}));
        let heap =
            unless_stale(driver.ask(&session, "Runtime.getHeapUsage", json!({})).await)?.unwrap_or_default();
        let held: f64 = ["usedSize", "backingStorageSize", "embedderHeapUsedSize"]
            .iter()
            .filter_map(|part| heap[part].as_f64())
            .sum();
        if held > LARGEST_HEAP {
            driver.navigate("about:blank").await?;
            driver.settle(Settle::Fully).await?;
            driver.input("HeapProfiler.collectGarbage", json!({})).await?;
        }
        Ok(())
    }

    async fn observe(&self, look: &Look) -> Result<Observation> {
        self.driver.observe(look).await
    }

    async fn act(&self, actions: &[Action<Entry>]) -> Vec<Result<Outcome>> {
        self.driver.act(actions).await
    }

    async fn await_ready(&self, target: Target) -> Result<()> {
        let (frame, element) = self.driver.locate(target)?;
        frame.reach(element, Approach::new(Intent::Press)).await?;
        frame.lower_guards().await.map(drop)
    }

    async fn read_back(&self, fields: &[(Target, Entry)]) -> Result<Vec<ReadBack>> {
        self.driver.check()?;
        futures_util::future::try_join_all(
            fields.iter().map(|(target, entry)| self.driver.read_back(*target, entry)),
        )
        .await
    }

    async fn has_changed(&self) -> Result<bool> {
        self.driver.has_changed().await
    }

    async fn wait_for_change(&self, limit: Duration) -> Result<()> {
        self.driver.wait_for_change(limit).await.map(drop)
    }

    fn screenshot(&self) -> Screenshot {
        self.driver.screenshot()
    }

    async fn conceal(&self, texts: &[SecretString]) -> Result<()> {
        self.driver.conceal(texts.iter().map(|text| text.expose_secret().into()).collect()).await
    }

    async fn export_session(&self) -> Result<SecretString> {
        self.driver.export_session().await
    }

    async fn close(&self) {
        let process = self.driver.shut_down();
        self.driver.await_commits().await;
        // It fails only when the runtime is ending, which drops the process too.
        let _ = tokio::task::spawn_blocking(move || drop(process)).await;
    }
}

struct RefuseAll;

#[async_trait]
impl Overseer for RefuseAll {
    async fn request(&self, _: Request) -> Release {
        Release::Refuse
    }

    fn connection(&self, _: &str, _: u16) -> bool {
        false
    }

    async fn challenge(&self, _: &Url, _: bool) -> Option<SignIn> {
        None
    }

    fn event(&self, _: Event) {}
}
