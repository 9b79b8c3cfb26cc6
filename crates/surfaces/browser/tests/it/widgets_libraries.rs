//! Real widgets from npm. Each page posts the widgets' own state.

use crate::rig::{Rig, entry, text};
use serde_json::json;
use std::path::Path;
use steadyhand_core::Code;
use steadyhand_core::action::{Action, Entry, Scroll};
use steadyhand_core::page::{Role, Target};
use steadyhand_core::surface::{ReadBack, Surface};
use steadyhand_core::value::Value;
use steadyhand_testkit::Site;

pub fn date(iso: &str) -> Entry {
    entry(Value::Date(iso.parse().unwrap()))
}

pub fn many(choices: &[&str]) -> Entry {
    entry(Value::Many(choices.iter().map(|choice| (*choice).into()).collect()))
}

/// Sets each field, and checks that they all read back.
pub async fn fill(rig: &Rig, fields: &[(&str, Entry)]) {
    let mut filled = Vec::new();
    for (name, value) in fields {
        let target = rig.target(name).await;
        let result = rig.one(Action::Set { target, value: value.clone() }).await;
        result.unwrap_or_else(|problem| panic!("{name}: {problem}"));
        filled.push((target, value.clone()));
    }
    assert_eq!(rig.read_back(&filled).await.unwrap(), vec![ReadBack::Holds; filled.len()]);
}

pub async fn refusal(rig: &Rig, name: &str, value: Entry) -> String {
    let problem = rig.set(name, value).await.unwrap_err();
    assert_eq!(problem.code, Code::ValueNotAccepted, "{problem}");
    problem.message
}

async fn open(page: &str) -> (Site, Rig) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../tests/sites/widgets");
    assert!(folder.join("node_modules").is_dir(), "run `npm ci` in tests/sites/widgets, or `make test`");
    let site = Site::builder().page("/save", "").folder("/", folder).start();
    let rig = Rig::at(site.url(&format!("/{page}.html"))).await;
    (site, rig)
}

async fn saved(site: &Site, rig: &Rig) -> serde_json::Value {
    assert!(site.posts("/save").is_empty(), "filling in sent the form");
    rig.click("Save").await.unwrap();
    rig.wait_for("Saved").await;
    site.posts("/save")[0].json()
}

#[tokio::test]
async fn flatpickr_gets_the_third_of_april_in_every_format() {
    let (site, rig) = open("flatpickr").await;
    let fields = ["Start date", "End date", "Due date", "Paid on"].map(|name| (name, date("2025-04-03")));
    fill(&rig, &fields).await;
    assert!(!rig.shows("Wed").await, "a calendar was left open");
    let day = "2025-04-03";
    assert_eq!(saved(&site, &rig).await, json!({ "start": day, "end": day, "due": day, "paid": day }));
}

#[tokio::test]
async fn jquery_ui() {
    let (site, rig) = open("jquery-ui").await;
    let fields = [
        ("Delivery date", date("2025-04-03")),
        ("Date of birth", date("1985-11-02")),
        ("Customer", text("Acme")),
        ("Speed", text("fast")),
        ("Volume", text("73")),
        ("Boxes", text("12")),
    ];
    fill(&rig, &fields).await;
    assert!(refusal(&rig, "Speed", text("Warp")).await.contains("\"Medium\""));
    assert_eq!(
        saved(&site, &rig).await,
        json!({ "delivery": "2025-04-03", "birth": "1985-11-02", "customer": 2, "speed": "Fast", "volume": 73, "boxes": 12 })
    );
}

#[tokio::test]
async fn select2() {
    let (site, rig) = open("select2").await;
    assert_eq!(rig.look().await.nodes.iter().filter(|node| node.role.is_field()).count(), 3);
    assert!(refusal(&rig, "Country", text("Atlantis")).await.contains("\"Austria\""));
    let fields =
        [("Country", text("Guinea")), ("Colours", many(&["Red", "Blue"])), ("Customer", text("Acme"))];
    fill(&rig, &fields).await;
    assert_eq!(
        saved(&site, &rig).await,
        json!({ "country": "Guinea", "colours": ["Red", "Blue"], "customer": "2" })
    );
}

