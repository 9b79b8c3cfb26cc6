//! Puts a value in the place of the words that recall it: "the total you read", "the file you just saved".

use super::super::Parser;
use super::super::smoothing::spanning;
use super::super::tokens::{Class, Token, Tokens};
use super::marks::merged;
use crate::plan::Command;
use crate::words::{coverage, terms};

const TYPING: &str = "type|enter|write|put|add|replace|key in";
const FIGURES: &str = "result|answer|figure|number|total|value|amount";
const READ: &str =
    "you read|you just read|you have just read|that you read|that you just read|you noted|you just noted";
const MADE: &str =
    "you just saved|you just made|you just created|you just exported|you saved|that you just saved";
const ONWARD: &str = ",|.|and|then|in|into|on|at|underneath|below|there";
const SPELLED: [(&str, &str); 3] =
    [("a comma", ","), ("a space", " "), ("a comma and a space|a comma , a space", ", ")];

impl Parser<'_> {
    pub(super) fn with_values_named(&self, words: &[Token]) -> Vec<Token> {
        let (mut named, mut rest) = (Vec::<Token>::new(), words);
        while let Some((word, next)) = rest.split_first() {
            let found = self.value_read(&named, rest).or_else(|| self.file_saved(rest));
            let (token, after) = found.unwrap_or((word.clone(), next));
            named.push(token);
            rest = after;
        }
        as_one_text(named)
    }

    /// The value that a sentence about typing calls by a noun, and the words after that noun.
    fn value_read<'t>(&self, before: &[Token], words: &'t [Token]) -> Option<(Token, &'t [Token])> {
        let own = words.after("the|that").filter(|_| before.has(TYPING))?;
        before.before(TYPING).or(before.before("followed by|and|then|,|with"))?;
        let length = own.iter().take_while(|word| !word.is(ONWARD) && !word.is("you|that")).count();
        let (noun, rest) = own.split_at(length);
        if !(1..=2).contains(&length)
            || noun.iter().any(|word| word.is_capital() || word.is_solid() || word.class == Class::Mark)
        {
            return None;
        }
        let after = rest.after(READ).unwrap_or(rest);
        let fits = |name: &&String| coverage(&terms(&noun.text()), &terms(name)) > 0.9;
        let is_an_input = self.names.tool.inputs.keys().any(|name| fits(&name));
        let is_any = noun.are(FIGURES) || after.len() < rest.len() || before.before("followed by").is_some();
        let mut names: Vec<&String> = self.names.read.iter().filter(fits).collect();
        names.extend(self.names.read.iter().filter(|_| is_any).take(if names.is_empty() { 2 } else { 0 }));
        let [name] = names[..] else { return None };
        // In "the total, {total}", the value is given.
        let is_over = after.first().is_none_or(|next| next.is(ONWARD))
            && !after.without_lead(",").first().is_some_and(Token::is_solid);
        (is_over && !is_an_input)
            .then(|| (spanning(&format!("{{{name}}}"), &words[..words.len() - after.len()]), after))
    }

    fn file_saved<'t>(&self, words: &'t [Token]) -> Option<(Token, &'t [Token])> {
        let (noun, after) = words
            .after("the")?
            .splits(MADE)
            .into_iter()
            .next()
            .filter(|(noun, _)| (1..=2).contains(&noun.len()))?;
        let path = self.so_far.iter().rev().find_map(|step| match &step.command {
            Command::File { path, saves: true } => Some(path),
            _ => None,
        })?;
        let own = merged(&words[..words.len() - after.len()], Class::Quoted, path.to_string());
        (!noun.has("folder")).then_some((own, after))
    }
}

/// `"Due by " followed by {day}` and "{name}, a comma and {phone}" are typed in one go.
fn as_one_text(mut words: Vec<Token>) -> Vec<Token> {
    let mut at = words.iter().position(|word| word.is(TYPING)).unwrap_or(words.len());
    while let Some(first) = words.get(at) {
        let rest = words[at + 1..].without_lead(",");
        let link = rest.after("followed by");
        let spelled = SPELLED
            .iter()
            .filter_map(|(list, text)| Some((link.unwrap_or(rest).after(list)?, *text)))
            .min_by_key(|(after, _)| after.len());
        let joint = spelled
            .map(|(after, text)| (after.without_lead(",|and|then|followed by"), text))
            .or(link.map(|after| (after, "")));
        match joint.filter(|_| first.is_solid()) {
            Some(([next, after @ ..], between)) if next.is_solid() && !super::marks::is_path(next) => {
                let end = words.len() - after.len();
                let whole =
                    merged(&words[at..end], Class::Quoted, format!("{}{between}{}", first.text, next.text));
                words.splice(at..end, [whole]);
            }
            _ => at += 1,
        }
    }
    words
}
