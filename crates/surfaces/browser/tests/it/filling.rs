use crate::rig::{Rig, entry, options, text};
use steadyhand_browser::Options;
use steadyhand_core::Code;
use steadyhand_core::action::{Action, Entry};
use steadyhand_core::page::{Role, Tone};
use steadyhand_core::surface::{ReadBack, Surface};
use steadyhand_core::value::Value;
use steadyhand_testkit::Site;

fn form(fields: &str) -> Site {
    let page = format!(
        "<form method=post action=/save enctype=multipart/form-data>{fields}<button>Save</button></form>"
    );
    Site::builder().page("/", page).page("/save", "Saved").start()
}

#[tokio::test]
async fn a_batch_fills_every_native_control_under_any_locale() {
    let site = form(
        "<label>Serial <input name=serial value=0.00></label><label>Notes <textarea name=notes>old</textarea></label>
         <label>Address <input name=address></label><label>Count <input name=count type=number value=3></label>
         <label>Bought <input name=bought type=date></label><label>At <input name=at type=time></label>
         <label>Kind <select name=kind><option value=''>Choose<option value=r>Repair<option value=x>Exchange</select></label>
         <label>Parts <select name=parts multiple><option>Fan<option selected>Belt<option>Lid</select></label>
         <label>Old <input name=old value=left-over></label>
         <label><input type=checkbox name=urgent> Urgent</label><label><input type=radio name=by value=post> By post</label>",
    );
    let rig = Rig::with(Options { language: Some("de-DE".into()), ..options() }).await;
    rig.go(site.url("/")).await.unwrap();
    let mut fields = Vec::new();
    for (name, value) in [
        ("Serial", text("007 \"ü\" 日本")),
        ("Notes", text("one\ntwo")),
        ("Address", text("1 Road\nTown")),
        ("Count", text("12")),
        ("Bought", entry(Value::Date("2026-04-03".parse().unwrap()))),
        ("At", text("14:05")),
        ("Kind", text("exchange")),
        ("Parts", entry(Value::Many(vec!["Lid".into(), "Fan".into()]))),
        ("Old", entry(Value::Empty)),
        ("Urgent", entry(Value::Boolean(true))),
        ("By post", entry(Value::Boolean(true))),
    ] {
        fields.push((rig.target(name).await, value));
    }
    let actions: Vec<_> =
        fields.iter().cloned().map(|(target, value)| Action::Set { target, value }).collect();
    let results = rig.act(&actions).await;
    assert!(results.len() == actions.len() && results.iter().all(Result::is_ok), "{results:?}");
    assert_eq!(rig.read_back(&fields).await.unwrap(), vec![ReadBack::Holds; fields.len()]);
    rig.click("Save").await.unwrap();

    let posts = site.posts("/save");
    let sent: Vec<_> = posts[0].fields.iter().map(|(name, value)| format!("{name}={value}")).collect();
    let expected = "serial=007 \"ü\" 日本|notes=one\r\ntwo|address=1 Road Town|count=12|bought=2026-04-03|at=14:05|\
                    kind=x|parts=Fan|parts=Lid|old=|urgent=on|by=post";
    assert_eq!((posts.len(), sent.join("|").as_str()), (1, expected));
    assert!(rig.shows("Saved").await);
    assert_eq!(rig.read_back(&fields[..1]).await.unwrap(), [ReadBack::Gone]);
}

#[tokio::test]
async fn a_page_that_keeps_its_own_state_gets_real_events() {
    let page = "<label>Name <input id=a></label><label>Kind <select id=b><option>One<option>Two<option>Three</select></label>
        <button onclick=\"fetch('/save', {method: 'POST', body: JSON.stringify(saved)})\">Save</button>
        <script>let draft, saved = {};
        a.oninput = (e) => { if (e.isTrusted) draft = a.value };
        a.onblur = (e) => { if (e.isTrusted) saved.name = draft };
        a.onchange = (e) => saved.changed = e.isTrusted;
        a.onkeyup = () => saved.keyed = a.value;
        b.onchange = () => saved.kinds = (saved.kinds ?? '') + b.value;</script>";
    let site = Site::builder().page("/", page).page("/save", "").start();
    let rig = Rig::at(site.url("/")).await;
    rig.set("Name", text("Ada")).await.unwrap();
    rig.set("Kind", text("Three")).await.unwrap();
    rig.click("Save").await.unwrap();
    let expected = serde_json::json!({ "name": "Ada", "changed": true, "keyed": "Ada", "kinds": "Three" });
    assert_eq!(site.posts("/save")[0].json(), expected);
}

