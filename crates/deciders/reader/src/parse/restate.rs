//! Puts a sentence that is told about a clerk, or jotted down with no verb, as a plain order.

use super::lexicon::{self, Verb};
use super::sentence::chunks;
use super::stakes;
use super::tokens::{Token, Tokens};
use super::voice::{AGENTS, base_form};

const SEQUENCE: &str = "then|next|finally|now|first|lastly|afterwards|after that|also|simply|just|,";
const THINGS: &str = "dots|dot|three-dot|3-dot|⋮|⋯|…|kebab|hamburger|ellipsis|gear|cog|menu|icon";
const PLACES: &str = "top|upper|bottom|lower|left|right|top-right|top-left|right-hand|left-hand";
const AROUND: &str = "the|a|three|3|little|small|vertical|with|in|at|on|up|over|far|corner|hand|side|of|page|\
    screen|button|,|:|-|–|—|(|)";

pub(super) fn restated(words: &[Token]) -> Option<Vec<Token>> {
    narrated(words).or_else(|| jotted(words))
}

/// "The clerk logs in, selects Warranty and clicks New claim".
fn narrated(words: &[Token]) -> Option<Vec<Token>> {
    let bare = |part: &[Token]| {
        let deed = part.without_lead(SEQUENCE);
        let deed = deed.after(AGENTS).map_or(deed, |deed| deed.without_lead(SEQUENCE));
        let is_told = deed.first().is_some_and(|verb| {
            verb.key.ends_with('s') && !verb.is_capital() && !verb.is("gets|takes|keeps|lets|lists")
        });
        let is_noun = deed.get(1).is_none_or(|next| next.is("if|from|is|are|go|goes|(|:"))
            && deed.after("notes|names|records|orders").is_some();
        base_form(deed)
            .filter(|order| is_told && !is_noun && !matches!(lexicon::verb(order), Some((Verb::Foreign, _))))
    };
    let parts = chunks(words);
    let has_agent = parts.iter().any(|chunk| {
        let part = &words[chunk.start..chunk.end];
        part.without_lead(SEQUENCE).after(AGENTS).is_some() && !part[0].is("one") && bare(part).is_some()
    });
    if !has_agent || stakes::are_high(words) || words.has(stakes::DENIALS) {
        return None;
    }
    let (mut order, mut from) = (Vec::new(), 0);
    for chunk in parts {
        let part = &words[chunk.start..chunk.end];
        order.extend_from_slice(&words[from..chunk.start]);
        let mut plain = bare(part).unwrap_or_else(|| part.to_vec());
        plain[0].span.start = part[0].span.start;
        order.append(&mut plain);
        from = chunk.end;
    }
    Some(order)
}

/// "Look at the top right for three dots".
pub(super) fn only_points(words: &[Token]) -> bool {
    const SEEING: &str = "look|for|you|you'll|will|should|find|see|notice|there|there's|is|are|some";
    words.has("look at|look in|look up|you'll find|you will find|you'll notice")
        && words.iter().any(|word| word.is(THINGS))
        && words.iter().all(|word| [THINGS, PLACES, AROUND, SEEING].iter().any(|list| word.is(list)))
}

/// "Parts, then Add part", "Get to the form: three dots, Warranty, New claim".
pub(super) fn path(words: &[Token]) -> Option<Vec<Token>> {
    let goal = words.splits(":").into_iter().next().filter(|(goal, _)| {
        goal.after("get to|reach|to get to|to reach|getting to|to find").is_some()
            && goal.has("form|page|screen")
            && super::talk::is_inert(goal)
    });
    let labels = goal.map_or(words, |(_, labels)| labels);
    let parts = chunks(labels);
    let first = parts.first().map(|chunk| &labels[chunk.start..chunk.end])?;
    let is_label = first.len() <= 2
        && lexicon::verb(first).is_none()
        && first.after(lexicon::LEAD_FILLER).is_none()
        && first.after(super::sentence::OPENERS).is_none()
        && first.after(super::sentence::FRONTS).is_none()
        && !first.iter().any(Token::has_hole)
        && !super::talk::is_courtesy(first);
    let goes_on = labels[first.len()..].without_lead(",|and").after("then").is_some()
        || parts.iter().take(2).all(|part| part.end - part.start <= 3 && labels[part.start].is_capital())
            && labels[first.len()..].after(",").is_some();
    if !is_label || parts.len() < 2 || goal.is_none() && !(goes_on && first[0].is_capital()) {
        return None;
    }
    Some([&[Token::implied("click", &words[0])], labels].concat())
}

/// "Top right, three dots, click Warranty".
fn jotted(words: &[Token]) -> Option<Vec<Token>> {
    let words = words.without_lead("then|next|now");
    let words = words
        .after("what you want is|what you need is|you want|you need")
        .filter(|rest| rest.has("then"))
        .unwrap_or(words);
    let length =
        words.iter().take_while(|word| word.is(THINGS) || word.is(PLACES) || word.is(AROUND)).count();
    let (pointer, rest) = words.split_at(length);
    let thing = pointer.iter().filter(|word| word.is(THINGS)).min_by_key(|word| word.is("menu|icon"))?;
    let again = rest
        .after("click|click on|press|hit|open|tap")
        .map(|object| object.without_lead("it|that|those|them|there"))
        .filter(|after| after.first().is_none_or(|next| next.is("and|then|,")));
    let rest = again.unwrap_or(rest).without_lead(",|and");
    let is_parted = pointer.before(",|-|–|—|)").is_some() && !pointer.has(":");
    let goes_on = rest.first().is_none_or(|next| {
        next.is("then|>")
            || matches!(lexicon::verb(rest), Some((Verb::Click | Verb::Choose | Verb::Visit, _)))
            || is_parted
                && (next.is_capital()
                    || rest.len() == 1 && !words[0].is_capital() && !super::talk::is_courtesy(rest))
    });
    // "In the menu, click Warranty" only says where.
    let is_front = pointer.after("in|at|on").is_some() && thing.is("menu") && again.is_none();
    let places: Vec<Token> =
        pointer.iter().filter(|word| word.is(PLACES)).map(|word| Token::implied(&word.key, word)).collect();
    if !goes_on || is_front || thing.is("menu|icon") && places.is_empty() {
        return None;
    }
    let last = &words[words.len() - rest.len() - 1];
    let name = if thing.is("dots|dot|three-dot|3-dot") { "three dots" } else { &thing.key };
    let said = format!("click the {name}{}", if places.is_empty() { "" } else { " at the" });
    let mut order: Vec<Token> = said.split(' ').map(|word| Token::implied(word, &words[0])).collect();
    order.extend(places);
    order.last_mut()?.span.end = last.span.end;
    order.extend(rest.first().map(|next| Token::implied("then", next)));
    order.extend_from_slice(rest);
    Some(order)
}
