//! Reads a sentence that only says, in whatever words, that a box follows its yes-or-no input.
//!
//! Invariant: each tick is paired with a yes and each untick with a no, or the sentence is left alone.

use super::names::Names;
use super::tokens::{Class, Token, Tokens};
use crate::plan::Template;
use steadyhand_core::tool::InputType;

const ON: &str = "tick|ticked|ticking|ticks|check|checked|checking|checks|enable|enabled";
const OFF: &str = "untick|unticked|unticking|unticks|un-tick|uncheck|unchecked|unchecking|unchecks|un-check|clear|\
    cleared|clearing|disable|disabled|deselect|blank|empty|remove|removed|removing|off|out";
const TESTS: &str = "if|when|whenever|where|unless|for";
const DENYING: &str = "not|don't|never|isn't|aren't|doesn't|haven't|out of";
const PRESET: &str =
    "by default|to begin with|to start with|already|initially|automatically|as standard|when the form opens";
/// The other words that such a sentence may have. None of them tests anything but the input.
const AROUND: &str = "the|a|an|it|it's|its|that|that's|this|they|they're|them|those|ones|one|i|you|we|we've|is|are|be|\
    has|have|got|do|does|will|should|must|needs|need|to|in|on|under|of|as|so|then|just|only|please|also|actually|\
    box|checkbox|tickbox|mark|sheet|spreadsheet|row|rows|column|value|answer|says|say|shows|marked|my|our|\
    anything|item|items|leave|left|keep|kept|stay|stays|gets|get|comes|starts|take|taken|taking|turn|turned|turning|\
    switch|switched|put|from|means|watch|careful|mind|note|make|sure|remember|alone|pre-ticked|pre-checked|default";

impl Names<'_> {
    pub fn obeyed_switch(&self, words: &[Token]) -> Option<Template> {
        let [name] = self.mentioned(words)[..] else { return None };
        let value = Template::name(name);
        if self.kind_of(&value) != Some(InputType::Boolean) {
            return None;
        }
        let is_name = |word: &Token| !self.mentioned(std::slice::from_ref(word)).is_empty();
        let (mut deeds, mut tests) = (Vec::<bool>::new(), Vec::<bool>::new());
        let words = without_presets(words);
        for part in parts(&words) {
            let answers: Vec<bool> = part.iter().filter_map(answer).collect();
            let is_known = |at: usize| {
                let word = &part[at];
                // "If the part is out of stock".
                let is_subject = at > 0
                    && part[at - 1].is("the|a|for")
                    && part[at + 1..].after("is|isn't|that is|that are|that aren't").is_some()
                    && part[at + 1..].iter().any(is_name)
                    && !word.is_capital();
                [ON, OFF, TESTS, DENYING, AROUND, "and|but|otherwise|else"].iter().any(|list| word.is(list))
                    || word.class == Class::Mark && !word.is(">|<|/")
                    || answer(word).is_some()
                    || is_name(word)
                    || is_subject
            };
            if !(0..part.len()).all(is_known) || answers.len() > 1 {
                return None;
            }
            let is_denied = part.splits(DENYING).len() % 2 == 1;
            if part[0].is(TESTS) {
                let is_topic = part[0].is("for")
                    && part.iter().skip(1).all(|word| is_name(word) || word.is("in|the|box"));
                if deed(part).is_some()
                    || part.has("one|on|mark|has") && answers.is_empty() && !part.iter().any(is_name)
                {
                    return None;
                }
                let is_yes = answers.first().copied().unwrap_or(true) ^ is_denied ^ part[0].is("unless");
                tests.extend((!is_topic).then_some(is_yes));
                continue;
            }
            if deed(part).is_none() && part.has("out|remove|removed|removing") && !part.has("watch out") {
                return None;
            }
            let is_other = part[0].is("otherwise|else");
            if is_other {
                tests.push(!*tests.last()?);
            }
            tests.extend(answers);
            match deed(part) {
                Some(on) => deeds.push(on != is_denied),
                // "Otherwise don't", "if not, leave it".
                None if tests.len() > deeds.len() && (is_denied || part.has("leave")) => {
                    deeds.push(!*deeds.last()?)
                }
                None if is_denied || part.has("leave|take|put|turn|switch") => return None,
                None => {}
            }
        }
        (!deeds.is_empty() && deeds == tests).then_some(value)
    }
}

fn answer(word: &Token) -> Option<bool> {
    match word.text.to_lowercase().as_str() {
        "yes" | "true" | "y" => Some(true),
        "no" | "false" | "n" => Some(false),
        _ => None,
    }
}

