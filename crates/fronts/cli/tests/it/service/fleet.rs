//! Two replicas on real PostgreSQL, SeaweedFS and Temporal, while each part is killed or cut off.

use super::cable::{Cable, port_of};
use super::client::{Client, Server, claim_tool, eventually, text};
use super::machines::watch_answer_and_stop;
use super::workers::{Registered, Worker};
use crate::claims_site::{Claims, filed, sheet};
use crate::harness::Desk;
use serde_json::json;
use std::thread::sleep;
use std::time::{Duration, Instant};
use steadyhand_testkit::{Postgres, Seaweed, Temporal, shared_home};

const ROWS: usize = 500;
const WORKERS: usize = 4;
/// Longer than a lease, a heartbeat's time-out and a worker's silence.
const LONG_OUTAGE: Duration = Duration::from_secs(25);

struct Fleet {
    replicas: Vec<Server>,
    desks: Vec<Desk>,
    /// Each leads to one replica, wherever that listens now.
    doors: Vec<Cable>,
    to_postgres: Cable,
    to_temporal: Cable,
    postgres: Postgres,
    temporal: Temporal,
    _seaweed: Seaweed,
}

impl Fleet {
    fn start() -> Self {
        let (postgres, seaweed, temporal) = (Postgres::start(), Seaweed::start(), Temporal::start());
        let (to_postgres, to_temporal) =
            (Cable::to(postgres.port()), Cable::to(port_of(temporal.url().as_str())));
        let database =
            postgres.url().replace(&format!(":{}", postgres.port()), &format!(":{}", to_postgres.port));
        let desk = |_| {
            let mut desk = Desk::new();
            shared_home(&postgres, &seaweed).iter().for_each(|(name, value)| desk.set_env(name, value));
            desk.with_env("STEADYHAND_DATABASE_URL", &database)
                .with_env("STEADYHAND_TEMPORAL_URL", &to_temporal.url())
        };
        let desks: Vec<Desk> = (0..2).map(desk).collect();
        let replicas: Vec<Server> = desks.iter().map(Server::start).collect();
        let doors = replicas.iter().map(|replica| Cable::to(port_of(&replica.url))).collect();
        Self { replicas, desks, doors, to_postgres, to_temporal, postgres, temporal, _seaweed: seaweed }
    }

    fn admin(&self) -> Client {
        self.replicas[0].admin.clone()
    }

    /// Its successor has nothing of its folder.
    fn replace_replica(&mut self, which: usize) {
        self.replicas[which].process.kill().unwrap();
        self.replicas[which].process.wait().unwrap();
        std::fs::remove_dir_all(self.desks[which].home()).unwrap();
        self.replicas[which] = Server::start(&self.desks[which]);
        self.doors[which].lead_to(port_of(&self.replicas[which].url));
    }
}

#[test]
fn any_replica_shows_answers_and_stops_a_run_that_another_has() {
    let (fleet, claims, there) = (Fleet::start(), Claims::plain(), Desk::new());
    let [near, far] = [0, 1].map(|which| &fleet.replicas[which]);
    let machine = Registered::enabled(&far.admin, "machines", "Desk");
    let _worker = Worker::start(&there, &machine.token, &["--server", &near.url]);
    let mut heard = far.admin.listen();
    watch_answer_and_stop(&claims, &near.admin, &far.admin, "Desk");
    assert!(heard("review.requested").contains("review.requested"));
}

