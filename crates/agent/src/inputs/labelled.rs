//! Values that stand beside an input's name.

use super::{Form, Given, Reading, name_stem, name_stems};
use crate::ability::{Shape, Slot};
use crate::english::{Token, Verb, among, is_filler, stem, stems};
use std::ops::Range;

/// They say what kind of value it is, and a label may leave them out.
const KINDS: &str = "id nam dat addres";
const EQUALS: &str = "is was are equals";
const LINKS: &str = "of on at as to be should called named id number no ref";

/// A run of tokens that names an input.
struct Label<'a> {
    slot: &'a Slot,
    tokens: Range<usize>,
    /// It has every word of the name that is not one of the `KINDS`.
    is_whole: bool,
}

impl<'a> Reading<'a> {
    pub(super) fn take_labelled(&mut self) {
        let mut at = 0;
        while at < self.tokens.len() {
            let labels = self.labels_at(at);
            let mut values = labels.iter().filter_map(|label| Some((label, self.value_of(label)?)));
            let Some((label, (tokens, mut given))) = values.next() else {
                at += 1;
                continue;
            };
            given.is_guess |= values.any(|(other, _)| other.is_whole == label.is_whole);
            at = tokens.end.max(label.tokens.end);
            self.taken[tokens.start.min(label.tokens.start)..at].fill(true);
            match self.found.get_mut(&label.slot.name) {
                // It is given twice, and either may be meant.
                Some(first) if first.is_guess == given.is_guess => {
                    first.is_guess |= first.value != given.value
                }
                Some(first) if given.is_guess && !first.is_guess => {}
                _ => drop(self.found.insert(label.slot.name.clone(), given)),
            }
        }
    }

