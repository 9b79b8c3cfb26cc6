//! Reads the clauses about keys, scrolling, dragging, waiting and signing in.

use super::lexicon::{DETERMINERS, harmless, hedged, is_purpose};
use super::names::Names;
use super::tokens::{Class, Token, Tokens};
use crate::plan::{Account, Command, Condition};
use steadyhand_core::action::Scroll;

const KEYS: &[(&str, &str)] = &[
    ("Enter", "enter|return"),
    ("Tab", "tab"),
    ("Escape", "escape|esc"),
    ("Space", "space|spacebar|space bar"),
    ("Backspace", "backspace"),
    ("ArrowDown", "down arrow|arrow down|arrowdown"),
    ("ArrowUp", "up arrow|arrow up|arrowup"),
    ("ArrowLeft", "left arrow|arrow left|arrowleft"),
    ("ArrowRight", "right arrow|arrow right|arrowright"),
    ("PageDown", "page down|pagedown|pgdn"),
    ("PageUp", "page up|pageup|pgup"),
    ("Control", "ctrl|control|ctl"),
    ("Shift", "shift"),
    ("Alt", "alt"),
    ("Meta", "cmd|command|meta"),
];
/// Keys that are also common labels, and so need the word "key".
const KEYS_OR_LABELS: &[(&str, &str)] =
    &[("Delete", "delete|del"), ("Home", "home"), ("End", "end"), ("ArrowDown", "down"), ("ArrowUp", "up")];
const COUNTS: &str = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve";

pub(super) fn count(token: &Token) -> Option<f64> {
    let spelled = COUNTS.split('|').position(|word| word == token.key).map(|at| at as f64 + 1.0);
    spelled.or_else(|| token.key.parse().ok().filter(|figure: &f64| figure.is_finite() && *figure >= 0.0))
}

/// "ctrl-s" as `Control+s`. Unless `is_key`, a word that may be a label is none.
pub(super) fn chord(written: &str, is_key: bool) -> Option<String> {
    let (held, sign) = match written.strip_suffix("++").or(written.strip_suffix("+-")) {
        Some(held) => (held, Some(&written[written.len() - 1..])),
        None => (written, None),
    };
    let parts: Vec<&str> = held.split(['+', '-']).map(str::trim).chain(sign).collect();
    let key_of = |part: &&str| {
        let is_sure = is_key || parts.len() > 1;
        let mut known = KEYS.iter().chain(KEYS_OR_LABELS.iter().filter(|_| is_sure));
        let function =
            part.strip_prefix('f').is_some_and(|figure| figure.parse::<u8>().is_ok_and(|n| n <= 12));
        known
            .find(|(_, list)| crate::words::listed(list, part))
            .map(|(key, _)| (*key).to_owned())
            .or_else(|| function.then(|| part.to_uppercase()))
            .or_else(|| (is_sure && part.chars().count() == 1).then(|| (*part).to_owned()))
    };
    Some(parts.iter().map(key_of).collect::<Option<Vec<_>>>()?.join("+"))
}

