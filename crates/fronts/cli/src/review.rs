//! `steadyhand review`: checks what an agent exposes, and keeps the report.

use crate::flags::name_and_value;
use crate::output::{plain, print, table};
use crate::terminal::tell;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use steadyhand_core::reach::Reach;
use steadyhand_core::{Code, Problem, Result};
use steadyhand_runtime::Home;
use steadyhand_runtime::exposure::{
    self, Design, Folder, Input, Manner, Platform, Removal, Review, Saved, Snapshot,
};
use steadyhand_runtime::service::{Caller, Exposure, LoadedAgent, McpCredential, mcp_tools_at, served_tool};

#[derive(clap::Args)]
#[command(
    override_usage = "steadyhand review --agent <AGENT> [OPTIONS]\n       \
                      steadyhand review --design <FILE> --snapshot <FILE> [OPTIONS]\n       \
                      steadyhand review --rollback [OPTIONS]",
    after_help = "It exits 1 if it finds an error, or cannot do the review. docs/exposure-review.md has the rules."
)]
pub struct Args {
    /// What the agent may use (JSON)
    #[arg(long, value_name = "FILE", required_unless_present_any = ["agent", "rollback"])]
    design: Option<PathBuf>,
    /// What its MCP servers offer (JSON)
    #[arg(long, value_name = "FILE", required_unless_present_any = ["agent", "rollback"])]
    snapshot: Option<PathBuf>,
    /// First write the snapshot, by asking the design's servers
    #[arg(long)]
    capture: bool,
    /// For --capture: the environment variable with a server's bearer token, or SERVER=HEADER:VARIABLE for a key
    #[arg(long, value_name = "SERVER=VARIABLE", value_parser = name_and_value, requires = "capture")]
    secret: Vec<(String, String)>,
    /// Review one of our own agents: an agent file, or the name or id of one in this home
    #[arg(long, conflicts_with_all = ["design", "snapshot", "capture"])]
    agent: Option<String>,
    /// The folder for the report, the manifest and the audit log
    #[arg(long, value_name = "DIR", default_value = "exposure-review-output")]
    out: PathBuf,
    /// Say what would be written or removed, and touch nothing
    #[arg(long)]
    what_if: bool,
    /// Replace a report, or a captured snapshot, that is in the way
    #[arg(long)]
    force: bool,
    /// Remove the files that a review wrote, but for the audit log
    #[arg(long)]
    rollback: bool,
}