    /// The longest that start here, whole ones first.
    fn labels_at(&self, at: usize) -> Vec<Label<'a>> {
        let label = |slot: &'a Slot| {
            let (own, mut said, mut end) = (name_stems(&slot.name), Vec::new(), at);
            for (place, token) in self.tokens.iter().enumerate().skip(at).take(own.len() + 1) {
                let stems: Vec<String> = token.words.iter().map(|word| name_stem(word)).collect();
                if !token.is_quoted
                    && !stems.is_empty()
                    && stems.iter().all(|stem| own.contains(stem) && !said.contains(stem))
                {
                    said.extend(stems);
                    end = place + 1;
                } else if token.word() != "of" || place == at {
                    break;
                }
                if token.mark.is_some() {
                    break;
                }
            }
            let is_whole = own.iter().all(|stem| said.contains(stem) || among(KINDS, stem) && own.len() > 1);
            // In "phone number 5", the number is not this input's.
            let before = at.checked_sub(1).map(|before| &self.tokens[before]);
            let is_anothers = !is_whole
                && said.iter().all(|stem| among(KINDS, stem))
                && before.is_some_and(|before| before.mark.is_none() && !is_filler(before.word()));
            (end > at && !is_anothers).then_some(Label { slot, tokens: at..end, is_whole })
        };
        let tool = self.tool;
        let mut labels: Vec<Label<'a>> = tool.slots.iter().filter_map(label).collect();
        let longest = labels.iter().map(|label| label.tokens.end).max();
        labels.retain(|label| Some(label.tokens.end) == longest);
        labels.sort_by_key(|label| !label.is_whole);
        labels
    }

    fn value_of(&self, label: &Label<'_>) -> Option<(Range<usize>, Given)> {
        let (slot, last) = (label.slot, &self.tokens[label.tokens.end - 1]);
        let (mut at, mut is_stated) = (label.tokens.end, last.mark == Some(':'));
        let is_linked = |token: &&Token<'_>| {
            among(EQUALS, token.word())
                || among(LINKS, token.word()) && (token.word() != "no" || slot.is_identifier())
        };
        while let Some(link) =
            self.tokens.get(at).filter(|_| !is_stated && self.tokens[at - 1].mark.is_none()).filter(is_linked)
        {
            is_stated = link.mark == Some(':') || among(EQUALS, link.word());
            at += 1;
        }
        let follows = at < self.tokens.len() && self.tokens[at - 1].mark.is_none_or(|mark| mark == ':');
        if slot.shape == Shape::Boolean {
            return self.flag(label, Some(at).filter(|_| follows));
        }
        let after = follows.then(|| self.value_at(label, at, is_stated)).flatten();
        after.or_else(|| self.value_before(label))
    }

    fn value_at(&self, label: &Label<'_>, at: usize, is_stated: bool) -> Option<(Range<usize>, Given)> {
        let (slot, token) = (label.slot, &self.tokens[at]);
        let has_colon = self.tokens[at - 1].mark == Some(':');
        let span = self.spans.iter().find(|span| span.tokens.start == at);
        let runs_on = slot.shape != Shape::Date && slot.shape != Shape::Number && !slot.is_mail_address();
        let is_run = runs_on
            && !token.is_quoted
            && (has_colon || is_stated && !slot.is_identifier() || slot.is_free_text());
        if let Some(span) = span.filter(|span| slot.suits(span) && !is_run) {
            // In "claim 7", the word "claim" does not name `claim_amount`.
            let is_head = name_stems(&slot.name).last()
                == self.tokens[label.tokens.end - 1].words.last().map(|word| name_stem(word)).as_ref();
            let is_sure =
                label.is_whole || is_head || matches!(span.form, Form::Date | Form::Address | Form::Money);
            let tokens = if span.form == Form::Name {
                self.run_from(at, false, false).start..span.tokens.end.min(self.run_from(at, false, true).end)
            } else {
                span.tokens.clone()
            };
            let text = if tokens == span.tokens { span.text.clone() } else { self.written(&tokens) };
            return (is_sure || !self.is_the_tools_word(&self.tokens[label.tokens.start]))
                .then(|| (tokens, Given::said(text, span.is_guess || !is_sure)));
        }
        let is_word =
            !is_filler(token.word()) && !self.is_the_tools_word(token) && self.labels_at(at).is_empty();
        let is_text = slot.shape == Shape::Text && runs_on && !slot.is_identifier();
        let may_be_said = label.is_whole && (is_word || is_stated && slot.is_free_text()) && is_text;
        if !has_colon && !may_be_said {
            return None;
        }
        let tokens = self.run_from(
            at,
            has_colon && (slot.is_free_text() || slot.shape == Shape::List),
            is_stated || slot.is_free_text(),
        );
        // An item of a list, as in "…, colour dark red, …".
        let before = label.tokens.start.checked_sub(1).map(|before| &self.tokens[before]);
        let is_item = before.is_none_or(|before| before.mark.is_some() || among("and with", before.word()));
        let ends_item = self.tokens[tokens.end - 1].mark.is_some()
            || self.tokens.get(tokens.end).is_none_or(|next| next.word() == "and");
        let text = self.written(&tokens);
        let is_sure = is_stated
            || is_item && ends_item
            || slot.choices.iter().any(|choice| choice.eq_ignore_ascii_case(&text));
        Some((tokens, Given::said(text, !is_sure)))
    }

    /// Up to a mark, or to the next label. `is_long` passes commas, and `has_fillers` small words.
    pub(super) fn run_from(&self, start: usize, is_long: bool, has_fillers: bool) -> Range<usize> {
        let is_label = |at: usize| {
            at < self.tokens.len()
                && self
                    .labels_at(at)
                    .iter()
                    .any(|label| label.is_whole || self.tokens[label.tokens.end - 1].mark == Some(':'))
        };
        let ends_at = |at: &usize| {
            let (before, token) = (&self.tokens[at - 1], &self.tokens[*at]);
            let the = usize::from(self.tokens.get(at + 1).is_some_and(|next| among("the a an", next.word())));
            let is_next_input = among("and with for", token.word()) && is_label(at + 1 + the)
                || is_label(*at)
                    && (before.mark.is_some()
                        || !is_long && !has_fillers
                        || self
                            .labels_at(*at)
                            .iter()
                            .any(|label| self.tokens[label.tokens.end - 1].mark == Some(':')));
            let is_marked = if is_long { before.ends_sentence() } else { before.mark.is_some() };
            is_marked || is_next_input || token.word() == "then" || !has_fillers && is_filler(token.word())
        };
        start..(start + 1..self.tokens.len()).find(ends_at).unwrap_or(self.tokens.len())
    }

    pub(super) fn written(&self, tokens: &Range<usize>) -> String {
        match &self.tokens[tokens.clone()] {
            [only] => only.text.to_owned(),
            [first, .., last] => {
                self.text[first.start..last.end].trim_end_matches([',', ';', '.', '?', '!', ':']).to_owned()
            }
            [] => String::new(),
        }
    }

    pub(super) fn is_the_tools_word(&self, token: &Token<'_>) -> bool {
        stems(&format!("{} {}", self.tool.name, self.tool.description)).contains(&stem(token.word()))
    }

    /// "5 days", "high priority".
    fn value_before(&self, label: &Label<'_>) -> Option<(Range<usize>, Given)> {
        let at = label
            .tokens
            .start
            .checked_sub(1)
            .filter(|at| label.is_whole && !self.taken[*at] && self.tokens[*at].mark.is_none())?;
        let (slot, token) = (label.slot, &self.tokens[at]);
        let is_choice = slot.choices.iter().any(|choice| choice.eq_ignore_ascii_case(token.text));
        let is_count = slot.shape == Shape::Number
            && self.spans.iter().any(|span| span.tokens == (at..at + 1) && span.form == Form::Number);
        let is_grade = slot.shape == Shape::Text
            && slot.is_called("priority severity urgency")
            && !is_filler(token.word())
            && Verb::opening(&token.words).is_none();
        (is_choice || is_count || is_grade)
            .then(|| (at..at + 1, Given::said(token.text, !is_choice && !is_count)))
    }

    /// "urgent: no", "not urgent", or just "urgent".
    fn flag(&self, label: &Label<'_>, next: Option<usize>) -> Option<(Range<usize>, Given)> {
        let stated = next.filter(|at| among("yes no true false y n", self.tokens[*at].word()));
        if let Some(at) = stated.or(next.filter(|at| self.tokens[at - 1].mark == Some(':'))) {
            return Some((at..at + 1, Given::said(self.tokens[at].text, false)));
        }
        let before =
            self.tokens[..label.tokens.start].iter().rev().take_while(|token| token.mark.is_none()).take(4);
        let is_no = |token: &Token<'_>| {
            among("not no non without never", token.word()) || token.word().ends_with("n't")
        };
        let negation = before.clone().position(is_no);
        let is_unclear = negation.is_some_and(|distance| distance > 1)
            || next.is_some_and(|at| is_no(&self.tokens[at]))
            || before.clone().any(|token| among("if maybe whether", token.word()));
        label.is_whole.then(|| {
            (label.tokens.clone(), Given::said(if negation.is_some() { "no" } else { "yes" }, is_unclear))
        })
    }
}
