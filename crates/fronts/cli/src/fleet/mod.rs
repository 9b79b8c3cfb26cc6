//! `steadyhand fleet`: a whole fleet on this computer, for a trial.

mod trial;

use crate::output::print;
use crate::signals;
use crate::terminal::tell;
use std::process::ExitCode;
use std::time::Duration;
use steadyhand_core::{Code, Problem, Result};
use steadyhand_runtime::servers;
use trial::{POOL, Trial};

#[derive(clap::Args)]
#[command(
    after_help = "It needs `postgres`, `weed` and `temporal` on PATH. All that it stores is removed when it stops."
)]
pub struct Args {
    /// The console's port. By default, any that is free
    #[arg(long)]
    port: Option<u16>,
    /// The pool grows to this many workers
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u32).range(1..=256))]
    workers: u32,
}

pub async fn run(args: Args) -> Result<ExitCode> {
    let missing: Vec<String> = servers::missing().iter().map(ToString::to_string).collect();
    if !missing.is_empty() {
        let message = format!("{}\nIn Steadyhand's source, `make fleet` installs them.", missing.join("\n"));
        return Err(Problem::new(Code::InvalidInput, message));
    }
    let mut stops = signals::listen()?;
    tell("Starting PostgreSQL, SeaweedFS, Temporal, two replicas and a pool of workers…");
    let mut trial = Trial::start(args.port, args.workers).await?;
    print(&format!("The console is at {}\nSign in, once, with: {}\n", trial.replicas[0], trial.link))?;
    tell(&format!(
        "The second replica is at {}. A tool with `machine: {POOL}` runs on the workers.\n\
         For other commands to use this fleet, source {}. The logs are beside that file.\n\
         Ctrl-C stops it all, and removes what it stored.",
        trial.replicas[1],
        trial.environment_file().display()
    ));
    while tokio::time::timeout(Duration::from_secs(1), stops.next()).await.is_err() {
        // The rest goes on, which is worth seeing in a trial.
        trial.casualties().iter().for_each(|words| tell(&format!("warning: {words}")));
    }
    tell("Stopping…");
    Ok(ExitCode::SUCCESS)
}
