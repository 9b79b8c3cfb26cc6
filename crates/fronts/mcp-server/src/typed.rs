//! A tool file as one typed MCP tool.

use crate::driving::Driving;
use crate::{object, reported};
use rmcp::model::{CallToolResult, JsonObject};
use serde_json::{Value as Json, json};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use steadyhand_core::tool::{InputType, OutputType, Tool};
use steadyhand_core::value::{DecimalMark, Inputs, Value};
use steadyhand_core::{Code, Problem, Result};
use steadyhand_runtime::engine::{Deciders, Job, Lane, Row, Settings};
use steadyhand_runtime::{Cast, Runner, ToolFile, sheets};
use tokio::sync::Mutex;

pub(crate) const LONGEST_NAME: usize = 64;
const FILE_HINT: &str = "The name of a file in the tool's folder";

pub struct TypedTool {
    pub(crate) listing: rmcp::model::Tool,
    tool: Arc<Tool>,
    job: Arc<Job>,
    cast: Cast,
    /// The only place that a client may name files in.
    folder: PathBuf,
    desk: Mutex<Desk>,
}

/// Calls take turns on one warm browser.
struct Desk {
    lane: Lane,
    deciders: Deciders,
    /// A client would try again and again, and lock the account.
    rejected_sign_in: Option<Problem>,
}

impl TypedTool {
    pub async fn new(file: ToolFile, cast: Cast, runner: &Runner, settings: Settings) -> Result<Self> {
        let tool = Arc::new(file.tool);
        let job = runner.job(tool.clone(), settings).await?;
        let folder = file
            .path
            .canonicalize()
            .ok()
            .and_then(|path| path.parent().map(Path::to_owned))
            .unwrap_or_default();
        let listing =
            rmcp::model::Tool::new(name_of(&tool), tool.description.clone(), input_schema(&tool, FILE_HINT))
                .with_title(&tool.name)
                .with_raw_output_schema(Arc::new(output_schema(&tool)));
        let desk = Desk { lane: Lane::new(job.clone()), deciders: cast.deciders(), rejected_sign_in: None };
        Ok(Self { listing, tool, job, cast, folder, desk: Mutex::new(desk) })
    }

    /// Its steps are not plain, and it has neither a model nor a recipe.
    pub(crate) fn is_unlearned(&self) -> bool {
        !self.cast.can_do_the_job()
    }

    pub(crate) async fn call(&self, arguments: JsonObject, driving: &Driving) -> Result<CallToolResult> {
        let row = Row { inputs: self.inputs(arguments)?, ..Row::default() };
        if self.is_unlearned() {
            return driving.teach(&self.tool, &self.job, &self.cast, row).await;
        }
        let Desk { lane, deciders, rejected_sign_in } = &mut *self.desk.lock().await;
        if let Some(problem) = rejected_sign_in {
            return Err(Problem::new(
                problem.code,
                format!("{} It is not tried again until this server restarts.", problem.message),
            ));
        }
        let report = lane.do_row(&row, deciders).await;
        *rejected_sign_in = report.error.clone().filter(|problem| problem.code == Code::SignInRejected);
        Ok(reported(&report))
    }

    pub(crate) async fn close(&self) {
        self.desk.lock().await.lane.close().await;
    }

    fn inputs(&self, arguments: JsonObject) -> Result<Inputs> {
        let as_text = |(name, value): (String, Json)| match value {
            Json::String(text) => (name, text),
            Json::Null => (name, String::new()),
            other => (name, other.to_string()),
        };
        let mut tool = Tool::clone(&self.tool);
        // JSON numbers have a decimal point, whatever the tool's sheets have.
        tool.inputs.values_mut().for_each(|input| input.decimal_mark = Some(DecimalMark::Point));
        let inputs = sheets::single_inputs(
            &tool,
            &arguments.into_iter().map(as_text).collect::<Vec<_>>(),
            &self.folder,
        )?;
        let is_hidden = |part: Component| part.as_os_str().as_encoded_bytes().starts_with(b".");
        let is_open = |path: &Path| {
            path.strip_prefix(&self.folder).is_ok_and(|inner| !inner.components().any(is_hidden))
        };
        match inputs.iter().find(|(_, value)| matches!(value, Value::File(path) if !is_open(path))) {
            Some((name, _)) => Err(Problem::new(
                Code::FileNotAllowed,
                format!("{name} must be a file in the tool file's folder, and not a hidden one."),
            )),
            None => Ok(inputs),
        }
    }
}

/// A letter first, then letters, digits and underscores, as every client accepts.
pub(crate) fn name_of(tool: &Tool) -> String {
    let lower = tool.name.to_lowercase();
    let words: Vec<&str> =
        lower.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let prefix =
        if words.first().is_some_and(|word| word.starts_with(char::is_alphabetic)) { "" } else { "job_" };
    format!("{prefix}{}", words.join("_")).chars().take(LONGEST_NAME).collect()
}

pub(crate) fn input_schema(tool: &Tool, file_hint: &str) -> JsonObject {
    let property = |(name, input): (&String, &steadyhand_core::tool::Input)| {
        let (mut schema, hint) = match input.kind {
            InputType::Text => (json!({"type": "string"}), None),
            InputType::Number => (json!({"type": "number"}), None),
            InputType::Boolean => (json!({"type": "boolean"}), None),
            InputType::Date => (json!({"type": "string", "format": "date"}), Some("YYYY-MM-DD")),
            InputType::File => (json!({"type": "string"}), Some(file_hint)),
        };
        if let Some(description) = input.description.as_deref().or(hint) {
            schema["description"] = description.into();
        }
        (name.clone(), schema)
    };
    let required: Vec<&String> =
        tool.inputs.iter().filter(|(_, input)| input.required).map(|(name, _)| name).collect();
    let properties: JsonObject = tool.inputs.iter().map(property).collect();
    object(
        json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false}),
    )
}

pub(crate) fn json_type(kind: OutputType) -> &'static str {
    match kind {
        OutputType::Text | OutputType::Date | OutputType::File => "string",
        OutputType::Number => "number",
        OutputType::Boolean => "boolean",
        OutputType::List | OutputType::Table => "array",
    }
}

fn output_schema(tool: &Tool) -> JsonObject {
    let outputs: JsonObject = tool
        .outputs
        .iter()
        .map(|(name, output)| (name.clone(), json!({"type": [json_type(output.kind), "null"]})))
        .collect();
    let status = "completed; skipped (filed earlier); failed, blocked or cancelled (not filed); unknown (may be filed: tell the user); needs_input (do it with act)";
    object(json!({
        "type": "object",
        "properties": {
            "status": {"type": "string", "description": status},
            "outputs": {"type": "object", "properties": outputs},
        },
        "required": ["status", "outputs"],
    }))
}
