//! A real mail server that keeps what it is sent.

use std::fs;
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use crate::fetch::fetch;
use crate::programs::soon;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mail {
    pub message_id: String,
    /// Several are joined by commas.
    pub to: String,
    pub subject: String,
    pub text: String,
    pub html: String,
}

/// Mailpit on loopback. It stops on drop.
pub struct Mailpit {
    smtp: SocketAddr,
    api: SocketAddr,
    server: Child,
    folder: TempDir,
}

impl Mailpit {
    pub const USERNAME: &str = "postmaster";
    pub const PASSWORD: &str = "secret-of-mailpit";

    /// Plain SMTP, with no sign-in.
    pub fn start() -> Self {
        Self::launch(tempfile::tempdir().expect("a folder"), &[])
    }

    /// Requires the sign-in, and `security`: `starttls` or `tls`.
    pub fn secured(security: &str) -> Self {
        let folder = tempfile::tempdir().expect("a folder");
        let own = rcgen::generate_simple_self_signed(["127.0.0.1".into()]).expect("a certificate");
        for (name, text) in [
            ("certificate", own.cert.pem()),
            ("key", own.signing_key.serialize_pem()),
            ("users", format!("{}:{}", Self::USERNAME, Self::PASSWORD)),
        ] {
            fs::write(folder.path().join(name), text).expect("a file");
        }
        let required = format!("--smtp-require-{security}");
        Self::launch(
            folder,
            &["--smtp-tls-cert=certificate", "--smtp-tls-key=key", "--smtp-auth-file=users", &required],
        )
    }

    fn launch(folder: TempDir, options: &[&str]) -> Self {
        let installed = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../target/tools/mailpit/bin/mailpit");
        let free = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").expect("a free port"));
        let [smtp, api] = free.map(|own| own.local_addr().expect("its address"));
        let server = Command::new(std::env::var_os("MAILPIT_BIN").unwrap_or(installed.into()))
            .args([format!("--smtp={smtp}"), format!("--listen={api}")])
            .args(["--database=mail.db", "--disable-version-check", "--smtp-disable-rdns", "--quiet"])
            .args(options)
            .current_dir(&folder)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn();
        let server = server.expect("Mailpit: run this through `scripts/with mailpit --`");
        let mailpit = Self { smtp, api, server, folder };
        let is_up = soon(|| [smtp, api].iter().all(|place| TcpStream::connect(place).is_ok()));
        assert!(is_up, "Mailpit did not start");
        mailpit
    }

    pub fn smtp_port(&self) -> u16 {
        self.smtp.port()
    }

    /// What a client must trust to reach a secured one.
    pub fn ca_pem(&self) -> String {
        fs::read_to_string(self.folder.path().join("certificate")).expect("a secured Mailpit")
    }

    /// All the mail so far, oldest first, once there is at least `count`.
    pub fn wait_for(&self, count: usize) -> Vec<Mail> {
        let list = || self.get("messages?limit=1000")["messages"].as_array().cloned().expect("a list");
        assert!(soon(|| list().len() >= count), "{count} mails were expected, and {} came", list().len());
        let text = |value: &Value| value.as_str().expect("a text").replace("\r\n", "\n");
        let read = |entry: &Value| {
            let mail = self.get(&format!("message/{}", text(&entry["ID"])));
            let to = mail["To"].as_array().into_iter().flatten().map(|to| text(&to["Address"]));
            Mail {
                message_id: text(&mail["MessageID"]),
                to: to.collect::<Vec<_>>().join(","),
                subject: text(&mail["Subject"]),
                text: text(&mail["Text"]),
                html: text(&mail["HTML"]),
            }
        };
        list().iter().rev().map(read).collect()
    }

    fn get(&self, path: &str) -> Value {
        let url = format!("http://{}/api/v1/{path}", self.api).parse().expect("an address");
        serde_json::from_str(&fetch(&url, "", None).expect("Mailpit's answer").body).expect("JSON")
    }
}

impl Drop for Mailpit {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}
