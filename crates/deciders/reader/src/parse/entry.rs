//! Reads the clauses that put a value somewhere: enter, set, choose, attach, fill in, search.

use super::lexicon::{DETERMINERS, Verb, harmless, hedged, is_purpose};
use super::names::Names;
use super::phrase::{bracketed, kind_at_end};
use super::tokens::{Class, Token, Tokens};
use crate::plan::{Command, Kind, Phrase, Template, Way};
use steadyhand_core::tool::InputType;

const INTO: &str =
    "in|into|in to|to|under|for|as|on|at|from|inside|onto|next to|beside|against|using|via|with";
const TAKES: &str = "with|to|as|:|=|using|from|to be|to match|that matches|matching|according to|based on|should be|is|>|-|–|—";
pub(super) const GOES_IN: &str = "goes in|goes into|goes under|goes to|belongs in|go in|go into";
const LABEL_HEADS: &str =
    "status|type|category|severity|country|currency|method|gender|language|field|box|dropdown|drop-down";
/// These also end the names of options: "Sales Department", "High Priority".
const LONE_LABELS: &str =
    "priority|state|region|city|mode|reason|department|role|unit|level|group|class|source|name|title";
const SECRETS: &str = "username|user name|user|password|credentials|login|log-in|sign-in|email|e-mail|address|id|\
    details|code|one-time|verification|otp|2fa|authenticator|mfa|passcode";
const FORM_WORDS: &str = "the|a|an|all|of|in|out|it|them|this|that|these|those|rest|remaining|remainder|other|others|\
    every|each|everything|else|whole|entire|form|forms|field|fields|box|boxes|details|detail|data|values|value|\
    information|info|inputs|input|row|row's|sheet|spreadsheet|columns|column|with|from|using|into|on|to|matching|\
    corresponding|required|relevant|given|provided|supplied|page|pages|screen|wizard|step|steps|new|my|our|\
    your|their|its|following|as|follows|below|for|by|name|label|labels|match|matches|opens|appears|shown|\
    blanks|same|there|i|you|gave|give|current|next|first|second|third|last|:|(|)";
const FORM_NOUNS: &str = "form|forms|fields|boxes|details|rest|remainder|everything|data|values|information|info|\
    inputs|wizard|following|blanks|each field|every field|others|page|pages|step|columns|each value|every value|each column|every column|each input";

/// How surely some words are a value, and not a label or a description.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Certainty {
    Bare,
    Named,
    Marked,
}

