//! Takes an order apart from its asides, its purpose and its means: "save it (Ctrl+S) to be done".

use super::super::Parser;
use super::super::clause::trimmed;
use super::super::lexicon::{self, DETERMINERS, IF_NEEDED, Verb, hedged};
use super::super::phrase::kind_at_end;
use super::super::tokens::{Token, Tokens};
use super::marks::{is_app, is_cell, is_chord, is_path};
use super::order::{ANSWERS, OPERATING, unfilled};
use super::{Lean, click, controls, sights, typing};
use crate::plan::{Command, Kind, Phrase, Template, Way};

/// Verbs of a purpose that are no orders of their own.
const AIMS: &str = "see|reveal|reach|display|bring|be|do|have|commit|validate|jump|quit|exit|rename|unlock|lock|cut|undo|\
    redo|execute|compress|unpack|unzip|zip|highlight|turn|hide|wipe|trigger|force|end|lose|avoid|prevent|shut|bold|\
    centre|center|underline|indent|duplicate|rotate|recalculate|overtype|activate|deactivate|focus|drop|land|come|\
    work|trash|discard|restore|reopen|unhide|convert|merge|split|tidy|line|lock in|say|narrow|total|multiply|divide|subtract";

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

/// The first bracket, and the words without it.
fn aside(words: &[Token]) -> Option<(&[Token], Vec<Token>)> {
    let open =
        (1..words.len()).find(|&at| words[at].is("(") && !(words[at].glued && words[at - 1].is_capital()))?;
    let (inner, after) =
        words[open + 1..].splits(")").into_iter().next().unwrap_or((&words[open + 1..], &[]));
    Some((inner.without_tail(".|!"), [&words[..open], after].concat()))
}

