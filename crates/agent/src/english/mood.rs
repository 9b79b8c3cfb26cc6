//! Whether a clause asks for a job, forbids it, or only talks about it.

use super::{Aim, Verb, among, mentions, opening, words};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mood {
    Command,
    /// It wants to be told something.
    LookUp,
    /// It tells of a need, or gives values.
    Statement,
    Negated,
    /// It asks how the job goes, or whether to do it.
    AboutTheJob,
    /// It says that the job has been done, or will be later.
    Aside,
}

const LEAD_INS: &str = "please|pls|plz|kindly|hi|hey|hello|ok|okay|now|also|just|then|and|so|but|first|firstly|next|\
    finally|lastly|afterwards|after that|actually|quickly|always|maybe|hi there|good morning|yes|oh|can you|could you|\
    would you|will you|can u|can i|could i|may i|can we|could we|can someone|could someone|can somebody|would you mind|\
    are you able to|i need to|we need to|i'd like to|we'd like to|i would like to|i want to|we want to|i have to|\
    we have to|i need you to|i want you to|i'd like you to|need to|want to|would like to|go ahead and|let|it time to|\
    time to|help me|don't forget to|do not forget to|remember to|be sure to|make sure to|make sure you|try to|\
    you should|you must|we should|we must|why don't you|any chance you could|any chance you can|\
    is there any way you could|is there any way you can|would it be possible to|do you think you could|\
    i was wondering if you could|wondering if you could|i wonder if you could|i'm trying to|i'm looking to|\
    when you get a chance|when you have a moment|could you possibly|we want you to|someone needs to|got to|gotta|\
    how about|we'd better|i'd better|do you mind|could u|can anyone|can anybody|could somebody|morning";
const NEGATIONS: &str = "don't|dont|do not|never|no need|not|hold off|stop|wait|skip|avoid|refrain|forget|nevermind|\
    no longer|please don't|under no|on no account|without|there no need|there is no need|no don't|leave it|scratch that";
const REFUSALS: &str = "no need to|no need for|don't want to|do not want to|don't want you|do not want you|don't need|\
    do not need|dont need|don't want a|don't want the|won't need|won't be needing|no longer need|no longer want to|\
    not needed|not necessary|isn't needed|isn't necessary|shouldn't|should not|mustn't|must not|rather not|\
    rather you didn't|decided not|decided against|not to|not going to|never mind|changed my mind|hold off|not ready to|\
    not asking|not looking to|nobody should|no one should";
const ABOUT: &str = "how do|how does|how can|how would|how should|how to|how is a|how is the process|how are|\
    how long does|how long will it take to|how long it takes|how often|what happens|what would happen|what will happen|\
    what if|what do i need|what do you need|what information|what info|what details do|what documents|what does it mean|\
    what is the process|what the process|what is the policy|what the policy|what our policy|what is our policy|\
    what the procedure|what is the procedure|what are the steps|what are the rules|what the difference|\
    what is the difference|what involved|what is involved|who is allowed|who can|who approves|who is responsible|\
    am i allowed|are we allowed|is it possible|is it safe|is it ok|is it okay|\
    when should|do i have to|do i need to|do we have to|do we need to|why would|why do|why does|explain|\
    wondering how|curious how|curious about|hypothetically|what can you|which tool|teach me|walk me through|\
    thinking about|thinking of|policy on|rules on|rules for|rules about";
const ASIDES: &str = "i already|we already|i've already|we've already|have already|has already|already been|\
    thanks for|thank you for|myself|i might|we might|i'll do|maybe later|may need to|might need to|nothing to do|no action";
const ASKING_WORDS: &str = "what whats who whose whom where wheres when which how why";
const AUXILIARIES: &str = "is are was were has have did does do will would can could isn't hasn't didn't any";
const WONDERING: &str =
    "know|wondering|i wonder|i'm wondering|i was wondering|do you know|any idea|status|remind me what";
const YES: &str = "yes y yeah yep yup sure ok okay correct right confirm confirmed proceed continue ahead";
const NO: &str = "no n nope cancel stop abort don't dont not never nevermind forget wrong skip quit";
const COURTESIES: &str = "please go on it do that is all thanks thank you mind looks good fine now";

