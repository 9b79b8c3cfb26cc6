//! Recognises words that only ask for the row's inputs to be entered, however they put it.
//!
//! Invariant: words taken for this name no value of their own, and no condition but the input's own.

use super::lexicon::{self, DETERMINERS, LEAD_FILLER, Verb};
use super::names::Names;
use super::sentence::chunks;
use super::stakes::{self, DENIALS};
use super::tokens::{Class, Token, Tokens};
use crate::plan::{Command, Plan, Step, Template};
use crate::words::{is_generic, likeness, terms};
use steadyhand_core::tool::{InputType, Tool};

pub(super) const SHEET: &str =
    "sheet|sheet's|spreadsheet|spreadsheet's|row|row's|column|columns|excel|csv|workbook|cell";
/// Words about forms, sheets and entering, none of which is a value.
pub(super) const PLAIN_WORDS: &str = "the|a|an|any|all|each|every|both|its|their|his|her|our|your|my|this|that|these|\
    those|it|it's|they|they're|them|there|there's|we|we've|you|i|one|ones|is|are|was|were|be|been|has|have|had|got|do|does|\
    did|will|can|may|should|must|of|in|into|on|to|for|from|with|as|at|by|per|and|or|but|so|then|also|too|just|only|\
    plus|along|together|well|not|no|none|nothing|isn't|aren't|doesn't|don't|hasn't|haven't|if|when|where|whether|unless|\
    otherwise|else|what|whatever|whichever|which|who|how|many|much|yes|true|false|y|n|says|say|said|shows|shown|given|\
    provided|supplied|listed|stated|specified|indicated|marked|flagged|written|recorded|present|available|applicable|\
    applies|needed|necessary|required|requested|optional|mandatory|blank|empty|filled|entered|typed|ticked|unticked|\
    checked|unchecked|selected|chosen|copied|left|leave|skip|tick|untick|check|uncheck|clear|pick|choose|select|type|\
    enter|sheet|spreadsheet|row|column|columns|excel|cell|data|value|values|details|information|form|page|field|fields|\
    box|boxes|checkbox|tickbox|list|lists|dropdown|dropdowns|drop-down|drop-downs|drop|down|radio|button|buttons|\
    option|options|menu|text|free|number|numbers|date|figure|digits|format|calendar|picker|match|matches|matching|agree|\
    agrees|reflect|reflects|according|accordingly|depending|based|same|exactly|appropriate|relevant|correct|right|\
    corresponding|respective|proper|euros|euro|dollars|pounds|eur|usd|gbp|currency|symbol|sign|decimal|decimals|\
    everything|anything|something|some|rest|out|off|up|over|across|here|top|bottom|next|last|first|order|turn|default|\
    already|fine|ok|usual|normal|case|is|alone|straight|directly|full|etc|day|month|year|goes|go|exist|exists|whole|informations|info|overwrite|replace|change|put|fill|figures|real|actual|plain|short|brief|line|menus|table|obligatory|whatever's|what's|time|leaving|copying|using|through|accordance|point|comma|them|ten|nine|reach|called|\
    rows|cells|way|big|large|little|area|textarea|comes|come|gets|get|stays|stay|starts|ticks|pre-ticked|pre-checked|state|\
    labels|label|headings|headers|named|contains|holds|indicates|calls|asks|need|needs|whenever|filling|other|remaining";
const ENTERING: &str = "highlight|indicate|add|copy|transfer|transcribe|record|mark|say|note|use|make sure|\
    ensure|check|leave|\
    skip|clear|do|work through|work down|work your way|work my way|work our way|make your way|make my way|run through|run down|filling|selecting|adding|putting|switch|toggle|bring over|move|map|port|feed|load|go through|go down|tell it|update|stick|bung|drop|plug|log|capture|carry|\
    match|keep|find|search|look|start typing|finish with|end with|don't forget|do not forget|remember|remove the tick|take|need|needs|it needs|it wants|it asks for|it will ask for|you'll need|followed by|call it|charge it|code it|leaving|copying|using|making sure|taking|choosing|picking|ticking|typing|entering";
const OPENING: &str =
    "the|a|an|any|all|each|every|their|its|his|her|what|whether|how|who|which|when|where|everything";
const TESTING: &str = "if|unless|when|where|whenever|only for|for";
const UNTICKING: &str =
    "untick|uncheck|un-tick|unticked|unchecked|clear|cleared|remove|deselect|off|tick out|blank|empty|skip";
const ACTING: &str = "submit|save|filed|submitted|saved|sent|press|hit|delete|approve|before|after|until|instead|except|always|never|twice|\
    than|another|different|previous|own|me|but not";
