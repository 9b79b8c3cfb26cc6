//! Names the text that she selected or, failing that, finds the reference in the confirmation.

use super::columns::name_for;
use super::rounds::{Round, is_mark};
use std::sync::Arc;
use steadyhand_browser::Recorded;
use steadyhand_core::action::Action;
use steadyhand_core::evidence::Outputs;
use steadyhand_core::page::{Node, Observation, Role, Tone};
use steadyhand_core::tool::{InputType, Tool, plain_name};
use steadyhand_core::value::{Notation, parse_value};
use steadyhand_sheets::words;

const ID_WORDS: [&str; 8] =
    ["number", "id", "ref", "reference", "tracking", "confirmation", "ticket", "receipt"];
/// Numbers that a page shows for other reasons.
const OTHER_IDS: [&str; 7] = ["phone", "telephone", "fax", "account", "vat", "serial", "customer"];
const FILLERS: [&str; 14] =
    ["is", "was", "as", "the", "a", "an", "your", "its", "our", "with", "under", "new", "has", "of"];
/// Every result has these columns already.
const RESERVED: [&str; 3] = ["status", "error", "run"];

/// Gives each `Extract` a name, from `names` while they last. Returns what was read.
pub fn name_outputs(round: &mut Round, tool: &Tool, names: &[String]) -> Outputs {
    if !round.moves.iter().any(is_mark)
        && let Some((press, mark)) = reference(round)
    {
        round.moves.insert(press + 1, mark);
    }
    let (mut outputs, mut names) = (Outputs::new(), names.iter());
    for recorded in &mut round.moves {
        let (page, node) = (recorded.made.page.clone(), recorded.node().cloned());
        let (Action::Extract { output, value, .. }, Some(node)) = (&mut recorded.made.action, node) else {
            continue;
        };
        let mut called = caption(&page, &node, value.as_str().unwrap_or_default());
        if called.is_empty() {
            called.push("result".to_owned());
        }
        let is_taken = |name: &str| {
            let taken = tool.inputs.keys().chain(outputs.keys()).map(String::as_str).chain(RESERVED);
            taken.map(plain_name).any(|taken| taken == plain_name(name))
        };
        let wanted = names.next().cloned().unwrap_or_else(|| called.join(" "));
        *output = name_for(&if is_taken(&wanted) { format!("site {wanted}") } else { wanted }, is_taken);
        outputs.insert(output.clone(), value.clone());
    }
    outputs
}

/// The words by which the page introduces a text: its term or column, or those just before it.
fn caption(page: &Observation, node: &Node, text: &str) -> Vec<String> {
    let lead = node.name.split_once(text).map_or(node.name.as_str(), |(lead, _)| lead);
    let lead = lead.rsplit(['!', '?', ',']).next().unwrap_or_default();
    let sentence = lead.rsplit_once(". ").filter(|(_, rest)| !rest.is_empty()).map_or(lead, |(_, rest)| rest);
    let mut near = words(sentence);
    near.retain(|word| !FILLERS.contains(&word.as_str()));
    if node.role.is_field() {
        return words(node.label());
    }
    if near.is_empty() {
        let cell = std::iter::once(node).chain(page.ancestors(node)).find(|cell| !cell.column.is_empty());
        let earlier = page.position(node.target).and_then(|at| page.nodes[..at].last());
        let term = earlier.filter(|term| term.role.is_text() && words(&term.name).len() <= 4);
        return words(
            cell.map(|cell| &cell.column).or(term.map(|term| &term.name)).map_or("", String::as_str),
        );
    }
    let mut near = near.split_off(near.len().saturating_sub(2));
    // "Claim WC-1042 was filed" gives the claim's number.
    if !names_an_id(&near) && !sentence.trim_end().ends_with(':') && is_code(text) {
        near = near.pop().into_iter().chain(["number".to_owned()]).collect();
    }
    near
}

fn names_an_id(words: &[String]) -> bool {
    words.iter().any(|word| ID_WORDS.contains(&word.as_str()))
}

fn is_code(token: &str) -> bool {
    let is_date = parse_value(token, InputType::Date, &Notation::default())
        .map_or_else(|fault| fault.is_ambiguous(), |_| token.contains(['-', '/']));
    token.len() >= 3
        && token.contains(|c: char| c.is_ascii_digit())
        && token.chars().all(|c| c.is_ascii_alphanumeric() || "-/_".contains(c))
        && !is_date
}

/// The first new code that is called a reference or stands in a message of success, and is not her own value.
fn reference(round: &Round) -> Option<(usize, Recorded)> {
    let entered: Vec<String> = round.entered().iter().map(|value| plain_name(value)).collect();
    let in_page = |page: Observation| {
        // A list of records shows other rows' numbers too.
        let is_listed = |node: &Node| {
            let is_list = |role| role == Role::Navigation || role == Role::Table && !node.column.is_empty();
            page.ancestors(node).any(|above| is_list(above.role))
        };
        let said = page.nodes.iter().filter(|node| node.fresh && node.role.is_text() && !is_listed(node));
        let mut tokens = said.flat_map(|node| node.name.split_whitespace().map(move |token| (node, token)));
        let (target, token) = tokens.find_map(|(node, token)| {
            let token = token.trim_matches(|c: char| !c.is_alphanumeric() && !"$€£%".contains(c));
            let is_hers = entered.iter().any(|value| value.contains(&plain_name(token)));
            let called = if is_code(token) && !is_hers { caption(&page, node, token) } else { return None };
            let is_announced =
                node.tone == Some(Tone::Success) || matches!(node.role, Role::Message | Role::Heading);
            let is_introduced = node.name.to_lowercase().contains(called.last()?.as_str())
                || node.name.contains('#')
                || node.name.trim() == token;
            let next = node.name.split_once(token).and_then(|(_, rest)| words(rest).into_iter().next());
            let is_count = token.bytes().all(|byte| byte.is_ascii_digit())
                && node.name.contains(&format!("{token} "))
                && next.is_some_and(|word| word.ends_with('s') && !FILLERS.contains(&word.as_str()));
            let is_other = is_count || called.iter().any(|word| OTHER_IDS.contains(&word.as_str()));
            (names_an_id(&called) && (is_announced || is_introduced) && !is_other)
                .then(|| (node.target, token.to_owned()))
        })?;
        let action = Action::Extract { output: String::new(), value: token.into(), from: vec![target] };
        Some(Recorded::new(&Arc::new(page), action))
    };
    round.submits().rev().find_map(|press| Some((press, round.replies(press).into_iter().find_map(in_page)?)))
}
