//! Reads what comes ahead of the first deed: titles, an introduction, and the site's address.

use super::Parser;
use super::gist::cuts;
use super::lexicon::{self, Verb};
use super::sentence::unpadded;
use super::stakes::{self, CONDITIONS, DENIALS, FILING};
use super::talk;
use super::tokens::{Class, Token, Tokens};
use crate::plan::{Command, Step};

impl Parser<'_> {
    /// Ahead of the site's address, words that set no rule and work no control only say what the job is.
    pub fn introduces(&self, words: &[Token]) -> bool {
        if !self.opens_later
            || self.last_deed().is_some()
            || words.iter().any(|word| word.class == Class::Address)
        {
            return false;
        }
        let is_order = cuts(words).iter().any(|cut| {
            lexicon::verb(unpadded(&words[cut.start..cut.end])).is_some_and(|(verb, object)| {
                matches!(
                    verb,
                    Verb::Click
                        | Verb::Choose
                        | Verb::Tick
                        | Verb::Untick
                        | Verb::Search
                        | Verb::Verify
                        | Verb::Check
                        | Verb::Leave
                ) && !object.is_empty()
                    && object.after("these steps|the steps|this|these").is_none()
                    || verb == Verb::SignIn
                    || verb == Verb::Foreign && !words.has("each|every|following|this|these")
            })
        });
        !is_order && self.sets_no_rule(words)
    }

    fn sets_no_rule(&self, words: &[Token]) -> bool {
        let is_pair =
            words.splits(":|=").first().is_some_and(|(label, _)| self.names.value_called(label).is_some());
        // A title may bear a number, a date or its approver.
        let is_sentence = cuts(words).iter().any(|cut| {
            let part = &words[cut.start..cut.end];
            (talk::is_statement(part)
                || lexicon::verb(part).is_some()
                || part.has("over|under|above|below|in"))
                && {
                    let own: Vec<Token> = part
                        .iter()
                        .filter(|word| !word.is("today|today's|yesterday|tomorrow|by|hand"))
                        .cloned()
                        .collect();
                    stakes::are_high(&own)
                }
        });
        !is_pair
            && !is_sentence
            && !words.iter().any(Token::has_hole)
            && (!words.has(CONDITIONS) || talk::is_courtesy(words))
            && !stakes::restricts(words)
            && !talk::sets_rule(words)
            && !(words.has(DENIALS) && words.has(FILING) && !talk::waives_asking(words))
            && !self.names.gives_value(words)
    }

    /// The first address is opened, whatever is said around it. Gives the rest of the sentence.
    pub fn opens_site<'t>(&mut self, words: &'t [Token], steps: &mut Vec<Step>) -> Option<&'t [Token]> {
        let at = words.iter().position(|word| word.class == Class::Address)?;
        let is_first =
            self.so_far.iter().all(|step| matches!(step.command, Command::Remark | Command::SignIn(_)));
        let cuts = cuts(words);
        let own = cuts.iter().find(|cut| cut.end > at)?;
        let (lead, tail) = (&words[..at], &words[at + 1..own.end]);
        let is_idle = |words: &[Token]| !words.has("click|press|select|choose|password|not|never|don't");
        let is_bare = !tail.iter().any(Token::is_solid)
            && !tail.has("as")
            && talk::is_inert(&tail.iter().filter(|word| !word.is("if")).cloned().collect::<Vec<_>>());
        let is_signing_in =
            words[..own.end].has("sign in|log in|login|log on|sign into|log into|signs in|logs in");
        // "File a claim for {customer} at ADDRESS" only says what the job is.
        let is_goal =
            lexicon::verb(unpadded(lead)).is_some_and(|(verb, _)| matches!(verb, Verb::Named | Verb::Submit));
        let unnamed: Vec<Token> = lead.iter().filter(|word| !(is_goal && word.has_hole())).cloned().collect();
        // "Whenever a return comes in" says when the job is done, unless it tests the row.
        let occasion = unnamed.after("whenever").filter(|rest| self.names.mentioned(rest).is_empty());
        let is_sound = is_idle(lead)
            && is_idle(tail)
            && is_bare
            && (is_signing_in || !tail.has("if"))
            && self.sets_no_rule(occasion.unwrap_or(&unnamed).without_tail("go to|goes to|:"));
        if !is_first || !is_sound {
            return None;
        }
        if !self.by_grammar(&words[own.start..own.end], true, steps) {
            self.push(&words[..own.end], Command::Open(self.names.template(&words[at].text)), steps);
            if is_signing_in {
                self.push(&words[..own.end], Command::SignIn(Default::default()), steps);
            }
        } else if own.start > 0 {
            let opening = steps.iter().rposition(|step| matches!(step.command, Command::Open(_)));
            steps.insert(opening.unwrap_or(steps.len()), self.step(&words[..own.start], Command::Remark));
        }
        Some(words[own.end..].without_lead(",|;|-|–|—|:"))
    }
}
