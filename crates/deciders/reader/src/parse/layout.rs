//! Finds the list items and sentences, and how they nest.

use super::lexicon::{self, LEAD_FILLER};
use super::tokens::{Class, Token, Tokens};

/// A list item or a line of prose, with the items indented beneath it.
pub(super) struct Item<'t> {
    pub sentences: Vec<&'t [Token]>,
    pub beneath: Vec<Item<'t>>,
}

struct Line<'t> {
    tokens: &'t [Token],
    /// Greater for what is nested further in.
    depth: (usize, bool),
    is_listed: bool,
}

const ABBREVIATIONS: &str =
    "no|nr|ref|e.g|i.e|etc|approx|qty|amt|dept|cust|acct|tel|inc|ltd|co|mr|mrs|ms|dr|st|vs|p.o|inv";
const UNFINISHED: &str = "the|a|an|and|then|in|into|to|of|on|for|with|as|from|or|,|>|your|under|at|be";
/// A line shorter than this many bytes was ended on purpose.
const WRAPPED: usize = 45;
const DEEPEST: usize = 8;

pub(super) fn items<'t>(source: &str, tokens: &'t [Token]) -> Vec<Item<'t>> {
    let mut lines: Vec<(Line<'t>, usize)> = Vec::new();
    let mut start = 0;
    for row in tokens.chunk_by(|one, next| !source[one.span.end..next.span.start].contains('\n')) {
        let is_wrapped = start > 0
            && !tokens[start - 1].text.contains("://")
            && is_wrapped(source, tokens[start - 1].span.end);
        let marker = if is_wrapped && row[0].is(">") { 0 } else { marker_length(row) };
        let before = &source[..row[0].span.start];
        let indent = before.len() - before.rfind('\n').map_or(0, |at| at + 1);
        let is_bullet = marker > 0
            && !row[..marker].iter().any(|token| token.text.starts_with(|c: char| c.is_ascii_digit()));
        // "2.1" lies beneath "2."
        let is_bullet = is_bullet || marker > 0 && row[0].key.contains('.');
        let end = start + row.len();
        match lines.last_mut() {
            Some((last, from)) if marker == 0 && (runs_on(last, row, indent) || is_wrapped) => {
                last.tokens = &tokens[*from..end]
            }
            _ => {
                let line = Line { tokens: &row[marker..], depth: (indent, is_bullet), is_listed: marker > 0 };
                lines.push((line, start + marker));
            }
        }
        start = end;
    }
    let lines: Vec<Line> = lines.into_iter().map(|(line, _)| line).collect();
    nest(&lines, DEEPEST)
}

fn nest<'t>(mut lines: &[Line<'t>], levels: usize) -> Vec<Item<'t>> {
    let mut items = Vec::new();
    while let Some((line, rest)) = lines.split_first() {
        let inner =
            if levels == 0 { 0 } else { rest.iter().take_while(|next| next.depth > line.depth).count() };
        items.push(Item {
            sentences: sentences(line.tokens),
            beneath: nest(&rest[..inner], levels.saturating_sub(1)),
        });
        lines = &rest[inner..];
    }
    items
}

/// How many tokens make "1.", "2)", "(a)", "Step 3:" or a bullet.
fn marker_length(row: &[Token]) -> usize {
    let is_counter = |token: &Token| {
        let digits = token.key.trim_end_matches(|c: char| c.is_ascii_lowercase());
        token.class == Class::Word
            && token.key.len() <= 4
            && (token.key.len() == 1 && token.key.chars().all(|c| c.is_ascii_alphanumeric())
                || token.is("ii|iii|iv")
                || !digits.is_empty()
                    && token.key.len() - digits.len() <= 1
                    && digits.chars().all(|c| c.is_ascii_digit() || c == '.'))
    };
    let is_figure = |token: &Token| is_counter(token) && token.key.starts_with(|c: char| c.is_ascii_digit());
    match row {
        // A chat's "[14:02] Ana:".
        [time, _, mark, ..] if time.class == Class::Quoted && time.text.contains(':') && mark.is(":") => 3,
        [step, counter, mark, ..] if step.is("step|(") && is_counter(counter) && mark.is(".|)|:|-|–|—") => {
            3
        }
        [step, counter, ..] if step.is("step") && is_counter(counter) => 2,
        [counter, mark, ..]
            if is_counter(counter) && mark.is(".|)") || is_figure(counter) && mark.is(":|-|–") =>
        {
            2
        }
        [counter, rest @ ..]
            if is_figure(counter)
                && (lexicon::verb(rest).is_some()
                    || counter.key.contains('.') && rest.first().is_some_and(Token::is_capital)) =>
        {
            1
        }
        [bullet, tick, ..]
            if bullet.is("-|*") && tick.class == Class::Quoted && tick.text.trim().is_empty() =>
        {
            2
        }
        [tick, ..] if tick.class == Class::Quoted && tick.text.trim().is_empty() => 1,
        [bullet, ..] if bullet.is("-|--|*|•|·|◦|▪|–|—|+|>|☐|□|✓|✔") => 1,
        _ => 0,
    }
}

