//! The console in a real browser. Each script in `tests/console` also runs axe-core on the pages that it
//! passes, and fails on any error that the browser logs, a breach of the content security policy included.

use crate::harness::Desk;
use crate::service::client::{Server, text};
use serde_json::json;
use std::path::Path;
use std::process::Command;
use steadyhand_demo::{PASSWORD, Portal, USERNAME, accepted_claims, claims_csv};

/// On a new server, with the first sign-in link as the first argument. Gives what the script printed.
fn play(script: &str, arguments: &[&str]) -> String {
    let desk = Desk::new();
    let server = Server::start(&desk);
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../tests/console").join(script);
    let output = Command::new("node").arg(script).arg(&server.link).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_clerk_goes_from_her_first_sign_in_to_downloaded_results() {
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let portal = runtime.block_on(Portal::start(0)).unwrap();
    let results = play("first-batch.mjs", &[&portal.named_url(), USERNAME, PASSWORD, &claims_csv(3)]);

    let claims = portal.claims();
    assert_eq!(claims.iter().map(|claim| claim.details.clone()).collect::<Vec<_>>(), accepted_claims(3));
    for claim in claims {
        let line = results.lines().find(|line| line.starts_with(&claim.details.serial_number)).unwrap();
        assert!(line.contains(&format!(",{},completed,", claim.number)), "{results}");
    }
}

#[test]
fn the_guided_demo_runs_and_every_page_is_accessible() {
    play("every-page.mjs", &[]);
}

#[test]
fn runs_are_supervised_and_markup_is_shown_as_text() {
    play("supervision.mjs", &[]);
}

#[cfg(feature = "full")]
#[test]
fn an_mcp_server_is_added_connected_and_reviewed() {
    play("mcp-servers.mjs", &[]);
}

#[cfg(feature = "full")]
#[test]
fn an_agent_is_instructed_tested_and_followed_in_activity() {
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let portal = runtime.block_on(Portal::start(0)).unwrap();
    let (tool, order) =
        (steadyhand_demo::tool_file(&portal.named_url()), json!(accepted_claims(1)[0]).to_string());
    play("agent.mjs", &[&tool, steadyhand_demo::HOST, USERNAME, PASSWORD, &order]);
    assert_eq!(portal.claims().len(), 1);
}

#[test]
fn teaching_is_refused_where_the_screen_may_be_another_computers() {
    let desk = Desk::new();
    let server = Server::start(&desk);
    assert_eq!(server.admin.get("/offers").data()["teach"], true);

    server.set(json!({"public_url": "https://steadyhand.invalid"}));
    assert_eq!(server.admin.get("/offers").data()["teach"], false);
    let agent = server.admin.post("/agents", json!({"name": "Claims"})).data();
    let lesson = json!({"name": "File claim", "url": server.url});
    assert_eq!(server.admin.post(&format!("/agents/{}/teach", text(&agent["id"])), lesson).status, 403);
}

#[tokio::test]
async fn an_unchanged_file_is_not_sent_again() {
    let desk = Desk::new();
    let server = Server::start(&desk);
    let http = reqwest::Client::builder().no_proxy().build().unwrap();
    let get = |path: &str| http.get(format!("{}{path}", server.url));

    let first = get("/assets/main.js").send().await.unwrap();
    let again =
        get("/assets/main.js").header("if-none-match", &first.headers()["etag"]).send().await.unwrap();
    let missing = get("/assets/missing.js").send().await.unwrap();
    assert_eq!([first, again, missing].map(|reply| reply.status().as_u16()), [200, 304, 404]);
}
