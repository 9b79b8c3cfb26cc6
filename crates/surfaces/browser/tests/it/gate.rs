//! What leaves the browser, judged by what the site recorded.

use crate::rig::{OFF_LIST, Rig, eventually, options, text};
use futures_util::FutureExt;
use std::sync::Arc;
use std::time::Duration;
use steadyhand_core::Code;
use steadyhand_core::action::Action;
use steadyhand_core::request::Resource;
use steadyhand_core::secrets::SignIn;
use steadyhand_core::surface::{Event, Release, Surface};
use steadyhand_testkit::{Response, Site};
use tokio::sync::Semaphore;

fn script(source: String) -> impl Fn(&steadyhand_testkit::Request) -> Response {
    move |_| Response::bytes("text/javascript", source.clone())
}

#[tokio::test]
async fn no_way_of_going_to_another_site_gets_there() {
    let other = Site::builder().page("/*", "Other").start();
    let away = other.url_on(OFF_LIST, "");
    let page = format!(
        r#"<label>Kept <input></label><a href="{away}/link">link</a> <a href="/hop">redirect</a>
        <a href="{away}/blank" target=_blank>blank</a> <a href="{away}/download" download>download</a>
        <button onclick="location = '{away}/script'">script</button>
        <button onclick="window.open('{away}/popup')">popup</button>
        <button onclick="window.open('{away}/noopener', '', 'noopener')">noopener</button>
        <button onclick="document.head.innerHTML = '<meta http-equiv=refresh content=0;url={away}/refresh>'">refresh</button>
        <form method=post action="{away}/post"><button>post</button></form>
        <form method=post action="{away}/tabpost" target=_blank><button>tabpost</button></form>
        <iframe src="{away}/frame"></iframe><object data="{away}/object"></object>"#
    );
    let target = format!("{away}/redirect");
    let site = Site::builder()
        .page("/", page)
        .route("/hop", |_| Response::redirect("/hop2").status(302))
        .route("/hop2", move |_| Response::redirect(&target).status(302))
        .start();
    let rig = Rig::at(site.url("/")).await;
    rig.set("Kept", text("typed")).await.unwrap();
    for way in
        ["link", "redirect", "blank", "script", "popup", "noopener", "refresh", "post", "tabpost", "download"]
    {
        rig.click(way).await.unwrap();
        let asked = rig.overseer.asked(&format!("/{way}"));
        assert_eq!(Vec::from_iter(asked.iter().map(|request| request.resource)), [Resource::Page], "{way}");
        assert_eq!(
            (rig.node("Kept").await.value.as_str(), rig.look().await.tabs.len()),
            ("typed", 1),
            "{way}"
        );
    }
    assert_eq!(rig.overseer.asked("/frame")[0].resource, Resource::Frame);
    assert_eq!(rig.overseer.asked("/object")[0].resource, Resource::Frame);
    assert_eq!(rig.overseer.asked("/redirect")[0].redirected_from, Some(rig.overseer.asked("/hop2")[0].id));
    assert_eq!(other.connections(), 0);
}

#[tokio::test]
async fn no_request_of_a_page_frame_or_worker_slips_past() {
    let other = Site::builder().page("/*", "Other").start();
    let away = other.url_on(OFF_LIST, "");
    let socket = away.replace("http", "ws");
    let calls = |name: &str| format!("fetch('{away}/{name}'); new WebSocket('{socket}/{name}-socket');");
    let page = format!(
        r#"<link rel=prefetch href="{away}/prefetch"><img src="{away}/image"><a href=# ping="{away}/ping">Ping</a>
        <video src="/forbidden"></video><iframe id=inner></iframe><script>{}
        navigator.sendBeacon('{away}/beacon', 'x'); fetch('{away}/keepalive', {{keepalive: true, method: 'POST'}});
        fetchLater('{away}/later', {{activateAfter: 0}}); new EventSource('{away}/events');
        new Worker('/worker.js'); new SharedWorker('/shared.js'); navigator.serviceWorker.register('/service.js');
        inner.src = `http://frame.localhost:${{location.port}}/inner`;
        const blank = document.body.appendChild(document.createElement('iframe'));
        new blank.contentWindow.WebSocket('{socket}/blank-socket');
        onpagehide = () => navigator.sendBeacon('{away}/goodbye');</script>"#,
        calls("page")
    );
    let policy = format!("media-src 'none'; report-uri {away}/report");
    let site = Site::builder()
        .route("/", move |_| Response::html(&page).header("content-security-policy", &policy))
        .page("/inner", format!("<script>{}</script>", calls("frame")))
        .route("/worker.js", script(calls("worker")))
        .route("/shared.js", script(calls("shared")))
        .route("/service.js", script(calls("service")))
        .start();
    let rig = Rig::at(site.url("/")).await;
    rig.click("Ping").await.unwrap();
    let callers = ["page", "frame", "worker", "shared", "service"];
    let others =
        ["prefetch", "image", "ping", "beacon", "keepalive", "later", "events", "report", "blank-socket"];
    for way in callers
        .into_iter()
        .chain(others)
        .map(String::from)
        .chain(callers.map(|name| format!("{name}-socket")))
    {
        eventually(&way, || !rig.overseer.asked(&format!("/{way}")).is_empty()).await;
    }
    rig.go("about:blank".into()).await.unwrap();
    eventually("goodbye", || !rig.overseer.asked("/goodbye").is_empty()).await;
    assert_eq!(rig.overseer.asked("/beacon")[0].resource, Resource::Beacon);
    assert_eq!(rig.overseer.asked("/page")[0].resource, Resource::Data);
    assert_eq!(rig.overseer.asked("/image")[0].resource, Resource::Asset);
    assert_eq!(other.connections(), 0);
}

