//! Lets a click lean on the talk before it: "Parts has an Add link beside it. Click that."

use super::names::Names;
use super::tidy::is_it;
use super::tokens::{Class, Token, Tokens, tokenize};
use crate::intent::Intent;
use crate::plan::{Command, Condition, Manner, Phrase, Reading, Scope, Step, Template};
use crate::words::{mentions, same_text};

const BESIDE: &str = "next to|beside|alongside|to the right of|to its right|by|opposite|against";
const OPENING: &str = "a|an|the|there|there's|you|you'll|it|it's|that|this|in|on|under|at|next|beside|each|i|look|\
    find|then|now|to|we|they|both";
/// How many remarks back a step may look.
const REACH: usize = 4;

pub(super) fn resolve(steps: &mut Vec<Step>, names: &Names) {
    pass_over_other_pages(steps, names);
    pass_over_advice(steps, names);
    pass_over_echoes(steps, names);
    fill_where_told(steps, names);
    for at in 0..steps.len() {
        let (before, rest) = steps.split_at_mut(at);
        let Some((step, later)) = rest.split_first_mut() else { return };
        if let Command::WaitUntil(Condition::Shows(thing)) = &step.command
            && mentions(&step.text, "find|locate|look for")
            && (is_in_closed_menu(thing)
                || thing
                    .plainest()
                    .is_some_and(|own| own.kind == Some(crate::plan::Kind::Page) && !own.label.is_empty()))
        {
            // What lies in a closed menu never shows by waiting.
            let is_pressed_next = later.first().is_some_and(
                |next| matches!(&next.command, Command::Press { target, .. } if target.label() == thing.label()),
            );
            step.command = match is_pressed_next {
                true => Command::Remark,
                false => super::clause::press(thing.clone(), Manner::Click),
            };
        }
        let is_talk = |step: &&Step| matches!(step.command, Command::Remark | Command::WaitUntil(_));
        let talk = before.iter().rev().take(REACH).take_while(is_talk).count();
        let said: Vec<&str> = before[at - talk..].iter().map(|step| step.text.as_str()).collect();
        let words = tokenize(&said.join(" , "), names);
        // "Warranty is in the menu. Once there, …" goes there.
        if step.command == Command::Remark
            && tokenize(&step.text, names)
                .are("once there|once you're there|once you are there|when you get there")
            && words.has("menu|dots")
            && let Some(place) = control(&words).and_then(|control| names.phrase(control))
        {
            step.command = super::clause::press(place, Manner::Visit);
        }
        if step.command == Command::Remark && !before.iter().any(|step| step.command.enters_data()) {
            let is_on_site = before.iter().any(|step| matches!(step.command, Command::Open(_)));
            let next = later.iter().map(|step| &step.command).find(|next| **next != Command::Remark);
            if let Some(command) = next.filter(|_| is_on_site).and_then(|next| hinted_way(step, next, names))
            {
                step.command = command;
                continue;
            }
        }
        let Command::Press { target, .. } = &mut step.command else { continue };
        if (is_it(target) || target.written == "there")
            && let Some(control) =
                control(&words).or_else(|| dots(&words)).and_then(|control| names.phrase(control))
        {
            *target = control;
        }
        anchor(target, &words, names);
    }
}