#[tokio::test]
async fn a_mask_is_accepted_and_a_shortened_or_read_only_value_is_not() {
    let site = form(
        r#"<label>Phone <input name=phone oninput="value = value.replace(/\D/g, '').replace(/(...)(...)(.*)/, '($1) $2-$3')"></label>
        <label>Short <input maxlength=10></label><label>Fixed <input readonly value=A></label>
        <label>Pin <input type=password maxlength=3></label>"#,
    );
    let rig = Rig::at(site.url("/")).await;
    assert_eq!(rig.set("Phone", text("5551234567")).await.unwrap().shown.unwrap(), "(555) 123-4567");
    assert_eq!(rig.set("Short", text("12345678901234")).await.unwrap_err().code, Code::ValueNotAccepted);
    assert_eq!(rig.set("Fixed", text("B")).await.unwrap_err().code, Code::ValueNotAccepted);
    rig.set("Fixed", text("A")).await.unwrap();
    let refused = rig.set("Pin", Entry { concealed: true, ..text("hunter2") }).await.unwrap_err();
    assert!(refused.code == Code::ValueNotAccepted && !refused.message.contains("hun"), "{refused}");
}

#[tokio::test]
async fn late_options_are_waited_for_and_a_missing_one_lists_the_choices() {
    let site = form(
        "<label>Country <select onchange=\"setTimeout(() => region.innerHTML = '<option>Bavaria<option>Saxony', 800)\">
         <option>France<option>Germany</select></label><label>Region <select id=region name=region><option>Alsace</select></label>",
    );
    let rig = Rig::at(site.url("/")).await;
    let actions = [
        Action::Set { target: rig.target("Country").await, value: text("Germany") },
        Action::Set { target: rig.target("Region").await, value: text("Saxony") },
    ];
    assert!(rig.act(&actions).await.iter().all(Result::is_ok));
    let missing = rig.set("Region", text("Texas")).await.unwrap_err();
    assert!(missing.code == Code::ValueNotAccepted && missing.message.contains("Bavaria"), "{missing}");
    rig.click("Save").await.unwrap();
    assert_eq!(site.posts("/save")[0].field("region"), Some("Saxony"));
}

#[tokio::test]
async fn ticking_sets_a_state_however_often_it_runs() {
    let site = form(
        "<label><input type=checkbox name=agreed checked> Agreed</label><input type=hidden name=alerts id=alerts value=true>
         <div role=switch aria-checked=true onclick=\"alerts.value = this.ariaChecked = this.ariaChecked != 'true'\">Alerts</div>",
    );
    let rig = Rig::at(site.url("/")).await;
    for _ in 0..2 {
        rig.set("Agreed", entry(Value::Boolean(true))).await.unwrap();
        rig.set("Alerts", entry(Value::Boolean(false))).await.unwrap();
    }
    rig.click("Save").await.unwrap();
    let post = &site.posts("/save")[0];
    assert_eq!((post.field("agreed"), post.field("alerts")), (Some("on"), Some("false")));
}

#[tokio::test]
async fn a_tick_that_shows_late_is_waited_for_and_one_that_never_shows_is_refused() {
    let site = form(
        "<input type=hidden name=clicks id=clicks value=0><div role=checkbox aria-checked=false>Stuck</div>
         <div role=checkbox aria-checked=false
           onclick=\"clicks.value++; setTimeout(() => this.ariaChecked = 'true', 900)\">Late</div>",
    );
    let rig = Rig::at(site.url("/")).await;
    rig.set("Late", entry(Value::Boolean(true))).await.unwrap();
    let refused = rig.set("Stuck", entry(Value::Boolean(true))).await.unwrap_err();
    assert_eq!(refused.code, Code::ValueNotAccepted);
    rig.click("Save").await.unwrap();
    assert_eq!(site.posts("/save")[0].field("clicks"), Some("1"));
}

