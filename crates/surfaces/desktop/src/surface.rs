//! A desktop as a surface. It works one app at a time: the one that was last opened or switched to.

use crate::apps::Opened;
use crate::desk::Desk;
use crate::page::{Place, Targets};
use crate::scene::Scene;
use crate::widgets::Widget;
use async_trait::async_trait;
use parking_lot::Mutex;
use secrecy::{ExposeSecret, SecretString};
use std::collections::HashSet;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use steadyhand_core::action::{Action, Entry};
use steadyhand_core::page::{Look, Observation, Point, Rect, Target};
use steadyhand_core::surface::{Abilities, Outcome, ReadBack, Screenshot, Surface};
use steadyhand_core::{Code, Problem, Result};
use tokio::sync::RwLock;
use tokio::time::{Instant, timeout};

/// Some changes raise no event.
const LONGEST_BLINK: Duration = Duration::from_millis(250);

#[derive(Clone)]
pub struct App {
    /// As the step called it.
    pub name: String,
    pub names: Vec<String>,
    pub process: u32,
    pub has_tree: bool,
}

#[derive(Default)]
pub struct State {
    pub app: Option<App>,
    pub opened: Vec<Opened>,
    pub scene: Arc<Scene>,
    /// Nothing has been done or waited for since the scene was read.
    pub is_current: bool,
    /// Until when the last press may still open a window, and those that there were.
    pub awaited: Option<(Instant, Vec<u64>)>,
    pub targets: Targets,
    pub secrets: Vec<String>,
    pub secret_fields: HashSet<Target>,
    /// The lock that keeps other runs off this desktop.
    pub turn: Option<File>,
    /// The action in hand has sent a click or a key.
    pub has_sent: bool,
    /// The last press asked the app to close.
    pub is_quitting: bool,
    pub last_click: Option<(Point, Instant)>,
    pub hung: Option<u32>,
    /// A process that computes all the time, and is not waited for.
    pub restless: Option<u32>,
    /// The boxes that were given their text since the last press, without all of its keys.
    pub untyped: Vec<Place>,
    /// What the app had written to disk when the last action asked it to save.
    pub written_before: Option<u64>,
}

#[derive(Clone)]
pub struct Desktop {
    pub desk: Arc<dyn Desk>,
    pub screen: Rect,
    /// For any one call on an app.
    pub limit: Duration,
    /// The file whose lock is the turn at a desktop that others may use too.
    pub turnstile: Option<PathBuf>,
    pub state: Arc<Mutex<State>>,
    /// Screenshots that were asked for before an action are exposed before it.
    shutter: Arc<RwLock<()>>,
}

impl Desktop {
    pub async fn on(desk: Arc<dyn Desk>, limit: Duration, turnstile: Option<PathBuf>) -> Result<Self> {
        let (state, shutter) = Default::default();
        let mut desktop = Self { desk, screen: Rect::default(), limit, turnstile, state, shutter };
        desktop.screen = desktop.timed(desktop.desk.picture()).await?.rect;
        Ok(desktop)
    }

    pub fn app(&self) -> Result<App> {
        let app = self.state.lock().app.clone();
        app.ok_or_else(|| {
            Problem::new(Code::AppNotFound, "No app is open. Begin with a step that opens one.")
        })
    }

    pub async fn timed<T>(&self, call: impl Future<Output = Result<T>>) -> Result<T> {
        timeout(self.limit, call).await.unwrap_or_else(|_| {
            let app = self.app().ok();
            self.state.lock().hung = app.as_ref().map(|app| app.process);
            let name = app.map_or_else(|| "The desktop".to_owned(), |app| app.name);
            let message = format!(
                "{name} has not answered for {} seconds. Close it if it hangs. If it is only slow, raise STEADYHAND_TIMEOUT.",
                self.limit.as_secs()
            );
            Err(Problem::new(Code::AppFailed, message))
        })
    }
}

/// The codes that say that nothing was sent must not be given once a press has been.
fn after_input(problem: Problem) -> Problem {
    use Code::*;
    if !matches!(problem.code, TargetStale | TargetNotReady | DesktopUnavailable | AppNotAllowed) {
        return problem;
    }
    Problem::new(
        AppFailed,
        format!("The step was cut short, and part of it may have been done. {}", problem.message),
    )
}

#[async_trait]
impl Surface for Desktop {
    fn abilities(&self) -> Abilities {
        Abilities { holds_requests: false, gives_tree: true }
    }

