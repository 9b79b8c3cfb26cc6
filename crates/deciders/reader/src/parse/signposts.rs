//! Gathers the controls that talk names on the way to the form: "Add part is on the Parts page".

use super::names::Names;
use super::stakes::{CONDITIONS, DENIALS};
use super::tokens::{Class, Token, Tokens, tokenize};
use crate::plan::{Command, Plan};
use steadyhand_core::tool::Tool;

const PLACES: &str = "button|link|page|screen|menu|tab|section";
const LONGEST_LABEL: usize = 3;

/// Their labels, those that open a new record first.
pub(crate) fn signposts(plan: &Plan, tool: &Tool) -> Vec<String> {
    let names = Names { tool, read: Vec::new(), is_in_app: false, is_unopened: false };
    let way = plan.steps.iter().take_while(|step| !step.command.enters_data());
    let mut labels = Vec::new();
    for step in way.filter(|step| matches!(step.command, Command::Remark | Command::Open(_))) {
        let words = tokenize(&step.text, &names);
        let warns_off = words.has(DENIALS) && !words.has("isn't in|isn't on|is not in|is not on");
        if !warns_off && !words.has(CONDITIONS) {
            labels.extend((0..words.len()).filter_map(|at| label_at(&words, at)));
        }
    }
    labels.sort_by_key(|label| !crate::intent::opens_new(label));
    labels
}

fn label_at(words: &[Token], at: usize) -> Option<String> {
    let rest = &words[at..];
    let is_word = |word: &&Token| word.class == Class::Word && !word.has_hole();
    let ends_label =
        |word: &Token| word.is(super::harmless::FUNCTION_WORDS) || word.is("and|the|a|an|isn't|lives|sits");
    let run = |words: &[Token]| words.iter().take_while(|word| is_word(word) && !ends_label(word)).count();
    // "Raise a new warranty claim" is done with "New claim".
    if let Some(thing) = rest.after("a new") {
        return thing[..run(thing)].last().map(|noun| format!("new {}", noun.text));
    }
    if rest[0].class == Class::Quoted {
        return Some(rest[0].text.clone());
    }
    if !rest[0].is_capital() || at > 0 && words[at - 1].is_capital() && !words[at - 1].is("the") {
        return None;
    }
    let length = rest[..run(rest)].iter().position(|word| word.is_lower(PLACES)).unwrap_or(run(rest));
    let is_placed = rest[length..].after(PLACES).is_some()
        || rest[length..]
            .after("is|isn't|is not|lives|sits")
            .is_some_and(|place| place.after("on|in|under|behind").is_some())
        || words[..at].before("under|behind").is_some();
    (is_placed && (1..=LONGEST_LABEL).contains(&length)).then(|| rest[..length].text())
}
