//! Whether the steps and the declared inputs and outputs agree.

use super::{Script, Subject, is_unparsed};
use crate::plan::{Command, Step};
use std::collections::HashSet;
use steadyhand_core::tool::{Finding, nearest, plain_name};

/// Past this many, looking for the nearest name each time would only be slow.
const MOST_UNDECLARED: usize = 50;

pub(super) fn check(subject: &Subject<'_>) -> Vec<Finding> {
    let mut findings: Vec<Finding> =
        subject.scripts().flat_map(|script| undeclared(subject, script)).collect();
    // After a slip in a name or a step, what seems unused is probably meant there.
    if findings.is_empty() && subject.instructions.is_understood() {
        findings.extend(unused_inputs(subject));
        findings.extend(unread_outputs(subject));
    }
    findings.extend(unkept_readings(subject));
    findings.extend(unguarded_passwords(subject));
    findings
}

fn used_by(step: &Step) -> Vec<&str> {
    if is_unparsed(step) {
        step.text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0)).collect()
    } else {
        step.command.names()
    }
}

fn read_by(step: &Step) -> Option<&str> {
    match &step.command {
        Command::Read { name, .. } => Some(name),
        Command::Download { output, .. } => output.as_deref(),
        _ => None,
    }
}

fn undeclared(subject: &Subject<'_>, script: &Script) -> Vec<Finding> {
    let tool = subject.tool;
    let mut known: HashSet<String> = tool.inputs.keys().map(|name| plain_name(name)).collect();
    if !script.is_understood() {
        known.extend(tool.outputs.keys().map(|name| plain_name(name)));
    }
    let mut findings = Vec::new();
    for step in script.plan.all_steps() {
        for name in used_by(step) {
            if known.insert(plain_name(name)) && findings.len() < MOST_UNDECLARED {
                let hint = match nearest(name, tool.inputs.keys().map(String::as_str)) {
                    _ if tool.outputs.contains_key(name) => {
                        "It is an output. Read it in an earlier step.".to_owned()
                    }
                    Some(input) => format!("Did you mean {{{input}}}?"),
                    None => format!("Add `{name}: text` under `inputs:`."),
                };
                findings.push(Finding::error(
                    script.line(step),
                    format!("{{{name}}} is not an input."),
                    hint,
                ));
            }
        }
        known.extend(read_by(step).map(plain_name));
    }
    findings
}

fn unused_inputs(subject: &Subject<'_>) -> Vec<Finding> {
    let steps = subject.instructions.plan.all_steps();
    if steps.iter().any(|step| step.command == Command::FillForm) {
        return Vec::new();
    }
    let used: HashSet<String> = steps.into_iter().flat_map(used_by).map(plain_name).collect();
    let report = |name: &String| {
        let line = subject.outline.line(&["inputs", name]);
        let message = format!("No step uses the input `{name}`.");
        let hint =
            format!("Add a step such as \"Enter {{{name}}} in …\" or \"Fill in the form\", or remove it.");
        // A key may be there only to tell rows apart, and a model finds its own use for an input.
        let is_excused = subject.tool.key.contains(name) || subject.tool.model.is_some();
        let finding = if is_excused { Finding::warning } else { Finding::error };
        finding(line, message, hint)
    };
    subject
        .tool
        .inputs
        .keys()
        .filter(|name| !used.contains(&plain_name(name)))
        .take(MOST_UNDECLARED)
        .map(report)
        .collect()
}

fn unread_outputs(subject: &Subject<'_>) -> Vec<Finding> {
    let steps = subject.instructions.plan.all_steps();
    let read: HashSet<String> = steps.into_iter().filter_map(read_by).map(plain_name).collect();
    let report = |name: &String| {
        let hint = format!(
            "Say where it is, with a step such as \"Read the {} as {name}\".",
            name.replace('_', " ")
        );
        Finding::warning(
            subject.outline.line(&["outputs", name]),
            format!("No step reads the output `{name}`."),
            hint,
        )
    };
    subject
        .tool
        .outputs
        .keys()
        .filter(|name| !read.contains(&plain_name(name)))
        .take(MOST_UNDECLARED)
        .map(report)
        .collect()
}

fn unkept_readings(subject: &Subject<'_>) -> Vec<Finding> {
    let steps = subject.instructions.plan.all_steps();
    let outputs = subject.tool.outputs.keys().map(String::as_str);
    let wanted: HashSet<String> =
        steps.iter().flat_map(|step| used_by(step)).chain(outputs).map(plain_name).collect();
    let report = |step: &&Step| {
        let name = read_by(step).filter(|name| !name.is_empty() && !wanted.contains(&plain_name(name)))?;
        let message = format!("`{name}` is read, and then kept nowhere.");
        Some(Finding::warning(
            subject.instructions.line(step),
            message,
            format!("Add `{name}: text` under `outputs:`."),
        ))
    };
    steps.iter().filter_map(report).take(MOST_UNDECLARED).collect()
}

fn unguarded_passwords(subject: &Subject<'_>) -> impl Iterator<Item = Finding> {
    let inputs = subject.tool.inputs.iter();
    inputs.filter(|(name, input)| !input.sensitive && plain_name(name).ends_with("password")).map(
        |(name, _)| {
            Finding::warning(
                subject.outline.line(&["inputs", name]),
                format!("The input `{name}` would be kept in the evidence like any other."),
                "Mark it `sensitive: true`. To sign in, store it with `steadyhand credentials add` instead.",
            )
        },
    )
}
