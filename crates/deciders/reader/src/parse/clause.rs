//! Reads one clause: a verb and what it acts on.

use super::lexicon::{
    self, DETERMINERS, IF_NEEDED, TAIL_FILLER, Verb, harmless, hedged, is_purpose, is_scenery,
};
use super::names::Names;
use super::phrase::{bracketed, kind_at_end};
use super::tokens::{Class, Token, Tokens};
use crate::plan::{Command, Condition, Kind, Manner, Phrase, Tab, Template, Way};
use steadyhand_core::tool::InputType;

const BROWSERS: &str = "browser|web browser|new tab|new browser tab|new window|chrome|google chrome|edge|\
    microsoft edge|firefox|browser window";
const WAIVER: &str = "asking|checking|with|waiting|for|needing|bothering|my|me|us|to|confirm|approve|approval|\
    confirmation|permission|ok|go-ahead|first|it|each|every|time|one|a|any|from|anyone|anybody|further";

/// "Check it over before you submit". Every field is read back in any case.
fn is_review(words: &[Token]) -> bool {
    const WORDS: &str = "the|all|your|every|each|it|it's|that|everything|everything's|details|values|field|fields|form|\
        entries|work|over|through|once|more|again|is|are|looks|look|correct|right|ok|good|filled|in|for|accuracy|typos|\
        mistakes|errors|carefully|quickly|nothing is missing|nothing's missing|you haven't missed anything|\
        before you submit|before you save|before submitting|before saving|before sending";
    words
        .after(
            "check|double check|double-check|recheck|review|verify|ensure|confirm that|proofread|\
            make sure|look over|go over|read over|look it over|read it over",
        )
        .is_some_and(|object| {
            object.without_lead(WORDS).is_empty()
                && !object.is_empty()
                // "Check it" and "check all" tick boxes.
                && !object.are("it|that|all|each|the field|in")
                && !object.iter().any(Token::is_capital)
        })
}

/// The state in "mark it as urgent" or "flag the claim as urgent".
pub(super) fn marked_as(words: &[Token]) -> Option<&[Token]> {
    let object = words.after("mark|flag|make")?;
    match object {
        [article, noun, state @ ..] if article.is("the|this") && !noun.is_solid() && !state.is_empty() => {
            Some(state.without_lead("as")).filter(|state| !state.is_empty())
        }
        _ => object.after("it as|it|as"),
    }
}

/// Takes off what ends a clause and asks for nothing.
pub(super) fn trimmed(mut tokens: &[Token]) -> &[Token] {
    loop {
        let aside = bracketed(tokens).filter(|(_, aside)| {
            is_scenery(aside)
                || aside.are(TAIL_FILLER)
                || is_purpose(aside)
                || aside.after("no need to|not").is_some_and(|rest| {
                    aside[0].is("no")
                        || rest
                            .first()
                            .is_some_and(|word| word.is_capital() || word.is_solid() || word.is("the"))
                })
        });
        let filler = tokens.before(TAIL_FILLER).or(tokens.before("for each|for each one")).filter(|rest| {
            let is_object = lexicon::verb(rest).is_some_and(|(verb, object)| {
                object.is_empty() && matches!(verb, Verb::Click | Verb::Choose)
            }) || rest.before("the").is_some();
            !rest.is_empty()
                && (!tokens[rest.len()].is_capital() || tokens[rest.len()].text == "ONCE")
                && !is_object
        });
        let unasked = tokens.splits("without").pop().filter(|(rest, waiver)| {
            !rest.is_empty()
                && waiver.after("asking|checking with|waiting for|needing|bothering|my").is_some()
                && waiver.iter().all(|word| word.is(WAIVER))
        });
        // A batch takes every row of the sheet in any case.
        let batch = tokens.splits("for each|for every").pop().filter(|(rest, rows)| {
            matches!(lexicon::verb(rest), Some((Verb::Click, _)))
                && rows.without_lead("row|line|entry|one|on|in|of|from|the|my|our").are("sheet|spreadsheet")
        });
        match aside
            .or(unasked)
            .or(batch)
            .map(|(rest, _)| rest)
            .or(filler)
            .or_else(|| tokens.before(",|:|!|?"))
        {
            Some(rest) => tokens = rest,
            None => return tokens,
        }
    }
}

