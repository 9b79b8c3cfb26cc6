//! Finishes a tape: one final value for each field, no idle presses, and a purpose for each move.

use super::{Recorded, Recording};
use steadyhand_core::action::{Action, Proposal, Purpose, SecretPart, Source};
use steadyhand_core::page::{Node, Observation, Role};
use steadyhand_core::press::presumed_purpose;
use steadyhand_core::value::Value;

const USERNAME_WORDS: [&str; 5] = ["user", "mail", "login", "account", "benutzer"];
/// A form with more text boxes than this makes an account, and signs nobody in.
const MOST_SIGN_IN_BOXES: usize = 4;

pub fn recording(tape: Vec<Recorded>) -> Recording {
    let mut moves: Vec<Recorded> = Vec::new();
    let mut tape = tape.into_iter().peekable();
    while let Some(mut next) = tape.next() {
        if moves.len() > 1 && forget_detour(&mut moves, &next) {
            continue;
        }
        let is_idle = is_idle(&next, tape.peek());
        match if is_idle { moves.last_mut() } else { earlier_set(&mut moves, &next) } {
            Some(earlier) => {
                if !is_idle && matches!(earlier.made.action, Action::Set { .. }) {
                    earlier.made.action = next.made.action;
                }
                earlier.after.append(&mut next.after);
                earlier.hosts.append(&mut next.hosts);
                earlier.wrote |= next.wrote;
            }
            None => moves.push(next),
        }
        if let Some(last) = moves.last_mut()
            && let Action::Set { target, value } = &last.made.action
            && secret_part(last) == Some(SecretPart::Code)
        {
            last.made.action = Action::Type { target: Some(*target), value: value.clone() };
        }
    }
    moves.retain(|recorded| !is_undone(recorded));
    let username = take_usernames(&mut moves);
    give_purposes(&mut moves);
    Recording { moves, username }
}

fn secret_part(recorded: &Recorded) -> Option<SecretPart> {
    match recorded.made.action.value()? {
        Source::Secret { part, .. } => Some(*part),
        _ => None,
    }
}

/// Drops an address at which she did nothing, with its hosts. Says whether `next` only came back from it.
fn forget_detour(moves: &mut Vec<Recorded>, next: &Recorded) -> bool {
    let leaves = matches!(next.made.action, Action::Navigate { .. } | Action::Back);
    let detour = moves.pop_if(|last| leaves && matches!(last.made.action, Action::Navigate { .. }));
    detour.is_some() && next.made.action == Action::Back
}

/// She filled or ticked a field, then thought better of it.
fn is_undone(recorded: &Recorded) -> bool {
    match (recorded.made.action.value(), recorded.node()) {
        (Some(Source::Literal(Value::Text(text))), Some(before)) => {
            text.is_empty() && before.value.is_empty()
        }
        (Some(Source::Literal(Value::Boolean(false))), Some(before)) => before.checked == Some(false),
        _ => false,
    }
}

/// A press that only gave a field the focus, or fell on plain text and changed nothing.
fn is_idle(recorded: &Recorded, next: Option<&Recorded>) -> bool {
    let (Action::Click { .. }, Some(node)) = (&recorded.made.action, recorded.node()) else { return false };
    if node.role.is_field() {
        let picks = next.and_then(Recorded::node).is_some_and(|node| node.role == Role::Option);
        return !picks;
    }
    let before = &recorded.made.page;
    let offers_more = |after: &Observation| {
        let is_control = |node: &&Node| node.role.is_field() || node.role.is_pressable();
        after.url != before.url
            || after.nodes.iter().filter(is_control).any(|node| before.node(node.target).is_none())
    };
    let is_record = matches!(node.role, Role::Row | Role::Cell | Role::ListItem | Role::Text | Role::Image);
    !(node.role.is_pressable() || is_record && recorded.after.last().is_some_and(|after| offers_more(after)))
}

