//! Turns one demonstration into a tool file. `docs/teach.md` says how.
//!
//! Invariant: what she filed by hand goes in the journal, even if no tool comes of it.

mod columns;
mod field;
mod file;
mod inputs;
mod journal;
mod outputs;
mod rounds;
mod row;
#[cfg(test)]
mod tests;
mod window;

use crate::{Home, ToolFile};
pub(crate) use columns::Table;
use journal::ByHand;
use rounds::Round;
use std::path::PathBuf;
use steadyhand_browser::Recording;
use steadyhand_core::action::{SecretPart, Source};
use steadyhand_core::host::{HostPattern, is_secure, site_of};
use steadyhand_core::journal::{History, Journal};
use steadyhand_core::moves::Move;
use steadyhand_core::page::{Node, Role};
use steadyhand_core::secrets::Secrets;
use steadyhand_core::tool::{Output, Tool};
use steadyhand_core::{Code, Problem, Result};
use url::Url;

pub struct Lesson {
    pub url: Url,
    pub rows: Option<PathBuf>,
    pub worksheet: Option<String>,
    /// By default, a file named after the tool.
    pub out: Option<PathBuf>,
    /// By default, the heading of her form.
    pub name: Option<String>,
    /// Names for the outputs, in order.
    pub outputs: Vec<String>,
}

/// A lesson whose sheet could be read, and whose file can be written.
pub struct ReadyLesson {
    lesson: Lesson,
    table: Table,
}

pub struct Taught {
    /// It fails if her moves could not be put into steps. The notes hold even then.
    pub file: Result<ToolFile>,
    /// What she should check.
    pub notes: Vec<String>,
    /// What became of each row that she sent.
    pub filings: Vec<String>,
    pub missing_sign_in: Option<MissingSignIn>,
}

/// She signed in, and no stored credential would do that for a run.
pub struct MissingSignIn {
    pub host: String,
    pub username: Option<String>,
    pub needs_code: bool,
}

impl Lesson {
    pub fn prepare(self) -> Result<ReadyLesson> {
        self.out.as_deref().map_or(Ok(()), file::check_free)?;
        let table =
            self.rows.as_deref().map(|path| Table::open(path, self.worksheet.as_deref())).transpose()?;
        Ok(ReadyLesson { lesson: self, table: table.unwrap_or_default() })
    }
}

impl Home {
    /// Shows a browser, and returns once she has closed it or is `done`.
    pub async fn teach(&self, ready: ReadyLesson, done: impl Future<Output = ()>) -> Result<Taught> {
        let ReadyLesson { lesson, table } = ready;
        let recording = window::record(&lesson.url, done).await?;
        let missing_sign_in = self.missing_sign_in(&recording).await;
        let mut later = rounds::rounds(recording.moves);
        let mut round = later.remove(0);
        if round.moves.len() < 2 {
            let message =
                "Nothing was done in the browser, so no tool was made. Run it again, and do the job once.";
            return Err(Problem::new(Code::Cancelled, message));
        }
        let (mut tool, mut notes, fate) = (outline(&lesson, &round), Vec::new(), round.fate());
        let read = outputs::name_outputs(&mut round, &tool, &lesson.outputs);
        let bound = inputs::Binder::new(&table, &mut tool, &mut notes).bind(&mut round);
        tool.outputs = read.keys().map(|name| (name.clone(), Output::default())).collect();
        notes.extend(lesson.outputs.iter().skip(read.len()).map(|name| {
            format!("Nothing was selected for {name}, so the tool does not read it. Add a Read step and an output.")
        }));
        if fate == rounds::Fate::NothingSent {
            tool.key.clear();
        }
        if !tool.access.enforce_https {
            notes.push("The site uses plain HTTP, so the tool has `enforce_https: false`.".to_owned());
        }

        let moves: Vec<Move> = round.moves.iter().map(|recorded| recorded.made.clone()).collect();
        let file = steadyhand_reader::write_steps(&tool, &bound.values, &moves, &round.last_page())
            .map_err(|why| {
                Problem::new(Code::StepNotUnderstood, format!("What you did cannot be put into steps: {why}"))
            })
            .and_then(|steps| save(&lesson, &mut tool, &steps));
        if let Ok(file) = &file
            && !tool.key.is_empty()
            && self.store.register(&file.identity(), None).await?.is_some()
        {
            self.store.register(&file.identity(), Some(History::Keep)).await?;
            notes.push(
                "An earlier tool for this job has filed rows, and they still count as filed.".to_owned(),
            );
        }

        let row = bound.row.map(|row| row + 1);
        let mut works = vec![ByHand { round: &round, fate, row, values: Some(&bound.values), outputs: read }];
        let names: Vec<String> = tool.outputs.keys().cloned().collect();
        for round in &mut later {
            let (fate, found) = (round.fate(), row::find(&table, round).map(|(row, _)| &bound.rows[row]));
            let mut outputs = outputs::name_outputs(round, &Tool::default(), &names);
            outputs.truncate(names.len());
            let (row, values) = found.map(|row| (row.number, &row.inputs)).unzip();
            works.push(ByHand { round, fate, row, values, outputs });
        }
        let mut filings = Vec::new();
        for work in works {
            filings.extend(self.note_by_hand(&tool, work).await?);
        }
        Ok(Taught { file, notes, filings, missing_sign_in })
    }

