//! Everything that is checked, and asked, before the first row runs.

use super::Args;
use crate::output::{count, plain};
use crate::terminal::{self, tell};
use std::path::{Path, PathBuf};
use steadyhand_core::evidence::Status;
use steadyhand_core::journal::{History, Journal};
use steadyhand_core::tool::edit;
use steadyhand_core::value::{DateOrder, Inputs};
use steadyhand_core::{Code, Problem, Result};
use steadyhand_runtime::engine::{Report, Row};
use steadyhand_runtime::sheets::{self, Binding, RowResult, Sheet};
use steadyhand_runtime::{Home, ToolFile, lacks_key, what_changed};

const MOST_FAULTS_SHOWN: usize = 1000;

pub struct Work {
    pub file: ToolFile,
    source: Source,
    again: bool,
}

enum Source {
    Single(Inputs),
    Sheet(Box<Sheet>, Vec<sheets::Row>),
}

impl Work {
    pub async fn prepare(args: &Args) -> Result<Self> {
        let mut file = ToolFile::load(&args.tool)?;
        if let Some(out) = &args.out {
            sheets::check_out(out, args.rows.as_deref())?;
        }
        let Some(path) = &args.rows else {
            let inputs = sheets::single_inputs(&file.tool, &args.inputs, Path::new("."))?;
            return Ok(Self { file, source: Source::Single(inputs), again: args.again });
        };
        let (sheet, binding) = bind(args, path, &mut file).await?;
        binding.notes.iter().for_each(|note| tell(&format!("note: {}", plain(note))));
        check_faults(path, &binding, args.skip_invalid)?;
        if lacks_key(&file.tool) {
            file = ask_for_key(&file, &binding).await?;
        }
        Ok(Self { file, source: Source::Sheet(Box::new(sheet), binding.rows), again: args.again })
    }

    pub fn is_batch(&self) -> bool {
        matches!(self.source, Source::Sheet(..))
    }

    /// The rows that can run.
    pub fn rows(&self) -> Vec<Row> {
        match &self.source {
            Source::Single(inputs) => vec![self.row(None, inputs.clone())],
            Source::Sheet(_, rows) => self.runnable(rows.iter().cloned()),
        }
    }

    /// Like `rows`, but gives a sheet's rows up, so that a big one is not held twice.
    pub fn take_rows(&mut self) -> Vec<Row> {
        let Source::Sheet(_, rows) = &mut self.source else { return self.rows() };
        let rows = std::mem::take(rows);
        self.runnable(rows.into_iter())
    }

    fn runnable(&self, rows: impl Iterator<Item = sheets::Row>) -> Vec<Row> {
        rows.filter(|row| row.faults.is_empty()).map(|row| self.row(Some(row.number), row.inputs)).collect()
    }

    fn row(&self, number: Option<usize>, inputs: Inputs) -> Row {
        Row { number, inputs, again: self.again, approved: Vec::new() }
    }

    pub fn invalid_rows(&self) -> Vec<Report> {
        let Source::Sheet(_, rows) = &self.source else { return Vec::new() };
        let report = |row: &sheets::Row| {
            let faults: Vec<String> = row.faults.iter().map(ToString::to_string).collect();
            Report::idle(
                Some(row.number),
                Status::Failed,
                Some(Problem::new(Code::InvalidInput, faults.join(" "))),
            )
        };
        rows.iter().filter(|row| !row.faults.is_empty()).map(report).collect()
    }

    pub fn write_results(&self, out: &Path, reports: &[Report]) -> Result<PathBuf> {
        let result = |report: &Report| RowResult {
            number: report.row.unwrap_or(1),
            outputs: report.outputs.clone(),
            status: report.status,
            error: report.error.as_ref().map(ToString::to_string).unwrap_or_default(),
            run: report.run.clone().unwrap_or_default(),
        };
        let results: Vec<RowResult> = reports.iter().map(result).collect();
        match (&self.source, results.first()) {
            (Source::Sheet(sheet, _), _) => sheet.write_results(out, &self.file.tool, &results),
            (Source::Single(_), Some(only)) => sheets::write_outputs(out, &self.file.tool, only),
            (Source::Single(_), None) => {
                Err(Problem::new(Code::Cancelled, "Nothing ran, so there is no result to write."))
            }
        }
    }
}