/// The move that filled the same field, or the first box of the same code, with no press since.
fn earlier_set<'a>(moves: &'a mut [Recorded], set: &Recorded) -> Option<&'a mut Recorded> {
    set.made.action.value()?;
    let is_code = |recorded: &Recorded| secret_part(recorded) == Some(SecretPart::Code);
    let mut filling = moves.iter_mut().rev().take_while(|earlier| earlier.made.action.value().is_some());
    filling.find(|earlier| {
        earlier.made.action.target() == set.made.action.target() || is_code(earlier) && is_code(set)
    })
}

/// Turns what was typed beside a password, or alone on the page before it, into the credential's part.
fn take_usernames(moves: &mut [Recorded]) -> Option<String> {
    let mut username = None;
    for at in 0..moves.len() {
        if secret_part(&moves[at]) == Some(SecretPart::Password)
            && let Some(found) = username_for(moves, at)
            && let Action::Set { value, .. } = &mut moves[found].made.action
            && let Source::Literal(typed) = value
        {
            username = Some(typed.to_string());
            *value = Source::Secret { part: SecretPart::Username, credential: None };
        }
    }
    username
}

fn username_for(moves: &[Recorded], password: usize) -> Option<usize> {
    let beside = boxes_around(&moves[password]);
    let is_typed = |at: &usize| {
        matches!(moves[*at].made.action.value(), Some(Source::Literal(_)))
            && moves[*at].node().is_some_and(is_box)
    };
    let is_named = |at: &usize| {
        let words = moves[*at].node().map(|node| {
            format!("{} {} {} {}", node.label(), node.field, node.autocomplete, node.kind).to_lowercase()
        });
        words.is_some_and(|words| USERNAME_WORDS.iter().any(|word| words.contains(word)))
    };
    if beside.len() > MOST_SIGN_IN_BOXES || beside.iter().filter(|node| node.is_password()).count() > 1 {
        return None;
    }
    let is_beside =
        |at: &usize| beside.iter().any(|node| Some(node.target) == moves[*at].made.action.target());
    let own = || (0..moves.len()).filter(is_typed).filter(is_beside);
    own().find(is_named).or_else(|| own().rfind(|at| *at < password)).or_else(|| {
        let earlier = (password.saturating_sub(3)..password).rfind(is_typed)?;
        (boxes_around(&moves[earlier]).len() == 1 && is_named(&earlier)).then_some(earlier)
    })
}

fn is_box(node: &Node) -> bool {
    matches!(node.role, Role::Textbox | Role::Combobox) && node.kind != "search"
}

/// The text boxes of the form that the move was made in.
fn boxes_around(recorded: &Recorded) -> Vec<&Node> {
    let page = &recorded.made.page;
    let form_of = |node| page.ancestors(node).find(|above| above.role == Role::Form).map(|form| form.target);
    let form = recorded.node().and_then(form_of);
    page.nodes.iter().filter(|node| is_box(node) && form_of(node) == form).collect()
}

/// What a press is presumed to be for, corrected by what the page really sent.
fn give_purposes(moves: &mut [Recorded]) {
    let (mut signing_in, mut has_entered) = (false, false);
    for recorded in moves {
        let is_secret = secret_part(recorded).is_some();
        let is_link = recorded.node().is_some_and(|node| !matches!(node.role, Role::Button | Role::Textbox));
        let made = &mut recorded.made;
        let presumed = presumed_purpose(&Proposal::new(made.action.clone(), ""), &made.page, signing_in);
        let is_entry = made.action.value().is_some();
        made.purpose = match presumed {
            _ if is_secret => Purpose::SignIn,
            Purpose::MaySubmit if !recorded.wrote && (is_link || !has_entered) => Purpose::Browse,
            _ if signing_in && !is_entry && !has_entered && made.page.nodes.iter().any(Node::is_password) => {
                Purpose::SignIn
            }
            presumed => presumed,
        };
        signing_in = made.purpose == Purpose::SignIn || signing_in && is_entry;
        has_entered = !is_secret && (is_entry || has_entered && !recorded.wrote && !signing_in);
    }
}
