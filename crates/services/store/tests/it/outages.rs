//! Replicas that are cut off from PostgreSQL, and a PostgreSQL that crashes.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use steadyhand_core::Code;
use steadyhand_core::evidence::{Evidence, Status};
use steadyhand_core::journal::{Journal, Settlement, State};
use steadyhand_store::Store;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};

use crate::servers::Servers;
use crate::support::*;

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    None,
    /// Bytes vanish, and neither end is told.
    Cut,
    /// The next request with these bytes is carried out, and its connection closed before the answer.
    LoseAnswerTo(&'static str),
}

/// A store whose way to the database has the fault.
async fn behind_a_wire(home: &Home) -> (Store, Arc<Mutex<Fault>>) {
    let (listener, fault) =
        (TcpListener::bind("127.0.0.1:0").await.unwrap(), Arc::new(Mutex::new(Fault::None)));
    let mut url: url::Url = home.corner().url().await.parse().unwrap();
    let (port, wire) = (url.port().unwrap(), fault.clone());
    url.set_port(Some(listener.local_addr().unwrap().port())).unwrap();
    tokio::spawn(async move {
        while let Ok((near, _)) = listener.accept().await {
            tokio::spawn(carry(near, TcpStream::connect(("127.0.0.1", port)).await.unwrap(), wire.clone()));
        }
    });
    (home.open_shared(url.into()).await, fault)
}

async fn carry(mut near: TcpStream, mut far: TcpStream, fault: Arc<Mutex<Fault>>) -> std::io::Result<()> {
    near.set_nodelay(true).and(far.set_nodelay(true))?;
    let (mut request, mut answer, mut loses_answer) = (vec![0; 1 << 16], vec![0; 1 << 16], false);
    loop {
        let (bytes, is_request) = tokio::select! {
            read = near.read(&mut request) => (&request[..read?], true),
            read = far.read(&mut answer) => (&answer[..read?], false),
        };
        let now = *fault.lock();
        match now {
            Fault::Cut => std::future::pending().await,
            _ if bytes.is_empty() || loses_answer && !is_request => return Ok(()),
            Fault::LoseAnswerTo(words) if is_request && String::from_utf8_lossy(bytes).contains(words) => {
                (*fault.lock(), loses_answer) = (Fault::None, true);
            }
            _ => {}
        }
        if is_request { &mut far } else { &mut near }.write_all(bytes).await?;
    }
}

async fn until(is_so: impl AsyncFn() -> bool) {
    for _ in 0..1200 {
        if is_so().await {
            return;
        }
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    panic!("it never came about");
}

async fn state(store: &Store, serial: &str) -> Option<State> {
    store.lookup(&scope("claims"), &claim("", serial).key).await.unwrap().map(|record| record.state)
}

#[tokio::test]
async fn a_replica_that_is_cut_off_is_marked_dead_and_stays_dead() {
    let home = Home::shared(Servers::common());
    let (store, (lost, fault)) = (home.open().await, behind_a_wire(&home).await);
    for run in ["filling", "submitting"] {
        lost.begin(start(run));
    }
    lost.flush().await.unwrap();
    lost.claim(&claim("submitting", "A")).await.unwrap();
    let _held = lost.team().await.unwrap().lock("changing").await.unwrap();
    assert!(store.is_alive(lost.owner()).await.unwrap());
    assert_eq!(state(&store, "A").await, Some(State::InFlight));

    *fault.lock() = Fault::Cut;
    let (team, unheard) = (store.team().await.unwrap(), claim("unheard", "B"));
    let (freed, refused) = tokio::join!(team.lock("changing"), lost.claim(&unheard));
    assert!(freed.is_ok() && refused.unwrap_err().code == Code::StoreFailed);
    assert!(!store.is_alive(lost.owner()).await.unwrap());
    store.settle_dead().await.unwrap();
    assert_eq!(store.find("submitting").await.unwrap().unwrap().status, Status::Unknown);
    assert_eq!(store.find("filling").await.unwrap().unwrap().error.unwrap().code, Code::Cancelled);

    *fault.lock() = Fault::None;
    lost.deposed().await;
    for late in [claim("late", "C"), claim("submitting", "A")] {
        until(async || lost.claim(&late).await.unwrap_err().message.contains("for dead")).await;
    }
    assert!(lost.team().await.unwrap().lock("other").await.is_err());
    assert_eq!((state(&store, "A").await, state(&store, "C").await), (Some(State::Unknown), None));
    assert_eq!(findings(&store).await, "");
}

#[tokio::test]
async fn an_outage_longer_than_a_lease_kills_nobody_and_loses_nothing() {
    let home = Home::shared(Servers::start());
    let (store, other) = (home.open().await, home.open().await);
    let held = store.team().await.unwrap().lock("changing").await.unwrap();
    store.begin(start("a"));
    store.claim(&claim("a", "A")).await.unwrap();
    store.flush().await.unwrap();

    home.corner().servers.postgres.lock().kill();
    store.steps("a", vec![step(1)], screenshot("a"));
    store.end("a", end(Status::Completed));
    // The first may fail at once, on a connection that was open. The second waits for a new one.
    for _ in 0..2 {
        assert!(store.settle("a", &Settlement::Filed(outputs("WC-1"))).await.is_err());
    }
    home.corner().servers.postgres.lock().restart();

    until(async || store.flush().await.is_ok() && state(&other, "A").await != Some(State::InFlight)).await;
    assert_eq!(state(&other, "A").await, Some(State::Filed(outputs("WC-1"))));
    let run = other.get("a").await.unwrap();
    assert_eq!((run.status, run.steps.len()), (Status::Completed, 1));
    let team = other.team().await.unwrap();
    assert!(tokio::time::timeout(Duration::from_secs(12), team.lock("changing")).await.is_err());
    assert!(store.is_alive(other.owner()).await.unwrap() && other.is_alive(store.owner()).await.unwrap());
    drop(held);
    drop(team.lock("changing").await.unwrap());
    assert_eq!(findings(&other).await, "");
}

#[tokio::test]
async fn a_lost_answer_neither_doubles_evidence_nor_leaves_a_claim() {
    let home = Home::shared(Servers::common());
    let (store, fault) = behind_a_wire(&home).await;
    store.begin(start("a"));
    store.flush().await.unwrap();
    *fault.lock() = Fault::LoseAnswerTo("COMMIT");
    store.steps("a", vec![step(1)], None);
    assert!(store.flush().await.is_err());
    until(async || store.check().await.is_ok()).await;
    assert_eq!(store.get("a").await.unwrap().steps.len(), 1);

    *fault.lock() = Fault::LoseAnswerTo("unanswered");
    assert!(store.claim(&claim("unanswered", "A")).await.is_err());
    until(async || state(&store, "A").await.is_none()).await;
    assert_eq!(store.claim(&claim("next", "A")).await.unwrap(), None);
}
