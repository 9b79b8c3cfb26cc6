//! Tries the ways to read a sentence, surest first, and goes back on those that fail.

use super::Parser;
use super::lexicon::{self, LEAD_FILLER, NEGATIONS, Verb};
use super::sentence::{Chunk, chunks, unpadded};
use super::stakes::CONDITIONS;
use super::talk;
use super::tokens::{Class, Token, Tokens};
use crate::intent::Intent;
use crate::plan::{Command, Step, Way};

/// In tokens. It bounds the ways to cut a sentence up.
pub(super) const LONGEST: usize = 120;
pub(super) const MOST_PIECES: usize = 24;
const EXPLAINING: &str = "because|since|rather than|instead of|which|as it|as it's|as they|as they're|\
    as this|as that|as we|as there|so that|so we|so i|so it|so you|so they|:";

/// What to go back to when a reading is given up.
pub(super) struct Mark {
    /// An "otherwise" changes the last deed, so the steps from there on are kept whole.
    pub from: usize,
    steps: Vec<Step>,
    so_far: usize,
    read: usize,
    is_in_app: bool,
    last_verb: Vec<Token>,
    mention: Option<Vec<Token>>,
}

impl Parser<'_> {
    pub fn read_sentence(&mut self, tokens: &[Token], is_title: bool, steps: &mut Vec<Step>) {
        if !self.is_under_verb && self.last_verb.are("ignore|skip|leave") {
            self.last_verb.clear();
        }
        if tokens.len() <= LONGEST && self.introduces(tokens) {
            return self.push(tokens, Command::Remark, steps);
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
            is_signature || tokens.has("thanks|thank you|regards|cheers|greetings|wishes|sincerely|best");
        if is_signature || is_chat {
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
            // "Use this link for the form: …" fills nothing in.
            let mut deeds = steps[mark.from..]
                .iter()
                .map(|step| &step.command)
                .skip_while(|command| **command == Command::Remark);
            if mark.steps.iter().any(|step| step.command != Command::Remark)
                || deeds.next() != Some(&Command::FillForm)
                || !tokens.iter().any(|word| word.class == Class::Address)
            {
                return;
            }
            self.go_back(&mark, steps);
        }
        if let Some(rest) = self.opens_site(tokens, steps) {
            if !rest.is_empty() {
                self.read_sentence(rest, false, steps);
            }
            return;
        }
        if is_heading && is_title || super::defaults::foresees_trouble(tokens) {
            return self.push(tokens, Command::Remark, steps);
        }
        if !is_heading && self.clicks_bare_label(tokens, steps) {
            return;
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
        if steps.iter().skip(first).any(|step| matches!(step.command, Command::Unparsed { .. }))
            && let Some(press) = self.names.record_press(tokens)
        {
            self.go_back(&mark, steps);
            self.push(tokens, press, steps);
        }
    }

    /// A line that is only a name, on the way to the form, with any aside: "Parts (not Suppliers)".
    fn clicks_bare_label(&mut self, line: &[Token], steps: &mut Vec<Step>) -> bool {
        let words = &line[..line.iter().position(|word| word.is(",|(|-|–|—")).unwrap_or(line.len())];
        let Some(first) = words.first() else { return false };
        let opens_line = self.source[..first.span.start]
            .rsplit('\n')
            .next()
            .is_some_and(|lead| lead.split_whitespace().count() <= 3);
        let is_label = self.last_deed().is_some()
            && !self.has_entered()
            && words.len() <= 3
            && opens_line
            && words.iter().all(|word| word.class != Class::Mark && !word.has_hole())
            && (words.len() == line.len()
                || first.is_capital()
                    && !first.key.ends_with("ly")
                    && words.after(LEAD_FILLER).is_none()
                    && words.after(super::sentence::FRONTS).is_none()
                    && words.after(super::sentence::OPENERS).is_none()
                    && !talk::is_apposition(words))
            && lexicon::verb(words).is_none()
            && lexicon::harmless(&words[1..])
            && talk::is_inert(words)
            && !words[usize::from(first.text == "My")..].has(lexicon::DETERMINERS)
            && !talk::is_statement(words)
            && !talk::is_caption(words)
            && !talk::is_courtesy(words)
            && self.account_named(words).is_none()
            && self.names.value_called(words).is_none();
        let (order, mark) = ([&[Token::implied("click", first)], line].concat(), self.mark(steps));
        let is_read =
            is_label && (self.by_grammar(&order, true, steps) || self.piece_by_piece(&order, steps));
        if !is_read {
            self.go_back(&mark, steps);
        }
        is_read
    }

    pub fn has_entered(&self) -> bool {
        self.so_far.iter().any(|step| step.command.enters_data())
    }

    pub fn switches(&mut self, words: &[Token], steps: &mut Vec<Step>) -> bool {
        let is_in_form = self.last_deed().is_some() && !self.has_just_filed();
        let value = self
            .names
            .obeyed_switch(words)
            .or_else(|| self.names.followed_switch(words))
            .filter(|_| is_in_form);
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
        // "Step two: …", "What to click: …".
        if let Some((lead, rest)) = tokens.splits(":").into_iter().next()
            && !rest.is_empty()
            && (lead.len() == 2 && lead[0].is("step") && super::motion::count(&lead[1]).is_some()
                || lead.len() <= 4
                    && lead.after("what to|where to|how to").is_some()
                    && lexicon::harmless(lead)
                    && !lead.has("skip|avoid|leave|ignore|omit"))
        {
            let verb =
                lead.last().filter(|verb| verb.is("click|press|enter") && lexicon::verb(rest).is_none());
            let order: Vec<Token> = verb.into_iter().chain(rest).cloned().collect();
            self.push(lead, Command::Remark, steps);
            self.read_sentence(&self.names.smoothed(&order, !self.has_entered()), false, steps);
            return true;
        }
        // "Result: the list opens", "Then the form: click New".
        if let Some((lead, rest)) = tokens.splits(":").into_iter().next()
            && (1..=3).contains(&lead.len())
            && lead.iter().all(|word| word.class == Class::Word && !word.has_hole())
            && lexicon::verb(lead).is_none_or(|_| lead.are("note|check|output"))
            && talk::is_inert(lead)
            && self.names.mentioned(lead).is_empty()
            && lead.after(super::sentence::OPENERS).is_none()
            && rest.len() > 3
            && talk::is_statement(rest)
            && !rest.iter().any(Token::has_hole)
            && (!self.follows_entry() || talk::is_caption(lead) || lead.are("expected|note"))
        {
            self.push(lead, Command::Remark, steps);
            self.read_sentence(rest, false, steps);
            return true;
        }
        // "code -> Code" maps a column, and is no path.
        if let [(column, field)] = tokens.splits(">")[..]
            && !tokens.iter().any(Token::has_hole)
            && let name =
                self.names.canonical(&column.without_lead("the|column").without_tail("column").text())
            && self.names.mentioned(field).contains(&name.as_str())
            && field.iter().all(|word| self.names.is_plain(word) || word.is("€|$|£"))
            && self.names.sole_switch(tokens).is_none()
        {
            self.push(tokens, Command::FillForm, steps);
            return true;
        }
        let is_on_the_way = matches!(self.last_deed(), Some(Command::SignIn(_) | Command::Open(_)));
        let path = || {
            super::restate::path(tokens).filter(|_| is_on_the_way && self.names.mentioned(tokens).len() < 3)
        };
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
        // "At the bottom you'll see Save, Save and add another, and Cancel" presses none of them.
        let lists_controls = |parts: Vec<Chunk>| {
            parts.len() > 1
                && parts[1..].iter().all(|cut| {
                    let part = &tokens[cut.start..cut.end];
                    (part[0].is_capital()
                        || part[0].is_solid()
                        || part.are("add another|continue editing|continue|close|new"))
                        && part.after("use|open|go|pick").is_none()
                })
        };
        let only_shows = (lexicon::mention(tokens).is_some()
            || tokens.has("buttons are|options are|buttons :"))
            && !tokens.has("then|>|click|press|hit|select|choose|want|need|i|we")
            && talk::is_inert(tokens)
            && !talk::sets_rule(tokens)
            && self.names.mentioned(tokens).is_empty()
            && lists_controls(cuts(tokens))
            || super::restate::only_points(tokens);
        let is_other_case =
            tokens.after(super::construct::OTHERWISE).is_some_and(|rest| {
                rest.iter().all(|word| {
                    word.is(",|just|don't|do|not|leave|skip|it|that|the|box|alone|as|is|\
                be|blank|empty|bother|nothing")
                }) && !rest.without_lead(",").is_empty()
            }) && matches!(self.last_deed(), Some(Command::FillForm | Command::Set { field: None, .. }));
        // "If you get the green bar, it worked".
        let is_sign_of_success = self.has_just_filed()
            && tokens
                .after("if you see|if you get|if it says|if it shows|if it comes back with|if there's|if there is")
                .and_then(|rest| {
                    let is_over = |end: &[Token]| end.before("is finished|is done|is complete").is_some() && talk::is_courtesy(end);
                    rest.before(
                        "it worked|it's worked|it has worked|it went through|\
                    it's saved|it's done|you're done|you are done",
                    ).or_else(|| rest.splits("then|,").pop().filter(|(_, end)| is_over(end)).map(|(sign, _)| sign))
                })
                .is_some_and(|sign| talk::is_inert(sign) && cuts(sign).len() == 1);
        // A batch takes every row in any case.
        let is_about_batch = self.is_filed()
            && !tokens.has("only|except|unless|if|with|where|that")
            && !tokens.iter().any(Token::is_solid)
            && (tokens
                .without_lead(LEAD_FILLER)
                .after(
                    "repeat|rinse and repeat|keep going|carry on|do the same|continue until|continue with|\
                    continue down",
                )
                .is_some()
                && (tokens.has(super::filling::SHEET)
                    || tokens.has("rows|rinse|next|others|rest|remaining|each|every|for all")
                        && !tokens.has("page|screen"))
                || tokens.after("log out|sign out").is_some()
                    && tokens.has("last row|all rows|all the rows"));
        // "It should thank you and show a summary".
        let is_foretold = self.is_filed()
            && tokens
                .after("it|the page|the site|the portal|the system|the screen")
                .is_some_and(|rest| rest.after("should|will").is_some())
            && talk::is_inert(tokens)
            && !tokens.has(super::harmless::PRESSING)
            && !tokens.has("ask|asks|be|then|so|confirm|-|;")
            && self.output_in(tokens).is_none();
        // "Don't leave the page until you have the claim number".
        if self.is_filed()
            && let Some(rest) = tokens
                .after(NEGATIONS)
                .and_then(|rest| rest.after("close|leave|move on|navigate away|click away"))
            && let Some((_, wish)) = rest.splits("until|before|without").pop()
            && let Some(read) = self.output_in(wish)
        {
            self.push(tokens, read, steps);
            return true;
        }
        if super::defaults::only_signs_in(tokens) && self.last_deed().is_some() {
            self.push(tokens, Command::SignIn(Default::default()), steps);
            return true;
        }
        let is_talk = is_foretold || only_shows || is_about_batch || is_other_case || is_sign_of_success;
        if is_talk {
            self.push(tokens, Command::Remark, steps);
        }
        is_talk
    }

    pub fn mark(&self, steps: &[Step]) -> Mark {
        let recent = steps.iter().rev().take(MOST_PIECES).position(|step| step.command != Command::Remark);
        let from = steps.len() - recent.map_or(0, |back| back + 1);
        Mark {
            from,
            steps: steps[from..].to_vec(),
            so_far: self.so_far.len(),
            read: self.names.read.len(),
            is_in_app: self.names.is_in_app,
            last_verb: self.last_verb.clone(),
            mention: self.mention.clone(),
        }
    }

    pub fn go_back(&mut self, mark: &Mark, steps: &mut Vec<Step>) {
        steps.truncate(mark.from);
        steps.extend_from_slice(&mark.steps);
        self.so_far.truncate(mark.so_far);
        self.names.read.truncate(mark.read);
        self.names.is_in_app = mark.is_in_app;
        self.last_verb.clone_from(&mark.last_verb);
        self.mention.clone_from(&mark.mention);
        self.wants_otherwise = false;
    }

    /// Keeps the grammar's reading if it is whole and, when `is_wary`, beyond doubt.
    pub fn by_grammar(&mut self, tokens: &[Token], is_wary: bool, steps: &mut Vec<Step>) -> bool {
        let (mark, mut follows_entry, is_filed) = (self.mark(steps), self.follows_entry(), self.is_filed());
        self.nested(tokens, steps);
        let is_good = steps[mark.from..]
            .iter()
            .enumerate()
            .filter(|(at, step)| mark.steps.get(*at) != Some(step))
            .all(|(_, step)| {
                let is_whole = step.with_inner().iter().all(|step| {
                    !matches!(step.command, Command::Unparsed { .. }) && !self.names.is_absurd(step)
                });
                // "Green bar = done" describes the page, which by now has no form.
                let is_late = is_filed
                    && match step.command {
                        Command::Set { .. } => {
                            !tokens.iter().any(Token::has_hole) && lexicon::verb(unpadded(tokens)).is_none()
                        }
                        Command::Press { .. } => is_wary && self.output_in(tokens).is_some(),
                        _ => false,
                    };
                let is_good = is_whole && !is_late && !(is_wary && self.names.doubts(step, follows_entry));
                follows_entry |= step.command.enters_data();
                is_good
            });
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
