//! `steadyhand teach`: she does the job once, and gets a tool file.

use crate::output::{plain_lines, print};
use crate::signals;
use crate::terminal::{ask, tell};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use steadyhand_core::tool::{self, Finding, find_addresses, fixed_url};
use steadyhand_core::{Code, Problem, Result};
use steadyhand_runtime::teach::{Lesson, MissingSignIn};
use steadyhand_runtime::{Home, ToolFile, reader};

#[derive(clap::Args)]
pub struct Args {
    /// Where the job begins
    url: String,
    /// Your sheet. Enter one of its rows, and the fields are matched to its columns
    #[arg(long, value_name = "SHEET")]
    rows: Option<PathBuf>,
    /// The worksheet, if the sheet has several
    #[arg(long, value_name = "NAME", requires = "rows")]
    worksheet: Option<String>,
    /// The file to make [default: the tool's name, with .yaml]
    #[arg(long, value_name = "TOOL.yaml")]
    out: Option<PathBuf>,
    /// The tool's name [default: the form's heading]
    #[arg(long, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    name: Option<String>,
    /// What to call the result that is read. Repeat it for each text that you select
    #[arg(long = "output", value_name = "NAME")]
    outputs: Vec<String>,
}

pub async fn run(args: Args) -> Result<ExitCode> {
    let Args { url, rows, worksheet, out, name, outputs } = args;
    let url = find_addresses(&url).first().and_then(|(_, address)| fixed_url(address));
    let url = url.filter(|url| url.username().is_empty() && url.password().is_none()).ok_or_else(|| {
        let message = "There is no address to open. Give one such as https://portal.example.com, with no sign-in in it.";
        Problem::new(Code::InvalidInput, message)
    })?;
    let mut options = String::new();
    options.extend(rows.as_deref().map(|rows| format!(" --rows {} --out results.xlsx", path_word(rows))));
    options.extend(worksheet.as_deref().map(|name| format!(" --worksheet {}", word(name))));
    let what = if rows.is_some() { ", with one row of your sheet" } else { "" };
    let lesson = Lesson { url, rows, worksheet, out, name, outputs }.prepare()?;
    let (home, mut stops) = (Home::open().await?, signals::listen()?);

    tell(&format!("Do the job once in the browser that opens{what}. What you submit is really filed."));
    tell(
        "To have a result read, such as a claim number, select it with the mouse. Passwords are not recorded.",
    );
    let done = async {
        tokio::select! {
            () = stops.next() => {}
            Some(_) = ask("When you are done, close the window or press Enter here.") => {}
        }
    };
    let taught = home.teach(lesson, done).await?;

    let findings =
        taught.file.as_ref().map(|file| reader::check(&file.tool, &file.source)).unwrap_or_default();
    let mut paragraphs = Vec::from_iter(taught.file.as_ref().ok().map(summary));
    paragraphs.push(taught.notes.iter().map(|note| format!("note: {note}\n")).collect());
    paragraphs.push(taught.filings.join("\n"));
    if let Ok(file) = &taught.file {
        paragraphs.push(tool::render(&findings, &file.path.display().to_string(), &file.source));
        paragraphs.extend(taught.missing_sign_in.as_ref().map(how_to_store));
        if options.is_empty() {
            options.extend(file.tool.inputs.keys().map(|name| format!(" --input {name}=…")));
        }
        paragraphs.push(format!(
            "Edit the file as you like, then:\n  steadyhand run {}{options}",
            path_word(&file.path)
        ));
    }
    for paragraph in paragraphs.iter().filter(|paragraph| !paragraph.trim().is_empty()) {
        print(&format!("\n{}\n", plain_lines(paragraph)))?;
    }
    taught.file?;
    Ok(ExitCode::from(u8::from(findings.iter().any(Finding::is_error))))
}

fn summary(file: &ToolFile) -> String {
    let steps: String = file.tool.instructions.lines().map(|step| format!("  {step}\n")).collect();
    let key = match file.tool.key.join(" and ") {
        key if key.is_empty() => key,
        key => format!("Rows are told apart by {key}."),
    };
    format!("Made {}, with these steps:\n{steps}{key}", file.path.display())
}

fn how_to_store(MissingSignIn { host, username, needs_code }: &MissingSignIn) -> String {
    let username = username.as_deref().map_or("NAME".to_owned(), word);
    let code = if *needs_code {
        "\nThe site also asks for a code: add --totp for an authenticator's key, or use `steadyhand login`."
    } else {
        ""
    };
    format!(
        "Your password was not recorded. Store it for your runs:\n  steadyhand credentials add --site {host} --username {username}{code}"
    )
}

fn path_word(path: &Path) -> String {
    word(&path.display().to_string())
}

/// As it can be pasted into a shell.
fn word(text: &str) -> String {
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || "@._-/:".contains(c));
    if is_plain { text.to_owned() } else { format!("\"{text}\"") }
}
