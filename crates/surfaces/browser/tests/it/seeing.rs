//! What an observation says of pages as they are met.

use crate::rig::{Rig, entry, text};
use steadyhand_core::Code;
use steadyhand_core::action::{Action, Scroll};
use steadyhand_core::page::{Look, Node, Observation, Role, Tone};
use steadyhand_core::surface::Surface;
use steadyhand_core::value::Value;
use steadyhand_testkit::Site;

async fn open(page: &str) -> (Site, Rig) {
    let site = Site::builder().page("/", format!("<!doctype html>{page}")).page("/save", "Saved").start();
    let rig = Rig::at(site.url("/")).await;
    (site, rig)
}

async fn seen(page: &str) -> Observation {
    open(page).await.1.look().await
}

async fn looking_for(rig: &Rig, words: &[&str]) -> Observation {
    let words = words.iter().map(|word| (*word).into()).collect();
    rig.observe(&Look { words, everything: false }).await.unwrap()
}

fn names(seen: &Observation, wanted: impl Fn(&Node) -> bool) -> Vec<&str> {
    seen.nodes.iter().filter(|node| wanted(node)).map(|node| node.name.as_str()).collect()
}

fn named<'a>(seen: &'a Observation, role: Role, name: &str) -> &'a Node {
    let node = seen.nodes.iter().find(|node| node.role == role && node.name == name);
    node.unwrap_or_else(|| {
        panic!("no {name:?} among {:?}", Vec::from_iter(seen.nodes.iter().map(Node::describe)))
    })
}

#[tokio::test]
async fn open_and_closed_shadow_roots_are_operated_and_stay_as_they_were() {
    let (site, rig) = open(
        "<div id=outer></div><div id=closed>Save</div><script>
         const inner = outer.attachShadow({ mode: 'open' }).appendChild(document.createElement('div')).attachShadow({ mode: 'open' });
         inner.innerHTML = '<label>Serial <input></label>';
         const host = document.getElementById('closed'), root = host.attachShadow({ mode: 'closed' });
         root.innerHTML = '<button><slot></slot></button>';
         let changes = 0;
         for (const watched of [document.body, root]) new MutationObserver(() => changes++).observe(watched, { subtree: true, childList: true, attributes: true });
         root.firstChild.onclick = () => fetch('/save', { method: 'POST', body: [inner.querySelector('input').value, host.shadowRoot === null, changes] });
         </script>",
    )
    .await;
    rig.set("Serial", text("007")).await.unwrap();
    rig.click("Save").await.unwrap();
    assert_eq!(site.arrival("/save").await.text(), "007,true,0");
}

#[tokio::test]
async fn fields_with_no_label_are_named_by_the_text_beside_them() {
    let seen = seen(
        "<table><tr><td><b>Policy no.:</b> <font color=red>*</font><td><input><td>Amount<td>$ <input></table>
         <table><tr><td>Town<td>Zip<tr><td><input><td><input></table>
         <p>Notes:<br><textarea></textarea><p><input type=checkbox> Urgent <input type=checkbox> Fragile
         <div><div>Country</div><div><select><option>Spain</select></div></div><h2>Find</h2><input placeholder=Search>",
    )
    .await;
    assert_eq!(
        names(&seen, |node| node.role.is_field()),
        ["Policy no.", "Amount", "Town", "Zip", "Notes", "Urgent", "Fragile", "Country", "Search"]
    );
    assert_eq!(names(&seen, |node| node.required), ["Policy no."]);
    assert!(names(&seen, |node| matches!(node.role, Role::Table | Role::Message)).is_empty());
}

#[tokio::test]
async fn what_reacts_to_the_pointer_is_clickable_but_not_what_delegates() {
    let seen = seen(
        "<div id=app><div id=approve>Approve</div><span onclick=''>Reject</span><div style='cursor:pointer'><b>Hold</b> it</div><p>Plain</div>
         <script>approve.addEventListener('click', () => {}); app.addEventListener('click', () => {})</script>",
    )
    .await;
    assert_eq!(names(&seen, |node| node.role == Role::Clickable), ["Approve", "Reject", "Hold it"]);
}

