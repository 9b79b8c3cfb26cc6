//! `steadyhand demo`: the bundled portal and its sheet, through the ordinary `run` path.

use crate::terminal::tell;
use crate::{run, signals};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use steadyhand_core::evidence::Status;
use steadyhand_core::{Code, Problem, Result};
use steadyhand_demo::{
    CREDENTIAL, HOST, PASSWORD, Portal, REJECTIONS, SAMPLE_ROWS, USERNAME, accepted_claims, claims_csv,
};
use steadyhand_runtime::Home;
use steadyhand_runtime::secrets::{NewCredential, Secret};

#[derive(clap::Args)]
pub struct Args {
    /// Where to leave the tool file and the sheets
    #[arg(long, default_value = "steadyhand-demo")]
    dir: PathBuf,
    /// Show the browser
    #[arg(long)]
    headed: bool,
    /// File nothing: keep the portal up, to try your own steps on
    #[arg(long)]
    serve: bool,
    /// The portal's port [default: any free one]
    #[arg(long, default_value_t = 0, hide_default_value = true)]
    port: u16,
    /// How many claims the sheet has
    #[arg(long, default_value_t = SAMPLE_ROWS, value_name = "N")]
    claims: usize,
}

pub async fn run(args: Args) -> Result<ExitCode> {
    let portal = Portal::start(args.port).await.map_err(|error| {
        Problem::new(Code::InvalidInput, format!("The portal cannot start: {error}. Choose another --port."))
    })?;
    let url = portal.named_url();
    let (tool, sheet, results) =
        (args.dir.join("claim.yaml"), args.dir.join("claims.csv"), args.dir.join("results.xlsx"));
    write(&tool, &portal.tool_file())?;
    write(&sheet, &claims_csv(args.claims))?;
    store_credential().await?;
    if args.serve {
        crate::output::print(&format!("{url}\n"))?;
        tell(&format!("Sign in as {USERNAME} with {PASSWORD}, or file the sheet from another terminal:"));
        tell(&format!(
            "  steadyhand run {} --rows {} --out {}",
            tool.display(),
            sheet.display(),
            results.display()
        ));
        signals::listen()?.next().await;
        return Ok(ExitCode::SUCCESS);
    }

    let batch = || run::Args::for_sheet(&tool, &sheet, &results, args.headed);
    tell(&format!(
        "A partner portal is up at {url}. Filing {} claims from {}.\n",
        args.claims,
        sheet.display()
    ));
    let first = run::execute(batch(), true).await?;
    if first.iter().any(|report| report.status == Status::Cancelled) {
        return Ok(ExitCode::FAILURE);
    }
    tell("\nThe sheet has mistakes on purpose, and the portal is right to reject them:");
    for rejection in REJECTIONS.iter().filter(|rejection| rejection.row <= args.claims) {
        tell(&format!("  row {}: {}", rejection.row, rejection.message));
    }
    tell("\nNow the same command again. Only the rejected rows are tried:");
    run::execute(batch(), false).await?;

    let recorded: Vec<_> = portal.claims().into_iter().map(|claim| claim.details).collect();
    if recorded != accepted_claims(args.claims) {
        tell(&format!(
            "\nThe portal holds {} claims, which do not match the sheet. Try `steadyhand doctor`.",
            recorded.len()
        ));
        return Ok(ExitCode::FAILURE);
    }
    tell(&format!(
        "\nThe portal's own record has {} claims, each once, with the sheet's values.",
        recorded.len()
    ));
    tell(&format!("  The job, to copy:    {}", tool.display()));
    tell(&format!("  The claim numbers:   {}", results.display()));
    if let Some(run) = first.first().and_then(|report| report.run.as_ref()) {
        tell(&format!("  Replay the first:    steadyhand runs export {run} --out replay.html"));
    }
    Ok(ExitCode::SUCCESS)
}

fn write(path: &Path, text: &str) -> Result<()> {
    let written =
        path.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| std::fs::write(path, text));
    written.map_err(|error| {
        Problem::new(
            Code::InvalidInput,
            format!("{} cannot be written: {error}. Choose another --dir.", path.display()),
        )
    })
}

async fn store_credential() -> Result<()> {
    let credential = NewCredential {
        name: Some(CREDENTIAL.to_owned()),
        site: HOST.parse().ok(),
        app: None,
        username: USERNAME.to_owned(),
        password: Secret::Text(PASSWORD.into()),
        totp: None,
    };
    Home::open().await?.credentials.add(credential).await.map(drop)
}
