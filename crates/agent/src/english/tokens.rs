//! A text as runs of letters and signs, each with its place and the mark that follows it.

use super::words;

const MOST_TOKENS: usize = 1500;

#[derive(Debug, Clone)]
pub(crate) struct Token<'a> {
    /// Without its quotes and the marks around it.
    pub text: &'a str,
    pub words: Vec<String>,
    /// In bytes, with its quotes and marks.
    pub start: usize,
    pub end: usize,
    pub is_quoted: bool,
    /// One of `, ; : . ? !` or a line break. An equals sign counts as a colon, and a dash as a semicolon.
    pub mark: Option<char>,
}

impl Token<'_> {
    /// Its word, if it is just one.
    pub fn word(&self) -> &str {
        match &self.words[..] {
            [word] if !self.is_quoted => word,
            _ => "",
        }
    }

    pub fn has_digit(&self) -> bool {
        self.text.contains(|c: char| c.is_ascii_digit())
    }

    pub fn is_capitalised(&self) -> bool {
        self.text.starts_with(char::is_uppercase)
    }

    pub fn ends_sentence(&self) -> bool {
        matches!(self.mark, Some('.' | '?' | '!' | ';' | '\n'))
    }
}

pub(crate) fn tokens(text: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut at): (Vec<Token<'_>>, usize) = (Vec::new(), 0);
    while let Some(gap) = text[at..].find(|c: char| !c.is_whitespace()).filter(|_| tokens.len() < MOST_TOKENS)
    {
        if let Some(last) = tokens.last_mut().filter(|_| text[at..at + gap].contains('\n')) {
            last.mark = last.mark.filter(|mark| matches!(mark, '?' | ':')).or(Some('\n'));
        }
        let token = first_of(text, at + gap);
        at = token.end;
        match tokens.last_mut() {
            _ if token.is_quoted || token.text.contains(char::is_alphanumeric) || token.text == "&" => {
                tokens.push(token)
            }
            Some(last) if matches!(token.text, "-" | "–" | "—" | "--") => {
                last.mark = last.mark.or(Some(';'))
            }
            _ if matches!(token.text, "$" | "€" | "£") => tokens.push(token),
            Some(last) => last.mark = last.mark.or(token.mark),
            None => {}
        }
    }
    tokens
}

fn first_of(text: &str, start: usize) -> Token<'_> {
    let rest = &text[start..];
    let run = |from: usize| rest[from..].find(char::is_whitespace).map_or(rest.len(), |end| from + end);
    let (own, tail, is_quoted) = match quotation(rest) {
        Some((inner, after)) => {
            let tail = &rest[after..run(after)];
            (inner, after..after + tail.find(|c| !",;:.?!)}".contains(c)).unwrap_or(tail.len()), true)
        }
        None => {
            let whole = &rest[..run(0)];
            let label = whole.find([':', '=']).filter(|at| {
                let is_name = whole[..*at].chars().all(|c| c.is_alphabetic() || c == '_');
                is_name && !whole[*at..].starts_with("://")
            });
            let whole = label.map_or(whole, |at| &whole[..=at]);
            let body = whole.trim_end_matches([',', ';', ':', '=', '.', '?', '!', ')', ']', '>', '"', '”']);
            (body.trim_start_matches(['(', '[', '<', '#', '"', '“']), body.len()..whole.len(), false)
        }
    };
    let mark =
        rest[tail.clone()].chars().find(|c| ",;:=.?!".contains(*c)).map(|c| if c == '=' { ':' } else { c });
    let is_short_form =
        mark == Some('.') && super::among("mr mrs ms dr no nr ref st e.g i.e", &own.to_lowercase());
    Token {
        text: own,
        words: words(own),
        start,
        end: start + tail.end,
        is_quoted,
        mark: mark.filter(|_| !is_short_form),
    }
}

/// What is between the quotes, and where they end.
fn quotation(text: &str) -> Option<(&str, usize)> {
    let pairs = [('"', '"'), ('“', '”'), ('\'', '\''), ('‘', '’'), ('`', '`')];
    let (open, close) = pairs.into_iter().find(|(open, _)| text.starts_with(*open))?;
    let inside = &text[open.len_utf8()..];
    let closes = |at: &usize| !inside[at + close.len_utf8()..].starts_with(char::is_alphanumeric);
    let end = inside.match_indices(close).map(|(at, _)| at).find(closes)?;
    Some((&inside[..end], open.len_utf8() + end + close.len_utf8()))
}