/// The clause without a closing "if need be", if it has one.
pub(super) fn if_needed(tokens: &[Token]) -> Option<&[Token]> {
    let in_brackets = bracketed(tokens)
        .filter(|(_, aside)| aside.are(IF_NEEDED) || aside.are("optional"))
        .map(|(rest, _)| rest);
    in_brackets.or_else(|| tokens.before(IF_NEEDED)).map(trimmed).filter(|rest| !rest.is_empty())
}

pub(super) fn press(target: Phrase, manner: Manner) -> Command {
    Command::Press { target, manner, longer: Vec::new() }
}

impl Names<'_> {
    /// Most clauses are one command, and "sign in at ADDRESS" is two.
    pub fn clause(&self, tokens: &[Token]) -> Option<Vec<Command>> {
        if let Some(commands) = self.app_deed(tokens) {
            return Some(commands);
        }
        let tokens = trimmed(tokens);
        if let Some(commands) = self.addressed(tokens) {
            return Some(commands);
        }
        if let Some(commands) = self.in_a_row(tokens) {
            return Some(commands);
        }
        // In "submit it by clicking Save", the means is the step.
        if let Some((goal, means)) = tokens.splits("by").into_iter().next()
            && let Some(means) = lexicon::uninflected(means).filter(|_| means[0].key.ends_with("ing"))
            && harmless(goal)
        {
            return self.clause(&means);
        }
        if let Some([hole]) = tokens.after("call it|name it|title it|label it")
            && let value = self.template(&hole.text)
            && value.sole_name().is_some_and(|name| self.is_input(name))
        {
            return Some(vec![Command::Set { value, field: None, way: Way::Type }]);
        }
        if let Some(command) = self.turned(tokens).or_else(|| self.loose_read(tokens)) {
            return Some(vec![command]);
        }
        if is_review(tokens) {
            return Some(vec![Command::Remark]);
        }
        let paired = self.pair(tokens);
        let Some((verb, words)) = lexicon::verb(tokens) else {
            return paired
                .or_else(|| is_scenery(tokens).then_some(Command::Remark))
                .map(|command| vec![command]);
        };
        // "Order number: {order}" opens with a verb by chance.
        let is_label = !matches!(
            verb,
            Verb::Type
                | Verb::Set
                | Verb::Choose
                | Verb::Click
                | Verb::Visit
                | Verb::Search
                | Verb::Attach
                | Verb::Verify
                | Verb::Check
                | Verb::Wait
                | Verb::Tick
        ) || words.after(":|=").is_some() && tokens[0].is("type|state|key|input|answer");
        if is_label && tokens.has(":|=") && paired.is_some() {
            return paired.map(|command| vec![command]);
        }
        let command = self.command(verb, tokens, words.without_lead(":"));
        command.or_else(|| is_scenery(tokens).then_some(Command::Remark)).map(|command| vec![command])
    }

    /// "Turn Word Wrap off".
    pub fn turned(&self, words: &[Token]) -> Option<Command> {
        let (state, label) =
            words.after("turn|switch|toggle")?.split_last().filter(|(state, _)| state.is_lower("on|off"))?;
        self.tick(label.without_tail("back|to"), state.is("on"))
    }

    /// "Set Quantity to 40 in the row for P-20": the row is no part of the value.
    fn in_a_row(&self, tokens: &[Token]) -> Option<Vec<Command>> {
        let (deed, _) = tokens
            .splits("in|on")
            .into_iter()
            .find(|(_, place)| place.iter().take(3).any(|word| word.is_lower("row|line")))?;
        let commands = self.clause(deed)?;
        let has_target = match &commands[..] {
            [Command::Set { field, .. }] => field.is_some(),
            [Command::Read { .. }] => deed.has("as"),
            _ => false,
        };
        self.within(commands, &tokens[deed.len()..]).filter(|_| has_target)
    }

    /// The commands with their field or value confined to a place.
    pub fn within(&self, mut commands: Vec<Command>, place: &[Token]) -> Option<Vec<Command>> {
        let scopes = self.scope(place)?;
        let (Command::Set { field: Some(target), .. } | Command::Read { what: target, .. }) =
            commands.last_mut()?
        else {
            return None;
        };
        target.readings.iter_mut().for_each(|reading| reading.scopes.extend(scopes.iter().cloned()));
        Some(commands)
    }

    fn addressed(&self, tokens: &[Token]) -> Option<Vec<Command>> {
        let is_address = |token: &Token| {
            let template = self.template(&token.text);
            token.class == Class::Address
                || !self.is_in_app
                    && (token.text.starts_with('/') && token.text.len() > 1
                        || template
                            .sole_name()
                            .is_some_and(|name| crate::words::mentions(name, "url|link|website")))
        };
        let at = tokens.iter().position(is_address)?;
        let (before, after) = (&tokens[..at], tokens[at + 1..].without_lead(")"));
        let open = Command::Open(self.template(&tokens[at].text));
        match lexicon::verb(before) {
            Some((Verb::SignIn, words)) => {
                let bare = [words.without_tail("at|to|on|via|(|:|@|here|-"), after].concat();
                Some(vec![open, self.sign_in(&bare).or_else(|| self.sign_in(&[words, after].concat()))?])
            }
            Some((Verb::Visit | Verb::Use | Verb::Switch, _)) | None => {
                let is_described = lexicon::verb(before).is_some()
                    || before.len() <= 6 && before.before("at|is|:").is_some()
                    || before.iter().all(|word| {
                        word.is("at|on|in|the|url|address|site|website|portal|is|:|link|page|start|(")
                    });
                let is_over = after.is_empty()
                    || is_purpose(after)
                    || harmless(after)
                        && (after.after("(").is_some()
                            || after
                                .without_lead("in|a|the|your|new")
                                .are("page|site|website|portal|tab|window|browser"));
                (is_described && is_over && !hedged(before)).then(|| vec![open])
            }
            _ => None,
        }
    }

    fn command(&self, verb: Verb, tokens: &[Token], words: &[Token]) -> Option<Command> {
        match verb {
            Verb::Click => self.key_press(tokens, words).or_else(|| self.click(words)),
            Verb::DoubleClick => Some(press(self.phrase(words)?, Manner::Double)),
            Verb::RightClick => Some(press(self.phrase(words)?, Manner::Right)),
            Verb::Hover => Some(press(self.phrase(words)?, Manner::Hover)),
            Verb::Visit | Verb::Switch => self.visit(verb, words),
            Verb::Choose => self.choice(tokens, words),
            Verb::Type | Verb::Set if self.spells_sign_in(words) => Some(Command::SignIn(Default::default())),
            Verb::Type | Verb::Set => self.entry(verb, words).or_else(|| self.completion(tokens, words)),
            Verb::Attach => self.entry(verb, words).or_else(|| self.sole_file(words)),
            Verb::Tick | Verb::Untick => self.tick(words, verb == Verb::Tick),
            Verb::Check => self.check(words).or_else(|| self.tick(words, true)),
            Verb::Verify => self.check(words),
            Verb::SignIn => self.sign_in(words),
            Verb::Submit => self.read_as_output(words).or_else(|| self.submit(tokens, words)),
            Verb::Search if words.is_empty() => self.named(tokens, words),
            Verb::Search => self
                .read_as_output(words)
                .filter(|_| tokens[0].is("find|locate|look") && self.value_called(words).is_none())
                .or_else(|| {
                    self.locate(words, tokens[0].is("locate"))
                        .filter(|_| tokens.after("find|locate|look for").is_some())
                })
                .or_else(|| self.search(words)),
            Verb::Read
                if tokens[0].is("copy|record")
                    && words.has("in|into|to")
                    && self.read_as_output(words).is_none() =>
            {
                self.entry(Verb::Type, words)
            }
            Verb::Read if tokens[0].is("record|report") && words.after("a|an").is_some() => {
                self.named(tokens, words)
            }
            Verb::Read => self.read(tokens, words),
            Verb::Download => self.download(tokens, words),
            Verb::Drag => self.drag(words),
            Verb::Scroll => self.scroll(words),
            Verb::Back => (words.is_empty() || words.are("a page|one page")).then_some(Command::Back),
            Verb::Wait => self.wait(tokens, words),
            Verb::Accept | Verb::Dismiss => self.answer(verb == Verb::Accept, tokens, words),
            Verb::Use => self.usage(words),
            Verb::Leave => self.leave(tokens, words),
            Verb::Screenshot => harmless(words).then_some(Command::Screenshot),
            Verb::Stop => words.is_empty().then_some(Command::Stop),
            Verb::Named
                if let Some(label) = marked_as(tokens).filter(|label| {
                    self.value_called(label)
                        .is_some_and(|name| self.kind_of(&Template::name(name)) == Some(InputType::Boolean))
                }) =>
            {
                self.tick(label, true)
            }
            Verb::Named => {
                let takes_value = tokens[0].is("add|update|edit|mark")
                    && words.after("a|an|another").is_none_or(|_| words.iter().any(Token::is_solid));
                // "Add expense" is a button, though `expense_date` is an input.
                let takes_value = takes_value
                    && !matches!(words, [noun] if !noun.is_solid() && !self.is_input(&self.canonical(&noun.text)));
                let verb = if tokens[0].is("add") { Verb::Type } else { Verb::Set };
                let entry = self.entry(verb, words).filter(|command| takes_value && matches!(command, Command::Set { value, .. } if value.names().next().is_some() || words.iter().any(Token::is_solid) || verb == Verb::Set && words.has("to")));
                entry.or_else(|| self.named(tokens, words))
            }
            Verb::Foreign => None,
        }
    }

    pub fn click(&self, words: &[Token]) -> Option<Command> {
        if words
            .without_lead("the")
            .are("browser's back button|browser back button|back button in the browser")
        {
            return Some(Command::Back);
        }
        Some(press(self.phrase(words.without_lead("on"))?, Manner::Click))
    }

    fn visit(&self, verb: Verb, words: &[Token]) -> Option<Command> {
        let bare = words.without_lead(DETERMINERS);
        if bare.are(BROWSERS) && verb == Verb::Visit && (!words[0].is("the") || bare.has("browser")) {
            return Some(Command::Remark);
        }
        if words.are("ahead|straight there|directly there|there directly|straight to it") {
            return Some(Command::Remark);
        }
        if let Some((way, goal)) = words.after("via").and_then(|rest| rest.splits("to").pop()) {
            return Some(press(self.phrase(&[goal, &words[..1], way].concat())?, Manner::Visit));
        }
        if bare.are("previous page|last page you were on") {
            return Some(Command::Back);
        }
        if let Some(which) = bare.without_tail("that opens|that opened").before("tab|window|browser tab") {
            if which.are("new|newest|other|next|popup|pop-up|newly opened") || which.is_empty() {
                return Some(Command::SwitchTab(Tab::Newest));
            }
            if which.are("original|previous|main") || verb == Verb::Switch && which.are("first") {
                return Some(Command::SwitchTab(Tab::First));
            }
            if verb == Verb::Switch && !hedged(which) {
                return Some(Command::SwitchTab(Tab::Titled(self.template(&which.text()))));
            }
        }
        Some(press(self.phrase(words)?, Manner::Visit))
    }

    /// "Complete the order", where no form is meant.
    fn completion(&self, tokens: &[Token], words: &[Token]) -> Option<Command> {
        let fills =
            tokens[0].is("fill|populate|complete") && words.after("the").is_some() && words.len() <= 4;
        let is_named = |word: &Token| crate::words::mentions(&self.tool.name, &word.key);
        (fills && harmless(words) && words.last().is_some_and(is_named)).then_some(Command::FillForm)
    }

    /// "Attach the file", where the tool has just one.
    fn sole_file(&self, words: &[Token]) -> Option<Command> {
        let mut files = self.tool.inputs.iter().filter(|(_, input)| input.kind == InputType::File);
        let (name, _) = files.next().filter(|_| files.next().is_none() && harmless(words))?;
        let field = words.splits("in|to|as|under|using").pop().and_then(|(_, field)| self.phrase(field));
        Some(Command::Set { value: Template::name(name), field, way: Way::Attach })
    }

    pub fn check(&self, words: &[Token]) -> Option<Command> {
        if words.without_lead("you are|you're").are("signed in|logged in") {
            return Some(Command::SignIn(Default::default()));
        }
        let condition =
            words.after("for").and_then(|thing| self.presence(thing)).or_else(|| self.condition(words))?;
        Some(match condition {
            Condition::Ticked(target) => Command::Tick { target, on: true },
            Condition::Not(inner) if matches!(*inner, Condition::Ticked(_)) => match *inner {
                Condition::Ticked(target) => Command::Tick { target, on: false },
                _ => return None,
            },
            // "Check Urgent" ticks a box, though `urgent` is an input.
            Condition::Compare { .. }
                if !words.has("is|are|says|shows|equals|contains|matches|=|reads|has") =>
            {
                return None;
            }
            condition => Command::Check(condition),
        })
    }

    /// "Use {x} as the Reference", "use the search box to find {x}", "use the More menu".
    fn usage(&self, words: &[Token]) -> Option<Command> {
        if self.spells_sign_in(words) {
            return Some(Command::SignIn(Default::default()));
        }
        for (means, goal) in words.splits("to") {
            let Some((verb, _)) = lexicon::verb(goal) else { continue };
            let is_button = kind_at_end(means)
                .is_some_and(|(kind, _)| matches!(kind, Kind::Button | Kind::Link | Kind::Icon))
                || means.has("button|link|icon");
            let joint = if verb == Verb::SignIn || self.entry(Verb::Type, means) == Some(Command::FillForm) {
                "with"
            } else {
                "in"
            };
            if !is_button {
                let mut commands =
                    self.clause(&[goal, &[Token::implied(joint, &goal[0])], means].concat())?;
                return commands.pop().filter(|_| commands.is_empty() || !self.is_in_app);
            }
        }
        let is_control = self.phrase(words).is_some_and(|phrase| {
            phrase.plainest().is_some_and(|reading| {
                matches!(reading.kind, Some(Kind::Button | Kind::Link | Kind::Icon | Kind::Menu | Kind::Tab))
            })
        });
        if is_control
            || words.has("dots")
            || words.after("the one").is_some()
            || words.before("one").and_then(<[Token]>::last).is_some_and(Token::is_capital)
            || words.are("that|it|this|that one") && self.read.is_empty()
        {
            self.click(words)
        } else {
            self.entry(Verb::Type, words)
        }
    }

    fn leave(&self, tokens: &[Token], words: &[Token]) -> Option<Command> {
        const AS_IS: &str = "blank|empty|alone|unchanged|untouched|as is|as it is|as they are|at its default|\
            at the default|at their defaults|as the default|as default|on the default";
        if tokens[0].is("clear|empty|erase") {
            let field = Some(self.phrase(words)?);
            return Some(Command::Set { value: Template::default(), field, way: Way::Type });
        }
        if let Some(label) = words.before("unticked|unchecked|off") {
            return self.tick(label, false);
        }
        if let Some(label) = words.before("ticked|checked|on") {
            return self.tick(label, true);
        }
        let label = if tokens[0].is("leave") { words.before(AS_IS).unwrap_or(words) } else { words };
        if label
            .without_lead("the|all|any")
            .are("rest|others|other fields|everything else|it|that|remaining fields|defaults|this step")
        {
            return Some(Command::Remark);
        }
        if tokens[0].is("leave") && label.len() == words.len() {
            return self.entry(Verb::Set, words);
        }
        Some(Command::Avoid(self.phrase(label)?.label()))
    }
}
