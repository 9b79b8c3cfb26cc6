//! `steadyhand admin`: administers a home's service, whether or not its server is running.

use crate::credentials::ask_text;
use crate::flags::{name_and_value, word};
use crate::output::{inert_json, json_lines, print, table};
use crate::serve;
use clap::Subcommand;
use serde_json::{Value, json};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use steadyhand_core::{Code, Problem, Result};
use steadyhand_runtime::Home;
use steadyhand_runtime::service::{
    Caller, NewPerson, NewToken, Outcome, Page, Paging, Person, PersonChange, Role, Scope, Service,
    SettingsChange,
};

#[derive(Subcommand)]
pub enum Command {
    /// Print a link that signs someone in once
    Link {
        /// Her mail address [default: the built-in administrator]
        email: Option<String>,
    },
    /// List people
    People,
    /// Add a person, and print her sign-in link
    Add {
        email: String,
        /// administrator, maker, reviewer or user
        #[arg(long, value_parser = word::<Role>, default_value = "user")]
        role: Role,
        #[arg(long)]
        name: Option<String>,
    },
    /// Change a person's role, or disable her, which ends her sign-ins and tokens
    #[command(group = clap::ArgGroup::new("change").required(true).multiple(true))]
    Change {
        email: String,
        #[arg(long, value_parser = word::<Role>, group = "change")]
        role: Option<Role>,
        #[arg(long, value_name = "true|false", group = "change")]
        disabled: Option<bool>,
    },
    /// Make an API token for the built-in administrator
    Token {
        name: String,
        /// read, run, review, author, account or admin
        #[arg(long = "scope", value_parser = word::<Scope>, required = true, value_delimiter = ',')]
        scopes: Vec<Scope>,
        /// How long it lasts [default: 90]
        #[arg(long)]
        days: Option<u16>,
    },
    /// Show the settings and the policy, after any changes
    Settings {
        /// Such as computer_use=false or 'policy.websites=["*.example.com"]'. null restores a default, and - asks
        #[arg(value_name = "NAME=VALUE", value_parser = name_and_value)]
        changes: Vec<(String, String)>,
    },
    /// Print the audit log, oldest first, as JSON lines
    Audit {
        /// Only what follows the entry with this position
        #[arg(long, value_name = "POSITION")]
        after: Option<u64>,
    },
    /// Replace the key that protects stored secrets
    RotateKey,
    /// Copy the whole home into one file. Its passphrase comes from a prompt, or from standard input
    Backup { file: PathBuf },
    /// Restore a backup into an empty home
    Restore {
        file: PathBuf,
        /// Let its queued runs go on. Only if they cannot have run since, or they would be filed twice
        #[arg(long)]
        keep_queue: bool,
    },
}

pub async fn run(command: Command) -> Result<ExitCode> {
    if let Command::Restore { file, .. } = &command {
        Home::restore(file, &Home::place()?, &ask_text("Passphrase")?).await?;
    }
    let home = Home::open().await?;
    let service = service_of(&home).await?;
    let text = carry_out(command, &service, &home).await;
    service.close().await?;
    print(&text?).map(|()| ExitCode::SUCCESS)
}

/// Its links lead to where the home was last served.
pub async fn service_of(home: &Home) -> Result<Arc<Service>> {
    let address = home
        .last_address()
        .await?
        .map_or_else(|| serve::address(&format!("http://{}", serve::USUAL_ADDRESS), true), Ok)?;
    Service::open(home.clone(), crate::models::unasking_meanings(), address).await
}

