//! A commit arrives at most once, and its fate is told truly.

use crate::rig::{Rig, eventually, options};
use futures_util::FutureExt;
use std::time::Duration;
use steadyhand_browser::Options;
use steadyhand_core::action::Action;
use steadyhand_core::request::{Reply, Resource};
use steadyhand_core::secrets::SignIn;
use steadyhand_core::surface::{Release, Surface};
use steadyhand_testkit::{Builder, Response, Site};

const PAGE: &str = "<form method=post action=/save><input type=hidden name=row value=7><button>Form</button></form>
    <button onclick=\"fetch('/save', {method: 'POST', body: 'row=7'}).then(r => r.text(), () => 'Failed').then(t => out.append(t))\">Fetch</button>
    <p id=out></p><script>for (const n of [1, 2, 3]) fetch('/warm?' + n)</script>";

fn portal(builder: Builder, save: Response) -> Site {
    builder
        .page("/", PAGE)
        .route("/warm", |_| Response::text("").after(Duration::from_millis(30)))
        .route("/save", move |_| save.clone())
        .page("/done", "Filed")
        .start()
}

async fn committing(site: &Site, mut options: Options) -> Rig {
    let authority = tempfile::NamedTempFile::new().unwrap();
    if site.url("").starts_with("https") {
        std::fs::write(&authority, site.ca_pem()).unwrap();
        options.extra_ca = Some(authority.path().into());
    }
    let rig = Rig::with(options).await;
    rig.overseer.commit_writes();
    rig.go(site.url("/")).await.unwrap();
    rig
}

fn statuses(rig: &Rig) -> Vec<u16> {
    let status =
        |reply| if let Reply::Answered { status, .. } = reply { status } else { panic!("{reply:?}") };
    rig.overseer.replies().into_iter().map(status).collect()
}

#[tokio::test]
async fn a_dropped_connection_gives_one_copy_on_every_protocol() {
    for builder in [Site::builder(), Site::builder().https(), Site::builder().http2()] {
        let site = portal(builder, Response::hang_up());
        let rig = committing(&site, options()).await;
        for (sent, button) in [(1, "Fetch"), (2, "Form")] {
            rig.go(site.url("/")).await.unwrap();
            let _ = rig.click(button).await;
            assert_eq!(site.posts("/save").len(), sent, "{button} at {}", site.url(""));
            assert!(matches!(&rig.overseer.replies()[sent - 1..], [Reply::Lost { .. }]));
        }
    }
}

#[tokio::test]
async fn without_the_fence_the_browser_does_send_it_again() {
    let site = portal(Site::builder(), Response::hang_up());
    let rig = Rig::at(site.url("/")).await;
    rig.click("Fetch").await.unwrap();
    rig.wait_for("Failed").await;
    assert!(site.posts("/save").len() > 1);
}

#[tokio::test]
async fn a_status_that_invites_a_resend_gets_none() {
    for status in [408, 421] {
        let site = portal(Site::builder(), Response::text("Again").status(status));
        let rig = committing(&site, options()).await;
        rig.click("Fetch").await.unwrap();
        assert_eq!((site.posts("/save").len(), rig.overseer.replies().len()), (1, 1));
    }
}

#[tokio::test]
async fn an_answered_commit_is_reported_before_act_returns() {
    for builder in [Site::builder(), Site::builder().https(), Site::builder().http2()] {
        let site = portal(builder, Response::redirect("/done").after(Duration::from_millis(300)));
        let rig = committing(&site, options()).await;
        rig.click("Form").await.unwrap();
        let answered = Reply::Answered { status: 303, location: Some(site.url("/done")), retry_after: None };
        assert_eq!(rig.overseer.replies(), [answered]);
        assert!(rig.shows("Filed").await);
        assert_eq!(site.posts("/save").len(), 1);
    }
}

#[tokio::test]
async fn a_hop_that_repeats_the_body_comes_to_the_overseer_again() {
    let site = portal(Site::builder(), Response::redirect("/done").status(307));
    let rig = committing(&site, options()).await;
    rig.click("Form").await.unwrap();
    let (first, hop) = (&rig.overseer.asked("/save")[0], &rig.overseer.asked("/done")[0]);
    assert_eq!(
        (hop.redirected_from, &hop.fields, hop.method.as_str()),
        (Some(first.id), &first.fields, "POST")
    );
    assert_eq!(statuses(&rig), [307, 200]);
}

