//! Joins an app's steps that lean on their neighbours: "it", a box that was clicked, a key that the next step presses.

use super::super::names::Names;
use super::super::tidy::is_it;
use super::super::tokens::{Tokens, tokenize};
use super::marks::is_cell;
use super::{labelled, target_of};
use crate::plan::{Caret, Command, Kind, Manner, Phrase, Reading, Scope, Step, Way};
use crate::words::{coverage, listed, mentions, terms};
use steadyhand_core::app::name_in;

pub fn resolve(steps: &mut [Step], names: &Names) {
    let (mut is_in_app, mut before) = (names.tool.start_app().is_some(), None::<usize>);
    for at in 0..steps.len() {
        match &steps[at].command {
            // "Fill in the boxes", where each has a step of its own.
            Command::FillForm
                if is_in_app && names.tool.inputs.keys().all(|name| names.is_written_as_hole(name)) =>
            {
                steps[at].command = Command::Remark;
                continue;
            }
            // "Don't save yet" must not stand in the way of the step that then does.
            Command::Avoid(words) if is_in_app => {
                let is_done = |step: &Step| {
                    !matches!(step.command, Command::Remark | Command::Avoid(_))
                        && coverage(&terms(words), &terms(&step.text)) > 0.9
                };
                if steps.iter().any(is_done) {
                    steps[at].command = Command::Remark;
                }
                continue;
            }
            Command::Remark | Command::Avoid(_) => continue,
            Command::Open(address) => is_in_app = name_in(&address.to_string()).is_some(),
            _ => {}
        }
        // "Replace {old} with {new}" leaves its last press to a later step that makes it.
        let replaces_all = |step: &Step| {
            target_of(&step.command).is_some_and(|target| target.label().eq_ignore_ascii_case("replace all"))
        };
        let mut ahead = steps[at + 1..]
            .iter()
            .take_while(|next| !matches!(next.command, Command::Set { .. } | Command::Open(_)));
        if is_in_app
            && replaces_all(&steps[at])
            && !mentions(&steps[at].text, "click|press|hit|choose")
            && ahead.any(replaces_all)
        {
            steps[at].command = Command::Remark;
            continue;
        }
        let own = steps[at..]
            .iter()
            .take_while(|next| next.text == steps[at].text)
            .last()
            .map(|end| end.command.clone());
        if let Some(last) = before
            .map(|last| &steps[last])
            .filter(|last| is_in_app && is_announced(last, &steps[at], own.as_ref()))
            .and(before)
        {
            steps[last].command = Command::Remark;
        }
        let (earlier, later) = steps.split_at_mut(at);
        if let Some((last, step)) =
            before.and_then(|last| earlier.get_mut(last)).zip(later.first_mut()).filter(|_| is_in_app)
        {
            point(last, step);
            fuse(last, step, names);
            choose_from_menu(last, step, names);
            pair_replacement(last, step);
            in_picker(last, step, names);
            select_found(last, step);
            if is_redone(last, step) {
                last.command = Command::Remark;
            }
        }
        // Nothing on a screen is called "it".
        if is_in_app
            && matches!(&later[0].command, Command::Press { target, .. } | Command::Tick { target, .. } | Command::Drag { to: target, .. }
                if is_it(target) && target.label() == target.written)
        {
            later[0].command = Command::Unparsed { left_over: later[0].text.clone() };
        }
        before = if later[0].command == Command::Remark { before } else { Some(at) };
    }
}

/// "Select {file} and right-click it", "search for {name} and click the result".
fn point(last: &Step, step: &mut Step) {
    let (Command::Press { target, .. } | Command::Tick { target, .. }) = &mut step.command else { return };
    let is_found = mentions(
        &target.written,
        "result|match|matching|that comes up|\
                that appears|that shows up|found|that is left|that remains|remaining",
    ) && target.names().is_empty()
        && !target.written.contains(char::is_uppercase)
        || is_it(target)
        || listed("that row|its row|that entry|the row|the entry|that line", &target.written);
    *target = match &last.command {
        Command::Search { value, .. } | Command::Set { value, .. }
            if is_found && mentions(&last.text, "search|filter") =>
        {
            let row = Reading {
                kind: Some(Kind::Row),
                scopes: vec![Scope::Row(vec![value.clone()])],
                ..Reading::default()
            };
            Phrase {
                written: target.written.clone(),
                readings: vec![Reading { label: value.clone(), ..Reading::default() }, row],
            }
        }
        Command::Search { value, .. } if is_found => Phrase::labelled(value.clone()),
        Command::Press { target: own, .. } if is_it(target) && !last.text.contains(['>', '→']) => {
            own.clone()
        }
        Command::Set { value, way: Way::Choose, .. } if is_it(target) => Phrase::labelled(value.clone()),
        _ => return,
    };
}

/// "Click in the Name box and type {name}", "clear the box and type {name}".
fn fuse(last: &mut Step, step: &mut Step, names: &Names) {
    let Command::Set { field: own @ None, way: Way::Type, .. } = &mut step.command else { return };
    match &last.command {
        Command::Set { value, field: Some(field), .. } if value.is_empty() => {
            *own = Some(field.clone()).filter(|field| !field.label().is_empty() && !is_it(field));
            step.text = format!("{}, {}", last.text, step.text);
        }
        Command::Press { target, manner: Manner::Click | Manner::Visit, .. } => {
            let words = tokenize(&target.written, names);
            if words.before("box|field").is_none()
                || !target.label().starts_with(char::is_uppercase)
                || words.iter().any(is_cell)
            {
                return;
            }
            *own = Some(target.clone());
        }
        _ => return,
    }
    last.command = Command::Remark;
}

