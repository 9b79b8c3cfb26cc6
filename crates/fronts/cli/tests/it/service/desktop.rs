//! A desktop app on a registered machine, under the server's gate.

use super::client::Server;
use super::workers::{Registered, Worker};
use crate::desktop::stockroom::{STEPS, stock, stockroom};
use crate::harness::Desk;
use serde_json::{Value, json};

#[test]
fn an_app_is_worked_on_a_machine_and_never_on_the_server() {
    let (here, there) = (Desk::new(), stockroom("", ""));
    let server = Server::start(&here);
    let (admin, machine) = (&server.admin, Registered::enabled(&server.admin, "machines", "Stores"));
    let _worker = Worker::start(&there, &machine.token, &["--server", &server.url]);
    let start = |machine: &str, apps: Value| {
        let tool = admin.make(json!({
            "name": "Add a part", "description": "Adds a part to the stock.", "instructions": STEPS,
            "inputs": {"part_number": "text"}, "machine": machine, "access": {"apps": apps},
            "guardrails": {"require_confirmation": ["submit"]},
        }));
        admin
            .post(&tool.runs, json!({"tool_id": tool.id, "inputs": {"part_number": "A-1"}}))
            .path_in(&tool.runs)
    };
    let refusal = admin.reaches(&start("builtin", json!([])), "blocked APP_NOT_ALLOWED")["error"].take();
    assert!(refusal["message"].to_string().contains("steadyhand worker"), "{refusal}");
    admin.reaches(&start("Stores", json!(["Mousepad"])), "blocked APP_NOT_ALLOWED");

    let run = start("Stores", json!([]));
    admin.reaches(&run, "needs_input");
    assert!(stock(&there).is_empty());
    admin.post(&format!("{run}/confirm"), json!({"confirmed": true})).data();
    admin.reaches(&run, "completed");
    assert_eq!(stock(&there), [json!(["A-1", "", 0, "North", false])]);
}
