//! Reads an order with an aside in brackets: "save it (Ctrl+S)", "click Add (the green button)".

use super::super::Parser;
use super::super::lexicon::IF_NEEDED;
use super::super::stakes;
use super::super::tokens::{Token, Tokens};
use super::marks::{is_chord, is_path};
use super::means::{has_label, with_its_thing};
use super::order::{OPERATING, unfilled};
use super::{Lean, typing};
use crate::plan::{Command, Phrase, Template, Way};

/// The first bracket, and the words without it.
pub(super) fn aside(words: &[Token]) -> Option<(&[Token], Vec<Token>)> {
    let open =
        (1..words.len()).find(|&at| words[at].is("(") && !(words[at].glued && words[at - 1].is_capital()))?;
    let (inner, after) =
        words[open + 1..].splits(")").into_iter().next().unwrap_or((&words[open + 1..], &[]));
    Some((inner.without_tail(".|!"), [&words[..open], after].concat()))
}

impl Parser<'_> {
    /// The order, with an aside that may give its means, its menu, or nothing.
    pub(super) fn with_aside(
        &self,
        words: &[Token],
        aside: &[Token],
        lean: &Lean,
    ) -> Option<(Vec<Command>, Vec<Token>)> {
        const LEADS: &str = "or|just|i.e|e.g|.|,|:|the|shortcut|keyboard|is|it's|that's|that is|via|use|\
            using|with|under|from|in|menu";
        if aside.is_empty() {
            return self.order(words, lean);
        }
        if aside.are(IF_NEEDED) || aside.before("twice|times").is_some() && aside.len() <= 2 {
            return self.order(&[words, aside].concat(), lean);
        }
        let restyles = aside.has("capitals|caps|uppercase|upper case|lowercase|lower case|rounded")
            || stakes::alters(aside);
        let own = self.order(words, lean);
        if restyles
            && words.iter().any(Token::has_hole)
            && own.iter().flat_map(|(own, _)| own).any(Command::enters_data)
        {
            return None;
        }
        // "Save it (say Yes if it asks)".
        if let Some((commands, verb)) = own.clone().filter(|_| aside.has("if"))
            && let Some(answer @ [Command::If { .. }]) = self.orders(aside).as_deref()
        {
            return Some(([&commands, answer].concat(), verb));
        }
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
            // "Type {old} (the Find box)".
            if let [Command::Set { field: field @ None, .. }] = &mut commands[..]
                && aside.before("box|field").is_some()
                && has_label(aside)
            {
                *field = self.names.phrase(aside.without_lead("in|into"));
            }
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
}
