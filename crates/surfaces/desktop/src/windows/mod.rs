//! The desk on Windows: UI Automation, or Win32 and MSAA where that says nothing.
//!
//! Invariant: a password's text is never asked for.
//! Invariant: whatever waits for an app does so on that app's own thread, in `readers`.

mod accessible;
mod automation;
mod changes;
mod collections;
mod controls;
mod input;
mod listing;
mod menu_file;
mod menus;
mod programs;
mod readers;
mod sys;
#[cfg(all(test, feature = "full"))]
mod tests;
mod tree;

use crate::desk::{Ask, Desk, Element, Input, Picture, Program, Window};
use async_trait::async_trait;
use programs::Programs;
use readers::Readers;
use std::sync::Arc;
use std::time::Duration;
use steadyhand_core::{Code, Problem, Result};
use sys::window::Hwnd;
use sys::{process, screen};
use windows::Win32::System::RemoteDesktop::{WTS_SESSIONSTATE_LOCK, WTSDisconnected};

fn hung() -> Problem {
    Problem::new(Code::AppFailed, "The app stopped answering. Wait for it or close it, then run this again.")
}

fn unavailable(message: impl Into<String>) -> Problem {
    Problem::new(Code::DesktopUnavailable, message)
}

/// The user's regional format, as in `de-DE`.
pub fn language() -> Option<String> {
    windows_registry::CURRENT_USER.open(r"Control Panel\International").ok()?.get_string("LocaleName").ok()
}

/// The desktop of the person who started us.
pub struct WindowsDesk {
    readers: Readers,
    programs: Arc<Programs>,
}

impl WindowsDesk {
    /// The caller gives up on a call after `timeout`, and we do a moment later.
    pub fn open(timeout: Duration) -> Result<Self> {
        screen::use_physical_pixels();
        check_session()?;
        changes::watch();
        Ok(Self { readers: Readers::new(timeout + Duration::from_secs(1)), programs: Arc::default() })
    }

    /// For work on the disk or the screen, which no app can hold up.
    async fn aside<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Programs) -> T + Send + 'static,
    ) -> Option<T> {
        let programs = Arc::clone(&self.programs);
        tokio::task::spawn_blocking(move || work(&programs)).await.ok()
    }
}

fn check_session() -> Result<()> {
    let session = screen::session();
    if session.is_some_and(|session| session.SessionState == WTSDisconnected) {
        return Err(unavailable(
            "This Windows session is disconnected, so it takes no input. Connect to it again, and leave \
             Remote Desktop open and not minimised.",
        ));
    }
    if session.is_some_and(|session| session.SessionFlags == WTS_SESSIONSTATE_LOCK as i32)
        || !screen::has_input()
    {
        return Err(unavailable(
            "The Windows desktop is locked, or a security prompt is showing. Unlock it or answer the prompt. \
             Steadyhand must run as the signed-in user, and not as a service.",
        ));
    }
    Ok(())
}

/// Windows drops input to such a window, and does not say so.
fn check_rights(window: &Window) -> Result<()> {
    let handle = Hwnd(window.id as u32);
    let theirs = process::rights_of(handle.process()).unwrap_or(u32::MAX);
    if process::rights_of(std::process::id()).is_some_and(|ours| ours < theirs) && handle.root().is_some() {
        return Err(unavailable(format!(
            "The window \"{}\" runs as an administrator or as another user, so Windows keeps input from it. \
             Start that app in the ordinary way, or start Steadyhand with the same rights.",
            window.title
        )));
    }
    Ok(())
}

#[async_trait]
impl Desk for WindowsDesk {
    async fn check_input(&self, window: Option<&Window>) -> Result<()> {
        check_session().and_then(|()| window.map_or(Ok(()), check_rights))
    }

    async fn programs(&self) -> Vec<Program> {
        self.aside(Programs::installed).await.unwrap_or_default()
    }

    async fn launch(&self, program: &Program) -> Result<u32> {
        let program = program.clone();
        self.aside(move |programs| programs.launch(&program)).await.ok_or_else(hung)?
    }

    async fn end(&self, process: u32) {
        self.programs.end(process);
        // Its windows outlast it for a moment, and would be taken for a running app.
        for _ in 0..100 {
            if self.programs.exit_of(process).is_some() {
                break;
            }
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    }

    async fn exit_of(&self, process: u32) -> Option<bool> {
        self.programs.exit_of(process)
    }

    async fn names_of(&self, process: u32) -> Vec<String> {
        self.aside(move |programs| programs.names_of(process)).await.unwrap_or_default()
    }

    async fn windows(&self) -> Result<Vec<Window>> {
        let windows = listing::windows();
        self.readers.keep(|process| windows.iter().any(|window| window.process == process));
        Ok(windows)
    }

    async fn focus(&self) -> Result<Option<u64>> {
        Ok(Hwnd::foreground().map(|window| window.0.into()))
    }

    async fn activate(&self, window: &Window) -> Result<()> {
        let handle = Hwnd(window.id as u32);
        input::claim_last_input();
        changes::note();
        self.readers.call(window.process, move |_| handle.bring_forward()).await
    }

    async fn tree(&self, window: &Window, hidden: bool) -> Result<Vec<Element>> {
        let (handle, kind) = (Hwnd(window.id as u32), window.kind);
        self.readers.call(window.process, move |reader| reader.tree(handle, kind, hidden)).await?
    }

    async fn element(&self, id: u64) -> Result<Option<Element>> {
        self.readers.call(tree::process_of(id), move |reader| reader.element(id)).await?
    }

    async fn ask(&self, id: u64, ask: &Ask) -> Result<bool> {
        let ask = ask.clone();
        let done = self.readers.call(tree::process_of(id), move |reader| reader.ask(id, &ask)).await?;
        changes::note();
        done
    }

    async fn send(&self, inputs: &[Input]) -> Result<()> {
        let sent = input::send(inputs);
        changes::note();
        sent
    }

    async fn catch_up(&self, window: &Window) -> Result<()> {
        let handle = Hwnd(window.id as u32);
        self.readers.call(window.process, move |_| changes::catch_up(handle)).await?
    }

    fn changes(&self) -> u64 {
        changes::count()
    }

    async fn wait_for_change(&self, seen: u64, limit: Duration) {
        _ = tokio::time::timeout(limit, changes::after(seen)).await;
    }

    async fn picture(&self) -> Result<Picture> {
        self.aside(|_| screen::picture()).await.flatten().ok_or_else(|| {
            unavailable("Windows gave no picture of the screen. Unlock the desktop, and leave it showing.")
        })
    }

    async fn close(&self) {
        self.readers.keep(|_| false);
    }
}
