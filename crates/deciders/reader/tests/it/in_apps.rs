//! What stops a run in an app, where going on would give a wrong result.

use crate::stage::Stage;

#[test]
fn an_apps_error_stops_every_step_but_its_answer() {
    let window = "app Ledger\nbutton Import\nbutton Accounts";
    let error = format!("{window}\ndialog\n message File error\n button OK");
    let stopped = Stage::new("Click Import. Click Accounts.", &[]).play(&[window, &error]);
    assert!(stopped.ends_with("UNEXPECTED_DIALOG") && !stopped.contains("Accounts"), "{stopped}");
    let answered =
        Stage::new("Click Import. Click OK. Click Accounts.", &[]).play(&[window, &error, window, window]);
    assert!(answered.contains("Accounts"), "{answered}");
}

#[test]
fn a_calculator_that_lost_a_key_gets_no_more() {
    let showing = |figure: &str| {
        let keys: String = ["0", "1", "5", "7", "9", "="].map(|key| format!("button {key}\n")).concat();
        format!("app Adder\ntext {figure}\n{keys}")
    };
    let play = |figure| {
        Stage::new("Type {rate}. Press Enter.", &["rate=18.5"]).play(&[
            &showing("0"),
            &showing(figure),
            &showing(figure),
        ])
    };
    assert!(play("18").ends_with("VALUE_NOT_ACCEPTED"), "{}", play("18"));
    assert!(play("18.5").ends_with("finish"), "{}", play("18.5"));
}

#[test]
fn a_value_is_read_from_within_a_document_and_the_whole_is_no_figure() {
    let window = "app Quill\ntextbox Document | document, kind=multiline, value=Booked. Room: Oak";
    let read = |steps, output| Stage::new(steps, &[]).reading(output).play(&[window, window]);
    let room = read("Read the room as room.", "room");
    assert!(room.contains("Oak") && !room.contains("Booked"), "{room}");
    assert!(
        read("Read the Words figure in the Document column as words.", "words").ends_with("OUTPUT_NOT_FOUND")
    );
}
