//! Reads what is said about the screen: that a dialog opens, that it may ask, that the app has loaded.

use super::super::Parser;
use super::super::lexicon::{self, NEGATIONS, Verb};
use super::super::stakes::{self, CONDITIONS};
use super::super::talk;
use super::super::tokens::{Class, Token, Tokens, tokenize};
use super::marks::{is_app, is_cell, is_chord, is_path};
use super::order::{OPERATING, unfilled};
use super::{Lean, cuts};
use crate::plan::{Command, Condition, Kind, Phrase, Reading, Step};

const ASKING: &str = "asks|asked|ask|asking|prompts|prompted|prompt|warns|warned|warn|warning|complains|offers|wants|question|\
    confirmation|dialog|window|pop-up|popup|pops up|message|box appears|box comes up|box opens|welcome screen|splash screen|\
    tip of the day|already exists";
const HAPPENING: &str = "opens|appears|closes|disappears|shows|loads|pops|comes up|saves|asks|stays|turns|changes|becomes|\
    starts|jumps|moves|goes|gets|lands|updates|fills|remembers|keeps|selects|highlights|switches|lists|displays|runs|works";
pub(super) const FINISHING: &str = "finished|finishes|done|complete|completes|completed|loaded|loads|over";

/// "Saving", "you leave".
pub(super) fn is_deed(words: &[Token]) -> bool {
    words.first().is_some_and(|first| {
        first.is("you|you're|you've") || first.key.ends_with("ing") && !first.is_capital()
    })
}

fn is_question(test: &[Token]) -> bool {
    let subject = &test[..test.len().min(3)];
    let quotes_page =
        test.iter().any(Token::is_solid) && !test.has("asks|asked|ask|warns|prompted|exists|dialog|window");
    test.has(ASKING)
        && !subject.has("not|doesn't|isn't|no|don't")
        && !subject.iter().any(Token::has_hole)
        && !quotes_page
}

/// The deed in "click Yes if it asks", and whether the question is sure to come.
pub(super) fn before_question(words: &[Token]) -> Option<(&[Token], bool)> {
    let (deed, test) = words.splits("if|when|once|as soon as|should|in case").into_iter().next()?;
    let word = &words[deed.len()];
    let is_sure = word.is("when|once|as");
    let is_moment = is_sure
        && !test.is_empty()
        && !test.iter().any(Token::is_solid)
        && (talk::is_statement(test) || test.are(FINISHING));
    (!deed.is_empty() && !word.is_capital() && (is_question(test) || is_moment) && cuts(test).len() == 1)
        .then_some((deed, is_sure))
}

/// The test of "if it asks, click Yes", and what follows it.
fn head(words: &[Token]) -> (&[Token], &[Token]) {
    let starts_order = |rest: &[Token]| {
        let order = unfilled(rest);
        order.after(OPERATING).is_some()
            || order.first().is_some_and(|first| is_path(first) || is_chord(first))
    };
    let cuts = cuts(words);
    let own = cuts.first().map_or(words.len(), |first| first.end);
    let is_list =
        |at: usize| words[cuts[at].start..cuts[at].end].has("or") || words[cuts[at - 1].end].is("and");
    let inner = (2..own).find(|&at| {
        !words[at].is_capital()
            && words[at].is(OPERATING)
            && !words[at - 1].is("to|you|the|a|it|and|or|is|been|are")
            && !words[at].is("say|set|go|use|type|check|switch")
            || words[at].is("just") && lexicon::verb(&words[at + 1..]).is_some()
    });
    let joint = (1..cuts.len()).find(|&at| starts_order(&words[cuts[at].start..]) || !is_list(at));
    words.split_at(inner.or(joint.map(|at| cuts[at - 1].end)).unwrap_or(words.len()))
}

