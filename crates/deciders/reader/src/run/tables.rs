//! Reads lists and tables, down their panes and across their pages.

use super::pass::{Flow, Pass};
use crate::ground::wanted::{Area, Wanted};
use crate::ground::{find, records};
use crate::plan::{Phrase, Step};
use crate::words::{mentions, similarity, terms};
use serde_json::Value as Json;
use std::sync::Arc;
use steadyhand_core::Code;
use steadyhand_core::page::Role;
use steadyhand_core::tool::{InputType, Output, OutputType};
use steadyhand_core::value::{Notation, Value, read_as};

/// Each cell's column and text.
type Record = Vec<(String, String)>;

/// The records read so far, one batch for each sight of the list.
#[derive(Clone, Default)]
pub(super) struct Harvest {
    batches: Vec<Arc<[Record]>>,
    /// The whole of the last sight.
    last: Arc<[Record]>,
}

impl Harvest {
    /// A scrolled pane, or a "Load more", shows again some of what was seen. A new page does not.
    fn add(&mut self, records: Vec<Record>, is_scrolled: bool) {
        let most = self.last.len().min(records.len());
        let overlaps = |&length: &usize| self.last[self.last.len() - length..] == records[..length];
        let overlap =
            (1..=most).rev().find(overlaps).filter(|&length| is_scrolled || length == self.last.len());
        self.batches.push(records[overlap.unwrap_or(0)..].into());
        self.last = records.into();
    }

    fn records(&self) -> impl Iterator<Item = &Record> + Clone {
        self.batches.iter().flat_map(|batch| batch.iter())
    }
}

impl Pass<'_> {
    pub fn read_records(&mut self, step: &Step, what: &Phrase, name: &str) -> Flow {
        if !self.looked.everything {
            return Flow::Observe;
        }
        let view = self.view;
        let output = self.job.tool.outputs.get(name).cloned().unwrap_or_default();
        let readings = self.wanted(what);
        let names: Vec<Vec<String>> =
            readings.iter().map(|wanted| wanted.terms.clone()).chain([terms(name)]).collect();
        let Some(holder) = self.holder(&readings, &names, &output) else {
            if view.shown().any(|at| records::says_none(&view[at].name)) {
                return self.record(step, name, Value::Empty, Json::Array(Vec::new()), &[]);
            }
            return self.read_nothing(step, &readings, name, &[]);
        };
        if view.page.omitted > 0 {
            let what = format!(
                "{} is too long to read whole. Filter it, or show fewer rows on a page.",
                view.whereabouts()
            );
            return self.fail(step, Code::OutputNotFound, what);
        }
        let mut rows = records::rows_of(view, holder);
        let filters = readings
            .last()
            .into_iter()
            .flat_map(|wanted| &wanted.areas)
            .filter(|area| matches!(area, Area::Row(_)));
        for values in filters {
            if let Area::Row(values) = values
                && let showing = records::showing(view, values)
                && (!showing.is_empty()
                    || !values.iter().all(|value| {
                        self.progress.searched.as_ref() == Some(value)
                            || crate::ground::wanted::has_value(&view.topic(), value)
                    }))
            {
                rows.retain(|row| showing.contains(row));
            }
        }
        let record = |&row: &usize| match records::cells(view, row) {
            cells if cells.is_empty() => vec![(String::new(), view.text(row))],
            cells => cells.into_iter().map(|cell| (records::column(view, cell), view.text(cell))).collect(),
        };
        let mut seen: Vec<Record> = rows.iter().map(record).collect();
        let width = seen.iter().map(Vec::len).max().unwrap_or(0);
        // A row that spans the table is a notice or a pager.
        seen.retain(|record| {
            (record.len() > 1 || width == 1) && !(record.len() == 1 && records::says_none(&record[0].1))
        });
        let attempt = &mut self.progress.attempt;
        let is_repeat = attempt.pages.iter().any(|page| **page == records::signature(view));
        if !is_repeat {
            attempt.harvest.add(seen, attempt.is_scrolling);
        }
        let stays = mentions(&what.written, "this page|first page");
        if let Some(flow) = self.scroll_on(step).or_else(|| if stays { None } else { self.turn_page(step) }) {
            return flow;
        }
        match shaped(&self.progress.attempt.harvest, &output, &names, &view.page.language) {
            Ok(json) => self.record(step, name, Value::Text(json.to_string()), json, &[holder]),
            Err(why) => {
                self.fail(step, Code::OutputNotFound, format!("{name} on {}: {why}", view.whereabouts()))
            }
        }
    }

    /// The table or list that has the columns or the name asked for, or else the page's main one.
    fn holder(&self, readings: &[Wanted], names: &[Vec<String>], output: &Output) -> Option<usize> {
        let view = self.view;
        let mut holders = records::holders(view);
        let places: Vec<Area> =
            readings.last()?.areas.iter().filter(|area| matches!(area, Area::Under(_))).cloned().collect();
        let is_there = |&holder: &usize| {
            let mut inner: Vec<usize> = view.subtree(holder).skip(1).take(1).collect();
            find::confine(
                view,
                &mut inner,
                &Wanted { areas: places.clone(), ..Wanted::default() },
                &self.context(),
            );
            !inner.is_empty()
        };
        if holders.iter().any(is_there) {
            holders.retain(is_there);
        }
        let best = |label: &str, names: &[Vec<String>]| {
            names.iter().map(|name| similarity(name, &terms(label))).fold(0.0, f32::max)
        };
        let columns: Vec<Vec<String>> = output.columns.keys().map(|column| terms(column)).collect();
        let fit = |holder: usize| {
            let heading = (holder.saturating_sub(3)..holder)
                .rfind(|&at| view[at].role == Role::Heading)
                .map_or(0.0, |at| best(&view[at].name, names));
            let headers = view.subtree(holder).filter(|&at| view[at].role == Role::HeaderCell);
            let headers: f32 = headers
                .map(|at| best(&view[at].name, if columns.is_empty() { names } else { &columns }))
                .filter(|fit| *fit > 0.6)
                .sum();
            ((best(&view[holder].name, names).max(heading) + headers) * 4.0) as u32
        };
        holders.into_iter().rev().max_by_key(|&holder| fit(holder))
    }
}