/// How many of the first words are only politeness.
pub(super) fn lead_in(words: &[String]) -> usize {
    let mut at = 0;
    while let Some(length) =
        opening(&words[at..], LEAD_INS).filter(|_| opening(&words[at..], "let me know").is_none())
    {
        at += length;
    }
    at
}

pub(super) fn opens_a_question(words: &[String]) -> bool {
    let word = |at: usize| words.get(at).map_or("", String::as_str);
    match word(0) {
        "when" => among(AUXILIARIES, word(1)) || word(1) == "should",
        "do" | "have" => among("we i you they any", word(1)),
        first => {
            among(ASKING_WORDS, first) || among(AUXILIARIES, first) || opening(words, WONDERING).is_some()
        }
    }
}

pub(super) fn opens_a_negation(words: &[String]) -> bool {
    // "Stop the newsletter" is a job, and "not working" a complaint.
    let next = words.get(1).map_or("", String::as_str);
    match words.first().map_or("", String::as_str) {
        "stop" | "wait" | "forget" => among(" it that about", next),
        "not" => among("yet now to", next) || Verb::opening(&words[1..]).is_some(),
        "never" => !next.ends_with("ed") && next != "got",
        _ => {
            opening(words, NEGATIONS).is_some()
                && !among(
                    "know have remember understand see think",
                    words.get(1 + usize::from(next == "not")).map_or("", String::as_str),
                )
        }
    }
}

/// "I no longer need the room" is a reason to cancel it, whereas "I no longer need to book" forbids.
pub(super) fn gives_up(words: &[String]) -> bool {
    mentions(words, "no longer|anymore|any more|after all|won't be needing|won't need")
        && mentions(words, REFUSALS)
        && !mentions(words, "to|you|cancel|cancelled|deleted|removed")
}

impl Mood {
    pub(super) fn of(words: &[String], verb: Option<&Verb>, has_question_mark: bool) -> Self {
        let (lead, rest) = words.split_at(lead_in(words));
        let head = &words[..words.len().min(lead.len() + 8)];
        // What follows a command's verb is its own matter, as in "log that she decided not to buy".
        let is_free = verb.is_none_or(|verb| verb.may(Aim::Look));
        let is_how_much = mentions(head, "how are we|how are things|how are sales|how is it going");
        match verb {
            _ if opens_a_negation(rest) => Self::Negated,
            _ if opening(rest, "should i|should we|shall i|shall we").is_some() => Self::AboutTheJob,
            _ if mentions(lead, "can you actually") && has_question_mark => Self::AboutTheJob,
            _ if is_free && mentions(head, ABOUT) && !is_how_much => Self::AboutTheJob,
            None if opens_a_question(rest) => Self::LookUp,
            None if mentions(
                head,
                "update on|news on|news of|status of|status on|like to know|want to know",
            ) =>
            {
                Self::LookUp
            }
            None if gives_up(words) => Self::Statement,
            None if mentions(words, REFUSALS) => Self::Negated,
            None if mentions(words, ASIDES) => Self::Aside,
            None if has_question_mark && lead.is_empty() => Self::LookUp,
            None if lead.is_empty() || rest.is_empty() => Self::Statement,
            None if among(
                "hi hey hello morning ok okay so but and also just oh yes good actually now",
                &lead[lead.len() - 1],
            ) =>
            {
                Self::Statement
            }
            Some(verb) if verb.is_only(&[Aim::Look]) => Self::LookUp,
            _ => Self::Command,
        }
    }
}

/// A yes or a no with nothing else to it.
pub(crate) fn assent(text: &str) -> Option<bool> {
    let words = words(text);
    let has = |list| words.iter().any(|word| among(list, word));
    let is_bare = words.iter().all(|word| [YES, NO, COURTESIES].iter().any(|list| among(list, word)));
    let is_yes = has(YES) || mentions(&words, "go on|do it|please do|looks good");
    (is_bare && !text.contains('?') && (is_yes || has(NO))).then(|| !has(NO))
}
