//! The gate, the journal and the evidence, where a press stands in for a request.

use super::stockroom::{INPUTS, STEPS, Screen, part, stock, stockroom, with_number, write_sheet};
use crate::claims_site::Claims;
use crate::scripted_model::{self as model, MODEL, Scripted};
use serde_json::{Value, json};
use steadyhand_testkit::soon;

#[test]
fn forty_rows_give_forty_right_records() {
    let (desk, parts) =
        (stockroom("", "outputs:\n  record_number: text"), Vec::from_iter((1..=40).map(part)));
    let ran = write_sheet(&desk, &parts).run_rows(&[]);
    assert_eq!(ran.ended(&["completed"; 40]).lines()[39]["outputs"]["record_number"], "R-40");
    desk.run_rows(&[]).ended(&["skipped"; 40]);
    assert_eq!(stock(&desk), parts);
}

#[test]
fn a_refusal_fails_one_row_and_a_crash_leaves_one_unknown() {
    let desk = stockroom("", "");
    let parts = [with_number("BAD-1", part(1)), part(2), with_number("CRASH-3", part(3)), part(4)];
    let ran = write_sheet(&desk, &parts).run_rows(&[]);
    ran.ended(&["failed SITE_REJECTED", "completed", "unknown OUTCOME_UNKNOWN", "completed"]);
    assert_eq!(stock(&desk), parts[1..]);
}

#[test]
fn a_row_is_not_filed_again_after_a_kill() {
    let (desk, parts) = (stockroom("", ""), [with_number("HANG-1", part(1)), part(2)]);
    let mut run = write_sheet(&desk, &parts).spawn(&["run", "tool.yaml", "--rows", "rows.csv"]);
    assert!(soon(|| stock(&desk).len() == 1));
    run.kill().and_then(|()| run.wait()).unwrap();
    assert!(soon(|| desk.path("tmpdir.d").read_dir().unwrap().count() == 0), "the display outlived the kill");
    desk.run_rows(&[]).ended(&["unknown OUTCOME_UNKNOWN", "completed"]);
    assert_eq!(stock(&desk), parts);
}

#[test]
fn the_submitting_press_is_rehearsed_blocked_or_confirmed() {
    let desk = stockroom("", "");
    let ran = write_sheet(&desk, &[part(1)]).run_rows(&["--rehearse"]);
    let held = ran.ended(&["rehearsed"]).only()["would_send"][0].take();
    assert_eq!(
        (&held["url"], &held["fields"][0]),
        (&json!("app://stockroom/Save"), &json!({"name": "Part number", "value": "P-001"}))
    );
    desk.tool(STEPS, &format!("{INPUTS}guardrails:\n  blocked_actions: [submit]"));
    desk.run_rows(&[]).ended(&["blocked ACTION_BLOCKED"]);
    desk.tool(STEPS, &format!("{INPUTS}guardrails:\n  require_confirmation: [submit]"));
    desk.run_rows(&[]).ended(&["blocked NO_REVIEWERS"]);
    assert!(stock(&desk).is_empty());

    let command =
        write_sheet(&desk, &[part(1), part(2)]).command(&["run", "tool.yaml", "--rows", "rows.csv"]);
    let mut terminal = rexpect::session::spawn_command(command, Some(120_000)).unwrap();
    for answer in ["n", "y"] {
        terminal.exp_string("Send it?").unwrap();
        terminal.send_line(answer).unwrap();
    }
    terminal.exp_eof().unwrap();
    assert_eq!(stock(&desk), [part(2)]);
}

#[test]
fn a_credential_is_typed_only_into_its_own_app() {
    let desk = stockroom("password", "");
    write_sheet(&desk, &[part(1), part(2)]).tool(&STEPS.replacen('.', " and sign in.", 1), INPUTS);
    let store = |app| {
        desk.steadyhand_with_input(&["credentials", "add", "--app", app, "--username", "ana"], "tulip-77")
    };
    assert_eq!(store("Mousepad").code, Some(0));
    desk.run_rows(&[]).ended(&["blocked CREDENTIAL_NO_MATCH", "cancelled BATCH_STOPPED"]);
    assert_eq!(store("stockroom").code, Some(0));
    let ran = desk.run_rows(&[]);
    let steps = Value::from(desk.steps_of(&ran.ended(&["completed", "completed"]).lines()[0])).to_string();
    assert!(steps.contains("the password of") && !steps.contains("tulip"), "{steps}");
    assert_eq!((desk.read("sign-ins.log").as_str(), stock(&desk).len()), ("ana tulip-77\n", 2));
}