#[tokio::test]
async fn a_file_reaches_the_named_hidden_input() {
    let site = form(
        "<label for=a>Invoice</label><input id=a name=invoice type=file hidden>
         <label for=b>Receipt</label><input id=b name=receipt type=file hidden>
         <button type=button onclick=\"const c = Object.assign(document.createElement('input'), {type: 'file', name: 'photo'});
           form.append(c); c.click()\">Photo</button>",
    );
    let rig = Rig::at(site.url("/")).await;
    let path = rig.folder.path().join("r 1.pdf");
    std::fs::write(&path, [0, 255, 7]).unwrap();
    let missing = entry(Value::File(path.with_extension("gone")));
    assert_eq!(rig.set("Invoice", missing).await.unwrap_err().code, Code::ValueNotAccepted);
    assert_eq!(
        rig.set("Invoice", text(&path.to_string_lossy())).await.unwrap_err().code,
        Code::ValueNotAccepted
    );
    rig.set("Receipt", entry(Value::File(path.clone()))).await.unwrap();
    rig.set("Photo", entry(Value::File(path))).await.unwrap();
    rig.click("Save").await.unwrap();

    let uploads = site.posts("/save").remove(0).uploads;
    let filled: Vec<_> = uploads
        .iter()
        .filter(|upload| upload.bytes == [0, 255, 7])
        .map(|upload| upload.field.as_str())
        .collect();
    assert_eq!(filled, ["receipt", "photo"]);
    let asked = &rig.overseer.asked("/save")[0];
    assert!(
        !asked.unreadable
            && asked.fields.iter().any(|field| field.name == "receipt" && field.value == "r 1.pdf")
    );
}

#[tokio::test]
async fn a_code_fills_six_boxes_whether_or_not_the_page_moves_on() {
    for advance in ["setTimeout(() => this.nextSibling?.focus())", ""] {
        let boxes: String = (1..=6)
            .map(|n| format!("<input name=d aria-label='Digit {n}' maxlength=1 oninput=\"{advance}; {n} == 6 && form.submit()\">"))
            .collect();
        let site = form(&boxes);
        let rig = Rig::at(site.url("/")).await;
        let value = Entry { concealed: true, ..text("204817") };
        rig.one(Action::Type { target: Some(rig.target("Digit 1").await), value }).await.unwrap();
        assert_eq!(
            site.posts("/save")[0].fields.iter().map(|(_, digit)| digit.as_str()).collect::<String>(),
            "204817"
        );
        assert!(rig.shows("Saved").await);
    }
}

#[tokio::test]
async fn typed_newlines_do_not_submit_and_enter_does() {
    let site = form("<label>Name <input name=name></label>");
    let rig = Rig::at(site.url("/")).await;
    let target = Some(rig.target("Name").await);
    rig.one(Action::Type { target, value: text("A\nb") }).await.unwrap();
    assert!(site.posts("/save").is_empty());
    rig.one(Action::Key { target, keys: "Enter".into() }).await.unwrap();
    assert_eq!(site.posts("/save")[0].field("name"), Some("A b"));
}

#[tokio::test]
async fn a_field_that_the_page_empties_later_no_longer_reads_back() {
    let site = form("<label>Name <input id=a></label><a href=# onclick=\"a.value = ''\">Reset</a>");
    let rig = Rig::at(site.url("/")).await;
    rig.set("Name", text("Ada")).await.unwrap();
    rig.click("Reset").await.unwrap();
    let field = (rig.target("Name").await, text("Ada"));
    assert_eq!(rig.read_back(&[field]).await.unwrap(), [ReadBack::Differs(String::new())]);
}

#[tokio::test]
async fn the_browsers_own_validation_shows_as_an_error_naming_the_field() {
    let site = form("<label>Serial number <input name=serial required></label>");
    let rig = Rig::at(site.url("/")).await;
    rig.click("Save").await.unwrap();
    let nodes = rig.look().await.nodes;
    let message = nodes.iter().find(|node| node.role == Role::Message).unwrap();
    assert!(message.tone == Some(Tone::Error) && message.name.starts_with("Serial number: "), "{message:?}");
    rig.set("Serial number", text("7")).await.unwrap();
    assert!(rig.look().await.nodes.iter().all(|node| node.role != Role::Message));
}
