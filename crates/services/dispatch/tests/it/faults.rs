//! What only Temporal has to survive.

use std::time::Duration;

use steadyhand_core::Code;
use steadyhand_dispatch::{Fate, temporal};

use crate::support::{QUEUE, Rig, soon};

#[tokio::test(flavor = "multi_thread")]
async fn it_carries_on_after_temporal_is_killed() {
    let mut rig = Rig::on_temporal().await;
    rig.submit_to("held", "held", None).await;
    let held = rig.expect("held", "held", Fate::Due).await;
    rig.submit("waiting").await;
    let dispatcher = rig.dispatcher.clone();
    let patient = tokio::spawn(async move { dispatcher.take("idle").await });

    rig.temporal().kill();
    assert_eq!(rig.dispatcher.check().await.unwrap_err().code, Code::StoreFailed);
    assert_eq!(rig.dispatcher.cancel("waiting").await.unwrap_err().code, Code::StoreFailed);
    drop(held);
    rig.temporal().restart();

    rig.expect(QUEUE, "waiting", Fate::Due).await.finish().await;
    rig.expect("held", "held", Fate::Due).await.finish().await;
    rig.dispatcher.check().await.unwrap();
    rig.submit_to("idle", "new", None).await;
    assert_eq!(soon(patient).await.unwrap().id, "new");
}

#[tokio::test(flavor = "multi_thread")]
async fn only_the_turn_of_a_replica_that_fell_silent_is_offered_again() {
    let mut rig = Rig::on_temporal().await;
    rig.submit("alive").await;
    let alive = rig.expect(QUEUE, "alive", Fate::Due).await;
    tokio::time::sleep(Duration::from_secs(2)).await;
    rig.submit("orphan").await;

    // Its tasks end with its runtime, so it says no more than a process that was killed.
    let (url, replica) = (rig.temporal().url(), tokio::runtime::Runtime::new().unwrap());
    let taking = replica.spawn(async move { temporal(&url, "default").await.unwrap().take(QUEUE).await });
    let orphan = soon(taking).await.unwrap();
    tokio::task::spawn_blocking(move || drop(replica)).await.unwrap();

    rig.expect(QUEUE, &orphan.id, Fate::Due).await.finish().await;
    alive.finish().await;
    rig.expect_none(QUEUE).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_wrong_namespace_or_address_is_named() {
    let mut server = steadyhand_testkit::Temporal::start();
    let problem = temporal(&server.url(), "missing").await.err().unwrap();
    assert!(problem.message.contains("namespace `missing`"), "{problem}");
    server.kill();
    let problem = temporal(&server.url(), "default").await.err().unwrap();
    assert!(problem.message.contains("connect to 127.0.0.1:"), "{problem}");
}
