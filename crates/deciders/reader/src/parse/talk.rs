//! Tells talk that asks for nothing by its form: a courtesy, a statement, a heading, a moment.

use super::lexicon::{self, DETERMINERS, LEAD_FILLER, NEGATIONS, Verb};
use super::names::Names;
use super::stakes::{self, CONDITIONS, DENIALS, FILING};
use super::tokens::{Class, Token, Tokens};

const GREETINGS: &str = "hi|hello|hey|hiya|dear|good morning|good afternoon|good evening|good day|morning|greetings|\
    best greetings|friendly greetings|welcome|thanks|thank you|many thanks|thx|ta|cheers|regards|kind regards|best regards|warm regards|best wishes|\
    all the best|yours|sincerely|sorry|apologies|good luck|hope|i hope|much appreciated|appreciate|have a good|\
    have a nice|have a great|have a lovely|with thanks|happy to|enjoy|congratulations|well done";
const SMALL_TALK: &str = "ok|okay|right|so|well|alright|now|and|all|done|easy|thing|things|simple|peasy|really|very|pretty|quite|\
    dead|nice|great|good|perfect|lovely|fine|honestly|promise|that's|it|that|voila|job|finished|end|the|of|\
    procedure|process|no|worries|problem|rush|hurry|nothing|more|else|to|do|tricky|special|fancy|a|quick|one|\
    bit|form|fun|main|fiddly|helpful|useful|handy|slow|for|you|team|there|again|basically|anyway|oh|by|way|btw|fyi|please|as|usual|always|mentioned|\
    luckily|unfortunately|however|normally|usually|course|same|before|sorted|complete|best|then|just|once|only|\
    time|click|on|next|row|is|enough|at|this|point|stage|after|finally|first|last|in|short|few|moments|moment|?|!";
const CONNECTIVES: &str = "and|but|so|because|since|as|though|although|now|then|also|ok|okay|well|here|please|note|\
    note that|note :|nb|remember|remember that|be aware|be aware that|bear in mind|bear in mind that|keep in mind|\
    keep in mind that|notice that|just|usually|normally|sometimes|luckily|hopefully|basically|by default|\
    afterwards|after that|don't worry|do not worry|,|:";
const SUBJECTS: &str = "the|a|an|this|that|these|those|it|they|there|here|i|we|you|our|your|my|its|their|each|every|\
    all|both|most|some|any|no|none|nothing|everything|which|what|one|below|nobody";
const CONTRACTED: &str = "it's|that's|there's|here's|they're|we're|you're|i'm|i've|we've|you've|i'll|we'll|you'll|\
    it'll|they'll|there'll|that'll|i'd|one's|what's|everything's|thats|its";
const AUXILIARIES: &str = "is|are|was|were|has|have|had|will|would|can|could|may|might|should|does|do|isn't|aren't|\
    wasn't|won't|doesn't|don't|can't|cannot|hasn't|haven't|needn't|shouldn't|shall";
const DESCRIBING: &str = "appears|appear|opens|loads|shows|pops|comes|come|came|arrived|displays|takes|take|brings|gives|lists|\
    looks|look|sits|lives|lies|means|says|tells|confirms|explains|describes|covers|contains|holds|matches|match|\
    starts|defaults|changes|turns|returns|reloads|refreshes|works|seems|hides|leads|goes|follows|applies|\
    finishes|files|submits|adds|puts|sends|drops|wraps|does|makes|reveals|offers|includes|begins|happens|completes|concludes|ends|creates|saves|asks|lets|accepts|expects|sets out|corresponds|correspond|see|get|gets|\
    need|needs|want|wants|know|keep|keeps|use|uses|land|arrive|receive|find|line up|represents|drops|slides|expands|stays|remains";
pub(super) const OBLIGATIONS: &str = "must|should|shall|ought|need|needs|needed|have to|has to|got to|is to|are to|\
    want|wants|require|requires|required|supposed to|make sure|ensure|i'd like|would like|mustn't|shouldn't|\
    expected to|necessary|essential|important|better|mandatory|compulsory";
/// What may follow "should" when it foretells, and does not order.
const FORETOLD: &str = "see|exist|be in there|be set up|be ticked already|get|land|appear|open|load|show|say|pop|come|take|find|have|work|look|match|tell|\
    confirm|display|go back|return|do it|be it|be all|be shown|be displayed|be taken|be returned|be on|be at|\
    be back|be there|be fine|be easy|be able|be in the|be listed|be visible|be a|be straightforward|be quick|\
    be logged in|be signed in|be obvious|be self-explanatory|line up|bring|notice|end up|receive";