#[tokio::test]
async fn preloading_webrtc_and_the_browsers_own_calls_go_nowhere() {
    let other = Site::builder().page("/*", "Other").start();
    let away = other.url_on(OFF_LIST, "");
    let stun = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    stun.set_nonblocking(true).unwrap();
    let page = format!(
        r#"<link rel=preconnect href="{away}"><a href="{away}/fetched">Go</a>
        <script type=speculationrules>{{"prefetch": [{{"urls": ["{away}/fetched", "/delete"]}}], "prerender": [{{"urls": ["{away}/rendered"]}}]}}</script>
        <script>const peer = new RTCPeerConnection({{iceServers: [{{urls: 'stun:{}'}},
          {{urls: 'turn:127.0.0.1:{}?transport=tcp', username: 'a', credential: 'b'}}]}});
        peer.createDataChannel('x'); peer.setLocalDescription();
        setTimeout(() => document.body.append(`Done ${{typeof WebSocketStream}}`), 1500)</script>"#,
        stun.local_addr().unwrap(),
        other.port(),
    );
    let site = Site::builder().page("/", page).start();
    let rig = Rig::at(site.url("/")).await;
    rig.wait_for("Done undefined").await;
    rig.click("Go").await.unwrap();
    assert_eq!(rig.look().await.url, site.url("/"));
    assert_eq!(other.connections(), 0);
    assert!(stun.recv(&mut [0; 64]).is_err());
    assert_eq!(site.requests_to("/delete").len(), rig.overseer.asked("/delete").len());
    assert!(rig.overseer.connections.lock().iter().all(|host| host == "127.0.0.1"));
}

#[tokio::test]
async fn a_connection_that_the_overseer_forbids_is_never_made() {
    let site = Site::builder().page("/", "Hello").start();
    let rig = Rig::with(options()).await;
    assert_eq!(
        rig.go(site.url_on("unconnectable.localhost", "/")).await.unwrap_err().code,
        Code::SiteUnreachable
    );
    assert_eq!(site.connections(), 0);
}

#[tokio::test]
async fn no_step_lands_on_a_file_or_on_the_browsers_own_pages() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("private.txt"), "Private").unwrap();
    let file = url::Url::from_file_path(folder.path().join("private.txt")).unwrap();
    let addresses = [file.as_str(), "chrome://version", "view-source:about:blank", "data:text/html,Private"];
    let links: String = addresses.iter().map(|url| format!("<p><a href='{url}'>{url}</a>")).collect();
    let site = Site::builder().page("/", links).start();
    let rig = Rig::with(options()).await;
    for address in addresses {
        rig.go(site.url("/")).await.unwrap();
        assert_eq!(rig.go(address.into()).await.unwrap_err().code, Code::DomainNotAllowed);
        rig.click(address).await.unwrap();
        let url = rig.look().await.url;
        assert!(url == site.url("/") || url.starts_with("about:blank"), "{url}");
    }
    assert_eq!(rig.go("javascript:alert(1)".into()).await.unwrap_err().code, Code::DomainNotAllowed);
    assert!(rig.overseer.events.lock().contains(&Event::Landed { url: site.url("/") }));
}

#[tokio::test]
async fn bodies_are_shown_as_fields() {
    let page = "<button onclick=\"fetch('/json', {method: 'PUT', body: JSON.stringify({claim: {lines: [{sku: 'Ü'}]}})});
        fetch('/form', {method: 'POST', body: new URLSearchParams({a: '1 & 2'})});
        fetch('/blob', {method: 'POST', body: new Blob([new Uint8Array([104, 105, 255])])});
        fetch('/large', {method: 'POST', body: 'x'.repeat(3e6)});
        fetch('/stream', {method: 'POST', duplex: 'half', body: new Blob(['x']).stream()})\">Send</button>";
    let site = Site::builder().page("/*", page).start();
    let rig = Rig::at(site.url("/")).await;
    rig.click("Send").await.unwrap();
    let seen = |path| {
        let request = rig.overseer.asked(path).remove(0);
        (
            request.fields.iter().map(|field| format!("{}={}", field.name, field.value)).collect::<String>(),
            request.unreadable,
        )
    };
    assert_eq!(seen("/json"), ("claim.lines.0.sku=Ü".into(), false));
    assert_eq!(seen("/form"), ("a=1 & 2".into(), false));
    assert_eq!(seen("/blob"), ("body=hi\u{fffd}".into(), false));
    assert_eq!(seen("/large").0.len(), 3_000_005);
    assert_eq!(seen("/stream"), (String::new(), true));
}

