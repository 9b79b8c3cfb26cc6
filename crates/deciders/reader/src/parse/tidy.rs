//! Joins steps that lean on their neighbours: a spelled-out sign-in, "it", a path's opening.

use crate::plan::{Command, Condition, Kind, Phrase, Scope, Step, Way};
use crate::words::{coverage, listed, mentions, plain, terms};
use steadyhand_core::tool::{OutputType, Tool};

pub(super) fn tidy(steps: Vec<Step>) -> Vec<Step> {
    let mut tidied: Vec<Step> = Vec::new();
    // The sign-in before this step has had values typed, and no button pressed since.
    let mut is_spelling = false;
    for mut step in steps.into_iter().flat_map(without_sheet_loop) {
        match &mut step.command {
            Command::If { then, otherwise, .. } => {
                *then = tidy(std::mem::take(then));
                *otherwise = tidy(std::mem::take(otherwise));
                // "Tick Urgent, otherwise leave it unticked."
                if let (
                    [Step { command: Command::Tick { target, .. }, .. }],
                    [Step { command: Command::Tick { target: other, .. }, .. }],
                ) = (&then[..], &mut otherwise[..])
                    && is_it(other)
                {
                    other.clone_from(target);
                }
                if then.is_empty() {
                    step.command = Command::Unparsed { left_over: step.text.clone() };
                }
            }
            Command::ForEach { body, .. } | Command::Repeat { body, .. } => {
                *body = tidy(std::mem::take(body));
                if body.is_empty() {
                    step.command = Command::Unparsed { left_over: step.text.clone() };
                }
            }
            _ => {}
        }
        let was_spelling = is_spelling;
        if step.command != Command::Remark {
            is_spelling = matches!(step.command, Command::SignIn(_))
                && mentions(&step.text, "enter|type|fill|put|key|input|provide");
        }
        let Some(last) = tidied.iter_mut().rev().find(|last| last.command != Command::Remark) else {
            tidied.push(orphaned(step));
            continue;
        };
        // Half of "Save and add another" is no step, and the other half may have been only talk.
        if let (Command::Submit(_), Command::Press { target, .. }) = (&last.command, &step.command)
            && last.line == step.line
            && ["add another", "continue editing"].iter().any(|half| target.written.starts_with(half))
        {
            step.command = Command::Unparsed { left_over: step.text.clone() };
        }
        if absorbs(last, &step, was_spelling) {
            if last.text != step.text {
                last.text = format!("{}, {}", last.text, step.text);
            }
            continue;
        }
        if let Command::WaitUntil(condition) = &last.command {
            resolve_it(
                condition,
                std::slice::from_mut(&mut step),
                mentions(&last.text, "find|locate|look for"),
            );
        }
        if let Command::Search { value, .. } = &last.command
            && let Command::Press { target, .. } = &mut step.command
            && is_it(target)
        {
            target.readings.truncate(1);
            target.readings[0].label = value.clone();
        }
        tidied.push(orphaned(step));
    }
    tidied
}

/// "For each row" of the sheet is what a batch does anyway, so its steps stand alone.
fn without_sheet_loop(step: Step) -> Vec<Step> {
    let Command::ForEach { items, body, .. } = &step.command else { return vec![step] };
    let is_the_job = |step: &Step| match &step.command {
        Command::Set { value, .. } => value.names().next().is_some(),
        command => matches!(command, Command::Open(_) | Command::SignIn(_) | Command::FillForm),
    };
    let reads_first = body.iter().any(|step| matches!(step.command, Command::Read { .. }))
        && !body.iter().any(|step| step.command == Command::FillForm);
    let is_bare = plain(&items.written).len() == 1
        && (body.is_empty() && items.written == "row"
            || body.iter().any(is_the_job) && (!reads_first || items.written == "row"));
    if !is_bare && !mentions(&items.written, "sheet|spreadsheet|workbook|csv|excel|file") {
        return vec![step];
    }
    std::iter::once(Step { command: Command::Remark, ..step.clone() }).chain(body.clone()).collect()
}

/// A read of "it" with nothing before it to be.
fn orphaned(step: Step) -> Step {
    match &step.command {
        Command::Read { what, .. } if what.readings.is_empty() => {
            Step { command: Command::Unparsed { left_over: step.text.clone() }, ..step }
        }
        _ => step,
    }
}

