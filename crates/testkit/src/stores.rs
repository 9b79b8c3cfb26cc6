//! A real PostgreSQL and a real S3 server, each in a folder of its own. They stop on drop.

use steadyhand_servers::{self as servers, Interrupt};
use tempfile::TempDir;

pub struct Postgres {
    server: servers::Postgres,
    _folder: TempDir,
}

impl Postgres {
    pub const PASSWORD: &str = "secret-of-postgres";

    pub fn start() -> Self {
        let folder = tempfile::tempdir().expect("a folder");
        let server =
            servers::Postgres::start(&folder.path().join("own"), Self::PASSWORD, Interrupt::ReachesAll);
        Self {
            server: server.expect("PostgreSQL: run this through `scripts/with postgres --`"),
            _folder: folder,
        }
    }

    /// For `STEADYHAND_DATABASE_URL`.
    pub fn url(&self) -> String {
        self.server.url()
    }

    pub fn port(&self) -> u16 {
        self.server.port()
    }

    /// As in a crash.
    pub fn kill(&mut self) {
        self.server.kill();
    }

    /// On the same port, with the same data.
    pub fn restart(&mut self) {
        self.server.restart().expect("PostgreSQL starts again");
    }
}

pub struct Seaweed {
    server: servers::Seaweed,
    _folder: TempDir,
}

impl Seaweed {
    pub const SECRET: &str = "secret-of-seaweed";

    pub fn start() -> Self {
        let folder = tempfile::tempdir().expect("a folder");
        let server = servers::Seaweed::start(&folder.path().join("own"), Self::SECRET, Interrupt::ReachesAll);
        Self {
            server: server.expect("SeaweedFS: run this through `scripts/with seaweedfs --`"),
            _folder: folder,
        }
    }

    /// `STEADYHAND_S3_URL`, and the `AWS_*` variables that go with it.
    pub fn variables(&self) -> Vec<(&'static str, String)> {
        self.server.variables()
    }
}

/// For `STEADYHAND_MASTER_KEY`.
pub const MASTER_KEY: &str = "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f";

/// The whole environment of a process that keeps its home in these two.
pub fn shared_home(postgres: &Postgres, seaweed: &Seaweed) -> Vec<(&'static str, String)> {
    let own = [("STEADYHAND_DATABASE_URL", postgres.url()), ("STEADYHAND_MASTER_KEY", MASTER_KEY.to_owned())];
    [seaweed.variables(), own.into()].concat()
}
