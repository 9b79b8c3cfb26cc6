//! What a run leaves for the next, and what happens when the site has changed.

use crate::claims_site::{Book, Claims, DECLARATIONS, filed, form, sheet};
use crate::harness::{Desk, Ran};
use crate::mcp_client::Client;
use crate::models::{files_well, loosely};
use crate::scripted_model::*;
use parking_lot::Mutex;
use serde_json::{Value, json};
use std::sync::Arc;
use steadyhand_testkit::{Request, Response, Site};

const HOME: &str = r#"<a href="/claims">History</a> <a href="/new">New claim</a>"#;

/// A site whose two pages can be redesigned, after row 1 has been filed in it.
pub struct Drifting {
    pub claims: Claims,
    pages: Arc<Mutex<[String; 2]>>,
}

impl Drifting {
    pub fn new(submit: &str) -> Self {
        let pages = Arc::new(Mutex::new([HOME.to_owned(), form("/save", "").replace("Submit", "Save")]));
        let serve = |index: usize| {
            let pages = pages.clone();
            move |_: &Request| Response::html(pages.lock()[index].clone())
        };
        let claims = Claims::on(Site::builder().route("/", serve(0)).route("/new", serve(1)), Book::save);
        let steps = format!("Open {}.\nClick New claim.\nFill in the form.\n{submit}", claims.site.url("/"));
        claims.desk.tool(&steps, DECLARATIONS);
        let drifting = Self { claims, pages };
        drifting.run(1..=1).ended(&["completed"]);
        drifting
    }

    pub fn change(&self, old: &str, new: &str) -> &Self {
        let mut pages = self.pages.lock();
        assert!(pages.iter().any(|page| page.contains(old)));
        pages.iter_mut().for_each(|page| *page = page.replace(old, new));
        self
    }

    fn run(&self, rows: impl IntoIterator<Item = usize>) -> Ran {
        self.claims.desk.write("rows.csv", sheet(rows)).run_rows(&[])
    }

    fn reasons(&self, line: &Value) -> String {
        self.claims.desk.steps_of(line).iter().map(|step| step["reason"].to_string()).collect()
    }
}

