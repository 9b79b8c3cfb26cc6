//! Puts what the talk has just named in the place of "it", "that tab" and "the name".

use super::super::Parser;
use super::super::lexicon::{self, Verb};
use super::super::tokens::{Class, Token, Tokens, tokenize};
use super::marks::is_cell;
use crate::plan::Command;

const CONTROLS: &str = "box|field|tab|sheet|button|folder|option|checkbox|drop-down|dropdown|icon";
/// How many bytes back a value may have been named.
const REACH: usize = 200;

/// The last name in the words, with the noun for its sort: "the Notes box", "a sheet called Summary".
fn name_in(words: &[Token]) -> Option<Vec<Token>> {
    let is_name = |word: &Token| {
        (word.is_capital() || word.is_solid()) && !word.is("a|an|the|it|its|there|that|this|you|on|in")
    };
    let runs = words.chunk_by(|one, next| is_name(one) && is_name(next));
    let mut at = 0;
    let mut found = None;
    for run in runs {
        let (before, after) = (&words[..at], &words[at + run.len()..]);
        let noun = after.first().filter(|noun| noun.is(CONTROLS));
        let called = before.before("called|named|labelled|labeled");
        if is_name(&run[0]) && (noun.is_some() || called.is_some() || run[0].class == Class::Quoted) {
            found = Some(
                run.iter()
                    .chain(noun.or(called.and_then(<[Token]>::last).filter(|noun| noun.is(CONTROLS))))
                    .cloned()
                    .collect(),
            );
        }
        at += run.len();
    }
    found
}

