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
        let words = self.with_fill_apart(words).unwrap_or_else(|| words.to_vec());
        let rules = [
            without_ornaments,
            with_plain_agent,
            with_plain_if,
            with_plain_joint,
            with_comma,
            with_plain_verb,
            with_plain_place,
            without_old_value,
            without_goal,
        ];
        let words = rules.iter().fold(words, |words, rule| rule(&words).unwrap_or(words));
        self.with_plus_as_and(words)
    }

    /// "Add a new part with the values in the row" is a click and a fill.
    fn with_fill_apart(&self, words: &[Token]) -> Option<Vec<Token>> {
        chunks(words).iter().find_map(|chunk| {
            let part = words[chunk.start..chunk.end].without_lead(LEAD_FILLER);
            let (goal, source) = part.splits("with|using|from").into_iter().next()?;
            let is_new = goal.len() <= 5
                && goal
                    .after("add a|add an|create a|create an|start a|raise a|open a new|make a new")
                    .is_some()
                && self.mentioned(goal).is_empty();
            let is_row = (source.has(super::filling::SHEET) || source.has("details|values|data"))
                && source.iter().all(|word| self.is_plain(word) && !word.is("if|unless|only|not|no"));
            let at = chunk.end - source.len() - 1;
            let mut fill: Vec<Token> =
                "then fill in the form".split(' ').map(|word| Token::implied(word, &words[at])).collect();
            fill.last_mut()?.span.end = words[chunk.end - 1].span.end;
            (is_new && is_row).then(|| [&words[..at], &fill, &words[chunk.end..]].concat())
        })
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

/// Drops emoji and smileys, unless one may be what is clicked.
fn without_ornaments(words: &[Token]) -> Option<Vec<Token>> {
    let words = words.before(": )|; )|: - )").filter(|rest| !rest.has("(")).unwrap_or(words);
    let words = words.after("last but not least").map_or(words, |rest| rest.without_lead(","));
    let is_emoji = |letter: char| {
        matches!(letter, '\u{1f300}'..='\u{1faff}' | '✅' | '✨' | '❤' | '☺' | '⚠' | '\u{fe0f}')
    };
    let is_ornament = |at: usize| {
        words[at].class == Class::Word
            && words[at].text.chars().all(is_emoji)
            && words[..at].before("the|a|on|click|press|hit|tap|select|choose|then|>").is_none()
    };
    let kept: Vec<Token> =
        (0..words.len()).filter(|&at| !is_ornament(at)).map(|at| words[at].clone()).collect();
    (!kept.is_empty()).then_some(kept)
}

/// "The storekeeper clicks Save": whoever does what only a person does is the clerk.
fn with_plain_agent(words: &[Token]) -> Option<Vec<Token>> {
    const DEEDS: &str = "clicks|presses|enters|types|selects|chooses|picks|ticks|unticks|keys|navigates|\
        logs in|signs in|fills in|completes the form";
    let (who, _) = words.splits(DEEDS).into_iter().next()?;
    let end = 1 + who
        .after("the")?
        .iter()
        .take(3)
        .position(|word| word.is("then|now|next|first|finally") || word.key.ends_with('s'))
        .unwrap_or(who.len() - 1);
    let is_person = (2..=3).contains(&end)
        && !who[..end].has("form|page|site|portal|system|browser|field|box|button|link|list|calendar");
    is_person.then(|| [&words[..1], &[spanning("clerk", &words[1..end])], &words[end..]].concat())
}

/// "From ADDRESS go to Parts", "click Parts, after click Add part".
fn with_plain_joint(words: &[Token]) -> Option<Vec<Token>> {
    let is_press = |order: &[Token]| matches!(lexicon::verb(order), Some((Verb::Click | Verb::Visit | Verb::Choose, object)) if !object.is_empty());
    let (mut joined, mut is_changed) = (Vec::new(), false);
    for (at, word) in words.iter().enumerate() {
        let rest = &words[at + 1..];
        let is_then = word.is("after")
            && words[..at].before(",|and").is_some()
            && (is_press(rest) || rest.after("on").is_some());
        let is_stop = word.class == Class::Address && is_press(rest);
        joined.push(if is_then { Token::implied("then", word) } else { word.clone() });
        joined.extend(is_stop.then(|| mark(",", word)));
        is_changed |= is_then || is_stop;
    }
    is_changed.then_some(joined)
}

/// "Where the row has notes, enter them".
fn with_plain_if(words: &[Token]) -> Option<Vec<Token>> {
    let test = words.after("where").filter(|test| test.after("the|a|there").is_some() && test.has(","))?;
    Some([&[Token::implied("if", &words[0])], test].concat())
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
            ) || is_test && (verb == Verb::Leave || order[0].is("take|remove|add|copy"));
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
    // "Save and add another" may be one button.
    if words
        .without_lead(LEAD_FILLER)
        .after("save and add another|save and continue|save and close|save and new|save and exit")
        .is_some()
    {
        let order = words.without_lead(LEAD_FILLER);
        return Some(
            [&words[..words.len() - order.len()], &[Token::implied("click", &order[0])], order].concat(),
        );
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
    if let Some((before, field)) =
        words.splits("the 0 in|the zero in|the 1 in|the default in|the default 1 in|the default 0 in").pop()
    {
        return before.before("replace|overwrite").map(|_| [before, field].concat());
    }
    let (field, value) = words.splits("from 0 to|from 1 to|from zero to|from the default to").pop()?;
    field.has("change").then(|| [field, &words[words.len() - value.len() - 1..]].concat())
}

/// "Add a part via Parts > Add part": the path is the step.
fn without_goal(words: &[Token]) -> Option<Vec<Token>> {
    chunks(words).iter().find_map(|chunk| {
        let part = words[chunk.start..chunk.end].without_lead(LEAD_FILLER);
        let (goal, first) = part.splits("via|by going to|using|with").pop()?;
        // "Validate with Submit", whatever the verb.
        let label = first.without_lead("the|button").without_tail("button").text();
        let sends = crate::words::listed("Submit|Save|SUBMIT|SAVE", &label)
            && (1..=3).contains(&goal.len())
            && !talk::is_statement(goal)
            && !goal.has(
                "be|sent|saved|\
     submitted",
            )
            && goal.after("confuse|mix|stop").is_none();
        let is_goal = sends
            || matches!(lexicon::verb(goal), Some((Verb::Visit, object)) if object.has("form"))
            || goal.after("add a|add an|add each|create a|create an|start a|raise a|open a").is_some();
        let leads_on = sends
            || words.get(chunk.end).is_some_and(|next| next.is(">"))
            || first.before("button|link").is_some();
        let (start, path) = (chunk.end - part.len(), chunk.end - first.len());
        (is_goal && leads_on && !first.is_empty() && talk::is_inert(goal) && lexicon::harmless(goal))
            .then(|| [&words[..start], &[spanning("click", &words[start..path])], &words[path..]].concat())
    })
}
