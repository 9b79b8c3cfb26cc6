//! Desktop apps, through their accessibility trees.
//!
//! Invariant: input goes only to a window of the process that was observed.
//! Invariant: every call on an app has a deadline.
//! Invariant: only `linux` and `windows` know a platform.

mod actions;
mod apps;
mod coaxing;
pub mod desk;
mod effects;
mod geometry;
mod hands;
mod keys;
#[cfg(target_os = "linux")]
mod linux;
mod page;
mod picture;
mod saving;
mod scene;
mod self_test;
mod surface;
mod widgets;
#[cfg(windows)]
mod windows;

use desk::Desk;
use std::env;
use std::sync::Arc;
use std::time::Duration;
use steadyhand_core::surface::Surface;
use steadyhand_core::{Code, Problem, Result};
use surface::Desktop;

const TIME_TO_START: Duration = Duration::from_secs(30);

/// Opens this computer's desktop.
#[derive(Debug, Clone)]
pub struct Desktops {
    /// On Linux, the X display. With none, a private one is started.
    pub display: Option<String>,
    /// How long an app may take to answer.
    pub timeout: Duration,
}

/// The language by which apps write dates and numbers, as in `de-DE`.
fn language() -> String {
    #[cfg(windows)]
    if let Some(language) = windows::language() {
        return language;
    }
    let locale = ["LC_ALL", "LC_NUMERIC", "LANG"]
        .into_iter()
        .find_map(|name| env::var(name).ok().filter(|own| !own.is_empty()));
    let tag = locale.unwrap_or_default().split(['.', '@']).next().unwrap_or_default().replace('_', "-");
    if tag.contains('-') { tag } else { String::new() }
}

impl Desktops {
    pub async fn open(&self) -> Result<Arc<dyn Surface>> {
        Ok(Arc::new(self.desktop().await?))
    }

    /// Says what it found. With an app, it also opens that, clicks, types and reads back.
    pub async fn self_test(&self, app: Option<&str>) -> Result<String> {
        let desktop = self.desktop().await?;
        let finding = desktop.self_test(app).await;
        desktop.close().await;
        finding
    }

    async fn desktop(&self) -> Result<Desktop> {
        let silent = |_| {
            Problem::new(
                Code::DesktopUnavailable,
                "The desktop did not answer. Run `steadyhand doctor` on it.",
            )
        };
        let desk = tokio::time::timeout(TIME_TO_START, self.desk()).await.map_err(silent)??;
        let is_shared = self.display.is_some() || !cfg!(target_os = "linux");
        let name = [env::var("USER").ok(), self.display.clone()].map(Option::unwrap_or_default).join("-");
        let turnstile =
            format!("steadyhand-turn-{}.lock", name.replace(|letter: char| !letter.is_alphanumeric(), "-"));
        Desktop::on(desk, self.timeout, is_shared.then(|| env::temp_dir().join(turnstile))).await
    }

    async fn desk(&self) -> Result<Arc<dyn Desk>> {
        #[cfg(target_os = "linux")]
        return Ok(Arc::new(linux::Linux::open(self.display.clone()).await?));
        #[cfg(windows)]
        return Ok(Arc::new(windows::WindowsDesk::open(self.timeout)?));
        #[cfg(not(any(target_os = "linux", windows)))]
        Err(Problem::new(Code::DesktopUnavailable, "Desktop apps can be worked on Linux and Windows only."))
    }
}
