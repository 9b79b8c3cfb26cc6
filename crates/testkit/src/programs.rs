//! Real outside programs that more than one crate's tests start.

use std::fs::File;
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

/// The Python of a virtual environment in `folder`, with the packages that `wanted` lists.
pub fn python_with(wanted: &Path, folder: &Path) -> PathBuf {
    let python = folder.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    let lock = File::create(folder.with_extension("lock")).expect("a lock file");
    lock.lock().expect("the lock");
    let installed = folder.join("requirements.txt");
    if std::fs::read(&installed).ok() != std::fs::read(wanted).ok() {
        let succeed = |command: &mut Command| {
            assert!(command.status().is_ok_and(|status| status.success()), "{command:?}")
        };
        succeed(
            Command::new(if cfg!(windows) { "python" } else { "python3" }).args(["-m", "venv"]).arg(folder),
        );
        succeed(
            Command::new(&python)
                .args(["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-r"])
                .arg(wanted),
        );
        std::fs::copy(wanted, installed).expect("a copy of the list");
    }
    python
}

/// `llama-server` with a very small model. It stops on drop.
pub struct Llama {
    pub address: String,
    server: Child,
}

impl Llama {
    pub const KEY: &str = "secret-of-llamacpp";

    pub fn start() -> Self {
        let variable = |name| std::env::var(name).expect("run this through `scripts/with llama --`");
        let place = TcpListener::bind("127.0.0.1:0").and_then(|own| own.local_addr()).expect("a free port");
        let server = Command::new(variable("LLAMA_SERVER"))
            .args([
                "--model",
                &variable("LLAMA_MODEL"),
                "--host",
                "127.0.0.1",
                "--port",
                &place.port().to_string(),
            ])
            .args([
                "--api-key",
                Self::KEY,
                "--ctx-size",
                "1024",
                "--parallel",
                "1",
                "--threads",
                "1",
                "--offline",
            ])
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn();
        let llama = Self { address: format!("http://{place}"), server: server.expect("llama-server") };
        let health = || {
            let (mut stream, mut reply) = (TcpStream::connect(place)?, String::new());
            stream.write_all(b"GET /health HTTP/1.0\r\n\r\n")?;
            stream.read_to_string(&mut reply).map(|_| reply)
        };
        let is_up = (0..1200).any(|_| {
            std::thread::sleep(Duration::from_millis(100));
            health().is_ok_and(|reply| reply.contains(" 200 "))
        });
        assert!(is_up, "llama-server did not start");
        llama
    }
}

impl Drop for Llama {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}

/// Whether it comes true within a minute.
pub fn soon(is_true: impl Fn() -> bool) -> bool {
    (0..1200).any(|round| {
        if round > 0 {
            std::thread::sleep(Duration::from_millis(50));
        }
        is_true()
    })
}
