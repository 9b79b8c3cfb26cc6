//! The allow list and HTTPS. `other.localhost` is served by the test, and is never on the list.

use crate::claims_site::{Book, Claims, DECLARATIONS, ONE_ROW, filed, form};
use crate::harness::Desk;
use steadyhand_testkit::{Response, Site};

const OFF_LIST: &str = "blocked DOMAIN_NOT_ALLOWED";

fn other_site() -> Site {
    Site::builder().page("/*", "<h1>Elsewhere</h1>").start()
}

#[test]
fn no_way_of_leaving_reaches_an_unlisted_host() {
    let other = other_site();
    let away = other.url_on("other.localhost", "/away");
    let ways = [
        format!(r#"<a href="{away}">Onward</a>"#),
        format!(r#"<a href="{away}" target="_blank" rel="noopener">Onward</a>"#),
        r#"<a href="/hop">Onward</a>"#.to_owned(),
        r#"<a href="/refresh">Onward</a>"#.to_owned(),
        format!(r#"<button onclick="location = '{away}'">Onward</button>"#),
        format!(r#"<button onclick="window.open('{away}')">Onward</button>"#),
        format!(r#"<form method="post" action="{away}"><button>Onward</button></form>"#),
        format!(
            r#"<script type="speculationrules">{{"prefetch": [{{"urls": ["{away}"]}}]}}</script><a href="{away}">Onward</a>"#
        ),
    ];
    for way in ways {
        let target = away.clone();
        let site = Site::builder()
            .page("/", way.clone())
            .page("/refresh", format!(r#"<meta http-equiv="refresh" content="0; url={away}">"#))
            .route("/hop", |_| Response::redirect("/hop2"))
            .route("/hop2", move |_| Response::redirect(target.clone()))
            .start();
        let desk = Desk::new();
        let ran =
            desk.tool(&format!("Open {}. Click Onward. Wait for Elsewhere.", site.url("/")), "").run(&[]);
        assert!(ran.ended(&[OFF_LIST]).stdout.contains("other.localhost"), "{way}");
    }
    assert_eq!(other.connections(), 0);
}

#[test]
fn addresses_are_judged_as_parsed() {
    let other = other_site();
    let port = other.port();
    let desk = Desk::new();
    desk.write("secret.txt", "private");
    let addresses = [
        format!("http://portal.localhost.other.localhost:{port}/"),
        format!("http://myportal.localhost:{port}/"),
        format!("http://portal.localhost@other.localhost:{port}/"),
        format!("file://{}", desk.path("secret.txt").display()),
        "data:text/html,hello".to_owned(),
        "javascript:alert(1)".to_owned(),
    ];
    for address in addresses {
        desk.tool(&format!("Open {address}"), "access:\n  websites: [portal.localhost]")
            .run(&[])
            .ended(&[OFF_LIST]);
    }
    assert_eq!(other.connections(), 0);
}

#[test]
fn an_input_in_an_address_stays_in_its_place() {
    let site = other_site();
    let desk = Desk::new();
    desk.tool(&format!("Open {}{{id}}?view=full", site.url("/claims/")), "inputs:\n  id: text");
    desk.run(&["--input", "id=../a b?x=1#y"]).ended(&["completed"]);
    assert_eq!(site.requests()[0].raw_query, "view=full");
}

#[test]
fn a_stray_frame_is_left_empty_and_assets_load_unless_access_is_strict() {
    let other = other_site();
    let (unlisted, assets) = (other.url_on("other.localhost", ""), other.url_on("assets.localhost", ""));
    let extras = format!(
        r#"<iframe src="{unlisted}/frame"></iframe><img src="{unlisted}/image"><script src="{assets}/script"></script>
        <script>fetch('{unlisted}/data').catch(() => {{}}); navigator.sendBeacon('{unlisted}/beacon');
        new WebSocket('{}/socket'); new Worker(URL.createObjectURL(new Blob(["fetch('{unlisted}/worker')"])))</script>"#,
        unlisted.replace("http", "ws")
    );
    let paths = || other.requests().into_iter().map(|request| request.path).collect::<Vec<_>>();
    let claims = Claims::with_page(&form("/save", &extras), Book::save);

    let ran = claims.configure("access:\n  strict: true\n  assets: [assets.localhost]").run(ONE_ROW);
    let steps = claims.desk.steps_of(&ran.ended(&["completed"]).only());
    assert!(
        steps.iter().any(|step| step["verdict"] == "deny" && step.to_string().contains("other.localhost"))
    );
    assert_eq!(paths(), ["/script"]);

    claims.configure("").run(&[ONE_ROW, &["--again"]].concat()).ended(&["completed"]);
    assert!(
        paths().contains(&"/image".to_owned()) && !paths().contains(&"/frame".to_owned()),
        "{:?}",
        paths()
    );

    let visit = format!("Open {assets}/page");
    claims
        .desk
        .tool(&visit, "access:\n  websites: [127.0.0.1]\n  strict: true\n  assets: [assets.localhost]")
        .run(&[])
        .ended(&[OFF_LIST]);
}

#[test]
fn plain_http_and_untrusted_certificates_get_no_row() {
    let plain = other_site();
    let builder = Site::builder()
        .https()
        .page("/new", form("/save", ""))
        .page("/downgrade", form(&plain.url_on("portal.test", "/save"), ""));
    let mut claims = Claims::on(builder, Book::save);
    claims.desk = claims.desk.with_env("STEADYHAND_RESOLVE", "portal.test=127.0.0.1");
    claims.desk.run(ONE_ROW).ended(&["blocked WEBSITE_NOT_SECURE"]);
    assert!(claims.site.requests().is_empty());

    let ca_file = claims.desk.write("ca.pem", claims.site.ca_pem()).path("ca.pem");
    claims.desk = claims.desk.with_env("STEADYHAND_CA_FILE", ca_file.to_str().unwrap());
    let listed = format!("{DECLARATIONS}access:\n  websites: [127.0.0.1, portal.test]");
    claims
        .desk
        .tool(&claims.steps().replace("/new", "/downgrade"), &listed)
        .run(ONE_ROW)
        .ended(&["blocked WEBSITE_NOT_SECURE"]);
    claims
        .desk
        .tool(&format!("Open {}", plain.url_on("portal.test", "/")), "")
        .run(&[])
        .ended(&["blocked WEBSITE_NOT_SECURE"]);
    assert_eq!(plain.connections(), 0);

    claims.configure("").run(ONE_ROW).ended(&["completed"]);
    assert_eq!(claims.book.sorted(), filed([1]));
}

#[test]
fn a_bad_policy_is_refused_with_its_line() {
    let claims = Claims::plain();
    for policy in ["access:\n  website: [a.test]", "access:\n  websites: []", "access:\n  websites: ['a.*']"]
    {
        claims.configure(policy).run(ONE_ROW).refused("line 15");
    }
    assert!(claims.site.requests().is_empty());
}
