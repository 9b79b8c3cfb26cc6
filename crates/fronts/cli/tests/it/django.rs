//! Django's stock admin site, worked from a tool file alone and judged by Django's database.

use serde_json::{Value, json};

use crate::django_site::Django;

pub const INPUTS: &str = "
inputs:
  code: text
  name: text
  quantity: number
  unit_price: number
  received_on: date
  in_stock: boolean
  condition: text
  supplier: text
  contact_email: text
  notes: { type: text, required: false }
key: [code, name]";

#[test]
fn forty_rows_go_in_exactly_and_a_rerun_files_nothing() {
    let parts: Vec<_> = (1..=40).map(part).collect();
    let django = ready_to_file(&parts);
    let expected = json!({"parts": parts, "saves": 40});

    assert_eq!(django.desk.run_rows(&[]).ended(&["completed"; 40]).code, Some(0));
    assert_eq!(django.dump(), expected);

    assert_eq!(django.desk.run_rows(&[]).ended(&["skipped"; 40]).code, Some(0));
    assert_eq!(django.dump(), expected);
}

#[test]
fn rejected_rows_fail_in_djangos_words_and_the_batch_goes_on() {
    let mut parts: Vec<_> = (1..=4).map(part).collect();
    parts[1]["unit_price"] = json!("1234567.5");
    parts[2]["code"] = parts[0]["code"].clone();
    let django = ready_to_file(&parts);

    let ran = django.desk.run_rows(&[]);

    let lines = ran.lines();
    let statuses: Vec<_> = lines.iter().map(|line| &line["status"]).collect();
    assert_eq!(statuses, ["completed", "failed", "failed", "completed"], "{ran:#?}");
    let says = |row: usize, words| lines[row]["error"]["message"].as_str().unwrap().contains(words);
    assert!(says(1, "no more than 6 digits before the decimal point"), "{ran:#?}");
    assert!(says(2, "Part with this Code already exists"), "{ran:#?}");
    assert_eq!(ran.code, Some(1));
    assert_eq!(django.dump(), json!({"parts": [parts[0], parts[3]], "saves": 2}));
}

fn ready_to_file(parts: &[Value]) -> Django {
    let django = Django::start();
    let steps = format!(
        "1. Open {} and sign in.
         2. Select Parts, then Add part.
         3. Fill in the form.
         4. Select Save.",
        django.url
    );
    django.desk.tool(&steps, INPUTS).write("rows.csv", sheet(parts));
    django
}

/// A row of the sheet, in the shape that the database is dumped in.
pub fn part(row: usize) -> Value {
    let names = ["Hex bolt, M8 × 40", "Écrou à oreilles", "3/4\" washer", "O'Ring <viton> & seal", "Spring"];
    let suppliers = ["Acme Fasteners", "Acme", "Müller & Söhne", "O'Hara Tools"];
    let conditions = ["New", "Like new", "Refurbished"];
    let notes = ["", "Keep dry; don't stack.", "", "=SUM(A1:A9)", "Größe prüfen, 日本製", "", "Bay 007"];
    json!({
        "code": format!("{:06}", row * 137),
        "name": names[row % names.len()],
        "quantity": row * 53 % 1060,
        "unit_price": format!("{}.{:02}", row * 41, row * 35 % 100),
        "received_on": format!("2025-{:02}-{:02}", 1 + row % 12, 1 + row * 5 % 28),
        "in_stock": row % 7 < 4,
        "condition": conditions[row % conditions.len()],
        "supplier": suppliers[row % suppliers.len()],
        "contact_email": format!("orders+{row}@example.com"),
        "notes": notes[row % notes.len()],
    })
}

pub fn sheet(parts: &[Value]) -> String {
    let cell = |value: &Value| {
        value.as_str().map_or(value.to_string(), |text| format!("\"{}\"", text.replace('"', "\"\"")))
    };
    let header: Vec<_> = parts[0].as_object().unwrap().keys().cloned().collect();
    let rows = parts.iter().map(|part| header.iter().map(|name| cell(&part[name])).collect());
    std::iter::once(header.clone()).chain(rows).map(|cells| cells.join(",") + "\n").collect()
}