impl Parser<'_> {
    /// Reads what opens with "if", "when" or "don't", and gives the words after it.
    pub(super) fn governed<'t>(&mut self, words: &'t [Token], steps: &mut Vec<Step>) -> &'t [Token] {
        let own = unfilled(words);
        let (test, body) = head(own);
        let said = |rest: &[Token]| &words[..words.len() - rest.len()];
        if own.after("if|should|in case").is_some()
            && is_question(&test[1..])
            && !body.has("otherwise|else")
            && let Some((then, rest)) = self.answer(body)
        {
            let command = self.if_asked(said(rest), then);
            steps.push(self.step(said(rest), command));
            return rest;
        }
        let is_plain =
            !test.iter().any(|word| word.is_solid() && !self.is_said_elsewhere(word)) || is_question(test);
        let is_own_deed = own.after("after").is_some_and(is_deed)
            && test
                .iter()
                .any(|word| word.is_capital() && !word.is("after") && !self.is_said_elsewhere(word));
        let is_about_row = test.get(1).is_some_and(Token::has_hole)
            && !test.has(HAPPENING)
            && !test.has("open|loaded|selected|highlighted");
        if own.after("when|once|after|as soon as|upon|before").is_some()
            && is_plain
            && !is_own_deed
            && !is_about_row
        {
            let is_slow = test.has(FINISHING)
                && !test.has("you|you're|you've")
                && test.len() > 2
                && !own[0].is("before");
            let command = if is_slow { Command::WaitUntil(Condition::Settled) } else { Command::Remark };
            self.push(said(body), command, steps);
            return body;
        }
        let mark = self.mark(steps);
        let used = self.construct(words, own, steps);
        if steps[mark.from..]
            .iter()
            .flat_map(Step::with_inner)
            .any(|step| matches!(step.command, Command::Unparsed { .. }))
            || used == 0
        {
            self.go_back(&mark, steps);
            self.as_usual(words, steps);
            return &[];
        }
        &own[used..]
    }

    /// The steps up to the one that answers a dialog. Those after it are done whether it came or not.
    fn answer<'t>(&self, mut words: &'t [Token]) -> Option<(Vec<Command>, &'t [Token])> {
        let (mut commands, mut lean) = (Vec::new(), Lean::default());
        loop {
            let clause = self.next_clause(words, &lean)?;
            let is_over = clause.commands.last().is_some_and(|last| match last {
                Command::Press { .. } => {
                    last.intent() != Some(crate::intent::Intent::Unknown)
                        || !clause.lean.joint.has("and")
                        || clause.words.has("no|cancel")
                }
                last => !last.enters_data() && !matches!(last, Command::Remark | Command::Avoid(_)),
            });
            let rest = &words[words.len() - clause.rest.len() - clause.lean.joint.len()..];
            commands.extend(clause.commands);
            if is_over || clause.rest.is_empty() {
                return Some((commands, rest));
            }
            (words, lean) = (clause.rest, clause.lean);
        }
    }

    pub(super) fn if_asked(&self, words: &[Token], mut commands: Vec<Command>) -> Command {
        // Signing in does nothing unless it is needed.
        if let Some(sign_in) = commands.pop_if(|last| matches!(last, Command::SignIn(_))) {
            return sign_in;
        }
        let dialog = Reading { kind: Some(Kind::Dialog), ..Reading::default() };
        let condition = Condition::Shows(Phrase { written: "a dialog".into(), readings: vec![dialog] });
        let then = commands.into_iter().map(|command| self.step(words, command)).collect();
        Command::If { condition, then, otherwise: Vec::new() }
    }

    /// "The total is in B12. Read it", "it is on the Summary sheet, so click that tab".
    pub(super) fn point_at_talk(&self, command: &mut Command) {
        let Some(talk) = self.so_far.last().filter(|last| last.command == Command::Remark) else { return };
        let words = tokenize(&talk.text, &self.names);
        match command {
            Command::Read { what, name } if what.readings.is_empty() => {
                let subject = words
                    .without_lead("what does|what do")
                    .splits("now|will|then|say|says|shows|show|displays|reads|contains")
                    .into_iter()
                    .next();
                let subject = subject
                    .map(|(subject, _)| subject)
                    .filter(|subject| subject.len() <= 3 && subject.has("display|line|bar|box|field"));
                let thing = words.iter().rfind(|word| is_cell(word)).map(std::slice::from_ref).or(subject);
                let only =
                    self.names.tool.outputs.keys().next().filter(|_| self.names.tool.outputs.len() == 1);
                if let Some((thing, own)) = thing
                    .and_then(|thing| self.names.phrase(thing))
                    .zip(Some(&*name).filter(|name| !name.is_empty()).or(only).cloned())
                {
                    (*what, *name) = (thing, own);
                }
            }
            Command::Press { target, .. } | Command::Tick { target, .. }
                if target.written.starts_with("that ") && target.label().is_empty() =>
            {
                let mut names = words
                    .chunk_by(|one, next| one.is_capital() && next.is_capital())
                    .skip(1)
                    .filter(|name| name[0].is_capital() || name[0].is_solid());
                if let Some(name) = names.next().filter(|_| names.next().is_none()) {
                    let kind = target.plainest().and_then(|own| own.kind);
                    target.readings = vec![Reading {
                        label: self.names.template(&name.text()),
                        kind,
                        ..Reading::default()
                    }];
                }
            }
            _ => {}
        }
    }
    /// Ahead of the app's opening: "This renames {old} to {new}".
    pub(super) fn says_what_the_job_is(&self, words: &[Token]) -> bool {
        let is_ahead = self.opens_later
            && self.last_deed().is_none()
            && !words.iter().any(|word| word.class == Class::Address);
        let unnamed: Vec<Token> =
            words.iter().filter(|word| !(word.has_hole() && self.is_said_elsewhere(word))).cloned().collect();
        is_ahead && !unnamed.is_empty() && self.introduces(&unnamed)
    }

    /// It describes, and neither orders, sets a rule nor holds a value that no step enters.
    pub(super) fn is_idle(&self, words: &[Token]) -> bool {
        let bare = words.without_lead("(|and|then|now|but").without_tail(")|.");
        let has_subject = lexicon::verb(bare).is_none() && bare.after(NEGATIONS).is_none();
        let tells = lexicon::is_scenery(bare)
            || talk::is_statement(bare)
            || talk::is_courtesy(bare)
            || talk::is_apposition(bare)
            || bare.after("so|because|since|which|as it|as it's|as this|as that|as they|as there|further down|lower down|what|where").is_some()
                && lexicon::verb(unfilled(bare)).is_none()
            || bare.after("it|this|that").and_then(<[Token]>::first).is_some_and(|verb| verb.key.ends_with('s'))
            || bare.after("look at|look through|look over|look down|look in|have a look at|take a look at").is_some()
            || has_subject && bare.iter().skip(1).take(5).any(|word| word.is_lower(HAPPENING));
        tells && self.is_without_weight(bare)
    }

    pub(super) fn is_idle_aside(&self, words: &[Token]) -> bool {
        let is_order = lexicon::verb(words).is_some_and(|(verb, object)| {
            !object.is_empty() && !words[0].is_capital() && kind_of_order(verb) && !talk::is_statement(words)
        });
        let is_waiver = words.after("if it isn't|if it's not|if it is not|if not already|unless it's already|unless it is already|not|no need|don't worry").is_some();
        is_waiver && !words.iter().any(Token::has_hole)
            || !is_order && !words.iter().any(is_path) && self.is_without_weight(words)
    }

    fn is_without_weight(&self, words: &[Token]) -> bool {
        let orders = (0..words.len()).any(|at| {
            let is_verb = words[at].is_lower(OPERATING)
                && !words[at].is("say|set|use|go")
                && (at == 0 || !words[at - 1].is("the|a|file|you|its"));
            is_verb && words[at + 1..].iter().take(2).any(|next| next.is_capital() || next.is_solid())
        });
        let is_result = words.has("now|already|default|automatically|will|it'll|should see|should now|so|itself|says|called|labelled|labeled") || words.has(HAPPENING);
        let asks = words.has("asks|ask|asked|asking|prompts|prompted|wants|warns");
        let is_rule = words.has(CONDITIONS)
            || talk::obliges(words) && !words.has("so|should now|should see")
            || !is_result
                && (talk::sets_rule(words) || self.names.gives_value(words) || stakes::alters(words))
            || !is_result
                && stakes::are_high(words)
                && (!self.names.mentioned(words).is_empty()
                    || !words.iter().any(|word| word.text.contains(char::is_numeric)));
        !orders
            && (asks || !is_rule)
            && words.iter().all(|word| {
                (word.class != Class::Address || is_app(word) && self.last_deed().is_some())
                    && (!word.has_hole() || self.is_said_elsewhere(word))
            })
    }
}

fn kind_of_order(verb: Verb) -> bool {
    !matches!(verb, Verb::Read | Verb::Foreign | Verb::Search | Verb::Scroll | Verb::Leave | Verb::Wait)
}