const SCREEN_THINGS: &str = "there|button|buttons|link|page|screen|menu|tab|icon|option|options|heading|title|banner|message|\
    site|portal|system|form|section|it|it's|that's|this|that|which|one|dots|corner|top|bottom|left|right|bar|\
    sidebar|list|called|labelled|named|says|saying|subject|purpose|ours|need|want";
const HEADING_NOUNS: &str = "details|information|steps|instructions|procedure|overview|purpose|scope|background|\
    introduction|summary|checklist|navigation|submission|completion|confirmation|entry|guide|process|tips|result";

/// A greeting, thanks, a sign-off, or an offer of help.
pub(super) fn is_courtesy(words: &[Token]) -> bool {
    let greets = words.without_lead("and|so|ok|oh|a big").after(GREETINGS).is_some_and(|rest| {
        let rest = rest
            .splits(",|-")
            .pop()
            .filter(|(_, name)| {
                name.len() <= 3 && name.iter().all(Token::is_capital) && lexicon::verb(name).is_none()
            })
            .map_or(rest, |(rest, _)| rest)
            .without_tail(",");
        !rest.has(CONDITIONS)
            && !rest.has(OBLIGATIONS)
            && !rest.has("please|,|and|-|;|:")
            && !stakes::are_high(rest)
    });
    // With a capital, such a word may be a label: "More", "Complete".
    let is_label = words.first().is_some_and(|word| (word.is_capital() || word.is("more")) && word.is("more|complete|process|team|next|first|last|job|procedure|special|time|problem|row|stage|quick|all|end|do") && (words.len() == 1 || word.is("complete|process|do")));
    // "Type Yes" is an order, though both its words are small.
    let is_entry = matches!(lexicon::verb(words), Some((Verb::Type, [value])) if value.is_capital());
    let is_small = !is_label
        && !is_entry
        && words.iter().all(|word| word.is(SMALL_TALK))
        && !matches!(lexicon::verb(words.without_lead("then|and|just|now|please")), Some((Verb::Click, rest)) if !rest.has("once"));
    !words.iter().any(Token::is_solid)
        && (greets || is_small || wants_nothing(words) || waives_asking(words) || offers_help(words))
}

/// "It is not necessary to ask me", "nobody needs to approve it".
pub(super) fn waives_asking(words: &[Token]) -> bool {
    words.has("no need|not necessary|not required|not needed|nobody needs|nobody has|no one needs|don't need|do not need|don't have to|do not have to|needn't|doesn't need|does not need")
        && words.has("ask|asking|permission|approve|approval|approving|by me|past me|with me|sign-off|my ok|confirmation|authorisation|authorization")
        && !words.has(CONDITIONS)
        && !words.has("but|for|under|below|and|,|;")
}

/// A run that meets trouble stops and says so in any case.
fn offers_help(words: &[Token]) -> bool {
    const TROUBLE: &str = "stuck|questions|question|queries|problems|problem|trouble|unclear|unsure|doubt|issues|\
        fail|fails|all done|are done|you're done|finished|need anything|need me|need help|goes wrong|\
            difficulty|difficulties";
    const CONTACT: &str = "let me know|let us know|shout|ask|call|ring|contact|ping|message|get in touch|tell me|\
        reach out|email me|find me|yell|drop me";
    words.has(TROUBLE)
        && words.has(CONTACT)
        && !words.has(FILING)
        && !words.has("click|press|enter|select|choose|tick")
        && !stakes::are_high(words)
}

/// "When you're happy with it", "once that's all in": a moment that the order of the steps already gives.
pub(super) fn is_moment(words: &[Token]) -> bool {
    const WORDS: &str = "you|you're|you've|we|we're|it|it's|its|that|that's|this|they|they're|everything|everything's|\
        all|every|the|a|of|with|is|are|has|have|been|be|done|finished|ready|happy|satisfied|sure|complete|completed|\
        completing|completion|filled|entered|typed|keyed|in|out|there|so|above|form|field|fields|box|boxes|details|\
        data|information|values|entry|entries|looks|look|seems|good|ok|okay|fine|right|correct|well|order|place|\
        checked|checking|got|get|doing|through|inside|end|at|to|and|up|required|lot|set|successful|submission|success|populated|did|finish|your|work|over|reviewed|double-checked|gone|goes|went|worked|as|input|same|correctly";
    let event = words.after("when|once|after|as soon as|upon|on|having|with|now that").or_else(|| {
        words.after("if").filter(|test| {
            test.after("all|everything|everything's|it all|you're happy|you are happy").is_some()
        })
    });
    const PLACES: &str = "dashboard|home|homepage|main|front|landing|page|screen|site|portal|admin|system|on|\
        you|you're|you've|are|the|in|at|reach|reached|land|get|to|bottom|end|of|form";
    let is_arrival = |event: &[Token]| {
        event.after("you|you're|on|in").is_some() && event.iter().all(|word| word.is_lower(PLACES))
    };
    event.is_some_and(|event| {
        !event.is_empty()
            && (event.iter().all(|word| word.is_lower(WORDS) || word.is("i|i'm|i've")) || is_arrival(event))
    })
}

