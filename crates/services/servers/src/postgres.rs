//! PostgreSQL.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::program::{self, Interrupt, Program, free_port};

pub struct Postgres {
    /// The folder of its programs.
    programs: PathBuf,
    folder: PathBuf,
    port: u16,
    password: String,
    interrupt: Interrupt,
    server: Option<Program>,
}

impl Postgres {
    /// Debian keeps it off the path.
    pub(crate) fn find() -> io::Result<PathBuf> {
        program::find("POSTGRES_BIN", "postgres", "postgresql").or_else(|missing| {
            let versions = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
            versions
                .map(|version| version.path().join("bin/postgres"))
                .filter(|it| it.exists())
                .max()
                .ok_or(missing)
        })
    }

    /// Makes a database in `folder`, which is new. Under root, `nobody` must be able to reach it.
    pub fn start(folder: &Path, password: &str, interrupt: Interrupt) -> io::Result<Self> {
        let programs = Self::find()?.canonicalize()?.with_file_name("");
        let (folder, password) = (folder.to_owned(), password.to_owned());
        let mut postgres = Self { programs, folder, port: free_port()?, password, interrupt, server: None };
        postgres.initialise()?;
        postgres.restart()?;
        Ok(postgres)
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    pub fn url(&self) -> String {
        format!("postgres://steadyhand:{}@127.0.0.1:{}/postgres", self.password, self.port)
    }

    /// As in a crash: every connection drops, and the next start replays the log.
    pub fn kill(&mut self) {
        if let Some(mut server) = self.server.take() {
            // Killed outright, it would leave its children running.
            #[cfg(unix)]
            server.end_by(rustix::process::Signal::QUIT);
            server.kill();
        }
    }

    /// On the same port, with the same data.
    pub fn restart(&mut self) -> io::Result<()> {
        self.kill();
        let mut command = self.command("postgres");
        command.args(["-D", "data", "-h", "127.0.0.1", "-k", "", "-p", &self.port.to_string()]);
        let mut server = Program::start(&mut command, &self.folder.join("postgres.log"), self.interrupt)?;
        // This is what `pg_ctl` waits for. After a crash, the last server's file may still say so.
        let state = self.folder.join("data/postmaster.pid");
        let own = server.id().to_string();
        server.wait_until(|| {
            let state = fs::read_to_string(&state).unwrap_or_default();
            state.lines().next() == Some(&own) && state.lines().any(|line| line.trim() == "ready")
        })?;
        self.server = Some(server);
        Ok(())
    }

    fn initialise(&self) -> io::Result<()> {
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&self.folder)?;
        let password = self.folder.join("password");
        fs::write(&password, &self.password)?;
        #[cfg(unix)]
        for path in [&self.folder, &password] {
            std::os::unix::fs::chown(path, stand_in(), stand_in())?;
        }
        let made = (self.command("initdb"))
            .args(["-D", "data", "-U", "steadyhand", "-A", "password", "--pwfile=password"])
            .args(["--encoding=UTF8", "--no-locale", "--no-sync"])
            .output()?;
        if made.status.success() {
            return fs::remove_file(password);
        }
        Err(io::Error::other(format!("initdb failed: {}", String::from_utf8_lossy(&made.stderr).trim())))
    }

    fn command(&self, name: &str) -> Command {
        let mut command = Command::new(self.programs.join(name));
        #[cfg(unix)]
        if let Some(id) = stand_in() {
            use std::os::unix::process::CommandExt;
            command.uid(id).gid(id);
        }
        command.current_dir(&self.folder);
        command
    }
}

impl Drop for Postgres {
    /// Its data is not kept, so nothing needs writing out.
    fn drop(&mut self) {
        self.kill();
    }
}

/// PostgreSQL refuses to run as root, so `nobody` runs it then.
#[cfg(unix)]
fn stand_in() -> Option<u32> {
    rustix::process::geteuid().is_root().then_some(65534)
}
