//! Plain English on small pages, each built around one thing that clerks ask for.

use crate::harness::Desk;
use serde_json::{Value, json};
use steadyhand_testkit::{Builder, Response, Site};

/// Runs steps that begin at the site's first page, with `NAME=VALUE` inputs.
fn run(site: &Site, steps: &str, declarations: &str, inputs: &[&str]) -> Value {
    let desk = Desk::new();
    desk.tool(&format!("Open {}\n{steps}", site.url("/")), declarations);
    desk.run(&inputs.iter().flat_map(|input| ["--input", input]).collect::<Vec<_>>()).only()
}

#[track_caller]
fn completed(line: Value) -> Value {
    assert_eq!(line["status"], "completed", "{line:#}");
    line["outputs"].clone()
}

fn saving(page: &str) -> Builder {
    Site::builder().page("/", page).page(
        "/save",
        "<h1>Thank you</h1><p>Your request was received on 3 May 2026. Your reference is RQ-7781.</p>",
    )
}

/// What was posted to `/save`, as `name=value` with one post a line.
fn saved(site: &Site) -> String {
    let fields = |post: &steadyhand_testkit::Request| {
        post.fields.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(" ")
    };
    site.posts("/save").iter().map(fields).collect::<Vec<_>>().join("\n")
}

#[test]
fn inputs_find_fields_by_abbreviation_order_and_shape() {
    let days: String = (1..=31).map(|day| format!("<option>{day}</option>")).collect();
    let site = saving(&format!(
        r#"<header><input type="search" placeholder="Search"></header><form method="post" action="/save"><table>
        <tr><td>S/N</td><td><input name="a"></td></tr><tr><td>Qty</td><td><input name="b"></td></tr>
        <tr><td>Invoice #</td><td><input name="c"></td></tr><tr><td>Name of client</td><td><input name="d"></td></tr></table>
        <fieldset><legend>Date of birth</legend><select name="e1" aria-label="Day">{days}</select>
        <select name="e2" aria-label="Month"><option>March</option><option>April</option></select><input name="e3" aria-label="Year"></fieldset>
        <p>Is the item insured?</p><label><input type="radio" name="f" value="y">Yes</label><label><input type="radio" name="f" value="n">No</label>
        <fieldset><legend>Billing</legend><label>City <input name="g"></label></fieldset>
        <fieldset><legend>Shipping</legend><label>City <input name="h"></label></fieldset>
        <fieldset><legend>Extras</legend><label><input type="checkbox" name="i" value="1">Gift wrap</label>
        <label><input type="checkbox" name="i" value="2" checked>Card</label><label><input type="checkbox" name="i" value="3">Ribbon</label></fieldset>
        <button>Send request</button></form>"#
    ))
    .start();
    let declarations = "inputs: {serial_number: text, quantity: number, invoice_no: text, customer_name: text, dob: date, \
        insured: boolean, shipping_city: text, billing_city: text, extras: text}\noutputs: {request_id: text}";
    let inputs = [
        "serial_number=X1",
        "quantity=4",
        "invoice_no=I-9",
        "customer_name=Ann",
        "dob=1990-04-03",
        "insured=no",
        "shipping_city=Cork",
        "billing_city=Bath",
        "extras=Gift wrap, Ribbon",
    ];
    let outputs = completed(run(&site, "Fill in the form and submit it.", declarations, &inputs));
    assert_eq!(saved(&site), "a=X1 b=4 c=I-9 d=Ann e1=3 e2=April e3=1990 f=n g=Bath h=Cork i=1 i=3");
    assert_eq!(outputs, json!({"request_id": "RQ-7781"}));
}

