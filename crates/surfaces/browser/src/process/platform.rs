//! All that differs between operating systems.

pub use imp::*;

#[cfg(unix)]
mod imp {
    use command_fds::{CommandFdExt, FdMapping};
    use rustix::process::{Pid, Signal, geteuid, kill_process_group};
    use std::io::{self, PipeReader, PipeWriter};
    use std::os::unix::fs::PermissionsExt;
    use std::os::unix::process::CommandExt;
    use std::path::{Path, PathBuf};
    use std::process::{Child, Command, Stdio};

    /// Waits for its input to close. A browser that is still ending may write its folder anew.
    const KEEPER: &str = r#"read -r _; for pause in 0.2 1 3 10; do sleep $pause; rm -rf "$0"; done"#;

    /// Whether the arrow keys change a closed list's choice rather than open it.
    pub const ARROWS_CHOOSE: bool = !cfg!(target_os = "macos");

    /// Best first. Debian's `chromium` is a script that adds extensions and the vendor's keys, so
    /// the program behind it comes before it.
    pub fn candidates() -> Vec<PathBuf> {
        [
            "/usr/lib/chromium/chromium",
            "/Applications/Chromium.app/Contents/MacOS/Chromium",
            "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
            "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
            "google-chrome-stable",
            "google-chrome",
            "microsoft-edge-stable",
            "microsoft-edge",
            "chromium",
            "chromium-browser",
            "/usr/lib/chromium/chromium-headless-shell",
            "chromium-headless-shell",
            "chrome-headless-shell",
        ]
        .map(PathBuf::from)
        .into()
    }

    pub fn is_root() -> bool {
        geteuid().is_root()
    }

    pub fn keep_private(folder: &mut tempfile::Builder) {
        folder.permissions(PermissionsExt::from_mode(0o700));
    }

    /// Removes the folder once this process has gone.
    pub fn keeper_of(folder: &Path) -> Option<Child> {
        let mut keeper = Command::new("/bin/sh");
        keeper.args(["-c", KEEPER]).arg(folder).process_group(0);
        keeper.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        keeper.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()
    }

    /// One is a socket, whose whole path must fit in 108 bytes, so on Linux a long folder goes by a short name.
    pub fn keep_temporary_files_in(folder: &Path, command: &mut Command) {
        if cfg!(target_os = "linux") && folder.as_os_str().len() > 50 {
            command.current_dir(folder).env("TMPDIR", "/proc/self/cwd");
        } else {
            command.env("TMPDIR", folder);
        }
    }

    /// In a process group of its own, out of reach of a terminal's Ctrl-C.
    pub fn spawn(mut command: Command, commands: PipeReader, replies: PipeWriter) -> io::Result<Child> {
        let pipes = vec![
            FdMapping { parent_fd: commands.into(), child_fd: 3 },
            FdMapping { parent_fd: replies.into(), child_fd: 4 },
        ];
        command.fd_mappings(pipes).map_err(io::Error::other)?.process_group(0).spawn()
    }

    pub fn kill(child: &mut Child) -> io::Result<()> {
        Ok(kill_process_group(Pid::from_child(child), Signal::KILL)?)
    }
}

#[cfg(windows)]
mod imp {
    use parking_lot::Mutex;
    use std::io::{self, PipeReader, PipeWriter};
    use std::os::windows::io::{AsRawHandle, RawHandle};
    use std::os::windows::process::CommandExt;
    use std::path::{Path, PathBuf};
    use std::process::{Child, Command};
    use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
    use windows_sys::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP;

    pub const ARROWS_CHOOSE: bool = true;

    pub fn candidates() -> Vec<PathBuf> {
        let roots = ["ProgramFiles", "ProgramFiles(x86)", "LocalAppData"].map(std::env::var_os);
        [
            r"Chromium\Application\chrome.exe",
            r"Google\Chrome\Application\chrome.exe",
            r"Microsoft\Edge\Application\msedge.exe",
        ]
        .iter()
        .flat_map(|program| roots.iter().flatten().map(move |root| PathBuf::from(root).join(program)))
        .collect()
    }

    pub fn is_root() -> bool {
        false
    }

    /// The temporary folder is the user's own already.
    pub fn keep_private(_: &mut tempfile::Builder) {}

    pub fn keeper_of(_: &Path) -> Option<Child> {
        None
    }

    pub fn keep_temporary_files_in(_: &Path, _: &mut Command) {}

    pub fn spawn(mut command: Command, commands: PipeReader, replies: PipeWriter) -> io::Result<Child> {
        // A browser started meanwhile would inherit these ends too, and keep them open.
        static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
        let _turn = ONE_AT_A_TIME.lock();
        let ends = (commands, replies);
        let (read, write) = (inherit(ends.0.as_raw_handle())?, inherit(ends.1.as_raw_handle())?);
        command
            .arg(format!("--remote-debugging-io-pipes={read},{write}"))
            .creation_flags(CREATE_NEW_PROCESS_GROUP)
            .spawn()
    }

    #[allow(unsafe_code, reason = "the standard library cannot make a handle inheritable")]
    fn inherit(handle: RawHandle) -> io::Result<usize> {
        // SAFETY: the caller owns the handle, and only a flag of it changes.
        match unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) } {
            0 => Err(io::Error::last_os_error()),
            _ => Ok(handle as usize),
        }
    }

    /// The browser's helpers end with it.
    pub fn kill(child: &mut Child) -> io::Result<()> {
        child.kill()
    }
}
