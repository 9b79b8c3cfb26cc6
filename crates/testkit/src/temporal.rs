//! Temporal's development server, which a test can kill and start again.

use serde_json::Value;
use steadyhand_servers::{self as servers, Interrupt};
use tempfile::TempDir;
use url::Url;

/// On loopback, with the namespace `default`. It stops on drop.
pub struct Temporal {
    server: servers::Temporal,
    folder: TempDir,
}

impl Temporal {
    pub fn start() -> Self {
        let folder = tempfile::tempdir().expect("a folder");
        let server = servers::Temporal::start(&folder.path().join("own"), Interrupt::ReachesAll);
        Self { server: server.expect("Temporal: run this through `scripts/with temporal --`"), folder }
    }

    pub fn url(&self) -> Url {
        self.server.url().parse().expect("an address")
    }

    /// Gives it no time to tidy up.
    pub fn kill(&mut self) {
        self.server.kill();
    }

    /// Starts it on the same port and database file, and blocks until it serves.
    pub fn restart(&mut self) {
        self.server.restart().expect("Temporal starts again");
    }

    /// How many activities wait on a queue.
    pub fn backlog(&self, queue: &str) -> u64 {
        let described: Value =
            serde_json::from_slice(&self.server.describe(queue).expect("Temporal's answer")).expect("JSON");
        let of_each_kind = described["stats"].as_array().into_iter().flatten();
        of_each_kind.filter_map(|stats| stats["approximateBacklogCount"].as_u64()).sum()
    }

    /// Whether its database, and so any history, holds this text.
    pub fn has_stored(&self, text: &str) -> bool {
        let files = self.folder.path().join("own").read_dir().expect("its folder").flatten();
        files
            .filter_map(|file| std::fs::read(file.path()).ok())
            .any(|bytes| String::from_utf8_lossy(&bytes).contains(text))
    }
}
