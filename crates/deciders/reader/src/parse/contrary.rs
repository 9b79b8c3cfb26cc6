//! Refuses words that were read as talk or as a plain fill, and yet ask for something other than the row as it stands.
//!
//! Invariant: it only ever turns a step into `Unparsed`.

use super::Parser;
use super::filling::{SHEET, is_entering};
use super::harmless::without_subject;
use super::lexicon::{self, DETERMINERS, Verb};
use super::names::Names;
use super::stakes::DENIALS;
use super::tokens::{Class, Token, Tokens, tokenize};
use crate::plan::{Command, Step};
use crate::words::{coverage, mentions, terms};

const TESTS: &str = "if|when|whenever|where|unless|whether|otherwise|or|depending";
/// Values that forms often ask for. One that is no input has nowhere to come from.
const DATA: &str = "phone|telephone|mobile|postcode|order number|order date|invoice number|invoice date|account number|\
    first name|last name|surname|signature|country|currency|language|priority|tax|vat|discount|list price|retail price";
/// In an introduction, what needs these is the job itself.
const THE_JOB: &str = "adding|added|entering|entered|filing|filed|booking|booked|doing|done|putting|put|keying|keyed|\
    typing|typed|logging|logged|submitting|submitted|processing|processed|raising|raised|registering|registered|\
    creating|created|recording|recorded|sending|sent|going|loading|loaded|covering|covered|sorting|sorted";
/// What the head of a memo or a procedure says about itself.
const MEMO_KEYS: &str = "subject|re|fw|fwd|from|to|cc|sent|date|title|task|job|process|procedure|sop|ref|reference|\
    document|doc|version|revision|revised|created|written|volume|rev|updated|reviewed|review|effective|\
    issued|author|owner|by|contact|who|for|audience|\
    role|team|department|dept|frequency|when|time|duration|purpose|goal|aim|objective|scope|summary|overview|what|why|\
    how|how-to|where|system|site|website|portal|app|application|tool|tools|browser|login|access|account|source|input|\
    inputs|output|outputs|result|data|file|need|needs|needed|prerequisites|requirements|note|notes|tip|reminder|\
    handover|checklist|guide|instructions|steps|todo|hi|hello";