/// "Open the Edit menu and paste" chooses that item, since an open menu would swallow its shortcut.
fn choose_from_menu(last: &Step, step: &mut Step, names: &Names) {
    let is_menu = target_of(&last.command)
        .and_then(Phrase::plainest)
        .is_some_and(|own| own.kind == Some(Kind::Menu) && mentions(&last.text, "menu"));
    let words = tokenize(&step.text, names);
    if let [item] = super::order::unfilled(&words)
        && item.is("copy|cut|paste|undo|save|close")
        && is_menu
        && last.text != step.text
    {
        step.command = super::click(labelled(&[&item.text]));
    }
}
/// "Search for {old} and replace with {new}" fills in the two boxes of that dialog.
fn pair_replacement(last: &mut Step, step: &mut Step) {
    if let (Command::Search { value, field: None }, Command::Set { field: own @ None, .. }) =
        (&last.command, &mut step.command)
        && mentions(&step.text, "replace with|replace it with")
    {
        *own = Some(labelled(&["Replace with"]));
        last.command = Command::Set {
            value: value.clone(),
            field: Some(labelled(super::tasks::SOUGHT)),
            way: Way::Type,
        };
    }
}

/// "Find {name} and rename it" works on what is selected.
fn select_found(last: &mut Step, step: &Step) {
    let Command::Search { value, field: None } = &last.command else { return };
    let acts = matches!(step.command, Command::Key(_) | Command::If { .. } | Command::Press { .. })
        && step.command.names().is_empty();
    if acts && mentions(&step.text, "it") && !mentions(&last.text, "search|filter") {
        last.command = super::click(Phrase::labelled(value.clone()));
    }
}

/// "Location: Documents" is a folder to go to, and a file's type is chosen before its name ends the dialog.
fn in_picker(last: &mut Step, step: &mut Step, names: &Names) {
    let Command::Set { value, field: Some(field), .. } = &step.command else { return };
    let words = tokenize(&value.to_string(), names);
    if let Some(name) = super::files::folder(&words).filter(|_| {
        value.names().next().is_none()
            && mentions(&field.written, "location|folder|save in|where|destination")
    }) {
        step.command = names.go_to_folder(name);
    } else if matches!(last.command, Command::File { saves: true, .. })
        && mentions(&field.written, "type|format")
    {
        // The name would be accepted first, and the file saved in another format.
        step.command = Command::Unparsed { left_over: step.text.clone() };
    }
}

/// "Open the preferences. Choose Edit > Preferences", "add a payee. Click Add": the first only says what the second does.
/// `end` is the last command of the second.
fn is_announced(last: &Step, step: &Step, end: Option<&Command>) -> bool {
    let (Command::Press { target, .. }, Some(Command::Press { target: own, .. })) = (&last.command, end)
    else {
        return false;
    };
    let (said, label) = (terms(&target.written), terms(&own.label()));
    let mut names = target.written.split(' ').skip(1).filter(|word| word.starts_with(char::is_uppercase));
    last.text != step.text
        && names.all(|name| step.text.contains(name))
        && !mentions(&last.text, "click|press|hit|choose|select|pick|then|button|icon")
        && last.text.split(' ').count() > 2
        && !last.text.contains(['>', '→'])
        && !last.text.to_lowercase().starts_with("on the ")
        && last.command.names().is_empty()
        && own.names().is_empty()
        && (end != Some(&step.command) || !mentions(&last.text, "go|open|switch|head|navigate"))
        && !label.is_empty()
        && coverage(&label, &said) > 0.9
}

/// The last step only supplied what this one does in the author's own words.
fn is_redone(last: &mut Step, step: &mut Step) -> bool {
    let label = match &step.command {
        Command::Press { target, .. } => target.label().to_lowercase(),
        _ => String::new(),
    };
    let is_enter = step.command == Command::Key("Enter".into());
    let confirms = is_enter
        || step.command == Command::Answer { accept: true }
        || listed("ok|create|rename|unlock|apply|=", &label);
    // "The second sheet, Costs" is one thing.
    let is_its_name = matches!(&step.command, Command::Press { target, .. } if target.written == step.text)
        && step.line == last.line;
    if is_its_name
        && target_of(&last.command).is_some_and(|target| {
            target.written.starts_with("the ")
                && !target.written.contains(char::is_uppercase)
                && target.plainest().is_some_and(|own| own.ordinal.is_some())
        })
    {
        return true;
    }
    // "Open the minutes, {minutes}" opens them once.
    if let Command::File { path, saves: false } = &step.command
        && step.text == path.to_string()
        && (last.command == step.command
            || target_of(&last.command)
                .is_some_and(|own| !own.written.contains(|c: char| c.is_uppercase() || c == '{')))
    {
        return true;
    }
    let says_how = step.text.to_lowercase().starts_with("to do ");
    match &mut last.command {
        Command::Key(keys) if keys == "Enter" && mentions(&step.text, "blank line|empty line") => {
            is_enter && last.text != step.text
        }
        Command::Key(keys) if keys == "Enter" => {
            confirms && last.text != step.text && !mentions(&last.text, "enter|return|line|paragraph")
        }
        Command::Search { value, field: None } => {
            !mentions(&last.text, "search|filter|look up") && label == value.to_string().to_lowercase()
        }
        Command::Answer { accept: true } => {
            mentions(&last.text, "default|defaults|suggested")
                && (confirms || listed("save|extract|export|open|add", &label))
        }
        Command::Write { caret: Caret::Start, new_line, .. } if is_enter => {
            *new_line = false;
            false
        }

        Command::Press { .. } | Command::Submit(_) => {
            says_how
                && last.command.names().is_empty()
                && !mentions(&last.text, "click|press|hit|choose|select")
        }
        _ => false,
    }
}
