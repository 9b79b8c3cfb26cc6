//! How well a tool fits a request by their words alone. The weights were fitted on the sets in `tests/routing`.

use super::bars::explains;
use super::profile::{Profile, Wish};
use crate::ability::Shape;
use crate::english::{Aim, among, concepts, stem};

const TOO_FAR: f32 = 0.1;

/// Its rank against the other tools, and its log-odds against "no tool fits".
pub(super) fn weigh(wish: &Wish, tool: &Profile<'_>, all: &[Profile<'_>]) -> (f32, f32) {
    let (verb, job, reads) = (&wish.verb, &tool.job.0, !tool.tool.writes);
    // What few tools have counts for more.
    let rarity = |count: usize| 1.0 / count as f32;
    let same_words: f32 = (wish.stems.intersection(&tool.stems))
        .map(|stem| rarity(all.iter().filter(|tool| tool.stems.contains(stem)).count()))
        .sum();
    let synonyms: f32 = (wish.concepts.intersection(&tool.concepts))
        .map(|line| rarity(all.iter().filter(|tool| tool.concepts.contains(line)).count()))
        .sum();
    let name_said = share(&tool.name, |word| wish.says(word));
    let understood = share(&wish.words, |word| tool.knows(word));
    let nearness = 0.05 + 0.25 * understood + 0.3 * name_said;
    let mut beside_the_verb = wish.words.iter().filter(|word| **word != verb.word).peekable();
    let is_only_a_verb = beside_the_verb.peek().is_none();
    let knows_a_noun = beside_the_verb.any(|word| tool.knows(word));
    // "Book a flight" has only its verb in common with booking a room.
    let has_another_object = wish.object.as_ref().is_some_and(|object| !tool.knows(object));
    let is_other_aim =
        |one, other| verb.acts() && verb.may(one) && !verb.may(other) && !job.may(one) && !reads;
    let only_removes = job.is_only(&[Aim::Remove, Aim::Any, Aim::Own]) && job.may(Aim::Remove);
    let is_its_verb =
        tool.name.contains(&verb.word) || !concepts(&[stem(&verb.word)]).is_disjoint(&tool.concepts);
    // An unknown word may be any of the tool's wares, but a known one names some other job's.
    let things = concepts(&verb.object.iter().map(|word| stem(word)).collect::<Vec<_>>());
    let names_another_thing = !things.is_empty() && things.is_disjoint(&tool.concepts) && has_another_object;
    let says_new = wish.text.to_lowercase().split(' ').take(4).any(|word| among("new another", word));
    let flag = |is_so: bool| f32::from(is_so);
    // Each has its weight in the rank, its weight in the odds, and the sign.
    let signs = [
        (15.3, 6.0, nearness),
        (0.0, -2.0, flag(nearness < TOO_FAR)),
        (0.0, -1.2, flag(nearness < 2.0 * TOO_FAR && !knows_a_noun)),
        (-0.5, -1.5, flag(verb.acts() && names_another_thing)),
        (0.9, 0.0, same_words.min(2.0) / 2.0),
        (1.1, 0.0, synonyms.min(2.0) / 2.0),
        (2.6, 1.5, understood),
        (1.6, 0.0, name_said),
        (-1.0, -1.3, flag(has_another_object)),
        (-0.6, 0.0, flag(!is_only_a_verb && !knows_a_noun)),
        (-2.6, -3.8, flag(verb.acts() && reads && !verb.shares_a_line_with(job))),
        (-0.8, -2.2, flag(only_removes && !wish.speaks_of_ending)),
        (0.0, -1.5, flag(verb.is_only(&[Aim::Remove, Aim::Own]) && has_another_object)),
        (-1.5, -0.8, flag(is_other_aim(Aim::Change, Aim::Make) || is_other_aim(Aim::Make, Aim::Change))),
        (0.4, 0.0, flag(verb.acts() && is_its_verb && !reads)),
        (1.1, 0.0, flag(says_new && job.may(Aim::Make) && !reads)),
        (2.0, 2.0, flag(wish.is_about_the_job && explains(tool))),
        (1.6, 1.2, flag(wish.has_date && tool.takes(Shape::Date))),
        (0.8, 1.2, flag(wish.has_number && tool.takes(Shape::Number))),
        (0.0, -1.2, 1.0),
    ];
    signs.iter().fold((0.0, 0.0), |(rank, odds), sign| (rank + sign.0 * sign.2, odds + sign.1 * sign.2))
}

fn share(words: &[String], is_counted: impl Fn(&str) -> bool) -> f32 {
    words.iter().filter(|word| is_counted(word)).count() as f32 / words.len().max(1) as f32
}
