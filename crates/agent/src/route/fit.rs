//! How well each tool fits a request. Most weights were fitted on the sets in `tests/routing`.

use super::bars::{bar, explains};
use super::near::{Nearness, UNRELATED, measure};
use super::profile::{Profile, Wish};
use crate::ability::{Ability, Shape};
use crate::english::{Aim, among, concepts, stem};
use steadyhand_core::model::Meanings;

const TOO_FAR: f32 = 0.1;
/// With the embedding model, a tool's rank also counts in its odds.
const RANK_IN_ODDS: f32 = 0.207;
const IDENTIFIERS: &str = "id number no ref reference code sku serial barcode tag";
const AMOUNTS: &str = "amount price total cost value";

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

/// Also says whether the embedding model had a part in it.
pub(super) async fn fits<'a>(
    wish: &Wish,
    tools: &[Profile<'a>],
    meanings: &dyn Meanings,
) -> (Vec<Fit<'a>>, bool) {
    let measured = measure(wish, tools, meanings).await;
    let near = |at: usize| measured.as_ref().map(|all| &all[at]);
    let shares_of = |at: usize| {
        let kinship = |word: usize| near(at).and_then(|near| near.words.get(word)).copied().unwrap_or(0.0);
        let words = wish.words.iter().enumerate();
        words.map(|(place, word)| f32::from(tools[at].knows(word)).max(kinship(place))).collect()
    };
    let shares: Vec<Vec<f32>> = (0..tools.len()).map(shares_of).collect();
    let fit = |(at, tool): (usize, &Profile<'a>)| {
        let (rank, odds) = weigh(wish, tools, at, near(at), &shares);
        Fit { tool: tool.tool, rank, odds, bar: bar(wish, tool), grounds: grounds(wish, tool, near(at)) }
    };
    (tools.iter().enumerate().map(fit).collect(), measured.is_some())
}

fn mean(values: impl ExactSizeIterator<Item = f32>) -> f32 {
    let count = values.len().max(1) as f32;
    values.sum::<f32>() / count
}

