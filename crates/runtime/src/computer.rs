//! This computer as one surface: its browser and its desktop, each started when a step first goes there.

use async_trait::async_trait;
use parking_lot::Mutex;
use secrecy::SecretString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use steadyhand_core::action::{Action, Entry};
use steadyhand_core::page::{Look, Observation, Target};
use steadyhand_core::surface::{Abilities, Outcome, Overseer, ReadBack, Screenshot, Surface, Surfaces};
use steadyhand_core::{Code, Problem, Result, app};
use steadyhand_desktop::Desktops;
use tokio::sync::OnceCell;

pub(crate) const ABILITIES: Abilities = Abilities { holds_requests: true, gives_tree: true };

#[derive(Clone)]
pub struct Computer {
    pub(crate) browsers: Arc<dyn Surfaces>,
    /// `None` on a server, whose own desktop is nobody's to use, and on an executor that does not lend it.
    pub(crate) desktops: Option<Desktops>,
}

struct Both {
    computer: Computer,
    overseer: Arc<dyn Overseer>,
    session: Option<SecretString>,
    browser: OnceCell<Arc<dyn Surface>>,
    desktop: OnceCell<Arc<dyn Surface>>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    is_on_desktop: bool,
    /// For a surface that starts in the middle of a run.
    downloads: PathBuf,
    secrets: Vec<SecretString>,
}

#[async_trait]
impl Surfaces for Computer {
    async fn open(
        &self,
        overseer: Arc<dyn Overseer>,
        session: Option<SecretString>,
    ) -> Result<Arc<dyn Surface>> {
        let (browser, desktop, state) = Default::default();
        Ok(Arc::new(Both { computer: self.clone(), overseer, session, browser, desktop, state }))
    }
}

impl Both {
    fn started(&self) -> impl Iterator<Item = &Arc<dyn Surface>> {
        self.browser.get().into_iter().chain(self.desktop.get())
    }

    fn front(&self) -> Option<&Arc<dyn Surface>> {
        if self.state.lock().is_on_desktop { self.desktop.get() } else { self.browser.get() }
    }

    async fn start(&self, is_desktop: bool) -> Result<&Arc<dyn Surface>> {
        let starting = async || {
            let surface = match (is_desktop, &self.computer.desktops) {
                (false, _) => {
                    self.computer.browsers.open(self.overseer.clone(), self.session.clone()).await?
                }
                (true, Some(desktops)) => desktops.open().await?,
                (true, None) => return Err(no_desktop_here()),
            };
            let (downloads, secrets) = {
                let state = self.state.lock();
                (state.downloads.clone(), state.secrets.clone())
            };
            surface.prepare(&downloads).await?;
            if !secrets.is_empty() {
                surface.conceal(&secrets).await?;
            }
            Ok(surface)
        };
        if is_desktop { &self.desktop } else { &self.browser }.get_or_try_init(starting).await
    }

    async fn in_front(&self) -> Result<&Arc<dyn Surface>> {
        let is_on_desktop = self.state.lock().is_on_desktop;
        self.start(is_on_desktop).await
    }
}

fn no_desktop_here() -> Problem {
    let message = "This machine lends a browser and no desktop. Register a computer that has the app \
                   with `steadyhand worker`, and name it as the tool's `machine`.";
    Problem::new(Code::AppNotAllowed, message)
}

#[async_trait]
impl Surface for Both {
    fn abilities(&self) -> Abilities {
        ABILITIES
    }

    async fn prepare(&self, downloads: &Path) -> Result<()> {
        {
            let state = &mut *self.state.lock();
            (state.is_on_desktop, state.downloads) = (false, downloads.to_owned());
        }
        for surface in self.started() {
            surface.prepare(downloads).await?;
        }
        Ok(())
    }

    async fn observe(&self, look: &Look) -> Result<Observation> {
        match self.front() {
            Some(surface) => surface.observe(look).await,
            None => Ok(Observation { url: "about:blank".to_owned(), ..Observation::default() }),
        }
    }

    async fn act(&self, actions: &[Action<Entry>]) -> Vec<Result<Outcome>> {
        let was_on_desktop = self.state.lock().is_on_desktop;
        let is_for_desktop = match actions.first() {
            Some(Action::Navigate { url }) => app::name_in(url).is_some(),
            _ => was_on_desktop,
        };
        let results = match self.start(is_for_desktop).await {
            Ok(surface) => surface.act(actions).await,
            Err(problem) => vec![Err(problem)],
        };
        // An app that did not open has nothing to show.
        if !is_for_desktop || results.first().is_some_and(Result::is_ok) {
            self.state.lock().is_on_desktop = is_for_desktop;
        }
        results
    }

    async fn await_ready(&self, target: Target) -> Result<()> {
        self.in_front().await?.await_ready(target).await
    }

    async fn read_back(&self, fields: &[(Target, Entry)]) -> Result<Vec<ReadBack>> {
        self.in_front().await?.read_back(fields).await
    }

    async fn has_changed(&self) -> Result<bool> {
        match self.front() {
            Some(surface) => surface.has_changed().await,
            None => Ok(false),
        }
    }

    async fn wait_for_change(&self, limit: Duration) -> Result<()> {
        self.in_front().await?.wait_for_change(limit).await
    }

    fn screenshot(&self) -> Screenshot {
        self.front()
            .map_or_else(|| Box::pin(std::future::ready(None)) as Screenshot, |surface| surface.screenshot())
    }

    async fn conceal(&self, texts: &[SecretString]) -> Result<()> {
        self.state.lock().secrets = texts.to_vec();
        for surface in self.started() {
            surface.conceal(texts).await?;
        }
        Ok(())
    }

    async fn export_session(&self) -> Result<SecretString> {
        match (self.browser.get(), &self.session) {
            (None, Some(unused)) => Ok(unused.clone()),
            _ => self.start(false).await?.export_session().await,
        }
    }

    async fn names_of_app(&self, name: &str) -> Result<Vec<String>> {
        // With no desktop, the gate's refusal is the better message.
        match self.start(true).await {
            Ok(desktop) => desktop.names_of_app(name).await,
            Err(_) => Ok(Vec::new()),
        }
    }

    async fn rest(&self) {
        for surface in self.started() {
            surface.rest().await;
        }
    }

    async fn close(&self) {
        for surface in self.started() {
            surface.close().await;
        }
    }
}