/// The means of "open {folder} by double-clicking it", with the thing for "it".
fn with_its_thing(means: &[Token], goal: &[Token]) -> Vec<Token> {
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
fn has_label(words: &[Token]) -> bool {
    words.iter().skip(1).any(|word| word.is_capital() || word.is_solid())
}

impl Parser<'_> {
    /// The commands, and the verb that the next clause may borrow.
    pub(super) fn order(&self, words: &[Token], lean: &Lean) -> Option<(Vec<Command>, Vec<Token>)> {
        let words = words
            .after("(")
            .and_then(|inner| inner.before(")"))
            .map_or(words, |inner| unfilled(inner.without_tail(".")));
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

    fn plain(&self, words: &[Token], lean: &Lean) -> Option<(Vec<Command>, Vec<Token>)> {
        let order = self.with_verb(words, lean)?;
        let spelled = self.spelled_out(&order).and_then(|order| self.as_written(&order, lean));
        // What only says where or why may be left off a press.
        let shorter = |at: usize| {
            let tail = &order[at..];
            let is_spare = tail.after("for a|for the|under the same|with the same|in the same|inside it|inside that|in it|within it|in there|like|as you|as before|as usual|along with").is_some()
        && lexicon::harmless(tail) && !tail.iter().any(Token::is_capital) && !tail.has("row");
            let is_press = |(commands, _): &(Vec<Command>, _)| {
                matches!(
                    commands[..],
                    [Command::Key(_) | Command::Submit(_) | Command::Press { .. } | Command::File { .. }]
                )
            };
            is_spare.then(|| self.as_written(&order[..at], lean)).flatten().filter(is_press)
        };
        // "Extract" alone is a button.
        let label = || {
            (words.len() == 1
                && words[0].is_capital()
                && lexicon::verb(words).is_some_and(|(verb, _)| !matches!(verb, Verb::Click | Verb::Type)))
            .then(|| self.as_written(&[Token::implied("click", &words[0]), words[0].clone()], lean))?
        };
        let whole = || {
            self.as_written(&order, lean)
                .filter(|(commands, _)| !matches!(commands[..], [Command::Press { .. }]))
        };
        spelled
            .or_else(keys)
            .or_else(whole)
            .or_else(|| (1..order.len()).find_map(shorter))
            .or_else(|| self.as_written(&order, lean))
            .or_else(label)
    }

    fn as_written(&self, order: &[Token], lean: &Lean) -> Option<(Vec<Command>, Vec<Token>)> {
        let order = order.to_vec();
        // A cell's address needs no place.
        let lean = &Lean {
            front: if order.iter().any(is_cell) { Vec::new() } else { lean.front.clone() },
            ..lean.clone()
        };
        let whole = [&order[..], &lean.front].concat();
        // A place narrows a label or a field, and means nothing to a key or a menu path.
        let is_placeless = |commands: &Vec<Command>| {
            !lean.front.iter().any(Token::has_hole)
                && !commands.iter().any(|command| matches!(command, Command::Set { field: None, .. }))
                || commands.len() > 1
        };
        let mut own =
            self.names.app_deed(&whole).or_else(|| self.names.app_deed(&order).filter(is_placeless));
        if let Some((commands, cell)) = own.as_mut().zip(lean.front.last().filter(|cell| is_cell(cell)))
            && self.names.app_deed(&whole).is_none()
        {
            commands.insert(0, click(Phrase::labelled(Template::text(&cell.text))));
        }
        let commands = controls::ensured(&order, own.or_else(|| self.placed(&order, &lean.front))?);
        let verb = match lexicon::verb(&order) {
            _ if self.names.pair(&order).is_some() => vec![Token::implied("enter", &order[0])],
            Some((_, object)) => order[..order.len() - object.len()].to_vec(),
            None if is_chord(&order[0]) => vec![Token::implied("press", &order[0])],
            None => Vec::new(),
        };
        commands.iter().all(|command| self.makes_sense(&whole, command)).then_some((commands, verb))
    }

    /// Two steps in one clause: "tick Wrap on the Editor tab", "paste it in Quill", "quit without saving".
    fn in_turn(&self, words: &[Token], lean: &Lean) -> Option<Vec<Command>> {
        let deed = |words: &[Token]| self.order(words, lean).map(|(commands, _)| commands);
        if let Some(closing) = words.before("without saving|without saving it|without saving changes|without saving the changes|without saving anything") {
            let discard = click(super::labelled(&["No", "Discard", "Close without Saving", "Don't Save"]));
            let closing = if closing.are("close|close it") { vec![Command::CloseTab] } else { deed(closing)? };
return Some([closing, vec![self.if_asked(words, vec![discard])]].concat());
        }
        if let Some(later) = words.after("before") {
            let order = lexicon::uninflected(later).unwrap_or_else(|| later.without_lead("you").to_vec());
            let is_due = order.after("click|press|hit|choose|select|save").is_some()
                && order
                    .iter()
                    .rfind(|word| word.is_capital() || word.is("save"))
                    .is_some_and(|word| !self.is_said_later(word));
            return if is_due {
                deed(&order)
            } else {
                lexicon::harmless(later).then(|| vec![Command::Remark])
            };
        }
        if let Some((last, first)) = words.splits("after").pop().filter(|(_, first)| sights::is_deed(first)) {
            let is_new = first.iter().any(|word| word.is_solid() && !self.is_said_elsewhere(word));
            let first = if is_new { deed(&lexicon::uninflected(first)?)? } else { Vec::new() };
            return Some([first, deed(last)?].concat());
        }
        // "Add an entry with the title {title}".
        if let Some((making, entry)) = words
            .splits("with")
            .into_iter()
            .find(|(_, entry)| entry.iter().any(|word| word.has_hole() && !self.is_said_later(word)))
            && making.after("create|add|make|start").is_some_and(|thing| thing.after("a|an").is_some())
            && self.names.app_deed(words).is_none()
        {
            return Some(
                [deed(making)?, deed(&[&[Token::implied("enter", &entry[0])], entry].concat())?].concat(),
            );
        }
        // "Change the view to List View from the View menu".
        if let Some((_, item)) = words.after("change|set|switch").and_then(|rest| rest.splits("to").pop())
            && item
                .before("menu")
                .is_some_and(|item| item.has("in|from|under") && item.last().is_some_and(Token::is_capital))
        {
            return deed(&[&[Token::implied("click", &item[0])], item].concat());
        }
        let (own, place) = words.splits("in|on|under|from|inside|into").pop()?;
        let is_its_own =
            self.names.app_deed(words).is_some() || own.after("drag|move|copy|save|extract").is_some();
        let way = self
            .names
            .way_to(place)
            .filter(|_| !is_its_own && own.len() > 1 && !place.iter().any(is_path))?;
        Some([way, deed(own)?].concat())
    }

    fn with_aside(
        &self,
        words: &[Token],
        aside: &[Token],
        lean: &Lean,
    ) -> Option<(Vec<Command>, Vec<Token>)> {
        const LEADS: &str = "or|just|i.e|e.g|.|,|:|the|shortcut|keyboard|is|it's|that's|that is|via|use|using|with|under|from|in|menu";
        if aside.is_empty() {
            return self.order(words, lean);
        }
        if aside.are(IF_NEEDED) || aside.before("twice|times").is_some() && aside.len() <= 2 {
            return self.order(&[words, aside].concat(), lean);
        }
        let own = self.order(words, lean);
        let how = aside.without_lead(LEADS);
        let how = how
            .splits("or")
            .first()
            .map_or(how, |(first, _)| first)
            .without_tail(",|works|works too|too|also works|does it|will do");
        let is_order = (unfilled(aside).after(OPERATING).is_some()
            || (is_chord(&aside[0]) || is_path(&aside[0])) && !aside.has("or"))
            && self.names.pair(aside).is_none();
        let means = self
            .names
            .keys(how)
            .or_else(|| self.names.menu_path(how))
            .or_else(|| is_order.then(|| self.orders(&with_its_thing(aside, words))).flatten());
        let means = means.or_else(|| {
            self.means(aside.without_lead("or|use|with|it's"))
                .filter(|_| own.is_none() || !has_label(words) && words.after(OPERATING).is_none())
        });
        let Some(means) = means else {
            // "Replace (it's under the Search menu)".
            let menu = aside
                .get(aside.len().saturating_sub(2)..)
                .filter(|menu| menu.before("menu").is_some_and(|name| name.iter().any(Token::is_capital)));
            let placed = menu.filter(|_| has_label(words)).and_then(|menu| {
                self.order(&[words, &[Token::implied("under", &menu[0])], menu].concat(), lean)
            });
            let (mut commands, verb) = placed.or(own).filter(|_| self.is_idle_aside(aside))?;
            // "The + (Add) button" has two names.
            let is_name = aside.len() <= 3
                && (aside[0].is_capital() || aside[0].is_solid())
                && !aside.iter().any(Token::has_hole);
            if let [Command::Press { target, .. }] = &mut commands[..]
                && is_name
                && !target.written.contains(char::is_uppercase)
                && target.names().is_empty()
            {
                target.readings.splice(..0, Phrase::labelled(Template::text(aside.text())).readings);
            }
            return Some((commands, verb));
        };
        let is_exact = words.iter().any(|word| is_chord(word) || is_path(word))
            || words
                .after("click|press|hit|choose|select|pick|tick|untick|double-click|right-click")
                .is_some()
                && has_label(words)
                && !how.iter().any(is_path);
        let repeats = |command: &Command| {
            command.names().iter().all(|name| means.iter().any(|own| own.names().contains(name)))
        };
        let is_all_done = words.iter().any(Token::has_hole)
            && own.as_ref().is_some_and(|(commands, _)| commands.iter().all(repeats));
        if is_all_done {
            return Some((means, Vec::new()));
        }
        let follows = aside.after("then|and").is_some() || aside.has("afterwards|after|when done");
        match own {
            Some(own) if aside[0].is("or") || own.0.len() > 1 && own.0.starts_with(&means) => Some(own),
            Some((commands, verb))
                if follows
                    || is_exact
                        && is_order
                        && !matches!(means[..], [Command::Key(_)])
                        && words.iter().any(Token::has_hole) =>
            {
                Some(([commands, means].concat(), verb))
            }
            Some(own) if is_exact => Some(own),
            Some((commands, verb))
                if matches!(commands[..], [Command::Set { way: Way::Type, .. }])
                    && words.after("type|enter|put").is_some() =>
            {
                let [Command::Set { value, .. }] = &commands[..] else { return None };
                let is_after = matches!(&means[..], [Command::Key(keys)] if !keys.contains('+'));
                Some((
                    if is_after {
                        [commands, means].concat()
                    } else {
                        [means, vec![typing(value.clone())]].concat()
                    },
                    verb,
                ))
            }
            _ => Some((self.by_means(words, means)?, Vec::new())),
        }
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
                        how.are(ANSWERS)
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
    fn means(&self, words: &[Token]) -> Option<Vec<Command>> {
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
            word.has_hole() && !is_used && !self.is_said_later(word)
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
        let acts_on = goal.after("delete|remove|copy|cut|make|clear|edit|duplicate|bold|trash|rename|empty|erase|wipe|format|centre|center|underline|paste").is_some() && !means.iter().any(|command| matches!(command, Command::Press { target, .. } if goal.iter().any(|word| word.text == target.label()))) && is_pressing;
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
