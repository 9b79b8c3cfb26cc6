//! Real processes that share a home and get killed. Each is this test program, running one test.

use std::env;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use steadyhand_core::Code;
use steadyhand_core::evidence::{Evidence, Status};
use steadyhand_core::journal::{Journal, Settlement, State};
use steadyhand_store::{Filter, Store};

use crate::support::*;

const HOME: &str = "STORE_TEST_HOME";

fn start_child(test: &str, home: &Home) -> Child {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--exact", &format!("processes::{test}"), "--nocapture"]).env(HOME, home.path());
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap()
}

/// The store, if this process is a child.
async fn as_child() -> Option<Store> {
    Some(Store::open(Path::new(&env::var_os(HOME)?), SEED).await.unwrap())
}

fn await_ready(child: &mut Child) {
    let mut lines = BufReader::new(child.stdout.as_mut().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().ends_with("ready")));
}

fn kill(mut child: Child) {
    child.kill().unwrap();
    child.wait().unwrap();
}

async fn file_rows(store: &Store, rows: u32) {
    for row in 0..rows {
        let run = format!("{}-{row}", std::process::id());
        store.begin(start(&run));
        store.steps(&run, vec![step(1), step(2)], screenshot(&run));
        let mut status = Status::Skipped;
        if store.claim(&claim(&run, &row.to_string())).await.unwrap().is_none() {
            store.settle(&run, &Settlement::Filed(outputs(&run))).await.unwrap();
            status = Status::Completed;
        }
        store.end(&run, end(status));
        store.check().await.unwrap();
    }
    store.flush().await.unwrap();
}

#[tokio::test]
async fn processes_that_start_together_claim_each_row_once() {
    if let Some(store) = as_child().await {
        return file_rows(&store, 25).await;
    }
    let home = Home::new();
    let children: Vec<_> =
        (0..4).map(|_| start_child("processes_that_start_together_claim_each_row_once", &home)).collect();
    assert!(children.into_iter().all(|child| child.wait_with_output().unwrap().status.success()));

    let store = home.open().await;
    let runs = store.list(&Filter::default()).await.unwrap();
    assert_eq!((runs.len(), runs.iter().filter(|run| run.status == Status::Completed).count()), (100, 25));
    assert_eq!(findings(&store).await, "");
}

#[tokio::test]
async fn the_runs_of_a_killed_process_end_as_the_journal_says() {
    if let Some(store) = as_child().await {
        for run in ["filling", "submitting", "filed"] {
            store.begin(start(run));
        }
        store.flush().await.unwrap();
        for run in ["submitting", "filed", "unwritten"] {
            store.claim(&claim(run, run)).await.unwrap();
        }
        store.settle("filed", &Settlement::Filed(outputs("WC-9"))).await.unwrap();
        println!("ready");
        std::io::stdin().read_to_end(&mut Vec::new()).unwrap();
        return;
    }
    let home = Home::new();
    let mut child = start_child("the_runs_of_a_killed_process_end_as_the_journal_says", &home);
    await_ready(&mut child);
    let store = home.open().await;
    let state =
        async |run| store.lookup(&scope("claims"), &claim(run, run).key).await.unwrap().map(|r| r.state);
    let status = async |run| store.get(run).await.unwrap().status;
    assert_eq!(
        (state("submitting").await, status("submitting").await),
        (Some(State::InFlight), Status::Running)
    );
    assert_eq!(store.settle_unknown("submitting", None, "Ann").await.unwrap_err().code, Code::InvalidInput);

    kill(child);
    assert_eq!(state("submitting").await, Some(State::Unknown));
    assert_eq!(status("filling").await, Status::Failed);
    assert_eq!(store.get("filed").await.unwrap().outputs, outputs("WC-9"));
    let unknown = store.list(&Filter { status: Some(Status::Unknown), ..Filter::default() }).await.unwrap();
    assert_eq!(unknown.iter().map(|run| &run.run).collect::<Vec<_>>(), ["unwritten", "submitting"]);

    store.settle_unknown("submitting", None, "Ann").await.unwrap();
    store.settle_unknown("unwritten", Some(outputs("WC-2")), "Ann").await.unwrap();
    assert_eq!((state("submitting").await, status("submitting").await), (None, Status::Failed));
    assert_eq!(state("unwritten").await, Some(State::Filed(outputs("WC-2"))));
    assert_eq!(store.get("unwritten").await.unwrap().resolved_by.as_deref(), Some("Ann"));
    assert_eq!(findings(&store).await, "");
}

#[tokio::test]
async fn a_kill_at_any_moment_is_not_taken_for_tampering() {
    if let Some(store) = as_child().await {
        println!("ready");
        return file_rows(&store, 2000).await;
    }
    let home = Home::new();
    for moment in 0..12 {
        let mut child = start_child("a_kill_at_any_moment_is_not_taken_for_tampering", &home);
        await_ready(&mut child);
        std::thread::sleep(std::time::Duration::from_millis(moment * 7));
        kill(child);
    }
    let store = home.open().await;
    assert_eq!(findings(&store).await, "");
    assert!(store.list(&Filter::default()).await.unwrap().iter().all(|run| run.status != Status::Running));
}

#[tokio::test]
async fn no_run_is_left_running_even_if_its_owners_file_is_lost() {
    if let Some(store) = as_child().await {
        store.begin(start("a"));
        store.flush().await.unwrap();
        println!("ready");
        std::io::stdin().read_to_end(&mut Vec::new()).unwrap();
        return;
    }
    let home = Home::new();
    let mut child = start_child("no_run_is_left_running_even_if_its_owners_file_is_lost", &home);
    await_ready(&mut child);
    kill(child);
    std::fs::remove_dir_all(home.path().join("owners")).unwrap();
    let store = home.open().await;
    let with =
        async |status| store.list(&Filter { status: Some(status), ..Filter::default() }).await.unwrap();
    assert_eq!((with(Status::Running).await.len(), with(Status::Failed).await.len()), (0, 1));
    assert_eq!(findings(&store).await, "");
}
