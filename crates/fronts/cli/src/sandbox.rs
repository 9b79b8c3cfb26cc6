//! `steadyhand sandbox`: lends this computer's browser to a server.

use crate::output::print;
use crate::signals;
use crate::terminal::tell;
use std::net::SocketAddr;
use std::process::ExitCode;
use steadyhand_core::Result;
use steadyhand_runtime::browser_executor;

#[derive(clap::Args)]
#[command(
    after_help = "STEADYHAND_SANDBOX_SECRET must hold the tool's sandbox_secret: 16 characters or more."
)]
pub struct Args {
    /// The address and port to listen on
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8731")]
    listen: SocketAddr,
    #[command(flatten)]
    tls: crate::serve::TlsArgs,
    /// Show the browser
    #[arg(long)]
    headed: bool,
    /// Lend this computer's desktop apps too. Whoever has the secret can then start any program here
    #[arg(long)]
    desktop: bool,
}

pub async fn run(args: Args) -> Result<ExitCode> {
    let mut stops = signals::listen()?;
    let executor = browser_executor(args.headed, args.desktop).await?;
    let listener = args.tls.listen(args.listen).await?;
    print(&format!("{}\n", listener.url()))?;
    tell("The executor is ready. Give its address to a tool as sandbox_url. Ctrl-C stops it.");
    listener.serve(executor, stops.next()).await?;
    Ok(ExitCode::SUCCESS)
}
