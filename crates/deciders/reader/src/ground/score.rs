//! The one scorer: how well a node answers to a label and a kind, from 0 to 1.

use super::view::View;
use super::wanted::Wanted;
use crate::intent::{self, Intent};
use crate::plan::Kind;
use crate::words::{coverage, holds, likeness, listed, mentions, plain, same_text, terms};
use steadyhand_core::page::{Node, Role};

/// What a person calls an icon, and what pages call it.
const ICONS: &[(&str, &str)] = &[
    (
        "three dots|3 dots|dots|three dot|three vertical dots|ellipsis|kebab|overflow|more|more options|⋮|⋯|…|...",
        "more|options|actions|ellipsis|dots|kebab|overflow|⋮|⋯|…|...|•••",
    ),
    ("hamburger|burger|three lines|three bars|☰", "menu|navigation|bars|hamburger|☰|≡"),
    ("gear|cog|cogwheel|settings|wheel", "settings|gear|cog|preferences|⚙|⚙️"),
    ("magnifying glass|magnifier|search", "search|magnifier|magnify|🔍"),
    ("pencil|pen|edit", "edit|pencil|✎|✏|✏️"),
    ("trash|bin|trash can|rubbish bin|garbage|delete", "delete|remove|trash|🗑|🗑️"),
    ("plus|+|add|plus sign", "add|new|plus|create|+|＋"),
    ("x|cross|close|×", "close|dismiss|×|✕|✖|x"),
    ("question mark|question|help|?", "help|support|question|?"),
    ("info|information|little i", "info|information|about|ⓘ"),
    ("bell", "notifications|alerts|bell|🔔"),
    ("profile|avatar|person|user|account", "account|profile|user|avatar"),
    ("house|home", "home|house|🏠"),
    ("basket|cart|trolley", "cart|basket|bag|🛒"),
    ("paperclip|paper clip", "attach|attachment|paperclip|📎"),
    ("question mark|help|?", "help|support|?"),
    ("eye", "view|show|eye|👁"),
    ("star", "star|favourite|favorite|★|☆"),
    ("waffle|nine dots|grid", "apps|launcher|grid"),
];
/// Stems that mean the same on a button.
const SAME_DEED: [&str; 4] = ["new|add|creat", "delet|remov", "edit|chang|modify", "next|continu|proce"];

pub(super) fn label(view: &View, at: usize, wanted: &Wanted, topic: &[String]) -> f32 {
    let node = &view[at];
    let own = against(&node.name, || view.terms(at).to_vec(), wanted, topic);
    let aliases = node.aliases.iter().enumerate().map(|(rank, alias)| {
        let weight = match rank {
            0 if node.name.is_empty() => 0.99,
            // A row's first line.
            0 if view.page.is_app() && node.role.is_text() => 0.95,
            _ => 0.9,
        };
        weight * against(alias, || terms(alias), wanted, topic)
    });
    let best = aliases.fold(own, f32::max).max(if wanted.is_value { 0.0 } else { icon(node, &wanted.label) });
    let has_sign = view.page.is_app()
        && matches!(node.role, Role::Button | Role::Checkbox)
        && super::symbols::bears(node, &wanted.label);
    let best = if has_sign { best.max(0.9) } else { best };
    if best > 0.0 && is_side_act(view, at, &wanted.label) { 0.0 } else { best }
}

/// "Save draft" is not "Save" while another control would send the form on.
fn is_side_act(view: &View, at: usize, asked: &str) -> bool {
    let is_diverted = |at: usize| intent::is_diverted(view[at].label(), asked);
    let sends = |other: usize| match intent::of(view[other].label()) {
        Intent::Decide | Intent::File | Intent::Advance => view[other].role.is_pressable(),
        Intent::Unknown => view[other].kind == "submit",
        Intent::Look => false,
    };
    view[at].role.is_pressable()
        && matches!(intent::of(asked), Intent::Decide | Intent::File)
        && is_diverted(at)
        && view.shown().any(|other| sends(other) && !view.in_navigation(other) && !is_diverted(other))
}