impl Parser<'_> {
    /// `steps` are what was made of the sentence.
    pub fn refuse_contrary(&self, sentence: &[Token], is_preamble: bool, steps: &mut [Step]) {
        let names = &self.names;
        for step in steps {
            let words = tokenize(&step.text, names);
            let is_plain = match &step.command {
                Command::Remark | Command::FillForm => true,
                Command::Set { value, .. } => {
                    value.sole_name().is_some_and(|name| names.is_input(name))
                        && !words.iter().any(Token::has_hole)
                }
                _ => false,
            };
            let is_contrary = match &step.command {
                Command::Tick { .. } => names.fixes_switch(&words, sentence),
                Command::Press { .. } => words.after("add the").is_some() && self.swaps_value(&words),
                // A prohibition works only where it is the field's own name.
                Command::Avoid(label) => {
                    let label = tokenize(label, names);
                    let is_name = label.iter().all(|word| names.is_input_word(word) || word.is("the"));
                    !is_name && (names.fixes_switch(&words, sentence) || names.waives_input(&words, sentence))
                }
                _ if is_plain => {
                    names.fixes_switch(&words, sentence)
                        || names.waives_input(&words, sentence)
                        || self.swaps_value(&words)
                        || !is_preamble && names.wants_other_value(&words)
                        || names.wants_other_deed(&words) && !(is_preamble && words.has(THE_JOB))
                        || step.command == Command::Remark && self.gives_setting(sentence, is_preamble)
                }
                _ => false,
            };
            if is_contrary {
                step.command = Command::Unparsed { left_over: step.text.clone() };
            }
        }
    }

    /// The tool's name, or a control on the way, calls the record this: "claim", "part".
    fn is_about_job(&self, word: &Token) -> bool {
        let pressed = self
            .so_far
            .iter()
            .filter(|step| matches!(step.command, Command::Press { .. } | Command::Open(_)));
        let tool = self.names.tool;
        let mut texts = pressed.map(|step| &step.text).chain([&tool.name, &tool.description]);
        texts.any(|text| coverage(&terms(&word.text), &terms(text)) > 0.9)
    }

    /// "The delivery date as the purchase date", "in the notes, add the order number".
    fn swaps_value(&self, words: &[Token]) -> bool {
        const ALIKE: &str = "description|total|item|item's|extra|additional|further|comment|comments|remarks|exact|\
            paid|claimed|preferred|desired|choice|answer|new|cost|price|address|count|units|single|simple|\
                sku|person's|appliance|device|goods|outcome|pre-filled|prefilled";
        let names = &self.names;
        let is_foreign = |value: &[Token], field: &[Token]| {
            let field = noun_phrase(field).without_tail("box|field|as well|too");
            let Some(input) = names.value_called(field) else { return false };
            let value = noun_phrase(value);
            // "The problem in Summary": a label that is only akin to another input's name.
            let is_label = field[0].is_capital() && !names.mentioned(field).contains(&input.as_str());
            if is_label && names.is_input(&names.canonical(&value.without_lead("the").text())) {
                return false;
            }
            let is_own = names.mentioned(value).contains(&input.as_str());
            let is_strange = |word: &Token| {
                let word = std::slice::from_ref(word);
                let is_known = names.is_care(word) || word.are(ALIKE) || self.is_about_job(&word[0]);
                coverage(&terms(&word[0].text), &terms(&input)) < 0.7
                    && (!is_known
                        || !is_own && !names.mentioned(word).is_empty() && !word[0].key.ends_with("'s"))
            };
            (value.after(DETERMINERS).is_some() || value.len() == 1 && names.sole_switch(value).is_some())
                && !value.has(SHEET)
                && coverage(&terms(&input), &terms(&value.text())) < 0.75
                && (value[0].is("my|our|your") && !value.has("notes|comments|data|value")
                    || value.iter().any(is_strange)
                    || value.has(DATA))
        };
        let is_entered = |order: &[Token], field: Option<&[Token]>| {
            let order = without_subject(order);
            if super::clause::marked_as(order).is_some() && names.sole_switch(order).is_some() {
                return false;
            }
            let Some((_, object)) = lexicon::verb(order).filter(|_| is_entering(order)) else { return false };
            match field {
                Some(field) => is_foreign(object, field),
                None => {
                    object
                        .splits("as|for|in|into|to|under")
                        .iter()
                        .any(|(value, field)| is_foreign(value, field))
                        || object.splits("to|with").iter().any(|(field, value)| is_foreign(value, field))
                }
            }
        };
        let fronted = words
            .after("for|in|under|as")
            .is_some_and(|rest| (1..rest.len()).any(|at| is_entered(&rest[at..], Some(&rest[..at]))));
        fronted
            || super::sentence::chunks(words)
                .iter()
                .any(|chunk| is_entered(&words[chunk.start..chunk.end], None))
            || words.splits(super::entry::GOES_IN).iter().any(|(value, field)| is_foreign(value, field))
            || words
                .splits("is|=|:|should be|must be|should include|must include|should have|should say")
                .first()
                .is_some_and(|(field, value)| {
                    !value.has("box|field|one|list|dropdown|button|buttons|checkbox")
                        && is_foreign(value, field)
                })
    }

    /// "Currency: EUR", or "use EUR as the currency" ahead of the site's address.
    fn gives_setting(&self, words: &[Token], is_preamble: bool) -> bool {
        let names = &self.names;
        let is_title_word = |word: &Token| {
            word.key.ends_with("ing")
                || self.is_about_job(word)
                || self.source.to_lowercase().matches(&word.text.to_lowercase()).count() > 1
                || word.key.strip_suffix('s').is_some_and(|one| one.len() > 3 && mentions(self.source, one))
        };
        let is_pair = words.splits(":|=|-|–|—").first().is_some_and(|(key, value)| {
            let is_short = (1..=2).contains(&key.len())
                && (value.len() == 1 || value.len() == 2 && words[key.len()].is(":|="));
            let is_memo = key.has(MEMO_KEYS)
                || value.has(MEMO_KEYS)
                || key.iter().any(|word| word.key.ends_with('s') && is_title_word(word))
                || value.iter().any(is_title_word);
            is_short && (key.has(DATA) || is_preamble && !is_memo)
        });
        let is_order = is_preamble
            && matches!(lexicon::verb(without_subject(words)), Some((Verb::Type | Verb::Set | Verb::Use, _)))
            && matches!(
                names.clause(without_subject(words)).as_deref(),
                Some([Command::Set { value, field: Some(field), .. }])
                    if value.names().next().is_none()
                        && !value.to_string().starts_with(char::is_lowercase)
                        && !mentions(&field.written, "portal|site|system|admin|website|this|these|it|browser")
                        && !mentions(&value.to_string(), "chrome|edge|firefox")
                        && !tokenize(&value.to_string(), names).iter().any(is_title_word)
            );
        let is_for_all = words.after("all|every|everything").is_some()
            && words.splits("is|are").pop().is_some_and(|(_, kind)| {
                let [noun] = kind else { return false };
                noun.key.ends_with('s') && !names.is_plain(noun) && !is_title_word(noun)
            });
        is_pair
            || is_order
            || is_for_all
            || words.after(DATA).is_some_and(|value| matches!(value, [one] if one.is_capital()))
    }
}

