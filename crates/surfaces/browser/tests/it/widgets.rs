//! Hand-made widgets, each with one awkward habit.

use crate::rig::{Rig, entry, text};
use crate::widgets_libraries::{date, fill, many, refusal};
use steadyhand_core::Code;
use steadyhand_core::surface::{ReadBack, Surface};
use steadyhand_core::value::Value;
use steadyhand_testkit::{Request, Site};

async fn form(fields: &str) -> (Site, Rig) {
    let page =
        format!("<!doctype html><form method=post action=/save>{fields}<p><button>Save</button></form>");
    let site = Site::builder().page("/", page).page("/save", "Saved").start();
    let rig = Rig::at(site.url("/")).await;
    (site, rig)
}

async fn saved(site: &Site, rig: &Rig) -> Request {
    assert!(site.posts("/save").is_empty(), "filling in sent the form");
    rig.click("Save").await.unwrap();
    site.arrival("/save").await
}

/// Suggests after `delay`, and only a click on a suggestion sets the id.
fn look_up(box_role: &str, option_role: &str, delay: u32) -> String {
    format!(
        "<div><label for=who>Customer</label><input id=who name=who {box_role}><input type=hidden name=customer id=customer>
         <ul id=list style='position:absolute;background:white;margin:0'></ul></div>
         <script>let timer; who.addEventListener('input', () => {{
           customer.value = ''; clearTimeout(timer);
           timer = setTimeout(() => list.innerHTML = ['Acme Holdings', 'Acme', 'Sam Lee', 'Sam Lee'].map((name, id) =>
             who.value && name.startsWith(who.value) ? `<li {option_role} data-id=${{id}}>${{name}}</li>` : '').join(''), {delay});
         }});
         list.onclick = ({{ target }}) => {{ who.value = target.textContent; customer.value = target.dataset.id; list.innerHTML = '' }};
         </script>"
    )
}

#[tokio::test]
async fn the_exact_suggestion_is_picked_with_or_without_roles() {
    for page in [look_up("role=combobox aria-controls=list", "role=option", 900), look_up("", "", 200)] {
        let (site, rig) = form(&page).await;
        assert!(refusal(&rig, "Customer", text("Acme Ltd")).await.contains("\"Acme Holdings\""));
        assert_eq!(rig.set("Customer", text("Sam Lee")).await.unwrap_err().code, Code::TargetAmbiguous);
        fill(&rig, &[("Customer", text("Acme"))]).await;
        assert_eq!(saved(&site, &rig).await.field("customer"), Some("1"));
    }
}

#[tokio::test]
async fn free_text_stays_free_text() {
    let page = look_up("role=combobox", "role=option", 10)
        .replace("<input type=hidden name=customer id=customer>", "<i id=customer></i>");
    let (site, rig) = form(&page).await;
    fill(&rig, &[("Customer", text("Acme Hold"))]).await;
    assert_eq!(saved(&site, &rig).await.field("who"), Some("Acme Hold"));
}

#[tokio::test]
async fn a_list_that_draws_only_what_is_in_view_is_searched_to_its_end() {
    let (site, rig) = form(
        "<span id=caption>Depot</span><button type=button id=opener aria-haspopup=listbox aria-labelledby=caption>Choose</button>
         <input type=hidden name=depot id=depot>
         <div id=list role=listbox hidden style='position:absolute;height:200px;width:200px;overflow:auto;background:white'></div>
         <script>const draw = () => { const first = Math.floor(list.scrollTop / 20);
           list.innerHTML = `<div style='height:${first * 20}px'></div>` + Array.from({ length: Math.min(20, 300 - first) },
             (_, at) => `<div role=option style='height:20px'>Depot ${first + at}</div>`).join('')
             + `<div style='height:${Math.max(0, 280 - first) * 20}px'></div>` };
         list.style.overflowAnchor = 'none'; list.onscroll = draw;
         onclick = ({ target }) => { list.hidden = target !== opener_(); if (!list.hidden) draw();
           if (target.role === 'option') depot.value = opener_().textContent = target.textContent };
         const opener_ = () => document.getElementById('opener');</script>",
    )
    .await;
    assert!(refusal(&rig, "Depot", text("Depot 300")).await.contains("288 more"));
    fill(&rig, &[("Depot", text("Depot 214"))]).await;
    assert_eq!(saved(&site, &rig).await.field("depot"), Some("Depot 214"));
}