fn shaped(harvest: &Harvest, output: &Output, names: &[Vec<String>], language: &str) -> Result<Json, String> {
    let Some(first) = harvest.records().max_by_key(|record| record.len()) else {
        return Ok(Json::Array(Vec::new()));
    };
    let place_of = |names: &[Vec<String>]| {
        let fit = |place: usize| {
            names.iter().map(|name| similarity(name, &terms(&first[place].0))).fold(0.0, f32::max)
        };
        let best = (0..first.len()).max_by(|&one, &other| fit(one).total_cmp(&fit(other)))?;
        (fit(best) >= 0.6 && (0..first.len()).all(|other| other == best || fit(other) < fit(best)))
            .then_some(best)
    };
    let headers = || first.iter().map(|(column, _)| format!("\"{column}\"")).collect::<Vec<_>>().join(", ");
    let text =
        |record: &Record, place: usize| record.get(place).map(|(_, text)| text.clone()).unwrap_or_default();
    if output.kind == OutputType::List {
        let place = place_of(names)
            .or((first.len() == 1).then_some(0))
            .ok_or_else(|| format!("no one column has that name. The columns are {}.", headers()))?;
        return Ok(harvest.records().map(|record| text(record, place)).collect());
    }
    let mut columns: Vec<(String, usize, OutputType)> = Vec::new();
    for (name, kind) in &output.columns {
        let place = place_of(&[terms(name)])
            .ok_or_else(|| format!("no one column is called {name}. The columns are {}.", headers()))?;
        columns.push((name.clone(), place, *kind));
    }
    if columns.is_empty() {
        let has_headers = first.iter().any(|(column, _)| !column.is_empty());
        for (place, (column, _)) in
            first.iter().enumerate().filter(|(_, (column, _))| !has_headers || !column.is_empty())
        {
            let is_taken = column.is_empty() || columns.iter().any(|(other, ..)| other == column);
            columns.push((
                if is_taken { format!("{column} {}", place + 1).trim().to_owned() } else { column.clone() },
                place,
                OutputType::Text,
            ));
        }
    }
    // One 31/12 settles how the whole column writes its dates.
    let notation = |&(_, place, kind): &(String, usize, OutputType)| {
        let kind = if kind == OutputType::Date { InputType::Date } else { InputType::Number };
        let shown = harvest.records().fold(Notation::default(), |known, record| {
            known.or(Notation::shown_by(&text(record, place), kind))
        });
        shown.or(Notation::of_language(language))
    };
    let notations: Vec<Notation> = columns.iter().map(notation).collect();
    let object = |record: &Record| {
        let cell = |((name, place, kind), notation): (&(String, usize, OutputType), &Notation)| {
            let text = text(record, *place);
            let is_blank = *kind != OutputType::Text && crate::words::listed("-|–|—", &text);
            Ok((name.clone(), if is_blank { Json::Null } else { read_as(&text, *kind, notation)?.1 }))
        };
        columns
            .iter()
            .zip(&notations)
            .map(cell)
            .collect::<Result<serde_json::Map<_, _>, String>>()
            .map(Json::Object)
    };
    harvest.records().map(object).collect()
}