impl Names<'_> {
    /// "Mark them all as urgent", "nothing is urgent".
    fn fixes_switch(&self, words: &[Token], sentence: &[Token]) -> bool {
        let named = sentence.iter().filter(|word| !self.mentioned(std::slice::from_ref(word)).is_empty());
        let follows_row = sentence.has(TESTS)
            || sentence.has(SHEET) && !sentence.has("every row|each row|all rows|all the rows")
            || sentence.has(
                "that|which|yes|no|true|false|not all|not every|not everything|not always|\
                default|starts|ones",
            )
            || sentence.iter().any(Token::has_hole)
            || named.clone().count() > self.mentioned(words).iter().map(|name| terms(name).len()).sum();
        let words: Vec<Token> = words.iter().filter(|word| !word.is("everything")).cloned().collect();
        // "The stock system" is a place, though `in_stock` is an input.
        let names_place = words.windows(2).any(|pair| {
            !self.mentioned(&pair[..1]).is_empty() && pair[1].is("system|list|site|admin|database")
        });
        self.sole_switch(&words).is_some()
            && !(names_place && named.count() == 1)
            && (sentence.has("regardless|no matter|even if|even when|anyway")
                || !follows_row && sentence.has("all|every|each row|everything|always|never|none|nothing"))
    }

    /// "Notes are not needed", "fill in the form without the notes".
    fn waives_input(&self, words: &[Token], sentence: &[Token]) -> bool {
        const AHEAD: &str = "no need for|no need to enter|no need to fill in|no need to add|no need to copy|don't need|\
            do not need|don't want|do not want|don't use|do not use|bother with|worry about|forget about|never mind|\
            without|apart from|other than|leave out|leaving out|omit|ignore|skip";
        let is_input = |thing: &[Token]| {
            let thing =
                thing.without_lead("to enter|to fill in|to add|to copy").without_tail("box|field|column");
            self.value_called(thing).is_some_and(|name| self.is_input(&name)) && !thing.has("sign|symbol")
        };
        let is_subject = words
            .splits("needed|wanted|used|necessary|relevant|entered|entering|filling in|left out|skipped|ignored|omitted")
            .first()
            .is_some_and(|(lead, rest)| {
                let subject = lead.without_tail("is|are|not|never|isn't|aren't|can|may|be|to|don't|doesn't|\
                    need|no longer|really");
                (lead[subject.len()..].has(DENIALS) || lead.before("be|\
                    no longer").is_some() && words[lead.len()].is("left|skipped|ignored|omitted"))
                    && rest.len() <= 3
                    && is_input(subject)
            });
        let is_object = !sentence.has("required|mandatory|compulsory")
            && words.splits(AHEAD).iter().any(|(lead, thing)| {
                lead.before("don't|not|never").is_none_or(|_| words[lead.len()].is("bother|worry"))
                    && is_input(thing)
            });
        (is_subject || is_object)
            && !sentence.has(TESTS)
            && !sentence.has("blank|empty|some|sometimes|optional")
    }

    /// "Enter the customer's phone number", "pick the closest product".
    fn wants_other_value(&self, words: &[Token]) -> bool {
        let order = without_subject(words);
        let is_input = |thing: &[Token]| {
            self.tool.inputs.iter().any(|(name, input)| {
                let mut known = std::iter::once(name).chain(&input.column).chain(&input.description);
                known.any(|known| coverage(&terms(&thing.text()), &terms(known)) > 0.7)
            })
        };
        let is_other = |at: usize| {
            let rest = &order[at..];
            let names_next = |after: &[Token]| {
                after.get(..1).is_some_and(|next| !self.mentioned(next).is_empty() || next.are("name"))
                    && !after.has("box|field")
            };
            let is_datum = rest.after(DATA).is_some_and(|after| {
                !is_input(&rest[..rest.len() - after.len()])
                    && after.after("sign|symbol|is|are").is_none()
                    && !order[..at].has(DENIALS)
            });
            let is_picked = rest
                .after(
                    "net|gross|closest|nearest|usual|the first|the last|pick any|choose any|select any|\
                    keep the default",
                )
                .is_some_and(|after| {
                    names_next(after) && !is_input(&rest[rest.len() - after.len() - 1..][..2])
                });
            is_datum
                || is_picked
                || rest.after("digits of|letters of|characters of").is_some() && order[..at].has("first|last")
        };
        is_entering(order) && (0..order.len()).any(is_other)
    }

    /// "The country needs changing", "don't forget the terms box".
    fn wants_other_deed(&self, words: &[Token]) -> bool {
        let is_own = |thing: &[Token]| !self.mentioned(thing).is_empty() || self.is_care(thing);
        let is_due = words.splits("needs|need|wants|requires").first().is_some_and(|(thing, deed)| {
            let is_deed = deed.after("to be").is_some()
                || deed.first().is_some_and(|verb| verb.key.ends_with("ing") && !verb.key.ends_with("thing"));
            is_deed
                && !thing.has(DENIALS)
                && !thing.has("you|we|i")
                && (!is_own(thing) || thing.has(DATA) && self.mentioned(thing).is_empty())
        });
        let is_box = words
            .after("don't forget|do not forget|remember")
            .is_some_and(|thing| thing.before("box|checkbox|tickbox").is_some() && !is_own(thing));
        is_due || is_box
    }
}

/// The words up to where a clause or a place is added: "the date" of "the date it arrived".
fn noun_phrase(words: &[Token]) -> &[Token] {
    let ends = |at: &usize| {
        words[*at].class == Class::Mark
            || words[*at]
                .is("the|a|it|they|we|you|that|which|of|from|for|as|in|into|and|with|when|per|if|exactly|so")
    };
    &words[..(1..words.len()).find(ends).unwrap_or(words.len())]
}
