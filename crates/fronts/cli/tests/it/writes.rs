//! Blocked, confirmed and rehearsed writes, on sites that also read by POST.

use crate::claims_site::{Book, Claims, DECLARATIONS, FIELDS, ONE_ROW, filed, form, sheet};
use serde_json::json;
use steadyhand_testkit::{Response, Site};

pub const CONFIRM: &str = "guardrails:\n  require_confirmation: [submit]\n";

/// Choosing a country posts the whole form back, to the address that also saves it.
pub fn postback() -> Claims {
    let page = |country: &str, serial: &str| {
        let regions = if country.is_empty() { "" } else { "<option>Bavaria" };
        format!(
            r#"<form method="post" action="/save"><input type="hidden" name="__EVENTTARGET">
            <input type="hidden" name="__VIEWSTATE" value="{}"><label>Serial number <input name="serial" value="{serial}"></label>
            <label>Country <select name="country" onchange="this.form.__EVENTTARGET.value = 'country'; this.form.submit()">
            <option>{country}<option>France<option>Germany</select></label>
            <label>Region <select name="region"><option>{regions}</select></label>
            <label>Amount <input name="amount"></label><input type="submit" name="go" value="Submit"></form>"#,
            fastrand::u64(..)
        )
    };
    let claims = Claims::with_page(&page("", ""), move |book, request| match request.field("go") {
        Some(_) if request.field("region") == Some("Bavaria") => book.save(request),
        _ => Response::html(
            page(request.field("country").unwrap(), request.field("serial").unwrap())
                .replace("<option>Germany</", "</"),
        ),
    });
    let steps = claims.steps().replace("Fill in the form.", "Enter {serial_number} in Serial number. Choose Germany in Country. Choose Bavaria in Region. Enter {amount} in Amount.");
    claims.desk.tool(&steps, DECLARATIONS);
    claims
}

/// The form is drawn from a query, and saved by a mutation to the same address.
pub fn graphql() -> Claims {
    let page = format!(
        r#"<div id="app"></div><p id="out" role="status"></p><script>
        const ask = async (operationName, query, variables) => (await fetch('/save', {{method: 'POST',
          headers: {{'content-type': 'application/json'}}, body: JSON.stringify({{operationName, query, ...variables}})}})).json();
        ask('Me', 'query Me {{ me {{ name }} }}').then(() => {{
          app.innerHTML = `<form id="f">{FIELDS}<button>Submit</button></form>`;
          f.onsubmit = async (event) => {{ event.preventDefault();
            const saved = await ask('File', 'mutation File {{ file {{ id }} }}', Object.fromEntries(new FormData(f)));
            await ask('Me', 'query Me {{ me {{ name }} }}');
            out.textContent = `Claim ${{saved.id}} was created`; }} }});</script>"#
    );
    Claims::with_page(&page, |book, request| {
        Response::json(if request.field("operationName") == Some("File") {
            json!({"id": book.add(request)})
        } else {
            json!({})
        })
    })
}

