//! Sees that the steps which file the form are not lost, and that those after them ask for no more than was meant.

use super::names::Names;
use super::stakes::{CONDITIONS, DENIALS};
use super::tokens::{Token, Tokens, tokenize};
use crate::intent::Intent;
use crate::plan::{Command, Condition, Kind, Step};
use crate::words::{coverage, mentions, terms};

pub(super) fn resolve(steps: &mut [Step], names: &Names) {
    let enters = |step: &Step| step.with_inner().iter().any(|step| step.command.enters_data());
    if let Some(last_entry) = steps.iter().rposition(enters) {
        keep_outputs(&mut steps[last_entry + 1..], names);
    }
    let sends = |step: &Step| step.command.intent() == Some(Intent::Decide);
    let sent = steps.iter().rposition(sends).filter(|&at| steps[..at].iter().any(enters));
    if let Some(at) = sent {
        settle_strays(&mut steps[at + 1..], names);
    }
    let Some(last_entry) = steps.iter().rposition(enters) else { return };
    let rest = &mut steps[last_entry + 1..];
    restore_submit(rest, names);
    let files = |step: &Step| matches!(step.command.intent(), Some(Intent::Decide | Intent::File));
    let Some(filing) = rest.iter().position(files) else { return };
    let after = &mut rest[filing + 1..];
    let mut is_for_next_row = false;
    for step in after.iter_mut().rev() {
        // Each row starts from the first step in any case.
        is_for_next_row = is_for_next_row && step.command == Command::Back
            || mentions(&step.text, "next row|next one|next line|next record|each row|every row");
        let is_tidying = step.is_tidying();
        match &mut step.command {
            Command::Press { .. } | Command::Back if is_for_next_row => step.command = Command::Remark,
            Command::WaitUntil(sight) | Command::Check(sight) if is_loose(sight, &step.text, names) => {
                *sight = Condition::Success;
            }
            Command::Remark
            | Command::Avoid(_)
            | Command::Read { .. }
            | Command::WaitUntil(_)
            | Command::Check(_) => {}
            _ if is_tidying => {}
            _ => break,
        }
    }
}

/// Once the form is sent and an output is spoken of, "save it" keeps the output and presses nothing.
fn keep_outputs(steps: &mut [Step], names: &Names) {
    const KEEPING: &str = "save|store|record|log|keep|note|write|copy|send|report|return|add|grab|jot";
    const KEPT: &str = "it|that|this|the|number|reference|one|down|back|off|somewhere|safe|for|to|in|into|me|us|my|\
        our|records|later|sheet|spreadsheet|row|as|output|result|too|please";
    let (mut is_sent, mut topic) = (false, None);
    for step in steps {
        let words = tokenize(&step.text, names);
        let keeps = words.without_lead(super::lexicon::LEAD_FILLER).after(KEEPING).is_some_and(|thing| {
            thing.after("it|that|this|the number|the reference").is_some()
                && thing.iter().all(|word| word.is_lower(KEPT))
        });
        let is_misread = step.command.intent().is_some() || matches!(step.command, Command::Unparsed { .. });
        match (topic, step.command.intent()) {
            (Some((_, true)), _) if keeps && is_misread => step.command = Command::Remark,
            (Some((output, false)), _) if keeps && is_misread => {
                step.command = super::asides::read_of(output);
                topic = Some((output, true));
            }
            (_, Some(intent)) => {
                (is_sent, topic) = (is_sent || matches!(intent, Intent::Decide | Intent::File), None)
            }
            _ if is_sent => {
                let said = terms(&step.text);
                let is_number = |text: &str| mentions(text, "number|reference|id|code");
                let outputs = || names.tool.outputs.keys();
                let named = outputs()
                    .find(|name| coverage(&terms(name), &said) > 0.9)
                    .or_else(|| outputs().find(|name| is_number(name) && is_number(&step.text)));
                let is_read =
                    matches!(step.command, Command::Read { .. }) || topic.is_some_and(|(_, is_read)| is_read);
                topic = named.map(|name| (name.as_str(), is_read)).or(topic);
            }
            _ => {}
        }
    }
}

