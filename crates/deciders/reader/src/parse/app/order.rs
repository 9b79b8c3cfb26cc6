//! Says what a clause is: a filler, a place, a goal, talk or an order.

use super::super::Parser;
use super::super::clause::trimmed;
use super::super::lexicon::{self, DETERMINERS, LEAD_FILLER, TAIL_FILLER, Verb};
use super::super::phrase::bracketed;
use super::super::sentence::{FRONTS, inner_verb, is_clicked_on, lowered, unpadded};
use super::super::tokens::{Token, Tokens};
use super::super::{smoothing, talk, voice};
use super::marks::{MENUS, is_app, is_cell, is_chord, is_path};
use super::{Clause, Lean, cuts, means, sights};
use crate::plan::{Command, Kind, Manner};
use crate::words::{mentions, stem, terms};

/// Verbs that work a control, and so start no label.
pub(super) const OPERATING: &str = "click|press|hit|tap|push|choose|pick|select|type|enter|tick|untick|\
    check|uncheck|double-click|right-click|double click|right click|put|set|key in|go|use|switch|answer|say";
/// What ends a dialog.
pub(super) const ANSWERS: &str = "ok|okay|yes|no|cancel|close|apply|save|open|add|create|rename|done|finish|\
    next|unlock";

/// The words without their opening courtesies.
pub(super) fn unfilled(words: &[Token]) -> &[Token] {
    const MORE: &str = "then|now|and|so|finally|lastly|please|just|also|afterwards|after that|to do this|\
        to do that|to do so|after this|quickly|once again|still|followed by|straight away|right away|\
        immediately|this time|at this point|for that|for this|in turn|meanwhile|either way|in any case|\
        having done that|with that done|while you are there|while you're there";
    let words = words.without_lead(MORE);
    let bare = words.without_lead(LEAD_FILLER);
    let is_label = words.len() == 1 && words[0].is("next|first|last") && words[0].is_capital();
    match bare.first() {
        None if !is_label && words.after("at the end").is_none() => bare,
        Some(first) if is_chord(first) || is_path(first) || is_app(first) => bare,
        _ if words.after("at the end|first name|last name").is_some() => words,
        _ => unpadded(words),
    }
}

/// A calculator's key.
pub(super) fn is_sign(words: &[Token]) -> bool {
    words.are("+|*|/|=|×|÷|−|%|plus|minus|times|equals")
}

/// "Change nothing", "it saves itself".
fn says_nothing_is_due(words: &[Token]) -> bool {
    words.are(
        "change nothing|touch nothing|change nothing else|saves itself|saves automatically|saving is not required|\
        saving is not needed|saving is automatic|pressing enter after each|pressing enter after each one|much better|job done|all done",
    )
}

/// "…, or press Ctrl+S".
fn is_other_way(words: &[Token]) -> bool {
    let keys = words.after("or").map(|own| own.without_lead("just|simply|press|hit|use|with"));
    matches!(keys, Some([keys]) if is_chord(keys))
}

/// "In the window that opens", "on the toolbar": it tells nothing apart.
fn is_scene(place: &[Token]) -> bool {
    let noun = place.splits("that|which").first().map_or(place, |(noun, _)| noun);
    (noun
        .before(
            "window|dialog|dialog box|screen|menu bar|menus|pop-up|popup|prompt|form|chooser|picker|wizard",
        )
        .is_some()
        || noun.len() < place.len() && noun.before("box|menu|list|panel|bar").is_some()
        || noun
            .before("the menu|context menu|right-click menu|pop-up menu|popup menu|main menu|there|here")
            .is_some())
        && !place.iter().any(Token::has_hole)
        && !place.has("top|bottom|left|right")
}

