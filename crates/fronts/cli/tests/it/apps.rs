//! Real jobs in third-party apps, judged by each app's own data.

use crate::apps_site::App;
use serde_json::{Value, json};

const REJECTED: &str = "failed SITE_REJECTED";
const ADMINER: &str = "Choose SQLite 3 in System, enter shop.db in Database, and sign in.";

fn write_job(app: &App, steps: &str, rest: &str, rows: &str) {
    app.desk.tool(&format!("Open {}\n{steps}", app.url), rest).write("rows.csv", rows);
}

/// Of three rows the app rejects the second, in these words, and a rerun files nothing. Gives the first run's lines.
fn files_all_but_the_second(app: &App, words: &str) -> Vec<Value> {
    let lines = app.desk.run_rows(&[]).ended(&["completed", REJECTED, "completed"]).lines();
    assert!(lines[1]["error"]["message"].as_str().unwrap().contains(words), "{}", lines[1]);
    let filed = app.dump();
    app.desk.run_rows(&[]).ended(&["skipped", REJECTED, "skipped"]);
    assert_eq!(app.dump(), filed);
    lines
}

#[test]
fn adminer_gets_new_customers() {
    let app = App::start("adminer");
    write_job(
        &app,
        &format!(
            "{ADMINER}
            Click the customers table, then New item.
            Fill in the form and click Save.
            Read the item number as customer_id."
        ),
        "inputs: {name: text, email: text, city: text, credit_limit: number}\noutputs: [customer_id]\nkey: [email]",
        "name,email,city,credit_limit\nAnn O'Hara,ann@example.com,Cork,500\nBo,bo@example.com,Oslo,20000\n\
         Jürgen,j@example.com,Köln,1250.5\n",
    );
    let lines = files_all_but_the_second(&app, "CHECK constraint failed");
    assert_eq!([0, 2].map(|row| &lines[row]["outputs"]["customer_id"]), ["1", "2"]);
    assert_eq!(
        app.dump(),
        json!([
            [1, "Ann O'Hara", "ann@example.com", "Cork", 500],
            [2, "Jürgen", "j@example.com", "Köln", 1250.5]
        ])
    );
}

#[test]
fn adminer_gives_up_a_table_of_two_pages() {
    let app = App::start("adminer");
    app.desk.tool(
        &format!("Open {}\n{ADMINER}\nClick select next to products.\nRead the table as products.", app.url),
        "outputs:\n  products: {type: table, columns: {name: text, price: number}}",
    );
    let product = |size: u8| json!({"name": format!("Bolt M{size}"), "price": f64::from(size) + 0.25});
    let line = app.desk.run(&[]).ended(&["completed"]).only();
    assert_eq!(line["outputs"]["products"], (1..=60).map(product).collect::<Value>());
}

#[test]
fn dokuwiki_gets_new_users() {
    let app = App::start("dokuwiki");
    write_job(
        &app,
        "Log in.\nClick Admin, then User Manager.\nUnder Add user, fill in the form.\nClick Add.",
        "inputs: {user: text, password: {sensitive: true}, real_name: text, email: text, groups: text}\nkey: [user]",
        "user,password,real_name,email,groups\nann,tulip-9-lamp,Ann O'Hara,ann@example.com,sales\n\
         clerk,rose-7-desk,Bo,bo@example.com,sales\njuergen,iris-4-door,Jürgen,j@example.com,stores\n",
    );
    files_all_but_the_second(&app, "a user with this login already exists");
    assert_eq!(
        app.dump()["users"],
        json!([
            ["ann", "Ann O'Hara", "ann@example.com", "sales"],
            ["juergen", "Jürgen", "j@example.com", "stores"]
        ])
    );
}

/// Its Save also starts a request that drops the draft, which leaving the page cuts off.
#[test]
fn dokuwiki_gets_new_pages() {
    let app = App::start("dokuwiki");
    let steps = format!(
        "Open {}doku.php?id={{page}} and log in.
        Click Create this page.
        Type {{text}} in the editor.
        Enter {{summary}} in Edit summary.
        Click Save.",
        app.url
    );
    app.desk.tool(&steps, "inputs: [page, text, summary]\nkey: [page]").write(
        "rows.csv",
        "page,text,summary\nreturns,Damaged goods must be returned.,First\nhours,We open at nine.,Second\n\
         parking,Ask Jürgen.,Third\n",
    );
    app.desk.run_rows(&[]).ended(&["completed"; 3]);
    app.desk.run_rows(&[]).ended(&["skipped"; 3]);
    let pages = json!({"returns": "Damaged goods must be returned.", "hours": "We open at nine.", "parking": "Ask Jürgen."});
    assert_eq!(app.dump(), json!({"users": [], "pages": pages, "saves": 3}));
}

#[test]
fn roundup_gets_new_issues() {
    let app = App::start("roundup");
    write_job(
        &app,
        "Log in.
        Under Issues, click Create New.
        Fill in the form, and put {details} in Change Note.
        Click Submit New Entry.
        Read the issue number as issue_number.",
        "inputs: {title: text, priority: {required: false}, assigned_to: text, details: text}\n\
         outputs: [issue_number]\nkey: [title]",
        "title,priority,assigned_to,details\nPrinter failed,urgent,dana,It jams.\nLamp,,dana,It flickers.\n\
         New chair,wish,clerk,For Jürgen\n",
    );
    let lines = files_all_but_the_second(&app, "Required issue property priority not supplied");
    assert_eq!([0, 2].map(|row| &lines[row]["outputs"]["issue_number"]), ["1", "2"]);
    assert_eq!(
        app.dump(),
        json!([
            {"id": "1", "title": "Printer failed", "priority": "urgent", "assigned_to": "dana", "notes": ["It jams."]},
            {"id": "2", "title": "New chair", "priority": "wish", "assigned_to": "clerk", "notes": ["For Jürgen"]},
        ])
    );

    // The box for an issue's number has only a button for a label.
    let steps = "Log in.\nEnter {number} in Show issue and press Enter.\nRead the title.";
    let tool = format!(
        "name: Look up\ndescription: Reads an issue's title.\ninstructions: {:?}\ninputs: [number]\noutputs: [title]",
        format!("Open {}\n{steps}", app.url)
    );
    let ran =
        app.desk.write("look.yaml", tool).steadyhand(&["run", "look.yaml", "--json", "--input", "number=2"]);
    assert_eq!(ran.ended(&["completed"]).only()["outputs"]["title"], "New chair");
}
