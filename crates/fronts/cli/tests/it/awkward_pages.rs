//! Pages that trip automation up, worked from plain English and judged by what the site recorded.

use crate::claims_site::{Book, Claims, ONE_ROW, filed, form, scripted_form};
use crate::harness::{Desk, Ran};
use std::time::Duration;
use steadyhand_testkit::{Builder, Response, Site};

struct Job {
    site: Site,
    desk: Desk,
}

impl Job {
    fn on(page: &str) -> Self {
        Self::with(Site::builder(), page)
    }

    fn with(builder: Builder, page: &str) -> Self {
        Self { site: builder.page("/", page).page("/save", "<p>Saved</p>").start(), desk: Desk::new() }
    }

    /// `inputs` are `name: type = value`; `rest` is more of the tool file.
    fn run(&self, steps: &str, inputs: &[&str], rest: &str) -> Ran {
        let inputs: Vec<_> = inputs.iter().map(|input| input.split_once(" = ").unwrap()).collect();
        let declared: Vec<&str> = inputs.iter().map(|(declaration, _)| *declaration).collect();
        let given = |(declaration, value): &(&str, &str)| {
            format!("--input={}={value}", declaration.split(':').next().unwrap())
        };
        let arguments: Vec<String> = inputs.iter().map(given).collect();
        self.desk.tool(
            &format!("Open {}.\n{steps}", self.site.url("/")),
            &format!("inputs: {{{}}}\n{rest}", declared.join(", ")),
        );
        self.desk.run(&arguments.iter().map(String::as_str).collect::<Vec<_>>())
    }

    /// The bodies of all saves.
    fn saved(&self) -> Vec<String> {
        self.site.posts("/save").iter().map(|post| post.text()).collect()
    }
}

const POST: &str = "<script>save = async (body) => { await fetch('/save', {method: 'POST', body}); \
                    document.body.insertAdjacentHTML('beforeend', '<p role=status>Saved</p>') }</script>";

#[test]
fn an_old_portal_of_frames_cells_and_roleless_controls() {
    let menu = r#"<span onclick="parent.main.location = '/policy'" style="cursor: pointer">Policies</span>"#;
    let policy = r#"<form method="post" action="/save"><table><tr><td>Policy no.:<td><input name="f1"><tr><td>Start date<td>
        <select name="d"><option>Day<option>3<option>4</select><select name="m"><option>Month<option>March<option>April</select>
        <select name="y"><option>Year<option>2025<option>2026</select></table>
        <div id="ok">Approve</div></form><script>ok.addEventListener('click', () => document.forms[0].submit())</script>"#;
    let builder = Site::builder().page("/menu", menu).page("/blank", "Welcome").page("/policy", policy);
    let job = Job::with(
        builder,
        r#"<frameset cols="200,*"><frame src="/menu"><frame name="main" src="/blank"></frameset>"#,
    );
    job.run(
        "Click Policies. Fill in the form. Click Approve.",
        &["policy_number: text = 007", "start_date: date = 2026-04-03"],
        "",
    )
    .ended(&["completed"]);
    assert_eq!(job.saved(), ["f1=007&d=3&m=April&y=2026"]);
}

