//! What both dispatchers promise.

use std::collections::BTreeSet;
use std::time::Duration;

use steadyhand_dispatch::{Fate, LAPSED};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use crate::support::{QUEUE, Rig, soon};

const BRIEF: Duration = Duration::from_millis(200);

macro_rules! on_both {
    ($($name:ident),* $(,)?) => {
        on_both!(@ in_process $($name)*);
        #[cfg(feature = "full")]
        on_both!(@ on_temporal $($name)*);
    };
    (@ $rig:ident $($name:ident)*) => {
        mod $rig {
            $(#[tokio::test(flavor = "multi_thread")]
            async fn $name() {
                super::$name(super::Rig::$rig().await).await;
            })*
        }
    };
}

on_both!(
    tickets_are_taken_oldest_first_and_one_given_back_keeps_its_place,
    an_id_is_open_once_and_free_again_when_finished,
    a_ticket_that_nobody_takes_times_out_and_stays_so,
    patience_does_not_run_while_taken_and_is_fresh_afterwards,
    a_waiting_ticket_that_is_cancelled_lapses,
    a_taken_ticket_hears_that_it_is_cancelled,
    takers_that_give_up_lose_no_ticket,
    each_ticket_goes_to_one_of_many_takers,
);

async fn tickets_are_taken_oldest_first_and_one_given_back_keeps_its_place(rig: Rig) {
    rig.dispatcher.check().await.unwrap();
    rig.submit_to("another", "elsewhere", None).await;
    for (id, count) in ["c", "a", "b"].into_iter().zip(1..) {
        rig.submit(id).await;
        rig.until_waiting(count).await;
    }
    rig.expect(QUEUE, "c", Fate::Due).await.finish().await;
    let turn = rig.expect(QUEUE, "a", Fate::Due).await;
    rig.until_waiting(1).await;
    drop(turn);
    rig.until_waiting(2).await;
    rig.expect(QUEUE, "a", Fate::Due).await.finish().await;
    rig.expect(QUEUE, "b", Fate::Due).await.finish().await;
    rig.expect("another", "elsewhere", Fate::Due).await.finish().await;
}

async fn an_id_is_open_once_and_free_again_when_finished(rig: Rig) {
    for _ in 0..5 {
        rig.submit("a").await;
        rig.submit("a").await;
        let turn = rig.expect(QUEUE, "a", Fate::Due).await;
        rig.submit("a").await;
        turn.finish().await;
    }
    rig.expect_none(QUEUE).await;
}

async fn a_ticket_that_nobody_takes_times_out_and_stays_so(rig: Rig) {
    for patience in [BRIEF, Duration::ZERO] {
        let (turn, ()) =
            tokio::join!(rig.expect(LAPSED, "a", Fate::TimedOut), rig.submit_to(QUEUE, "a", Some(patience)));
        rig.dispatcher.cancel("a").await.unwrap();
        drop(turn);
        rig.expect(LAPSED, "a", Fate::TimedOut).await.finish().await;
    }
    rig.submit_to(QUEUE, "patient", Some(Duration::MAX)).await;
    rig.expect(QUEUE, "patient", Fate::Due).await.finish().await;
}

async fn patience_does_not_run_while_taken_and_is_fresh_afterwards(rig: Rig) {
    let patience = Duration::from_secs(3);
    let (turn, ()) =
        tokio::join!(rig.expect(QUEUE, "a", Fate::Due), rig.submit_to(QUEUE, "a", Some(patience)));
    sleep(patience + BRIEF).await;
    drop(turn);
    drop(rig.expect(QUEUE, "a", Fate::Due).await);
    rig.expect(LAPSED, "a", Fate::TimedOut).await.finish().await;
}

async fn a_waiting_ticket_that_is_cancelled_lapses(rig: Rig) {
    rig.dispatcher.cancel("unknown").await.unwrap();
    for has_settled in [true, false] {
        rig.submit("a").await;
        if has_settled {
            rig.until_waiting(1).await;
        }
        rig.dispatcher.cancel("a").await.unwrap();
        rig.dispatcher.cancel("a").await.unwrap();
        rig.expect(LAPSED, "a", Fate::Cancelled).await.finish().await;
    }
    rig.dispatcher.cancel("a").await.unwrap();
    rig.expect_none(QUEUE).await;
}

async fn a_taken_ticket_hears_that_it_is_cancelled(rig: Rig) {
    for id in ["finished", "dropped"] {
        rig.submit(id).await;
        let turn = rig.expect(QUEUE, id, Fate::Due).await;
        assert!(!turn.cancelled.is_cancelled());
        rig.dispatcher.cancel(id).await.unwrap();
        soon(turn.cancelled.cancelled()).await;
        if id == "finished" {
            turn.finish().await;
        }
    }
    rig.expect(LAPSED, "dropped", Fate::Cancelled).await.finish().await;
    rig.expect_none(QUEUE).await;
}

async fn takers_that_give_up_lose_no_ticket(rig: Rig) {
    assert!(timeout(BRIEF, rig.dispatcher.take(QUEUE)).await.is_err());
    for round in 0..10 {
        let id = format!("ticket-{round}");
        rig.submit(&id).await;
        drop(timeout(Duration::from_millis(round * 5), rig.dispatcher.take(QUEUE)).await);
        rig.expect(QUEUE, &id, Fate::Due).await.finish().await;
    }
}

async fn each_ticket_goes_to_one_of_many_takers(rig: Rig) {
    let mut takers = JoinSet::new();
    for _ in 0..200 {
        let dispatcher = rig.dispatcher.clone();
        takers.spawn(async move {
            let turn = dispatcher.take(QUEUE).await;
            let id = turn.id.clone();
            turn.finish().await;
            id
        });
    }
    let mut open: BTreeSet<_> = (0..200).map(|number| format!("ticket-{number}")).collect();
    for id in &open {
        rig.submit(id).await;
    }
    while let Some(id) = soon(takers.join_next()).await {
        assert!(open.remove(&id.unwrap()));
    }
    rig.expect_none(QUEUE).await;
}