    async fn missing_sign_in(&self, recording: &Recording) -> Option<MissingSignIn> {
        let giving = |wanted| {
            recording.moves.iter().find(|recorded| {
                matches!(recorded.made.action.value(), Some(Source::Secret { part, .. }) if *part == wanted)
            })
        };
        let password = giving(SecretPart::Password)?;
        let url = Url::parse(password.made.page.frame_url(password.node()?)).ok()?;
        let needs_code = giving(SecretPart::Code).is_some();
        let stored = self.credentials.list().await.unwrap_or_default();
        let serves = stored.iter().any(|credential| {
            credential.site.as_ref().is_some_and(|site| site.covers(&url))
                && (credential.has_code || !needs_code)
        });
        let host = HostPattern::of(&url).filter(|_| !serves)?.to_string();
        Some(MissingSignIn { host, username: recording.username.clone(), needs_code })
    }
}

/// The tool, before it has steps, inputs or outputs.
fn outline(lesson: &Lesson, round: &Round) -> Tool {
    let worked =
        round.moves.iter().rfind(|recorded| rounds::typed(recorded).is_some()).or(round.moves.last());
    let heading = worked.and_then(|recorded| {
        let page = &recorded.made.page;
        let above = &page.nodes[..page.position(recorded.node()?.target)?];
        let is_title = |node: &&Node| {
            node.role == Role::Heading && page.ancestors(node).all(|above| above.role != Role::Navigation)
        };
        above.iter().find(is_title).map(|node| node.name.clone())
    });
    let name = lesson.name.clone().or(heading).unwrap_or_else(|| "Taught job".to_owned());
    let mut tool = Tool {
        description: format!("Does the job \"{name}\" in {}.", site_of(&lesson.url)),
        // The journal goes by the first address, even if no steps come of this.
        instructions: format!("Open {}", lesson.url),
        name,
        ..Tool::default()
    };
    let mut hosts: Vec<HostPattern> = HostPattern::of(&lesson.url).into_iter().collect();
    for host in round.moves.iter().flat_map(|recorded| &recorded.hosts).filter_map(|host| host.parse().ok()) {
        if !hosts.contains(&host) {
            hosts.push(host);
        }
    }
    tool.access.websites = (hosts.len() > 1).then_some(hosts);
    let mut pages = round.moves.iter().filter_map(|recorded| Url::parse(&recorded.made.page.url).ok());
    tool.access.enforce_https = is_secure(&lesson.url) && pages.all(|url| is_secure(&url));
    tool
}

fn save(lesson: &Lesson, tool: &mut Tool, steps: &[String]) -> Result<ToolFile> {
    tool.instructions = (1..).zip(steps).map(|(number, step)| format!("{number}. {step}\n")).collect();
    let by_name = || format!("{}.yaml", columns::name_for(&tool.name, |_| false).replace('_', "-")).into();
    let source = file::source_of(tool);
    let path = file::write_new(&lesson.out.clone().unwrap_or_else(by_name), &source)?;
    ToolFile::load(path)
}
