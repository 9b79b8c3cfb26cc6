//! Evens out the ways of saying that a field is to take a value, on a site and in an app alike.

use super::lexicon::{DETERMINERS, LEAD_FILLER};
use super::smoothing::spanning;
use super::tokens::{Class, Token, Tokens};

/// Verbs, each with its plain form.
const VERBS: &[(&str, &str)] = &[
    (
        "put a check next to|put a tick next to|put a check mark next to|put a checkmark next to|put a check mark in|\
        put a checkmark in|put a tick against|put a tick beside|put a check beside|put a tick by|put a check by|place a tick in|\
        place a check in|place a check next to|place a check mark next to|place a tick next to|add a tick to|put a tick on",
        "tick",
    ),
    (
        "remove the tick from|remove the check from|remove the check mark from|remove the checkmark from|take the tick off|\
        take the tick out of|take the check off|clear the tick from|clear the check from|clear the tick next to|\
        remove the tick next to|remove the check next to|remove the check mark next to|clear the check mark next to",
        "untick",
    ),
    ("blank out|wipe out|clear out|empty out|rub out", "clear"),
    ("go with", "choose"),
    ("tick both|check both", "tick"),
    ("untick both|uncheck both", "untick"),
];

pub(super) fn evened(words: Vec<Token>) -> Vec<Token> {
    as_setting(with_tick_as_verb(with_plain_verbs(words)))
}

fn with_plain_verbs(mut words: Vec<Token>) -> Vec<Token> {
    let mut at = 0;
    while at < words.len() {
        let starts = words[..at].last().is_none_or(|last| last.class == Class::Mark || last.is(LEAD_FILLER))
            && (at == 0 || !words[at].is_capital());
        let order = &words[at..];
        let is_named =
            |object: &&[Token]| object.iter().take(4).any(|word| word.is_capital() || word.is_solid());
        let needs_name = order.after("go|check both").is_some();
        let verb = VERBS.iter().filter(|_| starts).find_map(|(list, form)| {
            Some((order.after(list).filter(|object| !needs_name || is_named(object))?, form))
        });
        if let Some((object, form)) = verb {
            let end = words.len() - object.len();
            let verb = spanning(form, &words[at..end]);
            words.splice(at..end, [verb]);
        } else if starts && let Some(plain) = made(order) {
            words.splice(at.., plain);
        }
        // "Clear whatever is in Notes" tells of nothing.
        if words[at].is("clear|delete|erase|wipe|overwrite|replace")
            && let Some(field) = words[at + 1..].after("whatever is in|whatever's in|what is in|what's in")
            && field.without_lead("the").first().is_some_and(Token::is_capital)
        {
            let end = words.len() - field.len();
            let verb = if words[at].is("overwrite|replace") { "replace" } else { "clear" };
            let verb = spanning(verb, &words[at..end]);
            words.splice(at..end, [verb]);
        }
        at += 1;
    }
    words
}

/// "Make the Width {width}" is "set the Width to {width}".
fn made(order: &[Token]) -> Option<Vec<Token>> {
    let object = order.after("make the").filter(|object| object.first().is_some_and(Token::is_capital))?;
    let (label, value) = object.split_at(object.iter().take(4).position(Token::has_hole)?);
    let is_over = value.get(1).is_none_or(|next| next.is(",|.|;|and|then"));
    is_over
        .then(|| [&[spanning("set", &order[..2])], label, &[Token::implied("to", &value[0])], value].concat())
}

/// "Make sure that Wrap is ticked in the View menu" is "tick Wrap in the View menu".
fn with_tick_as_verb(words: Vec<Token>) -> Vec<Token> {
    let ticked = || {
        let (before, test) = words.splits("make sure|make sure that|ensure|ensure that").pop()?;
        let (label, place) = test.splits("is ticked|is checked|is turned on|is switched on").pop()?;
        let verb = spanning("tick", &words[before.len()..words.len() - test.len()]);
        let is_ahead = place.is_empty().then_some(before);
        is_ahead.unwrap_or(place).after("in|on|under").map(|_| [before, &[verb], label, place].concat())
    };
    // "Show totals should be off".
    let due = || {
        let (label, state) = words.splits("should be|must be|needs to be|has to be").pop()?;
        let states = [("on|ticked|checked|enabled", "tick"), ("off|unticked|unchecked|disabled", "untick")];
        let (_, verb) = states.iter().find(|(list, _)| state.without_lead("turned|switched").are(list))?;
        let is_label = label.len() <= 4
            && label.first().is_some_and(|first| first.is_capital() || first.is_solid())
            && label.after(DETERMINERS).or(label.after("it|they|everything|nothing|if")).is_none()
            && !label.iter().any(|word| word.has_hole() || word.class == Class::Mark);
        is_label.then(|| [&[spanning(verb, &words)], label].concat())
    };
    ticked().or_else(due).unwrap_or(words)
}

/// "Switch Type from Cash to Card" is "set Type to Card".
fn as_setting(mut words: Vec<Token>) -> Vec<Token> {
    let mut at = 0;
    while at < words.len() {
        let is_figure = |(field, value): &(&[Token], &[Token])| {
            let is_value = |word: &Token| word.has_hole() || word.key.starts_with(char::is_numeric);
            let is_label = field.iter().any(Token::is_capital) || !words[at].is("raise|turn");
            is_label && !field.has("by") && value.first().is_some_and(is_value)
        };
        let adjusted = words[at..]
            .after("increase|decrease|reduce|raise|lower|bump|turn")
            .filter(|own| own.after("the").is_some() && own.splits("to").first().is_some_and(is_figure));
        let object =
            words[at..].after("switch|flip|change").filter(|own| own.after("to|back|over|on|off").is_none());
        let object = object.or(adjusted);
        let clause = object.map(|own| own.split(|word| word.is(",|.|;|then|and")).next().unwrap_or_default());
        if let Some((thing, _)) = clause.and_then(|own| own.splits("to").into_iter().next())
            && let field = thing.splits("from").pop().map_or(thing, |(field, _)| field)
            && let field = field.without_tail("over|up|down")
            && (field.len() < thing.len() || !words[at].is("change"))
            && !field.is_empty()
            && !thing.has("on|off|tab|window")
            && clause.is_some_and(|own| !own.has("menu"))
        {
            // "Switch the form from Expense to Income" names no field.
            let (old, verb) = match field.without_lead(DETERMINERS).are("form|it|view|mode|display|screen") {
                true => (at + 1..at + 2 + thing.len(), "choose"),
                false => (at + 1 + field.len()..at + 1 + thing.len(), "set"),
            };
            let verb = spanning(verb, &words[at..=at]);
            words.drain(old);
            words[at] = verb;
        }
        at += 1;
    }
    words
}