/// More strange words than this in one breath are about something else.
const MOST_STRANGE: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Filling {
    /// It names an input, the sheet or the form.
    Sure,
    /// It may paraphrase an input: "say what they want done".
    Paraphrase,
}

impl Names<'_> {
    /// The inputs that the words name, in whole or by their most telling part.
    pub fn mentioned(&self, words: &[Token]) -> Vec<&str> {
        // "Not" is no short form of "notes".
        let words: Vec<Token> = words.iter().filter(|word| !word.is("not")).cloned().collect();
        let said = terms(&words.text());
        let is_said = |name: &&String| {
            let own = terms(name);
            let is_telling = |term: &&String| !is_generic(term) || own.iter().all(|term| is_generic(term));
            own.iter().filter(is_telling).any(|term| said.iter().any(|word| likeness(term, word) > 0.8))
        };
        self.tool.inputs.keys().filter(is_said).map(String::as_str).collect()
    }

    pub fn is_input_word(&self, word: &Token) -> bool {
        let said = terms(word.text.strip_suffix("'s").unwrap_or(&word.text));
        let names =
            self.tool.inputs.iter().flat_map(|(name, input)| std::iter::once(name).chain(&input.column));
        let own: Vec<String> = names.flat_map(|name| terms(name)).collect();
        !said.is_empty()
            && said.iter().all(|term| is_generic(term) || own.iter().any(|other| likeness(term, other) > 0.7))
    }

    pub fn is_plain(&self, word: &Token) -> bool {
        word.class == Class::Mark
            || super::entry::is_date_pattern(word)
            || word.text.split('/').all(|part| crate::words::listed(PLAIN_WORDS, &part.to_lowercase()))
            || word.is(SHEET)
            || word.is(PLAIN_WORDS)
            || self.is_input_word(word)
    }

    /// `follows_entry` lets a list run on from the words before.
    pub fn filling(&self, words: &[Token], follows_entry: bool) -> Option<Filling> {
        let is_foreign_hole = |word: &Token| {
            word.has_hole() && !self.template(&word.text).sole_name().is_some_and(|name| self.is_input(name))
        };
        let mut kept = self.without_options(words);
        kept.retain(|word| !word.is("including") && !word.is("best"));
        let is_name = |word: &Token| {
            self.is_input_word(word) && !word.is(PLAIN_WORDS)
                || !self.mentioned(std::slice::from_ref(word)).is_empty()
        };
        let beside_names: Vec<Token> = kept.iter().filter(|word| !is_name(word)).cloned().collect();
        // "Untick Urgent for the urgent ones" does not follow the row.
        let picks_rows = kept.splits("for").pop().is_some_and(|(deed, rows)| {
            deed.has("tick|untick|uncheck")
                && (deed.has("untick|uncheck") && !deed.has("tick")
                    || self.mentioned(rows).is_empty() && !rows.iter().all(|word| self.is_plain(word))
                    || rows.iter().any(|word| word.key.starts_with("non-")))
        }) && self.sole_switch(&kept).is_some()
            && self.followed_switch(&kept).is_none();
        let is_risky = stakes::are_high(&beside_names)
            || stakes::alters(&kept)
            || picks_rows
            || kept.len() == 2 && kept[0].is("no") && !self.mentioned(&kept).is_empty()
            || kept.after("all|everything|none").is_some() && kept.has("is|are") && self.gives_value(&kept);
        if kept.is_empty()
            || is_risky
            || words.has("including") && !words.has("form|fields|everything|details")
            || kept.iter().any(|word| is_foreign_hole(word) || word.class == Class::Address)
            || kept.has(ACTING)
            || writes_to_sheet(&kept)
        {
            return None;
        }
        let parts: Vec<&[Token]> = chunks(&kept).iter().map(|chunk| &kept[chunk.start..chunk.end]).collect();
        let inputs = self.mentioned(&kept);
        let is_sound = parts.iter().enumerate().all(|(at, part)| {
            let is_listed = at > 0 || follows_entry;
            self.opens_entry(part, is_listed) && !self.has_literal(part, at == 0) && !self.crosses(part)
        });
        if parts.is_empty()
            || !is_sound
            || !self.tests_are_own(&parts, &inputs)
            || drops_a_value(&beside_names)
        {
            return None;
        }
        let has_order = parts.iter().any(|part| is_entering(part.without_lead(LEAD_FILLER)));
        let is_about_form = kept.has(SHEET) || kept.has("form|fields|boxes|everything|details|rest");
        if !inputs.is_empty()
            || is_about_form
                && (has_order || follows_entry || kept.has("everything from|everything on|everything off|all fields|all the fields|every field|all boxes|all details|all columns|rest from"))
        {
            return Some(Filling::Sure);
        }
        if kept.iter().all(|word| self.is_plain(word)) {
            let is_typing =
                matches!(lexicon::verb(kept.without_lead(LEAD_FILLER)), Some((Verb::Type | Verb::Set, _)));
            return (follows_entry && !self.gives_value(&kept) || is_typing).then_some(Filling::Sure);
        }
        let is_soft_verb = kept.after("copy|record|note|capture|find|search|look|do|keep|take|check|make sure|ensure|log|use|update|clear|need|needs|leave|skip|drop|add a|add an|remember").is_some();
        (has_order && !is_soft_verb || follows_entry && !has_order).then_some(Filling::Paraphrase)
    }

    /// The yes-or-no input that the words are about, if they are about nothing else.
    pub fn sole_switch(&self, words: &[Token]) -> Option<Template> {
        let [name] = self.mentioned(words)[..] else { return None };
        let value = Template::name(name);
        (self.kind_of(&value) == Some(InputType::Boolean)
            && !words.has("and|form|fields|everything|rest|details|values|data"))
        .then_some(value)
    }

    /// Drops what only shows the values that there are: "Repair, Replacement or Refund", "e.g. 12.50".
    pub fn without_options(&self, words: &[Token]) -> Vec<Token> {
        let is_option = |at: usize| {
            at > 0
                && (words[at].is_capital()
                    || words[at].is("replace")
                    || words[at].class == Class::Quoted
                    || !self.is_plain(&words[at])
                        && lexicon::verb(&words[at..]).is_none_or(|_| words[at].is("replace")))
        };
        let mut is_dropped = vec![false; words.len()];
        for at in 1..words.len() {
            let is_choice =
                words[at].is("or|/") && at + 1 < words.len() && is_option(at - 1) && is_option(at + 1);
            if is_choice {
                let start = (1..at)
                    .rev()
                    .take_while(|&from| is_option(from) || words[from].is(",|/"))
                    .last()
                    .unwrap_or(at);
                let is_name = |from: &usize| self.is_input_word(&words[*from]);
                (start..=at + 1).filter(|from| !is_name(from)).for_each(|from| is_dropped[from] = true);
            }
            let is_slashed = words[at].text.contains('/') && !words[at].text.contains(char::is_numeric);
            let is_sample = stakes::is_example(words, at) && !self.is_plain(&words[at]);
            let is_count = words[at].is("two|three|four|five")
                && words[at + 1..]
                    .after("options|choices|radio|buttons|boxes|fields|dropdowns|lists")
                    .is_some();
            let is_place = words[at - 1].is("column|col")
                && words[at].text.len() == 1
                && words[at].class == Class::Word
                || words[at + 1..].after("page|form|screen|section").is_some() && !self.is_plain(&words[at]);
            is_dropped[at] |= is_slashed && !self.is_plain(&words[at]) && words[at].class == Class::Word
                || is_sample
                || is_count
                || is_place
                || words[at].is("e.g|eg");
        }
        words
            .iter()
            .zip(is_dropped)
            .filter(|(_, is_dropped)| !is_dropped)
            .map(|(word, _)| word.clone())
            .collect()
    }

    /// It opens with a verb of entering, or with the thing to enter.
    fn opens_entry(&self, part: &[Token], is_listed: bool) -> bool {
        let words =
            part.without_lead(LEAD_FILLER).without_lead("otherwise|else|or|plus|together with|along with");
        let Some(first) = words.first() else { return true };
        let names_input = !self.mentioned(words).is_empty();
        let takes_object = words.get(1).is_some_and(|next| next.is(DETERMINERS) || next.is("it|them|me"));
        if words.iter().filter(|word| !self.is_plain(word)).count() > MOST_STRANGE {
            return false;
        }
        // Any verb will do where the rest is plain: "bang in everything from the row".
        let is_slang = lexicon::verb(words).is_none()
            && words[1..].after("in|over|across").is_some()
            && words[1..].iter().all(|word| self.is_plain(word));
        if is_entering(words) || is_slang {
            return true;
        }
        match lexicon::verb(words) {
            Some((Verb::Click | Verb::Visit, object)) => {
                let is_control = object.has(
                    "radio|option|options|box|checkbox|dropdown|drop-down|list|field|circle|matching|matches",
                );
                is_control && (names_input || is_listed)
                    || names_input && object.has("depending on|according to|based on")
                    || object.after("the|whichever").is_some()
                        && names_input
                        && object.iter().all(|word| !word.is_capital() && !word.is("link|row|tab|icon"))
            }
            Some((_, object)) => self.is_input_word(first) && !takes_object && !object.has("to"),
            None => {
                first.is(OPENING) && (is_listed || names_input || words.has(SHEET))
                    || self.is_plain(first)
                        && words.after(lexicon::NEGATIONS).is_none_or(|_| first.is("no") && is_listed)
                    || first.has_hole()
                    || names_input && words.len() > 1 && self.is_input_word(&words[1])
            }
        }
    }

    /// A value that is the author's own: "to Used", "in capitals", "Urgent: yes".
    fn has_literal(&self, part: &[Token], is_first: bool) -> bool {
        let is_tested =
            part.has("if|when|whether|unless|or|where|means|tick =|ticked =|unticked =|checked =");
        part.iter().enumerate().any(|(at, word)| {
            let is_linked = part[..at]
                .before("to|as|with|is|are|be|in|:|=|(|choose|select|pick|type|enter|put|write|use")
                .is_some()
                || at == 0 && !is_first;
            let is_answer =
                word.is("yes|no|true|false|none") && is_linked && !is_tested && at + 1 == part.len();
            let is_named = word.class == Class::Quoted
                && !self.is_input_word(word)
                && !(is_tested && crate::words::listed("yes|no|y|n|true|false", &word.text.to_lowercase()))
                || at > 0 && word.class == Class::Word && word.is_capital() && !self.is_plain(word);
            let leads_to_input = part.get(at + 1).is_some_and(|next| {
                self.is_input_word(next) && !next.is(PLAIN_WORDS) || next.is("details|information|data")
            });
            let is_opposite = is_tested && word.key.starts_with("un");
            let is_bare = is_linked
                && !is_opposite
                && !word.is("click")
                && word.class == Class::Word
                && !self.is_plain(word)
                && !leads_to_input
                && !is_entering(&part[at..])
                && part[at..].after(LEAD_FILLER).is_none()
                && !word.key.ends_with("ing");
            !word.has_hole() && (is_answer || is_named || is_bare)
        })
    }

    /// One input is sent to another's field, which the labels would not do.
    pub fn crosses(&self, part: &[Token]) -> bool {
        part.splits("in|into|under|as").iter().any(|(value, field)| {
            let (from, to) = (self.mentioned(value), self.mentioned(field));
            let is_own_word = part[value.len()..].len() > 1
                && self.is_input(&self.canonical(&part[value.len()..value.len() + 2].text()));
            !from.is_empty() && !to.is_empty() && !is_own_word && !from.iter().any(|name| to.contains(name))
        })
    }

    /// Each "if" asks only what the input itself says, and the box follows it the right way round.
    fn tests_are_own(&self, parts: &[&[Token]], inputs: &[&str]) -> bool {
        parts.iter().enumerate().all(|(at, part)| {
            let is_switch = |words: &[Token]| {
                self.mentioned(words)
                    .iter()
                    .any(|name| self.kind_of(&Template::name(*name)) == Some(InputType::Boolean))
            };
            let Some(start) = (0..part.len()).find(|&from| {
                part[from..].after(TESTING).is_some()
                    && (part[from].is("if|unless")
                        || part[from].is("for") && part.has("only")
                        || part.has("tick|untick|check|uncheck|blank|empty") && !part[from].is("for"))
            }) else {
                return !part.has("only") || is_switch(part) || part.has("numbers|number|digits|figures");
            };
            let (own_deed, test) = part.split_at(start);
            let is_leading = own_deed.without_lead(LEAD_FILLER).is_empty();
            let neighbour = parts.get(at + 1).or(at.checked_sub(1).map(|before| &parts[before]));
            let deed = if is_leading { neighbour.copied().unwrap_or_default() } else { own_deed };
            let (subjects, tested) = (self.mentioned(deed), self.mentioned(test));
            let is_opposite = |word: &Token| {
                word.key
                    .strip_prefix("un")
                    .or(word.key.strip_prefix("non-"))
                    .is_some_and(|rest| is_switch(&[Token::implied(rest, word)]))
            };
            let is_noun =
                |at: usize| at > 0 && (test[at - 1].is(DETERMINERS) || is_switch(&test[at - 1..at]));
            let is_own = tested.is_empty()
                || tested.iter().any(|name| subjects.contains(name))
                || subjects.is_empty() && (inputs.len() == 1 || is_switch(test) && deed.has("it|box"));
            let is_plain = (0..test.len()).all(|at| {
                self.is_plain(&test[at])
                    || test[at].has_hole()
                    || is_noun(at)
                    || is_opposite(&test[at])
                    || test[at].is("asked|wrote|gave|wants|actually|really|there're|comments|add")
            });
            let is_denied =
                ((test.has(DENIALS) || test.iter().any(is_opposite) || test.has("false|out of|blank|empty"))
                    && !test.has("not blank|not empty|isn't blank|isn't empty|aren't blank|aren't empty"))
                    != test[0].is("unless");
            // "If it's not in stock, skip it" may mean the whole row.
            if is_switch(test)
                && deed.has("skip|remove|it out|them out")
                && !deed.has("tick|box|checkbox|check")
                && !is_switch(deed)
            {
                return false;
            }
            let is_off = deed.has(UNTICKING) && (!deed.has("tick off") || deed.has("the tick off"))
                || deed.has("leave") && !deed.has("ticked|checked|on");
            let is_either = deed.has("or|whether")
                || deed.has("leave") && !deed.has(UNTICKING) && !deed.has("ticked|checked")
                || deed.has("optional");
            !deed.is_empty() && is_own && is_plain && (is_either || is_denied == is_off)
        })
    }
}

