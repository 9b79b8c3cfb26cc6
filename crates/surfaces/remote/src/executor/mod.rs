//! The executor's side: serves surfaces to whoever signs with its secret.
//!
//! Invariant: nothing is done for a call before its signature is checked and its id is found new.

mod hosted;
mod http;
mod proxy;
mod replays;
mod spare;

pub use http::{Listener, Tls};
pub use replays::Replays;
pub use spare::Spare;

use crate::line::Line;
use crate::protocol::{
    Call, Command, Fallible, Greeting, LARGEST_BODY, Message, Opened, VERSION, answer_id, failure,
    genuine_id, unwritable,
};
use hosted::Hosted;
use parking_lot::Mutex;
use proxy::Proxy;
use secrecy::SecretString;
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;
use steadyhand_core::Result;
use steadyhand_core::courier::Receipt;
use steadyhand_core::signature::sign;
use steadyhand_core::surface::{Abilities, Surfaces};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio_util::sync::CancellationToken;

#[derive(Debug, Clone, Copy)]
pub struct Limits {
    /// How many may be open at once.
    pub surfaces: u16,
    /// A surface that gets no call for this long is closed. A poll is kept waiting for a sixth of it.
    pub silence: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self { surfaces: 16, silence: Duration::from_secs(60) }
    }
}

/// Holds a surface's uploads and downloads, and is removed when it is dropped.
pub type Folder = Box<dyn AsRef<std::path::Path> + Send>;

pub struct Executor {
    new_folder: fn() -> std::io::Result<Folder>,
    surfaces: Arc<dyn Surfaces>,
    abilities: Abilities,
    secret: SecretString,
    limits: Limits,
    replays: Mutex<Replays>,
    open: Mutex<HashMap<String, Arc<Hosted>>>,
    places: Arc<Semaphore>,
    stopping: CancellationToken,
}

impl Executor {
    /// `abilities` are those of the surfaces that it will open.
    pub fn new(
        surfaces: Arc<dyn Surfaces>,
        abilities: Abilities,
        secret: SecretString,
        limits: Limits,
        new_folder: fn() -> std::io::Result<Folder>,
    ) -> Arc<Self> {
        let (replays, open, stopping) = Default::default();
        let places = Arc::new(Semaphore::new(limits.surfaces.into()));
        Arc::new(Self { new_folder, surfaces, abilities, secret, limits, replays, open, places, stopping })
    }

    /// Answers one POST. The names of `headers` are in lower case.
    pub async fn answer(self: &Arc<Self>, headers: &[(String, String)], body: &[u8]) -> Receipt {
        if body.len() > LARGEST_BODY {
            return too_large();
        }
        let Some(id) = genuine_id(&self.secret, headers, body) else { return unsigned() };
        if !self.replays.lock().is_new(id, jiff::Timestamp::now().as_second()) {
            return refusal(409, "A call with this id was already made.");
        }
        let body = self.reply(body).await.into_bytes();
        let mut headers =
            sign(std::slice::from_ref(&self.secret), &answer_id(id), jiff::Timestamp::now(), &body);
        headers.push(("content-type".to_owned(), "application/json".to_owned()));
        Receipt { status: 200, headers, body }
    }

    /// For a call that is known to come from the server.
    pub async fn reply(self: &Arc<Self>, call: &[u8]) -> String {
        let answer = match serde_json::from_slice(call) {
            Ok(call) => self.obey(call).await,
            // The parser's own words could quote a password.
            Err(_) => Err(failure(format!("That is no call of protocol {VERSION}."))),
        };
        // It is JSON already, or two texts.
        serde_json::to_string(&Fallible::from(answer)).unwrap_or_default()
    }

    pub(crate) async fn close_all(&self) {
        let open: Vec<Arc<Hosted>> = self.open.lock().values().cloned().collect();
        for hosted in open {
            hosted.close().await;
        }
    }

    /// Returns once every surface is closed.
    pub async fn stop(&self) {
        self.stopping.cancel();
        let _all = self.places.acquire_many(self.limits.surfaces.into()).await;
        self.places.close();
    }

    async fn obey(self: &Arc<Self>, call: Call<Message<Command>>) -> Result<Box<RawValue>> {
        match call {
            Call::Hello => raw(Greeting { protocol: VERSION, abilities: self.abilities }),
            Call::Open { protocol: VERSION, session } => raw(self.open(session).await?),
            Call::Open { .. } => Err(failure(format!("It speaks only protocol {VERSION}."))),
            Call::Send { surface, messages } => raw(self.find(&surface)?.receive(messages)?),
            Call::Poll { surface } => raw(self.find(&surface)?.poll(self.limits.silence / 6).await?),
            Call::Close { surface } => {
                if let Ok(hosted) = self.find(&surface) {
                    hosted.close().await;
                }
                raw(())
            }
        }
    }

    fn find(&self, surface: &str) -> Result<Arc<Hosted>> {
        let hosted = self.open.lock().get(surface).cloned();
        hosted.ok_or_else(|| failure("The surface is gone, after a restart or a long silence. Run it again."))
    }

    async fn open(self: &Arc<Self>, session: Option<String>) -> Result<Opened> {
        let place = self.places.clone().try_acquire_owned().map_err(|_| {
            failure(format!(
                "All of its {} surfaces are in use. Run fewer rows at once.",
                self.limits.surfaces
            ))
        })?;
        let folder = (self.new_folder)().map_err(|error| {
            failure(format!("No temporary folder could be made: {error}. Check the executor's disk."))
        })?;
        let line = Arc::new(Line::default());
        let overseer = Arc::new(Proxy::new(line.clone()));
        let surface = self.surfaces.open(overseer, session.map(SecretString::from)).await?;
        let opened = Opened { surface: uuid::Uuid::now_v7().to_string(), abilities: surface.abilities() };
        let hosted = Arc::new(Hosted::new(surface, line, (*folder).as_ref().to_owned()));
        self.open.lock().insert(opened.surface.clone(), hosted.clone());
        tokio::spawn(self.clone().watch(opened.surface.clone(), hosted, folder, place));
        Ok(opened)
    }

    /// The one place where a surface is closed, whatever ended it.
    async fn watch(
        self: Arc<Self>,
        id: String,
        hosted: Arc<Hosted>,
        folder: Folder,
        place: OwnedSemaphorePermit,
    ) {
        hosted.line.end(tokio::select! {
            why = hosted.line.ended() => why,
            () = hosted.silence(self.limits.silence) => failure("The server went silent."),
            () = self.stopping.cancelled() => failure("It is stopping. Run it again when it is back."),
        });
        hosted.surface.close().await;
        self.open.lock().remove(&id);
        drop((folder, place));
        hosted.closed.cancel();
    }
}

fn raw(value: impl Serialize) -> Result<Box<RawValue>> {
    to_raw_value(&value).map_err(unwritable)
}

fn refusal(status: u16, why: &str) -> Receipt {
    Receipt { status, headers: vec![("content-type".to_owned(), "text/plain".to_owned())], body: why.into() }
}

fn unsigned() -> Receipt {
    refusal(401, "The signature is missing, wrong or old.")
}

fn too_large() -> Receipt {
    refusal(413, &format!("A call may have at most {} MiB.", LARGEST_BODY >> 20))
}
