//! Plans with no model: routes each step of a request, fills its inputs, and asks for what is missing.

mod answers;
mod compose;
mod corrections;
mod fill;
mod leftovers;
mod letter;
mod small_talk;

use crate::ability::{Ability, Kind, Slot};
use crate::english::content;
use crate::inputs::{Form, Givens, facts_of_call};
use crate::mail::Mail;
use crate::step::{Act, Agenda, Briefing, Step, confirmation};
use crate::transcript::{Call, Entry, PassedOver, spelt};
use compose::{Composed, compose};
use fill::{Filled, fill};
use leftovers::told_of;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use std::sync::OnceLock;
use steadyhand_core::evidence::Status;
use steadyhand_core::model::Meanings;
use steadyhand_core::{Code, Problem};

const MOST_FACTS_TOLD: usize = 30;

/// One request, and how far it has got.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Errand {
    request: String,
    /// Those in `request`, once they have been read.
    #[serde(skip)]
    values: OnceLock<Vec<(Form, String)>>,
    /// The entry that holds it.
    since: usize,
    tasks: VecDeque<Task>,
    /// One for each of its calls.
    done: Vec<Task>,
    /// The entries of look-ups that were done again with another value.
    superseded: Vec<usize>,
    /// Values of the request that she has agreed to leave unused.
    settled: Vec<String>,
    /// What the next question starts with.
    preface: String,
    /// What a person must hear of before the next tool that writes.
    doubts: Vec<String>,
    /// What the last answer will say was not done.
    left_out: Vec<String>,
    waiting: Option<Waiting>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Task {
    tool_id: String,
    tool: String,
    /// The person's words for it, and the instructions'.
    asked: String,
    told: String,
    /// What she gave in answer to questions.
    answers: Givens,
    reasoning: String,
    passed_over: Vec<PassedOver>,
    doubts: Vec<String>,
    /// It is done only on a condition, so a no skips it and no more.
    is_conditional: bool,
    /// It fits so loosely that even a look-up waits for a yes, or for an input.
    is_weak: bool,
    /// The call that she has said yes to.
    agreed: Option<Call>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Waiting {
    Inputs(Vec<String>),
    Yes(Box<Call>),
    /// The ids of the tools that may be meant.
    Choice(Vec<String>),
}

/// The tools that a request would go to, in order.
pub async fn tools_for(briefing: &Briefing<'_>, request: &str, meanings: &dyn Meanings) -> Vec<String> {
    match compose(briefing, request, None, meanings).await {
        Composed::Errand(errand) => errand.tasks.into_iter().map(|task| task.tool).collect(),
        Composed::Unsure(..) | Composed::Nothing(_) => Vec::new(),
    }
}

pub async fn plan_plainly(briefing: &Briefing<'_>, agenda: &mut Agenda, meanings: &dyn Meanings) -> Step {
    let heard = match (briefing.entries.last(), agenda.errand.take()) {
        (Some(Entry::User { text, .. }), errand) => answers::hear(briefing, errand, text, meanings).await,
        (Some(Entry::Call(call)), errand) => errand.unwrap_or_default().after(call, briefing),
        _ => Composed::Nothing(Step::of(Act::Reply(String::new()))),
    };
    let (errand, step) = match heard {
        Composed::Errand(mut errand) => {
            let step = errand.advance(briefing, agenda);
            (Some(errand), step)
        }
        Composed::Unsure(errand, step) => (Some(errand), step),
        Composed::Nothing(step) => (None, step),
    };
    agenda.errand = errand.filter(|_| !matches!(step.act, Act::Reply(_) | Act::Stop(_)));
    step
}

impl Errand {
    /// For the message that has just come.
    fn of(request: &str, briefing: &Briefing<'_>) -> Self {
        Self {
            request: request.to_owned(),
            since: briefing.entries.len().saturating_sub(1),
            ..Self::default()
        }
    }

    fn after(mut self, call: &Call, briefing: &Briefing<'_>) -> Composed {
        if call.status == Status::Skipped {
            self.doubts.push(format!(
                "{} had been done for this before, so what follows may have been too.",
                call.tool
            ));
        }
        if call.status.is_success() {
            return Composed::Errand(self);
        }
        self.left_out.extend(self.tasks.iter().map(|task| format!("I did not go on to {}.", task.tool)));
        let code = call.error.as_ref().map_or(Code::Cancelled, |error| error.code);
        Composed::Nothing(Step::of(Act::Stop(Problem::new(code, self.report(briefing)))))
    }

    fn advance(&mut self, briefing: &Briefing<'_>, agenda: &mut Agenda) -> Step {
        let Some(mut task) = self.tasks.pop_front() else {
            self.left_out.extend(told_of(&self.leftovers(briefing, None)));
            return Step::of(Act::Reply(self.report(briefing)));
        };
        let Some(tool) = briefing.tool(&task.tool_id) else {
            let Problem { code, message } = briefing.gone(&task.tool);
            self.left_out.push(message);
            return Step::of(Act::Stop(Problem::new(code, self.report(briefing))));
        };
        let Filled { call, missing, guessed, sources, secrets } = fill(briefing, self, &task, tool);
        secrets.into_iter().for_each(|secret| agenda.keep_secret(secret));
        let guesses = (!guessed.is_empty()).then(|| format!("I guessed {}.", guessed.join(" and ")));
        let leftovers = self.leftovers(briefing, Some(&call));
        let doubts = self.doubts.iter().chain(&task.doubts).chain(&guesses).cloned();
        let doubts: Vec<String> = doubts.chain(told_of(&leftovers)).collect();
        // A yes would be of no use to a mail that the list of recipients is going to stop.
        let is_barred = tool.kind == Kind::Mail
            && Mail::of(&call.inputs).and_then(|mail| mail.ensure_allowed(briefing.recipients)).is_err();
        let is_far_fetched = task.is_weak || !task.doubts.is_empty() && guesses.is_some();
        let is_doubtful = tool.writes && !doubts.is_empty() || is_far_fetched && task.answers.is_empty();
        let must_ask =
            (is_doubtful && !is_barred || task.is_conditional) && task.agreed.as_ref() != Some(&call);
        let preface = std::mem::take(&mut self.preface);
        let mut step = Step {
            reasoning: std::mem::take(&mut task.reasoning),
            passed_over: std::mem::take(&mut task.passed_over),
            act: Act::Call(call.clone()),
        };
        if !missing.is_empty() && !task.asked.is_empty()
            || !missing.is_empty() && !self.can_do_without(briefing, tool)
        {
            step.act = Act::Ask(preface + &question(tool, &missing));
            self.waiting = Some(Waiting::Inputs(missing.iter().map(|(slot, _)| slot.name.clone()).collect()));
        } else if !missing.is_empty() {
            return self.advance(briefing, agenda);
        } else if must_ask {
            step.act = confirmation(&call, &[preface + &doubts.join(" ")]);
            self.waiting = Some(Waiting::Yes(Box::new(call)));
        } else {
            step.reasoning = format!("{} {sources}", step.reasoning).trim().to_owned();
            // What a look-up was given by guess, a later write rests on.
            if tool.writes {
                self.doubts.clear();
                self.settled.extend(leftovers);
            } else {
                self.doubts.extend(guesses.map(|text| format!("For {}, {text}", tool.title)));
            }
            self.done.push(task);
            return step;
        }
        self.tasks.push_front(task);
        step
    }

    /// A look-up that only the instructions ask for is not needed if the next tool has all its inputs.
    fn can_do_without(&self, briefing: &Briefing<'_>, tool: &Ability) -> bool {
        let is_ready = |next: &Task| {
            briefing.tool(&next.tool_id).is_some_and(|own| {
                !next.asked.is_empty() && fill(briefing, self, next, own).missing.is_empty()
            })
        };
        !tool.writes && self.tasks.front().is_some_and(is_ready)
    }

    /// The calls made for this request, with their entries.
    fn calls<'a>(&self, briefing: &Briefing<'a>) -> impl DoubleEndedIterator<Item = (usize, &'a Call)> {
        let own = briefing.entries.iter().enumerate().skip(self.since);
        own.filter(|(at, _)| !self.superseded.contains(at))
            .filter_map(|(at, entry)| Some((at, entry.call()?)))
    }

    fn report(&self, briefing: &Briefing<'_>) -> String {
        let told = |(at, call): (usize, &Call)| match (&call.error, call.status) {
            (Some(error), _) => format!("{} ended as {}. {}", call.tool, call.status, error.message),
            (None, Status::Skipped) => format!("{} had been done before. {}", call.tool, result_of(call, at)),
            (None, _) => format!("{} is done. {}", call.tool, result_of(call, at)),
        };
        let lines: Vec<String> =
            self.calls(briefing).map(told).chain(self.left_out.iter().cloned()).collect();
        if lines.is_empty() {
            "I have done nothing.".to_owned()
        } else {
            lines.iter().map(|line| line.trim()).collect::<Vec<_>>().join("\n")
        }
    }
}