#[test]
fn fields_are_followed_by_their_labels_past_a_banner_and_a_notice() {
    let site = Drifting::new("Click Save.");
    let swapped = r#"<p><label>Amount <input id="serial" name="amount"></label></p><p><label>Serial number <input id="amount" name="serial"></label></p>"#;
    let notice = r#"<dialog id="n"><h2>Planned downtime</h2><p>The portal is closed on Sunday.</p><button onclick="n.close()">Got it</button></dialog><script>n.showModal()</script>"#;
    site.change(crate::claims_site::FIELDS, swapped)
        .change("<h1>", &format!(r#"<p style="height: 300px">Holiday hours</p>{notice}<h1>"#));
    site.run(2..=3).ended(&["completed"; 2]);
    assert_eq!(site.claims.book.sorted(), filed(1..=3));
}

#[test]
fn a_renamed_link_is_found_by_where_it_leads_and_kept_only_after_success() {
    let site = Drifting::new("Click Save.");
    let shown = || site.claims.desk.steadyhand(&["recipes", "show", "tool.yaml"]).stdout;
    site.change(">New claim</a>", ">Get started</a>")
        .change("<button>", r#"<input aria-label="PIN" required><button>"#);
    assert!(site.run(2..=2).code == Some(1) && !shown().contains("get started"));

    let ran = site.change(r#"<input aria-label="PIN" required>"#, "").run(2..=3);
    let lines = ran.ended(&["completed"; 2]).lines();
    assert!(site.reasons(&lines[0]).contains("Repair") && !site.reasons(&lines[1]).contains("Repair"));
    assert!(shown().contains("get started") && site.claims.book.sorted() == filed(1..=3));
}

#[test]
fn a_changed_or_doubled_commit_and_an_unrelated_label_stop_before_the_click() {
    let changes = [
        ("Submit the form.", "<button>Save<", "<button>Save and pay<", "Save and pay"),
        (
            "Click Save.",
            "<button>Save<",
            r#"<button formaction="/pay" name="pay">Save</button><button>Save<"#,
            "Save",
        ),
        (
            "Click Save.",
            "<h1>",
            r#"<form method="post" action="/pay"><button>Save</button></form><h1>"#,
            "another",
        ),
        ("Click Save.", "Amount <input", "Deposit <input", "Deposit"),
    ];
    for (step, old, new, shown) in changes {
        let site = Drifting::new(step);
        let ran = site.change(old, new).run(2..=2);
        assert!(
            ran.code == Some(1) && ran.only()["error"]["message"].as_str().unwrap().contains(shown),
            "{ran:#?}"
        );
        assert!(site.claims.book.sorted() == filed([1]) && site.claims.site.requests_to("/pay").is_empty());
    }
}

#[test]
fn a_label_that_may_mean_another_value_needs_a_person_and_a_count_does_not() {
    let site = Drifting::new("Submit the form.");
    let amount = r#"Amount <input name="amount""#;
    for (new, shown) in [
        (r#"Amount in cents <input name="amount""#, "Amount in cents"),
        (r#"Amount withheld <input name="withheld""#, "posted as"),
        (
            r#"Paid <input name="paid"></label><label>Amount withheld <input name="amount""#,
            "would stay empty",
        ),
    ] {
        let ran = site.change(amount, new).run(2..=2);
        assert!(ran.only()["error"]["message"].as_str().unwrap().contains(shown), "{ran:#?}");
        site.change(new, amount);
    }
    site.change(">Save<", ">Save for approval<").run(2..=2).ended(&["completed"]);
    site.change(">Save for approval<", ">Save (1 item)<").run(3..=3).ended(&["completed"]);
    assert_eq!(site.claims.book.sorted(), filed(1..=3));
}

#[test]
fn only_the_step_that_misses_goes_to_the_model_and_only_once() {
    let mut site = Drifting::new("Click Save.");
    let model = Scripted::new(|asked| match asked.form.as_str() {
        "pick" if asked.text.contains("Get started") => json!({"meant": "Get started"}),
        "pick" => json!({"meant": "none of these"}),
        _ => act(&[click("Carry on")], "retry_step"),
    });
    model.serve(&mut site.claims.desk);
    let tool = site.claims.desk.read("tool.yaml");
    site.claims.desk.write("tool.yaml", tool + MODEL);
    site.change(r#"href="/new">New claim"#, r##"href="#" onclick="location = '/new'">Get started"##);
    assert_eq!(calls(site.run(2..=3).ended(&["completed"; 2])), [1, 0]);

    let gate = r#"<button onclick="this.outerHTML = t.innerHTML">Carry on</button><template id="t"><a href="/claims">"#;
    site.change(r#"<a href="/claims">"#, gate).change("started</a>", "started</a></template>");
    assert_eq!(calls(site.run(4..=5).ended(&["completed"; 2])), [2, 0]);
    assert_eq!(site.claims.book.sorted(), filed(1..=5));
}

#[test]
fn nothing_of_the_learned_row_is_reused() {
    let customers = ["Ada", "Bo", "Cy"]
        .map(|name| format!(r#"<tr><td>{name}<td><a href="/order?for={name}">Order</a>"#))
        .concat();
    let order = |request: &Request| {
        Response::html(format!(
            r#"<h1>Order</h1><form method="post" action="/save"><input type="hidden" name="customer" value="{}">
            <label>How many <input name="a"></label><label>Level <input name="b"></label>
            <label>Team <select name="team"><option><option>Plumbing<option>Electrics</select></label>
            <label><input type="checkbox" name="lift"> Needs lift</label><label>Anything else <input name="c"></label><button>Save</button></form>"#,
            request.query("for").unwrap()
        ))
    };
    let site = Site::builder()
        .page("/", format!("<table><tr><th>Customer<th>{customers}</table>"))
        .route("/order", order);
    let site = site.page("/save", "<h1>Thank you, the order is saved</h1>").start();
    let model = Scripted::new(|asked| {
        let team = depending(
            "fault",
            set("Team", if asked.text.contains("leak") { "Plumbing" } else { "Electrics" }),
        );
        let row_of = |name| {
            asked
                .page()
                .lines()
                .skip_while(|line| !line.contains(name))
                .find_map(|line| line.split_once(" link")?.0.rsplit(' ').next()?.parse::<u32>().ok())
        };
        match asked.form.as_str() {
            "pick" => json!({"meant": "Anything else"}),
            "steps_for_every_row" => {
                let mut steps = asked.steps();
                steps.insert(steps.len() - 1, "If {floor} is above 4, tick \"Needs lift\".");
                json!({"why": "High floors need the lift.", "steps": steps})
            }
            _ if asked.text.contains("Your task: one step") => act(&[team], "done"),
            _ if asked.page().contains("Thank you") => act(&[], "done"),
            _ if asked.page().contains("Level") => {
                act(&[set("How many", "{quantity}"), set("Level", "{floor}"), team, file("Save")], "look")
            }
            _ => act(&[json!({"do": "click", "target": row_of("Bo"), "depends_on": ["customer"]})], "look"),
        }
    });
    let mut desk = Desk::new();
    model.serve(&mut desk);
    let job = format!(
        "Whoever is named needs an order from {}, with whichever team suits the fault. Above floor 4 they need the lift.",
        site.url("/")
    );
    let declared = "inputs: {customer: text, quantity: number, floor: number, fault: text, remark: {type: text, required: false}}\nkey: [customer]";
    desk.tool(&job, &format!("{MODEL}{declared}"));
    desk.write("rows.csv", "customer,quantity,floor,fault,remark\nBo,2,2,A leak,\nCy,7,5,No light,Ring twice\nAda,1,3,Another leak,Dog\n");
    let ran = desk.run_rows(&[]);
    assert_eq!(
        calls(ran.ended(&["completed"; 3])),
        [4, 2, 1],
        "{}",
        desk.steadyhand(&["recipes", "show", "tool.yaml"]).stdout
    );
    let sent: Vec<String> = site.posts("/save").iter().map(Request::text).collect();
    let expected = [
        "customer=Bo&a=2&b=2&team=Plumbing&c=",
        "customer=Cy&a=7&b=5&team=Electrics&lift=on&c=Ring+twice",
        "customer=Ada&a=1&b=3&team=Plumbing&c=Dog",
    ];
    assert_eq!(sent, expected);
}

#[test]
fn a_screen_never_seen_stops_its_row_and_the_next_starts_clean() {
    let warning = r#"<dialog id="d"><p>Possible duplicate</p><button onclick="d.close()">OK</button></dialog>
        <script>document.forms[0].serial.onchange = (event) => event.target.value == 'SN-003' && d.showModal()</script>"#;
    let model = Scripted::new(|asked| {
        if asked.page().contains("duplicate") {
            say("give_up", "It may be a duplicate.")
        } else {
            files_well(asked)
        }
    });
    let claims = loosely(Claims::with_page(&form("/save", warning), Book::save), &model, "");
    let ran = claims.desk.write("rows.csv", sheet(1..=4)).run_rows(&[]);
    ran.ended(&["completed", "completed", "failed MODEL_GAVE_UP", "completed"]);
    assert_eq!(claims.book.sorted(), filed([1, 2, 4]));
}

#[test]
fn a_recipe_runs_with_no_model_until_the_tool_changes_or_it_is_reset() {
    let model = Scripted::new(files_well);
    let claims = loosely(Claims::plain(), &model, "");
    let (desk, builtin) = (&claims.desk, &["--model", "builtin"]);
    desk.write("rows.csv", sheet(1..=1)).run_rows(&[]).ended(&["completed"]);
    let (tool, exported) =
        (desk.read("tool.yaml"), desk.steadyhand(&["recipes", "export", "tool.yaml"]).stdout);

    desk.write("rows.csv", sheet(2..=2)).write("tool.yaml", tool.replace("Whatever", "Carefully, whatever"));
    desk.run_rows(builtin).refused("changed since its recipe was learned");
    desk.write("tool.yaml", &tool).steadyhand(&["recipes", "reset", "tool.yaml"]);
    desk.run_rows(builtin).refused("not understood");
    desk.write("recipe.json", exported).steadyhand(&["recipes", "import", "tool.yaml", "recipe.json"]);
    desk.run_rows(builtin).ended(&["completed"]);
    assert_eq!(claims.book.sorted(), filed(1..=2));
}

#[test]
fn a_run_that_an_mcp_client_drove_leaves_a_recipe() {
    let claims = Claims::plain();
    let job =
        format!("Whatever it takes, see that the supplier at {} ends up owing us.", claims.site.url("/new"));
    claims.desk.tool(&job, DECLARATIONS);
    let mut client = Client::start(&claims.desk, &["tool.yaml"]);
    let lesson = client.call("test_job", json!({"serial_number": "SN-001", "amount": 101}));
    assert!(
        lesson["structuredContent"]["status"] == "needs_input"
            && lesson.to_string().contains("Serial number"),
        "{lesson}"
    );
    client.act(json!([set("Serial number", "{serial_number}"), set("Amount", "101"), click("Submit")]));
    client.act(json!([{"do": "extract", "target": "Claim number: WC-1001", "value": "WC-1001", "output": "claim_number"}]));
    assert_eq!(client.finish()["status"], "completed");

    let second = client.call("test_job", json!({"serial_number": "SN-002", "amount": 102}));
    assert_eq!(second["structuredContent"]["outputs"]["claim_number"], "WC-1002", "{second}");
    claims.desk.write("rows.csv", sheet(1..=3)).run_rows(&[]).ended(&["skipped", "skipped", "completed"]);
    assert_eq!(claims.book.sorted(), filed(1..=3));
}

#[test]
fn a_shortcut_is_taken_once_proved_and_dropped_when_it_misses() {
    let visits = Arc::new(Mutex::new(0));
    let form_page = move |request: &Request| {
        let is_direct = request.header("referer").is_none();
        *visits.lock() += usize::from(is_direct);
        Response::html(if is_direct && *visits.lock() > 2 {
            "Start from the menu".to_owned()
        } else {
            form("/save", "")
        })
    };
    let claims = Claims::on(Site::builder().page("/", HOME).route("/new", form_page), Book::save);
    let steps = format!("Open {}. Click New claim. Fill in the form. Click Submit.", claims.site.url("/"));
    claims.desk.tool(&steps, DECLARATIONS).write("rows.csv", sheet(1..=6));
    claims.desk.run_rows(&["--shortcuts"]).ended(&["completed"; 6]);
    assert_eq!((claims.book.sorted(), claims.site.requests_to("/").len()), (filed(1..=6), 4));
}
