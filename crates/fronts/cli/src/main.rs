//! The `steadyhand` command: parses flags, dispatches, and picks an exit code.

mod admin;
mod chat;
mod check;
mod credentials;
mod demo;
mod doctor;
mod flags;
mod fleet;
mod login;
mod manual;
mod mcp;
mod models;
mod new;
mod open;
mod output;
mod recipes;
mod review;
mod run;
mod runs;
mod sandbox;
mod serve;
mod signals;
mod teach;
mod terminal;
mod worker;

use clap::{CommandFactory, Parser, Subcommand};
use std::process::ExitCode;
use steadyhand_core::{Code, Result};
use tokio::runtime::Builder;
use tracing_subscriber::EnvFilter;

/// The command, tool or sheet is wrong, and nothing has run.
const WRONG_USE: u8 = 2;

#[derive(Parser)]
#[command(name = "steadyhand", version, about, after_help = "New here? Try: steadyhand demo")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Start the bundled portal and file its sample sheet
    Demo(demo::Args),
    /// Start a tool file from a template
    New(new::Args),
    /// Do a job once in a visible browser, and get its tool file
    Teach(teach::Args),
    /// Show how the steps are read, and find faults before they run
    Check(check::Args),
    /// Do a job once, or once for each row of a sheet
    Run(run::Args),
    /// Talk to an agent, which picks tools and joins them
    Chat(chat::Args),
    /// Store, list and remove sign-ins
    #[command(subcommand)]
    Credentials(credentials::Command),
    /// Sign in by hand in a visible browser, and keep that sign-in
    Login(login::Args),
    /// Show, export, audit and resolve the evidence
    #[command(subcommand)]
    Runs(runs::Command),
    /// Show, export, import and reset what a tool's runs have learned
    Recipes(recipes::Args),
    /// List the language models, or download the embedding model
    #[command(subcommand)]
    Models(models::Command),
    /// Offer tools, and step-by-step driving, to an MCP client on standard input and output
    Mcp(mcp::Args),
    /// Check what an agent exposes: its MCP servers and its computer-use tools
    Review(review::Args),
    /// Be a remote executor: lend this computer's browser to a server
    Sandbox(sandbox::Args),
    /// Make this computer a machine for a server's runs
    Worker(worker::Args),
    /// Try a whole fleet on this computer: PostgreSQL, S3, Temporal, two replicas and workers
    Fleet(fleet::Args),
    /// Run the API and the console
    Serve(serve::Args),
    /// Administer the service: people, settings, the audit log, keys and backups
    #[command(subcommand)]
    Admin(admin::Command),
    /// Check the browser, the stores and the models, and say what to fix
    Doctor(doctor::Args),
    /// Print a script that completes these commands in a shell
    Completions(manual::CompletionArgs),
    /// Write the manual pages
    Man(manual::ManArgs),
}

async fn dispatch(command: Command) -> Result<ExitCode> {
    match command {
        Command::Demo(args) => demo::run(args).await,
        Command::New(args) => new::run(args),
        Command::Teach(args) => teach::run(args).await,
        Command::Check(args) => check::run(args),
        Command::Run(args) => run::run(args).await,
        Command::Chat(args) => chat::run(args).await,
        Command::Credentials(command) => credentials::run(command).await,
        Command::Login(args) => login::run(args).await,
        Command::Runs(command) => runs::run(command).await,
        Command::Recipes(args) => recipes::run(args).await,
        Command::Models(command) => models::run(command).await,
        Command::Mcp(args) => mcp::run(args).await,
        Command::Review(args) => Ok(review::run(args).await),
        Command::Sandbox(args) => sandbox::run(args).await,
        Command::Fleet(args) => fleet::run(args).await,
        Command::Worker(args) => worker::run(args).await,
        Command::Serve(args) => serve::run(args).await,
        Command::Admin(command) => admin::run(command).await,
        Command::Doctor(args) => doctor::run(args).await,
        Command::Completions(args) => manual::completions(&args, Cli::command()),
        Command::Man(args) => manual::man(&args, Cli::command()),
    }
}

fn main() -> std::io::Result<ExitCode> {
    if !cfg!(windows) {
        return start();
    }
    // Windows gives its main thread an eighth of the stack that other systems do.
    let thread = std::thread::Builder::new().stack_size(8 << 20).spawn(start)?;
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn start() -> std::io::Result<ExitCode> {
    let is_double_click = open::is_double_click();
    let cli = if is_double_click { Cli::parse_from(["steadyhand", "serve", "--open"]) } else { Cli::parse() };
    let is_server = matches!(cli.command, Command::Serve(_));
    tracing_subscriber::fmt()
        .with_env_filter(
            EnvFilter::from_env("STEADYHAND_LOG")
                // The MCP library logs whole addresses and messages, which may hold a key.
                .add_directive("rmcp=off".parse().map_err(std::io::Error::other)?)
                // Our own message says what is wrong with a certificate, and says it once.
                .add_directive("rustls_platform_verifier=off".parse().map_err(std::io::Error::other)?),
        )
        .with_ansi(console::colors_enabled_stderr())
        .with_writer(std::io::stderr)
        .init();
    let mut runtime = if is_server { Builder::new_multi_thread() } else { Builder::new_current_thread() };
    let runtime = runtime.enable_all().build()?;
    let ended = runtime.block_on(dispatch(cli.command));
    // A read of standard input cannot be interrupted, and must not keep the process alive.
    runtime.shutdown_timeout(std::time::Duration::from_millis(200));
    steadyhand_runtime::store::leave();
    Ok(ended.unwrap_or_else(|problem| {
        let message = output::plain_lines(problem.message.trim_end());
        let is_rendered = problem.code == Code::InvalidTool && message.contains('\n');
        let heading = if is_rendered { String::new() } else { format!("error: {}: ", problem.code) };
        terminal::tell(&(heading + &message));
        if is_double_click {
            open::keep_window();
        }
        ExitCode::from(WRONG_USE)
    }))
}
