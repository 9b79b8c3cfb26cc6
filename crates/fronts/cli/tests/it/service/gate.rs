//! A dry run must say what a live run then does.

use super::client::{Server, text};
use crate::harness::Desk;
use serde_json::{Value, json};
use steadyhand_testkit::{Response, Site};

const PAGE: &str = r#"<h1>Order</h1><p>Total: 12</p><a href="/file" download>Invoice</a><button type="button">More</button>
    <form method="post" action="/save" enctype="multipart/form-data"><label>Note <input name="note"></label>
    <label>Size <select name="size"><option>S<option>L</select></label><label>Receipt <input type="file" name="receipt"></label>
    <button>Save</button></form><div style="height:3000px"></div>"#;
const STEPS: &str = "Enter {note} in Note. Press Tab. Choose \"L\" in Size. Attach {receipt} in Receipt. Click More. Wait 1 second. \
                     Read the Total as total. Download the Invoice. Scroll to the bottom. Click Save.";
/// No surface launches an app, and the reader never asks for a screenshot, so other tests have those two.
const KINDS: [&str; 12] = [
    "navigate", "type", "key", "select", "upload", "click", "wait", "extract", "download", "scroll",
    "submit", "finish",
];

fn site() -> Site {
    let file =
        |_: &_| Response::text("due").header("content-disposition", "attachment; filename=invoice.txt");
    Site::builder()
        .page("/", PAGE)
        .page("/save", "<h1>Thank you</h1><p>Saved.</p>")
        .route("/file", file)
        .start()
}

fn tool(site: &Site, guardrails: Value) -> Value {
    json!({
        "name": "Order",
        "description": "Places an order in the shop and reads its total.",
        "instructions": format!("Open {}. {STEPS}", site.url("/")),
        "inputs": {"note": "text", "receipt": "file"},
        "outputs": {"total": "text", "invoice": "file"},
        "guardrails": guardrails,
    })
}

#[test]
fn for_every_kind_the_dry_runs_verdict_is_the_live_traces() {
    let (site, desk) = (site(), Desk::new());
    let server = Server::start(&desk);
    let admin = &server.admin;
    let inputs = json!({"note": "rush", "receipt": admin.upload("till.txt", "paid")});
    let blocking = KINDS.map(|kind| (json!({"blocked_actions": [kind]}), vec![kind]));
    for (guardrails, kinds) in [json!({}), json!({"require_confirmation": KINDS})]
        .map(|all| (all, KINDS.to_vec()))
        .into_iter()
        .chain(blocking)
    {
        let made = admin.make(tool(&site, guardrails));
        let path = admin.post(&made.runs, json!({"tool_id": made.id, "inputs": inputs})).path_in(&made.runs);
        let run = super::client::eventually(|| match admin.get(&path).data() {
            run if !run["ended_at"].is_null() => Ok(run),
            run if run["status"] == "needs_input" => {
                Err(admin.post(&format!("{path}/confirm"), json!({"confirmed": true})).text())
            }
            run => Err(run.to_string()),
        });
        for kind in kinds {
            let action = json!({"kind": kind, "url": site.url("/")});
            let dry = admin
                .post(&format!("{}/dry-run", made.path), json!({"action": action, "dispatch": false}))
                .data();
            let steps = run["steps"].as_array().unwrap();
            // A job that may not finish is stopped before it files, so there the deny is on the press.
            let is_its = |step: &&Value| {
                if dry["decision"] == "deny" { step["verdict"] == "deny" } else { step["kind"] == kind }
            };
            let live = steps.iter().find(is_its).unwrap_or_else(|| panic!("no {kind} in {run:#}"));
            let verdict = text(&live["verdict"]).replace("confirmed", "require_confirmation");
            assert_eq!(
                (text(&dry["decision"]), &dry["code"], &dry["message"]),
                (&*verdict, &live["error"]["code"], &live["error"]["message"]),
                "{kind}"
            );
        }
        if run["status"] == "completed" {
            assert_eq!(admin.get(&format!("{path}/outputs/invoice")).text(), "due");
        }
    }
    assert_eq!(site.posts("/save").len(), 2);
}

#[test]
fn a_dry_run_dispatches_only_an_allowed_action_and_only_once() {
    let (site, desk) = (site(), Desk::new());
    let server = Server::start(&desk);
    let made = server.admin.make(tool(&site, json!({"step_budget": 1, "require_confirmation": ["key"]})));
    let dry = |action| server.admin.post(&format!("{}/dry-run", made.path), json!({"action": action})).data();
    for (action, decision, code) in [
        (
            json!({"kind": "navigate", "url": site.url_on("other.localhost", "/")}),
            "deny",
            json!("DOMAIN_NOT_ALLOWED"),
        ),
        (json!({"kind": "navigate", "url": "file:///"}), "deny", json!("DOMAIN_NOT_ALLOWED")),
        (json!({"kind": "launch", "app": "Calculator"}), "deny", json!("APP_NOT_ALLOWED")),
        (json!({"kind": "key", "text": "Enter", "url": site.url("/")}), "require_confirmation", json!(null)),
    ] {
        let result = dry(action);
        assert_eq!(
            (text(&result["decision"]), &result["code"], &result["dispatched"]),
            (decision, &code, &json!(false))
        );
    }
    assert!(site.requests().is_empty());
    let run = dry(json!({"kind": "navigate", "url": site.url("/")}))["session"].take();
    assert_eq!(
        (&run["status"], &run["test"], site.requests_to("/").len()),
        (&json!("completed"), &json!(true), 1)
    );
    let shot = dry(json!({"kind": "screenshot", "url": site.url("/")}))["session"]["steps"][1].take();
    assert_eq!((text(&shot["kind"]), text(&shot["verdict"])), ("screenshot", "allow"));
    let read = dry(json!({"kind": "extract", "url": site.url("/"), "target": "size"}));
    assert_eq!(read["session"]["outputs"], json!({"text": "S"}));
}
