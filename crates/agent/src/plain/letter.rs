//! Writes a mail from a plain step, such as "mail the claim number to the manager".

use super::{Errand, Task, result_of};
use crate::ability::{Ability, Kind};
use crate::english::{Clause, Mood, among, content, tokens, words};
use crate::inputs::{Fact, Form, Given, Givens, read, spans};
use crate::step::Briefing;
use crate::transcript::spelt;

/// The listed addresses whose own part the text names: "the manager" for manager@example.com.
fn named<'a>(text: &str, recipients: &'a [String]) -> Vec<&'a str> {
    let said = content(text);
    let is_named = |to: &&String| {
        to.split_once('@').is_some_and(|(own, _)| words(own).iter().any(|word| said.contains(word)))
    };
    recipients.iter().filter(is_named).map(String::as_str).collect()
}

pub(super) fn is_asked_for(clauses: &[Clause], recipients: &[String]) -> bool {
    let mut asking = clauses.iter().filter(|clause| clause.asks());
    let Some(clause) =
        asking.next().filter(|clause| clause.mood != Mood::AboutTheJob && asking.next().is_none())
    else {
        return false;
    };
    let verb = clause.verb.as_ref().map_or("", |verb| verb.word.as_str());
    let is_addressed = clause.text.contains('@') || !named(&clause.text, recipients).is_empty();
    let says_mail = clause.verb.iter().flat_map(|verb| &verb.object).any(|word| among("mail email", word));
    among("mail email e notify inform", verb)
        || among("send forward tell write message", verb) && (is_addressed || says_mail)
}

/// `facts` are those of this request, and those from before it.
pub(super) fn draft(
    briefing: &Briefing<'_>,
    errand: &Errand,
    task: &Task,
    tool: &Ability,
    facts: [&[Fact]; 2],
) -> Givens {
    let texts = [task.asked.as_str(), task.told.as_str()];
    let last = errand.calls(briefing).rfind(|(_, call)| call.tool_kind != Kind::Mail);
    let labelled = |name: &str| {
        let given = texts.iter().find_map(|text| {
            read(text, tool, briefing.today, &[]).swap_remove(name).filter(|given| !given.is_guess)
        })?;
        Some(with_facts(&spelt(&given.value), facts[0]))
    };
    let subject = labelled("subject").unwrap_or_else(|| {
        Given::said(
            last.map_or(format!("A message from {}", briefing.name), |(_, call)| {
                format!("{}: {}", briefing.name, call.tool)
            }),
            false,
        )
    });
    let dictated = || {
        texts
            .iter()
            .find_map(|text| dictated(text, &spelt(&subject.value)))
            .map(|text| with_facts(&text, facts[0]))
    };
    let chosen = |facts: &[Fact], is_guess| {
        // The newest call that has something of that name.
        let mut named: Vec<&Fact> = facts
            .iter()
            .filter(|fact| texts.iter().any(|text| fact.is_mentioned_in(&without_verb(text))))
            .collect();
        let from = named.first()?.from;
        named.retain(|fact| fact.from == from);
        let lines: Vec<String> =
            named.iter().map(|fact| format!("{}: {}", fact.label(), spelt(&fact.value))).collect();
        Some(Given { from, ..Given::said(lines.join("\n"), is_guess) })
    };
    let result = || {
        let (at, call) = last?;
        Some(Given {
            from: Some(at),
            ..Given::said(format!("{} is done. {}", call.tool, result_of(call, at)), false)
        })
    };
    let body = labelled("body")
        .or_else(dictated)
        .or_else(|| chosen(facts[0], false))
        .or_else(result)
        .or_else(|| chosen(facts[1], true));
    let to = texts.iter().find_map(|text| addressees(briefing, text, facts[0])).or_else(|| {
        match briefing.recipients {
            [only] if !only.starts_with('*') => Some(Given::said(only, true)),
            _ => None,
        }
    });
    [("to", to), ("subject", Some(subject)), ("body", body)]
        .into_iter()
        .filter_map(|(name, given)| Some((name.to_owned(), given?)))
        .collect()
}

/// "Email the number" does not ask for a result's `email`.
fn without_verb(text: &str) -> String {
    let kept = tokens(text)
        .into_iter()
        .filter(|token| !token.text.contains('@') && !among("mail email", token.word()));
    kept.map(|token| token.text).collect::<Vec<_>>().join(" ")
}

/// An address that a result gave is a guess, since whoever wrote that result chose it.
fn addressees(briefing: &Briefing<'_>, text: &str, facts: &[Fact]) -> Option<Given> {
    let text = text.split(" saying ").next().unwrap_or(text);
    let found = spans(text, &tokens(text), briefing.today);
    let written: Vec<&str> =
        found.iter().filter(|span| span.form == Form::Address).map(|span| span.text.as_str()).collect();
    if !written.is_empty() {
        return Some(Given::said(written.join(", "), false));
    }
    let after_to = text.rsplit_once(" to ").map(|(_, rest)| rest);
    if let [only] = named(after_to.unwrap_or(text), briefing.recipients)[..] {
        return Some(Given::said(
            only,
            after_to.is_none()
                && !words(text).iter().take(4).any(|word| only.starts_with(word.as_str()) && word.len() > 2),
        ));
    }
    let said = content(after_to.unwrap_or(text));
    let is_meant = |fact: &&Fact| {
        spelt(&fact.value).contains('@')
            && content(&fact.label()).iter().any(|word| said.contains(word) && word != "email")
    };
    facts.iter().find(is_meant).map(|fact| Given {
        value: fact.value.clone(),
        is_guess: true,
        from: fact.from,
    })
}

/// What stands in quotes, or after "saying" or "that".
fn dictated(text: &str, subject: &str) -> Option<String> {
    let tokens = tokens(text);
    let quoted = tokens.iter().find(|token| token.is_quoted && token.text != subject).map(|token| token.text);
    let opens = |at: &usize| {
        among("saying", tokens[*at].word())
            || *at > 1
                && (tokens[*at].word() == "that"
                    || tokens[*at].mark == Some(':') && tokens[*at].text.contains('@'))
    };
    let rest = (0..tokens.len()).find(opens).map(|at| text[tokens[at].end..].trim());
    quoted.or(rest).filter(|text| !text.is_empty()).map(str::to_owned)
}

/// With each {name} replaced by the output of that name. One that is left over makes it a guess.
fn with_facts(text: &str, facts: &[Fact]) -> Given {
    let (mut parts, mut given) = (text.split('{'), Given::said("", false));
    let mut filled = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part
            .split_once('}')
            .and_then(|(name, rest)| Some((facts.iter().find(|fact| fact.is_called(name))?, rest)))
        {
            Some((fact, rest)) => {
                filled += &(spelt(&fact.value) + rest);
                given.from = given.from.or(fact.from);
            }
            None => {
                filled += &format!("{{{part}");
                given.is_guess = true;
            }
        }
    }
    Given { value: filled.into(), ..given }
}
