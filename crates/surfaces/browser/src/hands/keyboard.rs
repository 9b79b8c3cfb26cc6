//! Real key presses, as a US keyboard would make them.

use crate::driver::Driver;
use crate::frame::Frame;
use crate::settle::Settle;
use serde::Deserialize;
use serde_json::{Value, json};
use steadyhand_core::{Code, Problem, Result};

const ALT: u8 = 1;
const CONTROL: u8 = 2;
const META: u8 = 4;
const SHIFT: u8 = 8;

/// Each key's name, its code in Windows, and other words for it.
const NAMED: &[(&str, u8, &[&str])] = &[
    ("Backspace", 8, &[]),
    ("Tab", 9, &[]),
    ("Enter", 13, &["return"]),
    ("Shift", 16, &[]),
    ("Control", 17, &["ctrl"]),
    ("Alt", 18, &["option"]),
    ("Escape", 27, &["esc"]),
    ("PageUp", 33, &["pgup"]),
    ("PageDown", 34, &["pgdn"]),
    ("End", 35, &[]),
    ("Home", 36, &[]),
    ("ArrowLeft", 37, &["left"]),
    ("ArrowUp", 38, &["up"]),
    ("ArrowRight", 39, &["right"]),
    ("ArrowDown", 40, &["down"]),
    ("Insert", 45, &[]),
    ("Delete", 46, &["del"]),
    ("Meta", 91, &["cmd", "command", "win"]),
    ("ContextMenu", 93, &[]),
];

/// What a key types alone and with Shift, its place, and its code in Windows.
const MARKS: &[(char, char, &str, u8)] = &[
    (' ', ' ', "Space", 32),
    (';', ':', "Semicolon", 186),
    ('=', '+', "Equal", 187),
    (',', '<', "Comma", 188),
    ('-', '_', "Minus", 189),
    ('.', '>', "Period", 190),
    ('/', '?', "Slash", 191),
    ('`', '~', "Backquote", 192),
    ('[', '{', "BracketLeft", 219),
    ('\\', '|', "Backslash", 220),
    (']', '}', "BracketRight", 221),
    ('\'', '"', "Quote", 222),
];

#[derive(Debug, Default, PartialEq)]
struct Key {
    name: String,
    place: String,
    code: u8,
    text: String,
    shifted: bool,
}

impl Key {
    fn typing(character: char) -> Self {
        let digit = ")!@#$%^&*(".find(character).map(|digit| b'0' + digit as u8);
        let mark = MARKS.iter().find(|(plain, shifted, ..)| [*plain, *shifted].contains(&character));
        let upper = character.to_ascii_uppercase();
        let (place, code, shifted) = match (character, digit, mark) {
            ('a'..='z' | 'A'..='Z', ..) => (format!("Key{upper}"), upper as u8, character == upper),
            ('0'..='9', ..) => (format!("Digit{character}"), character as u8, false),
            (_, Some(digit), _) => (format!("Digit{}", char::from(digit)), digit, true),
            (.., Some((plain, _, place, code))) => ((*place).into(), *code, character != *plain),
            _ => Default::default(),
        };
        Self { name: character.into(), place, code, text: character.into(), shifted }
    }

    fn named(word: &str) -> Option<Self> {
        let mut characters = word.chars();
        if let (Some(only), None) = (characters.next(), characters.next()) {
            return Some(Self::typing(only));
        }
        let word = word.to_lowercase().replace([' ', '_'], "");
        if word == "space" {
            return Some(Self::typing(' '));
        }
        let function = word.strip_prefix('f').and_then(|number| number.parse::<u8>().ok());
        let (name, code) = match function {
            Some(number @ 1..=24) => (format!("F{number}"), 111 + number),
            _ => NAMED
                .iter()
                .find(|(name, _, others)| name.eq_ignore_ascii_case(&word) || others.contains(&word.as_str()))
                .map(|(name, code, _)| ((*name).to_owned(), *code))?,
        };
        let text = if name == "Enter" { "\r".into() } else { String::new() };
        let mut key = Self { place: name.clone(), name, code, text, shifted: false };
        if key.modifier() != 0 {
            key.place += "Left";
        }
        Some(key)
    }

    fn modifier(&self) -> u8 {
        match self.name.as_str() {
            "Alt" => ALT,
            "Control" => CONTROL,
            "Meta" => META,
            "Shift" => SHIFT,
            _ => 0,
        }
    }

