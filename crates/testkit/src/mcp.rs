//! A real MCP server on the official SDK, whose tools a test can change.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use parking_lot::Mutex;
use serde_json::{Value, json};

/// Serves `look_up_order`, `refund_order` and `get_invoice`, which take an `order_number`, and knows
/// the order ORD-1001. It stops on drop.
pub struct OrderDesk {
    pub url: String,
    /// Of its OAuth server, if it has one.
    pub issuer: String,
    server: Mutex<(Child, BufReader<ChildStdout>)>,
}

fn next(output: &mut BufReader<ChildStdout>) -> Value {
    let line = output.lines().map_while(Result::ok).next();
    let line = line.expect("the order desk: run this through `scripts/with packages --`");
    serde_json::from_str(&line).expect("JSON")
}

impl OrderDesk {
    pub fn start() -> Self {
        Self::with(json!({}))
    }

    /// The options are those of `tests/mcp/orders.mjs`.
    pub fn with(options: Value) -> Self {
        let server = Command::new("node")
            .arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/mcp/serve.mjs"))
            .arg(options.to_string())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn();
        let mut server = server.expect("node");
        let mut output = BufReader::new(server.stdout.take().expect("its output"));
        let about = next(&mut output);
        let [url, issuer] = ["url", "issuer"].map(|name| about[name].as_str().unwrap_or_default().to_owned());
        Self { url, issuer, server: Mutex::new((server, output)) }
    }

    /// Replaces these parts of a tool's definition, such as `description`. A new name adds a tool.
    pub fn change(&self, tool: &str, parts: Value) {
        self.ask(json!(["change", tool, parts]));
    }

    /// What `look_up_order` gives for this number.
    pub fn stock(&self, number: &str, order: Value) {
        self.ask(json!(["stock", number, order]));
    }

    /// The `name`, `arguments` and `user` of each call that it has taken.
    pub fn calls(&self) -> Vec<Value> {
        self.ask(json!(["calls"])).as_array().expect("a list").clone()
    }

    /// A method of the script, then its arguments.
    pub fn ask(&self, line: Value) -> Value {
        let (server, output) = &mut *self.server.lock();
        writeln!(server.stdin.as_mut().expect("its input"), "{line}").expect("the order desk");
        next(output)
    }

    /// Signs in and consents at its OAuth server, and gives the address that the browser is sent back to.
    pub fn sign_in(&self, authorize_url: &str, login: &str) -> String {
        crate::openid::sign_in_at(&self.issuer, authorize_url, login)
    }
}

impl Drop for OrderDesk {
    fn drop(&mut self) {
        let server = &mut self.server.get_mut().0;
        let _ = server.kill().and_then(|()| server.wait());
    }
}
