//! The virtual display and the message bus that are started where there are none.
//!
//! Invariant: all that is started here ends with this process, however that ends.

use super::unavailable;
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Stdio;
use steadyhand_core::Result;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

pub const COOKIE_KIND: &str = "MIT-MAGIC-COOKIE-1";
const SCREEN: &str = "1280x960x24";
/// It leads the process group, and waits for its input to close.
const KEEPER: &str = r#"read -r _; trap '' TERM; kill 0; sleep 0.2; rm -rf "$0"; kill -9 0"#;
/// Toolkits join X11 and the accessibility bus, and draw their own file pickers.
const FOR_APPS: [(&str, &str); 4] = [
    ("GDK_BACKEND", "x11"),
    ("GTK_USE_PORTAL", "0"),
    ("QT_QPA_PLATFORM", "xcb"),
    ("QT_LINUX_ACCESSIBILITY_ALWAYS_ON", "1"),
];

#[derive(Default)]
pub struct Session {
    environment: BTreeMap<&'static str, String>,
    /// The process group and the folder of what was started.
    group: Option<(i32, PathBuf)>,
    keeper: Mutex<Option<Child>>,
}

impl Session {
    pub fn set(&mut self, variable: &'static str, value: String) {
        self.environment.insert(variable, value);
    }

    pub fn display(&self) -> &str {
        self.environment.get("DISPLAY").map_or("", String::as_str)
    }

    pub fn is_private(&self) -> bool {
        self.environment.contains_key("XAUTHORITY")
    }

    fn group(&mut self) -> io::Result<(i32, PathBuf)> {
        if let Some(group) = &self.group {
            return Ok(group.clone());
        }
        let mut builder = tempfile::Builder::new();
        let folder =
            builder.prefix("steadyhand-desktop-").permissions(PermissionsExt::from_mode(0o700)).tempdir()?;
        let mut keeper = Command::new("/bin/sh");
        keeper.args(["-c", KEEPER]).arg(folder.path()).process_group(0);
        let keeper = keeper.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        let group = (keeper.id().unwrap_or_default().cast_signed(), folder.keep());
        *self.keeper.lock() = Some(keeper);
        self.set("XDG_RUNTIME_DIR", group.1.display().to_string());
        Ok(self.group.insert(group).clone())
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        let is_ours = |name: &str| {
            name.starts_with("STEADYHAND_")
                || ["_KEY", "_TOKEN", "_SECRET"].iter().any(|end| name.ends_with(end))
        };
        for (name, _) in std::env::vars_os().filter(|(name, _)| is_ours(&name.to_string_lossy())) {
            command.env_remove(name);
        }
        command.env_remove("WAYLAND_DISPLAY").env_remove("NO_AT_BRIDGE").env_remove("AT_SPI_BUS_ADDRESS");
        command.envs(FOR_APPS).envs(&self.environment);
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        command
    }

    /// Gives the line that a server prints once it is ready.
    async fn serve(&mut self, program: &str, arguments: &[&str]) -> io::Result<String> {
        let (group, _) = self.group()?;
        let mut server =
            self.command(program).args(arguments).process_group(group).stdout(Stdio::piped()).spawn()?;
        let mut lines = BufReader::new(server.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?).lines();
        let line = lines.next_line().await?.ok_or_else(|| io::Error::other("it ended at once"));
        // What it starts shares its output, and would be ended by a closed pipe.
        tokio::spawn(async move { while let Ok(Some(_)) = lines.next_line().await {} });
        line
    }

    /// Gives the cookie that lets a client in.
    pub async fn start_display(&mut self) -> Result<Vec<u8>> {
        let starting = async {
            let mut cookie = vec![0; 16];
            getrandom::fill(&mut cookie).map_err(io::Error::other)?;
            let counted = |bytes: &[u8]| [&(bytes.len() as u16).to_be_bytes(), bytes].concat();
            // One entry, for any address and any display.
            let entry = [vec![0xff, 0xff, 0, 0, 0, 0], counted(COOKIE_KIND.as_bytes()), counted(&cookie)];
            let file = self.group()?.1.join("Xauthority").display().to_string();
            std::fs::write(&file, entry.concat())?;
            let arguments =
                ["-displayfd", "1", "-auth", &file, "-screen", "0", SCREEN, "-nolisten", "tcp", "-noreset"];
            let number = self.serve("Xvfb", &arguments).await?;
            self.set("DISPLAY", format!(":{number}"));
            self.set("XAUTHORITY", file);
            Ok(cookie)
        };
        starting.await.map_err(|error: io::Error| {
            unavailable(format!(
                "There is no display, and Xvfb did not start ({error}). Set DISPLAY, or install xvfb."
            ))
        })
    }

    /// Gives its address.
    pub async fn start_bus(&mut self) -> Result<String> {
        let address = self.serve("dbus-daemon", &["--session", "--nofork", "--print-address"]).await;
        let address = address
            .map_err(|error| unavailable(format!("dbus-daemon did not start ({error}). Install dbus.")))?;
        self.set("DBUS_SESSION_BUS_ADDRESS", address.clone());
        Ok(address)
    }

    /// On a person's display it gets a group of its own, and outlives us.
    pub fn start_app(&self, words: &[String]) -> io::Result<Child> {
        let (program, arguments) = words.split_first().ok_or(io::ErrorKind::NotFound)?;
        let group = self.group.as_ref().map_or(0, |(group, _)| *group);
        self.command(program).args(arguments).process_group(group).spawn()
    }

    pub async fn close(&self) {
        let keeper = self.keeper.lock().take();
        if let Some(mut keeper) = keeper {
            // Waiting closes its input, and it ends by its own signal.
            let _ = keeper.wait().await;
        }
    }
}
