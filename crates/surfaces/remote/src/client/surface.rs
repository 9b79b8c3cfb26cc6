//! The [`Surface`] that the engine sees. No path of this computer leaves, and none comes in.

use super::link::Link;
use crate::files::{Attachment, plain_name};
use crate::protocol::{Command, Done, Fallible, Given, off_protocol};
use async_trait::async_trait;
use base64::prelude::*;
use parking_lot::Mutex;
use secrecy::{ExposeSecret, SecretString};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use steadyhand_core::action::{Action, Entry};
use steadyhand_core::page::{Look, Observation, Target};
use steadyhand_core::surface::{Abilities, Outcome, ReadBack, Screenshot, Surface};
use steadyhand_core::value::Value;
use steadyhand_core::{Code, Problem, Result};

const JPEG_START: [u8; 3] = [0xff, 0xd8, 0xff];

pub struct RemoteSurface {
    link: Arc<Link>,
    abilities: Abilities,
    downloads: Mutex<Option<PathBuf>>,
}

impl RemoteSurface {
    pub fn new(link: Arc<Link>, abilities: Abilities) -> Self {
        Self { link, abilities, downloads: Mutex::default() }
    }

    fn require(&self, holds: bool, otherwise: &str) -> Result<()> {
        if holds { Ok(()) } else { Err(self.link.take_in(off_protocol(otherwise))) }
    }

    async fn act_there(&self, actions: Vec<Action<Given>>) -> Result<Vec<Fallible<Done>>> {
        let most = actions.len();
        let results: Vec<Fallible<Done>> = self.link.command(Command::Act { actions }).await?;
        let fits = (most.min(1)..=most).contains(&results.len());
        self.require(fits, "its results do not match the actions").map(|()| results)
    }

    async fn outcome(&self, result: Fallible<Done>) -> Result<Outcome> {
        let Done { point, shown, download, no_effect, microseconds } =
            result.into_result().map_err(|problem| self.link.take_in(problem))?;
        let folder = self.downloads.lock().clone();
        let download = match (download, folder) {
            (None, _) => Ok(None),
            (Some(file), Some(folder)) => file.keep_in(&folder).await.map(Some),
            (Some(_), None) => Err(io::Error::other("no run is under way")),
        };
        let download = download.map_err(|error| {
            let message = format!("The executor's download was not kept: {error}. Download it by hand.");
            Problem::new(Code::DownloadFailed, message)
        })?;
        Ok(Outcome { point, shown, download, no_effect, microseconds })
    }
}

fn without_folder(entry: &Entry) -> Entry {
    match &entry.value {
        Value::File(path) => {
            Entry { value: Value::File(plain_name(&path.to_string_lossy()).into()), ..*entry }
        }
        _ => entry.clone(),
    }
}

async fn with_bytes(action: &Action<Entry>) -> Result<Action<Given>> {
    let mut base64 = None;
    if let Some(Entry { value: Value::File(path), .. }) = action.value() {
        let file = Attachment::read(path).await.map_err(|error| {
            let name = plain_name(&path.to_string_lossy());
            Problem::new(
                Code::ValueNotAccepted,
                format!("\"{name}\" was not attached: {error}. Give another file."),
            )
        })?;
        base64 = Some(file.base64);
    }
    action.with_value(|entry| Ok(Given { entry: without_folder(entry), base64 }))
}

impl Drop for RemoteSurface {
    fn drop(&mut self) {
        self.link.hang_up();
    }
}

#[async_trait]
impl Surface for RemoteSurface {
    fn abilities(&self) -> Abilities {
        self.abilities
    }

    async fn prepare(&self, downloads: &Path) -> Result<()> {
        *self.downloads.lock() = Some(downloads.to_owned());
        self.link.command(Command::Prepare).await
    }

    async fn observe(&self, look: &Look) -> Result<Observation> {
        let page: Observation = self.link.command(Command::Observe { look: look.clone() }).await?;
        // A walk up a loop of parents would never end.
        let is_tree = page.nodes.iter().enumerate().all(|(index, node)| node.parent < Some(index));
        self.require(is_tree, "a node's parent does not come before it").map(|()| page)
    }

    async fn act(&self, actions: &[Action<Entry>]) -> Vec<Result<Outcome>> {
        let mut sent = Vec::new();
        for action in actions {
            match with_bytes(action).await {
                Ok(action) => sent.push(action),
                // The fault is that action's own, and shows when it is proposed again.
                Err(_) if !sent.is_empty() => break,
                Err(problem) => return vec![Err(problem)],
            }
        }
        let results = match self.act_there(sent).await {
            Ok(results) => results,
            Err(problem) => return vec![Err(problem)],
        };
        let mut outcomes = Vec::new();
        for result in results {
            outcomes.push(self.outcome(result).await);
            if outcomes.last().is_some_and(Result::is_err) {
                break;
            }
        }
        outcomes
    }

    async fn await_ready(&self, target: Target) -> Result<()> {
        self.link.command(Command::AwaitReady { target }).await
    }

    async fn read_back(&self, fields: &[(Target, Entry)]) -> Result<Vec<ReadBack>> {
        let named = fields.iter().map(|(target, entry)| (*target, without_folder(entry))).collect();
        let read: Vec<ReadBack> = self.link.command(Command::ReadBack { fields: named }).await?;
        self.require(read.len() == fields.len(), "it did not read each field back").map(|()| read)
    }

    async fn has_changed(&self) -> Result<bool> {
        self.link.command(Command::HasChanged).await
    }

    async fn wait_for_change(&self, limit: Duration) -> Result<()> {
        let milliseconds = limit.as_micros().div_ceil(1000).try_into().unwrap_or(u64::MAX);
        self.link.command(Command::WaitForChange { milliseconds }).await
    }

    fn screenshot(&self) -> Screenshot {
        let picture = self.link.command::<Option<String>>(Command::Screenshot);
        Box::pin(async move {
            let bytes = BASE64_STANDARD.decode(picture.await.ok()??).ok()?;
            bytes.starts_with(&JPEG_START).then(|| bytes.into())
        })
    }

    async fn conceal(&self, texts: &[SecretString]) -> Result<()> {
        let texts = texts.iter().map(|text| text.expose_secret().to_owned()).collect();
        self.link.command(Command::Conceal { texts }).await
    }

    async fn export_session(&self) -> Result<SecretString> {
        self.link.command::<String>(Command::ExportSession).await.map(SecretString::from)
    }

    async fn names_of_app(&self, name: &str) -> Result<Vec<String>> {
        self.link.command(Command::NamesOfApp { name: name.to_owned() }).await
    }

    async fn rest(&self) {
        // A link that has failed shows at the next run.
        let _: Result<()> = self.link.command(Command::Rest).await;
    }

    async fn close(&self) {
        self.link.close().await;
    }
}
