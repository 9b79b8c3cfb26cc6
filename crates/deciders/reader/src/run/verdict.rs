//! For `verify`: is the row's record on the site?
//!
//! Invariant: `NotFound` lets the row be filed again, so it needs the page's positive word.

use super::pass::{Flow, Pass};
use crate::ground::records;
use crate::ground::wanted::{Area, Wanted};
use crate::plan::{Command, Step};
use crate::words::{mentions, similarity, terms};
use steadyhand_core::decider::Decision;
use steadyhand_core::page::Role;
use steadyhand_core::value::Value;
use steadyhand_core::{Code, Problem};

impl Pass<'_> {
    fn key_values(&self) -> Vec<(&str, &Value)> {
        let values =
            self.job.tool.key.iter().filter_map(|name| Some((name.as_str(), self.inputs.get(name)?)));
        values.filter(|(_, value)| **value != Value::Empty).collect()
    }

    fn says_none(&self) -> bool {
        let view = self.view;
        view.shown().any(|at| {
            view[at].role.is_text() && !view.in_navigation(at) && records::says_none(&view[at].name)
        })
    }

    /// Remembers it if this page shows the record.
    pub fn note_record(&mut self) {
        if !self.job.verifying || self.progress.has_seen_record {
            return;
        }
        let view = self.view;
        let values: Vec<Value> = self.key_values().into_iter().map(|(_, value)| value.clone()).collect();
        let is_echo = |at: usize| {
            records::says_none(&view[at].name)
                || mentions(
                    &view[at].name,
                    "results|result|search|searched|searching|matching|filter|filtered",
                )
                || view.in_navigation(at)
        };
        let in_a_row = records::showing(view, &values).into_iter().any(|row| {
            view[row].role == Role::Row && !view.subtree(row).any(|at| records::says_none(&view[at].name))
                || !view.subtree(row).any(is_echo)
        });
        let is_list = view.with_role(Role::Cell).any(|cell| !view[cell].column.is_empty());
        let is_stated = |value: &Value| {
            records::marks(view, value)
                .into_iter()
                .any(|at| !is_echo(at) && view[at].column.is_empty() && !view[at].role.is_field())
        };
        let is_held = |value: &Value| {
            view.shown().any(|at| {
                view[at].role.is_field()
                    && view[at].method == "post"
                    && !self.progress.filled.contains(&view[at].target)
                    && self.progress.searched.is_some()
                    && self.pressed_here().is_none()
                    && view.all().filter(|&at| view[at].role.is_field()).count() > 2
                    && !mentions(view[at].label(), "search")
                    && crate::ground::wanted::is_value(&view[at].value, value)
            })
        };
        let on_its_page = !self.says_none()
            && (!is_list || values.len() > 1)
            && values.iter().all(|value| is_stated(value) || !is_list && is_held(value));
        self.progress.has_seen_record = !values.is_empty() && (in_a_row || on_its_page);
        let is_listed = |value: &Value| {
            let mut texts = view.with_role(Role::Cell).chain(view.with_role(Role::ListItem));
            texts.any(|at| {
                !records::says_none(&view[at].name) && crate::ground::wanted::has_value(&view[at].name, value)
            })
        };
        let listed = self.key_values().into_iter().filter(|(_, value)| is_listed(value));
        let listed: Vec<String> = listed.map(|(name, _)| name.to_owned()).collect();
        self.progress.listed.extend(listed);
    }

    /// The look-up ran, and the page says that there is no such record.
    fn is_absent(&self) -> bool {
        let view = self.view;
        let key = self.key_values();
        let later_lookup = self.progress.queue.iter().any(|step| {
            matches!(step.command, Command::Search { .. } | Command::Set { .. } | Command::Open(_))
        });
        let is_sound =
            view.page.status.is_none_or(|status| status < 400) && !view.page.busy && view.page.omitted == 0;
        let is_broken = view.shown().any(|at| matches!(view[at].role, Role::Message | Role::Heading) && mentions(&view[at].name, "error|unavailable|went wrong|try again|timed out|denied|permission|page not found|404|expired"));
        if key.is_empty()
            || later_lookup
            || !is_sound
            || is_broken
            || self.progress.has_seen_record
            || crate::ground::entrance::form(view).is_some()
        {
            return false;
        }
        let rows: Vec<usize> =
            records::all(view).into_iter().filter(|&row| !records::says_none(&view.text(row))).collect();
        let was_searched = key.iter().any(|(name, _)| self.progress.used.contains(*name));
        let headers: Vec<usize> = view.with_role(Role::HeaderCell).collect();
        let has_column =
            |name: &str| headers.iter().any(|&at| similarity(view.terms(at), &terms(name)) >= 0.75);
        // A date may be there in a form that was not recognised, so only text rules a row out.
        let texts = || key.iter().filter(|(_, value)| matches!(value, Value::Text(_))).map(|(name, _)| *name);
        let has_rows = rows.iter().any(|&row| view[row].role == Role::Row);
        if !has_rows {
            let is_empty_table = view.with_role(Role::Table).next().is_some()
                && (was_searched || key.iter().any(|(name, _)| has_column(name)));
            let is_anywhere = texts().any(|name| self.progress.listed.contains(name));
            return !is_anywhere && (is_empty_table || was_searched && self.says_none());
        }
        let has_more = records::next_page(view).is_some()
            || records::scrolling_pane(view).is_some()
            || view.shown().any(|at| {
                view[at].role.is_text()
                    && mentions(&view[at].name, "latest|recent|first|showing|top")
                    && view.row_of(at).is_none()
            });
        let is_cut_short = view.with_role(Role::Cell).any(|at| {
            view[at].name.ends_with('…') || view[at].name.ends_with("...") || view[at].name.contains("**")
        });
        !has_more
            && !is_cut_short
            && texts().any(|name| has_column(name) && !self.progress.listed.contains(name))
    }

    fn absent(&self) -> Flow {
        let key: Vec<&str> = self.key_values().into_iter().map(|(name, _)| name).collect();
        let message = format!(
            "There is no record with this row's {} on {}.",
            key.join(" and "),
            self.view.whereabouts()
        );
        Flow::Decide(Decision::Fail(Problem::new(Code::NotFound, message)))
    }

    /// Outputs are read only once the record is known to be this row's.
    pub fn verdict_before_reading(&mut self, step: &Step) -> Option<Flow> {
        if !self.job.verifying || self.progress.has_seen_record {
            return None;
        }
        let record = Wanted { areas: vec![Area::Row(self.context().own_values)], ..Wanted::default() };
        Some(self.search_further(step, &[record]).unwrap_or_else(|| {
            let what = format!(
                "{} shows neither a record with all of this row's key nor that there is none.",
                self.view.whereabouts()
            );
            self.fail(step, Code::OutcomeUnknown, what)
        }))
    }

    pub fn verdict_at_end(&mut self) -> Flow {
        let line = self.job.steps.last().map_or(1, |last| last.line);
        match self.verdict_before_reading(&Step {
            text: "Find the row's record".into(),
            line,
            command: Command::Stop,
        }) {
            Some(Flow::Decide(Decision::Fail(problem))) => self.verdict_after(problem),
            Some(flow) => flow,
            None => Flow::Decide(Decision::Finish),
        }
    }

    /// A step that finds nothing may mean that there is nothing to find.
    pub fn verdict_after(&self, problem: Problem) -> Flow {
        let found_nothing =
            matches!(problem.code, Code::TargetNotFound | Code::OutputNotFound | Code::OutcomeUnknown);
        if !found_nothing || !self.is_absent() {
            return Flow::Decide(Decision::Fail(problem));
        }
        if self.progress.entrance.is_astray {
            let message = format!(
                "The site did not show the address that `verify` opens, so finding nothing on {} proves nothing. Give `verify` the address at which the site lists its records.",
                self.view.whereabouts()
            );
            return Flow::Decide(Decision::Fail(Problem::new(Code::OutcomeUnknown, message)));
        }
        self.absent()
    }
}
