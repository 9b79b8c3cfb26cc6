//! Describes a target several ways, and finds it again.

use std::collections::HashSet;
use steadyhand_core::following::{Grounding, Place};
use steadyhand_core::page::{Node, Observation, Role};
use steadyhand_core::recipe::Landmark;
use steadyhand_core::value::{Inputs, Value, fold, holds};
use url::Url;

/// Shorter values are too often part of a fixed label.
const SHORTEST_VALUE: usize = 3;
const LONGEST_TEXT: usize = 120;
const MOST_ALIASES: usize = 4;

/// Puts `{names}` where a text has the row's values, and `#` where it has figures.
pub(crate) struct Mask(Vec<(String, String)>);

impl Mask {
    pub fn of(inputs: &Inputs) -> Self {
        let texts = inputs.iter().filter(|(_, value)| matches!(value, Value::Text(_) | Value::File(_)));
        let mut values: Vec<_> =
            texts.map(|(name, value)| (fold(&value.canonical()), format!("{{{name}}}"))).collect();
        values.retain(|(value, _)| value.chars().count() >= SHORTEST_VALUE);
        values.sort_by_key(|(value, _)| std::cmp::Reverse(value.len()));
        Self(values)
    }

    pub fn apply(&self, text: &str) -> String {
        let hide = |text: String, (value, name): &(String, String)| {
            if holds(&text, value) { text.replace(value, name) } else { text }
        };
        without_figures(&self.0.iter().fold(fold(text), hide))
    }

    /// Whether a landmark's label is this one. A label may hold a row's value by chance, in either row.
    pub fn is_same(&self, kept: &str, label: &str) -> bool {
        let bare = |text: &str| text.trim_matches(|letter: char| ":*…>›→ .".contains(letter)).to_owned();
        [self.apply(label), without_figures(&fold(label))].iter().any(|label| bare(label) == bare(kept))
    }

    fn path(&self, address: &str) -> String {
        let url = Url::parse(address).ok().filter(|url| url.has_host() && url.fragment() != Some(""));
        let route = |url: Url| {
            format!(
                "{} {}",
                url.path(),
                url.fragment().filter(|own| own.starts_with('/')).unwrap_or_default()
            )
        };
        let path = url.map(route).unwrap_or_default();
        // An address spells a value in its own way, so whatever part holds a word of one goes whole.
        let words = || {
            self.0.iter().flat_map(|(value, _)| value.split(|letter: char| !letter.is_ascii_alphanumeric()))
        };
        let is_own = |part: &str| {
            part.contains(|letter: char| letter.is_ascii_digit())
                || part
                    .split(|letter: char| !letter.is_alphanumeric())
                    .any(|word| word.len() >= SHORTEST_VALUE && words().any(|own| own == word))
        };
        path.trim()
            .to_lowercase()
            .split('/')
            .map(|part| if is_own(part) { "#" } else { part })
            .collect::<Vec<_>>()
            .join("/")
    }
}

fn without_figures(text: &str) -> String {
    let mut masked = String::new();
    for letter in text.chars().take(LONGEST_TEXT) {
        match letter {
            '0'..='9' | '.' | ',' if masked.ends_with('#') => {}
            '0'..='9' => masked.push('#'),
            letter => masked.push(letter),
        }
    }
    masked
}

pub(crate) fn describe(
    grounding: &Grounding,
    commits: bool,
    page: &Observation,
    mask: &Mask,
) -> Option<Landmark> {
    let Grounding { spot, need, per_row, place } = grounding.clone();
    let node = page.node(place.target)?;
    let form = page.ancestors(node).find(|above| above.role == Role::Form);
    let unless_per_row = |text: String| if per_row { String::new() } else { text };
    let aliases = node.aliases.iter().take(MOST_ALIASES).filter(|_| !per_row).map(|alias| mask.apply(alias));
    Some(Landmark {
        role: node.role,
        // A record's link may bear any of its data, and only a commit's label is ever compared.
        label: if per_row && !commits { String::new() } else { mask.apply(&place.label) },
        section: unless_per_row(mask.apply(fixed_section(page, node))),
        field: unless_per_row(mask.apply(&node.field)),
        leads_to: unless_per_row(
            mask.path(&form.filter(|_| node.kind == "submit" && node.url.is_empty()).unwrap_or(node).url),
        ),
        aliases: aliases.collect(),
        page: mask.path(&page.url),
        commits_among: commits.then(|| if per_row { 1 } else { namesakes(page, node) }),
        picked: false,
        spot,
        need,
        per_row,
    })
}