/// "You want New claim", "Warranty is behind the three dots": a way that no step then takes.
fn hinted_way(step: &Step, next: &Command, names: &Names) -> Option<Command> {
    let words = tokenize(&step.text, names);
    let visit = |label: &[Token]| {
        let name = label.splits(BESIDE).first().map_or(label, |(name, _)| name).without_lead("+");
        let is_short = name.len() <= 3 && name.first().is_some_and(is_label);
        let press = super::clause::press(names.phrase(label).filter(|_| is_short)?, Manner::Visit);
        (press.intent() != Some(Intent::Decide)).then_some(press)
    };
    if let Some(label) = words.after("you want|you need|you'll want") {
        return visit(label.without_lead("the")).filter(|_| next.enters_data());
    }
    let Command::Press { target, .. } = next else { return None };
    let (label, place) = words.splits("is|lives|hides|sits|can be found").into_iter().next()?;
    let is_hidden = place.without_lead("hiding|hidden|tucked|away").after("behind|under|in|inside").is_some()
        && (dots(place).is_some() || place.has("menu|there"));
    let label = label.without_lead("the").without_tail("page|section|link");
    let is_taken = is_it(target)
        || mentions(&target.written, "there|dots|dot|menu|more|icon|kebab|ellipsis|button")
        || !target.label().starts_with(char::is_uppercase)
        || same_text(&target.label(), &label.text());
    let then = vec![Step { command: visit(label).filter(|_| is_hidden && !is_taken)?, ..step.clone() }];
    let condition = Condition::Not(Box::new(Condition::Shows(target.clone())));
    Some(Command::If { condition, then, otherwise: Vec::new() })
}

/// "The fields are the same as my columns. Click Save", where no step enters anything.
fn fill_where_told(steps: &mut Vec<Step>, names: &Names) {
    if steps.iter().flat_map(Step::with_inner).any(|step| step.command.enters_data()) {
        return;
    }
    let Some(last) = steps.iter().rposition(|step| step.command.intent() == Some(Intent::Decide)) else {
        return;
    };
    // "File a claim for the row at ADDRESS and submit it" leaves the filling unsaid.
    let is_for_row = |step: &Step| {
        (mentions(&step.text, "row|rows|sheet|spreadsheet|column|columns|details")
            || mentions(&step.text, "enter|fill|add each|add these"))
            && !mentions(&step.text, "not|t|no|never|nothing|without|check|review|verify")
            && matches!(step.command, Command::Open(_) | Command::Remark)
    };
    let is_unsaid = !names.tool.inputs.is_empty()
        && steps[..last].iter().any(is_for_row)
        && steps.iter().flat_map(Step::with_inner).all(|step| step.command.names().is_empty())
        && (matches!(steps[last].command, Command::Submit(_)) || mentions(&steps[last].text, "submit|save"));
    let mut talk = steps[..last].iter_mut().rev().take_while(|step| step.command == Command::Remark);
    let tells = |step: &&mut Step| {
        let words = tokenize(&step.text, names);
        words.has("form|fields|boxes|everything|details")
            && words.has(super::filling::SHEET)
            && !words.has(super::stakes::DENIALS)
    };
    if let Some(step) = talk.find(tells) {
        step.command = Command::FillForm;
    } else if is_unsaid {
        steps.insert(last, super::filling::unnamed_inputs(steps[last].line));
    }
}

/// "Ignore Suppliers", said on the way to the form, is about a page and not about its Supplier field.
fn pass_over_other_pages(steps: &mut [Step], names: &Names) {
    let Some(form) = steps.iter().position(|step| step.command.enters_data()) else { return };
    let way = steps[..form].iter().rposition(|step| matches!(step.command, Command::Press { .. }));
    for step in &mut steps[..way.unwrap_or(0)] {
        if let Command::Avoid(label) = &step.command
            && label.starts_with(char::is_uppercase)
            && label.strip_suffix('s').is_some_and(|one| names.is_input(&names.canonical(one)))
        {
            step.command = Command::Remark;
        }
    }
}

/// "Pick the product, don't type the product" says how it goes in, and withholds nothing.
fn pass_over_advice(steps: &mut [Step], names: &Names) {
    for at in 0..steps.len() {
        let Command::Avoid(label) = &steps[at].command else { continue };
        let label = tokenize(label, names);
        let own = names.mentioned(&label);
        let enters_it = |step: &Step| {
            step.command.enters_data()
                && (step.line == steps[at].line && mentions(&step.text, "it")
                    || names.mentioned(&tokenize(&step.text, names)).iter().any(|name| own.contains(name)))
        };
        if !own.is_empty()
            && mentions(&steps[at].text, "type|retype|change|alter|edit|guess")
            && steps.iter().any(enters_it)
        {
            steps[at].command = Command::Remark;
        }
    }
}

