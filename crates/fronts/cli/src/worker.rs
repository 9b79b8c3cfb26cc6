//! `steadyhand worker`: makes this computer a machine.

use crate::signals;
use crate::terminal::tell;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;
use steadyhand_core::{Code, Problem, Result};
use steadyhand_runtime::Home;
use steadyhand_runtime::worker::{Autostart, Worker, stop_starting_automatically};
use tokio_util::sync::CancellationToken;
use url::Url;

#[derive(Clone, Copy, clap::ValueEnum)]
enum When {
    /// With the computer
    Boot,
    /// When this account signs in, on its desktop
    SignIn,
    /// No longer. It needs no other flag
    Off,
}

#[derive(clap::Args)]
#[command(after_help = "The first start takes the machine's or pool's token from STEADYHAND_WORKER_TOKEN.")]
pub struct Args {
    /// The server's address. Repeat it for each replica, if no load balancer is in front of them
    #[arg(long, value_name = "URL", value_parser = address, required_unless_present = "autostart")]
    #[arg(required_if_eq_any = [("autostart", "boot"), ("autostart", "sign-in")])]
    server: Vec<Url>,
    /// Show the browser
    #[arg(long)]
    headed: bool,
    /// For a pool: run up to this many workers here, as its queue needs them
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=256))]
    most: Option<u32>,
    /// Keep this many of them even with nothing queued
    #[arg(long, value_name = "N", default_value_t = 1, requires = "most")]
    least: u32,
    /// How long one too many is kept
    #[arg(long, value_name = "SECONDS", default_value_t = 60, requires = "most")]
    linger: u64,
    /// Have the system start it from now on. It also starts now, unless it is running
    #[arg(long, value_name = "WHEN")]
    autostart: Option<When>,
    /// Where its key is kept, in place of STEADYHAND_HOME
    #[arg(long, value_name = "FOLDER")]
    home: Option<PathBuf>,
    /// It is one of several under `--most`, and drains when its input closes
    #[arg(long, hide = true)]
    supervised: bool,
}

fn address(text: &str) -> Result<Url, String> {
    if !text.contains("://") {
        return Err(format!(
            "write it as https://{text}, or with http:// for a server on loopback without TLS"
        ));
    }
    Url::parse(text).map_err(|error| error.to_string())
}

impl Args {
    fn flags_of_one(&self, home: &std::path::Path) -> Vec<String> {
        let servers = self.server.iter().map(|url| format!("--server={url}"));
        let flags = servers.chain(self.headed.then(|| "--headed".to_owned()));
        ["worker".to_owned(), format!("--home={}", home.display())].into_iter().chain(flags).collect()
    }

    fn size_flags(&self) -> Vec<String> {
        let flags = |most| {
            [format!("--most={most}"), format!("--least={}", self.least), format!("--linger={}", self.linger)]
        };
        self.most.into_iter().flat_map(flags).collect()
    }
}

pub async fn run(args: Args) -> Result<ExitCode> {
    let autostart = match args.autostart {
        None => None,
        Some(When::Boot) => Some(Autostart::Boot),
        Some(When::SignIn) => Some(Autostart::SignIn),
        Some(When::Off) => {
            stop_starting_automatically()?;
            tell("The system no longer starts a worker. One that is running goes on.");
            return Ok(ExitCode::SUCCESS);
        }
    };
    let mut stops = signals::listen()?;
    let home = args.home.clone().map_or_else(Home::place, Ok)?;
    let (worker, leaving) = (Worker::new(args.server.clone(), &home)?, CancellationToken::new());
    let program = std::env::current_exe().map_err(|error| {
        Problem::new(Code::InvalidInput, format!("This program cannot find its own file: {error}."))
    })?;
    let flags = args.flags_of_one(&std::path::absolute(&home).unwrap_or(home));
    if let Some(when) = autostart {
        let command = [vec![program.display().to_string()], flags.clone(), args.size_flags()].concat();
        worker.start_automatically(when, &command)?;
        tell("The system will start this worker from now on.");
    }
    let _home_is_ours = match worker.claim_home() {
        Err(problem) if autostart.is_some() && problem.code == Code::Conflict => {
            tell("It is running already, and goes on.");
            return Ok(ExitCode::SUCCESS);
        }
        claimed => claimed?,
    };
    if args.supervised {
        let leaving = leaving.clone();
        tokio::spawn(async move {
            let _ = tokio::io::copy(&mut tokio::io::stdin(), &mut tokio::io::sink()).await;
            leaving.cancel();
        });
    }
    let working = async {
        let Some(most) = args.most else { return worker.work(args.headed, &leaving, tell).await };
        let one = || {
            let mut command = tokio::process::Command::new(&program);
            command.args(&flags).arg("--supervised");
            command
        };
        worker
            .supervise(args.least.min(most)..=most, Duration::from_secs(args.linger), one, &leaving, tell)
            .await
    };
    let stopping = async {
        stops.next().await;
        tell("Stopping after the row in hand. A second Ctrl-C stops it at once.");
        leaving.cancel();
        stops.next().await;
    };
    tokio::select! {
        worked = working => worked.map(|()| ExitCode::SUCCESS),
        () = stopping => Ok(ExitCode::FAILURE),
    }
}
