//! `steadyhand completions` and `steadyhand man`, from the definitions that also give `--help`.

use crate::output::print;
use clap::Command;
use clap_complete::Shell;
use std::path::PathBuf;
use std::process::ExitCode;
use steadyhand_core::{Code, Problem, Result};

#[derive(clap::Args)]
pub struct CompletionArgs {
    shell: Shell,
}

#[derive(clap::Args)]
pub struct ManArgs {
    /// Where to write them, such as ~/.local/share/man/man1
    folder: PathBuf,
}

pub fn completions(args: &CompletionArgs, mut command: Command) -> Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "steadyhand", &mut script);
    print(&String::from_utf8_lossy(&script)).map(|()| ExitCode::SUCCESS)
}

pub fn man(args: &ManArgs, command: Command) -> Result<ExitCode> {
    let folder = &args.folder;
    let written = std::fs::create_dir_all(folder).and_then(|()| clap_mangen::generate_to(command, folder));
    written.map(|()| ExitCode::SUCCESS).map_err(|error| {
        let message = format!("{} cannot be written: {error}. Choose another folder.", folder.display());
        Problem::new(Code::InvalidInput, message)
    })
}