fn absorbs(last: &mut Step, step: &Step, is_spelling: bool) -> bool {
    let says = |target: &Phrase, list: &str| listed(list, &plain(&target.label()).join(" "));
    const SIGN_IN: &str = "sign in|log in|login|signin|log on|logon|sign on";
    match (&mut last.command, &step.command) {
        (Command::SignIn(account), Command::SignIn(other)) => {
            account.name = account.name.take().or_else(|| other.name.clone());
            account.hint = account.hint.take().or_else(|| other.hint.clone());
            true
        }
        (Command::SignIn(_), Command::Press { target, .. }) => {
            says(target, SIGN_IN)
                || is_spelling && says(target, "next|continue|submit|ok|go|verify|enter|unlock|")
        }
        (Command::SignIn(_), Command::Submit(_) | Command::Key(_)) => is_spelling,
        (Command::Press { target, .. }, Command::SignIn(_)) if says(target, SIGN_IN) => {
            last.command = step.command.clone();
            true
        }
        (Command::Set { value, field: Some(field), .. }, Command::SignIn(_))
            if value.names().next().is_none()
                && mentions(&field.written, "username|user name|user id|email") =>
        {
            last.command =
                Command::SignIn(crate::plan::Account { name: Some(value.to_string()), hint: None });
            true
        }
        (Command::Read { name, .. }, Command::Read { what, name: better }) if what.readings.is_empty() => {
            if !better.is_empty() {
                better.clone_into(name);
            }
            true
        }
        (Command::Download { output, .. }, Command::Read { what, name }) if what.readings.is_empty() => {
            *output = Some(name.clone()).filter(|name| !name.is_empty()).or(output.take());
            true
        }
        // "The first item, Warranty" is one thing.
        (Command::Press { target, longer, .. }, Command::Press { target: named, .. })
            if target.plainest().is_some_and(|own| {
                own.label.is_empty()
                    && (own.ordinal.is_some() || matches!(own.kind, Some(Kind::Button | Kind::Link)))
            }) && longer.last().is_some_and(|both| {
                both.target.written == format!("{}, {}", target.written, named.written)
            }) =>
        {
            last.command = step.command.clone();
            true
        }
        // And so is "Save, the blue button".
        (Command::Press { target, longer, .. }, Command::Press { target: described, .. })
            if described.plainest().is_some_and(|own| {
                own.label.is_empty() && own.scopes.iter().all(|scope| matches!(scope, Scope::Place { .. }))
            }) && longer.last().is_some_and(|both| {
                both.target.written == format!("{}, {}", target.written, described.written)
            }) =>
        {
            longer.pop();
            longer.iter_mut().for_each(|label| label.absorbs = label.absorbs.saturating_sub(1));
            true
        }
        // Typing replaces what was there.
        (
            Command::Set { value, field: Some(_), .. },
            Command::Set { value: typed, field: None, way: Way::Type },
        ) if value.is_empty()
            && typed.sole_name().is_some_and(|name| coverage(&terms(name), &terms(&last.text)) > 0.9) =>
        {
            value.clone_from(typed);
            true
        }
        // "Click Submit. Don't ask, just submit" sends it once.
        (Command::Press { target, .. }, Command::Submit(verb)) => {
            says(target, verb)
                && mentions(
                    &step.text,
                    "just|simply|go ahead|remember|forget|always|make sure|only once|once only",
                )
                && !mentions(&step.text, "again|page|screen|dialog|second")
        }
        (Command::Open(_), Command::Key(key)) => {
            key == "Enter" && mentions(&last.text, "type|paste|enter|put")
        }
        // A search presses its own button.
        (Command::Search { .. }, Command::Key(key)) => key == "Enter",
        (Command::Search { .. }, Command::Press { target, .. }) => says(target, "search|go|find"),
        _ => false,
    }
}

pub(super) fn is_it(target: &Phrase) -> bool {
    listed("it|that|this|that one|those|them|these", &target.written.to_lowercase())
}

