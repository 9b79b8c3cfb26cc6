//! Decides how far a clause runs, and what it borrows from the words around it.

use super::Parser;
use super::clause::{if_needed, trimmed};
use super::lexicon::{
    self, DETERMINERS, IF_NEEDED, LEAD_FILLER, TAIL_FILLER, Verb, harmless, is_purpose, is_scenery,
};
use super::phrase::kind_at_end;
use super::sentence::{
    Carried, Chunk, FRONTS, Joint, MOST_JOINTS, inner_verb, is_clicked_on, lowered, opens_clause, unpadded,
};
use super::tokens::{Class, Token, Tokens};
use crate::plan::{Command, Manner};

impl Parser<'_> {
    /// Takes chunks until the clause makes sense and the next chunk can stand without it.
    pub fn longest_clause(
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
                // One row serves a run of entries: "in the row for P-20, set A to 1 and B to 2".
                let lasts = carried.front.has("row|line")
                    && last.is_some_and(|last| last.enters_data() || matches!(last, Command::Read { .. }))
                    && next.is_some_and(|(_, next)| {
                        unpadded(next).after(FRONTS).is_none()
                            && lexicon::verb(unpadded(next)).is_none_or(|(verb, _)| {
                                !matches!(verb, Verb::Click | Verb::Submit | Verb::Visit)
                            })
                    });
                let front = if lasts { std::mem::take(&mut carried.front) } else { Vec::new() };
                *carried = Carried { verb, front };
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
        let carried_verb = lexicon::verb(&carried.verb).map(|(verb, _)| verb);
        let is_path = lexicon::verb(words).is_none()
            && (self.is_path_start(words)
                || self.is_next_button(words)
                || carried_verb == Some(Verb::SignIn) && self.is_waypoint(words))
            && self.names.pair(words).is_none()
            && !carried.verb.first().is_some_and(|verb| verb.is("go|navigate|open|head"));
        let borrows = !carried.verb.is_empty()
            && !is_path
            && self.names.loose_read(words).is_none()
            && self.names.pair(words).is_none()
            && (words.after(FRONTS).is_none() || is_clicked_on(words))
            && words.iter().all(|word| word.class != Class::Address)
            && match lexicon::verb(words) {
                // In "Claims > Add claim", the capital shows a label.
                Some((verb, _)) => {
                    words[0].is_capital()
                        && !matches!(verb, Verb::Click | Verb::Choose | Verb::Type | Verb::Set | Verb::SignIn)
                        && !(verb == Verb::Submit
                            && !matches!(carried_verb, Some(Verb::Click | Verb::Choose | Verb::Visit))
                            && words.len() == 1)
                        && words[0].span.start > carried.verb[0].span.start
                        && !self.is_under_verb
                }
                None if words[0].is_lower(
                    "signing|logging|clicking|pressing|choosing|selecting|going|opening|entering|filling",
                ) =>
                {
                    false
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
            // "{a} goes in A and {b} in B".
            _ if whole.has(super::entry::GOES_IN) => vec![Token::implied("enter", &whole[0])],
            _ => Vec::new(),
        };
        (whole, verb)
    }

    /// A short name with no verb, on the way to the form: "log in, Parts, Add part".
    fn is_waypoint(&self, words: &[Token]) -> bool {
        let is_dots = words.has("dots|⋮|kebab");
        let is_label = words[0].is_capital()
            && words.len() <= 3
            && lexicon::verb(words).is_none()
            && self.account_named(words).is_none()
            && !words.has("i|account|login|password|sso|credentials");
        (is_dots && lexicon::verb(words).is_none() || is_label)
            && words.after(FRONTS).is_none()
            && !words.iter().any(Token::has_hole)
            && !super::talk::is_courtesy(words)
            && !super::talk::is_statement(words)
    }

    /// "…, then Next" is a press, whatever verb came before.
    fn is_next_button(&self, words: &[Token]) -> bool {
        words.are("next|continue|proceed|ok|finish")
            && words[0].is_capital()
            && self.source[..words[0].span.start].trim_end().ends_with("then")
    }

    /// "Claims > New" needs no verb.
    fn is_path_start(&self, words: &[Token]) -> bool {
        let after = words.last().map_or("", |last| self.source[last.span.end..].trim_start());
        let is_slashed = after.starts_with("/ ") && self.names.mentioned(words).is_empty();
        (after.starts_with(['>', '→', '›', '»']) || after.starts_with("->") || is_slashed)
            && words.iter().all(|word| word.class != Class::Address)
    }

    /// Reads a clause together with the place named ahead of it and any condition after it.
    pub fn placed(&self, words: &[Token], front: &[Token]) -> Option<Vec<Command>> {
        if let Some(commands) = self.qualified(words, front) {
            return commands;
        }
        if let Some((_, object)) = lexicon::verb(words)
            .filter(|(verb, _)| matches!(verb, Verb::Click | Verb::Choose | Verb::Visit | Verb::Tick))
            && object.are("it|that|this|those|them|these|that one|same|the same")
            && let Some(thing) =
                self.so_far.last().filter(|last| last.command == Command::Remark).and(self.mention.as_ref())
        {
            return self.names.clause(&[&words[..words.len() - object.len()], thing].concat());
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
        let joined = self.names.clause(&[trimmed(words), front].concat());
        // The place belongs to the target, and never to the value or the name that ends the clause.
        let spoils = match (alone.as_deref(), joined.as_deref()) {
            (
                Some([Command::Set { value, field: Some(_), .. }]),
                Some([Command::Set { value: other, .. }]),
            ) => value != other,
            (Some([Command::Read { name, .. }]), Some([Command::Read { name: other, .. }])) => name != other,
            (Some([Command::Set { field: Some(_), .. } | Command::Read { .. }]), _) => true,
            _ => false,
        };
        if spoils { self.names.within(alone?, front) } else { joined }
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
                .zip(
                    inner(part)
                        .filter(|then| then.iter().all(|step| !matches!(step.command, Command::Avoid(_)))),
                )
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
        let follows_comma = self.source[..next[0].span.start].trim_end().ends_with(',');
        if follows_comma && matches!(last, Some(Command::SignIn(_))) && self.is_waypoint(next) {
            return true;
        }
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
        if is_padding
            || opens_clause(words) && !is_field_label
            || self.names.pair(words).or_else(|| self.names.loose_read(words)).is_some()
        {
            return true;
        }
        let borrowed = self.placed(&[verb, words].concat(), &[]).and_then(|mut commands| commands.pop());
        let bare = words.without_lead(DETERMINERS);
        let looks_like_label = bare.first().is_some_and(|word| word.is_capital() || word.is_solid())
            || bare.len() < words.len() && kind_at_end(bare).is_some();
        match (last, borrowed) {
            (Some(Command::Press { manner, .. }), Some(Command::Press { .. })) => {
                let is_row_value = words[0].has_hole() && clause.last().is_some_and(Token::has_hole);
                // One who writes no capitals shows no label by them: "three dots, warranty, new claim".
                let is_jotted = follows_comma
                    && words.len() <= 2
                    && words.iter().all(|word| !self.names.is_plain(word) && !word.key.ends_with("ly"))
                    && !self
                        .source
                        .lines()
                        .nth(next[0].line - 1)
                        .is_some_and(|line| line.contains(char::is_uppercase))
                    && !self.so_far.iter().any(|step| step.command.enters_data());
                (looks_like_label || is_jotted) && !is_row_value && *manner != Manner::Hover
            }
            (Some(Command::Tick { .. }), Some(Command::Tick { .. })) => looks_like_label,
            (Some(Command::Set { field, .. }), Some(Command::Set { value, field: next_field, .. })) => {
                let is_one_value = field.is_none()
                    && next_field.is_some()
                    && clause.last().is_some_and(Token::has_hole)
                    && words[0].has_hole()
                    && follows_comma;
                !is_one_value && (next_field.is_some() || value.sole_name().is_some())
            }
            (Some(Command::Set { .. } | Command::FillForm), Some(Command::FillForm | Command::If { .. })) => {
                true
            }
            // "… and today's date in Date" is a second entry, though its value is not understood.
            (Some(Command::Set { field: Some(_), .. }), None) => {
                let names_field = |(value, field): &(&[Token], &[Token])| {
                    !value.is_empty()
                        && field
                            .without_lead("the")
                            .first()
                            .is_some_and(|word| word.is_capital() || word.is_solid())
                };
                !words[0].is_capital() && words.splits("in|into").iter().any(names_field)
            }
            (Some(Command::FillForm), Some(Command::Set { .. })) => !harmless(words) || looks_like_label,
            (Some(Command::Read { .. }), Some(Command::Read { name, .. })) => {
                self.names.tool.outputs.contains_key(&name) || words.has("as") || bare.len() < words.len()
            }
            _ => false,
        }
    }
}
