//! The portal over plain HTTP, as a browser would use it.

use std::collections::HashSet;

use reqwest::{Client, Response, StatusCode, redirect};
use steadyhand_demo::{PASSWORD, Portal, REJECTIONS, USERNAME, accepted_claims, claims_csv};

struct Visitor {
    portal: Portal,
    client: Client,
    cookie: String,
}

impl Visitor {
    async fn new() -> Self {
        let client = Client::builder().no_proxy().redirect(redirect::Policy::none()).build().unwrap();
        Self { portal: Portal::start(0).await.unwrap(), client, cookie: String::new() }
    }

    async fn signed_in() -> Self {
        let mut visitor = Self::new().await;
        let reply = visitor.post("/sign-in", &[("username", USERNAME), ("password", PASSWORD)]).await;
        visitor.cookie = between(reply.headers()["set-cookie"].to_str().unwrap(), "", ";").to_owned();
        visitor
    }

    async fn get(&self, path: &str) -> Response {
        let request = self.client.get(format!("{}{path}", self.portal.url()));
        request.header("cookie", &self.cookie).send().await.unwrap()
    }

    async fn page(&self, path: &str) -> String {
        self.get(path).await.text().await.unwrap()
    }

    async fn post(&self, path: &str, fields: &[(&str, &str)]) -> Response {
        let request = self.client.post(format!("{}{path}", self.portal.url()));
        request.header("cookie", &self.cookie).form(fields).send().await.unwrap()
    }

    async fn file(&self, row: &csv::StringRecord) -> Response {
        let form = self.page("/warranty/new").await;
        let (before_product, _) = form.split_once(&format!("\">{}<", &row[1])).unwrap();
        let purchased = row[2].rsplit('-').collect::<Vec<_>>().join("/");
        let fields = [
            ("csrf", between(&form, "name=\"csrf\" value=\"", "\"")),
            ("serial", &row[0]),
            ("product", before_product.rsplit('"').next().unwrap()),
            ("purchased", &purchased),
            ("amount", &row[3]),
            ("customer", &row[4]),
            ("email", &row[5]),
            ("resolution", &row[6]),
            ("urgent", if &row[7] == "yes" { "true" } else { "false" }),
            ("notes", &row[8]),
        ];
        self.post("/warranty/new", &fields).await
    }
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    text.split_once(start).unwrap().1.split_once(end).unwrap().0
}

fn rows(count: usize) -> Vec<csv::StringRecord> {
    csv::Reader::from_reader(claims_csv(count).as_bytes()).records().map(Result::unwrap).collect()
}

#[tokio::test]
async fn only_the_two_announced_rows_are_rejected() {
    let visitor = Visitor::signed_in().await;
    let mut rejected = Vec::new();
    for (number, row) in (1..).zip(rows(200)) {
        let reply = visitor.file(&row).await;
        if reply.status() == StatusCode::OK {
            let page = reply.text().await.unwrap();
            rejected.push((number, between(&page, "-error\">", "</form>").to_owned()));
        }
    }

    assert_eq!(rejected.len(), REJECTIONS.len());
    for ((row, page), expected) in rejected.iter().zip(REJECTIONS) {
        assert!(*row == expected.row && page.contains(expected.message), "row {row}: {page}");
    }
    let held: Vec<_> = visitor.portal.claims().into_iter().map(|claim| claim.details).collect();
    assert_eq!(held, accepted_claims(200));
}

#[test]
fn no_serial_number_comes_twice() {
    let serials: HashSet<_> = rows(5000).iter().map(|row| row[0].to_owned()).collect();
    assert_eq!(serials.len(), 5000);
}

#[tokio::test]
async fn a_claim_sent_twice_is_two_claims() {
    let visitor = Visitor::signed_in().await;
    let row = &rows(1)[0];
    visitor.file(row).await;
    visitor.file(row).await;

    let export: serde_json::Value = visitor.get("/claims/export").await.json().await.unwrap();
    assert_eq!([&export[0]["number"], &export[1]["number"]], ["WC-1001", "WC-1002"]);
    assert_eq!(export[1]["serial_number"], row[0]);
}

#[tokio::test]
async fn a_search_finds_only_its_claim() {
    let visitor = Visitor::signed_in().await;
    let rows = rows(3);
    visitor.file(&rows[0]).await;
    visitor.file(&rows[1]).await;

    let found = visitor.page(&format!("/claims?q={}", &rows[1][0])).await;
    assert!(found.contains("WC-1002") && !found.contains("WC-1001"));
    assert!(visitor.page(&format!("/claims?q={}", &rows[2][0])).await.contains("No claims found."));
}

#[tokio::test]
async fn a_form_without_its_token_is_refused() {
    let visitor = Visitor::signed_in().await;
    let reply = visitor.post("/warranty/new", &[("csrf", "stale")]).await;
    assert_eq!(reply.status(), StatusCode::FORBIDDEN);
}

#[tokio::test]
async fn a_stranger_must_sign_in_and_is_never_sent_elsewhere() {
    let visitor = Visitor::new().await;
    assert_eq!(visitor.get("/claims/export").await.headers()["location"], "/sign-in?next=/claims/export");

    let refused = visitor.post("/sign-in", &[("username", USERNAME), ("password", "wrong")]).await;
    assert!(!refused.headers().contains_key("set-cookie"));

    for (next, location) in [("/claims", "/claims"), ("//localhost", "/localhost"), ("http://localhost", "/")]
    {
        let fields = [("username", USERNAME), ("password", PASSWORD), ("next", next)];
        assert_eq!(visitor.post("/sign-in", &fields).await.headers()["location"], location);
    }
}
