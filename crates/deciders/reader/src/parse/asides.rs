//! Reads the pieces around the steps: an account, advice, and a wish for an output.

use super::Parser;
use super::filling::SHEET;
use super::gist::cuts;
use super::lexicon::{self, LEAD_FILLER, NEGATIONS};
use super::sentence::Chunk;
use super::stakes::{self, CONDITIONS, FILING};
use super::talk;
use super::tokens::{Token, Tokens};
use crate::plan::{Command, Phrase, Template};
use crate::words::{coverage, terms};

impl Parser<'_> {
    /// "Using our partner login", "usual account", just after the site is opened.
    pub fn account_named(&self, words: &[Token]) -> Option<Command> {
        let who = words.without_lead("using|with|use");
        let is_account = who.len() <= 4
            && who.before("login|account|credentials|log-in|sign-in|login details").is_some()
            && who.after("the|our|your|my|usual|saved|stored|same|normal|shared").is_some()
            && matches!(self.last_deed(), Some(Command::Open(_) | Command::SignIn(_)));
        is_account.then(|| self.names.sign_in(&[&[Token::implied("with", &words[0])], who].concat()))?
    }

    /// The last resorts for one clause.
    pub fn single(&self, words: &[Token], is_preamble: bool) -> Option<Command> {
        let bare = words.without_lead(LEAD_FILLER);
        let is_calming =
            words.after("don't worry|do not worry|no worries|it doesn't matter|never mind").is_some()
                || words.after(NEGATIONS).is_some() && words.has("again even if|twice even if");
        let is_alternative = words.after("rather than|instead of").is_some()
            && !words.has(FILING)
            && self.last_deed().is_some();
        if is_alternative && !words.has(CONDITIONS) || is_calming && !stakes::are_high(words) {
            return Some(Command::Remark);
        }
        let foretells = words.after("if it worked|if it works|if that worked|if all goes well|if all went well|if it goes through|if it went through|if successful").is_some_and(|sight| self.names.is_idle_statement(sight, false));
        if foretells {
            return Some(Command::Remark);
        }
        if !talk::is_inert(words) {
            return None;
        }
        if let Some(rest) = bare.after(NEGATIONS).or_else(|| words.after(NEGATIONS)) {
            let is_once = rest.has("twice|again|more than once|double-click|a new one|new ones")
                || rest.after("ask|check with|wait for me|run it past|bother").is_some();
            return (is_once || !rest.has(FILING) && !rest.has("enter|add|include|before|without|when|do"))
                .then_some(Command::Remark);
        }
        let is_advice = bare
            .after("watch out|look out|be careful|careful|beware|mind|notice|pay attention|heads up")
            .is_some_and(|rest| !rest.has("to|not") && !talk::sets_rule(rest));
        let explains = words.after("so|so that").is_some() && lexicon::verb(bare).is_none()
            || lexicon::is_purpose(words);
        (is_advice
            || self.introduces(words)
            || explains
            || self.names.is_idle_statement(words, is_preamble)
                && super::voice::imperative(words).is_none_or(|(_, is_urged)| !is_urged)
                && !words.has("clicked|pressed|then selected|then chosen|then opened"))
        .then_some(Command::Remark)
    }

    /// "Claim no. back to sheet": a jotted line that only names an output.
    pub fn bare_output(&self, words: &[Token]) -> Option<Command> {
        let mut own = words.to_vec();
        own.retain(|word| {
            !word.is("log|the|my|back|to|in|into|goes|output|result|>|=|:|.") && !word.is(SHEET)
        });
        let said = terms(&own.text());
        let is_named =
            |name: &&String| coverage(&terms(name), &said) > 0.9 && coverage(&said, &terms(name)) > 0.9;
        let name =
            self.names.tool.outputs.keys().find(is_named).filter(|name| !self.names.read.contains(name))?;
        // One word alone may be a link.
        (words.len() > 1
            && lexicon::verb(&own).is_none()
            && (own.len() < words.len() || !words[0].is_capital()))
        .then(|| read_of(name))
    }

    /// "The claim number is in bold, that's what I need back", "kindly retain it".
    pub fn wanted_output(&self, words: &[Token]) -> Option<Command> {
        const WANTING: &str = "need|want|note|noted|copy|copied|record|recorded|retain|retained|keep|kept|write|written|\
            jot|grab|get|read|report|reported|return|returned|give me|send me|tell me|let me know|let me have|save|\
            capture|captured|back to me|paste|put|pop|stick|add|log|share|bring|pass|take|store|after|i'd like|hang on to|hold on to";
        const OTHER_DEEDS: &str = "click|press|hit|submit|select|choose|tick|open|go|email|e-mail|print|search|field|box|enter|type";
        let said = terms(&words.text());
        let outputs = || self.names.tool.outputs.keys();
        let mut named = outputs().filter(|name| coverage(&terms(name), &said) > 0.9);
        let is_after_filing = self.has_just_filed()
            || matches!(self.last_deed(), Some(Command::WaitUntil(_)))
                && self.so_far.iter().any(|step| step.command.enters_data());
        let is_pronoun = (words.has("save the number|save the reference")
            || words.has("it|that|that's|this|which")
                && lexicon::verb(words.without_lead(LEAD_FILLER))
                    .is_none_or(|(_, object)| object.after("the").is_none()))
            && outputs().len() == 1
            && is_after_filing;
        let name = named
            .next()
            .or_else(|| outputs().next().filter(|_| is_pronoun))
            .filter(|_| named.next().is_none())?;
        let has_recipient = words.splits("to|with").iter().any(|(_, whom)| whom.after("me|us|the sheet|the spreadsheet|the row|be|it|you|note|write|copy|keep|record|know|make|have").is_none() && !whom.has(SHEET));
        let is_labelled = words.iter().skip(1).any(|word| {
            (word.is_capital() && !word.is("i|i'd|i'll") || word.is_solid())
                && coverage(&terms(&word.text), &terms(name)) < 0.9
        });
        let unbraced: Vec<Token> = words.iter().filter(|word| !word.has_hole()).cloned().collect();
        let opens_well = |part: &Chunk| {
            let part = words[part.start..part.end].without_lead(LEAD_FILLER);
            part.without_lead(super::voice::MODALS).after(WANTING).is_some()
                || talk::is_statement(part)
                || part.has("back to me")
                || part.after("make|which|the|don't forget|like|for|in").is_some()
                || part.is_empty()
        };
        let is_wanted = words.has(WANTING)
            && !words.has(OTHER_DEEDS)
            && !words.has("not|never|no")
            && !has_recipient
            && !is_labelled
            && !words
                .splits("as")
                .iter()
                .any(|(thing, own)| own.len() == 1 && coverage(&terms(name), &terms(&thing.text())) < 0.9)
            && !words.has("row for|next to|beside|under")
            && !words.are("save it")
            && talk::is_inert(&unbraced)
            && cuts(words).iter().all(opens_well);
        let is_read = self.names.read.contains(name)
            || !is_after_filing && self.last_deed().is_none() && self.opens_later;
        is_wanted.then(|| if is_read { Command::Remark } else { read_of(name) })
    }
}

pub(super) fn read_of(output: &str) -> Command {
    Command::Read {
        what: Phrase::labelled(Template::text(output.replace('_', " "))),
        name: output.to_owned(),
    }
}
