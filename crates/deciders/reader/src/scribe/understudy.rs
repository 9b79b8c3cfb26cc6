//! Sets the reader up for a replay: with no model at hand, and often with only a part of the job.

use super::beats::Beat;
use super::replay::Recording;
use crate::Reader;
use crate::plan::{Command, Step};
use std::sync::Arc;
use steadyhand_core::action::Action;
use steadyhand_core::decider::Decider;

/// The reasons of two pauses, which touch nothing and show how far the reader has come.
/// No written step has a line break in its text.
pub(super) const HANDOVER: &str = "a step for the model\n";
pub(super) const END: &str = "the end of the steps\n";

/// A reader of these lines, and of no more of the tool than they answer for.
pub(super) fn reader(recording: &Recording, lines: &[String], is_whole: bool) -> Reader {
    let mut tool = recording.tool.clone();
    tool.instructions = lines.join("\n");
    let written = crate::parse(&tool.instructions, &tool);
    let (asks, steps): (Vec<&Step>, Vec<&Step>) =
        written.all_steps().into_iter().partition(|step| matches!(step.command, Command::Ask { .. }));
    // The parser's own "fill in the form" is called by a note in brackets.
    let fills = steps.iter().any(|step| step.command == Command::FillForm && !step.text.starts_with('('));
    tool.inputs.retain(|name, _| {
        let is_named = |step: &&Step| step.command.names().contains(&name.as_str());
        let is_entered = recording.beats.iter().any(|beat| beat.is_entry() && beat.depends_on.contains(name));
        steps.iter().any(is_named)
            || !asks.iter().any(is_named) && (is_whole || fills && (is_entered || recording.is_blank(name)))
    });
    tool.outputs.retain(|name, _| {
        let is_taken = |beat: &Beat| match &beat.action {
            Action::Extract { output, .. } | Action::Download { output: Some(output), .. } => output == name,
            _ => false,
        };
        let has_step = steps.iter().any(|step| match &step.command {
            Command::Read { name: own, .. } | Command::Download { output: Some(own), .. } => own == name,
            _ => false,
        });
        let is_asked_for = asks.iter().any(|ask| crate::words::mentions(&ask.text, &name.replace('_', " ")));
        has_step || is_whole && recording.beats.iter().any(is_taken) && !is_asked_for
    });
    let mut inputs = recording.inputs.clone();
    inputs.retain(|name, _| tool.inputs.contains_key(name) || !is_whole && tool.key.contains(name));

    let mut plan = written.clone();
    plan.steps.retain(|step| is_whole || fills || step.command != Command::FillForm);
    hand_over(&mut plan.steps);
    if !is_whole {
        // The submit is never reached. It says that the job goes on, so that no earlier press is the last.
        let rest = [Command::Pause { milliseconds: 0 }, Command::Submit("submit".into())];
        plan.steps.extend(rest.map(|command| Step { text: END.into(), line: lines.len(), command }));
    }
    let mut reader = Reader::of(plan, Arc::new(tool), false);
    reader.begin(&inputs);
    reader
}

fn hand_over(steps: &mut [Step]) {
    for step in steps {
        match &mut step.command {
            Command::Ask { .. } => {
                (step.text, step.command) = (HANDOVER.into(), Command::Pause { milliseconds: 0 })
            }
            Command::If { then, otherwise, .. } => {
                hand_over(then);
                hand_over(otherwise);
            }
            Command::ForEach { body, .. } | Command::Repeat { body, .. } => hand_over(body),
            _ => {}
        }
    }
}