/// Three pages, each posted; only the last files the claim.
pub fn wizard() -> Claims {
    let page = |action: &str, fields: String, button: &str| {
        format!(r#"<form method="post" action="{action}">{fields}<button>{button}</button></form>"#)
    };
    let hidden = |name: &str, value: Option<&str>| {
        format!(r#"<input type="hidden" name="{name}" value="{}">"#, value.unwrap())
    };
    let builder = Site::builder()
        .page(
            "/new",
            page("/step1", r#"<label>Serial number <input name="serial"></label>"#.to_owned(), "Next"),
        )
        .route("/step1", move |request| {
            Response::html(page(
                "/step2",
                hidden("serial", request.field("serial")) + r#"<label>Amount <input name="amount"></label>"#,
                "Next",
            ))
        })
        .route("/step2", move |request| match request.field("amount") {
            Some("666") => Response::html("<p role=alert class=error>That amount is not allowed</p>"),
            amount => Response::html(page(
                "/save",
                hidden("serial", request.field("serial")) + &hidden("amount", amount) + "<h1>Review</h1>",
                "Submit",
            )),
        });
    let claims = Claims::on(builder, Book::save);
    let steps = claims.steps().replace(
        "Fill in the form.",
        "Enter the serial number and click Next. Enter the amount and click Next.",
    );
    claims.desk.tool(&steps, DECLARATIONS);
    claims
}

pub fn append(claims: &Claims, more: &str) {
    claims.desk.write("tool.yaml", claims.desk.read("tool.yaml") + more);
}

#[test]
fn sites_that_read_by_post_need_no_set_up() {
    for claims in [postback(), graphql(), wizard()] {
        claims.desk.write("rows.csv", sheet([1, 2])).run_rows(&[]).ended(&["completed"; 2]);
        claims.desk.run_rows(&[]).ended(&["skipped"; 2]);
        assert_eq!(claims.book.sorted(), filed([1, 2]));
    }
}

#[test]
fn a_stop_part_way_through_a_wizard_is_unknown() {
    let claims = wizard();
    claims
        .desk
        .run(&["--input", "serial_number=SN-001", "--input", "amount=666"])
        .ended(&["unknown OUTCOME_UNKNOWN"]);
}

#[test]
fn every_route_to_a_write_meets_the_same_gate() {
    let send = "fetch('/save', {method: 'POST', body: new URLSearchParams(new FormData(document.forms[0]))})";
    let routes = [
        (String::new(), "Select Submit."),
        (format!(r#"<span title="Flag" onclick="{send}">⚑</span>"#), "Click the Flag icon."),
        (format!("<script>onkeydown = (event) => event.ctrlKey && event.key == 's' && {send}</script>"), "Press Ctrl+S."),
        (r#"<label>State <select onchange="document.forms[0].submit()"><option>Draft<option>Final</select></label>"#.to_owned(), "Choose Final in State."),
        (r#"<button onclick="navigator.sendBeacon('/save', new FormData(document.forms[0]))">Post</button>"#.to_owned(), "Select Post."),
    ];
    for (extra, step) in routes {
        let claims = Claims::with_page(&form("/save", &extra), Book::save);
        let steps = claims.steps().replace("Select Submit.", step);
        for (rule, ending) in
            [("require_confirmation", "blocked NO_REVIEWERS"), ("blocked_actions", "blocked ACTION_BLOCKED")]
        {
            claims
                .desk
                .tool(&steps, &format!("{DECLARATIONS}guardrails:\n  {rule}: [submit]"))
                .run(ONE_ROW)
                .ended(&[ending]);
        }
        assert!(claims.site.requests_to("/save").is_empty(), "{step}");
    }
}

#[test]
fn other_kinds_of_action_are_blocked_or_confirmed_before_anything_is_filed() {
    let claims = Claims::plain();
    for kind in ["navigate", "type", "click", "extract", "finish"] {
        claims
            .configure(&format!("guardrails:\n  blocked_actions: [{kind}]"))
            .run(ONE_ROW)
            .ended(&["blocked ACTION_BLOCKED"]);
    }
    claims
        .configure("guardrails:\n  require_confirmation: [type]")
        .run(ONE_ROW)
        .ended(&["blocked NO_REVIEWERS"]);
    let ran = claims.configure("guardrails:\n  step_budget: 3").run(ONE_ROW);
    let steps = claims.desk.steps_of(&ran.ended(&["blocked STEP_BUDGET_EXHAUSTED"]).only());

    assert_eq!(steps[3]["verdict"], "deny");
    assert!(claims.book.sorted().is_empty());
}

#[test]
fn a_rehearsal_shows_what_would_be_sent_and_which_rows_the_page_rejects() {
    let claims = Claims::with_page(
        &form("/save", "").replace(r#"name="amount""#, r#"name="amount" type="number" max="102""#),
        Book::save,
    );
    let ran = claims.desk.write("rows.csv", sheet(1..=3)).run_rows(&["--rehearse"]);
    ran.ended(&["rehearsed", "rehearsed", "failed SITE_REJECTED"]);

    let fields = json!([{"name": "serial", "value": "SN-002"}, {"name": "amount", "value": "102"}]);
    assert_eq!(ran.lines()[1]["would_send"][0]["fields"], fields);
    assert!(ran.stderr.contains("2    SN-002  102"), "{}", ran.stderr);
    assert!(claims.site.requests_to("/save").is_empty());
    claims.desk.write("rows.csv", sheet([1])).run_rows(&[]).ended(&["completed"]);
}

#[test]
fn a_rehearsal_says_where_it_could_not_go_on_and_how_to_mark_a_read() {
    for (claims, shapes) in
        [(wizard(), ["POST /step1 serial"]), (postback(), ["POST /save __EVENTTARGET=country"])]
    {
        let ran = claims.desk.run(&[ONE_ROW, &["--rehearse"]].concat());
        let note = ran.ended(&["rehearsed"]).only()["note"].as_str().unwrap().to_owned();
        assert!(note.contains("stopped") && note.contains(shapes[0]), "{note}");
        assert!(claims.site.requests().iter().all(|request| request.method == "GET"));
    }
}

#[test]
fn a_mark_as_a_read_never_covers_the_filing_itself() {
    for claims in [postback(), graphql()] {
        append(&claims, &format!("{CONFIRM}  reads: [POST /save]\n"));
        claims.desk.run(ONE_ROW).ended(&["blocked NO_REVIEWERS"]);
        assert!(claims.book.sorted().is_empty());
    }
}

#[test]
fn telemetry_neither_asks_nor_spoils_a_row() {
    let telemetry = "<script>navigator.sendBeacon('/seen', 'page'); document.forms[0].onsubmit = () => \
                     { fetch(`http://stats.localhost:${location.port}/hit`, {method: 'POST', body: 'click', keepalive: true, mode: 'no-cors'}) }</script>";
    let builder =
        Site::builder().page("/new", form("/save", telemetry)).route("/hit", |_| Response::empty(500));
    let claims = Claims::on(builder, Book::save);
    claims.desk.run(ONE_ROW).ended(&["completed"]);
    assert_eq!(claims.book.sorted(), filed([1]));
}

#[test]
fn a_look_up_by_post_needs_no_key_and_is_never_skipped() {
    let page = r#"<form method="post" action="/save"><label>Serial number <input name="serial"></label><button>Search</button></form>"#;
    let claims = Claims::with_page(page, |_, request| {
        Response::html(format!("<p>Status: covered {}</p>", request.field("serial").unwrap()))
    });
    let steps = format!(
        "Open {}. Enter the serial number and click Search. Read the status as cover.",
        claims.site.url("/new")
    );
    claims
        .desk
        .tool(&steps, "inputs:\n  serial_number: text\noutputs:\n  cover: text")
        .write("rows.csv", sheet([1, 2]));
    for _ in 0..2 {
        assert_eq!(
            claims.desk.run_rows(&[]).ended(&["completed"; 2]).lines()[1]["outputs"]["cover"],
            "covered SN-002"
        );
    }
}
