use crate::rig::{Rig, options, text};
use std::time::Duration;
use steadyhand_browser::Options;
use steadyhand_core::Code;
use steadyhand_core::action::{Action, Aim, Press, Scroll};
use steadyhand_core::page::Point;
use steadyhand_testkit::{Response, Site};

/// The page reports through `hit(word)`.
fn site(body: &str) -> Site {
    let page = format!("<!doctype html><script>const hit = (word) => fetch('/hit?' + word)</script>{body}");
    Site::builder().page("/", page).page("/hit", "").route("/never", |_| Response::never()).start()
}

fn hits(site: &Site) -> Vec<String> {
    site.requests_to("/hit").into_iter().map(|request| request.raw_query).collect()
}

#[tokio::test]
async fn a_far_or_barely_showing_button_gets_one_real_click() {
    for gap in ["3000px", "calc(100vh - 16px)"] {
        let site = site(&format!(
            "<style>html {{ scroll-behavior: smooth }}</style><div style='height: {gap}'></div>
             <button style='height: 60px' onclick=hit(event.isTrusted)>Next</button><div style='height: 900px'></div>"
        ));
        Rig::at(site.url("/")).await.click("Next").await.unwrap();
        assert_eq!(hits(&site), ["true"]);
    }
}

#[tokio::test]
async fn a_sliding_button_is_clicked_where_it_comes_to_rest() {
    let site = site(
        "<button onclick=\"b.animate({marginLeft: ['0', '600px']}, {duration: 1200, fill: 'forwards'})\">Open</button>
         <button id=b onclick=hit(getComputedStyle(this).marginLeft)>Next</button>",
    );
    let rig = Rig::at(site.url("/")).await;
    rig.click("Open").await.unwrap();
    rig.click("Next").await.unwrap();
    assert_eq!(hits(&site), ["600px"]);
}

#[tokio::test]
async fn a_cover_is_named_and_gets_no_click() {
    let banner = "position: fixed; inset: 0; background: white";
    for page in [
        format!("<div style='{banner}'><button onclick=hit('accept')>Accept</button> We use cookies</div>"),
        format!(
            "<div id=b hidden style='{banner}' onpointerdown=hit('down') onclick=hit('accept')>We use cookies</div>
             <script>onpointermove = () => b.hidden = false</script>"
        ),
    ] {
        let site = site(&format!("<button onclick=hit('save')>Save</button><label>Name <input oninput=hit('typed')></label>{page}"));
        let rig = Rig::at(site.url("/")).await;
        let name = rig.target("Name").await;
        let problem = rig.click("Save").await.unwrap_err();
        assert!(problem.code == Code::TargetNotReady && problem.message.contains("We use cookies"), "{problem}");
        assert_eq!(rig.one(Action::Set { target: name, value: text("x") }).await.unwrap_err().code, Code::TargetNotReady);
        assert!(hits(&site).is_empty());
    }
}

#[tokio::test]
async fn a_button_that_now_belongs_to_another_record_is_stale() {
    let site = site(
        "<table><tr><td id=a>INV-1<td><button onclick=hit(a.innerText)>Delete</button><tr><td id=b>INV-2<td><button>Edit</button></table>
         <button onclick='[a.innerText, b.innerText] = [b.innerText, a.innerText]'>Sort</button>",
    );
    let rig = Rig::at(site.url("/")).await;
    let actions = [Action::click(rig.target("Sort").await), Action::click(rig.target("Delete").await)];
    let results = steadyhand_core::surface::Surface::act(&*rig, &actions).await;
    assert_eq!(results[1].as_ref().unwrap_err().code, Code::TargetStale);
    assert!(hits(&site).is_empty());
}

