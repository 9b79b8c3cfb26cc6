//! Jobs in an app that we did not write, judged by its own database.

use crate::django_site::Django;
use serde_json::{Value, json};
use std::ops::Range;

const DECLARATIONS: &str = "inputs: {code: text, name: text, quantity: number, unit_price: number, received_on: date, \
    in_stock: boolean, condition: text, supplier: text, contact_email: text, notes: {type: text, required: false}}\nkey: [code]";

const WORDINGS: &[&str] = &[
    "Log in at URL. Click Add next to Parts. Fill in the form and save it.",
    "Go to URL, sign in, then Stock > Parts > Add part. Enter the part's details. Click Save and add another.",
    "Open URL and log in. In the Stock section click Parts, then the Add part button in the top right. Complete the form. Press Save and continue editing, and check that it says the part was added successfully.",
    "Open URLstock/part/add/\nCode: {code}\nName: {name}\nQty: {quantity}\nPrice: {unit_price}\nReceived on: {received_on}\nTick In stock if {in_stock}, otherwise untick it\nChoose the condition and the supplier\nPut {contact_email} in the email box\nAdd any notes\nHit SAVE",
    "Sign in to URL with the stored login. Find Parts and click Add. Type the code and the name, then fill in everything else. Submit the form and wait for the green success message.",
    "Please open URL, enter your username and password, and click Log in. Go to Parts and add a new part. Fill out all the fields from the spreadsheet. Click the Save button at the bottom (not \"Save and add another\").",
];

fn part(number: usize) -> Value {
    let pick = |choices: &[&'static str]| choices[number % choices.len()];
    json!({
        "code": format!("P-{number}"),
        "name": pick(&["Hex bolt", "Öl filter <XL>", "3/4\" valve, brass"]),
        "quantity": number * 7,
        "unit_price": format!("{}.{:02}", number * 31, number),
        "received_on": format!("2026-{:02}-{:02}", number % 12 + 1, number % 28 + 1),
        "in_stock": number.is_multiple_of(2),
        "condition": pick(&["New", "Like new", "Refurbished"]),
        "supplier": pick(&["Acme", "Acme Fasteners", "Müller & Söhne", "O'Hara Tools"]),
        "contact_email": format!("buyer{number}@example.com"),
        "notes": pick(&["", "Keep dry"]),
    })
}

fn file(django: &Django, steps: &str, numbers: Range<usize>) -> crate::harness::Ran {
    let rows: String = numbers.map(|number| format!("{}\n", part(number))).collect();
    django.desk.tool(&steps.replace("URL", &django.url), DECLARATIONS).write("rows.jsonl", rows);
    django.desk.run(&["--rows", "rows.jsonl"])
}

#[test]
fn every_wording_adds_its_parts() {
    let django = Django::start();
    let misses = WORDINGS.iter().enumerate().filter_map(|(at, steps)| {
        let ran = file(&django, steps, 2 * at + 1..2 * at + 3);
        (ran.endings() != ["completed"; 2]).then(|| format!("{steps}\n{}{}", ran.stdout, ran.stderr))
    });
    let misses: Vec<String> = misses.collect();
    assert!(misses.is_empty(), "{}", misses.join("\n"));
    assert_eq!(django.dump()["parts"], (1..=2 * WORDINGS.len()).map(part).collect::<Value>());
}

#[test]
fn a_part_is_looked_up_changed_and_deleted() {
    let django = Django::start();
    file(&django, WORDINGS[0], 1..3).ended(&["completed"; 2]);
    file(&django, WORDINGS[0], 10..11).ended(&["completed"]);
    let job = |steps: &str, rest: &str| {
        django.desk.tool(
            &format!("Open {} and go to Parts. {steps}", django.url),
            &format!("inputs: {{code: text}}\n{rest}"),
        );
        django.desk.run(&["--input", "code=P-1"]).ended(&["completed"]).only()
    };
    let read = job(
        "Open part {code}. Read the unit price and the supplier.",
        "outputs: {unit_price: number, supplier: text}",
    );
    assert_eq!(read["outputs"], json!({"unit_price": 31.01, "supplier": "Acme Fasteners"}));

    job("Click {code}, change Quantity to 99 and save.", "");
    assert_eq!(django.dump()["parts"][0]["quantity"], 99);

    job("Click {code}. Click Delete and confirm.", "");
    assert_eq!(django.dump()["parts"], json!([part(2), part(10)]));
}
