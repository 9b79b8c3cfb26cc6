//! Reads an order once it is bare, and the orders that stand for two steps.

use super::super::Parser;
use super::super::lexicon::{self, Verb};
use super::super::tokens::{Token, Tokens};
use super::marks::{is_cell, is_chord, is_path};
use super::{Lean, click, controls, sights};
use crate::plan::{Command, Phrase, Template};

impl Parser<'_> {
    /// An order with no aside, purpose or means.
    pub(super) fn plain(&self, words: &[Token], lean: &Lean) -> Option<(Vec<Command>, Vec<Token>)> {
        // Going to a line selects nothing, and the Delete key would take one letter.
        if words
            .after("delete|remove")
            .is_some_and(|own| own.are("it|that|that line|the line|the whole line"))
            && self.has_just_gone_to_a_line()
        {
            return Some((["Home", "Shift+ArrowDown", "Delete"].map(super::key).into(), Vec::new()));
        }
        let mut order = self.with_verb(words, lean)?;
        // "From that row, read the room as room".
        if let Some((thing, _)) = order.splits("as").pop()
            && !lean.front.is_empty()
            && matches!(lexicon::verb(&order), Some((Verb::Read, _)))
            && let placed = [thing, &lean.front, &order[thing.len()..]].concat()
            && let Some(read) = self.as_written(&placed, &Lean::default())
        {
            return Some(read);
        }
        // Where a drop-down lies must not make a click of the choice in it.
        if let Some((_, place)) = order.splits("drop-down|dropdown").pop()
            && order.after("choose|select|pick").is_some()
            && place.after("at the|on the|in the").is_some()
            && !place
                .iter()
                .any(|word| word.is_capital() || word.is_solid() || word.is("row|second|first|last"))
        {
            order.truncate(order.len() - place.len());
        }
        let spelled = self.spelled_out(&order).and_then(|order| self.as_written(&order, lean));
        // What only says where or why may be left off a press.
        let shorter = |at: usize| {
            let tail = &order[at..];
            let is_spare = tail
                .after(
                    "for a|for the|under the same|with the same|\
                in the same|inside it|inside that|in it|within it|in there|like|as you|as before|\
                as usual|along with",
                )
                .is_some()
                && lexicon::harmless(tail)
                && !tail.iter().any(Token::is_capital)
                && !tail.has("row");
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
        // "Press Ctrl+I for italics".
        let keys = || {
            let (own, _) = order
                .splits("for")
                .into_iter()
                .next()
                .filter(|(_, why)| !lexicon::hedged(why) && !why.iter().any(Token::has_hole))?;
            Some((self.names.keys(own)?, Vec::new()))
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

    fn has_just_gone_to_a_line(&self) -> bool {
        let last = self.so_far.iter().rfind(|step| step.command != Command::Remark);
        last.is_some_and(|step| crate::words::mentions(&step.text, "go to line|jump to line"))
    }

    fn as_written(&self, order: &[Token], lean: &Lean) -> Option<(Vec<Command>, Vec<Token>)> {
        // A cell's address needs no place.
        let lean = &Lean {
            front: if order.iter().any(is_cell) { Vec::new() } else { lean.front.clone() },
            ..lean.clone()
        };
        let whole = [order, &lean.front].concat();
        // A place narrows a label or a field, and means nothing to a key or a menu path.
        let is_placeless = |commands: &Vec<Command>| {
            !lean.front.iter().any(Token::has_hole)
                && !commands.iter().any(|command| matches!(command, Command::Set { field: None, .. }))
                || commands.len() > 1
        };
        let mut own = self.names.app_deed(&whole).or_else(|| self.names.app_deed(order).filter(is_placeless));
        if let Some((commands, cell)) = own.as_mut().zip(lean.front.last().filter(|cell| is_cell(cell)))
            && !commands.iter().any(|command| command.to_string().contains(&cell.text))
        {
            commands.insert(0, click(Phrase::labelled(Template::text(&cell.text))));
        }
        let commands = controls::ensured(order, own.or_else(|| self.placed(order, &lean.front))?);
        let verb = match lexicon::verb(order) {
            _ if self.names.pair(order).is_some() && order.after("click|choose|select|pick").is_none() => {
                vec![Token::implied("enter", &order[0])]
            }
            Some((_, object)) => order[..order.len() - object.len()].to_vec(),
            None if is_chord(&order[0]) => vec![Token::implied("press", &order[0])],
            None => Vec::new(),
        };
        commands.iter().all(|command| self.makes_sense(&whole, command)).then_some((commands, verb))
    }

    /// Two steps in one clause: "tick Wrap on the Editor tab", "paste it in Quill", "quit without saving".
    pub(super) fn in_turn(&self, words: &[Token], lean: &Lean) -> Option<Vec<Command>> {
        let deed = |words: &[Token]| self.order(words, lean).map(|(commands, _)| commands);
        if let Some(closing) = words.before(
            "without saving|without saving it|\
                without saving changes|without saving the changes|without saving anything",
        ) {
            let discard = click(super::labelled(&["No", "Discard", "Close without Saving", "Don't Save"]));
            let closing =
                if closing.are("close|close it") { vec![Command::CloseTab] } else { deed(closing)? };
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
}
