//! Cuts a sentence into clauses. "And" and commas part two clauses only where both make sense.

use super::Parser;
use super::clause::{if_needed, trimmed};
use super::lexicon::{
    self, DETERMINERS, IF_NEEDED, LEAD_FILLER, NEGATIONS, TAIL_FILLER, Verb, harmless, is_purpose, is_scenery,
};
use super::phrase::kind_at_end;
use super::tokens::{Class, Token, Tokens};
use crate::plan::{Command, Longer, Manner, Step};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Joint {
    /// "And", a comma or a dash, which may also lie inside a label.
    Soft,
    /// "Then", ";", ">".
    Hard,
}

/// The tokens between two joints.
#[derive(Debug, Clone, Copy)]
pub(super) struct Chunk {
    pub start: usize,
    pub end: usize,
    /// What comes before it.
    pub joint: Joint,
}

const HARD: &str =
    "then|and then|after that|after which|followed by|;|>|but|and finally|and after that|and next";
const SOFT: &str = "and|,|&|-|–|—|--";
const FRONTS: &str = "in|on|at|under|from|for|inside|within|next to|beside|using|with|as|where it says";
pub(super) const OPENERS: &str = "if|unless|in case|should|once|when|after|as soon as|before|for each|for every|\
    for all|on each|on every|in each|in every|repeat|otherwise|else";
/// No label holds more joints than this.
const MOST_JOINTS: usize = 6;

pub(super) fn chunks(tokens: &[Token]) -> Vec<Chunk> {
    let (mut chunks, mut start, mut joint, mut at, mut depth) = (Vec::new(), 0, Joint::Hard, 0, 0_usize);
    while let Some(token) = tokens.get(at) {
        let rest = &tokens[at..];
        let is_path =
            token.key == "|" || token.key == "/" && tokens.get(at + 1).is_some_and(Token::is_capital);
        // After "if" or a value, ">" compares or points.
        let is_sign = token.key == ">"
            && (at > 0 && tokens[at - 1].has_hole() && at == start + 1
                || rest.get(1).is_some_and(|next| {
                    next.has_hole() && lexicon::verb(&tokens[start..]).is_none()
                        || next.key == "="
                        || tokens[start..at].has("if")
                }));
        let hard = if is_path { Some(&rest[1..]) } else { rest.after(HARD).filter(|_| !is_sign) };
        let is_pair_dash = token.is("-|–|—") && rest.get(1).is_some_and(Token::has_hole);
        let soft = rest.after(SOFT).filter(|_| {
            !is_pair_dash && !(token.is("and") && tokens[..at].before("drag|go ahead").is_some())
        });
        match hard.or(soft).filter(|_| depth == 0) {
            Some(after) => {
                if at > start {
                    chunks.push(Chunk { start, end: at, joint });
                    joint = Joint::Soft;
                }
                joint = if hard.is_some() { Joint::Hard } else { joint };
                at = tokens.len() - after.len();
                start = at;
            }
            None => {
                depth = (depth + usize::from(token.key == "(")).saturating_sub(usize::from(token.key == ")"));
                at += 1;
            }
        }
    }
    chunks.extend((at > start).then_some(Chunk { start, end: at, joint }));
    chunks
}

/// The words without their opening courtesies, as long as a clause is left.
pub(super) fn unpadded(tokens: &[Token]) -> &[Token] {
    let mut rest = tokens;
    // "Start by opening" and "I need you to" begin with a verb, and are still only padding.
    let outruns_verb = |words: &[Token]| {
        let verb =
            lexicon::verb(words).map(|(_, rest)| rest.len()).or(words.after(NEGATIONS).map(<[Token]>::len));
        words
            .after(LEAD_FILLER)
            .is_some_and(|after| verb.is_some_and(|left| after.len() < left) && opens_clause(after))
    };
    while !opens_clause(rest) || outruns_verb(rest) {
        match rest.after(LEAD_FILLER) {
            Some(after) if !after.is_empty() => rest = after,
            _ => return tokens,
        }
    }
    rest
}

fn opens_clause(tokens: &[Token]) -> bool {
    lexicon::verb(tokens).is_some()
        || tokens.after(NEGATIONS).is_some()
        || tokens.after(OPENERS).is_some() && tokens.after("after that|after this").is_none()
        || tokens.after(FRONTS).is_some() && tokens.after(LEAD_FILLER).is_none()
        || is_scenery(tokens)
        || lexicon::uninflected(tokens).is_some() && tokens[0].key.ends_with("ing") && !tokens[0].is_capital()
}