/// Its rank and its odds. `all_shares` says how nearly each tool has each of the request's words.
fn weigh(
    wish: &Wish,
    all: &[Profile<'_>],
    at: usize,
    near: Option<&Nearness>,
    all_shares: &[Vec<f32>],
) -> (f32, f32) {
    let (tool, shares) = (&all[at], &all_shares[at]);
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
    let nearest = near.map_or(0.05 + 0.25 * understood + 0.3 * name_said, Nearness::best);
    let is_other_aim =
        |one, other| verb.acts() && verb.may(one) && !verb.may(other) && !job.may(one) && !reads;
    let only_removes = job.is_only(&[Aim::Remove, Aim::Any, Aim::Own]) && job.may(Aim::Remove);
    let is_its_verb =
        tool.name.contains(&verb.word) || !concepts(&[stem(&verb.word)]).is_disjoint(&tool.concepts);
    let things = concepts(&verb.object.iter().map(|word| stem(word)).collect::<Vec<_>>());
    let names_another_thing =
        !things.is_empty() && things.is_disjoint(&tool.concepts) && object.is_some_and(|share| share < 0.5);
    let flag = |is_so: bool| f32::from(is_so);
    let is_far = flag(nearest < 2.0 * TOO_FAR && beside_the_verb.unwrap_or(0.0) < 2.0 * TOO_FAR);
    // "Book a flight" has only its verb in common with booking a room.
    let object_fits = object.unwrap_or(1.0) - 1.0;
    let cannot_do = flag(verb.acts() && reads && !verb.shares_a_line_with(job));
    let ends_unasked = flag(only_removes && !wish.speaks_of_ending);
    let ends_another_thing =
        flag(verb.is_only(&[Aim::Remove, Aim::Own]) && object.is_some_and(|share| share < UNRELATED));
    let says_new = wish.text.to_lowercase().split(' ').take(4).any(|word| among("new another", word));
    let makes_a_new_one = flag(says_new && job.may(Aim::Make) && !reads);
    let can_explain = flag(wish.is_about_the_job && explains(tool));
    let takes_the_date = flag(wish.has_date && tool.takes(Shape::Date));
    let same_words = same_words.min(2.0) / 2.0;
    // Each has its weight in the rank, its weight in the odds, and the sign.
    let Some(near) = near else {
        return total(&[
            (15.3, 6.0, nearest),
            (0.0, -2.0, flag(nearest < TOO_FAR)),
            (0.0, -1.2, is_far),
            // An unknown word may be any of the tool's wares, but a known one names some other job's.
            (-0.5, -1.5, flag(verb.acts() && names_another_thing)),
            (0.9, 0.0, same_words),
            (1.1, 0.0, synonyms.min(2.0) / 2.0),
            (2.6, 1.5, understood),
            (1.6, 0.0, name_said),
            (1.0, 1.3, object_fits),
            (0.6, 0.0, beside_the_verb.unwrap_or(1.0) - 1.0),
            (-2.6, -3.8, cannot_do),
            (-0.8, -2.2, ends_unasked),
            (0.0, -1.5, ends_another_thing),
            (-1.5, -0.8, flag(is_other_aim(Aim::Change, Aim::Make) || is_other_aim(Aim::Make, Aim::Change))),
            (0.4, 0.0, flag(verb.acts() && is_its_verb && !reads)),
            (1.1, 0.0, makes_a_new_one),
            (2.0, 2.0, can_explain),
            (1.6, 1.2, takes_the_date),
            (0.8, 1.2, flag(wish.has_number && tool.takes(Shape::Number))),
            (0.0, -1.2, 1.0),
        ]);
    };
    let among_all = |word: usize| all_shares.iter().map(|shares| shares[word]).sum::<f32>().max(1.0);
    let its_alone: f32 = shares.iter().enumerate().map(|(word, share)| share * share / among_all(word)).sum();
    let (rank, odds) = total(&[
        (2.8, 0.0, near.summary),
        (5.1, 0.0, near.signature),
        (5.5, 0.0, near.gist),
        (10.2, 0.0, near.calls),
        (0.0, -2.2, near.elsewhere),
        (0.0, -5.2, near.other_job),
        (0.0, if reads { -1.5 } else { -1.0 }, flag(near.names_another_job)),
        (-1.1, 0.0, is_far),
        (0.9, 0.0, same_words),
        (1.8, 0.0, understood),
        (0.0, 2.6, its_alone.min(2.0) / 2.0),
        (1.6, 0.0, object_fits),
        (1.3, 0.0, flag(tool.name.last().is_some_and(|thing| wish.says(thing))).max(near.thing)),
        (0.0, 1.3, flag(wish.acronyms.iter().any(|letters| tool.is_shortened_to(letters)))),
        // The kind of verb tells tools apart, but is no sign that any of them fits.
        (2.6, -0.8, flag(verb.acts() && verb.shares_a_line_with(job))),
        (-1.7, 0.0, flag(reads)),
        (0.0, 0.85, flag(reads && verb.is_only(&[Aim::Look]))),
        (-2.0, -2.6, cannot_do),
        (-1.3, -0.7, ends_unasked),
        (0.0, -0.6, ends_another_thing),
        (1.1, 0.0, makes_a_new_one),
        (2.0, 1.2, can_explain),
        (1.5, 0.0, takes_the_date),
        (3.0, 0.0, flag(wish.has_money && tool.takes_one_called(AMOUNTS))),
        (1.8, 0.0, flag(wish.has_code && tool.takes_one_called(IDENTIFIERS))),
        // Values and long stories make a request less near to everything.
        (0.0, 1.0, flag(wish.has_values)),
        (0.0, 2.2, (wish.words.len() as f32 / 12.0).min(1.0)),
        (0.0, 0.3, 1.0),
    ]);
    (rank, odds + RANK_IN_ODDS * rank)
}

fn total(signs: &[(f32, f32, f32)]) -> (f32, f32) {
    signs.iter().fold((0.0, 0.0), |(rank, odds), sign| (rank + sign.0 * sign.2, odds + sign.1 * sign.2))
}

fn grounds(wish: &Wish, tool: &Profile<'_>, near: Option<&Nearness>) -> String {
    let shared: Vec<String> =
        wish.words.iter().filter(|word| tool.knows(word)).take(4).map(|word| format!("\"{word}\"")).collect();
    let words = match shared.is_empty() {
        true => "it has none of the request's words".to_owned(),
        false => format!("it speaks of {}", shared.join(", ")),
    };
    match near {
        Some(near) => format!("{words}, and its nearness in meaning is {:.2}", near.best()),
        None => words,
    }
}