impl Names<'_> {
    pub fn value(&self, tokens: &[Token]) -> Option<(Template, Certainty)> {
        let tokens = tokens.without_tail("from the sheet|from the spreadsheet|from the row|,");
        let tokens = match bracketed(tokens) {
            Some((_, [value])) if value.is_solid() => std::slice::from_ref(value),
            _ => tokens,
        };
        if tokens.is_empty() || hedged(tokens) {
            return None;
        }
        let mut solid = tokens.iter().filter(|token| token.is_solid());
        if let Some(first) = solid.next() {
            let alone = self.template(&first.text);
            let others: Vec<Token> = tokens.iter().filter(|token| !token.is_solid()).cloned().collect();
            let describes = others.is_empty()
                || !others.has(INTO)
                    && (others[0].is_lower(DETERMINERS) || others.are("value|text|file|option"))
                || others
                    .are("the value of|the value in|the contents of|the file at|the file in|the value from")
                || !others[0].is_capital()
                    && self
                        .value_called(&others)
                        .as_deref()
                        .is_some_and(|name| alone.sole_name() == Some(name));
            if solid.next().is_none() && describes {
                return Some((alone, Certainty::Marked));
            }
            let is_mixed = !tokens.iter().any(|token| token.class == Class::Quoted)
                && !tokens.has("(")
                && !tokens[0].is_lower(DETERMINERS);
            return is_mixed.then(|| (self.template(&tokens.text()), Certainty::Bare));
        }
        if let Some(name) = self.value_called(tokens).or_else(|| self.own_password(tokens)) {
            return Some((Template::name(name), Certainty::Named));
        }
        let literal =
            tokens.after("the value|the text|the word|the words|the number").filter(|rest| !rest.is_empty());
        let vague = "some|something|anything|any|today|today's|tomorrow|tomorrow's|yesterday|yesterday's|now|it|them|\
            what|these|those|everything|all|each|every|one|his|her|current|random";
        let is_vague = tokens[0].is_lower(DETERMINERS) || tokens[0].is_lower(vague);
        let words = literal.or((!is_vague).then_some(tokens))?;
        Some((Template::text(words.text()), Certainty::Bare))
    }

    /// `words` follow a verb of entering.
    pub fn entry(&self, verb: Verb, words: &[Token]) -> Option<Command> {
        let words = Some(without_format(words)).filter(|words| !super::stakes::appends(words))?;
        if verb != Verb::Attach && verb != Verb::Choose && self.is_whole_form(words, verb == Verb::Set) {
            return Some(Command::FillForm);
        }
        // In `change "Status" to Closed`, the quotes are around the field.
        let is_field_first = |value: &[Token]| {
            (verb == Verb::Set && words[value.len()].is("to") || is_labelled_as(value, &words[value.len()..]))
                && !value.iter().any(Token::has_hole)
        };
        let forward = words.splits(INTO).into_iter().filter(|(value, _)| !is_field_first(value));
        let forward = forward.map(|(value, field)| (value, field, verb != Verb::Set));
        // The value in "next to {order}" says where, and is not what is entered.
        let backward = words
            .splits(TAKES)
            .into_iter()
            .filter(|(field, _)| field.last().is_none_or(|last| !last.is_lower("next")))
            .map(|(field, value)| {
                (value, field, verb == Verb::Set || is_labelled_as(field, &words[field.len()..]))
            });
        let pairs = forward.chain(backward).filter_map(|(value, field, is_usual)| {
            let (template, certainty) = self.value_for(verb, value)?;
            let is_field = field.first().is_some_and(|word| !word.has_hole());
            let starts_well =
                field.first().is_some_and(|word| word.is_capital() || word.is("the") || word.is_solid());
            let rank = (certainty == Certainty::Marked, is_usual, certainty, starts_well);
            (is_field && (is_usual || certainty == Certainty::Marked)).then_some((
                rank,
                template,
                self.field(field)?,
            ))
        });
        let best = pairs.rev().max_by_key(|(rank, ..)| *rank);
        // "The date of purchase" and "the ship to address" are names, though they hold a preposition.
        let named = self
            .value_called(words)
            .filter(|_| best.as_ref().is_none_or(|(rank, ..)| rank.2 == Certainty::Bare && !rank.3));
        let (value, field) = match (named, best) {
            (Some(name), _) => {
                // "The date in Received on".
                let field = words.splits("in|into").into_iter().map(|(_, field)| field).find(|field| {
                    words[0].is("the|their|its|any") && field.first().is_some_and(Token::is_capital)
                });
                (
                    Template::name(name),
                    self.phrase(field.unwrap_or(words)).filter(|_| !words.are("it|that|this")),
                )
            }
            (None, Some((_, value, field))) => (value, field),
            (None, None) => self.by_its_sort(words).or_else(|| self.unpaired(words))?,
        };
        let way = match verb {
            _ if self.kind_of(&value) == Some(InputType::File) => Way::Attach,
            Verb::Attach => Way::Attach,
            Verb::Choose => Way::Choose,
            _ => Way::Type,
        };
        Some(Command::Set { value, field, way })
    }

    /// "Select Amount in Sort by" means the option, even where an input is called `amount`.
    fn value_for(&self, verb: Verb, words: &[Token]) -> Option<(Template, Certainty)> {
        let found = self.value(words);
        let is_option = matches!(verb, Verb::Choose | Verb::Set) && words.first()?.is_capital();
        match found {
            Some((_, Certainty::Named)) if is_option => Some((Template::text(words.text()), Certainty::Bare)),
            None if verb == Verb::Choose && !hedged(words) => {
                let option = words.after("the")?.before("option|choice")?;
                option.first()?.is_capital().then(|| (Template::text(option.text()), Certainty::Bare))
            }
            found => found,
        }
    }

    /// `None` inside means that the words name no field in particular: "in the form".
    fn field(&self, words: &[Token]) -> Option<Option<Phrase>> {
        let loose = "the|its|their|own|right|matching|corresponding|appropriate|relevant|correct|respective";
        // Several fields are no one value's: "in the two dropdowns".
        let are_several = words
            .before("boxes|fields|lists|dropdowns|drop-downs|drop downs|options|choices|radio buttons")
            .is_some_and(|which| {
                which.without_lead(loose).without_lead("first|next|last|two|three|four|five|six").is_empty()
            });
        if are_several
            || words.are("the top|the bottom")
            || words.without_lead(loose).are("form|field|box|list|dropdown|drop-down|page|place|it")
        {
            return Some(None);
        }
        self.phrase(words).map(Some)
    }

    /// "The date into Received on": the field says which input, and the noun only what sort it is.
    fn by_its_sort(&self, words: &[Token]) -> Option<(Template, Option<Phrase>)> {
        let (noun, field) = words.after("the|its|their")?.splits("in|into|under").into_iter().next()?;
        let field = self.phrase(field)?;
        let name = self.canonical(&field.label());
        let sorts = match self.tool.inputs.get(&name)?.kind {
            InputType::Date => "value|date|day",
            InputType::Number => "value|number|amount|figure|count|price|cost",
            _ => "value|text",
        };
        let is_its_own = noun.are(sorts) || noun.len() == 1 && crate::words::mentions(&name, &noun[0].key);
        is_its_own.then(|| (Template::name(name), Some(field)))
    }

    /// A value with no preposition: "{amount}", "Amount {amount}".
    fn unpaired(&self, words: &[Token]) -> Option<(Template, Option<Phrase>)> {
        let words = (1..words.len()).find(|&at| is_purpose(&words[at..])).map_or(words, |at| &words[..at]);
        let (label, value) = match bracketed(words) {
            Some((label, [value])) => (label, value),
            _ => words.split_last().map(|(value, label)| (label, value))?,
        };
        if !value.is_solid() && !value.text.starts_with(|c: char| c.is_ascii_digit())
            || label.iter().any(Token::has_hole)
        {
            let (value, certainty) = self.value(words)?;
            return (certainty > Certainty::Bare).then_some((value, None));
        }
        let label = label.without_tail("of|,");
        let is_bare = label.is_empty() || label.are("the|the value|the file|the text|a");
        Some((self.template(&value.text), if is_bare { None } else { Some(self.phrase(label)?) }))
    }

    fn is_whole_form(&self, words: &[Token], is_bare_verb: bool) -> bool {
        let words = match bracketed(words) {
            Some((before, _)) if before.has(FORM_NOUNS) && !hedged(words) => before,
            _ => words,
        };
        // A few words may say which form it is: "the new warranty claim form".
        let strange = words.iter().filter(|word| !word.is(FORM_WORDS)).count();
        let names_input = words.splits(INTO).first().map_or(words, |(value, _)| value);
        let is_input =
            self.value_called(names_input).is_some() && !names_input.has("form|fields|details|rest");
        let is_exactly_input = self.is_input(&self.canonical(&names_input.without_lead("the").text()));
        words.has(FORM_NOUNS)
            && strange <= 3
            && (words[0].is(FORM_WORDS) || !words[1..].has("the"))
            && harmless(words)
            && !is_input
            && !is_exactly_input
            && !words
                .iter()
                .any(|word| word.text.contains(|c: char| c.is_ascii_digit()) && !words.has("step|page"))
            || words.is_empty() && is_bare_verb
            || words.are("it in|it out|them in|them all in|them out|it all in|that in|this in|that out")
    }

    /// "Enter your username and password" spells out a sign-in, unless the tool has such inputs.
    pub fn spells_sign_in(&self, words: &[Token]) -> bool {
        let account = words.without_lead(DETERMINERS);
        if account.are("login form|log-in form|sign-in form|sign in form|log in form")
            || account.after("stored|saved|usual").is_some_and(|rest| rest.are("account|sign-in"))
        {
            return true;
        }
        let value = words.splits("in|into|from").first().map_or(words, |(value, _)| value);
        let value = value
            .without_lead("with")
            .without_lead(DETERMINERS)
            .without_lead("stored|saved|usual|portal|admin|account");
        let is_secret = value.has("username|user name|password|credentials|login|user id|one-time|otp|2fa|authenticator|verification code");
        is_secret
            && value.iter().all(|word| word.is(SECRETS) || word.is("name|and|your|the|/"))
            && !self.is_input(&self.canonical(&value.text()))
            && self.own_password(value).is_none()
    }

    /// "The password" is the row's, where an input holds one that no step names and nothing signs in.
    pub fn own_password(&self, words: &[Token]) -> Option<String> {
        let mut own =
            self.tool.inputs.keys().filter(|name| crate::words::mentions(name, "password|passphrase"));
        let name = own.next().filter(|name| own.next().is_none() && !self.is_written_as_hole(name))?;
        let signs_in = crate::words::mentions(
            &self.tool.instructions,
            "click log in|click login|click sign in|press log in|press login|press sign in|to log in|to sign in",
        );
        (words.without_lead("the").are("password") && !signs_in).then(|| name.clone())
    }

    /// `words` follow a verb of searching.
    pub fn search(&self, words: &[Token]) -> Option<Command> {
        let named_field = |place: &[Token]| {
            let is_field = kind_at_end(place).is_some_and(|(kind, _)| kind == Kind::Field);
            self.phrase(place).filter(|_| is_field)
        };
        let whole = std::iter::once((words, &words[..0]));
        let placed = words.splits("in|using|with|on|via|from").into_iter();
        let fronted = words.splits("for|by|with|using|on").into_iter().map(|(place, value)| (value, place));
        let found = placed
            .chain(fronted)
            .chain(whole)
            .filter(|(_, place)| harmless(place) || named_field(place).is_some())
            .filter_map(|(value, place)| {
                let value = match value {
                    [noun @ .., last]
                        if last.is_solid()
                            && harmless(noun)
                            && noun.iter().all(|word| !word.is_capital()) =>
                    {
                        std::slice::from_ref(last)
                    }
                    _ => value,
                };
                let (value, certainty) = self.value(value)?;
                Some((certainty, value, named_field(place)))
            });
        let (_, value, field) = found.rev().max_by_key(|(certainty, ..)| *certainty)?;
        Some(Command::Search { value, field })
    }

    /// A clause with no verb: "Amount: {amount}", "{serial} goes in Serial number".
    pub fn pair(&self, tokens: &[Token]) -> Option<Command> {
        let set = |(value, _), field: &[Token]| {
            Some(Command::Set { value, field: self.field(field)?, way: Way::Type })
        };
        if let Some((value, field)) = tokens.splits(GOES_IN).pop() {
            return set(self.value(value).filter(|(_, certainty)| *certainty > Certainty::Bare)?, field);
        }
        if let Some((value, field)) =
            tokens.splits(">").pop().filter(|(value, _)| value.len() == 1 && value[0].has_hole())
        {
            return set(self.value(value)?, field);
        }
        let (field, words) = tokens.splits(":|=|is|should be|gets|takes|>|-|–|—").into_iter().next()?;
        let mark = &tokens[field.len()];
        if field.is_empty()
            || field.len() > 6
            || field.iter().any(Token::has_hole)
            || field.are("note|tip|warning|important|nb|hint|example|goal|task|ps") && words.len() > 1
            || words.after(super::lexicon::NEGATIONS).is_some() && words.len() > 1
        {
            return None;
        }
        let value = match words {
            _ if words.are("tick|ticked|check|checked|tick it") => (Template::text("yes"), Certainty::Marked),
            _ if words.are("untick|unticked|uncheck|unchecked") => (Template::text("no"), Certainty::Marked),
            _ if words.without_lead("leave|it").are("blank|empty|as is|unchanged") => {
                return Some(Command::Avoid(field.text()));
            }
            _ => self.value_for(Verb::Set, words)?,
        };
        let is_sure = value.1 == Certainty::Marked
            || value.1 == Certainty::Named && field.text().ends_with('?')
            || mark.is(":|=")
                && (words.len() <= 5 || words.iter().any(Token::has_hole))
                && super::lexicon::verb(words).is_none_or(|(_, rest)| rest.is_empty());
        is_sure.then(|| set(value, field))?
    }
}

