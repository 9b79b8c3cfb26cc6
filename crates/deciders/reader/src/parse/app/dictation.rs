//! Makes one token of text that is to be typed and has no quotes around it.

use super::super::lexicon::DETERMINERS;
use super::super::tokens::{Class, Token, Tokens};
use super::marks::{merged, on_one_line};
use super::order::{OPERATING, unfilled};
use crate::words::{coverage, terms};
use steadyhand_core::tool::Tool;

/// What follows these is the very text. "Enter" is as often followed by a field's name.
const WRITING: &str = "type|type in|type out|write|key in";
const ENTERING: &str = "enter|put in";
const SAYING: &str = "saying|reading|that says|that reads";
/// Words between the verb and its colon.
const LEAD_IN: &str = "exactly|this|these|the|whole|following|sentence|text|words|line|lines|formula|query|sum|\
    message|in one go|two|three|four|,|each on its own line|one per line|word for word|as follows";
const OVER: &str =
    "straight over|over what|over what's|over it|over that|over the old|in place of|in its place";
const TEXTS: &str = "exactly|sentence|text|words|line|lines|formula|query|sum|message|in one go";

/// The text that `tokens` start with, and how many they are. Its lead-in is taken off `before`.
pub(super) fn dictated(
    tokens: &[Token],
    before: &mut Vec<Token>,
    source: &str,
    tool: &Tool,
) -> Option<(Token, usize)> {
    let (first, last) = (tokens.first()?, before.last()?);
    let order = before.before(":").map_or(&before[..], |lead| lead.without_tail(LEAD_IN));
    let (lead_in, has_colon) = (&before[order.len()..], last.is(":"));
    let is_verb = |list| order.before(list).is_some_and(|rest| !rest.last().is_some_and(is_before_a_noun));
    let is_said = order.before(SAYING).is_some_and(|rest| rest.before("line|own|paragraph|note").is_some());
    // "Add a line at the bottom: {day} {total}".
    let clause = before.rsplit(|word| word.is(".|,") || word.line != last.line).next()?;
    let adds_line =
        has_colon && first.line == last.line && clause.has("line") && clause.has("add|append|type|write");
    let names_place = has_colon && first.line == last.line && clause.has("type this in|type this into");
    if (adds_line || names_place) && !is_verb(WRITING) && first.class != Class::Quoted {
        let own = on_one_line(tokens, source);
        let own = &own[..phrase_length(own)];
        let text = source[first.span.start..own[own.len() - 1].span.end].to_owned();
        before.pop_if(|_| !names_place);
        return Some((merged(own, Class::Quoted, text), own.len()));
    }
    let is_text = is_verb(WRITING) || is_said || is_verb(ENTERING) && lead_in.has(TEXTS);
    let length = if first.line > last.line {
        block_length(tokens, lead_in).filter(|_| is_text && has_colon)?
    } else {
        let line = on_one_line(tokens, source);
        let sum = sum_length(line).filter(|_| is_text || has_colon || is_verb(ENTERING));
        let phrase = || {
            Some(phrase_length(line)).filter(|&length| is_text && is_a_phrase(&line[..length], lead_in, tool))
        };
        phrase().or(sum)?
    };
    let own = &tokens[..length];
    let written = source[first.span.start..own[length - 1].span.end].lines().map(str::trim);
    let text = written.collect::<Vec<_>>().join(if first.line > last.line { "\n" } else { " " });
    let kept = if is_text || is_verb(ENTERING) { order.len() } else { before.len() };
    let verb = before[..kept].last()?;
    let span = verb.span.end..own[length - 1].span.end;
    let token = Token { span, line: verb.line, glued: false, ..merged(own, Class::Quoted, text) };
    before.truncate(kept);
    Some((token, length))
}

/// "The type", "file type" and "press Enter" order no typing.
fn is_before_a_noun(word: &Token) -> bool {
    word.is(DETERMINERS) || word.is("file|press|hit|account|field|click|choose|select|on")
}

fn opens_order(words: &[Token]) -> bool {
    let order = unfilled(words);
    order.after(OPERATING).or(order.after("save|close|read|ctrl")).is_some()
        || order.first().is_some_and(|first| first.key.starts_with("ctrl+"))
}

/// The lines beneath "Type these two lines:", up to the next step.
fn block_length(tokens: &[Token], lead_in: &[Token]) -> Option<usize> {
    let is_step = |line: &[Token]| {
        line[0].key.starts_with(char::is_numeric)
            || line[0].is("-|*|•|then")
            || line.split(|word| word.is(".")).any(opens_order)
    };
    let lines = tokens.chunk_by(|one, next| one.line == next.line);
    let own: Vec<&[Token]> = lines.take_while(|line| !is_step(line)).collect();
    let count = ["line|sentence", "two", "three", "four"].iter().position(|list| lead_in.has(list));
    let count = count.filter(|_| !lead_in.has("each|per")).map_or(own.len(), |at| at + 1);
    // Beneath "Type the following:", "Name: {name}" is a field.
    let is_sure = lead_in.has(TEXTS)
        || lead_in.has("this|following") && own.len() == 1 && own[0].len() > 2 && !own[0].has(":");
    let is_quoted = matches!(own[..], [[only], ..] if only.class == Class::Quoted);
    Some(own.get(..count)?.iter().map(|line| line.len()).sum())
        .filter(|length| *length > 0 && is_sure && !is_quoted)
}