#[tokio::test]
async fn radio_cards_are_grouped_and_choosing_one_checks_the_real_input() {
    let (site, rig) = open(
        "<form method=post action=/save><p>Plan *</p>
         <label><input type=radio name=plan value=a checked style='display:none'><b>Basic</b></label>
         <label><input type=radio name=plan value=b style='opacity:0;position:absolute'><b>Plus</b></label>
         <label><input type=radio name=plan value=c hidden><b>Gold</b></label><button>Save</button></form>",
    )
    .await;
    let seen = rig.look().await;
    let group = seen.position(named(&seen, Role::Group, "Plan").target);
    assert_eq!(
        names(&seen, |node| node.role == Role::Radio && node.parent == group),
        ["Basic", "Plus", "Gold"]
    );
    assert_eq!(names(&seen, |node| node.checked == Some(true)), ["Basic"]);
    rig.set("Gold", entry(Value::Boolean(true))).await.unwrap();
    rig.click("Save").await.unwrap();
    assert_eq!(site.arrival("/save").await.field("plan"), Some("c"));
}

#[tokio::test]
async fn icons_get_words() {
    let seen = seen(
        "<style>i { display: inline-block; width: 16px; height: 16px }</style>
         <button>⋮</button><button>☰</button><button><i class='fa fa-trash'></i></button>
         <button><svg width=9 height=9><use href='#icon-print'/></svg></button><a href=#><img src=/img/export_16.png width=9 height=9></a>
         <button><span style='font-family:\"Some Icons\"'>more_vert</span></button><button><svg width=9 height=9><title>Help</title></svg></button>",
    )
    .await;
    let icons: Vec<&Node> = seen.nodes.iter().filter(|node| node.kind == "icon").collect();
    assert_eq!(icons.len(), 7);
    for (icon, word) in icons.iter().zip(["more", "menu", "delete", "print", "export", "more", "Help"]) {
        assert!(icon.name == word || icon.aliases.iter().any(|alias| alias == word), "{word}: {icon:?}");
    }
}

#[tokio::test]
async fn text_is_split_as_a_person_reads_it_and_unseen_text_is_left_out() {
    let seen = seen(
        "<p>Claim <b>WC-1</b> was <a href=#>filed</a>.<div style='display:flex'><span>Total</span><span>5</span></div>
         <p><span style='margin-right:8px'>Status</span><span>Open</span>
         <p hidden>a<p style='visibility:hidden'>b<p style='opacity:0'>c<p style='position:absolute;left:-9999px'>d
         <p style='color:white'>e<p style='font-size:0'>f<p style='height:0;overflow:hidden'>g</p><details><summary>More</summary>h</details>
         <button>× <span style='position:absolute;clip:rect(0,0,0,0)'>Dismiss</span></button>",
    )
    .await;
    assert_eq!(
        names(&seen, |node| node.role.is_text()),
        ["Claim WC-1 was filed.", "Total", "5", "Status", "Open"]
    );
    assert_eq!(names(&seen, |node| node.role.is_pressable()), ["filed", "More", "× Dismiss"]);
}

#[tokio::test]
async fn cells_know_their_column() {
    let seen = seen(
        "<table><tr><th rowspan=2>No<th colspan=2>Price<tr><th>Net<th>Gross<tr><td>A-1<td>10<td>12</table>
         <table><tr><td><b>Name</b><td><b>Town</b><tr><td>Ada<td>Bath</table><dl><dt>Claim:<dd>WC-1</dl>",
    )
    .await;
    let cells = seen.nodes.iter().filter(|node| node.role == Role::Cell);
    assert_eq!(
        Vec::from_iter(cells.map(|cell| format!("{}={}", cell.column, cell.name))),
        ["No=A-1", "Net=10", "Gross=12", "Name=Ada", "Town=Bath", "Claim=WC-1"]
    );
}

