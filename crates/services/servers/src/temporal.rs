//! Temporal's development server.

use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use crate::program::{self, Interrupt, Program, free_port};

const SETTINGS: [&str; 3] = [
    "frontend.enableServerVersionCheck=false",
    // A queue is first in, first out only within a partition.
    "matching.numTaskqueueReadPartitions=1",
    "matching.numTaskqueueWritePartitions=1",
];

/// It has the namespace `default`.
pub struct Temporal {
    folder: PathBuf,
    port: u16,
    interrupt: Interrupt,
    server: Option<Program>,
}

impl Drop for Temporal {
    fn drop(&mut self) {
        self.kill();
    }
}

impl Temporal {
    pub(crate) fn find() -> io::Result<PathBuf> {
        program::find("TEMPORAL_BIN", "temporal", "temporalio-cli")
    }

    /// In `folder`, which is new.
    pub fn start(folder: &Path, interrupt: Interrupt) -> io::Result<Self> {
        fs::create_dir(folder)?;
        let mut temporal = Self { folder: folder.to_owned(), port: free_port()?, interrupt, server: None };
        temporal.restart()?;
        Ok(temporal)
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    pub fn kill(&mut self) {
        if let Some(mut server) = self.server.take() {
            server.kill();
        }
    }

    /// On the same port, with the same data.
    pub fn restart(&mut self) -> io::Result<()> {
        self.kill();
        let mut command = self.command()?;
        command.args(["server", "start-dev", "--headless", "--ip=127.0.0.1", "--db-filename=temporal.db"]);
        command.arg(format!("--port={}", self.port));
        command.args(["--sqlite-pragma=journal_mode=WAL", "--sqlite-pragma=synchronous=NORMAL"]);
        command.args(SETTINGS.map(|setting| format!("--dynamic-config-value={setting}")));
        let mut server = Program::start(&mut command, &self.folder.join("temporal.log"), self.interrupt)?;
        server.wait_until(|| self.describe("any").is_some())?;
        self.server = Some(server);
        Ok(())
    }

    /// A queue's figures, as JSON.
    pub fn describe(&self, queue: &str) -> Option<Vec<u8>> {
        TcpStream::connect(("127.0.0.1", self.port)).ok()?;
        let mut ask = self.command().ok()?;
        ask.args(["task-queue", "describe", "--output=json", "--task-queue", queue]);
        let answer = ask.arg(format!("--address=127.0.0.1:{}", self.port)).output().ok()?;
        answer.status.success().then_some(answer.stdout)
    }

    fn command(&self) -> io::Result<Command> {
        let mut command = Command::new(Self::find()?);
        command.args(["--disable-config-file", "--disable-config-env"]).current_dir(&self.folder);
        command.env("TEMPORAL_VERSION_CHECK_DISABLED", "1");
        Ok(command)
    }
}
