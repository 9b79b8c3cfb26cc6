//! `steadyhand models`: the language models that can be named, and the embedding model's download.

use crate::output::{json_lines, print, table};
use crate::terminal::{self, tell};
use async_trait::async_trait;
use indicatif::{ProgressBar, ProgressStyle};
use std::process::ExitCode;
use std::sync::{Arc, OnceLock};
use steadyhand_core::model::Meanings;
use steadyhand_core::{Problem, Result};
use steadyhand_runtime::Home;
use steadyhand_runtime::meanings::{self, Consent, Embeddings, Offer, Settings};
use steadyhand_runtime::providers::{Key, Listing};

/// A batch that was left to run goes on without the download.
const PATIENCE: std::time::Duration = std::time::Duration::from_secs(30);

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the known models, with their tier, status and abilities
    List {
        /// Print one JSON line for each
        #[arg(long)]
        json: bool,
    },
    /// Download the small model that matches labels by meaning
    Download,
}

pub async fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::List { json } => {
            let listed = Home::open().await?.models()?.list();
            let header =
                ["model", "tier", "status", "abilities", "$ a million in, out", "credits a step", "key"];
            print(&if json { json_lines(&listed) } else { table(header, listed.iter().map(describe)) })?;
            tell(
                "Any other model of these providers, or of ollama, llamacpp, vllm or compatible, can be named too.",
            );
        }
        Command::Download => {
            let asker = Asker::default();
            let folder =
                meanings::download(&Settings::from_env(), |bytes, total| asker.progress(bytes, total))
                    .await?;
            print(&format!("{} is in {}.\n", meanings::NAME, folder.display()))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn describe(Listing { card, status, computer_use, allowed, key }: &Listing) -> [String; 7] {
    let abilities =
        [(true, "picks"), (card.drives, "drives"), (card.sees, "sees"), (*computer_use, "computer use")];
    [
        card.name.clone(),
        format!("{:?}", card.tier).to_lowercase(),
        if *allowed { status.to_string() } else { "not allowed".to_owned() },
        abilities.iter().filter(|(has, _)| *has).map(|(_, word)| *word).collect::<Vec<_>>().join(", "),
        card.price.map_or("not known".to_owned(), |price| format!("{}, {}", price.input, price.output)),
        card.credits.to_string(),
        match key {
            Key::Set(_) => "set".to_owned(),
            Key::Missing(variable) => format!("needs {variable}"),
            Key::NotNeeded => String::new(),
        },
    ]
}

/// The embedding model, which is downloaded only after a yes at the terminal.
pub fn meanings() -> Arc<dyn Meanings> {
    Arc::new(Embeddings::new(Settings::from_env(), Arc::new(Asker::default())))
}

/// For a server, which uses it only if `steadyhand models download` has fetched it.
pub fn unasking_meanings() -> Arc<dyn Meanings> {
    Arc::new(Embeddings::new(Settings::from_env(), Arc::new(Asker { is_silent: true, ..Asker::default() })))
}

#[derive(Default)]
struct Asker {
    is_silent: bool,
    bar: OnceLock<ProgressBar>,
}

#[async_trait]
impl Consent for Asker {
    async fn may_download(&self, Offer { name, host, bytes, .. }: &Offer) -> bool {
        let megabytes = bytes / 1_000_000;
        let question = format!(
            "\nA step's words are not on the page. A small model, run on this computer, can suggest what they mean.\n\
             May I download it ({name}, {megabytes} MB) from {host}?"
        );
        !self.is_silent && tokio::time::timeout(PATIENCE, terminal::confirm(&question)).await.unwrap_or(false)
    }

    fn progress(&self, bytes: u64, total: u64) {
        let style = || {
            ProgressStyle::with_template("{bar:32} {bytes}/{total_bytes}")
                .unwrap_or_else(|_| ProgressStyle::default_bar())
        };
        let bar = self.bar.get_or_init(|| ProgressBar::new(total).with_style(style()));
        if bytes < total { bar.set_position(bytes) } else { bar.finish_and_clear() }
    }

    fn failed(&self, problem: &Problem) {
        tell(&format!("note: {}", problem.message));
    }
}
