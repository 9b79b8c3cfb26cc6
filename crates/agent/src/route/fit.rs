//! How well each tool fits a request. Most weights were fitted on `tests/routing/tuning-*.json`.

use super::bars::{bar, explains};
use super::profile::{Profile, Wish};
use crate::ability::{Ability, Shape};
use crate::english::{Aim, among, concepts, listed, stem};
use steadyhand_core::model::Meanings;

const LABELS_AT_ONCE: usize = 128;
/// Only so many tools are compared word by word.
const SHORTLIST: usize = 10;
/// Unrelated words are about this near.
const UNRELATED: f32 = 0.35;
/// A common request that is this near to a tool is that tool's job.
const SAME_JOB: f32 = 0.5;
/// How near a request usually is to some common one.
const USUALLY_ELSEWHERE: f32 = 0.3;
const TOO_FAR: f32 = 0.1;

pub(super) struct Fit<'a> {
    pub tool: &'a Ability,
    /// Against the other tools.
    pub rank: f32,
    /// Log-odds against "no tool fits", if it ranks first.
    pub odds: f32,
    /// Why it cannot be meant, whatever its rank.
    pub bar: Option<String>,
    pub grounds: String,
}

/// How near a request is to a tool in meaning.
#[derive(Clone, Copy)]
struct Nearness {
    summary: f32,
    signature: f32,
    /// Of its gist, with the tool's own words for its synonyms.
    gist: f32,
    /// To the nearest of the common requests that no tool is for.
    elsewhere: f32,
}

async fn nearness(meanings: &dyn Meanings, wanted: &str, labels: &[String]) -> Option<Vec<f32>> {
    let mut all = Vec::new();
    for some in labels.chunks(LABELS_AT_ONCE) {
        all.extend(meanings.nearness(wanted, some).await?);
    }
    Some(all)
}

async fn nearest(meanings: &dyn Meanings, wanted: &str, labels: &[String]) -> f32 {
    nearness(meanings, wanted, labels).await.unwrap_or_default().into_iter().fold(0.0, f32::max)
}

async fn elsewhere(meanings: &dyn Meanings, wish: &Wish, summaries: &[String]) -> f32 {
    let common: Vec<String> = listed(include_str!("../english/elsewhere.txt")).map(str::to_owned).collect();
    let near = nearness(meanings, &wish.text, &common).await.unwrap_or_default();
    let mut ranked: Vec<(f32, String)> = near.into_iter().zip(common).collect();
    ranked.sort_by(|one, other| other.0.total_cmp(&one.0));
    for (near, request) in ranked {
        if nearest(meanings, &request, summaries).await < SAME_JOB {
            return near;
        }
    }
    0.0
}

/// Also says whether the embedding model had a part in it.
pub(super) async fn fits<'a>(
    wish: &Wish,
    tools: &[Profile<'a>],
    meanings: &dyn Meanings,
) -> (Vec<Fit<'a>>, bool) {
    let summaries: Vec<String> = tools.iter().map(|tool| tool.summary.clone()).collect();
    let signatures: Vec<String> = tools.iter().map(|tool| tool.signature.clone()).collect();
    let by_summary = nearness(meanings, &wish.text, &summaries).await;
    let near = by_summary.zip(nearness(meanings, &wish.text, &signatures).await);
    let (elsewhere, mut fits) = (elsewhere(meanings, wish, &summaries).await, Vec::new());
    for (at, tool) in tools.iter().enumerate() {
        let mut shares: Vec<f32> = wish.words.iter().map(|word| f32::from(tool.knows(word))).collect();
        let mut own = None;
        if let Some((by_summary, by_signature)) = &near {
            let (summary, mut gist) = (by_summary[at], by_summary[at]);
            if by_summary.iter().filter(|other| **other > summary).count() < SHORTLIST {
                gist = nearest(meanings, &in_its_words(wish, tool), &summaries[at..=at]).await;
                for (share, word) in shares.iter_mut().zip(&wish.words) {
                    *share = share
                        .max((nearest(meanings, word, &tool.words).await - UNRELATED) / (1.0 - UNRELATED));
                }
            }
            own = Some(Nearness { summary, signature: by_signature[at], gist, elsewhere });
        }
        let (rank, odds) = weigh(wish, tool, tools, own, &shares);
        fits.push(Fit {
            tool: tool.tool,
            rank,
            odds,
            bar: bar(wish, tool),
            grounds: grounds(wish, tool, own),
        });
    }
    (fits, near.is_some())
}

fn in_its_words(wish: &Wish, tool: &Profile<'_>) -> String {
    let is_meant = |word: &&String| !wish.stems.contains(&stem(word)) && wish.says(word);
    tool.words.iter().filter(is_meant).take(3).fold(wish.gist.clone(), |gist, word| format!("{gist} {word}"))
}

fn mean(values: impl ExactSizeIterator<Item = f32>) -> f32 {
    let count = values.len().max(1) as f32;
    values.sum::<f32>() / count
}

