//! An agent with no key looks an order up over MCP, files its claim in the portal, and mails the number.

use crate::chat::servers;
use crate::harness::Desk;
use crate::service::client::{Server, text};
use crate::service::conversations::Chat;
use serde_json::json;
use std::path::Path;
use steadyhand_demo::{HOST, PASSWORD, Portal, USERNAME, accepted_claims, tool_file};
use steadyhand_testkit::{Mailpit, OrderDesk};

const AGENT: &str = "name: Warranty desk
description: Handles warranty claims for our customers.
instructions: |
  When a customer reports a fault:
  1. Look up the order.
  2. File the warranty claim.
  3. Mail the claim number to the manager.
tools: [claim.yaml]
mail:
  recipients: [manager@example.com]
";

#[test]
fn an_order_is_looked_up_its_claim_filed_and_the_number_mailed() {
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let (portal, remote, mailpit) =
        (runtime.block_on(Portal::start(0)).unwrap(), OrderDesk::start(), Mailpit::start());
    let model =
        std::env::var("STEADYHAND_EMBEDDING_MODEL").expect("run this through `scripts/with embedding --`");
    let desk = Desk::new().with_env("STEADYHAND_EMBEDDING_MODEL", &model);
    let wanted = accepted_claims(2);
    for (number, details) in ["ORD-1", "ORD-2"].into_iter().zip(&wanted) {
        remote.stock(number, json!(details));
    }
    desk.store_credential(HOST, USERNAME, PASSWORD).write("claim.yaml", tool_file(&portal.named_url()));
    desk.write(
        "agent.yaml",
        format!("{AGENT}{}", servers(&remote, "look_up_order: read, refund_order: write")),
    );
    let mail = json!({"host": "127.0.0.1", "port": mailpit.smtp_port(), "security": "none", "from": "desk@example.com"});
    assert_eq!(desk.steadyhand(&["admin", "settings", &format!("mail={mail}")]).code, Some(0));

    let ran =
        desk.steadyhand_with_input(&["chat", "agent.yaml"], "Please file a warranty claim for order ORD-1\n");
    assert!(ran.code == Some(0) && ran.stdout.contains(&portal.claims()[0].number), "{ran:#?}");
    assert!(!ran.stderr.contains("Only words were compared"), "{ran:#?}");
    let screenshot = ran.stderr.lines().find_map(|line| line.trim().strip_prefix("screenshot: ")).unwrap();
    assert!(Path::new(screenshot).is_file());

    // The same agent, through the service.
    let server = Server::start(&desk);
    let agent = format!("/agents/{}", text(&server.admin.get("/agents").items()[0]["id"]));
    let mut chat = Chat::with(&server.admin, &agent);
    let request =
        "Look up order ORD-2, file its warranty claim, and mail the claim number to manager@example.com.";
    let nodes = chat.say(request, "completed")["map"]["nodes"].as_array().unwrap().clone();
    let kinds: Vec<&str> = nodes.iter().map(|node| text(&node["kind"])).collect();
    assert_eq!(kinds, ["user", "mcp", "computer_use", "mail", "agent"]);
    assert_eq!([&nodes[2]["fed_by"][0], &nodes[3]["fed_by"][0]], [&nodes[1]["line"], &nodes[2]["line"]]);
    server
        .admin
        .reaches(&format!("{agent}/computer-use/sessions/{}", text(&nodes[2]["session_id"])), "completed");

    chat.say("Mail outsider@example.org saying hello", "blocked RECIPIENT_NOT_ALLOWED");
    chat.say("Do not file a warranty claim for order ORD-1001", "failed NO_TOOL_FITS");
    assert!(text(&chat.say(request, "needs_input")["reply"]).contains("had been done"));
    chat.say("no", "cancelled CANCELLED");

    let (claims, mails) = (portal.claims(), mailpit.wait_for(2));
    assert_eq!(claims.iter().map(|claim| claim.details.clone()).collect::<Vec<_>>(), wanted);
    let sent: Vec<String> = mails.iter().map(|mail| format!("{} {}", mail.to, mail.text.trim())).collect();
    let numbers = claims.iter().map(|claim| format!("manager@example.com claim number: {}", claim.number));
    assert_eq!(sent, numbers.collect::<Vec<_>>());
    assert!(remote.calls().iter().all(|call| call["name"] == "look_up_order"));
}
