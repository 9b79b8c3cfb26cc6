//! `steadyhand new`: starts a tool file from a template.

use crate::output::print;
use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use steadyhand_core::{Code, Problem, Result, tool};
use steadyhand_runtime::TEMPLATES;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// data-entry (the default), invoice-processing or data-extraction
    template: Option<String>,
    /// The file to make [default: the template's name, with .yaml]
    file: Option<PathBuf>,
    /// Print the tool file's JSON Schema, for editors, and make nothing
    #[arg(long, conflicts_with_all = ["template", "file"])]
    schema: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    if args.schema {
        print(&format!("{:#}\n", tool::schema()))?;
        return Ok(ExitCode::SUCCESS);
    }
    let (name, file) = match (args.template, args.file) {
        (Some(only), None) if Path::new(&only).extension().is_some() => (None, Some(only.into())),
        given => given,
    };
    let (name, text) = name.map_or(Ok(TEMPLATES[0]), |name| template(&name))?;
    let file = file.unwrap_or_else(|| format!("{name}.yaml").into());
    let shown = file.display();
    File::create_new(&file).and_then(|mut made| made.write_all(text.as_bytes())).map_err(|error| {
        let message = match error.kind() {
            ErrorKind::AlreadyExists => {
                format!("{shown} is there already, and was left alone. Give another name: steadyhand new {name} FILE")
            }
            _ => format!("{shown} could not be written: {error}. Choose a folder that you can write to."),
        };
        Problem::new(Code::InvalidInput, message)
    })?;
    print(&format!(
        "Made {shown}. Put in your own site and steps, then see how they are read:\n  steadyhand check \"{shown}\"\n"
    ))?;
    Ok(ExitCode::SUCCESS)
}

fn template(name: &str) -> Result<(&'static str, &'static str)> {
    TEMPLATES.into_iter().find(|(known, _)| tool::plain_name(known) == tool::plain_name(name)).ok_or_else(
        || {
            let names = TEMPLATES.map(|(name, _)| name).join(", ");
            Problem::new(
                Code::InvalidInput,
                format!("There is no template called \"{name}\". Choose from {names}."),
            )
        },
    )
}
