//! What people are told, and what is left, when a worker is killed, stops or cannot connect.

use super::client::{Server, claim_tool, eventually, text};
use super::workers::{Registered, Worker};
use crate::claims_site::{Claims, filed, sheet};
use crate::harness::Desk;
use serde_json::json;
use steadyhand_testkit::{Response, Site};

#[test]
fn a_killed_worker_leaves_nothing_and_its_batch_says_why_it_waits_and_counts_its_own_row() {
    let claims = Claims::answering(|book, request| match (book.save(request), request.field("serial")) {
        (_, Some("SN-002")) => Response::never(),
        (saved, _) => saved,
    });
    let (server, temporary) = (Server::start(&claims.desk), tempfile::tempdir().unwrap());
    let there = Desk::new().with_env("TMPDIR", temporary.path().to_str().unwrap());
    let (admin, machine) = (&server.admin, Registered::enabled(&server.admin, "machines", "Desk"));
    let doomed = Worker::start(&there, &machine.token, &["--server", &server.url]);
    let verify = format!(
        "Open {}, search for {{serial_number}}, and read the claim number as claim_number.",
        claims.site.url("/claims")
    );
    let tool = admin.make(claim_tool(&claims, json!({"machine": "Desk", "verify": verify})));
    let batch = admin.start_batch(&tool, &sheet([1, 2, 3, 1]), json!({}));
    claims.site.wait_for(Site::PATIENCE, |request| request.field("serial") == Some("SN-002")).unwrap();
    let left = || temporary.path().read_dir().unwrap().count();
    assert!(left() >= 2);
    drop(doomed);
    eventually(|| (left() == 0).then_some(()).ok_or_else(|| format!("{} folders", left())));

    machine.comes_to(admin, |now| now["queue"][0]["state"] == "waiting_for_worker");
    let standing = admin.get(&batch).data()["queue"].take();
    assert!(
        text(&standing["why"]).contains("No worker of Desk") && standing["until"].is_string(),
        "{standing}"
    );
    let _next = Worker::start(&there, "", &["--server", &server.url]);
    assert_eq!(admin.reaches(&batch, "completed")["counts"], json!({"completed": 3, "skipped": 1}));
    assert_eq!(claims.book.sorted(), filed(1..=3));
}

#[test]
fn a_drain_that_a_question_holds_up_says_so() {
    use std::io::{BufRead, BufReader};
    let (claims, there) = (Claims::plain(), Desk::new());
    let server = Server::start(&claims.desk);
    let (admin, machine) = (&server.admin, Registered::enabled(&server.admin, "machines", "Desk"));
    let mut worker = Worker::start(&there, &machine.token, &["--server", &server.url]);
    let confirming = json!({"machine": "Desk", "guardrails": {"require_confirmation": ["submit"]}});
    let tool = admin.make(claim_tool(&claims, confirming));
    let [asking, behind] = [1, 2].map(|row| admin.start(&tool, row));
    admin.reaches(&asking, "needs_input");
    worker.ask_to_stop();
    let now = machine.comes_to(admin, |now| now["state"] == "draining");
    assert_eq!(now["queue"][0]["state"], "waiting_for_answer");
    assert!(text(&admin.get(&behind).data()["queue"]["why"]).contains("waiting for an answer"));
    let mut said = BufReader::new(worker.0.stderr.take().unwrap()).lines();
    assert!(said.any(|line| line.unwrap().contains("waiting for an answer")));
    admin.post(&format!("{asking}/confirm"), json!({"confirmed": true})).data();
    machine.has_workers(admin, 0);
    let events = admin.get(&format!("{}/events", machine.path)).items();
    assert!(events.iter().any(|event| event["outcome"] == "stopped"), "{events:#?}");
}

#[test]
fn a_take_over_during_a_long_step_holds_the_run_before_its_next() {
    let slow = std::time::Duration::from_secs(14);
    let page = move |_: &_| Response::html(crate::claims_site::form("/save", ""));
    let site = Site::builder().route("/new", page).route("/slow", move |request| page(request).after(slow));
    let claims = Claims::on(site, crate::claims_site::Book::save);
    let server = Server::start(&claims.desk);
    let admin = &server.admin;
    for (path, pause, at_first) in [("/new", "Wait 30 seconds.\n", true), ("/slow", "", false)] {
        let steps = format!("Open {}.\n{pause}Fill in the form.\nSelect Submit.", claims.site.url(path));
        let run =
            admin.start(&admin.make(claim_tool(&claims, json!({"instructions": steps, "outputs": {}}))), 1);
        claims.site.wait_for(Site::PATIENCE, |request| request.path == path).unwrap();
        // The page has loaded by then, unless it is the slow one.
        std::thread::sleep(std::time::Duration::from_secs(2));
        let take_over = || admin.post(&format!("{run}/screen"), json!({"kind": "take_over"})).data();
        assert_eq!(take_over(), at_first);
        eventually(|| (take_over() == true).then_some(()).ok_or_else(String::new));
        admin.post(&format!("{run}/cancel"), json!({})).data();
        admin.reaches(&run, "cancelled CANCELLED");
    }
    assert!(claims.book.sorted().is_empty());
}

#[test]
fn a_certificate_or_a_scheme_that_cannot_work_comes_with_the_way_out() {
    use std::io::{BufRead, BufReader};
    let (desk, key) = (Desk::new(), rcgen::KeyPair::generate().unwrap());
    let mut own = rcgen::CertificateParams::new(["127.0.0.1".to_owned()]).unwrap();
    own.is_ca = rcgen::IsCa::Ca(rcgen::BasicConstraints::Unconstrained);
    desk.write("self.pem", own.self_signed(&key).unwrap().pem()).write("key.pem", key.serialize_pem());
    let server =
        Server::with(&desk, &["--tls-cert", "self.pem", "--tls-key", "key.pem"], reqwest::Client::builder());
    let there = Desk::new().with_env("STEADYHAND_CA_FILE", &desk.path("self.pem").display().to_string());
    let mut worker = Worker::start(&there, "shp_unused", &["--server", &server.url]);
    let said = BufReader::new(worker.0.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(said.contains("CA:FALSE"), "{said}");
    let (code, said) =
        Worker::start(&there, "shp_unused", &["--server", &server.url.replace("https:", "http:")]).ending();
    assert!(code == Some(2) && said.contains("Use https://"), "{said}");
}