fn against(text: &str, terms_of: impl FnOnce() -> Vec<String>, wanted: &Wanted, topic: &[String]) -> f32 {
    let bare = |text: &str| text.trim_end_matches([':', '*', '.', '…', ' ']).to_owned();
    if text.is_empty() {
        return 0.0;
    }
    if same_text(text, &wanted.label)
        || !bare(text).is_empty() && same_text(&bare(text), &bare(&wanted.label))
    {
        return if text == wanted.label { 1.0 } else { 0.99 };
    }
    if wanted.is_value
        || wanted.label.contains(|c: char| c.is_ascii_digit())
            && wanted.terms.len() <= 3
            && !wanted.label.contains(' ')
    {
        return if holds(text, &wanted.label) { 0.8 } else { 0.0 };
    }
    if wanted.terms.is_empty() || text.len() > 400 {
        return 0.0;
    }
    let mut offered = terms_of();
    if offered.concat() == wanted.terms.concat() {
        return 0.94;
    }
    let mut weight = 1.0;
    for term in &mut offered {
        let group = SAME_DEED.iter().find(|group| listed(group, term) && !wanted.terms.contains(term));
        if let Some(same) = group.and_then(|group| wanted.terms.iter().find(|own| listed(group, own))) {
            term.clone_from(same);
            weight = 0.9;
        }
    }
    let is_among = |term: &String, others: &[String]| others.iter().any(|other| likeness(term, other) > 0.8);
    let missing: Vec<&String> = wanted.terms.iter().filter(|term| !is_among(term, &offered)).collect();
    let backward = coverage(&offered, &wanted.terms);
    if missing.is_empty() {
        return if does_more(text, &wanted.label) { 0.0 } else { weight * (0.58 + 0.3 * backward) };
    }
    // "Submit claim" is the "Submit" on a page about a claim.
    let is_understood =
        missing.iter().all(|term| is_among(term, topic)) && missing.len() < wanted.terms.len();
    // But "New claim" is not "Claims".
    let lacks_its_deed =
        missing.first().is_some_and(|term| **term == wanted.terms[0] && listed(SAME_DEED[0], term));
    if is_understood
        && !lacks_its_deed
        && offered.iter().all(|term| is_among(term, &wanted.terms))
        && intent::of(text) == intent::of(&wanted.label)
    {
        return weight * (0.55 + 0.15 * coverage(&wanted.terms, &offered));
    }
    0.0
}

/// The longer label does something that the shorter one did not ask for: "Save and pay", "Delete claims".
fn does_more(text: &str, label: &str) -> bool {
    let spelled = |text: &str| plain(&text.replace('&', " and "));
    let (offered, asked) = (spelled(text), spelled(label));
    let is_extra = |at: usize| !asked.contains(&offered[at]);
    let decides = |word: &str| intent::of(word) == Intent::Decide || listed("pay|send", word);
    offered.len() <= 6
        && (0..offered.len()).filter(|&at| is_extra(at)).any(|at| {
            listed("not|don|never|undo", &offered[at])
                || offered[at] == "all" && decides(&offered[0])
                || (at == 0 || offered[at - 1] == "and")
                    && decides(&offered[at])
                    && intent::of(label) != Intent::Advance
        })
}

fn icon(node: &Node, label: &str) -> f32 {
    let label = label.to_lowercase().replace('-', " ");
    // "Three little dots", "dots, top right".
    let is_dots =
        mentions(&label, "dot|dots") && !mentions(&label, "nine|9|six|6") && plain(&label).len() <= 6;
    let label = if is_dots { "dots".to_owned() } else { label };
    let Some((_, names)) = ICONS.iter().find(|(called, _)| listed(called, &label)) else { return 0.0 };
    let is_named =
        |text: &String| listed(names, text.trim()) || plain(text).len() <= 3 && mentions(text, names);
    if is_icon(node) && std::iter::once(&node.name).chain(&node.aliases).any(is_named) {
        0.8
    } else if listed(names, &node.name.to_lowercase()) && node.role.is_pressable() {
        0.66
    } else {
        0.0
    }
}

fn is_icon(node: &Node) -> bool {
    node.kind == "icon"
        || node.role == Role::Image
        || node.role.is_pressable() && !node.name.contains(char::is_alphanumeric)
}

/// Whether the node is what people mean by that kind.
pub(super) fn is_kind(view: &View, at: usize, kind: Kind) -> bool {
    let node = &view[at];
    match kind {
        Kind::Button => matches!(node.role, Role::Button | Role::Clickable),
        Kind::Link => node.role == Role::Link,
        Kind::Icon => is_icon(node),
        Kind::Tab => node.role == Role::Tab,
        Kind::Menu => {
            node.expanded.is_some() && !node.role.is_field()
                || matches!(node.role, Role::Menu | Role::Navigation)
        }
        Kind::Item => {
            matches!(node.role, Role::MenuItem | Role::Option | Role::TreeItem | Role::Radio)
                || view.enclosing(at, &[Role::ListItem, Role::Row, Role::Menu, Role::List]).is_some()
        }
        Kind::Row => view.row_of(at).is_some(),
        Kind::Field => node.role.is_field(),
        Kind::Dropdown => matches!(node.role, Role::Select | Role::Combobox),
        Kind::Checkbox => node.role == Role::Checkbox,
        Kind::Radio => node.role == Role::Radio,
        Kind::List => matches!(node.role, Role::List | Role::Menu | Role::Table | Role::Select),
        Kind::Table => node.role == Role::Table,
        Kind::Column => node.role == Role::HeaderCell,
        Kind::Section => node.role == Role::Group || node.expanded.is_some(),
        Kind::Page => node.role == Role::Link,
        Kind::Form => node.role == Role::Form,
        Kind::Dialog => node.role == Role::Dialog,
        Kind::Heading => node.role == Role::Heading,
        Kind::Message => node.role == Role::Message,
    }
}