#[test]
fn an_invoice_is_read_in_an_app_and_filed_in_a_portal() {
    let (claims, desk) = (Claims::plain(), super::desk());
    let steps = format!(
        "Open {{invoice}} in Mousepad.\nRead the serial number as serial, and the amount as amount.\nOpen {}.\n\
         Enter {{serial}} in Serial number and {{amount}} in Amount.\nSelect Submit.\nRead the claim number as claim_number.",
        claims.site.url("/new")
    );
    desk.tool(&steps, "inputs:\n  invoice: file\noutputs:\n  claim_number: text\nkey: [invoice]");
    desk.write("a.txt", "Serial number: SN-7\nAmount: 70\n")
        .write("b.txt", "Serial number: SN-8\nAmount: 80\n");
    desk.write("rows.csv", "invoice\na.txt\nb.txt\n").run_rows(&[]).ended(&["completed", "completed"]);
    assert_eq!(claims.book.sorted(), ["SN-7 70", "SN-8 80"]);
}

#[test]
fn a_model_does_the_first_row_and_leaves_a_recipe() {
    let mut desk = super::desk();
    let fills = [model::set("Part number", "{part_number}"), model::file("Save")];
    let scripted = Scripted::new(
        move |asked| if asked.form == "act" { model::act(&fills, "done") } else { Value::Null },
    );
    scripted.serve(&mut desk);
    let declarations = format!("{MODEL}inputs:\n  part_number: text\nkey: [part_number]");
    desk.tool("Open Stockroom.\nWhatever it takes, see that we end up stocking this one.", &declarations);
    let ran = desk.write("rows.csv", "part_number\nA-1\nA-2\n").run_rows(&[]);
    assert_eq!(model::calls(ran.ended(&["completed", "completed"]))[1], 0, "{ran:#?}");
    assert_eq!(Vec::from_iter(stock(&desk).iter().map(|part| part[0].clone())), ["A-1", "A-2"]);
}

#[test]
fn a_window_with_no_tree_is_worked_by_coordinates() {
    let mut desk = super::desk().with_env("STOCKROOM", "mute");
    let at = |x: u32, y: u32| json!({"do": "click", "at": [x, y], "why": "It is there in the picture."});
    let typing = json!({"do": "type", "value": "{part_number}", "why": "The box has the caret."});
    let mut save = at(180, 217);
    save["files"] = true.into();
    let scripted = Scripted::new(move |_| model::act(&[at(180, 28), typing.clone(), save.clone()], "done"));
    scripted.serve(&mut desk);
    desk.tool(
        "Open Stockroom.\nWhatever it takes, see that we end up stocking this one.",
        &format!("{MODEL}inputs:\n  part_number: text"),
    );
    desk.steadyhand(&["models", "list"]);
    desk.write("home/models.yaml", "models: {compatible/scripted: {sees: true}}");
    desk.run(&["--input", "part_number=A-1"]).ended(&["completed"]);
    assert!(scripted.asked()[0].has_picture && scripted.asked()[0].page().contains("canvas"));
    assert_eq!(stock(&desk)[0][0], "A-1");
}

#[test]
fn lanes_take_turns_at_one_desktop() {
    let (mut desk, parts) = (stockroom("", ""), Vec::from_iter((1..=5).map(part)));
    let _screen = Screen::for_desk(&mut desk);
    write_sheet(&desk, &parts).run_rows(&["--parallel", "3"]).ended(&["completed"; 5]);
    let mut saved = stock(&desk);
    saved.sort_by_key(Value::to_string);
    assert_eq!(saved, parts);
}

#[test]
fn an_empty_reading_or_paste_does_not_complete() {
    let desk = super::desk().with_env("STEADYHAND_TIMEOUT", "8");
    desk.tool("Open Mousepad.\nRead the document as words.", "outputs:\n  words: text");
    desk.run(&[]).ended(&["failed OUTPUT_NOT_FOUND"]);
    desk.tool("Open Mousepad.\nPress Ctrl+V.\nSave it as note.txt.", "");
    desk.run(&[]).ended(&["failed NO_PROGRESS"]);
}

#[test]
fn a_row_that_will_not_be_selected_fails_its_step() {
    let desk = stockroom("stubborn", "");
    let steps = STEPS.replace("Fill", "Select {page} in the list.\nFill");
    desk.tool(&steps, "inputs:\n  page: text\n  part_number: text");
    desk.run(&["--input", "page=Locked", "--input", "part_number=A-1"]).ended(&["failed NO_PROGRESS"]);
    assert!(stock(&desk).is_empty());
    desk.run(&["--input", "page=Spares", "--input", "part_number=A-1"]).ended(&["completed"]);
}

#[test]
fn doctor_types_in_an_app_and_reads_it_back() {
    let ran = super::desk().steadyhand(&["doctor", "--app", "Mousepad"]);
    assert!(ran.stdout.contains("ok  desktop: ") && ran.stdout.contains("Unicode text"), "{ran:#?}");
}
