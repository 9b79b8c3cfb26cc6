use std::fs;
use std::net::TcpListener;

use serde_json::{Value, json};
use steadyhand_outbound::{MailServer, Notice, Security, is_mail_address};
use steadyhand_testkit::Mailpit;

use crate::support::*;

const ANA: &str = "ana@example.com";

fn server(port: u16, security: Security) -> MailServer {
    let from = "Steadyhand <steadyhand@example.com>".into();
    MailServer { host: "127.0.0.1".into(), port: Some(port), security, username: None, from }
}

#[tokio::test]
async fn a_notice_arrives_as_text_and_html() {
    let mailpit = Mailpit::start();
    server(mailpit.smtp_port(), Security::None).send(None, ANA, &notice()).await.unwrap();
    let mail = &mailpit.wait_for(1)[0];
    assert_eq!((&*mail.to, &*mail.subject), (ANA, "Approve Zoë's claim?"));
    assert!(mail.text.contains(&format!("Amount: 12.50\nNote: {MARKED_UP}\n")), "{}", mail.text);
    assert!(mail.text.contains(notice().link.as_str()));
    assert!(mail.html.contains("&lt;at&gt;Ana") && !mail.html.contains("<at>"), "{}", mail.html);
    assert!(mail.html.contains(r#"href="https://steadyhand.example.com/reviews/1?a=1&amp;b=2""#));
}

#[tokio::test]
async fn a_line_break_forges_no_header_and_no_line() {
    let mailpit = Mailpit::start();
    let lines = vec![("Note".into(), "a\r\n.\r\nAmount: 1".into())];
    let notice = Notice { title: "Hello\r\nTo: bo@example.com".into(), lines, ..notice() };
    server(mailpit.smtp_port(), Security::None).send(None, ANA, &notice).await.unwrap();
    let mail = &mailpit.wait_for(1)[0];
    assert_eq!((&*mail.to, &*mail.subject), (ANA, "Hello To: bo@example.com"));
    assert!(mail.text.contains("\nNote: a . Amount: 1\n"), "{}", mail.text);
}

#[tokio::test]
async fn only_a_retry_repeats_a_message_id() {
    let mailpit = Mailpit::start();
    let server = server(mailpit.smtp_port(), Security::None);
    for (to, id) in [(ANA, "1"), (ANA, "1"), (ANA, "2"), ("bo@example.com", "1")] {
        server.send(None, to, &Notice { id: id.into(), ..notice() }).await.unwrap();
    }
    let mut ids: Vec<String> = mailpit.wait_for(4).into_iter().map(|mail| mail.message_id).collect();
    ids.sort();
    ids.dedup();
    assert_eq!(ids.len(), 3);
}

#[tokio::test]
async fn a_sign_in_travels_encrypted_to_a_trusted_server() {
    with_ca_file(async |file| {
        let mailpits = [Mailpit::secured("starttls"), Mailpit::secured("tls")];
        for (index, security) in [Security::Starttls, Security::Tls].into_iter().enumerate() {
            let (mailpit, other) = (&mailpits[index], &mailpits[1 - index]);
            let server = MailServer {
                username: Some(Mailpit::USERNAME.into()),
                ..server(mailpit.smtp_port(), security)
            };
            let send = async |password: &str| server.send(Some(&password.into()), ANA, &notice()).await;

            fs::write(file, other.ca_pem()).unwrap();
            let untrusted = send(Mailpit::PASSWORD).await.unwrap_err();
            assert!(untrusted.reason.contains("STEADYHAND_CA_FILE"), "{untrusted:?}");

            fs::write(file, mailpit.ca_pem()).unwrap();
            let refused = send("wrong").await.unwrap_err();
            assert!(refused.is_permanent && refused.reason.contains("`username`"), "{refused:?}");
            assert!(server.send(None, ANA, &notice()).await.unwrap_err().reason.contains("no password"));
            send(Mailpit::PASSWORD).await.unwrap();
            assert_eq!(mailpit.wait_for(1).len(), 1);
        }
    })
    .await;
}

#[tokio::test]
async fn starttls_never_falls_back_to_plain_text() {
    let mailpit = Mailpit::start();
    let failure =
        server(mailpit.smtp_port(), Security::Starttls).send(None, ANA, &notice()).await.unwrap_err();
    assert!(failure.is_permanent && failure.reason.contains("STARTTLS"), "{failure:?}");
    assert_eq!(mailpit.wait_for(0), []);
}

#[tokio::test]
async fn a_dropped_connection_is_worth_another_try_and_a_bad_address_is_not() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let server = server(listener.local_addr().unwrap().port(), Security::None);
    std::thread::spawn(move || drop(listener.accept()));
    assert!(!server.send(None, ANA, &notice()).await.unwrap_err().is_permanent);
    assert!(server.send(None, "ana", &notice()).await.unwrap_err().is_permanent);
}

#[test]
fn settings_are_checked() {
    let check = |changes: &Value| {
        let mut settings = json!({ "host": "smtp.example.com", "from": ANA });
        settings.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        serde_json::from_value::<MailServer>(settings).unwrap().check()
    };
    for changes in [
        json!({ "username": "ana" }),
        json!({ "security": "none" }),
        json!({ "security": "none", "username": "ana", "host": "localhost" }),
        json!({ "security": "none", "username": "ana", "host": "::1" }),
    ] {
        assert_eq!(check(&changes), Ok(()), "{changes}");
    }
    for (changes, why) in [
        (json!({ "security": "none", "username": "ana" }), "unencrypted"),
        (json!({ "host": "smtp.example.com:587" }), "`host`"),
        (json!({ "host": "" }), "`host`"),
        (json!({ "port": 0 }), "`port`"),
        (json!({ "from": "ana" }), "`from`"),
    ] {
        assert!(check(&changes).unwrap_err().message.contains(why), "{changes}");
    }
}

#[test]
fn an_address_is_bare_and_single() {
    assert!(is_mail_address("ana.b+claims@example.com"));
    for text in ["", "ana", "Ana <ana@example.com>", "ana@example.com, bo@example.com", "ana@example.com\r\n"]
    {
        assert!(!is_mail_address(text), "{text:?}");
    }
}
