//! Reads outputs, and the values that later steps use.

use super::pass::{Flow, Pass};
use crate::ground::find::{self, Found, Use};
use crate::ground::labelled::{Sighting, Sought, sightings};
use crate::ground::records;
use crate::ground::wanted::{Area, Wanted};
use crate::plan::{Command, Kind, Phrase, Plan, Step, Template};
use crate::words::{listed, mentions, terms};
use serde_json::Value as Json;
use steadyhand_core::action::{Action, Proposal};
use steadyhand_core::page::{DOCUMENT, Role};
use steadyhand_core::tool::{OutputType, Tool};
use steadyhand_core::value::{Notation, Value, read_as};
use steadyhand_core::{Code, signs};

/// The plan's steps, with a read of each declared output that none of them reads.
pub(super) fn with_unread_outputs(plan: Plan, tool: &Tool) -> Vec<Step> {
    let is_read = |output: &String| {
        plan.all_steps()
            .iter()
            .any(|step| matches!(&step.command, Command::Read { name, .. } if name == output))
    };
    let line = plan.steps.last().map_or(1, |last| last.line);
    let read = |name: &String| {
        let what = Phrase::labelled(Template::text(name.replace('_', " ")));
        Step {
            text: format!("Read the {}", what.written),
            line,
            command: Command::Read { what, name: name.clone() },
        }
    };
    let reads: Vec<Step> = tool
        .outputs
        .iter()
        .filter(|(name, output)| output.kind != OutputType::File && !is_read(name))
        .map(|(name, _)| read(name))
        .collect();
    let mut steps = plan.steps;
    let leaves = |step: &Step| {
        matches!(step.command, Command::Remark | Command::Avoid(_) | Command::CloseTab)
            || step.is_tidying()
            || mentions(&step.text, "sign out|log out|logout|log off")
    };
    let end = steps.iter().rposition(|step| !leaves(step)).map_or(0, |last| last + 1);
    steps.splice(end..end, reads);
    steps
}

/// "The value next to Claim number" is the claim number.
fn by_its_caption(wanted: Wanted) -> Wanted {
    let is_nameless = crate::words::plain(&wanted.label)
        .iter()
        .all(|word| listed("value|text|figure|number|code|whatever", word));
    match &wanted.areas[..] {
        [Area::Beside(caption) | Area::Under(caption)] if is_nameless && !caption.is_value => {
            Wanted::clone(caption)
        }
        _ => wanted,
    }
}