/// What a clause with no verb borrows from the one before: "click Claims, then New".
#[derive(Clone, Default)]
pub(super) struct Carried {
    verb: Vec<Token>,
    /// A place named ahead of its clause: "in the dialog, …".
    front: Vec<Token>,
}

impl Parser<'_> {
    pub fn sentence(&mut self, tokens: &[Token], steps: &mut Vec<Step>) {
        let chunks = chunks(tokens);
        let mut carried = Carried { verb: std::mem::take(&mut self.last_verb), front: Vec::new() };
        // In a run of clicks, a line with only a label is one more.
        let leads_on = self
            .so_far
            .last()
            .is_some_and(|last| last.command.intent() == Some(crate::intent::Intent::Unknown));
        let is_label = leads_on
            && tokens.len() <= 3
            && lexicon::verb(tokens).is_none()
            && !tokens.has(DETERMINERS)
            && !is_scenery(tokens);
        if tokens.after("then|and").is_none() && !self.is_under_verb && !is_label {
            carried.verb.clear();
        }
        // Where the next step's text starts, and the soft-joined presses just before it.
        let (mut at, mut from, mut presses) = (0, None, Vec::<(usize, usize, Vec<Token>)>::new());
        while let Some(chunk) = chunks.get(at) {
            let start = *from.get_or_insert(chunk.start);
            let own = &tokens[chunk.start..chunk.end];
            let is_last = at + 1 == chunks.len();
            let is_padding = own.without_lead(LEAD_FILLER).is_empty()
                && (at == 0 && !is_last || !own[0].is_capital())
                || own.are(TAIL_FILLER)
                || at > 0 && super::entry::without_format(own).is_empty()
                || own.are(IF_NEEDED) && at == 0
                || is_purpose(own) && lexicon::verb(unpadded(own)).is_none();
            if is_padding {
                at += 1;
                continue;
            }
            let words = unpadded(own);
            let rest = &tokens[chunk.end - words.len()..];
            if words.after(NEGATIONS).is_some() || words.after(OPENERS).is_some() {
                let used = self.construct(&tokens[start..], rest, steps);
                let end = tokens.len() - rest.len() + used;
                at += chunks[at..].iter().take_while(|chunk| chunk.end <= end).count();
                if chunks.get(at).is_some_and(|chunk| chunk.start < end) {
                    return self.sentence(&tokens[end..], steps);
                }
                (from, carried) = (None, Carried::default());
                presses.clear();
                continue;
            }
            // "Click on More, then on Warranty".
            let is_object =
                carried.verb.first().is_some_and(|verb| verb.is("click|tap|press")) && is_clicked_on(words);
            if !is_last && !is_object && self.is_front(words) {
                match words.iter().find(|word| word.class == Class::Address) {
                    Some(address) => {
                        steps.push(self.step(
                            &tokens[start..chunk.end],
                            Command::Open(self.names.template(&address.text)),
                        ));
                        from = None;
                    }
                    None => carried.front = [lowered(words), carried.front].concat(),
                }
                at += 1;
                continue;
            }
            let (mut taken, commands) = self.longest_clause(tokens, &chunks[at..], &mut carried);
            if commands.is_none() && own.has("not|don't|never") {
                // How far the "not" reaches is unknown, so nothing after it is trusted.
                taken = chunks.len() - at;
            }
            let end = chunks[at + taken - 1].end;
            let whole = &tokens[start..end];
            if chunk.joint == Joint::Hard {
                presses.clear();
            }
            let first = steps.len();
            match commands {
                Some(commands) => commands.into_iter().for_each(|command| self.push(whole, command, steps)),
                None => steps.push(self.unparsed(whole, &tokens[chunk.end - words.len()..end])),
            }
            for (index, label_start, verb) in &presses {
                self.lengthen(steps, *index, &[verb, &tokens[*label_start..end]].concat());
            }
            if matches!(steps.get(first), Some(Step { command: Command::Press { .. }, .. }))
                && presses.len() < MOST_JOINTS
            {
                let verb = if lexicon::verb(words).is_some() { Vec::new() } else { carried.verb.clone() };
                presses.push((first, chunk.end - words.len(), verb));
            }
            (at, from) = (at + taken, None);
        }
        if let Some(start) = from {
            let words = &tokens[start..];
            steps.push(if carried.front.is_empty() {
                self.step(words, Command::Remark)
            } else {
                self.unparsed(words, words)
            });
        }
        self.last_verb = carried.verb;
    }

    /// Notes that the press at `index` and the steps after it may be one label.
    fn lengthen(&self, steps: &mut [Step], index: usize, words: &[Token]) {
        let absorbs = steps.len() - index - 1;
        let parsed = self.names.clause(words).and_then(|mut commands| commands.pop());
        let is_label = steps[index + 1..].iter().all(|step| {
            matches!(
                step.command,
                Command::Press { .. }
                    | Command::Submit(_)
                    | Command::Answer { .. }
                    | Command::Download { .. }
            )
        });
        let repeats_verb =
            words.iter().skip(1).any(|word| word.is_lower("click|press|select|choose|hit|tap|pick"));
        if let (Some(Command::Press { target, .. }), Command::Press { longer, .. }) =
            (parsed, &mut steps[index].command)
            && is_label
            && !repeats_verb
        {
            longer.insert(0, Longer { target, absorbs });
        }
    }

    fn is_front(&self, words: &[Token]) -> bool {
        words.after(FRONTS).is_some()
            && inner_verb(words).is_none()
            && lexicon::mention(words).is_none()
            && self.names.pair(words).is_none()
    }

    /// Takes chunks until the clause makes sense and the next chunk can stand without it.
    fn longest_clause(
        &self,
        tokens: &[Token],
        chunks: &[Chunk],
        carried: &mut Carried,
    ) -> (usize, Option<Vec<Command>>) {
        let mut first_boundary = None;
        let mut taken = 0;
        while taken < chunks.len() {
            taken += 1;
            let words = unpadded(&tokens[chunks[0].start..chunks[taken - 1].end]);
            let (words, verb) = self.completed(words, carried);
            let commands = self.placed(&words, &carried.front);
            let next = chunks.get(taken).map(|next| (next.joint, &tokens[next.start..next.end]));
            let is_hard = next.is_none_or(|(joint, _)| joint == Joint::Hard) || taken > MOST_JOINTS;
            let last = commands.as_ref().and_then(|commands| commands.last());
            let stands =
                is_hard || next.is_some_and(|(_, next)| self.stands_alone(next, &words, &verb, last));
            if stands && commands.is_some() {
                *carried = Carried { verb, front: Vec::new() };
                return (taken, commands);
            }
            if stands {
                first_boundary.get_or_insert(taken);
            }
            if is_hard {
                break;
            }
        }
        *carried = Carried::default();
        (first_boundary.unwrap_or(taken), None)
    }

    /// The clause with its verb first, and that verb.
    fn completed(&self, words: &[Token], carried: &Carried) -> (Vec<Token>, Vec<Token>) {
        let is_path = lexicon::verb(words).is_none()
            && self.is_path_start(words)
            && self.names.pair(words).is_none()
            && !carried.verb.first().is_some_and(|verb| verb.is("go|navigate|open|head"));
        let borrows = !carried.verb.is_empty()
            && !is_path
            && self.names.pair(words).is_none()
            && (words.after(FRONTS).is_none() || is_clicked_on(words))
            && words.iter().all(|word| word.class != Class::Address)
            && match lexicon::verb(words) {
                // In "Claims > Add claim", the capital shows a label.
                Some((verb, _)) => {
                    words[0].is_capital()
                        && !matches!(verb, Verb::Click | Verb::Choose | Verb::Type | Verb::Set | Verb::SignIn)
                        && words[0].span.start > carried.verb[0].span.start
                        && !self.is_under_verb
                }
                None => !is_scenery(words) || words[0].is_capital() && words.len() == 1,
            };
        let whole = if borrows {
            [&carried.verb, words].concat()
        } else if let Some(at) = inner_verb(words).filter(|_| words.after(FRONTS).is_some()) {
            [&words[at..], &lowered(words[..at].without_tail(":"))].concat()
        } else if lexicon::verb(words).is_none() && !words[0].is_capital() && words[0].key.ends_with("ing") {
            lexicon::uninflected(words).unwrap_or_else(|| words.to_vec())
        } else if is_path {
            [&[Token::implied("click", &words[0])], words].concat()
        } else {
            words.to_vec()
        };
        let verb = match lexicon::verb(&whole) {
            Some((_, rest)) if self.names.pair(&whole).is_none() => {
                whole[..whole.len() - rest.len()].to_vec()
            }
            _ => Vec::new(),
        };
        (whole, verb)
    }

    /// "Claims > New" needs no verb.
    fn is_path_start(&self, words: &[Token]) -> bool {
        let after = words.last().map_or("", |last| self.source[last.span.end..].trim_start());
        after.starts_with(['>', '→', '›', '»']) || after.starts_with("->")
    }

    /// Reads a clause together with the place named ahead of it and any condition after it.
    fn placed(&self, words: &[Token], front: &[Token]) -> Option<Vec<Command>> {
        if let Some(commands) = self.qualified(words, front) {
            return commands;
        }
        if let Some((_, object)) = lexicon::verb(words)
            .filter(|(verb, _)| matches!(verb, Verb::Click | Verb::Choose | Verb::Visit | Verb::Tick))
            && object.are("it|that|this")
            && let Some(thing) =
                self.so_far.last().filter(|last| last.command == Command::Remark).and(self.mention.as_ref())
        {
            return self.names.clause(&[&words[..words.len() - 1], thing].concat());
        }
        let alone = self.names.clause(words);
        if front.is_empty() {
            return alone;
        }
        let points = alone.as_ref().is_none_or(|commands| {
            matches!(
                commands.last(),
                Some(
                    Command::Press { .. }
                        | Command::Set { .. }
                        | Command::Tick { .. }
                        | Command::Read { .. }
                        | Command::Download { .. }
                )
            )
        });
        let is_scene = front.before("page|screen|form|opens|appears|loads|site|portal|dashboard").is_some()
            && !front.iter().any(Token::has_hole);
        if is_scene || !points && !front.iter().any(Token::has_hole) {
            return alone;
        }
        self.names.clause(&[trimmed(words), front].concat())
    }

    /// "Tick Urgent if {urgent}", "click Add line three times", "close the banner if it appears".
    fn qualified(&self, words: &[Token], front: &[Token]) -> Option<Option<Vec<Command>>> {
        let words = trimmed(words);
        let inner = |part: &[Token]| {
            let commands = self.placed(part.without_tail("only|but|,"), front)?;
            Some(commands.into_iter().map(|command| self.step(part, command)).collect::<Vec<_>>())
        };
        let signs_in = |part: &[Token]| {
            self.names.clause(part).filter(|commands| matches!(commands.last(), Some(Command::SignIn(_))))
        };
        // Signing in does nothing unless it is needed.
        if let Some(commands) = words
            .splits("if|when")
            .first()
            .filter(|(_, test)| !test.iter().any(Token::is_solid))
            .and_then(|(part, _)| signs_in(part))
        {
            return Some(Some(commands));
        }
        if let Some(part) = if_needed(words) {
            let takes_judgement =
                words[part.len()..].has("needed|necessary|need|applicable|required|have to");
            match self.placed(part, front).as_deref() {
                Some([Command::Tick { target, on: true }]) if takes_judgement => {
                    let own = self
                        .names
                        .tool
                        .inputs
                        .keys()
                        .find(|name| crate::words::terms(name) == crate::words::terms(&target.label()));
                    let set = |name| {
                        vec![Command::Set {
                            value: crate::plan::Template::name(name),
                            field: Some(target.clone()),
                            way: crate::plan::Way::Choose,
                        }]
                    };
                    return Some(own.map(set));
                }
                Some([press]) if takes_judgement && press.intent() == Some(crate::intent::Intent::Decide) => {
                    return Some(None);
                }
                _ => {}
            }
            return Some(
                inner(part).map(|steps| steps.into_iter().map(super::construct::where_possible).collect()),
            );
        }
        if let Some((part, times)) = super::construct::times(words).filter(|(part, _)| !part.is_empty()) {
            return Some(inner(part).map(|body| vec![Command::Repeat { times, body }]));
        }
        let (part, test) = words.splits("if|unless|when|once|whenever").into_iter().find(|(part, _)| {
            !part.is_empty() && !words[part.len()].is_capital() && !part.are("check|see")
        })?;
        let word = &words[part.len()];
        Some(
            self.names
                .condition(test)
                .zip(inner(part))
                .map(|(condition, then)| super::construct::conditional(word, condition, then)),
        )
    }

    fn stands_alone(&self, next: &[Token], clause: &[Token], verb: &[Token], last: Option<&Command>) -> bool {
        let words = unpadded(next);
        if next.are(IF_NEEDED) || next.after("only if|unless").is_some() {
            return false;
        }
        if self.names.spells_sign_in(next)
            && matches!(last, Some(Command::SignIn(_)))
            && lexicon::verb(words).is_none()
        {
            return false;
        }
        let is_padding =
            next.without_lead(LEAD_FILLER).is_empty() || next.are(TAIL_FILLER) || is_purpose(next);
        if self.is_path_start(next) && !matches!(last, Some(Command::Press { .. })) {
            return true;
        }
        let is_place = words.after(FRONTS).is_some() && inner_verb(words).is_none();
        if is_place
            && matches!(last, Some(Command::Press { .. }))
            && self
                .names
                .scope(words)
                .is_some_and(|scopes| matches!(scopes[..], [crate::plan::Scope::Place { .. }]))
        {
            return false;
        }
        // In "Parts and Order number", the capital shows a label.
        let is_field_label = words[0].is_capital()
            && matches!(last, Some(Command::Set { .. } | Command::Tick { .. }))
            && !next.iter().any(Token::is_solid)
            && lexicon::verb(words)
                .is_some_and(|(verb, _)| matches!(verb, Verb::Named | Verb::Read | Verb::Foreign));
        if is_padding || opens_clause(words) && !is_field_label || self.names.pair(words).is_some() {
            return true;
        }
        let borrowed = self.placed(&[verb, words].concat(), &[]).and_then(|mut commands| commands.pop());
        let bare = words.without_lead(DETERMINERS);
        let looks_like_label = bare.first().is_some_and(|word| word.is_capital() || word.is_solid())
            || bare.len() < words.len() && kind_at_end(bare).is_some();
        match (last, borrowed) {
            (Some(Command::Press { manner, .. }), Some(Command::Press { .. })) => {
                let is_row_value = words[0].has_hole() && clause.last().is_some_and(Token::has_hole);
                looks_like_label && !is_row_value && *manner != Manner::Hover
            }
            (Some(Command::Tick { .. }), Some(Command::Tick { .. })) => looks_like_label,
            (Some(Command::Set { field, .. }), Some(Command::Set { value, field: next_field, .. })) => {
                let is_one_value = field.is_none()
                    && next_field.is_some()
                    && clause.last().is_some_and(Token::has_hole)
                    && words[0].has_hole()
                    && self.source[..words[0].span.start].trim_end().ends_with(',');
                !is_one_value && (next_field.is_some() || value.sole_name().is_some())
            }
            (Some(Command::Set { .. } | Command::FillForm), Some(Command::FillForm | Command::If { .. })) => {
                true
            }
            (Some(Command::FillForm), Some(Command::Set { .. })) => !harmless(words) || looks_like_label,
            (Some(Command::Read { .. }), Some(Command::Read { name, .. })) => {
                self.names.tool.outputs.contains_key(&name) || words.has("as") || bare.len() < words.len()
            }
            _ => false,
        }
    }
}

