//! Roles, tokens and signing in.

use super::client::{Server, text};
use crate::harness::Desk;
use serde_json::json;
use std::io::{Read, Write};
use steadyhand_testkit::OpenIdProvider;

const ROLES: [&str; 4] = ["user", "reviewer", "maker", "administrator"];
const OPEN: [&str; 7] =
    ["/hooks/", "/worker", "/replica", "/sign-in", "/healthz", "/readyz", "/openapi.json"];

/// The least role and the scope, written apart from the server's own table.
fn needs(method: &str, path: &str) -> (&'static str, &'static str) {
    let has = |words: &[&str]| words.iter().any(|word| path.contains(word));
    match method {
        _ if has(&["/people", "/settings", "/audit"]) => ("administrator", "admin"),
        _ if has(&["/metrics"]) => ("administrator", "read"),
        _ if has(&["/webhooks"]) => ("reviewer", "account"),
        _ if has(&["/mcp-servers/{id}/connection", "/mcp/callback"]) => ("user", "account"),
        _ if has(&["/mcp-calls"]) => ("maker", "run"),
        "GET" if has(&["/mcp-servers/{id}/tools"]) => ("maker", "read"),
        _ if has(&["/tokens", "/keys"]) => ("user", "account"),
        "GET" if has(&["/versions", "/yaml", "/models", "/offers", "/templates"]) => ("maker", "read"),
        "GET" if has(&["/publication", "/exposure", "/triggers"]) => ("maker", "read"),
        "GET" => ("user", "read"),
        _ if has(&["/sign-out"]) => ("user", "read"),
        _ if has(&["/me/", "/credentials", "/saved-sign-ins", "/connection"]) => ("user", "account"),
        _ if has(&["/confirm", "/answer"]) => ("user", "review"),
        _ if has(&["/sessions", "/batches", "/conversations", "/uploads", "/check-sheet"]) => ("user", "run"),
        _ => ("maker", "author"),
    }
}

#[test]
fn every_route_admits_just_its_roles_and_scope() {
    let desk = Desk::new();
    let server = Server::start(&desk);
    let people = ROLES.map(|role| server.person(role, role));
    let scopes = ["read", "run", "review", "author", "account", "admin"];
    let token = |person: &super::client::Client, scopes: &[&str]| {
        server
            .stranger()
            .bearing(text(&person.post("/tokens", json!({"name": "test", "scopes": scopes})).data()["token"]))
    };
    let (by_role, by_scope) = (
        people.each_ref().map(|person| token(person, &scopes)),
        scopes.map(|scope| token(&people[3], &[scope])),
    );
    let document = server.stranger().get("/openapi.json").json();
    let mut tried = 0;
    for (template, methods) in document["paths"].as_object().unwrap().iter().filter(|(path, _)| {
        !OPEN.iter().any(|open| path.contains(open) && !path.contains("/people") && !path.contains("saved"))
    }) {
        let path: Vec<&str> =
            template.split('/').map(|part| if part.starts_with('{') { "absent" } else { part }).collect();
        for method in methods.as_object().unwrap().keys().map(|method| method.to_uppercase()) {
            // It is no JSON, so a call that is admitted changes nothing.
            let status =
                |client: &super::client::Client| client.raw(&method, &path.join("/"), b"?".into()).status;
            let (role, scope) = needs(&method, template);
            assert_eq!(status(&server.stranger()), 401, "{method} {template}");
            let least = ROLES.iter().position(|own| *own == role).unwrap();
            let callers = by_role.iter().enumerate().map(|(rank, client)| (client, rank >= least));
            for (client, is_admitted) in callers.chain(by_scope.iter().zip(scopes.map(|own| own == scope))) {
                let status = status(client);
                assert!(
                    if is_admitted { [200, 404, 422].contains(&status) } else { status == 403 },
                    "{method} {template}: {status}"
                );
            }
            tried += 1;
        }
    }
    assert!(tried > 60, "{tried}");
    by_scope[4].post("/tokens", json!({"name": "more", "scopes": ["admin"]})).refused(403, "FORBIDDEN");
}

