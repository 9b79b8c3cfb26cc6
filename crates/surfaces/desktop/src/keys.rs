//! Keys by name, as in `Enter` or `Control+Shift+s`.

use crate::desk::{Input, Key};
use steadyhand_core::{Code, Problem, Result};

const NAMED: [(&str, Key); 21] = [
    ("control|ctrl", Key::Control),
    ("shift", Key::Shift),
    ("alt|option", Key::Alt),
    ("meta|cmd|command|win|super", Key::Meta),
    ("enter|return", Key::Enter),
    ("tab", Key::Tab),
    ("escape|esc", Key::Escape),
    ("backspace", Key::Backspace),
    ("delete|del", Key::Delete),
    ("insert", Key::Insert),
    ("home", Key::Home),
    ("end", Key::End),
    ("pageup|pgup", Key::PageUp),
    ("pagedown|pgdn", Key::PageDown),
    ("arrowup|up", Key::Up),
    ("arrowdown|down", Key::Down),
    ("arrowleft|left", Key::Left),
    ("arrowright|right", Key::Right),
    ("contextmenu|menu", Key::Menu),
    ("space", Key::Character(' ')),
    ("plus", Key::Character('+')),
];

fn named(word: &str) -> Option<Key> {
    let word = word.to_lowercase().replace([' ', '_'], "");
    let mut characters = word.chars();
    if let (Some(only), None) = (characters.next(), characters.next()) {
        return (!only.is_control()).then_some(Key::Character(only));
    }
    let function =
        word.strip_prefix('f').and_then(|number| number.parse().ok()).filter(|own| (1..=24).contains(own));
    let listed = NAMED.iter().find(|(names, _)| names.split('|').any(|name| name == word));
    function.map(Key::Function).or(listed.map(|(_, key)| *key))
}

pub fn chord(keys: &str) -> Result<Vec<Key>> {
    let spelled = match keys.strip_suffix('+') {
        Some(rest) if rest.is_empty() || rest.ends_with('+') => format!("{rest}plus"),
        _ => keys.to_owned(),
    };
    let key = |word: &str| {
        let message =
            format!("There is no key called \"{word}\". Name one such as Enter, Tab, F2 or Control+a.");
        named(word).ok_or_else(|| Problem::new(Code::StepNotUnderstood, message))
    };
    spelled.split_terminator('+').map(key).collect()
}

/// Such a chord is the desktop's own, and could start or reach any program.
pub fn leaves_the_app(keys: &[Key]) -> bool {
    let has = |key| keys.contains(&key);
    has(Key::Meta)
        || has(Key::Control) && (has(Key::Alt) || has(Key::Escape))
        || has(Key::Alt) && [Key::Tab, Key::Escape, Key::Function(1), Key::Function(2)].into_iter().any(has)
}

/// Every key goes down in order, then `between` is done, and the keys go up in reverse.
pub fn holding(keys: &[Key], between: Vec<Input>) -> Vec<Input> {
    let (downs, ups) = (keys.iter().copied().map(Input::Down), keys.iter().rev().copied().map(Input::Up));
    downs.chain(between).chain(ups).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    #[test]
    fn chords_are_read_however_they_are_spelled() {
        assert_eq!(chord("ctrl + Shift + S").unwrap(), [Key::Control, Key::Shift, Key::Character('s')]);
        assert_eq!(chord("Control++").unwrap(), [Key::Control, Key::Character('+')]);
        assert_eq!(chord("Hyper").unwrap_err().code, Code::StepNotUnderstood);
        assert!(
            leaves_the_app(&chord("Control+Alt+t").unwrap()) && !leaves_the_app(&chord("Alt+f").unwrap())
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_chord_has_no_more_keys_than_parts(keys in "\\PC{0,12}") {
            prop_assert!(chord(&keys).map_or(0, |own| own.len()) <= keys.split('+').count());
        }
    }
}
