//! Whether a job files what it fills in, once, and within its own guardrails.

use super::{Script, Subject};
use crate::intent::Intent;
use crate::plan::{Command, Template, Way};
use steadyhand_core::action::ActionKind;
use steadyhand_core::tool::Finding;

pub(super) fn check(subject: &Subject<'_>) -> Vec<Finding> {
    let verify = subject.verify.as_ref().and_then(|script| bad_verify(subject, script));
    let findings = [
        never_submitted(&subject.instructions),
        no_key(subject),
        verify,
        blocked(subject),
        over_budget(subject),
    ];
    findings.into_iter().flatten().collect()
}

fn never_submitted(script: &Script) -> Option<Finding> {
    let steps = script.plan.all_steps();
    // "Select {order}" may as well be a click on a link.
    let is_click = |command: &Command| matches!(command, Command::Set { field: None, way: Way::Choose, .. });
    let last_entry = steps.iter().rposition(|step| step.command.enters_data() && !is_click(&step.command))?;
    let later = || steps[last_entry + 1..].iter().map(|step| &step.command);
    let is_pressed = later().any(|command| command.intent().is_some() || is_click(command));
    let may_be_sent = later().any(|command| match command {
        Command::Unparsed { .. } | Command::Search { .. } | Command::Download { .. } | Command::SignIn(_) => {
            true
        }
        // It was a look-up, or leaving it unsent is the point.
        Command::Read { .. } | Command::ForEach { .. } | Command::Check(_) => is_pressed,
        Command::Avoid(_) => true,
        _ => command.intent().is_some_and(|intent| intent != Intent::Look),
    });
    (!may_be_sent).then(|| {
        Finding::warning(
            script.line(steps[last_entry]),
            "The form is filled in, but no later step submits it.",
            "Add a step such as \"Select Submit\", with the words on the button.",
        )
    })
}

fn no_key(subject: &Subject<'_>) -> Option<Finding> {
    let tool = subject.tool;
    let (example, _) = tool.inputs.iter().find(|(_, input)| input.required)?;
    (tool.key.is_empty() && subject.instructions.plan.submits()).then(|| {
        Finding::warning(
            subject.outline.line(&["inputs"]),
            "The tool files something but has no `key`, which a batch needs so that no row is filed twice.",
            format!("Name the inputs that tell one row from another, in a line such as `key: [{example}]`."),
        )
    })
}

fn bad_verify(subject: &Subject<'_>, script: &Script) -> Option<Finding> {
    let steps = script.plan.all_steps();
    let line = subject.outline.line(&["verify"]);
    if script.plan.submits() {
        let sends =
            steps.iter().find(|step| matches!(step.command.intent(), Some(Intent::Decide | Intent::File)));
        return Some(Finding::error(
            sends.and_then(|step| script.line(step)).or(line),
            "`verify` submits something, but it may only look.",
            "Have it search and read: \"Open the list, search for {…}, and read the number\".",
        ));
    }
    let uses_row =
        steps.iter().any(|step| !step.command.names().is_empty() || step.command == Command::FillForm);
    (!uses_row && script.is_understood() && !subject.tool.inputs.is_empty()).then(|| {
        Finding::warning(
            line,
            "`verify` uses no input, so it cannot tell one row from another.",
            "Have it search for one of the inputs in `key`.",
        )
    })
}

fn blocked(subject: &Subject<'_>) -> Option<Finding> {
    let plan = &subject.instructions.plan;
    let steps = plan.all_steps();
    let any = |is_it: fn(&Command) -> bool| steps.iter().any(|step| is_it(&step.command));
    let needed = subject.tool.guardrails.blocked_actions.iter().find(|kind| match kind {
        ActionKind::Submit => plan.submits(),
        ActionKind::Navigate => any(|command| matches!(command, Command::Open(own) if !is_app(own))),
        ActionKind::Launch => any(|command| matches!(command, Command::Open(own) if is_app(own))),
        ActionKind::Click => any(|command| matches!(command, Command::Press { .. })),
        ActionKind::Type => any(|command| matches!(command, Command::FillForm | Command::Search { .. })),
        ActionKind::Key => any(|command| matches!(command, Command::Key(_))),
        ActionKind::Download => any(|command| matches!(command, Command::Download { .. })),
        ActionKind::Extract => any(|command| matches!(command, Command::Read { .. })),
        _ => false,
    })?;
    Some(Finding::warning(
        subject.outline.line(&["guardrails", "blocked_actions"]),
        format!("The steps need `{needed}`, which is blocked, so a run will stop there."),
        "Take it out of `blocked_actions`, or move it to `require_confirmation` to be asked each time.",
    ))
}

fn is_app(address: &Template) -> bool {
    steadyhand_core::app::name_in(&address.to_string()).is_some()
}

fn over_budget(subject: &Subject<'_>) -> Option<Finding> {
    let budget = subject.tool.guardrails.step_budget;
    let acts = |command: &Command| {
        matches!(command, Command::Open(_) | Command::Set { .. } | Command::Read { .. })
            || command.intent().is_some()
    };
    let least = subject.instructions.plan.steps.iter().filter(|step| acts(&step.command)).count();
    (least > budget as usize).then(|| {
        Finding::warning(
            subject.outline.line(&["guardrails", "step_budget"]),
            format!("The job takes {least} steps or more, but its budget is {budget}."),
            "Raise `step_budget` under `guardrails`.",
        )
    })
}
