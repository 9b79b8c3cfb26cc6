//! What a page says about a press: that it worked, was refused, or broke.
//!
//! Only fresh text counts. A wrong "refused" would let a filed row be filed again, so words alone
//! must be unmistakable, and anything doubtful is left as trouble.

use crate::page::{Node, Observation, Role, Tone};

/// Say that the input was refused, wherever they stand.
const REFUSALS: &[&str] = &[
    "rejected",
    "declined",
    "refused",
    "denied",
    "invalid",
    "incorrect",
    "not valid",
    "not a valid",
    "not saved",
    "not submitted",
    "not accepted",
    "not created",
    "not filed",
    "not sent",
    "not recorded",
    "not be saved",
    "not be submitted",
    "not be created",
    "not be filed",
    "not be accepted",
    "not be processed",
    "not been saved",
    "not been submitted",
    "not been created",
    "not allowed",
    "not eligible",
    "not recognised",
    "not recognized",
    "not registered",
    "not covered",
    "not found",
    "does not exist",
    "already exists",
    "already been",
    "already filed",
    "already registered",
    "already submitted",
    "already in use",
    "already has",
    "correct the",
    "fix the",
    "validation failed",
    "validation error",
    "nothing was saved",
    "out of warranty",
];
/// Say so only beside the form that was sent, or in the look of an error.
const OBJECTIONS: &[&str] = &[
    "required",
    "must",
    "cannot",
    "can't",
    "exceeds",
    "too long",
    "too short",
    "too high",
    "too low",
    "too large",
    "too many",
    "missing",
    "expired",
    "unknown",
    "duplicate",
    "wrong",
    "please enter",
    "please select",
    "please choose",
    "please fill",
    "please provide",
    "enter a valid",
    "error",
    "errors",
    "failed",
    "sorry",
    "unable",
    "could not",
    "no such",
    "at least",
    "at most",
    "already",
];
/// Say that the site broke, which leaves open whether it saved first.
const BREAKDOWNS: &[&str] = &[
    "went wrong",
    "server error",
    "internal error",
    "unexpected error",
    "unknown error",
    "error occurred",
    "error has occurred",
    "exception",
    "timed out",
    "timeout",
    "network error",
    "network problem",
    "failed to fetch",
    "connection lost",
    "unavailable",
    "bad gateway",
    "try again later",
    "traceback",
    "may have been",
    "may not have",
    "could not confirm",
    "confirmation email",
    "confirmation e-mail",
];
const SUCCESSES: &[&str] = &[
    "success",
    "successful",
    "successfully",
    "saved",
    "submitted",
    "created",
    "added",
    "received",
    "recorded",
    "filed",
    "registered",
    "updated",
    "changed",
    "deleted",
    "removed",
    "approved",
    "accepted",
    "confirmed",
    "completed",
    "sent",
    "placed",
    "booked",
    "lodged",
    "logged",
    "posted",
    "uploaded",
    "imported",
    "paid",
    "queued",
    "stored",
    "done",
    "thank you",
    "thanks",
];
const NEGATIONS: &[&str] = &[
    "not", "no", "never", "nothing", "already", "cannot", "can't", "couldn't", "wasn't", "be", "unable", "if",
];

const LONGEST_SENTENCE: usize = 300;
const LONGEST_REPORT: usize = 600;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Signs {
    pub success: Option<String>,
    /// The site refused the input, in these words.
    pub refusal: Option<String>,
    /// Something looks wrong, but the input may have been taken.
    pub trouble: Option<String>,
}

/// `form_remains`: the fields that were sent are still on the page. `echoes` are the row's own
/// values, whose words say nothing about the outcome.
pub fn read(page: &Observation, form_remains: bool, echoes: &[&str]) -> Signs {
    let (mut successes, mut refusals, mut troubles) = (Vec::new(), Vec::new(), Vec::new());
    let mut may_be_saved = false;
    let is_bare_page = !page.nodes.iter().any(|node| node.role == Role::Table || node.role.is_field());
    for node in page.nodes.iter().filter(|node| node.fresh && is_statement(page, node)) {
        let words = words_of(&node.name, echoes);
        let looks_bad = node.tone == Some(Tone::Error);
        let stands_out = node.role != Role::Text || is_bare_page || form_remains || looks_bad;
        let refuses = says(&words, REFUSALS) && stands_out;
        let objects = says(&words, OBJECTIONS) && (form_remains || looks_bad) || looks_bad && form_remains;
        let affirms = affirms(&words) || node.tone == Some(Tone::Success);
        if affirms && !refuses && !looks_bad {
            successes.push(node.name.as_str());
        } else if affirms || says(&words, BREAKDOWNS) && stands_out {
            troubles.push(node.name.as_str());
            may_be_saved = true;
        } else if refuses || objects {
            refusals.push(node.name.as_str());
        } else if looks_bad || stands_out && says(&words, &["error", "failed", "sorry"]) {
            troubles.push(node.name.as_str());
        }
    }
    if !successes.is_empty() || may_be_saved && !form_remains {
        troubles.append(&mut refusals);
    }
    Signs { success: report(&successes), refusal: report(&refusals), trouble: report(&troubles) }
}

/// Fresh words that say something failed.
pub fn failure_message(page: &Observation) -> Option<String> {
    let signs = read(page, page.nodes.iter().any(|node| node.role.is_field() && !node.fresh), &[]);
    signs.refusal.or(signs.trouble)
}