    async fn prepare(&self, _downloads: &Path) -> Result<()> {
        self.timed(self.desk.focus()).await?;
        let state = &mut *self.state.lock();
        (state.app, state.scene, state.is_current) = Default::default();
        state.opened.iter_mut().for_each(|opened| opened.is_used = true);
        state.secret_fields.clear();
        state.untyped.clear();
        state.targets.forget_if_many();
        Ok(())
    }

    async fn observe(&self, look: &Look) -> Result<Observation> {
        Ok(self.look(look).await?.page.clone())
    }

    async fn act(&self, actions: &[Action<Entry>]) -> Vec<Result<Outcome>> {
        drop(self.shutter.write().await);
        self.state.lock().is_current = false;
        let mut results = Vec::new();
        for action in actions {
            let started = Instant::now();
            self.state.lock().has_sent = false;
            self.state.lock().awaited = None;
            self.state.lock().written_before = None;
            let result = self.perform(action).await;
            // Setting a field again does no harm.
            let is_repeatable = matches!(action, Action::Set { .. } | Action::Navigate { .. });
            let has_sent = self.state.lock().has_sent && !is_repeatable;
            let microseconds = started.elapsed().as_micros() as u64;
            let result = result.map(|outcome| Outcome { microseconds, ..outcome });
            results.push(if has_sent { result.map_err(after_input) } else { result });
            if results.last().is_some_and(Result::is_err) {
                break;
            }
        }
        results
    }

    async fn await_ready(&self, target: Target) -> Result<()> {
        let scene = self.state.lock().scene.clone();
        match &scene.find(target)?.1.element {
            Some(element) => self.ready(element).await.map(drop),
            None => Ok(()),
        }
    }

    async fn read_back(&self, fields: &[(Target, Entry)]) -> Result<Vec<ReadBack>> {
        let scene = self.state.lock().scene.clone();
        let mut found = Vec::new();
        for (target, entry) in fields {
            let widget =
                scene.find(*target).ok().map(|(node, place)| Widget { desktop: self, node, place, entry });
            let seen =
                widget.as_ref().filter(|own| !own.node.covered).and_then(|own| own.place.element.as_ref());
            let now = match seen {
                Some(seen) => self.timed(self.desk.element(seen.id)).await?,
                None => None,
            };
            found.push(match widget.zip(now).map(|(widget, now)| (widget.shown(&now), widget)) {
                None => ReadBack::Gone,
                Some((shown, widget)) if widget.holds(&shown) => ReadBack::Holds,
                Some((shown, _)) => ReadBack::Differs(shown),
            });
        }
        Ok(found)
    }

    async fn has_changed(&self) -> Result<bool> {
        Ok(self.desk.changes() != self.state.lock().scene.changes)
    }

    async fn wait_for_change(&self, limit: Duration) -> Result<()> {
        self.state.lock().is_current = false;
        let seen = self.state.lock().scene.changes;
        self.desk.wait_for_change(seen, limit.min(LONGEST_BLINK)).await;
        self.settle().await
    }

    fn screenshot(&self) -> Screenshot {
        let (desktop, shutter) = (self.clone(), self.shutter.clone().try_read_owned());
        let taking = tokio::spawn(async move {
            let exposure = desktop.expose().await.ok();
            drop(shutter);
            exposure
        });
        Box::pin(async move {
            let exposure = taking.await.ok()??;
            tokio::task::spawn_blocking(|| exposure.develop()).await.ok()?
        })
    }

    async fn conceal(&self, texts: &[SecretString]) -> Result<()> {
        self.state.lock().secrets = texts.iter().map(|text| text.expose_secret().to_owned()).collect();
        Ok(())
    }

    async fn export_session(&self) -> Result<SecretString> {
        Err(Problem::new(Code::NotFound, "An app keeps its own sign-in, so there is none to save."))
    }

    async fn names_of_app(&self, name: &str) -> Result<Vec<String>> {
        self.names_of(name).await
    }

    async fn rest(&self) {
        drop(self.shutter.write().await);
        self.state.lock().turn = None;
    }

    async fn close(&self) {
        self.put_away().await;
        self.state.lock().turn = None;
        // A display that hangs has nothing left to tidy.
        let _ = timeout(self.limit.max(Duration::from_secs(10)), self.desk.close()).await;
    }
}