impl Parser<'_> {
    /// `joint` and `rest` follow the words.
    pub(super) fn app_clause<'t>(
        &self,
        words: &'t [Token],
        joint: &[Token],
        rest: &'t [Token],
        lean: &Lean,
    ) -> Option<Clause<'t>> {
        let clause = |commands: Vec<Command>, verb: &[Token], front: &[Token]| {
            let follows_key = matches!(commands.last(), Some(Command::Key(_))) || is_sign(unfilled(words));
            let lean =
                Lean { joint: joint.to_vec(), verb: verb.to_vec(), front: front.to_vec(), follows_key };
            Some(Clause { words, commands, rest, lean })
        };
        let (own, is_whole) = (unfilled(words), cuts(words).len() == 1);
        let is_opening_word =
            own.len() == 1 && own[0].is(LEAD_FILLER) && lean.joint.is_empty() && !rest.is_empty();
        if own.is_empty()
            || is_opening_word && !own[0].is("at")
            || own.are(TAIL_FILLER) && !own[0].is_capital() && !own[0].is("at")
        {
            return clause(Vec::new(), &lean.verb, &lean.front);
        }
        if is_whole && self.gives_reason(words, lean)
            || says_nothing_is_due(own)
            || self.last_deed().is_some() && is_other_way(own)
            || is_whole && self.says_where_to_type(words)
        {
            return clause(vec![Command::Remark], &[], &[]);
        }
        let is_list = joint.are(":") && cuts(own).iter().skip(1).all(|cut| own[cut.start].is_solid());
        if (is_whole || is_list) && self.is_goal(own, joint, rest, lean) {
            return clause(vec![Command::Remark], &[], &[]);
        }
        // "Our list is in Ledger, so open that".
        if matches!(self.last_deed(), Some(Command::Open(_)))
            && !means::has_label(&self.talk())
            && trimmed(own)
                .after("open|open up|start|launch|run")
                .is_some_and(|it| it.are("it|that|it up|that up"))
        {
            return clause(vec![Command::Remark], &[], &[]);
        }
        if own.after("ok|okay").is_some_and(|thing| thing.after("it|that|the|any").is_some())
            && own[0].is_capital()
            && is_whole
            && lexicon::harmless(own)
        {
            return clause(vec![Command::Answer { accept: true }], &[], &[]);
        }
        // "Go to B7, the cell beside Postage" goes there once.
        let is_more_of_it = lean.joint.are(",")
            && matches!(
                lexicon::verb(&lean.verb),
                Some((Verb::Click | Verb::Visit | Verb::Choose | Verb::DoubleClick, _))
            )
            && matches!(words, [the, noun, ..] if the.is("the") && !noun.is_capital() && !noun.is_solid())
            && is_whole
            && !words.iter().any(Token::has_hole)
            && self.is_idle_aside(words);
        if is_more_of_it {
            return clause(vec![Command::Remark], &lean.verb, &[]);
        }
        let is_object = lean.verb.are("click|click on|tap|press") && is_clicked_on(own);
        let is_pair = self.names.pair(own).is_some() && !own.has("whose|where|row");
        if own.after(FRONTS).is_some()
            && !is_object
            && !is_pair
            && is_whole
            && self.file_to_open(own).is_none()
        {
            let verb = inner_verb(own).or_else(|| {
                (2..own.len()).find(|&at| {
                    own[at].is_lower("double-click|right-click|add|open|save|switch|turn|rename|delete|paste")
                        && !own[at - 1].is(DETERMINERS)
                        || is_path(&own[at]) && !own[at - 1].is(FRONTS) && !own[at - 1].is("(")
                })
            });
            // "On the General tab there is a Notes box".
            if let Some((place, sight)) = own
                .splits("there is|there's|there are|you'll see|you will see|you'll find|you will find")
                .pop()
                .filter(|_| self.is_idle(own))
            {
                let way = place
                    .after(FRONTS)
                    .and_then(|place| self.names.way_to(place))
                    .filter(|_| !sight.is_empty());
                return clause(way.into_iter().flatten().chain([Command::Remark]).collect(), &[], &[]);
            }
            if let Some(at) = verb {
                let (mut commands, front) = self.place(own[..at].without_tail(":|you|just"), lean)?;
                let (order, verb) = self.order(&own[at..], &Lean { front, ..Lean::default() })?;
                commands.extend(order);
                return clause(commands, &verb, &[]);
            }
            let is_path = own.iter().any(is_path);
            let is_state = own[0].is("with") && own.before("selected|open").is_some();
            if is_state || !rest.is_empty() && (!joint.has("and|then") || own.iter().any(is_app) || is_path) {
                let (commands, front) = self.place(own, lean)?;
                return clause(commands, &[], &front);
            }
            // "…, using File > Save As" belongs to the clause before.
            if own[0].is("using|with") && lean.joint.are(",") {
                return None;
            }
        }
        // "Open Documents, then the Receipts folder inside it" is no talk.
        let is_object = is_object
            || lean.joint.has("then|and")
                && matches!(
                    lexicon::verb(&lean.verb),
                    Some((Verb::Click | Verb::Visit | Verb::DoubleClick, _))
                )
                && own[0].is("the")
                && means::has_label(own)
                && !talk::is_statement(own);
        let given_back = || self.giving_back(own).filter(|_| is_whole).map(|read| (vec![read], Vec::new()));
        if lexicon::is_scenery(words)
            && given_back().is_none()
            && !is_sign(own)
            && self.is_idle(words)
            && self.names.pair(own).is_none()
        {
            return clause(vec![Command::Remark], &[], &lean.front);
        }
        let is_told = !is_sign(own)
            && !is_object
            && own.after("what is|what's").is_none()
            && (sights::is_foretold(words) || talk::is_statement(own))
            && self.names.pair(own).is_none()
            && self.as_entry(own).is_none();
        let indirect = || voice::imperative(words).filter(|(_, is_urged)| *is_urged).map(|(order, _)| order);
        let order = match is_told && self.is_idle(words) {
            true => given_back(),
            false => self
                .order(own, lean)
                .or_else(|| self.order(&indirect()?, lean))
                .or_else(|| self.order(&self.as_entry(own)?, lean))
                .or_else(given_back)
                .or_else(|| self.pared(own, lean).filter(|_| is_whole && (!is_told || own.has("(")))),
        };
        match order {
            Some((mut commands, verb)) => {
                commands.iter_mut().for_each(|command| self.sharpen(own, command));
                // One row or menu serves a run of entries.
                let lasts = lean.front.has("row|menu")
                    && commands.iter().all(|own| own.enters_data() || matches!(own, Command::Read { .. }))
                    && joint.are("and|,|, and");
                // "Type {a}, Tab, {b}" goes on typing.
                let types_on = verb.is_empty() && matches!(commands.last(), Some(Command::Set { .. }))
                    || lexicon::verb(own).is_none()
                        && (matches!(commands[..], [Command::Key(_)]) || is_sign(own))
                        && lean.verb.has("type|enter|key");
                let verb = if types_on { vec![Token::implied("enter", &own[0])] } else { verb };
                clause(commands, &verb, if lasts { &lean.front } else { &[] })
            }
            None if self.is_idle(words) && !is_object
                || is_whole && lean.joint.is_empty() && self.only_tells(own)
                || own.len() <= 3 && own.before("included|and all").is_some() && lexicon::harmless(own)
                || is_whole && rest.is_empty() && lean.joint.is_empty() && self.is_spelled_out_next(own) =>
            {
                clause(vec![Command::Remark], &[], &lean.front)
            }
            None => None,
        }
    }

    /// What it takes to get to a place, and what of it then narrows the next clause.
    fn place(&self, words: &[Token], lean: &Lean) -> Option<(Vec<Command>, Vec<Token>)> {
        let named = words.after(FRONTS)?;
        let named = bracketed(named).filter(|(app, _)| app.iter().any(is_app)).map_or(named, |(app, _)| app);
        // "In its preferences (Edit > Preferences)".
        if let Some(path) = named.iter().find(|word| is_path(word)) {
            return Some((self.names.menu_path(std::slice::from_ref(path))?, Vec::new()));
        }
        if words[0].is("with") && !named.iter().any(is_app) {
            return Some((self.names.state(named, |word| self.is_said_elsewhere(word))?, Vec::new()));
        }
        if let Some(commands) = self.names.way_to(named) {
            return Some((commands, Vec::new()));
        }
        let mut own = if is_scene(words) { Vec::new() } else { lowered(words) };
        own.extend(
            matches!(named, [name] if crate::words::listed(MENUS, &name.text))
                .then(|| Token::implied("menu", &named[0])),
        );
        (!lexicon::hedged(words)).then(|| (Vec::new(), [own, lean.front.clone()].concat()))
    }

    /// "To save, …", "rename the file: …": the orders after it say how.
    fn is_goal(&self, words: &[Token], joint: &[Token], rest: &[Token], lean: &Lean) -> bool {
        let is_spare = !lexicon::hedged(words)
            && words.iter().all(|word| {
                !is_app(word)
                    && !is_path(word)
                    && !is_chord(word)
                    && (!word.is_solid()
                        || self.is_said_elsewhere(word)
                        || word.has_hole()
                            && (rest.has("type the|enter the|type it|select it|click it|click on it|right-click it|double-click it")
                                || self.names.mentioned(rest).contains(&word.text.trim_matches(['{', '}']))))
            });
        if !is_spare {
            return false;
        }
        // The steps are listed beneath it.
        let heads_list = rest.is_empty()
            && (words.before(":").is_some() || joint.are(":"))
            && words.after(OPERATING).is_none()
            && lexicon::verb(words).is_none_or(|(verb, _)| matches!(verb, Verb::Named | Verb::Submit))
            && words.after("if|for|otherwise").is_none();
        // "Rename {old} to {new}. Select {old}, press F2 and type {new}".
        let next = &self.source[words[words.len() - 1].span.end..];
        let is_typed_later = |value: &Token| {
            ["type ", "enter ", "put ", "key in ", "name it ", "call it "]
                .iter()
                .any(|verb| next.contains(&format!("{verb}{}", value.text)))
        };
        let is_outline = words
            .after(
                "rename|replace|change|create|make|add a|add an|multiply|divide|subtract|work out|calculate",
            )
            .is_some()
            && rest.is_empty()
            && !words[1..].iter().any(|word| word.is_capital() || is_cell(word))
            && words.iter().rfind(|word| word.has_hole()).is_some_and(is_typed_later);
        if heads_list || is_outline || means::purpose(words).is_some() {
            return true;
        }
        if !joint.are(":|-|–|—")
            || words.after(FRONTS).is_some()
            || words.after(OPERATING).is_some() && !words.has("all|everything")
        {
            return false;
        }
        let Some(first) = self
            .possible_clauses(rest, &Lean::default())
            .next()
            .and_then(|how| how.commands.into_iter().next())
        else {
            return false;
        };
        let is_way = match &first {
            Command::Remark => return false,
            Command::Press { target, manner, .. } => {
                *manner == Manner::Right || target.plainest().is_some_and(|own| own.kind == Some(Kind::Menu))
            }
            command => matches!(command, Command::Key(_) | Command::Open(_)),
        };
        let is_step = lexicon::verb(words).is_some_and(|(verb, _)| {
            matches!(verb, Verb::Visit | Verb::Search | Verb::Type) || verb == Verb::Read && words.has("as")
        }) && self.order(words, lean).is_some();
        let has_verb = lexicon::verb(words).is_some()
            || joint.are(":")
            || words.get(1).is_some_and(|next| next.is(DETERMINERS) || next.is("it"));
        has_verb && (!is_step || is_way && !words.iter().any(Token::is_solid))
    }

    /// "You just type in the line at the bottom", where a later step says what.
    fn says_where_to_type(&self, words: &[Token]) -> bool {
        let place = words
            .after("you just type|you type|you simply type")
            .and_then(|own| own.after("in the|into the"));
        place.is_some_and(|place| {
            place.after("line|box|bar|field").is_some()
                && !means::has_label(words)
                && self.is_said_later(&Token::implied("type", &place[0]))
        })
    }

    /// "Export it as CSV. Choose Data > Export": the next steps take its verb up, and say how.
    fn is_spelled_out_next(&self, words: &[Token]) -> bool {
        let next: String = self.source[words[words.len() - 1].span.end..].chars().take(160).collect();
        let is_order = words.get(1).is_some_and(|object| object.is(DETERMINERS) || object.is("it|them"))
            && !words[0].is(OPERATING);
        let takes_up = terms(&next).contains(&stem(&words[0].key))
            || mentions(&next, "to do this|to do that|to do so|like this|here s how");
        is_order
            && takes_up
            && !lexicon::hedged(words)
            && words.iter().all(|word| !word.is_solid() || self.is_said_elsewhere(word))
    }

    /// "The name needs to be {name}".
    fn as_entry(&self, words: &[Token]) -> Option<Vec<Token>> {
        const LINKS: &str = "must be|needs to be|has to be|is to be|will be|should say|should read|must say|\
            must read|needs|wants|should be set to|must be set to|should be changed to|becomes|should have|\
            is going to be";
        let (field, value) = words.splits(LINKS).pop().or(words.splits("should be").pop()).or_else(|| {
            words.splits("gets|takes").pop().filter(|(cell, _)| cell.last().is_some_and(is_cell))
        })?;
        let is_value = match value {
            [value] if value.has_hole() => !self.is_said_elsewhere(value),
            _ => {
                (1..=4).contains(&value.len())
                    && (value[0].is_capital() || value[0].is_solid())
                    && !words.has("will be|it|there|that|title bar")
            }
        };
        is_value.then(|| [field, &[smoothing::mark(":", &value[0])], value].concat())
    }
}
