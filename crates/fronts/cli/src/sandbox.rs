//! `steadyhand sandbox`: lends this computer's browser to a server.

use crate::output::print;
use crate::signals;
use crate::terminal::tell;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::ExitCode;
use steadyhand_core::Result;
use steadyhand_runtime::browser_executor;
use steadyhand_runtime::remote::{Listener, Tls};

#[derive(clap::Args)]
#[command(
    after_help = "STEADYHAND_SANDBOX_SECRET must hold the tool's sandbox_secret: 16 characters or more."
)]
pub struct Args {
    /// The address and port to listen on
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8731")]
    listen: SocketAddr,
    /// Serve HTTPS with this certificate chain (PEM)
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// The certificate's private key (PEM)
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// Show the browser
    #[arg(long)]
    headed: bool,
}

pub async fn run(args: Args) -> Result<ExitCode> {
    let mut stops = signals::listen()?;
    let executor = browser_executor(args.headed).await?;
    let tls = args.tls_cert.zip(args.tls_key).map(|(certificate, key)| Tls { certificate, key });
    if tls.is_none() && !args.listen.ip().is_loopback() {
        tell(
            "warning: calls carry passwords. Give --tls-cert and --tls-key, or put an HTTPS proxy in front.",
        );
    }
    let listener = Listener::bind(args.listen, tls).await?;
    print(&format!("{}\n", listener.url()))?;
    tell("The executor is ready. Give its address to a tool as sandbox_url. Ctrl-C stops it.");
    listener.serve(executor, stops.next()).await?;
    Ok(ExitCode::SUCCESS)
}