#[tokio::test]
async fn a_reload_of_a_posted_page_is_asked_about_again() {
    let site = portal(Site::builder(), Response::html("<button onclick=location.reload()>Reload</button>"));
    let rig = committing(&site, options()).await;
    rig.click("Form").await.unwrap();
    rig.overseer.decide(|_| Release::Refuse);
    rig.click("Reload").await.unwrap();
    assert_eq!((rig.overseer.asked("/save").len(), site.posts("/save").len()), (2, 1));
}

#[tokio::test]
async fn silence_is_lost_and_a_site_that_is_down_is_never_sent() {
    let site = portal(Site::builder(), Response::never());
    let rig = committing(&site, Options { commit_timeout: Duration::from_secs(3), ..options() }).await;
    rig.click("Form").await.unwrap();
    assert!(matches!(rig.overseer.replies()[..], [Reply::Lost { .. }]));
    assert_eq!(site.posts("/save").len(), 1);

    let address = ("127.0.0.1", site.port());
    drop(site);
    eventually("the site is down", || std::net::TcpStream::connect(address).is_err()).await;
    rig.click("Fetch").await.unwrap();
    assert!(matches!(rig.overseer.replies()[1..], [Reply::NeverSent { .. }]));
}

#[tokio::test]
async fn polls_streams_and_sockets_neither_take_the_connection_nor_suffer() {
    let page = "<button onclick=\"fetch('/save', {method: 'POST'}).then(() => socket.send('still open'))\" id=b disabled>Save</button>
        <script>const socket = new WebSocket(`ws://${location.host}/live`); socket.onopen = () => b.disabled = false;
        const poll = (n) => fetch('/poll?' + n).finally(() => setTimeout(poll, 15, n)); [1, 2, 3].forEach(poll);
        fetch('/long').catch(() => fetch('/broken'))</script>";
    let site = Site::builder()
        .page("/", page)
        .route("/long", |_| Response::never())
        .route("/save", |_| Response::text("").after(Duration::from_millis(40)))
        .page("/poll", "")
        .websocket("/live", |_| vec!["ok".into()])
        .start();
    let rig = committing(&site, options()).await;
    rig.overseer.decide(|request| if request.method == "POST" { Release::Commit } else { Release::Send });

    for _ in 0..12 {
        rig.click("Save").await.unwrap();
    }
    assert_eq!((statuses(&rig), site.posts("/save").len()), (vec![200; 12], 12));
    eventually("every frame", || site.frames().len() == 12).await;
    assert_eq!(["/live", "/long", "/broken"].map(|path| site.requests_to(path).len()), [1, 1, 0]);
}

#[tokio::test]
async fn two_commits_and_a_navigation_from_one_click_all_arrive_in_turn() {
    let page = "<button onclick=\"fetch('/a', {method: 'POST'}); navigator.sendBeacon('/b'); setTimeout(() => location = '/done', 50)\">Save</button>";
    let site = Site::builder().page("/", page).page("/*", "Filed").start();
    let rig = committing(&site, options()).await;
    rig.overseer.decide_later(|request| match request.has_write_method() {
        true => tokio::time::sleep(Duration::from_millis(150)).map(|()| Release::Commit).boxed(),
        false => async { Release::Send }.boxed(),
    });
    rig.click("Save").await.unwrap();
    assert_eq!(statuses(&rig), [200, 200]);
    assert!(rig.shows("Filed").await);
}

