//! Needs the model: `scripts/with embedding -- cargo test …`.

use crate::support::{embeddings, strings};
use std::time::Instant;
use steadyhand_core::model::Meanings;
use steadyhand_meanings::{Embeddings, Settings};

fn model() -> Embeddings {
    embeddings(&Settings::from_env(), false).0
}

async fn nearness(model: &Embeddings, wanted: &str, labels: &[&str]) -> Vec<f32> {
    let started = Instant::now();
    let scores = model.nearness(wanted, &strings(labels)).await;
    println!("{wanted}: {:?}", started.elapsed());
    scores.expect("STEADYHAND_EMBEDDING_MODEL names no folder with the intact model")
}

/// The figures are from ONNX Runtime with Hugging Face's own tokeniser.
#[tokio::test]
async fn similarities_match_the_reference() {
    let reference = [
        ("Last name", 0.7908),
        ("Given name", 0.7171),
        ("Prénom / VORNAME *", 0.2222),
        ("氏名 (name)", 0.3264),
        ("E-mail’s “subject” — €5 🙂", 0.1178),
        ("Tell us, in your own words, what went wrong with the dishwasher (max. 2,000 characters)", 0.0769),
    ];
    let scores = nearness(&model(), "first name", &reference.map(|(label, _)| label)).await;
    assert_eq!(scores.len(), reference.len());
    for ((label, expected), score) in reference.into_iter().zip(scores) {
        assert!((score - expected).abs() < 0.0002, "{label}: {score}, not {expected}");
    }
}

struct Suggestion {
    similarity: f32,
    margin: f32,
    is_right: bool,
}

/// Holds the table in the crate's README to the cases.
#[tokio::test]
async fn thresholds_keep_out_most_wrong_suggestions() {
    let model = model();
    let mut suggestions = Vec::new();
    for case in include_str!("cases.txt").lines().filter(|line| !line.starts_with('#')) {
        let (wanted, marked) = case.split_once(" | ").unwrap();
        let labels: Vec<_> = marked.split(" | ").map(|label| label.trim_start_matches('=')).collect();
        let mut ranked: Vec<_> =
            nearness(&model, wanted, &labels).await.into_iter().zip(marked.split(" | ")).collect();
        ranked.sort_by(|one, other| other.0.total_cmp(&one.0));
        let (similarity, label) = ranked[0];
        let margin = similarity - ranked[1].0;
        suggestions.push(Suggestion { similarity, margin, is_right: label.starts_with('=') });
    }
    let right_and_wrong = |similarity, margin| {
        let kept = suggestions.iter().filter(|one| one.similarity >= similarity && one.margin >= margin);
        [true, false].map(|is_right| kept.clone().filter(|one| one.is_right == is_right).count())
    };
    assert_eq!(right_and_wrong(0.0, 0.0), [15, 15]);
    assert_eq!(right_and_wrong(0.55, 0.0), [10, 4]);
    assert_eq!(right_and_wrong(0.55, 0.1), [7, 2]);
    assert_eq!(right_and_wrong(0.55, 0.19), [6, 1]);
    assert_eq!(right_and_wrong(0.74, 0.0), [3, 0]);
}
