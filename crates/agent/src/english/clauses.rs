//! Cuts a request where a new sentence, command or question starts.

use super::mood::{gives_up, lead_in, opens_a_negation, opens_a_question};
use super::{Aim, Mood, Token, Verb, among, mentions, stem, tokens};

const JOINERS: &str = "and then but so also please";
const AFTER_A_VERB: &str = "a an the it me us him her them this that these those my our their his up out off if whether another some";
const AFTER_A_NOUN: &str = "number no id ref reference date status level is was has of code type name";
/// What follows one of these is a text to pass on, and not a request.
const QUOTING: &str =
    "saying message note notes comment comments reason description body subject summary text";
const CONDITIONS: &str = "if|unless|only when|only after|only once|provided that|providing|as long as|otherwise|assuming|subject to";
/// As stems.
const AWAITED: &str = "approv approval confirm agre sign authoris authoriz okay say said repli reply hear";
const WORDS_AHEAD: usize = 14;

#[derive(Debug, Clone)]
pub(crate) struct Clause {
    pub text: String,
    pub words: Vec<String>,
    pub mood: Mood,
    pub verb: Option<Verb>,
}

impl Clause {
    pub fn asks(&self) -> bool {
        matches!(self.mood, Mood::Command | Mood::LookUp | Mood::AboutTheJob)
    }

    /// It only asks to be told the result.
    pub fn wants_a_report(&self) -> bool {
        let rest = &self.words[lead_in(&self.words)..];
        let phrases = "tell me|let me know|give me the|show me the result|report back|tell the user|reply|respond|answer|confirm when|return the";
        super::opening(rest, phrases).is_some()
            && !self.text.contains(|c: char| c.is_ascii_digit() || c == '@')
    }

    pub fn has_a_condition(&self) -> bool {
        let is_courtesy = mentions(&self.words, "if you|if possible|if that ok|if so kind");
        let is_asking = matches!(self.mood, Mood::LookUp | Mood::AboutTheJob);
        // "Once Bob has approved it" waits for somebody, whereas "once it is filed" only gives the order.
        let time = self.words.iter().position(|word| among("once when after until soon", word));
        let waits = time.is_some_and(|at| self.words[at..].iter().any(|word| among(AWAITED, &stem(word))));
        !is_asking && !is_courtesy && (waits || mentions(&self.words, CONDITIONS))
    }
}

/// `labels` are the stems of inputs' names: after a comma, "order 7" gives a value and orders nothing.
pub(crate) fn clauses(text: &str, labels: &[String]) -> Vec<Clause> {
    let mut tokens = tokens(text);
    let opens_line = |token: &Token<'_>| {
        text[..token.start].trim_end_matches([' ', '\t']).chars().next_back().is_none_or(|c| c == '\n')
    };
    let is_numeral = |token: &Token<'_>| {
        token.text.len() < 3 && token.has_digit() && text[..token.end].ends_with(['.', ')'])
    };
    tokens.retain(|token| !(is_numeral(token) && opens_line(token)));
    let (mut starts, mut is_quoting) = (Vec::new(), false);
    for (at, token) in tokens.iter().enumerate() {
        let before = at.checked_sub(1).map(|before| &tokens[before]);
        let is_after =
            |marks: &str| before.and_then(|before| before.mark).is_some_and(|mark| marks.contains(mark));
        is_quoting &= !before.is_some_and(Token::ends_sentence) && token.word() != "then";
        let own: Vec<String> = words_of(&tokens[starts.last().copied().unwrap_or(0)..at]);
        let may_start =
            (is_after(",:") || among(JOINERS, token.word())) && lead_in(&own) < own.len() && !is_quoting;
        // "Do not refund it and close it" forbids both.
        let is_still_negated =
            token.word() == "and" && !is_after(",") && opens_a_negation(&own[lead_in(&own)..]);
        if before.is_none_or(Token::ends_sentence)
            || may_start && !is_still_negated && opens_a_clause(&tokens[at..], labels)
        {
            starts.push(at);
        }
        is_quoting |= among(QUOTING, token.word()) && (token.mark == Some(':') || token.word() == "saying");
    }
    let ends = starts.iter().skip(1).copied().chain([tokens.len()]);
    let clause = |(start, end): (&usize, usize)| {
        let own = &tokens[*start..end];
        let (words, verb, last) = (words_of(own), verb_of(own, labels, *start == 0), &own[own.len() - 1]);
        let mood = Mood::of(&words, verb.as_ref(), last.mark == Some('?'));
        let verb = verb.or_else(|| match mood {
            Mood::LookUp => Some(Verb::of_a_question()),
            Mood::Statement if gives_up(&words) => Verb::opening(&["cancel".to_owned()]),
            Mood::Statement => wished_verb(&words),
            _ => None,
        });
        Clause { text: text[own[0].start..last.end].to_owned(), words, mood, verb }
    };
    starts.iter().zip(ends).map(clause).collect()
}