/// It has a subject and a verb, as no order has.
pub(super) fn is_statement(words: &[Token]) -> bool {
    if words.after("here is|here are|here goes").is_some() {
        return true;
    }
    let words = words.without_lead(CONNECTIVES);
    let Some(first) = words.first() else { return false };
    if words.after("up|down|over").is_some() && lexicon::mention(words).is_some() {
        return true;
    }
    let is_elided = first.is(SUBJECTS)
        && words.windows(2).take(3).any(|pair| {
            pair[0].key.ends_with("'s")
                && (pair[1].key.ends_with("ly")
                    || pair[1].is("a|the|not|pretty|quite|very|on|in|at|under|easy|simple|got|all|just"))
        });
    if first.is(CONTRACTED)
        || ["'ve", "'ll", "'re"].iter().any(|ending| first.key.ends_with(ending))
        || is_elided
    {
        return true;
    }
    let is_finite = |at: &usize| {
        let word = &words[*at];
        !word.is_capital()
            && !words[at - 1].is("to|the|a")
            && (word.is(AUXILIARIES)
                || word.is(CONTRACTED) && first.is(SUBJECTS)
                || words[*at..].after(DESCRIBING).is_some())
    };
    let Some(verb) = (1..words.len()).find(is_finite) else {
        return first.is("no|nothing") && words.has("needed|required|necessary");
    };
    // In "staple the receipt that is attached", the verb belongs to the object.
    let is_bare_subject = verb <= 4
        && !words[1..verb].has(SUBJECTS)
        && !words[1..verb].has(CONTRACTED)
        && !first.is("once|when|after|before")
        && !words[1..verb].has(CONDITIONS)
        && !words[1..verb].has("sure|whether|when|me|him|her|them|us|how");
    let opens_with_order = lexicon::verb(words).is_some() && verb > 1 && !words[verb].is(AUXILIARIES)
        || matches!(lexicon::verb(words), Some((Verb::Click | Verb::Choose | Verb::Type | Verb::Tick | Verb::Check | Verb::Verify | Verb::Foreign, _)) if verb > 1);
    first.is(SUBJECTS)
        || is_bare_subject && !opens_with_order && words.after(NEGATIONS).is_none()
        || first.key.ends_with("ing") && words[verb].is(AUXILIARIES)
}

/// "The blue one at the bottom": more about the thing just named.
pub(super) fn is_apposition(words: &[Token]) -> bool {
    const LOOKS: &str = "ordinary|plain|normal|top|bottom|left|right|corner|one|first|second|third|last|blue|green|grey|gray|red|big|little|\
        small|dots|next to|beside|under|underneath|below|above|top-right|right-hand|left-hand|bold|menu|sidebar";
    let beside = || words.after("with").and_then(|thing| thing.before("next to it|beside it"));
    if let Some(thing) = words.after("with a|with an").or_else(beside) {
        return is_inert(thing);
    }
    lexicon::verb(words).is_none()
        && words.after("the|a|top|bottom|far|up|down|over|at|on|in|near|next to|just|right|left|first|blue|green|grey|big|little|under").is_some()
        && words.has(LOOKS)
        && !words.has("for|with")
        && is_inert(words)
}

/// Nothing in it bears on what is filed.
pub(super) fn is_inert(words: &[Token]) -> bool {
    !stakes::are_high(words)
        && !words.has(CONDITIONS)
        && !stakes::restricts(words)
        && !words.iter().any(|word| word.has_hole() || word.class == Class::Address)
}

