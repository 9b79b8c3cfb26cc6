use crate::rig::Rig;
use std::time::Duration;
use steadyhand_core::action::Action;
use steadyhand_core::surface::Surface;
use steadyhand_testkit::{Response, Site};

fn site(body: &str) -> Site {
    Site::builder()
        .page("/", format!("<!doctype html><p id=out></p><script>const show = (text) => out.innerText = text</script>{body}"))
        .route("/slow", |request| Response::html(&request.raw_query).after(Duration::from_millis(200)))
        .route("/late.js", |_| Response::bytes("text/javascript", "show('script')").after(Duration::from_millis(200)))
        .route("/never", |_| Response::never())
        .route("/sandboxed", |_| Response::html("<a href=/slow?left>Leave</a>").header("content-security-policy", "sandbox"))
        .websocket("/live", |frame| vec![frame.into()])
        .start()
}

#[tokio::test]
async fn the_first_look_after_an_action_shows_what_it_set_off() {
    let ways = [
        (
            "debounce",
            "setTimeout(() => fetch('/slow').then(r => r.text()).then(() => setTimeout(() => fetch('/slow?debounce').then(r => r.text()).then(show), 100)), 300)",
        ),
        (
            "request",
            "{ const x = new XMLHttpRequest(); x.open('GET', '/slow?request'); x.onload = () => show(x.response); x.send() }",
        ),
        (
            "script",
            "document.head.append(Object.assign(document.createElement('script'), {src: '/late.js'}))",
        ),
        ("frames", "requestAnimationFrame(() => requestAnimationFrame(() => show('frames')))"),
        ("text", "setTimeout('show(`text`)', 150)"),
        ("fade", "out.animate({opacity: [1, 0.5]}, 400).onfinish = () => show('fade')"),
        (
            "sliced",
            "{ const c = new MessageChannel(); let n = 0; c.port1.onmessage = () => ++n < 30 ? c.port2.postMessage(0) : show('sliced'); c.port2.postMessage(0) }",
        ),
        ("relayed", "frames[0].postMessage('go', '*')"),
        ("moved", "setTimeout(() => location = '/slow?moved', 200)"),
    ];
    let buttons: String = ways
        .iter()
        .enumerate()
        .map(|(n, (_, code))| format!("<button onclick=\"{code}\">Go {n}</button>"))
        .collect();
    let frame = "<iframe srcdoc=\"<script>onmessage = () => fetch('/slow?relayed').then(r => r.text()).then(parent.out.append.bind(parent.out))</script>\"></iframe>";
    let site = site(&format!("{buttons}{frame}"));
    let rig = Rig::at(site.url("/")).await;
    for (n, (word, _)) in ways.iter().enumerate() {
        rig.click(&format!("Go {n}")).await.unwrap();
        assert!(rig.shows(word).await, "{word}");
    }
}

#[tokio::test]
async fn clocks_polls_and_sockets_leave_the_page_idle() {
    let site = site(
        "<p id=clock></p><button onclick=\"show('pressed')\">Go</button><script>
         setInterval(() => clock.innerText = Date.now(), 20); setInterval(() => fetch('/slow'), 100);
         let rounds = 0; (function poll() { if (++rounds == 5) show('warm'); fetch('/slow').then(() => setTimeout(poll, 60)) })();
         (function draw() { requestAnimationFrame(draw) })();
         const socket = new WebSocket(`ws://${location.host}/live`); socket.onopen = socket.onmessage = () => setTimeout(() => socket.send('beat'), 70);
         setTimeout(() => show('expired'), 600000)</script>",
    );
    let rig = Rig::at(site.url("/")).await;
    rig.wait_for("warm").await;
    rig.click("Go").await.unwrap();
    assert!(rig.shows("pressed").await && !rig.look().await.busy);
}

#[tokio::test]
async fn a_long_timer_makes_the_page_busy_without_holding_the_action_up() {
    let site = site("<button onclick=\"show('Toast'); setTimeout(() => show('Gone'), 5000)\">Save</button>");
    let rig = Rig::at(site.url("/")).await;
    assert!(!rig.look().await.busy);
    rig.click("Save").await.unwrap();
    assert!(rig.shows("Toast").await && rig.look().await.busy);
    rig.wait_for_change(Site::PATIENCE).await.unwrap();
    assert!(rig.shows("Gone").await && !rig.look().await.busy);
}

#[tokio::test]
async fn a_long_poll_does_not_hold_the_page_back() {
    let site = site("<button onclick=\"show('pressed')\">Go</button><script>fetch('/never')</script>");
    let rig = Rig::at(site.url("/")).await;
    rig.click("Go").await.unwrap();
    assert!(rig.shows("pressed").await);
}

#[tokio::test]
async fn pages_and_frames_that_run_no_scripts_are_worked_all_the_same() {
    let site = site("<iframe sandbox src=/sandboxed></iframe>");
    let rig = Rig::with(crate::rig::options()).await;
    for path in ["/", "/sandboxed"] {
        rig.go(site.url(path)).await.unwrap();
        rig.click("Leave").await.unwrap();
        assert!(rig.shows("left").await);
    }
}

#[tokio::test]
async fn a_batch_ends_at_the_action_that_replaces_the_page() {
    let site = site("<a href=/slow?next>Next</a><button>Stay</button>");
    let rig = Rig::at(site.url("/")).await;
    let (before, stay) = (rig.look().await, Action::click(rig.target("Stay").await));
    assert_eq!(rig.act(&[stay.clone(), Action::click(rig.target("Next").await), stay]).await.len(), 2);
    let after = rig.look().await;
    assert!(after.document != before.document && after.url.ends_with("?next") && after.status == Some(200));
    rig.one(Action::Back).await.unwrap();
    assert!(rig.shows("Stay").await);
    assert!(rig.one(Action::Back).await.unwrap().no_effect);
}

#[tokio::test]
async fn a_transition_inside_a_component_is_over_when_the_action_returns() {
    let site = site(
        "<div id=host></div><script>const root = host.attachShadow({ mode: 'closed' });
         root.innerHTML = '<p>List</p>';
         const fade = () => root.firstChild.animate({ opacity: [1, 0] }, 900).finished.then(() => show('Closed'))</script>
         <button onclick='fade()'>Pick</button>",
    );
    let rig = Rig::at(site.url("/")).await;
    rig.click("Pick").await.unwrap();
    assert!(rig.shows("Closed").await);
}
