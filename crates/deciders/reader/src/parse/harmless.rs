//! Tells the words that could change what is filed or pressed from all the others.

use super::filling::SHEET;
use super::lexicon::{self, DETERMINERS, LEAD_FILLER, NEGATIONS, Verb};
use super::names::Names;
use super::stakes::{self, CONDITIONS, DENIALS, FILING};
use super::talk::{self, OBLIGATIONS};
use super::tokens::{Class, Token, Tokens};
use super::voice::AGENTS;

/// What may be demanded of a value, since every value is entered as it stands and read back.
const CARE: &str = "exact|precisely|identical|accurate|accurately|accuracy|carefully|careful|correctly|properly|\
    spelling|spelled|spelt|spell|zero|zeros|zeroes|leading|front|start|beginning|included|including|intact|kept|\
    keep|unchanged|verbatim|character|characters|letter|letters|digit|long|places|place|two|three|four|five|six|\
    seven|eight|set|taken|completed|populated|complete|picked|keyed|pasted|appears|appear|against|typos|mistakes|\
    errors|entries|entry|once-over|quick|look|looks|once|again|second|moment|good|more|you've|glance|work|valid|\
    similar|sure|make|missed|missing|still|now|really|word|dot|slashes|dashes|style|always|dots|like|ready|\
        went|very|section|taking|care";
pub(super) const PRESSING: &str =
    "click|clicks|clicked|clicking|press|presses|pressed|pressing|hit|hits|tap|taps";
pub(super) const FUNCTION_WORDS: &str = "in|on|at|with|from|for|of|to|by|as|like|near|under|above|below|beside|after|not|no|\
    all|both|such|per|inside|into|over|up|down|off|just|only|even|which|where|what|how|why|who|because|since|so|\
    about|behind|between|through|within|without|back|is|are|was|be|mind|watch|notice|see|or|though|although";
pub(super) const FORM: &str = "form|field|fields|box|boxes|everything|details|values|data";

