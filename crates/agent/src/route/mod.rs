//! Picks the tool that one request means, by meaning and by words. A winner needs a score and a margin.

mod bars;
mod fit;
mod profile;
mod wording;

use crate::ability::Ability;
use crate::english::Clause;
use crate::transcript::PassedOver;
use fit::{Fit, fits};
use profile::{Profile, Wish};
use steadyhand_core::model::Meanings;

/// The odds against "no tool fits" that a tool needs, and its lead in rank over the next.
const FITS: f32 = 0.0;
const MARGIN: f32 = 0.1;
/// Below these, a person confirms before the tool runs. The embedding model's odds have a wider range.
const CLEARLY_FITS: f32 = 1.5;
const CLEARLY_FITS_IN_MEANING: f32 = 3.6;
const CLEAR_MARGIN: f32 = 2.0;
/// This share of those odds is enough for a tool that only reads.
const ENOUGH_FOR_A_READ: f32 = 2.0 / 3.0;
/// From here up to `FITS`, a person is asked whether she means it.
const MAY_FIT: f32 = -0.5;

pub(crate) enum Choice<'a> {
    One {
        tool: &'a Ability,
        score: f32,
        /// Enough for a tool that writes to run unasked.
        is_clear: bool,
        /// Too little even for one that reads.
        is_weak: bool,
    },
    /// It may be one of these.
    Unsure(Vec<&'a Ability>),
    None,
}

pub(crate) struct Routed<'a> {
    pub choice: Choice<'a>,
    pub reasoning: String,
    /// Best first.
    pub passed_over: Vec<PassedOver>,
}

impl<'a> Routed<'a> {
    pub fn tool(&self) -> Option<&'a Ability> {
        if let Choice::One { tool, .. } = self.choice { Some(tool) } else { None }
    }
}

/// `clauses` are those of one request: what it asks for, and what it says around that.
pub(crate) async fn route<'a>(
    clauses: &[Clause],
    tools: &[&'a Ability],
    meanings: &dyn Meanings,
) -> Routed<'a> {
    let profiles: Vec<Profile<'a>> = tools.iter().map(|tool| Profile::of(tool)).collect();
    let wish = Wish::of(clauses, &profiles);
    let (mut fits, has_meanings) = fits(&wish, &profiles, meanings).await;
    fits.sort_by(|one, other| other.rank.total_cmp(&one.rank));
    // "Cancel the claim" is about filing more than about looking up, so it is not for the look-up either.
    let top = fits.first().map_or(0.0, |fit| fit.rank);
    fits.iter_mut().for_each(|fit| fit.odds -= (top - fit.rank).min(5.0) / 2.0);
    let open: Vec<&Fit<'_>> = fits.iter().filter(|fit| fit.bar.is_none()).collect();
    let rivals = |rank: f32, margin: f32| open.iter().skip(1).filter(|fit| rank - fit.rank < margin).count();
    let clearly = if has_meanings { CLEARLY_FITS_IN_MEANING } else { CLEARLY_FITS };
    let choice = match open.first() {
        // A question about one job is no reason to start another.
        Some(_) if wish.is_about_the_job && fits[0].bar.is_some() => Choice::None,
        Some(best) if best.odds >= FITS && rivals(best.rank, MARGIN) == 0 => {
            let is_clear = best.odds >= clearly && !best.is_disputed && rivals(best.rank, CLEAR_MARGIN) == 0;
            let is_weak = best.odds < clearly * ENOUGH_FOR_A_READ;
            Choice::One { tool: best.tool, score: best.odds, is_clear, is_weak }
        }
        Some(best) if best.odds >= MAY_FIT => {
            let near = open.iter().take(3).filter(|fit| best.rank - fit.rank < CLEAR_MARGIN);
            Choice::Unsure(near.map(|fit| fit.tool).collect())
        }
        _ => Choice::None,
    };
    let chosen = if let Choice::One { tool, .. } = choice { Some(tool) } else { None };
    let mut reasoning = match (&choice, open.first()) {
        (Choice::One { tool, .. }, Some(best)) => format!("{} fits best: {}.", tool.title, best.grounds),
        (Choice::Unsure(_), _) => "No tool fits clearly enough to start it unasked.".to_owned(),
        _ => "No tool fits.".to_owned(),
    };
    if !has_meanings {
        reasoning += " Only words were compared, since the embedding model is not here: `steadyhand models download` gets it.";
    }
    let passed = |fit: &Fit<'_>| {
        let why = match (&fit.bar, chosen) {
            (Some(bar), _) => bar.clone(),
            (None, Some(best)) if fit.odds >= FITS => {
                format!("{} fits better. Here {}.", best.title, fit.grounds)
            }
            (None, _) if fit.odds >= MAY_FIT => {
                format!("It might be meant, but not clearly: {}.", fit.grounds)
            }
            (None, _) => format!("It is for something else: {}.", fit.grounds),
        };
        PassedOver { tool: fit.tool.title.clone(), why }
    };
    let passed_over =
        fits.iter().filter(|fit| chosen.is_none_or(|tool| tool.id != fit.tool.id)).map(passed).collect();
    Routed { choice, reasoning, passed_over }
}
