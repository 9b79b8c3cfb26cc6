//! Reads what is waited for, checked, or asked by an "if".

use super::lexicon::{DETERMINERS, harmless, hedged};
use super::names::Names;
use super::tokens::{Token, Tokens};
use crate::plan::{Condition, Kind, Phrase, Reading, Subject, Template, Test};

const SEEING: &str = "you see|you can see|you get|you have|there is|there's|there are|it says|it shows|\
    the page says|the page shows|the page contains|the page displays|the page has|the site says|the site shows|\
    the portal says|the portal shows|the screen shows|the screen says|the message says|a message says|\
    you are on|you're on|you reach|you land on|you are at|you're at|you are in|you're in|you find";
const NOT_SEEING: &str = "you don't see|you do not see|you can't see|you cannot see|there is no|there's no|\
    there are no|there isn't|there aren't any|the page doesn't show|the page does not show|it doesn't say|\
    it does not say|the page does not say|the page doesn't say|you can't find|you cannot find|no";
const APPEARS: &str = "appears|appear|has appeared|is shown|are shown|shows|show|shows up|show up|is visible|\
    be visible|becomes visible|is displayed|are displayed|be displayed|be shown|is there|is present|pops up|\
    pop up|comes up|come up|opens|open|has opened|exists|exist|is listed|be listed|is found|is showing|is up";
const GOES: &str = "disappears|disappear|has disappeared|is gone|has gone|be gone|goes away|go away|closes|close|\
    has closed|vanishes|is hidden|is no longer shown|is no longer visible|is not shown|isn't shown|is not there|\
    isn't there|does not appear|doesn't appear|is not visible|is missing|does not exist|doesn't exist|\
    is not listed|isn't listed|is not found|clears|clear";
const LOADS: &str = "loads|load|has loaded|have loaded|is loaded|loaded|finishes|finish|has finished|is done|\
    finishes loading|finish loading|has finished loading|is ready|be ready|refreshes|refresh|updates|update|\
    reloads|reload|settles|settle|completes|complete|fully load|load fully|populate|populates|fill in";
const SUCCEEDS: &str = "saved|created|added|submitted|filed|sent|accepted|successful|succeeds|succeeded|worked|\
    works|went through|goes through|go through|save|saves|confirmed|recorded";
const ASKED: &str = "asked|prompted|you are asked|you're asked|you are prompted|you're prompted|it asks|\
    the site asks|the portal asks|the browser asks|the page asks";
const BEING: &str = "is|are|was|were|has|have|been|be|to|gets|got|now|successfully";

const TESTS: &[(Test, bool, &str)] = &[
    (
        Test::Above,
        true,
        "is over|is above|is more than|is greater than|is higher than|is larger than|exceeds|>|is after",
    ),
    (Test::Above, false, "is at most|is no more than|is not over|is not more than|is not above"),
    (Test::Below, true, "is under|is below|is less than|is lower than|is smaller than|<|is before"),
    (Test::Below, false, "is at least|is no less than|is not under|is not less than|> ="),
    (Test::Contains, true, "contains|includes|mentions|says|shows|show|say|displays|to say|to show"),
    (
        Test::Contains,
        false,
        "does not contain|doesn't contain|does not say|doesn't say|does not show|doesn't show",
    ),
    (
        Test::Equals,
        false,
        "is not|isn't|does not equal|doesn't equal|is anything but|differs from|is not equal to",
    ),
    (
        Test::Equals,
        true,
        "is|are|equals|=|= =|is equal to|is set to|matches|reads|becomes|changes to|is now|to be|\
        to become|to change to|to read",
    ),
];

fn not(condition: Condition) -> Condition {
    Condition::Not(Box::new(condition))
}