/// Fresh words that say something worked.
pub fn success_message(page: &Observation) -> Option<String> {
    read(page, false, &[]).success
}

/// A sentence addressed to the person, and not a record in a table or an entry in a menu.
fn is_statement(page: &Observation, node: &Node) -> bool {
    let is_data = || {
        page.ancestors(node).any(|above| matches!(above.role, Role::Table | Role::Navigation | Role::Menu))
    };
    match node.role {
        Role::Message => !node.name.is_empty() && (!is_data() || is_sentence(&node.name)),
        Role::Heading | Role::Text => node.name.len() <= LONGEST_SENTENCE && !is_data(),
        _ => false,
    }
}

/// Longer than a status badge such as "Rejected" or "Past due".
fn is_sentence(text: &str) -> bool {
    text.split_whitespace().count() > 2
}

/// Lower-case words with a space on either side of each, and a `|` between clauses.
fn words_of(text: &str, echoes: &[&str]) -> String {
    let mut text = text.replace('’', "'");
    for echo in echoes {
        text = text.replace(echo, " ");
    }
    let clauses = text.to_lowercase().replace(['.', ',', ';', '!', '?'], " | ").replace(" but ", " | ");
    let words = clauses
        .split(|c: char| !c.is_alphanumeric() && c != '\'' && c != '|')
        .filter(|word| !word.is_empty());
    format!(" {} ", words.collect::<Vec<_>>().join(" "))
}

fn says(words: &str, phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| words.contains(&format!(" {phrase} ")))
}

/// Some clause reports a success: it opens with one, or has one with nothing against it.
fn affirms(words: &str) -> bool {
    words.split('|').any(|clause| {
        let found = SUCCESSES.iter().filter_map(|phrase| clause.find(&format!(" {phrase} "))).min();
        let is_negated = |start: usize| clause[..start].split(' ').any(|word| NEGATIONS.contains(&word));
        found.is_some_and(|start| !is_negated(start) && !says(clause, REFUSALS) && !says(clause, OBJECTIONS))
            || [" saved ", " success "].iter().any(|opening| clause.starts_with(opening))
    })
}

fn report(texts: &[&str]) -> Option<String> {
    let mut kept: Vec<&str> = Vec::new();
    for text in texts {
        if !kept.iter().any(|earlier| earlier.contains(text)) {
            kept.push(text);
        }
    }
    (!kept.is_empty()).then(|| kept.join(" ").chars().take(LONGEST_REPORT).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, PartialEq)]
    enum Reading {
        Success,
        Refusal,
        Trouble,
        Nothing,
    }

    fn reading(texts: &[(Role, Option<Tone>, &str)], form_remains: bool) -> Reading {
        let node = |&(role, tone, name): &(Role, Option<Tone>, &str)| Node {
            role,
            tone,
            name: name.to_owned(),
            fresh: true,
            ..Node::default()
        };
        let page = Observation { nodes: texts.iter().map(node).collect(), ..Observation::default() };
        match read(&page, form_remains, &["Screen invalid, rejected by QA"]) {
            Signs { refusal: Some(_), .. } => Reading::Refusal,
            Signs { success: Some(_), .. } => Reading::Success,
            Signs { trouble: Some(_), .. } => Reading::Trouble,
            _ => Reading::Nothing,
        }
    }

    const ERROR: Option<Tone> = Some(Tone::Error);

    #[test]
    fn refusals_are_told_from_successes() {
        for (role, tone, text, form_remains, expected) in [
            (Role::Message, ERROR, "Unit is out of cover", true, Reading::Refusal),
            (Role::Message, None, "Date is invalid", true, Reading::Refusal),
            (Role::Text, None, "Amount must be under 500", true, Reading::Refusal),
            (Role::Text, None, "This serial has already been filed as WC-1001", false, Reading::Refusal),
            (Role::Heading, None, "Your claim could not be saved", false, Reading::Refusal),
            (Role::Message, ERROR, "Claims must be filed within 30 days", true, Reading::Refusal),
            (Role::Message, None, "Claim WC-1042 was created", true, Reading::Success),
            (Role::Message, None, "Saved. You must return the unit within 14 days.", true, Reading::Success),
            (Role::Text, None, "Goods must be returned within 14 days", false, Reading::Nothing),
            (Role::Text, None, "Screen invalid, rejected by QA", false, Reading::Nothing),
            (Role::Message, None, "Date received must be in the past", true, Reading::Refusal),
            (Role::Heading, None, "The claim you submitted was rejected", false, Reading::Refusal),
            (Role::Message, ERROR, "Claim saved but the photo is invalid", true, Reading::Trouble),
            (Role::Message, ERROR, "Something went wrong", true, Reading::Trouble),
            (Role::Message, ERROR, "3 invoices are overdue", false, Reading::Trouble),
        ] {
            assert_eq!(reading(&[(role, tone, text)], form_remains), expected, "{text}");
        }
    }

    #[test]
    fn an_error_beside_a_success_is_no_refusal() {
        let texts = [
            (Role::Heading, None, "Claim received"),
            (Role::Message, ERROR, "Your password is invalid soon"),
        ];
        assert_eq!(reading(&texts, false), Reading::Success);
    }
}
