//! Fills a task's inputs: from answers, the request, earlier outputs and the instructions, and last by guess.

use super::{Errand, Task, letter};
use crate::ability::{Ability, Kind, Slot};
use crate::english::{content, stems};
use crate::inputs::{Fact, Form, Given, Givens, facts_of, facts_of_call, identifiers_in, passed_on, read};
use crate::step::Briefing;
use crate::transcript::{Call, Entry, spelt};
use serde_json::{Map, Value};
use std::ops::Range;
use steadyhand_core::evidence::Status;

pub(super) struct Filled<'a> {
    pub call: Call,
    /// Each with what was wrong with the value given, if one was.
    pub missing: Vec<(&'a Slot, Option<String>)>,
    pub guessed: Vec<String>,
    /// Where the inputs came from, in words.
    pub sources: String,
    pub secrets: Vec<String>,
}

/// The part of a message that may be JSON.
pub(super) fn pasted_in(text: &str) -> Option<&str> {
    text.get(text.find('{')?..=text.rfind('}')?)
}

/// What the messages among these entries gave, and then the calls, newest first.
fn facts_in(briefing: &Briefing<'_>, errand: &Errand, entries: Range<usize>) -> Vec<Fact> {
    let of_entry = |at: usize| match &briefing.entries[at] {
        Entry::Call(call) if call.status.is_success() => {
            [facts_of_call(call, at), identifiers_in(call)].concat()
        }
        // She may want it tried again, with one value put right.
        Entry::Call(call) if call.status == Status::Failed => facts_of(&call.inputs.clone().into(), None),
        Entry::User { text, data } => {
            let pasted = pasted_in(text).and_then(|json| serde_json::from_str(json).ok());
            data.iter().chain(&pasted).flat_map(|data| facts_of(data, None)).collect()
        }
        _ => Vec::new(),
    };
    let mut entries: Vec<usize> = entries.rev().filter(|at| !errand.superseded.contains(at)).collect();
    entries.sort_by_key(|at| briefing.entries[*at].call().is_some());
    entries.into_iter().flat_map(of_entry).collect()
}

/// What earlier requests gave, unless this one has a code of its own, and so is about something else.
fn remembered(briefing: &Briefing<'_>, errand: &Errand) -> Vec<Fact> {
    let facts = facts_in(briefing, errand, 0..errand.since);
    let is_new = |(form, code): &(Form, String)| {
        (*form == Form::Code || *form == Form::Number && code.len() > 3)
            && facts.iter().all(|fact| spelt(&fact.value) != *code)
    };
    if errand.values(briefing).iter().any(is_new) { Vec::new() } else { facts }
}

/// "Use the total as the amount", and "amount: {total}".
fn mapped(slot: &Slot, text: &str, given: Option<&Given>, facts: &[Fact]) -> Option<Given> {
    let placeholder = given.and_then(|given| given.value.as_str()?.strip_prefix('{')?.strip_suffix('}'));
    let names_slot =
        |after: &str| stems(&content(after).join(" ")).starts_with(&stems(&content(&slot.name).join(" ")));
    let before = text
        .match_indices(" as ")
        .find(|(at, _)| names_slot(&text[at + 4..]))
        .map(|(at, _)| content(&text[..at]));
    let names = before
        .iter()
        .flat_map(|words| [2, 1].map(|length| words[words.len().saturating_sub(length)..].join(" ")));
    let fact = placeholder
        .map(str::to_owned)
        .into_iter()
        .chain(names)
        .find_map(|name| facts.iter().find(|fact| fact.is_called(&name)))?;
    Some(Given { value: fact.value.clone(), is_guess: false, from: fact.from })
}