#[tokio::test]
async fn socket_frames_are_held_and_keep_their_order() {
    let sender = "const socket = new WebSocket(`ws://${location.host}/live`); socket.onopen = () => {
        socket.send(`${who} slow`); socket.send(`${who} refused`); socket.send(new TextEncoder().encode(`${who} bytes`));
        socket.send(new Blob([`${who} last`])); socket.close() };";
    let site = Site::builder()
        .page("/", format!("<script>const who = 'page'; {sender} new Worker('/worker.js')</script>"))
        .route("/worker.js", script(format!("const who = 'worker'; {sender}")))
        .websocket("/live", |_| Vec::new())
        .start();
    let rig = Rig::with(options()).await;
    rig.overseer.decide_later(|request| {
        let delay = Duration::from_millis(if request.body.ends_with("slow") { 400 } else { 0 });
        let release = if request.body.ends_with("refused") { Release::Refuse } else { Release::Send };
        tokio::time::sleep(delay).map(move |()| release).boxed()
    });
    rig.go(site.url("/")).await.unwrap();
    for who in ["page", "worker"] {
        site.frame_arrival(&format!("{who} last")).await;
        let frames: Vec<_> =
            site.frames().iter().filter_map(|frame| Some(frame.strip_prefix(who)?.to_owned())).collect();
        assert_eq!(frames, [" slow", " bytes", " last"]);
    }
    let asked = rig.overseer.asked("/live");
    assert_eq!(
        asked
            .iter()
            .filter(|request| request.resource == Resource::SocketFrame && request.method == "SEND")
            .count(),
        8
    );
}

#[tokio::test]
async fn basic_authentication_is_answered_once_and_a_refusal_is_reported() {
    let site = Site::builder()
        .route("/*", |request| match request.header("authorization") {
            Some("Basic YWRhOnJpZ2h0") => Response::html("Welcome"),
            _ => Response::html("No").status(401).header("www-authenticate", "Basic realm=portal"),
        })
        .start();
    let rig = Rig::with(options()).await;
    for (password, status, challenges) in [("wrong", 401, &[false, true][..]), ("right", 200, &[false])] {
        *rig.overseer.sign_in.lock() = Some(SignIn { username: "ada".into(), password: password.into() });
        rig.go(site.url(&format!("/{password}"))).await.unwrap();
        assert_eq!(rig.look().await.status, Some(status));
        assert_eq!(std::mem::take(&mut *rig.overseer.challenges.lock())[..challenges.len()], *challenges);
    }
}

#[tokio::test]
async fn a_throttled_page_is_reported_with_its_delay() {
    let site = Site::builder()
        .route("/", |_| Response::html("Slow down").status(429).header("retry-after", "7"))
        .start();
    let rig = Rig::at(site.url("/")).await;
    let throttled =
        Event::Throttled { url: site.url("/").parse().unwrap(), retry_after: Some(Duration::from_secs(7)) };
    assert!(rig.overseer.events.lock().contains(&throttled));
    assert_eq!(rig.look().await.status, Some(429));
}

#[tokio::test]
async fn nothing_held_leaves_when_the_browser_is_closed() {
    let page =
        "<form method=post action=/form><button onclick=\"fetch('/kept', {method: 'POST', keepalive: true});
        navigator.sendBeacon('/beacon')\">Save</button></form>";
    let site = Site::builder().page("/*", page).start();
    let rig = Rig::at(site.url("/")).await;
    let answers = Arc::new(Semaphore::new(0));
    let waiting = answers.clone();
    rig.overseer.decide_later(move |request| {
        waiting.clone().acquire_many_owned(request.has_write_method().into()).map(|_| Release::Send).boxed()
    });
    let click = [Action::click(rig.target("Save").await)];
    let (results, ()) = tokio::join!(rig.act(&click), async {
        eventually("held", || {
            !rig.overseer.asked("/kept").is_empty() && !rig.overseer.asked("/beacon").is_empty()
        })
        .await;
        rig.close().await;
        answers.add_permits(9);
    });
    assert_eq!(results[0].as_ref().unwrap_err().code, Code::BrowserFailed);
    assert!(site.wait_for(Duration::from_millis(300), |request| request.method == "POST").is_none());
}
