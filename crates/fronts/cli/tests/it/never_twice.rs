//! A row is filed at most once, and what is not known is called unknown.

use crate::claims_site::{Book, Claims, DECLARATIONS, ONE_ROW, filed, form, scripted_form, sheet};
use crate::harness::Ran;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;
use steadyhand_testkit::{Request, Response, Site};

const UNKNOWN: &str = "unknown OUTCOME_UNKNOWN";

/// Misbehaves the first time only.
fn once(fault: impl Fn(&Book, &Request) -> Response + Send + Sync + 'static) -> Claims {
    let done = AtomicBool::new(false);
    Claims::answering(
        move |book, request| if done.swap(true, SeqCst) { book.save(request) } else { fault(book, request) },
    )
}

#[test]
fn a_rerun_skips_filed_rows_though_the_sheet_was_sorted_and_added_to() {
    let claims = Claims::plain();
    let first = claims.desk.write("rows.csv", sheet([1, 2])).run_rows(&[]);
    first.ended(&["completed", "completed"]);
    let second = claims.desk.write("rows.csv", sheet([3, 2, 1, 3])).run_rows(&["--out", "out.csv"]);
    second.ended(&["completed", "skipped", "skipped", "skipped"]);

    assert_eq!(second.code, Some(0));
    assert_eq!(second.lines()[2]["outputs"], first.lines()[0]["outputs"]);
    assert_eq!(second.lines()[3]["outputs"]["claim_number"], "WC-1003");
    assert_eq!(claims.book.sorted(), filed(1..=3));
    assert!(claims.desk.read("out.csv").contains("SN-001,101,WC-1001,skipped"));
}

#[test]
fn a_saved_row_with_a_bad_answer_is_unknown_and_left_alone() {
    let answers: [fn() -> Response; 4] = [
        Response::hang_up,
        || Response::html("Gateway timeout").status(504),
        Response::never,
        || Response::html("<p>Claim number: WC-1001</p>").status(500),
    ];
    for answer in answers {
        let mut claims = once(move |book, request| {
            book.add(request);
            answer()
        });
        claims.desk = claims.desk.with_env("STEADYHAND_TIMEOUT", "10");
        claims.desk.write("rows.csv", sheet([1, 2])).run_rows(&[]).ended(&[UNKNOWN, "completed"]);
        claims.desk.run_rows(&["--again"]).ended(&[UNKNOWN, "skipped"]);
        assert_eq!(claims.book.sorted(), filed([1, 2]));
    }
}

#[test]
fn a_person_settles_an_unknown_row_either_way() {
    let claims = Claims::answering(|_, _| Response::hang_up());
    let lines = claims.desk.write("rows.csv", sheet([1, 2])).run_rows(&[]).lines();
    let resolve = |row: usize, how: &[&str]| {
        claims.desk.steadyhand(&[&["runs", "resolve", lines[row]["run"].as_str().unwrap()], how].concat())
    };
    assert_eq!(resolve(0, &["--filed", "--output", "claim_number=WC-7"]).code, Some(0));
    assert_eq!(resolve(1, &["--not-filed"]).code, Some(0));

    let rerun = claims.desk.run_rows(&[]);
    assert_eq!(rerun.ended(&["skipped", UNKNOWN]).lines()[0]["outputs"]["claim_number"], "WC-7");
    assert_eq!(claims.site.posts("/save").len(), 3);
}

#[test]
fn verify_finds_a_row_whose_answer_was_lost() {
    let claims = once(|book, request| {
        book.add(request);
        Response::hang_up()
    });
    let ran = claims.configure(&claims.verify()).run(ONE_ROW);
    assert_eq!(ran.ended(&["completed"]).only()["outputs"]["claim_number"], "WC-1001");
    claims.desk.run(ONE_ROW).ended(&["skipped"]);
    assert_eq!(claims.book.sorted(), filed([1]));
}

#[test]
fn only_absent_after_the_settling_delay_permits_a_retry() {
    let claims = once(|_, _| Response::hang_up());
    claims.configure(&claims.verify()).run(ONE_ROW).ended(&[UNKNOWN]);
    let broken_look_up = claims.verify().replace("/claims", "/missing");
    claims.configure(&broken_look_up).run(ONE_ROW).ended(&[UNKNOWN]);
    assert!(claims.book.sorted().is_empty());

    claims.configure(&claims.verify()).run(ONE_ROW).ended(&["completed"]);
    assert_eq!(claims.book.sorted(), filed([1]));
}

