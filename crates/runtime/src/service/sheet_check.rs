//! Binds an uploaded sheet to a tool, and shows what came of that before anything runs.

use super::advice::reworded_text;
use super::callers::Caller;
use super::reply::{Failure, Outcome, refuse};
use super::uploads::Upload;
use super::{Service, off_the_loop};
use crate::teach::Table;
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::path::Path;
use steadyhand_core::journal::Digests;
use steadyhand_core::tool::{CONCEALED, Input, Tool};
use steadyhand_core::value::{DateOrder, Inputs};
use steadyhand_core::{Code, Problem, Result};
use steadyhand_engine::{count_filed, digests};
use steadyhand_sheets::{self as sheets, Binding, Sheet};

const MOST_FAULTS: usize = 1000;
const ROWS_SHOWN: usize = 100;
const MOST_LOOKED_UP: usize = 5000;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SheetChoice {
    /// The id of an upload.
    pub upload_id: String,
    pub worksheet: Option<String>,
    /// The header that holds an input, where the tool does not say.
    #[serde(default)]
    pub columns: IndexMap<String, String>,
    /// How an input's dates are read, where the sheet does not settle that.
    #[serde(default)]
    pub date_orders: IndexMap<String, DateOrder>,
    /// Values for every row.
    #[serde(default)]
    pub inputs: Map<String, Value>,
}

#[derive(Serialize, JsonSchema)]
pub struct SheetCheck {
    rows: usize,
    invalid_rows: usize,
    /// Those that are filed as they stand. Only `check-sheet` counts them, for up to 5,000 rows.
    filed_rows: Option<usize>,
    #[serde(skip)]
    to_look_up: Option<Vec<Digests>>,
    headers: Vec<String>,
    notes: Vec<String>,
    /// The first 1,000.
    faults: Vec<ShownFault>,
    /// Inputs with no column, and the headers that could be it, likeliest first.
    unmatched: IndexMap<String, Vec<String>>,
    ambiguous_dates: Vec<String>,
    /// Set if the tool files rows and has no `key`.
    proposed_key: Option<Vec<String>>,
    /// The first 100 rows, as they would be filed.
    sample: Vec<IndexMap<String, String>>,
}

#[derive(Serialize, JsonSchema)]
struct ShownFault {
    /// `None` for a fault of the whole sheet.
    row: Option<usize>,
    input: Option<String>,
    message: String,
}

#[derive(Serialize, JsonSchema)]
pub struct ProposedInput {
    name: String,
    input: Input,
    /// From the first row.
    example: String,
}

/// A sheet, and all that is needed to read it the same way again.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Source {
    pub upload: Upload,
    choice: SheetChoice,
    constants: Inputs,
}

impl SheetCheck {
    /// `folder` is the sheet's, which is the server's own business.
    pub(super) fn of(tool: &Tool, sheet: &Sheet, binding: &Binding, folder: &Path) -> Self {
        let whole = binding.faults.iter().map(|fault| (None, fault));
        let in_rows =
            binding.rows.iter().flat_map(|row| row.faults.iter().map(|fault| (Some(row.number), fault)));
        let fault = |(row, fault): (_, &sheets::Fault)| ShownFault {
            row,
            input: fault.input.clone(),
            message: without_folder(&fault.to_string(), folder),
        };
        let shown = |(name, value): (&String, &steadyhand_core::value::Value)| {
            let is_hidden = tool.inputs.get(name).is_some_and(|input| input.sensitive);
            (
                name.clone(),
                if is_hidden { CONCEALED.to_owned() } else { without_folder(&value.to_string(), folder) },
            )
        };
        let valid = binding.rows.iter().filter(|row| row.faults.is_empty());
        Self {
            filed_rows: None,
            to_look_up: (binding.rows.len() <= MOST_LOOKED_UP)
                .then(|| valid.map(|row| digests(&row.inputs)).collect()),
            rows: binding.rows.len(),
            invalid_rows: binding.rows.iter().filter(|row| !row.faults.is_empty()).count(),
            headers: sheet.headers().into_iter().map(String::from).collect(),
            notes: binding.notes.clone(),
            faults: whole.chain(in_rows).take(MOST_FAULTS).map(fault).collect(),
            unmatched: binding
                .unmatched
                .iter()
                .map(|own| (own.input.clone(), own.candidates.clone()))
                .collect(),
            ambiguous_dates: binding.ambiguous_dates.clone(),
            proposed_key: crate::lacks_key(tool).then(|| sheets::propose_key(tool, &binding.rows)),
            sample: binding
                .rows
                .iter()
                .take(ROWS_SHOWN)
                .map(|row| row.inputs.iter().map(shown).collect())
                .collect(),
        }
    }

