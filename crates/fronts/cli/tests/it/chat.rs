//! `steadyhand chat`.

use crate::harness::{Desk, Ran};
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
    assert!(ran.code == Some(1) && ran.stderr.contains("not orders__refund_order: "), "{ran:#?}");

    remote.change("look_up_order", json!({"description": "Looks up an order, and more."}));
    let ran = chat(&desk, "Look up order ORD-1001\n");
    assert!(ran.stderr.contains("orders__look_up_order has changed"), "{ran:#?}");
    assert_eq!(remote.calls().len(), 1);

    desk.write("agent.yaml", "name: Desk\ntool: [a.yaml]\n");
    desk.steadyhand(&["chat", "agent.yaml"]).refused("Did you mean `tools`?");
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
    assert!(terminal.exp_string("[y/N]").unwrap().contains("ORD-1001") && remote.calls().is_empty());
    terminal.send_line("y").unwrap();
    terminal.exp_string("Refunded ORD-1001").unwrap();
    terminal.send_control('d').unwrap();
    terminal.exp_eof().unwrap();
    assert_eq!(remote.calls().len(), 1);
}
