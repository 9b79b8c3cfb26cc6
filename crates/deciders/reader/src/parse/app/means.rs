//! Takes an order apart from its purpose and its means: "press F2 to rename it", "save it with Ctrl+S".

use super::super::Parser;
use super::super::clause::trimmed;
use super::super::lexicon::{self, DETERMINERS, Verb, hedged};
use super::super::phrase::kind_at_end;
use super::super::tokens::{Token, Tokens};
use super::brackets::aside;
use super::marks::{is_app, is_cell, is_chord, is_path};
use super::order::{ANSWERS, unfilled};
use super::{Lean, click, controls, sights, target_of};
use crate::plan::{Command, Kind, Phrase, Template};

/// In bytes.
const NEXT_STEPS: usize = 200;
/// Of asides, purposes and means in one clause. It bounds the ways to take them apart.
const MOST_PARTS: usize = 6;
/// Verbs of a purpose that are no orders of their own.
const AIMS: &str = "see|reveal|reach|display|bring|be|do|have|commit|validate|jump|quit|exit|rename|unlock|\
    lock|cut|undo|redo|execute|compress|unpack|unzip|zip|highlight|turn|hide|wipe|trigger|force|end|lose|\
    avoid|prevent|shut|bold|centre|center|underline|indent|duplicate|rotate|recalculate|overtype|activate|\
    deactivate|focus|drop|land|come|work|trash|discard|restore|reopen|unhide|convert|merge|split|tidy|line|\
    lock in|say|swap|narrow|total|multiply|divide|subtract";

/// The goal in "to save it".
pub(super) fn purpose(words: &[Token]) -> Option<&[Token]> {
    let goal = words
        .after("to|in order to|so as to|ready to")?
        .without_lead("actually|quickly|just|permanently|properly|finally");
    let first = goal.first().filter(|first| !first.is_capital())?;
    let is_noun =
        goal.len() == 2 && goal[1].is("view|tab|menu|folder|mode|box|field") && !first.is(DETERMINERS);
    let is_verb = lexicon::verb(goal).is_some()
        || goal.after(AIMS).is_some()
        || goal.get(1).is_some_and(|next| next.is("the|it|them|your"));
    (is_verb && !is_noun && !first.is(DETERMINERS) && !first.is_solid()).then_some(goal)
}

/// How many of an entry's words come before its aside or its purpose.
pub(super) fn own_length(words: &[Token]) -> usize {
    let value = words.iter().rposition(Token::is_solid).unwrap_or(words.len());
    let talk = (value..words.len()).find(|&at| words[at].is("(") || purpose(&words[at..]).is_some());
    let replaces_all = |at: &usize| {
        words[*at..].has("replace|overwrite|replacing|overwriting")
            && words[*at..].has("everything|whole|all|contents|there")
    };
    talk.filter(|at| !replaces_all(at)).unwrap_or(words.len())
}

/// The means of "open {folder} by double-clicking it", with the thing for "it".
pub(super) fn with_its_thing(means: &[Token], goal: &[Token]) -> Vec<Token> {
    let thing = goal
        .iter()
        .find(|word| word.is_solid() && !is_app(word) || is_cell(word))
        .or(goal.iter().skip(1).find(|word| word.is_capital()));
    let mut means = means.to_vec();
    if let Some((it, thing)) = means.iter_mut().find(|word| word.is("it")).zip(thing) {
        *it = Token { glued: false, span: it.span.clone(), ..thing.clone() };
    }
    means
}

pub(super) fn has_label(words: &[Token]) -> bool {
    words.iter().skip(1).any(|word| word.is_capital() || word.is_solid())
}

