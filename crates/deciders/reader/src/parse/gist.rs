//! Reads a sentence that the grammar cannot, piece by piece: each is a step, the row's inputs, or talk.
//!
//! Invariant: unless every piece is one of these, the sentence stays as the grammar left it.

use super::Parser;
use super::filling::Filling;
use super::lexicon::{self, LEAD_FILLER, NEGATIONS, Verb};
use super::sentence::{Chunk, chunks, unpadded};
use super::stakes::{CONDITIONS, FILING};
use super::talk;
use super::tokens::{Class, Token, Tokens};
use crate::intent::Intent;
use crate::plan::{Command, Step, Way};

/// In tokens. It bounds the ways to cut a sentence up.
pub(super) const LONGEST: usize = 120;
const MOST_PIECES: usize = 24;
pub(super) const BEFORE_FILING: &str = "before submitting|before saving|before you submit|before you save|before submission|before submitting it|before you submit it|before saving it|before you send it";
const EXPLAINING: &str = "because|since|rather than|instead of|which|as it|as it's|as they|as they're|as this|as that|as we|as there|so that|so we|so i|so it|so you|so they|:";

/// What to go back to when a reading is given up.
struct Mark {
    /// An "otherwise" changes the last deed, so the steps from there on are kept whole.
    from: usize,
    steps: Vec<Step>,
    so_far: usize,
    read: usize,
    last_verb: Vec<Token>,
    mention: Option<Vec<Token>>,
}

