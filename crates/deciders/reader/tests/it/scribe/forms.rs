//! Fields, choices and controls that share their words.

use super::take::{Take, text};
use steadyhand_core::tool::InputType;
use steadyhand_core::value::Value;

#[test]
fn a_slot_of_several_fields_is_one_step() {
    let form = "form
      group Delivery
        radio Standard
        radio Express
      group Date of birth
        textbox Day
        textbox Month
        textbox Year
      checkbox Rush order
      textbox Full name
      checkbox I agree
      button Save";
    let row = ["speed=Express", "born=1990-04-03", "urgent=yes", "first=Dana", "last=Lee"];
    let take = Take::new(&row).typed("born", InputType::Date).typed("urgent", InputType::Boolean).on(form);
    let part = |text: &str| Value::Text(text.into());
    let take = take
        .derive("Express", "speed", Value::Boolean(true))
        .derive("Day", "born", part("3"))
        .derive("Month", "born", part("04"))
        .derive("Year", "born", part("1990"))
        .click("Rush order")
        .because(&["urgent"])
        .derive("Full name", "first", part("Dana Lee"))
        .click("I agree")
        .submit("Save")
        .writes(&[
            "Choose {speed} in \"Delivery\".",
            "Enter {born} in \"Date of birth\".",
            "Set \"Rush order\" to {urgent}.",
            "Enter \"{first} {last}\" in \"Full name\".",
            "Tick \"I agree\".",
            "Click \"Save\".",
        ]);
    assert_eq!(
        take.replay(&["speed=Standard", "born=2001-12-30", "urgent=no", "first=Al", "last=Wu"], &[form, ""]),
        "Standard={speed}, Year={born}, Month={born}, Day={born}, Rush order={urgent}, Full name={first}, \
         I agree=yes, Save!$, finish"
    );
}

#[test]
fn equal_values_follow_their_own_sources() {
    let form = "link Step 2\ntextbox Floor\ntextbox Quantity\ntextbox Copies\nbutton Save";
    let take = Take::new(&["quantity=2", "floor=2"]).on(form).click("Step 2").put("Floor", "floor");
    let take = take.put("Quantity", "quantity").set("Copies", text("2")).writes(&[
        "Click \"Step 2\".",
        "Enter {floor} in \"Floor\".",
        "Enter {quantity} in \"Quantity\".",
        "Enter \"2\" in \"Copies\".",
    ]);
    assert!(
        take.retraces(&["Click Step 2.", "Enter {quantity} in Floor.", "Enter {floor} in Quantity."])
            .is_err()
    );

    let floors =
        || Take::new(&["quantity=2", "floor=2"]).on("group Floor\n  button 1\n  button 2").click("2");
    floors().writes(&["Click {floor}."]);
    floors().because(&["quantity"]).writes(&["Click {quantity}."]);
}

#[test]
fn a_literal_gets_names_but_a_fields_label_keeps_its_words() {
    let take =
        Take::new(&["name=Dana Lee", "reason=Repair"]).on("textbox Subject\ntextbox Repair or replace");
    take.set("Subject", text("Claim for Dana Lee"))
        .put("Repair or replace", "reason")
        .writes(&["Enter \"Claim for {name}\" in \"Subject\".", "Enter {reason} in \"Repair or replace\"."]);
}

#[test]
fn a_list_that_is_opened_and_picked_from_is_one_choice() {
    let open = "select Product\nlist\n  option Kettle\n  option Toaster";
    let take = Take::new(&["product=Kettle"]).on("select Product").click("Product").now(open).click("Kettle");
    let take = take.writes(&["Choose {product} in \"Product\"."]);
    assert_eq!(take.replay(&["product=Toaster"], &["select Product"]), "Product={product}?$, finish");

    let take = Take::new(&["dealer=Acme Ltd"]).on("combobox Dealer").set("Dealer", text("Acm"));
    let take = take.now("combobox Dealer\noption Acme Ltd (Leeds)").click("Acme Ltd (Leeds)");
    take.writes(&["Choose {dealer} in \"Dealer\"."]);
}

#[test]
fn a_calendar_that_is_clicked_through_is_one_entry() {
    let open = "textbox Bought on\nbutton Previous month\nbutton 3";
    let take = Take::new(&["bought=2026-04-03"]).typed("bought", InputType::Date).on("textbox Bought on");
    let take = take.click("Bought on").now(open).click("Previous month").click("3");
    take.now("textbox Bought on | value=3 Apr 2026").writes(&["Enter {bought} in \"Bought on\"."]);
}

#[test]
fn a_judgement_is_left_to_the_model() {
    let form =
        "select Category | options=Leak/Noise\ngroup Team\n  button Plumbers\n  button Joiners\nbutton Save";
    let take = Take::new(&["description=Water on the floor"]).open("/").on(form);
    let take = take.set("Category", text("Leak")).because(&["description"]);
    take.click("Plumbers").because(&["description"]).submit("Save").on("text Thanks").writes(&[
        "Open https://portal.test/.",
        "Ask the model to choose the \"Category\" that fits {description}.",
        "Ask the model to click the button under \"Team\" that fits {description}.",
        "Click \"Save\".",
    ]);
}