#[tokio::test]
async fn a_long_hold_stops_the_pages_time_and_our_deadlines() {
    let page = "<button onclick=\"fetch('/save', {method: 'POST', signal: AbortSignal.timeout(3000)})
        .then(r => r.text(), () => 'Gave up').then(t => out.append(t))\">Fetch</button><p id=out></p>
        <form method=post action=/save><button>Form</button></form>";
    let site = Site::builder()
        .page("/", page)
        .route("/save", |_| Response::html("Filed").after(Duration::from_millis(100)))
        .start();
    let rig = committing(&site, Options { timeout: Duration::from_secs(6), ..options() }).await;
    for (button, seconds) in [("Fetch", 4), ("Form", 7)] {
        rig.overseer.decide_later(move |request| match request.has_write_method() {
            true => tokio::time::sleep(Duration::from_secs(seconds)).map(|()| Release::Commit).boxed(),
            false => async { Release::Send }.boxed(),
        });
        let click = [Action::click(rig.target(button).await)];
        let before = rig.overseer.asked("/save").len();
        let (results, picture) = tokio::join!(rig.act(&click), async {
            eventually("held", || rig.overseer.asked("/save").len() > before).await;
            tokio::time::sleep(Duration::from_secs(1)).await;
            rig.screenshot().await
        });
        assert!(results[0].is_ok() && picture.is_some(), "{button} {results:?}");
        assert!(rig.shows("Filed").await, "{button} {:?}", rig.overseer.replies());
    }
    assert_eq!((statuses(&rig), site.posts("/save").len()), (vec![200, 200], 2));
}

#[tokio::test]
async fn a_request_that_died_while_held_was_never_sent() {
    let page = "<form method=post action=/save><button onclick=\"setTimeout(() => { stop(); fetch('/stopped') }, 500)\">Save</button></form>";
    let site = Site::builder().page("/*", page).start();
    let rig = committing(&site, options()).await;
    let overseer = std::sync::Arc::downgrade(&rig.overseer);
    rig.overseer.decide_later(move |request| {
        let (overseer, writes) = (overseer.upgrade().unwrap(), request.has_write_method());
        async move {
            eventually("stopped", || !overseer.asked("/stopped").is_empty()).await;
            if writes { Release::Commit } else { Release::Send }
        }
        .boxed()
    });
    rig.click("Save").await.unwrap();
    assert!(matches!(rig.overseer.replies()[..], [Reply::NeverSent { .. }]), "{:?}", rig.overseer.replies());
    assert!(site.posts("/save").is_empty());
}

#[tokio::test]
async fn a_commit_that_is_asked_for_a_password_is_filed_once() {
    let site = Site::builder()
        .page("/", PAGE)
        .route("/save", |request| match request.header("authorization") {
            Some(_) => Response::hang_up(),
            None => Response::html("No").status(401).header("www-authenticate", "Basic realm=portal"),
        })
        .start();
    let rig = committing(&site, options()).await;
    *rig.overseer.sign_in.lock() = Some(SignIn { username: "ada".into(), password: "right".into() });
    rig.click("Fetch").await.unwrap();
    assert_eq!(site.posts("/save").iter().filter(|post| post.header("authorization").is_some()).count(), 1);
    assert!(matches!(rig.overseer.replies()[..], [Reply::Lost { .. }]));
}

#[tokio::test]
async fn a_socket_frame_can_be_a_commit() {
    let page = "<button onclick=\"socket.send('save')\" disabled>Save</button><script>const socket = new WebSocket(`ws://${location.host}/live`);
        socket.onopen = () => document.querySelector('button').disabled = false; socket.onmessage = (e) => document.body.append(e.data)</script>";
    let site = Site::builder().page("/", page).websocket("/live", |_| vec!["Filed".into()]).start();
    let rig = Rig::at(site.url("/")).await;
    rig.overseer.decide(|request| {
        if request.resource == Resource::SocketFrame { Release::Commit } else { Release::Send }
    });
    rig.click("Save").await.unwrap();
    assert_eq!(rig.overseer.replies(), [Reply::Sent]);
    rig.wait_for("Filed").await;
}

#[tokio::test]
async fn a_commit_in_flight_when_the_browser_closes_is_lost() {
    let site = portal(Site::builder(), Response::never());
    let rig = committing(&site, options()).await;
    let click = [Action::click(rig.target("Form").await)];
    tokio::join!(rig.act(&click), async {
        site.arrival("/save").await;
        rig.close().await;
    });
    assert!(matches!(rig.overseer.replies()[..], [Reply::Lost { .. }]));
}
