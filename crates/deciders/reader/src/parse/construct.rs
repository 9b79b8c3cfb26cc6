//! Reads what spans several clauses: conditions, loops, "once…" and prohibitions.

use super::Parser;
use super::lexicon::{self, NEGATIONS, Verb, harmless};
use super::motion::count;
use super::sentence::{Joint, chunks, unpadded};
use super::tokens::{Token, Tokens};
use crate::plan::{Command, Condition, Step, Subject, Template, Test};

pub(super) const OTHERWISE: &str =
    "otherwise|else|or else|if not|if it doesn't|if it does not|if it isn't|if it is not";
const FOLLOWING: &str =
    "do the following|do this|the following|these steps|the following steps|the steps below|do";
const ALL_PAGES: &str =
    "on every page|on all pages|across all pages|across pages|on each page|in all pages|through all pages";
const MOST_REPEATS: f64 = 1000.0;

/// The words before a closing "three times", and that number.
pub(super) fn times(words: &[Token]) -> Option<(&[Token], u32)> {
    if let Some(rest) = words.before("twice") {
        return Some((rest, 2));
    }
    let (figure, rest) = words.before("times")?.split_last()?;
    count(figure)
        .filter(|times| times.fract() == 0.0 && *times <= MOST_REPEATS)
        .map(|times| (rest, times as u32))
}

/// `word` is the "if", "unless" or "when" that brought the condition in.
pub(super) fn conditional(word: &Token, condition: Condition, then: Vec<Step>) -> Vec<Command> {
    let tested = if let Condition::Not(inner) = &condition { inner } else { &condition };
    let is_about_the_row = matches!(tested, Condition::Compare { subject: Subject::Name(_), .. });
    if word.is("when|once") && !is_about_the_row {
        return [Command::WaitUntil(condition)]
            .into_iter()
            .chain(then.into_iter().map(|step| step.command))
            .collect();
    }
    let condition = if word.is("unless") { Condition::Not(Box::new(condition)) } else { condition };
    vec![Command::If { condition, then, otherwise: Vec::new() }]
}

/// The step, done only where there is something to do it to.
pub(super) fn where_possible(step: Step) -> Command {
    let condition = match &step.command {
        Command::Press { target, .. } | Command::Tick { target, .. } => Condition::Shows(target.clone()),
        Command::Set { value, field, .. } => match (value.names().next().map(str::to_owned), field) {
            (Some(name), _) => Condition::Compare {
                subject: Subject::Name(name),
                test: Test::Given,
                value: Template::default(),
            },
            (None, Some(field)) => Condition::Shows(field.clone()),
            (None, None) => Condition::Settled,
        },
        _ => return step.command,
    };
    Command::If { condition, then: vec![step], otherwise: Vec::new() }
}

