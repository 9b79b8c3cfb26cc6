//! The least of an MCP client: JSON-RPC lines to and from `steadyhand mcp`.

use crate::harness::Desk;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout};

pub struct Client {
    server: Child,
    replies: BufReader<ChildStdout>,
    /// All that the server has said.
    pub heard: String,
    last_id: u32,
}

impl Client {
    pub fn start(desk: &Desk, arguments: &[&str]) -> Self {
        let mut server = desk.spawn(&[&["mcp"], arguments].concat());
        let replies = BufReader::new(server.stdout.take().unwrap());
        let mut client = Self { server, replies, heard: String::new(), last_id: 0 };
        let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
        client.request("initialize", hello);
        client.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        client
    }

    fn send(&mut self, message: Value) {
        writeln!(self.server.stdin.as_ref().unwrap(), "{message}").unwrap();
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        self.send(json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}));
        let mut line = String::new();
        self.replies.read_line(&mut line).unwrap();
        self.heard += &line;
        serde_json::from_str::<Value>(&line).unwrap()["result"].take()
    }

    pub fn call(&mut self, tool: &str, arguments: Value) -> Value {
        self.request("tools/call", json!({"name": tool, "arguments": arguments}))
    }

    pub fn text(&mut self, tool: &str, arguments: Value) -> String {
        self.call(tool, arguments)["content"][0]["text"].as_str().unwrap().to_owned()
    }

    pub fn begin(&mut self, url: &str) -> String {
        self.text("begin", json!({"url": url}))
    }

    pub fn act(&mut self, actions: Value) -> String {
        self.text("act", json!({"actions": actions}))
    }

    pub fn finish(&mut self) -> Value {
        self.call("finish", json!({}))["structuredContent"].take()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        drop(self.server.stdin.take());
        self.server.wait().unwrap();
    }
}
