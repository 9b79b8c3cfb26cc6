//! Runs the real binary in a scratch folder with a home of its own.

use serde_json::Value;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};
use tempfile::TempDir;

pub struct Desk {
    folder: TempDir,
    environment: Vec<(String, String)>,
}

#[derive(Debug)]
pub struct Ran {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Desk {
    pub fn new() -> Self {
        Self { folder: tempfile::tempdir().unwrap(), environment: Vec::new() }
    }

    pub fn with_env(mut self, name: &str, value: &str) -> Self {
        self.set_env(name, value);
        self
    }

    pub fn set_env(&mut self, name: &str, value: &str) {
        self.environment.push((name.to_owned(), value.to_owned()));
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn home(&self) -> PathBuf {
        self.path("home")
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Writes `tool.yaml` with these steps; `rest` is the remainder of the file.
    pub fn tool(&self, instructions: &str, rest: &str) -> &Self {
        let steps: String = instructions.lines().map(|line| format!("  {}\n", line.trim())).collect();
        let head = "name: Test job\ndescription: Does one job in a site that the test serves.";
        self.write("tool.yaml", format!("{head}\ninstructions: |\n{steps}{rest}\n"))
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_steadyhand"));
        command.args(arguments).current_dir(self.folder.path()).env("STEADYHAND_HOME", self.home());
        // Neither the tester's key store, screen nor proxy is the test's to use.
        command.env("STEADYHAND_KEY_STORE", "file").env("STEADYHAND_DISPLAY", "private");
        command.env("STEADYHAND_EMBEDDING_MODEL", self.path("no-embedding-model"));
        for proxy in ["HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY", "https_proxy", "http_proxy", "all_proxy"] {
            command.env_remove(proxy);
        }
        command.envs(self.environment.iter().cloned());
        command
    }

    pub fn spawn(&self, arguments: &[&str]) -> Child {
        self.command(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    }

    pub fn steadyhand(&self, arguments: &[&str]) -> Ran {
        self.steadyhand_with_input(arguments, "")
    }

    pub fn steadyhand_with_input(&self, arguments: &[&str], input: &str) -> Ran {
        let mut child = self.spawn(arguments);
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        Ran::of(child)
    }

    /// `steadyhand run tool.yaml --json`, with more arguments.
    pub fn run(&self, arguments: &[&str]) -> Ran {
        self.steadyhand(&[&["run", "tool.yaml", "--json"], arguments].concat())
    }

    /// The same for the sheet `rows.csv`.
    pub fn run_rows(&self, arguments: &[&str]) -> Ran {
        self.run(&[&["--rows", "rows.csv"], arguments].concat())
    }

    pub fn store_credential(&self, site: &str, username: &str, password: &str) -> &Self {
        let ran = self
            .steadyhand_with_input(&["credentials", "add", "--site", site, "--username", username], password);
        assert_eq!(ran.code, Some(0), "{ran:#?}");
        self
    }

    /// The recorded steps of the run that a JSON line names.
    pub fn steps_of(&self, line: &Value) -> Vec<Value> {
        let shown = self.steadyhand(&["runs", "show", line["run"].as_str().unwrap(), "--json"]);
        serde_json::from_str::<Value>(&shown.stdout).unwrap()["steps"].as_array().unwrap().clone()
    }
}

impl Ran {
    pub fn of(child: Child) -> Self {
        let Output { status, stdout, stderr } = child.wait_with_output().unwrap();
        Self {
            code: status.code(),
            stdout: String::from_utf8(stdout).unwrap(),
            stderr: String::from_utf8(stderr).unwrap(),
        }
    }

    /// The JSON lines, by row.
    pub fn lines(&self) -> Vec<Value> {
        let mut lines: Vec<Value> =
            self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        lines.sort_by_key(|line| line["row"].as_u64());
        lines
    }

    #[track_caller]
    pub fn only(&self) -> Value {
        let mut lines = self.lines();
        assert_eq!(lines.len(), 1, "{self:#?}");
        lines.remove(0)
    }

    /// Each row's status, and its error's code after a space if it has one.
    pub fn endings(&self) -> Vec<String> {
        let ending = |line: &Value| {
            let code = line["error"]["code"].as_str().map(|code| format!(" {code}")).unwrap_or_default();
            format!("{}{code}", line["status"].as_str().unwrap())
        };
        self.lines().iter().map(ending).collect()
    }

    #[track_caller]
    pub fn ended(&self, expected: &[&str]) -> &Self {
        assert_eq!(self.endings(), expected, "\n{}{}", self.stdout, self.stderr);
        self
    }

    /// Nothing ran, and standard error has these words.
    #[track_caller]
    pub fn refused(&self, words: &str) -> &Self {
        assert!(self.code == Some(2) && self.stdout.is_empty() && self.stderr.contains(words), "{self:#?}");
        self
    }
}
