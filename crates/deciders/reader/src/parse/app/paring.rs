//! Reads an order without the talk that the grammar could not place, where that talk changes nothing.

use super::super::Parser;
use super::super::lexicon::{self, Verb};
use super::super::smoothing::quoted;
use super::super::stakes::{self, CONDITIONS};
use super::super::tokens::{Token, Tokens};
use super::Lean;
use super::brackets::aside;
use super::order::OPERATING;
use crate::plan::Command;

/// They say when or how, and never where or what.
const TAILS: &str = "when you|when you've|when you're|once you|once you've|before you|while you|the same way|\
    in the same way|as before|on screen|on the screen|using the|in one go|with the arrow";
/// They only help the eye to what is pressed.
const WHEREABOUTS: &str =
    "there|underneath|below it|inside it|inside that|in the side|with the small|with the little";
/// With these, the label only says where something else is.
const RELATING: &str =
    "beside|next to|below|above|under|underneath|near|opposite|by|of|for|with|in|into|on|from|between";
const WITHIN_TEXT: &str =
    "line|paragraph|sentence|word|end|start|beginning|top|bottom|column|row|cell|heading|title";
const COUNTING: &str =
    "each|every|all|both|other|another|first|second|third|last|again|hold|holding|drag|and";

pub(super) fn is_mere_talk(words: &[Token]) -> bool {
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
        let without = |tails| {
            let (own, _) = words.splits(tails).into_iter().next().filter(|(own, _)| !own.is_empty())?;
            let tail = &words[own.len()..];
            (is_mere_talk(tail) && !tail.iter().any(Token::is_capital)).then(|| self.order(own, lean))?
        };
        let only_presses =
            |(own, _): &(Vec<Command>, _)| own.iter().all(|own| matches!(own, Command::Press { .. }));
        without(TAILS)
            .or_else(|| without(WHEREABOUTS).filter(only_presses))
            .or_else(|| self.as_label(words, lean))
            .or_else(|| self.skeleton(words, lean))
    }

    /// "Tick Confirm before deleting files": a label may have any words, and the window must then show them all.
    fn as_label(&self, words: &[Token], lean: &Lean) -> Option<(Vec<Command>, Vec<Token>)> {
        let pressed = || {
            words
                .after("click|choose|select|pick|press")
                .filter(|own| own.last().is_some_and(Token::is_capital))
        };
        let label = words.after("tick|untick|check|uncheck").or_else(pressed)?;
        let is_label =
            label.first()?.is_capital() && !label.iter().any(Token::is_solid) && !label.has(CONDITIONS);
        is_label.then(|| self.order(&[words[0].clone(), quoted(label)], lean))?
    }

    /// The verb with its one label or value alone, where the other words cannot change which is meant.
    fn skeleton(&self, words: &[Token], lean: &Lean) -> Option<(Vec<Command>, Vec<Token>)> {
        let (verb, object) = lexicon::verb(words)?;
        let is_named = |word: &Token| word.is_capital() || word.is_solid();
        let start = object.iter().position(is_named)?;
        let end = start + object[start..].iter().take_while(|word| is_named(word)).count();
        let (own, talk) = (&object[start..end], [&object[..start], &object[end..]].concat());
        let is_plain = match verb {
            Verb::Click | Verb::Choose | Verb::DoubleClick | Verb::RightClick => {
                !object[..start].has(RELATING)
            }
            Verb::Type => {
                matches!(own, [value] if value.is_solid()) && !talk.has(RELATING) && !talk.has(WITHIN_TEXT)
            }
            _ => false,
        };
        let is_spare = !talk.iter().any(is_named)
            && !lexicon::hedged(&talk)
            && !talk.has(COUNTING)
            && is_mere_talk(&talk);
        (is_plain && is_spare)
            .then(|| self.order(&[&words[..words.len() - object.len()], own].concat(), lean))?
    }
}