/// A pipeline must stop on a review that could not be done, just as on one that found an error.
pub async fn run(args: Args) -> ExitCode {
    let folder = Folder { path: args.out.clone(), user: user() };
    let manner = Manner { what_if: args.what_if, force: args.force };
    let passed =
        if args.rollback { roll_back(&folder, manner) } else { review(&args, &folder, manner).await };
    let passed = passed.inspect_err(|problem| tell(&format!("error: {}", plain(&problem.to_string()))));
    if passed == Ok(true) { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn user() -> String {
    let named = ["USER", "USERNAME", "LOGNAME"].into_iter().filter_map(|name| std::env::var(name).ok());
    // A container may set none of them.
    let asked = std::iter::once_with(|| {
        String::from_utf8(std::process::Command::new("whoami").output().ok()?.stdout).ok()
    });
    named
        .chain(asked.flatten())
        .map(|name| name.trim().to_owned())
        .find(|name| !name.is_empty())
        .unwrap_or("unknown".into())
}

fn invalid(message: String) -> Problem {
    Problem::new(Code::InvalidInput, message)
}

async fn review(args: &Args, folder: &Folder, manner: Manner) -> Result<bool> {
    let (design, snapshot, review) = match (&args.design, &args.snapshot) {
        (Some(design), Some(path)) => {
            let input = Input::read(design)?;
            let design = input.design()?;
            let snapshot =
                if args.capture { capture(&design, path, args).await? } else { Input::read(path)? };
            let review = exposure::review(&design, &snapshot.snapshot()?, Platform::CopilotStudio);
            (input, snapshot, review)
        }
        _ => {
            let Exposure { design, snapshot, review, .. } =
                of_agent(args.agent.as_deref().unwrap_or_default(), args.what_if).await?;
            (design, snapshot, review)
        }
    };
    let (report, findings) = (plain(&folder.report().display().to_string()), review.findings.len());
    let ending = match folder.save(&design, &snapshot, &review, manner)? {
        Saved::Unchanged => format!("No change: {report} is up to date, so nothing was written."),
        Saved::Written if manner.what_if => {
            format!("What if: it would write {report}, with {findings} findings.")
        }
        Saved::Written => format!("Wrote {report}."),
    };
    print(&format!("{}{ending}\n", describe(&review)))?;
    Ok(review.errors == 0)
}

fn describe(review: &Review) -> String {
    let rows = review.sorted().into_iter().cloned();
    let rows = rows.map(|own| [format!("{:?}", own.severity), own.rule, own.target, own.message]);
    let Review { errors, warnings, findings, .. } = review;
    let list = if findings.is_empty() {
        String::new()
    } else {
        table(["SEVERITY", "RULE", "TARGET", "FINDING"], rows) + "\n"
    };
    format!("{list}Errors: {errors}. Warnings: {warnings}. Infos: {}.\n", findings.len() - errors - warnings)
}

fn roll_back(folder: &Folder, manner: Manner) -> Result<bool> {
    let Some(removals) = folder.roll_back(manner)? else {
        let place = plain(&folder.path.display().to_string());
        return print(&format!("No manifest is in {place}, so there is nothing to roll back.\n"))
            .map(|()| true);
    };
    for removal in removals {
        match removal {
            Removal::Removed(name) if manner.what_if => {
                print(&format!("What if: it would remove {}.\n", plain(&name)))?
            }
            Removal::Removed(name) => print(&format!("Removed {}.\n", plain(&name)))?,
            Removal::Kept(name) => tell(&format!(
                "warning: {} is not as the review wrote it, so it and the manifest are kept. Delete it by hand.",
                plain(&name)
            )),
        }
    }
    Ok(true)
}

async fn of_agent(name: &str, what_if: bool) -> Result<Exposure> {
    let place = Home::place()?;
    // Opening a home would make it.
    let stand_in = (what_if && !place.exists()).then(tempfile::tempdir).transpose();
    let stand_in =
        stand_in.map_err(|error| invalid(format!("No temporary folder could be made: {error}.")))?;
    let home = Home::open_in(stand_in.as_ref().map_or(place, |folder| folder.path().to_owned())).await?;
    let (service, me) = (crate::admin::service_of(&home).await?, Caller::built_in_administrator());
    let reviewing = async {
        if !Path::new(name).is_file() {
            return service.exposure(&me, &service.agent_called(&me, name).await?.id).await;
        }
        let loaded = LoadedAgent::load(Path::new(name))?;
        let exposure = service.review_file(&me, &loaded).await?;
        if !what_if && exposure.review.errors == 0 {
            service.adopt(&me, &loaded).await?;
        }
        Ok(exposure)
    };
    let exposure = reviewing.await;
    service.close().await?;
    Ok(exposure?)
}

/// A server that cannot be asked stops it, since its tools would otherwise pass unreviewed.
async fn capture(design: &Design, path: &Path, args: &Args) -> Result<Input> {
    let has_server = |name: &str| design.mcp_servers.iter().any(|server| server.name.text() == name);
    if let Some((name, _)) = args.secret.iter().find(|(name, _)| !has_server(name)) {
        return Err(invalid(format!("The design has no server called {name}. Check --secret.")));
    }
    let mut snapshot = Snapshot::default();
    for server in &design.mcp_servers {
        let name = server.name.text();
        let url = server
            .url
            .text()
            .parse()
            .map_err(|_| invalid(format!("The `url` of {name} is no address. Correct it.")))?;
        let credential =
            credential(args.secret.iter().find(|(own, _)| own == name).map(|(_, source)| source.as_str()))?;
        let tools = mcp_tools_at(&url, &credential, own_network()).await?;
        snapshot.servers.insert(name.to_owned(), tools.into_iter().map(served_tool).collect());
    }
    let captured = Input::of(&path.file_name().unwrap_or_default().to_string_lossy(), &snapshot);
    match std::fs::read(path) {
        Ok(old) if old == captured.bytes => {}
        Ok(_) if !args.force => {
            let message =
                format!("{} is not what the servers offer now. Add --force to replace it.", path.display());
            return Err(Problem::new(Code::Conflict, message));
        }
        _ if args.what_if => print(&format!("What if: it would write {}.\n", plain(&captured.name)))?,
        _ => std::fs::write(path, &captured.bytes).map_err(|error| {
            invalid(format!("{} cannot be written: {error}. Choose another --snapshot.", path.display()))
        })?,
    }
    Ok(captured)
}

/// The person at this terminal may reach her own computer and intranet.
fn own_network() -> Reach {
    let ranges = ["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16"];
    Reach { loopback: true, allowed: ranges.iter().filter_map(|range| range.parse().ok()).collect() }
}

fn credential(source: Option<&str>) -> Result<McpCredential> {
    let Some(source) = source else { return Ok(McpCredential::None) };
    let (header, variable) =
        source.split_once(':').map_or((None, source), |(header, variable)| (Some(header), variable));
    // She may have given the secret itself, so it is not repeated.
    let unset = |_| {
        invalid("--secret names an environment variable that is not set. Put the secret in it.".to_owned())
    };
    let secret = std::env::var(variable).map_err(unset)?.into();
    Ok(match header {
        Some(header) => McpCredential::Header(header.to_owned(), secret),
        None => McpCredential::Bearer(secret),
    })
}