fn result_of(call: &Call, entry: usize) -> String {
    if !call.text.is_empty() {
        return call.text.clone();
    }
    let facts = facts_of_call(call, entry);
    let told = facts
        .iter()
        .take(MOST_FACTS_TOLD)
        .map(|fact| format!("\n- {}: {}", fact.label(), spelt(&fact.value)));
    told.collect::<String>().replace("- : ", "- ")
}

fn question(tool: &Ability, missing: &[(&Slot, Option<String>)]) -> String {
    let about = |(slot, fault): &(&Slot, Option<String>)| {
        let kind = match slot.shape {
            _ if !slot.choices.is_empty() => format!(" ({})", slot.choices.join(", ")),
            crate::ability::Shape::Boolean => " (yes or no)".to_owned(),
            _ => String::new(),
        };
        let adds = content(&slot.description).iter().any(|word| !content(&slot.name).contains(word));
        let notes =
            [fault.as_deref().unwrap_or_default(), if adds { &slot.description } else { "" }].join(" ");
        format!("{}{kind}{}{}", slot.label(), if notes.trim().is_empty() { "" } else { ". " }, notes.trim())
    };
    match missing {
        [only] => format!("To run {}, I need one more input: {}", tool.title, about(only)),
        _ => format!(
            "To run {}, I need these inputs:\n{}Give them as \"name: value\", or one at a time from the first.",
            tool.title,
            missing.iter().map(|one| format!("- {}\n", about(one))).collect::<String>()
        ),
    }
}
