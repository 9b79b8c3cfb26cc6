//! `steadyhand credentials`: stores, lists and removes sign-ins. No secret is ever an argument.

use std::io::{self, BufRead, IsTerminal, Read};
use std::process::ExitCode;

use clap::{ArgGroup, Args, Subcommand};
use steadyhand_core::host::HostPattern;
use steadyhand_core::secrets::{CredentialInfo, Secrets};
use steadyhand_core::{Code, Problem, Result};
use steadyhand_runtime::Home;
use steadyhand_runtime::secrets::{Added, NewCredential, Secret, VaultReference};

use crate::output::{json_lines, plain, print, table};

const LONGEST_SECRET: u64 = 64 * 1024;

#[derive(Subcommand)]
pub enum Command {
    /// Store a sign-in. The password comes from a prompt, or from standard input
    Add(Box<Add>),
    /// List the stored sign-ins, without their secrets
    List {
        /// Print one JSON object a line
        #[arg(long)]
        json: bool,
    },
    /// Remove a sign-in
    Remove {
        /// Its name, as `credentials list` shows it
        name: String,
    },
}

#[derive(Args)]
#[command(group = ArgGroup::new("place").required(true))]
pub struct Add {
    /// The host of the sign-in page, such as portal.example.com or *.example.com
    #[arg(long, value_name = "HOST", group = "place")]
    site: Option<HostPattern>,
    /// The desktop app, in place of a site
    #[arg(long, value_name = "NAME", group = "place")]
    app: Option<String>,
    /// What to type as the username
    #[arg(long, value_name = "NAME")]
    username: String,
    /// What tool files call it [default: the site or app]
    #[arg(long)]
    name: Option<String>,
    /// Also take the secret for one-time codes, from a prompt or the next line of standard input
    #[arg(long)]
    totp: bool,
    /// Leave the password in HashiCorp Vault or Azure Key Vault, at this address
    #[arg(long, value_name = "URL")]
    password_from: Option<VaultReference>,
    /// Leave the secret for one-time codes in a vault, at this address
    #[arg(long, value_name = "URL", conflicts_with = "totp")]
    totp_from: Option<VaultReference>,
}

pub async fn run(command: Command) -> Result<ExitCode> {
    let home = Home::open().await?;
    let text = match command {
        Command::Add(add) => {
            let Added { info, replaced } = home.credentials.add(add.complete()?).await?;
            let instead = replaced.map(|old| format!(", in place of the one for {}", old.username));
            plain(&format!("Stored {}{}.", describe(&info), instead.unwrap_or_default())) + "\n"
        }
        Command::List { json: true } => json_lines(&home.credentials.list().await?),
        Command::List { json: false } => list(&home.credentials.list().await?),
        Command::Remove { name } => {
            plain(&format!("Removed {}.", describe(&home.credentials.remove(&name)?))) + "\n"
        }
    };
    print(&text).map(|()| ExitCode::SUCCESS)
}

impl Add {
    /// Asks for the secrets that are not in a vault.
    fn complete(self) -> Result<NewCredential> {
        let password = match self.password_from {
            Some(reference) => Secret::Vault(reference),
            None => ask("Password")?,
        };
        let totp = match self.totp_from {
            Some(reference) => Some(Secret::Vault(reference)),
            None => self.totp.then(|| ask("Secret for one-time codes")).transpose()?,
        };
        Ok(NewCredential {
            name: self.name,
            site: self.site,
            app: self.app,
            username: self.username,
            password,
            totp,
        })
    }
}

fn ask(what: &str) -> Result<Secret> {
    ask_text(what).map(Secret::Text)
}

pub fn ask_text(what: &str) -> Result<secrecy::SecretString> {
    let answer = if io::stdin().is_terminal() {
        dialoguer::Password::new().with_prompt(what).interact().map_err(Into::into)
    } else {
        next_line()
    };
    answer.map(Into::into).map_err(|error| {
        let what = what.to_lowercase();
        let message = format!(
            "The {what} could not be read: {error}. Type it in a terminal, or pipe it in as one line"
        );
        Problem::new(Code::InvalidInput, message)
    })
}

/// Only the line ending is dropped: spaces may be part of a password.
fn next_line() -> io::Result<String> {
    let mut input = io::stdin().lock().take(LONGEST_SECRET + 1);
    let line = (&mut input)
        .lines()
        .next()
        .unwrap_or_else(|| Err(io::Error::other("standard input has no line for it")));
    if input.limit() == 0 { Err(io::Error::other("it is longer than 64 kB")) } else { line }
}

fn list(all: &[CredentialInfo]) -> String {
    if all.is_empty() {
        return "No credentials yet. Store one with `steadyhand credentials add --site HOST --username NAME`.\n".into();
    }
    let rows = all.iter().map(|info| {
        [
            info.name.clone(),
            place(info),
            info.username.clone(),
            if info.has_code { "yes" } else { "no" }.into(),
        ]
    });
    table(["NAME", "SITE OR APP", "USERNAME", "ONE-TIME CODES"], rows)
}

fn describe(info: &CredentialInfo) -> String {
    format!("\"{}\", the sign-in for {} at {}", info.name, info.username, place(info))
}

fn place(info: &CredentialInfo) -> String {
    info.site.as_ref().map(ToString::to_string).or(info.app.clone()).unwrap_or_default()
}