/// "Filing a claim", "Customer details". The first line of all may be any harmless title.
pub(super) fn is_heading(words: &[Token], is_first: bool) -> bool {
    let is_foreign = matches!(lexicon::verb(words), Some((Verb::Foreign, _)));
    let has_form = words[0].is_capital()
        && (words[0].key.ends_with("ing") && words[0].key.len() > 5
            || words.after("how to").is_some()
            || words.len() <= 4 && words.before(HEADING_NOUNS).is_some() && !words[1..].has(DETERMINERS));
    let is_safe = if is_first { is_inert(&without_codes(words)) } else { is_inert(words) };
    (has_form || is_first)
        && words.len() <= 14
        && !is_foreign
        && is_safe
        && !words.has(DENIALS)
        && !words.has(OBLIGATIONS)
}

/// "Getting there", "Wrap up": the name of a stage of the job, ahead of its steps.
pub(super) fn is_caption(words: &[Token]) -> bool {
    const WORDS: &str = "getting|get|there|in|started|start|starting|to|the|a|finish|finishing|up|wrap|wrapping|end|\
        ending|last|final|first|next|step|bit|part|thing|things|form|access|login|logging|signing|sign-in|setup|\
        begin|beginning|closing|done|when|after|afterwards|then|finally|how|where|go|what|do|back|output|filling|\
        it|off|submitting|saving|sending|finding|opening|data|at|lastly|now";
    let asks_what =
        words.after("what to|where to|how to").and_then(lexicon::verb).is_some_and(|(verb, rest)| {
            matches!(verb, Verb::Type | Verb::Set | Verb::Click)
                && rest.without_lead("in|where|it").is_empty()
        });
    asks_what
        || !words.is_empty()
            && words.len() <= 5
            && words.iter().all(|word| word.is(WORDS) || word.is(HEADING_NOUNS))
            && words.after("go|do|get in").is_none()
}

/// "There is nothing to copy back", "you don't need my OK".
fn wants_nothing(words: &[Token]) -> bool {
    const WORDS: &str = "there|there's|is|are|i|we|you|do|don't|not|no|nothing|anything|else|need|needs|needed|to|be|\
        have|has|want|copy|copied|report|reported|return|returned|write|written|note|noted|read|bring|give|tell|get|\
        comes|come|back|down|me|us|from|for|this|one|it|output|outputs|result|reference|number|a|any|required|\
        afterwards|here|time|my|ok|okay|go-ahead|say-so|further|more|won't";
    words.has("nothing|no|don't|not|won't")
        && words.has(
            "back|down|output|outputs|report|return|my ok|my okay|my go-ahead|my say-so|nothing to|anything",
        )
        && words.has("nothing|need|needs|needed|want|no|have to")
        && !words.has("go|do anything|do nothing")
        && words.iter().all(|word| word.is(WORDS))
}

/// A title may bear its procedure's number: "SOP-14".
fn without_codes(words: &[Token]) -> Vec<Token> {
    words.iter().filter(|word| !word.is_capital() || !word.text.contains(char::is_numeric)).cloned().collect()
}

/// The label that a statement is about, for a later "it".
pub(super) fn topic(words: &[Token]) -> Option<Vec<Token>> {
    let pointed = || words.after("you want|you need").map(<[Token]>::to_vec);
    lexicon::mention(words).or_else(pointed).or_else(|| {
        let (subject, rest) = words
            .without_lead(CONNECTIVES)
            .splits("is|sits|lives|will be|should be|can be found")
            .into_iter()
            .next()?;
        let is_label = |part: &[Token]| {
            part.without_lead(SUBJECTS).iter().any(|word| word.is_capital() || word.is_solid())
        };
        if let Some((_, cover)) =
            rest.splits("under|behind|inside").pop().filter(|(_, cover)| cover.has("dots|menu|icon"))
        {
            return Some(cover.to_vec());
        }
        [subject, rest.without_lead("called|labelled|named")]
            .into_iter()
            .find(|part| is_label(part))
            .map(<[Token]>::to_vec)
    })
}

