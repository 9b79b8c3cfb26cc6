//! The forward pass of a BERT encoder, with mean pooling. A matrix has one row for each token.

use crate::weights::Weights;
use ndarray::{Array1, Array2, Axis, s};
use std::f32::consts::FRAC_1_SQRT_2;
use std::ops::Range;

const HEADS: usize = 12;
const NORM_EPSILON: f32 = 1e-12;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Sense {
    /// The model as it was published.
    Plain,
    /// With our adapter, which puts a request near the job that it asks for.
    Routing,
}

pub(crate) struct Bert {
    words: Array2<f32>,
    positions: Array2<f32>,
    segments: Array2<f32>,
    norm: Norm,
    layers: Vec<Layer>,
}

impl Bert {
    pub fn load(weights: &Weights, adapter: &Weights) -> Option<Self> {
        let layers = (0..)
            .map(|number| format!("encoder.layer.{number}"))
            .take_while(|name| weights.has(&format!("{name}.output.dense.weight")))
            .map(|name| Layer::load(weights, adapter, &name));
        Some(Self {
            words: weights.array("embeddings.word_embeddings.weight")?,
            positions: weights.array("embeddings.position_embeddings.weight")?,
            segments: weights.array("embeddings.token_type_embeddings.weight")?,
            norm: Norm::load(weights, "embeddings.LayerNorm")?,
            layers: layers.collect::<Option<_>>()?,
        })
    }

    /// A vector of length 1 for each text. The texts are stacked, so none is padded.
    pub fn embed(&self, texts: &[Vec<usize>], sense: Sense) -> Vec<Array1<f32>> {
        let mut positions = Vec::new();
        let mut spans = Vec::new();
        for text in texts {
            spans.push(positions.len()..positions.len() + text.len());
            positions.extend(0..text.len());
        }
        let input = self.words.select(Axis(0), &texts.concat())
            + self.positions.select(Axis(0), &positions)
            + self.segments.row(0);
        let output = self
            .layers
            .iter()
            .fold(self.norm.apply(input), |state, layer| layer.apply(&state, &spans, sense));
        let pooled = spans.into_iter().map(|span| output.slice(s![span, ..]).sum_axis(Axis(0)));
        pooled.map(|sum| &sum / sum.dot(&sum).sqrt()).collect()
    }
}

struct Layer {
    query: Linear,
    key: Linear,
    value: Linear,
    merge: Linear,
    attention_norm: Norm,
    widen: Linear,
    narrow: Linear,
    output_norm: Norm,
}

impl Layer {
    fn load(weights: &Weights, adapter: &Weights, name: &str) -> Option<Self> {
        let linear = |part| Linear::load(weights, adapter, &format!("{name}.{part}"));
        let norm = |part| Norm::load(weights, &format!("{name}.{part}.LayerNorm"));
        Some(Self {
            query: linear("attention.self.query")?,
            key: linear("attention.self.key")?,
            value: linear("attention.self.value")?,
            merge: linear("attention.output.dense")?,
            attention_norm: norm("attention.output")?,
            widen: linear("intermediate.dense")?,
            narrow: linear("output.dense")?,
            output_norm: norm("output")?,
        })
    }

    fn apply(&self, input: &Array2<f32>, spans: &[Range<usize>], sense: Sense) -> Array2<f32> {
        let merged = self.merge.apply(&self.attend(input, spans, sense), sense);
        let attended = self.attention_norm.apply(merged + input);
        let wide = self.widen.apply(&attended, sense).mapv_into(gelu);
        self.output_norm.apply(self.narrow.apply(&wide, sense) + attended)
    }

    /// A token attends only to those of its own text.
    fn attend(&self, input: &Array2<f32>, spans: &[Range<usize>], sense: Sense) -> Array2<f32> {
        let [queries, keys, values] =
            [&self.query, &self.key, &self.value].map(|linear| linear.apply(input, sense));
        let width = input.ncols() / HEADS;
        let mut output = Array2::zeros(input.dim());
        for span in spans {
            for head in 0..HEADS {
                let part = s![span.clone(), head * width..(head + 1) * width];
                let scores = queries.slice(part).dot(&keys.slice(part).t()) / (width as f32).sqrt();
                output.slice_mut(part).assign(&softmax(scores).dot(&values.slice(part)));
            }
        }
        output
    }
}

struct Linear {
    weight: Array2<f32>,
    bias: Array1<f32>,
    /// The adapter's addition to `weight`, as two thin factors.
    down: Array2<f32>,
    up: Array2<f32>,
}

impl Linear {
    fn load(weights: &Weights, adapter: &Weights, name: &str) -> Option<Self> {
        Some(Self {
            weight: weights.array(&format!("{name}.weight"))?,
            bias: weights.array(&format!("{name}.bias"))?,
            down: adapter.array(&format!("{name}.down"))?,
            up: adapter.array(&format!("{name}.up"))?,
        })
    }

    fn apply(&self, input: &Array2<f32>, sense: Sense) -> Array2<f32> {
        let plain = input.dot(&self.weight.t()) + &self.bias;
        match sense {
            Sense::Plain => plain,
            Sense::Routing => plain + input.dot(&self.down.t()).dot(&self.up.t()),
        }
    }
}

struct Norm {
    scale: Array1<f32>,
    bias: Array1<f32>,
}

impl Norm {
    fn load(weights: &Weights, name: &str) -> Option<Self> {
        Some(Self {
            scale: weights.array(&format!("{name}.weight"))?,
            bias: weights.array(&format!("{name}.bias"))?,
        })
    }

    fn apply(&self, mut input: Array2<f32>) -> Array2<f32> {
        let width = input.ncols() as f32;
        for mut row in input.rows_mut() {
            row -= row.sum() / width;
            row /= (row.dot(&row) / width + NORM_EPSILON).sqrt();
        }
        input * &self.scale + &self.bias
    }
}

fn softmax(mut scores: Array2<f32>) -> Array2<f32> {
    for mut row in scores.rows_mut() {
        let highest = row.fold(f32::MIN, |highest, score| highest.max(*score));
        row.mapv_inplace(|score| (score - highest).exp());
        row /= row.sum();
    }
    scores
}

fn gelu(value: f32) -> f32 {
    0.5 * value * (1.0 + libm::erff(value * FRAC_1_SQRT_2))
}
