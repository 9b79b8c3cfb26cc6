//! What a press is presumed to be for, when its decider's word cannot be trusted.

use crate::action::{Action, Proposal, Purpose, Source};
use crate::page::{Node, Observation, Role};

/// Errs towards submitting: a look-up taken for a commit costs a question, and the reverse could
/// file a row unasked. `has_typed_credential` says that a sign-in is under way.
pub fn presumed_purpose(proposal: &Proposal, page: &Observation, has_typed_credential: bool) -> Purpose {
    let node = proposal.action.target().and_then(|target| page.node(target));
    let presses = match &proposal.action {
        Action::Set { value, .. } | Action::Type { value, .. } => {
            let is_sign_in = matches!(value, Source::Secret { .. });
            return if is_sign_in { Purpose::SignIn } else { claimed(proposal) };
        }
        Action::Key { keys, .. } => keys.ends_with("Enter") || keys.contains('+') || keys == "Space",
        Action::Click { .. } | Action::Drag { .. } | Action::Download { .. } => true,
        _ => false,
    };
    let node = node.or_else(|| page.nodes.iter().find(|node| node.focused && matches!(proposal.action, Action::Key { .. })));
    match node {
        _ if !presses => claimed(proposal),
        _ if has_typed_credential => Purpose::SignIn,
        _ if proposal.purpose == Purpose::Submit => Purpose::Submit,
        Some(node) if only_looks(node, page) => claimed(proposal),
        Some(node) if sends_its_form(node, &proposal.action) => Purpose::Submit,
        _ => Purpose::MaySubmit,
    }
}

fn claimed(proposal: &Proposal) -> Purpose {
    if proposal.purpose.submits() { proposal.purpose } else { Purpose::Browse }
}

fn sends_its_form(node: &Node, action: &Action<Source>) -> bool {
    let is_enter = matches!(action, Action::Key { keys, .. } if keys == "Enter") && node.kind != "multiline";
    !node.method.is_empty() && (node.kind == "submit" || is_enter && node.role == Role::Textbox)
}

fn only_looks(node: &Node, page: &Observation) -> bool {
    const LOOK_UPS: [&str; 6] = ["search", "find", "filter", "look up", "lookup", "go"];
    let is_look_up = |node: &Node| {
        let label = node.label().to_lowercase();
        node.kind == "search" || LOOK_UPS.iter().any(|word| label == *word || label.starts_with(&format!("{word} ")))
    };
    let is_get_form = |node: &Node| node.role == Role::Form && node.method == "get";
    matches!(node.role, Role::Tab)
        || node.expanded.is_some()
        || is_look_up(node)
        || page.ancestors(node).any(|above| is_get_form(above) && is_look_up(above))
}
