//! Turns an order that is put indirectly into a plain one: "Save is then to be pressed".

use super::lexicon::{self, Verb};
use super::sentence::{FRONTS, lowered};
use super::tokens::{Token, Tokens};

pub(super) const MODALS: &str = "should be|must be|shall be|is to be|are to be|is then to be|are then to be|needs to be|need to be|\
    has to be|have to be|should then be|must then be|shall then be|should now be|must now be|should also be|\
    must also be|can then be|may then be|can now be|will need to be|ought to be|must always be";
const FORBIDDING: &str =
    "must not be|should not be|shall not be|is not to be|are not to be|must never be|shouldn't be|mustn't be";
const BEING: &str = "is|are|is then|are then|gets|get|is now|is next";
pub(super) const AGENTS: &str = "the user|the clerk|the operator|the employee|the administrator|the agent|the assistant|\
    the officer|the trainee|users|staff|clerks|operators|one|you|we|you'll|you'd|i|he|she|the person|the member of staff|the staff member|the admin|the bot|the tool";
const URGING: &str = "shall|must|should|will|then|now|next|also|first|just|is to|are to|needs to|need to|has to|have to|\
    want to|can|may|need|is required to|are required to|to|finally|simply|usually|normally|always";
const LEADS: &str = "do|kindly do|is necessary to|is necessary|it is necessary to|it is important to|it's important to|all you need to do is|all you do is|\
    all you have to do is|all that's left is to|all that is left is to|all that remains is to|the next step is to|\
    the first step is to|the last step is to|the final step is to|the last thing is to|your job is to|time to|\
    it's time to|feel free to|need to|must|have to|take care to|proceed to|go on to|continue by|finish off by|\
    finish up by|pls|plz|what you do is|the first thing to do is|the last thing to do is";
const IRREGULAR: &str = "chosen=choose|put=put|set=set|written=write|sent=send|hit=hit|kept=keep|left=leave|\
    taken=take|read=read|given=give|copied=copy|supplied=supply|specified=specify|input=input";

/// The plain order, and whether the words urged it or only told of it.
pub(super) fn imperative(words: &[Token]) -> Option<(Vec<Token>, bool)> {
    let words = words.without_lead("then|next|finally|now|first|lastly|and|so|please");
    if super::stakes::are_high(words) {
        return None;
    }
    if let Some((deed, test)) = words.after("don't|do not|never").and_then(|rest| rest.splits("unless").pop())
        && deed.after("tick").is_some()
    {
        return Some(([deed, &[Token::implied("if", &deed[0])], test].concat(), true));
    }
    // "In the form you must put…".
    if let Some((place, _)) = words.splits("you|we").first().filter(|_| words.after(FRONTS).is_some())
        && let Some((order, is_urged)) = imperative(&words[place.len()..])
    {
        return Some(([order, lowered(place)].concat(), is_urged));
    }
    if let Some((subject, rest)) = words.splits(FORBIDDING).pop()
        && let Some(verb) = base_form(rest).filter(|verb| verb.len() == 1)
    {
        return Some(([&[Token::implied("never", &verb[0])], &verb[..], subject].concat(), true));
    }
    if let Some(rest) =
        words.after(LEADS).or_else(|| words.after(AGENTS)).map(|rest| rest.without_lead(URGING))
        && rest.after("get a|get an|find a|find yourself").is_none()
        && let Some(order) = base_form(rest)
    {
        return Some((order, true));
    }
    [(MODALS, true), (BEING, false)].into_iter().find_map(|(list, is_urged)| {
        let (subject, rest) = words.splits(list).into_iter().next()?;
        let is_participle =
            rest.first().is_some_and(|word| word.key.ends_with("ed") || irregular(word).is_some());
        // "Closed" in "Status should be Closed" is a value.
        let is_value = |word: &Token| word.is_capital() && word.text.contains(char::is_lowercase);
        let is_participle = is_participle && !is_value(&rest[0]);
        let verb = base_form(rest.get(..1).filter(|_| is_participle)?)?;
        let tail =
            rest[1..].without_lead("in").len().max(usize::from(!verb[0].is("fill")) * (rest.len() - 1));
        let mut subject = subject.to_vec();
        let first = subject.first_mut()?;
        if first.is("the|any|all|a|an|each") {
            *first = Token::implied(&first.key, first);
        }
        let is_deed = matches!(lexicon::verb(&verb), Some((Verb::Click | Verb::Type | Verb::Set, _)))
            || verb[0].is("select|choose|pick|open") && words.has("then|from")
            || verb[0].is("copy|take");
        let is_preset = words.has("already|default|automatically|for you");
        let is_doable =
            !matches!(lexicon::verb(&verb), Some((Verb::Named, _))) || verb[0].is("add|create|mark");
        (is_urged && is_doable || is_deed && !is_preset)
            .then(|| ([&verb, &subject, &rest[rest.len() - tail..]].concat(), is_urged))
    })
}

fn irregular(word: &Token) -> Option<&'static str> {
    IRREGULAR.split('|').find_map(|pair| pair.strip_prefix(word.key.as_str())?.strip_prefix('='))
}

/// The words with their opening "clicks", "clicked" or "chosen" as a bare verb.
pub(super) fn base_form(words: &[Token]) -> Option<Vec<Token>> {
    let (first, rest) = words.split_first()?;
    let bases = [
        Some(first.key.as_str()),
        irregular(first),
        first.key.strip_suffix('s'),
        first.key.strip_suffix("es"),
    ];
    let softened = first.key.strip_suffix("ies").map(|root| format!("{root}y"));
    let mut forms = bases
        .into_iter()
        .flatten()
        .chain(softened.as_deref())
        .map(|base| [&[Token::implied(base, first)], rest].concat());
    forms.find(|form| lexicon::verb(form).is_some()).or_else(|| lexicon::uninflected(words))
}
