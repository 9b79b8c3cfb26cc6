//! Real widgets from npm, set and read back from plain English. Each page posts the widgets' own state.

use crate::harness::Desk;
use serde_json::{Value, json};
use std::path::Path;
use steadyhand_testkit::Site;

/// `inputs` are `name: type = value`. Gives the page's state, and the output `shown`.
fn save(page: &str, steps: &str, inputs: &[&str]) -> (Value, Value) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../tests/sites/widgets");
    let site = Site::builder().page("/save", "").folder("/", folder).start();
    let mut declarations = "outputs:\n  shown: text\ninputs:\n".to_owned();
    let mut arguments = Vec::new();
    for input in inputs {
        let (declaration, value) = input.split_once(" = ").unwrap();
        declarations += &format!("  {declaration}\n");
        arguments.push(format!("--input={}={value}", declaration.split(':').next().unwrap()));
    }
    let desk = Desk::new();
    desk.tool(&format!("Open {}.\n{steps}\nClick Save.", site.url(&format!("/{page}.html"))), &declarations);
    let line =
        desk.run(&arguments.iter().map(String::as_str).collect::<Vec<_>>()).ended(&["completed"]).only();
    (site.posts("/save")[0].json(), line["outputs"]["shown"].clone())
}

#[test]
fn flatpickr() {
    let dates = [
        "start_date: date = 3 April 2025",
        "end_date: date = 2025-05-04",
        "due_date: date = 2026-01-02",
        "paid_on: date = 2024-12-01",
    ];
    let (state, shown) = save("flatpickr", "Fill in the form. Read the Start date as shown.", &dates);
    assert_eq!(
        state,
        json!({"start": "2025-04-03", "end": "2025-05-04", "due": "2026-01-02", "paid": "2024-12-01"})
    );
    assert!(shown.as_str().unwrap().contains("2025"));
}

#[test]
fn jquery_ui() {
    let inputs = [
        "delivery_date: date = 2025-04-03",
        "dob: date = 1985-11-02",
        "customer: text = Acme",
        "speed: text = Fast",
        "volume: number = 73",
        "boxes: number = 12",
    ];
    let (state, shown) = save("jquery-ui", "Fill in the form. Read Speed as shown.", &inputs);
    let expected = json!({"delivery": "2025-04-03", "birth": "1985-11-02", "customer": 2, "speed": "Fast", "volume": 73, "boxes": 12});
    assert_eq!((state, shown), (expected, json!("Fast")));
}

#[test]
fn select2() {
    let steps = "Choose {country} in Country. Pick {colours} from Colours. Set Customer to Acme. Read Country as shown.";
    let (state, shown) = save("select2", steps, &["country: text = Guinea", "colours: text = Red, Blue"]);
    assert_eq!(
        (state, shown),
        (json!({"country": "Guinea", "colours": ["Red", "Blue"], "customer": "2"}), json!("Guinea"))
    );
}

#[test]
fn tom_select() {
    let inputs = ["country: text = Guinea", "colours: text = Red, Blue", "tags: text = urgent"];
    let (state, shown) = save("tom-select", "Fill in the form. Read Country as shown.", &inputs);
    assert_eq!(
        (state, shown),
        (json!({"country": ["Guinea"], "colours": ["Red", "Blue"], "tags": ["urgent"]}), json!("Guinea"))
    );
}

#[test]
fn shoelace() {
    let steps = "Fill in the form. Tick Accept terms. Choose Premium. Read Country as shown.";
    let (state, shown) = save(
        "shoelace",
        steps,
        &["full_name: text = Ada Byron", "country: text = Germany", "newsletter: boolean = no"],
    );
    let expected =
        json!({"name": "Ada Byron", "country": "de", "terms": true, "news": false, "plan": "premium"});
    assert_eq!((state, shown), (expected, json!("Germany")));
}

#[test]
fn quill() {
    let steps = "Type {report} into Description. Read Description as shown.";
    let (state, shown) = save("quill", steps, &["report: text = The fan <b>rattles</b>."]);
    assert_eq!(
        (&state["description"], &shown),
        (&json!("The fan <b>rattles</b>."), &json!("The fan <b>rattles</b>."))
    );
}

#[test]
fn react() {
    let inputs = [
        "full_name: text = Ada Byron",
        "phone: text = 5551234567",
        "amount: number = 12.50",
        "country: text = Germany",
        "urgent: boolean = yes",
        "notes: text = None",
    ];
    let (state, shown) = save("react", "Fill in the form. Click Mark as good. Read Phone as shown.", &inputs);
    let expected = json!({
        "name": "Ada Byron", "phone": "(555) 123-4567", "amount": "12.50", "country": "Germany", "urgent": true,
        "notes": "None", "rating": "good",
    });
    assert_eq!((state, shown), (expected, json!("(555) 123-4567")));
}

#[test]
fn grids_are_scrolled_to_a_record_and_edited_in_place() {
    let steps = "In the row for {part}, set Quantity to {quantity}. In the row for {part}, set Unit to Box.
                 In the row for {part}, read Quantity as shown.";
    for page in ["ag-grid", "tabulator"] {
        let (state, shown) = save(page, steps, &["part: text = P-70", "quantity: number = 40"]);
        assert_eq!(
            (&state["changed"], shown),
            (&json!([{"part": "P-70", "quantity": 40, "unit": "Box"}]), json!("40")),
            "{page}"
        );
    }
}