/// "({end}-{start})*{rate}", which has no spaces.
fn sum_length(line: &[Token]) -> Option<usize> {
    let length = 1 + line[1..].iter().take_while(|next| next.glued).count();
    let own = line[..length].without_tail(".|,|;|:");
    let count = |bracket| own.iter().filter(|word| word.is(bracket)).count();
    let is_sum =
        own.len() > 3 && own.iter().any(Token::has_hole) && count("(") > 0 && count("(") == count(")");
    is_sum.then_some(own.len())
}

/// Up to the end of the sentence, or to the next order or aside.
fn phrase_length(line: &[Token]) -> usize {
    let ends = |at: usize| {
        let (word, rest) = (&line[at], &line[at + 1..]);
        let goes_on = opens_order(rest) && !rest[0].is_capital()
            || rest.after("then|so|which|because|otherwise").is_some();
        word.is(".|!") && rest.first().is_none_or(|next| !next.glued)
            || word.is("(") && !word.glued && !is_query(line)
            || word.is_lower("then")
            || !word.is_capital() && line[at..].after(OVER).is_some()
            || word.is_lower(",|;|and|-|–|—") && (rest.is_empty() && !word.is(";") || goes_on)
    };
    (1..line.len()).find(|&at| ends(at)).unwrap_or(line.len())
}

/// "{caller} - {message}".
fn is_joined_values(words: &[Token]) -> bool {
    words.len() > 2
        && words.len() % 2 == 1
        && words.iter().step_by(2).all(Token::has_hole)
        && words.iter().skip(1).step_by(2).all(|joint| joint.is("-|–|—|:|;|@"))
}

/// "DRAFT", "Total due": a few plain words that start with a capital, and name no key and no input.
fn is_bare_text(words: &[Token], tool: &Tool) -> bool {
    const NO_TEXT: &str = "enter|return|tab|esc|escape|space|ctrl|alt|shift|it|the|this|a|once|twice|again|there|here|\
        in|into|on|at|to|for|as|and|or|with|over|if|when|instead|underneath|below";
    let is_plain = |word: &Token| word.class == Class::Word && word.text.chars().all(char::is_alphabetic);
    let said = terms(&words.text());
    let is_input = |name: &String| {
        coverage(&said, &terms(name)) > 0.9 && !tool.instructions.contains(&format!("{{{name}}}"))
    };
    words.len() <= 3
        && words[0].is_capital()
        && words.iter().all(is_plain)
        && !words.has(NO_TEXT)
        && !tool.inputs.keys().any(is_input)
}

fn is_query(words: &[Token]) -> bool {
    words.len() > 2 && crate::words::listed("SELECT|UPDATE|INSERT|DELETE|CREATE|ALTER", &words[0].text)
}

/// It is more than a value with its field: "Meeting of {date}", but not "Date {date}" or "{date} in Date".
fn is_a_phrase(words: &[Token], lead_in: &[Token], tool: &Tool) -> bool {
    let names_field = words.windows(2).any(|pair| {
        pair[0].is_lower("in|into|as|under|at|on|over")
            && (pair[1].is_capital() || pair[1].class == Class::Quoted || pair[1].is("the|a|it|cell|cells"))
    });
    let is_pair = match words.split_last() {
        Some((value, label)) if value.has_hole() && !label.iter().any(Token::has_hole) => {
            label.len() <= 3
                && label.last().is_none_or(|last| !last.is_lower("of|by|on|for|to|at|until|from"))
        }
        _ => words.iter().filter(|word| word.is(":")).count() > 1 || words.len() < 2,
    };
    let is_marked = match lead_in {
        _ if words.iter().any(|word| word.class == Class::Quoted)
            && !lead_in.has(TEXTS)
            && !words.has("=") =>
        {
            false
        }
        [] => {
            words[0].is_capital() && !is_pair && words.iter().any(Token::has_hole)
                || is_joined_values(words)
                || is_bare_text(words, tool)
                || is_query(words)
        }
        [_colon] => {
            let is_one_text = !words[0].is_solid() || words.len() > 2 && !words.has(",|and|in|into");
            words.len() > 1 && is_one_text && words.iter().any(Token::has_hole)
        }
        _ => lead_in.has(TEXTS),
    };
    is_marked && words[0].class != Class::Quoted && (!names_field || lead_in.has(TEXTS))
}
