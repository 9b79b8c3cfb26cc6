//! The values in a request that went into no input. One may be a second order, or a change of mind.

use super::Errand;
use super::fill::pasted_in;
use crate::english::{clauses, stems, tokens};
use crate::inputs::{Form, read, spans};
use crate::step::Briefing;
use crate::transcript::{Call, spelt};
use indexmap::IndexSet;
use std::cell::LazyCell;

/// Its numbers, codes, dates and addresses, without a list's numerals or pasted JSON.
pub(super) fn values_in(text: &str, briefing: &Briefing<'_>) -> Vec<(Form, String)> {
    let prose = pasted_in(text).map_or(text.to_owned(), |pasted| text.replace(pasted, " "));
    let of_clause = |text: &str| {
        let found = spans(text, &tokens(text), briefing.today).into_iter();
        let values = found.filter(|span| !matches!(span.form, Form::Name | Form::Quoted));
        values.map(|span| (span.form, span.text)).collect::<Vec<_>>()
    };
    clauses(&prose, &[]).iter().flat_map(|clause| of_clause(&clause.text)).collect()
}

/// As whole words, so that 1042 does not have 104.
fn has_value(text: &str, value: &str) -> bool {
    let own = stems(value);
    stems(text).windows(own.len().max(1)).any(|run| run == own)
}

/// It is one of the call's inputs, however it was spelt, or part of one or of the tool's name.
fn is_in(value: &str, call: &Call, briefing: &Briefing<'_>) -> bool {
    let has_it = |text: &str| has_value(text, value);
    let is_taken = briefing.tool(&call.tool_id).is_some_and(|tool| {
        let mut given = tool.slots.iter().filter_map(|slot| Some((slot, call.inputs.get(&slot.name)?)));
        given.any(|(slot, input)| slot.accept(&value.into(), tool.kind).as_ref() == Ok(input))
    });
    is_taken || has_it(call.name()) || call.inputs.values().any(|input| has_it(&spelt(input)))
}

impl Errand {
    pub(super) fn values(&self, briefing: &Briefing<'_>) -> &[(Form, String)] {
        self.values.get_or_init(|| values_in(&self.request, briefing))
    }

    /// Those that no call has or will have, and that she has not been told of.
    pub(super) fn leftovers(&self, briefing: &Briefing<'_>, next: Option<&Call>) -> Vec<String> {
        let is_used = |value: &String| {
            self.calls(briefing).map(|(_, call)| call).chain(next).any(|call| is_in(value, call, briefing))
        };
        // It takes a reading of the request for each tool, and most requests leave no value to ask about.
        let claimed = LazyCell::new(|| self.claimed(briefing, next));
        let is_claimed = |value: &String| claimed.iter().any(|text| has_value(text, value));
        let values: IndexSet<&String> = self.values(briefing).iter().map(|(_, value)| value).collect();
        let is_left =
            |value: &&String| !self.settled.contains(value) && !is_used(value) && !is_claimed(value);
        values.into_iter().filter(is_left).cloned().collect()
    }

    /// The words of the later tasks, and what the request gives their tools and the next call's by name.
    fn claimed(&self, briefing: &Briefing<'_>, next: Option<&Call>) -> Vec<String> {
        let ids = self.tasks.iter().map(|task| &task.tool_id).chain(next.map(|call| &call.tool_id));
        let tools = ids.filter_map(|id| briefing.tool(id));
        let named = tools.flat_map(|tool| read(&self.request, tool, briefing.today, &[]).into_values());
        named
            .map(|given| spelt(&given.value))
            .chain(self.tasks.iter().map(|task| task.asked.clone()))
            .collect()
    }
}

pub(super) fn told_of(leftovers: &[String]) -> Option<String> {
    (!leftovers.is_empty()).then(|| format!("I made no use of {}.", leftovers.join(" or ")))
}