/// "Is it urgent? Then tick Urgent", "find the product and click it": the input has just gone in.
fn pass_over_echoes(steps: &mut [Step], names: &Names) {
    for at in 1..steps.len() {
        let (last, step) = (&steps[at - 1], &steps[at]);
        let is_echo = last.line == step.line
            && match (&last.command, &step.command) {
                (Command::Set { value, field: None, .. }, Command::Tick { target, on: true }) => {
                    last.text.to_lowercase().starts_with("is ")
                        && names.sole_switch(&tokenize(&target.written, names)).as_ref() == Some(value)
                }
                (Command::FillForm, Command::Press { target, .. }) => is_it(target),
                _ => false,
            };
        if is_echo {
            steps[at].command = Command::Remark;
        }
    }
}

fn is_in_closed_menu(thing: &Phrase) -> bool {
    let is_dots = |scope: &Scope| {
        matches!(scope, Scope::Under(name) if mentions(&name.to_string(), "dot|\
        dots|kebab|more"))
    };
    thing.plainest().is_some_and(|reading| reading.scopes.iter().any(is_dots))
}

fn is_label(word: &Token) -> bool {
    word.class == Class::Quoted || word.is_capital() && !word.is(OPENING)
}

/// The last control that the words name, or else what they say lies in a menu.
fn control(words: &[Token]) -> Option<&[Token]> {
    let named =
        (1..words.len()).rev().filter(|&at| words[at].is("button|link|tab|option")).find_map(|kind| {
            let near = (kind.saturating_sub(3)..kind).rev().find(|&at| is_label(&words[at]))?;
            let start = (0..=near).rev().take_while(|&at| is_label(&words[at])).last()?;
            let label = &words[start..=kind];
            (!label.has("a|an|the|,|is")).then_some(label)
        });
    named.or_else(|| {
        let (subject, _) = words.splits("is|lives|sits|hides|can be found").into_iter().next()?;
        let is_page = subject.len() > 2 && subject.before("section|page").is_some();
        let subject =
            if is_page { subject.without_lead("the").without_tail("section|page") } else { subject };
        (subject.len() <= 3 && (is_page || subject.first().is_some_and(is_label))).then_some(subject)
    })
}

fn dots(words: &[Token]) -> Option<&[Token]> {
    words.iter().rfind(|word| word.is("dots|three-dot|3-dot|⋮|ellipsis|kebab")).map(std::slice::from_ref)
}

/// Keeps the click beside whatever the words put it beside.
fn anchor(target: &mut Phrase, words: &[Token], names: &Names) {
    let is_vague =
        |scope: &Scope| matches!(scope, Scope::Beside(name) if mentions(&name.to_string(), "it|that"));
    let Some(own) = target.plainest().filter(|own| own.scopes.iter().all(is_vague)).cloned() else { return };
    let label = own.label.to_string();
    let is_own = |word: &Token| label.split(' ').any(|part| same_text(part, &word.text));
    let run = |words: &[Token]| {
        let label: Vec<Token> =
            words.iter().take_while(|word| is_label(word) || word.has_hole()).cloned().collect();
        (!label.is_empty() && !label.iter().any(is_own)).then(|| names.template(&label.text()))
    };
    let subject = |words: &[Token]| {
        (0..words.len())
            .filter(|&at| {
                words[..at].without_tail("the").before("under|in|of").is_none()
                    && (at == 0 || !is_label(&words[at - 1]) || words[at - 1].is("locate"))
            })
            .find_map(|at| run(&words[at..]))
    };
    let neighbour: Option<Template> = if !own.scopes.is_empty() {
        subject(words)
    } else if words.iter().any(|word| is_label(word) && is_own(word)) {
        words.splits(BESIDE).into_iter().find_map(|(before, after)| match after.after("it|that") {
            Some(_) => subject(before),
            None => run(after.without_lead("the")),
        })
    } else {
        None
    };
    if let Some(neighbour) = neighbour {
        target.readings = vec![Reading { scopes: vec![Scope::Beside(neighbour)], ..own }];
    }
}