#[tokio::test]
async fn a_drop_down_with_no_roles_is_a_field() {
    let (site, rig) = form(
        "<div>Priority</div><div class=dropdown><div id=face onclick='items.hidden = false'>Choose ▾</div><input type=hidden name=priority id=priority>
         <div id=items hidden style='position:absolute;background:white'
           onclick='face.textContent = priority.value = event.target.textContent; this.hidden = true'><div>Very high</div><div>High</div></div></div>",
    )
    .await;
    assert!(rig.node("Priority").await.role.is_field());
    fill(&rig, &[("Priority", text("high"))]).await;
    assert_eq!(saved(&site, &rig).await.field("priority"), Some("High"));
}

#[tokio::test]
async fn enter_makes_a_tag_and_does_not_send_the_form() {
    let (site, rig) = form(
        "<label for=tag>Tags</label><div class=tags style='border:1px solid'><input id=tag style='border:0'></div>
         <script>tag.onkeydown = ({ key }) => { if (key !== 'Enter') return;
           tag.insertAdjacentHTML('beforebegin', `<span>${tag.value}<input type=hidden name=${tag.value} value=on></span> `);
           tag.value = '' }</script>",
    )
    .await;
    fill(&rig, &[("Tags", many(&["red", "blue"]))]).await;
    let request = saved(&site, &rig).await;
    assert_eq!([request.field("red"), request.field("blue")], [Some("on"); 2]);
}

#[tokio::test]
async fn a_mask_that_takes_only_keys_is_typed_into_and_a_cut_value_is_refused() {
    let (site, rig) = form(
        "<label>Phone <input name=phone id=phone autocomplete=off value='(___) ___-____'></label><label>Code <input maxlength=10></label>
         <script>let digits = ''; const draw = () => { let at = 0; phone.value = '(___) ___-____'.replace(/_/g, () => digits[at++] ?? '_') };
         phone.oninput = draw;
         phone.onkeydown = (event) => { if (event.ctrlKey) return; event.preventDefault();
           if (event.key === 'Backspace') digits = ''; if (/^\\d$/.test(event.key)) digits += event.key; draw() }</script>",
    )
    .await;
    fill(&rig, &[("Phone", text("555-123-4567"))]).await;
    assert!(refusal(&rig, "Code", text("12345678901234")).await.contains("\"1234567890\""));
    assert_eq!(saved(&site, &rig).await.field("phone"), Some("(555) 123-4567"));
}

#[tokio::test]
async fn a_date_is_typed_in_the_order_that_the_field_states_or_enforces() {
    let (site, rig) = form(
        "<p><label>Bought <input name=bought placeholder=DD/MM/YYYY></label><p><label>Sold (MM/DD/YYYY) <input name=sold></label>
         <p><label>Plain <input name=plain></label><p><label>Masked <input name=masked id=masked></label>
         <p><label>Lax <input id=lax></label><p><label>Fixed <input readonly></label>
         <script>lax.oninput = masked.oninput = ({ target }) =>
           target.value = target.value.replace(/\\D/g, '').slice(0, 8).replace(/^(..)(..)(.)/, '$1/$2/$3');
         masked.onblur = () => { if (masked.value.slice(3, 5) > 12) masked.value = '' }</script>",
    )
    .await;
    fill(&rig, &["Bought", "Sold (MM/DD/YYYY)", "Plain", "Masked"].map(|name| (name, date("2026-04-03"))))
        .await;
    assert!(refusal(&rig, "Lax", date("2026-04-03")).await.contains("does not say how it wants a date"));
    assert!(refusal(&rig, "Fixed", date("2026-04-03")).await.contains("read-only"));
    let request = saved(&site, &rig).await;
    let posted = ["bought", "sold", "plain", "masked"].map(|name| request.field(name).unwrap());
    assert_eq!(posted, ["03/04/2026", "04/03/2026", "2026-04-03", "03/04/2026"]);
}

#[tokio::test]
async fn an_example_that_reads_both_ways_is_not_copied() {
    let (site, rig) = form(
        "<script>document.documentElement.lang = 'en-US'</script><label>Due <input name=due value=01/02/2026></label>",
    )
    .await;
    fill(&rig, &[("Due", date("2026-04-03"))]).await;
    assert_eq!(saved(&site, &rig).await.field("due"), Some("2026-04-03"));
}

