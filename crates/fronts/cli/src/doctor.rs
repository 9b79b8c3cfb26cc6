//! `steadyhand doctor`: tries each part for real, and says what to fix.

use crate::output::{plain, print};
use std::process::ExitCode;
use steadyhand_core::Result;
use steadyhand_core::secrets::Secrets;
use steadyhand_runtime::meanings::{self, Presence};
use steadyhand_runtime::providers::{Key, Listing};
use steadyhand_runtime::store::Filter;
use steadyhand_runtime::{Home, browser_version, desktop_self_test};

#[derive(clap::Args)]
pub struct Args {
    /// Also open this desktop app, click in it, type and read back [default on Windows: Notepad]
    #[arg(long, value_name = "NAME")]
    app: Option<String>,
}

/// A computer that only works websites needs no desktop.
async fn desktop(app: Option<&str>) -> Result<String> {
    let is_optional = app.is_none() && !cfg!(windows);
    desktop_self_test(app.or(cfg!(windows).then_some("Notepad"))).await.or_else(|problem| match is_optional {
        true => Ok(format!("none, and needed only for desktop apps. {}", problem.message)),
        false => Err(problem),
    })
}

pub async fn run(args: Args) -> Result<ExitCode> {
    let mut findings = vec![("browser".to_owned(), browser_version().await)];
    findings.push(("desktop".to_owned(), desktop(args.app.as_deref()).await));
    match Home::open().await {
        Err(problem) => findings.push(("home".to_owned(), Err(problem))),
        Ok(home) => {
            findings.push(("home".to_owned(), Ok(home.store.whereabouts())));
            findings.push(("store".to_owned(), unsettled_runs(&home).await));
            findings.extend(credentials(&home).await);
            findings.push(("models".to_owned(), models(&home)));
        }
    }
    let embedding =
        meanings::presence(&meanings::Settings::from_env()).await.map(|presence| match presence {
            Presence::Ready(folder) => format!("in {}", folder.display()),
            Presence::Absent(_) => "not downloaded, and optional: `steadyhand models download`".to_owned(),
        });
    findings.push(("embedding model".to_owned(), embedding));
    for (part, finding) in &findings {
        let (mark, text) =
            finding.as_ref().map_or_else(|problem| ("FIX", &problem.message), |text| ("ok ", text));
        print(&format!("{mark} {}\n", plain(&format!("{part}: {text}"))))?;
    }
    Ok(if findings.iter().all(|(_, finding)| finding.is_ok()) {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

fn models(home: &Home) -> Result<String> {
    let set = |listing: Listing| if let Key::Set(variable) = listing.key { Some(variable) } else { None };
    let variables: std::collections::BTreeSet<&str> =
        home.models()?.list().into_iter().filter_map(set).collect();
    let keys: String = variables.iter().map(|variable| format!("; {variable} is set")).collect();
    Ok(format!("builtin, which needs no key{keys}"))
}

async fn unsettled_runs(home: &Home) -> Result<String> {
    let filter = Filter { status: Some(steadyhand_core::evidence::Status::Unknown), ..Filter::default() };
    Ok(match home.store.list(&filter).await?.len() {
        0 => "open, with no run left unknown".to_owned(),
        count => format!("open; {count} unknown, listed by `steadyhand runs list --status unknown`"),
    })
}

async fn credentials(home: &Home) -> Vec<(String, Result<String>)> {
    let stored = match home.credentials.list().await {
        Ok(stored) if stored.is_empty() => {
            return vec![("credentials".to_owned(), Ok("none stored".to_owned()))];
        }
        Ok(stored) => stored,
        Err(problem) => return vec![("credentials".to_owned(), Err(problem))],
    };
    let mut findings = Vec::new();
    for credential in stored {
        let readable = home.credentials.sign_in(&credential.name).await.map(|_| "can be read".to_owned());
        findings.push((format!("credential \"{}\"", credential.name), readable));
    }
    findings
}
