//! A screen of the test's own, with a real mouse and keyboard.

use crate::harness::Desk;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use steadyhand_testkit::Site;

const PATIENCE: Duration = Duration::from_secs(40);
/// About the least that a quick person leaves between two things.
const BEAT: Duration = Duration::from_millis(350);

pub struct Screen {
    server: Child,
    display: String,
    /// The proxy for all but loopback, so that keys that stray into the address bar reach no search engine.
    outside: Site,
}

/// Gives up, and names what it waited for, after a while.
#[track_caller]
pub fn wait_for<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + PATIENCE;
    loop {
        if let Some(found) = found() {
            return found;
        }
        assert!(Instant::now() < deadline, "never saw {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

impl Screen {
    pub fn start() -> Self {
        let mut server = Command::new("Xvfb")
            .args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1300x820x24"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .expect("Xvfb, which `make test` installs");
        let mut number = String::new();
        BufReader::new(server.stdout.take().unwrap()).read_line(&mut number).unwrap();
        Self { server, display: format!(":{}", number.trim()), outside: Site::builder().start() }
    }

    /// `steadyhand teach`, with its window here.
    pub fn teach(&self, desk: &Desk, arguments: &[&str]) -> Child {
        let mut command = desk.command(&[&["teach"], arguments].concat());
        command.env("DISPLAY", &self.display).env_remove("WAYLAND_DISPLAY").env_remove("XDG_SESSION_TYPE");
        command.envs(["http_proxy", "https_proxy"].map(|name| (name, self.outside.url("/"))));
        command.env("no_proxy", "");
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    fn xdotool(&self, arguments: &[&str]) -> bool {
        let ran = Command::new("xdotool").args(arguments).env("DISPLAY", &self.display).output();
        ran.expect("xdotool, which `make test` installs").status.success()
    }

    fn act(&self, arguments: &[&str]) -> &Self {
        assert!(self.xdotool(arguments), "xdotool {arguments:?}");
        std::thread::sleep(BEAT);
        self
    }

    #[track_caller]
    pub fn await_title(&self, title: &str) -> &Self {
        wait_for(title, || self.xdotool(&["search", "--onlyvisible", "--name", title]).then_some(()));
        std::thread::sleep(2 * BEAT);
        self
    }

    pub fn click(&self, (x, y): (i64, i64)) -> &Self {
        self.act(&["mousemove", &x.to_string(), &y.to_string(), "sleep", "0.1", "click", "1"])
    }

    pub fn double_click(&self, (x, y): (i64, i64)) -> &Self {
        self.act(&[
            "mousemove",
            &x.to_string(),
            &y.to_string(),
            "click",
            "--repeat",
            "2",
            "--delay",
            "90",
            "1",
        ])
    }

    pub fn write(&self, text: &str) -> &Self {
        self.act(&["type", "--delay", "25", text])
    }

    /// Names with spaces between, such as `Tab ctrl+a`.
    pub fn press(&self, keys: &str) -> &Self {
        self.act(&[vec!["key", "--delay", "80"], keys.split(' ').collect()].concat())
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // Asked to end, it removes its socket. A browser that is left ends with it.
        interrupt(&self.server);
        self.server.wait().unwrap();
        assert!(std::thread::panicking() || self.outside.connections() == 0, "the browser called outside");
    }
}

/// As Ctrl-C does.
pub fn interrupt(child: &Child) {
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
}
