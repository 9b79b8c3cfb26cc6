//! A job done once with a real mouse and keyboard, then run for the whole sheet and judged by the site.

use crate::harness::{Desk, Ran};
use crate::teach_screen::{Screen, interrupt, wait_for};
use serde_json::{Value, json};
use std::path::Path;
use std::sync::{Arc, Mutex};
use steadyhand_demo::{PASSWORD, Portal, REJECTIONS, SAMPLE_ROWS, USERNAME, accepted_claims, claims_csv};
use steadyhand_testkit::{Response, Site};

/// Its Urgent is "no" and its Notes are blank, so she touches neither.
const TAUGHT_ROW: usize = 6;

#[test]
fn one_claim_by_hand_gives_a_tool_that_files_the_rest() {
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let portal = runtime.block_on(Portal::start(0)).unwrap();
    let (desk, screen) = (Desk::new(), Screen::start());
    desk.write("rows.csv", claims_csv(SAMPLE_ROWS));
    let mut expected = accepted_claims(SAMPLE_ROWS);
    let claim = expected.remove(TAUGHT_ROW - 1);

    let teaching = screen.teach(&desk, &[portal.url(), "--rows", "rows.csv", "--out", "tool.yaml"]);
    screen.await_title("Sign in").write(&format!("{USERNAME}\t{PASSWORD}\n"));
    screen.await_title("Dashboard").press("Tab Tab Tab Tab Return").press("Tab Return");
    screen.await_title("Warranty").press("Tab Tab Tab Tab Tab Return");
    screen.await_title("New claim").press("Tab Tab Tab Tab Tab");
    let date = claim.purchase_date.strftime("%d/%m/%Y");
    screen.write(&format!("{}\t{}\t{date}\t{}\t", claim.serial_number, claim.product, claim.amount));
    screen.write(&format!("{}\t{}\t", claim.customer_name, claim.customer_email));
    screen.press("space Down").press("Tab Tab Tab Return");
    screen.await_title("Claim submitted").press("ctrl+w");
    let taught = Ran::of(teaching);

    println!("{}{}", taught.stdout, desk.read("tool.yaml"));
    assert_eq!(taught.code, Some(0), "{taught:#?}");
    assert!(taught.stdout.contains("Row 6 is recorded as filed, with claim_number \"WC-1001\""));
    assert!(taught.stdout.contains(&format!("credentials add --site 127.0.0.1 --username {USERNAME}")));
    let tool = desk.read("tool.yaml");
    for line in [
        "serial_number: text",
        "purchase_date: date",
        "amount: number",
        "urgent: boolean",
        "notes: { type: text, required: false }",
        "key: [serial_number]",
    ] {
        assert!(tool.contains(line), "{line}");
    }
    assert!(!tool.contains(USERNAME) && !tool.contains(&claim.serial_number));
    assert!(desk.steadyhand(&["check", "tool.yaml"]).stdout.contains("No faults found"));

    desk.store_credential("127.0.0.1", USERNAME, PASSWORD);
    let ran = desk.run_rows(&[]);
    let ending = |row| match row {
        TAUGHT_ROW => "skipped",
        _ if REJECTIONS.iter().any(|rejection| rejection.row == row) => "failed SITE_REJECTED",
        _ => "completed",
    };
    let lines = ran.ended(&(1..=SAMPLE_ROWS).map(ending).collect::<Vec<_>>()).lines();
    expected.insert(0, claim);
    let (mut numbers, filed): (Vec<_>, Vec<_>) =
        portal.claims().into_iter().map(|claim| (claim.number, claim.details)).unzip();
    assert_eq!(filed, expected);
    numbers[..TAUGHT_ROW].rotate_left(1);
    let read: Vec<&str> = lines.iter().filter_map(|line| line["outputs"]["claim_number"].as_str()).collect();
    assert_eq!(read, numbers);
    assert!(lines.iter().all(|line| line["model_calls"] == 0));
    assert_eq!(desk.steadyhand(&["runs", "audit"]).code, Some(0));
    assert!(!format!("{taught:?}").contains(PASSWORD));
    assert_nowhere(&desk.path(""), PASSWORD);
}

const ORDERS: &str = "\
Part no.,Pallets,Boxes,Land,Delivery,Customer,Carrier,Fragile,Checked by
00417,1,3,Spain,2026-04-20,Globex,DHL,no,Ann
00981,2,2,Guinea,2026-03-17,Acme Tools,Postnord,yes,Bo
00052,4,9,Austria,2026-01-05,Acme Holdings,UPS,no,Ann
";

