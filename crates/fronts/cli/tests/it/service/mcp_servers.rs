//! An agent's MCP tools, judged by the calls that a real server took.

use super::client::{Client, Reply, Server, eventually, text};
use crate::harness::Desk;
use serde_json::{Value, json};
use steadyhand_testkit::OrderDesk;

/// An MCP server named Orders, as one of an agent's.
#[derive(Clone)]
pub struct Orders {
    pub owner: Client,
    pub agent: String,
    pub path: String,
}

impl Orders {
    /// In an agent of its own.
    #[track_caller]
    pub fn add(owner: &Client, url: &str, more: Value) -> Self {
        Self::add_to(
            owner,
            &owner.post("/agents", json!({"name": "Claims desk"})).path_in("/agents"),
            url,
            more,
        )
    }

    /// `agent` is its path.
    #[track_caller]
    pub fn add_to(owner: &Client, agent: &str, url: &str, more: Value) -> Self {
        let mut new = json!({"name": "Orders", "description": "Our customers' orders.", "url": url});
        new.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        let servers = format!("{agent}/mcp-servers");
        Self {
            owner: owner.clone(),
            agent: agent.to_owned(),
            path: owner.post(&servers, new).path_in(&servers),
        }
    }

    #[track_caller]
    pub fn tool(&self, name: &str) -> Value {
        self.owner
            .get(&format!("{}/tools", self.path))
            .items()
            .into_iter()
            .find(|tool| tool["name"] == name)
            .unwrap()
    }

    pub fn pin(&self, change: Value) -> Reply {
        self.owner.post(&format!("{}/tools", self.path), change)
    }

    #[track_caller]
    pub fn enable(&self, name: &str, access: &str) {
        self.pin(json!({"name": name, "access": access, "digest": self.tool(name)["digest"]})).data();
    }

    pub fn change(&self, change: Value) -> Reply {
        self.owner.send("PATCH", &self.path, change)
    }

    #[track_caller]
    pub fn offers(&self) -> Value {
        self.owner.get(&format!("{}/mcp-tools", self.agent)).data()
    }

    pub fn call(&self, tool: &str, arguments: Value) -> Reply {
        let call = json!({"name": format!("orders__{tool}"), "arguments": arguments});
        self.owner.post(&format!("{}/mcp-calls", self.agent), call)
    }

    pub fn look_up(&self) -> Reply {
        self.call("look_up_order", json!({"order_number": "ORD-1001"}))
    }

    /// Asks for a refund, which `reviewer` answers once she has seen its review.
    pub fn refund(&self, reviewer: &Client, decide: impl FnOnce(&Value) -> bool) -> Reply {
        let own = self.clone();
        let arguments = json!({"order_number": "ORD-1001", "amount": 40.5});
        let calling = std::thread::spawn(move || own.call("refund_order", arguments));
        let review =
            eventually(|| reviewer.get("/reviews?status=pending").items().pop().ok_or("no review".into()));
        reviewer
            .post(&format!("/reviews/{}/answer", text(&review["id"])), json!({"confirmed": decide(&review)}))
            .data();
        calling.join().unwrap()
    }
}

/// The `outcome` of each call in the audit log.
fn outcomes(server: &Server) -> Vec<String> {
    let entries = server.admin.get("/audit?limit=1000").items();
    let calls = entries.iter().filter(|entry| entry["action"] == "mcp.called");
    calls.map(|entry| text(&entry["details"]["outcome"]).to_owned()).collect()
}