#[test]
fn disabling_a_person_ends_her_sign_ins_tokens_and_stream() {
    let desk = Desk::new();
    let server = Server::start(&desk);
    let link = json!({"link": server.link.split_once('#').unwrap().1});
    let admin = server.signed_in(link.clone());
    server.stranger().post("/sign-in", link).refused(401, "UNAUTHENTICATED");
    let account = json!({"email": "Uma@Example.com", "password": "correct horse battery"});
    let new = json!({"email": account["email"], "password": account["password"], "role": "user"});
    admin.post("/people", new.clone()).data();
    admin.post("/people", new).refused(409, "CONFLICT");
    let uma = server.signed_in(account.clone());
    let token = server
        .stranger()
        .bearing(text(&uma.post("/tokens", json!({"name": "CI", "scopes": ["read"]})).data()["token"]));
    assert_eq!(token.get("/me").data()["email"], "uma@example.com");
    uma.send("PUT", "/me/password", json!({"current": "wrong", "password": "another long password"}))
        .refused(401, "UNAUTHENTICATED");
    let mut stream = uma.listen();

    assert_eq!(desk.steadyhand(&["admin", "change", "uma@example.com", "--disabled", "true"]).code, Some(0));
    server.stranger().post("/sign-in", account.clone()).refused(401, "UNAUTHENTICATED");
    assert!(!stream("data:").contains("data:"));
    desk.steadyhand(&["admin", "change", "uma@example.com", "--disabled", "false"]);
    for ended in [uma, token] {
        ended.get("/me").refused(401, "UNAUTHENTICATED");
    }
    server.signed_in(account).get("/me").data();
}

#[test]
fn floods_oversized_bodies_and_other_sites_are_refused() {
    let desk = Desk::new();
    let server = Server::start(&desk);
    let guess = |email: String| {
        server.stranger().post("/sign-in", json!({"email": email, "password": "a guess"})).status
    };
    assert_eq!([(); 6].map(|()| guess("uma@example.com".into())), [401, 401, 401, 401, 401, 429]);
    assert_eq!((0..40).filter(|number| guess(format!("{number}@example.com")) == 429).count(), 15);

    for path in ["/api/v1/sign-in", "/api/v1/agents", "/api/v1/uploads?name=a.csv"] {
        // The answer comes before any of the body has been sent.
        let mut socket = std::net::TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
        let token = super::client::ADMIN;
        write!(socket, "POST {path} HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {token}\r\nContent-Length: 99999999\r\n\r\n").unwrap();
        let mut head = [0; 12];
        socket.read_exact(&mut head).unwrap();
        assert_eq!(&head, b"HTTP/1.1 413");
    }

    let maker = server.person("mia", "maker");
    let from = |name: &str, value: &str| {
        maker.clone().with(name, value).post("/agents", json!({"name": "A"})).status
    };
    let statuses = [
        from("origin", "http://other.localhost"),
        from("origin", "null"),
        from("sec-fetch-site", "same-site"),
        from("origin", &server.url),
    ];
    assert_eq!(statuses, [403, 403, 403, 201]);
    maker.get("/nothing").refused(404, "NOT_FOUND");
    maker.send("DELETE", "/me", json!({})).refused(405, "INVALID_INPUT");
}

#[test]
fn an_openid_providers_roles_become_ours_at_each_sign_in() {
    let desk = Desk::new();
    let server = Server::start(&desk);
    let provider = OpenIdProvider::start(&format!("{}/api/v1/sign-in/openid/callback", server.url));
    let roles = json!({"Claims.Author": "maker", "Claims.Clerk": "user"});
    server.set(json!({"openid": {"issuer": provider.issuer, "client_id": provider.client_id, "roles": roles}, "openid_client_secret": provider.client_secret}));
    assert!(
        !format!("{}{}", server.admin.get("/settings").text(), server.admin.get("/audit").text())
            .contains(&provider.client_secret)
    );
    let sign_in = |login: &str| {
        let departure = server.stranger().get("/sign-in/openid?next=//other.localhost/x");
        let back = provider.sign_in(departure.headers["location"].to_str().unwrap(), login);
        let back = back.strip_prefix(&server.url).unwrap();
        server.stranger().raw("GET", back, Vec::new()).refused(401, "UNAUTHENTICATED");
        server.stranger().with("cookie", &departure.cookie("steadyhand-pending")).raw("GET", back, Vec::new())
    };
    let first = sign_in("ana+Claims.Clerk+Claims.Author+administrator");
    assert!(first.headers["location"].to_str().unwrap().starts_with(&format!("{}/", server.url)));
    let ana = server.stranger().with("cookie", &first.cookie("steadyhand"));
    assert_eq!(
        (&ana.get("/me").data()["role"], &ana.get("/me").data()["email"]),
        (&json!("maker"), &json!("ana@example.com"))
    );
    sign_in("ana+Claims.Clerk");
    assert_eq!(ana.get("/me").data()["role"], "user");
    sign_in("ana").refused(403, "FORBIDDEN");
    ana.get("/me").refused(401, "UNAUTHENTICATED");
}
