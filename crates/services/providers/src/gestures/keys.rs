//! The providers' names for keys, as ours.

/// Each of our names, and the other words for it, in lower case and without underscores.
const NAMES: &[(&str, &[&str])] = &[
    ("Control", &["ctrl", "controll", "controlr"]),
    ("Alt", &["option", "altl", "altr"]),
    ("Shift", &["shiftl", "shiftr"]),
    ("Meta", &["cmd", "command", "super", "superl", "win"]),
    ("Enter", &["return", "kpenter"]),
    ("Escape", &["esc"]),
    ("Tab", &[]),
    ("Space", &["spacebar"]),
    ("Backspace", &[]),
    ("Delete", &["del"]),
    ("Insert", &[]),
    ("Home", &[]),
    ("End", &[]),
    ("PageUp", &["pgup", "prior"]),
    ("PageDown", &["pgdn", "next"]),
    ("ArrowUp", &["up"]),
    ("ArrowDown", &["down"]),
    ("ArrowLeft", &["left"]),
    ("ArrowRight", &["right"]),
    ("ContextMenu", &["menu"]),
    ("+", &["plus"]),
    ("-", &["minus"]),
    ("=", &["equal"]),
    (",", &["comma"]),
    (".", &["period"]),
    ("/", &["slash"]),
];

/// A chord written as `ctrl+s`.
pub(super) fn written(keys: &str) -> String {
    let (rest, plus) = keys.strip_suffix('+').map_or((keys, None), |rest| (rest, Some("+")));
    chord(rest.split('+').filter(|key| !key.is_empty()).chain(plus))
}

pub(super) fn chord<'a>(keys: impl Iterator<Item = &'a str>) -> String {
    let keys: Vec<&str> = keys.collect();
    let name = |key: &&str| {
        let plain = key.to_lowercase().replace(['_', ' '], "");
        let known = NAMES
            .iter()
            .find(|(name, others)| name.eq_ignore_ascii_case(&plain) || others.contains(&&*plain));
        match known {
            Some((name, _)) => name.to_string(),
            None if *key == " " => "Space".into(),
            // In CTRL+A the capital does not mean Shift.
            None if keys.len() > 1 && key.chars().count() == 1 => key.to_lowercase(),
            None if plain.strip_prefix('f').is_some_and(|number| number.parse::<u8>().is_ok()) => {
                plain.to_uppercase()
            }
            None => key.to_string(),
        }
    };
    keys.iter().map(name).collect::<Vec<_>>().join("+")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_vendors_spelling_becomes_ours() {
        for (theirs, ours) in [
            ("CTRL+A", "Control+a"),
            ("Return", "Enter"),
            ("Page_Down", "PageDown"),
            ("ctrl+shift+ARROWLEFT", "Control+Shift+ArrowLeft"),
            ("ctrl++", "Control++"),
            ("alt+f4", "Alt+F4"),
            ("A", "A"),
            (" ", "Space"),
            ("", ""),
        ] {
            assert_eq!(written(theirs), ours);
        }
    }
}
