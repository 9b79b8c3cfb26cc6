//! The signs and pictures on an app's buttons, which a person and the app may each call something else.

use crate::words::listed;
use steadyhand_core::page::Node;

const SIGNS: [&str; 20] = [
    "+|＋|plus|plus sign|green plus|add|addition|list add",
    "-|−|–|minus|minus sign|subtract|subtraction|remove|list remove",
    "*|×|x|times|multiply|multiplication",
    "/|÷|divide|divided by|division",
    "=|equals|equal|equals sign|result|calculate result|calculate",
    ".|point|dot|decimal|decimal point|numeric point",
    "%|percent|per cent|percentage",
    "√|sqrt|root|square root",
    "(|open bracket|left bracket|left parenthesis|start group",
    ")|close bracket|right bracket|right parenthesis|end group",
    "c|clear",
    "☰|menu|hamburger|burger|three line|three lines|three bar|three bars|open menu|main menu|primary menu|application menu",
    "⋮|three dot|three dots|view more|more",
    "←|<|back|back arrow|left arrow|go back|go previous|previous",
    "→|>|forward|right arrow|go forward|go next|next",
    "↑|up|up arrow|go up|move up",
    "↓|down|down arrow|go down|move down",
    "pencil|edit|document edit",
    "trash|bin|trash can|delete|edit delete|user trash",
    "magnifier|magnifying glass|search|find|edit find|system search",
];

fn spelled(text: &str) -> String {
    let text = text.trim().to_lowercase();
    if text.chars().count() > 1 { text.replace(['_', '-'], " ") } else { text }
}

/// Whether the label is another name for the sign on this control.
pub(crate) fn bears(node: &Node, label: &str) -> bool {
    let label = spelled(label);
    let is_a_word = |text: &str| text.len() > 1 && text.chars().all(char::is_alphabetic);
    // Of two plain words for a deed, such as "Remove" and "Subtract", neither stands for the other.
    let is_picture =
        listed("plus|minus|times|equals|point|dot|hamburger|burger|pencil|trash|bin|magnifier", &label);
    SIGNS.iter().filter(|names| listed(names, &label)).any(|names| {
        let own = spelled(&node.name);
        listed(names, &own) && (is_picture || !is_a_word(&own) || !is_a_word(&label))
            || node.aliases.iter().any(|alias| listed(names, &spelled(alias)))
    })
}
