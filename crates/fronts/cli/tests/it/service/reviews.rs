//! Who is asked, and what an answer does.

use super::client::{Server, claim_tool, eventually, text};
use crate::claims_site::{Claims, filed};
use serde_json::{Value, json};

pub fn confirming(claims: &Claims, supervision: Value) -> Value {
    claim_tool(
        claims,
        json!({"guardrails": {"require_confirmation": ["submit"]}, "supervision": supervision}),
    )
}

#[test]
fn the_first_answer_of_a_named_reviewer_wins_and_the_run_resumes_there() {
    let claims = Claims::plain();
    let server = Server::start(&claims.desk);
    let [maker, rex, ria, other] =
        [("mia", "maker"), ("rex", "reviewer"), ("ria", "reviewer"), ("oli", "reviewer")]
            .map(|(name, role)| server.person(name, role));
    let tool = maker.make(confirming(&claims, json!({"reviewers": ["rex@example.com", "ria@example.com"]})));
    let path = maker.start(&tool, 1);
    maker.reaches(&path, "needs_input");
    eventually(|| rex.get(&path).data()["steps"].to_string().find("SN-001").ok_or_else(String::new));
    let review = rex.get("/reviews?status=pending").items().remove(0);
    assert_eq!(review["question"]["fields"][0], json!({"name": "serial", "value": "SN-001"}));
    assert!(rex.get(&format!("{path}/screen")).bytes.starts_with(&[0xff, 0xd8]));
    let (confirm, yes) = (format!("{path}/confirm"), json!({"confirmed": true}));
    maker.post(&confirm, yes.clone()).refused(403, "FORBIDDEN");
    other.post(&confirm, yes.clone()).refused(404, "NOT_FOUND");
    assert!(claims.book.sorted().is_empty());

    rex.post(&confirm, yes).data();
    ria.post(&format!("/reviews/{}/answer", text(&review["id"])), json!({"confirmed": false}))
        .refused(409, "CONFLICT");
    assert_eq!(ria.reaches(&path, "completed")["reviews"][0]["answered_by"], "rex@example.com");
    assert_eq!((claims.book.sorted(), claims.site.requests_to("/new").len()), (filed([1]), 1));

    let declined = maker.start(&tool, 2);
    maker.reaches(&declined, "needs_input");
    server.admin.post(&format!("{declined}/confirm"), json!({"confirmed": false})).data();
    maker.reaches(&declined, "blocked REVIEW_DECLINED");
    let cancelled = maker.start(&tool, 3);
    maker.reaches(&cancelled, "needs_input");
    maker.post(&format!("{cancelled}/cancel"), json!({})).data();
    maker.reaches(&cancelled, "cancelled CANCELLED");
    assert_eq!(claims.book.sorted(), filed([1]));
}

#[test]
fn silence_is_no_and_a_run_with_nobody_to_ask_is_blocked() {
    let claims = Claims::plain();
    let server = Server::start(&claims.desk);
    let admin = &server.admin;
    let tool = admin.make(confirming(&claims, json!({"timeout": "1s"})));
    let warned = |change: Value| admin.send("PATCH", &tool.path, change).data()["warnings"].to_string();
    assert!(warned(json!({})).contains("NO_REVIEWERS"));
    let run = admin.reaches(&admin.start(&tool, 1), "blocked REVIEW_TIMEOUT");
    assert_eq!(run["reviewers"], json!(["admin"]));
    eventually(|| admin.get("/reviews?status=expired").items().pop().ok_or_else(String::new));
    admin.reaches(
        &admin.try_to_start(&tool, 1, json!({"unattended": true})).path_in(&tool.runs),
        "blocked NO_REVIEWERS",
    );

    assert!(
        warned(json!({"run_as": "user", "supervision": {"reviewers": ["rex@example.com"]}}))
            .contains("OWNER_NOT_REVIEWER")
    );
    admin.reaches(&admin.start(&tool, 1), "blocked OWNER_NOT_REVIEWER");
    assert!(claims.book.sorted().is_empty());
}

#[cfg(feature = "full")]
#[test]
fn review_mail_names_the_request_and_its_link_approves_nothing() {
    let (claims, mailpit) = (Claims::plain(), steadyhand_testkit::Mailpit::start());
    let server = Server::start(&claims.desk);
    server.set(json!({"mail": {"host": "127.0.0.1", "port": mailpit.smtp_port(), "security": "none", "from": "steadyhand@example.com"}}));
    let (maker, rex) = (server.person("mia", "maker"), server.person("rex", "reviewer"));
    let path = maker.start(&maker.make(confirming(&claims, json!({"reviewers": ["rex@example.com"]}))), 1);
    let mail = mailpit.wait_for(1).remove(0);
    assert_eq!(
        (mail.to.as_str(), mail.subject.as_str()),
        ("rex@example.com", "File claim needs confirmation")
    );
    assert!(
        ["Claims desk", "File claim", "mia@example.com", "UTC"].iter().all(|word| mail.text.contains(word)),
        "{}",
        mail.text
    );
    assert!(!mail.html.contains("SN-001"));
    let link = mail.text.split_whitespace().find_map(|word| word.strip_prefix(&server.url)).unwrap();
    assert_eq!(link, path.replace("computer-use/sessions", "runs"));
    assert_eq!(rex.raw("GET", link, Vec::new()).status, 200);
    rex.reaches(&path, "needs_input");
    assert!(claims.book.sorted().is_empty());
    rex.post(&format!("{path}/confirm"), json!({"confirmed": true})).data();
    rex.reaches(&path, "completed");
}
