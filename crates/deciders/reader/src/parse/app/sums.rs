//! Reads a sum that a calculator is to work out, as the keys for it.

use super::super::names::Names;
use super::super::tokens::{Token, Tokens};
use super::tasks::button_or_key;
use super::{key, typing};
use crate::plan::Command;

const OPERATORS: &[(&str, &str)] =
    &[("+|plus", "+"), ("-|−|minus", "-"), ("*|×|x|times|multiplied by", "*"), ("/|÷|divided by|over", "/")];
const SHOWN: &str =
    "it|it out|the display|the screen|the calculator|the last sum|whatever is there|what's there";
/// A verb, the word between its figures, and its sign.
const VERBS: &[(&str, &str, &str)] = &[
    ("multiply", "by|and|with", "*"),
    ("divide", "by", "/"),
    ("add|add up|add together", "and|to|,", "+"),
    ("subtract|take", "from", "-"),
];

fn figure(words: &[Token]) -> Option<(&str, &[Token])> {
    let (first, rest) = words.split_first()?;
    (first.has_hole() || first.text.parse::<f64>().is_ok()).then_some((&first.text, rest))
}

impl Names<'_> {
    pub(super) fn sum(&self, words: &[Token]) -> Option<Vec<Command>> {
        let is_calculator = |app: &String| {
            ["culator", "qalc", "kcalc", "xcalc"].iter().any(|part| app.to_lowercase().contains(part))
        };
        let own =
            VERBS.iter().find_map(|(verb, between, sign)| Some((words.after(verb)?, (*between, *sign))));
        let calculates = || self.tool.apps().iter().any(is_calculator);
        let cleared = words.without_lead("always").after("clear|reset");
        if cleared.is_some_and(|thing| thing.are(SHOWN)) && calculates() {
            return Some(vec![button_or_key(&words[0], &["AC", "Clear", "C"], "Escape")]);
        }
        // "Multiply by 12" and "times 12" go on from what is shown.
        let spoken = || OPERATORS.iter().find_map(|(list, sign)| Some((words.after(list)?, ("", *sign))));
        if let Some((rest, (between, sign))) = own.or_else(spoken).filter(|_| calculates())
            && let Some((next, [])) = figure(rest.without_lead(between))
        {
            return Some(vec![typing(self.template(&format!("{sign}{next}")))]);
        }
        let typed = words.after("type|type in|enter|key in");
        let has_equals = words.before("=|equals").is_some();
        let rest = own.map(|(rest, _)| rest).or(typed).or(words.after("work out|calculate|compute|do"));
        let rest = rest
            .or((has_equals || words.len() > 2 && words[0].has_hole()).then_some(words))?
            .without_tail("=|equals");
        let (first, mut rest) = figure(rest).filter(|_| calculates())?;
        let mut parts = vec![first];
        while !rest.is_empty() {
            let mut operators = OPERATORS.iter().copied().chain(own.map(|(_, operator)| operator));
            let (after, sign) = operators.find_map(|(list, sign)| Some((rest.after(list)?, sign)))?;
            let (next, after) = figure(after)?;
            parts.extend([sign, next]);
            rest = after;
        }
        if words.has("from") {
            parts.reverse();
        }
        let is_whole = parts.len() > 1 && (parts.len() == 3 || !words.has("from"));
        is_whole.then(|| {
            [typing(self.template(&parts.concat()))]
                .into_iter()
                .chain((typed.is_none() && !words[0].has_hole() || has_equals).then(|| key("Enter")))
                .collect()
        })
    }
}
