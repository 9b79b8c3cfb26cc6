//! Django's own admin site, from PyPI, over a fresh database.

use crate::harness::Desk;
use serde_json::Value;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

pub struct Django {
    /// Has the admin's sign-in stored.
    pub desk: Desk,
    pub url: String,
    /// The username and the password.
    #[cfg_attr(not(all(target_os = "linux", feature = "full")), expect(dead_code))]
    pub sign_in: (String, String),
    server: Child,
}

fn project() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../tests/sites/django")
}

/// A Python that has a site's requirements, installed on first use.
pub fn python(project: &Path) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(project.file_name().unwrap());
    steadyhand_testkit::python_with(&project.join("requirements.txt"), &folder)
}

fn manage(task: &str, desk: &Desk) -> Command {
    let mut command = Command::new(python(&project()));
    command.arg("-B").arg(project().join("manage.py")).arg(task).arg(desk.path("stock.db"));
    command
}

impl Django {
    pub fn start() -> Self {
        let desk = Desk::new();
        let mut server = manage("serve", &desk)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut line = String::new();
        BufReader::new(server.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let greeting: Value = serde_json::from_str(&line).unwrap();
        let text = |name: &str| greeting[name].as_str().unwrap();
        desk.store_credential("127.0.0.1", text("username"), text("password"));
        let sign_in = (text("username").to_owned(), text("password").to_owned());
        Self { url: text("url").to_owned(), desk, sign_in, server }
    }

    /// The parts in its database, and how many saves it logged.
    pub fn dump(&self) -> Value {
        serde_json::from_slice(&manage("dump", &self.desk).output().unwrap().stdout).unwrap()
    }
}

impl Drop for Django {
    fn drop(&mut self) {
        // It serves until its input closes, which waiting does.
        self.server.wait().unwrap();
    }
}
