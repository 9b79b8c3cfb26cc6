//! The Linux desk: X11 for windows, input and pictures, and AT-SPI for what is in the windows.

mod bus;
mod display;
mod keyboard;
mod processes;
mod session;
mod strays;
mod tables;
mod tree;

use crate::desk::{Ask, Desk, Element, Input, Picture, Program, Window, WindowKind};
use async_trait::async_trait;
use bus::Bus;
use display::Display;
use parking_lot::Mutex;
use session::Session;
use std::collections::HashMap;
use std::sync::{Arc, OnceLock};
use std::time::Duration;
use steadyhand_core::page::Point;
use steadyhand_core::{Code, Problem, Result};
use tokio::process::Child;
use tokio::sync::watch;
use tokio::time::{Instant, sleep, timeout};

/// How long an app gets to close by itself. Some save only then.
const GRACE: Duration = Duration::from_millis(1500);
const GLANCE: Duration = Duration::from_millis(20);

pub struct Linux {
    display: Arc<Display>,
    bus: Bus,
    session: Session,
    changes: watch::Sender<u64>,
    launched: Mutex<HashMap<u32, Child>>,
    programs: OnceLock<Vec<Program>>,
}

fn unavailable(why: impl std::fmt::Display) -> Problem {
    Problem::new(Code::DesktopUnavailable, why.to_string())
}

impl Linux {
    /// With no `display`, it starts a virtual one that only it can reach.
    pub async fn open(display: Option<String>) -> Result<Self> {
        let changes = watch::Sender::new(0);
        let mut session = Session::default();
        let cookie = match display {
            Some(name) => {
                session.set("DISPLAY", name);
                None
            }
            None => Some(session.start_display().await?),
        };
        let (name, counter) = (session.display().to_owned(), changes.clone());
        let connecting = tokio::task::spawn_blocking(move || Display::connect(&name, cookie, counter));
        let display = connecting.await.map_err(unavailable)??;
        let bus = Bus::find(&mut session, display.accessibility_bus(), changes.clone()).await?;
        Ok(Self { display, bus, session, changes, launched: Mutex::default(), programs: OnceLock::new() })
    }

    async fn on_display<T: Send + 'static>(
        &self,
        call: impl FnOnce(&Display) -> display::Answer<T> + Send + 'static,
    ) -> Result<T> {
        let display = self.display.clone();
        let answer = tokio::task::spawn_blocking(move || call(&display)).await.map_err(unavailable)?;
        answer.map_err(|error| {
            unavailable(format!(
                "The display {} is disconnected ({error}). Connect it again.",
                self.session.display()
            ))
        })
    }

    fn installed(&self) -> &[Program] {
        self.programs.get_or_init(processes::installed)
    }

    /// Asks its windows to close, and waits while it neither ends nor asks a question.
    async fn close_politely(&self, process: u32) {
        let own = async || {
            let windows = self.windows().await.unwrap_or_default();
            windows
                .into_iter()
                .filter(|window| window.process == process)
                .map(|window| window.id)
                .collect::<Vec<_>>()
        };
        let (before, deadline) = (own().await, Instant::now() + GRACE);
        for window in before.clone() {
            // What resists is ended by a signal.
            let _ = self.on_display(move |display| display.ask_to_close(window)).await;
        }
        while !before.is_empty()
            && self.exit_of(process).await.is_none()
            && own().await.iter().all(|window| before.contains(window))
            && Instant::now()
                < deadline + if processes::is_working(process) { 4 * GRACE } else { Duration::ZERO }
        {
            sleep(GLANCE).await;
        }
    }
}

#[async_trait]
impl Desk for Linux {
    async fn check_input(&self, window: Option<&Window>) -> Result<()> {
        let screen = self.on_display(Display::size).await?;
        let windows = self.windows().await?;
        let mut on_top = windows.iter().take_while(|other| other.kind == WindowKind::Popup);
        let is_lock = |other: &Window| {
            other.rect.width >= screen.width
                && other.rect.height >= screen.height
                && window.is_none_or(|own| own.process != other.process)
        };
        if on_top.any(is_lock) { Err(unavailable("The screen is locked. Unlock it.")) } else { Ok(()) }
    }

    async fn programs(&self) -> Vec<Program> {
        self.installed().to_vec()
    }