impl Parser<'_> {
    /// `words` open with a negation or a word such as "if", and run to the sentence's end. `whole`
    /// also has the courtesies before them. Returns how many of `words` were used.
    pub fn construct(&mut self, whole: &[Token], words: &[Token], steps: &mut Vec<Step>) -> usize {
        let upto = |used: usize| &whole[..whole.len() - words.len() + used];
        if let Some(rest) = words.after(NEGATIONS) {
            if rest.after("forget|miss|skip|leave out|omit").is_some() {
                steps.push(self.unparsed(whole, words));
                return words.len();
            }
            let used = words.len() - rest.len() + prohibition_length(rest);
            let commands = self.prohibition(&words[words.len() - rest.len()..used]);
            match commands {
                Some(commands) => {
                    steps.extend(commands.into_iter().map(|command| self.step(upto(used), command)))
                }
                None => steps.push(self.unparsed(upto(used), &words[..used])),
            }
            return used;
        }
        if let Some(rest) = words.after(OTHERWISE) {
            let mut body = self.body(rest);
            let last = steps.iter_mut().rev().find(|step| step.command != Command::Remark);
            match last.and_then(|step| Some((&mut step.text, open_branch(&mut step.command)?))) {
                Some((text, branch)) => {
                    *text = format!("{text} {}", self.written(whole));
                    branch.append(&mut body);
                    self.wants_otherwise = true;
                }
                None => steps.push(self.unparsed(whole, words)),
            }
            return words.len();
        }
        let is_moment = words.after("once|when|after|as soon as").is_some();
        for (head, body) in heads(words) {
            if is_moment && let Some(commands) = self.moment(head, steps) {
                commands.into_iter().for_each(|command| self.push(upto(head.len()), command, steps));
                return head.len();
            }
            if let Some(command) = self.block(head, body, steps) {
                steps.push(self.step(whole, command));
                return words.len();
            }
        }
        steps.push(if lexicon::is_scenery(words) {
            self.step(whole, Command::Remark)
        } else {
            self.unparsed(whole, words)
        });
        words.len()
    }

    fn body(&mut self, tokens: &[Token]) -> Vec<Step> {
        let mut steps = Vec::new();
        let tokens = tokens.without_lead(",|:|then|-|–|—");
        if !tokens.is_empty() && !tokens.without_tail(":").are(FOLLOWING) {
            self.depth += 1;
            let is_read = self.depth < super::DEEPEST_NESTING && self.app_sentence(tokens, &mut steps);
            self.depth -= 1;
            if !is_read {
                self.nested(tokens, &mut steps);
            }
        }
        steps
    }

    fn block(&mut self, head: &[Token], body: &[Token], earlier: &[Step]) -> Option<Command> {
        if let Some(test) = head.after("if|unless|in case|when|should") {
            if test.has("sign in|log in|login|signed in|logged in|sign-in|signed out|logged out")
                && !test.iter().any(Token::is_solid)
            {
                // Signing in does nothing unless it is needed.
                if body.without_lead(",|then|please").are("do|do so|do it|do that") {
                    return Some(Command::SignIn(Default::default()));
                }
                let mut steps = self.body(body);
                return steps.pop().map(|step| step.command).filter(|command| {
                    matches!(command, Command::SignIn(_) | Command::Remark) && steps.is_empty()
                });
            }
            let condition = self.names.condition(test)?;
            // What the condition is about is the "it" of its steps.
            self.names.read.extend(condition.names().last().map(|name| (*name).to_owned()));
            let condition =
                if head[0].is("unless") { Condition::Not(Box::new(condition)) } else { condition };
            let (then, otherwise) = body.splits(OTHERWISE).into_iter().next().unwrap_or((body, &[]));
            let (mut then, otherwise) = (self.body(then.without_tail(",|;|and")), self.body(otherwise));
            super::tidy::resolve_it(&condition, &mut then, false);
            // A prohibition that depends on something cannot be kept by steps that do not.
            let forbids = then.iter().any(|step| matches!(step.command, Command::Avoid(_)));
            return (!forbids).then_some(Command::If { condition, then, otherwise });
        }
        if let Some(rest) = head.after("repeat") {
            let (what, times) = times(rest)?;
            let mut body = self.body(body);
            if what.are("this|that|this step|that step|the last step|the previous step") && body.is_empty() {
                body.push(earlier.last()?.clone());
            } else if !what.is_empty() && !what.are(FOLLOWING) {
                return None;
            }
            return Some(Command::Repeat { times, body });
        }
        let items = head
            .after("for each|for every|for all|on each|on every|in each|in every")?
            .without_lead("of|the");
        let (items, all_pages) = items.before(ALL_PAGES).map_or((items, false), |items| (items, true));
        let items = self.names.phrase(items)?;
        Some(Command::ForEach { items, all_pages, body: self.body(body) })
    }

    /// "Once the form opens" waits. "After saving" only recalls a step, unless no such step was written.
    fn moment(&self, head: &[Token], earlier: &[Step]) -> Option<Vec<Command>> {
        let event = head.after("once|when|after|as soon as")?;
        let deed = event.without_lead("you|you've|you're|have|are|that|that's|it's|it|is|all|everything|everything's|successfully|the form|has been");
        if deed.are(
            "done|finished|ready|in|there|this|complete|filled|filled in|filled out|entered|happy|inside",
        ) || deed.is_empty()
            || super::talk::is_moment(head)
        {
            return Some(vec![Command::Remark]);
        }
        let base = lexicon::uninflected(deed)
            .or_else(|| event.after("you").and(lexicon::verb(deed)).map(|_| deed.to_vec()));
        if let Some(commands) = base
            .filter(|_| self.names.condition(event).is_none_or(|condition| condition == Condition::Success))
            .and_then(|base| self.names.clause(&base))
        {
            let is_new = |command: &Command| {
                !self.so_far.iter().chain(earlier).any(|step| match (command, &step.command) {
                    (Command::Submit(_), other) => other.intent().is_some() && !self.follows_entry(),
                    (Command::Press { target, .. }, Command::Press { target: other, .. }) => {
                        target.label().eq_ignore_ascii_case(&other.label())
                    }
                    (Command::FillForm, other) => other.enters_data(),
                    (command, other) => command == other,
                })
            };
            let is_passive =
                event.after("it|it's|that|that's|the form").is_some() || event[0].key.ends_with("ed");
            return Some(
                commands
                    .into_iter()
                    .map(|command| {
                        if is_new(&command) && (!is_passive || matches!(command, Command::SignIn(_))) {
                            command
                        } else {
                            Command::Remark
                        }
                    })
                    .collect(),
            );
        }
        match self.names.condition(event) {
            Some(Condition::Compare { subject: Subject::Name(_), .. }) => None,
            Some(Condition::Shows(thing))
                if thing.written.starts_with("asked") || event.has("asked|prompted|asks") =>
            {
                None
            }
            Some(condition) => Some(vec![Command::WaitUntil(condition)]),
            None => (event.without_lead("the").are("login|sign-in|submission|sign in")
                || event.after("on|in").is_some() && harmless(event))
            .then(|| vec![Command::Remark]),
        }
    }

    fn prohibition(&self, words: &[Token]) -> Option<Vec<Command>> {
        if words.has("if|unless|when|except|until|before") && !words.has("ask|asking|wait|check with") {
            return None;
        }
        let mut commands = Vec::new();
        for part in words.split(|word| word.is("or|nor|,")).filter(|part| !part.is_empty()) {
            let base = lexicon::uninflected(part).unwrap_or_else(|| part.to_vec());
            if !part[0].is_capital()
                && part.splits("and|then").iter().any(|(label, next)| {
                    // "Don't use Save and continue editing" names one button.
                    let is_label = label.len() == 2
                        && label[1].is_capital()
                        && next.after("continue|add another").is_some();
                    !is_label && lexicon::verb(next).is_some()
                })
            {
                // Whether the "not" reaches that far cannot be told.
                return None;
            }
            let is_courtesy = base.after("ask|wait|check with|worry|bother|confirm with|stop|pause|hesitate|\
                prompt|get approval|seek").is_some()
                // Each value goes in as the row has it.
                || base.after("round|abbreviate|shorten|convert|truncate|reformat|translate|trim|guess").is_some()
                || base.after("leave").is_some() && base.before("at 1|at 0|on 1|as 1|at the default|\
                    at its default").is_some();
            let is_once =
                base.before("twice|again|more than once").is_some() || base.has("anything else|other");
            // "Don't file refunds" picks among the rows, which leaving a button alone would not do.
            let picks_rows = base
                .after("submit|save|file|send|enter|add|book|process|include|do|log|create|raise")
                .is_some_and(|object| {
                    !object.is_empty()
                        && object.after("it|the|this|that|a|an|anything|yet|duplicates|new").is_none()
                        || object.has("for|with|from|that are|which are")
                });
            if !is_courtesy
                && !is_once
                && (picks_rows && !part[0].is_capital()
                    || super::stakes::are_high(part) && !part.iter().skip(1).any(Token::is_capital))
            {
                return None;
            }
            let object = match lexicon::verb(&base) {
                Some((
                    Verb::Click
                    | Verb::Choose
                    | Verb::Tick
                    | Verb::Check
                    | Verb::Set
                    | Verb::Type
                    | Verb::Use
                    | Verb::Visit
                    | Verb::Attach,
                    object,
                )) => object,
                Some((_, object)) if object.are("it|the form|anything|yet|it yet") => {
                    &base[..base.len() - object.len()]
                }
                Some((Verb::Submit, object)) if object.after("the").is_some() => {
                    &base[..base.len() - object.len()]
                }
                _ => base.after("touch|alter|modify").unwrap_or(&base),
            };
            commands.push(if is_courtesy || is_once {
                Command::Remark
            } else {
                Command::Avoid(self.names.phrase(object.without_tail("yet"))?.label())
            });
        }
        (!commands.is_empty()).then_some(commands)
    }
}