fn gather(briefing: &Briefing<'_>, errand: &Errand, task: &Task, tool: &Ability) -> Givens {
    let facts = facts_in(briefing, errand, errand.since..briefing.entries.len());
    let earlier = remembered(briefing, errand);
    if tool.kind == Kind::Mail {
        return letter::draft(briefing, errand, task, tool, [&facts, &earlier])
            .into_iter()
            .chain(task.answers.clone())
            .collect();
    }
    let labelled = |text: &str| read(text, tool, briefing.today, &[]);
    let (asked, request, told) = (labelled(&task.asked), labelled(&errand.request), labelled(&task.told));
    let mut givens = task.answers.clone();
    for slot in tool.slots.iter().filter(|slot| !task.answers.contains_key(&slot.name)) {
        let name = &slot.name;
        let is_value = |given: &&Given| {
            !spelt(&given.value).starts_with('{') || slot.shape == crate::ability::Shape::Object
        };
        let found = [
            mapped(slot, &task.asked, asked.get(name), &facts),
            asked.get(name).filter(is_value).cloned(),
            request.get(name).filter(is_value).cloned(),
            mapped(slot, &task.told, told.get(name), &facts),
            told.get(name).filter(is_value).filter(|given| !given.is_guess).cloned(),
            passed_on(slot, tool, &facts),
        ];
        // The first that is sure, or else the first guess.
        givens.extend(
            found.into_iter().flatten().min_by_key(|given| given.is_guess).map(|given| (name.clone(), given)),
        );
    }
    let mut used: Vec<String> =
        errand.calls(briefing).flat_map(|(_, call)| call.inputs.values().map(spelt)).collect();
    used.extend(givens.values().map(|given| spelt(&given.value)));
    // In "serial SN-9", SN-9 is no guess at an order's number if a later tool takes a serial.
    let later = errand
        .tasks
        .iter()
        .filter_map(|task| briefing.tool(&task.tool_id))
        .filter(|tool| tool.kind != Kind::Mail);
    let theirs = later.flat_map(|tool| read(&errand.request, tool, briefing.today, &[]).into_values());
    used.extend(theirs.map(|given| spelt(&given.value)));
    let open: Vec<&Slot> =
        tool.slots.iter().filter(|slot| slot.required && !givens.contains_key(&slot.name)).collect();
    let text = if task.asked.is_empty() { &errand.request } else { &task.asked };
    let mut guesses = read(text, tool, briefing.today, &open);
    for slot in open {
        let guess = guesses.swap_remove(&slot.name).filter(|given| !used.contains(&spelt(&given.value)));
        let remembered = || passed_on(slot, tool, &earlier).map(|given| Given { is_guess: true, ..given });
        givens.extend(guess.or_else(remembered).map(|given| (slot.name.clone(), given)));
    }
    givens
}

pub(super) fn fill<'a>(
    briefing: &Briefing<'_>,
    errand: &Errand,
    task: &Task,
    tool: &'a Ability,
) -> Filled<'a> {
    let givens = gather(briefing, errand, task, tool);
    let (mut inputs, mut fed_by) = (Map::new(), Vec::new());
    let (mut missing, mut guessed, mut sources, mut secrets) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for slot in &tool.slots {
        let given = givens.get(&slot.name);
        secrets.extend(given.filter(|_| slot.sensitive).map(|given| spelt(&given.value)));
        match given.map(|given| (given, slot.accept(&given.value, tool.kind))) {
            Some((given, Ok(value))) => {
                secrets.extend(slot.sensitive.then(|| spelt(&value)));
                guessed.extend(given.is_guess.then(|| format!("that {} is {}", slot.label(), short(&value))));
                let source = given.from.and_then(|at| briefing.entries[at].call());
                sources.extend(source.map(|call| (call.tool.as_str(), slot.label())));
                fed_by.extend(given.from);
                inputs.insert(slot.name.clone(), value);
            }
            Some((given, Err(fault))) if slot.required || !given.is_guess => {
                missing.push((slot, Some(fault)))
            }
            _ if slot.required => missing.push((slot, None)),
            _ => {}
        }
    }
    sources.sort_by_key(|(tool, _)| *tool);
    let told = sources.chunk_by(|one, other| one.0 == other.0).map(|taken| {
        format!(
            "From {} I take: {}.",
            taken[0].0,
            taken.iter().map(|(_, label)| label.as_str()).collect::<Vec<_>>().join(", ")
        )
    });
    Filled {
        call: Call::of(tool, inputs, fed_by),
        missing,
        guessed,
        sources: told.collect::<Vec<_>>().join(" "),
        secrets,
    }
}

/// Whole or not at all, since the start of a sensitive value could not be hidden.
fn short(value: &Value) -> String {
    Some(spelt(value))
        .filter(|text| text.len() <= 80)
        .map_or_else(|| "as below".to_owned(), |text| format!("\"{text}\""))
}