pub(super) fn is_entering(words: &[Token]) -> bool {
    words.after(ENTERING).is_some()
        || matches!(
            lexicon::verb(words),
            Some((Verb::Type | Verb::Set | Verb::Choose | Verb::Tick | Verb::Untick | Verb::Attach, _))
        )
}

pub(super) fn writes_to_sheet(words: &[Token]) -> bool {
    !words.are("fill in the row")
        && words
            .splits("update|mark|edit|change|fill in|complete|into|onto|add it to|add them to")
            .iter()
            .any(|(_, rest)| {
                rest.without_lead(DETERMINERS).after("sheet|spreadsheet|workbook|excel|row").is_some()
            })
}

/// "Leave the notes blank" with no "if" withholds what the sheet gives.
fn drops_a_value(words: &[Token]) -> bool {
    let is_qualified = words
        .has("if|unless|when|where|otherwise|else|or|ok|fine|=|may|can|optional|whether|default|for")
        || words.has(SHEET);
    (words.has("untick|uncheck|unticked|unchecked|blank|empty|skip|leave") || words.has("not|don't|never"))
        && !is_qualified
}

/// Steps that enter most of the inputs and then file them describe the whole form.
pub(super) fn complete_form(plan: &mut Plan, names: &Names) {
    let (all, tool) = (plan.all_steps(), names.tool);
    let talk = all
        .iter()
        .filter(|step| step.command == Command::Remark)
        .map(|step| super::tokens::tokenize(&step.text, names));
    let told: Vec<&str> =
        talk.filter(|words| !words.has(DENIALS)).flat_map(|words| names.mentioned(&words)).collect();
    let entered = tool
        .inputs
        .keys()
        .filter(|name| told.contains(&name.as_str()) || all.iter().any(|step| enters(step, name)))
        .count();
    let is_used = |name: &String| all.iter().any(|step| step.command.names().contains(&name.as_str()));
    let is_wanted = entered * 2 > tool.inputs.len()
        && !tool.inputs.keys().all(is_used)
        && all.iter().all(|step| step.command != Command::FillForm)
        && plan.submits();
    let last =
        plan.steps.iter().rposition(|step| step.with_inner().iter().any(|step| step.command.enters_data()));
    if let Some(last) = last.filter(|_| is_wanted) {
        plan.steps.insert(last + 1, unnamed_inputs(plan.steps[last].line));
    }
}

pub(super) fn unnamed_inputs(line: usize) -> Step {
    Step { text: "(the inputs that no step names)".into(), line, command: Command::FillForm }
}

/// A paraphrase stands for an input that no other step enters. With none left, it asks for something else.
pub(super) fn refuse_spare_paraphrases(plan: &mut Plan, tool: &Tool, paraphrases: &[Step]) {
    let all = plan.all_steps();
    if tool.inputs.keys().all(|name| all.iter().any(|step| enters(step, name))) {
        for step in plan.steps.iter_mut().filter(|step| paraphrases.contains(step)) {
            step.command = Command::Unparsed { left_over: step.text.clone() };
        }
    }
}

fn enters(step: &Step, name: &str) -> bool {
    matches!(&step.command, Command::Set { value, .. } if value.names().any(|own| own == name))
}
