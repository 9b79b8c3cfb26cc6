//! A request and a tool, each reduced to what can be compared.

use crate::ability::{Ability, Shape};
use crate::english::{
    Aim, Clause, DAYS, Job, MONTHS, Mood, Token, Verb, among, concepts, content, is_slip_for, mentions, stem,
    stems, tokens, words,
};
use std::collections::BTreeSet;

const MOST_WISH_WORDS: usize = 20;
const MOST_RESPELT: usize = 60;
const MOST_TOOL_WORDS: usize = 40;
/// A longer list would drown the description.
const MOST_INPUTS_TOLD: usize = 4;
const ENDING: &str = "can't|cannot|won't|not|no|stop|doesn't|don't|off|out|lost|stolen|leaving|left|longer|rid|\
    isn't|aren't|drop|quit|cancel|cancelled|cancellation|removal|removed|deleted|resigned|last day";

pub(super) struct Wish {
    pub text: String,
    /// Without its names, numbers and dates, which say nothing of the job.
    pub words: Vec<String>,
    pub stems: BTreeSet<String>,
    pub concepts: BTreeSet<usize>,
    pub verb: Verb,
    /// The last telling word of the verb's object.
    pub object: Option<String>,
    /// It has a command or a question.
    pub is_asked: bool,
    pub is_about_the_job: bool,
    /// Why no tool may be started.
    pub only_talks: Option<&'static str>,
    pub speaks_of_ending: bool,
    pub has_date: bool,
    pub has_number: bool,
    /// It has a name, a number or a date.
    pub has_values: bool,
}

/// With its slips for the tools' words put right, since the model makes nothing of a misspelt word.
fn respelt(text: &str, tools: &[Profile<'_>]) -> String {
    let mut right = text.to_owned();
    for token in tokens(text).iter().take(MOST_RESPELT).rev() {
        let (word, stem) = (token.word(), stem(token.word()));
        let meant = tools.iter().flat_map(|tool| &tool.words).find(|own| is_slip_for(word, own));
        // "Contact" is no slip for "contract".
        let is_known = tools.iter().any(|tool| tool.stems.contains(&stem)) || !concepts(&[stem]).is_empty();
        if let Some(meant) = meant.filter(|_| !is_known) {
            let place = token.start..token.end;
            right.replace_range(place.clone(), &text[place].replacen(token.text, meant, 1));
        }
    }
    right
}

impl Wish {
    pub fn of(clauses: &[Clause], tools: &[Profile<'_>]) -> Self {
        let text = clauses.iter().map(|clause| clause.text.as_str()).collect::<Vec<_>>().join(" ");
        let text = respelt(&text, tools);
        let tokens = tokens(&text);
        let is_day = |token: &Token<'_>| among(DAYS, token.word()) || among(MONTHS, token.word());
        let is_value = |at: usize| {
            let (token, opens) =
                (&tokens[at], at == 0 || tokens[at - 1].mark.is_some_and(|mark| mark != ','));
            let is_name = !opens
                && token.is_capitalised()
                && token.text.contains(char::is_lowercase)
                && !token.is_quoted;
            token.has_digit() && !token.is_quoted || token.text.contains('@') || is_day(token) || is_name
        };
        let kept = (0..tokens.len()).filter(|at| !is_value(*at));
        let gist = kept.map(|at| &text[tokens[at].start..tokens[at].end]).collect::<Vec<_>>().join(" ");
        // In "Anything on Monday? Could you get him in?" the question only leads up to the command.
        let is_command = |clause: &Clause| clause.mood == Mood::Command;
        let ends_in_a_command = clauses.iter().rfind(|clause| clause.asks()).is_some_and(is_command);
        let leading = clauses.iter().filter(|clause| !ends_in_a_command || clause.mood != Mood::LookUp);
        let mut verbs = leading.filter_map(|clause| clause.verb.as_ref());
        let verb = verbs.clone().rfind(|verb| !verb.is_only(&[Aim::Any])).or(verbs.next_back());
        let verb = verb.cloned().unwrap_or_default();
        let mut telling = content(&gist);
        telling.truncate(MOST_WISH_WORDS);
        let has = |mood| clauses.iter().any(|clause| clause.mood == mood);
        let is_asked = has(Mood::Command) || has(Mood::LookUp);
        let is_quantity = |token: &Token<'_>| {
            let is_figure = token.text.chars().all(|c| c.is_ascii_digit() || "$€£.,".contains(c));
            token.has_digit()
                && is_figure
                && (token.text.len() < 4 || token.text.contains(|c: char| !c.is_ascii_digit()))
        };
        Self {
            has_values: (0..tokens.len()).any(is_value),
            object: verb.object.iter().rfind(|word| telling.contains(word)).cloned(),
            stems: content(&text).iter().map(|word| stem(word)).collect(),
            concepts: concepts(&stems(&text)),
            is_about_the_job: has(Mood::AboutTheJob) && !is_asked,
            only_talks: match () {
                () if is_asked => None,
                () if has(Mood::Negated) => Some("The request says what not to do."),
                () if has(Mood::Aside) => Some("The message tells of a job, and asks for none."),
                () => None,
            },
            speaks_of_ending: verb.may(Aim::Remove) || mentions(&words(&text), ENDING),
            has_date: tokens.iter().any(|token| {
                is_day(token)
                    || token.has_digit()
                        && token.text.matches(['/', '-']).count() == 2
                        && !token.text.contains(char::is_alphabetic)
            }),
            has_number: tokens.iter().any(is_quantity),
            is_asked,
            words: telling,
            verb,
            text: text.clone(),
        }
    }

    /// It has this word of a tool's, a synonym or a misspelling.
    pub fn says(&self, word: &str) -> bool {
        let stem = stem(word);
        self.stems.contains(&stem)
            || self.words.iter().any(|own| is_slip_for(own, word))
            || !concepts(&[stem]).is_disjoint(&self.concepts)
    }
}

pub(super) struct Profile<'a> {
    pub tool: &'a Ability,
    pub job: Job,
    /// Its name, description and inputs, in the form that the embedding model was taught on.
    pub summary: String,
    pub name: Vec<String>,
    pub words: Vec<String>,
    pub stems: BTreeSet<String>,
    pub concepts: BTreeSet<usize>,
}

