//! `steadyhand serve`: the API and the console.

use crate::output::print;
use crate::terminal::tell;
use crate::{open, signals};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::ExitCode;
use steadyhand_core::{Code, Problem, Result};
use steadyhand_runtime::Home;
use steadyhand_runtime::remote::{Listener, Tls};
use steadyhand_runtime::service::{Address, Caller, Service};

pub const USUAL_ADDRESS: &str = "127.0.0.1:8730";

#[derive(clap::Args)]
#[command(after_help = "STEADYHAND_ADMIN_TOKEN, if set, is accepted as the administrator's bearer token.")]
pub struct Args {
    /// The address and port to listen on
    #[arg(long, value_name = "ADDR", default_value = USUAL_ADDRESS)]
    listen: SocketAddr,
    /// Open the console in your browser, signed in. If this home's server is running, do only that
    #[arg(long)]
    open: bool,
    #[command(flatten)]
    tls: TlsArgs,
}

#[derive(clap::Args)]
pub struct TlsArgs {
    /// Serve HTTPS with this certificate chain (PEM)
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// The certificate's private key (PEM)
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
}

impl TlsArgs {
    pub async fn listen(self, address: SocketAddr) -> Result<Listener> {
        let tls = self.tls_cert.zip(self.tls_key).map(|(certificate, key)| Tls { certificate, key });
        if tls.is_none() && !address.ip().is_loopback() {
            tell(
                "warning: calls carry passwords. Give --tls-cert and --tls-key, or put an HTTPS proxy in front.",
            );
        }
        Listener::bind(address, tls).await
    }
}

pub fn address(url: &str, is_loopback: bool) -> Result<Address> {
    let url = url.replace("//0.0.0.0:", "//localhost:").replace("//[::]:", "//localhost:").parse();
    let url = url.map_err(|error| {
        Problem::new(Code::InvalidInput, format!("No link can be made of that address: {error}."))
    })?;
    Ok(Address { url, is_loopback })
}

pub async fn run(args: Args) -> Result<ExitCode> {
    if !args.open {
        return serve(args).await;
    }
    match serve(Args { listen: open::free_address(args.listen), ..args }).await {
        Err(problem) if problem.code == Code::Conflict => open::running_console().await,
        ended => ended,
    }
}

async fn serve(args: Args) -> Result<ExitCode> {
    let mut stops = signals::listen()?;
    let listener = args.tls.listen(args.listen).await?;
    let address = address(&listener.url(), args.listen.ip().is_loopback())?;
    let home = Home::open().await?;
    let kind = if home.store.is_shared() { "PostgreSQL and S3" } else { "SQLite" };
    let records = format!("The records are in {kind}: {}", home.store.whereabouts());
    let service = Service::open(home, crate::models::unasking_meanings(), address).await?;
    let _home_is_ours = service.serve().await?;
    let token = std::env::var("STEADYHAND_ADMIN_TOKEN").ok().filter(|token| !token.trim().is_empty());
    let routes = steadyhand_server::router(
        service.clone(),
        token.as_deref().map(str::trim),
        steadyhand_console::add_routes,
        steadyhand_console::pages(),
    );
    let administrator = Caller::built_in_administrator();
    let link = service.sign_in_link(&administrator, &administrator.person.id).await?;
    print(&format!("Listening on {}\nSign in, once, with: {link}\n", listener.url()))?;
    tell(&records);
    tell("`steadyhand admin link` makes another. Ctrl-C stops the server.");
    if args.open {
        open::console(link);
    }
    // It listens to the last, since other replicas may be using its workers.
    let closing = async {
        stops.next().await;
        tokio::select! {
            closed = service.close() => closed,
            () = stops.next() => Ok(()),
        }
    };
    let ended = tokio::select! {
        served = listener.serve_routes(routes, std::future::pending()) => served,
        closed = closing => closed,
        why = service.deposed() => Err(why),
    };
    ended.map(|()| ExitCode::SUCCESS)
}
