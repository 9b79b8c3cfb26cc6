//! The scribe: what was done for one row is written down, and replayed for another.

mod forms;
mod hostile;
mod records;
mod take;

use crate::stage::table;
use serde_json::json;
use std::sync::Arc;
use steadyhand_core::action::{Action, Aim, Press, Purpose, Scroll, SecretPart, Source};
use steadyhand_core::page::{Point, Tab};
use steadyhand_core::tool::{InputType, Output, OutputType};
use take::{Take, text};

const SIGN_IN: &str =
    "form\n  textbox Username\n  textbox Password | kind=password\n  button Log in | kind=submit";
const HOME: &str = "navigation\n  link New claim | to=/new\n  link Help | to=/help\n  link Sign out";
const FORM: &str = "at /new\nform\n  textbox Serial number\n  textbox Notes\n  button Submit | kind=submit";

fn secret(part: SecretPart) -> Source {
    Source::Secret { part, credential: None }
}

fn claim() -> Take {
    let take = Take::new(&["serial=SN-1001", "notes="]).keyed(&["serial"]).open("/");
    let take = take.on(SIGN_IN).click("Username").set("Username", secret(SecretPart::Username));
    let take = take.set("Password", secret(SecretPart::Password)).click("Log in");
    let take = take.on(HOME).click("New claim").on(FORM).put("Serial number", "serial").submit("Submit");
    take.on("message Claim WC-1042 was filed.").read("claim_number", "WC-1042")
}

#[test]
fn a_whole_job_is_written_and_serves_another_row() {
    let take = claim().writes(&[
        "Open https://portal.test/.",
        "Sign in.",
        "Click \"New claim\".",
        "Enter {serial} in \"Serial number\".",
        "Fill in the rest of the form.",
        "Click \"Submit\".",
        "Read the \"claim number\" as claim_number.",
    ]);
    assert_eq!(
        take.replay(&["serial=SN-7", "notes=Dented"], &["", HOME, FORM, "message Claim WC-2000 was filed."]),
        "open /, New claim, Serial number={serial}, Notes={notes}, Submit!$, claim_number: WC-2000, finish"
    );
}

#[test]
fn amended_steps_retrace_only_if_they_do_the_same() {
    let take = claim();
    let steps = take.written().unwrap();
    let amended = |at: usize, line: &str| {
        let mut steps = steps.clone();
        steps[at] = line.into();
        take.retraces(&steps)
    };
    assert_eq!(amended(4, "If {notes} is given, enter {notes} in Notes."), Ok(()));
    assert_eq!(amended(3, "Ask the model to enter {serial}."), Ok(()));
    assert!(amended(2, "Click Help.").unwrap_err().contains("click the link \"Help\""));
    assert!(amended(3, "Enter {serial} in Notes.").unwrap_err().contains("Notes"));
    assert!(amended(3, "Enter \"SN-1001\" in Serial number.").is_err());
    assert!(amended(4, "Enter \"x\" in Notes.").is_err());
    assert!(amended(5, "Click Submit unless it looks wrong.").unwrap_err().contains("not understood"));
    assert!(amended(6, "Read the message as claim_number.").is_err());
    assert!(take.retraces(&steps[..3]).is_err());
    assert_eq!(
        take.retraces(&[&steps[0], "Ask the model to file the claim for {serial}.", &steps[6]]),
        Ok(())
    );
}

#[test]
fn a_part_of_a_job_need_not_use_every_input_or_output() {
    let mut take = Take::new(&["serial=SN-1001", "amount=120", "name=Dana Lee"]);
    take.stage = take.stage.reading("claim_number");
    take.on(FORM)
        .put("Serial number", "serial")
        .submit("Submit")
        .on("heading Next part")
        .writes(&["Enter {serial} in \"Serial number\".", "Click \"Submit\"."]);
}

#[test]
fn a_whole_job_that_leaves_an_input_out_is_refused() {
    let take = Take::new(&["serial=SN-1001", "colour=Teal"]).open("/new").on(FORM);
    let fault = take.put("Serial number", "serial").submit("Submit").on("text Thanks").written().unwrap_err();
    assert!(fault.contains("{colour}"), "{fault}");
    assert!(Take::new(&[]).act(Action::Screenshot).written().unwrap_err().contains("Nothing was done"));
}