impl Names<'_> {
    pub fn condition(&self, tokens: &[Token]) -> Option<Condition> {
        let is_say_so = tokens
            .after("you have|you get")
            .is_some_and(|thing| harmless(thing) && super::stakes::are_high(thing));
        if tokens.len() > 40 || is_say_so {
            return None;
        }
        for (word, join) in [("or", Condition::Any as fn(_) -> _), ("and", Condition::All)] {
            if let Some((left, right)) = tokens.splits(word).into_iter().next()
                && let Some((left, right)) = self.condition(left).zip(self.condition(right))
            {
                return Some(join(vec![left, right]));
            }
        }
        let tokens =
            tokens.without_tail("on the page|on the screen|on screen|already|yet|successfully|correctly");
        if let Some(rest) = tokens.after(ASKED) {
            let dialog = Reading { kind: Some(Kind::Dialog), ..Reading::default() };
            let is_question = rest.is_empty() || rest.has("confirm|confirmation|sure");
            return is_question
                .then(|| Condition::Shows(Phrase { written: tokens.text(), readings: vec![dialog] }));
        }
        if let Some(condition) = self.about_a_name(tokens) {
            return Some(condition);
        }
        if let Some(rest) = tokens.after(NOT_SEEING) {
            let rest = rest.before(APPEARS).or_else(|| rest.before("are found|found")).unwrap_or(rest);
            return self.presence(rest).map(not);
        }
        if let Some(rest) =
            tokens.after(SEEING).filter(|rest| !rest.are("loaded|finished loading|opened|refreshed|reloaded"))
        {
            return self.presence(rest);
        }
        self.about_the_page(tokens).or_else(|| self.comparison(tokens))
    }

    /// A thing whose being there is the condition: "the confirmation", "Saved".
    pub fn presence(&self, tokens: &[Token]) -> Option<Condition> {
        let words = tokens.without_lead(DETERMINERS).without_lead("any");
        let is_loose = words.iter().all(|word| !word.is_solid() && !word.is_capital());
        let sort =
            words.without_tail("message|messages|banner|page|screen|notice|text").without_lead("green|red");
        if is_loose && (sort.are("confirmation|success|thank you|thank-you|acknowledgement")) {
            return Some(Condition::Success);
        }
        // "It says it was added".
        if is_loose
            && words
                .without_tail("successfully")
                .before(SUCCEEDS)
                .is_some_and(|thing| thing.before(BEING).is_some() && harmless(thing))
        {
            return Some(Condition::Success);
        }
        if is_loose && sort.are("error|errors|validation error|validation errors|problem|warning") {
            return Some(Condition::Failure);
        }
        if is_loose && words.are("page|next page|new page|it|site|portal|response|everything") {
            return Some(Condition::Settled);
        }
        if is_loose && words.has("spinner|loading|progress bar") {
            return Some(not(Condition::Settled));
        }
        self.phrase(tokens).map(Condition::Shows)
    }

    fn name(&self, tokens: &[Token]) -> Option<String> {
        match tokens.without_lead("the") {
            [token] if token.has_hole() => self.template(&token.text).sole_name().map(str::to_owned),
            // "A no under In stock" says more than the name, unlike "serial no".
            words
                if words.without_lead("a").are("no|yes")
                    || words.without_tail("no").has("no|false|nothing|out of") =>
            {
                None
            }
            _ => self.value_called(tokens).filter(|_| !tokens.are("it|that|this")),
        }
    }

    fn about_a_name(&self, tokens: &[Token]) -> Option<Condition> {
        const GIVEN: &str = "is given|is provided|is set|is present|is filled|is filled in|has a value|is not empty|\
            isn't empty|is not blank|isn't blank|is yes|is true|says yes|says so|= yes|= true|are given|is supplied";
        const BLANK: &str = "is empty|is blank|is missing|is not given|isn't given|is not set|is not provided|\
            are empty|are blank|is false";
        let given = |words: &[Token]| {
            let subject = Subject::Name(self.name(words)?);
            Some(Condition::Compare { subject, test: Test::Given, value: Template::default() })
        };
        let is_word = |words: &[Token]| {
            self.name(words)
                .and_then(|name| self.tool.inputs.get(&name))
                .is_some_and(|input| input.kind == steadyhand_core::tool::InputType::Text)
        };
        if let Some(words) =
            tokens.before(GIVEN).filter(|words| !is_word(words) || tokens.before("yes|true").is_none())
        {
            return given(words);
        }
        if let Some(words) = tokens.before(BLANK) {
            return given(words).map(not);
        }
        let is_boolean = |words: &[Token]| {
            self.name(words).is_some_and(|name| {
                self.kind_of(&Template::name(name)) == Some(steadyhand_core::tool::InputType::Boolean)
            })
        };
        // "The claim is urgent", where `urgent` is a yes or no.
        if let Some((thing, quality)) = tokens
            .splits("is|is marked|is marked as|is not|isn't")
            .pop()
            .filter(|(thing, quality)| harmless(thing) && is_boolean(quality))
        {
            return given(quality)
                .map(|given| if tokens[thing.len()..].has("not|isn't") { not(given) } else { given });
        }
        let is_loose = |rest: &&[Token]| harmless(rest) && !rest.iter().any(Token::is_capital);
        if let Some(words) =
            tokens.after("there is no|there are no|there's no|the row has no").filter(is_loose)
        {
            return given(words).map(not);
        }
        let exists =
            tokens.after("there is a|there is an|there are|there are any|there's a").filter(is_loose);
        let words = exists
            .or(tokens
                .after("there are|there are any")
                .filter(|rest| matches!(rest, [hole] if hole.has_hole())))
            .or(tokens.after("the row has|we have|it is|it's|the row is|the row says"))
            .unwrap_or(tokens);
        given(words).filter(|_| words.len() < tokens.len() || !tokens.has(BEING))
    }

    fn about_the_page(&self, tokens: &[Token]) -> Option<Condition> {
        let subject = |list: &str| {
            tokens.before(list).map(|rest| rest.without_tail("to")).filter(|rest| !rest.is_empty())
        };
        if let Some(thing) = subject(GOES) {
            return self.presence(thing).map(|shown| match shown {
                Condition::Not(inner) => *inner,
                shown => not(shown),
            });
        }
        if let Some(thing) =
            subject("is enabled|be enabled|becomes enabled|become enabled|is clickable|is available")
        {
            return self.phrase(thing).map(Condition::Enabled);
        }
        if let Some(thing) = subject("is disabled|is greyed out|is grayed out") {
            return self.phrase(thing).map(Condition::Enabled).map(not);
        }
        if let Some(thing) = subject("is ticked|is checked|is selected|is on|is turned on") {
            return self.phrase(thing).map(Condition::Ticked);
        }
        if let Some(thing) =
            subject("is unticked|is unchecked|is not ticked|is not checked|isn't ticked|isn't checked|is off")
        {
            return self.phrase(thing).map(Condition::Ticked).map(not);
        }
        if let Some(thing) = subject(APPEARS).filter(|thing| thing.before("is|are").is_none()) {
            return self.presence(thing);
        }
        if subject(LOADS).is_some_and(harmless) {
            return Some(Condition::Settled);
        }
        let is_loose = tokens.last().is_some_and(|word| !word.is_capital()) && !tokens.has("status|state");
        if is_loose && subject(SUCCEEDS).is_some_and(|thing| harmless(thing.without_tail(BEING))) {
            return Some(Condition::Success);
        }
        if tokens.are("it fails|that fails|it is rejected|it's rejected") {
            return Some(Condition::Failure);
        }
        let (thing, place) = tokens.splits(APPEARS).into_iter().next()?;
        self.scope(place)?;
        self.presence(&[thing.without_tail("to"), place].concat())
    }

    fn comparison(&self, tokens: &[Token]) -> Option<Condition> {
        let found = TESTS.iter().flat_map(|(test, holds, list)| {
            tokens.splits(list).into_iter().map(move |(left, right)| (*test, *holds, left, right))
        });
        let (test, holds, left, right) = found.min_by_key(|(_, _, left, right)| (left.len(), right.len()))?;
        let value_of = |words: &[Token]| {
            let named = self.value_called(words).filter(|_| words[0].is("the")).map(Template::name);
            let is_vague = words.first()?.is(DETERMINERS)
                || words.len() > 2
                    && !words.iter().any(|word| word.is_capital() || word.is_solid())
                    && test != Test::Contains
                || words.are("correct|right|valid|ok|fine|wrong|reasonable");
            named.or_else(|| (!hedged(words) && !is_vague).then(|| self.template(&words.text())))
        };
        let values = match right.splits("or").first() {
            Some((one, other)) => vec![value_of(one)?, value_of(other)?],
            None => vec![value_of(right)?],
        };
        // With a value of the row on the right, the left is what the page shows.
        let on_page = values[0].names().next().is_some() && !left.iter().any(Token::has_hole);
        let subject = match self.name(left).filter(|_| !on_page) {
            Some(name) => Subject::Name(name),
            None => Subject::Shown(self.phrase(left)?),
        };
        let mut tests: Vec<_> = values
            .into_iter()
            .map(|value| Condition::Compare { subject: subject.clone(), test, value })
            .collect();
        let condition = if tests.len() == 1 { tests.pop()? } else { Condition::Any(tests) };
        Some(if holds { condition } else { not(condition) })
    }
}
