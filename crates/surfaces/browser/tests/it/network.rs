//! Certificates, company proxies, sites that are down, and kept sessions.

use crate::rig::{Rig, options};
use parking_lot::Mutex;
use std::sync::Arc;
use steadyhand_browser::{Browsers, Options, Proxy};
use steadyhand_core::Code;
use steadyhand_core::action::Action;
use steadyhand_core::page::Role;
use steadyhand_core::surface::Surface;
use steadyhand_testkit::{Response, Site};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};

#[tokio::test]
async fn an_untrusted_certificate_cannot_be_clicked_or_typed_past() {
    let site = Site::builder().https().page("/", "Portal").start();
    let rig = Rig::with(options()).await;
    assert_eq!(rig.go(site.url("/")).await.unwrap_err().code, Code::WebsiteNotSecure);
    assert!(rig.look().await.nodes.iter().all(|node| node.role == Role::Message));
    let typed = rig.one(Action::Type { target: None, value: crate::rig::text("thisisunsafe") }).await;
    assert_eq!(typed.unwrap_err().code, Code::WebsiteNotSecure);
    assert!(site.requests().is_empty());
}

#[tokio::test]
async fn a_private_authority_is_trusted_for_its_own_names_only() {
    let site = Site::builder().https().page("/", "Portal").start();
    let authority = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&authority, site.ca_pem()).unwrap();
    let rig = Rig::with(Options { extra_ca: Some(authority.path().into()), ..options() }).await;
    rig.go(site.url_on("portal.site.localhost", "/")).await.unwrap();
    assert!(rig.shows("Portal").await);
    assert_eq!(rig.go(site.url_on("unnamed.localhost", "/")).await.unwrap_err().code, Code::WebsiteNotSecure);
}

#[tokio::test]
async fn a_site_that_is_down_or_silent_is_unreachable_and_the_browser_lives_on() {
    let site = Site::builder().page("/", "Portal").route("/silent", |_| Response::never()).start();
    let closed = tokio::net::TcpSocket::new_v4().unwrap();
    closed.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let rig = Rig::with(Options { timeout: std::time::Duration::from_secs(6), ..options() }).await;
    for url in [format!("http://{}/", closed.local_addr().unwrap()), site.url("/silent")] {
        assert_eq!(rig.go(url).await.unwrap_err().code, Code::SiteUnreachable);
        rig.go(site.url("/")).await.unwrap();
        assert!(rig.shows("Portal").await);
    }
}

/// Takes any name to the site's port on this machine, and records each request's head.
async fn company_proxy(port: u16) -> (u16, Arc<Mutex<Vec<String>>>) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let (own_port, heads) = (listener.local_addr().unwrap().port(), Arc::<Mutex<Vec<String>>>::default());
    let record = heads.clone();
    tokio::spawn(async move {
        while let Ok((mut client, _)) = listener.accept().await {
            let mut head = String::new();
            while !head.ends_with("\r\n\r\n") {
                head.push(client.read_u8().await.unwrap().into());
            }
            let known = head.contains("Proxy-Authorization: Basic YWRhOnBAc3M=\r\n");
            record.lock().push(head);
            client
                .write_all(format!("HTTP/1.1 {} X\r\n\r\n", if known { 200 } else { 407 }).as_bytes())
                .await
                .unwrap();
            let mut site = TcpStream::connect(("127.0.0.1", port)).await.unwrap();
            tokio::spawn(async move { tokio::io::copy_bidirectional(&mut client, &mut site).await });
        }
    });
    (own_port, heads)
}

#[tokio::test]
async fn a_company_proxy_carries_all_but_loopback_and_resolved_hosts() {
    let site = Site::builder().page("/", "Portal").start();
    let (port, heads) = company_proxy(site.port()).await;
    let through = |password: &str| Options {
        proxy: Proxy { http: format!("ada:{password}@127.0.0.1:{port}"), ..Proxy::default() },
        resolve: [("near.test".into(), [127, 0, 0, 1].into())].into(),
        ..options()
    };
    let rig = Rig::with(through("p%40ss")).await;
    for host in ["portal.test", "near.test", "portal.localhost"] {
        rig.go(site.url_on(host, "/")).await.unwrap();
        assert!(site.requests().iter().any(|request| request.host == host));
    }
    assert!(
        heads.lock().iter().all(|head| head.starts_with(&format!("CONNECT portal.test:{} ", site.port())))
    );

    let refused = Rig::with(through("wrong")).await.go(site.url_on("portal.test", "/")).await.unwrap_err();
    assert!(
        refused.code == Code::SiteUnreachable && refused.message.contains("name and password"),
        "{refused}"
    );
}

#[tokio::test]
async fn a_session_carries_cookies_and_storage_to_a_new_browser() {
    let site = Site::builder()
        .route("/in", |_| {
            Response::html("<script>localStorage.token = 't1'</script>")
                .header("set-cookie", "id=c1; HttpOnly")
        })
        .page("/home", "<script>document.write('Token ' + localStorage.token)</script>")
        .start();
    let mut rig = Rig::at(site.url_on("portal.localhost", "/in")).await;
    let session = rig.export_session().await.unwrap();
    rig.browser = Browsers::new(options()).launch(rig.overseer.clone(), Some(session)).await.unwrap();
    rig.go(site.url_on("portal.localhost", "/home")).await.unwrap();
    assert!(rig.shows("Token t1").await);
    assert_eq!(site.requests_to("/home")[0].cookie("id"), Some("c1"));
    assert!(site.requests_to("/").is_empty());
}