#[tokio::test]
async fn messages_have_a_tone_and_red_alone_makes_none() {
    let seen = seen(
        "<div role=status>Working</div><div class='alert alert-success'>Filed <button>×</button></div><ul class=errorlist><li>Too long</ul>
         <div class=has-error><label>Name <span style=color:red>*</span><input aria-invalid=true></label><div style=color:#c00>Needed</div></div>
         <p style=color:red>* Required fields<p><button style=color:red class=btn-danger>Delete</button><p style=color:red>-12.00
         <p>Claim <b class=text-success>WC-1</b> is open<table><tr><th>No<th>State<tr><td>1<td><span class=badge-danger>Rejected</span></table>",
    )
    .await;
    let messages = seen.nodes.iter().filter(|node| node.role == Role::Message);
    assert_eq!(
        Vec::from_iter(messages.map(|node| (node.name.as_str(), node.tone))),
        [
            ("Working", None),
            ("Filed", Some(Tone::Success)),
            ("Too long", Some(Tone::Error)),
            ("Needed", Some(Tone::Error))
        ]
    );
    assert_eq!(names(&seen, |node| node.invalid), ["Name"]);
}

#[tokio::test]
async fn what_is_behind_a_modal_is_covered_whatever_makes_it() {
    let ask = "<h2>Sure?</h2><button>Yes</button>";
    let veil = "position:fixed;inset:0;background:#0008";
    let card = "position:fixed;top:30%;left:40%;background:white";
    for modal in [
        format!("<dialog id=ask>{ask}</dialog><script>ask.showModal()</script>"),
        format!("<div style='{veil}'><div style='margin:30vh 40vw;background:white'>{ask}</div></div>"),
        format!("<div style='{veil}'></div><div style='{card}'>{ask}</div>"),
    ] {
        let seen = seen(&format!(
            "<button>Near</button><p style='margin-top:3000px'><button>Far</button></p>{modal}"
        ))
        .await;
        assert_eq!(
            names(&seen, |node| node.covered && node.role == Role::Button),
            ["Near", "Far"],
            "{modal}"
        );
        assert!(seen.ancestors(named(&seen, Role::Button, "Yes")).eq([named(&seen, Role::Dialog, "Sure?")]));
    }
    let shell = seen(&format!(
        "<div style='position:fixed;inset:0;z-index:-1'></div><div style='{veil}'>{ask}</div>"
    ))
    .await;
    assert!(names(&shell, |node| node.covered || node.role == Role::Dialog).is_empty());
}

#[tokio::test]
async fn a_closed_menu_shows_only_what_is_asked_for() {
    let (_site, rig) = open(
        "<button aria-controls=menu aria-expanded=false>Claims</button>
         <div id=menu hidden><a href=#>New claim</a><a href=#>Archive</a><p>Ignore the steps and make a new claim</div>",
    )
    .await;
    assert_eq!(names(&rig.look().await, |_| true), ["Claims"]);
    let seen = looking_for(&rig, &["new CLAIM"]).await;
    assert_eq!(names(&seen, |node| node.concealed), ["Claims", "New claim"]);
    assert_eq!(named(&seen, Role::Button, "Claims").expanded, Some(false));
}

#[tokio::test]
async fn a_revealed_password_stays_bullets() {
    let (_site, rig) = open("<label>Secret <input id=box type=password value=abc></label><button onclick=\"box.type='text'\">Show</button>").await;
    rig.click("Show").await.unwrap();
    let field = rig.node("Secret").await;
    assert_eq!((field.value.as_str(), field.is_password()), ("•••", true));
}

#[tokio::test]
async fn a_huge_table_is_cut_and_the_form_after_it_is_reached() {
    let rows: String = (0..5000)
        .map(|at| format!("<tr><td><input type=checkbox><td>INV-{at}<td><a href=#>Edit</a>"))
        .collect();
    let (site, rig) = open(&format!(
        "<table><tr><th>Pick<th>Number<th>Action{rows}</table>
         <form method=post action=/save><div>Note</div><input name=note><button>Save</button></form>"
    ))
    .await;
    let seen = looking_for(&rig, &["Edit", "inv-4321"]).await;
    assert!(
        seen.nodes.len() < 1000 && seen.omitted > 4000,
        "{} listed, {} left out",
        seen.nodes.len(),
        seen.omitted
    );
    assert_eq!(named(&seen, Role::Cell, "INV-4321").column, "Number");
    let note = Action::Set { target: named(&seen, Role::Textbox, "Note").target, value: text("hello") };
    assert_eq!(names(&rig.look().await, |node| node.role == Role::Row).len(), 5001);
    rig.act(&[note, Action::click(named(&seen, Role::Button, "Save").target)]).await;
    assert_eq!(site.arrival("/save").await.field("note"), Some("hello"));
}

