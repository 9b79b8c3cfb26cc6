//! How well each tool fits a request: by the embedding model where there is one, and by their words.

use super::bars::{bar, objection};
use super::profile::{Profile, Wish};
use super::wording::weigh;
use super::{CLEARLY_FITS, CLEARLY_FITS_IN_MEANING, FITS};
use crate::ability::Ability;
use steadyhand_core::model::Meanings;

const JOBS_AT_ONCE: usize = 128;
/// `training/routing` teaches the model that these turn its fitness into log-odds.
const EVEN_ODDS: f32 = 0.45;
const SCALE: f32 = 20.0;

pub(super) struct Fit<'a> {
    pub tool: &'a Ability,
    /// Against the other tools.
    pub rank: f32,
    /// Log-odds against "no tool fits", if it ranks first.
    pub odds: f32,
    /// Why it cannot be meant, whatever its rank.
    pub bar: Option<String>,
    /// The request's verb speaks against it.
    pub is_disputed: bool,
    pub grounds: String,
}

/// Also says whether the embedding model had a part in it.
pub(super) async fn fits<'a>(
    wish: &Wish,
    tools: &[Profile<'a>],
    meanings: &dyn Meanings,
) -> (Vec<Fit<'a>>, bool) {
    let measured = fitness(&wish.text, tools, meanings).await;
    let fit = |(at, tool): (usize, &Profile<'a>)| {
        let (fitness, objection) = (measured.as_ref().map(|all| all[at]), objection(wish, tool));
        let (by_words, is_disputed) = (weigh(wish, tool, tools), objection.is_some());
        let (rank, odds) = fitness.map_or(by_words, |fitness| blend(wish, fitness, by_words, is_disputed));
        // One who asks for a tool by its name needs no model to vouch for it.
        let is_named = fitness.is_some() && !is_disputed && tool.is_named_in(wish);
        let odds =
            if is_named { odds.max(by_words.1 + CLEARLY_FITS_IN_MEANING - CLEARLY_FITS) } else { odds };
        let bar = bar(wish, tool).or(objection.filter(|_| fitness.is_none() || odds < FITS));
        Fit { tool: tool.tool, rank, odds, bar, is_disputed, grounds: grounds(wish, tool, fitness) }
    };
    (tools.iter().enumerate().map(fit).collect(), measured.is_some())
}

/// Its rank and its odds. The weights were fitted on the sets in `tests/routing`.
fn blend(wish: &Wish, fitness: f32, by_words: (f32, f32), is_disputed: bool) -> (f32, f32) {
    let (by_meaning, disputed) = (SCALE * (fitness - EVEN_ODDS), f32::from(is_disputed));
    // Values and long stories make a request less near to everything.
    let padding =
        0.5 * f32::from(wish.has_values) + 6.0 * (wish.text.split(' ').count() as f32 / 25.0).min(1.0);
    let rank = by_meaning + 0.3 * by_words.0 - 2.0 * disputed;
    (rank, 0.9 * by_meaning + 0.25 * by_words.1 - 4.5 * disputed + padding + 0.4)
}

async fn fitness(request: &str, tools: &[Profile<'_>], meanings: &dyn Meanings) -> Option<Vec<f32>> {
    let summaries: Vec<String> = tools.iter().map(|tool| tool.summary.clone()).collect();
    let mut all = Vec::new();
    for some in summaries.chunks(JOBS_AT_ONCE) {
        all.extend(meanings.fitness(request, some).await?);
    }
    Some(all)
}

fn grounds(wish: &Wish, tool: &Profile<'_>, fitness: Option<f32>) -> String {
    let shared: Vec<String> =
        wish.words.iter().filter(|word| tool.knows(word)).take(4).map(|word| format!("\"{word}\"")).collect();
    let words = match shared.is_empty() {
        true => "it has none of the request's words".to_owned(),
        false => format!("it speaks of {}", shared.join(", ")),
    };
    match fitness {
        Some(fitness) => format!("{words}, and its nearness in meaning is {fitness:.2}"),
        None => words,
    }
}