/// "The claim is then sent", where no step presses anything and a later one expects the result.
fn restore_submit(steps: &mut [Step], names: &Names) {
    if steps
        .iter()
        .flat_map(Step::with_inner)
        .any(|step| step.command.intent().is_some() || matches!(step.command, Command::Avoid(_)))
    {
        return;
    }
    let told = steps.iter_mut().filter(|step| step.command == Command::Remark).find_map(|step| {
        let words = tokenize(&step.text, names);
        let (_, deed) = words
            .splits("is then|is now|is finally|are then|then gets|is|gets")
            .into_iter()
            .find(|(_, deed)| deed.after("sent|submitted|saved|filed|lodged").is_some())?;
        let is_sure = !words.has(DENIALS)
            && !words.has(CONDITIONS)
            && !words.has("automatically|later|itself|once|when|after")
            && (words.has("then|finally") || deed.has("button") || words.len() == 4 && words[0].is("the"));
        let order =
            [&[Token::implied(if deed[0].is("saved") { "save" } else { "submit" }, &deed[0])], &deed[1..]]
                .concat();
        Some((step, names.clause(&order).filter(|_| is_sure)?.pop()?))
    });
    if let Some((step, command)) = told {
        step.command = command;
    } else if let Some(step) = steps
        .iter_mut()
        .find(|step| step.command == Command::Remark && names_button(&tokenize(&step.text, names)))
    {
        // To end with the form unsent would pass for success.
        step.command = Command::Unparsed { left_over: step.text.clone() };
    }
}

/// The steps after the form is sent, as far back as the last that needs those before it.
fn settle_strays(steps: &mut [Step], names: &Names) {
    for step in steps.iter_mut().rev() {
        // "Keep: claim number".
        if let Command::Set { value, .. } = &step.command
            && let output = names.canonical(&value.to_string())
            && names.tool.outputs.contains_key(&output)
        {
            step.command = super::asides::read_of(&output);
        }
        // To stumble over it once the form is sent would leave the row in doubt.
        if is_stray(step, names) {
            step.command = Command::Unparsed { left_over: step.text.clone() };
        }
        let is_own_read = matches!(step.command, Command::Read { .. }) && !step.text.contains(':');
        if is_own_read || step.command.intent().is_some() && !step.is_tidying() {
            break;
        }
    }
}

/// Talk that was taken for a last entry, which nothing sends, or for a click that no word asks for.
fn is_stray(step: &Step, names: &Names) -> bool {
    let is_marked = tokenize(&step.text, names).iter().any(Token::is_solid);
    let is_stray = match &step.command {
        Command::Set { value, .. } => {
            value.names().next().is_none()
                && value.to_string().starts_with(char::is_lowercase)
                && mentions(&step.text, "copy|record|write|put")
        }
        Command::Press { target, .. } => {
            mentions(&target.written, "a|an|you|it s|is")
                && matches!(step.command.intent(), Some(Intent::Look | Intent::Unknown))
                && !mentions(&step.text, "click|press|hit|select|choose|open|go|next")
                && !step.is_tidying()
        }
        _ => false,
    };
    is_stray && !is_marked
}

fn names_button(words: &[Token]) -> bool {
    !words.has(DENIALS) && words.iter().any(|word| word.text == "Save" || word.text == "Submit")
}

/// "The green bar at the top", "the Parts list": the author's description of a page that confirms, and not its words.
fn is_loose(sight: &Condition, text: &str, names: &Names) -> bool {
    let Condition::Shows(thing) = sight else { return false };
    let is_page =
        thing.plainest().is_some_and(|reading| matches!(reading.kind, Some(Kind::Page | Kind::List)));
    (is_page || !thing.label().contains(char::is_uppercase))
        && !names.tool.outputs.keys().any(|output| coverage(&terms(output), &terms(&thing.label())) > 0.9)
        && !thing.written.contains(|letter: char| letter.is_ascii_digit())
        && !tokenize(text, names).iter().any(Token::is_solid)
}
