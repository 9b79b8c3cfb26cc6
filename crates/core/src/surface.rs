//! The seam for what is operated. A surface observes and acts, and decides nothing.

use crate::Result;
use crate::action::{Action, Entry};
use crate::page::{Look, Observation, Point, Target};
use crate::request::{Reply, Request};
use crate::secrets::SignIn;
use async_trait::async_trait;
use secrecy::SecretString;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;
use url::Url;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Abilities {
    pub holds_requests: bool,
    pub gives_tree: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    /// Where the pointer landed, or the middle of the field.
    pub point: Option<Point>,
    /// After `Set`: what the field shows now.
    pub shown: Option<String>,
    pub download: Option<PathBuf>,
    /// A scroll at the end of its pane.
    pub no_effect: bool,
    pub microseconds: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum ReadBack {
    Holds,
    /// What it shows instead.
    Differs(String),
    /// The element is no longer in the page.
    Gone,
}

/// A JPEG of the viewport, one pixel for each CSS pixel. `None` if none could be taken.
pub type Screenshot = Pin<Box<dyn Future<Output = Option<Arc<[u8]>>> + Send>>;

/// Every call has a deadline, which pauses while the overseer holds a request.
#[async_trait]
pub trait Surface: Send + Sync {
    fn abilities(&self) -> Abilities;

    /// Readies it for a run: one tab, no dialog, the sign-in kept. Downloads go to `downloads`,
    /// which is made on first need.
    async fn prepare(&self, downloads: &Path) -> Result<()>;

    async fn observe(&self, look: &Look) -> Result<Observation>;

    /// Does the actions in order, and returns once what they set off has settled. The list of
    /// results ends at the first error, or early after an action that replaced the page.
    async fn act(&self, actions: &[Action<Entry>]) -> Vec<Result<Outcome>>;

    /// Waits as a press would until the target can take one, and presses nothing.
    async fn await_ready(&self, target: Target) -> Result<()>;

    /// Whether each field still holds what `Set` gave it.
    async fn read_back(&self, fields: &[(Target, Entry)]) -> Result<Vec<ReadBack>>;

    /// Whether its content may differ from the last observation. It is far cheaper than another.
    async fn has_changed(&self) -> Result<bool>;

    /// Returns when the page differs from the last observation or stops being busy, or after `limit`.
    async fn wait_for_change(&self, limit: Duration) -> Result<()>;

    /// The page as it is now. It never delays the next action, and may resolve after it.
    fn screenshot(&self) -> Screenshot;

    /// Keeps these texts out of every later screenshot, wherever the page shows them. Replaces
    /// the last list.
    async fn conceal(&self, texts: &[SecretString]) -> Result<()>;

    /// The sign-in as an opaque text that [`Surfaces::open`] takes back.
    async fn export_session(&self) -> Result<SecretString>;

    /// The product and process names of the app that this name would open. None if there is no such app.
    async fn names_of_app(&self, _name: &str) -> Result<Vec<String>> {
        Ok(Vec::new())
    }

    /// The run has ended, and others may have the desktop.
    async fn rest(&self) {}

    /// Refuses whatever is held, and leaves no process or file behind.
    async fn close(&self);
}

/// Opens surfaces: one for each lane of a batch, and a new one after a crash.
#[async_trait]
pub trait Surfaces: Send + Sync {
    async fn open(
        &self,
        overseer: Arc<dyn Overseer>,
        session: Option<SecretString>,
    ) -> Result<Arc<dyn Surface>>;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Release {
    Refuse,
    Send,
    /// Send at most once, on one fresh connection, then raise [`Event::Replied`] exactly once.
    Commit,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Event {
    /// The fate of a request released as a commit. Raised before any redirect is followed and
    /// before the page hears of it.
    Replied { request: u64, reply: Reply },
    /// A document or data request that was no commit got status 429 or 503.
    Throttled { url: Url, retry_after: Option<Duration> },
    /// A native dialog opened. Alerts and leave-page prompts are accepted by the surface.
    Dialog { kind: String, message: String },
    /// A tab shows this address. Raised for every top document, since some never pass as a request.
    Landed { url: String },
}

/// The engine's side of a surface: asked about everything that would leave it, during and between actions.
#[async_trait]
pub trait Overseer: Send + Sync {
    /// The request is held until this returns, which may take hours if a person is asked.
    async fn request(&self, request: Request) -> Release;

    /// Whether a connection may be opened at all.
    fn connection(&self, host: &str, port: u16) -> bool;

    /// The answer to an HTTP authentication challenge. `refused` means that the last answer was not accepted.
    async fn challenge(&self, url: &Url, refused: bool) -> Option<SignIn>;

    fn event(&self, event: Event);
}
