//! Faults in the words themselves: secrets, one row's values, vagueness and steps that cannot be read.

use super::{Script, Subject};
use crate::plan::{Command, Step};
use crate::words::{listed, mentions, plain};
use steadyhand_core::tool::{CONCEALED, Finding, InputType};
use steadyhand_core::value::{Notation, parse_value};

const VAGUE_WORDS: &str = "a|an|the|this|that|it|my|our|some|and|or|of|to|for|in|on|with|is|do|does|run|runs|\
    handle|handles|help|helps|use|uses|work|works|automate|automates|automation|tool|task|tasks|job|jobs|thing|\
    things|stuff|various|general|computer|browser|web|website|site|data|test|todo|tbd|description|process|\
    processes|useful";
const SENDING_VERBS: &str = "email|e|mail|notify|text|message|phone|call|fax|slack";
const ELSEWHERE: &str = "an email|an e mail|by email|by e mail|a text message|slack|teams channel|in teams|\
    on teams|outlook|the spreadsheet|my spreadsheet|in excel|to excel";

const NAME_A_MODEL: &str = "Add a line such as `model: PROVIDER/MODEL`. `steadyhand models list` shows some.";

pub(super) fn check(subject: &Subject<'_>) -> Vec<Finding> {
    let mut findings = Vec::from_iter(vague_description(subject));
    if subject.tool.model.is_none() && subject.instructions.plan.only_talks(subject.tool) {
        findings.push(Finding::error(
            subject.outline.line(&["instructions"]),
            "Apart from opening the site, the job is not understood: nothing in it is read as a step.",
            "Write steps such as \"Click New claim. Fill in the form. Click Submit.\" Or name a model.",
        ));
    }
    for script in subject.scripts() {
        findings.extend(script.passwords.iter().map(|line| {
            Finding::error(
                *line,
                "A password is written in the steps, where anyone who sees the file can read it.",
                "Write just \"sign in\", and store it with `steadyhand credentials add --site HOST --username NAME`.",
            )
        }));
        findings.extend(subject.outline.steps_cut_by_comments(script.key).into_iter().map(|line| {
            Finding::warning(
                Some(line),
                "Everything after the # on this line is a comment, and no part of the step.",
                "If it belongs to the step, put the step in quotes. If not, end the step with a full stop.",
            )
        }));
        let steps = script.plan.all_steps().into_iter().filter(|step| !step.text.contains(CONCEALED));
        findings.extend(
            steps.filter_map(|step| unreadable(subject, script, step).or_else(|| one_off(script, step))),
        );
    }
    findings
}

fn vague_description(subject: &Subject<'_>) -> Option<Finding> {
    let description = &subject.tool.description;
    let words = plain(description);
    let telling = words.iter().filter(|word| !listed(VAGUE_WORDS, word)).count();
    // Some scripts put no spaces between words.
    let is_spaced =
        description.chars().filter(|c| c.is_alphabetic()).all(|c| c.is_lowercase() || c.is_uppercase());
    (is_spaced && (telling < 2 || words.len() < 3)).then(|| {
        Finding::warning(
            subject.outline.line(&["description"]),
            "The description is too vague for an agent or a colleague to pick this tool by.",
            "Say what it does and where: \"Files a warranty claim in the partner portal and returns its number.\"",
        )
    })
}

fn unreadable(subject: &Subject<'_>, script: &Script, step: &Step) -> Option<Finding> {
    if matches!(step.command, Command::Ask { .. }) && subject.tool.model.is_none() {
        return Some(Finding::error(
            script.line(step),
            "This step asks the model, and the tool names none.",
            NAME_A_MODEL,
        ));
    }
    let Command::Unparsed { left_over } = &step.command else { return None };
    let (line, text) = (script.line(step), step.text.trim_end_matches('.'));
    if is_for_another_tool(text) {
        let hint = "This tool only works the site. Return what is needed as an output, and pass it on from \
                    the result sheet or with another tool.";
        let finding = if subject.tool.model.is_none() { Finding::error } else { Finding::warning };
        return Some(finding(line, format!("\"{text}\" is a job for another tool."), hint));
    }
    let is_partly_read = !left_over.is_empty() && plain(left_over) != plain(text);
    let stuck = if is_partly_read {
        format!(" The words not understood are \"{left_over}\".")
    } else {
        String::new()
    };
    let plainly =
        "Say it as one action, such as \"Select Save\" or \"Enter {amount} in Total\", with labels in quotes";
    Some(match &subject.tool.model {
        None => Finding::error(
            line,
            format!("\"{text}\" is not understood.{stuck}"),
            format!("{plainly}. Or name a model."),
        ),
        Some(model) => Finding::warning(
            line,
            format!("\"{text}\" will need the model {model}."),
            format!("{plainly}, and it will need none."),
        ),
    })
}

fn is_for_another_tool(text: &str) -> bool {
    let words = plain(text);
    let verb = words
        .iter()
        .find(|word| !listed("then|and|please|finally|also|now", word) && word.parse::<u32>().is_err());
    verb.is_some_and(|verb| listed(SENDING_VERBS, verb)) || mentions(text, ELSEWHERE)
}

fn one_off(script: &Script, step: &Step) -> Option<Finding> {
    let (Command::Set { value, .. } | Command::Search { value, .. }) = &step.command else { return None };
    let text = Some(value).filter(|value| value.names().next().is_none())?.to_string();
    let digits = text.chars().filter(char::is_ascii_digit).count();
    // A short whole number is as likely to be a fixed code, such as a cost centre.
    let is_reference = digits >= 4 && !text.contains(' ') && text.len() >= 6;
    let is_date = digits >= 4 && parse_value(&text, InputType::Date, &Notation::default()).is_ok();
    (is_reference || is_date).then(|| {
        Finding::warning(
            script.line(step),
            format!("\"{text}\" looks like one row's value, but it would be entered for every row."),
            "If it changes from row to row, declare an input and write its {name} here.",
        )
    })
}
