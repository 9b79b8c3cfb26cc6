//! Temporal's development server, which a test can kill and start again.

use std::net::{SocketAddr, TcpListener};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;
use url::Url;

use crate::programs::soon;

const SETTINGS: [&str; 3] = [
    "frontend.enableServerVersionCheck=false",
    // A queue is first in, first out only within a partition.
    "matching.numTaskqueueReadPartitions=1",
    "matching.numTaskqueueWritePartitions=1",
];

/// On loopback, with the namespace `default`. It stops on drop.
pub struct Temporal {
    address: SocketAddr,
    server: Option<Child>,
    folder: TempDir,
}

impl Temporal {
    pub fn start() -> Self {
        let address = TcpListener::bind("127.0.0.1:0").and_then(|own| own.local_addr()).expect("a free port");
        let mut temporal = Self { address, server: None, folder: tempfile::tempdir().expect("a folder") };
        temporal.restart();
        temporal
    }

    pub fn url(&self) -> Url {
        format!("http://{}", self.address).parse().expect("an address")
    }

    /// Gives it no time to tidy up.
    pub fn kill(&mut self) {
        if let Some(mut server) = self.server.take() {
            let _ = server.kill().and_then(|()| server.wait());
        }
    }

    /// Starts it on the same port and database file, and blocks until it serves.
    pub fn restart(&mut self) {
        self.kill();
        let server = self
            .program()
            .args(["server", "start-dev", "--headless", "--ip=127.0.0.1", "--db-filename=temporal.db"])
            .arg(format!("--port={}", self.address.port()))
            .args(["--sqlite-pragma=journal_mode=WAL", "--sqlite-pragma=synchronous=NORMAL"])
            .args(SETTINGS.map(|setting| format!("--dynamic-config-value={setting}")))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn();
        self.server = Some(server.expect("Temporal: run this through `scripts/with temporal --`"));
        assert!(soon(|| self.describe("any").is_some()), "Temporal did not start");
    }

    /// How many activities wait on a queue.
    pub fn backlog(&self, queue: &str) -> u64 {
        let described = self.describe(queue).expect("Temporal's answer");
        let of_each_kind = described["stats"].as_array().into_iter().flatten();
        of_each_kind.filter_map(|stats| stats["approximateBacklogCount"].as_u64()).sum()
    }

    /// Whether its database, and so any history, holds this text.
    pub fn has_stored(&self, text: &str) -> bool {
        let files = self.folder.path().read_dir().expect("its folder").flatten();
        files
            .filter_map(|file| std::fs::read(file.path()).ok())
            .any(|bytes| String::from_utf8_lossy(&bytes).contains(text))
    }

    fn describe(&self, queue: &str) -> Option<Value> {
        let mut ask = self.program();
        ask.args(["task-queue", "describe", "--output=json", "--task-queue", queue]);
        let answer = ask.arg(format!("--address={}", self.address)).output().ok()?;
        serde_json::from_slice(&answer.stdout).ok().filter(|_| answer.status.success())
    }

    fn program(&self) -> Command {
        let installed =
            Path::new(env!("CARGO_MANIFEST_DIR")).join("../../target/tools/temporal/bin/temporal");
        let mut program = Command::new(std::env::var_os("TEMPORAL_BIN").unwrap_or(installed.into()));
        program.args(["--disable-config-file", "--disable-config-env"]).current_dir(&self.folder);
        program.env("TEMPORAL_VERSION_CHECK_DISABLED", "1");
        program
    }
}

impl Drop for Temporal {
    fn drop(&mut self) {
        self.kill();
    }
}
