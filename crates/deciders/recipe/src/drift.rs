//! Weighs a label that differs from the recipe's.

use steadyhand_core::page::{Node, Observation, Role, Target};
use steadyhand_core::recipe::Landmark;

/// What a bracket may count without saying anything about the act.
const COUNTED: [&str; 7] = ["item", "lin", "row", "record", "entry", "unit", "selected"];
/// Who looks at a form next, which the site decides.
const ROUTINGS: [&str; 5] =
    [" for approval", " for review", " for authorisation", " for authorization", " for sign-off"];

/// Whether two masked labels differ only in what they count: "Pay", "Pay €#", "Pay (# items)".
pub(crate) fn differ_in_counts(one: &str, other: &str) -> bool {
    let uncounted = |label: &str| {
        let (mut kept, mut follows_figure) = (Vec::new(), false);
        for word in
            label.split([' ', '(', ')', '[', ']', ',', ':', '·', '–', '—']).filter(|word| !word.is_empty())
        {
            let is_counted = std::mem::replace(&mut follows_figure, word.contains('#'));
            let word = if is_counted { singular(word) } else { word.to_owned() };
            if !follows_figure
                && word.contains(char::is_alphabetic)
                && !(is_counted && COUNTED.contains(&word.as_str()))
            {
                kept.push(word);
            }
        }
        kept
    };
    let words = uncounted(one);
    !words.is_empty() && words == uncounted(other)
}

/// The same for "box" and "boxes", and for "line" and "lines".
fn singular(word: &str) -> String {
    word.strip_suffix("ies")
        .map_or_else(|| word.trim_end_matches(['s', 'e']).to_owned(), |root| format!("{root}y"))
}

/// The same button, which says for some rows that they go on to an approver.
pub(crate) fn differ_in_routing(was: &Landmark, now: &Landmark) -> bool {
    let act =
        |label: &str| ROUTINGS.iter().find_map(|end| label.strip_suffix(end)).unwrap_or(label).to_owned();
    act(&was.label) == act(&now.label) && (&was.field, &was.leads_to) == (&now.field, &now.leads_to)
}

/// A masked label without the `{names}` of the row's values.
pub(crate) fn fixed_words(label: &str) -> String {
    label.split(['{', '}']).step_by(2).collect()
}

/// An empty field that could as well take the value: one of its own special type, or a like one beside it.
pub(crate) fn rival(page: &Observation, target: Target, is_taken: impl Fn(&Node) -> bool) -> Option<&Node> {
    let own = page.node(target)?;
    let is_in_form = |node: &&Node| node.role.is_field() && node.posts_to == own.posts_to && !node.concealed;
    let fields: Vec<&Node> = page.nodes.iter().filter(is_in_form).collect();
    let place = fields.iter().position(|node| node.target == target)?;
    let is_special = own.role == Role::Textbox && !matches!(own.kind.as_str(), "" | "text");
    let is_rival = |(at, node): &(usize, &Node)| {
        (at.abs_diff(place) == 1 || is_special && *at != place)
            && (node.role, &node.kind) == (own.role, &own.kind)
            && (own.role != Role::Radio || node.field != own.field)
            && node.value.is_empty()
            && !(node.disabled || node.read_only || is_taken(node))
    };
    fields.into_iter().enumerate().find(is_rival).map(|(_, node)| node)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_is_no_renaming() {
        for (one, other, expected) in [
            ("create order (# items)", "create order (# item)", true),
            ("create order", "create order (# lines)", true),
            ("ship # boxes", "ship # box", true),
            ("pay", "pay €#", true),
            ("submit", "submit (€# fee)", false),
            ("save # items", "delete # items", false),
        ] {
            assert_eq!(differ_in_counts(one, other), expected, "{one} and {other}");
        }
    }
}
