//! Teaching where the job is more than one form: a sign-on in stages, a look-up, a new tab and a file.

use crate::django::{part, sheet};
use crate::django_site::Django;
use crate::harness::{Desk, Ran};
use crate::teach::assert_nowhere;
use crate::teach_screen::{Screen, interrupt};
use serde_json::{Value, json};
use steadyhand_testkit::{Response, Site};

/// Anywhere in a page that is all one control.
const MIDDLE: (i64, i64) = (600, 400);

fn form(title: &str, action: &str, fields: &str) -> String {
    format!(
        r#"<title>{title}</title><h1>{title}</h1>
        <form method="post" action="{action}" enctype="multipart/form-data">{fields}</form>"#
    )
}

#[test]
fn a_sign_on_in_stages_leaves_no_secret_and_fields_name_the_inputs() {
    let name = r#"<label>Email <input name="email"></label><button>Next</button>"#;
    let password = r#"<label>Password <input name="word" type="password"></label><button>Sign in</button>"#;
    let code = r#"<p>We sent you a code.</p><label>Code <input name="code"></label><button>Verify</button>"#;
    let note = r#"<label>Pump no. <input name="pump"></label><label>Litres <input name="litres" type="number"></label>
        <button>Save</button>"#;
    let site = Site::builder()
        .page("/", form("Sign in", "/password", name))
        .page("/password", form("Enter password", "/code", password))
        .page("/code", form("One more step", "/reading", code))
        .page("/reading", form("Meter reading", "/save", note))
        .page("/save", r#"<title>Done</title><p role="status">Reading RD-77 was saved.</p>"#)
        .start();
    let (desk, screen) = (Desk::new(), Screen::start());

    let teaching = screen.teach(&desk, &[&site.url("/")]);
    screen.await_title("Sign in").write("\tann@example.com\n");
    screen.await_title("Enter password").write("\tplum-orchard-5\n");
    screen.await_title("One more step").write("\t804417\n");
    screen.await_title("Meter reading").write("\t0042\t17\n");
    screen.await_title("Done").press("ctrl+w");
    let taught = Ran::of(teaching);

    let tool = desk.read("meter-reading.yaml");
    println!("{}{}{tool}", taught.stdout, taught.stderr);
    assert_eq!(taught.code, Some(0));
    assert_eq!(site.posts("/reading")[0].field("code"), Some("804417"));
    assert!(
        tool.contains("inputs:\n  pump_number: text\n  litres: number\noutputs:\n  reading_number: text\n")
    );
    assert!(taught.stdout.contains("--username ann@example.com") && taught.stdout.contains("--totp"));
    for secret in ["plum-orchard-5", "804417", "ann@example.com"] {
        assert_nowhere(&desk.path(""), secret);
    }
    let again = ["run", "meter-reading.yaml", "--json", "--input=pump_number=0042", "--input=litres=17"];
    assert_eq!(desk.steadyhand(&again).ended(&["skipped"]).only()["outputs"]["reading_number"], "RD-77");
    assert_eq!(site.posts("/save").len(), 1);
}

#[test]
fn a_record_opened_in_a_new_tab_is_looked_up_for_each_row() {
    let row = |unit| format!(r#"<tr><td>{unit}<td><a href="/unit?id={unit}" target="_blank">Inspect</a>"#);
    let list = ["Hoist", "Lathe", "Press"].map(row).concat();
    let site = Site::builder()
        .page("/", format!("<title>Units</title><table><tr><th>Unit<th>Action{list}</table>"))
        .route("/unit", |request| {
            let fields = r#"<label>Finding <input name="finding"></label><button>Save</button>
                <input aria-label="Photo" name="photo" type="file" style="width: 90vw; height: 60vh">"#;
            Response::html(form("Inspection", &format!("/save?id={}", request.query("id").unwrap()), fields))
        })
        .page("/save", r#"<title>Done</title><p role="status">The inspection was saved.</p>"#)
        .start();
    let (desk, screen) = (Desk::new(), Screen::start());
    desk.write("rows.csv", "Unit,Finding,Picture\nHoist,Worn,a.txt\nLathe,Loose,b.txt\nPress,Leaks,c.txt\n");
    desk.write("a.txt", "a").write("b.txt", "b").write("c.txt", "c");

    let teaching = screen.teach(&desk, &[&site.url("/"), "--rows", "rows.csv", "--out", "tool.yaml"]);
    screen.await_title("Units").press("Tab Tab Return");
    screen.await_title("Inspection").write("\tLoose").click(MIDDLE);
    screen
        .await_title("Open File")
        .press("ctrl+l")
        .write(desk.path("b.txt").to_str().unwrap())
        .press("alt+o");
    screen.await_title("Inspection").press("shift+Tab Return").await_title("Done");
    interrupt(&teaching);
    let taught = Ran::of(teaching);

    println!("{}{}{}", taught.stdout, taught.stderr, desk.read("tool.yaml"));
    assert_eq!(taught.code, Some(0));
    desk.run_rows(&[]).ended(&["completed", "skipped", "completed"]);
    let saved = site.posts("/save");
    let saved: Vec<_> = saved
        .iter()
        .map(|post| [post.query("id"), post.field("finding"), Some(&post.uploads[0].file_name)])
        .collect();
    let expected = [["Lathe", "Loose", "b.txt"], ["Hoist", "Worn", "a.txt"], ["Press", "Leaks", "c.txt"]];
    assert_eq!(saved, expected.map(|row| row.map(Some)));
}

#[test]
fn two_parts_by_hand_in_djangos_admin_the_first_after_a_rejection() {
    let (django, screen) = (Django::start(), Screen::start());
    let mut parts = [14, 4, 1, 2, 3].map(part);
    for (name, value) in [("name", "Spring"), ("supplier", "Acme Fasteners"), ("notes", "")] {
        parts[..2].iter_mut().for_each(|part| part[name] = json!(value));
    }
    django.desk.write("rows.csv", sheet(&parts));
    let enter = |part: &Value, price: &str| {
        let cell = |name: &str| part[name].to_string().replace('"', "");
        let first = [cell("code"), cell("name"), cell("quantity"), price.to_owned(), cell("received_on")];
        screen.press("ctrl+l").write(&format!("{}stock/part/add/\n", django.url)).await_title("^Add part");
        screen.write(&first.join("\t")).press("Tab Tab Tab");
        if part["in_stock"] == false {
            screen.press("space");
        }
        screen.write(&format!("\t{}\t\t\t{}", cell("condition"), cell("contact_email")));
        screen.press("shift+Tab shift+Tab").write("Acme F").press("shift+Tab shift+Tab Return");
    };

    let teaching = screen.teach(&django.desk, &[&django.url, "--rows", "rows.csv", "--out", "tool.yaml"]);
    screen.await_title("Log in").write(&format!("{}\t{}\n", django.sign_in.0, django.sign_in.1));
    screen.await_title("Site administration");
    enter(&parts[0], "1234567.5");
    screen.await_title("Error: Add part").press("Tab Tab Tab").write("574.90\n").await_title("Select part");
    enter(&parts[1], "164.40");
    screen.await_title("Select part").press("ctrl+w");
    let taught = Ran::of(teaching);

    println!("{}{}{}", taught.stdout, taught.stderr, django.desk.read("tool.yaml"));
    assert_eq!(taught.code, Some(0));
    django.desk.run_rows(&[]).ended(&["skipped", "skipped", "completed", "completed", "completed"]);
    assert_eq!(django.dump(), json!({"parts": parts, "saves": 5}));
}
