//! Reads what is said about the screen: that a dialog opens, that it may ask, that the app has loaded.

use super::super::Parser;
use super::super::lexicon::{self, NEGATIONS, Verb};
use super::super::stakes::{self, CONDITIONS};
use super::super::tokens::{Class, Token, Tokens};
use super::super::{talk, voice};
use super::marks::{is_app, is_cell, is_chord, is_path};
use super::order::{OPERATING, unfilled};
use super::{Lean, cuts};
use crate::plan::{Command, Condition, Kind, Phrase, Reading, Step};

pub(super) const ASKING: &str = "asks|asked|ask|asking|prompts|prompted|prompt|warns|warned|warn|warning|complains|\
    offers|wants|tells you|question|confirmation|dialog|window|pop-up|popup|pops up|message|box appears|box comes up|\
    box opens|welcome screen|splash screen|tip of the day|already exists|still open|still there|\
    still showing|stays open|stays up|stays|remains open|in the way";
const HAPPENING: &str = "opens|appears|closes|disappears|shows|loads|pops|comes up|saves|asks|stays|turns|\
    changes|becomes|starts|jumps|moves|goes|gets|lands|updates|fills|remembers|keeps|selects|highlights|\
    switches|lists|displays|runs|works";
pub(super) const FINISHING: &str = "finished|finishes|done|complete|completes|completed|loaded|loads|over";

/// "Saving", "you leave".
pub(super) fn is_deed(words: &[Token]) -> bool {
    words.first().is_some_and(|first| {
        first.is("you|you're|you've") || first.key.ends_with("ing") && !first.is_capital()
    })
}