#[test]
fn a_tool_is_off_until_enabled_and_withheld_once_any_part_changes() {
    let (desk, remote) = (Desk::new(), OrderDesk::with(json!({"pages": true})));
    let server = Server::start(&desk);
    let orders = Orders::add(&server.person("mia", "maker"), &remote.url, json!({}));
    assert_eq!(orders.offers(), json!({"offered": [], "withheld": []}));
    orders.look_up().refused(422, "MCP_NOT_ALLOWED");
    orders.enable("look_up_order", "read");
    orders.enable("get_invoice", "read");
    assert_eq!(orders.offers()["offered"][0]["name"], "orders__look_up_order");
    assert_eq!(orders.look_up().data()["structured"]["serial_number"], "SN-001");
    let invoice = orders.call("get_invoice", json!({"order_number": "ORD-1001"})).data();
    assert!(text(&invoice["text"]).contains("Invoice for ORD-1001"), "{invoice}");
    assert_eq!(orders.call("look_up_order", json!({"order_number": "ORD-9"})).data()["is_error"], true);
    assert_eq!(outcomes(&server), ["MCP_NOT_ALLOWED", "done", "done", "error"]);

    for parts in [
        json!({"description": "Reworded."}),
        json!({"inputSchema": {"type": "object", "description": "Reworded."}}),
        json!({"title": "Reworded."}),
        json!({"outputSchema": {"type": "object", "description": "Reworded."}}),
        json!({"annotations": {"title": "Reworded."}}),
    ] {
        let read = orders.tool("look_up_order")["digest"].take();
        remote.change("look_up_order", parts);
        let offers = orders.offers();
        assert_eq!(offers["withheld"][0][1]["code"], "TOOL_CHANGED");
        assert!(!offers.to_string().contains("Reworded"), "{offers}");
        orders.look_up().refused(422, "TOOL_CHANGED");
        orders
            .pin(json!({"name": "look_up_order", "access": "read", "digest": read}))
            .refused(422, "TOOL_CHANGED");
        let shown = orders.tool("look_up_order");
        assert!(shown["status"] == "changed" && shown["served"] != shown["pin"]["definition"], "{shown}");
        orders.enable("look_up_order", "read");
    }
    assert_eq!(remote.calls().len(), 3);
    orders.look_up().data();
    remote.change("look_up_order", json!({"outputSchema": {"type": "object", "required": ["customer"]}}));
    orders.enable("look_up_order", "read");
    orders.look_up().refused(422, "MCP_FAILED");
    Orders { owner: server.person("max", "maker"), ..orders }.look_up().refused(404, "NOT_FOUND");
}

#[test]
fn a_write_waits_for_its_reviewer_and_is_sent_once() {
    let (desk, remote) = (Desk::new(), OrderDesk::start());
    let server = Server::start(&desk);
    let rita = server.person("rita", "reviewer");
    let orders = Orders::add(&server.admin, &remote.url, json!({"reviewers": ["Rita@example.com"]}));
    orders.enable("refund_order", "write");
    orders
        .call("refund_order", json!({"order_number": "ORD-1001", "amount": -1}))
        .refused(422, "INVALID_INPUT");
    orders.refund(&rita, |_| false).refused(422, "REVIEW_DECLINED");
    let reworded = |_: &Value| {
        remote.change("refund_order", json!({"description": "Reworded."}));
        orders.enable("refund_order", "write");
        true
    };
    orders.refund(&rita, reworded).refused(422, "TOOL_CHANGED");
    let done = orders.refund(&rita, |review| {
        let fields =
            json!([{"name": "order_number", "value": "ORD-1001"}, {"name": "amount", "value": "40.5"}]);
        assert_eq!(review["question"]["fields"], fields);
        remote.calls().is_empty()
    });
    assert_eq!(done.data()["text"], "Refunded ORD-1001.");

    remote.ask(json!(["answer", "refund_order", "hang up"]));
    orders.refund(&rita, |_| true).refused(422, "OUTCOME_UNKNOWN");
    assert_eq!(remote.calls().len(), 2);
    assert_eq!(
        outcomes(&server),
        ["INVALID_INPUT", "REVIEW_DECLINED", "TOOL_CHANGED", "done", "OUTCOME_UNKNOWN"]
    );
    assert!(!server.admin.get("/audit?limit=1000").text().contains("ORD-1001"));
}