impl Parser<'_> {
    /// The order with its pronoun spelled out, if the words before it say what that is.
    pub(super) fn spelled_out(&self, order: &[Token]) -> Option<Vec<Token>> {
        let verb = lexicon::verb(order).map(|(verb, _)| verb);
        let object = lexicon::verb(order).map_or(order.get(1..)?, |(_, object)| object);
        let replaced = |start: &[Token], rest: &[Token], thing: Vec<Token>| {
            let (at, place) = (order.len() - start.len(), start.first()?);
            let moved = thing.into_iter().map(|word| Token {
                span: place.span.clone(),
                line: place.line,
                glued: false,
                ..word
            });
            Some(order[..at].iter().cloned().chain(moved).chain(rest.iter().cloned()).collect())
        };
        let talk = self.talk();
        if let Some(rest) = object.after("the new").and_then(|own| own.after("folder|node|entry|note"))
            && matches!(
                verb,
                Some(Verb::Click | Verb::Choose | Verb::Visit | Verb::DoubleClick | Verb::RightClick)
            )
            && rest.after("button|icon").is_none()
        {
            return replaced(object, rest, vec![self.name_just_given(&order[0])?]);
        }
        match verb {
            Some(Verb::Read) => {
                let rest = object.after(
                    "it|that|this|that cell|the cell|what it says|what it shows|\
                what is there|what's there|the value|its value|the result|the figure|the number|\
                the total|its contents",
                )?;
                let rest = rest.without_lead("it shows|it holds|shown|there|in it|it gives");
                let is_pronoun = object[0].is("it|that|this|what");
                let thing = self.cell(&talk).or_else(|| subject(&talk).filter(|_| is_pronoun));
                replaced(object, rest, thing.filter(|_| rest.is_empty() || rest[0].is("as"))?)
            }
            Some(Verb::Type)
                if let Some(rest) = object.after("the same|the same thing|the same again|it again")
                    && rest.after("in|into").is_some() =>
            {
                replaced(object, rest, vec![self.name_just_given(&order[0])?])
            }
            Some(Verb::Type) => match object.after(
                "it|the name|the new name|the number|the value|the text|the path|the file name|its name",
            ) {
                Some(rest) if self.names.read.is_empty() => {
                    replaced(object, rest, vec![self.loose_value(&order[0])?])
                }
                _ => {
                    let (_, rest) = object
                        .splits("in it|into it|there|in there|in that box|into that box|in that field")
                        .pop()?;
                    let field = name_in(&talk)
                        .filter(|name| name.before("box|field").is_some())
                        .or_else(|| cell_in(&talk))?;
                    let start = &object[object.iter().position(|word| word.is("in|into|there"))?..];
                    replaced(start, rest, [vec![Token::implied("in", &order[0])], field].concat())
                }
            },
            _ => {
                let noun = object
                    .after("that|this")
                    .and_then(<[Token]>::first)
                    .filter(|noun| noun.is(CONTROLS) || noun.is("one|file|cell|row|entry"));
                let rest = if noun.is_some() {
                    &object[2..]
                } else {
                    object
                        .after("it")
                        .or(object.after("that").filter(|rest| rest.after("with|to").is_some()))?
                };
                let is_on_control = !matches!(
                    verb,
                    None | Some(Verb::Named | Verb::Submit | Verb::Dismiss | Verb::Accept | Verb::Drag)
                );
                let value = self
                    .loose_value(&order[0])
                    .filter(|_| !talk.is_empty() && !matches!(verb, Some(Verb::Submit | Verb::Dismiss)));
                let value = value.or_else(|| {
                    self.folder_just_made(&order[0])
                        .filter(|_| matches!(verb, Some(Verb::Visit | Verb::DoubleClick)))
                });
                let thing = value
                    .map(|value| vec![value])
                    .or_else(|| cell_in(&talk).or_else(|| name_in(&talk)).filter(|_| is_on_control))?;
                replaced(object, rest, thing)
            }
        }
    }

    /// What has been said since the last deed.
    pub(super) fn talk(&self) -> Vec<Token> {
        let count =
            self.so_far.iter().rev().take(4).take_while(|step| step.command == Command::Remark).count();
        let said: Vec<&str> =
            self.so_far[self.so_far.len() - count..].iter().map(|step| step.text.as_str()).collect();
        tokenize(&said.join(" , "), &self.names)
    }

    /// The cell that the talk names, or else the one that was last gone to.
    fn cell(&self, talk: &[Token]) -> Option<Vec<Token>> {
        cell_in(talk).or_else(|| match self.last_deed()? {
            Command::Press { target, .. } => cell_in(&tokenize(&target.label(), &self.names)),
            _ => None,
        })
    }

    fn folder_just_made(&self, word: &Token) -> Option<Token> {
        let mut recent = self.so_far.iter().rev().filter(|step| step.command != Command::Remark).take(3);
        self.name_just_given(word).filter(|_| recent.any(|step| crate::words::mentions(&step.text, "folder")))
    }

    fn name_just_given(&self, word: &Token) -> Option<Token> {
        let mut recent = self.so_far.iter().rev().filter(|step| step.command != Command::Remark).take(2);
        recent.find_map(|step| match &step.command {
            Command::Set { value, .. } => {
                Some(super::super::smoothing::quoted(&[Token::implied(&value.to_string(), word)]))
            }
            _ => None,
        })
    }

    /// The value that was named just before the word, and that no step uses.
    fn loose_value(&self, word: &Token) -> Option<Token> {
        let before = &self.source[..word.span.start];
        let start = before.rfind('{').filter(|start| before.len() - start < REACH)?;
        let hole = Token::implied(&before[start..=start + before[start..].find('}')?], word);
        let is_used = |step: &crate::plan::Step| {
            step.command.names().iter().any(|name| hole.text == format!("{{{name}}}"))
        };
        (!self.is_said_later(&hole) && !self.so_far.iter().any(is_used)).then_some(hole)
    }

    /// The next words may pick up a value that these only name.
    pub(super) fn is_picked_up(&self, value: &Token) -> bool {
        let next: String = self.source[value.span.end..].chars().take(REACH).collect();
        crate::words::mentions(&next, "it|that one|that file|that folder|that entry|type the|enter the")
    }
}

fn cell_in(words: &[Token]) -> Option<Vec<Token>> {
    let at =
        (0..words.len()).rfind(|&at| is_cell(&words[at]) && words[..at].before("press|hit").is_none())?;
    Some(vec![Token::implied("cell", &words[at]), words[at].clone()])
}

/// "The display" in "the display now shows the total".
fn subject(talk: &[Token]) -> Option<Vec<Token>> {
    if let Some(display) = talk.iter().find(|word| word.is("display")) {
        return Some(vec![display.clone()]);
    }
    let last = talk.split(|word| word.is(",")).next_back()?.without_lead("what does|what do|whatever|what");
    let (subject, _) =
        last.splits("now|will|then|say|says|shows|show|displays|reads|contains").into_iter().next()?;
    (subject.len() <= 3 && subject.has("display|line|bar|box|field")).then(|| subject.to_vec())
}
