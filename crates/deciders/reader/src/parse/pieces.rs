//! Reads a sentence that the grammar cannot, piece by piece: each is a step, the row's inputs, or talk.
//!
//! Invariant: unless every piece is one of these, the sentence stays as the grammar left it.

use super::Parser;
use super::filling::Filling;
use super::gist::{MOST_PIECES, cuts};
use super::lexicon::{self, LEAD_FILLER, NEGATIONS, Verb};
use super::sentence::{Chunk, unpadded};
use super::stakes::{CONDITIONS, FILING};
use super::talk;
use super::tokens::{Token, Tokens};
use crate::plan::{Command, Step, Way};

const BEFORE_FILING: &str = "before submitting|before saving|before you submit|before you save|\
    before submission|before submitting it|before you submit it|before saving it|before you send it";

impl Parser<'_> {
    pub fn piece_by_piece(&mut self, tokens: &[Token], steps: &mut Vec<Step>) -> bool {
        let cuts = cuts(tokens);
        // After a condition or a "not", a further deed may or may not fall under it.
        let (mut at, mut is_governed) = (0, false);
        while at < cuts.len() && cuts.len() <= MOST_PIECES {
            let joint = &tokens[at.checked_sub(1).map_or(0, |before| cuts[before].end)..cuts[at].start];
            let is_contrast = !joint.has("and|then|or")
                && tokens[..cuts[at].start].has(NEGATIONS)
                && !tokens[..cuts[at].start].has(CONDITIONS);
            is_governed &= !joint.has(";") && !is_contrast;
            let first = steps.len();
            let span = |end: usize| &tokens[cuts[at].start..cuts[end].end];
            let ends = || (at..cuts.len()).rev();
            let found = ends()
                .find(|&end| self.piece(span(end), joint, steps))
                .or_else(|| {
                    if let Some(label) = self.named_button(span(at)).filter(|_| !is_governed) {
                        let click = Token::implied("click", &span(at)[0]);
                        return self.by_grammar(&[&[click], label].concat(), false, steps).then_some(at);
                    }
                    // A subject may have several parts: "Acme and Acme Fasteners are…".
                    let is_subject = |cut: &Chunk| {
                        cut.end - cut.start <= 2 && lexicon::verb(&tokens[cut.start..]).is_none()
                    };
                    let (end, command) = (at..cuts.len())
                        .take_while(|&end| cuts[at..end].iter().all(is_subject))
                        .filter(|&end| end == at || talk::is_statement(span(end)))
                        .find_map(|end| Some((end, self.by_default(span(end))?)))?;
                    self.push(span(end), command, steps);
                    Some(end)
                })
                .or_else(|| {
                    ends().find(|&end| {
                        let is_label = span(end).iter().any(|word| word.is_capital() || word.is_solid());
                        self.by_grammar(&led(span(end), if is_label { joint } else { &[] }), false, steps)
                    })
                });
            let Some(end) = found else { return false };
            let fresh = || steps.iter().skip(first).map(|step| &step.command);
            if is_governed
                && !fresh()
                    .all(|command| matches!(command, Command::Remark | Command::Avoid(_) | Command::FillForm))
            {
                return false;
            }
            let words = unpadded(span(end));
            // "If A and B" must not lose B.
            let runs_on = cuts.get(end + 1).is_some_and(|next| {
                tokens[cuts[end].end..next.start].has("and|but")
                    && lexicon::verb(unpadded(&tokens[next.start..next.end])).is_none()
            });
            if runs_on
                && fresh().any(|command| {
                    matches!(command, Command::If { .. } | Command::WaitUntil(_) | Command::Check(_))
                })
                && words.has(CONDITIONS)
            {
                return false;
            }
            // A condition that only echoes an input ends where the form is sent.
            let is_echo = fresh()
                .all(|command| matches!(command, Command::FillForm | Command::Set { field: None, .. }))
                && cuts.get(end + 1).is_some_and(|next| tokens[next.start..next.end].has("submit|save"));
            is_governed |= words.after("if|unless|in case|otherwise").is_some()
                && !talk::is_moment(words)
                && !is_echo
                || cuts[at..=end].iter().any(|cut| {
                    let part = unpadded(&tokens[cut.start..cut.end]);
                    part.after(NEGATIONS).is_some() && !part.has("ask|worry|forget|check with|again|twice")
                })
                || fresh().any(|command| matches!(command, Command::ForEach { .. }));
            at = end + 1;
        }
        at > 0 && at == cuts.len()
    }

    fn piece(&mut self, words: &[Token], joint: &[Token], steps: &mut Vec<Step>) -> bool {
        let is_single = cuts(words).len() == 1;
        let is_preamble = self.last_deed().is_none();
        let is_each_row = words.without_lead(LEAD_FILLER).after("for each|for every").is_some()
            && talk::is_inert(words)
            && !words.has("with|where|that|marked|whose")
            && (is_preamble || words.has("sheet|spreadsheet"));
        let is_aside = talk::is_moment(words)
            || is_each_row
            || words.are(BEFORE_FILING) && self.follows_entry()
            || words.after("show a|show the|show you|display|give you").is_some()
                && joint.has("and")
                && self.so_far.last().is_some_and(|last| last.command == Command::Remark)
                && talk::is_inert(words)
            || self.names.says_which_are_required(words)
            || !joint.is_empty()
                && !joint.has("and|then|>")
                && talk::is_apposition(words)
                && !words.has("click|press|select|choose")
                && (words[0].is("with")
                    || self.so_far.last().is_some_and(|last| last.command == Command::Remark)
                    || self.last_deed().is_some_and(|deed| deed.intent().is_some()))
            || talk::is_courtesy(words)
                && !words
                    .iter()
                    .skip(usize::from(joint.is_empty()))
                    .any(|word| word.is("next|ok|done") && word.is_capital());
        if is_single && is_aside || words.has(CONDITIONS) && talk::is_courtesy(words) {
            self.push(words, Command::Remark, steps);
            return true;
        }
        if let Some(sign_in) = self.account_named(words).filter(|_| is_single) {
            self.push(words, sign_in, steps);
            return true;
        }
        if self.by_grammar(&led(words, joint), true, steps)
            || self.without_asides(words, joint, steps)
            || self.switches(words, steps)
        {
            return true;
        }
        // "Add a part (Stock > Parts > Add)": the path is the step.
        if let Some((goal, path)) = super::phrase::bracketed(words)
            .filter(|(goal, path)| path.has(">|, then") && talk::is_inert(goal))
        {
            let mark = self.mark(steps);
            self.push(goal, Command::Remark, steps);
            if matches!(lexicon::verb(unpadded(goal)), Some((Verb::Named | Verb::Visit, _)))
                && self.by_grammar(super::restate::path(path).as_deref().unwrap_or(path), true, steps)
            {
                return true;
            }
            self.go_back(&mark, steps);
        }
        let order = super::voice::imperative(words);
        if let Some(read) = self.wanted_output(words) {
            self.push(words, read, steps);
            return true;
        }
        if let Some((order, _)) = order.as_ref().filter(|_| is_single && !is_preamble) {
            if self.has_just_filed()
                && talk::is_inert(words)
                && order[0].is("save|submit|add|create|file|record|send")
                && !order.has("to")
            {
                self.push(words, Command::Remark, steps);
                return true;
            }
            if self.names.filling(order, false) != Some(Filling::Sure) && self.by_grammar(order, true, steps)
            {
                return true;
            }
        }
        let is_told = order.is_none()
            && !words.has("go in|goes in|go into|goes into|come from|comes from")
            && (is_preamble
                || !words.has("from the row|from the sheet|from the spreadsheet|off the sheet|into the form|onto the form"));
        if is_single
            && (is_told || is_preamble && self.opens_later)
            && self.names.is_idle_statement(words, is_preamble)
        {
            self.push(words, Command::Remark, steps);
            self.mention = talk::topic(words).or(self.mention.take());
            return true;
        }
        if self.fills(order.as_ref().map_or(words, |(order, _)| order), words, steps) {
            return true;
        }
        let command = if is_single { self.single(words, is_preamble) } else { None };
        command.map(|command| self.push(words, command, steps)).is_some()
    }

    fn fills(&mut self, order: &[Token], words: &[Token], steps: &mut Vec<Step>) -> bool {
        let Some(filling) = self.names.filling(order, self.follows_entry() || self.is_under_verb) else {
            return false;
        };
        if self.has_just_filed()
            && self.so_far.iter().any(|step| step.command.enters_data())
            && self.names.mentioned(order).is_empty()
        {
            return false;
        }
        // "In the Stock box" only says where, though an input has that word.
        let is_place =
            order.after("in the|under the").is_some_and(|place| place.len() == 2 && place[0].is_capital())
                && !self.so_far.iter().any(|step| step.command.enters_data());
        let is_afterthought = self.has_just_filed()
            && order.has("is|are")
            && !order.iter().any(Token::has_hole)
            && self.so_far.iter().any(|step| step.command.enters_data());
        let is_outline = self.last_deed().is_none() && self.opens_later || is_afterthought || is_place;
        let command = match self.names.sole_switch(order) {
            _ if is_outline => Command::Remark,
            Some(value) => Command::Set { value, field: None, way: Way::Choose },
            None => Command::FillForm,
        };
        self.push(words, command, steps);
        if filling == Filling::Paraphrase && !is_outline {
            self.paraphrases.extend(steps.last().cloned());
        }
        self.last_verb.clear();
        true
    }

    /// Reads the step without its bracketed asides, which are then remarks.
    fn without_asides(&mut self, words: &[Token], joint: &[Token], steps: &mut Vec<Step>) -> bool {
        let Some(open) = words.iter().position(|word| word.is("(")) else { return false };
        let Some(close) = words[open..].iter().position(|word| word.is(")")).map(|length| open + length)
        else {
            return false;
        };
        let (aside, rest) = (&words[open + 1..close], [&words[..open], &words[close + 1..]].concat());
        let is_idle = |part: &Chunk| {
            let part = &aside[part.start..part.end];
            let is_label = (self.names.mentioned(&rest).is_empty() || rest.iter().any(Token::has_hole))
                && talk::is_inert(part)
                && lexicon::verb(part).is_none()
                && part.len() <= 3
                && !rest.has(FILING);
            let is_overwriting = !self.names.mentioned(&rest).is_empty()
                && part
                    .after("replace|replacing|overwrite|overwriting|clear|delete|remove|type over")
                    .is_some()
                && part.has("0|default|there|already|existing|first|pre-filled|prefilled")
                && !part.has("with|by|if");
            talk::is_courtesy(part)
                || is_overwriting
                || talk::is_apposition(part)
                || is_label
                || self.single(part, false).is_some()
                || self.by_default(part).is_some()
                || part.after("skip the|ignore the").is_some_and(|thing| {
                    thing.len() <= 2
                        && !thing.has("row|record|line|rest")
                        && self.names.mentioned(thing).is_empty()
                })
        };
        // "Click save (plain save, not save and continue)" tells the button from its namesakes.
        let is_label_word = |word: &Token| rest.iter().any(|own| own.key == word.key);
        let is_contrast = rest.has(super::harmless::PRESSING)
            && talk::is_inert(aside)
            && aside.splits("not").first().is_some_and(|(own, other)| {
                (talk::is_apposition(own)
                    || own.iter().all(|word| {
                        is_label_word(word) || word.is("just|only|the|plain|normal|ordinary|one|button|,|-")
                    }))
                    && other
                        .first()
                        .is_some_and(|word| is_label_word(word) || word.is("the") || word.is_capital())
            });
        let mark = self.mark(steps);
        let is_read = !aside.is_empty()
            && !aside.has(">")
            && (is_contrast
                || cuts(aside).iter().all(is_idle)
                || talk::is_statement(aside) && self.names.is_harmless(aside, false))
            && (rest.is_empty()
                || self.piece(&rest, joint, steps)
                || cuts(&rest).len() == 1
                    && self.by_default(&rest).map(|command| self.push(&rest, command, steps)).is_some());
        if is_read {
            steps.push(self.step(&words[open..=close], Command::Remark));
        } else {
            self.go_back(&mark, steps);
        }
        is_read
    }
}

/// The words with the "then" that lets them borrow the verb before.
fn led(words: &[Token], joint: &[Token]) -> Vec<Token> {
    let then = joint.has("then|and|>").then(|| Token::implied("then", &words[0]));
    then.into_iter().chain(words.iter().cloned()).collect()
}
