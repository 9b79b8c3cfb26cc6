//! Finding the row's own record among others.

use super::take::Take;
use crate::stage::table;

/// A table whose rows end with a control of these words, in which `*` is the row's first cell.
fn listing(rows: &[&str], control: &str) -> String {
    let row = |row: &&str| {
        let (serial, owner) = row.split_once(", ").unwrap();
        let control = control.replace('*', owner);
        format!(
            "  row\n    cell {serial} | column=Serial\n    cell {owner} | column=Owner\n    cell | column=More\n      {control}\n"
        )
    };
    table("Serial, Owner, More", &[]) + &rows.iter().map(row).collect::<String>()
}

#[test]
fn a_control_in_the_rows_record_is_a_look_up_even_if_it_is_alone() {
    let take = Take::new(&["serial=SN-1001"]).on(&listing(&["SN-1001, Dana"], "link Edit")).click("Edit");
    let take = take.writes(&["Click \"Edit\" in the row for {serial}."]);
    assert_eq!(
        take.replay(&["serial=SN-2"], &[&listing(&["SN-1001, Dana"], "link Edit")]),
        "TARGET_NOT_FOUND"
    );
}

#[test]
fn a_records_own_words_are_never_quoted() {
    let (rows, others) = (["SN-1001, Dana", "SN-1002, Omar"], ["SN-3, Ines", "SN-4, Wei"]);
    for (control, step, pressed) in [
        ("button Edit *", "Click \"Edit\" in the row for {serial}.", "Edit Wei"),
        ("link *", "Click the link under \"More\" in the row for {serial}.", "Wei"),
        ("checkbox *", "Tick the checkbox under \"More\" in the row for {serial}.", "Wei=yes"),
    ] {
        let label = control.split_once(' ').unwrap().1.replace('*', "Omar");
        let take = Take::new(&["serial=SN-1002"]).on(&listing(&rows, control)).click(&label).writes(&[step]);
        let replayed = take.replay(&["serial=SN-4"], &[&listing(&others, control)]);
        assert!(replayed.starts_with(pressed), "{replayed}");
    }
}

#[test]
fn a_search_and_its_result_follow_the_row() {
    let search = "textbox Search | kind=search\nbutton Go | kind=submit";
    let found = |serial: &str| format!("list\n  list_item {serial} Kettle\n    link {serial}");
    let take = Take::new(&["serial=SN-1001"]).on(search).put("Search", "serial").key("Enter");
    let take =
        take.on(&found("SN-1001")).click("SN-1001").writes(&["Search for {serial}.", "Click {serial}."]);
    let replayed = take.replay(&["serial=SN-2"], &[search, &found("SN-2")]);
    assert_eq!(replayed, "Search={serial}, Go, SN-2, finish");

    let take = Take::new(&["serial=SN-1001"]).on(search).put("Search", "serial").click("Go");
    take.on("list\n  list_item\n    link Acme Ltd")
        .click("Acme Ltd")
        .writes(&["Search for {serial}.", "Ask the model to click the link that fits {serial}."]);
}

#[test]
fn paging_is_left_to_the_reader() {
    let first = listing(&["SN-1, Ines", "SN-2, Wei"], "link Edit") + "link Next | to=/2";
    let second = listing(&["SN-1001, Dana", "SN-1002, Omar"], "link Edit");
    let take = Take::new(&["serial=SN-1002"]).on(&first).click("Next").on(&second).click("Edit#2");
    let take = take.writes(&["Click \"Edit\" in the row for {serial}."]);
    assert_eq!(take.replay(&["serial=SN-2"], &[&first]), "Edit, finish");
    assert_eq!(take.replay(&["serial=SN-1001"], &[&first, &second]), "Next, Edit, finish");
}

#[test]
fn a_record_is_named_by_as_much_as_tells_it_apart() {
    let page = listing(&["SN-1001, Dana", "SN-1001, Omar"], "link Edit");
    let take = Take::new(&["owner=Omar", "serial=SN-1001"]).keyed(&["serial"]).on(&page).click("Edit#2");
    take.writes(&["Click \"Edit\" in the row for {serial} and {owner}."]);

    let take = Take::new(&["serial=SN-1001"]).on(&page).click("Edit#2");
    take.writes(&["Ask the model to click \"Edit\" in the record for {serial}."]);
}

#[test]
fn a_choice_within_a_record_may_be_a_judgement() {
    let page = listing(&["SN-1001, Dana"], "button Approve\n      button Reject");
    let take = Take::new(&["serial=SN-1001", "amount=900"]).on(&page).click("Reject").because(&["amount"]);
    take.writes(&["Ask the model to click the button in the row for {serial} that fits {amount}."]);
}

#[test]
fn cards_fields_and_cells_are_found_by_the_row_too() {
    let cards =
        "group\n  heading Kettle\n  button Add to basket\ngroup\n  heading Toaster\n  button Add to basket";
    let take = Take::new(&["product=Toaster"]).on(cards).click("Add to basket#2");
    take.writes(&["Click \"Add to basket\" in the row for {product}."]);

    let page = listing(&["P-20, Dana", "P-21, Omar"], "textbox Quantity");
    let take = Take::new(&["part=P-21", "count=40"]).on(&page).put("Quantity#2", "count").read("who", "Omar");
    let take = take.writes(&[
        "Enter {count} in \"Quantity\" in the row for {part}.",
        "Read the \"Owner\" in the row for {part} as who.",
    ]);
    assert_eq!(take.replay(&["part=P-20", "count=1"], &[&page]), "Quantity={count}, who: Dana, finish");
}

#[test]
fn an_input_that_the_record_shows_may_still_be_judged() {
    let take = |control| {
        Take::new(&["serial=SN-1001", "owner=Dana Lee"]).on(&listing(&["SN-1001, Dana Lee"], control))
    };
    let buttons = || take("button Approve\n      button Reject").click("Reject");
    buttons().because(&["serial"]).writes(&["Click \"Reject\" in the row for {serial}."]);
    buttons()
        .because(&["owner"])
        .writes(&["Ask the model to click the button in the row for {serial} that fits {owner}."]);
    let list =
        take("select Team | options=North/South").set("Team", super::take::text("North")).because(&["owner"]);
    list.writes(&["Ask the model to choose the \"Team\" in the row for {serial} that fits {owner}."]);
}

#[test]
fn a_value_that_is_merely_on_the_page_makes_no_look_up() {
    let take = Take::new(&["amount=912.50"]).on("text 912.50\nbutton Approve\nbutton Reject");
    take.click("Reject")
        .because(&["amount"])
        .writes(&["Ask the model to click the button that fits {amount}."]);

    let tiles = "text Kettle\nbutton Buy\ntext Toaster\nbutton Buy";
    let take = Take::new(&["product=Toaster"]).on(tiles).click("Buy#2");
    take.writes(&["Click \"Buy\" next to {product}."]);
}

#[test]
fn a_choice_from_a_buttons_list_follows_the_row() {
    let open = "button Size\nlist\n  option Small\n  option Large";
    let take = Take::new(&["size=Large"]).on("button Size").with("Size", |node| node.expanded = Some(false));
    let take = take.click("Size").now(open).with("Size", |node| node.expanded = Some(true)).click("Large");
    take.writes(&["Choose {size} from \"Size\"."]);
}
