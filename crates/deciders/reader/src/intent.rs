//! What the words on a control say that pressing it does.

use crate::words::{listed, plain};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Intent {
    /// Files something wherever it stands: "Save", "Approve".
    Decide,
    /// Files a form that has been filled, but opens one before that: "Create invoice".
    File,
    /// Moves a form on, and may be what files it: "Next", "OK".
    Advance,
    /// Searches, shows or leaves.
    Look,
    Unknown,
}

const DECIDE: &str = "save|approve|reject|decline|delete|remove|confirm|finish|finalise|finalize|publish|\
    authorise|authorize|commit|archive|void|mark|purchase now|buy|sign off|release|deactivate|activate";
const FILE: &str = "submit|send|create|file|lodge|place|pay|update|post|register|add|book|order now|raise|\
    issue|record|complete|upload|import|transfer|assign|enrol|enroll|request|log|insert|store|refund|\
    schedule|reserve|invite|subscribe|sign up|apply now|apply for|make";
const ADVANCE: &str = "next|continue|proceed|ok|okay|yes|done|accept|agree|i agree|apply|checkout|check out|\
    review|forward";
const LOOK: &str = "search|find|filter|look up|lookup|calculate|recalculate|compute|preview|view|show|hide|\
    open|refresh|reload|sort|expand|collapse|browse|back|go back|previous|prev|close|details|more|menu|help|\
    edit|clear|reset|download|export|print|track|check|validate|query|next page|load more|sign out|log out|\
    logout|log off|log in|log on|login|sign in|dismiss";
/// With one of these anywhere, even "Submit" or "Apply" only looks something up.
const LOOK_OBJECTS: &str = "search|filter|filters|query|lookup";

pub(crate) fn of(label: &str) -> Intent {
    let words = plain(&label.replace('&', " and "));
    if words.len() == 1 && words[0] == "cancel" {
        return Intent::Look;
    }
    if words.first().is_some_and(|word| word == "cancel") {
        return Intent::Decide;
    }
    if words.len() == 1 && words[0] == "submit" {
        return Intent::Decide;
    }
    if words.iter().any(|word| listed(LOOK_OBJECTS, word)) && words[0] != "save" {
        return Intent::Look;
    }
    // Only a verb counts: "Post" files something and "Latest post" does not.
    let verbs = (0..words.len()).filter(|&at| at == 0 || listed("and|yes|then|ok", &words[at - 1]));
    verbs.map(|at| of_verb(&words[at..])).min_by_key(|intent| *intent as u8).unwrap_or(Intent::Unknown)
}

fn of_verb(words: &[String]) -> Intent {
    let lists =
        [(DECIDE, Intent::Decide), (FILE, Intent::File), (ADVANCE, Intent::Advance), (LOOK, Intent::Look)];
    (1..=words.len().min(2))
        .rev()
        .find_map(|length| {
            let verb = words[..length].join(" ");
            lists.iter().find(|(list, _)| listed(list, &verb)).map(|(_, intent)| *intent)
        })
        .unwrap_or(Intent::Unknown)
}

/// The label's extra words make it another act than the one asked for: "Save draft" for "Save".
pub(crate) fn is_diverted(label: &str, asked: &str) -> bool {
    const OTHER_ACTS: &str = "draft|drafts|as|later|template|copy|duplicate|clone|preview|progress|search|filter|\
        favourite|favorite|favourites|favorites";
    let asked = plain(asked);
    plain(label).iter().skip(1).any(|word| listed(OTHER_ACTS, word) && !asked.contains(word))
}

/// "New claim", "Add part": as a link, it opens an empty form.
pub(crate) fn opens_new(label: &str) -> bool {
    crate::words::plain(label).first().is_some_and(|verb| crate::words::listed("add|new|create", verb))
}
