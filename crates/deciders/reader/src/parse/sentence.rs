//! Cuts a sentence into clauses. "And" and commas part two clauses only where both make sense.

use super::Parser;
use super::lexicon::{
    self, DETERMINERS, IF_NEEDED, LEAD_FILLER, NEGATIONS, TAIL_FILLER, Verb, is_purpose, is_scenery,
};
use super::phrase::kind_at_end;
use super::tokens::{Class, Token, Tokens};
use crate::plan::{Command, Longer, Step};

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

const HARD: &str = "then|and then|after that|after which|followed by|;|>|but|and finally|and after that|and next|and from there";
const SOFT: &str = "and|,|&|-|–|—|--";
pub(super) const FRONTS: &str =
    "in|on|at|under|from|for|inside|within|next to|beside|using|with|as|where it says";
pub(super) const OPENERS: &str = "if|unless|in case|should|once|when|after|as soon as|before|for each|for every|\
    for all|on each|on every|in each|in every|repeat|otherwise|else";
/// No label holds more joints than this.
pub(super) const MOST_JOINTS: usize = 6;

pub(super) fn chunks(tokens: &[Token]) -> Vec<Chunk> {
    let (mut chunks, mut start, mut joint, mut at, mut depth) = (Vec::new(), 0, Joint::Hard, 0, 0_usize);
    while let Some(token) = tokens.get(at) {
        let rest = &tokens[at..];
        let is_and = token.key == "+"
            && at > start + 1
            && !rest.get(1).is_some_and(Token::is_capital)
            && matches!(lexicon::verb(&rest[1..]), Some((Verb::SignIn | Verb::Click | Verb::Submit | Verb::Read, object)) if !object.is_empty() || rest[1..].has("in|login|save|submit"))
            && !rest[1].is("name|note");
        let is_path = is_and
            || token.key == "|"
            || token.key == "/" && tokens.get(at + 1).is_some_and(Token::is_capital);
        // After "if" or a value, ">" compares or points.
        let is_sign = token.key == ">"
            && (at > 0 && tokens[at - 1].has_hole() && at == start + 1
                || rest.get(1).is_some_and(|next| {
                    next.has_hole() && !next.text.contains(" > ") && lexicon::verb(&tokens[start..]).is_none()
                        || next.key == "="
                        || tokens[start..at].has("if")
                }));
        // "It will then be shown".
        let is_adverb = token.is("then")
            && at > 0
            && tokens[at - 1].is("will|is|are|should|must|can|shall|may|you'll|it|user|clerk|operator")
            && tokens[..at].before("click it|open it|save it|submit it|tick it|select it").is_none()
            && (!tokens[at - 1].is("it") || at == 1);
        let hard =
            if is_path { Some(&rest[1..]) } else { rest.after(HARD).filter(|_| !is_sign && !is_adverb) };
        let hard = hard
            .or_else(|| rest.after("and after").filter(|label| label.first().is_some_and(Token::is_capital)));
        let is_pair_dash = token.is("-|–|—") && rest.get(1).is_some_and(Token::has_hole);
        let is_idiom = token.is("and") && tokens[..at].before("drag|go ahead").is_some();
        let soft = rest.after(SOFT).filter(|_| !is_pair_dash && !is_idiom);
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

pub(super) fn opens_clause(tokens: &[Token]) -> bool {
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
    pub verb: Vec<Token>,
    /// A place named ahead of its clause: "in the dialog, …".
    pub front: Vec<Token>,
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
            // "Click Parts, the first item in the list" is one click.
            let describes_press = at > 0
                && !tokens[chunks[at - 1].end..chunk.start].has("and|then|>|;|&")
                && matches!(steps.last(), Some(Step { command: Command::Press { target, .. }, .. }) if target.label().starts_with(char::is_uppercase))
                && own.after("the|as a|as it|ready|first one|second one|last one|top one").is_some()
                && (own[0].is("ready") || !own.has("for"))
                && own.iter().all(|word| !word.is_capital() && !word.is_solid())
                && !own.has("dots")
                && super::talk::is_inert(own)
                && lexicon::harmless(own);
            if describes_press {
                steps.push(self.step(&tokens[start..chunk.end], Command::Remark));
                (at, from) = (at + 1, None);
                presses.clear();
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
    pub fn lengthen(&self, steps: &mut [Step], index: usize, words: &[Token]) {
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
}

pub(super) fn is_clicked_on(words: &[Token]) -> bool {
    words.after("on").is_some() && !words.has("page|screen|form|tab") && inner_verb(words).is_none()
}

/// Where the verb is in "in the Amount box enter {amount}".
pub(super) fn inner_verb(words: &[Token]) -> Option<usize> {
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
                    | Verb::Search
            ) && (verb != Verb::Search || words[at].is("find"))
                && !rest.is_empty()
                && lexicon::verb(rest).is_none_or(|_| rest[0].is_capital())
                && kind_at_end(rest).is_none_or(|(_, label)| !label.is_empty() || rest[0].is_capital())
        });
        is_action
            && !words[at].is_capital()
            && !words[at - 1].is(DETERMINERS)
            && !words[at].is("list|name|record|report|state|note")
    })
}

/// A sentence's opening words lose their capital when they move to its end.
pub(super) fn lowered(words: &[Token]) -> Vec<Token> {
    if let Some(label) = words.after("where it says") {
        return [&[Token::implied("in", &words[0])], label].concat();
    }
    let mut words = words.to_vec();
    if let Some(first) = words.first_mut() {
        *first = Token::implied(&first.key, first);
    }
    words
}
