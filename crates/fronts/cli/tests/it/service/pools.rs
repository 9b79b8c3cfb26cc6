//! Pools: a batch spread over workers that come, go and are cut off.

use super::cable::{Cable, port_of};
use super::client::{Client, Server, claim_tool, eventually, text};
use super::workers::{Registered, Worker};
use crate::claims_site::{Claims, filed, sheet};
use crate::harness::Desk;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;
use steadyhand_testkit::{Response, Site};

fn machines_used(admin: &Client) -> BTreeSet<String> {
    let runs = admin.get("/sessions?status=completed").items();
    runs.iter().map(|run| text(&run["ran_on"]["machine"]).to_owned()).collect()
}

fn await_rows(claims: &Claims, count: usize) {
    eventually(|| (claims.book.sorted().len() >= count).then_some(()).ok_or_else(String::new));
}

#[test]
fn a_pool_grows_for_a_batch_within_the_tools_limit_and_shrinks_after_it() {
    let (at_once, most) = (AtomicUsize::new(0), Arc::new(AtomicUsize::new(0)));
    let seen = most.clone();
    let claims = Claims::answering(move |book, request| {
        seen.fetch_max(at_once.fetch_add(1, SeqCst) + 1, SeqCst);
        std::thread::sleep(Duration::from_secs(1));
        at_once.fetch_sub(1, SeqCst);
        book.save(request)
    });
    let (server, there) = (Server::start(&claims.desk), Desk::new());
    let (admin, pool) = (&server.admin, Registered::enabled(&server.admin, "pools", "Pool"));
    let flags = ["--server", &server.url, "--least", "0", "--most", "3", "--linger", "1"];
    let _workers = Worker::start(&there, &pool.token, &flags);
    let tool =
        admin.make(claim_tool(&claims, json!({"machine": "Pool", "guardrails": {"parallel_runs": 2}})));
    let batch = admin.start_batch(&tool, &sheet(1..=12), json!({}));
    assert_eq!(admin.get(&pool.path).data()["demand"], 2);
    admin.reaches(&batch, "completed");
    assert_eq!((claims.book.sorted(), machines_used(admin).len(), most.load(SeqCst)), (filed(1..=12), 2, 2));
    assert_eq!(pool.has_workers(admin, 0)["demand"], 0);
}

#[cfg(unix)]
#[test]
fn a_worker_drains_and_the_batch_goes_on_with_the_next() {
    let claims = Claims::answering(|book, request| book.save(request).after(Duration::from_millis(700)));
    let (server, there) = (Server::start(&claims.desk), Desk::new());
    let (admin, pool) = (&server.admin, Registered::enabled(&server.admin, "pools", "Pool"));
    let first = Worker::start(&there, &pool.token, &["--server", &server.url]);
    let batch = admin.start_batch(
        &admin.make(claim_tool(&claims, json!({"machine": "Pool"}))),
        &sheet(1..=8),
        json!({}),
    );
    await_rows(&claims, 2);
    first.ask_to_stop();
    assert_eq!(first.ending().0, Some(0));
    assert!(claims.book.sorted().len() < 8);

    let _second = Worker::start(&there, &pool.token, &["--server", &server.url]);
    assert_eq!(admin.reaches(&batch, "completed")["counts"], json!({"completed": 8}));
    assert_eq!((claims.book.sorted(), admin.get("/sessions").items().len()), (filed(1..=8), 8));
}

#[test]
fn a_worker_that_is_cut_off_sends_nothing_and_the_run_moves_to_another() {
    let (here, there) = (Desk::new(), Desk::new());
    let server = Server::start(&here);
    let (admin, pool) = (&server.admin, Registered::enabled(&server.admin, "pools", "Pool"));
    let cable = Cable::to(port_of(&server.url));
    let _cut_off = Worker::start(&there, &pool.token, &["--server", &cable.url()]);
    // The page submits by itself a moment after the first time that it is filled in.
    let eager = "<script>oninput = () => setTimeout(() => document.forms[0].submit(), 3000)</script>";
    let (visits, cutting) = (AtomicUsize::new(0), cable.clone());
    let site = Site::builder().route("/filled", move |_| {
        cutting.cut();
        Response::empty(204)
    });
    let site = site.route("/new", move |_| {
        let is_first = visits.fetch_add(1, SeqCst) == 0;
        let cutter = "<script>addEventListener('input', () => fetch('/filled'), {once: true})</script>";
        Response::html(crate::claims_site::form(
            "/save",
            &if is_first { format!("{eager}{cutter}") } else { String::new() },
        ))
    });
    let site = Claims::on(site, crate::claims_site::Book::save);
    let run = admin.start(&admin.make(claim_tool(&site, json!({"machine": "Pool"}))), 1);
    site.site.wait_for(Site::PATIENCE, |request| request.path == "/filled").unwrap();
    pool.has_workers(admin, 0);
    assert!(site.site.posts("/save").is_empty());

    let _other = Worker::start(&there, &pool.token, &["--server", &server.url]);
    let steps: Value = admin.reaches(&run, "completed")["steps"].take();
    assert_eq!(
        (site.book.sorted(), steps.to_string().matches("runs as the account").count()),
        (filed([1]), 2)
    );
}

#[test]
fn a_row_whose_worker_dies_after_its_commit_is_unknown_and_not_sent_again() {
    let claims = Claims::answering(|book, request| match (book.save(request), request.field("serial")) {
        (_, Some("SN-002")) => Response::never(),
        (saved, _) => saved,
    });
    let (server, there) = (Server::start(&claims.desk), Desk::new());
    let (admin, pool) = (&server.admin, Registered::enabled(&server.admin, "pools", "Pool"));
    let doomed = Worker::start(&there, &pool.token, &["--server", &server.url]);
    let batch = admin.start_batch(
        &admin.make(claim_tool(&claims, json!({"machine": "Pool"}))),
        &sheet(1..=3),
        json!({}),
    );
    await_rows(&claims, 2);
    drop(doomed);
    let _next = Worker::start(&there, &pool.token, &["--server", &server.url]);
    assert_eq!(admin.reaches(&batch, "failed")["counts"], json!({"completed": 2, "unknown": 1}));
    assert_eq!(claims.book.sorted(), filed(1..=3));
}
