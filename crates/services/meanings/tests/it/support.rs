//! A person who answers the question, and a loopback hub with a tiny model of random weights.

use async_trait::async_trait;
use parking_lot::Mutex;
use serde_json::{Map, json};
use sha2::{Digest, Sha256};
use std::sync::Arc;
use steadyhand_core::Problem;
use steadyhand_meanings::{Consent, Embeddings, NAME, Offer, Pinned, Settings};
use steadyhand_testkit::{Builder, Response, Site};
use tempfile::TempDir;

pub const VOCABULARY: &str = "[UNK]\n[CLS]\n[SEP]\nfirst\nlast\nname\n";

#[derive(Default)]
pub struct Person {
    agrees: bool,
    pub offers: Mutex<Vec<Offer>>,
    pub progress: Mutex<Vec<(u64, u64)>>,
    pub failures: Mutex<Vec<String>>,
}

#[async_trait]
impl Consent for Person {
    async fn may_download(&self, offer: &Offer) -> bool {
        self.offers.lock().push(offer.clone());
        self.agrees
    }

    fn progress(&self, bytes: u64, total: u64) {
        self.progress.lock().push((bytes, total));
    }

    fn failed(&self, problem: &Problem) {
        self.failures.lock().push(problem.message.clone());
    }
}

pub fn embeddings(settings: &Settings, agrees: bool) -> (Embeddings, Arc<Person>) {
    let person = Arc::new(Person { agrees, ..Person::default() });
    (Embeddings::new(settings.clone(), person.clone()), person)
}

pub fn strings(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|text| text.to_string()).collect()
}

/// A BERT with no layers.
pub fn weights() -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(1);
    let (mut index, mut data) = (Map::new(), Vec::new());
    for (name, shape) in [
        ("word_embeddings.weight", vec![6, 12]),
        ("position_embeddings.weight", vec![512, 12]),
        ("token_type_embeddings.weight", vec![2, 12]),
        ("LayerNorm.weight", vec![12]),
        ("LayerNorm.bias", vec![12]),
    ] {
        let start = data.len();
        data.extend((0..shape.iter().product()).flat_map(|_: usize| random.f32().to_le_bytes()));
        let entry = json!({ "dtype": "F32", "shape": shape, "data_offsets": [start, data.len()] });
        index.insert(format!("embeddings.{name}"), entry);
    }
    let index = serde_json::to_vec(&index).unwrap();
    [(index.len() as u64).to_le_bytes().to_vec(), index, data].concat()
}

pub fn file(bytes: impl Into<Vec<u8>>) -> Response {
    Response::bytes("application/octet-stream", bytes)
}

pub struct Hub {
    pub site: Site,
    pub settings: Settings,
    pub scratch: TempDir,
}

impl Hub {
    pub fn sound() -> Self {
        Self::serving(Site::builder(), || file(weights()))
    }

    /// Like the real hub, it redirects to the weights.
    pub fn serving(site: Builder, reply: fn() -> Response) -> Self {
        let site = site
            .route(&format!("/{NAME}/resolve/main/vocab.txt"), |_| file(VOCABULARY))
            .route(&format!("/{NAME}/resolve/main/model.safetensors"), |_| Response::redirect("/weights"))
            .route("/weights", move |_| reply())
            .start();
        let pin = |name, content: &[u8]| Pinned {
            name,
            bytes: content.len() as u64,
            sha256: hex::encode(Sha256::digest(content)),
        };
        let scratch = TempDir::new().unwrap();
        let settings = Settings {
            folder: Some(scratch.path().join("model")),
            endpoint: site.url("/"),
            ca_file: None,
            vocabulary: pin("vocab.txt", VOCABULARY.as_bytes()),
            weights: pin("model.safetensors", &weights()),
        };
        Self { site, settings, scratch }
    }

    pub fn folder(&self) -> std::path::PathBuf {
        self.settings.folder.clone().unwrap()
    }

    pub fn saved(&self) -> Vec<String> {
        let entries = self.folder().read_dir().unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.retain(|name| name != "download.lock");
        names.sort();
        names
    }
}
