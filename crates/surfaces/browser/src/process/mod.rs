//! Finding, starting and ending the browser's process.

mod flags;
pub mod platform;
pub mod policy;
mod profile;
mod throwaway;

pub use flags::VIEWPORT;
pub use throwaway::Throwaway;

use crate::Options;
use crate::net::Ports;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, PipeReader, PipeWriter};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use steadyhand_core::{Code, Problem, Result};

const LOG: &str = "browser.log";
/// How the browser, or its helper, says that the system allows it no sandbox.
const NO_SANDBOX: [&str; 4] = [
    "No usable sandbox",
    "The SUID sandbox helper binary",
    "The setuid sandbox is not running as root",
    "Failed to move to new namespace",
];
/// These parts complain at every start, and after the line that matters.
const NOISE: [&str; 2] = [":dbus/", "/crashpad/"];

/// The installed Chromium, Chrome or Edge.
pub fn find_browser() -> Result<PathBuf> {
    platform::candidates().into_iter().find_map(|candidate| which::which(candidate).ok()).ok_or_else(|| {
        Problem::new(
            Code::BrowserNotFound,
            "No Chromium, Chrome or Edge was found on this computer. Install one of them, or set \
             STEADYHAND_BROWSER to the browser's program file.",
        )
    })
}

/// Dropping it ends the browser, then removes its profile.
pub struct Process {
    child: Child,
    profile: Throwaway,
}

pub struct Pipes {
    pub commands: PipeWriter,
    pub replies: PipeReader,
}

impl Process {
    pub fn start(options: &Options, ports: Ports) -> Result<(Self, Pipes)> {
        let executable = options.executable.clone().map_or_else(find_browser, Ok)?;
        let authorities = options.extra_ca.as_deref().map_or(Ok(Vec::new()), read_authorities)?;
        std::thread::spawn(throwaway::sweep);
        let profile = profile::create(&authorities).map_err(|error| {
            let folder = std::env::temp_dir();
            let message = format!(
                "The browser's folder could not be made in {}: {error}. Check that there is room there.",
                folder.display()
            );
            Problem::new(Code::BrowserFailed, message)
        })?;
        Self::spawn(&executable, options, ports, profile).map_err(|error| {
            let message = format!(
                "The browser {} could not be started: {error}. Set STEADYHAND_BROWSER to the program file \
                 of Chromium, Chrome or Edge.",
                executable.display()
            );
            Problem::new(Code::BrowserNotFound, message)
        })
    }

    fn spawn(
        program: &Path,
        options: &Options,
        ports: Ports,
        profile: Throwaway,
    ) -> io::Result<(Self, Pipes)> {
        let (their_commands, commands) = io::pipe()?;
        let (replies, their_replies) = io::pipe()?;
        let mut profile_flag = OsString::from("--user-data-dir=");
        profile_flag.push(profile.path());
        // Its path must hold in another working folder too.
        let mut command =
            Command::new(which::which(program).map_or(Ok(program.into()), std::path::absolute)?);
        command
            .arg(profile_flag)
            .args(flags::flags(options, ports))
            .env_clear()
            .envs(std::env::vars_os().filter(|(name, _)| !may_be_secret(&name.to_string_lossy())))
            // Its crash reports go with the profile too.
            .env("BREAKPAD_DUMP_LOCATION", profile.path())
            .envs(options.language.iter().map(|language| ("LANGUAGE", language.replace('-', "_"))))
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(File::create(profile.path().join(LOG))?);
        platform::keep_temporary_files_in(profile.path(), &mut command);
        let child = platform::spawn(command, their_commands, their_replies)?;
        Ok((Self { child, profile }, Pipes { commands, replies }))
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn folder(&self) -> &Path {
        self.profile.path()
    }

    pub fn was_denied_a_sandbox(&self) -> bool {
        let log = self.log();
        NO_SANDBOX.iter().any(|words| log.contains(words))
    }

    fn log(&self) -> String {
        fs::read_to_string(self.folder().join(LOG)).unwrap_or_default()
    }

    /// The end of what it wrote to standard error, which says why it did not start.
    pub fn last_words(&self) -> String {
        let log = self.log();
        let lines: Vec<&str> =
            log.lines().filter(|line| !NOISE.iter().any(|part| line.contains(part))).collect();
        lines[lines.len().saturating_sub(3)..].join(" ")
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Either fails only if it has gone already.
        let _ = platform::kill(&mut self.child);
        let _ = self.child.wait();
    }
}

/// Whether a variable is to be kept from the browser, which a page might break into.
fn may_be_secret(name: &str) -> bool {
    let name = name.to_uppercase();
    ["STEADYHAND_", "AWS_"].iter().any(|start| name.starts_with(start))
        || ["KEY", "TOKEN", "SECRET", "PASSWORD"].iter().any(|end| name.ends_with(end))
}

/// Each certificate of a PEM file, in base64.
fn read_authorities(path: &Path) -> Result<Vec<String>> {
    let refuse = |why: String| {
        let message = format!(
            "The certificate file {} cannot be used: {why}. Give a PEM file with your company's \
             certificate authority.",
            path.display()
        );
        Problem::new(Code::InvalidInput, message)
    };
    let file = fs::read(path).map_err(|error| refuse(error.to_string()))?;
    let blocks = pem::parse_many(file).map_err(|error| refuse(error.to_string()))?;
    let certificates = blocks.iter().filter(|block| block.tag() == "CERTIFICATE");
    let encoded: Vec<String> = certificates
        .map(|block| base64::Engine::encode(&base64::prelude::BASE64_STANDARD, block.contents()))
        .collect();
    if encoded.is_empty() { Err(refuse("it holds no certificate".into())) } else { Ok(encoded) }
}
