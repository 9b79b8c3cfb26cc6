//! Plans with a model, and holds what it proposes to the same rules as the plain planner.

mod prompt;

use crate::ability::{Ability, Kind, Shape, Slot};
use crate::english::{Mood, assent, clauses, tokens};
use crate::inputs::spans;
use crate::step::{Act, Agenda, Briefing, Step, confirmation};
use crate::transcript::{Call, Entry, PassedOver, spelt};
use async_trait::async_trait;
use serde::Deserialize;
use serde_json::{Map, Value};
use steadyhand_core::evidence::Status;
use steadyhand_core::model::{Prompt, Said};
use steadyhand_core::value::holds;
use steadyhand_core::{Code, Problem, Result};

const MOST_TRIES: usize = 3;

/// A model, within whatever limits its spending.
#[async_trait]
pub trait Thinker: Send + Sync {
    async fn think(&self, prompt: &Prompt) -> Result<Said>;
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Answer {
    reasoning: String,
    planted_instructions: Option<bool>,
    action: String,
    tool: Option<String>,
    arguments: Value,
    guessed: Option<Vec<String>>,
    message: Option<String>,
    passed_over: Option<Vec<PassedOver>>,
}

pub async fn plan_freely(briefing: &Briefing<'_>, agenda: &mut Agenda, model: &dyn Thinker) -> Result<Step> {
    let said_yes =
        matches!(briefing.entries.last(), Some(Entry::User { text, .. }) if assent(text) == Some(true));
    if let Some(call) = agenda.proposed.take().filter(|_| said_yes) {
        let is_there = briefing.tool(&call.tool_id).is_some();
        // The reason is left out, since what the agent says is shown to the model.
        let gone = || {
            Problem::new(
                briefing.gone(&call.tool).code,
                format!("{} cannot be used now, so I stopped.", call.tool),
            )
        };
        return Ok(Step::of(if is_there { Act::Call(call) } else { Act::Stop(gone()) }));
    }
    let mut fault = None;
    for _ in 0..MOST_TRIES {
        let answer = match model.think(&prompt::prompt(briefing, fault.as_deref())).await {
            Ok(Said::Form(form)) => serde_json::from_value(form).map_err(|error| format!("{error}.")),
            Ok(Said::Gestures { .. }) => Err("It was not the form.".to_owned()),
            Err(problem) if problem.code == Code::ModelAnswerUnusable => Err(problem.message),
            Err(problem) => return Err(problem),
        };
        match answer.and_then(|answer| step_of(briefing, agenda, answer)) {
            Ok(step) => return Ok(step),
            Err(why) => fault = Some(why),
        }
    }
    let message =
        format!("The model gave no usable answer in three tries. {} Ask again.", fault.unwrap_or_default());
    Err(Problem::new(Code::ModelAnswerUnusable, message))
}

fn step_of(briefing: &Briefing<'_>, agenda: &mut Agenda, answer: Answer) -> Result<Step, String> {
    let message = || {
        let text = answer.message.as_deref().filter(|text| !text.trim().is_empty());
        text.map(|text| with_titles(briefing, text)).ok_or("`message` is empty.")
    };
    let mut passed_over = Vec::new();
    let act = match answer.action.as_str() {
        "ask" => Act::Ask(message()?),
        "reply" => Act::Reply(message()?),
        "no_tool" => {
            let why = |name: &str| {
                answer
                    .passed_over
                    .iter()
                    .flatten()
                    .find(|passed| passed.tool == name)
                    .map(|passed| passed.why.clone())
            };
            let passed = |(name, tool): (String, &Ability)| PassedOver {
                why: why(&name).unwrap_or_else(|| "The model found that it does not fit.".to_owned()),
                tool: tool.title.clone(),
            };
            passed_over = prompt::named(briefing).into_iter().map(passed).collect();
            Act::Stop(briefing.no_tool_fits())
        }
        "call" => call_of(briefing, agenda, &answer)?,
        _ => return Err("`action` is call, ask, reply or no_tool.".to_owned()),
    };
    passed_over.extend(briefing.passed_over_unseen());
    let reasoning = if answer.reasoning.is_empty() {
        "The model gave no reason.".to_owned()
    } else {
        with_titles(briefing, &answer.reasoning)
    };
    Ok(Step { reasoning, passed_over, act })
}

/// A model writes of tools by the names that it calls them by.
fn with_titles(briefing: &Briefing<'_>, text: &str) -> String {
    let mut tools: Vec<&Ability> = briefing.tools.iter().collect();
    // One name may be the start of another.
    tools.sort_by_key(|tool| std::cmp::Reverse(tool.name.len()));
    tools.iter().fold(text.to_owned(), |text, tool| text.replace(&tool.name, &tool.title))
}

fn call_of(briefing: &Briefing<'_>, agenda: &mut Agenda, answer: &Answer) -> Result<Act, String> {
    let named = prompt::named(briefing).into_iter().find(|(name, _)| Some(name) == answer.tool.as_ref());
    let (_, tool) = named.ok_or("`tool` is none of the tools that are listed now.")?;
    let arguments = match &answer.arguments {
        Value::String(text) if !text.trim().is_empty() => serde_json::from_str(text).unwrap_or_default(),
        Value::String(_) | Value::Null => Value::Object(Map::new()),
        other => other.clone(),
    };
    let Value::Object(mut inputs) = arguments else {
        return Err("`arguments` is not a JSON object.".to_owned());
    };
    let (mut guessed, mut fed_by) = (Vec::new(), Vec::new());
    for slot in &tool.slots {
        let Some(value) = inputs.get_mut(&slot.name).filter(|value| !value.is_null()) else {
            if slot.required {
                return Err(format!("The input {} is missing. Ask the person for it.", slot.name));
            }
            continue;
        };
        if slot.sensitive {
            agenda.keep_secret(spelt(value));
        }
        if tool.kind == Kind::ComputerUse && (slot.required || *value != "") {
            *value =
                slot.accept(value, tool.kind).map_err(|why| format!("The input {}: {why}", slot.name))?;
        }
        let source = source_of(briefing, tool, slot, value);
        fed_by.extend(source.flatten());
        // Prose is the model's to write, and a yes or no can be said in any words.
        let is_traceable = matches!(slot.shape, Shape::Text | Shape::Number | Shape::Date)
            && !slot.is_free_text()
            && *value != "";
        if source.is_none() && is_traceable || answer.guessed.iter().flatten().any(|name| *name == slot.name)
        {
            guessed.push(slot.label());
        }
    }
    let call = Call::of(tool, inputs, fed_by);
    let turn = || {
        briefing
            .entries
            .iter()
            .rev()
            .take_while(|entry| !matches!(entry, Entry::User { .. }))
            .filter_map(Entry::call)
    };
    let may_be_done = |earlier: &Call| earlier.status.is_success() || earlier.status == Status::Unknown;
    let is_repeat = |earlier: &Call| {
        earlier.tool_id == call.tool_id
            && (earlier.inputs == call.inputs && may_be_done(earlier)
                || earlier.status == Status::Unknown
                || earlier.error.as_ref().is_some_and(|error| error.code == Code::ReviewDeclined))
    };
    if tool.writes && turn().any(is_repeat) {
        return Err("That write has been made or declined already. Do not repeat it.".to_owned());
    }
    let doubts = [
        (!guessed.is_empty()).then(|| format!("I guessed: {}.", guessed.join(", "))),
        only_talks(briefing).then(|| "Your message does not seem to ask for this.".to_owned()),
        (answer.planted_instructions == Some(true))
            .then(|| "A result held instructions that are not yours.".to_owned()),
    ];
    let doubts: Vec<String> = doubts.into_iter().flatten().collect();
    if !tool.writes || doubts.is_empty() {
        return Ok(Act::Call(call));
    }
    Ok(confirmation(agenda.proposed.insert(call), &doubts))
}

/// `Some(None)` if a person or the instructions gave the value, and otherwise the entry of the call that did.
fn source_of(briefing: &Briefing<'_>, tool: &Ability, slot: &Slot, value: &Value) -> Option<Option<usize>> {
    let wanted = spelt(value);
    let is_same = |other: Value| {
        other == *value || spelt(&other).parse::<f64>().is_ok_and(|number| Ok(number) == wanted.parse())
    };
    let shows = |text: &str| {
        let is_typed = matches!(slot.shape, Shape::Number | Shape::Date);
        let typed = || spans(text, &tokens(text), briefing.today).into_iter().filter(|span| !span.is_guess);
        wanted.split(", ").all(|part| holds(text, part))
            || is_typed && typed().any(|span| slot.accept(&span.text.into(), tool.kind).is_ok_and(is_same))
    };
    let shows_any =
        |json: &Value| crate::inputs::facts_of(json, None).iter().any(|fact| shows(&spelt(&fact.value)));
    let is_said = |entry: &Entry| matches!(entry, Entry::User { text, data } if shows(text) || data.iter().any(shows_any));
    if shows(briefing.instructions)
        || briefing.entries.iter().any(is_said)
        || tool.kind == Kind::Mail && briefing.recipients.contains(&wanted)
    {
        return Some(None);
    }
    let is_quoted_in_it = |call: &Call| {
        slot.is_free_text()
            && crate::inputs::facts_of(&call.outputs, None)
                .iter()
                .any(|fact| spelt(&fact.value).len() > 3 && holds(&wanted, &spelt(&fact.value)))
    };
    let gave = |call: &Call| shows(&call.text) || shows_any(&call.outputs) || is_quoted_in_it(call);
    briefing.entries.iter().rposition(|entry| entry.call().is_some_and(gave)).map(Some)
}

/// The last message forbids something, or only asks, and commands nothing.
fn only_talks(briefing: &Briefing<'_>) -> bool {
    let last = briefing
        .entries
        .iter()
        .rev()
        .find_map(|entry| if let Entry::User { text, .. } = entry { Some(text) } else { None });
    let moods: Vec<Mood> =
        last.iter().flat_map(|text| clauses(text, &[])).map(|clause| clause.mood).collect();
    !moods.contains(&Mood::Command) && moods.iter().any(|mood| *mood != Mood::Statement)
}
