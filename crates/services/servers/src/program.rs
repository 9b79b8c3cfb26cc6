//! A program in the background, with its output in a file.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

const TIME_TO_START: Duration = Duration::from_secs(180);
#[cfg(unix)]
const TIME_TO_STOP: Duration = Duration::from_secs(40);
const PAUSE: Duration = Duration::from_millis(50);

/// Whom a Ctrl-C in the terminal reaches.
#[derive(Clone, Copy, PartialEq)]
pub enum Interrupt {
    /// The program too, for a starter that just dies of it.
    ReachesAll,
    /// Only the starter, which then stops its programs in order.
    ReachesStarter,
}

/// It is asked to stop on drop, and killed if it does not.
pub struct Program {
    child: Child,
    log: PathBuf,
}

impl Program {
    pub fn start(command: &mut Command, log: &Path, interrupt: Interrupt) -> io::Result<Self> {
        let output = File::options().create(true).append(true).open(log)?;
        if interrupt == Interrupt::ReachesStarter {
            #[cfg(unix)]
            std::os::unix::process::CommandExt::process_group(command, 0);
        }
        let child = command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output).spawn()?;
        Ok(Self { child, log: log.to_owned() })
    }

    /// Fails, with its last words, if it ends first or takes minutes.
    pub fn wait_until(&mut self, is_ready: impl Fn() -> bool) -> io::Result<()> {
        let began = Instant::now();
        while !is_ready() {
            self.check()?;
            if began.elapsed() > TIME_TO_START {
                return Err(self.failure("did not get ready"));
            }
            thread::sleep(PAUSE);
        }
        Ok(())
    }

    /// Fails, with its last words, once it has ended.
    pub fn check(&mut self) -> io::Result<()> {
        self.child.try_wait()?.map_or(Ok(()), |status| Err(self.failure(&format!("ended ({status})"))))
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn kill(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }

    /// Gives it a while to end after the signal.
    #[cfg(unix)]
    pub(crate) fn end_by(&mut self, signal: rustix::process::Signal) {
        if self.check().is_ok() {
            let _ = rustix::process::kill_process(rustix::process::Pid::from_child(&self.child), signal);
        }
        let began = Instant::now();
        while matches!(self.child.try_wait(), Ok(None)) && began.elapsed() < TIME_TO_STOP {
            thread::sleep(PAUSE);
        }
    }

    fn failure(&self, how: &str) -> io::Error {
        let said = String::from_utf8_lossy(&fs::read(&self.log).unwrap_or_default()).into_owned();
        let lines: Vec<&str> = said.lines().collect();
        let name = self.log.file_stem().unwrap_or_default().display();
        io::Error::other(format!(
            "{name} {how}. It said:\n{}",
            lines[lines.len().saturating_sub(8)..].join("\n")
        ))
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        #[cfg(unix)]
        self.end_by(rustix::process::Signal::INT);
        self.kill();
    }
}

/// Below the ports that systems give to outgoing connections, so that it is still free for a restart.
pub fn free_port() -> io::Result<u16> {
    let mut ports = (0..1000).map(|_| fastrand::u16(10_000..32_000));
    ports
        .find(|port| TcpListener::bind((Ipv4Addr::LOCALHOST, *port)).is_ok())
        .ok_or(ErrorKind::AddrInUse.into())
}

/// The program that `variable` names, or else `name` on the path.
pub(crate) fn find(variable: &str, name: &str, package: &str) -> io::Result<PathBuf> {
    let chosen = env::var_os(variable).filter(|chosen| !chosen.is_empty());
    which::which(chosen.unwrap_or(name.into())).map_err(|_| {
        let message = format!(
            "`{name}` was not found. Install it (`micromamba install -c conda-forge {package}`), and put it on \
             PATH or name it in {variable}."
        );
        io::Error::new(ErrorKind::NotFound, message)
    })
}