#[test]
fn a_visible_rejection_is_failed_and_tried_again() {
    let pages = [
        form("/save", r#"<p class="error">Unit is out of cover</p>"#),
        form("/save", "<p>Amount must be under 50</p>"),
        "<h1>Error</h1><p>That serial number is not registered.</p>".to_owned(),
        form("/save", "<script>alert('Date is invalid')</script>"),
    ];
    for (page, words) in
        pages.into_iter().zip(["out of cover", "under 50", "not registered", "Date is invalid"])
    {
        let claims = once(move |_, _| Response::html(page.clone()));
        let ran = claims.desk.write("rows.csv", sheet([1, 2])).run_rows(&[]);
        assert_eq!(ran.ended(&["failed SITE_REJECTED", "completed"]).code, Some(1));
        assert!(ran.lines()[0]["error"]["message"].as_str().unwrap().contains(words), "{ran:#?}");
        claims.desk.run_rows(&[]).ended(&["completed", "skipped"]);
        assert_eq!(claims.book.sorted(), filed([1, 2]));
    }
}

#[test]
fn a_saved_toast_after_a_server_error_is_no_proof() {
    let page = scripted_form(
        "await fetch('/save', {method: 'POST', body}); out.textContent = 'Saved. Claim number: WC-1'",
    );
    Claims::with_page(&page, |_, _| Response::empty(500)).desk.run(ONE_ROW).ended(&[UNKNOWN]);
}

#[test]
fn the_last_rows_banner_is_no_proof() {
    let page = form("/save", r#"<p role="status">Claim number: WC-0999 was saved</p>"#);
    let again = page.clone();
    let claims = Claims::with_page(&page, move |_, _| Response::html(again.clone()));
    claims.desk.run(ONE_ROW).ended(&[UNKNOWN]);

    let steps = format!("Open {}. Fill in the form. Select Submit.", claims.site.url("/new"));
    claims
        .desk
        .tool(&steps, "inputs:\n  serial_number: text\n  amount: number")
        .run(ONE_ROW)
        .ended(&[UNKNOWN]);
}

#[test]
fn a_page_that_sends_again_by_itself_is_stopped() {
    let post = "fetch('/save', {method: 'POST', body})";
    let show = "out.innerHTML = await reply.text()";
    let scripts = [
        format!("const first = {post}; {post}.catch(() => {{}}); const reply = await first; {show}"),
        format!("const reply = await {post}; await {post}.catch(() => {{}}); {show}"),
        "for (let n = 0; n < 3; n++) try { body.set('try', n); out.innerHTML = await (await \
         fetch('/save', {method: 'POST', body, signal: AbortSignal.timeout(300)})).text(); break } catch {}"
            .to_owned(),
    ];
    for script in scripts {
        let claims = Claims::with_page(&scripted_form(&script), |book, request| {
            book.save(request).after(Duration::from_millis(700))
        });
        let ending = claims.desk.run(ONE_ROW).endings();
        assert!(ending == ["completed"] || ending == [UNKNOWN], "{ending:?}");
        assert_eq!(claims.book.sorted(), filed([1]), "{script}");
    }
}

#[test]
fn a_reload_of_the_answer_does_not_post_again() {
    let claims = Claims::answering(|book, request| {
        Response::html(format!(
            "<p>Claim number: {}</p><script>location.reload()</script>",
            book.add(request)
        ))
    });
    claims.desk.run(ONE_ROW);
    assert_eq!(claims.book.sorted(), filed([1]));
}

#[test]
fn a_get_form_and_a_socket_frame_are_commits() {
    let claims = Claims::with_page(&form("/save", "").replace("post", "get"), Book::save);
    claims.desk.run(ONE_ROW).ended(&["completed"]);
    claims.desk.run(ONE_ROW).ended(&["skipped"]);
    assert_eq!(claims.book.sorted(), filed([1]));

    let page = scripted_form("socket.send(JSON.stringify(Object.fromEntries(body)))")
        + "<script>const socket = new WebSocket(`ws://${location.host}/live`); socket.onmessage = (m) => out.textContent = m.data</script>";
    let builder = Site::builder()
        .page("/new", page)
        .websocket("/live", |_| vec!["Saved. Claim number: WC-5".to_owned()]);
    let claims = Claims::on(builder, Book::save);
    claims.desk.run(ONE_ROW).ended(&["completed"]);
    claims.desk.run(ONE_ROW).ended(&["skipped"]);
    assert_eq!(claims.site.frames().len(), 1);
}

#[test]
fn a_filed_key_with_other_values_needs_again() {
    let claims = Claims::plain();
    claims.desk.write("rows.csv", sheet([1, 2])).run_rows(&[]);
    let ran = claims.desk.write("rows.csv", sheet([1, 2]).replace("102", "999")).run_rows(&[]);
    assert!(ran.ended(&["skipped", "failed KEY_CONFLICT"]).stdout.contains("another amount"));

    claims.desk.run_rows(&["--again"]).ended(&["skipped", "completed"]);
    claims.desk.run_rows(&["--again"]).ended(&["skipped", "skipped"]);
    assert_eq!(claims.book.sorted(), ["SN-001 101", "SN-002 102", "SN-002 999"]);
}

#[test]
fn two_processes_on_one_sheet_file_each_row_once() {
    let claims = Claims::plain();
    claims.desk.write("rows.csv", sheet(1..=12));
    let arguments = ["run", "tool.yaml", "--json", "--rows", "rows.csv"];
    let children =
        [claims.desk.spawn(&arguments), claims.desk.spawn(&[&arguments[..], &["--parallel", "2"]].concat())];
    for ran in children.map(Ran::of) {
        assert_eq!((ran.code, ran.lines().len()), (Some(0), 12), "{ran:#?}");
    }
    assert_eq!(claims.book.sorted(), filed(1..=12));
}

#[test]
fn a_batch_that_commits_needs_a_key_and_is_given_the_line() {
    let claims = Claims::plain();
    claims
        .desk
        .tool(&claims.steps(), &DECLARATIONS.replace("key: [serial_number]\n", ""))
        .write("rows.csv", sheet([1, 2]));
    claims.desk.run_rows(&[]).refused("key: [serial_number]");
    assert!(claims.site.requests().is_empty());

    claims.desk.run(ONE_ROW).ended(&["completed"]);
    claims.desk.run(ONE_ROW).ended(&["completed"]);
}

#[test]
fn the_journal_follows_the_tool_and_a_changed_key_or_name_stops_the_batch() {
    let claims = Claims::plain();
    claims.desk.write("rows.csv", sheet([1])).run_rows(&[]).ended(&["completed"]);
    let tool = claims.desk.read("tool.yaml");
    claims.desk.write("moved.yaml", tool.replace("Select Submit", "Press Submit"));
    claims.desk.steadyhand(&["run", "moved.yaml", "--json", "--rows", "rows.csv"]).ended(&["skipped"]);

    let rekeyed = tool.replace("key: [serial_number]", "key: [serial_number, amount]");
    for changed in [rekeyed.clone(), rekeyed.replace("Test job", "Renamed")] {
        claims.desk.write("tool.yaml", changed).run_rows(&[]).refused("--history keep");
        claims.desk.run_rows(&["--history", "keep"]).ended(&["skipped"]);
    }
    assert_eq!(claims.book.sorted(), filed([1]));
}

#[test]
fn a_field_that_the_page_emptied_is_filled_again_before_the_commit() {
    let wipe_once = "<script>let wiped; document.forms[0].amount.onblur = document.forms[0].amount.oninput = () => \
                     { if (!wiped) setTimeout(() => document.forms[0].serial.value = '', 20); wiped = true }</script>";
    let claims = Claims::with_page(&form("/save", wipe_once), Book::save);
    claims.desk.run(ONE_ROW).ended(&["completed"]);
    assert_eq!(claims.book.sorted(), filed([1]));

    let always = "<script>const {serial, amount} = document.forms[0]; \
                  amount.oninput = () => serial.value = 'X'; serial.oninput = () => amount.value = '1'</script>";
    let claims = Claims::with_page(&form("/save", always), Book::save);
    claims.desk.run(ONE_ROW).ended(&["failed VALUE_NOT_ACCEPTED"]);
    assert!(claims.book.sorted().is_empty());
}

#[test]
fn nothing_is_left_from_an_earlier_row() {
    let draft = r#"<label>Notes <input name="notes" id="n"></label><button>"#;
    let keeps_draft =
        "<script>n.value = localStorage.notes ?? ''; n.oninput = () => localStorage.notes = n.value</script>";
    let claims = Claims::with_page(&form("/save", keeps_draft).replace("<button>", draft), Book::save);
    claims.desk.tool(
        &claims.steps(),
        &DECLARATIONS.replace("outputs:", "  notes: {type: text, required: false}\noutputs:"),
    );
    claims
        .desk
        .write("rows.csv", "serial_number,amount,notes\nSN-1,1,Cracked\nSN-2,2,\n")
        .run_rows(&[])
        .ended(&["completed"; 2]);

    let notes: Vec<_> =
        claims.site.posts("/save").iter().map(|post| post.field("notes").unwrap().to_owned()).collect();
    assert_eq!(notes, ["Cracked", ""]);
}
