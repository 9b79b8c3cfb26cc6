//! The MCP client against the official reference server and conformance suite.

use super::client::{ADMIN, Server, text};
use super::mcp_servers::Orders;
use crate::harness::Desk;
use serde_json::json;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

fn node() -> Command {
    Command::new(std::env::var("NODE22_BIN").expect("run this through `scripts/with node22 --`"))
}

fn peer(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../tests/mcp").join(name)
}

struct Reference(Child);

impl Reference {
    /// One of its tools shows its environment, so that is empty.
    fn start(port: &str) -> (Self, String) {
        let program = peer("node_modules/@modelcontextprotocol/server-everything/dist/index.js");
        let mut command = node();
        command.arg("--require").arg(peer("loopback.cjs")).arg(program).arg("streamableHttp");
        command.env_clear().envs([("PORT", port), ("SAY_PORT", "1")]);
        let mut own = Self(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        let mut lines = BufReader::new(own.0.stdout.as_mut().unwrap()).lines().map_while(Result::ok);
        let port = lines.find_map(|line| line.strip_prefix("port ").map(str::to_owned)).unwrap();
        (own, port)
    }
}

impl Drop for Reference {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn the_reference_server_is_called_and_a_lost_session_is_made_anew() {
    let (desk, (reference, port)) = (Desk::new(), Reference::start("0"));
    let server = Server::start(&desk);
    let remote = Orders::add(&server.admin, &format!("http://127.0.0.1:{port}/mcp"), json!({}));
    let tools = server.admin.get(&format!("{}/tools", remote.path)).items();
    assert!(tools.len() > 10 && tools.iter().all(|tool| tool["status"] == "off"), "{tools:?}");
    let call = |tool: &str, arguments| {
        remote.enable(tool, "read");
        remote.call(tool, arguments).data()
    };
    assert_eq!(call("echo", json!({"message": "Hello"}))["text"], "Echo: Hello");
    remote.call("echo", json!({"message": 7})).refused(422, "INVALID_INPUT");
    assert!(
        call("get-structured-content", json!({"location": "Chicago"}))["structured"]["humidity"].is_number()
    );
    assert!(text(&call("get-tiny-image", json!({}))["text"]).contains("[image/png, not shown]"));
    for (tool, arguments) in
        [("get-resource-links", json!({"count": 2})), ("get-resource-reference", json!({}))]
    {
        let result = call(tool, arguments);
        assert!(text(&result["text"]).contains("This is a plaintext resource"), "{result}");
    }

    drop(reference);
    let _again = Reference::start(&port);
    assert_eq!(remote.call("echo", json!({"message": "Again"})).data()["text"], "Echo: Again");
}

#[test]
fn the_client_passes_the_conformance_suite() {
    let desk = Desk::new();
    let server = Server::start(&desk);
    let mut suite = node();
    suite.arg(peer("conformance.mjs")).current_dir(desk.path(""));
    let output =
        suite.envs([("STEADYHAND_URL", server.url.as_str()), ("STEADYHAND_TOKEN", ADMIN)]).output().unwrap();
    let [results, details] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success(), "{details}\n{results}");
    assert_eq!(results.matches("passed ").count(), 46, "{results}");
}