/// Points "click it" at what was just looked for, and keeps a step within the row that was found.
pub(super) fn resolve_it(condition: &Condition, steps: &mut [Step], is_located: bool) {
    let (Condition::Shows(found) | Condition::Enabled(found)) = condition else { return };
    let Some(Step { command: Command::Press { target, .. } | Command::Tick { target, .. }, .. }) =
        steps.first_mut()
    else {
        return;
    };
    if is_it(target) {
        target.clone_from(found);
    } else if let Some(row) = found.plainest().filter(|reading| {
        reading.kind == Some(Kind::Row) && (reading.label.is_empty() || !reading.scopes.is_empty())
    }) {
        let values = row.scopes.iter().find(|scope| matches!(scope, Scope::Row(_)));
        for reading in &mut target.readings {
            reading.scopes.retain(|scope| *scope != Scope::Row(Vec::new()));
            reading.scopes.extend(values.cloned());
        }
    } else if let Some(anchor) = found.plainest().filter(|anchor| {
        matches!(anchor.kind, None | Some(Kind::Section | Kind::Row)) && !anchor.label.is_empty()
    }) {
        // "Find the Parts row and click Add on that row".
        let scopes = target.readings.iter_mut().flat_map(|reading| &mut reading.scopes);
        for scope in scopes.filter(|scope| is_located && **scope == Scope::Row(Vec::new())) {
            *scope = Scope::Row(vec![anchor.label.clone()]);
        }
        // "Find Parts and click Add" means the Add beside it, if there is one.
        let beside =
            target.plainest().filter(|own| own.scopes.is_empty() && own.label != anchor.label).map(|own| {
                crate::plan::Reading { scopes: vec![Scope::Beside(anchor.label.clone())], ..own.clone() }
            });
        target.readings.splice(..0, beside.filter(|_| is_located));
    }
}

/// "File a warranty claim", ahead of the step that opens the site, is the job's title.
pub(super) fn drop_title(steps: &mut [Step], names: &super::names::Names) {
    // "When a delivery comes in" says when the job is done, since no page is open yet.
    let first =
        steps.iter().position(|step| !matches!(step.command, Command::Remark | Command::WaitUntil(_)));
    if let Some(first) = first.filter(|&at| matches!(steps[at].command, Command::Open(_))) {
        for step in &mut steps[..first] {
            let words = super::tokens::tokenize(&step.text, names);
            if !mentions(&step.text, "wait") && super::talk::is_inert(&words) {
                step.command = Command::Remark;
            }
        }
    }

    // "Log in to the portal. It is at …" opens it first.
    let deeds: Vec<usize> =
        (0..steps.len()).filter(|&at| steps[at].command != Command::Remark).take(2).collect();
    if let [first, second] = deeds[..]
        && matches!((&steps[first].command, &steps[second].command), (Command::SignIn(_), Command::Open(_)))
    {
        steps.swap(first, second);
    }

    // "Make sure you have the sheet to hand" is about the desk, since no page is open yet.
    let opening = steps.iter().position(|step| matches!(step.command, Command::Open(_)));
    for step in &mut steps[..opening.unwrap_or(0)] {
        if matches!(step.command, Command::Check(Condition::Shows(_)))
            && mentions(&step.text, "you have|you ve got")
            && mentions(&step.text, "sheet|spreadsheet|login|access")
        {
            step.command = Command::Remark;
        }
    }

    let mut deeds = steps.iter_mut().filter(|step| step.command != Command::Remark);
    if let (Some(first), Some(second)) = (deeds.next(), deeds.next())
        && matches!(first.command, Command::Press { .. } | Command::Submit(_))
        && matches!(second.command, Command::Open(_))
        && first.command.names().is_empty()
    {
        first.command = Command::Remark;
    }
}

/// Where one read fits no output and one output has no read, they belong together.
pub(super) fn pair_last_output(steps: &mut [Step], tool: &Tool) {
    let all = || steps.iter().flat_map(Step::with_inner);
    let is_read = |output: &str| {
        all().any(|step| matches!(&step.command, Command::Read { name, .. } if name == output))
    };
    let is_reused = |name: &str| all().any(|step| step.command.names().contains(&name));
    let unread: Vec<&String> = tool
        .outputs
        .iter()
        .filter(|(name, output)| output.kind != OutputType::File && !is_read(name))
        .map(|(name, _)| name)
        .collect();
    let is_loose = |step: &Step| matches!(&step.command, Command::Read { name, .. } if !tool.outputs.contains_key(name) && !is_reused(name));
    let loose: Vec<usize> = (0..steps.len()).filter(|&at| is_loose(&steps[at])).collect();
    if let ([output], [at]) = (unread.as_slice(), loose.as_slice())
        && let Command::Read { name, .. } = &mut steps[*at].command
    {
        name.clone_from(output);
    }
}
