//! Reads an order without the talk that the grammar could not place, where that talk changes nothing.

use super::super::Parser;
use super::super::stakes::{self, CONDITIONS};
use super::super::tokens::{Token, Tokens};
use super::Lean;
use super::brackets::aside;
use super::order::OPERATING;
use crate::plan::Command;

/// They say when or how, and never where or what.
const TAILS: &str = "when you|when you've|when you're|once you|once you've|before you|while you|the same way|\
    in the same way|as before|on screen|on the screen|using the|in one go|with the arrow";

fn is_mere_talk(words: &[Token]) -> bool {
    let is_sign =
        |at: usize| words[at].is("minus|plus") && words[at + 1..].after("sign|button|icon").is_some();
    let prose: Vec<Token> = (0..words.len()).filter(|&at| !is_sign(at)).map(|at| words[at].clone()).collect();
    let orders =
        words.windows(2).any(|pair| pair[0].is(OPERATING) && (pair[1].is_capital() || pair[1].is_solid()));
    !orders
        && !words.iter().any(Token::has_hole)
        && !words.has(CONDITIONS)
        && !stakes::are_high(&prose)
        && !stakes::alters(words)
}

impl Parser<'_> {
    pub(super) fn pared(&self, words: &[Token], lean: &Lean) -> Option<(Vec<Command>, Vec<Token>)> {
        if let Some((inner, rest)) = aside(words) {
            return is_mere_talk(inner)
                .then(|| self.order(&rest, lean).or_else(|| self.pared(&rest, lean)))?;
        }
        let (own, _) = words.splits(TAILS).into_iter().next().filter(|(own, _)| !own.is_empty())?;
        let tail = &words[own.len()..];
        (is_mere_talk(tail) && !tail.iter().any(Token::is_capital)).then(|| self.order(own, lean))?
    }
}
