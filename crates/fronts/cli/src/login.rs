//! `steadyhand login`: a sign-in by hand, for what only a person can give.

use crate::terminal::tell;
use std::process::ExitCode;
use steadyhand_core::host::site_of;
use steadyhand_core::tool::{find_addresses, fixed_url};
use steadyhand_core::{Code, Problem, Result};
use steadyhand_runtime::{Home, ToolFile};
use url::Url;

#[derive(clap::Args)]
pub struct Args {
    /// A tool file, or the address that it opens first
    #[arg(value_name = "TOOL|URL")]
    site: String,
}

pub async fn run(args: Args) -> Result<ExitCode> {
    let url = match find_addresses(&args.site).first() {
        Some((_, address)) if !std::path::Path::new(&args.site).exists() => fixed_url(address),
        _ => ToolFile::load(&args.site)?.tool.start_address(),
    };
    let url = url.ok_or_else(|| {
        Problem::new(
            Code::InvalidInput,
            "There is no address to open. Give one such as https://portal.example.com.",
        )
    })?;
    sign_in(&Home::open().await?, &url).await?;
    Ok(ExitCode::SUCCESS)
}

pub async fn sign_in(home: &Home, url: &Url) -> Result<()> {
    tell("Sign in in the browser that opens, then close its window.");
    home.sign_in_by_hand(url).await?;
    tell(&format!("The sign-in for {} is kept, encrypted, for your runs.", site_of(url)));
    Ok(())
}
