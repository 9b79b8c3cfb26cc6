//! Each person's own sign-in to an MCP server, at a real OAuth server.

use super::client::{Reply, Server, text};
use super::mcp_servers::Orders;
use crate::harness::Desk;
use serde_json::{Value, json};
use steadyhand_testkit::OrderDesk;

/// The path and query that her browser is sent back with.
fn sign_in(orders: &Orders, remote: &OrderDesk, login: &str) -> String {
    let departure = orders.owner.post(&format!("{}/connection", orders.path), json!({})).data();
    let back = remote.sign_in(text(&departure["authorization_url"]), login);
    back[back.find("/api/").unwrap()..].to_owned()
}

fn come_back(orders: &Orders, back: &str) -> Reply {
    orders.owner.clone().with("sec-fetch-site", "cross-site").raw("GET", back, Vec::new())
}

#[track_caller]
fn connect(orders: &Orders, remote: &OrderDesk, login: &str) {
    let reply = come_back(orders, &sign_in(orders, remote, login));
    assert_eq!(reply.status, 303, "{}", reply.text());
}

fn granted(orders: &Orders) -> Value {
    orders.owner.get(&format!("{}/mcp-servers", orders.agent)).data()[0]["granted"].take()
}

#[test]
fn each_person_has_her_own_tokens_which_are_renewed_and_widened() {
    let (desk, remote) = (Desk::new(), OrderDesk::with(json!({"oauth": true})));
    let server = Server::start(&desk);
    let mia = Orders::add(&server.person("mia", "maker"), &remote.url, json!({"auth": {"type": "oauth"}}));
    let admin = Orders { owner: server.admin.clone(), ..mia.clone() };
    let back = sign_in(&mia, &remote, "mia");
    come_back(&admin, &back).refused(422, "AUTH_REQUIRED");
    assert_eq!(come_back(&mia, &back).status, 303);
    come_back(&mia, &back).refused(422, "AUTH_REQUIRED");
    assert_eq!(granted(&mia), json!(["orders:read"]));
    mia.enable("look_up_order", "read");
    mia.enable("refund_order", "write");
    mia.look_up().data();
    admin.look_up().refused(422, "AUTH_REQUIRED");

    // The provider ends a grant whose refresh token is used twice.
    let tokens = |kind: &str| remote.ask(json!(["authority", "tokens", kind])).as_array().unwrap().clone();
    remote.ask(json!(["authority", "end", "access"]));
    std::thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(|| mia.look_up().data()))));
    assert_eq!(tokens("refresh").len(), 2);

    mia.refund(&mia.owner, |_| true).refused(422, "AUTH_REQUIRED");
    connect(&mia, &remote, "mia");
    assert_eq!(granted(&mia), json!(["orders:read", "orders:write"]));
    mia.refund(&mia.owner, |_| true).data();
    connect(&admin, &remote, "ada");
    admin.look_up().data();
    let users: Vec<Value> = remote.calls().iter().map(|call| call["user"].clone()).collect();
    assert_eq!(users, ["mia", "mia", "mia", "mia", "mia", "mia", "ada"]);

    let files =
        std::fs::read_dir(desk.home()).unwrap().filter_map(|file| std::fs::read(file.unwrap().path()).ok());
    let stored = String::from_utf8_lossy(&files.flatten().collect::<Vec<u8>>()).into_owned();
    assert!(stored.contains("look_up_order"));
    assert!(![tokens("access"), tokens("refresh")].concat().iter().any(|token| stored.contains(text(token))));

    mia.change(json!({"url": format!("{}2", remote.url)})).data();
    assert_eq!([granted(&mia), granted(&admin)], [Value::Null, Value::Null]);
}

#[test]
fn a_client_registered_by_hand_keeps_to_its_scopes_and_its_issuer() {
    let (desk, remote) = (Desk::new(), OrderDesk::with(json!({"oauth": true})));
    let server = Server::start(&desk);
    let mut auth = json!({"type": "oauth", "client_id": "by-hand", "scopes": ["orders:read"]});
    let settings = |auth: &Value| json!({"auth": auth, "secret": "secret+of:the%client"});
    let orders = Orders::add(&server.admin, &remote.url, settings(&auth));
    come_back(&orders, &sign_in(&orders, &remote, "ada").replace("iss=", "iss=x"))
        .refused(422, "AUTH_REQUIRED");
    connect(&orders, &remote, "ada");
    orders.enable("refund_order", "write");
    orders.refund(&server.admin, |_| true).refused(422, "AUTH_REQUIRED");
    connect(&orders, &remote, "ada");
    assert_eq!(granted(&orders), json!(["orders:read"]));
    for kind in ["access", "refresh"] {
        remote.ask(json!(["authority", "end", kind]));
    }
    assert_eq!(orders.offers()["withheld"][0][1]["code"], "AUTH_REQUIRED");
    assert_eq!(granted(&orders), Value::Null);

    let at = |path: &str| format!("{}/{path}", remote.issuer);
    auth["endpoints"] = json!({"authorization_url": at("auth"), "token_url": at("token")});
    orders.change(settings(&auth)).data();
    connect(&orders, &remote, "ada");
    assert_eq!(orders.offers()["offered"][0]["name"], "orders__refund_order");
    orders.owner.send("DELETE", &format!("{}/connection", orders.path), json!({})).data();
    assert_eq!(granted(&orders), Value::Null);
}
