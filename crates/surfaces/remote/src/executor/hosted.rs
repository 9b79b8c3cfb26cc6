//! One open surface, doing the server's commands.
//!
//! Invariant: every path that the surface is given is inside its own temporary folder.

use crate::files::{Attachment, plain_name};
use crate::line::Line;
use crate::protocol::{Command, Done, Fallible, Given, Message, failure, json};
use base64::prelude::*;
use parking_lot::Mutex;
use secrecy::{ExposeSecret, SecretString};
use serde_json::value::RawValue;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;
use steadyhand_core::action::{Action, Entry};
use steadyhand_core::surface::{Outcome, Surface};
use steadyhand_core::value::Value;
use steadyhand_core::{Code, Problem, Result};
use tokio::time::{Instant, sleep_until, timeout};
use tokio_util::sync::CancellationToken;

pub struct Hosted {
    pub surface: Arc<dyn Surface>,
    pub line: Arc<Line>,
    pub closed: CancellationToken,
    /// Holds one run's uploads and downloads.
    files: PathBuf,
    last_call: Mutex<Instant>,
}

impl Hosted {
    pub fn new(surface: Arc<dyn Surface>, line: Arc<Line>, folder: PathBuf) -> Self {
        let (closed, last_call) = (CancellationToken::new(), Mutex::new(Instant::now()));
        Self { surface, line, closed, files: folder.join("run"), last_call }
    }

    pub fn receive(self: &Arc<Self>, messages: Vec<Message<Command>>) -> Result<()> {
        *self.last_call.lock() = Instant::now();
        for message in messages {
            self.line.receive(message, |command| self.clone().obey(command));
        }
        self.line.why_ended().cloned().map_or(Ok(()), Err)
    }

    pub async fn poll(&self, longest: Duration) -> Result<Vec<Box<RawValue>>> {
        *self.last_call.lock() = Instant::now();
        tokio::select! {
            biased;
            why = self.line.ended() => Err(why),
            messages = timeout(longest, self.line.take()) => Ok(messages.unwrap_or_default()),
        }
    }

    pub async fn close(&self) {
        self.line.end(failure("The surface was closed."));
        self.closed.cancelled().await;
    }

    /// Returns once no call has come for this long.
    pub async fn silence(&self, limit: Duration) {
        let due = || *self.last_call.lock() + limit;
        while Instant::now() < due() {
            sleep_until(due()).await;
        }
    }

    async fn obey(self: Arc<Self>, command: Command) -> Result<serde_json::Value> {
        let surface = &self.surface;
        match command {
            Command::Prepare => {
                // It is not there if the last run had no files, and what stays goes when the surface closes.
                let _ = tokio::fs::remove_dir_all(&self.files).await;
                json(surface.prepare(&self.files.join("downloads")).await?)
            }
            Command::Observe { look } => json(surface.observe(&look).await?),
            Command::Act { actions } => json(self.act(actions).await?),
            Command::AwaitReady { target } => json(surface.await_ready(target).await?),
            Command::ReadBack { mut fields } => {
                for (_, entry) in &mut fields {
                    if let Value::File(name) = &mut entry.value {
                        *name = self.files.join(plain_name(&name.to_string_lossy()));
                    }
                }
                json(surface.read_back(&fields).await?)
            }
            Command::HasChanged => json(surface.has_changed().await?),
            Command::WaitForChange { milliseconds } => {
                json(surface.wait_for_change(Duration::from_millis(milliseconds)).await?)
            }
            Command::Screenshot => json(surface.screenshot().await.map(|jpeg| BASE64_STANDARD.encode(jpeg))),
            Command::Conceal { texts } => {
                let texts: Vec<SecretString> = texts.into_iter().map(SecretString::from).collect();
                json(surface.conceal(&texts).await?)
            }
            Command::NamesOfApp { name } => json(surface.names_of_app(&name).await?),
            Command::Rest => {
                surface.rest().await;
                json(())
            }
            Command::ExportSession => json(surface.export_session().await?.expose_secret()),
        }
    }

    async fn act(&self, given: Vec<Action<Given>>) -> Result<Vec<Fallible<Done>>> {
        let mut actions = Vec::new();
        for action in given {
            let upload = self.keep_upload(action.value()).await?;
            actions.push(action.with_value(|Given { entry, .. }| {
                Ok::<_, Problem>(Entry {
                    value: upload.map_or_else(|| entry.value.clone(), Value::File),
                    ..*entry
                })
            })?);
        }
        let mut results = Vec::new();
        for outcome in self.surface.act(&actions).await {
            results.push(done(outcome).await.into());
        }
        Ok(results)
    }

    /// Each has a folder of its own, so that it keeps its name.
    async fn keep_upload(&self, given: Option<&Given>) -> Result<Option<PathBuf>> {
        let Some(Given { entry: Entry { value: Value::File(name), .. }, base64 }) = given else {
            return Ok(None);
        };
        let base64 = base64.clone().ok_or_else(|| failure("A file was named without its bytes."))?;
        let file = Attachment { name: name.to_string_lossy().into_owned(), base64 };
        let kept = file.keep_in(&self.files.join(uuid::Uuid::now_v7().to_string())).await;
        kept.map(Some).map_err(|error| failure(format!("The executor could not take an upload: {error}.")))
    }
}

async fn done(outcome: Result<Outcome>) -> Result<Done> {
    let Outcome { point, shown, download, no_effect, microseconds } = outcome?;
    let download = match download {
        None => None,
        Some(path) => Some(Attachment::read(&path).await.map_err(|error| {
            let message = format!("The download could not be passed on: {error}. Download it by hand.");
            Problem::new(Code::DownloadFailed, message)
        })?),
    };
    Ok(Done { point, shown, download, no_effect, microseconds })
}