#[test]
fn a_form_in_a_closed_shadow_root() {
    let job = Job::on(&format!(
        r#"{POST}<div id="host"></div><script>host.attachShadow({{mode: "closed"}}).innerHTML = `<label>Name <input id="n"></label>
        <button onclick="save(this.getRootNode().getElementById('n').value)">Save</button>`</script>"#
    ));
    job.run("Enter {name} in Name. Click Save.", &["name: text = Ada"], "").ended(&["completed"]);
    assert_eq!(job.saved(), ["Ada"]);
}

#[test]
fn a_record_far_down_a_list_that_draws_only_what_is_in_view() {
    let job = Job::on(&format!(
        r#"{POST}<div id="pane" role="grid" style="height: 600px; overflow: auto; position: relative"><div id="rows" style="height: 60000px"></div></div>
        <script>(pane.onscroll = () => {{ const first = Math.floor(pane.scrollTop / 30);
          rows.innerHTML = Array.from({{length: Math.min(21, 2000 - first)}}, (_, n) => first + n + 1).map((n) =>
            `<div role="row" style="position: absolute; top: ${{(n - 1) * 30}}px"><span role="gridcell">REC-${{n}}</span>
             <span role="gridcell"><button onclick="save(${{n}})">Approve</button></span></div>`).join('') }})()</script>"#
    ));
    let steps = "In the row for {record}, select Approve.";
    job.run(steps, &["record: text = REC-1400"], "").ended(&["completed"]);
    job.run(steps, &["record: text = REC-2001"], "").ended(&["failed TARGET_NOT_FOUND"]);
    assert_eq!(job.saved(), ["1400"]);
}

#[test]
fn a_form_after_five_thousand_rows() {
    let rows: String =
        (1..=5000).map(|row| format!("<tr><td><a href='#{row}'>Order {row}</a><td>Open")).collect();
    let claims = Claims::with_page(
        &format!("<table><tr><th>Order<th>State{rows}</table>{}", form("/save", "")),
        Book::save,
    );
    claims.desk.run(ONE_ROW).ended(&["completed"]);
    assert_eq!(claims.book.sorted(), filed([1]));
}

#[test]
fn a_cover_is_named_and_never_clicked_through() {
    let cover = r#"<div style="position: fixed; inset: 0; background: #fff" onclick="fetch('/stray')"><p>We have new terms</p></div>"#;
    let claims = Claims::with_page(&form("/save", cover), Book::save);
    let ran = claims.desk.run(ONE_ROW);
    assert!(ran.only()["status"] == "failed" && ran.stdout.contains("new terms"), "{ran:#?}");
    assert!(claims.site.requests().iter().all(|request| request.path != "/stray" && request.path != "/save"));
}

#[test]
fn a_script_that_starts_late_and_empties_the_form_sends_no_blank_record() {
    let late = "<script>setTimeout(() => document.forms[0].reset(), 1500); const button = document.querySelector('button'); \
                button.disabled = true; setTimeout(() => button.disabled = false, 1600)</script>";
    let claims = Claims::with_page(&form("/save", late), Book::save);
    claims.desk.run(ONE_ROW).ended(&["completed"]);
    assert_eq!(claims.book.sorted(), filed([1]));
}

#[test]
fn the_last_result_is_not_read_for_this_row() {
    let job = Job::on(
        r#"<label>Account <input id="a"></label><button onclick="setTimeout(() => out.innerText = 'Balance: ' + a.value.length, 2000)">Find</button>
        <p id="out">Balance: 999</p>"#,
    );
    let ran = job.run(
        "Enter {account} in Account. Click Find. Read the balance.",
        &["account: text = A-123"],
        "outputs: {balance: number}",
    );
    assert_eq!(ran.ended(&["completed"]).only()["outputs"]["balance"], 5);
}

#[test]
fn a_button_that_waits_for_a_slow_check_is_pressed_once() {
    let check = "<script>const button = document.querySelector('button'); button.disabled = true; \
                 document.forms[0].amount.onchange = () => fetch('/check').then(() => button.disabled = false)</script>";
    let builder = Site::builder()
        .page("/new", form("/save", check))
        .route("/check", |_| Response::text("ok").after(Duration::from_secs(4)));
    let claims = Claims::on(builder, Book::save);
    claims.desk.run(ONE_ROW).ended(&["completed"]);
    assert_eq!(claims.book.sorted(), filed([1]));
}

#[test]
fn a_submit_that_is_sent_after_a_pause_is_still_this_rows_commit() {
    let script = "setTimeout(async () => out.innerHTML = await (await fetch('/save', {method: 'POST', body})).text(), 1500)";
    let claims = Claims::with_page(&scripted_form(script), Book::save);
    claims.desk.run(ONE_ROW).ended(&["completed"]);
    claims.desk.run(ONE_ROW).ended(&["skipped"]);
}

#[test]
fn a_form_in_a_late_frame_of_a_second_site() {
    let second = Claims::plain();
    let inner = format!(
        r#"<div style="height: 900px"></div><iframe style="margin-left: 300px" height="300" src="{}"></iframe>"#,
        second.site.url_on("second.localhost", "/new")
    );
    let page = r#"<h1>Portal</h1><script>setTimeout(() => document.body.innerHTML += '<iframe src="/inner" width="900" height="400"></iframe>', 2000)</script>"#;
    let job = Job::with(Site::builder().page("/inner", inner), page);
    let rest = "outputs: {claim_number: text}\naccess: {websites: [127.0.0.1, second.localhost]}";
    job.run(
        "Fill in the form. Submit it. Read the claim number.",
        &["serial_number: text = SN-001", "amount: number = 101"],
        rest,
    )
    .ended(&["completed"]);
    assert_eq!(second.book.sorted(), filed([1]));
}

#[test]
fn a_popup_hands_its_choice_back_and_closes() {
    let popup = r##"<a href="#" onclick="opener.document.forms[0].customer.value = 'C-2'; window.close()">Acme</a> <a href="#">Acme Holdings</a>"##;
    let page = r#"<form method="post" action="/save"><label>Customer <input name="customer" readonly></label>
        <button type="button" onclick="window.open('/pick')">Look up</button><button>Save</button></form>
        <script>setTimeout(() => window.open('/advert'), 300)</script>"#;
    let job = Job::with(Site::builder().page("/pick", popup).page("/advert", "<a href='/'>Acme</a>"), page);
    job.run("Click Look up. Select {name}. Click Save.", &["name: text = Acme"], "").ended(&["completed"]);
    assert_eq!((job.saved(), job.site.requests_to("/pick").len()), (vec!["customer=C-2".to_owned()], 1));
}

#[test]
fn a_file_reaches_the_hidden_input_that_its_button_opens() {
    let job = Job::on(
        r#"<form method="post" action="/save" enctype="multipart/form-data"><input type="file" name="a" id="a" hidden><input type="file" name="b" id="b" hidden>
        <button type="button" onclick="a.click()">Invoice</button><button type="button" onclick="b.click()">Receipt</button><button>Save</button></form>"#,
    );
    job.desk.write("r.pdf", "paper");
    job.run("Attach {scan} as the Receipt. Click Save.", &["scan: file = r.pdf"], "").ended(&["completed"]);
    let uploads = job.site.posts("/save").remove(0).uploads;
    let sent: Vec<_> = uploads
        .iter()
        .filter(|upload| !upload.bytes.is_empty())
        .map(|upload| (&upload.field[..], &upload.bytes[..]))
        .collect();
    assert_eq!(sent, [("b", &b"paper"[..])]);
}

#[test]
fn a_download_is_an_output_in_the_runs_own_folder() {
    let receipt = |_: &_| {
        Response::bytes("application/pdf", "%PDF")
            .header("content-disposition", "attachment; filename=\"../../x.pdf\"")
    };
    let job = Job::with(Site::builder().route("/receipt", receipt), r#"<a href="/receipt">Receipt</a>"#);
    let line = job
        .run("Download the Receipt as receipt.", &[], "outputs: {receipt: file}")
        .ended(&["completed"])
        .only();
    let path = line["outputs"]["receipt"].as_str().unwrap();
    assert!(path.contains(line["run"].as_str().unwrap()) && !path.contains("/../"), "{path}");
    assert_eq!(std::fs::read(path).unwrap(), b"%PDF");
}

#[test]
fn the_pointer_hovers_drags_and_uses_both_buttons() {
    let job = Job::on(&format!(
        r#"{POST}<script>did = []</script><button onmouseover="did.push('hover')">Tools</button><hr>
        <div ondblclick="did.push('double')" oncontextmenu="did.push('right'); return false">Report</div><hr>
        <div draggable="true">Card 7</div><hr><div ondragover="return false" ondrop="did.push('drop')">Done pile</div><hr>
        <button onclick="did.push('line')">Add line</button><button onclick="save(did.join())">Save</button>"#
    ));
    let steps = "Hover over Tools. Double-click Report. Right-click Report. Drag Card 7 to Done pile. Click Add line 2 times. Click Save.";
    job.run(steps, &[], "").ended(&["completed"]);
    assert_eq!(job.saved(), ["hover,double,right,drop,line,line"]);
}

#[test]
fn paging_that_goes_in_circles_stops_and_twelve_real_presses_do_not() {
    let page = |name: &str, next: &str| {
        format!(
            r#"<table><tr><th>Order<th>Action<tr><td>{name}<td><button>Edit</button></table><a href="{next}">Next</a>"#
        )
    };
    let job = Job::with(Site::builder().page("/two", page("B-2", "/")), &page("A-1", "/two"));
    let line =
        job.run("In the row for C-3, select Edit.", &[], "").ended(&["failed TARGET_NOT_FOUND"]).only();
    assert!(line["steps"].as_u64().unwrap() < 10);

    let job = Job::on(&format!(
        r#"{POST}<ul id="lines"></ul><button onclick="lines.innerHTML += '<li>Line'">Add line</button><button onclick="save(lines.children.length)">Save</button>"#
    ));
    job.run("Click Add line 12 times. Click Save.", &[], "").ended(&["completed"]);
    assert_eq!(job.saved(), ["12"]);
}

#[test]
fn a_condition_on_a_yes_also_clears_a_box_that_starts_ticked() {
    let job = Job::on(
        r#"<form method="post" action="/save"><label>Name <input name="n"></label><label><input type="checkbox" name="u" checked> Urgent</label><button>Save</button></form>"#,
    );
    for urgent in ["urgent: boolean = no", "urgent: boolean = yes"] {
        job.run(
            "Enter the name. If {urgent} is yes, tick Urgent. Click Save.",
            &["name: text = Ada", urgent],
            "",
        )
        .ended(&["completed"]);
    }
    assert_eq!(job.saved(), ["n=Ada", "n=Ada&u=on"]);
}
