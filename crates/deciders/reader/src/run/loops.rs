//! "For each" and "repeat".

use super::pass::{Flow, Pass};
use crate::ground::wanted::{Area, Wanted};
use crate::ground::{find, records};
use crate::plan::{Command, Kind, Phrase, Step};
use std::sync::Arc;
use steadyhand_core::Code;
use steadyhand_core::action::{Action, Proposal};
use steadyhand_core::page::Role;

/// A "for each" under way.
#[derive(Clone)]
pub(super) struct Round {
    step: Arc<Step>,
    /// The address of the list.
    url: String,
    /// The rows taken so far, the one in hand last.
    taken: Vec<String>,
    pages: Vec<Arc<str>>,
    has_gone_back: bool,
}

impl Pass<'_> {
    pub fn repeat(&mut self, step: &Step, times: u32, body: &[Step]) -> Flow {
        self.done();
        if times > 1 {
            self.schedule(&[Step {
                command: Command::Repeat { times: times - 1, body: body.to_vec() },
                ..step.clone()
            }]);
        }
        self.schedule(if times > 0 { body } else { &[] });
        Flow::Next
    }

    /// A row is known by its first words, since acting on it may change the rest.
    fn identities(&self, rows: &[usize]) -> Vec<String> {
        let first_words = |row: usize| {
            let texts = self.view.subtree(row).map(|at| self.view[at].name.as_str());
            let is_cell = self.view[row].role == Role::Row;
            let mut cells = records::cells(self.view, row)
                .into_iter()
                .filter(|&cell| self.view.subtree(cell).all(|inner| self.view[inner].role != Role::Checkbox))
                .map(|cell| self.view[cell].name.as_str());
            if is_cell {
                cells.find(|text| !text.is_empty())
            } else {
                texts.into_iter().find(|text| !text.is_empty())
            }
            .unwrap_or_default()
        };
        let mut counts = std::collections::HashMap::new();
        let identity = |&row: &usize| {
            let words = first_words(row);
            format!("{words}\n{}", counts.entry(words).and_modify(|count| *count += 1).or_insert(1))
        };
        rows.iter().map(identity).collect()
    }

    pub fn row_in_hand(&self) -> Option<usize> {
        let identity = self.progress.rounds.last()?.taken.last()?;
        records::holders(self.view).into_iter().find_map(|holder| {
            let rows = records::rows_of(self.view, holder);
            self.identities(&rows).iter().position(|own| own == identity).map(|place| rows[place])
        })
    }

    pub fn for_each(&mut self, step: &Arc<Step>, items: &Phrase, all_pages: bool, body: &[Step]) -> Flow {
        if let Some(flow) = (!self.looked.everything).then_some(Flow::Observe).or_else(|| self.wait_if_busy())
        {
            return flow;
        }
        let wanted = self.wanted(items).pop().unwrap_or_default();
        let rows = self.rows_meant(&wanted);
        let is_new = self.progress.rounds.last().is_none_or(|round| !Arc::ptr_eq(&round.step, step));
        if is_new
            && records::holders(self.view).is_empty()
            && !self.view.shown().any(|at| records::says_none(&self.view[at].name))
        {
            let what = format!("{} has no table or list to go through.", self.view.whereabouts());
            return self.wait().unwrap_or_else(|| self.fail(step, Code::TargetNotFound, what));
        }
        let url = self.view.page.url.clone();
        let mut round = match self.progress.rounds.pop_if(|_| !is_new) {
            Some(round) => round,
            None => Round {
                step: step.clone(),
                url: url.clone(),
                taken: Vec::new(),
                pages: Vec::new(),
                has_gone_back: false,
            },
        };
        let has_turned = !self.progress.attempt.pages.is_empty();
        if url != round.url && !has_turned && !round.has_gone_back {
            round.has_gone_back = true;
            let action = Action::Navigate { url: round.url.clone() };
            self.progress.rounds.push(round);
            self.propose(Proposal::new(action, format!("Go back to the list, for: {}", step.text)));
            return Flow::Observe;
        }
        let every = rows
            .first()
            .and_then(|&row| {
                self.view
                    .ancestors(row)
                    .find(|&above| matches!(self.view[above].role, Role::Table | Role::List))
            })
            .map(|holder| records::rows_of(self.view, holder))
            .unwrap_or_default();
        let next = every
            .iter()
            .zip(self.identities(&every))
            .find(|(row, identity)| rows.contains(row) && !round.taken.contains(identity));
        if let Some((_, identity)) = next {
            round.taken.push(identity);
            round.pages.append(&mut self.progress.attempt.pages);
            (round.url, round.has_gone_back) = (url, false);
            self.progress.rounds.push(round);
            self.progress.attempt = Default::default();
            self.schedule(body);
            return Flow::Next;
        }
        let is_only_this_page = crate::words::mentions(&items.written, "this page|the page") && !all_pages;
        let is_seen = round.pages.iter().rev().skip(1).any(|page| **page == records::signature(self.view));
        self.progress.rounds.push(round);
        if let Some(flow) = self
            .scroll_on(step)
            .or_else(|| if is_only_this_page || is_seen { None } else { self.turn_page(step) })
        {
            return flow;
        }
        self.progress.rounds.pop();
        self.done()
    }

    /// The rows that "each open order in the Orders table" means.
    fn rows_meant(&self, wanted: &Wanted) -> Vec<usize> {
        let view = self.view;
        let is_placed = wanted
            .areas
            .iter()
            .any(|area| matches!(area, Area::Under(_) | Area::Within(Kind::List | Kind::Dialog)));
        let mut rows = if is_placed {
            records::holders(view).into_iter().flat_map(|holder| records::rows_of(view, holder)).collect()
        } else {
            records::all(view)
        };
        find::confine(view, &mut rows, wanted, &find::Context::default());
        // Words before the noun pick rows out, and never go unheeded.
        let noun = usize::from(wanted.kind.is_none());
        let traits = &wanted.terms[..wanted.terms.len().saturating_sub(noun)];
        let topic = crate::words::terms(&view.topic());
        rows.retain(|&row| {
            let own = crate::words::terms(&view.text(row));
            let is_anywhere = |term: &String| {
                records::all(view).iter().any(|&row| crate::words::terms(&view.text(row)).contains(term))
            };
            traits.iter().all(|term| own.contains(term) || topic.contains(term) && !is_anywhere(term))
                && !records::says_none(&view.text(row))
        });
        rows
    }
}
