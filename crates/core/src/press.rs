//! What a press is presumed to be for, when its decider's word cannot be trusted.

use crate::action::{Action, Press, Proposal, Purpose, Source};
use crate::page::{NOTICE, Node, OPENING, Observation, Role, SAVING};

const SIGN_IN_WORDS: [&str; 12] = [
    "sign in", "signin", "sign on", "log in", "login", "log on", "logon", "next", "continue", "verify",
    "submit", "ok",
];
const SIGN_IN_FIELDS: [&str; 7] = ["user", "mail", "login", "account", "code", "otp", "digit"];
const LOOK_UPS: [&str; 5] = ["search", "find", "filter", "look up", "lookup"];

/// Errs towards submitting: a look-up taken for a commit costs a question, and the reverse could
/// file a row unasked. `has_typed_credential` says that a sign-in is under way.
pub fn presumed_purpose(proposal: &Proposal, page: &Observation, has_typed_credential: bool) -> Purpose {
    let has_focus = |node: &&Node| node.focused && matches!(proposal.action, Action::Key { .. });
    let node = proposal
        .action
        .target()
        .and_then(|target| page.node(target))
        .or_else(|| page.nodes.iter().find(has_focus));
    let presses = match &proposal.action {
        Action::Key { keys, .. } => keys.ends_with("Enter") || keys.contains('+') || keys == "Space",
        Action::Click { .. } | Action::Drag { .. } | Action::Download { .. } => true,
        _ => false,
    };
    let gives_credential =
        matches!(proposal.action.value(), Some(Source::Secret { .. })) || presses && has_typed_credential;
    match node {
        Some(node) if gives_credential && signs_in(node, page) => Purpose::SignIn,
        _ if !presses || proposal.purpose == Purpose::Submit => claimed(proposal),
        Some(node) if only_looks(node, page) => claimed(proposal),
        Some(node) if sends_its_form(node, &proposal.action) => Purpose::Submit,
        _ => Purpose::MaySubmit,
    }
}

/// Keys, a drag or a menu could copy a password out of its field a piece at a time.
pub fn could_move_a_password<V>(action: &Action<V>, page: &Observation) -> bool {
    let moves_text = match action {
        Action::Key { keys, .. } => !matches!(keys.as_str(), "Enter" | "Tab" | "Escape"),
        Action::Drag { .. } | Action::Click { press: Press::Right, .. } => true,
        _ => false,
    };
    moves_text && page.nodes.iter().any(|node| node.is_password() && !node.value.is_empty())
}

/// Its form asks for nothing but a credential, and its button says nothing else.
fn signs_in(node: &Node, page: &Observation) -> bool {
    let form_of = |node| page.ancestors(node).find(|above| above.role == Role::Form).map(|form| form.target);
    let form = form_of(node);
    let mut beside = page.nodes.iter().filter(|other| form_of(other) == form);
    let is_credential = |field: &Node| {
        let words = format!("{} {} {}", field.label(), field.field, field.autocomplete).to_lowercase();
        field.is_password()
            || field.max_length == Some(1)
            || SIGN_IN_FIELDS.iter().any(|word| words.contains(word))
    };
    let boxes: Vec<&Node> =
        beside.clone().filter(|other| other.role == Role::Textbox && other.kind != "search").collect();
    let button =
        if node.role.is_pressable() { Some(node) } else { beside.find(|other| other.kind == "submit") };
    !boxes.is_empty()
        && boxes.iter().filter(|field| !is_credential(field)).count()
            <= usize::from(boxes.iter().any(|field| field.is_password()))
        && boxes.iter().all(|field| field.kind != "multiline")
        && button.is_none_or(|button| is_called(button, &SIGN_IN_WORDS))
}

fn is_called(node: &Node, names: &[&str]) -> bool {
    let label = node.label().to_lowercase();
    names
        .iter()
        .any(|name| label.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with(' ')))
}

fn claimed(proposal: &Proposal) -> Purpose {
    if proposal.purpose.submits() { proposal.purpose } else { Purpose::Browse }
}

fn sends_its_form(node: &Node, action: &Action<Source>) -> bool {
    let is_enter = matches!(action, Action::Key { keys, .. } if keys == "Enter") && node.kind != "multiline";
    !node.method.is_empty() && (node.kind == "submit" || is_enter && node.role == Role::Textbox)
}

fn only_looks(node: &Node, page: &Observation) -> bool {
    let is_look_up = |node: &Node| node.kind == "search" || is_called(node, &LOOK_UPS);
    let is_get_form = |node: &Node| node.role == Role::Form && node.method == "get";
    let holds_only_a_search = |form: &Node| {
        let inside =
            page.nodes.iter().filter(|inner| page.ancestors(inner).any(|above| above.target == form.target));
        let mut typed = inside
            .filter(|inner| inner.role == Role::Textbox && inner.kind != "number" && !inner.value.is_empty())
            .peekable();
        typed.peek().is_some() && typed.all(is_look_up)
    };
    node.role == Role::Tab
        || node.method == "get" && node.label().eq_ignore_ascii_case("go")
        || node.expanded.is_some()
        || is_look_up(node)
        || page
            .ancestors(node)
            .any(|above| is_get_form(above) && (is_look_up(above) || holds_only_a_search(above)))
}

/// In an app no request shows whether a press filed anything, so a submitting press is itself the
/// commit. This leaves out those that certainly only open, close or edit.
pub fn purpose_in_app<V>(purpose: Purpose, action: &Action<V>, page: &Observation) -> Purpose {
    const EDITING: [&str; 9] = ["a", "c", "f", "l", "n", "o", "end", "home", "shift+s"];
    const LEAVING: [&str; 4] = ["cancel", "close", "quit", "exit"];
    let dialog = page.front_dialog();
    let is_in = |kind: &str| dialog.is_some_and(|dialog| dialog.kind == kind);
    let has_password = page.nodes.iter().any(|node| node.is_password() && !node.covered);
    let node = action.target().and_then(|target| page.node(target));
    let (is_idle, accepts) = match (action, node) {
        (Action::Key { keys, .. }, _) => {
            let field = node.or_else(|| page.nodes.iter().rfind(|node| node.focused));
            let chord = keys.to_lowercase().replace("ctrl", "control");
            let edits = chord.strip_prefix("control+").is_some_and(|key| EDITING.contains(&key));
            let only_types = field.is_some_and(|field| field.kind == "multiline" || field.kind == "search");
            (edits || keys == "Enter" && (only_types || is_in(OPENING) || is_in(NOTICE)), keys == "Enter")
        }
        (Action::Click { press: Press::Right, .. }, _) => (true, false),
        (Action::Click { .. }, Some(node)) => {
            let label = node.label().to_lowercase();
            let leads_on = node.expanded.is_some() || label.ends_with(['…', '.']) || label.ends_with(" as");
            let only_selects =
                purpose == Purpose::MaySubmit && (!node.role.is_pressable() || node.role == Role::Tab);
            let is_idle = leads_on
                || only_selects && node.role != Role::Canvas
                || LEAVING.contains(&label.as_str())
                || is_in(NOTICE)
                || is_in(OPENING) && label == "open"
                || has_password && is_called(node, &["unlock", "sign in", "log in", "login", "log on"]);
            (is_idle, node.kind == "submit")
        }
        _ => (false, false),
    };
    match purpose {
        _ if accepts && is_in(SAVING) => Purpose::Submit,
        _ if is_idle && purpose.submits() => Purpose::Browse,
        _ => purpose,
    }
}
