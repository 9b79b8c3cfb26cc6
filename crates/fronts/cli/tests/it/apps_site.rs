//! Adminer, DokuWiki or Roundup, as it ships, over fresh data.

use crate::django_site::python;
use crate::harness::Desk;
use serde_json::Value;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

pub struct App {
    /// Has the app's sign-in stored.
    pub desk: Desk,
    pub url: String,
    name: &'static str,
    server: Child,
}

fn manage(task: &str, name: &str, desk: &Desk) -> Command {
    let project = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../tests/sites/apps");
    let mut command = Command::new(python(&project));
    command.arg("-B").arg(project.join("manage.py")).args([task, name]).arg(desk.path(name));
    command
}

impl App {
    pub fn start(name: &'static str) -> Self {
        let desk = Desk::new();
        let mut server =
            manage("serve", name, &desk).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(server.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let greeting: Value = serde_json::from_str(&line).unwrap();
        let text = |name: &str| greeting[name].as_str().unwrap();
        desk.store_credential("127.0.0.1", text("username"), text("password"));
        Self { url: text("url").to_owned(), desk, name, server }
    }

    /// The app's own records.
    pub fn dump(&self) -> Value {
        serde_json::from_slice(&manage("dump", self.name, &self.desk).output().unwrap().stdout).unwrap()
    }
}

impl Drop for App {
    fn drop(&mut self) {
        // It serves until its input closes, which waiting does.
        self.server.wait().unwrap();
    }
}
