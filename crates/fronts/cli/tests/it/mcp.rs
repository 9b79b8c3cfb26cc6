//! Tool files and step-by-step driving over MCP.

use crate::claims_site::{Book, Claims, filed, form};
use crate::harness::Desk;
use crate::mcp_client::Client;
use serde_json::{Value, json};
use std::path::Path;
use std::process::Command;
use steadyhand_testkit::{Response, Site};

const ALLOW: &[&str] = &["--allow", "127.0.0.1"];

fn fill_and_submit(serial: &str) -> Value {
    json!([
        {"do": "set", "target": "Serial number", "value": serial},
        {"do": "set", "target": "Amount", "value": 101},
        {"do": "click", "target": "Submit"},
    ])
}

/// The number at the start of the last line that has these words.
fn number_of(outline: &str, words: &str) -> u32 {
    let line = outline
        .lines()
        .rfind(|line| line.contains(words))
        .unwrap_or_else(|| panic!("{words} is not in {outline}"));
    line.rsplit(" | ")
        .find(|part| part.contains(words))
        .unwrap()
        .split_whitespace()
        .next()
        .unwrap()
        .parse()
        .unwrap()
}

#[test]
fn the_official_client_lists_and_calls_the_tools() {
    let claims = Claims::plain();
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../tests/mcp/client.mjs");
    let server = claims.desk.command(&["mcp", "tool.yaml", "--allow", "127.0.0.1"]);
    let mut node = Command::new("node");
    node.arg(script).arg(claims.site.url("/new")).arg(server.get_program()).args(server.get_args());
    node.current_dir(claims.desk.path(""))
        .envs(server.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let output = node.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let seen: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(seen["tools"], json!(["test_job", "begin", "observe", "act", "screenshot", "finish"]));
    assert_eq!(seen["statuses"], json!(["completed", "skipped", "completed"]));
    assert_eq!(
        (&seen["outputs"], &seen["picture"]),
        (&json!({"claim_number": "WC-1001"}), &json!("image/jpeg"))
    );
    assert_eq!(claims.book.sorted(), filed([1, 2]));
}

#[test]
fn a_client_mends_a_rejected_form_and_the_status_comes_from_the_site() {
    let claims = Claims::answering(|book, request| match request.field("serial") {
        Some("bad") => Response::html(form("/save", "<p class=error>That serial is not registered</p>")),
        Some("lost") => Response::html("Saved").status(500),
        _ => book.save(request),
    });
    let mut client = Client::start(&claims.desk, ALLOW);
    client.begin(&claims.site.url("/new"));
    assert!(client.act(fill_and_submit("bad")).contains("SITE_REJECTED"));
    let page = client.act(fill_and_submit("SN-001"));
    client.act(json!([{"do": "extract", "target": number_of(&page, "WC-1001"), "value": "answer"}]));
    let report = client.finish();
    assert_eq!(
        (&report["status"], &report["outputs"]["answer"]),
        (&json!("completed"), &json!("Claim number: WC-1001"))
    );

    client.begin(&claims.site.url("/new"));
    client.act(fill_and_submit("bad"));
    assert_eq!(client.finish()["status"], "failed");
    client.begin(&claims.site.url("/new"));
    assert!(client.act(fill_and_submit("lost")).contains(r#""status":"unknown""#));
    assert_eq!(claims.book.sorted(), filed([1]));
}

#[test]
fn a_reply_is_the_settled_change_and_a_large_page_stays_small() {
    let rows: String =
        (1..=5000).map(|row| format!("<tr><td>INV-{row}<td><a href='#{row}'>Open</a>")).collect();
    let page = format!(
        "<table><tr><th>Invoice<th>Link{rows}</table><p id=out>Idle</p>\
         <button onclick=\"fetch('/slow').then(async (reply) => out.textContent = await reply.text())\">Refresh</button>"
    );
    let slow = |_: &_| Response::text("Refreshed").after(std::time::Duration::from_millis(500));
    let site = Site::builder().page("/", page).route("/slow", slow).start();
    let desk = Desk::new();
    let mut client = Client::start(&desk, ALLOW);

    let first = client.begin(&site.url("/"));
    assert!(first.len() < 16_000 && first.contains("more not shown"), "{first}");
    assert!(client.text("observe", json!({"find": "INV-4321"})).contains("INV-4321"));
    assert!(client.act(json!([{"do": "click", "target": "Refresh"}])).contains("Refreshed"));
}

#[test]
fn a_number_whose_button_now_belongs_to_another_record_is_not_pressed() {
    let page = r#"<table><tr><th>Invoice<th>Action<tr><td id=a>INV-1<td><button onclick="fetch('/delete/' + a.innerText)">Delete</button></table>
        <button onclick="a.innerText = 'INV-2'">Sort</button>"#;
    let site = Site::builder().page("/", page).start();
    let desk = Desk::new();
    let mut client = Client::start(&desk, ALLOW);
    let delete = number_of(&client.begin(&site.url("/")), "Delete");

    let reply = client.act(json!([{"do": "click", "target": "Sort"}, {"do": "click", "target": delete}]));
    assert!(reply.contains("Stopped after 1 of 2") && reply.contains("TARGET_STALE"), "{reply}");
    assert!(site.requests().iter().all(|request| !request.path.starts_with("/delete")));
}

#[test]
fn going_in_circles_is_stopped_and_real_repetition_is_not() {
    let page = "<button>Next</button><button onclick=\"this.before(document.createElement('hr'), 'Line ' + ++n)\">Add line</button><script>n = 0</script>";
    let site = Site::builder().page("/", page).start();
    let desk = Desk::new();
    let mut client = Client::start(&desk, ALLOW);
    client.begin(&site.url("/"));
    let twelve = |name: &str| Value::from(vec![json!({"do": "click", "target": name}); 12]);

    assert!(client.act(twelve("Add line")).contains("Line 12"));
    assert!(client.act(twelve("Next")).contains("NO_PROGRESS"));
}

#[test]
fn a_typed_tool_takes_files_only_from_its_own_folder() {
    let page = form("/save", "")
        .replace("<form", "<form enctype=multipart/form-data")
        .replace("<button>", "<label>Photo <input type=file name=photo></label><button>");
    let claims = Claims::with_page(&page, Book::save);
    claims
        .desk
        .write("tool.yaml", claims.desk.read("tool.yaml").replace("outputs:", "  photo: file\noutputs:"));
    claims.desk.write("photo.png", "pixels").write(".private", "words");
    let outside = tempfile::NamedTempFile::new().unwrap();
    let mut client = Client::start(&claims.desk, &["tool.yaml"]);
    let mut file = |photo: &str| {
        client.text("test_job", json!({"serial_number": "SN-001", "amount": 101, "photo": photo}))
    };

    assert!(
        file(outside.path().to_str().unwrap()).contains("FILE_NOT_ALLOWED")
            && file(".private").contains("FILE_NOT_ALLOWED")
    );
    assert!(file("photo.png").contains("WC-1001"));
    assert_eq!(
        claims.site.posts("/save").iter().map(|post| &post.uploads[0].bytes[..]).collect::<Vec<_>>(),
        [b"pixels"]
    );
}

#[test]
fn a_shared_header_keeps_its_numbers_and_a_pages_own_button_does_not() {
    let page = |name: &str| {
        format!(
            r#"<nav aria-label="Main"><a href="/a">First</a> <a href="/b">Second</a></nav><button>Delete</button><h1>{name}</h1>"#
        )
    };
    let site = Site::builder().page("/a", page("Apples")).page("/b", page("Beans")).start();
    let desk = Desk::new();
    let mut client = Client::start(&desk, &["--allow", "127.0.0.1"]);
    let first = client.begin(&site.url("/a"));
    let number = |words: &str| {
        first
            .lines()
            .find(|line| line.contains(words))
            .unwrap()
            .split_whitespace()
            .next()
            .unwrap()
            .parse::<u32>()
            .unwrap()
    };
    let second = client.act(json!([{"do": "navigate", "value": "/b"}]));
    assert!(
        second.contains("Header as before") && second.contains("Beans") && !second.contains("First"),
        "{second}"
    );
    assert!(client.act(json!([{"do": "click", "target": number("Delete")}])).contains("TARGET_STALE"));
    assert!(client.act(json!([{"do": "click", "target": number("First")}])).contains("Apples"));
}