impl Pass<'_> {
    pub fn read(&mut self, step: &Step, what: &Phrase, name: &str) -> Flow {
        if let Some(flow) = self.verdict_before_reading(step).or_else(|| self.wait_if_busy()).or_else(|| {
            self.unanswered_dialog(step).filter(|_| !mentions(&what.written, "dialog|popup|pop up"))
        }) {
            return flow;
        }
        if let Some(flow) = self.wait_for_answer() {
            return flow;
        }
        let output = self.job.tool.outputs.get(name);
        let kind = output.map_or(OutputType::Text, |output| output.kind);
        let gathers = kind == OutputType::List && !self.progress.rounds.is_empty();
        if matches!(kind, OutputType::List | OutputType::Table) && !gathers {
            return self.read_records(step, what, name);
        }
        let readings = self.wanted(what);
        let whole = readings.iter().find_map(|wanted| {
            self.app_text(wanted).filter(|_| wanted.areas.is_empty() && wanted.kind.is_none())
        });
        let is_document = !what.label().contains(char::is_uppercase)
            && mentions(&what.written, "text|contents")
            && self.means_document(&what.written);
        let whole = whole
            .or_else(|| self.app_text(&Wanted::labelled("document")).filter(|_| is_document))
            .or_else(|| self.whole_text(&readings, name))
            .filter(|_| matches!(kind, OutputType::Text | OutputType::List));
        let whole = self.cell_text(step, what).or_else(|| self.display()).or(whole);
        let sighting = match whole.map_or_else(|| self.best_sighting(what, Some(name), kind), Ok) {
            Ok(sighting) if self.view.page.is_app() && sighting.text.trim().is_empty() => {
                return self.read_nothing(step, &readings, name, &[]);
            }
            Ok(sighting) => sighting,
            Err(rivals) => return self.read_nothing(step, &readings, name, &rivals),
        };
        // What was there before the press may be the last row's answer.
        let is_leftover = self.pressed_here().is_some()
            && sighting.at.is_some_and(|at| !self.view[at].fresh && !self.view[at].role.is_field())
            && self.progress.rounds.is_empty();
        let is_own_row = sighting
            .at
            .and_then(|at| self.view.row_of(at))
            .is_some_and(|row| records::best_for(self.view, &self.context().own_values).contains(&row));
        let has_answered = self.view.shown().any(|at| self.view[at].fresh && self.view[at].role.is_text())
            && !self.turn.committed;
        if is_leftover
            && !is_own_row
            && !has_answered
            && let Some(flow) = self.wait()
        {
            return flow;
        }
        let notation = Notation::of_language(&self.view.page.language);
        let (value, mut json) = match read_as(&sighting.text, kind, &notation) {
            Ok(typed) => typed,
            Err(why) => {
                return self.fail(
                    step,
                    Code::OutputNotFound,
                    format!("{name} on {}: {why}", self.view.whereabouts()),
                );
            }
        };
        if gathers {
            let earlier = self
                .progress
                .read
                .get(name)
                .and_then(|(_, list)| list.as_array().cloned())
                .unwrap_or_default();
            json = earlier.into_iter().chain([json]).collect();
        }
        self.record(step, name, value, json, sighting.at.as_slice())
    }

    pub fn record(&mut self, step: &Step, name: &str, value: Value, json: Json, from: &[usize]) -> Flow {
        self.progress.read.insert(name.to_owned(), (value, json.clone()));
        self.done();
        if self.job.tool.outputs.contains_key(name) {
            let from = from.iter().map(|&at| self.view[at].target).collect();
            self.propose(Proposal::new(
                Action::Extract { output: name.to_owned(), value: json, from },
                &step.text,
            ));
        }
        Flow::Next
    }

    pub fn read_nothing(
        &mut self,
        step: &Step,
        readings: &[Wanted],
        name: &str,
        rivals: &[Sighting],
    ) -> Flow {
        let is_optional = self.job.tool.outputs.get(name).is_some_and(|output| !output.required);
        let own = Wanted { areas: vec![Area::Row(self.context().own_values)], ..Wanted::default() };
        let in_a_list = records::all(self.view).len() > 1
            && records::best_for(self.view, &self.context().own_values).is_empty();
        let names_row = readings.last().is_some_and(Wanted::seeks_record);
        let sought =
            if in_a_list && rivals.is_empty() && !names_row { std::slice::from_ref(&own) } else { readings };
        if let Some(flow) = self.search_further(step, sought) {
            return flow;
        }
        if rivals.is_empty() && is_optional {
            return self.done();
        }
        let view = self.view;
        let what = if rivals.is_empty() {
            let mut texts: Vec<usize> = view
                .shown()
                .filter(|&at| {
                    matches!(view[at].role, Role::Message | Role::Heading | Role::Text | Role::HeaderCell)
                        && !view.in_navigation(at)
                })
                .collect();
            texts.sort_by_key(|&at| (!view[at].fresh, view[at].role == Role::Text));
            texts.truncate(4);
            format!(
                "could not find {name} on {}. It shows {}. Call it by the label that the page gives it.",
                view.whereabouts(),
                view.describe_all(texts)
            )
        } else {
            let values: Vec<String> =
                rivals.iter().take(6).map(|rival| format!("\"{}\"", rival.text)).collect();
            format!(
                "{name} could be any of {} on {}. Say which, by its label or its row.",
                values.join(", "),
                view.whereabouts()
            )
        };
        self.fail(step, Code::OutputNotFound, what)
    }

    /// The page's address or title, a link's address, a heading or a whole message.
    pub fn whole_text(&self, readings: &[Wanted], name: &str) -> Option<Sighting> {
        let view = self.view;
        let wanted = readings.last()?;
        let of_page = |text: &str| Some(Sighting { text: text.to_owned(), at: None, score: 1.0 });
        let of_node = |at: usize, text: &str| Sighting { text: text.to_owned(), at: Some(at), score: 1.0 };
        let words = crate::words::plain(&readings[0].label);
        let only = |list: &str| {
            words.iter().all(|word| {
                listed(list, word) || listed("the|of|this|current|page|s|new|browser|resulting", word)
            })
        };
        let has = |list: &str| words.iter().any(|word| listed(list, word));
        if only("url|address|web|link|bar|from|in") && (has("url|web|bar") || has("address") && has("page")) {
            return of_page(&view.page.url);
        }
        if only("title") && has("title") && has("page") {
            return of_page(&view.page.title);
        }
        if has("url|link|href") || mentions(name, "url|link") {
            let label = words
                .iter()
                .filter(|word| !listed("url|link|href|address|of|the|to|s|from", word))
                .cloned()
                .collect::<Vec<_>>()
                .join(" ");
            let link = |wanted: &Wanted| Wanted { kind: Some(Kind::Link), ..wanted.clone() };
            let readings: Vec<Wanted> = [Wanted::labelled(&label)].iter().chain(readings).map(link).collect();
            let fresh: Vec<usize> = view
                .with_role(Role::Link)
                .filter(|&at| view.enclosing(at, &[Role::Message]).is_some_and(|message| view[message].fresh))
                .collect();
            return match (find::find(view, &readings, Use::Press, &self.context()), fresh.as_slice()) {
                (_, [only]) => Some(of_node(*only, &view[*only].url)),
                (Found::One { at, .. }, _) if !view[at].url.is_empty() && !view.in_navigation(at) => {
                    Some(of_node(at, &view[at].url))
                }
                _ if has("url") && self.turn.committed && self.pressed_here().is_none() => {
                    of_page(&view.page.url)
                }
                _ => None,
            };
        }
        let content =
            |role| view.with_role(role).filter(|&at| !view[at].name.is_empty() && !view[at].covered);
        if wanted.kind == Some(Kind::Heading) && wanted.terms.iter().all(|term| listed("pag|main", term)) {
            return content(Role::Heading)
                .find(|&at| !view.in_navigation(at))
                .map(|at| of_node(at, &view[at].name));
        }
        let is_message = (wanted.kind == Some(Kind::Message) && wanted.label.is_empty()
            || has("message|banner|notice")
            || only("confirmation|text")
                && has("confirmation")
                && !crate::ground::prose::is_id(&terms(name)))
            && only(
                "message|banner|notice|text|confirmation|success|error|status|result|whole|green|red|on|that|appears|shown",
            );
        let is_current = |&at: &usize| view[at].fresh || self.progress.last_press.is_none();
        let said = || {
            signs::success_message(view.page)
                .or_else(|| signs::failure_message(view.page))
                .and_then(|text| of_page(&text))
        };
        is_message
            .then(|| {
                content(Role::Message).find(is_current).map(|at| of_node(at, &view[at].name)).or_else(said)
            })
            .flatten()
    }

    /// The one value that the page gives this name, or else its rivals.
    pub fn best_sighting(
        &self,
        what: &Phrase,
        name: Option<&str>,
        kind: OutputType,
    ) -> Result<Sighting, Vec<Sighting>> {
        let (view, context) = (self.view, self.context());
        let readings: Vec<Wanted> = self.wanted(what).into_iter().map(by_its_caption).collect();
        let wanted = readings.last().cloned().unwrap_or_default();
        let description = name.and_then(|name| self.job.tool.outputs.get(name)?.description.as_deref());
        let written: Vec<Vec<String>> = readings
            .iter()
            .filter(|wanted| !wanted.terms.is_empty())
            .map(|wanted| wanted.terms.clone())
            .collect();
        let declared: Vec<Vec<String>> = name.into_iter().chain(description).map(terms).collect();
        let is_asked_for = |input: &String| name == Some(input) || terms(input) == wanted.terms;
        let echoes: Vec<String> = self
            .inputs
            .iter()
            .filter(|(input, _)| !is_asked_for(input))
            .map(|(_, value)| value.to_string())
            .collect();
        let mut rows = records::holders(view)
            .into_iter()
            .flat_map(|holder| records::rows_of(view, holder))
            .collect::<Vec<_>>();
        let is_scoped = wanted.areas.iter().any(|area| matches!(area, Area::Row(_) | Area::NthRow(_)));
        if is_scoped {
            find::confine(view, &mut rows, &wanted, &context);
        } else if let Some(row) = context.row {
            rows = vec![row];
        } else if let Some(ordinal) = wanted.ordinal {
            find::confine(
                view,
                &mut rows,
                &Wanted { areas: vec![Area::NthRow(ordinal)], ..Wanted::default() },
                &context,
            );
        } else {
            let own = records::best_for(view, &context.own_values);
            // A lone row is the answer to a look-up, but after filing it may be anyone's.
            let is_new_table =
                view.page.is_app() && view.with_role(Role::HeaderCell).any(|at| view[at].fresh);
            let is_lone = records::all(view).len() == 1
                && (!self.turn.committed || is_new_table)
                && !self.job.verifying
                && (self.pressed_here().is_none()
                    || records::all(view).iter().any(|&row| view.subtree(row).any(|at| view[at].fresh)));
            rows = if own.is_empty() && is_lone { records::all(view) } else { own };
        }
        // The author's own words for it come before the output's name.
        for names in [written.clone(), [written, declared].concat()] {
            let sought = Sought { names, kind, echoes: &echoes, rows: rows.clone() };
            let mut found = sightings(view, &sought);
            // A whole document is read only by those who ask for just that.
            let is_whole =
                |at: usize, text: &str| view[at].field == DOCUMENT && view[at].value.trim() == text;
            found.retain(|sighting| !sighting.at.is_some_and(|at| is_whole(at, &sighting.text)));
            let mut nodes: Vec<usize> = found.iter().filter_map(|sighting| sighting.at).collect();
            let hard: Vec<Area> = wanted
                .areas
                .iter()
                .filter(|area| {
                    matches!(area, Area::Under(_))
                        || !rows.is_empty() && matches!(area, Area::Row(_) | Area::NthRow(_))
                })
                .cloned()
                .collect();
            find::confine(view, &mut nodes, &Wanted { areas: hard, ..Wanted::default() }, &context);
            let is_placed = |sighting: &Sighting| sighting.at.is_none_or(|at| nodes.contains(&at));
            if is_scoped || found.iter().any(is_placed) {
                found.retain(is_placed);
            }
            let is_old_news = |at: usize| {
                !view[at].fresh
                    && view.row_of(at).is_none_or(|row| !rows.contains(&row))
                    && (view.enclosing(at, &[Role::Message]).is_some()
                        || name.is_some_and(|name| crate::ground::prose::is_id(&terms(name)))
                            && !view[at].role.is_field())
            };
            found.retain(|sighting| {
                !self.turn.committed
                    || sighting
                        .at
                        .map_or(self.pressed_here().is_none() || self.turn.waited_out, |at| !is_old_news(at))
            });
            let standing = |sighting: &Sighting| {
                sighting.score + sighting.at.map_or(0.0, |at| if view[at].fresh { 0.1 } else { 0.0 } - if view[at].covered { 0.2 } else { 0.0 })
            };
            let best = found.iter().map(standing).fold(0.0, f32::max);
            found.retain(|sighting| standing(sighting) > best - 0.03);
            found.sort_by_key(|sighting| sighting.text.len());
            found.dedup_by(|one, other| one.text == other.text);
            match found.len() {
                0 => {}
                1 => return Ok(found.remove(0)),
                _ => return Err(found),
            }
        }
        Err(Vec::new())
    }
}
