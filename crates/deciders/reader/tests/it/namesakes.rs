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
