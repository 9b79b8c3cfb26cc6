//! Other tests trust the site's record and its misbehaviour, so both are checked here.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use reqwest::{Certificate, Client, ClientBuilder};
use serde_json::json;
use steadyhand_testkit::{Response, Site};
use tokio_tungstenite::tungstenite::Message;

fn client() -> ClientBuilder {
    Client::builder().no_proxy()
}

/// Everything that the site sends before it closes the connection.
fn exchange(site: &Site, requests: &str) -> String {
    let mut stream = TcpStream::connect(("127.0.0.1", site.port())).unwrap();
    stream.set_read_timeout(Some(Site::PATIENCE)).unwrap();
    stream.write_all(requests.as_bytes()).unwrap();
    let mut reply = String::new();
    stream.read_to_string(&mut reply).unwrap();
    reply
}

#[tokio::test]
async fn it_records_forms_json_and_uploads() {
    let site = Site::builder().page("/save", "Saved").start();
    let client = client().build().unwrap();
    let post = || client.post(site.url("/save?tab=a+b")).header("cookie", "sid2=x; sid=7");
    let multipart = "--b\r\nContent-Disposition: form-data; name=\"name\"\r\n\r\nZoë\r\n\
        --b\r\nContent-Disposition: form-data; name=\"scan\"; filename=\"a.txt\"\r\n\r\nabc\r\n--b--\r\n";
    post().form(&[("name", "Zoë")]).send().await.unwrap();
    post().json(&json!({"name": "Zoë"})).send().await.unwrap();
    post().header("content-type", "multipart/form-data; boundary=b").body(multipart).send().await.unwrap();

    let posts = site.posts("/save");
    assert_eq!(posts.iter().map(|post| post.field("name")).collect::<Vec<_>>(), [Some("Zoë"); 3]);
    assert_eq!(
        (&*posts[0].host, posts[0].query("tab"), posts[0].cookie("sid")),
        ("127.0.0.1", Some("a b"), Some("7"))
    );
    assert_eq!((&*posts[2].uploads[0].file_name, &*posts[2].uploads[0].bytes), ("a.txt", &b"abc"[..]));
}

#[test]
fn it_hangs_up_on_a_kept_connection_after_reading_the_request() {
    let site = Site::builder().page("/", "Form").route("/save", |_| Response::hang_up()).start();
    let reply = exchange(&site, "GET / HTTP/1.1\r\n\r\nPOST /save HTTP/1.1\r\nContent-Length: 3\r\n\r\na=1");

    assert!(reply.ends_with("Form"), "{reply}");
    assert_eq!((site.posts("/save")[0].text(), site.connections()), ("a=1".to_owned(), 1));
}

#[test]
fn it_cuts_a_body_off() {
    let site = Site::builder().route("/", |_| Response::text("12345678").cut_off()).start();
    let reply = exchange(&site, "GET / HTTP/1.1\r\n\r\n");
    assert!(reply.contains("content-length: 8") && reply.ends_with("\r\n1234"), "{reply}");
}

#[tokio::test]
async fn an_unanswered_request_can_be_awaited_and_ends_with_the_site() {
    let site = Site::builder().route("/poll", |_| Response::never()).start();
    assert!(site.wait_for(Duration::from_millis(1), |_| true).is_none());
    let reply = tokio::spawn(client().build().unwrap().get(site.url("/poll")).send());

    assert_eq!(site.arrival("/poll").await.method, "GET");
    drop(site);
    assert!(reply.await.unwrap().is_err());
}

#[test]
fn a_folder_serves_only_its_own_files() {
    let root = tempfile::tempdir().unwrap();
    std::fs::create_dir(root.path().join("public")).unwrap();
    std::fs::write(root.path().join("public/index.html"), "Inside").unwrap();
    std::fs::write(root.path().join("private.txt"), "Outside").unwrap();
    let site = Site::builder().folder("/files", root.path().join("public")).start();
    let get = |path| exchange(&site, &format!("GET {path} HTTP/1.0\r\n\r\n"));

    assert!(get("/files/").contains("text/html") && get("/files/index.html").ends_with("Inside"));
    assert!(get("/files/../private.txt").contains(" 404 "));
}

#[tokio::test]
async fn a_websocket_records_and_replies() {
    let site = Site::builder().websocket("/live", |frame| vec![format!("saved {frame}")]).start();
    let (mut socket, _) =
        tokio_tungstenite::connect_async(site.url("/live").replace("http", "ws")).await.unwrap();
    socket.send(Message::text("A-17")).await.unwrap();

    assert_eq!(socket.next().await.unwrap().unwrap(), Message::text("saved A-17"));
    assert_eq!(site.frames(), ["A-17"]);
}

#[tokio::test]
async fn https_is_trusted_only_through_its_authority() {
    for (builder, http2) in [(Site::builder().https(), false), (Site::builder().http2(), true)] {
        let site = builder.page("/", "Secure").start();
        let get = |client: ClientBuilder| client.build().unwrap().get(site.url("/")).send();
        let authority = Certificate::from_pem(site.ca_pem().as_bytes()).unwrap();

        assert!(get(client()).await.is_err());
        let reply = get(client().tls_certs_only([authority])).await.unwrap();
        assert_eq!(reply.text().await.unwrap(), "Secure");
        assert_eq!(site.requests().iter().map(|request| request.http2).collect::<Vec<_>>(), [http2]);
    }
}
