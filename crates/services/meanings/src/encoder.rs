//! The loaded model: from texts to their similarities.

use crate::Settings;
use crate::bert::{Bert, Sense};
use crate::files::{read, unusable};
use crate::tokens::Vocabulary;
use crate::weights::Weights;
use ndarray::Array1;
use parking_lot::Mutex;
use std::collections::{BTreeSet, HashMap};
use steadyhand_core::Result;

const MOST_REMEMBERED: usize = 4096;
const TEXTS_AT_ONCE: usize = 32;

/// Made by `training/routing`.
const ROUTING_ADAPTER: &[u8] = include_bytes!("../routing.safetensors");

type Vectors = HashMap<Vec<usize>, Array1<f32>>;

pub(crate) struct Encoder {
    vocabulary: Vocabulary,
    bert: Bert,
    /// Each input of each row is compared with the same labels.
    remembered: Mutex<HashMap<Sense, Vectors>>,
}

impl Encoder {
    pub fn load(settings: &Settings) -> Result<Self> {
        let folder = settings.folder()?;
        let vocabulary = Vocabulary::parse(&String::from_utf8_lossy(&read(folder, &settings.vocabulary)?));
        let bert = Weights::parse(&read(folder, &settings.weights)?)
            .zip(Weights::parse(ROUTING_ADAPTER))
            .and_then(|(weights, adapter)| Bert::load(&weights, &adapter));
        let (vocabulary, bert) = vocabulary.zip(bert).ok_or_else(|| {
            unusable(format!("The files in {} are not a BERT model. Please report this.", folder.display()))
        })?;
        Ok(Self { vocabulary, bert, remembered: Mutex::default() })
    }

    /// Cosine similarities, with 0 where either text has no known word.
    pub fn nearness(&self, sense: Sense, wanted: &str, labels: &[String]) -> Vec<f32> {
        let Some(wanted) = self.vocabulary.tokens(wanted) else { return vec![0.0; labels.len()] };
        let labels: Vec<_> = labels.iter().map(|label| self.vocabulary.tokens(label)).collect();

        let mut remembered = self.remembered.lock();
        let vectors = remembered.entry(sense).or_default();
        if vectors.len() > MOST_REMEMBERED {
            vectors.clear();
        }
        let texts: BTreeSet<_> = labels.iter().flatten().chain([&wanted]).collect();
        let new: Vec<_> = texts.into_iter().filter(|text| !vectors.contains_key(*text)).cloned().collect();
        for texts in new.chunks(TEXTS_AT_ONCE) {
            vectors.extend(texts.iter().cloned().zip(self.bert.embed(texts, sense)));
        }
        let similarity = |label| vectors[&wanted].dot(&vectors[&label]).min(1.0);
        labels.into_iter().map(|label| label.map_or(0.0, similarity)).collect()
    }
}