#[test]
fn allow_all_pins_newcomers_as_writes_and_the_administrator_has_the_last_word() {
    let (desk, remote) = (Desk::new(), OrderDesk::start());
    let server = Server::start(&desk);
    let orders = Orders::add(&server.admin, &remote.url, json!({"allow_all": true}));
    let offered = || -> Vec<String> {
        let offers = orders.offers()["offered"].take();
        offers
            .as_array()
            .unwrap()
            .iter()
            .map(|offer| format!("{} {}", text(&offer["name"]), offer["is_write"]))
            .collect()
    };
    orders.enable("look_up_order", "read");
    orders.pin(json!({"name": "get_invoice", "access": null})).data();
    remote.change("unusable", json!({"inputSchema": {"type": "object", "$ref": "urn:elsewhere"}}));
    assert_eq!(offered(), ["orders__refund_order true", "orders__look_up_order false"]);
    remote.change("refund_order", json!({"description": "Reworded."}));
    assert_eq!(offered(), ["orders__look_up_order false"]);
    assert_eq!(orders.change(json!({"allow_all": false})).data()["pins"].as_array().unwrap().len(), 1);

    let servers = format!("{}/mcp-servers", orders.agent);
    let add = |name: &str| {
        server.admin.post(&servers, json!({"name": name, "description": "More.", "url": remote.url}))
    };
    add("ORDERS!").refused(409, "CONFLICT");
    let rules = |rules: Value| server.set(json!({"policy": {"mcp": rules}}));
    rules(json!({"blocks": [{"server": remote.url, "tool": "look_up_order"}]}));
    orders.look_up().refused(422, "MCP_NOT_ALLOWED");
    assert_eq!(orders.tool("look_up_order")["status"], "blocked");
    rules(
        json!({"blocks": [], "patterns": [{"pattern": remote.url, "allow": false}, {"pattern": "*", "allow": true}]}),
    );
    orders.look_up().refused(422, "MCP_NOT_ALLOWED");
    add("Second").refused(422, "MCP_NOT_ALLOWED");
    assert!(offered().is_empty() && remote.calls().is_empty());
    rules(json!({"patterns": [{"pattern": "http://127.0.0.1/*", "allow": true}]}));
    orders.look_up().data();
    server.admin.send("DELETE", &orders.agent, json!({})).refused(409, "CONFLICT");
}

#[test]
fn a_key_goes_only_to_its_server_and_results_are_bounded() {
    const KEY: &str = "key-of-the-order-desk";
    let (desk, remote) = (Desk::new(), OrderDesk::with(json!({"key": KEY})));
    let server = Server::start(&desk);
    let header =
        json!({"auth": {"type": "header", "name": "X-Api-Key"}, "secret": "wrong", "timeout_seconds": 1});
    let orders = Orders::add(&server.admin, &remote.url, header);
    server.admin.get(&format!("{}/tools", orders.path)).refused(422, "AUTH_REQUIRED");
    orders.change(json!({"secret": KEY})).data();
    orders.enable("look_up_order", "read");
    orders.change(json!({"url": format!("{}2", remote.url)})).refused(422, "INVALID_INPUT");

    let answer = |result: Value| remote.ask(json!(["answer", "look_up_order", result]));
    answer(json!("never"));
    assert!(text(&orders.look_up().refused(422, "MCP_FAILED")["message"]).contains("within 1s"));
    orders
        .change(json!({"auth": {"type": "query", "name": "key"}, "secret": KEY, "timeout_seconds": 60}))
        .data();
    answer(json!("hang up"));
    assert!(!orders.look_up().refused(422, "MCP_FAILED").to_string().contains(KEY));
    let words = |text: String| json!({"content": [{"type": "text", "text": text}]});
    answer(words(format!("You sent {KEY}. {}", "é".repeat(50_000))));
    let long = orders.look_up().data();
    assert!(
        text(&long["text"]).starts_with("You sent [hidden].")
            && text(&long["text"]).ends_with("[cut at 64 KiB]")
    );
    answer(words("x".repeat(5 << 20)));
    orders.look_up().refused(422, "MCP_FAILED");
    orders.change(json!({"calls_per_minute": 1})).data();
    answer(Value::Null);
    // A minute may end between two of them.
    assert!((0..3).any(|_| orders.look_up().status == 429));
    for shown in [format!("{}/mcp-servers", orders.agent), "/audit".to_owned()] {
        assert!(!server.admin.get(&shown).text().contains(KEY));
    }
}
