//! What speaks against a tool, however near it is in meaning.

use super::profile::{Profile, Wish};
use crate::english::{Aim, Verb, among, mentions, stem, words};

/// It answers questions, so "how do I…" may be meant for it.
pub(super) fn explains(tool: &Profile<'_>) -> bool {
    let signs =
        "how to|article|articles|documentation|docs|knowledge|faq|handbook|questions|guides|manual|wiki";
    !tool.tool.writes && mentions(&words(&tool.summary), signs)
}

/// "The card was replaced last week" tells of the job, whereas "I need it replaced" asks for it.
fn is_told_as_done(wish: &Wish, tool: &Profile<'_>) -> bool {
    let said = words(&wish.text);
    let is_its_past = |pair: &[String]| {
        let is_its_verb =
            pair[1].ends_with("ed") && tool.name.iter().any(|word| stem(word) == stem(&pair[1]));
        is_its_verb
            && among("i we i've we've was were been already", &pair[0])
            && !among("received", &pair[1])
    };
    !wish.is_asked && said.windows(2).any(is_its_past)
}

/// The request asks for no job, or not now.
pub(super) fn bar(wish: &Wish, tool: &Profile<'_>) -> Option<String> {
    let why = match wish.only_talks {
        Some(why) => why,
        None if wish.is_about_the_job && !explains(tool) => {
            "The request asks about a job, and not for it to be done."
        }
        None if tool.tool.writes && is_told_as_done(wish, tool) => {
            "The message says that its job has been done."
        }
        None => return None,
    };
    Some(why.to_owned())
}

/// The request's verb is for another kind of job. Verbs have many senses, so a strong fit outweighs this.
pub(super) fn objection(wish: &Wish, tool: &Profile<'_>) -> Option<String> {
    let (verb, writes) = (&wish.verb, tool.tool.writes);
    let is_named = tool.name.contains(&verb.word)
        || verb.acts() && words(&tool.summary).contains(&format!("{}s", verb.word));
    // "Refund her" for "Issue credit note", and "reimburse her" for "…so that she is reimbursed".
    let mut nouns = (0..tool.name.len()).filter_map(|at| Verb::opening(&tool.name[at..]));
    let done = format!("{}ed", verb.word.trim_end_matches('e'));
    let is_its_outcome = verb.is_only(&[Aim::Own])
        && (tool.words.contains(&done) || nouns.any(|noun| verb.shares_a_line_with(&noun)));
    let does_it = verb.shares_a_line_with(&tool.job.0) || writes && (is_named || is_its_outcome);
    if writes && verb.is_only(&[Aim::Look]) && (verb.word.is_empty() || !does_it) {
        return Some("It changes something, and the request only asks to be told.".to_owned());
    }
    (verb.is_only(&[Aim::Remove, Aim::Own]) && !does_it)
        .then(|| format!("The request says \"{}\", which it does not do.", verb.word))
}