/// The heading of a page that shows a record is that record's data, so only a group's name will do.
fn fixed_section<'a>(page: &'a Observation, node: &Node) -> &'a str {
    let mut groups = page
        .ancestors(node)
        .filter(|above| matches!(above.role, Role::Group | Role::Menu | Role::Navigation));
    groups.find(|group| !group.name.is_empty()).map_or("", |group| &group.name)
}

/// How many controls of this label would each do something else. A button repeated above its form counts once.
fn namesakes(page: &Observation, node: &Node) -> usize {
    let is_namesake = |other: &&Node| {
        other.role == node.role && other.label() == node.label() && !other.concealed && !other.covered
    };
    let is_in_a_list = |other: &Node| page.ancestors(other).any(|above| above.role == Role::Row);
    let deed = |other: &Node| {
        let form = page.ancestors(other).find(|above| above.role == Role::Form);
        let is_known = other.kind == "submit" && form.is_some() || !other.url.is_empty();
        (
            form.map(|form| form.target),
            other.url.clone(),
            other.field.clone(),
            (!is_known).then_some(other.target),
        )
    };
    if is_in_a_list(node) {
        return 1;
    }
    page.nodes.iter().filter(is_namesake).map(deed).collect::<HashSet<_>>().len().max(1)
}

/// How a landmark was found again.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum By {
    /// Its label, with the other signals only to break a tie.
    Label,
    /// Where it leads, the name that it posts or another word for it.
    Signals,
}

/// The one place that is the landmark, if there is only one.
pub(crate) fn locate<'a>(
    landmark: &Landmark,
    by: By,
    places: &'a [Place],
    page: &Observation,
    mask: &Mask,
) -> Option<&'a Place> {
    let weigh = |place: &Place| {
        let is_labelled = !landmark.label.is_empty() && mask.is_same(&landmark.label, &place.label);
        if by == By::Label && !is_labelled {
            return None;
        }
        let grounding =
            Grounding { spot: String::new(), need: landmark.need, per_row: false, place: place.clone() };
        let now = describe(&grounding, false, page, mask)?;
        let is_same = |kept: &String, now: &String| !kept.is_empty() && kept == now;
        let telling = 2 * u8::from(is_same(&landmark.field, &now.field))
            + 2 * u8::from(is_same(&landmark.leads_to, &now.leads_to))
            + u8::from(
                landmark.aliases.iter().any(|alias| now.aliases.contains(alias) || *alias == now.label),
            );
        let is_here = landmark.page == now.page;
        let is_enough = if is_labelled {
            telling > 0 || is_here
        } else {
            telling > 1 || telling > 0 && is_here && landmark.role == now.role
        };
        is_enough.then_some((
            is_labelled,
            telling,
            is_same(&landmark.section, &now.section),
            landmark.role == now.role,
        ))
    };
    let weighed: Vec<_> = places.iter().filter_map(|place| Some((weigh(place)?, place))).collect();
    let best = weighed.iter().map(|(weight, _)| *weight).max()?;
    let mut winners = weighed.into_iter().filter(|(weight, _)| *weight == best).map(|(_, place)| place);
    let first = winners.next()?;
    let address = |place: &Place| {
        page.node(place.target).map(|node| &node.url).filter(|url| !mask.path(url).is_empty())
    };
    let is_link = page.node(first.target).is_some_and(|node| node.role == Role::Link);
    winners
        .all(|other| {
            other.target == first.target
                || is_link && address(first).is_some() && address(other) == address(first)
        })
        .then_some(first)
}
