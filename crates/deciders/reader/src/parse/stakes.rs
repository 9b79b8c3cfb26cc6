//! The words that could change what is filed, or whether it is. Talk that has them is never passed over.

use super::tokens::{Class, Token, Tokens};

pub(super) const CONDITIONS: &str = "if|unless|except|excepting|provided that|providing|as long as|so long as|\
    in case|until|till|apart from|other than|depending|subject to|otherwise|whenever|assuming|on condition";
const SUMS: &str = "double|doubled|twice the|half|halve|halved|triple|tripled|minus|multiply|multiplied|divide|\
    divided|subtract|subtracted|deduct|deducted|round it|round the|round up|round down|round to|round off|rounded|rounding|convert|converted|percent|%|sum of|\
    add up|added up|added together|increase|increased|reduce|reduced|plus tax|plus vat|plus the|including|excluding|\
    inclusive|exclusive|net of|cents|pence|thousands|negative|capitals|caps|uppercase|upper case|lowercase|\
    lower case|prefix|prefixed|suffix|append|shorten|shortened|truncate|abbreviate|translate|translated|reversed|\
    backwards|swap|swapped|respectively|today|today's|tomorrow|yesterday|random|zero|hundred|thousand|initials|tenth|quarter of|third of|times the";
const LIMITS: &str = "more than|less than|greater than|higher than|lower than|older than|newer than|fewer than|\
    at least|at most|exceed|exceeds|exceeding|limit|maximum|minimum|threshold|capped|cheapest|best|suitable|\
    highest|lowest|largest|smallest|excluded|exempt|ineligible|eligible|skipped|ignored|omitted|left out|\
    held back|on hold|set aside|elsewhere|separately|by hand|manually|handled|dealt with|forbidden|prohibited|\
    not allowed|off limits|dry run|rehearsal|a test|practice run|expired|overdue|out of scope|too old|too late|too big|too large|too small|too high|too low|too expensive";
const GATES: &str = "approval|approvals|approve|approves|approved|authorisation|authorization|authorised|authorized|\
    permission|sign-off|signed off|signs off|go-ahead|manager|manager's|supervisor|supervisor's|boss|consent|\
    countersigned|reviewed|agreed|agrees to|check with|checked by|confirmed by";
pub(super) const DENIALS: &str = "no|not|never|don't|dont|doesn't|isn't|aren't|won't|needn't|wasn't|hasn't|\
    haven't|can't|cannot|shouldn't|mustn't|without|nobody|none|nothing|neither";
pub(super) const FILING: &str = "submit|submits|submitted|submitting|save|saves|saved|saving|file|files|filed|filing|\
    send|sent|sending|book|booked|process|processed|lodge|lodged|post|posted|accept|accepted";
/// What a figure may count without being a value or a limit.
const COUNTED: &str = "dots|dot|lines|bars|buttons|tabs|boxes|fields|options|choices|steps|pages|columns|seconds|\
    second|minutes|minute|mins|clicks|decimals|decimal|digits|digit|characters|numbers|dp|d.p|dropdowns|drop-downs|lists|sections";
const EXAMPLES: &str = "e.g|eg|iso|example|instance|like|such as|format|formatted";

/// A sum, a limit, a figure, or somebody's say-so.
pub(super) fn are_high(words: &[Token]) -> bool {
    let is_waived = words.has(DENIALS) && !words.has("without|until|before") && !words.has("can't|cannot")
        || words.has("already|pre-approved|you have my|you have permission")
        || words.has("all been approved|are all approved|all been signed off|have been approved")
            && words.after("these|they|they've|all").is_some();
    let is_shortcut =
        words.iter().skip(1).any(|word| word.text == "Today") && words.has("link|links|shortcut|button");
    let keeps_zeros = words.has("leading zero|leading zeros|leading zeroes|the zeros|any zeros|with a zero");
    let is_sum = words
        .splits(SUMS)
        .iter()
        .any(|(before, _)| !(keeps_zeros && words[before.len()].is("zero|including")))
        || words.has("(") && !keeps_zeros && words.has(SUMS);
    is_sum && !is_shortcut || words.has(LIMITS) && words.without_tail("when the cell is empty|when empty|when blank|if empty|if blank|if there are none").before("may be omitted|can be omitted|may be skipped|can be skipped|can be ignored|can be left out").is_none() || has_gate(words) && !is_waived || has_figure(words)
}

/// "Checked by default" is nobody's say-so.
fn has_gate(words: &[Token]) -> bool {
    (0..words.len()).any(|at| words[at..].after(GATES).is_some_and(|rest| rest.after("default").is_none()))
}

fn has_figure(words: &[Token]) -> bool {
    words.iter().enumerate().any(|(at, word)| {
        word.class == Class::Word
            && !word.has_hole()
            && word.text.contains(|letter: char| letter.is_ascii_digit())
            && words[at + 1..].without_lead("little|small|vertical|radio").after(COUNTED).is_none()
            && words[..at].before("step|part|section|page|lesson|module|chapter|procedure|comes up as|\
                comes up with|starts at|starts out at|starts out as|starts off at|starts with|\
                pre-filled with|prefilled with|already says|already shows|already has|already has a|\
                preset to|defaults to|default|default of|starts as").is_none()
            && !is_example(words, at)
 && !word.key.ends_with("-digit")
 && !(words.has("a day|per day|a week|per week") && words[..at].before("about|around|roughly").is_some())
 // What a field holds at first is typed over.
 && !(word.is("0|1") && (words[..at].before("the").is_some() || words.has("default|already|starts|pre-filled|prefilled")))
    })
}

/// The word at `at` only shows what a value looks like.
pub(super) fn is_example(words: &[Token], at: usize) -> bool {
    words[at.saturating_sub(4)..at].has(EXAMPLES)
}

/// "Only" that narrows the job, unlike that of "it only takes a minute".
pub(super) fn restricts(words: &[Token]) -> bool {
    words.splits("only").iter().any(|(before, after)| {
        let is_use =
            after.after("for").and_then(<[Token]>::first).is_some_and(|word| word.key.ends_with("ing"));
        !is_use
            && after
                .after("takes|take|shows|lists|one|once|a|two|three|has|opens|for old|thing|the list")
                .is_none()
            && before.before("the|once").is_none()
    })
}

/// A value is to join what a field holds, which setting it would wipe out.
pub(super) fn appends(words: &[Token]) -> bool {
    let places =
        "to the end of|to the start of|to the beginning of|after the existing|at the end of the existing";
    words.splits(places).iter().any(|(value, _)| value.last().is_some_and(Token::has_hole))
}

/// A value is to be changed on its way in.
pub(super) fn alters(words: &[Token]) -> bool {
    const ALTERING: &str = "strip|stripping|stripped|trim|trimming|trimmed|omit|omitting|pad|padded|padding|chop|doubling|\
 doubles|halving|converting|split|capitalise|capitalised|capitalize|capitalized|less the|nearest|day later|\
 day earlier|block letters";
    let sheds = words
        .has("without|remove|removing|removed|drop|dropping|dropped|leave off|leaving off|leave out|cut|no")
        && words.has("zeros|zeroes|spaces|dashes|hyphens");
    let rounds = words.windows(2).any(|pair| pair[0].is("round") && pair[1].has_hole());
    (words.has(ALTERING) || sheds || rounds || appends(words)) && !words.has("not|don't|never|losing")
}