/// The line that ends at `end` was broken only because it was full, in prose whose sentences have full stops.
pub(super) fn is_wrapped(source: &str, end: usize) -> bool {
    let line = source[..end].rsplit('\n').next().unwrap_or_default();
    let Some(rest) = source[end..].trim_start_matches([' ', '\r']).strip_prefix('\n') else { return false };
    let next = rest.lines().next().unwrap_or_default().trim_start();
    let word = next.split(' ').next().unwrap_or_default();
    let is_marker = word.len() <= 3
        && !word.ends_with(|last: char| last.is_alphanumeric() || ">→,".contains(last))
        && !word.starts_with(char::is_alphabetic)
        || word.len() == 2 && word.ends_with(['.', ')'])
        || word == "Step";
    let is_full = line.len() + word.len() >= if next.starts_with(char::is_lowercase) { 70 } else { 95 };
    let has_stop = rest.lines().take(2).any(|line| line.trim_end().ends_with('.') || line.contains(". "));
    is_full
        && has_stop
        && !is_marker
        && !line.ends_with(['.', '!', '?'])
        && (!line.ends_with(':') || line.len() >= 95)
        && line.contains(char::is_uppercase)
}
/// Whether a row with no marker is the rest of a sentence that was wrapped.
fn runs_on(last: &Line, row: &[Token], indent: usize) -> bool {
    let Some(end) = last.tokens.last().filter(|end| end.line + 1 >= row[0].line) else { return false };
    let is_last_step =
        row.without_tail(".").are("save|submit") && last.tokens.before("type in|key in|fill in").is_some();
    if is_last_step || last.tokens[0].key.starts_with('#') {
        return false;
    }
    if end.is(":") {
        return row[0].class == Class::Address;
    }
    let opens_clause = lexicon::verb(row.without_lead(LEAD_FILLER)).is_some()
        || row.has(":|=")
        || row[0].is("if|otherwise|don't|never");
    let wants_object = lexicon::verb(std::slice::from_ref(end)).is_some_and(|(verb, _)| {
        !matches!(
            verb,
            lexicon::Verb::Submit
                | lexicon::Verb::Named
                | lexicon::Verb::SignIn
                | lexicon::Verb::Accept
                | lexicon::Verb::Search
        )
    }) && !end.is_capital();
    let is_finished_by_particle = last
        .tokens
        .before("sign in|log in|log on|sign on|it in|getting in|logging in|signing in|filling in|booking in")
        .is_some()
        && (opens_clause || row[0].is_capital() || row.has(">|/"));
    end.is_lower(UNFINISHED) && !is_finished_by_particle
        || end.is_lower("press|hit") && row[0].is("enter|return|save|open|delete")
        || wants_object && !opens_clause
        || last.is_listed && indent > last.depth.0 && (!opens_clause || end.is("."))
        || !end.is(".|!|?")
            && end.span.end - last.tokens[0].span.start >= WRAPPED
            && !opens_clause
            && !last.tokens.has(">|/")
            && !row.has(">")
            && (end.class != Class::Address || row[0].is("and|then"))
            && last.tokens.iter().any(Token::is_capital)
            && !row[0].is_capital()
            && row[0].class != Class::Address
}

fn sentences(tokens: &[Token]) -> Vec<&[Token]> {
    let (mut found, mut start, mut depth) = (Vec::new(), 0, 0_usize);
    for (at, token) in tokens.iter().enumerate() {
        depth = (depth
            + usize::from(token.key == "(" && tokens[at..].iter().take(60).any(|later| later.key == ")")))
        .saturating_sub(usize::from(token.key == ")"));
        let rest = &tokens[at + 1..];
        let is_short_form = at > 0
            && tokens[at - 1].is(ABBREVIATIONS)
            && token.key == "."
            && rest
                .first()
                .is_some_and(|next| !next.is_capital() || tokens[at - 1].is("e.g|i.e|mr|mrs|ms|dr|p.o"));
        let is_in_label = token.is("?|!") && rest.first().is_some_and(|next| !next.is_capital());
        let is_stop = token.is(".|!|?") && depth == 0 && !is_short_form && !is_in_label;
        // As in: Click "Save." Then…
        let is_quoted_stop = token.class == Class::Quoted
            && (token.text.ends_with('.')
                || token.text.ends_with('?') && tokens[start..at].has("asks|says|warns"))
            && rest.first().is_some_and(Token::is_capital);
        if is_stop || is_quoted_stop {
            found.push(&tokens[start..at + usize::from(is_quoted_stop)]);
            start = at + 1;
        }
    }
    found.push(&tokens[start..]);
    // A list on one line leaves its numbers behind as sentences.
    found.retain(|sentence| match sentence {
        [] => false,
        [only] => only.key.parse::<u8>().is_err(),
        _ => true,
    });
    found
        .into_iter()
        .map(|sentence| match sentence {
            [figure, mark, rest @ ..] if figure.key.parse::<u8>().is_ok() && mark.is(")") => rest,
            _ => sentence,
        })
        .filter(|sentence| !sentence.is_empty())
        .collect()
}
