//! `steadyhand mcp`: an MCP server on standard input and output.

use crate::flags::{name_and_value, word};
use crate::signals;
use async_trait::async_trait;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use steadyhand_core::Result;
use steadyhand_core::action::ActionKind;
use steadyhand_core::evidence::Evidence;
use steadyhand_core::host::HostPattern;
use steadyhand_core::review::{Answer, Question, Reviews, Subject};
use steadyhand_core::shape::Shape;
use steadyhand_core::tool::{Input, InputType, Tool};
use steadyhand_mcp_server::{Hosts, Server, TypedTool};
use steadyhand_runtime::engine::Settings;
use steadyhand_runtime::{Home, Runner, ToolFile, sheets};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("offer").args(["tools", "allow", "allow_app"]).required(true).multiple(true))]
#[command(group = clap::ArgGroup::new("driven").args(["allow", "allow_app"]).multiple(true))]
pub struct Args {
    /// Tool files, each offered as one typed tool
    #[arg(value_name = "TOOL")]
    tools: Vec<PathBuf>,
    /// A host that the client may drive step by step
    #[arg(long, value_name = "HOST")]
    allow: Vec<HostPattern>,
    /// A desktop app that the client may drive step by step
    #[arg(long, value_name = "NAME")]
    allow_app: Vec<String>,
    /// A kind of action that it may not take there; `submit` means any write
    #[arg(long, value_name = "KIND", requires = "driven", value_parser = word::<ActionKind>)]
    block: Vec<ActionKind>,
    /// The shape of a posted request that only reads, such as "POST /search"
    #[arg(long, value_name = "SHAPE", requires = "allow")]
    read: Vec<Shape>,
    /// A file that it may upload there
    #[arg(long, value_name = "NAME=PATH", requires = "driven", value_parser = name_and_value)]
    file: Vec<(String, String)>,
    /// Let those hosts' pages load nothing from elsewhere
    #[arg(long, requires = "allow")]
    strict: bool,
    /// Let those hosts be plain HTTP
    #[arg(long, requires = "allow")]
    allow_http: bool,
    /// The most steps that one step-by-step run may take
    #[arg(long, value_name = "N", default_value_t = 500, value_parser = clap::value_parser!(u32).range(1..))]
    step_budget: u32,
    /// Show the browser
    #[arg(long)]
    headed: bool,
}

/// The client is a model, and a model's yes is no person's.
struct Nobody;

#[async_trait]
impl Reviews for Nobody {
    async fn ask(&self, _: &Subject, _: &Question) -> Answer {
        Answer::Nobody
    }
}

impl Args {
    fn driving_tool(&self) -> Tool {
        let mut tool = Tool { name: "Step by step".to_owned(), ..Tool::default() };
        tool.instructions = "An MCP client chose each step.".to_owned();
        tool.access.websites = Some(self.allow.clone());
        tool.access.apps.clone_from(&self.allow_app);
        (tool.access.strict, tool.access.enforce_https) = (self.strict, !self.allow_http);
        tool.guardrails.blocked_actions.clone_from(&self.block);
        tool.guardrails.reads.clone_from(&self.read);
        tool.guardrails.step_budget = self.step_budget;
        tool.inputs = self
            .file
            .iter()
            .map(|(name, _)| (name.clone(), Input { kind: InputType::File, ..Input::default() }))
            .collect();
        tool
    }
}

pub async fn run(args: Args) -> Result<ExitCode> {
    let home = Home::open().await?;
    let runner = Runner::new(&home, Arc::new(Nobody), args.headed)?;
    let settings = Settings::default();
    let (mut tools, meanings) = (Vec::new(), crate::models::meanings());
    for path in &args.tools {
        let file = ToolFile::load(path)?;
        // The client itself stands in for a model, until it has left a recipe.
        file.ensure_readable(true)?;
        let cast = home.cast(Arc::new(file.tool.clone()), meanings.clone()).await?;
        crate::run::register(&file, &home, None).await?;
        tools.push(TypedTool::new(file, cast, &runner, settings.clone()).await?);
    }
    let mut hosts = None;
    if !args.allow.is_empty() || !args.allow_app.is_empty() {
        let tool = args.driving_tool();
        let files = sheets::single_inputs(&tool, &args.file, Path::new("."))?;
        hosts = Some(Hosts::new(tool, files, &runner, settings.clone()).await?);
    }
    let server = Server::new(tools, hosts)?;
    let mut stops = signals::listen()?;
    let served = tokio::select! {
        served = server.serve_stdio() => served,
        () = stops.next() => Ok(()),
    };
    settings.stop.cancel();
    server.close().await;
    home.store.flush().await?;
    served.map(|()| ExitCode::SUCCESS)
}
