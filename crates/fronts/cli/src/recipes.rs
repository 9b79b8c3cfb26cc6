//! `steadyhand recipes`: shows, exports, imports and forgets what a tool's runs have learned.

use crate::output::{inert_json, plain, print, table};
use crate::terminal::tell;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use steadyhand_core::recipe::{Landmark, Recipe, Recipes, version_of};
use steadyhand_core::{Code, Problem, Result};
use steadyhand_runtime::engine::Job;
use steadyhand_runtime::{Home, ToolFile};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Show a tool's learned steps, and how each target is known
    Show { tool: PathBuf },
    /// Print a tool's recipe as JSON
    Export { tool: PathBuf },
    /// Use an exported recipe, such as one learned on another computer
    Import { tool: PathBuf, recipe: PathBuf },
    /// Forget a tool's recipe; the record of filed rows stays
    Reset { tool: PathBuf },
}

pub async fn run(Args { command }: Args) -> Result<ExitCode> {
    let (Command::Show { tool }
    | Command::Export { tool }
    | Command::Import { tool, .. }
    | Command::Reset { tool }) = &command;
    let tool = ToolFile::load(tool)?.tool;
    let (store, scope) = (Home::open().await?.store, Job::scope_of(&tool));
    let kept = async || {
        let message = format!("\"{}\" has no recipe yet. Its first completed run leaves one.", tool.name);
        let recipe = store.recipe(&scope).await?.ok_or(Problem::new(Code::NotFound, message))?;
        if recipe.version != version_of(&tool) {
            tell(&format!("note: {OUTDATED}"));
        }
        Ok::<_, Problem>(recipe)
    };
    match &command {
        Command::Show { .. } => print(&describe(&kept().await?))?,
        Command::Export { .. } => print(&inert_json(format!("{:#}\n", serde_json::json!(kept().await?))))?,
        Command::Import { recipe, .. } => {
            let recipe = read(recipe)?;
            if recipe.version != version_of(&tool) {
                let message = "That recipe was learned for other steps, inputs or outputs. Use it with the same tool file.";
                return Err(Problem::new(Code::InvalidInput, message));
            }
            store.keep_recipe(&scope, Some(&recipe)).await?;
            print(&describe(&recipe))?;
        }
        Command::Reset { .. } => {
            store.keep_recipe(&scope, None).await?;
            tell("The recipe is forgotten. Filed rows stay filed.");
        }
    }
    Ok(ExitCode::SUCCESS)
}

pub const OUTDATED: &str = "The tool's steps, inputs or outputs have changed since its recipe was learned, so that recipe is not used.";

fn read(path: &Path) -> Result<Recipe> {
    let recipe = std::fs::File::open(path)
        .and_then(|file| Ok(serde_json::from_reader(std::io::BufReader::new(file))?));
    recipe.map_err(|error| {
        let message = format!(
            "{} cannot be read: {error}. `steadyhand recipes export` writes such a file.",
            path.display()
        );
        Problem::new(Code::InvalidInput, message)
    })
}

fn describe(recipe: &Recipe) -> String {
    let numbered = |steps: &[String]| {
        (1..).zip(steps).map(|(number, step)| format!("  {number}. {}\n", plain(step))).collect::<String>()
    };
    let mut paragraphs = vec![match recipe.steps.as_slice() {
        [] => "It follows the tool's own steps.\n".to_owned(),
        steps => format!("Learned steps:\n{}", numbered(steps)),
    }];
    if !recipe.unused.is_empty() {
        paragraphs.push(format!("Inputs that they do not use: {}\n", plain(&recipe.unused.join(", "))));
    }
    paragraphs.extend(recipe.detours.iter().map(|detour| {
        let when = if detour.replaces { "in its place" } else { "first" };
        format!("If `{}` misses, {when}:\n{}", plain(&detour.spot), numbered(&detour.steps))
    }));
    if !recipe.landmarks.is_empty() {
        paragraphs
            .push(table(["step", "target", "on page", "also known by"], recipe.landmarks.iter().map(line)));
    }
    paragraphs.join("\n")
}

fn line(landmark: &Landmark) -> [String; 4] {
    let label = if landmark.label.is_empty() && landmark.per_row {
        "of each row".to_owned()
    } else {
        format!("\"{}\"", landmark.label)
    };
    let commits = if landmark.commits_among.is_some() { ", which commits" } else { "" };
    let signals =
        [&landmark.section, &landmark.field, &landmark.leads_to].into_iter().chain(&landmark.aliases);
    let signals: Vec<&str> = signals.map(String::as_str).filter(|signal| !signal.is_empty()).collect();
    let target = format!("{} {label}{commits}", format!("{:?}", landmark.role).to_lowercase());
    [landmark.spot.clone(), target, landmark.page.clone(), signals.join(", ")]
}