impl<'a> Profile<'a> {
    pub fn of(tool: &'a Ability) -> Self {
        // What a description rules out must not attract.
        let rules_out = |sentence: &&str| {
            mentions(&words(sentence), "do not use|don't use|not for|never use|does not|doesn't|cannot")
        };
        let kept: Vec<&str> =
            tool.description.split_inclusive(['.', ';']).filter(|part| !rules_out(part)).collect();
        let (name, description) = (words(&tool.name).join(" "), kept.concat());
        let inputs: Vec<String> = tool.slots.iter().map(|slot| slot.label()).collect();
        let all = format!(
            "{name} . {description} . {} . {} . {}",
            inputs.join(" "),
            tool.outputs.join(" "),
            tool.context
        );
        let telling = content(&all);
        // "Raise a PO" for "Create purchase order".
        let initials: String =
            words(&tool.name).iter().skip(1).filter_map(|word| word.chars().next()).collect();
        let initials = Some(initials).filter(|initials| initials.len() > 1);
        Self {
            tool,
            job: Job::of(&tool.name, &description),
            summary: match inputs.is_empty() {
                true => format!("{name}: {description}"),
                false => format!(
                    "{name}: {description} ({})",
                    inputs[..inputs.len().min(MOST_INPUTS_TOLD)].join(", ")
                ),
            },
            name: content(&name),
            stems: telling.iter().chain(&initials).map(|word| stem(word)).collect(),
            words: telling.into_iter().take(MOST_TOOL_WORDS).collect(),
            concepts: concepts(&stems(&all)),
        }
    }

    /// The request has every word of its own name, which its server's is no part of.
    pub fn is_named_in(&self, wish: &Wish) -> bool {
        let own = content(self.tool.name.rsplit("__").next().unwrap_or_default());
        own.len() > 1 && own.iter().all(|word| wish.stems.contains(&stem(word)))
    }

    pub fn takes(&self, shape: Shape) -> bool {
        self.tool.slots.iter().any(|slot| slot.shape == shape)
    }

    /// It has this word, a synonym, or the word that this is a misspelling of.
    pub fn knows(&self, word: &str) -> bool {
        let stem = stem(word);
        self.stems.contains(&stem)
            || self.words.iter().any(|own| is_slip_for(word, own))
            || !concepts(&[stem]).is_disjoint(&self.concepts)
    }
}