#[test]
fn widgets_frames_dialogs_and_a_corrected_mistake() {
    let orders = Arc::new(Mutex::new(Vec::<Value>::new()));
    let site = order_site(orders.clone());
    let (desk, screen) = (Desk::new(), Screen::start());
    desk.write("rows.csv", ORDERS);
    let place = |name: &str| {
        wait_for(name, || {
            let places: Value =
                serde_json::from_str(site.requests_to("/places").last()?.query("are")?).ok()?;
            places[name][0].as_i64().zip(places[name][1].as_i64())
        })
    };
    let answer_yes = |sent: usize| {
        std::thread::sleep(std::time::Duration::from_secs(1));
        screen.press("Return");
        wait_for("the order", || (site.posts("/orders").len() == sent).then_some(()));
    };

    let arguments = ["--rows", "rows.csv", "--name", "Tool", "--output", "bay"];
    let teaching = screen.teach(&desk, &[&[site.url("/").as_str()], &arguments[..]].concat());
    screen.await_title("Welcome").click((600, 600)).press("ctrl+l").write(&(site.url("/order") + "\n"));
    screen.await_title("New order").click(place("part")).write("981\t2\t2");
    screen.click(place("Choose…")).write("Guin").click(place("Guinea"));
    screen.click(place("delivery")).click(place("17"));
    screen.click(place("customer")).write("Acm").click(place("Acme Tools"));
    screen.click(place("dock")).write("North").click(place("carrier")).write("Postnord");
    screen.click(place("fragile")).click(place("Save"));
    answer_yes(1);
    screen.click(place("part")).press("Home").write("00").click(place("Save"));
    answer_yes(2);
    screen.double_click(place("BAY1"));
    interrupt(&teaching);
    let taught = Ran::of(teaching);

    println!("{}{}", taught.stdout, desk.read("tool.yaml"));
    assert_eq!(taught.code, Some(0), "{taught:#?}");
    for words in ["\"North\" is in no column", "not used: \"Checked by\"", "Row 2 is recorded as filed"] {
        assert!(taught.stdout.contains(words), "{words}");
    }
    assert!(desk.read("tool.yaml").contains("websites: [\"127.0.0.1\", carrier.localhost]"));
    let lines = desk.run_rows(&[]).ended(&["completed", "skipped", "completed"]).lines();
    let read: Vec<&Value> = lines.iter().map(|line| &line["outputs"]["bay"]).collect();
    assert_eq!(read, ["BAY2", "BAY1", "BAY3"]);
    let order = |part, pallets, boxes: u8, country, delivery, customer, carrier, fragile| {
        json!({
            "part": part, "pallets": pallets, "boxes": boxes.to_string(), "weight": (boxes * 7).to_string(),
            "country": country, "delivery": delivery, "customer": customer, "carrier": carrier,
            "fragile": fragile, "dock": "North",
        })
    };
    let expected = [
        order("00981", "2", 2, "Guinea", "17/03/2026", 2, "Postnord", true),
        order("00417", "1", 3, "Spain", "20/04/2026", 3, "DHL", false),
        order("00052", "4", 9, "Austria", "05/01/2026", 1, "UPS", false),
    ];
    assert_eq!(*orders.lock().unwrap(), expected);
}

#[test]
fn what_cannot_work_is_refused_before_she_begins() {
    let desk = Desk::new();
    desk.write("tool.yaml", "mine");
    let site = Site::builder().start();
    desk.steadyhand(&["teach", &site.url("/"), "--out", "tool.yaml"]).refused("is there already");
    desk.steadyhand(&["teach", &site.url("/"), "--out", "none/tool.yaml"]).refused("cannot be written");
    desk.steadyhand(&["teach", &site.url("/"), "--rows", "none.csv"]).refused("Cannot read none.csv");
    desk.steadyhand(&["teach", "somewhere"]).refused("no address");
    assert_eq!((desk.read("tool.yaml").as_str(), site.connections()), ("mine", 0));
}

fn order_site(orders: Arc<Mutex<Vec<Value>>>) -> Site {
    let widgets = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../tests/sites/widgets");
    let carrier = r#"<body style="margin: 0"><input aria-label="Carrier" style="width: 90%; height: 50px"
        oninput="parent.postMessage(this.value, '*')">"#;
    Site::builder()
        .page("/", "<title>Welcome</title><h1>Welcome</h1>")
        .page("/places", "")
        .page("/carrier", carrier)
        .route("/order", |request| {
            let host = request.header("host").unwrap().replace("127.0.0.1", "carrier.localhost");
            Response::html(include_str!("teach_order.html").replace("CARRIER", &format!("//{host}/carrier")))
        })
        .route("/orders", move |request| {
            if request.json()["part"].as_str().unwrap().len() != 5 {
                return Response::text("The part is not valid.").status(422);
            }
            let mut orders = orders.lock().unwrap();
            orders.push(request.json());
            Response::text(format!("BAY{}", orders.len()))
        })
        .folder("/", widgets)
        .start()
}

pub fn assert_nowhere(path: &Path, secret: &str) {
    if path.is_dir() {
        std::fs::read_dir(path).unwrap().for_each(|entry| assert_nowhere(&entry.unwrap().path(), secret));
    } else {
        let content = String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned();
        assert!(!content.contains(secret), "{} holds the password", path.display());
    }
}