#[tokio::test]
async fn a_disabled_button_is_waited_for_while_the_page_is_busy() {
    let page = |check: &str| {
        format!("<button id=b disabled onclick=hit('save')>Save</button><script>{check}</script>")
    };
    let slow = site(&page("setTimeout(() => b.disabled = false, 4000)"));
    Rig::at(slow.url("/")).await.click("Save").await.unwrap();
    assert_eq!(hits(&slow), ["save"]);

    let never = site(&page("fetch('/never').then(() => b.disabled = false)"));
    let rig = Rig::with(Options { busy_timeout: Duration::from_secs(1), ..options() }).await;
    rig.go(never.url("/")).await.unwrap();
    let problem = rig.click("Save").await.unwrap_err();
    assert!(
        problem.code == Code::TargetNotReady && problem.message.contains("\"Save\" was disabled"),
        "{problem}"
    );
}

#[tokio::test]
async fn every_kind_of_press_hover_and_key_arrives() {
    let site = site(
        "<button ondblclick=hit('double') oncontextmenu=\"hit('right'); return false\" onclick=\"event.shiftKey && hit('shift')\">Go</button>
         <style>nav a { display: none } nav:hover a { display: inline }</style>
         <nav><button>Menu</button><a href=# onclick=hit('item')>Item</a></nav>
         <canvas aria-label=Map onclick=hit([event.offsetX,event.offsetY])></canvas>
         <script>onkeydown = (e) => e.ctrlKey && e.key == 's' && hit('shortcut')</script>",
    );
    let rig = Rig::at(site.url("/")).await;
    let aim = Aim::Element(rig.target("Go").await);
    for (press, modifiers) in [(Press::Double, ""), (Press::Right, ""), (Press::Single, "Shift")] {
        rig.one(Action::Click { aim, press, modifiers: modifiers.into() }).await.unwrap();
    }
    rig.one(Action::Hover { aim: Aim::Element(rig.target("Menu").await) }).await.unwrap();
    rig.click("Item").await.unwrap();
    let aim = Aim::Within(rig.target("Map").await, Point { x: 20, y: 30 });
    rig.one(Action::Click { aim, press: Press::Single, modifiers: String::new() }).await.unwrap();
    rig.one(Action::Key { target: None, keys: "Control+s".into() }).await.unwrap();
    assert_eq!(hits(&site), ["double", "right", "shift", "item", "20,30", "shortcut"]);
}

#[tokio::test]
async fn both_kinds_of_drag_drop_on_the_target() {
    let site = site(
        "<p draggable=true ondragstart=\"event.dataTransfer.setData('text', 'card')\">Card</p>
         <p onmousedown=\"held = true; return false\">Handle</p>
         <p style='margin-top: 200px' ondragover='return false' ondrop=\"hit(event.dataTransfer.getData('text'))\"
            onmouseup=\"held && moves > 3 && hit('handle')\">Tray</p>
         <script>var held = false, moves = 0; onmousemove = (e) => moves += held && e.buttons</script>",
    );
    let rig = Rig::at(site.url("/")).await;
    for name in ["Card", "Handle"] {
        let (from, to) = (Aim::Element(rig.target(name).await), Aim::Element(rig.target("Tray").await));
        rig.one(Action::Drag { from, via: Vec::new(), to }).await.unwrap();
    }
    assert_eq!(hits(&site), ["card", "handle"]);
}

#[tokio::test]
async fn a_pane_is_scrolled_with_no_row_skipped_until_its_end() {
    let site = site(
        "<div id=pane style='height: 200px; overflow: auto'><div style='height: 1000px; position: relative' id=rows></div></div>
         <script>(pane.onscroll = () => { const first = Math.floor(pane.scrollTop / 20);
           rows.innerHTML = Array.from({length: 10}, (_, n) => `<div style='position: absolute; top: ${(first + n) * 20}px'>Row ${first + n}</div>`).join('') })()</script>",
    );
    let rig = Rig::at(site.url("/")).await;
    let mut seen = std::collections::HashSet::new();
    loop {
        let rows: Vec<_> =
            rig.look().await.nodes.into_iter().filter(|node| node.name.starts_with("Row")).collect();
        seen.extend(rows.iter().map(|row| row.name.clone()));
        if rig
            .one(Action::Scroll { target: Some(rows[0].target), way: Scroll::Down })
            .await
            .unwrap()
            .no_effect
        {
            break;
        }
    }
    assert_eq!(seen.len(), 50);
}
