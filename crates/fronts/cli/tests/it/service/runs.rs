//! Single runs and the queue.

use super::client::{Server, claim_tool, text};
use crate::claims_site::{Book, Claims, FIELDS, filed, form};
use crate::sign_in::{PASSWORD, Sessions, guarded, sign_in_form, signing_in};
use serde_json::json;
use steadyhand_testkit::{Response, Site};

#[test]
fn a_run_files_its_row_once_and_shows_its_proof() {
    let claims = Claims::plain();
    let server = Server::start(&claims.desk);
    let (admin, mut events) = (&server.admin, server.admin.listen());
    let tool = admin.make(claim_tool(&claims, json!({})));
    let once = admin.clone().with("idempotency-key", "order 7");
    let path = once.start(&tool, 1);
    assert_eq!(once.start(&tool, 1), path);
    once.try_to_start(&tool, 2, json!({})).refused(409, "CONFLICT");

    let run = admin.reaches(&path, "completed");
    assert_eq!((&run["outputs"], &run["tool_version"]), (&json!({"claim_number": "WC-1001"}), &json!(1)));
    let steps = run["steps"].as_array().unwrap();
    assert!((1..).zip(steps).all(|(number, step)| step["number"] == number));
    assert_eq!((&run["step_count"], &steps.last().unwrap()["kind"]), (&json!(steps.len()), &json!("finish")));
    assert!(admin.get(&format!("{path}/steps/1/screenshot")).bytes.starts_with(&[0xff, 0xd8]));
    assert!(admin.get(&format!("{path}/replay")).text().contains("WC-1001"));
    assert!(events(r#""type":"run.ended""#).contains("WC-1001"));

    let again = admin.reaches(&admin.start(&tool, 1), "skipped");
    assert_eq!((&again["earlier_run"], &again["outputs"]), (&run["id"], &run["outputs"]));
    assert_eq!(claims.book.sorted(), filed([1]));
    let listed = |query: &str| admin.get(&format!("{}?{query}", tool.runs));
    let counts = ["status=completed", "status=active", "search=sn-001", "search=%25"]
        .map(|query| listed(query).items().len());
    assert_eq!(counts, [1, 0, 2, 0]);
    let first = listed("limit=1").json();
    let second = listed(&format!("limit=1&cursor={}", text(&first["meta"]["pagination"]["cursor"]))).json();
    assert_eq!(
        (&second["data"][0]["id"], &second["meta"]["pagination"]["has_more"]),
        (&run["id"], &json!(false))
    );
    listed("status=done").refused(422, "INVALID_INPUT");
    admin.try_to_start(&tool, 1, json!({"inputs": {"amount": "lots"}})).refused(422, "INVALID_INPUT");
    assert!(
        admin
            .raw("GET", "/metrics", Vec::new())
            .text()
            .contains("steadyhand_runs_total{status=\"completed\"} 1\n")
    );
}

#[test]
fn the_queue_is_first_in_first_out_and_cancel_stops_all_action() {
    let claims = Claims::on(
        Site::builder().page("/new", form("/save", "")).route("/slow", |_| Response::never()),
        Book::save,
    );
    let server = Server::start(&claims.desk);
    server.set(json!({"browsers_per_person": 1}));
    let admin = &server.admin;
    let slow = claims.steps().replace("/new", "/slow");
    let (stuck, tool) = (
        admin.make(claim_tool(&claims, json!({"instructions": slow}))),
        admin.make(claim_tool(&claims, json!({}))),
    );
    let blocker = admin.start(&stuck, 9);
    let queued = [3, 1, 4, 2].map(|row| admin.start(&tool, row));
    claims.site.wait_for(Site::PATIENCE, |request| request.path == "/slow").unwrap();
    assert_eq!(admin.get("/sessions?status=queued").items().len(), 4);

    let maker = server.person("mia", "maker");
    maker.reaches(&maker.start(&maker.make(claim_tool(&claims, json!({}))), 5), "completed");
    for path in [&queued[2], &blocker] {
        admin.post(&format!("{path}/cancel"), json!({})).data();
        assert_eq!(
            admin.reaches(path, "cancelled CANCELLED")["error"]["message"],
            "It was cancelled by admin."
        );
    }
    admin.reaches(&queued[3], "completed");
    let order: Vec<String> =
        claims.site.posts("/save").iter().map(|post| post.field("amount").unwrap().to_owned()).collect();
    assert_eq!(order, ["105", "103", "101", "102"]);
    admin.post(&format!("{blocker}/cancel"), json!({})).refused(409, "CONFLICT");
}

#[test]
fn an_unknown_run_is_left_alone_until_a_person_resolves_it() {
    let claims = Claims::answering(|book, request| book.save(request).status(500));
    let server = Server::start(&claims.desk);
    let (admin, tool) = (&server.admin, server.admin.make(claim_tool(&claims, json!({}))));
    let paths = [(); 2].map(|()| {
        let path = admin.start(&tool, 1);
        assert!(
            !text(&admin.reaches(&path, "unknown OUTCOME_UNKNOWN")["error"]["message"])
                .contains("steadyhand")
        );
        path
    });
    admin
        .post(
            &format!("{}/resolve", paths[1]),
            json!({"filed": true, "outputs": {"claim_number": "WC-1001"}}),
        )
        .data();
    assert_eq!(admin.reaches(&paths[0], "completed")["resolved_by"], "admin");
    assert_eq!(admin.reaches(&admin.start(&tool, 1), "skipped")["outputs"]["claim_number"], "WC-1001");
    assert_eq!(claims.book.sorted(), filed([1]));
}

#[test]
fn a_tool_uses_only_its_makers_granted_credentials_and_a_rejected_one_is_tried_once() {
    let claims = guarded(sign_in_form("/login", ""), &Sessions::default(), Book::save);
    let server = Server::start(&claims.desk);
    let maker = server.person("mia", "maker");
    let store = |password| {
        maker
            .post(
                "/credentials",
                json!({"name": "Portal", "site": "127.0.0.1", "username": "mia", "password": password}),
            )
            .data()
    };
    store("not the right one");
    let tool = maker.make(claim_tool(&claims, json!({"instructions": signing_in(&claims)})));
    maker.reaches(&maker.start(&tool, 1), "blocked CREDENTIAL_NO_MATCH");
    // The command line's credential is the built-in administrator's.
    maker.send("PATCH", &tool.path, json!({"credentials": ["127.0.0.1"]})).data();
    maker.reaches(&maker.start(&tool, 1), "blocked CREDENTIAL_NO_MATCH");
    maker.send("PATCH", &tool.path, json!({"credentials": ["Portal"]})).data();
    for row in [1, 2] {
        maker.reaches(&maker.start(&tool, row), "failed SIGN_IN_REJECTED");
    }
    assert_eq!(claims.site.posts("/login").len(), 1);
    store(PASSWORD);
    let run = maker.reaches(&maker.start(&tool, 1), "completed");
    assert_eq!(run["credentials"], json!(["Portal"]));
    assert!(!format!("{run}{}", server.admin.get("/audit?limit=1000").text()).contains("mX7w"));
}

#[test]
fn the_accounts_owner_signs_in_by_hand_and_only_her_runs_keep_that() {
    let captcha = r#"<label>Type the characters in the CAPTCHA <input name="captcha"></label><button>"#;
    let in_the_corner = r#"type="password" style="position:fixed;left:0;top:0;width:200px;height:40px""#;
    let door =
        sign_in_form("/login", "").replace("<button>", captcha).replace(r#"type="password""#, in_the_corner);
    let claims = guarded(door, &Sessions::default(), Book::save);
    let server = Server::start(&claims.desk);
    let maker = server.person("mia", "maker");
    let tool = claim_tool(&claims, json!({"instructions": signing_in(&claims)}));
    let hers = maker.make(tool.clone());
    let path = maker.start(&hers, 1);
    assert_eq!(maker.reaches(&path, "needs_input")["reviews"][0]["question"]["kind"], "sign_in_by_hand");
    let screen = format!("{path}/screen");
    assert!(maker.get(&screen).bytes.starts_with(&[0xff, 0xd8]));
    server.admin.post(&screen, json!({"kind": "take_over"})).refused(403, "FORBIDDEN");
    let click = json!({"kind": "click", "x": 20, "y": 20});
    for gesture in [
        json!({"kind": "take_over"}),
        click,
        json!({"kind": "type", "text": PASSWORD}),
        json!({"kind": "key", "keys": "Enter"}),
    ] {
        maker.post(&screen, gesture).data();
    }
    maker.post(&format!("{path}/confirm"), json!({"confirmed": true})).data();
    assert!(!maker.reaches(&path, "completed").to_string().contains("mX7w"));
    maker.reaches(&maker.start(&hers, 2), "completed");
    server.admin.reaches(&server.admin.start(&server.admin.make(tool), 3), "needs_input");
    assert_eq!(claims.book.sorted(), filed([1, 2]));
}

#[test]
fn a_file_input_takes_only_the_callers_own_upload() {
    let page = format!(
        r#"<form method="post" action="/save" enctype="multipart/form-data">{FIELDS}
        <label>Receipt <input type="file" name="receipt"></label><button>Submit</button></form>"#
    );
    let claims = Claims::with_page(&page, Book::save);
    let server = Server::start(&claims.desk);
    let (maker, inputs) = (
        server.person("mia", "maker"),
        json!({"serial_number": "text", "amount": "number", "receipt": "file"}),
    );
    let tool = maker.make(claim_tool(&claims, json!({"inputs": inputs})));
    let with = |receipt| {
        maker.try_to_start(
            &tool,
            1,
            json!({"inputs": {"serial_number": "SN-001", "amount": 101, "Receipt": receipt}}),
        )
    };
    with(json!(claims.desk.path("tool.yaml"))).refused(422, "INVALID_INPUT");
    with(server.admin.upload("theirs.txt", "theirs")).refused(422, "INVALID_INPUT");
    maker.reaches(&with(maker.upload("till.txt", "paid")).path_in(&tool.runs), "completed");

    let sheet = maker.upload(
        "rows.csv",
        "Serial number,Amount,Receipt\nSN-002,102,b.txt\nSN-003,103,../../team.db\nSN-004,104,../../absent",
    );
    maker.upload(&format!("b.txt&beside={}", text(&sheet)), "beside");
    let batch = maker.post(
        &tool.batches,
        json!({"tool_id": tool.id, "sheet": {"upload_id": sheet}, "skip_invalid": true}),
    );
    let path = batch.path_in(&tool.batches);
    maker.reaches(&path, "failed");
    for row in maker.get(&format!("{path}/rows?status=failed")).items() {
        assert!(
            text(&row["error"]["message"])
                .contains("is outside the sheet's folder. Copy the file into the upload"),
            "{row}"
        );
    }
    let sent: Vec<Vec<u8>> =
        claims.site.posts("/save").iter().map(|post| post.uploads[0].bytes.clone()).collect();
    assert_eq!(sent, [&b"paid"[..], b"beside"]);
    maker.raw("POST", "/api/v1/uploads?name=../x.csv", Vec::new()).refused(422, "INVALID_INPUT");
    assert!(maker.get("/sessions?status=active").items().is_empty());
}
