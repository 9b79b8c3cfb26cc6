//! Values that only look like an input. Each is a guess.

use super::{Form, Given, IDENTIFIERS, Reading};
use crate::ability::{Shape, Slot};
use crate::english::{DAYS, MONTHS, Verb, among, concepts, stems, words};
use std::ops::Range;

type Kind = (&'static [Form], fn(&Slot) -> bool);

/// The narrower kinds come first.
const KINDS: [Kind; 10] = [
    (&[Form::Address], Slot::is_mail_address),
    (&[Form::Date], |slot| slot.shape == Shape::Date),
    (&[Form::Money], |slot| slot.is_called("amount price total cost value")),
    (&[Form::Code], Slot::is_identifier),
    (&[Form::Number], |slot| slot.shape == Shape::Number),
    (&[Form::Number], Slot::is_identifier),
    (&[Form::Quoted], Slot::is_free_text),
    (&[Form::Name], |slot| {
        slot.is_called("name customer person employee supplier vendor company patient contact user")
    }),
    (&[Form::Quoted, Form::Code, Form::Address], |slot| slot.shape == Shape::Text),
    (&[Form::Name], |slot| slot.shape == Shape::Text && !slot.is_free_text()),
];

impl Reading<'_> {
    pub(super) fn take_unlabelled(&mut self, open: &[&Slot]) {
        for slot in open.iter().filter(|slot| !slot.choices.is_empty()) {
            let said = words(self.text);
            let is_said = |choice: &&String| {
                !words(choice).is_empty() && said.windows(words(choice).len()).any(|run| run == words(choice))
            };
            if let [choice] = slot.choices.iter().filter(is_said).collect::<Vec<_>>()[..] {
                self.found.entry(slot.name.clone()).or_insert(Given::said(choice, true));
            }
        }
        for (forms, is_of_kind) in KINDS {
            self.pair_off(open, forms, is_of_kind);
        }
        let left: Vec<&Slot> =
            open.iter().copied().filter(|slot| !self.found.contains_key(&slot.name)).collect();
        if let [slot] = left.into_iter().filter(|slot| slot.is_free_text()).collect::<Vec<_>>()[..] {
            let opens = |at: &usize| {
                let before = &self.tokens[at - 1];
                among("because saying about", before.word())
                    || before.mark == Some(':')
                    || before.word() == "for" && slot.is_called("query")
            };
            let start = (1..self.tokens.len()).filter(|at| !self.taken[*at]).find(opens);
            let text = start.map(|start| self.written(&self.run_from(start, true, true)));
            let whole = slot.is_called("query question").then(|| self.text.trim().to_owned());
            self.found.extend(text.or(whole).map(|text| (slot.name.clone(), Given::said(text, true))));
        }
    }

    /// In "ticket 8812", the number is not an expense claim's.
    fn follows_another_thing(&self, at: usize) -> bool {
        let Some(before) = self.tokens[..at].last().filter(|before| before.mark.is_none()) else {
            return false;
        };
        let own = concepts(&stems(&format!("{} {}", self.tool.name, self.tool.description)));
        let thing = concepts(&stems(before.word()));
        !thing.is_empty()
            && thing.is_disjoint(&own)
            && !self.is_the_tools_word(before)
            && !among(IDENTIFIERS, before.word())
            && Verb::opening(&before.words).is_none()
    }

    /// In order, and only if there are as many values as inputs.
    fn pair_off(&mut self, open: &[&Slot], forms: &[Form], is_of_kind: fn(&Slot) -> bool) {
        let slots: Vec<&Slot> = open
            .iter()
            .copied()
            .filter(|slot| is_of_kind(slot) && !self.found.contains_key(&slot.name))
            .collect();
        let mut values: Vec<(Range<usize>, String)> = Vec::new();
        for span in self
            .spans
            .iter()
            .filter(|span| forms.contains(&span.form) && slots.iter().any(|slot| slot.suits(span)))
        {
            let (start, first) = (span.tokens.start, &self.tokens[span.tokens.start]);
            let opens_sentence = start == 0 || self.tokens[start - 1].ends_sentence();
            let is_plain_word = opens_sentence
                || self.is_the_tools_word(first)
                || among(DAYS, first.word())
                || among(MONTHS, first.word());
            let is_free = !self.taken[span.tokens.clone()].contains(&true)
                && values.last().is_none_or(|(last, _)| last.end <= start);
            let is_anothers =
                span.form == Form::Number && slots[0].is_identifier() && self.follows_another_thing(start);
            if is_free && !is_anothers && !(span.form == Form::Name && is_plain_word) {
                values.push((span.tokens.clone(), span.text.clone()));
            }
        }
        if values.len() == slots.len() {
            for (slot, (tokens, text)) in slots.into_iter().zip(values) {
                self.taken[tokens].fill(true);
                self.found.insert(slot.name.clone(), Given::said(text, true));
            }
        }
    }
}