/// "Status as Delivered" and "Quantity as 5" name the field first, and "Repair as Claim type" names it last.
fn is_labelled_as(first: &[Token], rest: &[Token]) -> bool {
    let Some(second) = rest.after("as").filter(|second| !second.is_empty()) else { return false };
    let is_number = second.len() == 1 && second[0].text.parse::<f64>().is_ok();
    let is_label = |words: &[Token]| {
        let words = words.without_lead("the");
        words.are(LONE_LABELS) || words.last().is_some_and(|head| head.is(LABEL_HEADS))
    };
    // A field's name is an option of "Sort by".
    let lists_fields = second.has("by|sort|group|filter|column|key|axis");
    is_number || is_label(first) && !is_label(second) && !lists_fields && !second[0].is(DETERMINERS)
}

pub(super) fn is_date_pattern(word: &Token) -> bool {
    let text = word.text.to_lowercase();
    text.contains("yy") && text.contains("mm")
        || ["day", "month", "year"].iter().all(|part| text.contains(part))
}

/// The field decides how a date or number is written, so advice on that adds nothing.
pub(super) fn without_format(words: &[Token]) -> &[Token] {
    let words = words.before("in euros|in dollars|in pounds|in eur|in usd|in gbp").unwrap_or(words);
    let words = match words {
        [value @ .., from, column, letter]
            if from.is("from") && column.is("column|col") && letter.text.len() == 1 =>
        {
            value
        }
        [value @ .., within, _, format] if within.is("in") && format.is_lower("format") => value,
        _ => words,
    };
    let Some(at) = words.iter().position(is_date_pattern) else { return words };
    if !words[at + 1..].without_lead("format|form|)").is_empty() {
        return words;
    }
    words[..at].without_tail("(|in|as|the|format|formatted|using|use|:|,")
}
