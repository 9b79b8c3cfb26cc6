//! Makes one token of an app's name, and one of a path through its menus.

use super::lexicon::{self, Verb};
use super::tokens::{Class, Token, Tokens};
use steadyhand_core::app;
use steadyhand_core::tool::{Tool, find_apps};

pub(super) const ARROW: &str = " > ";
/// They end a menu item's name, unless a capital follows: "Find and Replace".
const JOINING: &str =
    "and|then|to|so|from|in|on|if|when|with|again|menu|once|for|option|command|item|under|at|of|by|first";

fn merged(tokens: &[Token], class: Class, text: String) -> Token {
    let span = tokens[0].span.start..tokens[tokens.len() - 1].span.end;
    Token { class, text, key: String::new(), span, ..tokens[0].clone() }
}

/// An app becomes an address, so that all that may be said of opening a site may be said of it.
pub(super) fn with_apps(mut tokens: Vec<Token>, source: &str, tool: &Tool) -> Vec<Token> {
    let sure = tool.named_apps().into_iter().filter(|named| named.is_sure).map(|named| named.name);
    let known: Vec<String> = tool.access.apps.iter().cloned().chain(sure).collect();
    for named in find_apps(source, &known).into_iter().rev() {
        let start = tokens.partition_point(|token| token.span.start < named.place.start);
        let end = tokens.partition_point(|token| token.span.start < named.place.end);
        let is_the_tools = app::is_called(&known, &named.name) || source[named.place].contains("desktop");
        if named.is_sure && is_the_tools && start < end {
            let address = merged(&tokens[start..end], Class::Address, app::address(&named.name));
            tokens.splice(start..end, [address]);
        }
    }
    let mut is_in_app = tool.start_app().is_some();
    let (mut joined, mut rest) = (Vec::new(), &tokens[..]);
    while let Some(first) = rest.first() {
        is_in_app = if first.class == Class::Address { is_app(first) } else { is_in_app };
        let is_ellipsis =
            first.glued && first.text.starts_with("..") && first.text.chars().all(|dot| dot == '.');
        let (token, length) = match path(rest).filter(|_| is_in_app) {
            Some((labels, length)) => {
                (Some(merged(&rest[..length], Class::Quoted, labels.join(ARROW))), length)
            }
            None if is_in_app && is_ellipsis => {
                let ends_sentence =
                    rest.get(1).is_none_or(|next| next.is_capital() || next.line > first.line);
                (ends_sentence.then(|| super::smoothing::mark(".", first)), 1)
            }
            None => (Some(first.clone()), 1),
        };
        let last = &rest[length - 1];
        let has_stop = last.class == Class::Word
            && last.text.ends_with('…')
            && rest.get(length).is_some_and(Token::is_capital);
        joined.extend(
            token.into_iter().chain((is_in_app && has_stop).then(|| super::smoothing::mark(".", last))),
        );
        rest = &rest[length..];
    }
    joined
}

pub(super) fn is_app(token: &Token) -> bool {
    token.class == Class::Address && app::name_in(&token.text).is_some()
}

fn is_label(token: &Token) -> bool {
    matches!(token.class, Class::Word | Class::Quoted) && token.text.starts_with(char::is_alphanumeric)
}

/// How many tokens make a menu item's name.
fn label_length(tokens: &[Token]) -> usize {
    let goes_on = |at: usize| {
        let (word, rest) = (&tokens[at], &tokens[at + 1..]);
        let is_order =
            matches!(lexicon::verb(rest), Some((Verb::Click | Verb::Choose | Verb::Type, [_, ..])));
        let joins = rest.first().is_some_and(|next| next.class == Class::Word && next.is_capital())
            && !is_order
            && !rest.get(1).is_some_and(|next| next.is(">"));
        // "Table(s)".
        word.glued && word.is("(|)") && tokens[..=at].has("(")
            || word.class == Class::Word
                && is_label(word)
                && word.line == tokens[0].line
                && !tokens[at - 1].text.ends_with('…')
                && (!word.is_lower(JOINING) || joins && !word.is("then|under"))
    };
    match tokens.first() {
        Some(first) if first.class == Class::Quoted || first.has_hole() => 1,
        Some(first) if is_label(first) => (1..tokens.len()).take_while(|&at| goes_on(at)).count() + 1,
        _ => 0,
    }
}

/// The labels of "File > Save As", and how many tokens that takes.
fn path(tokens: &[Token]) -> Option<(Vec<String>, usize)> {
    let first = tokens.first().filter(|first| is_label(first))?;
    let (mut labels, mut at) =
        (vec![first.text.clone()], 1 + usize::from(tokens[1..].after("menu >").is_some()));
    let is_arrow = |at: usize| {
        tokens
            .get(at)
            .is_some_and(|mark| mark.class == Class::Mark && mark.is(">|/") && mark.line == first.line)
    };
    while is_arrow(at) && tokens.get(at + 1).is_some_and(|next| next.text.parse::<f64>().is_err()) {
        let length = label_length(&tokens[at + 1..]);
        if length == 0 || first.text.contains('_') || labels.len() == 1 && tokens[at + 1].has_hole() {
            break;
        }
        labels.push(tokens[at + 1..][..length].text());
        at += 1 + length;
    }
    (labels.len() > 1).then_some((labels, at))
}