/// Its rank and its odds. `shares` says for each of the request's words how nearly the tool has it.
fn weigh(
    wish: &Wish,
    tool: &Profile<'_>,
    all: &[Profile<'_>],
    near: Option<Nearness>,
    shares: &[f32],
) -> (f32, f32) {
    let (verb, job, reads) = (&wish.verb, &tool.job.0, !tool.tool.writes);
    // What few tools have counts for more.
    let rarity = |count: usize| 1.0 / count as f32;
    let same_words: f32 = (wish.stems.intersection(&tool.stems))
        .map(|stem| rarity(all.iter().filter(|tool| tool.stems.contains(stem)).count()))
        .sum();
    let synonyms: f32 = (wish.concepts.intersection(&tool.concepts))
        .map(|line| rarity(all.iter().filter(|tool| tool.concepts.contains(line)).count()))
        .sum();
    let name_said = mean(tool.name.iter().map(|word| f32::from(wish.says(word))));
    let understood = mean(shares.iter().copied());
    let by_word = || wish.words.iter().zip(shares.iter().copied());
    let beside_the_verb =
        by_word().filter(|(word, _)| **word != verb.word).map(|(_, share)| share).reduce(f32::max);
    let object = by_word().find(|(word, _)| wish.object.as_ref() == Some(*word)).map(|(_, share)| share);
    let by_words = 0.05 + 0.25 * understood + 0.3 * name_said;
    let near = near.unwrap_or(Nearness {
        summary: by_words,
        signature: by_words,
        gist: by_words,
        elsewhere: USUALLY_ELSEWHERE,
    });
    let nearest = near.summary.max(near.gist);
    let is_other_aim =
        |one, other| verb.acts() && verb.may(one) && !verb.may(other) && !job.may(one) && !reads;
    let only_removes = job.is_only(&[Aim::Remove, Aim::Any, Aim::Own]) && job.may(Aim::Remove);
    let is_its_verb =
        tool.name.contains(&verb.word) || !concepts(&[stem(&verb.word)]).is_disjoint(&tool.concepts);
    let things = concepts(&verb.object.iter().map(|word| stem(word)).collect::<Vec<_>>());
    let names_another_thing =
        !things.is_empty() && things.is_disjoint(&tool.concepts) && object.is_some_and(|share| share < 0.5);
    let flag = |is_so: bool| f32::from(is_so);
    // The weight in its rank, the weight in its odds, and the sign.
    let signs: [(f32, f32, f32); 23] = [
        (4.9, 0.0, near.summary),
        (4.8, 0.0, near.signature),
        (5.6, 0.0, near.gist),
        (0.0, 6.0, nearest - near.elsewhere),
        (0.0, -2.0, flag(nearest < TOO_FAR)),
        (0.0, -1.2, flag(nearest < 2.0 * TOO_FAR && beside_the_verb.unwrap_or(0.0) < 2.0 * TOO_FAR)),
        // An unknown word may be any of the tool's wares, but a known one names some other job's.
        (-0.5, -1.5, flag(verb.acts() && names_another_thing)),
        (0.9, 0.0, same_words.min(2.0) / 2.0),
        (1.1, 0.0, synonyms.min(2.0) / 2.0),
        (2.6, 1.5, understood),
        (1.6, 0.0, name_said),
        // "Book a flight" has only its verb in common with booking a room.
        (1.0, 1.3, object.unwrap_or(1.0) - 1.0),
        (0.6, 0.0, beside_the_verb.unwrap_or(1.0) - 1.0),
        (-2.6, -3.8, flag(verb.acts() && reads && !verb.shares_a_line_with(job))),
        (-0.8, -2.2, flag(only_removes && !wish.speaks_of_ending)),
        (
            0.0,
            -1.5,
            flag(verb.is_only(&[Aim::Remove, Aim::Own]) && object.is_some_and(|share| share < UNRELATED)),
        ),
        (-1.5, -0.8, flag(is_other_aim(Aim::Change, Aim::Make) || is_other_aim(Aim::Make, Aim::Change))),
        (0.4, 0.0, flag(verb.acts() && is_its_verb && !reads)),
        (
            1.1,
            0.0,
            flag(
                wish.text.to_lowercase().split(' ').take(4).any(|word| among("new another", word))
                    && job.may(Aim::Make)
                    && !reads,
            ),
        ),
        (2.0, 2.0, flag(wish.is_about_the_job && explains(tool))),
        (1.6, 1.2, flag(wish.has_date && tool.takes(Shape::Date))),
        (0.8, 1.2, flag(wish.has_number && tool.takes(Shape::Number))),
        (0.0, 0.6, 1.0),
    ];
    signs.iter().fold((0.0, 0.0), |(rank, odds), sign| (rank + sign.0 * sign.2, odds + sign.1 * sign.2))
}

fn grounds(wish: &Wish, tool: &Profile<'_>, near: Option<Nearness>) -> String {
    let shared: Vec<String> =
        wish.words.iter().filter(|word| tool.knows(word)).take(4).map(|word| format!("\"{word}\"")).collect();
    let words = match shared.is_empty() {
        true => "it has none of the request's words".to_owned(),
        false => format!("it speaks of {}", shared.join(", ")),
    };
    match near {
        Some(near) => format!("{words}, and its nearness in meaning is {:.2}", near.summary.max(near.gist)),
        None => words,
    }
}