impl Parser<'_> {
    pub fn read_sentence(&mut self, tokens: &[Token], is_title: bool, steps: &mut Vec<Step>) {
        if !self.is_under_verb && self.last_verb.are("ignore|skip|leave") {
            self.last_verb.clear();
        }
        if tokens.len() <= LONGEST && self.in_other_words(tokens, steps) {
            return;
        }
        let mark = self.mark(steps);
        let is_heading = talk::is_heading(tokens, is_title) && (is_title || lexicon::verb(tokens).is_none());
        let is_signature = self.is_signed_off
            && tokens.len() <= 4
            && lexicon::verb(tokens).is_none()
            && tokens
                .iter()
                .all(|word| word.is_capital() || word.class == Class::Mark || word.is("in|from|x"));
        let is_chat =
            talk::is_courtesy(tokens) && lexicon::verb(tokens).is_none() && !tokens.has("next|ok|okay|done");
        self.is_signed_off =
            is_signature || tokens.has("thanks|thank you|regards|cheers|wishes|sincerely|best");
        let is_plain_title = is_heading
            && is_title
            && lexicon::verb(tokens).is_none()
            && tokens.splits(":|=").first().is_none_or(|(label, _)| self.names.mentioned(label).is_empty());
        if is_signature || is_chat || is_plain_title {
            return self.push(tokens, Command::Remark, steps);
        }
        if self.has_just_filed()
            && let Some(read) = self
                .bare_output(tokens)
                .or_else(|| self.wanted_output(tokens).filter(|_| talk::is_statement(tokens)))
        {
            return self.push(tokens, read, steps);
        }
        if self.by_grammar(tokens, true, steps) {
            return;
        }
        if is_heading && is_title || self.introduces(tokens) {
            return self.push(tokens, Command::Remark, steps);
        }
        if tokens.len() <= LONGEST && (self.switches(tokens, steps) || self.piece_by_piece(tokens, steps)) {
            return;
        }
        self.go_back(&mark, steps);
        if is_heading && self.names.mentioned(tokens).is_empty() && !tokens.has("click|clicking|pressing") {
            return self.push(tokens, Command::Remark, steps);
        }
        let first = steps.len();
        self.nested(tokens, steps);
        for step in steps.iter_mut().skip(first) {
            if step.with_inner().iter().any(|step| self.names.is_absurd(step)) {
                step.command = Command::Unparsed { left_over: step.text.clone() };
            }
        }
    }

    fn switches(&mut self, words: &[Token], steps: &mut Vec<Step>) -> bool {
        let is_in_form = self.last_deed().is_some() && !self.has_just_filed();
        let value = self.names.obeyed_switch(words).filter(|_| is_in_form);
        value
            .map(|value| self.push(words, Command::Set { value, field: None, way: Way::Choose }, steps))
            .is_some()
    }

    /// Reads the sentences whose shape would mislead the grammar.
    fn in_other_words(&mut self, tokens: &[Token], steps: &mut Vec<Step>) -> bool {
        const SIGHTS: &str = "there is|there's|there are|there'll be|there will be|you'll see|you will see|you see|\
            you should see|you'll find|you will find|you can see|you'll get|you get|you'll notice";
        let is_outline = self.last_deed().is_none()
            && self.opens_later
            && !tokens.iter().any(|word| word.class == Class::Address);
        let is_on_the_way = matches!(self.last_deed(), Some(Command::SignIn(_) | Command::Open(_)));
        let path = || super::restate::path(tokens).filter(|_| is_on_the_way);
        if let Some(order) =
            super::restate::restated(tokens).or_else(path).filter(|_| !is_outline && !self.is_under_verb)
        {
            let mark = self.mark(steps);
            if self.by_grammar(&order, true, steps) || self.piece_by_piece(&order, steps) {
                return true;
            }
            self.go_back(&mark, steps);
        }
        let is_order = |words: &[Token]| {
            let order =
                words.after("you|you'll|we").map(|order| order.without_lead("will|can|then|just|should"));
            matches!(
                order.and_then(lexicon::verb),
                Some((Verb::Click | Verb::Choose | Verb::SignIn | Verb::Set | Verb::Type, _))
            )
        };
        // "Go to Parts, where there's an Add button" picks no row.
        if let Some((deed, sight)) = tokens.splits("where").into_iter().find(|(deed, sight)| {
            !deed.without_tail(",").is_empty()
                && (sight.after(SIGHTS).is_some() || is_order(sight))
                && !deed.has(CONDITIONS)
                && !deed.has(NEGATIONS)
                && (deed.before(",").is_some()
                    || !deed.has("row|line|one")
                        && (sight.has("button|link|form") || deed.before("page|screen|menu|form").is_some()))
        }) {
            self.read_sentence(deed.without_tail(","), false, steps);
            self.read_sentence(sight, false, steps);
            return true;
        }
        let only_shows = tokens.after(SIGHTS).is_some()
            && tokens.has("links|buttons|tabs")
            && self.names.is_idle_statement(tokens, false)
            && cuts(tokens).iter().skip(1).all(|cut| {
                let part = &tokens[cut.start..cut.end];
                part[0].is_capital() && part.after("click|press|select|choose|hit|use|open|go|pick").is_none()
            })
            || super::restate::only_points(tokens);
        let is_other_case = tokens.after(super::construct::OTHERWISE).is_some_and(|rest| {
            rest.iter().all(|word| word.is(",|just|don't|do|not|leave|skip|it|that|the|box|alone|as|is|be|blank|empty|bother|nothing"))
                && !rest.without_lead(",").is_empty()
        }) && matches!(self.last_deed(), Some(Command::FillForm | Command::Set { field: None, .. }));
        // "If you get the green bar, it worked".
        let is_sign_of_success = self.has_just_filed()
            && tokens
                .after("if you see|if you get|if it says|if there's|if there is")
                .and_then(|rest| rest.before("it worked|it's worked|it has worked|it went through|it's saved|it's done|you're done|you are done"))
                .is_some_and(|sign| talk::is_inert(sign) && cuts(sign).len() == 1);
        let is_talk = only_shows || is_other_case || is_sign_of_success;
        if is_talk {
            self.push(tokens, Command::Remark, steps);
        }
        is_talk
    }

    fn mark(&self, steps: &[Step]) -> Mark {
        let recent = steps.iter().rev().take(MOST_PIECES).position(|step| step.command != Command::Remark);
        let from = steps.len() - recent.map_or(0, |back| back + 1);
        Mark {
            from,
            steps: steps[from..].to_vec(),
            so_far: self.so_far.len(),
            read: self.names.read.len(),
            last_verb: self.last_verb.clone(),
            mention: self.mention.clone(),
        }
    }

    fn go_back(&mut self, mark: &Mark, steps: &mut Vec<Step>) {
        steps.truncate(mark.from);
        steps.extend_from_slice(&mark.steps);
        self.so_far.truncate(mark.so_far);
        self.names.read.truncate(mark.read);
        self.last_verb.clone_from(&mark.last_verb);
        self.mention.clone_from(&mark.mention);
        self.wants_otherwise = false;
    }

    /// Keeps the grammar's reading if it is whole and, when `is_wary`, beyond doubt.
    fn by_grammar(&mut self, tokens: &[Token], is_wary: bool, steps: &mut Vec<Step>) -> bool {
        let (mark, mut follows_entry) = (self.mark(steps), self.follows_entry());
        self.nested(tokens, steps);
        let is_good =
            steps[mark.from..].iter().enumerate().filter(|(at, step)| mark.steps.get(*at) != Some(step)).all(
                |(_, step)| {
                    let is_whole = step.with_inner().iter().all(|step| {
                        !matches!(step.command, Command::Unparsed { .. }) && !self.names.is_absurd(step)
                    });
                    let is_good = is_whole && !(is_wary && self.names.doubts(step, follows_entry));
                    follows_entry |= step.command.enters_data();
                    is_good
                },
            );
        if !is_good {
            self.go_back(&mark, steps);
        }
        is_good
    }

    pub fn last_deed(&self) -> Option<&Command> {
        let recent = self.so_far.iter().rev().take(MOST_PIECES);
        recent
            .map(|step| &step.command)
            .find(|command| !matches!(command, Command::Remark | Command::Avoid(_)))
    }

    pub fn follows_entry(&self) -> bool {
        self.last_deed().is_some_and(|deed| deed.enters_data() || matches!(deed, Command::If { .. }))
    }

    pub fn has_just_filed(&self) -> bool {
        let recent = self.so_far.iter().rev().take(MOST_PIECES).map(|step| &step.command);
        let mut deeds = recent.filter(|command| {
            !matches!(
                command,
                Command::Remark | Command::Avoid(_) | Command::WaitUntil(_) | Command::Check(_)
            )
        });
        deeds.next().is_some_and(|deed| match deed.intent() {
            Some(Intent::File) => {
                self.so_far.iter().rev().take(MOST_PIECES).any(|step| step.command.enters_data())
            }
            intent => intent == Some(Intent::Decide) || matches!(deed, Command::Read { .. }),
        })
    }

    fn piece_by_piece(&mut self, tokens: &[Token], steps: &mut Vec<Step>) -> bool {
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
            let found = ends().find(|&end| self.piece(span(end), joint, steps)).or_else(|| {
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
            || words
                .after("repeat for|repeat with|same for|do the same for|move on to|go on to|on to")
                .is_some()
                && words.has("next|each|every|rest|remaining|others")
                && self.has_just_filed()
                && talk::is_inert(words)
                && !words.has("page|step|screen")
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
                || !words
                    .has("from the row|from the sheet|from the spreadsheet|into the form|onto the form"));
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
        };
        let mark = self.mark(steps);
        let is_read = !aside.is_empty()
            && !aside.has(">")
            && cuts(aside).iter().all(is_idle)
            && (rest.is_empty() || self.piece(&rest, joint, steps));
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

/// The sentence's chunks, cut again where an explanation starts.
pub(super) fn cuts(tokens: &[Token]) -> Vec<Chunk> {
    let mut found = Vec::new();
    for chunk in chunks(tokens) {
        let mut start = chunk.start;
        for (before, _) in tokens[chunk.start..chunk.end].splits(EXPLAINING) {
            let end = chunk.start + before.len();
            if end > start {
                found.push(Chunk { start, end, ..chunk });
                start = end + usize::from(tokens[end].is(":"));
            }
        }
        found.extend((start < chunk.end).then_some(Chunk { start, ..chunk }));
    }
    found
}
