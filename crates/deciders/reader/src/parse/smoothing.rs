//! Evens out turns of speech before the grammar sees them, so that it needs one rule for each meaning.

use super::lexicon::{self, LEAD_FILLER, Verb};
use super::names::Names;
use super::sentence::{FRONTS, chunks};
use super::tokens::{Class, Token, Tokens};
use super::{settings, talk};
use crate::plan::Template;
use steadyhand_core::tool::InputType;

impl Names<'_> {
    pub fn smoothed(&self, words: &[Token], is_on_the_way: bool) -> Vec<Token> {
        let words = self.with_fill_apart(words).unwrap_or_else(|| words.to_vec());
        let words = with_plain_way(&words).filter(|_| is_on_the_way).unwrap_or(words);
        let words = self.with_pairs_marked(settings::evened(with_plain_phrases(&words)));
        let words = self.with_kept_as_set(&words).unwrap_or(words);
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

    /// "Keep Priority as High" names a value, and no output.
    fn with_kept_as_set(&self, words: &[Token]) -> Option<Vec<Token>> {
        let (field, value) = words.after("keep")?.splits("as|on|at").pop()?;
        let is_name = |own: &[Token]| (1..=3).contains(&own.len()) && own[0].is_capital();
        let is_setting = is_name(field.without_lead("the"))
            && is_name(value.without_tail("."))
            && !self.tool.outputs.contains_key(&self.canonical(&value.without_tail(".").text()))
            && !self.tool.instructions.contains(&format!("{{{}}}", value[0].text));
        let (set, to) = (Token::implied("set", &words[0]), Token::implied("to", &words[field.len() + 1]));
        is_setting.then(|| [&[set], field, &[to], value].concat())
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
            let implied =
                |text: &str| text.split(' ').map(|word| Token::implied(word, &words[at])).collect::<Vec<_>>();
            if is_row && goal.len() == 3 && goal.after("file the|submit the|save the").is_some() {
                let start = chunk.end - part.len();
                return Some(
                    [
                        &words[..start],
                        &implied("fill in the form then"),
                        &[spanning(&goal[0].key, part)],
                        &words[chunk.end..],
                    ]
                    .concat(),
                );
            }
            let mut fill = implied("then fill in the form");
            fill.last_mut()?.span.end = words[chunk.end - 1].span.end;
            (is_new && is_row).then(|| [&words[..at], &fill, &words[chunk.end..]].concat())
        })
    }

    /// In "code {code}; name {name}; price {price}", each name is a field's.
    fn with_pairs_marked(&self, mut words: Vec<Token>) -> Vec<Token> {
        let is_pair = |part: &[Token]| {
            part.split_last().is_some_and(|(value, label)| {
                self.template(&value.text).sole_name() == Some(&self.canonical(&label.text()))
                    && label.before(":|=").is_none()
            })
        };
        let mut pairs = chunks(&words);
        pairs.retain(|chunk| is_pair(&words[chunk.start..chunk.end]));
        for chunk in pairs.iter().rev().filter(|_| pairs.len() > 2) {
            words.insert(chunk.end - 1, mark(":", &words[chunk.end - 1]));
        }
        words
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

/// Turns of phrase, each with its plain form, which may be nothing.
const PHRASES: &[(&str, &str)] = &[
    (
        "go straight to|go directly to|go right to|head straight to|head for|head on over to|jump straight to",
        "go to",
    ),
    ("copy and paste|copy & paste|copy-paste|copy/paste|cut and paste", "copy"),
    ("to its right|to the right of it|on its right|on the same line as it|right next to it", "next to it"),
    ("on the same line as|on the same row as|in the same row as|in line with|level with", "next to"),
    ("furthest to the right|farthest to the right|furthest right", "at the far right"),
    ("needs ticking|needs checking off|wants ticking|needs a tick", "must be ticked"),
    ("needs unticking|needs unchecking|wants unticking", "must be unticked"),
    ("in euros into|in euros in|in dollars into|in dollars in|in pounds into|in pounds in", "in"),
    (
        "delete what is in|delete what's in|delete whatever is in|remove what is in|remove what's in|delete the 1 in|\
    delete the 0 in|remove the 1 in|remove the 0 in|delete the 1 from|delete the contents of",
        "clear",
    ),
    (
        "remove the existing value and|delete the existing value and|clear the existing value and|\
            delete what's there and|\
    delete what is there and|delete the default and|remove the default and|delete the 1 and|delete the 0 and",
        "just",
    ),
    ("use copy and paste for", "copy"),
    ("shown in bold|printed in bold|displayed in bold", ""),
    (
        ", not today's date|, not today's|, not today|( not today's date )|( not today )|and not today's date",
        "",
    ),
];

fn with_plain_phrases(mut rest: &[Token]) -> Vec<Token> {
    let mut plain: Vec<Token> = Vec::new();
    while let Some((word, next)) = rest.split_first() {
        let found = PHRASES.iter().find_map(|(list, form)| Some((rest.after(list)?, form)));
        match found.filter(|(after, form)| !(after.are("it") || form.is_empty() && plain.is_empty())) {
            Some((after, form)) => {
                let old = &rest[..rest.len() - after.len()];
                plain.extend(form.split_whitespace().map(|word| spanning(word, old)));
                if let Some(last) = plain.last_mut() {
                    last.span.end = old[old.len() - 1].span.end;
                }
                rest = after;
            }
            None => {
                plain.push(word.clone());
                rest = next;
            }
        }
    }
    plain
}

/// On the way to the form: "Menu: More / Warranty", "using the More icon, go to Warranty".
fn with_plain_way(words: &[Token]) -> Option<Vec<Token>> {
    const LEADS: &str = "menu :|menus :|menu path :|section :|tab :|page :|screen :|navigate :|the path is|the route is|\
        path is|the way there is|you're after|you are after|you'll find the form under|you will find the form under|\
        the form is under|find the form under";
    let is_path = words.has(">|then");
    if let Some(path) = words.after(LEADS).or(words.after("it's|it is|you want|you need").filter(|_| is_path))
        && path.first().is_some_and(|label| label.is_capital() || label.class == Class::Quoted)
    {
        return Some([&[spanning("click", &words[..words.len() - path.len()])], path].concat());
    }
    // "The form is under More > Warranty".
    if let Some((thing, path)) = words
        .splits("is under|is in|is at|is found under|lives under|are under|it's under")
        .into_iter()
        .next()
        && path.iter().take(4).any(|word| word.is(">"))
        && talk::is_inert(thing)
        && thing.len() <= 4
        && !thing.has(">")
    {
        return Some([&[spanning("click", &words[..words.len() - path.len()])], path].concat());
    }
    let (means, deed) = words.after("using|via")?.splits(",").into_iter().next()?;
    (means.has("icon|dots|button") && lexicon::verb(deed).is_some()).then(|| {
        [&[Token::implied("click", &words[0])], means, &[Token::implied("then", &deed[0])], deed].concat()
    })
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
        // "At ADDRESS under Parts > Add".
        let is_path = at > 0 && words[at - 1].class == Class::Address && word.is("under") && rest.has(">");
        if is_path {
            joined.extend([Token::implied("then", word), Token::implied("click", word)]);
            is_changed = true;
            continue;
        }
        let is_then = word.is("after")
            && words[..at].before(",|and").is_some()
            && (is_press(rest) || rest.after("on").is_some());
        let is_stop = word.class == Class::Address
            && (is_press(rest) || rest.after("log in|sign in").is_some())
            || words[..=at].before("log in|sign in").is_some() && rest.after("click|go to").is_some();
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

pub(super) fn mark(text: &str, beside: &Token) -> Token {
    Token { class: Class::Mark, glued: true, ..Token::implied(text, beside) }
}

/// The words as one label, which is taken as it stands.
pub(super) fn quoted(words: &[Token]) -> Token {
    Token { class: Class::Quoted, key: String::new(), ..spanning(&words.text(), words) }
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
        .is_some_and(|rest| !rest.has("is|works|does|will|would|keeps"))
    {
        let order = words.without_lead(LEAD_FILLER);
        return Some(
            [&words[..words.len() - order.len()], &[Token::implied("click", &order[0])], order].concat(),
        );
    }
    if let Some(label) =
        words.after("from there it's|from there it is|then it's|then it is|after that it's|next it's")
        && let label = label.without_lead("just|simply")
        && let Some(first) = chunks(label).first()
        && let name = label[first.start..first.end].without_lead("the").without_tail("button|link|tab")
        && (1..=3).contains(&name.len())
        && (name[0].is_capital() || name[0].class == Class::Quoted)
        && (label[0].is_capital() || label[..first.end].before("button|link|tab").is_some())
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
    // "Top right is an Add button".
    if let Some((place, thing)) = words.splits("is").into_iter().next()
        && thing.after("a|an|the").is_some()
        && place.after("top|bottom|at the|in the|on the").is_some()
        && place.before("right|left|top|bottom|corner").is_some()
    {
        return Some(
            [place, &[Token::implied("there", &words[place.len()])], &words[place.len()..]].concat(),
        );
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
pub(super) fn spanning(text: &str, words: &[Token]) -> Token {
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
        let (goal, first) = part.splits("via|by going to|using|with|under|through").pop()?;
        if part[goal.len()].is("under|through") {
            // The path ends short of the button, unless it names one.
            let length = words[chunk.end..].iter().take_while(|word| !word.is(",|and|then|;")).count();
            let (start, end) = (chunk.end - part.len(), chunk.end + length);
            let (path, then) = (&words[chunk.end - first.len()..end], Token::implied("then", goal.last()?));
            let last = if path.has("add|new|create") { Vec::new() } else { [&[then], goal].concat() };
            let is_way =
                goal.after("add a|add an|create a|create an|start a|raise a").is_some() && path.has(">");
            return (is_way && talk::is_inert(goal)).then(|| {
                [&words[..start], &[spanning("click", &part[..=goal.len()])], path, &last, &words[end..]]
                    .concat()
            });
        }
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
