//! Says what to do about a row that the site would not take.

use crate::entries::FieldMark;
use steadyhand_core::page::{Node, Observation, Role};
use steadyhand_core::value::{fold, holds, quoted};

const MOST_SUGGESTIONS: usize = 5;

/// `words` are the site's, and `filled` the fields that the steps set.
pub(crate) fn after_rejection(words: &str, filled: &[FieldMark], page: &Observation) -> String {
    let own: Vec<&Node> = filled.iter().flat_map(|mark| mark.all_in(page)).collect();
    let name = |node: &Node| node.label().trim_end_matches([':', '*', ' ']).to_owned();
    let is_named = |node: &Node| !name(node).is_empty() && holds(words, &name(node));
    let is_own = |node: &Node| {
        own.iter().any(|own| own.target == node.target || !own.field.is_empty() && own.field == node.field)
    };
    let is_wanting = |node: &&Node| {
        let is_empty = node.role.is_field() && node.value.is_empty() && node.checked.is_none();
        is_empty && !is_own(node) && (node.invalid || is_named(node) && !own.iter().any(|own| is_named(own)))
    };
    if let Some(field) = page.nodes.iter().find(is_wanting) {
        return format!(
            "Nothing fills {}: give the tool an input for it, or a step that enters a fixed value. Then run it again.",
            quoted(&name(field))
        );
    }
    let typed = own.iter().filter(|node| node.role == Role::Combobox && !node.value.is_empty());
    let suggested = typed.filter_map(|field| {
        let completes = |node: &&Node| {
            node.role == Role::Option
                && node.name != field.value
                && fold(&node.name).contains(&fold(&field.value))
        };
        let options: Vec<_> = page
            .nodes
            .iter()
            .filter(completes)
            .take(MOST_SUGGESTIONS)
            .map(|node| quoted(&node.name))
            .collect();
        (!options.is_empty())
            .then(|| format!("For {}, it suggests {}. ", quoted(&field.value), options.join(", ")))
    });
    suggested.chain(["Correct the row, and run it again.".to_owned()]).collect()
}

/// A row that may have been filed is not run again, so the sentence that says to must go.
pub(crate) fn without_rerun(message: &str) -> String {
    let lower = message.to_ascii_lowercase();
    let Some(at) = ["run it again", "run this again", "run the same command"]
        .iter()
        .find_map(|words| lower.rfind(words))
    else {
        return message.to_owned();
    };
    let start =
        [". ", "\" "].iter().filter_map(|end| message[..at].rfind(end)).max().map_or(0, |end| end + 1);
    let rest = message[at..].find(". ").map_or("", |end| &message[at + end + 1..]);
    format!("{}{rest}", &message[..start])
}

#[cfg(test)]
mod tests {
    use super::*;
    use steadyhand_core::page::Target;

    #[test]
    fn the_advice_fits_what_the_site_objects_to() {
        let nodes = [
            (Role::Combobox, "Customer", "Smith"),
            (Role::Option, "Smith Inc", ""),
            (Role::Textbox, "Cost centre *", ""),
        ];
        let nodes = nodes.into_iter().zip(0..).map(|((role, name, value), at)| Node {
            target: Target(at),
            role,
            name: name.into(),
            value: value.into(),
            ..Node::default()
        });
        let page = Observation { nodes: nodes.collect(), ..Observation::default() };
        let advice = |words| after_rejection(words, &[FieldMark::of(&page.nodes[0])], &page);
        assert!(advice("Cost centre is required.").starts_with("Nothing fills \"Cost centre\""));
        assert!(advice("Pick a customer.").starts_with("For \"Smith\", it suggests \"Smith Inc\". Correct"));
    }

    #[test]
    fn an_unknown_row_is_not_told_to_run_again() {
        assert_eq!(without_rerun("It says: \"No\" Correct the row, and run it again."), "It says: \"No\"");
        assert_eq!(without_rerun("It is down. Run it again later. It says so."), "It is down. It says so.");
    }
}