/// "She wants to cancel". Whoever "needs to see" a doctor wants no look-up.
fn wished_verb(words: &[String]) -> Option<Verb> {
    let wishes = "wants to|want to|would like to|needs to|asked to|asked us to|is asking to|wishes to";
    let after = (0..words.len()).find_map(|at| Some(at + super::opening(&words[at..], wishes)?))?;
    Verb::opening(&words[after..]).filter(Verb::acts)
}

fn words_of(tokens: &[Token<'_>]) -> Vec<String> {
    tokens.iter().filter(|token| !token.is_quoted).flat_map(|token| token.words.clone()).collect()
}

fn opens_a_clause(tokens: &[Token<'_>], labels: &[String]) -> bool {
    let length = tokens.iter().position(|token| token.mark.is_some()).map_or(tokens.len(), |last| last + 1);
    let tokens = &tokens[..length.min(WORDS_AHEAD)];
    let words = words_of(tokens);
    let (lead, rest) = words.split_at(lead_in(&words));
    // "…and is urgent" goes on with the clause before.
    let is_question = opens_a_question(rest)
        && !(lead.len() == 1 && among("is are was has have", &rest[0]))
        && rest[0] != "status";
    // "…and I don't want to guess" must not make a refusal of all that came before.
    let is_an_afterthought =
        lead == ["and"] && super::opening(rest, "i don't|we don't|i do not|we do not|don't want").is_some();
    verb_of(tokens, labels, false).is_some() || is_question || is_an_afterthought || opens_a_negation(rest)
}

fn verb_of(tokens: &[Token<'_>], labels: &[String], is_first: bool) -> Option<Verb> {
    let words = words_of(tokens);
    let (lead, rest) = words.split_at(lead_in(&words));
    let takes_gerund = lead.last().is_some_and(|word| among("mind about", word));
    let verb = if takes_gerund { Verb::of_a_gerund(rest) } else { Verb::asked(rest) };
    let verb = verb.filter(|_| !opens_a_question(rest))?;
    let place = tokens.iter().position(|token| token.words.contains(&rest[0]))?;
    let (own, next) = (&tokens[place], tokens.get(place + 1));
    let next_word = rest.get(1).map_or("", String::as_str);
    let is_led = lead.last().is_some_and(|word| !among("and but so hi hey hello morning", word));
    if is_led || own.mark.is_none() && among(AFTER_A_VERB, next_word) {
        return Some(verb);
    }
    let takes_for = verb.may(Aim::Look) && !among("quote estimate", &verb.word)
        || among("apply pay file register sign", &verb.word);
    let is_noun = own.mark == Some(':')
        || among(AFTER_A_NOUN, next_word) && !verb.may(Aim::Look)
        || next_word == "for" && !takes_for;
    let is_addressed = next.is_some_and(|next| next.text.contains('@') && next.mark.is_none())
        && tokens.get(place + 2).is_some_and(|after| among("the a about with that saying", after.word()));
    let is_reference = next.is_some_and(|next| next.has_digit() && next.text.len() > 3);
    let is_label = labels.contains(&stem(&verb.word)) && !is_addressed && (is_reference || !is_first);
    (!is_noun && !is_label && (next.is_some() || is_first)).then_some(verb)
}