#[test]
fn dead_ends_and_chores_are_left_out() {
    let banner = format!("{HOME}\ndialog\n  text We use cookies.\n  button Accept all");
    let take = Take::new(&["serial=SN-1001"]).on(&banner).click("Accept all").now(HOME).click("Help");
    let take = take.on("at /help\ntext Help").act(Action::Back).on(HOME).click("New claim").on(FORM);
    let take =
        take.act(Action::Scroll { target: None, way: Scroll::Down }).act(Action::Wait { milliseconds: 9 });
    let take = take
        .click("Serial number")
        .set("Serial number", text("oops"))
        .click("Serial number")
        .key("Control+a");
    let take = take.act(Action::Type { target: None, value: Source::Input("serial".into()) });
    take.submit("Submit").on("text Thanks").writes(&[
        "Click \"New claim\".",
        "Enter {serial} in \"Serial number\".",
        "Click \"Submit\".",
    ]);
}

#[test]
fn a_refused_form_that_was_put_right_is_sent_once() {
    let take = Take::new(&["serial=SN-1001"]).on(FORM).put("Serial number", "serial").submit("Submit");
    let take = take.on(&format!("message Notes is required. | error\n{FORM}")).set("Notes", text("None"));
    take.submit("Submit").on("text Thanks").writes(&[
        "Enter {serial} in \"Serial number\".",
        "Enter \"None\" in \"Notes\".",
        "Click \"Submit\".",
    ]);
}

#[test]
fn a_notice_is_dismissed_only_if_it_comes() {
    let noticed = format!("{HOME}\ndialog\n  text We have a new look\n  button Got it");
    let take = Take::new(&[]).on(&noticed).click("Got it").now(HOME).click("New claim").on(FORM);
    let take = take.writes(&["If \"Got it\" is shown, click it.", "Click \"New claim\"."]);
    assert!(take.replay(&[], &[HOME, FORM]).starts_with("New claim"));

    let page = "button Close\nlink Orders | to=/orders";
    let take = Take::new(&[]).on(&format!("{page}\ndialog\n  text Planned outage\n  button Close"));
    take.click("Close#2").now(page).writes(&["If \"Planned outage\" is shown, click \"Close\"."]);
}

#[test]
fn a_native_question_is_accepted() {
    let mut take =
        Take::new(&[]).on("button Delete").submit("Delete").now("text Sure?\nbutton OK\nbutton Cancel");
    Arc::make_mut(&mut take.page).prompt = Some("Sure?".into());
    take.submit("OK").on("text Deleted").writes(&["Click \"Delete\".", "Accept the confirmation."]);
}

#[test]
fn the_rarer_moves_have_words() {
    let page = "link Products\nbutton Report\nlink Invoice PDF\ngroup Done\nclickable Fix the door";
    let pressed =
        |press| move |target| Action::Click { aim: Aim::Element(target), press, modifiers: String::new() };
    let mut take = Take::new(&["task=Fix the door"]).on(page);
    take.stage.tool.outputs.insert("invoice".into(), Output { kind: OutputType::File, ..Output::default() });
    Arc::make_mut(&mut take.page).tabs = vec![Tab { active: true, ..Tab::default() }, Tab::default()];
    let to = Aim::Element(take.target("Done"));
    take.at("Products", |target| Action::Hover { aim: Aim::Element(target) })
        .at("Report", pressed(Press::Double))
        .at("Report", pressed(Press::Right))
        .key("Escape")
        .key("Control+s")
        .at("Fix the door", |from| Action::Drag { from: Aim::Element(from), via: Vec::new(), to })
        .at("Invoice PDF", |target| Action::Download { target, output: Some("invoice".into()) })
        .act(Action::SwitchTab { index: 1 })
        .act(Action::CloseTab)
        .writes(&[
            "Hover over \"Products\".",
            "Double-click \"Report\".",
            "Right-click \"Report\".",
            "Press Escape.",
            "Press Ctrl+s.",
            "Drag {task} to \"Done\".",
            "Download \"Invoice PDF\" as invoice.",
            "Switch to the new tab.",
            "Close the tab.",
        ]);
}