async fn carry_out(command: Command, service: &Arc<Service>, home: &Home) -> Outcome<String> {
    let me = &Caller::built_in_administrator();
    Ok(match command {
        Command::Link { email } => {
            let person = person(service, email.as_ref().unwrap_or(&me.person.email)).await?;
            format!("{}\n", service.sign_in_link(me, &person.id).await?)
        }
        Command::People => {
            let mut people = Vec::new();
            let gather = |page: Vec<Person>| {
                people.extend(page);
                Ok(())
            };
            each_page(None, async |paging| service.people(&paging).await, gather).await?;
            table(["ADDRESS", "NAME", "ROLE", ""], people.iter().map(describe))
        }
        Command::Add { email, role, name } => {
            let person = service.add_person(me, NewPerson { email, name, role, password: None }).await?;
            format!("{}\n", service.sign_in_link(me, &person.id).await?)
        }
        Command::Change { email, role, disabled } => {
            let change = PersonChange { role, disabled, ..PersonChange::default() };
            let person = service.change_person(me, &person(service, &email).await?.id, change).await?;
            table(["ADDRESS", "NAME", "ROLE", ""], [describe(&person)].into_iter())
        }
        Command::Token { name, scopes, days } => {
            service.make_token(me, NewToken { name, scopes, days }).await?.token + "\n"
        }
        Command::Settings { changes } if changes.is_empty() => {
            inert_json(format!("{:#}\n", json!(service.shown_settings().await?)))
        }
        Command::Settings { changes } => {
            inert_json(format!("{:#}\n", json!(service.change_settings(me, patch(changes)?).await?)))
        }
        Command::Audit { after } => {
            let (after, printing) =
                (after.map(|position| position.to_string()), |page: Vec<_>| print(&json_lines(&page)));
            each_page(after, async |paging| service.audit_log(false, &paging).await, printing).await?;
            String::new()
        }
        Command::RotateKey => {
            service.rotate_key(me).await?;
            "Stored secrets are now under a new key.\n".to_owned()
        }
        Command::Backup { file } => {
            home.back_up(&file, &ask_text("Passphrase")?).await?;
            service.note(me, "home.backed_up", &file.display().to_string()).await?;
            format!(
                "Wrote {}. Its evidence is not encrypted, so keep it as safe as the home.\n",
                file.display()
            )
        }
        Command::Restore { file, keep_queue } => {
            service.note(me, "home.restored", &file.display().to_string()).await?;
            let (count, fate) = if keep_queue {
                (service.unended_work().await?, "kept")
            } else {
                (service.cancel_all(me).await? as u64, "cancelled")
            };
            let work = if count == 1 { "run or batch" } else { "runs and batches" };
            format!(
                "Restored, with {count} queued {work} {fate}. \
                 Rows filed since the backup are not in its journal: check the site before you run their sheets again.\n"
            )
        }
    })
}

async fn person(service: &Service, email: &str) -> Result<Person> {
    let unknown = || {
        Problem::new(
            Code::NotFound,
            format!("Nobody has the address {email}. `steadyhand admin people` lists them."),
        )
    };
    service.person(email).await?.ok_or_else(unknown)
}

fn describe(person: &Person) -> [String; 4] {
    let state = if person.disabled { "disabled" } else { "" };
    [person.email.clone(), person.name.clone(), format!("{:?}", person.role).to_lowercase(), state.to_owned()]
}

async fn each_page<T>(
    mut cursor: Option<String>,
    fetch: impl AsyncFn(Paging) -> Outcome<Page<T>>,
    mut take: impl FnMut(Vec<T>) -> Result<()>,
) -> Outcome<()> {
    loop {
        let page = fetch(Paging { cursor, limit: Some(usize::MAX) }).await?;
        take(page.items)?;
        let Some(next) = page.cursor else { return Ok(()) };
        cursor = Some(next);
    }
}

/// A value is JSON if it reads as that, and otherwise a text.
fn patch(changes: Vec<(String, String)>) -> Result<SettingsChange> {
    let mut patch = json!({});
    for (name, text) in changes {
        let place = name.split('.').fold(&mut patch, |above, part| {
            if !above.is_object() {
                *above = json!({});
            }
            &mut above[part]
        });
        *place = match text.as_str() {
            "-" => secrecy::ExposeSecret::expose_secret(&ask_text(&name)?).into(),
            text => serde_json::from_str(text).unwrap_or_else(|_| Value::from(text)),
        };
    }
    Ok(SettingsChange(patch.as_object().cloned().unwrap_or_default()))
}
