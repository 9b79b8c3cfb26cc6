//! Evens out the turns of speech that people have for apps, so that the grammar needs one rule for each meaning.

use super::super::lexicon::{self, DETERMINERS};
use super::super::phrase::kind_at_end;
use super::super::settings;
use super::super::smoothing::{mark, quoted, spanning};
use super::super::tokens::{Class, Token, Tokens};
use super::marks::{MENUS, is_cell, is_chord, is_path};
use super::order::{ANSWERS, OPERATING};
use super::paring::is_mere_talk;
use crate::words::listed;

/// Verbs, each with its plain form.
const VERBS: &[(&str, &str)] = &[
    ("highlight|hilite", "select"),
    (
        "single-click|single click|single-click on|single click on|click once on|left-click on|left click on|click back in|\
        click back into|click one time on|make click on|click anywhere in|click somewhere in|click inside|click anywhere inside|click over to|click across to",
        "click",
    ),
    (
        "right-mouse-click|right mouse click|rightclick|secondary-click|right-click anywhere on|make right click|make a right click|\
        do a right-click|do a right click",
        "right-click",
    ),
    (
        "dbl-click|dbl click|click twice on|make double click|make a double click|do a double-click|\
                double-click into|double click into|double-click in|double click in",
        "double-click",
    ),
    ("pop open|call up|fire up|load up|pull open|re-open|crack open", "open"),
    (
        "get into|step into|change into|drill down to|drill down into|flip to|flick to|flip over to|flick over to|hop to|\
        nip to|move over to|move across to|go across to|go back into|head back to|pop into|navigate into|browse into|move into|\
        browse along to|browse over to|go until|enter in the folder",
        "go to",
    ),
    ("tap in|bash in|feed in|jot in|stick in|punch|type up|write directly|type directly", "type"),
    ("deactivate", "untick"),
    ("go for|opt for|mark it as|mark it", "choose"),
    (
        "open the context menu on|open the context menu for|open the context menu of|open the right-click menu on|\
        open the right-click menu for|bring up the context menu on|bring up the context menu for|\
        bring up the right-click menu on|bring up the right-click menu for",
        "right-click",
    ),
    (
        "tab over|tab across|tab along|tab once|tab to the next box|tab to the next field|tab to the next cell",
        "press tab",
    ),
    ("tab twice", "press tab twice"),
    ("repeat it in|repeat that in|retype it in|again in|again into", "type the same in"),
    ("have it find|have it search for|get it to find", "search for"),
    ("overtype|type over|write over|over-type|swap out|amend|correct|alter|modify", "change"),
    (
        "shut|shut down|close down|close out of|\
                close out|x out of|get out of|come out of|back out of|exit out of|quit out of",
        "close",
    ),
    ("find and replace|search and replace|find & replace", "replace every"),
    (
        "note it down|write it down|jot it down|\
                copy it down|take it down|note that down|write that down|read it off|read it out|\
                read it back|report it back|give that back|give it back|hand it back|send it back|\
                pass it back|bring it back",
        "return it",
    ),
    ("go ahead with|proceed with|carry on with", "click"),
    (
        "look down the list for|look through the list for|look in the list for|look down the list to find",
        "find",
    ),
    ("see that|see to it that|be sure|be certain", "make sure"),
    ("click back on|click again on", "click"),
    ("type exactly|enter exactly", "type"),
    ("make your way to|find your way to", "go to"),
    ("confirm that as well|confirm that too", "confirm"),
    ("unlocking with|unlocking it with", "unlock it with"),
    ("save over the original|save this tab only|save over it|re-save|resave|do a save|hit save on", "save"),
    ("do a save as|do a save-as|save-as", "save as"),
];
/// They say nothing more than the plain form does, wherever they stand.
const PHRASES: &[(&str, &str)] = &[
    (
        "with the mouse|with your mouse|\
                with a single click|with one click|anyway|once more|a second time|just in case|\
                to be safe|without fail|for luck|real quick|if you would|whilst you remember|while you remember|\
                exactly as shown|exactly as it is shown|as it appears",
        "",
    ),
    ("on the keyboard|on your keyboard", "key"),
    ("twice more|two more times", "twice"),
    ("them all|all of them", "all"),
    ("back up to|back down to|back over to|back out to", "back to"),
    ("any cell in the row|anywhere in the row|any cell of the row|anywhere on the row", "the row"),
    ("among|amongst", "in"),
    (
        "without the quotes|without the quote marks|without the quotation marks|including the period|including the full stop|\
        with no full stop|with no period|without a full stop|brackets included",
        "",
    ),
    ("w/o saving|, no saving", "without saving"),
    ("the foot of", "the end of"),
    (
        "if it has not saved automatically|if it hasn't saved automatically|, including the extension ,|\
        , including its extension ,|, extension and all ,",
        "",
    ),
    (
        "the cell next to it|the cell beside it|the cell to its right|the cell to the right of it|the cell alongside it|\
        the next cell to the right|the cell to the right",
        "the cell alongside",
    ),
    ("the thumbnail of page|the thumbnail for page|the picture of page", "page"),
    ("in the same folder under|in the same folder with|in the same place under", "under"),
    ("in the same folder as|in the same place as", "as"),
    ("that same tab|that same row|that same entry|that same one|the same tab", "it"),
    ("while you're there|while you are there|a quick", ""),
    ("by way of", "via"),
    ("with a double-click|with a double click", "by double-clicking it"),
    (
        "has a tick|has a tick in it|has a tick next to it|has a tick beside it|has a tick by it|has a check mark|\
        has a check mark next to it|has a check next to it",
        "is ticked",
    ),
    ("the same row", "that row"),
    ("what it says in the|what it says on the|what it shows in the|what is written in the", "the"),
    ("wants to be|wants to say", "should be"),
    ("right at the|right up at the|right down at the", "at the"),
    ("step one|step two|step three|step four|step five|step six|step seven|step eight", "then"),
    ("the one below|the box below it|the one under it|the one underneath", "the second box"),
    ("starting in|starting at|starting from|starting with cell", "in"),
    ("any cell in row|anywhere in row", "row"),
    ("sheet tab|worksheet tab", "tab"),
    ("menubar", "menu bar"),
    ("tool bar|ribbon", "toolbar"),
    ("dialogue", "dialog"),
];