    /// Gives the number of rows if they may run.
    pub(super) fn into_verdict(self, skip_invalid: bool) -> Outcome<usize> {
        let failure = match (
            self.faults.iter().find(|fault| fault.row.is_none() || !skip_invalid),
            &self.proposed_key,
        ) {
            (Some(ShownFault { row, message, .. }), _) => {
                let way_out = if row.is_some() {
                    " Fix the cells, or set `skip_invalid` to run the other rows."
                } else {
                    ""
                };
                Failure::new(
                    Code::InvalidSheet,
                    format!("The sheet has faults, so nothing has run. The first: {message}{way_out}"),
                )
            }
            (None, Some(key)) => Failure::new(
                Code::KeyRequired,
                format!(
                    "This job files rows, so the tool needs a `key` that tells one from another, such as: {}.",
                    key.join(", ")
                ),
            ),
            (None, None) => return Ok(self.rows),
        };
        Err(failure.with(self))
    }
}

pub(super) fn without_folder(text: &str, folder: &Path) -> String {
    let folder = folder.display().to_string();
    let text =
        text.replace(&format!("{folder}{}", std::path::MAIN_SEPARATOR), "").replace(&folder, "the upload");
    reworded_text(&text, Code::InvalidSheet)
}

impl Service {
    pub async fn check_sheet(
        &self,
        caller: &Caller,
        agent: &str,
        tool: &str,
        choice: SheetChoice,
    ) -> Outcome<SheetCheck> {
        let record = self.seen_tool(caller, agent, tool).await?;
        let tool = self.version(tool, record.published_version.unwrap_or(record.latest_version)).await?.tool;
        let mut check = self.checked_source(caller, &tool, choice).await?.1;
        if let Some(rows) = check.to_look_up.take() {
            check.filed_rows = Some(count_filed(&self.home.store, &tool, &rows).await?);
        }
        Ok(check)
    }

    /// For a sheet that has no tool yet.
    pub async fn propose_inputs(&self, caller: &Caller, upload: &str) -> Outcome<Vec<ProposedInput>> {
        let upload = self.own_upload(caller, upload).await?;
        let inputs =
            self.with_upload(Tool::default(), &upload, None, |_, sheet| Ok(Table::of(&sheet).inputs()));
        Ok(inputs
            .await?
            .into_iter()
            .map(|(name, (input, example))| ProposedInput { name, input, example })
            .collect())
    }

    pub(super) async fn checked_source(
        &self,
        caller: &Caller,
        tool: &Tool,
        choice: SheetChoice,
    ) -> Outcome<(Source, SheetCheck)> {
        if let Some(name) = choice
            .columns
            .keys()
            .chain(choice.date_orders.keys())
            .find(|name| !tool.inputs.contains_key(*name))
        {
            return refuse(Code::InvalidInput, format!("The tool has no input {name}."));
        }
        let upload = self.own_upload(caller, &choice.upload_id).await?;
        let given = self.given_inputs(caller, tool, &choice.inputs).await?;
        let source =
            Source { upload, choice, constants: sheets::constant_inputs(tool, &given, Path::new("."))? };
        let (constants, folder) = (source.constants.clone(), self.upload_folder(&source.upload.id));
        let checking = move |tool: Tool, sheet: Sheet| {
            Ok(SheetCheck::of(&tool, &sheet, &sheet.bind_with(&tool, &constants), &folder))
        };
        let check = self.with_sheet(tool, &source, checking).await?;
        Ok((source, check))
    }

    pub(super) async fn rows_of(&self, tool: &Tool, source: &Source) -> Result<Vec<sheets::Row>> {
        let constants = self.with_files_here(source.constants.clone()).await?;
        self.with_sheet(tool, source, move |tool, sheet| Ok(sheet.bind_with(&tool, &constants).rows)).await
    }

    pub(super) async fn with_sheet<T: Send + 'static>(
        &self,
        tool: &Tool,
        source: &Source,
        work: impl FnOnce(Tool, Sheet) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (mut tool, choice) = (tool.clone(), &source.choice);
        for (name, input) in &mut tool.inputs {
            input.column = choice.columns.get(name).cloned().or(input.column.take());
            input.date_order = choice.date_orders.get(name).copied().or(input.date_order);
        }
        self.with_upload(tool, &source.upload, choice.worksheet.clone(), work).await
    }

    /// One sheet is open at a time, since a large one takes hundreds of megabytes.
    async fn with_upload<T: Send + 'static>(
        &self,
        tool: Tool,
        upload: &Upload,
        worksheet: Option<String>,
        work: impl FnOnce(Tool, Sheet) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let path = self.path_of(upload).await?;
        let _turn = self.reading_a_sheet.lock().await;
        let done = off_the_loop(move || {
            let done = Sheet::open(path, worksheet.as_deref(), &tool).and_then(|sheet| work(tool, sheet));
            crate::memory::release();
            done
        });
        let folder = self.upload_folder(&upload.id);
        done.await.map_err(|problem| Problem::new(problem.code, without_folder(&problem.message, &folder)))
    }
}