/// Words with a shortcut or a menu path are no mere talk, unless it is only another way.
pub(super) fn gives_way(words: &[Token]) -> bool {
    let gives = |own: &[Token]| {
        own.iter().any(|word| is_path(word) || is_chord(word))
            && !own.has("shortcut|also|same|too|instead|alternatively|works|does|or|not|doesn't|won't")
    };
    gives(words) || words.split(|word| word.is("(")).next().is_some_and(gives)
}
/// "You should get an empty window" orders nothing, though "get" is a verb.
pub(super) fn is_foretold(words: &[Token]) -> bool {
    let told = words.without_lead("then|now|and").after("you");
    let told = told.map(|rest| rest.without_lead("should|will|may|might|then|now"));
    told.and_then(|rest| rest.after("get|find|have|start in|start at|start on|land|end up"))
        .is_some_and(|rest| rest.after("to").is_none())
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
        && (talk::is_statement(test) || test.are(FINISHING) || test[0].is("it"));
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
        // "Tick Whole words, otherwise it changes others" says why.
        let follows_test = matches!(self.last_deed(), Some(Command::If { .. }));
        if test.after("otherwise").is_some_and(|why| {
            !follows_test && self.only_tells(why) && (talk::is_statement(why) || why[0].is("it|they"))
        }) {
            self.push(said(body), Command::Remark, steps);
            return body;
        }
        // A tick never toggles, and an app that is open is only gone to.
        if own.after("if it|if it's|unless it|unless it's|if not").is_some()
            && test.has("already")
            && body.is_empty()
            && matches!(self.last_deed(), Some(Command::Tick { .. } | Command::Open(_)))
        {
            self.push(words, Command::Remark, steps);
            return body;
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
            // Nothing is done in an app but what the steps say, so a plain "don't" needs no keeping.
            let banned = own.get(..used).and_then(|ban| ban.after(NEGATIONS)).filter(|deed| {
                deed.after("forget|miss|skip|leave out|omit|fail").is_none()
                    && !deed.has(CONDITIONS)
                    && !deed.has("and|then|when|for|with")
                    && (deed.has("the|it|anything|any") || deed.len() == 1)
                    && !stakes::are_high(deed)
            });
            if banned.is_some() {
                self.push(said(&own[used..]), Command::Remark, steps);
                return &own[used..];
            }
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
            let goes_on = unfilled(clause.words).are("carry on|go ahead|go on|continue|proceed");
            commands.extend(if goes_on { vec![Command::Answer { accept: true }] } else { clause.commands });
            if is_over || goes_on || clause.rest.is_empty() {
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

    /// Ahead of the app's opening: "This renames {old} to {new}".
    pub(super) fn says_what_the_job_is(&self, words: &[Token]) -> bool {
        let is_ahead = self.opens_later
            && self.last_deed().is_none()
            && !words.iter().any(|word| word.class == Class::Address);
        let unnamed: Vec<Token> = words
            .iter()
            .filter(|word| !(word.has_hole() && (self.is_said_elsewhere(word) || self.is_picked_up(word))))
            .cloned()
            .collect();
        let is_plain = talk::is_inert(&unnamed)
            && !unnamed.has(OPERATING)
            && !unnamed.has(":|=")
            && !talk::sets_rule(&unnamed)
            && !self.names.gives_value(&unnamed);
        is_ahead && !unnamed.is_empty() && (is_plain || self.introduces(&unnamed))
    }

    /// It describes, and neither orders, sets a rule nor holds a value that no step enters.
    pub(super) fn is_idle(&self, words: &[Token]) -> bool {
        let bare = words.without_lead("(|and|then|now|but").without_tail(")|.");
        let has_subject = lexicon::verb(bare).is_none() && bare.after(NEGATIONS).is_none();
        let tells = lexicon::is_scenery(bare)
            || is_foretold(bare)
            || talk::is_statement(bare)
            || talk::is_courtesy(bare)
            || talk::is_apposition(bare)
            || bare
                .after(
                    "so|because|since|which|as it|as it's|\
                as this|as that|as they|as there|further down|lower down|what|where|whatever|\
                everywhere|wherever",
                )
                .is_some()
                && lexicon::verb(unfilled(bare)).is_none()
            || (bare
                .after(
                    "it|this|that|the|a|an|its|each|your|their|\
                only|nothing|everything",
                )
                .is_some()
                || bare.first().is_some_and(|first| first.is_solid()))
                && bare.windows(2).take(6).any(|pair| {
                    !pair[1].is_capital()
                        && pair[1].key.ends_with('s')
                        && !pair[1].is("as|its|this|across")
                        && !pair[0].is("the|a|of|its")
                })
            || bare
                .after(
                    "look at|look through|look over|look down|\
                look in|have a look at|take a look at",
                )
                .is_some()
            || has_subject && bare.iter().skip(1).take(5).any(|word| word.is_lower(HAPPENING));
        tells && self.is_without_weight(bare)
    }

    /// "Because it won't save without one", "rather than Save": it only says why the clause before is as it is.
    pub(super) fn gives_reason(&self, words: &[Token], lean: &Lean) -> bool {
        let why = words.after("because|since|in case|or it|or else|or nothing|rather than|instead of");
        let follows_deed =
            !words[0].is_capital() && !lean.joint.has("and|then") && self.last_deed().is_some();
        follows_deed
            && why.is_some_and(|why| {
                !(words[0].is("in") && why.has(ASKING))
                    && why.iter().all(|word| !word.has_hole() || self.is_said_elsewhere(word))
                    && !gives_way(why)
                    && (words[0].is("rather|instead")
                        || !why.windows(2).any(|pair| pair[0].is(OPERATING) && pair[1].is_capital()))
            })
    }

    /// It has a subject, as no order has, and nothing in it bears on the job.
    pub(super) fn only_tells(&self, words: &[Token]) -> bool {
        let has_subject = words.after("the|a|an|it|this|that|these|those|they|we|nothing").is_some()
            || talk::is_statement(words) && !words[0].is("you");
        let words = words.without_tail("otherwise");
        has_subject && words.len() > 3 && !words.iter().any(Token::has_hole) && self.is_without_weight(words)
    }

    pub(super) fn is_idle_aside(&self, words: &[Token]) -> bool {
        let is_order = lexicon::verb(words).is_some_and(|(verb, object)| {
            !object.is_empty() && !words[0].is_capital() && kind_of_order(verb) && !talk::is_statement(words)
        });
        let is_waiver = words
            .after(
                "if it isn't|if it's not|if it is not|\
                if not already|unless it's already|unless it is already|not|no need|don't worry",
            )
            .is_some();
        is_waiver && !words.iter().any(Token::has_hole) || !is_order && self.is_without_weight(words)
    }

    fn is_without_weight(&self, words: &[Token]) -> bool {
        let orders = (0..words.len()).any(|at| {
            let is_verb = words[at].is_lower(OPERATING)
                && !words[at].is("say|set|use|go")
                && (at == 0 || !words[at - 1].is("the|a|file|you|its"));
            is_verb && words[at + 1..].iter().take(2).any(|next| next.is_capital() || next.is_solid())
        });
        let is_result = words.has(
            "now|already|default|automatically|will|\
                it'll|should see|should now|so|itself|says|called|labelled|labeled",
        ) || words.has(HAPPENING);
        let asks = words.has("asks|ask|asked|asking|prompts|prompted|wants|warns");
        // What must be done, or how a value must be, is more than a sight.
        let prose: Vec<Token> = words.iter().filter(|word| !is_cell(word)).cloned().collect();
        let is_about_row = !self.names.mentioned(words).is_empty() && !words.iter().any(Token::has_hole);
        let is_demand = talk::obliges(words)
            && !words.has("so|should now|should see|no|nothing|not|want|wants|stay|remain|be left")
            && (is_about_row
                || words.splits("be|to|needs").iter().any(|(_, deed)| voice::base_form(deed).is_some()));
        let is_ban = talk::sets_rule(words)
            && words.without_lead("so").after("nothing|no|it|there|there's|you|that|this").is_none();
        // "Nothing is kept until you do", but not "until you click Save".
        let until = words
            .splits("until you|until then")
            .pop()
            .filter(|(_, deed)| !deed.iter().any(Token::is_capital));
        let is_rule = until.map_or(words, |(own, _)| own).has(CONDITIONS)
            || is_demand
            || !is_result
                && (is_ban
                    || stakes::alters(words)
                    || is_about_row && (self.names.gives_value(&prose) || stakes::are_high(&prose)));
        !orders
            && !gives_way(words)
            && (asks || !is_rule)
            && words.iter().all(|word| {
                (word.class != Class::Address || is_app(word) && self.last_deed().is_some())
                    && (!word.has_hole() || self.is_said_elsewhere(word) || self.is_picked_up(word))
            })
    }
}

fn kind_of_order(verb: Verb) -> bool {
    !matches!(verb, Verb::Read | Verb::Foreign | Verb::Search | Verb::Scroll | Verb::Leave | Verb::Wait)
}
