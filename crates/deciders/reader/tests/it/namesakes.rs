//! Controls that share a name, boxes that ask twice, and extra fields on a sign-in page.

use crate::stage::Stage;

const DONE: &str = "message Saved.";

#[test]
fn a_click_means_the_link_and_a_selection_may_mean_its_tick_box() {
    let pages = ["checkbox Orders\nlink Orders | to=/orders", "heading Orders"];
    assert_eq!(Stage::new("Click Orders.", &[]).play(&pages), "Orders, finish");
    assert_eq!(Stage::new("Select Orders.", &[]).play(&pages), "TARGET_AMBIGUOUS");
}

#[test]
fn the_editor_is_the_box_with_many_lines() {
    let form = "form\n textbox Summary\n textbox Body | kind=multiline\n button Save";
    let stage = Stage::new("Type {words} in the editor and click Save.", &["words=Hello"]);
    assert_eq!(stage.play(&[form, DONE]), "Body={words}, Save!$, finish");
}

#[test]
fn a_list_without_the_value_loses_to_a_box_of_the_same_name() {
    let form = "form\n select Phone | options=Home/Work\n textbox Phone\n button Save";
    for steps in ["Fill in the form and click Save.", "Enter {phone} in Phone and click Save."] {
        assert_eq!(Stage::new(steps, &["phone=555"]).play(&[form, DONE]), "Phone={phone}, Save!$, finish");
    }
}

#[test]
fn a_box_that_asks_again_gets_the_same_value() {
    for (name, second, repeats) in [
        ("email", "Confirm email", true),
        ("email", "Once again", true),
        ("iban", "Re-enter iban", true),
        ("booking", "Booking confirmation", false),
        ("email", "Confirm phone", false),
    ] {
        let form = format!("form\n textbox {name}\n textbox {second}\n button Save");
        let stage = Stage::new("Fill in the form and click Save.", &[&format!("{name}=x")]);
        let again = if repeats { format!("{second}={{{name}}}, ") } else { String::new() };
        assert_eq!(stage.play(&[&form, DONE]), format!("{name}={{{name}}}, {again}Save!$, finish"));
    }
}

#[test]
fn extra_sign_in_fields_are_filled_first_and_skipped_once_signed_in() {
    let gate = "form\n textbox Realm\n textbox Branch\n textbox Username\n textbox Password | kind=password\n button Log in";
    let home = "link Log out | to=/out\nlink Orders | to=/orders";
    let steps = "Enter \"Staff\" in Realm. Enter \"North\" in Branch. Sign in. Click Orders.";
    let stage = Stage::new(steps, &[]).with_credential(false);
    let mut reader = stage.reader();
    let first = stage.play_with(&mut reader, &[gate, home]).0;
    assert!(first.starts_with("Realm=Staff, Branch=North, ") && first.ends_with("Orders, finish"), "{first}");
    assert_eq!(stage.play_with(&mut reader, &[home]).0, "Orders, finish");
}

#[test]
fn a_loose_place_does_not_hide_the_one_link_of_that_name() {
    let pages = ["heading Warranty\nlink New claim | to=/new\nbutton Delete", "heading Claim"];
    for place in ["in the left-hand box", "in the claims panel", "on the Warranty page"] {
        let stage = Stage::new(&format!("Click New claim {place}."), &[]);
        assert_eq!(stage.play(&pages), "New claim, finish", "{place}");
    }
    for step in
        ["Click New claim under Returns.", "Click Delete in the drafts box.", "Click New claim next to {x}."]
    {
        assert_eq!(Stage::new(step, &["x=A-1"]).play(&pages), "TARGET_NOT_FOUND", "{step}");
    }
}

#[test]
fn a_list_beside_a_value_is_set_only_where_the_value_is() {
    let form =
        |code: &str| format!("form\n text {code}\n select Category | options=Leak/Crack\n button Save");
    for entry in [
        "Choose \"Leak\" in \"Category\" next to {x}",
        "Choose {fault} in Category next to {x}",
        "Choose Leak from the Category list next to {x}",
    ] {
        let stage = Stage::new(&format!("{entry}."), &["x=A-1", "fault=Leak"]);
        assert!(stage.play(&[&form("A-1")]).starts_with("Category="), "{entry}");
        assert_eq!(stage.play(&[&form("B-2")]), "TARGET_NOT_FOUND", "{entry}");
    }
}

#[test]
fn a_menu_that_talk_points_out_is_used_only_if_it_is_needed() {
    let steps = "Open https://portal.test. Warranty is behind the three dots. Click New claim.";
    let (home, warranty) = ("link Warranty | to=/warranty", "link New claim | to=/new");
    let stage = Stage::new(steps, &[]);
    assert!(stage.play(&["", home, warranty, DONE]).ends_with(", Warranty, New claim, finish"));
    assert!(!stage.play(&["", &format!("{home}\n{warranty}"), DONE]).contains("Warranty"));
}

#[test]
fn a_plain_add_link_is_told_from_its_twins_by_its_row() {
    let row = |name: &str| format!("\n row\n  cell {name}\n  link Add | to=/{name}/add");
    let play = |steps: &str, rows: [&str; 2]| {
        Stage::new(steps, &[]).play(&[&format!("table{}", rows.map(row).concat()), "heading New"])
    };
    for steps in ["Add a supplier.", "Click Add supplier.", "Home > New supplier"] {
        assert_eq!(play(steps, ["Users", "Suppliers"]), "Add, finish", "{steps}");
    }
    assert_eq!(play("Click Add supplier.", ["Users", "Supplier groups"]), "TARGET_NOT_FOUND");
}