/// Stops if the tool would no longer see rows that it has filed, until the user chooses.
pub async fn register(file: &ToolFile, home: &Home, choice: Option<History>) -> Result<()> {
    if file.tool.key.is_empty() {
        return Ok(());
    }
    let identity = file.identity();
    let Some(mismatch) = home.store.register(&identity, choice).await? else { return Ok(()) };
    let what = what_changed(&mismatch);
    let choices = ["Keep them as filed", "Treat every row as new, which may file them again"];
    let Some(chosen) = terminal::choose(&what, &choices).await else {
        let message = format!(
            "{what} Add --history keep to keep them as filed, or --history fresh to treat every row as new."
        );
        return Err(Problem::new(Code::HistoryChanged, message));
    };
    home.store.register(&identity, Some([History::Keep, History::Fresh][chosen])).await.map(drop)
}

/// Reads the sheet again after each answer that is saved into the tool.
async fn bind(args: &Args, path: &Path, file: &mut ToolFile) -> Result<(Sheet, Binding)> {
    let constants = sheets::constant_inputs(&file.tool, &args.inputs, Path::new("."))?;
    let mut asked = Vec::new();
    loop {
        let sheet = Sheet::open(path, args.worksheet.as_deref(), &file.tool)?;
        let binding = sheet.bind_with(&file.tool, &constants);
        let before = file.source.clone();
        for unmatched in binding.unmatched.iter().filter(|unmatched| !unmatched.candidates.is_empty()) {
            let input = &unmatched.input;
            if !asked.contains(input) {
                asked.push(input.clone());
                if let Some(chosen) =
                    terminal::choose(&format!("Which column holds {input}?"), &unmatched.candidates).await
                {
                    *file = ToolFile::amend(&file.path, |text| {
                        edit::set_column(text, input, &unmatched.candidates[chosen])
                    })?;
                }
            }
        }
        for input in &binding.ambiguous_dates {
            let question = format!(
                "The dates for {input} can be read two ways. What does 03/04/2026 mean in this sheet?"
            );
            if let Some(chosen) = terminal::choose(&question, &["3 April", "March 4"]).await {
                *file = ToolFile::amend(&file.path, |text| {
                    edit::set_date_order(text, input, [DateOrder::Dmy, DateOrder::Mdy][chosen])
                })?;
            }
        }
        if file.source == before {
            return Ok((sheet, binding));
        }
    }
}

fn check_faults(path: &Path, binding: &Binding, skip_invalid: bool) -> Result<()> {
    let in_rows = binding.rows.iter().flat_map(|row| &row.faults).filter(|_| !skip_invalid);
    let faults: Vec<_> = binding.faults.iter().chain(in_rows).collect();
    if faults.is_empty() {
        return Ok(());
    }
    let mut lines =
        vec![format!("{} has {}, so nothing has run.", path.display(), count(faults.len(), "fault"))];
    lines.extend(
        faults.iter().take(MOST_FAULTS_SHOWN).map(|fault| format!("  {}", plain(&fault.to_string()))),
    );
    if faults.len() > MOST_FAULTS_SHOWN {
        lines.push(format!("  … and {} more.", faults.len() - MOST_FAULTS_SHOWN));
    }
    if binding.faults.is_empty() {
        lines.push("Fix those cells, or add --skip-invalid to run the other rows.".to_owned());
    }
    Err(Problem::new(Code::InvalidSheet, lines.join("\n")))
}

async fn ask_for_key(file: &ToolFile, binding: &Binding) -> Result<ToolFile> {
    let key = sheets::propose_key(&file.tool, &binding.rows);
    let (why, line) = (
        "This job files rows, so it needs a `key`: the inputs that tell one row from another, so that none is filed twice.",
        format!("key: [{}]", key.join(", ")),
    );
    if terminal::confirm(&format!("{why}\nSave `{line}` in {}?", file.path.display())).await {
        return ToolFile::amend(&file.path, |text| edit::set_key(text, &key));
    }
    Err(Problem::new(Code::KeyRequired, format!("{why} Add this line to {}:\n\n{line}", file.path.display())))
}