const SIGNS: [(&str, &str); 4] =
    [("a comma", ","), ("a semicolon", ";"), ("a hyphen|a dash", "-"), ("a full stop", ".")];
const PLACING: &str = "along|down|across|over on|over in|up in|up at|down at|down in|down on|towards|toward";
/// The turns that depend on the words before them: what follows each, and its plain form.
fn in_context<'t>(
    plain: &[Token],
    rest: &'t [Token],
) -> impl Iterator<Item = (&'t [Token], &'static str)> + use<'t> {
    let (word, last) = (&rest[0], plain.last());
    // "The tab along the bottom", but not "move down the list".
    let follows_thing = last.is_some_and(|last| {
        last.is_capital() && plain.len() > 1
            || last.is_solid()
            || kind_at_end(std::slice::from_ref(last)).is_some()
    });
    let place = rest
        .after(PLACING)
        .filter(|place| {
            let opens =
                last.is_none() && place.after("the top|the bottom|the left|the right|the side").is_some();
            opens || follows_thing && !word.is_capital() && place.after("the").is_some()
        })
        .map(|place| (place, "on"));
    let needless = rest
        .after("for that|for this")
        .filter(|after| after.first().is_none_or(|next| next.class == Class::Mark) && last.is_some())
        .map(|after| (after, ""));
    // "The icon for a new task" has no other name.
    let described = rest
        .after("for a new")
        .filter(|_| {
            last.is_some_and(|last| last.is("icon|button|option"))
                && !plain.iter().skip(1).any(Token::is_capital)
        })
        .map(|thing| (thing, "called new"));
    // "From the menu take New", "over to the Notes tab".
    let is_named = |after: &&[Token]| after.without_lead("the").first().is_some_and(Token::is_capital);
    let taken =
        rest.after("take").filter(|label| label.first().is_some_and(Token::is_capital) && !label.has("as"));
    let going = rest
        .after("over to|across to")
        .filter(is_named)
        .filter(|_| last.is_none_or(|last| last.class == Class::Mark));
    let led = taken.map(|label| (label, "choose")).or(going.map(|place| (place, "go to")));
    let captioned =
        rest.after("where it says").filter(|_| last.is_some_and(Token::is_solid)).map(|label| (label, "in"));
    let given =
        rest.after("give it").filter(|own| own.first().is_some_and(Token::has_hole)).map(|own| (own, "type"));
    let comma = rest
        .after(", as")
        .filter(|name| matches!(name, [name] if !name.is_capital()))
        .map(|name| (name, "as"));
    let down = rest
        .after("down as|back as")
        .filter(|_| plain.has("write|note|jot|take|copy|give|read|report"))
        .map(|name| (name, "as"));
    let is_menu =
        |own: &&[Token]| own.without_lead("the").first().is_some_and(|name| listed(MENUS, &name.text));
    let to_menu = rest.after("go up to|go on|go in").filter(is_menu).map(|own| (own, "go to"));
    let is_list = |own: &&[Token]| own.iter().take(4).any(|noun| noun.is("list|dropdown|drop-down|menu"));
    let offered = rest
        .after("off the|out of the|off of the")
        .filter(|own| is_list(own) && plain.has("pick|choose|select"))
        .map(|list| (list, "from the"));
    let entered = rest
        .after("mention|introduce")
        .filter(|own| own.first().is_some_and(Token::has_hole))
        .map(|own| (own, "enter"));
    // "OK + save", but not a sum.
    let joined = rest
        .after("+")
        .filter(|next| {
            last.is_some_and(|last| last.is(ANSWERS))
                && next.first().is_some_and(|own| own.is(ANSWERS) || is_chord(own))
        })
        .map(|next| (next, "then"));
    // "On the right I type": the order starts after its subject.
    let own = rest
        .after("i")
        .map(|order| order.without_lead("just|simply|usually|always"))
        .filter(|order| order.after(OPERATING).is_some_and(|object| !object.is_empty()))
        .filter(|_| follows_thing || last.is_some_and(|last| last.is("true|yes|left|right|top|bottom")))
        .map(|order| (order, ","));
    // A tick never toggles.
    let idle_test = rest
        .after("if it is ticked|if it's ticked|if it is checked|if it is on|if it is not ticked|if it isn't ticked|if it is off")
        .filter(|after| after.first().is_none_or(|next| next.is(",|and|.")) && last.is_some_and(|last| last.class != Class::Mark))
        .filter(|_| plain.has("tick|untick|check|uncheck"))
        .map(|after| (after, ""));
    let range = rest.after("down to|across to").filter(|_| last.is_some_and(is_cell)).map(|end| (end, "to"));
    let named_back = rest
        .after("and return it as|and report it as|and give it back as")
        .filter(|_| matches!(lexicon::verb(plain), Some((lexicon::Verb::Read, _))) && !plain.has("as|and|,"))
        .map(|name| (name, "as"));
    let state = [("is on", "is ticked"), ("is off", "is not ticked")]
        .into_iter()
        .find_map(|(list, form)| Some((rest.after(list)?, form)))
        .filter(|(after, _)| {
            plain.has("make sure|ensure") && after.first().is_none_or(|next| next.is(",|and"))
        });
    let twisty = rest
        .after("the")
        .and_then(|own| own.without_lead("little|small").after("arrow|triangle|plus|plus sign|+"))
        .and_then(|own| own.after("next to|beside|by|in front of|to the left of"))
        .filter(|branch| branch.has("to expand|to unfold|to collapse"))
        .map(|branch| (branch, ""));
    [
        idle_test,
        place,
        needless,
        described,
        led,
        given,
        captioned,
        comma,
        down,
        to_menu,
        offered,
        entered,
        joined,
        own,
        range,
        named_back,
        state,
        twisty,
        held_click(plain, rest),
    ]
    .into_iter()
    .flatten()
}