#[test]
fn namesakes_are_told_apart_by_the_plainest_means() {
    let sections = "group Billing\n  textbox City\ngroup Shipping\n  textbox City";
    let take = Take::new(&["town=Leeds"]).on(sections).put("City#2", "town");
    take.writes(&["Enter {town} in \"City\" under \"Shipping\"."]);
    Take::new(&[])
        .on("link Export\nbutton Export")
        .click("Export#2")
        .writes(&["Click the \"Export\" button."]);
    Take::new(&[]).on("button Add\nbutton Add").click("Add#2").writes(&["Click the second \"Add\" button."]);
    let take =
        Take::new(&[]).on("button\nbutton Save").with("", |node| node.aliases = vec!["Settings".into()]);
    take.click("").writes(&["Click \"Settings\"."]);
    let take = Take::new(&["a=Leeds"]).on("textbox\ntextbox").put("#2", "a");
    take.writes(&["Enter {a} in the second field."]);
}

#[test]
fn a_file_is_attached_by_its_input() {
    let mut take = Take::new(&["receipt=x"]).on("file Proof of purchase");
    take.stage.tool.inputs["receipt"].kind = InputType::File;
    take.stage.inputs["receipt"] = Value::File("/jobs/r-17.pdf".into());
    let take = take.click("Proof of purchase").put("Proof of purchase", "receipt");
    take.writes(&["Attach {receipt} to \"Proof of purchase\"."]);
}

#[test]
fn a_no_that_needed_no_click_is_still_placed_for_a_yes() {
    let form = "textbox Serial\ncheckbox Urgent\nbutton Save";
    let take =
        Take::new(&["serial=SN-1", "urgent=no"]).typed("urgent", InputType::Boolean).open("/").on(form);
    let take = take.put("Serial", "serial").submit("Save").on("text Thanks");
    assert_eq!(
        take.replay(&["serial=SN-2", "urgent=yes"], &["", form, ""]),
        "open /, Serial={serial}, Urgent={urgent}, Save!$, finish"
    );
}

#[test]
fn short_values_in_a_text_made_of_inputs_get_their_names() {
    let take = || Take::new(&["first=Al", "last=Wu"]).on("textbox Name");
    take()
        .derive("Name", "first", Value::Text("Dr Al Wu".into()))
        .writes(&["Enter \"Dr {first} {last}\" in \"Name\"."]);
    take().set("Name", text("Wu, Al")).writes(&["Enter \"{last}, {first}\" in \"Name\"."]);
}

#[test]
fn a_value_copied_from_this_runs_page_is_not_kept() {
    let take = Take::new(&[]).on("text Type 7Q4X below\ntextbox Token").set("Token", text("7Q4X"));
    let take = take.because(&["this run"]).last(|done| done.reason = "Type 7Q4X".into());
    take.writes(&["Ask the model to find the right value for this row and put it in \"Token\"."]);
}

#[test]
fn a_field_that_is_named_after_the_rows_value_follows_the_row() {
    let form = "textbox Kettle\ntextbox Toaster";
    let take = Take::new(&["product=Toaster", "count=3"]).on(form).put("Toaster", "count");
    let take = take.writes(&["Enter {count} in the {product} field."]);
    assert_eq!(take.replay(&["product=Kettle", "count=1"], &[form]), "Kettle={count}, finish");
}

#[test]
fn a_long_wizard_is_written_field_by_field() {
    const PARTS: [&str; 3] = ["Buyer", "Seller", "Carrier"];
    const FIELDS: [&str; 8] = ["name", "street", "town", "county", "phone", "email", "bank", "account"];
    let menu: String = (0..200).map(|link| format!("  link Report {link}\n")).collect();
    let names = || PARTS.iter().flat_map(|part| FIELDS.map(|field| format!("{part}_{field}").to_lowercase()));
    let row: Vec<String> = names().zip(100..).map(|(name, figure)| format!("{name}=V-{figure}")).collect();
    let mut take = Take::new(&row.iter().map(String::as_str).collect::<Vec<_>>()).open("/");
    let mut expected = vec!["Open https://portal.test/.".to_owned()];
    for (part, button) in PARTS.into_iter().zip(["Next", "Next", "Submit"]) {
        let fields: String = FIELDS.iter().map(|field| format!("  textbox {part} {field}\n")).collect();
        take = take.on(&format!("navigation\n{menu}form\n{fields}  button {button}"));
        for field in FIELDS {
            let name = format!("{part}_{field}").to_lowercase();
            take = take.put(&format!("{part} {field}"), &name);
            expected.push(format!("Enter {{{name}}} in \"{part} {field}\"."));
        }
        take = if button == "Submit" { take.submit(button) } else { take.click(button) };
        expected.push(format!("Click \"{button}\"."));
    }
    assert_eq!(take.on("text Thanks").written().unwrap(), expected);
}