impl Names<'_> {
    pub fn key_press(&self, clause: &[Token], words: &[Token]) -> Option<Command> {
        let words = (1..words.len()).find(|&at| is_purpose(&words[at..])).map_or(words, |at| &words[..at]);
        let words = words.without_lead("the").without_tail("on the keyboard|on your keyboard");
        let name = words.before("key").unwrap_or(words);
        let is_key = name.len() < words.len();
        if !is_key && clause.first().is_some_and(|verb| verb.is("click|expand|follow")) {
            return None;
        }
        chord(&name.text().to_lowercase(), is_key).map(Command::Key)
    }

    pub fn scroll(&self, words: &[Token]) -> Option<Command> {
        let ways = [
            (Scroll::Bottom, "to the bottom|to the end|all the way down|to bottom|to the very bottom"),
            (Scroll::Top, "to the top|all the way up|to top"),
            (Scroll::Down, "down"),
            (Scroll::Up, "up"),
            (Scroll::Left, "left|to the left"),
            (Scroll::Right, "right|to the right"),
        ];
        // Whatever a later step needs is scrolled to in any case.
        if let Some((_, goal)) = words
            .splits("to|until|until you see|until you find")
            .into_iter()
            .next()
            .filter(|(_, goal)| !hedged(goal))
            && !ways[..2].iter().chain(&ways[4..]).any(|(_, list)| words.has(list))
        {
            return self
                .locate(goal, false)
                .filter(|_| goal.has("button|link|row|checkbox"))
                .or(Some(Command::Remark));
        }
        let (way, (before, after)) =
            ways.iter().find_map(|(way, list)| Some((*way, words.splits(list).pop()?)))?;
        let pane =
            [before.without_tail("down|up|back"), after.without_lead("of|in|on|a bit|a little")].concat();
        if pane.is_empty()
            || pane.after("for|if needed").is_some()
            || pane.without_lead("the").are("page|screen|form")
        {
            return Some(Command::Scroll { way, pane: None });
        }
        Some(Command::Scroll { way, pane: Some(self.phrase(&pane)?) })
    }

    pub fn drag(&self, words: &[Token]) -> Option<Command> {
        let (from, to) = words.splits("to|onto|into|on to|over|over to|on").into_iter().next()?;
        Some(Command::Drag { from: self.phrase(from)?, to: self.phrase(to)? })
    }

    pub fn wait(&self, clause: &[Token], words: &[Token]) -> Option<Command> {
        let words = words.without_lead("for|until|till|about|a moment|a bit|a little|a while|a few seconds|a second|a couple of seconds|patiently");
        if words.is_empty() {
            return Some(Command::WaitUntil(Condition::Settled));
        }
        let units = [
            (1000.0, "seconds|second|secs|sec|s"),
            (60_000.0, "minutes|minute|min"),
            (1.0, "ms|milliseconds"),
        ];
        if let Some((figure, unit)) =
            count(&words[0]).zip(units.iter().find(|(_, list)| words[1..].after(list).is_some()))
        {
            return harmless(&words[2..])
                .then_some(Command::Pause { milliseconds: (figure * unit.0) as u64 });
        }
        let thing = || self.presence(words).filter(|_| !clause[0].is("let") && !words.has("to|is|are"));
        let is_about_the_row = |condition: &Condition| {
            matches!(condition, Condition::Compare { subject: crate::plan::Subject::Name(_), .. })
        };
        self.condition(words).filter(|condition| !is_about_the_row(condition)).or_else(thing).map(
            |condition| {
                Command::WaitUntil(if condition == Condition::Not(Box::new(Condition::Settled)) {
                    Condition::Settled
                } else {
                    condition
                })
            },
        )
    }

    /// `words` follow "sign in": "to the portal with the Partner credential".
    pub fn sign_in(&self, words: &[Token]) -> Option<Command> {
        const AS_EVER: &str = "like you normally would|like you normally do|like you usually do|like you always do|like before|\
            like last time|same as always|same as usual|normally|yourself";
        const GENERIC: &str = "the|a|your|my|our|stored|saved|usual|normal|provided|given|credential|credentials|\
            account|login|details|username|user|name|password|and|email|called|named|for|(|)|,|/";
        if hedged(words) || words.iter().any(|word| word.has_hole() || word.class == Class::Address) {
            return None;
        }
        if words.first().is_some_and(|word| {
            !words.are(AS_EVER)
                && !word.is("to|at|on|with|using|as|via|through|there|here|(")
                && !word.is(DETERMINERS)
                && !word.is_capital()
        }) {
            return None;
        }
        let Some((before, who)) = words.splits("with|using|as|via|through").into_iter().next() else {
            return Some(Command::SignIn(Account::default()));
        };
        // A password in the steps would be a secret in the open.
        if who.splits("password").iter().any(|(_, rest)| {
            rest.first().is_some_and(|next| !next.is("and|from|for|stored|saved|in|)|that|you|on"))
        }) {
            return None;
        }
        let own: Vec<Token> = who.iter().filter(|word| !word.is(GENERIC)).cloned().collect();
        let is_exact = own.len() == 1
            && (own[0].is_solid()
                || words[before.len()].is("as") && who.len() == 1 && own[0].text.contains(['@', '.', '_']));
        let text = (!own.is_empty()).then(|| own.text());
        Some(Command::SignIn(if is_exact {
            Account { name: text, hint: None }
        } else {
            Account { name: None, hint: text }
        }))
    }
}
