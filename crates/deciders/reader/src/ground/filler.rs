//! Finds a page's label among the words that an author has put around it: "Back to the list, ready for more".

use super::view::View;
use super::wanted::Wanted;
use crate::words::listed;
use steadyhand_core::page::Role;
use steadyhand_core::value::fold;

/// What may stand just ahead of a label, and just after it, without being part of a longer one.
const AHEAD: &str = "the|a|an|on|to|into|of|says|saying|called|labelled|marked|plain|just|big|little|small|blue|green|\
    grey|gray|dark|plus|+|two|three|four|five|word|words|usual|main|normal|,|(|-|–|—|:";
const AFTER: &str = "button|buttons|link|tab|icon|menu|option|item|entry|page|section|heading|one|which|that|it|\
    there|here|up|down|over|at|on|near|next|so|because|since|straight|right|again|once|now|first|ready|,|(|)|-|–|—|:";

/// The readings that have exactly one of the page's labels among filler, with that label alone.
pub(crate) fn without_filler(view: &View, readings: &[Wanted]) -> Vec<Wanted> {
    if readings.iter().any(Wanted::seeks_record) {
        return Vec::new();
    }
    let is_app = view.page.is_app();
    let is_open_menu =
        |at: usize| is_app && view[at].role == Role::MenuItem && view[at].expanded == Some(true);
    let can_be_pressed = |&at: &usize| {
        view[at].role.is_pressable() && !is_open_menu(at)
            || is_app && matches!(view[at].role, Role::Cell | Role::ListItem) && !view[at].covered
    };
    let label_of =
        |at: usize| if is_app { view[at].label().trim_end_matches(['.', '…']) } else { view[at].label() };
    let labels: Vec<&str> = view.all().filter(can_be_pressed).map(label_of).collect();
    let narrowed = |wanted: &Wanted| {
        let mut said = words(&wanted.label);
        // "Edit Duplicate", with the Edit menu open.
        if said.len() > 1 && view.all().any(|at| is_open_menu(at) && view[at].name == said[0]) {
            said.remove(0);
        }
        let mut held: Vec<(&str, std::ops::Range<usize>)> = labels
            .iter()
            .filter_map(|label| {
                let own = words(label);
                let start = said.windows(own.len().max(1)).position(|run| same(run, &own))?;
                Some((*label, start..start + own.len()))
            })
            .collect();
        held.sort_by_key(|(_, place)| std::cmp::Reverse(place.len()));
        let (label, place) = held.first()?;
        let is_alone = held.iter().all(|(_, other)| place.start <= other.start && other.end <= place.end);
        let (ahead, after) = (&said[..place.start], &said[place.end..]);
        let is_whole = ahead.last().is_none_or(|word| listed(AHEAD, word))
            && after.first().is_none_or(|word| listed(AFTER, word));
        // A capital or a figure names something else, and a verb asks for something else.
        let is_filler = ahead.iter().chain(after).all(|word| {
            !word.contains(|letter: char| letter.is_uppercase() || letter.is_numeric())
                && !listed("and|then|not|or", word)
        }) && crate::intent::of(&ahead.join(" ")) == crate::intent::Intent::Unknown;
        (is_alone && is_whole && is_filler).then(|| Wanted {
            kind: wanted.kind,
            ordinal: wanted.ordinal,
            areas: wanted.areas.clone(),
            ..Wanted::labelled(label)
        })
    };
    // A reading that has lost its ordinal among the filler would press the wrong twin.
    let is_counted = readings.iter().any(|wanted| wanted.ordinal.is_some());
    readings
        .iter()
        .rev()
        .filter(|wanted| wanted.ordinal.is_some() == is_counted)
        .filter_map(narrowed)
        .collect()
}

fn words(text: &str) -> Vec<String> {
    let spaced: String = text
        .chars()
        .flat_map(|letter| if ",():".contains(letter) { vec![' ', letter, ' '] } else { vec![letter] })
        .collect();
    spaced.split_whitespace().map(str::to_owned).collect()
}

fn same(one: &[String], other: &[String]) -> bool {
    one.len() == other.len() && one.iter().zip(other).all(|(one, other)| fold(one) == fold(other))
}