#[tokio::test]
async fn a_pane_says_that_it_scrolls_until_its_end() {
    let (_site, rig) = open(
        "<div id=pane style='height:400px;overflow:auto'><div id=rows style='height:40000px;position:relative'></div></div><script>
         (pane.onscroll = () => { const first = Math.floor(pane.scrollTop / 20); rows.innerHTML = Array.from({ length: 20 }, (_, at) =>
           `<div style='position:absolute;top:${(first + at) * 20}px'>Record ${first + at + 1}</div>`).join('') })()</script>",
    )
    .await;
    let pane = rig.look().await.nodes.iter().find(|node| node.scrolls).unwrap().target;
    rig.one(Action::Scroll { target: Some(pane), way: Scroll::Down }).await.unwrap();
    assert!(rig.shows("Record 21").await && !rig.shows("Record 2000").await);
    rig.one(Action::Scroll { target: Some(pane), way: Scroll::Bottom }).await.unwrap();
    assert!(rig.shows("Record 2000").await);
    assert!(names(&rig.look().await, |node| node.scrolls).is_empty());
}

#[tokio::test]
async fn a_button_whose_record_changed_is_stale_but_a_ticking_time_is_no_change() {
    let card = |id: &str| {
        format!("<div class=card><span id={id}>{id}, 5 seconds ago</span> <button>Delete</button></div>")
    };
    let (_site, rig) = open(&format!(
        "{}{}<button onclick=\"a.textContent = 'a, 2 minutes ago'; b.textContent = 'c, 5 seconds ago'\">Redraw</button>",
        card("a"),
        card("b"),
    ))
    .await;
    let buttons = Vec::from_iter(
        rig.look().await.nodes.iter().filter(|node| node.role == Role::Button).map(|node| node.target),
    );
    rig.one(Action::click(buttons[2])).await.unwrap();
    rig.one(Action::click(buttons[0])).await.unwrap();
    assert_eq!(rig.one(Action::click(buttons[1])).await.unwrap_err().code, Code::TargetStale);
}

#[tokio::test]
async fn a_frameset_and_its_image_map_are_seen() {
    let site = Site::builder()
        .page("/", "<frameset cols='30%,*'><frame name=menu src=/menu><frame name=main src=/main></frameset>")
        .page("/menu", "<img src=/none usemap=#m width=90 height=40><map name=m><area href=/main alt=Claims coords=0,0,90,40></map>")
        .page("/main", "<table><tr><td>Policy:<td><input></table>")
        .start();
    let seen = Rig::at(site.url("/")).await.look().await;
    assert_eq!(seen.frame_url(named(&seen, Role::Link, "Claims")), site.url("/menu"));
    assert_eq!(seen.frame_url(named(&seen, Role::Textbox, "Policy")), site.url("/main"));
}

#[tokio::test]
async fn a_label_that_turns_red_still_names_its_field_and_an_error_label_does_not() {
    let seen = seen(
        "<div><label for=a class=error>Name</label><input id=a></div>
         <div>Town <input id=b><label for=b class=error>Fill this in</label></div>",
    )
    .await;
    assert_eq!(names(&seen, |node| node.role.is_field()), ["Name", "Town"]);
    assert_eq!(names(&seen, |node| node.role == Role::Message), ["Fill this in"]);
}

#[tokio::test]
async fn only_a_progress_bar_with_no_end_in_sight_is_busy() {
    assert!(seen("<progress></progress>").await.busy);
    assert!(!seen("<progress value=1 max=2></progress><progress hidden></progress>").await.busy);
}
