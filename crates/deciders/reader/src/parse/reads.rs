//! Reads the clauses that take a value off the page.

use super::lexicon::harmless;
use super::names::Names;
use super::tokens::{Token, Tokens};
use crate::plan::Command;
use crate::words::slug;

const RESULT: &str = "the output|the result|output|the answer|an output|your answer";

impl Names<'_> {
    /// Parts "the claim number as claim_number" into the thing and its name.
    pub fn split_name<'t>(&self, words: &'t [Token]) -> (&'t [Token], Option<String>) {
        let words =
            words.without_tail("back|to me|for later|for the sheet|in the sheet|in the spreadsheet|down");
        for (thing, name) in words.splits("as|into|in|to|under|>").into_iter().rev() {
            if name.are(RESULT) {
                return (thing, None);
            }
            let bare = name.without_lead("the|output|variable|a").without_tail("output|column");
            let written = self.canonical(bare.text().trim_matches(['{', '}']));
            if self.tool.outputs.contains_key(&written)
                && (words[thing.len()].is("as|into|>") || bare.len() == 1 && !bare[0].is_capital())
            {
                return (thing, Some(written));
            }
            if words[thing.len()].is("as")
                && !bare.is_empty()
                && bare.len() <= 3
                && !super::lexicon::hedged(bare)
            {
                let is_format = bare.are("shown|displayed|text|number|list|table|it appears|json|date");
                return (
                    thing,
                    (!is_format).then(|| self.output_called(&written).unwrap_or_else(|| slug(&written))),
                );
            }
        }
        (words, None)
    }

    /// A read of "it" has an empty name, or an empty phrase, until it is joined to the read before it.
    pub fn read(&self, clause: &[Token], words: &[Token]) -> Option<Command> {
        // "We need a new claim" and "we get about forty" only tell.
        if words.after("a new|about|around|lots|loads").is_some() {
            return None;
        }
        // "Note that the box is ticked" only tells.
        if clause[0].is("note|remember")
            && words.after("that").is_some_and(|rest| rest.has("is|are|has|will|starts|comes"))
        {
            return None;
        }
        let (thing, name) = match words.after("it|that|this") {
            Some([name]) if clause[0].is("call|name") => {
                (&words[..1], Some(self.canonical(name.text.trim_matches(['{', '}']))))
            }
            _ if clause[0].is("call|name") => return None,
            _ => self.split_name(words),
        };
        if thing.are("it|that|this|them|that value|this value|that number") {
            return Some(Command::Read { what: Default::default(), name: name.unwrap_or_default() });
        }
        let thing = thing
            .after("what is on|what is in|what's on|what's in|whatever is in|whatever is on|how")
            .filter(|_| self.is_in_app && words.after("how many|how much").is_none())
            .unwrap_or(thing);
        let thing = thing.without_lead(
            "the value of|the text of|the contents of|the value in|the text in|what|all of|all|every|each",
        );
        let thing = thing
            .before("shows|says|contains|displays|reads|holds")
            .filter(|_| words[0].is("what|how"))
            .unwrap_or(thing);
        let thing = thing.without_tail("from all pages|across all pages|on all pages|on every page|from every page|across pages|from all the pages");
        let thing =
            thing.without_tail("in bold|in big letters|in large type|in green").without_tail("shown|printed");
        // "The value next to Claim number" is the claim number.
        let thing = thing
            .without_lead("the|whatever|is|it|says")
            .after("value|text|number|code|reference|figure")
            .and_then(|rest| {
                rest.without_lead("shown|displayed|given|that|appears|is")
                    .after("next to|beside|after|under|below|for|labelled|labeled|against|to the right of")
            })
            .filter(|label| !label.iter().any(Token::has_hole) && self.output_called(&label.text()).is_some())
            .unwrap_or(thing);
        let unbraced: Vec<Token>;
        let thing = match thing {
            [hole] if hole.has_hole() => {
                unbraced = vec![Token::implied(hole.text.trim_matches(['{', '}']), hole)];
                &unbraced
            }
            _ => thing,
        };
        let what = self.phrase(thing).filter(|_| !thing[0].is_lower("to"))?;
        let labels = || what.readings.iter().rev().map(|reading| reading.label.to_string());
        let name = name.or_else(|| labels().find_map(|label| self.output_called(&label)));
        // "Take the first offer" and "keep the defaults" read nothing.
        if name.is_none()
            && clause[0].is("take|keep|pull|list|store|report|send|give|tell|show|let|pick")
            && (self.tool.outputs.is_empty() || !harmless(thing) || clause[0].is("keep|take|pick"))
        {
            return None;
        }
        let name = name.or_else(|| labels().map(|label| slug(&label)).find(|name| !name.is_empty()))?;
        Some(Command::Read { what, name })
    }

    /// Reads in other words: "write it down", "put the number in claim_number", "output: total".
    pub fn loose_read(&self, tokens: &[Token]) -> Option<Command> {
        if let Some(thing) = tokens.after("write|jot|take|put").and_then(|rest| rest.before("down")) {
            return self.read(&[Token::implied("read", &tokens[0])], thing);
        }
        let is_named = |rest: &&[Token]| {
            rest.last().is_some_and(|last| last.text.contains('_')) && self.split_name(rest).1.is_some()
        };
        let stored = tokens.after("put|write|enter").filter(is_named);
        let declared = tokens
            .after("output :|outputs :|result :|return :")
            .or(tokens.before("is the output|is the result"));
        let is_pointed = tokens.splits(">").pop().is_some_and(|(thing, name)| {
            super::lexicon::verb(thing).is_none()
                && matches!(name, [hole] if hole.has_hole())
                && self.split_name(tokens).1.is_some_and(|name| !self.is_input(&name))
        });
        self.read_as_output(stored.or(declared).or(is_pointed.then_some(tokens))?)
    }

    /// For verbs that read only when an output is named: "save the total as total".
    pub fn read_as_output(&self, words: &[Token]) -> Option<Command> {
        let command = self.read(&[Token::implied("read", words.first()?)], words)?;
        let Command::Read { name, what } = &command else { return None };
        let (_, given) = self.split_name(words);
        let is_named = given.is_some() || crate::words::terms(&what.label()) == crate::words::terms(name);
        (is_named && self.tool.outputs.contains_key(name)).then_some(command)
    }
}