impl Names<'_> {
    /// Passing over the words, and entering the row as it stands, files just what their author meant.
    pub fn is_harmless(&self, words: &[Token], is_filed: bool) -> bool {
        let sets_rule = talk::sets_rule(words.after("wait for the").filter(|_| is_filed).unwrap_or(words));
        let words = &self.without_options(words)[..];
        let is_foreign_hole = |word: &Token| {
            word.has_hole() && !self.template(&word.text).sole_name().is_some_and(|name| self.is_input(name))
        };
        let beside_names: Vec<Token> = words
            .iter()
            .filter(|word| self.mentioned(std::slice::from_ref(word)).is_empty())
            .cloned()
            .collect();
        let may_be_blank =
            words.has("may|can|optional|ok|fine|allowed|sometimes|often") && words.has("blank|empty");
        let is_rule = stakes::are_high(&beside_names)
            || words.has(CONDITIONS)
            || words.has("when|where") && words.has("tick|untick|ticked|unticked|skip")
            || stakes::restricts(words) && !may_be_blank && !words.has("digits|numbers|figures|number")
            || sets_rule
            || words.after("the one for|the one with").is_some()
            || stakes::alters(words)
            || words.has("own|different one|previous|instead|plus");
        !is_rule
            && !words.iter().any(|word| is_foreign_hole(word) || word.class == Class::Address)
            && (is_filed || !self.holds_value(words) && (may_be_blank || !self.withholds(words)))
            && !self.asks_for_deed(words, is_filed)
    }

    pub fn is_care(&self, words: &[Token]) -> bool {
        words.iter().all(|word| {
            self.is_plain(word)
                || word.is(CARE)
                || word.has_hole()
                || word.text.starts_with(|letter: char| letter.is_ascii_digit())
        })
    }

    /// "Leave the notes blank", "no notes", "without the zeros", "Urgent stays ticked".
    fn withholds(&self, words: &[Token]) -> bool {
        let is_about_form =
            words.has("sign|symbol|currency|commas|typos|mistakes|changes|changing|calendar|picker");
        let is_preset = words.has("default|already|starts|comes|initially") || words.has(SHEET);
        let sets_state = words
            .has("tick|ticked|untick|unticked|uncheck|unchecked|checked|blank|empty|skip|leave|ignore")
            && !words.has("tick box|tick or untick|ticked or unticked|ticked or not");
        let is_denied = without_subject(words).after(NEGATIONS).or(words.after("no")).is_some();
        let names_input = !self.mentioned(words).is_empty();
        is_denied && !is_about_form && names_input
            || words.has("without") && !is_about_form
            || sets_state && !is_preset && (names_input || !talk::is_statement(words))
    }

    /// A value or a label that is the author's own.
    fn holds_value(&self, words: &[Token]) -> bool {
        let is_statement = talk::is_statement(words) && !words.has(OBLIGATIONS);
        let names_input = !self.mentioned(words).is_empty();
        let is_own = |at: usize| {
            let word = &words[at];
            if word.has_hole() || word.class == Class::Mark {
                return false;
            }
            let is_linked =
                words[..at].before("to|as|with|be|:|=|say|choose|select|pick|type|enter|put|use").is_some();
            let is_last = words[at + 1..].iter().all(|later| later.class == Class::Mark);
            if word.is("yes|no|true|false|none") {
                return names_input && is_last && !words.has("or|/");
            }
            let is_marked = word.class == Class::Quoted
                || word.is_capital()
                    && (at > 0 || words.len() <= 2 && !words[1..].iter().any(|next| self.is_plain(next)));
            (!self.is_care(&words[at..=at])
                || word.class == Class::Quoted && self.mentioned(&words[at..=at]).is_empty())
                && !word.key.starts_with("i'")
                && (is_marked && (!is_statement || is_linked && names_input)
                    || names_input && is_linked && is_last && lexicon::verb(&words[at..]).is_none())
        };
        // In "put see attached in Notes", the words before the field are what is typed.
        let is_dictated = lexicon::verb(without_subject(words)).is_some_and(|(verb, object)| {
            let typed = object.splits("in|into|as|under|for").first().map_or(object, |(typed, _)| typed);
            matches!(verb, Verb::Type | Verb::Choose)
                && !self.is_care(typed)
                && self.mentioned(typed).is_empty()
        });
        (0..words.len()).any(is_own)
            || is_dictated
            || self.crosses(words)
            || self.gives_value(words)
                && (!self.is_care(words)
                    || words.last().is_some_and(Token::is_capital)
                    || self.sole_switch(words).is_some())
    }

    /// Something is to be done or made sure of, other than entering the row with care.
    fn asks_for_deed(&self, words: &[Token], is_filed: bool) -> bool {
        let order = without_subject(words);
        let Some(first) = order.first() else { return false };
        let is_filed_sight = is_filed && words.after("make sure|ensure").is_some();
        let demand = words.splits(OBLIGATIONS).into_iter().chain(words.splits("to be")).next();
        let is_demanding = (talk::obliges(words) || words.has("to be"))
            && !is_filed_sight
            && demand.is_some_and(|(who, demand)| {
                !self.is_care(demand)
                    || who.first().is_some_and(|first| {
                        !self.is_care(&who[who.len() - 1..])
                            && !first.is(DETERMINERS)
                            && self.mentioned(who).is_empty()
                    })
            });
        if is_demanding || super::filling::writes_to_sheet(words) {
            return true;
        }
        if talk::is_statement(words)
            && order.len() == words.without_lead(LEAD_FILLER).len()
            && lexicon::verb(order).is_none()
            || talk::is_statement(order) && lexicon::verb(order).is_none_or(|_| self.is_plain(first))
        {
            let is_own_deed =
                words.without_lead("then|and|so").after("i|you|we").is_some() && is_strange_order(order);
            return is_own_deed || words.has("clicked|pressed|clicks|presses") && !is_filed;
        }
        let names_values = !self.mentioned(words).is_empty() || words.has(SHEET) || words.has(FORM);
        let is_denied = order.after(NEGATIONS).is_some();
        match lexicon::verb(order) {
            _ if is_denied => words.has(FILING) || words.has(PRESSING),
            Some((Verb::Type | Verb::Set | Verb::Choose | Verb::Use, _)) => {
                is_filed || !names_values && !self.is_care(&order[1..])
            }
            Some((Verb::Verify | Verb::Check, object)) => {
                let is_sight = is_filed && !object.has(DENIALS) && !object.iter().any(Token::is_solid);
                !is_sight && !self.is_care(object) || object.has("already")
            }
            Some((Verb::Click, object)) => {
                is_filed || !object.has("sheet|spreadsheet") || !self.is_care(object)
            }
            Some((Verb::Wait | Verb::Scroll, _)) => !is_filed && !self.is_care(&order[1..]),
            Some((Verb::Read | Verb::Search | Verb::Named | Verb::Foreign, object)) => {
                let is_care = first.is("copy|keep|take|get|note|remember|record|read|look|find|add|make|\
                    mark|update|review|do|compare|start|begin");
                !(is_care
                    && (self.is_care(object) && !object.is_empty()
                        || object.has(SHEET) && !is_filed
                        || is_filed && object.has("rows|next row|each row")))
                    || first.is("add|make|start|begin") && object.after("a|an|new").is_some()
            }
            Some(_) => true,
            None => {
                is_strange_order(order) && !(words.has(SHEET) && self.is_care(&order[1..]))
                    || words.has(PRESSING) && !is_filed
                    || !is_filed && words.has("submit|save")
            }
        }
    }
}

/// "Staple the receipt": an unknown word with an object.
fn is_strange_order(order: &[Token]) -> bool {
    let [first, next, ..] = order else { return false };
    (next.is(DETERMINERS) || next.is("it|them|him|her|me|any|all|each|every"))
        && !first.is(FUNCTION_WORDS)
        && !first.is("have|has|had|get|need|know|want|find|land|keeping|using|leaving|matching|following|\
            including|taking|copying|replacing|overwriting|showing|saying|giving")
        && !first.key.contains('\'')
        && first.class == Class::Word
}

pub(super) fn without_subject(words: &[Token]) -> &[Token] {
    let words = words.without_lead(LEAD_FILLER);
    words.after(AGENTS).filter(|_| !words[0].is("one")).map_or(words, |order| order.without_lead(LEAD_FILLER))
}