impl Parser<'_> {
    /// The commands, and the verb that the next clause may borrow.
    pub(super) fn order(&self, words: &[Token], lean: &Lean) -> Option<(Vec<Command>, Vec<Token>)> {
        let words = words
            .after("(")
            .and_then(|inner| inner.before(")"))
            .map_or(words, |inner| unfilled(inner.without_tail(".")));
        if words.iter().filter(|word| word.is("to|(|by")).count() > MOST_PARTS {
            return None;
        }
        let verbless = |commands| (commands, Vec::new());
        let has_own_way =
            words.splits("by").first().is_some_and(|(goal, how)| !goal.has("(") && sights::is_deed(how));
        if let Some(commands) = has_own_way.then(|| self.with_means(words)).flatten() {
            return Some(verbless(commands));
        }
        if let Some((deed, is_sure)) = sights::before_question(words) {
            let (commands, _) = self.order(deed, lean)?;
            let waiting = words[deed.len()..].has(sights::FINISHING) && !words.has("you|you're|you've");
            let waiting =
                Vec::from_iter(waiting.then_some(Command::WaitUntil(crate::plan::Condition::Settled)));
            return Some(verbless(if is_sure {
                [waiting, commands].concat()
            } else {
                vec![self.if_asked(words, commands)]
            }));
        }
        if let Some(commands) = self.in_turn(words, lean) {
            return Some(verbless(commands));
        }
        for at in words
            .splits("to|in order to|so as to|ready to")
            .into_iter()
            .map(|(deed, _)| deed.len())
            .filter(|&at| at > 0)
        {
            if let Some(goal) = purpose(&words[at..])
                && !goal.has("if|unless|only")
                && !words[0].is("wait")
                && !(words[0].is("set|change|switch|go|move|drag")
                    && at <= 3
                    && !words[..at].has("to")
                    && goal.len() == 1)
                && let Some((means, verb)) = self
                    .order(trimmed(&words[..at]), lean)
                    .or_else(|| Some(verbless(self.used(words[..at].after("use")?)?)))
                && let Some(commands) = self.by_means(goal, controls::for_goal(means, goal))
            {
                return Some((commands, verb));
            }
            // "Use the Name Box to go to {cell}".
            if let Some((goal, means)) = purpose(&words[at..]).zip(words[..at].after("use"))
                && let Some(commands) =
                    self.names.app_deed(&[goal, &[Token::implied("with", &words[0])], means].concat())
            {
                return Some(verbless(commands));
            }
        }
        if let Some((inner, rest)) = aside(words) {
            return self.with_aside(&rest, inner, lean);
        }
        self.with_means(words).map(verbless).or_else(|| self.plain(words, lean))
    }

    /// "Save it with Ctrl+S", "open it by double-clicking it".
    fn with_means(&self, words: &[Token]) -> Option<Vec<Command>> {
        if let Some(means) = words.after("use|do|do a|run").and_then(|means| self.used(means)) {
            return Some(means);
        }
        words.splits("with|using|via|through|by|from|under|in|:|,").into_iter().rev().find_map(
            |(goal, how)| {
                let goal = goal.without_tail(",");
                let is_way = how.iter().any(|word| is_path(word) || is_chord(word));
                let joint = &words[words.len() - how.len() - 1];
                if joint.is("from|under|in|:|,") && !is_way || goal.is_empty() || hedged(goal) {
                    return None;
                }
                // "Choose Lowercase under Edit > Convert".
                if let Some(item) = goal
                    .after("choose|select|pick|click|click on|tick|untick|check|uncheck|open")
                    .filter(|_| joint.is("from|under|in") && has_label(goal))
                    && let Some(path) = how.iter().find(|word| {
                        is_path(word)
                            && !word.text.ends_with(&item.text())
                            && !item.iter().any(Token::has_hole)
                    })
                {
                    let path = Token {
                        text: format!("{} > {}", path.text, item.without_lead("the").text()),
                        ..path.clone()
                    };
                    return self.names.menu_path(&[&goal[..goal.len() - item.len()], &[path]].concat());
                }

                let gerund =
                    lexicon::uninflected(how).filter(|_| joint.is("by") && how[0].key.ends_with("ing"));
                let is_entry = matches!(lexicon::verb(goal), Some((Verb::Type | Verb::Set, _)));
                let means = match gerund {
                    // "Tick {task} by clicking its box".
                    Some(order)
                        if !has_label(&order)
                            && order.has("box|checkbox|heading|header|letter|number")
                            && goal.after("tick|untick|check|uncheck|select").is_some() =>
                    {
                        return self.order(goal, &Lean::default()).map(|(commands, _)| commands);
                    }
                    Some(order) => self.orders(&with_its_thing(&order, goal))?,
                    None if is_entry && !is_way && !how.has("button|key|icon") => return None,
                    None if joint.is("using|via")
                        && how.iter().any(Token::is_capital)
                        && !how.iter().any(Token::has_hole) =>
                    {
                        self.used(how)?
                    }
                    None => self.means(how).or_else(|| {
                        (how.are(ANSWERS) || how.len() == 1 && goal[0].is("clear"))
                            .then(|| self.names.click(how))
                            .flatten()
                            .filter(|_| how[0].is_capital())
                            .map(|press| vec![press])
                    })?,
                };
                self.by_means(goal, controls::for_goal(means, goal))
            },
        )
    }

    /// "Use Sort Lines in the Edit menu": the means may also be a command's name.
    fn used(&self, words: &[Token]) -> Option<Vec<Command>> {
        let name = words.without_lead("the");
        let is_command = name.first().is_some_and(|first| first.is_capital() && !first.has_hole())
            && !name.has("box|field|as|for|bar|list|drop-down|dropdown")
            || name.are("save as");
        let order = || {
            [
                &[Token::implied("click", &words[0])],
                words.without_tail("dialog|window|command|feature|function"),
            ]
            .concat()
        };
        self.means(words)
            .or_else(|| self.plain(&is_command.then(order)?, &Lean::default()).map(|(commands, _)| commands))
    }

    /// A shortcut, a menu path or a button.
    pub(super) fn means(&self, words: &[Token]) -> Option<Vec<Command>> {
        let words = trimmed(words);
        let bare = words
            .without_lead("the|a|keyboard|shortcut|key|combination")
            .without_tail("shortcut|keyboard|combination");
        let pressed = || {
            let press = self.names.clause(&[&[Token::implied("click", words.first()?)], words].concat())?;
            let noun = words.splits("on|in|at|from").first().map_or(words, |(noun, _)| noun);
            matches!(kind_at_end(noun), Some((Kind::Button | Kind::Icon, _))).then_some(press)
        };
        self.names
            .keys(bare)
            .or_else(|| self.names.menu_path(bare).filter(|_| is_path(&bare[0])))
            .or_else(pressed)
    }

    /// The means, with whatever of the goal they leave undone.
    pub(super) fn by_means(&self, goal: &[Token], mut means: Vec<Command>) -> Option<Vec<Command>> {
        // A click on a menu's item would toggle it.
        let state = match lexicon::verb(goal) {
            Some((verb @ (Verb::Tick | Verb::Untick | Verb::Check), _)) => Some(verb != Verb::Untick),
            _ => goal
                .after("turn|switch")
                .and_then(<[Token]>::last)
                .filter(|state| state.is("on|off"))
                .map(|state| state.is("on")),
        };
        if let (Some(on), [Command::Press { target: menu, .. }, .., last]) = (state, &mut means[..])
            && menu.plainest().is_some_and(|own| own.kind == Some(Kind::Menu))
            && let Command::Press { target, .. } = last
        {
            *last = Command::Tick { target: target.clone(), on };
        }
        if let Some((deed, place)) =
            goal.splits("in").pop().filter(|(_, place)| matches!(place, [app] if is_app(app)))
        {
            return Some([self.names.way_to(place)?, self.by_means(deed, means)?].concat());
        }
        if goal.iter().any(is_app) {
            let mut opening = self.names.app_deed(goal)?;
            if opening.pop_if(|last| matches!(last, Command::Press { .. })).is_some() {
                opening.extend(means);
            }
            return Some(opening);
        }
        let is_loose = |word: &&Token| {
            let is_used =
                means.iter().flat_map(Command::names).any(|name| word.text.contains(&format!("{{{name}}}")));
            word.has_hole() && !is_used && !self.is_entered_next(word, goal)
        };
        let is_literal = !goal.iter().any(Token::has_hole)
            && goal.iter().any(|word| word.is_solid() && !self.is_said_later(word));
        let loose: Vec<&Token> = goal.iter().filter(is_loose).collect();
        let is_pressing = !means.iter().any(|command| command.enters_data() || !command.names().is_empty());
        if !loose.is_empty() || is_literal && is_pressing {
            if let Some(file) = self.names.file_deed(goal).filter(|_| is_pressing) {
                let is_usual = match means.last() {
                    Some(Command::Press { target, .. }) => {
                        means.len() == 2
                            && crate::words::listed("open|save as", &target.label().to_lowercase())
                    }
                    _ => true,
                };
                return Some(if is_usual { vec![file] } else { [means, vec![file]].concat() });
            }
            if let Some(task) = self.names.task(goal, Some(&means)) {
                return Some(task);
            }
        }
        // "Delete {file} with Shift+Delete" needs it selected.
        let acts_on = goal
            .after(
                "delete|remove|copy|cut|make|clear|edit|\
                duplicate|bold|trash|rename|empty|erase|wipe|format|centre|center|underline|paste",
            )
            .is_some()
            && !means
                .iter()
                .filter_map(target_of)
                .any(|target| goal.iter().any(|word| word.text == target.label()))
            && is_pressing;
        let is_selected =
            |word: &Token| self.last_deed().is_some_and(|deed| deed.to_string().contains(&word.text));
        let mut things = goal.iter().filter(|word| {
            (word.has_hole() && !goal.has("paste|into|to|of") || is_cell(word)) && !is_selected(word)
        });
        match (things.next(), things.next()) {
            (Some(thing), None) if acts_on => {
                Some([vec![click(Phrase::labelled(self.names.template(&thing.text)))], means].concat())
            }
            _ => loose.iter().all(|word| self.is_said_elsewhere(word)).then_some(means),
        }
    }

    /// The steps just after a goal put its value in themselves.
    fn is_entered_next(&self, value: &Token, goal: &[Token]) -> bool {
        let later = self.source.get(value.span.end..).unwrap_or_default();
        let Some(between) = later.find(&value.text).filter(|at| *at < NEXT_STEPS).map(|at| &later[..at])
        else {
            return false;
        };
        let clause = between.rsplit(['.', ',']).next().unwrap_or_default();
        let is_picked =
            goal.after("open|load").is_some() && crate::words::mentions(clause, "choose|select|pick|click");
        is_picked || crate::words::mentions(clause, "type|enter|put|key in|name it|call it")
    }

    pub(super) fn is_said_elsewhere(&self, word: &Token) -> bool {
        let name = Template::to_string(&self.names.template(&word.text));
        self.source.matches(&name).count() > 1
    }

    pub(super) fn is_said_later(&self, word: &Token) -> bool {
        let later = self.source.get(word.span.end..).unwrap_or_default();
        if word.has_hole() {
            later.contains(&word.text)
        } else {
            crate::words::mentions(later, &crate::words::plain(&word.text).join(" "))
        }
    }
}
