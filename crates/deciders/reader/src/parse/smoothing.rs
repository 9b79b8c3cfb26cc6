//! Evens out turns of speech before the grammar sees them, so that it needs one rule for each meaning.

use super::lexicon::{self, LEAD_FILLER, Verb};
use super::names::Names;
use super::sentence::{FRONTS, chunks};
use super::talk;
use super::tokens::{Class, Token, Tokens};
use crate::plan::Template;
use steadyhand_core::tool::InputType;

impl Names<'_> {
    pub fn smoothed(&self, words: &[Token]) -> Vec<Token> {
        let rules = [with_comma, with_plain_verb, with_plain_place, without_old_value, without_goal];
        let words = rules.iter().fold(words.to_vec(), |words, rule| rule(&words).unwrap_or(words));
        self.with_plus_as_and(words)
    }

    /// "The email, plus any notes" is a list. Beside a number, "plus" stays a sum.
    fn with_plus_as_and(&self, mut words: Vec<Token>) -> Vec<Token> {
        let Some(at) = words.iter().position(|word| word.is_lower("plus")) else { return words };
        let (before, after) = (&words[..at], &words[at + 1..]);
        let (last, next) = (chunks(before).pop(), chunks(after).into_iter().next());
        let Some((last, next)) = last.zip(next) else { return words };
        let is_item = |item: &[Token]| {
            let names = self.mentioned(item);
            !names.is_empty()
                && names.iter().all(|name| self.kind_of(&Template::name(*name)) != Some(InputType::Number))
        };
        // In "A plus B in C", both would go in one field.
        let shares_field = after[..next.end].has("in|into|as");
        if is_item(&before[last.start..]) && is_item(&after[..next.end]) && !shares_field {
            words[at] = Token::implied("and", &words[at]);
        }
        words
    }
}

/// "If it's urgent I tick Urgent", "on that page you click New": the main clause starts at its subject.
fn with_comma(words: &[Token]) -> Option<Vec<Token>> {
    let (at, _) = chunks(words).iter().find_map(|chunk| {
        let part = words[chunk.start..chunk.end].without_lead("then|now|so|next|first");
        let is_test = part.after("if|when|whenever|unless|once").is_some();
        if !is_test && (part.after(FRONTS).is_none() || part.has("where")) {
            return None;
        }
        let opens_order = |at: usize| {
            let is_bare = is_test
                && part[at].is_lower("tick|untick|uncheck")
                && !part[at - 1]
                    .is("the|a|to|don't|not|never|just|please|can|can't|cannot|should|must|says|also|simply");
            let order = part[at..].after("i|you|we|just|please").or(is_bare.then(|| &part[at..]))?;
            let order = order.without_lead("just|then|also|simply");
            let (verb, object) = lexicon::verb(order)?;
            let is_deed = matches!(
                verb,
                Verb::Click | Verb::Choose | Verb::Type | Verb::Set | Verb::Tick | Verb::Untick | Verb::Check
            ) || is_test && (verb == Verb::Leave || order[0].is("take|remove|add"));
            let is_inner = part[at - 1].is("that|which|what|when|if|as|once|after|before|i|you|we|and|or");
            (is_deed && !is_inner && !object.is_empty() && !part[..at].has("(")).then_some(())
        };
        (2..part.len()).find_map(|at| Some((chunk.end - part.len() + at, opens_order(at)?)))
    })?;
    Some([&words[..at], &[mark(",", &words[at - 1])], &words[at..]].concat())
}

fn mark(text: &str, beside: &Token) -> Token {
    Token { class: Class::Mark, glued: true, ..Token::implied(text, beside) }
}

/// "Give those a click", "Button: Save".
fn with_plain_verb(words: &[Token]) -> Option<Vec<Token>> {
    if let Some(label) = words.after("button :|link :").filter(|label| !label.iter().any(Token::has_hole)) {
        return Some([&[Token::implied("click", &words[0])], label].concat());
    }
    if let Some(label) = words.after("from there it's|from there it is|then it's|after that it's")
        && (1..=3).contains(&label.len())
        && label[0].is_capital()
    {
        return Some([&[spanning("click", &words[..words.len() - label.len()])], label].concat());
    }
    let (before, rest) = words.splits("give").pop()?;
    let (thing, after) = rest.splits("a click|a press|a tap").into_iter().next()?;
    let click = spanning("click", &words[before.len()..words.len() - after.len()]);
    (1..=4).contains(&thing.len()).then(|| [before, &[click], thing, after].concat())
}

/// "Up in the corner", "the dots up top", "the link that's next to Parts".
fn with_plain_place(words: &[Token]) -> Option<Vec<Token>> {
    if words.after("up in|up at|over on|over in|down at|down in").is_some() {
        return Some([&[spanning(&words[1].key, &words[..2])], &words[2..]].concat());
    }
    if let Some((thing, _)) = words.splits("up top").pop() {
        return Some(
            [thing, &[Token::implied("at", &words[thing.len()])], &words[thing.len() + 1..]].concat(),
        );
    }
    let (thing, place) = words.splits("that's|that is|which is").pop()?;
    let is_placed =
        thing.before("link|button|icon").is_some() && place.after("next to|beside|under|at|on|in").is_some();
    is_placed.then(|| [thing, place].concat())
}

/// One word that stands for several.
fn spanning(text: &str, words: &[Token]) -> Token {
    let mut word = Token::implied(text, &words[0]);
    word.span.end = words[words.len() - 1].span.end;
    word
}

/// "Change Quantity from 0 to {quantity}": typing replaces whatever was there.
fn without_old_value(words: &[Token]) -> Option<Vec<Token>> {
    if let Some((before, field)) = words.splits("the 0 in|the zero in").pop() {
        return before.before("replace|overwrite").map(|_| [before, field].concat());
    }
    let (field, value) = words.splits("from 0 to|from zero to|from the default to").pop()?;
    field.has("change").then(|| [field, &words[words.len() - value.len() - 1..]].concat())
}

/// "Add a part via Parts > Add part": the path is the step.
fn without_goal(words: &[Token]) -> Option<Vec<Token>> {
    chunks(words).iter().find_map(|chunk| {
        let part = words[chunk.start..chunk.end].without_lead(LEAD_FILLER);
        let (goal, first) = part.splits("via|by going to|using").pop()?;
        let (verb, object) = lexicon::verb(goal)?;
        let is_goal = verb == Verb::Visit && object.has("form")
            || goal.after("add a|add an|add each|create a|create an|start a|raise a|open a").is_some();
        let leads_on =
            words.get(chunk.end).is_some_and(|next| next.is(">")) || first.before("button|link").is_some();
        let (start, path) = (chunk.end - part.len(), chunk.end - first.len());
        (is_goal && leads_on && !first.is_empty() && talk::is_inert(goal) && lexicon::harmless(goal))
            .then(|| [&words[..start], &[spanning("click", &words[start..path])], &words[path..]].concat())
    })
}