#[test]
fn a_wizard_is_filled_page_by_page_and_a_revealed_field_too() {
    let site = saving(
        r#"<form method="post" action="/save"><div id="one"><h2>Who</h2><label>Full name <input name="name"></label>
        <button type="button" onclick="one.hidden=true;two.hidden=false">Next</button></div>
        <div id="two" hidden><h2>What</h2><label>Kind <select name="kind" onchange="why.hidden=false"><option></option><option>Other</option></select></label>
        <label id="why" hidden>Reason <input name="reason"></label><button>Finish</button></div></form>"#,
    )
    .start();
    let (declarations, inputs) =
        ("inputs: {name: text, kind: text, reason: text}", ["name=Ann", "kind=Other", "reason=Late"]);
    for steps in [
        "Fill in the form and submit it.",
        "Fill in the form, click Next, then Finish.",
        "Enter the name and click Next. Choose the kind, type the reason and click Finish.",
    ] {
        completed(run(&site, steps, declarations, &inputs));
    }
    assert_eq!(saved(&site), ["name=Ann kind=Other reason=Late"; 3].join("\n"));
}

fn invoices() -> Site {
    const PAGES: [&[(&str, &str, &str)]; 2] = [
        &[("INV-100", "Sam Lee", "1,200.50"), ("INV-101", "Sam Lee", "80.00")],
        &[("INV-10", "Bo Chen", "15.25"), ("INV-11", "Ida Roy", "9.00")],
    ];
    let list = |request: &steadyhand_testkit::Request| {
        let page = usize::from(request.query("page") == Some("2"));
        let row = |(id, name, total): &(&str, &str, &str)| {
            format!(
                r#"<tr><td><a href="/view?id={id}">{id}</a></td><td>{name}</td><td>{total}</td><td><form method="post" action="/save"><button name="id" value="{id}">Approve</button></form></td></tr>"#
            )
        };
        let rows: String = PAGES[page].iter().map(row).collect();
        let next = if page == 0 { r#"<a href="/?page=2">Next</a>"# } else { "" };
        Response::html(format!(
            "<h1>Invoices</h1><table><tr><th>Invoice</th><th>Customer</th><th>Total</th><th></th></tr>{rows}</table>{next}"
        ))
    };
    let view = |request: &steadyhand_testkit::Request| {
        let id = request.query("id").unwrap();
        Response::html(format!(
            "<h1>Invoice {id}</h1><dl><dt>Status</dt><dd>Open {id}</dd><dt>Due date</dt><dd>3 April 2026</dd></dl><p>Balance: €15.25</p>"
        ))
    };
    Site::builder()
        .route("/", list)
        .route("/view", view)
        .page("/save", "<p role=status>Approved.</p>")
        .start()
}

#[test]
fn a_row_is_found_by_its_exact_value_on_a_later_page_and_twins_are_refused() {
    let site = invoices();
    completed(run(
        &site,
        "In the row for {invoice}, select Approve.",
        "inputs: {invoice: text}",
        &["invoice=INV-10"],
    ));
    let twins = run(&site, "Click Approve next to {name}.", "inputs: {name: text}", &["name=Sam Lee"]);
    assert_eq!(twins["error"]["code"], "TARGET_AMBIGUOUS", "{twins:#}");
    assert!(["INV-100", "INV-101"].iter().all(|id| twins["error"]["message"].as_str().unwrap().contains(id)));
    assert_eq!(saved(&site), "id=INV-10");
}

#[test]
fn labelled_values_cells_and_tables_are_read_typed() {
    let site = invoices();
    let declarations = "inputs: {invoice: text}\noutputs: {total: number, invoice_status: text, due: date, balance: number, page_url: text}";
    let steps = "Read the total in the row for {invoice}. Open invoice {invoice}. Note the status, the due date and the balance. Read the page's URL as page_url.";
    assert_eq!(
        completed(run(&site, steps, declarations, &["invoice=INV-10"])),
        json!({"total": 15.25, "invoice_status": "Open INV-10", "due": "2026-04-03", "balance": 15.25, "page_url": site.url("/view?id=INV-10")})
    );
    let declarations = "outputs:\n  invoices: {type: table, columns: {invoice: text, total: number}}";
    let table = completed(run(&site, "Read the table from all pages as invoices.", declarations, &[]));
    assert_eq!(table["invoices"][0], json!({"invoice": "INV-100", "total": 1200.5}));
    assert_eq!(table["invoices"].as_array().unwrap().len(), 4);
}

#[test]
fn for_each_visits_every_row_across_pages() {
    let site = invoices();
    let outputs = completed(run(
        &site,
        "For each invoice, open it and read the status as statuses.",
        "outputs: {statuses: list}",
        &[],
    ));
    assert_eq!(outputs["statuses"], json!(["Open INV-100", "Open INV-101", "Open INV-10", "Open INV-11"]));
    completed(run(&site, "For each row with \"Sam Lee\", click Approve.", "", &[]));
    assert_eq!(saved(&site), "id=INV-100\nid=INV-101");
}

#[test]
fn a_confirmation_is_accepted_only_when_a_step_says_so() {
    let native = r#"<form method="post" action="/save" onsubmit="return confirm('Really delete?')"><button name="do" value="it">Delete</button></form>"#;
    let modal = r#"<button onclick="ask.showModal()">Delete</button><dialog id="ask"><p>Really delete?</p>
        <form method="post" action="/save"><button type="button">Cancel</button><button name="do" value="it">Yes, delete</button></form></dialog>"#;
    for page in [native, modal] {
        let site = saving(page).start();
        let unanswered = run(&site, "Click Delete.", "", &[]);
        assert_eq!(unanswered["error"]["code"], "UNEXPECTED_DIALOG", "{unanswered:#}");
        assert!(unanswered["error"]["message"].as_str().unwrap().contains("Really delete?"));
        assert_eq!(saved(&site), "");
        completed(run(&site, "Click Delete and confirm.", "", &[]));
        assert_eq!(saved(&site), "do=it");
    }
}

#[test]
fn a_consent_banner_is_refused_and_closed_menus_and_sections_are_opened() {
    let site = saving(
        r#"<nav><details><summary>Orders</summary><a href="/order">New</a></details><details><summary>Returns</summary><a href="/return">New</a></details></nav>
        <div id="veil" style="position:fixed;inset:0;background:#fff"><p>We use cookies.</p>
        <button onclick="fetch('/accepted');veil.remove()">Accept all</button><button onclick="veil.remove()">Reject all</button></div>"#,
    )
    .page("/return", r#"<form method="post" action="/save"><label>Item <input name="item"></label>
        <details><summary>Advanced</summary><label>Batch <input name="batch"></label></details><button>Save and continue</button><button name="more" value="1">Save and add another</button></form>"#)
    .start();
    let steps = "Click New under Returns. Fill in the form. Click Save and add another.";
    completed(run(&site, steps, "inputs: {item: text, batch: text}", &["item=Lamp", "batch=B7"]));
    assert_eq!(saved(&site), "item=Lamp batch=B7 more=1");
    assert!(site.requests_to("/accepted").is_empty());
}

#[test]
fn conditions_waits_and_values_read_earlier_steer_the_steps() {
    let site = saving(
        r#"<form method="post" action="/save"><button type="button" onclick="setTimeout(() => quote.textContent = 'Quote: 620.00', 300)">Calculate</button>
        <p id="quote"></p><label>Agreed price <input name="price"></label><label>Speed <select name="speed"><option>Normal</option><option>Express</option></select></label>
        <label><input type="checkbox" name="approval">Needs approval</label><button>Book</button></form>"#,
    )
    .start();
    let steps = "Click Calculate and wait until the quote appears. Read the Quote as quote and enter {quote} in Agreed price.
        If {quote} is over 500, tick Needs approval. If {rush}, select Express, otherwise select Normal. Click Book and check that it says \"Thank you\".";
    completed(run(&site, steps, "inputs: {rush: boolean}", &["rush=yes"]));
    assert_eq!(saved(&site), "price=620.00 speed=Express approval=on");
}

#[test]
fn an_input_in_an_address_is_escaped() {
    let site = Site::builder().page("/", "<h1>Home</h1>").page("/find", "<p>Stock: 12 units</p>").start();
    let steps = format!("Go to {}?part={{part}} and read the stock.", site.url("/find"));
    let outputs =
        completed(run(&site, &steps, "inputs: {part: text}\noutputs: {stock: number}", &["part=a&b #1/2"]));
    assert_eq!(site.requests_to("/find")[0].query("part"), Some("a&b #1/2"));
    assert_eq!(outputs, json!({"stock": 12}));
}
