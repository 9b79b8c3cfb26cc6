//! `steadyhand serve --open`, and a double click on Windows: the console, in her own browser.

use crate::admin;
use crate::output::print;
use crate::terminal::tell;
use std::net::{SocketAddr, TcpListener};
use std::process::ExitCode;
use steadyhand_core::Result;
use steadyhand_runtime::Home;
use steadyhand_runtime::service::Caller;
use url::Url;

pub use platform::is_double_click;

/// Her own server may have the port, or that of someone else on this computer.
pub fn free_address(wanted: SocketAddr) -> SocketAddr {
    if TcpListener::bind(wanted).is_ok() { wanted } else { SocketAddr::new(wanted.ip(), 0) }
}

pub async fn running_console() -> Result<ExitCode> {
    let service = admin::service_of(&Home::open().await?).await?;
    let administrator = Caller::built_in_administrator();
    let link = service.sign_in_link(&administrator, &administrator.person.id).await?;
    service.close().await?;
    print(&format!("The server is running. Sign in, once, with: {link}\n"))?;
    console(link);
    Ok(ExitCode::SUCCESS)
}

pub fn console(mut link: Url) {
    link.set_query(Some("open"));
    if let Err(error) = platform::show(link.as_str()) {
        tell(&format!("No browser could be opened: {error}. Paste the link into one."));
    }
}

/// The window of a double click closes with the program, and would take an error with it.
pub fn keep_window() {
    tell("Press Enter to close this window.");
    let _ = std::io::stdin().read_line(&mut String::new());
}

#[cfg(unix)]
mod platform {
    use std::os::unix::process::CommandExt;
    use std::process::{Command, Stdio};

    pub fn is_double_click() -> bool {
        false
    }

    pub fn show(address: &str) -> std::io::Result<()> {
        let mut opener = Command::new(if cfg!(target_os = "macos") { "open" } else { "xdg-open" });
        // It may last as long as the browser, which the server's Ctrl-C must not close.
        opener.arg(address).process_group(0).stdin(Stdio::null()).stdout(Stdio::null());
        let mut opener = opener.spawn()?;
        std::thread::spawn(move || opener.wait());
        Ok(())
    }
}

#[cfg(windows)]
#[allow(unsafe_code, reason = "the standard library has neither call")]
mod platform {
    use windows::Win32::UI::Shell::ShellExecuteW;
    use windows::Win32::UI::WindowsAndMessaging::SW_SHOWNORMAL;
    use windows::core::{HSTRING, PCWSTR, w};
    use windows_sys::Win32::System::Console::GetConsoleProcessList;

    /// A greater answer means success.
    const LAST_SHELL_ERROR: usize = 32;

    /// A program that is started from a shell shares its console with that shell.
    pub fn is_double_click() -> bool {
        // SAFETY: it is told that there is room for one id.
        std::env::args_os().len() == 1 && unsafe { GetConsoleProcessList(&mut 0, 1) } == 1
    }

    pub fn show(address: &str) -> std::io::Result<()> {
        let (address, none) = (HSTRING::from(address), PCWSTR::null());
        // SAFETY: each string is terminated and outlives the call.
        let answer = unsafe { ShellExecuteW(None, w!("open"), &address, none, none, SW_SHOWNORMAL) };
        if answer.0.addr() > LAST_SHELL_ERROR { Ok(()) } else { Err(std::io::Error::last_os_error()) }
    }
}
