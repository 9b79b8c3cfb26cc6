//! Spells out "do the same for {other}" as the sentence before it, with that value.

use super::super::Parser;
use super::super::lexicon::harmless;
use super::super::tokens::{Token, Tokens};
use super::marks::is_app;
use super::order::unfilled;

const AGAIN: &str = "do the same|do the same thing|do it again|do that again|do this again|do likewise|repeat|\
    repeat that|repeat this|same again|the same again";

impl Parser<'_> {
    /// Only where that sentence has one value and starts with a press or a search, so that it is the whole procedure.
    pub(super) fn repeated(&self, words: &[Token]) -> Option<Vec<Token>> {
        let rest = unfilled(words)
            .after(AGAIN)?
            .without_lead("again|,|this time")
            .after("for|with|to replace|replacing")?;
        let (new, noun) = rest.without_tail(".").split_last().filter(|(new, _)| new.has_hole())?;
        let model = unfilled(&self.last_sentence);
        let mut values = model.iter().filter(|word| word.has_hole());
        let old = values.next().filter(|old| values.all(|other| other.text == old.text))?;
        // "Search for NAME and replace it with {name}. Do the same to replace DAY with {day}".
        let sought =
            model.after("search for|find|replace").and_then(<[Token]>::first).filter(|own| !own.has_hole());
        let other = noun.before("with|and|by").and_then(|own| own.first().filter(|_| own.len() == 1));
        let swap = sought.zip(other);
        let presses =
            model.after("choose|click|select|press|right-click|double-click|go to|create|make|add").is_some()
                || model.first().is_some_and(super::marks::is_path);
        let is_whole =
            swap.is_some() || presses && other.is_none() && harmless(noun) && !words.has("replace|replacing");
        let is_plain = self.names.template(&old.text).sole_name().is_some();
        // The steps keep the first sentence's words, which say how they are done.
        let moved = |word: &Token| {
            let own = match swap {
                Some((sought, other)) if sought.span == word.span => other,
                _ if word.has_hole() => new,
                _ => word,
            };
            Token { span: word.span.clone(), line: new.line, glued: word.glued, ..own.clone() }
        };
        (is_whole && is_plain && !model.iter().any(is_app)).then(|| model.iter().map(moved).collect())
    }
}
