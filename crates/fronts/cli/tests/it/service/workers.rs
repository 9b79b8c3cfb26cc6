//! Running workers, and the machines that they serve.

use super::client::{Client, eventually, text};
use crate::harness::Desk;
use serde_json::{Value, json};
use std::process::{Child, Stdio};

/// A machine or a pool on the server.
pub struct Registered {
    pub path: String,
    pub token: String,
}

impl Registered {
    /// `kind` is `machines` or `pools`.
    pub fn new(owner: &Client, kind: &str, name: &str) -> Self {
        let made = owner.post(&format!("/{kind}"), json!({"name": name})).data();
        Self { path: format!("/{kind}/{}", text(&made["id"])), token: text(&made["token"]).to_owned() }
    }

    pub fn enabled(owner: &Client, kind: &str, name: &str) -> Self {
        let registered = Self::new(owner, kind, name);
        owner.send("PATCH", &registered.path, json!({"enabled": true})).data();
        registered
    }

    #[track_caller]
    pub fn comes_to(&self, client: &Client, holds: impl Fn(&Value) -> bool) -> Value {
        eventually(|| {
            let now = client.get(&self.path).data();
            if holds(&now) { Ok(now) } else { Err(now.to_string()) }
        })
    }

    #[track_caller]
    pub fn has_workers(&self, client: &Client, count: usize) -> Value {
        self.comes_to(client, |now| now["workers"].as_array().unwrap().len() == count)
    }
}

pub struct Worker(pub Child);

impl Worker {
    pub fn start(desk: &Desk, token: &str, flags: &[&str]) -> Self {
        let mut command = desk.command(&[&["worker"], flags].concat());
        Self(command.env("STEADYHAND_WORKER_TOKEN", token).stderr(Stdio::piped()).spawn().unwrap())
    }

    /// Its exit code, and all that it said.
    pub fn ending(mut self) -> (Option<i32>, String) {
        let status = eventually(|| self.0.try_wait().unwrap().ok_or_else(|| "running".to_owned()));
        (status.code(), std::io::read_to_string(self.0.stderr.take().unwrap()).unwrap())
    }

    #[cfg(all(unix, feature = "full"))]
    pub fn ask_to_stop(&self) {
        assert!(std::process::Command::new("kill").arg(self.0.id().to_string()).status().unwrap().success());
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}
