//! A new value for an old one: "sorry, I meant order ORD-1015", or "and ORD-1022?" after a look-up.

use super::fill::fill;
use super::leftovers::values_in;
use super::{Errand, Task};
use crate::english::{content, mentions, words};
use crate::inputs::{Form, Given, Givens, read};
use crate::step::Briefing;
use crate::transcript::{Call, Entry, spelt};

const SECOND_THOUGHTS: &str =
    "no|not|sorry|wrong|meant|mean|actually|wait|instead|should be|oops|typo|rather";

/// "ORD-1014" and "ord-1015" are codes of one kind.
fn look_alike(one: &str, other: &str) -> bool {
    let outline = |code: &str| code.to_lowercase().replace(|c: char| c.is_ascii_digit(), "0");
    one.len() > 2 && outline(one) == outline(other)
}

/// The only input of the call that looks like the only new code in the text, and that code.
fn new_code(text: &str, call: &Call, briefing: &Briefing<'_>) -> Option<(String, String)> {
    let mut codes = values_in(text, briefing);
    codes.retain(|(form, code)| {
        matches!(form, Form::Code | Form::Number) && call.inputs.values().all(|own| spelt(own) != *code)
    });
    let [(form, code)] = &codes[..] else { return None };
    // A bare number may be an amount as well as an order's.
    let slots = briefing.tool(&call.tool_id)?.slots.iter();
    let alike = slots
        .filter(|slot| *form == Form::Code || slot.is_identifier())
        .filter(|slot| call.inputs.get(&slot.name).is_some_and(|own| look_alike(&spelt(own), code)));
    let [slot] = alike.collect::<Vec<_>>()[..] else { return None };
    Some((slot.name.clone(), code.clone()))
}

/// The last look-up again, if the message is no more than another code for it.
pub(super) fn follow_up(briefing: &Briefing<'_>, text: &str) -> Option<Errand> {
    let (_, before) = briefing.entries.split_last()?;
    let last_turn = before.iter().rev().take_while(|entry| !matches!(entry, Entry::User { .. }));
    let [call] = last_turn.filter_map(Entry::call).collect::<Vec<_>>()[..] else { return None };
    let (name, code) = new_code(text, call, briefing).filter(|_| !call.writes)?;
    let is_bare = content(&text.replace(&code, " ")).iter().all(|word| words(&name).contains(word));
    let same = call.inputs.iter().map(|(name, value)| (name.clone(), Given::said(spelt(value), false)));
    let task = Task {
        tool_id: call.tool_id.clone(),
        tool: call.tool.clone(),
        asked: text.to_owned(),
        answers: same.chain([(name, Given::said(code, false))]).collect(),
        reasoning: "It asks the same of another.".to_owned(),
        ..Task::default()
    };
    is_bare.then(|| Errand { tasks: [task].into(), ..Errand::of(text, briefing) })
}

impl Errand {
    /// Takes the message as a correction of a code, if it is one. A look-up that had the old code is done again.
    pub(super) fn correct(&mut self, briefing: &Briefing<'_>, text: &str, is_confirming: bool) -> bool {
        let is_meant = is_confirming || mentions(&words(text), SECOND_THOUGHTS);
        let Some((task, tool)) =
            self.tasks.front().and_then(|task| Some((task, briefing.tool(&task.tool_id)?)))
        else {
            return false;
        };
        let for_this = read(text, tool, briefing.today, &[]);
        let change_to = |call: &Call| {
            let named: Givens = read(text, briefing.tool(&call.tool_id)?, briefing.today, &[]);
            let mut named = named.into_iter().filter(|(_, given)| !given.is_guess);
            let differs = |(name, given): &(String, Given)| {
                call.inputs.get(name).is_some_and(|own| spelt(own) != spelt(&given.value))
            };
            let named = named.find(differs).map(|(name, given)| (name, spelt(&given.value)));
            let is_anothers = |code: &str| for_this.values().any(|given| spelt(&given.value) == code);
            named
                .or_else(|| new_code(text, call, briefing).filter(|(_, code)| is_meant && !is_anothers(code)))
        };
        let made: Vec<(usize, &Call)> = self.calls(briefing).collect();
        let earlier = made.iter().enumerate().find_map(|(place, (_, call))| Some((place, change_to(call)?)));
        let next = fill(briefing, self, task, tool).call;
        let (place, (name, new)) = match earlier {
            Some(found) => found,
            None if for_this.is_empty() => match change_to(&next) {
                Some(change) => (made.len(), change),
                None => return false,
            },
            None => return false,
        };
        if let Some((_, written)) = made[place..].iter().find(|(_, call)| call.writes) {
            self.doubts.push(format!("{} is done, and I cannot change it now.", written.tool));
            return for_this.is_empty();
        }
        let old = made.get(place).map_or(&next, |(_, call)| call).inputs.get(&name).map(spelt);
        self.tasks[0].answers.extend(for_this);
        self.superseded.extend(made[place..].iter().map(|(at, _)| at));
        let again = self.done.split_off(place.min(self.done.len()));
        again.into_iter().rev().for_each(|task| self.tasks.push_front(task));
        self.tasks[0].answers.insert(name, Given::said(&new, false));
        self.replace(&old.unwrap_or_default(), &new);
        self.doubts = vec![format!("I have changed to {new}.")];
        true
    }

    /// So that no later step finds the old value in the request.
    fn replace(&mut self, old: &str, new: &str) {
        let is_old = |word: &str| !old.is_empty() && word.trim_matches(|c: char| !c.is_alphanumeric()) == old;
        self.values.take();
        let asked = self.tasks.iter_mut().map(|task| &mut task.asked);
        for text in asked.chain([&mut self.request]) {
            let words = text.split_inclusive(char::is_whitespace);
            *text = words
                .map(|word| if is_old(word) { word.replace(old, new) } else { word.to_owned() })
                .collect();
        }
    }
}