/// "Ctrl-click {b}" is a click. The step keeps its words, which say what is held.
fn held_click<'t>(plain: &[Token], rest: &'t [Token]) -> Option<(&'t [Token], &'static str)> {
    let held = rest
        .after("hold|holding|while holding|keep|with")
        .and_then(|own| own.without_lead("down|the").after("shift|ctrl|control"))
        .map(|own| own.without_lead("key|down|held|pressed"));
    let leading = rest
        .after("shift-click|shift+click|shift click|ctrl-click|ctrl+click|ctrl click|control-click")
        .or(held.and_then(|own| own.without_lead(",|and|while you").after("click")));
    match leading {
        // Only Ctrl stays down for the next thing in a list.
        Some(object) => {
            let is_list = object.windows(2).take(4).any(|pair| pair[0].is("and|,") && pair[1].is_solid());
            (!is_list || !rest[..rest.len() - object.len()].iter().any(|word| word.key.starts_with("shift")))
                .then_some((object, "click"))
        }
        None => held.filter(|own| plain.has("click") && own.is_empty()).map(|own| (own, "")),
    }
}

pub(super) fn evened(words: &[Token]) -> Vec<Token> {
    let (mut plain, mut rest) = (Vec::<Token>::new(), words);
    while let Some((word, next)) = rest.split_first() {
        let last = plain.last();
        let starts = last.is_none_or(|last| last.class == Class::Mark || last.is(lexicon::LEAD_FILLER))
            || !word.is_capital()
                && last.is_some_and(|last| !last.is(DETERMINERS) && !last.is("is|are|to|be"));
        let is_label = word.is_capital() && last.is_some() || next.first().is_none_or(|next| next.is(":|="));
        let verb = VERBS
            .iter()
            .filter(|_| starts && !is_label)
            .filter_map(|(list, form)| Some((rest.after(list)?, *form)));
        let phrase = PHRASES
            .iter()
            .filter(|_| !word.is_capital() || last.is_none())
            .filter_map(|(list, form)| Some((rest.after(list)?, *form)));
        // "F2 opens the rename box" is the order to press it.
        if starts
            && word.key.starts_with('f')
            && is_cell(word)
            && next.after("opens|brings up|renames|replaces").is_some()
        {
            plain.extend([Token::implied("press", word), word.clone(), Token::implied("which", &next[0])]);
            rest = next;
            continue;
        }
        // "Put a comma in Replace with".
        let sign = SIGNS.iter().find_map(|(list, sign)| {
            Some((rest.after(list).filter(|own| own.after("in|into").is_some())?, sign))
        });
        if let Some((after, sign)) = sign {
            plain.push(Token { text: (*sign).to_owned(), ..quoted(&rest[..rest.len() - after.len()]) });
            rest = after;
            continue;
        }
        match verb.chain(phrase).chain(in_context(&plain, rest)).min_by_key(|(after, _)| after.len()) {
            Some((after, form)) => {
                let old = &rest[..rest.len() - after.len()];
                let is_said = |own: &&str| plain.last().is_some_and(|last| last.is("key") && *own == "key");
                let new: Vec<Token> = form
                    .split_whitespace()
                    .filter(|own| !is_said(own))
                    .map(|own| if own == "," { mark(own, word) } else { spanning(own, old) })
                    .collect();
                plain.extend(new);
                if let Some((last, end)) = plain.last_mut().zip(old.last()) {
                    last.span.end = end.span.end;
                }
                rest = after;
            }
            None => {
                plain.push(word.clone());
                rest = next;
            }
        }
    }
    with_values_inline(&without_detours(&settings::evened(with_click_as_verb(plain))))
}

