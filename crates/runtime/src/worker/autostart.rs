//! Has the system start a worker, as this account.

use super::{Worker, keep_key};
use std::io;
use std::path::PathBuf;
use std::process::Command;
use steadyhand_core::{Code, Problem, Result};

const NAME: &str = "steadyhand-worker";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Autostart {
    /// With the computer. There is no desktop then, but a virtual one on Linux.
    Boot,
    /// When this account signs in, on its desktop.
    SignIn,
}

impl Worker {
    /// Whatever was arranged before is undone.
    pub fn start_automatically(&self, when: Autostart, command: &[String]) -> Result<()> {
        keep_key(&self.key_file, &self.key)?;
        arrange(Some(when), command).map_err(unarranged)
    }
}

pub fn stop_starting_automatically() -> Result<()> {
    arrange(None, &[]).map_err(unarranged)
}

fn unarranged(error: io::Error) -> Problem {
    let message =
        format!("The worker's start could not be arranged: {error}. docs/machines.md has the steps by hand.");
    Problem::new(Code::InvalidInput, message)
}

fn run(program: &str, arguments: &[&str]) -> io::Result<()> {
    let output = Command::new(program).args(arguments).output();
    let output = output.map_err(|error| io::Error::other(format!("{program} cannot be run ({error})")))?;
    let said = String::from_utf8_lossy(&output.stderr);
    output
        .status
        .success()
        .then_some(())
        .ok_or_else(|| io::Error::other(format!("{program} said: {}", said.trim())))
}

/// With no text, the file is removed.
fn set_file(folder: Option<PathBuf>, name: &str, text: Option<String>) -> io::Result<()> {
    let folder = folder.ok_or_else(|| io::Error::other("this account has no home folder"))?;
    match text {
        Some(text) => std::fs::create_dir_all(&folder).and_then(|()| std::fs::write(folder.join(name), text)),
        None if folder.join(name).symlink_metadata().is_ok() => std::fs::remove_file(folder.join(name)),
        None => Ok(()),
    }
}

fn line(words: &[String], escaped: impl Fn(&str) -> String) -> String {
    words.iter().map(|word| format!("\"{}\"", escaped(word))).collect::<Vec<_>>().join(" ")
}

fn arrange(when: Option<Autostart>, command: &[String]) -> io::Result<()> {
    if command.iter().any(|word| word.contains(char::is_control)) {
        return Err(io::Error::other("a path or address has a control character in it"));
    }
    match std::env::consts::OS {
        "windows" => on_windows(when, command),
        "linux" => on_linux(when, command),
        _ => Err(io::Error::other("that is done only on Linux and Windows")),
    }
}

fn on_windows(when: Option<Autostart>, command: &[String]) -> io::Result<()> {
    let (run_key, line) =
        (r"HKCU\Software\Microsoft\Windows\CurrentVersion\Run", line(command, str::to_owned));
    // Each fails if there is nothing to undo.
    let _ = (
        run("reg", &["delete", run_key, "/v", NAME, "/f"]),
        run("schtasks", &["/delete", "/tn", NAME, "/f"]),
    );
    match when {
        Some(Autostart::SignIn) => run("reg", &["add", run_key, "/v", NAME, "/d", &line, "/f"]),
        Some(Autostart::Boot) => {
            run("schtasks", &["/create", "/tn", NAME, "/sc", "onstart", "/np", "/tr", &line])
        }
        None => Ok(()),
    }
}

fn on_linux(when: Option<Autostart>, command: &[String]) -> io::Result<()> {
    let under = |folder: &str| dirs::config_dir().map(|config| config.join(folder));
    let plain = |word: &str| word.replace('\\', r"\\").replace('"', "\\\"").replace('%', "%%");
    let entry = (when == Some(Autostart::SignIn)).then(|| {
        let line =
            line(command, |word| plain(word).replace('$', r"\$").replace('`', r"\`").replace('\\', r"\\"));
        format!("[Desktop Entry]\nType=Application\nName=Steadyhand worker\nExec={line}\n")
    });
    let unit = (when == Some(Autostart::Boot)).then(|| {
        let line = line(command, |word| plain(word).replace('$', "$$"));
        format!(
            "[Unit]\nDescription=Steadyhand worker\n\n[Service]\nExecStart={line}\nKillMode=mixed\nTimeoutStopSec=15min\n\
             Restart=on-abnormal\n\n[Install]\nWantedBy=default.target\n"
        )
    });
    let (service, is_at_boot) = (format!("{NAME}.service"), unit.is_some());
    set_file(under("autostart"), &format!("{NAME}.desktop"), entry)?;
    set_file(under("systemd/user/default.target.wants"), &service, None)?;
    set_file(under("systemd/user"), &service, unit)?;
    if is_at_boot {
        run("systemctl", &["--user", "enable", &service])?;
        run("loginctl", &["enable-linger"])?;
    }
    Ok(())
}