    fn event(&self, down: bool, held: u8) -> Value {
        let shortcut = held & !SHIFT != 0;
        let text = if down && !shortcut { self.text.as_str() } else { "" };
        let kind = match (down, text) {
            (false, _) => "keyUp",
            (true, "") => "rawKeyDown",
            (true, _) => "keyDown",
        };
        // Naming the command makes the editing shortcuts the same on every system.
        let commands: &[&str] = match (down && (held == CONTROL || held == META), self.code) {
            (true, b'A') => &["selectAll"],
            (true, b'C') => &["copy"],
            (true, b'V') => &["paste"],
            (true, b'X') => &["cut"],
            (true, b'Z') => &["undo"],
            _ => &[],
        };
        json!({
            "type": kind, "key": self.name, "code": self.place, "windowsVirtualKeyCode": self.code,
            "text": text, "commands": commands,
            "modifiers": held | if self.shifted && !shortcut { SHIFT } else { 0 },
        })
    }
}

fn chord(keys: &str) -> Result<Vec<Key>> {
    let (rest, plus) = match keys.strip_suffix('+') {
        Some(rest) if rest.is_empty() || rest.ends_with('+') => (rest, Some("+")),
        _ => (keys, None),
    };
    let words =
        rest.split_terminator('+').map(|word| if word == " " { word } else { word.trim() }).chain(plus);
    words
        .map(|word| {
            Key::named(word).ok_or_else(|| {
                let message = format!(
                    "There is no key called \"{word}\". Name one such as Enter, Tab, F2 or Control+a."
                );
                Problem::new(Code::StepNotUnderstood, message)
            })
        })
        .collect()
}

/// The protocol's bits for keys such as `Control+Shift`.
pub fn modifier_bits(keys: &str) -> Result<u8> {
    Ok(chord(keys)?.iter().fold(0, |held, key| held | key.modifier()))
}

/// Every key goes down in order, then up in reverse.
pub fn key_events(keys: &str) -> Result<Vec<(&'static str, Value)>> {
    Ok(strokes(&chord(keys)?))
}

fn strokes(keys: &[Key]) -> Vec<(&'static str, Value)> {
    let mut held = 0;
    let downs = keys.iter().map(|key| (key, true));
    let strokes = downs.chain(keys.iter().rev().map(|key| (key, false))).map(|(key, down)| {
        held = if down { held | key.modifier() } else { held & !key.modifier() };
        ("Input.dispatchKeyEvent", key.event(down, held))
    });
    strokes.collect()
}

impl Driver {
    pub(crate) async fn press(&self, keys: &str) -> Result<()> {
        self.inputs(key_events(keys)?).await
    }
}

#[derive(Deserialize)]
struct Caret {
    multiline: bool,
}

impl Frame<'_> {
    /// Presses one key or chord, as in `Enter` or `Control+a`. It does not settle.
    pub async fn press(&self, keys: &str) -> Result<()> {
        self.driver.press(keys).await
    }

    /// Puts text at the caret in one go, as pasting does. A lone newline acts as Enter.
    pub async fn insert_text(&self, text: &str) -> Result<()> {
        self.driver.input("Input.insertText", json!({ "text": text })).await
    }

    /// Types at the caret, letting the page react to each key. A newline never acts as Enter in a
    /// single-line box, nor a tab as Tab.
    pub async fn type_keys(&self, text: &str) -> Result<()> {
        for character in text.replace("\r\n", "\n").chars() {
            let caret: Caret = self.call("caretPlace", json!([])).await?;
            match character {
                '\n' | '\r' if caret.multiline => self.insert_text("\n").await?,
                '\t' if caret.multiline => self.insert_text("\t").await?,
                _ => {
                    let key = Key::typing(if character.is_control() { ' ' } else { character });
                    self.driver.inputs(strokes(&[key])).await?;
                }
            }
            self.driver.settle(Settle::Instantly).await?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    fn names(keys: &str) -> Vec<String> {
        chord(keys).unwrap().into_iter().map(|key| key.name).collect()
    }

    #[test]
    fn chords_are_read_however_they_are_spelled() {
        assert_eq!(names("ctrl + shift + page down"), ["Control", "Shift", "PageDown"]);
        assert_eq!(names("Control++"), ["Control", "+"]);
        assert_eq!(names("f2"), ["F2"]);
        assert_eq!(names("Space"), [" "]);
        assert_eq!(chord("Hyper").unwrap_err().code, Code::StepNotUnderstood);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_one_character_is_the_key_that_types_it(character in any::<char>().prop_filter("", |c| !c.is_whitespace())) {
            prop_assert_eq!(names(&format!("Alt+{character}")), ["Alt".to_owned(), character.into()]);
        }
    }
}