/// The last "otherwise" that is still empty.
fn open_branch(command: &mut Command) -> Option<&mut Vec<Step>> {
    let Command::If { otherwise, .. } = command else { return None };
    if otherwise.is_empty() {
        return Some(otherwise);
    }
    match otherwise.as_mut_slice() {
        [only] => open_branch(&mut only.command),
        _ => None,
    }
}

/// A prohibition runs to the sentence's end, or to a clause that plainly turns to what should be done.
fn prohibition_length(words: &[Token]) -> usize {
    let is_courtesy = words.after("ask|asking|wait|check with|worry|bother").is_some();
    let chunks = chunks(words);
    let turn = chunks.windows(2).find(|pair| {
        let joint = &words[pair[0].end..pair[1].start];
        let next = &words[pair[1].start..];
        let is_splice = !joint.has("and|then") && !next.has("or|nor") && !next[0].is_capital();
        joint.has(";|but")
            || is_splice && (lexicon::verb(next).is_some() || super::talk::is_statement(next))
            || next.after("just|instead|only|simply").is_some()
            || is_courtesy && lexicon::verb(unpadded(next)).is_some()
    });
    turn.map_or(words.len(), |pair| pair[0].end)
}

/// The ways to part "if X, do Y" into its head and its body, likeliest first.
fn heads(words: &[Token]) -> Vec<(&[Token], &[Token])> {
    let chunks = chunks(words);
    let opens_body = |rest: &[Token]| {
        let rest = unpadded(rest.without_lead(",|:|then"));
        lexicon::verb(rest).is_some()
            || rest.after(NEGATIONS).is_some()
            || rest.after("in|on|if|for|under").is_some()
    };
    let at_joints = chunks
        .windows(2)
        .filter(|pair| pair[1].joint == Joint::Hard || !words[pair[0].end].is("and"))
        .map(|pair| pair[0].end);
    let at_colons = words.iter().enumerate().filter(|(_, word)| word.is(":")).map(|(at, _)| at);
    let at_verbs = (2..words.len()).filter(|&at| {
        !words[at].is_capital()
            && lexicon::verb(&words[at..]).is_some()
            && !words[at - 1].is("to|the|is|you|a")
    });
    let mut marked: Vec<usize> = at_joints.chain(at_colons).collect();
    marked.sort_unstable();
    marked.sort_by_key(|&at| !opens_body(&words[at..]));
    let cuts = marked.into_iter().chain(at_verbs).chain([words.len()]).take(8);
    cuts.map(|at| (&words[..at], &words[at..])).collect()
}