/// The state that the words leave the box in.
fn deed(part: &[Token]) -> Option<bool> {
    let is_off = |at: usize| {
        part[at].is(OFF)
            && part[at..].after("out of").is_none_or(|_| part.has("take"))
            // "Leave it out" and "remove it" may mean the whole row.
            && (!part[at].is("out|remove|removed|removing") || part.has("the tick|the check|the mark"))
            && part[..at].before("watch|starts").is_none()
            && (part[..at].before("tick|check|tick it|check it").is_none() || part.has("take|taken|taking"))
    };
    let is_on = |at: usize| {
        part[at].is(ON)
            && part[at + 1..].after("box|mark").is_none_or(|_| at == 0)
            && (part[..at].before("the|a").is_none() || part.has("put|leave|keep"))
            || part[at].is("on") && part.has("turn|turned|turning|switch|switched|leave|keep|stays")
    };
    if (0..part.len()).any(is_off) { Some(false) } else { (0..part.len()).any(is_on).then_some(true) }
}

/// Drops how the box starts out: "ticked by default", "comes ticked".
fn without_presets(words: &[Token]) -> Vec<Token> {
    let (mut kept, mut rest) = (Vec::<Token>::new(), words);
    while let Some((word, after)) = rest.split_first() {
        let is_state = word.is("ticked|checked|marked|unticked|unchecked|on|off");
        let lead = kept.before("already|comes|starts|starts out|starts off|defaults to").map(<[Token]>::len);
        rest = after;
        match (after.after(PRESET), lead) {
            (Some(later), _) if is_state => rest = later,
            (None, Some(length)) if is_state && word.key.ends_with("ed") => kept.truncate(length),
            _ => kept.push(word.clone()),
        }
    }
    kept
}

/// One test or one deed each.
fn parts(words: &[Token]) -> Vec<&[Token]> {
    let opens = |before: &[Token], word: &Token| {
        // "If it says no for In stock" is one test.
        let is_within = word.is("for") && before.first().is_some_and(|first| first.is(TESTS));
        word.is(TESTS) && !is_within || word.is(",|;|:|(|)|-|–|—|and|but|so|then|otherwise|else")
    };
    let (mut found, mut start) = (Vec::new(), 0);
    for at in 1..words.len() {
        if opens(&words[start..at], &words[at]) {
            found.push(&words[start..at]);
            start = at;
        }
    }
    found.extend((start < words.len()).then(|| &words[start..]));
    found
}

impl Names<'_> {
    /// The same in freer words: the first thing done to the box goes the way of the first answer.
    pub fn followed_switch(&self, words: &[Token]) -> Option<Template> {
        let value =
            self.sole_switch(&words.iter().filter(|word| !word.is("and")).cloned().collect::<Vec<_>>())?;
        let words = without_presets(words);
        let is_name = |word: &Token| !self.mentioned(std::slice::from_ref(word)).is_empty();
        let has_test = |part: &[Token]| {
            part.iter().filter(|word| is_name(word)).count() > 1
                || part.iter().any(|word| answer(word).is_some())
                || part.has("that are|that aren't|that is|that isn't|says so|it is|it isn't|it's not|they are|they aren't")
        };
        // Any noun may stand for the row: "the part", "urgent claims", "parts that are".
        let is_known = |at: usize| {
            let word = &words[at];
            let is_noun = !word.is_capital()
                && !word.is_solid()
                && (at > 0 && (words[at - 1].is("the|a") || is_name(&words[at - 1]))
                    || words[at + 1..].after("that|which|is|isn't").is_some());
            self.is_plain(word)
                || is_noun
                || is_name(word)
                || [ON, OFF, AROUND, DENYING].iter().any(|list| word.is(list))
        };
        let is_about_row = words.has("skip|it out|them out|remove it|remove the row");
        if !(0..words.len()).all(is_known) || is_about_row || super::stakes::are_high(&words) {
            return None;
        }
        let end = (1..=words.len()).find(|&at| {
            words.get(at).is_none_or(|next| next.is(",|;|(|and|but|otherwise|else"))
                && deed(&words[..at]).is_some()
                && has_test(&words[..at])
        })?;
        let (first, rest) = words.split_at(end);
        let denials = first.splits(DENYING).len()
            + first
                .iter()
                .filter(|word| {
                    answer(word) == Some(false)
                        || word.is("unless")
                        || word.key.starts_with("out-of")
                        || word.key.starts_with("non-")
                })
                .count();
        let is_on = deed(first)?;
        let is_other_way = deed(rest).is_none_or(|other| other != is_on || rest.has(DENYING));
        (is_on == (denials % 2 == 0) && is_other_way).then_some(value)
    }
}
