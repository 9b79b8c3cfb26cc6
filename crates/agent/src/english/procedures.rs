//! Finds the steps that an agent's instructions plainly list.

use super::{clauses, mentions, words};

const SEQUENCE: &str = "then|first|next|finally|afterwards|after that|steps|in order|in this order";

#[derive(Debug, Default)]
pub(crate) struct Procedure {
    /// What it is for, such as "When a customer reports a fault:". It may be empty.
    pub heading: String,
    pub steps: Vec<String>,
}

/// The item's text, and whether it is numbered.
fn item(line: &str) -> Option<(&str, bool)> {
    let line = line.strip_prefix("Step ").unwrap_or(line);
    let after_digits = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_numbered = after_digits.len() < line.len();
    let marks: &[char] = if is_numbered { &['.', ')', ':'] } else { &['-', '*', '•'] };
    Some((after_digits.strip_prefix(marks)?.strip_prefix(' ')?.trim(), is_numbered))
}

/// Bullets and prose may as well offer a choice of jobs, so they count only where they speak of an order.
pub(crate) fn procedures(instructions: &str, labels: &[String]) -> Vec<Procedure> {
    let (mut found, mut prose) = (Vec::new(), String::new());
    let mut lines = instructions.lines().peekable();
    while let Some(line) = lines.next() {
        let Some((first, is_numbered)) = item(line.trim()) else {
            if line.trim().is_empty() && !prose.ends_with(':') {
                found.extend(of_prose(&std::mem::take(&mut prose), labels));
            }
            prose = format!("{prose} {line}").trim().to_owned();
            continue;
        };
        let mut steps = vec![first.to_owned()];
        let goes_on = |line: &&str| match item(line.trim()) {
            Some((_, is_too)) => is_too == is_numbered && !line.trim().starts_with("1. "),
            None => line.starts_with(' ') || line.trim().is_empty(),
        };
        while let Some(line) = lines.next_if(goes_on) {
            match (item(line.trim()), steps.last_mut()) {
                (Some((text, _)), _) => steps.push(text.to_owned()),
                (None, Some(last)) => *last = format!("{last} {}", line.trim()).trim().to_owned(),
                (None, None) => {}
            }
        }
        let heading = std::mem::take(&mut prose).rsplit(". ").next().unwrap_or_default().to_owned();
        let has_an_occasion = super::opening(&words(&heading), "when|whenever|for|to|if").is_some();
        if is_numbered
            || has_an_occasion
            || mentions(&words(&format!("{heading} {}", steps.join(" "))), SEQUENCE)
        {
            found.push(Procedure { heading, steps });
        }
    }
    found.extend(of_prose(&prose, labels));
    found
}

/// A sentence that opens with an occasion starts a procedure of its own.
fn of_prose(paragraph: &str, labels: &[String]) -> Vec<Procedure> {
    let mut found: Vec<Procedure> = Vec::new();
    let mut is_new_sentence = true;
    for clause in clauses(paragraph, labels) {
        let is_occasion = !clause.asks() && super::opening(&clause.words, "when|whenever|for|to").is_some();
        let goes_on = !is_occasion
            && (!is_new_sentence || mentions(&clause.words, SEQUENCE) || clause.has_a_condition());
        is_new_sentence = clause.text.ends_with('.');
        match found.last_mut().filter(|_| goes_on).map(|procedure| &mut procedure.steps) {
            Some(steps) => {
                match steps.last_mut().filter(|last| clauses(last, labels).iter().all(|own| !own.asks())) {
                    Some(condition) => *condition = format!("{condition} {}", clause.text),
                    None => steps.push(clause.text),
                }
            }
            None if clause.asks() => {
                found.push(Procedure { heading: String::new(), steps: vec![clause.text] })
            }
            None => found.push(Procedure { heading: clause.text, steps: Vec::new() }),
        }
    }
    found.retain(|procedure| procedure.steps.len() > 1);
    found
}