fn is_clicked_on(words: &[Token]) -> bool {
    words.after("on").is_some() && !words.has("page|screen|form|tab") && inner_verb(words).is_none()
}

/// Where the verb is in "in the Amount box enter {amount}".
fn inner_verb(words: &[Token]) -> Option<usize> {
    (2..words.len()).find(|&at| {
        let is_action = lexicon::verb(&words[at..]).is_some_and(|(verb, rest)| {
            matches!(
                verb,
                Verb::Click
                    | Verb::Choose
                    | Verb::Type
                    | Verb::Set
                    | Verb::Tick
                    | Verb::Untick
                    | Verb::Attach
                    | Verb::Visit
                    | Verb::Use
                    | Verb::Read
            ) && !rest.is_empty()
                && lexicon::verb(rest).is_none_or(|_| rest[0].is_capital())
                && kind_at_end(rest).is_none_or(|(_, label)| !label.is_empty())
        });
        is_action
            && !words[at].is_capital()
            && !words[at - 1].is(DETERMINERS)
            && !words[at].is("list|name|record|report|state|note")
    })
}

/// A sentence's opening words lose their capital when they move to its end.
fn lowered(words: &[Token]) -> Vec<Token> {
    if let Some(label) = words.after("where it says") {
        return [&[Token::implied("in", &words[0])], label].concat();
    }
    let mut words = words.to_vec();
    if let Some(first) = words.first_mut() {
        *first = Token::implied(&first.key, first);
    }
    words
}
