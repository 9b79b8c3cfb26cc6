//! The runs of a text that look like values.

use crate::english::{MONTHS, Token, among, is_filler};
use crate::mail::is_address;
use jiff::ToSpan;
use jiff::civil::Date;
use std::ops::Range;
use steadyhand_core::tool::InputType;
use steadyhand_core::value::{Notation, parse_value};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Quoted,
    Date,
    Address,
    Money,
    Number,
    /// Letters and digits together.
    Code,
    /// Words with capitals.
    Name,
}

#[derive(Debug, Clone)]
pub(crate) struct Span {
    pub tokens: Range<usize>,
    pub form: Form,
    pub text: String,
    /// Part of it was supplied, such as a date's year.
    pub is_guess: bool,
}

/// A text that could be read in two ways counts, so that it is asked about and not overlooked.
fn reads_as(text: &str, kind: InputType) -> bool {
    parse_value(text, kind, &Notation::default()).map_or_else(|fault| fault.is_ambiguous(), |_| true)
}

/// They do not overlap, except that each word of a name also starts one, since the first may be a label.
pub(crate) fn spans(text: &str, tokens: &[Token<'_>], today: Date) -> Vec<Span> {
    let (mut spans, mut at) = (Vec::new(), 0);
    while at < tokens.len() {
        let span = span_at(text, tokens, at, today);
        at = span.as_ref().filter(|span| span.form != Form::Name).map_or(at + 1, |span| span.tokens.end);
        spans.extend(span);
    }
    spans
}

fn span_at(text: &str, tokens: &[Token<'_>], at: usize, today: Date) -> Option<Span> {
    let (token, rest) = (&tokens[at], &tokens[at..]);
    let span = |length: usize, form, text: String| {
        Some(Span { tokens: at..at + length, form, text, is_guess: false })
    };
    let joined = |length: usize| rest[..length].iter().map(|token| token.text).collect::<Vec<_>>().join(" ");
    if let Some((length, text, is_guess)) = date(rest, today) {
        return Some(Span { tokens: at..at + length, form: Form::Date, text, is_guess });
    }
    let is_figure = |token: &Token<'_>| token.has_digit() && reads_as(token.text, InputType::Number);
    let has_currency = matches!(rest, [one, other, ..] if one.mark.is_none() && one.has_digit() != other.has_digit() && !other.is_quoted);
    let next_word = rest.get(1).filter(|_| token.mark.is_none()).map_or("", Token::word);
    let is_in_name = |token: &&Token<'_>| {
        !token.is_quoted && (token.is_capitalised() && !is_filler(token.word()) || token.text == "&")
    };
    match () {
        () if token.is_quoted => span(1, Form::Quoted, token.text.to_owned()),
        () if is_address(token.text) => span(1, Form::Address, token.text.to_owned()),
        () if has_currency
            && next_word != "try"
            && token.word() != "try"
            && reads_as(&joined(2), InputType::Number) =>
        {
            span(2, Form::Money, joined(2))
        }
        () if is_figure(token) && among("dollars dollar pounds pound bucks quid", next_word) => {
            span(2, Form::Money, joined(1))
        }
        () if is_figure(token) && token.text.contains(['$', '€', '£']) => span(1, Form::Money, joined(1)),
        () if is_figure(token) && !token.text.contains(char::is_alphabetic) => {
            span(1, Form::Number, joined(1))
        }
        () if token.has_digit() || token.text.contains("://") => span(1, Form::Code, joined(1)),
        () if is_in_name(&token) && token.text != "&" => {
            let run = rest.iter().take_while(is_in_name).count();
            let length =
                rest[..run].iter().position(|token| token.mark.is_some()).map_or(run, |last| last + 1);
            let written =
                text[token.start..rest[length - 1].end].trim_matches(|c: char| !c.is_alphanumeric());
            span(length, Form::Name, written.strip_suffix("'s").unwrap_or(written).to_owned())
        }
        () => None,
    }
}

/// Its length, its text, and whether its year is a guess.
fn date(tokens: &[Token<'_>], today: Date) -> Option<(usize, String, bool)> {
    let first = tokens.first()?;
    let shift = [("yesterday", -1), ("today", 0), ("tomorrow", 1)]
        .into_iter()
        .find(|(word, _)| *word == first.word());
    if let Some((_, days)) = shift {
        return Some((1, today.checked_add(days.days()).ok()?.to_string(), false));
    }
    let is_month = |token: &Token<'_>| among(MONTHS, token.word());
    let is_part = |token: &&Token<'_>| {
        is_month(token) || token.word() == "of" || token.text.starts_with(|c: char| c.is_ascii_digit())
    };
    let parts = &tokens[..tokens.iter().take(4).take_while(is_part).count()];
    let text = |length: usize| parts[..length].iter().map(|token| token.text).collect::<Vec<_>>().join(" ");
    let is_whole = |length: &usize| match &parts[..*length] {
        [one] => one.text.contains(['-', '/', '.']),
        [first, .., last] => {
            let is_unbroken = first.mark.is_none() || is_month(first);
            is_unbroken
                && first.word() != "of"
                && last.text.len() == 4
                && parts[..*length].iter().any(is_month)
        }
        [] => false,
    };
    if let Some(length) =
        (1..=parts.len()).rev().filter(is_whole).find(|length| reads_as(&text(*length), InputType::Date))
    {
        return Some((length, text(length), false));
    }
    let in_this_year = |length: usize| format!("{} {}", text(length), today.year());
    let is_day = |length: &usize| {
        first.mark.is_none()
            && first.word() != "of"
            && parts[..*length].iter().any(is_month)
            && reads_as(&in_this_year(*length), InputType::Date)
    };
    (2..=parts.len().min(3)).find(is_day).map(|length| (length, in_this_year(length), true))
}
