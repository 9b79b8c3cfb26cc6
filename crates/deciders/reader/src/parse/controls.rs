//! Reads the clauses that work a control: choose, tick, submit, download, answer.

use super::clause::press;
use super::entry::Certainty;
use super::lexicon::{DETERMINERS, Verb, harmless, hedged, is_purpose};
use super::names::Names;
use super::tokens::{Token, Tokens};
use crate::plan::{Command, Condition, Kind, Manner, Phrase, Reading, Scope, Template, Way};
use steadyhand_core::tool::{InputType, OutputType};

const DIALOG_WORDS: &str = "dialog|dialogue|popup|pop-up|pop up|prompt|confirmation|alert|warning|question|modal|\
    banner|cookie|cookies|consent|message|notice";

impl Names<'_> {
    /// "Select" presses a link as often as it picks from a list.
    pub fn choice(&self, tokens: &[Token], words: &[Token]) -> Option<Command> {
        let pressed = self.phrase(words);
        let entry = self.entry(Verb::Choose, words);
        let picks = match &entry {
            Some(Command::Set { value, field, .. }) => {
                let place = field
                    .as_ref()
                    .and_then(|field| field.readings.iter().rev().find_map(|reading| reading.kind));
                let is_row = pressed.as_ref().and_then(Phrase::plainest).is_some_and(|reading| {
                    reading.scopes.iter().any(|scope| match scope {
                        Scope::Row(values) => {
                            words.has("row|line") || values.iter().any(|value| value.names().next().is_some())
                        }
                        scope => matches!(scope, Scope::NthRow(_) | Scope::Place { .. }),
                    }) && value.sole_name().is_none()
                        || matches!(
                            reading.kind,
                            Some(Kind::Row | Kind::Link | Kind::Button | Kind::Icon | Kind::Tab)
                        )
                });
                let is_input = value.sole_name().is_some()
                    && (field.is_none() || words.iter().any(Token::has_hole) || !words[0].is_capital());
                let is_list = matches!(place, Some(Kind::Dropdown | Kind::Field | Kind::Radio | Kind::List))
                    && field.as_ref().is_some_and(|field| !field.label().is_empty());
                let is_elsewhere = matches!(
                    place,
                    Some(Kind::Menu | Kind::Dialog | Kind::Page | Kind::Tab | Kind::Section | Kind::Table)
                );
                !is_row
                    && (is_input
                        || is_list
                        || field.is_some()
                            && !is_elsewhere
                            && (words.has("as|for|from") || tokens[0].is("answer")))
            }
            _ => false,
        };
        if picks { entry } else { pressed.map(|target| press(target, Manner::Click)) }
    }

    pub fn tick(&self, words: &[Token], on: bool) -> Option<Command> {
        if let Some((label, value)) = words
            .without_lead("or untick|or uncheck|or clear")
            .splits("according to|based on|to match|per|as per|depending on")
            .pop()
        {
            let (value, _) = self.value(value).filter(|(_, certainty)| *certainty > Certainty::Bare && on)?;
            return Some(Command::Set { value, field: Some(self.phrase(label)?), way: Way::Choose });
        }
        if let [hole] = words
            && on
            && self.kind_of(&self.template(&hole.text)) == Some(InputType::Boolean)
        {
            return Some(Command::Set { value: self.template(&hole.text), field: None, way: Way::Choose });
        }
        // "Each person in {people}": a cell may list several choices.
        if let Some((_, listed)) =
            words.after("each|every|all|only|the").and_then(|own| own.splits("in").into_iter().next()).filter(
                |(things, listed)| on && listed.first().is_some_and(Token::has_hole) && is_plain_noun(things),
            )
        {
            return self.tick(listed, true);
        }
        let label = words.without_lead(DETERMINERS).after("box for|checkbox for|box to|box that says");
        Some(Command::Tick {
            target: self.phrase(label.filter(|label| !label.iter().any(Token::has_hole)).unwrap_or(words))?,
            on,
        })
    }

    pub fn submit(&self, tokens: &[Token], words: &[Token]) -> Option<Command> {
        if let Some((thing, button)) =
            words.splits("with|using|via").pop().filter(|(thing, _)| harmless(thing))
        {
            if button.after("the button at|the button on|the button below").is_some() {
                return Some(Command::Submit(tokens[0].key.clone()));
            }
            return if button.has("button") || button.first()?.is_capital() || button[0].is_solid() {
                self.key_press(thing, button).or_else(|| self.click(button))
            } else {
                None
            };
        }
        let words = (0..words.len()).find(|&at| is_purpose(&words[at..])).map_or(words, |at| &words[..at]);
        let thing = words.without_tail("off|in|up|at the bottom|as you go|each one|each time");
        let is_the_form = thing.is_empty()
            || thing.are("it|this|that|them|changes|everything|form")
            || thing.after("the|your|this|that|my").is_some() && thing.len() <= 4;
        if is_the_form && harmless(thing) && !thing.has("to|as|for|by") {
            return Some(Command::Submit(tokens[0].key.clone()));
        }
        // "Submit small claims" picks among the rows.
        if !words[0].is_capital()
            && words.len() > 1
            && words.last().is_some_and(|last| {
                last.key.ends_with('s') && !last.is_capital() && !last.is("changes|details")
            })
        {
            return None;
        }
        // "Send it to Bob" is mail.
        if words.has("to") && !tokens[0].is("submit|save") { None } else { self.named(tokens, words) }
    }

    /// The verb is on the button: "approve the claim", "add a new line", "delete {invoice}".
    pub fn named(&self, tokens: &[Token], words: &[Token]) -> Option<Command> {
        let verb = &tokens[..tokens.len() - words.len()];
        if verb.are("refresh|reload") && words.without_lead("the").are("page|it") {
            return None;
        }
        if words
            .splits("the|my|our|your")
            .iter()
            .any(|(_, thing)| thing.after("spreadsheet|sheet|workbook|excel").is_some())
        {
            return None;
        }
        let mut target = self.phrase(tokens)?;
        let bare = |scopes| Reading { label: Template::text(verb.text()), scopes, ..Reading::default() };
        if words.iter().any(Token::has_hole) {
            let whole = target.readings.drain(..1).collect();
            target.readings = [whole, vec![bare(vec![Scope::Row(self.row_values(words)?)])]].concat();
        } else if words.are("it|this|that|them|one") {
            target.readings = vec![bare(Vec::new())];
        } else if words.len() <= 4
            && words.after(DETERMINERS).is_some()
            && !words.has("to|as|for|by|in|on|from")
        {
            let fresh = words.after("a|an").filter(|_| {
                verb.are("add|create|start|begin|make|raise|file|log|register|record|report|lodge")
            });
            let new = fresh.map(|thing| format!("new {}", thing.without_lead("new").text()));
            let at = target.readings.len() - 1;
            let fallbacks = new.map(|label| Reading { label: Template::text(label), ..Reading::default() });
            target.readings.splice(at..at, fallbacks.into_iter().chain([bare(Vec::new())]));
        }
        Some(press(target, Manner::Click))
    }

    /// "Find the Save button" and "find the row for {x}" only look.
    pub fn locate(&self, words: &[Token], may_be_quoted: bool) -> Option<Command> {
        let phrase = self.phrase(words)?;
        let is_label = words[0].is_capital()
            && !words.iter().any(|word| {
                word.has_hole()
                    || word.is_solid() && !may_be_quoted
                    || word.text.contains(|c: char| c.is_ascii_digit())
            });
        let kind = phrase.plainest()?.kind.or((is_label || words.has("dots")).then_some(Kind::Section))?;
        (!matches!(kind, Kind::Item) || phrase.names().is_empty())
            .then_some(Command::WaitUntil(Condition::Shows(phrase)))
            .filter(|_| !words.has("search box|search field|search bar"))
    }

    pub fn download(&self, tokens: &[Token], words: &[Token]) -> Option<Command> {
        let (thing, name) = self.split_name(words);
        let files = || {
            self.tool
                .outputs
                .iter()
                .filter(|(_, output)| output.kind == OutputType::File)
                .map(|(name, _)| name)
        };
        let called = self.output_called(&thing.text()).filter(|name| files().any(|file| file == name));
        let output = name.or(called).or_else(|| files().next().filter(|_| files().count() == 1).cloned());
        let mut target = self.phrase(if thing.is_empty() { &tokens[..1] } else { thing })?;
        let scopes = target.plainest()?.scopes.clone();
        target
            .readings
            .insert(0, Reading { label: Template::text("download"), scopes, ..Reading::default() });
        Some(Command::Download { target, output })
    }

    pub fn answer(&self, accept: bool, tokens: &[Token], words: &[Token]) -> Option<Command> {
        let thing = words.without_lead(DETERMINERS);
        if tokens[0].is("close") && thing.without_lead("new|current|browser").are("tab|window") {
            return Some(Command::CloseTab);
        }
        if tokens[0].is("close") && thing.are("browser") {
            return Some(Command::Remark);
        }
        let is_bare = thing.is_empty() || words.are("it|that|this");
        let noun = thing.splits("that|which|asking|about|at|to").first().map_or(thing, |(noun, _)| noun);
        let is_dialog = noun.without_tail("box|window|bar").before(DIALOG_WORDS).is_some()
            && !hedged(thing)
            && !thing.iter().any(Token::has_hole);
        if is_dialog
            || is_bare && (accept || tokens[0].is("dismiss|close"))
            || tokens[0].is("confirm") && thing.are("deletion|submission|action|change")
        {
            return Some(Command::Answer { accept });
        }
        if accept && thing.has("terms|conditions|policy|declaration|agreement") {
            return self.tick(words, true);
        }
        let checked = tokens[0].is("confirm").then(|| self.check(words)).flatten();
        checked.or_else(|| self.named(tokens, words))
    }
}

fn is_plain_noun(words: &[Token]) -> bool {
    let noun = words.without_lead("the|of").without_tail("listed|named");
    matches!(noun, [noun] if !noun.is_capital() && !noun.is_solid() && !noun.is("box|checkbox|row"))
}
