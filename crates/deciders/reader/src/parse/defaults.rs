//! What a piece of a sentence means when the grammar has no sure reading: the row's values, or talk.
//!
//! Invariant: words that hold a condition, a prohibition, a sum, a value or a deed get no default.

use super::Parser;
use super::filling::SHEET;
use super::harmless::{FORM, FUNCTION_WORDS, PRESSING, without_subject};
use super::lexicon::{self, LEAD_FILLER, Verb};
use super::stakes::{self, CONDITIONS, DENIALS, FILING};
use super::talk::{self, OBLIGATIONS};
use super::tokens::{Class, Token, Tokens};
use crate::plan::Command;

impl Parser<'_> {
    pub fn by_default(&self, words: &[Token]) -> Option<Command> {
        let words = &lower_if_shouted(words)[..];
        let is_filed = self.is_filed();
        if is_filed && let Some(read) = self.output_in(words) {
            return Some(read);
        }
        let is_in_form = self.last_deed().is_some() && !is_filed;

        if is_about_signing_in(words) {
            return Some(Command::Remark);
        }
        // "Express delivery", on a line of the form, may be a choice.
        let is_jotted = self.follows_entry()
            && words.len() <= 3
            && !self.source[..words[0].span.start].trim_end().ends_with([',', '('])
            && !words
                .iter()
                .any(|word| self.names.is_care(std::slice::from_ref(word)) || word.is(FUNCTION_WORDS));
        if is_jotted || !self.names.is_harmless(words, is_filed) {
            return None;
        }
        let order = without_subject(words);
        let is_entering = super::filling::is_entering(order) || words.has(OBLIGATIONS) || words.has(SHEET);
        let names_values = !self.names.mentioned(words).is_empty() || words.has(FORM) && words.has(SHEET);
        let has_hole = words.iter().any(Token::has_hole);
        match is_in_form && names_values && (is_entering || has_hole || self.follows_entry()) {
            true => Some(Command::FillForm),
            false => (!has_hole).then_some(Command::Remark),
        }
    }

    pub fn is_filed(&self) -> bool {
        self.has_just_filed() && self.has_entered()
    }

    /// "Smash Submit", "plain Save": a button's name after one unknown word, or after none, is pressed.
    pub fn named_button<'t>(&self, words: &'t [Token]) -> Option<&'t [Token]> {
        let words = words.without_lead(LEAD_FILLER);
        let is_lead = |word: &Token| {
            word.class == Class::Word
                && !word.has_hole()
                && !word.is(FUNCTION_WORDS)
                && !word.is(DENIALS)
                && !word.is("forget|beware|avoid|before|until|unless|if|when|once|than|except")
        };
        let label = if words.first()?.class == Class::Quoted {
            words
        } else {
            Some(&words[1..]).filter(|_| is_lead(&words[0]))?
        };
        let sends = crate::words::listed("submit|save", &label.first()?.text.to_lowercase())
            && label.without_tail("button").len() == 1;
        let leads_on = !self.has_entered()
            && self.last_deed().is_some()
            && label.len() <= 2
            && !words[0].is_capital()
            && !self.names.is_plain(&words[0])
            && crate::intent::of(&label.text()) != crate::intent::Intent::Decide
            && !talk::is_courtesy(words)
            && !talk::is_statement(words);
        let is_named = lexicon::verb(words).is_none()
            && (label[0].is_capital() || label[0].class == Class::Quoted)
            && !label.iter().any(Token::has_hole);
        (is_named && (sends && self.follows_entry() || leads_on)).then_some(label)
    }

    /// After the filing, whatever names an output wants it, unless it is to go to somebody else.
    pub fn output_in(&self, words: &[Token]) -> Option<Command> {
        let said = crate::words::terms(&words.text());
        let mut outputs = self.names.tool.outputs.keys();
        let name = outputs.find(|name| crate::words::coverage(&crate::words::terms(name), &said) > 0.9)?;
        let order = without_subject(words);
        let is_passed_on =
            matches!(lexicon::verb(order), Some((Verb::Foreign | Verb::Submit | Verb::Search, _)))
                && !words.has("me|us")
                && !words.has(SHEET);
        let is_used =
            words.has(PRESSING) || words.has("open|select|go to|link|field|box|emailed|sent|customer");
        let is_kept = !is_passed_on && !is_used && !stakes::are_high(words) && !words.has(CONDITIONS);
        let is_new = !self.names.read.contains(name) && !words.has(DENIALS);
        is_kept.then(|| if is_new { super::asides::read_of(name) } else { Command::Remark })
    }
}

/// A sign-in page that is in the way is dealt with in any case.
fn is_about_signing_in(words: &[Token]) -> bool {
    words.has("sign in|log in|login|sign-in|log-in|log on|signing in|logging in|signed in|logged in|logs in|signs in")
        && !words.has("password is|as|account|never|don't|do not")
        && !words.has(PRESSING)
        && !words.has(FILING)
        && !words.has("password|and|,|then")
        && !stakes::are_high(words)
        && !words.iter().skip(1).any(|word| word.is_solid() || word.is_capital())
}

/// "You should be logged in already, but if not, sign in".
pub(super) fn only_signs_in(words: &[Token]) -> bool {
    const WORDS: &str = "you|you're|you'll|it|should|will|may|might|be|are|aren't|already|still|automatically|probably|\
        logged in|signed in|logged out|signed out|log in|sign in|but|if|not|otherwise|so|then|just|please|do|asks|to|\
        need|have|again|first|,|;|-|–|(|)";
    words.has("if|otherwise")
        && words.has("log in|sign in")
        && !words.has("do not")
        && words.without_lead(WORDS).is_empty()
}

/// Where every letter is a capital, none marks a label.
fn lower_if_shouted(words: &[Token]) -> Vec<Token> {
    let is_shouted = words.len() > 2
        && words.iter().all(|word| word.is_solid() || !word.text.contains(char::is_lowercase));
    let lower = |word: &Token| match is_shouted && !word.is_solid() {
        true => Token { text: word.key.clone(), ..word.clone() },
        false => word.clone(),
    };
    words.iter().map(lower).collect()
}

/// A whole sentence about what the site does when something is amiss. A row that meets trouble stops and says so.
pub(super) fn foresees_trouble(words: &[Token]) -> bool {
    const TROUBLE: &str = "error|errors|rejects|rejected|reject|complains|complain|refuses|fails|goes wrong|\
        in red|turns red|goes red|was missed|\
        won't save|won't submit|won't accept|won't let|won't go|not in the list|isn't in the list|not listed|\
        isn't listed|can't find|cannot find|doesn't appear|doesn't load|doesn't work";
    const REMEDIES: &str =
        "add|create|choose|pick|select|use|enter|type|put|change|guess|delete|tick|untick|submit it|save it";
    words.has("if|otherwise|or|should|in case")
        && words.has(TROUBLE)
        && !words.has(PRESSING)
        && !words.has(REMEDIES)
        && !words.has("no error|no errors|unless|submit|save and|and save")
        && !stakes::are_high(words)
        && !words.iter().any(|word| word.has_hole() || word.class == Class::Address)
}
