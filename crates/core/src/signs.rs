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
    "edited ok",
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
    "gespeichert",
    "erfolgreich",
    "enregistré",
    "enregistrée",
    "succès",
    "guardado",
    "éxito",
    "opgeslagen",
    "salvato",
];
const NEGATIONS: &[&str] = &[
    "not", "no", "never", "nothing", "already", "cannot", "can't", "couldn't", "wasn't", "be", "unable", "if",
];

/// Make a refusal only a possibility: "it may be declined".
const HEDGES: &[&str] = &["may", "might", "will be", "would", "if"];

/// A page with no more statements than this, one of them in red, is an error page.
const MOST_ON_AN_ERROR_PAGE: usize = 3;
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

/// What has become of the fields that were sent.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Gone,
    Blank,
    StillFilled,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Sign {
    Success,
    Refusal,
    /// A breakdown, or good and bad news in one breath.
    Doubt,
    /// It looks bad, and says nothing more.
    Unease,
}

struct Setting {
    form: Form,
    /// The page has no table and no field, so its few words are all about the press.
    is_bare: bool,
}

/// `echoes` are the row's own values, whose words say nothing about the outcome.
pub fn read(page: &Observation, form: Form, echoes: &[&str]) -> Signs {
    let is_bare = !page.nodes.iter().any(|node| node.role == Role::Table || node.role.is_field());
    let fresh = page.nodes.iter().filter(|node| node.fresh && is_statement(page, node));
    let statements: Vec<(&Node, String)> = fresh.map(|node| (node, words_of(&node.name, echoes))).collect();
    let setting = Setting { form, is_bare };
    let mut signs: Vec<(Sign, &str)> = statements
        .iter()
        .filter_map(|(node, words)| Some((sign_of(node, words, &setting)?, node.name.as_str())))
        .collect();
    let has = |wanted: Sign| signs.iter().any(|(sign, _)| *sign == wanted);
    let all_words: String = statements.iter().map(|(_, words)| words.trim_end()).collect();
    let may_be_saved =
        has(Sign::Success) || has(Sign::Doubt) && form == Form::Gone || gives_a_reference(&all_words);
    let is_only_an_error = is_bare && statements.len() <= MOST_ON_AN_ERROR_PAGE && !has(Sign::Doubt);
    for (sign, text) in &mut signs {
        let looks_bad =
            || statements.iter().any(|(node, _)| node.name == *text && node.tone == Some(Tone::Error));
        *sign = match *sign {
            Sign::Refusal if may_be_saved => Sign::Doubt,
            Sign::Unease if is_only_an_error && !may_be_saved && looks_bad() => Sign::Refusal,
            sign => sign,
        };
    }
    let said = |wanted: &[Sign]| {
        report(signs.iter().filter(|(sign, _)| wanted.contains(sign)).map(|(_, text)| *text))
    };
    Signs {
        success: said(&[Sign::Success]),
        refusal: said(&[Sign::Refusal]),
        trouble: said(&[Sign::Doubt, Sign::Unease]),
    }
}

fn sign_of(node: &Node, words: &str, setting: &Setting) -> Option<Sign> {
    let (looks_bad, form_remains) = (node.tone == Some(Tone::Error), setting.form != Form::Gone);
    let stands_out = node.role != Role::Text || setting.is_bare || form_remains || looks_bad;
    let is_certain = looks_bad || !says(words, HEDGES);
    let refuses = says(words, REFUSALS) && stands_out && is_certain;
    let objects = says(words, OBJECTIONS) && (form_remains || looks_bad) && is_certain
        || looks_bad && form_remains
        || node.kind == "alert"
            && setting.form == Form::StillFilled
            && !words.contains(|c: char| c.is_ascii_digit());
    let affirms = affirms(words) || node.tone == Some(Tone::Success);
    if affirms && !refuses && !looks_bad {
        Some(Sign::Success)
    } else if affirms || says(words, BREAKDOWNS) && stands_out {
        Some(Sign::Doubt)
    } else if refuses || objects {
        let is_only_a_warning =
            node.tone == Some(Tone::Warning) && setting.form != Form::StillFilled && !refuses;
        Some(if is_only_a_warning { Sign::Unease } else { Sign::Refusal })
    } else {
        (looks_bad || stands_out && says(words, &["error", "failed", "sorry"])).then_some(Sign::Unease)
    }
}

/// "Claim number: WC-9" tells of a new record, unless it is an error's number or an older record's.
fn gives_a_reference(words: &str) -> bool {
    const NAMES: [&str; 7] = ["number", "no", "reference", "ref", "id", "confirmation", "receipt"];
    const OTHERS: &[&str] =
        &["error", "request", "trace", "incident", "support", "serial", "phone", "account", "invalid"];
    let list: Vec<&str> = words.split(' ').filter(|word| !matches!(*word, "" | "|" | "is")).collect();
    let has_digit = |word: &&str| word.contains(|c: char| c.is_ascii_digit());
    let names_one = |at: usize| {
        let code = &list[at + 1..list.len().min(at + 3)];
        let is_code = code.first().is_some_and(has_digit)
            || code.iter().any(has_digit)
                && code[0].len() <= 4
                && !says(&format!(" {} ", code[0]), OBJECTIONS);
        NAMES.contains(&list[at]) && is_code && !list[..at].last().is_some_and(|owner| OTHERS.contains(owner))
    };
    !says(&format!("{words} "), &["already", "existing", "duplicate"]) && (0..list.len()).any(names_one)
}

/// All that the page has newly said, for an answer that is known to be a refusal.
pub fn fresh_words(page: &Observation) -> Option<String> {
    report(
        page.nodes
            .iter()
            .filter(|node| node.fresh && is_statement(page, node))
            .map(|node| node.name.as_str()),
    )
}

/// Fresh words that say something failed.
pub fn failure_message(page: &Observation) -> Option<String> {
    let form_remains = page.nodes.iter().any(|node| node.role.is_field() && !node.fresh);
    let signs = read(page, if form_remains { Form::Blank } else { Form::Gone }, &[]);
    signs.refusal.or(signs.trouble)
}

/// Fresh words that say something worked.
pub fn success_message(page: &Observation) -> Option<String> {
    read(page, Form::Gone, &[]).success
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

fn report<'a>(texts: impl Iterator<Item = &'a str>) -> Option<String> {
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
        match read(
            &page,
            if form_remains { Form::Blank } else { Form::Gone },
            &["Screen invalid, rejected by QA"],
        ) {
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
            (Role::Message, ERROR, "This unit was sold by another dealer", false, Reading::Refusal),
            (
                Role::Message,
                Some(Tone::Warning),
                "The cover has expired, so it may be declined",
                false,
                Reading::Nothing,
            ),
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

    #[test]
    fn an_error_beside_a_new_reference_is_no_refusal() {
        let beside = |text| {
            reading(&[(Role::Text, None, text), (Role::Message, ERROR, "Your password has expired")], true)
        };
        assert_eq!(beside("Claim number: WC-9"), Reading::Trouble);
        assert_eq!(beside("Your reference is 88231."), Reading::Trouble);
        assert_eq!(beside("Error reference: 8f3a"), Reading::Refusal);
        assert_eq!(beside("The number must have 8 digits"), Reading::Refusal);
    }
}
