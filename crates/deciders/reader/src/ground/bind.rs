//! Decides which input goes in which field, for a whole form at once.

use super::slots::Slot;
use super::view::View;
use crate::words::{mentions, terms};
use steadyhand_core::page::Role;
use steadyhand_core::tool::{Input, InputType};
use steadyhand_core::value::Value;

/// Below this a binding is a guess, and is not made.
pub(crate) const LEAST: f32 = 0.58;
pub(crate) const SURE: f32 = 0.88;
const MARGIN: f32 = 0.04;

pub(crate) struct Candidate<'a> {
    pub name: &'a str,
    /// The first node of the slot that it is known to go in.
    pub home: Option<usize>,
    kind: InputType,
    value: &'a Value,
    names: Vec<(Vec<String>, f32)>,
}

pub(crate) struct Binding {
    pub input: usize,
    pub slot: usize,
    pub score: f32,
}

impl<'a> Candidate<'a> {
    pub fn new(name: &'a str, input: &Input, value: &'a Value) -> Self {
        let others =
            [&input.column, &input.description].into_iter().flatten().map(|words| (terms(words), 0.93));
        Self {
            name,
            home: None,
            kind: input.kind,
            value,
            names: [(terms(name), 1.0)].into_iter().chain(others).collect(),
        }
    }

    pub fn score(&self, view: &View, slot: &Slot) -> f32 {
        let node = &view[slot.first()];
        if let Some(home) = self.home {
            return if home == slot.first() && slot.takes(view, self.kind, self.value) { 1.0 } else { 0.0 };
        }
        if !slot.takes(view, self.kind, self.value)
            || node.is_password() && !mentions(self.name, "password|pin|passcode|secret")
        {
            return 0.0;
        }
        let words = self.names.iter().map(|(name, trust)| trust * slot.fit(name)).fold(0.0, f32::max);
        // A list that offers this very value, or the place for a file, speaks for itself.
        let is_offered = self.kind == InputType::Text
            && slot.offers(view, self.value)
            && !mentions(&self.value.to_string(), "yes|no|other|none")
            && self.value.to_string().contains(char::is_alphabetic);
        let evident = if is_offered || node.role == Role::File {
            (words + 0.05).max(LEAST + 0.1 * words)
        } else {
            words
        };
        let is_aside = slot.is_search(view) || view.in_navigation(slot.first());
        let weights = [
            (is_aside, 0.5),
            (node.read_only || node.disabled, 0.94),
            (node.concealed, 0.94),
            (slot.lacks(view, self.value), 0.94),
        ];
        weights.into_iter().filter(|(applies, _)| *applies).fold(evident, |score, (_, weight)| score * weight)
    }
}

/// Best pairs first. A pair with a rival as good, for its input or for its field, is left unmade.
pub(crate) fn assign(view: &View, inputs: &[Candidate], slots: &[Slot]) -> Vec<Binding> {
    let mut open: Vec<Binding> = Vec::new();
    for (input, candidate) in inputs.iter().enumerate() {
        let scored = slots.iter().enumerate().map(|(slot, place)| Binding {
            input,
            slot,
            score: candidate.score(view, place),
        });
        open.extend(scored.filter(|pair| pair.score >= LEAST - MARGIN));
    }
    open.sort_by(|one, other| other.score.total_cmp(&one.score));
    let mut made = Vec::new();
    loop {
        let shares = |one: &Binding, other: &Binding| (one.input == other.input) != (one.slot == other.slot);
        let is_clear = |pair: &Binding| {
            pair.score >= LEAST
                && !open.iter().any(|rival| shares(pair, rival) && rival.score > pair.score - MARGIN)
        };
        let Some(at) = open.iter().position(is_clear) else { break };
        let pair = open.remove(at);
        open.retain(|other| !shares(&pair, other));
        made.push(pair);
    }
    made.sort_by_key(|pair| slots[pair.slot].first());
    made
}