#[test]
fn five_hundred_rows_are_each_filed_once_whatever_fails() {
    let (mut fleet, claims, there) = (Fleet::start(), Claims::plain(), Desk::new());
    let pool = Registered::enabled(&fleet.admin(), "pools", "Pool");
    let cables: Vec<[Cable; 2]> =
        (0..WORKERS).map(|own| [own, own + 1].map(|door| Cable::to(fleet.doors[door % 2].port))).collect();
    let worker = |own: usize| {
        Worker::start(
            &there,
            &pool.token,
            &["--server", &cables[own][0].url(), "--server", &cables[own][1].url()],
        )
    };
    let mut workers: Vec<Worker> = (0..WORKERS).map(worker).collect();
    pool.has_workers(&fleet.admin(), WORKERS);
    let tool = fleet.admin().make(claim_tool(&claims, json!({"machine": "Pool"})));
    let batch = fleet.admin().start_batch(&tool, &sheet(1..=ROWS), json!({"parallel": WORKERS}));

    let progress = || claims.book.sorted().len();
    let mut faults = Vec::new();
    let mut after = |rows: usize, fault: &str| {
        // Each further row must come in good time.
        let goal = (progress() + rows).min(ROWS - WORKERS * 4);
        while progress() < goal {
            let so_far = progress();
            eventually(|| {
                (progress() > so_far).then_some(()).ok_or_else(|| format!("row {so_far}, before: {fault}"))
            });
        }
        eprintln!("at row {}: {fault}", progress());
        faults.push(progress());
    };
    let began = Instant::now();
    after(ROWS / 12, "a worker is killed");
    workers[0] = worker(0);
    after(ROWS / 12, "a replica is killed");
    fleet.replace_replica(0);
    after(ROWS / 12, "the other replica is killed");
    fleet.replace_replica(1);
    after(ROWS / 12, "PostgreSQL is killed");
    fleet.postgres.kill();
    sleep(Duration::from_secs(3));
    fleet.postgres.restart();
    after(ROWS / 12, "PostgreSQL is cut off");
    fleet.to_postgres.cut();
    sleep(LONG_OUTAGE);
    fleet.to_postgres.mend();
    after(ROWS / 12, "Temporal and a worker are killed");
    fleet.temporal.kill();
    workers[2] = worker(2);
    fleet.temporal.restart();
    after(ROWS / 12, "a worker and Temporal are cut off");
    let cut = [&cables[1][0], &cables[1][1], &fleet.to_temporal];
    cut.iter().for_each(|cable| cable.cut());
    sleep(LONG_OUTAGE);
    cut.iter().for_each(|cable| cable.mend());
    after(ROWS, "none");
    faults.pop();

    let admin = fleet.admin();
    eventually(|| {
        admin.get(&batch).data()["ended_at"].as_str().map(drop).ok_or_else(|| admin.get(&batch).text())
    });
    let (rows, recorded) = (admin.get(&format!("{batch}/rows?limit=1000")).items(), claims.book.sorted());
    eprintln!("{} after {:?}", admin.get(&batch).data()["counts"], began.elapsed());
    assert!(recorded.windows(2).all(|pair| pair[0] != pair[1]), "a row is there twice");
    assert_eq!((rows.len(), admin.get("/sessions?status=active").items().len()), (ROWS, 0));
    let mut unknown = 0;
    for row in rows {
        let number = row["row"].as_u64().unwrap() as usize;
        let is_there = recorded.contains(&filed([number])[0]);
        if row["status"] == "unknown" {
            unknown += 1;
            assert!(
                faults.iter().any(|at| number.abs_diff(*at) <= 3 * WORKERS),
                "{row} is far from {faults:?}"
            );
            admin.post(&format!("{batch}/rows/{number}/resolve"), json!({"filed": is_there})).data();
        } else {
            assert!(is_there && ["completed", "skipped"].contains(&text(&row["status"])), "{row}");
        }
    }
    assert!(unknown <= faults.len() * WORKERS);
    admin.post(&format!("{batch}/resume"), json!({})).data();
    admin.reaches(&batch, "completed");
    assert_eq!(claims.book.sorted(), filed(1..=ROWS));
    assert_eq!(admin.post("/audit/verify", json!({})).data()["findings"], json!([]));
    assert!(
        !fleet.temporal.has_stored("SN-0")
            && fleet.temporal.has_stored(pool.path.rsplit('/').next().unwrap())
    );
}
