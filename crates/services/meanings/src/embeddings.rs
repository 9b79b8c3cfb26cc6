//! Gets the model at its first use, and remembers how that went.

use crate::bert::Sense;
use crate::download::fetch_missing;
use crate::encoder::Encoder;
use crate::files::{has_size, off_thread};
use crate::{NAME, Settings};
use async_trait::async_trait;
use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared};
use std::path::PathBuf;
use std::sync::Arc;
use steadyhand_core::host::site_of;
use steadyhand_core::model::Meanings;
use steadyhand_core::{Problem, Result};

/// More labels get no answer, since the best of only some of them would mislead.
pub const MOST_LABELS: usize = 256;
const MOST_CHARACTERS: usize = 600;

/// The download that a person is asked about.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Offer {
    pub name: &'static str,
    pub host: String,
    pub bytes: u64,
    pub folder: PathBuf,
}

#[async_trait]
pub trait Consent: Send + Sync {
    /// With nobody there to ask, the answer is no.
    async fn may_download(&self, offer: &Offer) -> bool;

    fn progress(&self, bytes: u64, total: u64);

    /// The model could not be downloaded or loaded. It is said once, and work goes on without it.
    fn failed(&self, problem: &Problem);
}

/// Make one for the whole process: each asks once, and holds its own copy of the model.
pub struct Embeddings {
    settings: Settings,
    encoder: Shared<BoxFuture<'static, Option<Arc<Encoder>>>>,
}

impl Embeddings {
    /// Does nothing until it is asked to compare.
    pub fn new(settings: Settings, consent: Arc<dyn Consent>) -> Self {
        let own_settings = settings.clone();
        let obtaining = async move {
            obtain(own_settings, &*consent).await.inspect_err(|problem| consent.failed(problem)).ok()?
        };
        // In a task of its own, so that a caller who gives up leaves no download stalled, holding the lock.
        let encoder = async { tokio::spawn(obtaining).await.ok()? }.boxed().shared();
        Self { settings, encoder }
    }

    async fn compare(&self, sense: Sense, wanted: &str, labels: &[String]) -> Option<Vec<f32>> {
        if labels.is_empty() {
            return Some(Vec::new());
        }
        if labels.len() > MOST_LABELS {
            return None;
        }
        let encoder = self.encoder.clone().await?;
        let wanted = phrase(wanted);
        let labels: Vec<_> = labels.iter().map(|label| phrase(label)).collect();
        off_thread(move || Ok(encoder.nearness(sense, &wanted, &labels))).await.ok()
    }
}

async fn obtain(settings: Settings, consent: &dyn Consent) -> Result<Option<Arc<Encoder>>> {
    let folder = settings.folder()?;
    let bytes = settings.missing(folder).iter().map(|file| file.bytes).sum();
    if bytes > 0 {
        let host = site_of(&settings.url(&settings.weights)?);
        if !consent.may_download(&Offer { name: NAME, host, bytes, folder: folder.into() }).await {
            return Ok(None);
        }
        fetch_missing(&settings, &|bytes, total| consent.progress(bytes, total)).await?;
    }
    Ok(Some(Arc::new(off_thread(move || Encoder::load(&settings)).await?)))
}

#[async_trait]
impl Meanings for Embeddings {
    async fn nearness(&self, wanted: &str, labels: &[String]) -> Option<Vec<f32>> {
        self.compare(Sense::Plain, wanted, labels).await
    }

    async fn fitness(&self, request: &str, jobs: &[String]) -> Option<Vec<f32>> {
        self.compare(Sense::Routing, request, jobs).await
    }

    fn is_at_hand(&self) -> bool {
        let is_in = |folder| self.settings.files().iter().all(|file| has_size(folder, file));
        match self.encoder.peek() {
            Some(encoder) => encoder.is_some(),
            None => self.settings.folder().is_ok_and(is_in),
        }
    }
}

/// To the model, the underscore in an input's name would be a word.
fn phrase(text: &str) -> String {
    text.chars().take(MOST_CHARACTERS).collect::<String>().replace('_', " ")
}