#[tokio::test]
async fn tom_select() {
    let (site, rig) = open("tom-select").await;
    assert!(refusal(&rig, "Country", text("Atlantis")).await.contains("\"Austria\""));
    fill(&rig, &[("Country", text("Spain")), ("Tags", many(&["old"]))]).await;
    let fields =
        [("Country", text("Guinea")), ("Colours", text("Red, Blue")), ("Tags", many(&["new one", "new"]))];
    fill(&rig, &fields).await;
    assert_eq!(
        saved(&site, &rig).await,
        json!({ "country": ["Guinea"], "colours": ["Red", "Blue"], "tags": ["new one", "new"] })
    );
}

#[tokio::test]
async fn shoelace() {
    let (site, rig) = open("shoelace").await;
    rig.wait_for("Full name").await;
    let (yes, no) = (entry(Value::Boolean(true)), entry(Value::Boolean(false)));
    let fields = [
        ("Full name", text("Ada Byron")),
        ("Country", text("Germany")),
        ("Accept terms", yes.clone()),
        ("Newsletter", no),
        ("Premium", yes),
    ];
    fill(&rig, &fields).await;
    assert_eq!(
        saved(&site, &rig).await,
        json!({ "name": "Ada Byron", "country": "de", "terms": true, "news": false, "plan": "premium" })
    );
}

#[tokio::test]
async fn quill() {
    let (site, rig) = open("quill").await;
    let report = "The fan <b>rattles</b>.\n1. It is loud\n\nSince Monday";
    fill(&rig, &[("Description", text(report))]).await;
    assert_eq!(saved(&site, &rig).await, json!({ "description": report }));
}

#[tokio::test]
async fn react() {
    let (site, rig) = open("react").await;
    let fields = [
        ("Full name", text("Ada Byron")),
        ("Phone", text("5551234567")),
        ("Amount", text("12.50")),
        ("Country", text("Germany")),
        ("Urgent", entry(Value::Boolean(true))),
        ("Notes", text("one\ntwo")),
    ];
    fill(&rig, &fields).await;
    assert_eq!(rig.node("Mark as good").await.role, Role::Clickable);
    rig.click("Mark as good").await.unwrap();
    assert_eq!(
        saved(&site, &rig).await,
        json!({
            "name": "Ada Byron", "phone": "(555) 123-4567", "amount": "12.50", "country": "Germany",
            "urgent": true, "notes": "one\ntwo", "rating": "good",
        })
    );
}

/// Scrolls the grid until the part's row is drawn.
async fn cell(rig: &Rig, part: &str, column: &str) -> Target {
    for _ in 0..100 {
        let nodes = rig.look().await.nodes;
        if let Some(key) = nodes.iter().find(|node| node.role == Role::Cell && node.name == part) {
            return nodes
                .iter()
                .find(|node| node.parent == key.parent && node.column == column)
                .unwrap()
                .target;
        }
        let pane = nodes.iter().find(|node| node.scrolls).unwrap().target;
        rig.one(Action::Scroll { target: Some(pane), way: Scroll::Down }).await.unwrap();
    }
    panic!("{part} never came into view");
}

async fn edits_cells(page: &str) {
    let (site, rig) = open(page).await;
    rig.wait_for("P-2").await;
    let set = async |part, column, value| {
        rig.one(Action::Set { target: cell(&rig, part, column).await, value: text(value) }).await
    };
    set("P-2", "Quantity", "40").await.unwrap();
    let problem = set("P-3", "Unit", "Crate").await.unwrap_err();
    assert!(problem.message.contains("\"Pallet\""), "{problem}");
    assert_eq!(set("P-3", "Part", "X").await.unwrap_err().code, Code::ValueNotAccepted);
    set("P-70", "Unit", "Box").await.unwrap();
    assert_eq!(
        saved(&site, &rig).await["changed"],
        json!([{ "part": "P-2", "quantity": 40, "unit": "Piece" }, { "part": "P-70", "quantity": 1, "unit": "Box" }])
    );
}

#[tokio::test]
async fn ag_grid() {
    edits_cells("ag-grid").await;
}

#[tokio::test]
async fn tabulator() {
    edits_cells("tabulator").await;
}
