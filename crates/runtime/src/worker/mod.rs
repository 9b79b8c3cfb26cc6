//! Makes this computer a machine: it connects outward to a server, and does what that server's runs say.
//!
//! Invariant: all that a worker stores is its own key. Each piece of work gets a new browser.

mod autostart;
mod pool;

pub use autostart::{Autostart, stop_starting_automatically};

use crate::service::{Introduction, POOL_TOKEN_START};
use crate::variable;
use std::fs::{File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;
use steadyhand_core::journal::digest;
use steadyhand_core::{Code, Problem, Result};
use steadyhand_outbound::OwnServer;
use steadyhand_remote::{Executor, Spare, Wire};
use tokio_util::sync::CancellationToken;
use url::Url;

const TOKEN: &str = "STEADYHAND_WORKER_TOKEN";
const SHORTEST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(5);

pub struct Worker {
    /// Replicas of one service, tried in turn.
    urls: Vec<Url>,
    servers: Vec<OwnServer>,
    key: String,
    key_file: PathBuf,
    one_time_token: Option<String>,
}

impl Worker {
    pub fn new(urls: Vec<Url>, home: &Path) -> Result<Self> {
        // A key is shown only to the server that it was made for.
        let server = urls.first().map(|url| url.origin().ascii_serialization()).unwrap_or_default();
        let key_file = home.join(format!("worker-{}.key", digest(&server)));
        let (key, one_time_token) = match variable(TOKEN).map(|token| token.trim().to_owned()) {
            Some(token) if token.starts_with(POOL_TOKEN_START) => (token, None),
            token => match (std::fs::read_to_string(&key_file), token) {
                (Ok(key), None) => (key, None),
                (Ok(key), token) if !key.starts_with(POOL_TOKEN_START) => (key, token),
                (_, Some(token)) => {
                    let key = steadyhand_secrets::random_text()?;
                    keep_key(&key_file, &key)?;
                    (key, Some(token))
                }
                (Err(_), None) => return Err(unregistered(home, &server)),
            },
        };
        let servers =
            urls.iter().map(|url| OwnServer::new(url.clone(), key.clone())).collect::<Result<_>>()?;
        Ok(Self { urls, servers, key, key_file, one_time_token })
    }

    /// The home is this worker's until the file is dropped. A pool's workers may share one.
    pub fn claim_home(&self) -> Result<Option<File>> {
        if self.is_in_pool() {
            return Ok(None);
        }
        let path = self.key_file.with_file_name("worker.lock");
        match File::create(&path).map_err(TryLockError::Error).and_then(|file| file.try_lock().map(|()| file))
        {
            Ok(file) => Ok(Some(file)),
            Err(TryLockError::WouldBlock) => {
                let message = "A worker is already running from this home. Stop it first, or give this one another --home.";
                Err(Problem::new(Code::Conflict, message))
            }
            Err(TryLockError::Error(error)) => Err(unwritable(&path, error)),
        }
    }

    fn is_in_pool(&self) -> bool {
        self.key.starts_with(POOL_TOKEN_START)
    }

    /// Works until `leaving`, and then until the row in hand is done. `tell` hears of each change of state.
    pub async fn work(&self, headed: bool, leaving: &CancellationToken, tell: impl Fn(&str)) -> Result<()> {
        let (executor, spare) = crate::executor::worker_executor(headed).await?;
        let worked = self.stay_connected(&executor, &spare, leaving, tell).await;
        executor.stop().await;
        spare.close().await;
        worked
    }

    async fn stay_connected(
        &self,
        executor: &Arc<Executor>,
        spare: &Arc<Spare>,
        leaving: &CancellationToken,
        tell: impl Fn(&str),
    ) -> Result<()> {
        let refill = || {
            let spare = spare.clone();
            // A browser that cannot start fails the next run with its reason.
            (!leaving.is_cancelled()).then(|| tokio::spawn(async move { spare.refill().await }));
        };
        let (me, mut pause) = (self.introduction(), SHORTEST_PAUSE);
        for (server, url) in self.servers.iter().zip(&self.urls).cycle() {
            match leaving.run_until_cancelled(self.connect(server, &me)).await {
                None => break,
                Some(Ok(wire)) => {
                    tell(&format!("Connected to {url} as the account {}.", me.account));
                    let asking = || {
                        tell(
                            "The row in hand is waiting for an answer. Give it under Reviews, or stop the run.",
                        )
                    };
                    executor.serve_tunnel(wire, leaving, refill, asking).await?;
                    if leaving.is_cancelled() {
                        break;
                    }
                    tell("The connection has ended. Connecting again.");
                    pause = SHORTEST_PAUSE;
                    refill();
                }
                Some(Err(problem)) if is_final(&problem) => return Err(problem),
                Some(Err(problem)) => {
                    if pause == SHORTEST_PAUSE {
                        tell(&format!("{} Trying again until it answers.", problem.message));
                    }
                    pause = (pause * 2).min(LONGEST_PAUSE);
                }
            }
            leaving.run_until_cancelled(tokio::time::sleep(pause)).await;
        }
        Ok(())
    }

    async fn connect(&self, server: &OwnServer, me: &Introduction) -> Result<Wire> {
        let mut headers = Wire::upgrade_headers();
        headers.extend(self.one_time_token.clone().map(|token| ("x-worker-token", token)));
        Ok(Wire::of_upgraded(server.upgrade("/api/v1/worker", me, headers).await?).await)
    }

    fn introduction(&self) -> Introduction {
        let said_by = |program: &str, flags: &[&str]| {
            let output = Command::new(program).args(flags).output().ok()?;
            Some(String::from_utf8_lossy(&output.stdout).trim().to_owned()).filter(|said| !said.is_empty())
        };
        let unnamed = || "unnamed".to_owned();
        let host = variable("COMPUTERNAME").or_else(|| said_by("uname", &["-n"])).unwrap_or_else(unnamed);
        Introduction {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            host: if self.is_in_pool() { format!("{host}/{}", std::process::id()) } else { host },
            account: said_by("whoami", &[]).or_else(|| variable("USERNAME")).unwrap_or_else(unnamed),
            platform: std::env::consts::OS.to_owned(),
        }
    }
}

/// The server said no, so trying again would not help.
fn is_final(problem: &Problem) -> bool {
    matches!(problem.code, Code::Unauthenticated | Code::Forbidden | Code::InvalidInput)
}

fn keep_key(path: &Path, key: &str) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    let keep = || -> std::io::Result<()> {
        std::fs::create_dir_all(folder)?;
        // Only its owner can read such a file.
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(key.as_bytes())?;
        file.as_file().sync_all()?;
        Ok(file.persist(path).map(drop)?)
    };
    keep().map_err(|error| unwritable(path, error))
}

fn unwritable(path: &Path, error: std::io::Error) -> Problem {
    let message = format!(
        "{} cannot be written: {error}. Set STEADYHAND_HOME to a folder of your own.",
        path.display()
    );
    Problem::new(Code::StoreFailed, message)
}

fn unregistered(home: &Path, server: &str) -> Problem {
    let is_key = |name: &str| name.starts_with("worker-") && name.ends_with(".key");
    let mut files = home.read_dir().into_iter().flatten().flatten();
    let message = if files.any(|file| is_key(&file.file_name().to_string_lossy())) {
        format!(
            "This computer is registered under another address than {server}, and its key is shown to no other. Spell \
             the first --server as you did then. If the address has changed, select Revoke on the machine's page, \
             and set {TOKEN} to the new token."
        )
    } else {
        format!(
            "This computer is not registered with that server. Add a machine in its console, and set {TOKEN} to the token."
        )
    };
    Problem::new(Code::Unauthenticated, message)
}