impl Names<'_> {
    /// A statement that orders nothing, gives no value and sets no rule.
    pub fn is_idle_statement(&self, words: &[Token], is_preamble: bool) -> bool {
        let is_own_order = words.without_lead(CONNECTIVES).after("you|we").is_some()
            && lexicon::verb(
                words
                    .without_lead(CONNECTIVES)
                    .without_lead(LEAD_FILLER)
                    .without_lead("will|can|may|then|also"),
            )
            .is_some_and(|(verb, _)| {
                !matches!(verb, Verb::Read | Verb::Search) && (!is_preamble || verb == Verb::Foreign)
            });
        is_statement(words)
            && is_inert(words)
            && !is_own_order
            && !self.gives_value(words)
            && !sets_rule(words)
            && !obliges(words)
    }

    /// "All fields other than Notes are mandatory".
    pub fn says_which_are_required(&self, words: &[Token]) -> bool {
        let words = words.splits("except|apart from").pop().map_or(words, |(rule, other)| {
            if rule.has("is|are") && self.value_called(other.without_lead("for")).is_some() {
                rule
            } else {
                words
            }
        });
        words.before("mandatory|required|optional|compulsory|obligatory").is_some_and(|subject| {
            subject.has("is|are")
                && !subject.has("if|unless|for|when")
                && subject.iter().all(|word| self.is_plain(word) || word.is("other|than|except|apart"))
        })
    }

    /// "The supplier is always Acme", "currency is EUR".
    pub fn gives_value(&self, words: &[Token]) -> bool {
        words.splits("is|are|be|stays|remains").iter().any(|(subject, rest)| {
            let value = rest.without_lead("always|now|set|to|still|just|all");
            let is_literal = value
                .first()
                .is_some_and(|word| (word.is_capital() || word.is_solid()) && !word.key.contains("yy"));
            let is_input = !self.mentioned(subject).is_empty();
            let is_preset = words.has("default|already|starts|initially|options|choices");
            let is_bare = is_input
                && value.len() == 1
                && !value[0].key.contains("yy")
                && !value[0].is(super::filling::PLAIN_WORDS)
                && !value[0].is("omitted|skipped|hidden|easy|tricky|fiddly|obvious|simple|long|short|\
                    prefilled|pre-filled|alphabetical|searchable|self-explanatory|important");
            // "Everything is urgent", "Urgent stays unticked".
            let is_for_all =
                value.first().is_some_and(|word| self.sole_switch(std::slice::from_ref(word)).is_some())
                    && subject.after("all|everything|none|these|they").is_some()
                    || is_input && value.are("ticked|unticked|unchecked") && words.has("stays|remains");
            !is_preset
                && (is_for_all
                    || is_literal && !subject.has(SCREEN_THINGS)
                    || is_bare
                    || is_input && rest.after("always|wrong").is_some())
        })
    }
}

/// "Refunds are not filed here", "damaged parts go to Sam instead".
pub(super) fn sets_rule(words: &[Token]) -> bool {
    let is_reassurance =
        words.has("ask|asking|check with|permission|approval|confirmation|twice|again|worry");
    words.has(DENIALS) && (words.has(FILING) || words.has("entered|added|recorded|included|enter|add|count|don't do|do not do|handle|deal with|ours|covered|wanted")) && !is_reassurance
        || words.has("instead|go to|goes to|belong|belongs|wait for|waits for|different form|different process|differently|another form|separate form")
            && !words.has("page|screen|link|it|you")
        || words.get(1).is_some_and(|deed| deed.is("checks|reviews|vets")) && !words[0].is(SUBJECTS)
 || words.has("first|before|beforehand") && words.has("check|checks|checked|see|look|ask|asks") && words.has("i|i'll|me|we|we'll") && !words.has(DENIALS)
}

pub(super) fn obliges(words: &[Token]) -> bool {
    let is_waived = words.has(DENIALS) && !words.has("must|mustn't|should|shouldn't|shall");
    let is_about_fields = words.has("field|fields|box|boxes|asterisk|star|everything|rest")
        && words.has("required|mandatory|compulsory");
    words.splits(OBLIGATIONS).iter().any(|(before, after)| {
        let is_foretold = words[before.len()].is("should")
            && after.without_lead("now|then|all|also|only|just|already").after(FORETOLD).is_some();
        // "The one you want", "all you need".
        let is_relative = before.len() > 1
            && before.before("you|we|you'll").is_some()
            && after.after("to").is_none()
            && before.has("one|all|everything|what|that|form|button|page|option|link");
        // "It wants a decimal point".
        let is_format = before.before("it|which|field|box|form|site|date").is_some()
            && words[before.len()].is("wants|needs|requires")
            && after.first().is_some_and(|next| !next.is("to") && !next.key.ends_with("ing"));
        let is_pointer = before.before("you").is_some()
            && after.without_lead("the|+").first().is_some_and(Token::is_capital);
        !is_format && !is_pointer && !is_foretold && !is_relative && !is_waived && !is_about_fields
    })
}
