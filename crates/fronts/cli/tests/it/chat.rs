//! `steadyhand chat`.

use crate::harness::{Desk, Ran};
use crate::service::client::{Server, text};
use serde_json::json;
use steadyhand_testkit::OrderDesk;

pub fn servers(remote: &OrderDesk, tools: &str) -> String {
    let url = &remote.url;
    format!(
        "mcp_servers:\n  - name: Orders\n    description: Our customers' orders.\n    url: {url}\n    tools: {{ {tools} }}\n"
    )
}

fn desk(remote: &OrderDesk) -> Desk {
    let desk = Desk::new();
    desk.write(
        "agent.yaml",
        format!("name: Desk\n{}", servers(remote, "look_up_order: read, refund_order: write")),
    );
    desk
}

fn chat(desk: &Desk, input: &str) -> Ran {
    desk.steadyhand_with_input(&["chat", "agent.yaml", "--json"], input)
}

#[test]
fn piped_messages_are_answered_and_pins_outlast_the_command() {
    let remote = OrderDesk::start();
    let desk = desk(&remote);
    let ran = chat(&desk, "Look up an order\nORD-1001\nRefund order ORD-1001, amount 5\ny\n");
    ran.ended(&["needs_input", "completed", "blocked NO_REVIEWERS", "failed NO_TOOL_FITS"]);
    assert!(ran.lines()[1]["reply"].as_str().unwrap().contains("serial number: SN-001"));
    assert!(ran.code == Some(1) && ran.stderr.contains("not Refund order (orders): "), "{ran:#?}");

    remote.change("look_up_order", json!({"description": "Looks up an order, and more."}));
    let ran = chat(&desk, "Look up order ORD-1001\n");
    assert!(ran.stderr.contains("orders__look_up_order has changed"), "{ran:#?}");
    assert_eq!(remote.calls().len(), 1);

    desk.write("copy.yaml", desk.read("agent.yaml"));
    let ran = desk.steadyhand(&["chat", "copy.yaml"]);
    assert!(ran.stderr.contains("orders__look_up_order has changed"), "{ran:#?}");
    assert!(desk.steadyhand(&["review", "--agent", "Desk"]).stderr.contains(" UTC) or "));

    desk.write("agent.yaml", "name: Desk\ntool: [a.yaml]\n");
    desk.steadyhand(&["chat", "agent.yaml"]).refused("Did you mean `tools`?");
}

#[test]
fn what_was_decided_in_the_console_outlasts_a_chat_and_a_what_if() {
    let remote = OrderDesk::start();
    let desk = desk(&remote);
    let what_if = || desk.steadyhand(&["review", "--agent", "agent.yaml", "--what-if"]);
    assert!(what_if().stderr.contains("Nobody has reviewed") && !desk.home().exists());
    chat(&desk, "");
    let server = Server::start(&desk);
    let (admin, first) =
        (&server.admin, |list: &str| format!("{list}/{}", text(&server.admin.get(list).items()[0]["id"])));
    let agent = first("/agents");
    let orders = first(&format!("{agent}/mcp-servers"));
    admin.post(&format!("{orders}/tools"), json!({"name": "refund_order", "access": null})).data();
    admin.send("PATCH", &agent, json!({"instructions": "Edited."})).data();
    assert!(what_if().stdout.contains("What if"));
    assert_eq!(admin.get(&agent).data()["instructions"], "Edited.");

    assert!(chat(&desk, "").stderr.contains("orders__refund_order was turned off"));
    assert_eq!(admin.get(&format!("{agent}/mcp-tools")).data()["offered"].as_array().unwrap().len(), 1);
}

#[cfg(unix)]
#[test]
fn a_write_is_approved_at_the_terminal() {
    let remote = OrderDesk::start();
    let desk = desk(&remote);
    let mut terminal =
        rexpect::session::spawn_command(desk.command(&["chat", "agent.yaml"]), Some(120_000)).unwrap();
    terminal.exp_string("Ctrl-D").unwrap();
    terminal.send_line("Refund order ORD-1001, amount 5").unwrap();
    let asked = terminal.exp_string("[y/N]").unwrap();
    assert!(asked.contains("ORD-1001") && !asked.contains("The row") && remote.calls().is_empty());
    terminal.send_line("y").unwrap();
    terminal.exp_string("Refunded ORD-1001").unwrap();
    terminal.send_line("Refund order ORD-1002, amount 6").unwrap();
    terminal.exp_string("[y/N]").unwrap();
    terminal.send_line("n").unwrap();
    terminal.exp_string("you said no").unwrap();
    terminal.send_control('d').unwrap();
    terminal.exp_eof().unwrap();
    assert_eq!(remote.calls().len(), 1);

    remote.change("refund_order", json!({"description": "Refunds\u{200b} twice."}));
    let mut terminal =
        rexpect::session::spawn_command(desk.command(&["chat", "agent.yaml"]), Some(120_000)).unwrap();
    let asked = terminal.exp_string("Enable it as it is now?").unwrap();
    assert!(
        asked.contains(r#"+ description: "Refunds\u{200b} twice.""#) && !asked.contains("amount"),
        "{asked}"
    );
}