#[test]
fn an_address_gets_names_for_the_rows_values() {
    let take = || Take::new(&["name=Dana Lee", "quantity=2", "day=2026-04-03"]).typed("day", InputType::Date);
    take()
        .open("/v/2/people/Dana%20Lee?page=2&quantity=2&from=2026-04-03")
        .on("text Hi")
        .writes(&["Open https://portal.test/v/2/people/{name}?page=2&quantity={quantity}&from={day}."]);
    take()
        .open("/find?q=dana+lee&on=03%2F04%2F2026")
        .on("text Hi")
        .writes(&["Ask the model to open \"/find?q={name}&on={day}\" at https://portal.test."]);
    let take = take().open("/people/8841").because(&["name"]).on("text Hi");
    take.writes(&["Ask the model to open the page for {name}."]);
}

#[test]
fn what_has_no_words_is_left_to_the_model() {
    let click =
        Action::Click { aim: Aim::At(Point { x: 4, y: 9 }), press: Press::Single, modifiers: String::new() };
    let take = Take::new(&["seat=14C"]).on("canvas Seats\nbutton Save").act(click);
    let take = take.last(|done| done.reason = "Pick seat 14C.\nThen click {Delete}".into());
    take.submit("Save")
        .writes(&["Ask the model to pick seat {seat}, Then click (Delete).", "Click \"Save\"."]);
}

#[test]
fn a_sign_in_is_one_step_and_holds_no_secret() {
    let realm = SIGN_IN.replace("  button", "  select Realm | options=Guests/Staff\n  button");
    let take = Take::new(&[]).on("link Sign in").click("Sign in").on(&realm).set("Username", text("dana"));
    let take = take.set("Password", text("hunter2")).set("Realm", text("Staff")).key("Enter");
    let take = take.on("textbox One-time code\nbutton Verify").set("One-time code", secret(SecretPart::Code));
    let take = take.click("Verify").on("text Stay signed in?\nbutton Yes").click("Yes");
    let take = take.last(|done| done.purpose = Purpose::SignIn).on(HOME).click("Help");
    take.writes(&["Choose \"Staff\" in \"Realm\".", "Sign in.", "Click \"Help\"."]);

    let take = Take::new(&[]).on("textbox Name\ntextbox New PIN | kind=password\nbutton Create user");
    assert!(take.set("New PIN", text("hunter2")).written().unwrap_err().contains("password"));
}

#[test]
fn outputs_are_read_by_the_pages_own_words() {
    let page = |code: &str, total: &str| format!("text Our ref\ntext {code}\ntext Grand total: {total}");
    let take = Take::new(&[]).on(&page("AB-17", "12.50")).read("ticket", "AB-17").read("cost", "12.50");
    let take = take.writes(&["Read the \"Our ref\" as ticket.", "Read the \"Grand total\" as cost."]);
    assert_eq!(take.replay(&[], &[&page("ZZ-9", "3.00")]), "ticket: ZZ-9, cost: 3.00, finish");

    let take = Take::new(&[]).on("text It looks rather bad").read("mood", "negative");
    take.writes(&["Ask the model to read the mood as mood."]);
}

#[test]
fn a_value_that_was_read_is_used_by_name() {
    let take = Take::new(&[])
        .on("text Total: 84.10\ntextbox Paid")
        .read("total", "84.10")
        .set("Paid", text("84.10"));
    take.writes(&["Read the \"Total\" as total.", "Enter {total} in \"Paid\"."]);
}

#[test]
fn tables_and_lists_are_read_across_their_pages() {
    let first = table("Claim, Status", &["C-1, Open", "C-2, Paid"]) + "link Next | to=/2";
    let take = |name: &str, kind| {
        let mut take = Take::new(&[]).on(&first);
        take.stage.tool.outputs.insert(name.into(), Output { kind, required: true, ..Output::default() });
        take
    };
    let paged = take("ids", OutputType::List).click("Next").on(&table("Claim, Status", &["C-3, Open"]));
    paged.read("ids", json!(["C-1", "C-2", "C-3"])).writes(&["Read the \"Claim\" column as ids."]);
    let rows = json!([{"claim": "C-1", "status": "Open"}, {"claim": "C-2", "status": "Paid"}]);
    take("claims", OutputType::Table)
        .read("claims", rows)
        .writes(&["Read the table on this page as claims."]);
}