/// "Give the folder a right-click" is "right-click the folder".
fn with_click_as_verb(mut words: Vec<Token>) -> Vec<Token> {
    let Some(verb) = words.iter().position(|word| word.is("give")) else { return words };
    let is_click = |pair: &[Token]| pair[0].is("a") && pair[1].is("click|right-click|double-click");
    if let Some(at) = words[verb..].windows(2).take(7).position(is_click).map(|at| verb + at) {
        words[verb] = Token::implied(&words[at + 1].key, &words[verb]);
        words[at - 1].span.end = words[at + 1].span.end;
        words.drain(at..at + 2);
    }
    words
}

/// "The list, the one under Owner, to…" is "the list under Owner to…".
fn without_detours(words: &[Token]) -> Vec<Token> {
    for (before, after) in words.splits(", the one|, that's the one|, it's the one") {
        let (place, rest) = after.splits(",").into_iter().next().unwrap_or((after, &[]));
        let is_named = place.iter().any(|word| word.is_capital() || word.is_solid());
        if is_named
            && place.after("under|in|next to|beside|below").is_some()
            && rest.after("to|as|with").is_some()
        {
            return [before, place, rest].concat();
        }
    }
    // "Replace the name, ending and all, with {name}".
    for (before, after) in words.splits(",") {
        if let Some((aside, rest)) = after.splits(",").into_iter().next()
            && rest.after("with|to|as").and_then(<[Token]>::first).is_some_and(Token::is_solid)
            && lexicon::verb(aside).is_none()
            && !aside.iter().any(|word| word.is_capital() || word.is_solid())
            && is_mere_talk(aside)
        {
            return [before, rest].concat();
        }
    }
    words.to_vec()
}

/// "The name ({name})" and "the balance, {balance}, in…" are "the name {name}".
fn with_values_inline(words: &[Token]) -> Vec<Token> {
    let (mut plain, mut rest) = (Vec::<Token>::new(), words);
    while let Some((word, next)) = rest.split_first() {
        let follows_noun = plain.last().is_some_and(|noun| noun.class == Class::Word && !noun.has_hole());
        let noun = &plain[plain.len().saturating_sub(5)..];
        let is_described = follows_noun
            && noun.has(DETERMINERS)
            && !noun.iter().any(|word| word.is_solid() || word.is_capital() && word.is("open|save"));
        let value = next.without_lead("which is|that is|i.e|.|namely|it's");
        rest = match value {
            [value, close, after @ ..]
                if word.is("(") && close.is(")") && value.has_hole() && follows_noun =>
            {
                plain.push(Token { glued: false, span: value.span.start..close.span.end, ..value.clone() });
                after
            }
            [value, after @ ..]
                if word.is(",|-|–|—")
                    && value.has_hole()
                    && !is_path(value)
                    && is_described
                    && noun
                        .last()
                        .is_some_and(|last| !last.is_capital() && !last.is("box|field|line|list"))
                    && after.first().is_none_or(|close| close.key == word.key) =>
            {
                plain.push(Token { glued: false, ..value.clone() });
                after.get(1..).filter(|place| place.after("in|into|as|for|under").is_some()).unwrap_or(after)
            }
            _ => {
                plain.push(word.clone());
                next
            }
        };
    }
    plain
}