#[tokio::test]
async fn a_choice_drawn_beside_its_box_is_read_back_from_a_pane_with_no_scroll_bar() {
    let (site, rig) = form(
        "<label for=box>Depot</label><div style='border:1px solid;position:relative;width:200px' onclick='list.hidden = false'>
           <input id=box role=combobox readonly style='border:0;opacity:0'><span id=face style='position:absolute;left:0'></span></div>
         <div id=list hidden style='position:absolute;height:100px;width:200px;overflow:hidden'></div><input type=hidden name=depot id=depot>
         <script>list.innerHTML = Array.from({ length: 30 }, (_, at) => `<div>Depot ${at}</div>`).join('');
         list.onclick = ({ target }) => { face.textContent = depot.value = target.textContent; list.hidden = true }</script>",
    )
    .await;
    fill(&rig, &[("Depot", text("Depot 21"))]).await;
    assert_eq!(rig.node("Depot").await.value, "Depot 21");
    assert_eq!(saved(&site, &rig).await.field("depot"), Some("Depot 21"));
}

#[tokio::test]
async fn a_calendar_behind_a_button_is_turned_to_the_day() {
    let (site, rig) = form(
        "<div><label for=day>Termin</label><input id=day name=day readonly><button type=button id=show>📅</button></div>
         <div id=popup hidden style='position:absolute;background:white;width:220px'></div>
         <script>let month = 5; const draw = () => { popup.hidden = false;
           const title = new Date(2026, month).toLocaleString('de', { month: 'long', year: 'numeric' });
           const days = Array.from({ length: new Date(2026, month + 1, 0).getDate() }, (_, at) => at + 1);
           popup.innerHTML = `<div><b onclick='month--;draw()'>‹</b> ${title} <b onclick='month++;draw()'>›</b></div><i>29</i> <i>30</i> `
             + days.map((at) => `<button type=button ${at === 9 ? 'disabled' : ''} onclick='take(${at})'>${at}</button>`).join('') + '<i>1</i>' };
         const take = (at) => { day.value = new Date(2026, month, at).toLocaleDateString('en-GB'); popup.hidden = true };
         show.onclick = draw; onmousedown = ({ target }) => popup.hidden = !popup.contains(target)</script>",
    )
    .await;
    assert!(refusal(&rig, "Termin", date("2026-07-09")).await.contains("does not offer 9 July 2026"));
    fill(&rig, &[("Termin", date("2025-12-01"))]).await;
    assert_eq!(saved(&site, &rig).await.field("day"), Some("01/12/2025"));
}

#[tokio::test]
async fn sliders_spin_buttons_and_switches_reach_their_value() {
    let stepper = |role: &str, name: &str| {
        format!(
            "<div role={role} aria-label={name} tabindex=0 aria-valuenow=5 onkeydown=\"event.preventDefault();
               this.ariaValueNow = this.textContent = this.nextSibling.value =
               Math.min(50, +this.ariaValueNow + ({{ ArrowUp: 1, ArrowDown: -1 }}[event.key] ?? 0))\">5</div><input type=hidden name={name}>"
        )
    };
    let (site, rig) = form(&format!(
        "<label>Level <input type=range name=level max=100000 step=5></label>{}{}
         <div role=switch aria-checked=true onclick=\"this.ariaChecked = this.nextSibling.value = this.ariaChecked !== 'true'\"
           >Alerts</div><input type=hidden name=alerts>",
        stepper("slider", "Heat"),
        stepper("spinbutton", "Seats"),
    ))
    .await;
    assert!(refusal(&rig, "Heat", text("60")).await.contains("\"50\""));
    let off = entry(Value::Boolean(false));
    fill(&rig, &[("Level", text("73215")), ("Heat", text("42")), ("Seats", text("2")), ("Alerts", off)])
        .await;
    assert_eq!(
        rig.read_back(&[(rig.target("Heat").await, text("7"))]).await.unwrap(),
        [ReadBack::Differs("42".into())]
    );
    let request = saved(&site, &rig).await;
    assert_eq!(
        ["level", "Heat", "Seats", "alerts"].map(|name| request.field(name).unwrap()),
        ["73215", "42", "2", "false"]
    );
}

#[tokio::test]
async fn an_editor_in_a_frame_is_named_by_the_label_outside_it() {
    let (site, rig) = form(
        "<label>Notes</label><div><iframe id=editor srcdoc='<body contenteditable>Old <b>text</b>'></iframe></div><input type=hidden name=notes id=notes>
         <script>document.forms[0].onsubmit = () => { notes.value = editor.contentDocument.body.innerText }</script>",
    )
    .await;
    fill(&rig, &[("Notes", text("one\ntwo"))]).await;
    assert_eq!(saved(&site, &rig).await.field("notes"), Some("one\r\ntwo"));
}
