use std::fs;
use std::time::Duration;

use steadyhand_core::courier::{Courier, Parcel};
use steadyhand_core::reach::Reach;
use steadyhand_outbound::Http;
use steadyhand_testkit::{Response, Site};

use crate::support::with_ca_file;

fn reach() -> Reach {
    Reach { loopback: true, ..Reach::default() }
}

fn http() -> Http {
    Http::new(reach()).unwrap()
}

fn parcel(url: String) -> Parcel {
    Parcel {
        url: url.parse().unwrap(),
        headers: vec![("Webhook-Id".into(), "7".into())],
        body: br#"{"a":1}"#.into(),
        timeout: Duration::from_secs(60),
        longest_answer: 10,
    }
}

#[tokio::test]
async fn a_parcel_arrives_as_json_and_any_status_is_a_receipt() {
    let site = Site::builder()
        .route("/hook", |_| Response::text("0123456789").status(429).header("Retry-After", "3"))
        .start();
    let parcel = parcel(site.url_on("hooks.localhost", "/hook"));
    assert_eq!(http().vet(&parcel.url).await, Ok(()));
    assert_eq!(site.connections(), 0);

    let receipt = http().post(parcel).await.unwrap();
    assert_eq!((receipt.status, &*receipt.body), (429, &b"0123456789"[..]));
    assert!(receipt.headers.contains(&("retry-after".into(), "3".into())));
    let [request] = &site.posts("/hook")[..] else { panic!("not one post") };
    assert_eq!(request.text(), r#"{"a":1}"#);
    assert_eq!(
        (request.header("content-type"), request.header("webhook-id")),
        (Some("application/json"), Some("7"))
    );
}

#[tokio::test]
async fn a_redirect_is_not_followed() {
    let site = Site::builder().route("/hook", |_| Response::redirect("/next").status(307)).start();
    assert_eq!(http().post(parcel(site.url("/hook"))).await.unwrap().status, 307);
    assert_eq!(site.requests().len(), 1);
}

#[tokio::test]
async fn a_failure_is_sent_once_and_told_without_the_path() {
    let site = Site::builder()
        .route("/secret/long", |_| Response::text("0123456789+"))
        .route("/secret/lost", |_| Response::hang_up())
        .route("/secret/cut", |_| Response::text("01234567").cut_off())
        .route("/secret/slow", |_| Response::never())
        .start();
    let http = http();
    for (path, why) in
        [("/secret/long", "10 bytes"), ("/secret/lost", "no answer"), ("/secret/cut", "no answer")]
    {
        let error = http.post(parcel(site.url(&format!("{path}?secret")))).await.unwrap_err();
        assert!(error.contains(why) && !error.contains("secret"), "{error}");
        assert_eq!(site.posts(path).len(), 1);
    }
    let hasty = Parcel { timeout: Duration::from_millis(50), ..parcel(site.url("/secret/slow")) };
    let error = http.post(hasty).await.unwrap_err();
    assert!(error.contains("within 50ms") && !error.contains("secret"), "{error}");
}

#[tokio::test]
async fn what_is_refused_makes_no_connection() {
    let site = Site::builder().start();
    let public_only = Http::new(Reach::default()).unwrap();
    for url in [site.url("/"), site.url_on("localhost", "/")] {
        assert!(public_only.vet(&url.parse().unwrap()).await.unwrap_err().contains("private_addresses"));
        assert!(public_only.post(parcel(url)).await.unwrap_err().contains("private_addresses"));
    }
    let forged = Parcel { headers: vec![("A".into(), "secret\r\nB: c".into())], ..parcel(site.url("/")) };
    let error = http().post(forged).await.unwrap_err();
    assert!(error.contains("header") && !error.contains("secret"), "{error}");
    assert_eq!(site.connections(), 0);
}

#[tokio::test]
async fn a_private_authority_is_trusted_only_when_named() {
    with_ca_file(async |file| {
        assert!(Http::new(reach()).err().unwrap().message.contains("PEM"));
        let [named, other] = [(); 2].map(|()| Site::builder().page("/", "ok").https().start());
        fs::write(file, named.ca_pem()).unwrap();
        assert_eq!(http().post(parcel(named.url_on("localhost", "/"))).await.unwrap().body, b"ok");
        assert!(http().post(parcel(other.url("/"))).await.unwrap_err().contains("STEADYHAND_CA_FILE"));
        assert!(other.requests().is_empty());
    })
    .await;
}