    async fn launch(&self, program: &Program) -> Result<u32> {
        let failed = |why: &dyn std::fmt::Display| {
            let message =
                format!("{} did not start: {why}. Check that it is installed.", program.command.join(" "));
            Problem::new(Code::AppNotFound, message)
        };
        let child = self.session.start_app(&program.command).map_err(|error| failed(&error))?;
        let process = child.id().ok_or_else(|| failed(&"it ended at once"))?;
        self.launched.lock().insert(process, child);
        Ok(process)
    }

    async fn end(&self, process: u32) {
        if !self.launched.lock().contains_key(&process) {
            return;
        }
        self.close_politely(process).await;
        let child = self.launched.lock().remove(&process);
        if let Some(mut child) = child {
            // It fails only if the app has ended already.
            let _ = child.kill().await;
        }
    }

    async fn exit_of(&self, process: u32) -> Option<bool> {
        self.launched.lock().get_mut(&process)?.try_wait().ok()?.map(|status| status.success())
    }

    async fn is_working(&self, process: u32) -> bool {
        processes::is_working(process)
    }

    async fn bytes_written(&self, process: u32) -> Option<u64> {
        processes::bytes_written(process)
    }

    async fn move_window(&self, window: &Window, to: Point) -> Result<()> {
        let id = window.id;
        self.on_display(move |display| display.move_window(id, to)).await
    }

    async fn ask_to_close(&self, window: &Window) -> Result<bool> {
        let id = window.id;
        self.on_display(move |display| display.ask_to_close(id)).await
    }

    async fn names_of(&self, process: u32) -> Vec<String> {
        processes::names_of(process, self.installed())
    }

    async fn windows(&self) -> Result<Vec<Window>> {
        self.on_display(Display::windows).await
    }

    async fn focus(&self) -> Result<Option<u64>> {
        self.on_display(Display::focus).await
    }

    async fn activate(&self, window: &Window) -> Result<()> {
        let id = window.id;
        self.on_display(move |display| display.activate(id)).await
    }

    async fn tree(&self, window: &Window, hidden: bool) -> Result<Vec<Element>> {
        let id = window.id;
        match self.on_display(move |display| display.content_of(id)).await? {
            Some(content) => Ok(self.bus.tree(window, content, hidden).await),
            None => Ok(Vec::new()),
        }
    }

    async fn element(&self, id: u64) -> Result<Option<Element>> {
        Ok(self.bus.element(id).await)
    }

    async fn ask(&self, id: u64, ask: &Ask) -> Result<bool> {
        Ok(self.bus.ask(id, ask).await == Some(true))
    }

    async fn send(&self, inputs: &[Input]) -> Result<()> {
        let inputs = inputs.to_vec();
        self.on_display(move |display| display.send(&inputs)).await?
    }

    async fn catch_up(&self, window: &Window) -> Result<()> {
        let id = window.id;
        let mut echoes = self.display.echoes();
        let Some(ping) = self.on_display(move |display| display.ping(id)).await? else {
            sleep(GLANCE).await;
            return Ok(());
        };
        while timeout(GLANCE, echoes.wait_for(|echoes| echoes.ping >= ping)).await.is_err() {
            if self.on_display(move |display| display.content_of(id)).await?.is_none() {
                break;
            }
        }
        // A window that the app has just opened is shown only once the window manager has had its turn.
        let before = echoes.borrow().manager;
        if self.on_display(Display::ping_manager).await? {
            let _ = timeout(10 * GLANCE, echoes.wait_for(|echoes| echoes.manager > before)).await;
        }
        Ok(())
    }

    fn changes(&self) -> u64 {
        *self.changes.borrow()
    }

    async fn wait_for_change(&self, seen: u64, limit: Duration) {
        let _ = timeout(limit, self.changes.subscribe().wait_for(|count| *count != seen)).await;
    }

    async fn picture(&self) -> Result<Picture> {
        self.on_display(Display::picture).await
    }

    async fn close(&self) {
        let launched: Vec<u32> = self.launched.lock().keys().copied().collect();
        for process in launched.into_iter().filter(|_| self.session.is_private()) {
            self.end(process).await;
        }
        // A display that has gone needs no tidying.
        let _ = self.on_display(Display::leave).await;
        self.session.close().await;
    }
}
